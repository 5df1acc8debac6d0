"""FABL Lab: watch reinforcement learning happen."""
