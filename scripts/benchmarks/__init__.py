"""The benchmarks that scripts/benchmark runs. It finds every file of this folder."""
