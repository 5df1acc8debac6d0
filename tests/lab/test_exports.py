import csv
import io

import pytest

from fabl.errors import InputError
from fabl.lab import exports
from fabl.lab.links import decode_link
from fabl.lab.saved import SavedRun
from fabl.learning.catalogue import LEARNERS
from fabl.maze.model import Maze
from fabl.runtime.job import Job
from lab.stored import WALKED_LINK
from sessions import recipe_of


def rows_of(export, saved):
    return list(csv.DictReader(io.StringIO(export(saved, LEARNERS, Job()))))


def test_q_has_a_row_for_each_cell_that_has_moves():
    rows = rows_of(exports.q_csv, decode_link(WALKED_LINK))
    assert [(row["pane"], row["column"]) for row in rows] == [(pane, col) for pane in "123" for col in "123"]
    assert ",".join(rows[5].values()) == "Café,2,monte-carlo,1,3,,0.5,,0.405,2"


def test_curves_give_every_episode_long_after_the_page_bins_them():
    maze = Maze(grid=("SG",), name="=1+1", rules={"goal_reward": -2})
    rows = rows_of(exports.curves_csv, SavedRun(recipe=recipe_of(maze, ["q-learning", "fabl"]), moment=(3000, 2)))
    assert [int(row["episode"]) for row in rows] == [*range(1, 3001), 1, 2]
    assert ",".join(rows[2999].values()) == "'=1+1,1,q-learning,3000,1,3000,-2.0,1,goal,0,-6000.0,"


def test_an_episode_without_a_route_leaves_it_blank():
    first = rows_of(exports.curves_csv, decode_link(WALKED_LINK))[0]
    assert (first["steps"], first["return"], first["route"]) == ("5", "1.0", "")


def test_too_many_episodes_are_refused_without_replaying_them_all():
    with pytest.raises(InputError, match="more than 1,000,000 episodes"):
        exports.curves_csv(SavedRun(recipe=recipe_of("SG"), moment=(10**6,) * 3), LEARNERS, Job())


def test_a_planners_tables_hold_no_visits_returns_or_endings_of_a_walk():
    saved = SavedRun(recipe=recipe_of("S.G", ["value-iteration"]), moment=(4,))
    assert [row["visits"] for row in rows_of(exports.q_csv, saved)] == ["", ""]
    assert [(row["ending"], row["return"]) for row in rows_of(exports.curves_csv, saved)] == [("sweep", "")] * 2


def test_state_values_have_columns_of_their_own_beside_q():
    recipe = recipe_of("HSG", [("td-prediction", {"gamma": 1}), "actor-critic", "q-learning"])
    saved = SavedRun(recipe=recipe, moment=(1, 0, 0))
    predictor, actor, other = rows_of(exports.q_csv, saved)
    assert (predictor["right"], predictor["exact_value"], predictor["chance_right"]) == ("", "0.5", "0.5")
    assert (actor["value"], actor["exact_value"], actor["chance_left"]) == ("0.0", "", "0.5")
    assert (other["right"], other["value"], other["chance_right"]) == ("0.0", "", "")
    (episode,) = rows_of(exports.curves_csv, saved)
    assert float(episode["error"]) == pytest.approx(0.5 - float(predictor["value"]))
