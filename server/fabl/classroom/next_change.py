"""The answer to "Which cell changes next?", found by playing a copy of the race on."""

import numpy as np

from fabl.errors import InputError, Model
from fabl.learning.catalogue import Catalogue
from fabl.race.checkpoints import work_of
from fabl.race.race import Race
from fabl.race.recipe import Moment, Recipe, check_pane
from fabl.race.stepper import Stepper
from fabl.runtime.job import Job

MAX_WORK = 5_000_000
"""Steps and updates, over all the panes."""
_STEPS_AT_A_TIME = 256


class NextChange(Model):
    moment: Moment
    """Just after the step that changes them."""
    cells: list[int]
    """A learner that waits for the end of an episode changes many at once."""


def next_change(recipe: Recipe, moment: Moment, pane: int, catalogue: Catalogue, job: Job) -> NextChange:
    check_pane(pane, recipe.panes)
    recipe.check_moments(moment)
    with job.turn():
        race = Race(recipe, catalogue)
        stepper = Stepper(race)

        def go_to(moment: Moment) -> None:
            for _ in stepper.seek(moment):
                job.pause()

        go_to(moment)
        before, limit, steps = race.agents[pane].values().copy(), work_of(race.agents) + MAX_WORK, _STEPS_AT_A_TIME
        while work_of(race.agents) < limit:
            last = race.moment
            if pane not in stepper.running() or not stepper.advance(steps):
                raise InputError("No value of this pane changes before the race stops. Rewind, or ask about another.")
            cells = np.flatnonzero((race.agents[pane].values() != before).any(axis=1))
            if len(cells) and steps == 1:
                return NextChange(moment=race.moment, cells=cells.tolist())
            if len(cells):
                go_to(last)
                steps = 1
            job.pause()
    raise InputError(f"No value of this pane changes in the race's next {MAX_WORK:,} steps and updates.")
