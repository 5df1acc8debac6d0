"""Code that comes in a recipe is kept whole, and runs only where that very text is allowed."""

import json
from contextlib import closing

import pytest
from starlette.testclient import TestClient

from fabl import InputError, Maze
from fabl.homework.files import LearnerFiles
from fabl.homework.running.runner import LocalRunner
from fabl.lab.links import decode_link, encode_link
from fabl.lab.saved import SavedRun, write_run
from fabl.race.recipe import Pane, Recipe, Tune
from fabl.web.config import Config
from fabl.web.lab import create_lab
from own_files import EXAMPLES
from sessions import Remote, fingerprint

ROOM = "S.../.#../...G"
MAZE = Maze(grid=tuple(ROOM.split("/")))
PANES = (Pane(learner="my-rule", settings={"alpha": 0.3, "n": 7}), Pane(learner="q-learning", settings={"alpha": 0.3}))
CODE = EXAMPLES["my_q.py"].replace("gamma):", "gamma, n=5):")


def run_with(code, panes=PANES):
    tune = Tune(at=(20, 20), pane=0, settings={"n": 9})
    return SavedRun(recipe=Recipe(maze=MAZE, panes=panes, code=code, changes=(tune,)), moment=(300, 300))


def opened(files, saved):
    remote = Remote(ROOM, ["q-learning"], files=files)
    remote.send("open", recipe=saved.recipe.model_dump(mode="json"), moment=saved.moment)
    return remote


def test_a_server_runs_none_of_it_by_any_route(tmp_path):
    trace = tmp_path / "ran"
    code = f"open({str(trace)!r}, 'w').close()\n{CODE}"
    saved = run_with(code).model_dump(mode="json")
    with TestClient(app := create_lab(Config())) as client:
        link = client.post("/api/links", json=saved).json()
        read = client.post("/api/links/read", json={"fragment": link["fragment"]}).json()
        assert (read["recipe"]["code"], read["recipe"]["panes"][0]["settings"]["n"]) == (code, 7)
        assert client.post("/api/files/read", content=client.post("/api/runs/file", json=saved).content).is_success
        for path, body in {"rule/load": {"code": code}, "rule/check": {"code": code, "name": "sarsa"}}.items():
            assert "only in your own browser" in client.post(f"/api/{path}", json=body).json()["error"]
        for table in ("q", "curves"):
            assert "is not running" in client.post(f"/api/runs/{table}", json=saved).json()["error"]
        own, ours = opened(app.state.learner_files, SavedRun(**read)).panes
    assert (own["diagnosis"]["kind"], own["diagnosis"]["remedies"][0]["action"]) == ("waiting", "code")
    assert (own["episodes"], ours["steps"]) == (0, 300)
    assert not trace.exists()


def test_only_the_allowed_text_runs_and_no_setting_was_lost_while_it_waited():
    with closing(LearnerFiles()) as files:
        waiting = opened(files, run_with(CODE)).race.recipe
        files.carried.allow(CODE, LocalRunner())
        assert opened(files, run_with(CODE + " ")).panes[0]["diagnosis"]["kind"] == "waiting"
        race = opened(files, SavedRun(recipe=waiting, moment=(300, 300))).race
    own, ours = fingerprint(race)
    assert own == ours
    assert race.agents[0].settings["n"] == 9


def test_a_waiting_pane_stays_level_with_the_race():
    with closing(LearnerFiles()) as files:
        remote = opened(files, run_with(CODE))
        for command in ("step", "episode", "play"):
            before = remote.race.moment[1]
            remote.send(command)
            remote.wait(1)
            assert remote.race.moment[0] == remote.race.moment[1] > before
        remote.play_at_full_speed()
        while remote.wait(1)["playing"]:
            pass
        remote.send("step", back=True)
    assert remote.race.moment[0] == remote.race.moment[1]
    assert remote.panes[0]["episodes"] == 0


def test_code_that_has_not_run_wins_nothing():
    maze = Maze(grid=("S.G",), rules={"step_reward": -1, "goal_reward": -1, "slip": 0.1})
    with closing(LearnerFiles()) as files:
        remote = opened(files, SavedRun(recipe=Recipe(maze=maze, panes=PANES, code=CODE), moment=(1, 1)))
    assert remote.frame["race"]["standings"]["winners"] == [1]


def test_a_run_needs_the_new_format_only_if_a_pane_uses_its_code():
    assert json.loads(write_run(run_with(CODE)))["version"] == 3
    assert decode_link(encode_link(run_with(CODE))).recipe.code == CODE
    unused = json.loads(write_run(SavedRun(recipe=Recipe(maze=MAZE, panes=PANES[1:], code=CODE))))
    assert (unused["version"], "code" in unused["recipe"]) == (1, False)


def test_code_past_the_limit_is_refused():
    with pytest.raises(ValueError, match="at most 100,000 bytes"):
        run_with("é" * 50_001)
    with pytest.raises(InputError, match="needs a learner called 'my-rule'"):
        write_run(run_with(None))
