"""An own learner gives what the compiled one gives, however the run is sliced, rewound or changed."""

import json
from itertools import product

import numpy as np
import pytest

from fabl import InputError, load_maze
from fabl.experiments.plans import Compare
from fabl.experiments.running import run_experiment
from fabl.lab.saved import SavedRun, read_run, write_run
from fabl.race.race import Race
from fabl.race.recipe import Recipe
from fabl.race.stepper import replay
from fabl.race.trials import run_agent
from fabl.runtime.job import Job
from own_files import EXAMPLES, UPDATE, q_learning_that
from sessions import Remote, fingerprint, recipe_of

ROOM = "S.../.#../...G"
TWINS = ("own-my-q", "q-learning")


def assert_twins(remote):
    """The trail is left out: only the leader of a shared walk marks its ε moves there."""
    own, compiled = ((agent.values().tobytes(), agent.progress) for agent in remote.race.agents)
    assert own == compiled


@pytest.mark.parametrize("learner", ["q-learning", "sarsa", "monte-carlo", "fabl"])
@pytest.mark.parametrize(
    ("maze", "settings"),
    [
        ("dyna", {"backtrack": True}),
        ("frozen-lake-4x4", {"exploration": "softmax", "initial_value": 0.3}),
        ("cliff", {"max_steps": 150, "epsilon_decay": 0.9}),
    ],
)
def test_the_documented_rules_equal_ours_bit_for_bit(files, train, learner, maze, settings):
    ours = train(load_maze(maze), learner, episodes=15, seed=4, **settings)
    name = "own-my-" + learner.removesuffix("-learning")
    shared = {setting.name: ours.settings[setting.name] for setting in files.catalogue()[name].settings}
    own = train(load_maze(maze), name, episodes=15, seed=4, **shared)
    assert (own.steps, own.returns, own.route) == (ours.steps, ours.returns, ours.route)
    assert own.q.tobytes() == ours.q.tobytes()


@pytest.mark.parametrize(
    ("learner", "maze", "settings"),
    [
        ("q-learning", "windy", {}),
        ("sarsa", "gridworld-5x5", {}),
        ("monte-carlo", "noisy", {}),
        ("td-prediction", "random-walk", {}),
        ("td-prediction", "gridworld-5x5", {"policy": "optimal", "start_anywhere": True}),
        ("actor-critic", "windy", {}),
        ("tile-q", "noisy", {}),
    ],
)
def test_each_kind_of_rule_walks_as_ours_with_wind_portals_noise_and_no_end(files, learner, maze, settings):
    settings = {"max_steps": 60, **settings}
    ours, episodes = run_agent(load_maze(maze), files.catalogue()[learner], settings, 8, 4, None)
    own_learner = files.catalogue()["own-my-" + learner.removesuffix("-learning")]
    # Rules with V or H must also get our defaults.
    settings |= {name: ours.settings[name] for name in ("alpha", "gamma") if own_learner.values != "state"}
    own, own_episodes = run_agent(load_maze(maze), own_learner, settings, 8, 4, None)
    assert own_episodes.tolist() == episodes.tolist()
    assert (own.error, own.learner.values, own.route().fault) == (ours.error, ours.learner.values, ours.route().fault)
    for table in ("values", "policy"):
        np.testing.assert_allclose(getattr(own, table)(), getattr(ours, table)(), atol=1e-9)


@pytest.mark.parametrize("learner", ["td-prediction", "actor-critic"])
def test_a_rule_with_v_is_edited_rewound_and_inspected_as_ours(files, learner):
    remote = Remote(ROOM, (f"own-my-{learner}", learner), files=files)
    remote.steps(100)
    remote.change("edit", cells=[[2, "#"]])
    for pane in (0, 1):
        remote.change("tune", pane=pane, settings={"gamma": 0.5})
    remote.steps(100)
    remote.send("seek", to=150)
    own, ours = remote.race.agents
    assert own.error == ours.error
    np.testing.assert_allclose(own.chances(), ours.chances())
    lists = [[], []]
    for pane, action in product((0, 1), (-1, 1)):
        remote.send("look", cell=0, why={"pane": pane, "action": action})
        lists[pane] += [(one["step"], one["action"], one["new"]) for one in remote.panes[pane]["inspection"]["updates"]]
    assert {action for _, action, _ in lists[0]} == ({-1} if own.learner.predicts else {-1, 1})
    np.testing.assert_allclose(*lists)


