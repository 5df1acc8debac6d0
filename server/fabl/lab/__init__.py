"""Recipes, races and experiments: commands in, frames out, no I/O."""
