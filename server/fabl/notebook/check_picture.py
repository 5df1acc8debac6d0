"""A check in a notebook: its report, and its world with the step that went wrong."""

from html import escape

from fabl.homework.check.tasks import task_named
from fabl.homework.check.verdict import WrongUpdate
from fabl.homework.marking import Marked
from fabl.homework.report import Rows, details, headline, printable
from fabl.learning.values import EVERY_ACTION
from fabl.maze.picture import MazePicture, arrow, card, colour, paragraph, side_by_side, stroke, text_at


def check_html(marked: Marked) -> str:
    verdict, difference = marked.verdict, marked.verdict["first_difference"]
    parts = [paragraph(printable(part)) if isinstance(part, str) else _table(part) for part in details(verdict)]
    if difference and difference["kind"] == "update":
        parts[1:] = [side_by_side(_world(verdict["name"], difference), "".join(parts[1:]))]
    if marked.run:
        parts.append(paragraph("This result's link() opens that step in the lab.", "faint"))
    return card(paragraph(headline(verdict), "good" if verdict["passed"] else "bad", bold=True), *parts)


def _world(name: str, difference: WrongUpdate) -> str:
    walk = next(walk for walk in task_named(name).walks if walk.world.maze.name == difference["world"])
    world, step = walk.world, walk.steps[difference["step"] - 1]
    picture, wrong = MazePicture(world.maze), (difference["state"], difference["action"])
    picture.fill([wrong[0]], colour("bad-wash"))
    size, marks, key = picture.cell, [], "Red: the wrong value"
    for cell in range(world.maze.size):
        x, y = picture.centre(cell)
        if world.maze.where(".", "S", "G")[cell]:
            marks.append(text_at(x + size / 2 - 5, y + size / 2 - 10, str(cell), 11, "ink", "end"))
    # A rule that learns at the end of an episode can be wrong far from the last step.
    if (step.s, step.a) != wrong:
        marks.append(stroke(arrow(*picture.centre(step.s), step.a, 0.25 * size), "ink", 2))
        key += ". Black: this step"
    if wrong[1] != EVERY_ACTION:
        marks.append(stroke(arrow(*picture.centre(wrong[0]), wrong[1], 0.3 * size), "bad", 4))
    return picture.draw(f"{world.maze.name}. {difference['entry']} is wrong.", marks, True) + paragraph(
        f"{key}.", "faint"
    )


def _table(rows: Rows) -> str:
    """A grid, because a notebook has its own colours and alignment for tables."""
    name = f"color:{colour('faint')};white-space:nowrap"
    code = "font:13px/1.6 ui-monospace,Menlo,Consolas,monospace;white-space:pre"
    cells = "".join(
        f'<span style="{code if column else name}">{escape(printable(cell))}</span>'
        for row in rows
        for column, cell in enumerate(row)
    )
    style = (
        f"display:grid;grid-template-columns:minmax(5.5em,auto) repeat({len(rows[0]) - 1},auto);gap:0 14px;"
        f"justify-content:start;margin:8px 0;padding:6px 10px;border-radius:6px;overflow-x:auto;"
        f"background:{colour('page')}"
    )
    return f'<div style="{style}">{cells}</div>'
