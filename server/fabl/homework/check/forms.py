"""The right forms of a rule: our learner's, and those in which a part is as the book has it. All share our walks."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations, pairwise

import numpy as np

from fabl.homework.check.tasks import Task
from fabl.homework.check.usual.parts import Family, Form, Observed
from fabl.homework.check.walks import Walk
from fabl.learning.state import ActionValues


@dataclass(frozen=True)
class RightForm:
    task: Task
    changes: tuple[Form, ...]

    @property
    def words(self) -> str:
        """Empty for ours."""
        return " and ".join(change.words for change in self.changes)

    @property
    def usual(self) -> Family:
        family = self.task.usual
        assert family
        return replace(family, right={**family.right, **{change.part: change.instead for change in self.changes}})

    def walk(self, world: int, watched: int = -1) -> Walk:
        """Our learner's steps, with this form's values."""
        return _learnt(self, world, watched) if self.changes else self.task.walk(self.task.worlds[world], watched)


def right_forms(task: Task) -> Iterator[RightForm]:
    """Ours comes first."""
    forms = task.usual.forms if task.usual else ()
    for count in range(len(forms) + 1):
        yield from (RightForm(task, changes) for changes in combinations(forms, count))


def observed(walk: Walk, tables: list[ActionValues]) -> list[Observed]:
    seen: list[Observed] = []
    time = 0
    for step, (before, after) in zip(walk.steps, pairwise(table.tolist() for table in tables), strict=False):
        seen.append(Observed(step, walk.settings, walk.world.maze.cols, before, after, tuple(seen), time))
        time = 0 if step.episode else time + 1
    return seen


@lru_cache(64)
def _learnt(form: RightForm, world: int, watched: int) -> Walk:
    walk, family = form.task.walk(form.task.worlds[world]), form.usual
    table, tables, updates = walk.tables[0].tolist(), walk.tables[:1], []
    for seen in observed(walk, walk.tables):
        made = family.update(family.right, table, seen) or []
        tables.append(np.array(table) if made else tables[-1])
        updates.append([update for update in made if update.numbers["state"] == watched])
    return replace(walk, tables=tables, updates=updates)
