"""A student's own rule, in plain Python: as a learner, and under check.

This folder is the lab's side. `running/` stands beside the student's code, and the two speak only in `messages`.
A runner keeps nothing of a run: each request brings a pane's whole state, and the answer takes it back.
"""
