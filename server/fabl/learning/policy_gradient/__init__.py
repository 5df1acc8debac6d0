"""Learners that keep a policy of their own, as a softmax over preferences."""
