"""Self-play over many seeds: training with one set of settings, and the race of the four methods."""
