import pytest

from fabl.errors import InputError
from fabl.maze.model import Maze
from fabl.race import recipe
from fabl.runtime.quota import MIB, PAGE_BYTES, Budget, Quota
from sessions import Remote, recipe_of

ROOM = Maze(grid=("S" + "." * 299, *["." * 300] * 298, "." * 299 + "G"))


def test_what_one_page_gives_back_another_can_have():
    budget = Budget(100 * MIB)
    one, other = Quota(budget), Quota(budget)
    one.claim(70 * MIB)
    with pytest.raises(InputError, match="memory is full"):
        other.claim(70 * MIB)
    one.close()
    one.claim(70 * MIB)
    other.claim(70 * MIB)
    assert budget.held == 70 * MIB


def test_a_page_has_a_cap_of_its_own():
    with pytest.raises(InputError, match="fewer panes or a smaller maze"):
        Quota().claim(PAGE_BYTES + 1)


def test_with_memory_full_a_small_race_runs_and_a_large_one_is_refused():
    remote = Remote("S..G", quota=Quota(Budget(0)))
    remote.send("step")
    (refusal,) = remote.attempt("open", recipe=recipe_of(ROOM))["refusals"]
    assert "memory is full" in refusal["text"]
    assert remote.send("step")["race"]["moment"] == (2, 2, 2)


def test_a_race_that_outgrows_the_memory_pauses_and_says_why():
    budget = Budget()
    remote = Remote(ROOM, quota=Quota(budget))
    budget.total = budget.held
    remote.send("pace", speed=10**7, clock="steps")
    frame = remote.attempt("play")
    assert "memory is full" in frame["refusals"][0]["text"]
    assert not frame["playing"]


def test_edits_are_capped_by_their_cells_in_all():
    remote = Remote(ROOM, ["fabl"])
    remote.send("step")
    fill = {"kind": "edit", "cells": [[cell, "."] for cell in range(1, 80_001)]}
    for _ in range(recipe.MAX_ENTRIES // 80_000):
        remote.send("change", change=fill)
    (refusal,) = remote.attempt("change", change=fill)["refusals"]
    assert "350,000 cells in all" in refusal["text"]
