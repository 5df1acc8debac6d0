"""The usual mistakes in an update. Each replaces one part of the right rule, so two of them can be combined.

These rules never decide whether a student passes. They only put a name to what the student's rule did.
"""