def test_a_name_with_a_default_is_a_setting_and_no_table(train, rule):
    name = rule("def step(Q, s, a, H=2, v=0.5, cols=7):\n    Q[s, a] = H * v * cols")
    assert np.nanmax(train(load_maze("cliff"), name, episodes=1, max_steps=3, H=4).q) == 14


def test_it_stays_equal_through_edits_tuning_driving_and_seeking(files):
    remote = Remote(ROOM, TWINS, files=files)
    remote.steps(300)
    remote.change("edit", cells=[[2, "#"]])
    remote.steps(200)
    for pane in (0, 1):
        remote.change("tune", pane=pane, settings={"alpha": 0.2, "epsilon": 0.4})
    remote.steps(200)
    remote.walk("DDRRR")
    for driver in (0, 1, "own"):
        remote.change("drive", driver=driver)
        remote.steps(150)
        assert_twins(remote)
    end = fingerprint(remote.race)
    for time in (420, 703, 17, 1155):
        remote.send("seek", to=time)
        assert remote.race.moment == (time, time)
        assert_twins(remote)
    assert fingerprint(remote.race) == end
    assert np.array_equal(*(curve.rows for curve in remote.race.curves))

    run = SavedRun(recipe=remote.race.recipe, moment=remote.race.moment)
    linked = read_run(write_run(run, files.catalogue()), files.catalogue_for)
    assert "Q[" not in linked.model_dump_json()
    assert fingerprint(replay(Race(linked.recipe, files.catalogue()), linked.moment)) == end


def test_the_inspector_lists_the_same_updates_with_their_line(files):
    remote = Remote(ROOM, TWINS, files=files)
    remote.steps(500)
    lists = []
    for pane in (0, 1):
        remote.send("look", cell=10, why={"pane": pane, "action": 1})
        lists.append(remote.panes[pane]["inspection"]["updates"])
    own, compiled = ([(update["step"], update["old"], update["new"]) for update in updates] for updates in lists)
    assert own == compiled != []
    newest = lists[0][0]
    formula = files.catalogue()["own-my-q"].formulas[int(newest["formula"])]
    line = EXAMPLES["my_q.py"].splitlines().index(f"    {UPDATE}") + 1
    assert (formula.symbols, formula.remark) == (UPDATE, f"Line {line}.")
    assert newest["old"] + newest["change"] == pytest.approx(newest["new"])


KEEPS_MUCH = """
from collections import defaultdict
from dataclasses import dataclass
from random import choice
import json

import numpy as np

@dataclass
class Tally:
    steps: int = 0

tally, seen, episodes = Tally(), set(), 0
visits = defaultdict(lambda: defaultdict(lambda: 1))

def begin_episode():
    global episodes
    episodes += 1

def step(q, state, action, reward, next_state, epsilon):
    tally.steps += 1
    seen.add((state * 977, action))
    visits[state][action] += 1
    noise = np.random.rand() * choice(list(seen))[0] / tally.steps / episodes
    q[state][action] += (reward + 0.9 * q[next_state, :].max() + noise * 1e-6) / visits[state][action] - epsilon

def end_episode(episode):
    seen.pop()
"""


@pytest.mark.parametrize("text", [KEEPS_MUCH, EXAMPLES["my_dyna.py"]], ids=["much", "dyna"])
def test_top_level_variables_and_chance_rewind_exactly(files, rule, text):
    recipe = Recipe.model_validate(recipe_of(ROOM, [rule(text)] * 2))
    race = replay(Race(recipe, files.catalogue(), checkpoint_spacing=30_000), (600, 600))
    first, second = end = fingerprint(race)
    assert first == second
    assert [agent.fault for agent in race.agents] == [None, None]
    assert race.checkpoints.before((450, 450), 0)
    for steps in (451, 452, 600):
        replay(race, (steps, steps))
    assert fingerprint(race) == end


