"""Judges a student's rule against ours. The rule is only called, in `running/replay.py`; all judging happens here."""
