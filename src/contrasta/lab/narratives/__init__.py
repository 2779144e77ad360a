"""Fits and measures the models that group messages into narratives."""
