"""A rule can be written as students write: with NumPy, and with its own choice of moves."""

import copy
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fabl import InputError, Maze
from fabl.homework.running.q_table import QTable
from own_files import UPDATE
from sessions import Remote, fingerprint

ROOM = "S.../.#../...G"
MAZE = Maze(grid=tuple(ROOM.split("/")))
STEP = f"def step(Q, s, a, r, s2, alpha, gamma):\n    {UPDATE}\n"
TABLES = st.lists(st.lists(st.integers(-3, 3).map(float), min_size=4, max_size=4), min_size=2, max_size=2)

READINGS = """
np.max(Q[0]); np.argmax(Q[0]); np.min(Q[0]); np.sum(Q[0]); np.mean(Q[0, :]); np.argsort(Q[0]); np.amax(Q[0], axis=0)
Q[0].max(); Q[0].argmax(); Q[0].mean(); Q[0].dot(Q[1]); Q[0].shape; Q[0].size; Q.shape; Q[0].tolist(); Q[0].copy().max()
Q[0] == max(Q[0]); max(Q[0]) == Q[0]; Q[0] > 0; Q[0] != 1; np.where(Q[0] == Q[0].max())[0]; np.isclose(Q[0], 1)
Q[0] + 1; 2 * Q[0]; Q[0] / 2; -Q[0]; abs(Q[0]); Q[0] ** 2; 1 - Q[0]; Q[0] - Q[1]; Q[0] + Q[1]; np.float64(2) * Q[0]
Q[0] @ Q[1]; Q[0] * [1, 0, 2, 0]; np.ones(4) @ Q[0]; np.dot([1, 0, 2, 0], Q[0]); np.exp(Q[0] - np.max(Q[0]))
Q[0][[1, 3]]; Q[0, [1, 3]]; Q[0][Q[1] > 0]; Q[0][1:]; Q[0, 1:3].max(); Q[0][np.int64(2)]
np.stack([Q[0], Q[1]]); np.maximum(Q[0], Q[1]); np.maximum.reduce(Q[0]); Q[np.int64(1), np.argmax(Q[0])]
"""
WRITINGS = """
Q[0] *= 0.5; Q[0, :] -= 0.25 * Q[0]; Q[0] = Q[1] + 1; Q[0] += np.arange(4); Q[0][[1, 3]] *= 2; Q[0, [0, 2]] = 7
Q[0][:] = 0; Q[0][Q[1] > 0] = -1; Q[0][2] += 1; Q[0, 1] = np.where(True, 4, 5); Q[0][1:] += 1; Q[0].copy()[1] = 9
"""


def each(text):
    return [piece for line in text.strip().splitlines() for piece in line.split("; ")]


def table_over(array):
    return QTable(array, lambda state, action, value: array.__setitem__((state, action), value))


@given(TABLES)
def test_q_reads_and_writes_as_an_array_does(values):
    for expression in each(READINGS):
        ours, numpys = (eval(expression, {"np": np, "Q": q}) for q in (table_over(np.array(values)), np.array(values)))
        assert np.array_equal(ours, numpys), expression
    for statement in each(WRITINGS):
        ours, numpys = np.array(values), np.array(values)
        for q in (table_over(ours), numpys):
            exec(statement, {"np": np, "Q": q})
        assert np.array_equal(ours, numpys), statement


def test_a_row_is_still_a_list():
    array = np.array([[1.0, 3.0, -np.inf, 3.0]])
    row, plain = table_over(array)[0], [1, 3, -np.inf, 3]
    assert (row == plain, row != plain, row.index(3), row.count(3), 3 in row, bool(row)) == (
        True,
        False,
        1,
        2,
        True,
        True,
    )
    assert (row + [0], [0] + row, sorted(row)[0]) == ([*plain, 0], [0, *plain], -np.inf)  # noqa: RUF005
    for kept in (row.copy(), copy.deepcopy(row), pickle.loads(pickle.dumps(row))):
        kept[0] = 9
        assert kept.max() == 9
    row[:] = 0
    assert array.tolist() == [[0, 0, -np.inf, 0]]


