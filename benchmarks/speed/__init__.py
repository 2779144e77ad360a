"""Benchmarks of the whole product. docs/speed.md gives their commands and figures."""
