"""The model folder format, the encoder runtime and the shipped weights."""
