"""Learners that update after each step, from the value of the next state."""
