"""Plain functions train and are checked in the caller's process, and their links show the same values or none."""

import itertools
import math
import random
import traceback
from collections import defaultdict
from random import choice

import numpy as np
import pytest

import fabl
from fabl.homework.carried import CarriedCode
from fabl.homework.running.runner import LocalRunner
from fabl.lab.links import decode_link
from fabl.learning.catalogue import LEARNERS
from fabl.race.race import Race
from fabl.race.stepper import replay
from fabl.race.trials import q_grid

ICE = fabl.Maze(grid=["S..", ".H.", "..G"], rules=fabl.Rules(slip=0.2, hole_reward=-1, bump=True))
RATE = 0.3
visits = defaultdict(lambda: 0)


def q_learning(Q, s, a, r, s2, alpha, gamma):
    Q[s, a] += alpha * (r + gamma * max(Q[s2]) - Q[s, a])


def best(values):
    return np.max(values)  # a comment to keep


def opened(link):
    """As the page opens it, once its reader has pressed Run."""
    saved, carried = decode_link(link), CarriedCode()
    carried.allow(saved.recipe.code, LocalRunner())
    return saved, replay(Race(saved.recipe, carried.added_to(LEARNERS, saved.recipe)), saved.moment).agents


def assert_opens_the_same(trial):
    saved, (agent,) = opened(trial.link())
    np.testing.assert_array_equal(q_grid(trial.maze, agent), trial.q)
    assert agent.episodes == len(trial.steps)
    return saved.recipe.code


def test_a_function_learns_as_our_learner_does_with_the_callers_variables(capsys):
    seen, state = [], random.getstate()

    def report(episode):
        seen.append(len(episode))
        print("ended", random.random())

    mine, ours = (fabl.train(ICE, rule, episodes=30, seed=4) for rule in ([q_learning, report], "q-learning"))
    np.testing.assert_array_equal(mine.q, ours.q)
    assert seen == mine.steps == ours.steps
    assert capsys.readouterr().out.count("ended") == 30
    assert random.getstate() == state


def test_an_error_comes_with_the_students_traceback():
    def step(Q, s, a):
        Q[s, a] = 1 / 0

    with pytest.raises(fabl.InputError, match="ZeroDivisionError") as raised:
        fabl.train(ICE, step)
    result = fabl.check(step, "sarsa")
    for error in (raised.value.__cause__, result.error):
        assert traceback.extract_tb(error.__traceback__)[-1].line == "Q[s, a] = 1 / 0"
    assert (bool(result), result.first_difference["kind"]) == (False, "failure")


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        (None, "without ()"),
        ([], "It needs a top-level function"),
        ([q_learning, lambda Q, s, a: None], "would be the rule's step"),
        ([q_learning, lambda Q: None], "It is not clear when"),
        ("q-learning", "There is no file called q-learning"),
    ],
)
def test_what_is_no_rule_is_refused(rule, words):
    with pytest.raises(fabl.InputError) as raised:
        fabl.check(rule, "q-learning")
    assert words in str(raised.value)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("q-learning", {"episodes": np.int64(20), "seed": 7, "backtrack": True}),
        ("value-iteration", {"episodes": 500}),
        ("sarsa", {"moves": "rr dd lu rd", "alpha": 0.3}),
        ("monte-carlo", {"moves": ""}),
    ],
)
def test_a_link_opens_at_the_end_of_a_built_in_trial(name, options):
    assert_opens_the_same(fabl.train(ICE, name, **options))


def test_a_link_carries_what_the_functions_use_as_it_was_before_training():
    bonus, table = (0.5, -math.inf), np.arange(9) / 100

    def learn(Q, s: int, a, r, s2, gamma, rate=RATE):
        visits[s, a] += 1
        table[s] *= 0.9
        Q[s, a] += rate * (r + max(bonus) / math.sqrt(visits[s, a]) + table[s] + gamma * best(Q[s2]) - Q[s, a])

    def pick(Q, s):
        return choice([a for a in Q.actions(s) if Q[s, a] >= best(Q[s]) - np.random.rand()])

    fabl.train(ICE, learn, episodes=2)
    code = assert_opens_the_same(fabl.train(ICE, [learn, pick], episodes=15, seed=3))
    assert "def choose_action(Q, s):" in code
    assert "# a comment to keep" in code
    assert "ICE" not in code


@pytest.mark.parametrize(
    ("extra", "words"),
    [
        (itertools.count(), "extra is or holds a count"),
        (pytest, "It uses pytest, but the page has only NumPy"),
        ([0.5] * 200_000, "more than 100,000 bytes"),
        ([[0.0]] * 2, "the same code gives other values"),
    ],
    ids=["object", "package", "large", "one list twice"],
)
def test_no_link_is_given_that_would_show_other_values(extra, words):
    def step(Q, s, a):
        if isinstance(extra, list) and len(extra) == 2:
            extra[0][0] += 1
            Q[s, a] = -extra[1][0]

    trial = fabl.train(ICE, step, episodes=2)
    with pytest.raises(fabl.InputError, match=f"There is no link. .*{words}"):
        trial.link()


def test_a_check_links_to_its_wrong_value_from_a_function_and_from_a_file(tmp_path):
    def no_gamma(Q, s, a, r, s2, alpha):
        Q[s, a] += alpha * (r + best(Q[s2]) - Q[s, a])

    result = fabl.check(no_gamma, "q-learning")
    link = result.link(site_url="https://example.edu/lab")
    saved, (ours, theirs) = opened(link)
    assert (result.mistake, ours.values()[1, 3], theirs.values()[1, 3]) == ("no-gamma", -0.30625, -0.3125)
    assert "Your rule   0 + 0.25 × (−1 + (−0.25) − 0) = −0.3125" in str(result)
    (tmp_path / "rule.py").write_text(saved.recipe.code)
    assert fabl.check(tmp_path / "rule.py", "q-learning").link("https://example.edu/lab/") == link
    with pytest.raises(fabl.InputError, match=r"There is no link\. The rule passed"):
        fabl.check(q_learning, "q-learning").link()


def test_the_sum_of_a_rule_with_its_own_counts_ends_at_the_value_that_it_really_gave():
    counts = np.zeros((25, 4))

    def mean(Q, s, a, r):
        counts[s, a] += 1
        Q[s, a] += (r - Q[s, a]) / counts[s, a]

    result = fabl.check(mean, "q-learning")
    assert (result.first_difference["got"], result.first_difference["got_sum"]) == (-1, "−1")
    assert "change a variable outside them" in result.notes[0]


def test_arguments_in_the_wrong_order_are_named():
    def step(Q):
        pass

    with pytest.raises(fabl.InputError, match="The rule comes first"):
        fabl.check("q-learning", step)
    with pytest.raises(fabl.InputError, match="The maze comes first"):
        fabl.train(step, "cliff")
