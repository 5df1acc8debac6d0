"""Learners that update from a model of the world."""
