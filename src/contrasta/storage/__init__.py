"""The one SQLite file that holds the fact-checks and the desk, and its migrations."""
