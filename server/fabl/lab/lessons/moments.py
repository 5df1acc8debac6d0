"""A step's `run`: a saved run, of which only the way to its moment counts."""

from collections.abc import Iterable

from fabl.lab.links import decode_link
from fabl.lab.saved import SavedRun, read_run
from fabl.learning.catalogue import Catalogue
from fabl.race.recipe import Change, Moment, Recipe, Walk, reached


def run_of(text: str, catalogue: Catalogue) -> SavedRun:
    """From the text of a run's file, or from a link."""
    is_file = text.lstrip().startswith("{")
    return cut_off(read_run(text.encode(), lambda _: catalogue) if is_file else decode_link(text, lambda _: catalogue))


def cut_off(run: SavedRun) -> SavedRun:
    """Without the future that a rewound run has, which would give the answer away."""
    moment = moment_of(run)
    recipe = run.recipe.model_copy(update={"changes": changes_by(run.recipe.changes, moment)})
    return SavedRun(recipe=recipe, moment=moment, view=run.view)


def moment_of(run: SavedRun) -> Moment:
    return run.moment or run.recipe.beginning


def leads_to(earlier: SavedRun, later: SavedRun) -> bool:
    """Whether `later` passes through the moment of `earlier`. It may make other changes there."""
    moment = moment_of(earlier)

    def way_there(recipe: Recipe) -> object:
        changes = [change for change in changes_by(recipe.changes, moment) if change.at != moment]
        return recipe.maze, recipe.seed, [(pane.learner, pane.settings) for pane in recipe.panes], changes

    return (
        len(moment) == len(moment_of(later))
        and reached(moment, moment_of(later))
        and way_there(earlier.recipe) == way_there(later.recipe)
    )


def changes_by(all_changes: Iterable[Change], moment: Moment) -> tuple[Change, ...]:
    changes = [change for change in all_changes if reached(change.at, moment)]
    if changes and isinstance(walk := changes[-1], Walk):
        moves = walk.moves[: moment[0] - walk.at[0]]
        changes[-1:] = [walk.model_copy(update={"moves": moves})] if moves else []
    return tuple(changes)