@pytest.mark.parametrize(
    "expression",
    each("""
np.dot(pi, Q[0]); Q[0].dot(pi); pi @ Q[0]; Q[0] @ pi.tolist(); (pi * Q[0]).sum(); sum(Q[0] * pi)
np.average(Q[0], weights=pi); sum(pi[a] * Q[0, a] for a in range(4)); sum(q * p for q, p in zip(Q[0], pi.tolist()))
"""),
)
def test_a_wall_with_no_chance_adds_nothing_to_an_expected_value(expression):
    q = table_over(np.array([[1.0, 3.0, -np.inf, 5.0]]))
    assert eval(expression, {"np": np, "Q": q, "pi": np.array([0.25, 0.25, 0, 0.5])}) == 3.5
    assert eval(expression, {"np": np, "Q": q, "pi": np.full(4, 0.25)}) == -np.inf


@pytest.mark.parametrize("result", ["Q", "Q[s, a]", "True"])
def test_a_rule_that_assigns_may_also_return_something(train, rule, result):
    own, ours = (train(MAZE, name, episodes=5) for name in (rule(f"{STEP}    return {result}"), "q-learning"))
    assert np.array_equal(own.q, ours.q, equal_nan=True)


def test_a_rule_that_chooses_takes_just_its_own_moves(train, rule):
    right_then_down = "def choose_action(Q, s):\n    return 1 if 1 in Q.actions(s) else 2\n"
    assert train(MAZE, rule(STEP + right_then_down), episodes=30, epsilon=1).steps == [5] * 30


def test_sarsa_is_given_its_own_choice_as_a2_even_at_a_cut_off(train, rule):
    text = """
def choose_action(Q, s):
    return Q.actions(s)[0]
def step(Q, s, a, s2, a2):
    Q[s, a] += a2 == Q.actions(s2)[0]
"""
    assert np.nansum(train(MAZE, rule(text), episodes=20, max_steps=3, epsilon=1).q) == 60


def test_a_rule_with_a_generator_follows_the_seed_and_rewinds(files, train, rule):
    name = rule(f"""
import numpy as np
rng = np.random.default_rng()
def choose_action(Q, s, epsilon):
    return rng.choice(Q.actions(s) if rng.random() < epsilon else np.flatnonzero(Q[s] == Q[s].max()))
{STEP}""")
    first, again, other = (train(MAZE, name, episodes=10, seed=seed).steps for seed in (1, 1, 2))
    assert first == again != other
    shown = [setting.name for setting in files.catalogue()[name].settings if not setting.needs]
    assert ("epsilon" in shown, "exploration" in shown) == (True, False)

    remote = Remote(ROOM, [name], episodes=300, files=files)
    remote.play_at_full_speed()
    end = fingerprint(remote.race)
    remote.send("seek", to=remote.race.time // 2)
    remote.play_at_full_speed()
    assert fingerprint(remote.race) == end


@pytest.mark.parametrize(("returned", "said"), [("None", "nothing"), ("0", "0"), ("'up'", "'up'"), ("1.0", "1.0")])
def test_a_choice_that_is_no_possible_move_is_named(train, rule, returned, said):
    with pytest.raises(InputError) as refusal:
        train(MAZE, rule(f"{STEP}def choose_action(Q, s):\n    return {returned}"), episodes=1)
    assert f"line 3: choose_action returned {said}. It must return one of Q.actions(s), which are [1, 2]" in str(
        refusal.value
    )


def test_a_function_that_is_never_called_is_reported_when_the_file_is_loaded(rule, capsys):
    rule(f"{STEP}def select_action(Q, s):\n    return 1")
    assert capsys.readouterr().err.startswith("fabl: warning: rule.py: Line 3: Nothing calls select_action.")
