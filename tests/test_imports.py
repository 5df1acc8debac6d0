"""What a program pays for when it only trains a learner."""

import subprocess
import sys

PROGRAM = """
import sys, fabl
assert fabl.train("corridor", "q-learning", episodes=3).reached_goal == [True] * 3
print(*sys.modules)
"""
PROCESS_CODE = {"psutil", "fabl.homework", "fabl.runtime.compiling.service", "fabl.runtime.compiling.child"}
WEB_CODE = {"fastapi", "starlette", "uvicorn", "websockets", "jinja2", "fabl.web", "fabl.lab"}


def test_training_loads_no_process_or_web_code():
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True, check=True)
    loaded = set(done.stdout.split())
    assert "fabl.race.trials" in loaded
    assert loaded & (PROCESS_CODE | WEB_CODE) == set()
