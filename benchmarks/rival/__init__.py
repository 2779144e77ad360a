"""Matching against what a team would build instead: a bi-encoder, and then an inference model."""
