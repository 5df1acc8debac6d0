"""Mazes in source code and JSON. They are parsed, and nothing is run."""
