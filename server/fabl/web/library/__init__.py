"""The copy on disk of the owner's library of mazes, and who may use it."""
