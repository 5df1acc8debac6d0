"""Benchmarks, for `fabl bench`. Each part yields figures as it measures them."""
