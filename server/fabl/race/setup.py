"""What a change can alter in a race: the maze, the settings and who drives. It holds nothing that is learnt."""

from dataclasses import dataclass, replace

from fabl.errors import InputError
from fabl.learning.catalogue import Catalogue
from fabl.learning.learner import Learner
from fabl.maze.model import LAYERS, Maze
from fabl.race.recipe import Change, Drive, Driver, Edit, Forget, Pane, Recipe, Tune, Walk, check_pane

_Pairs = tuple[tuple[int, object], ...]


@dataclass(frozen=True)
class Setup:
    catalogue: Catalogue
    maze: Maze
    panes: tuple[Pane, ...]
    edited_at: tuple[int | None, ...]
    """For each pane, the step of the last edit, unless it has forgotten since."""
    driver: Driver = "own"
    walk: Walk | None = None
    applied: int = 0
    """How many of the recipe's changes have been made."""

    @classmethod
    def opening(cls, recipe: Recipe, catalogue: Catalogue) -> "Setup":
        return cls(catalogue, recipe.maze, recipe.panes, (None,) * len(recipe.panes))

    def after(self, change: Change) -> "Setup":
        """The setup once `change` is made. Raises InputError if it cannot be."""
        setup = replace(self, applied=self.applied + 1, walk=None)
        match change:
            case Edit():
                return replace(setup, maze=edited(self.maze, change), edited_at=change.at)
            case Tune():
                panes = tuned(self.panes, self.maze, change, self.catalogue)
                for setting in self._learner(change.pane).settings:
                    if setting.restarts and setting.name in change.settings:
                        raise InputError(setting, " cannot change in mid-run. Reset the race first.")
                return replace(setup, panes=panes)
            case Forget():
                check_pane(change.pane, self.panes)
                steps = (None if index == change.pane else step for index, step in enumerate(self.edited_at))
                return replace(setup, edited_at=tuple(steps))
            case Drive():
                if isinstance(change.driver, int) and not self._learner(change.driver).walks:
                    raise InputError("That pane plans without walking, so the others cannot follow it.")
                return replace(setup, driver=change.driver)
            case Walk():
                if self.driver != "hand":
                    raise InputError("Moves by hand need driving by hand to be switched on.")
                return replace(setup, walk=change)

    def _learner(self, pane: int) -> Learner:
        check_pane(pane, self.panes)
        return self.catalogue[self.panes[pane].learner]


def tuned(panes: tuple[Pane, ...], maze: Maze, tune: Tune, catalogue: Catalogue) -> tuple[Pane, ...]:
    check_pane(tune.pane, panes)
    old = panes[tune.pane]
    new = Pane(learner=old.learner, settings=old.settings | tune.settings, chosen=(*(old.chosen or ()), *tune.settings))
    return (*panes[: tune.pane], new.completed(maze, catalogue), *panes[tune.pane + 1 :])


def edited(maze: Maze, edit: Edit) -> Maze:
    if any(cell >= maze.size for part in ("cells", "thin", *LAYERS) for cell, _ in getattr(edit, part)):
        raise InputError(f"An edit names a cell outside the {maze.rows} × {maze.cols} maze.")
    thin = maze.thin
    if edit.thin:
        thin = _repainted(thin or ("0" * maze.cols,) * maze.rows, [(cell, str(walls)) for cell, walls in edit.thin])
    result = Maze(
        **{
            **dict(maze),
            "grid": _repainted(maze.grid, list(edit.cells)),
            "thin": thin if any(row.strip("0") for row in thin) else (),
            **{layer: _overlaid(getattr(maze, layer), getattr(edit, layer)) for layer in LAYERS},
            "rules": edit.rules or maze.rules,
        }
    )
    result.require_ends()
    return result


def _overlaid(old: _Pairs, new: _Pairs) -> _Pairs:
    return tuple((cell, value) for cell, value in dict(old + new).items() if value is not None)


def _repainted(rows: tuple[str, ...], symbols: list[tuple[int, str]]) -> tuple[str, ...]:
    cells, cols = bytearray("".join(rows), "ascii"), len(rows[0])
    for cell, symbol in symbols:
        cells[cell] = ord(symbol)
    text = cells.decode()
    return tuple(text[first : first + cols] for first in range(0, len(text), cols))
