"""The usual mistakes in an update. Each replaces one part of the right rule, so two of them can be combined.

A mistake never decides whether a student passes. It only puts a name to what the student's rule did.
A `Form` replaces a part in the same way, but it is right, and a rule that has its values passes.
"""
