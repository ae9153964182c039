"""Speed and memory, through each interface. See docs/benchmarks.md."""
