"""Learners' files for tests. The examples come from the docs, so that those stay true."""

import re
import textwrap
from pathlib import Path

PAGE = (Path(__file__).parents[1] / "docs" / "own-learner.md").read_text(encoding="utf-8")
EXAMPLES = {name: text for text, name in re.findall(r"```python\n(# (\S+)\n.*?)```", PAGE, re.DOTALL)}

UPDATE = "Q[s, a] += alpha * (r + gamma * max(Q[s2]) - Q[s, a])"


def q_learning_that(statement, at_step=1):
    """Q-learning that, from some step on, first does something else: on line 6."""
    return textwrap.dedent(f"""\
        import os, sys, time
        steps = []
        def step(Q, s, a, r, s2, alpha, gamma):
            steps.append(s)
            if len(steps) >= {at_step}:
                {statement}
            {UPDATE}
        """)


def saved(folder, name, text):
    path = folder / name
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path
