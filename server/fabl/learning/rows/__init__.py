"""The rows of the table of learners, a file for each part of the menu."""
