"""Seeking to any step of any recipe equals running straight to it."""

import contextlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fabl.errors import InputError
from fabl.learning.catalogue import LEARNERS
from fabl.maze.model import Rules
from fabl.race import checkpoints
from fabl.race.race import Race
from fabl.race.recipe import Drive, Edit, Forget, Recipe, Tune, Walk
from fabl.race.stepper import Stepper, replay
from sessions import Remote, fingerprint, recipe_of

MAZE = "S..#/.#../...H/#..G"
PANES = st.integers(0, 2)
CHANGES = st.one_of(
    st.builds(lambda cell, symbol: Edit(cells=((cell, symbol),)), st.integers(1, 14), st.sampled_from("..##GHC")),
    st.builds(lambda cell, walls: Edit(thin=((cell, walls),)), st.integers(0, 15), st.integers(0, 3)),
    st.builds(
        lambda slip, cost: Edit(rules=Rules(slip=slip, step_reward=cost)),
        st.sampled_from([0, 0.3]),
        st.sampled_from([0, -0.1]),
    ),
    st.builds(
        Tune,
        pane=PANES,
        settings=st.sampled_from([{"alpha": 0.9}, {"epsilon": 0.5}, {"max_steps": 7}, {"backtrack": True}]),
    ),
    st.builds(Forget, pane=PANES),
    st.builds(Drive, driver=st.sampled_from(["own", "own", "hand", 0, 2])),
)
DEEDS = st.lists(
    st.one_of(
        st.tuples(st.just("advance"), st.integers(1, 400), st.sampled_from(["steps", "episodes"])),
        st.tuples(st.just("advance"), st.integers(1, 40), st.just("steps")),
        st.tuples(st.just("episode")),
        st.tuples(st.just("change"), CHANGES),
        st.tuples(st.just("walk"), st.text("URDL", min_size=1, max_size=12)),
        st.tuples(st.just("rewind"), st.floats(0.3, 1)),
    ),
    min_size=6,
    max_size=25,
)
# One of each kind of memory: none, a tape, a list of states, a waiting update, traces, a model, a sweep.
KINDS = ["q-learning", "monte-carlo", "fabl", "sarsa-lambda", "dyna-q", "fabl-shortest", "value-iteration"]


def live_out(race, deeds):
    """Does what a person might. Returns the states seen on the way that are still part of the run."""
    stepper, seen = Stepper(race), []
    for deed, *details in deeds:
        before = (race.moment, len(race.timeline.changes), race.setup.applied)
        with contextlib.suppress(InputError):
            if deed == "advance":
                stepper.advance(*details)
            elif deed == "episode":
                list(stepper.finish_episode())
            elif deed == "change":
                race.add(details[0])
            elif deed == "rewind":
                replay(race, race.timeline.moment_at(int(race.time * details[0]), race.furthest))
            elif race.setup.driver != "hand":
                race.add(Drive(driver="hand"))
        for move in details[0] if deed == "walk" else "":
            with contextlib.suppress(InputError):
                race.add(Walk(moves=move))
                stepper.advance(1)
        if deed in ("change", "walk"):
            seen = [(moment, state) for moment, state in seen if all(map(int.__lt__, moment, before[0]))]
        seen.append((race.moment, fingerprint(race)))
    return seen


@settings(max_examples=150)
@given(
    st.lists(st.sampled_from(KINDS), min_size=3, max_size=3),
    st.integers(0, 9),
    DEEDS,
    st.lists(st.floats(0, 1), max_size=4),
)
def test_seeking_equals_running_straight(learners, seed, deeds, places):
    race = Race(Recipe(**recipe_of(MAZE, learners, seed=seed)), checkpoint_spacing=60)
    seen = live_out(race, deeds)
    stored = Recipe.model_validate_json(race.recipe.model_dump_json())
    end = race.furthest

    for moment, state in reversed(seen):
        assert fingerprint(replay(race, moment)) == state
    for place in places:
        moment = race.timeline.moment_at(int(place * replay(race, end).time), end)
        assert fingerprint(replay(race, moment)) == fingerprint(replay(Race(stored), moment))
        assert race.moment == moment
    for curve, straight in zip(race.curves, replay(Race(stored), end).curves, strict=True):
        assert np.array_equal(curve.rows, straight.rows)
        assert np.array_equal(curve.marks, straight.marks)


def test_the_kinds_are_real_learners():
    assert set(KINDS) <= set(LEARNERS)


def test_stepping_back_undoes_a_step_and_then_the_edit_before_it():
    remote = Remote("S.../..../...G")
    remote.steps(4)
    before = fingerprint(remote.race)
    remote.send("step")
    remote.change("edit", cells=[[3, "#"]])
    remote.send("step")
    assert remote.send("step", back=True)["race"]["applied"] == 1
    frame = remote.send("step", back=True)["race"]
    assert (frame["moment"], frame["applied"]) == ((4, 4, 4), 0)
    assert frame["world"]["maze"].grid[0] == "S..."
    assert fingerprint(remote.race) == before


def test_playing_on_from_the_past_makes_the_same_changes_again():
    remote = Remote("S.../..../...G")
    remote.steps(50)
    remote.change("edit", cells=[[5, "#"]])
    remote.steps(50)
    end = fingerprint(remote.race)
    remote.send("seek", to=10)
    remote.steps(90)
    assert fingerprint(remote.race) == end
    assert remote.race.forks == 0


def test_a_fork_inside_a_bin_of_the_curve_keeps_only_the_episodes_that_happened():
    remote = Remote("S.G", ["fabl"], episodes=5000)
    remote.play_at_full_speed()
    remote.send("seek", axis="episodes", to=3003)
    remote.change("tune", pane=0, settings={"epsilon": 0.9})
    done, rows = remote.race.agents[0].episodes, remote.race.curves[0].rows
    assert (remote.race.forks, rows[:, 1].sum(), rows[-1, 0]) == (1, done, done)
    assert rows[:, 5].sum() == rows[-1, 2]


def test_checkpoints_thin_out_under_their_cap(monkeypatch):
    monkeypatch.setattr(checkpoints, "MOST_BYTES", 40_000)
    race = Race(Recipe(**recipe_of(MAZE, episodes=10**6)), checkpoint_spacing=100)
    for _ in range(300):
        race.run([100] * 3, [10**6] * 3)
        assert race.checkpoints.bytes <= 40_000
    assert race.checkpoints.before((20_000,) * 3, 0).moment[0] > 10_000


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        (
            [{"kind": "drive", "driver": "hand", "at": [0]}, {"kind": "forget", "pane": 0, "at": [5]}],
            "cannot be reached",
        ),
        ([{"kind": "drive", "driver": "hand", "at": [0]}, {"kind": "walk", "moves": "U", "at": [0]}], "wall"),
        ([{"kind": "edit", "cells": [[99, "#"]], "at": [2]}], "outside"),
        ([{"kind": "edit", "cells": [[0, "#"]], "at": [2]}], "no start"),
        ([{"kind": "forget", "pane": 3, "at": [2]}], "no pane 4"),
    ],
)
def test_a_damaged_recipe_is_refused_with_its_cause(changes, cause):
    with pytest.raises(InputError, match=cause):
        replay(Race(Recipe(**recipe_of("S..G", ["fabl"], changes=changes))), (9,))
