"""Phases 1 and 2: sentences, parts, quotes and 5W1H spans."""
