"""Learners that are given a policy, and learn its state values."""
