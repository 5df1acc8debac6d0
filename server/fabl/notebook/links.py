"""Links to a trial and to a check. Where the page might show other values, its run is made here first, and compared."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, redirect_stderr
from io import StringIO
from typing import TYPE_CHECKING

import numpy as np

from fabl.errors import REFUSALS, InputError, explain
from fabl.homework.carried import CarriedCode, code_of
from fabl.homework.check.checker import check_code
from fabl.homework.check.verdict import Verdict
from fabl.homework.marking import Marked
from fabl.homework.processes import Processes
from fabl.lab.links import encode_link
from fabl.lab.saved import SavedRun
from fabl.lab.urls import OWN_LAB, read_site_url
from fabl.learning.agent import joined
from fabl.learning.catalogue import LEARNERS
from fabl.maze.model import checked_moves
from fabl.notebook.source import Source
from fabl.race.external import as_external
from fabl.race.race import Race
from fabl.race.recipe import Change, Drive, Pane, Recipe, Walk
from fabl.race.stepper import replay
from fabl.race.trials import Trial, trial_of

if TYPE_CHECKING:
    from fabl.notebook.training import Making

_OTHER_VALUES = (
    "In the page, the same code gives other values. Does it use a clock or a generator without a seed, "
    "depend on the order of a set, or give one list two names?"
)


def trial_link(trial: Trial, making: "Making", site_url: str | None) -> str:
    site = _site(site_url)
    with _no_link():
        changes: tuple[Change, ...] = () if making.moves is None else (Drive(at=(0,), driver="hand"),)
        if making.moves and checked_moves(making.moves):
            changes += (Walk(at=(0,), moves=making.moves),)
        recipe = Recipe(
            maze=trial.maze,
            panes=(Pane(learner=making.learner, settings=trial.settings, chosen=making.chosen),),
            seed=int(trial.seed),
            changes=changes,
            episodes=int(making.episodes),
            code=making.source and making.source.required(),
        )
        if recipe.code or changes:
            _compare(recipe, making.steps, trial)
        return f"{site}#{encode_link(SavedRun(recipe=recipe, moment=(making.steps,)))}"


def check_link(marked: Marked, source: Source | None, site_url: str | None) -> str:
    site, (verdict, run) = _site(site_url), marked
    with _no_link():
        if run and source:
            with closing(Processes()) as processes:
                again = check_code(code_of(source.required()), verdict["name"], processes)
            if _outcome(again.verdict) != _outcome(verdict):
                fails = _outcome(again.verdict)[0] == "failure"
                raise InputError(f"In the page, it would stop. {again.verdict['hint']}" if fails else _OTHER_VALUES)
            run = again.run_with(source.required())
        if not run:
            raise InputError("The rule passed." if verdict["passed"] else "What is wrong is not a step of a walk.")
        return f"{site}#{encode_link(run)}"


def _site(site_url: str | None) -> str:
    return read_site_url(site_url, "site_url") if site_url else OWN_LAB


@contextmanager
def _no_link() -> Iterator[None]:
    try:
        yield
    except REFUSALS as error:
        raise InputError(f"There is no link. {explain(error)}") from None


def _compare(recipe: Recipe, steps: int, trial: Trial) -> None:
    # What the rule prints has been seen once already.
    with closing(Processes()) as processes, redirect_stderr(StringIO()):
        carried = CarriedCode()
        if recipe.code:
            carried.allow(recipe.code, processes)
        (agent,) = replay(Race(recipe, carried.added_to(LEARNERS, recipe)), (steps,)).agents
    if (external := as_external(agent)) and external.fault:
        raise InputError(f"In the page, it would stop. {external.fault.text_without_file}")
    again = trial_of(trial.maze, trial.seed, agent, joined([]))
    tables = ((again.q, trial.q), (again.v, trial.v), (again.chances, trial.chances))
    if not all(
        ours is None or theirs is None or np.array_equal(ours, theirs, equal_nan=True) for ours, theirs in tables
    ):
        raise InputError(_OTHER_VALUES if recipe.code else "In the page, these moves by hand give other values.")


def _outcome(verdict: Verdict) -> tuple[object, ...]:
    """Without the student's lines, whose numbers and names differ in the page."""
    difference: Mapping[str, object] = verdict["first_difference"] or {}
    return tuple(difference.get(key) for key in ("kind", "situation", "entry", "got"))
