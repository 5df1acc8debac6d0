"""Mazes that are drawn with characters."""
