"""Benchmarks. `python -m tests.benchmark --help` lists them."""
