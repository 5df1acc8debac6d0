"""A student's own learner: a rule in plain Python, run in a process that can be ended.

The lab's side is files, version, agent and processes. The other modules run beside the student's code.
A process keeps nothing of a run: each request brings a pane's whole state, and the answer takes it back.
"""
