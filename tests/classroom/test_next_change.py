import pytest
from hypothesis import given
from hypothesis import strategies as st

from fabl.classroom.next_change import next_change
from fabl.errors import InputError
from fabl.learning.catalogue import LEARNERS
from fabl.race.race import Race
from fabl.race.recipe import Recipe
from fabl.race.stepper import replay
from fabl.runtime.job import Job
from sessions import recipe_of


def found(recipe, moment, pane):
    return next_change(recipe, moment, pane, LEARNERS, Job(1))


def test_q_learning_changes_the_cell_before_the_goal_and_fabl_the_whole_walk():
    recipe = Recipe(**recipe_of("S..G"))
    assert [found(recipe, (0, 0, 0), pane).cells for pane in (0, 2)] == [[2], [0, 1, 2]]


@given(st.integers(1, 50), st.integers(0, 900), st.sampled_from(["q-learning", "monte-carlo", "fabl", "dyna-q"]))
def test_it_is_the_first_step_after_which_any_value_differs(seed, steps, learner):
    recipe = Recipe(**recipe_of("S...#./.##.../...#.#/#....G", ["sarsa", learner], seed=seed))
    change, race = found(recipe, (steps, steps), 1), replay(Race(recipe), (steps, steps))
    before = race.agents[1].values().copy()
    while (race.agents[1].values() == before).all():
        steps += 1
        replay(race, (steps, steps))
    assert change.moment == (steps, steps)
    assert change.cells == [cell for cell, row in enumerate(race.agents[1].values()) if (row != before[cell]).any()]


@pytest.mark.parametrize(
    ("episodes", "words"), [(1, "before the race stops"), (10**6, "in the race's next 5,000,000 steps and updates")]
)
def test_a_pane_that_never_changes_is_refused(episodes, words):
    with pytest.raises(InputError, match=words):
        found(Recipe(**recipe_of("S.#G", ["q-learning"], episodes=episodes)), (0,), 0)
