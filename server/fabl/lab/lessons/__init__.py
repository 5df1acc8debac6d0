"""Guided lessons: the file that a lecturer writes, and the script that a page plays."""
