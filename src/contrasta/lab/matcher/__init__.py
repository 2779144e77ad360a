"""Trains and measures the models that match texts with fact-checks."""
