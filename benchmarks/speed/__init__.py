"""The figures of docs/batches.md: `python -m benchmarks.speed DATA --pipeline MODEL`."""
