"""Cases and benchmarks that measure the advisor."""
