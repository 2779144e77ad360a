"""Corpora, metrics, training, tuning and the systems of the papers. Needs the `lab` extra."""
