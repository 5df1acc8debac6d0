"""Each skeleton runs, and fails its check in a way that tells the student what to do."""

import pytest

from fabl.homework.check.checker import check_code
from fabl.homework.messages import Code
from fabl.homework.running.runner import LocalRunner
from fabl.lab.lessons.exercises import EXERCISES, FREE_SKELETON

SKELETONS = {"free": ("q-learning", FREE_SKELETON)} | {each.name: (each.name, each.skeleton) for each in EXERCISES}


@pytest.mark.parametrize("name", SKELETONS)
def test_a_skeleton_makes_a_mistake_that_the_check_can_name(name):
    task, skeleton = SKELETONS[name]
    verdict = check_code(Code("skeleton.py", skeleton.encode()), task, LocalRunner()).verdict
    assert (verdict["passed"], verdict["notes"]) == (False, [])
    assert verdict["first_difference"]["kind"] != "failure"
    assert verdict["mistake"]
