"""Watching self-play, on a clock that the test turns."""

import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic_core import to_jsonable_python

from fabl.errors import explain
from fabl.lab.othello import limits
from fabl.lab.othello.watch import COMMAND, Watch
from fabl.othello.game import Game
from fabl.othello.settings import METHODS, Settings
from fabl.othello.trainer import Trainer


class Viewer:
    def __init__(self, step=0, **settings):
        self.now = 0.0
        self.watch = Watch(lambda: self.now)
        self.ask("open", settings={"size": 4, "method": "paper", **settings}, seed=1, step=step)

    def ask(self, kind, **fields):
        self.watch.submit(COMMAND.validate_python({"type": kind, **fields}))
        return self.wait(0)

    def wait(self, seconds):
        self.now += seconds
        self.watch.work(1)
        assert not self.watch.busy
        self.frame = json.loads(json.dumps(to_jsonable_python(self.watch.frame()[0]), allow_nan=False))
        self.scene = self.frame["scene"]
        return self.scene


@given(
    st.sampled_from(list(METHODS)),
    st.sampled_from([4, 6]),
    st.lists(st.sampled_from([("step", {}), ("step", {"back": True}), ("episode", {})]), max_size=12),
)
def test_a_new_server_shows_the_same_scene_however_the_step_was_reached(method, size, commands):
    viewer = Viewer(size=size, method=method)
    for kind, fields in commands:
        viewer.ask(kind, **fields)
    assert Viewer(viewer.scene["step"], **viewer.scene["settings"]).scene == viewer.scene


def test_every_position_agrees_with_the_rules():
    viewer, passes = Viewer(), 0
    for _ in range(300):
        position = viewer.ask("step")["position"]
        game = Game.start(4, position["moves"])
        shown = (tuple(position["rows"]), tuple(position["values"]), position["turn"], position["passed"])
        assert shown == (game.rows, game.legal, game.turn, game.passed)
        passes += bool(game.passed)
    assert passes


@pytest.mark.parametrize("order", ["newest", "oldest"])
def test_a_return_takes_the_last_game_back_disc_by_disc_and_costs_no_move(order):
    viewer = Viewer(order=order)
    end, back = viewer.ask("episode"), viewer.ask("step")
    flag = end["flags"][-1 if order == "newest" else 0]
    assert (end["event"]["kind"], back["event"]["kind"], back["moves"]) == ("end", "return", end["moves"])
    assert back["position"]["moves"] == flag["line"]
    assert back["event"]["move"] in flag["remaining"]
    line = end["position"]["moves"]
    depths = range(len(line), len(flag["line"]) - 1, -1)
    assert back["rewind"] == [list(Game.start(4, line[:depth]).rows) for depth in depths]


def test_a_move_that_was_tried_differs_from_one_that_was_not():
    viewer = Viewer()
    assert set(viewer.scene["position"]["values"].values()) == {None}
    viewer.ask("step")
    scene = viewer.ask("step")
    assert {move for move, value in scene["before"]["values"].items() if value == 0} == {scene["event"]["move"]}


def test_a_hidden_page_waits_and_does_not_catch_up():
    viewer = Viewer()
    viewer.ask("pace", speed=100)
    viewer.ask("play")
    assert viewer.wait(0.105)["step"] == 11
    viewer.ask("pace", speed=100, hidden=True)
    assert viewer.watch.idle_seconds() == math.inf
    assert viewer.wait(60)["step"] == 11
    assert viewer.ask("pace", speed=100)["step"] == 11
    assert viewer.wait(0.1)["step"] == 21


def test_slow_play_shows_every_step_and_lingers_on_a_return():
    viewer, seconds = Viewer(), {}
    viewer.ask("play")
    while viewer.scene["returns"] < 2:
        step = viewer.wait(0.1)["step"]
        seconds.setdefault(step, [viewer.scene["event"]["kind"], 0])[1] += 0.1
    assert list(seconds) == list(range(1, step + 1))
    longest = {kind: max(time for what, time in seconds.values() if what == kind) for kind in ("move", "return")}
    assert longest["return"] > 3 * longest["move"]


def test_the_run_ends_at_its_limit_with_the_result_of_the_command_line():
    viewer = Viewer(method="improved")
    viewer.ask("pace", speed=None)
    scene = viewer.ask("play")
    trainer = Trainer(Settings.of(4, "improved"), 1)
    trainer.run(limits.WATCHED_MOVES)
    assert (scene["finished"], viewer.frame["playing"]) == (True, False)
    assert (scene["moves"], scene["games"], scene["moves_to_win"]) == (200_000, trainer.games, trainer.moves_to_win)
    assert viewer.ask("step") == viewer.ask("episode") == Viewer(10**15, method="improved").scene == scene


def test_a_frame_stays_small_however_many_flags_wait():
    scene = Viewer(9000, size=8, order="oldest", limit=limits.RETURNS, margin=2).scene
    assert (scene["flag_count"] > 1000, len(scene["flags"])) == (True, 120)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"size": 5}, "must be 4, 6 or 8"),
        ({"size": 4, "limit": 257}, "from 0 to 256"),
        ({"size": 8, "learner": "table"}, "the page shows the network"),
    ],
)
def test_a_run_past_the_limits_is_refused(settings, cause):
    with pytest.raises(ValueError, match=cause) as refusal:
        COMMAND.validate_python({"type": "open", "settings": settings, "seed": 0})
    assert cause in explain(refusal.value)


def test_a_command_before_any_run_is_refused():
    watch = Watch()
    watch.submit(COMMAND.validate_python({"type": "step", "id": 7}))
    watch.work(1)
    assert watch.frame()[0]["refusals"] == [{"id": 7, "text": "No run is open."}]
