"""Phases 4 and 5: span labels and the verdict on the article."""
