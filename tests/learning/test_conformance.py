"""What every learner of the catalogue must do."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fabl.learning.catalogue import LEARNERS
from fabl.learning.log import MOST_TERMS, NOTE_FIELDS
from fabl.learning.loop import python_loop
from fabl.maze.bundled import bundled_mazes
from fabl.maze.model import Rules
from fabl.maze.table import GOES_ON, table_of
from learning.worlds import WALKERS, agent_in, agents_in, edit, learnt, maze_of, steps_to_route, walk, whole_state

every_learner = pytest.mark.parametrize("name", LEARNERS)
ROUGH = maze_of("S..#./.#.../..H#./C...G", slip=0.2, bump=True, step_reward=-0.1).model_copy(
    update={"noise": ((2, 0.5),), "wind": ((8, "U"),), "portals": ((4, (11, 0.25)),)}
)
CONTROLLERS = [name for name, learner in LEARNERS.items() if not learner.predicts]

# `S..G` and the moves RRLRR, at α 0.5, γ 0.9 and λ 0.5. Right from cells 0, 1 and 2, and then left from 2 and 1.
WORKED = {
    # Only the last step has a target above 0.
    "q-learning": ({}, [0, 0, 0.5, 0, 0]),
    "sarsa": ({}, [0, 0, 0.5, 0, 0]),
    "expected-sarsa": ({}, [0, 0, 0.5, 0, 0]),
    # That step changes one of two tables, and the values are their mean.
    "double-q": ({}, [0, 0, 0.25, 0, 0]),
    # Backwards, the returns are 1, 0.9, 0.81, 0.729 and 0.6561. Cell 1 gets 0.45, then 0.45 + 0.5 (0.729 − 0.45).
    "monte-carlo": ({}, [0.32805, 0.5895, 0.5, 0.405, 0]),
    # Right was the final action everywhere, with the target 1, or 0.9 to the steps left, or 1 / 5.
    "fabl": ({}, [0.5, 0.5, 0.5, 0, 0]),
    "fabl-distance": ({}, [0.405, 0.45, 0.5, 0, 0]),
    "fabl-steps": ({}, [0.1, 0.1, 0.1, 0, 0]),
    # The tried moves are 3, 2, 1 and 3 steps from the goal. Left from cell 1 was never tried.
    "fabl-shortest": ({}, [0.81, 0.9, 1, 0.81, 0]),
    # The last error is 1, and a move made k steps earlier has the trace 0.45 to the k: 4, 1, 0 and 2.
    "sarsa-lambda": ({"lambda": 0.5}, [0.020503125, 0.225, 0.5, 0.10125, 0]),
    # Right from cell 1 was made 1 and 3 steps earlier: 0.5 (0.45 + 0.091125).
    "q-lambda": ({"lambda": 0.5, "traces": "accumulating"}, [0.020503125, 0.2705625, 0.5, 0.10125, 0]),
    # With 500 replays of four moves, each has all but reached its true value.
    "dyna-q": ({"planning_steps": 500}, [0.81, 0.9, 1, 0.81, 0]),
    # The goal move gets 0.5, and then the move before it 0.5 × 0.9 × 0.5.
    "prioritized-sweeping": ({"planning_steps": 2}, [0, 0.225, 0.5, 0, 0]),
    # Five backups, of cells 0, 1, 2, 0 and 1. The third sets the goal move, and the fifth passes on 0.9 of it,
    "value-iteration": ({}, [0, 0.9, 1, 0, 0]),
    # or 0.9 of the random policy's mean of 1 and 0.
    "policy-iteration": ({}, [0, 0.45, 1, 0, 0]),
    # The last two moves see the reward: 0.5 × 0.9 and 0.5.
    "n-step-sarsa": ({"n": 2}, [0, 0.45, 0.5, 0, 0]),
    "dyna-q-plus": ({"planning_steps": 500, "bonus": 0, "untried_moves": False}, [0.81, 0.9, 1, 0.81, 0]),
    # The tiles of cell 2 are columns 0 to 2, 2 to 4 and 1 to 3. Cell 1 lies in two of them, and cell 0 in one.
    "tile-q": ({}, [0.5 / 3, 1 / 3, 0.5, 0, 0]),
    # The rest have one value for each cell. The last error is 1, and the traces are 0.45⁴, 0.45 + 0.45³ and 1 + 0.45².
    "td-prediction": ({"lambda": 0.5}, [0.020503125, 0.2705625, 0.60125, 0.60125, 0.2705625]),
    # As Monte Carlo, but cell 2 gets 0.5, and then 0.5 + 0.5 (0.81 − 0.5).
    "monte-carlo-prediction": ({}, [0.32805, 0.5895, 0.655, 0.655, 0.5895]),
    "reinforce": ({"value_alpha": 0.5}, [0.32805, 0.5895, 0.655, 0.655, 0.5895]),
    "actor-critic": ({"value_alpha": 0.5}, [0, 0, 0.5, 0.5, 0]),
    # Half of cell 2's moves reach the goal, and the second sweep gives cell 1 half of 0.9 of that.
    "policy-evaluation": ({}, [0, 0.225, 0.5, 0.5, 0.225]),
}


def having(name, **wanted):
    """Those of the settings that the learner has."""
    return {setting.name: wanted[setting.name] for setting in LEARNERS[name].settings if setting.name in wanted}


@every_learner
def test_worked_example(name):
    chosen, values = WORKED[name]
    agent = agent_in("S..G", name, **having(name, alpha=0.5, gamma=0.9), **chosen)
    walk(agent, "RRLRR")
    moves = [(0, "R"), (1, "R"), (2, "R"), (2, "L"), (1, "L")]
    assert learnt(agent) == pytest.approx({move: value for move, value in zip(moves, values, strict=True) if value})


@every_learner
def test_a_seed_decides_the_run(name):
    first, again, other = (agent_in("two-ways", name, seed) for seed in (1, 1, 2))
    for agent in (first, again, other):
        agent.run(2000)
    assert whole_state(first) == whole_state(again)
    assert (whole_state(first) != whole_state(other)) == LEARNERS[name].walks


@every_learner
@pytest.mark.parametrize("world", ["two-ways", ROUGH], ids=["plain", "rough"])
def test_stopping_and_going_on_changes_nothing(name, world):
    chosen = having(name, backtrack=world is ROUGH, max_steps=90, epsilon_decay=0.99, recheck=3)
    whole, sliced = (agent_in(world, name, 4, **chosen) for _ in range(2))
    episodes = whole.run(3000).tolist()
    parts = [sliced.run(1) for _ in range(300)] + [sliced.run(episodes=1), sliced.run(0), sliced.run(777)]
    parts.append(sliced.run(3000 - sliced.steps))
    assert [episode for part in parts for episode in part.tolist()] == episodes
    assert whole_state(sliced) == whole_state(whole)


@every_learner
def test_seeking_back_and_forth_replays_the_run(name):
    agent = agent_in(ROUGH, name, 5, **having(name, backtrack=True))
    moments = []
    for steps in (0, 3, 4, 50, 400):
        agent.run(steps)
        moments.append((agent.steps, agent.snapshot()))
    agent.run(1000 - agent.steps)
    end, table = whole_state(agent), agent.table
    for steps, snapshot in (*reversed(moments), *moments):
        edit(agent, "S...G/#####/...../.....", slip=0.2)
        agent.restore(snapshot, table)
        agent.run(1000 - steps)
        assert whole_state(agent) == end


@pytest.mark.parametrize("name", WALKERS)
@pytest.mark.parametrize("world", ["dyna", ROUGH], ids=["plain", "rough"])
def test_the_fast_the_general_and_the_uncompiled_loop_agree(name, world):
    chosen = having(name, max_steps=150, **({"exploration": "softmax", "backtrack": True} if world is ROUGH else {}))
    fast, general, uncompiled = (agent_in(world, name, 6, **chosen) for _ in range(3))
    uncompiled._loop = lambda _: python_loop(uncompiled.learner.rule, plain=False)
    episodes = fast.run(600).tolist()
    assert general.lead(600)[0].tolist() == episodes
    with np.errstate(over="ignore"):
        assert uncompiled.run(600).tolist() == episodes
    assert whole_state(fast) == whole_state(general) == whole_state(uncompiled)


@pytest.mark.parametrize("name", CONTROLLERS)
def test_it_finds_a_route_on_the_bundled_mazes_that_reward_only_the_goal(name):
    # Each step of Double Q-learning teaches only one of its tables, so it is over twice as slow as Q-learning.
    budget = 2_500_000 if name == "double-q" else 1_000_000
    # Tiles leak values through these mazes' many walls, and REINFORCE needs millions of steps for so long a way.
    too_hard = {"tile-q": ("paper-single", "paper-multi"), "reinforce": ("paper-single",)}.get(name, ())
    for world, maze in bundled_mazes().items():
        if maze.rules in (Rules(), Rules(bump=True)) and not maze.rewards and world not in too_hard:
            found = [steps_to_route(agent, budget=budget) < np.inf for agent in agents_in(maze, name, 20)]
            assert sum(found) >= 18, world


@pytest.mark.parametrize("world", ["two-ways", "cliff", ROUGH], ids=["plain", "cliff", "rough"])
@pytest.mark.parametrize(
    ("name", "chosen", "twin"),
    [
        ("sarsa-lambda", {"lambda": 0}, "sarsa"),
        ("sarsa-lambda", {"lambda": 0, "traces": "accumulating"}, "sarsa"),
        ("q-lambda", {"lambda": 0}, "q-learning"),
        ("dyna-q", {"planning_steps": 0}, "q-learning"),
        ("n-step-sarsa", {"n": 1}, "sarsa"),
        ("dyna-q-plus", {"bonus": 0, "untried_moves": False}, "dyna-q"),
        ("tile-q", {"tilings": 1, "tile_size": 1}, "q-learning"),
        ("expected-sarsa", {"epsilon": 0}, "q-learning"),
        ("fabl-distance", {"gamma": 1}, "fabl"),
        *((name, {"backtrack": True, "backtrack_limit": 0}, name) for name in WALKERS if having(name, backtrack=1)),
    ],
)
def test_identities_hold_bit_for_bit(world, name, chosen, twin):
    shared = {"alpha": 0.5, "max_steps": 300, "epsilon": chosen.get("epsilon", 0.1)}
    special, plain = agent_in(world, name, 2, **{**shared, **chosen}), agent_in(world, twin, 2, **shared)
    assert special.run(20_000).tolist() == plain.run(20_000).tolist()
    assert special.values().tobytes() == plain.values().tobytes()


@every_learner
def test_each_noted_update_is_what_its_formula_says(name):
    agent = agent_in(ROUGH, name, 3)
    agent.watch(1, 100_000)
    agent.run(3000)
    assert len(agent.notes()) > 0
    latest = {}
    for row in agent.notes().tolist():
        note = agent.update_of(row)
        formula = agent.learner.formulas[int(note["formula"])]
        numbers = formula.numbers.format(**{k: f"({v})" for k, v in note.items()})
        python = numbers.translate(str.maketrans({"−": "-", "×": "*", "^": "**", "[": "* (", "]": ")"}))
        assert note["new"] == pytest.approx(eval(python), rel=1e-9, abs=1e-15)
        table = latest.setdefault(formula.symbols.partition("(")[0], {})
        assert note["old"] == table.get(note["action"], 0)
        table[note["action"]] = note["new"]
    for action, preference in latest.pop("h", {}).items():
        assert agent.policy()[1, int(action)] == preference
    for action in {action for table in latest.values() for action in table}:
        assert agent.values()[1, int(action)] == np.mean([table.get(action, 0) for table in latest.values()])


def extremes(setting):
    ends = setting.choices or ((False, True) if setting.kind == "switch" else (setting.least, setting.most))
    return st.sampled_from([setting.checked(value) for value in (setting.default, *ends)])


@st.composite
def rough_mazes(draw):
    cells = draw(st.lists(st.sampled_from("......##HCG"), min_size=12, max_size=12))
    start, goal = draw(st.permutations(range(12)))[:2]
    cells[start], cells[goal] = "S", "G"
    rules = {
        "slip": draw(st.sampled_from([0, 0, 0.3, 1])),
        "bump": draw(st.booleans()),
        "step_reward": draw(st.sampled_from([0, -1, 1e6, -1e6])),
    }
    return maze_of("/".join("".join(cells[row : row + 4]) for row in (0, 4, 8)), **rules)


@every_learner
@settings(max_examples=12)
@given(data=st.data())
def test_it_survives_edits_and_extreme_settings_in_mid_run(name, data):
    learner = LEARNERS[name]
    tuning = st.fixed_dictionaries({setting.name: extremes(setting) for setting in learner.settings})
    agent = agent_in(data.draw(rough_mazes()), name, **data.draw(tuning))
    fixed = {setting.name: agent.settings[setting.name] for setting in learner.settings if setting.restarts}
    for change in data.draw(
        st.lists(st.sampled_from(["edit", "edit", "tune", "abandon", "forget"]), min_size=6, max_size=6)
    ):
        before, steps = agent.steps, data.draw(st.sampled_from([1, 7, 400]))
        agent.run(steps)
        legal = agent.table.legal_moves()
        assert agent.steps == before + steps
        assert (np.abs(agent.values()[legal]) <= 1e31).all()
        assert (agent.values()[~legal] == -np.inf).all()
        assert agent.progress.ending != GOES_ON or legal[agent.progress.state].any()
        if learner.workings:
            strength = agent.workings()
            assert strength.shape == (12,)
            assert ((strength >= 0) & (strength <= 1)).all()
        if change == "edit":
            agent.move_to(table_of(data.draw(rough_mazes())))
        elif change == "tune":
            agent.configure({**data.draw(tuning), **fixed})
        else:
            agent.forget() if change == "forget" else agent.abandon_episode()


@pytest.mark.parametrize("name", CONTROLLERS)
def test_it_learns_a_table_of_six_actions_and_two_starts(name):
    table = table_of(maze_of("S..../.###./....G"))
    spread = [0, 0, 1, 0, 2, 3]  # up three times over
    legal = table.legal_moves()[:, spread] @ (1 << np.arange(6))
    arrays = {field: getattr(table, field).take(spread, axis=1) for field in ("target", "reward", "ending", "chance")}
    starts = {"starts": np.array([0, 2], np.uint32), "start_chance": np.array([0.5, 0.5])}
    template = agent_in("S..../.###./....G", name)
    wide = table._replace(legal=legal.astype(np.uint32), **arrays, **starts)
    agent = type(template)(wide, template.learner, template.settings, 0)
    agent.run(episodes=200)
    assert (agent.route(0).steps, agent.route(2).steps) in {(6, 4), (6, 8)}


def test_the_catalogue_describes_each_learner():
    for learner in LEARNERS.values():
        assert bool(learner.caveat) == learner.plans
        for setting in learner.settings:
            assert setting.checked(setting.default) == setting.default
            assert setting.needs is None or having(learner.name, **{setting.needs[0]: 0})
        for formula in learner.formulas:
            assert len(formula.terms) <= MOST_TERMS
            assert not set(formula.terms) & set(NOTE_FIELDS)
