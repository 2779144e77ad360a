"""The review desk: its items, ratings, jobs, feeds and accounts. `web/` serves it."""