def test_forgetting_resets_the_variables(files, rule):
    remote = Remote(ROOM, [rule(q_learning_that("print('step', len(steps))"))], files=files)
    remote.steps(5)
    assert remote.panes[0]["printed"] == "step 5"
    remote.change("forget", pane=0)
    assert remote.steps(2)["race"]["panes"][0]["printed"] == "step 2"


def test_parameters_with_defaults_become_settings(files, rule):
    name = rule(
        "def step(Q, s, a, alpha=0.25, n=20, lam=0.9, bonus=-2.5, on=True):\n Q[s, a] = alpha + n + lam + bonus + on"
    )
    found = [(it.name, it.kind, it.least, it.most, it.default) for it in files.catalogue()[name].settings[:5]]
    assert found == [
        ("alpha", "number", 0.001, 1, 0.25),
        ("n", "integer", 0, 200, 20),
        ("lam", "number", 0, 1, 0.9),
        ("bonus", "number", -25, 25, -2.5),
        ("on", "switch", 0, 1, True),
    ]
    remote = Remote("SG", [(name, {"n": 3, "lam": 0.5})], files=files)
    remote.steps(1)
    assert remote.race.agents[0].values()[0, 1] == 0.25 + 3 + 0.5 - 2.5 + 1


def test_a_reset_takes_the_saved_file_and_an_open_race_keeps_its_own(files, rule, folder):
    panes = [(rule("def step(Q, s, a, size=1):\n Q[s, a] = size"), {"size": 7})]
    earlier = Remote("SG", panes, files=files)
    (folder / "rule.py").write_text("def step(Q, s, a):\n Q[s, a] = 2")
    later = Remote("SG", panes, files=files)
    assert later.frame["race"]["learners"][0]["formulas"][0]["symbols"] == "Q[s, a] = 2"
    earlier.steps(3)
    earlier.send("seek", to=0)
    earlier.steps(1)
    earlier.change("tune", pane=0, settings={"size": 8})
    for remote in (earlier, later):
        remote.steps(1)
    assert [remote.race.agents[0].values()[0, 1] for remote in (earlier, later)] == [8, 2]


def test_a_link_opens_without_a_setting_that_the_file_has_lost(files):
    recipe = recipe_of("SG", [("own-my-q", {"alpha": 0.3, "lost": 1})])
    recipe["changes"] = [{"kind": "tune", "at": [1], "pane": 0, "settings": {"lost": 2, "alpha": 0.1}}]
    recipe = read_run(
        json.dumps({"format": "fabl-run", "version": 1, "recipe": recipe}).encode(), files.catalogue_for
    ).recipe
    assert replay(Race(recipe, files.catalogue()), (2,)).agents[0].values()[0, 1] == 0.3 + 0.1 * (1 - 0.3)


def test_an_experiment_never_mixes_two_versions(files, rule):
    plan = Compare(maze=load_maze("corridor"), learners=[{"learner": rule(EXAMPLES["my_q.py"])}], trials=2, episodes=2)
    catalogue = files.catalogue()
    undisturbed = run_experiment(plan, catalogue=catalogue).sheets
    assert run_experiment(plan, Job(1, lambda *_: rule(EXAMPLES["my_sarsa.py"])), catalogue).sheets == undisturbed
    rule("def step(")
    assert run_experiment(plan, catalogue=catalogue).sheets == undisturbed
    with pytest.raises(InputError, match="line 1: SyntaxError"):
        run_experiment(plan, catalogue=files.catalogue())


@pytest.mark.parametrize(
    "spelling",
    [
        lambda text: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("    ", "\t").replace("\n", "\r").rstrip().encode(),
        lambda text: f"# coding: cp1252\n# é\n{text}".encode("cp1252"),
    ],
)
def test_a_file_as_editors_save_it(train, rule, spelling):
    clean = train(load_maze("corridor"), "own-my-q", episodes=3)
    saved = train(load_maze("corridor"), rule(spelling(EXAMPLES["my_q.py"])), episodes=3)
    assert saved.q.tobytes() == clean.q.tobytes()
