"""Learners that update at the end of an episode."""
