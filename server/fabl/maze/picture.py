"""A maze as a notebook shows it: SVG on a card. The card has its own background, so any theme can lie behind it."""

import io
from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape

import numpy as np
from numpy.typing import NDArray

from fabl.maze import features
from fabl.maze.drawing import has_thin_walls, inner_walls
from fabl.maze.model import CLIFF, GOAL, HOLE, START, WALL, Maze
from fabl.palette import colours
from fabl.wording import figure

# In pixels: the room for the maze, and the sizes of a cell from which it can hold each thing.
_WIDTH, _HEIGHT, _LARGEST_CELL = 520, 400, 64
CELL_FOR_SIGNS, CELL_FOR_NUMBERS = 12, 36
_MOST_DOTS = 20
_INKS = {WALL: "wall", GOAL: "goal", HOLE: "ink", CLIFF: "bad"}
_NAMES = {START: "start", GOAL: "goal", HOLE: "hole", CLIFF: "cliff"}


def colour(name: str, pale: bool = False) -> str:
    """As in the light theme. A text colour's other form is pale, so that ink can be read on it."""
    return colours()[name][pale]


def signed(value: float) -> str:
    return figure(value, 3)


def card(*parts: str) -> str:
    style = (
        f"display:inline-block;box-sizing:border-box;max-width:100%;padding:6px 16px;border-radius:10px;"
        f"border:1px solid {colour('line')};background:{colour('card')};color:{colour('ink')};"
        "font:14px/1.45 system-ui,sans-serif;text-align:left"
    )
    # The classes keep MathJax from reading two dollar signs as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{"".join(parts)}</div>'


def paragraph(text: str, ink: str = "ink", bold: bool = False) -> str:
    style = f"margin:8px 0;max-width:46em;overflow-wrap:anywhere;color:{colour(ink)}{';font-weight:600' * bold}"
    return f'<div style="{style}">{escape(text)}</div>'


def side_by_side(*parts: str) -> str:
    boxes = "".join(f'<div style="max-width:100%">{part}</div>' for part in parts if part)
    return f'<div style="display:flex;flex-wrap:wrap;gap:0 24px;align-items:flex-start">{boxes}</div>'


def svg(width: int, height: int, label: str, marks: Iterable[str]) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" role="img" '
        f'aria-label="{escape(label)}" style="display:block;max-width:100%;height:auto;margin:8px 0;overflow:visible">'
        f"{''.join(marks)}</svg>"
    )


def text_at(x: float, y: float, text: str, size: float = 12, ink: str = "ink", anchor: str = "middle") -> str:
    """`y` is the middle of the line."""
    place = f'x="{x:.1f}" y="{y + 0.35 * size:.1f}" text-anchor="{anchor}"'
    return f'<text {place} font-size="{size:.0f}" fill="{colour(ink)}">{escape(text)}</text>'


def stroke(path: str, ink: str, width: float, pale: bool = False) -> str:
    ends = 'stroke-linecap="round" stroke-linejoin="round"'
    return f'<path d="{path}" fill="none" stroke="{colour(ink, pale)}" stroke-width="{width:.1f}" {ends}/>'


def arrow(x: float, y: float, move: int, reach: float, outwards: bool = False) -> str:
    """A path to `stroke`, with its middle at that place. If it points `outwards`, it begins there."""
    way = reach * (-1j, 1, 1j, -1)[move] * (0.6 if outwards else 1)
    tip = complex(x, y) + way * (1 + outwards)
    points = (tip - 2 * way, tip, tip - way * (0.7 + 0.6j), tip, tip - way * (0.7 - 0.6j))
    return "M" + " ".join(f"{point.real:.1f},{point.imag:.1f}" for point in points)


class MazePicture:
    """The cells are one small PNG, however many they are. Marks are drawn over it, in its pixels."""

    def __init__(self, maze: Maze) -> None:
        self.maze, self._thin = maze, has_thin_walls(maze)
        self.cell = max(1 + self._thin, min(_LARGEST_CELL, _WIDTH // maze.cols, _HEIGHT // maze.rows))
        self._inks: dict[str, int] = {colour("unvisited"): 0}
        self._cells = np.zeros(maze.size, np.uint8)
        self.fill([cell for cell, _ in maze.rewards + maze.noise], colour("warn-wash"))
        if self.cell < CELL_FOR_SIGNS:
            self.fill([cell for cell, _ in maze.wind], colour("wind", pale=True))
            self.fill(features.entrances(maze), colour("portal"))

    def fill(self, cells: Sequence[int] | NDArray[np.integer | np.bool_], paint: str) -> None:
        self._cells[cells] = self._ink(paint)

    def centre(self, cell: int) -> tuple[float, float]:
        row, col = divmod(cell, self.maze.cols)
        return (col + 0.5) * self.cell, (row + 0.5) * self.cell

    def draw(self, label: str, marks: Iterable[str] = (), in_corners: bool = False) -> str:
        """With `in_corners`, the start's letter and painted rewards leave the middle of their cells to the marks."""
        for symbol, ink in _INKS.items():
            self.fill(self.maze.where(symbol), colour(ink))
        width, height = self.maze.cols * self.cell, self.maze.rows * self.cell
        size = f'width="{width}" height="{height}"'
        image = f'<image href="data:image/png;base64,{self._png()}" {size} style="image-rendering:pixelated"/>'
        frame = f'<rect {size} fill="none" stroke="{colour("wall")}" stroke-width="2"/>'
        return svg(width, height, label, [image, frame, *self._floor(), *marks, *self._signs(in_corners)])

    def key(self) -> str:
        """Says what the signs mean."""
        maze, lettered = self.maze, self.cell >= CELL_FOR_SIGNS
        words: Mapping[str, str] = {START: "blue dot", GOAL: "yellow", HOLE: "black", CLIFF: "red"}
        names = [
            f"{sign if lettered else words[sign]}: {name}" for sign, name in _NAMES.items() if maze.where(sign).any()
        ]
        names += ["pale blue: wind"] * bool(maze.wind) + ["purple: portal"] * bool(features.entrances(maze))
        names += ["±: standard deviation"] * (bool(maze.noise) and self.cell >= CELL_FOR_NUMBERS)
        return " · ".join(names)

    def _floor(self) -> Iterator[str]:
        maze, size = self.maze, self.cell
        if size < CELL_FOR_SIGNS:
            return
        if maze.wind:
            thickness = size * min(0.09, 0.3 / max(len(wind) for _, wind in maze.wind))
            yield stroke(features.wind_path(maze, size), "wind", thickness, pale=True)
        if maze.portals:
            yield stroke(features.portal_path(maze, size), "portal", max(1, size / 32))

    def _ink(self, paint: str) -> int:
        return self._inks.setdefault(paint, len(self._inks))

    def _png(self) -> str:
        from PIL import Image

        maze, cell = self.maze, self.cell
        pixels = self._cells.reshape(maze.rows, 1, maze.cols, 1).repeat(cell, 1).repeat(cell, 3)
        if cell >= CELL_FOR_SIGNS:
            floor = ~maze.where(WALL).reshape(maze.rows, 1, maze.cols, 1)
            for edge in (pixels[:, -1:], pixels[..., -1:]):
                np.copyto(edge, self._ink(colour("line")), where=floor)
        if self._thin:
            thickness = max(1, cell // 10)
            for edge, walls in zip((pixels[..., -thickness:], pixels[:, -thickness:]), inner_walls(maze), strict=True):
                np.copyto(edge, self._ink(colour("thin-wall")), where=walls[:, None, :, None])
        image, file = Image.fromarray(pixels.reshape(maze.rows * cell, -1)), io.BytesIO()
        image.putpalette(bytes.fromhex("".join(self._inks).replace("#", "")))
        image.save(file, "png")
        return b64encode(file.getvalue()).decode()

    def _signs(self, in_corners: bool) -> Iterator[str]:
        maze, size = self.maze, self.cell
        for symbol in _NAMES:
            cells = maze.where(symbol).nonzero()[0].tolist()
            if size < CELL_FOR_SIGNS and (symbol not in (START, GOAL) or len(cells) > _MOST_DOTS):
                continue
            for x, y in map(self.centre, cells):
                if size < CELL_FOR_SIGNS:
                    yield _dot(x, y, 6, "accent" if symbol == START else "goal")
                elif symbol != START:
                    yield text_at(x, y, symbol, min(22, 0.75 * size), "ink" if symbol == GOAL else "on-accent")
                else:
                    shift, radius = (
                        (0.33 * size, 8) if in_corners and size >= CELL_FOR_NUMBERS else (0, min(16, size / 2))
                    )
                    yield _dot(x - shift, y - shift, radius, "accent")
                    yield text_at(x - shift, y - shift, symbol, 1.4 * radius, "on-accent")
        for cell, text in features.labels(maze).items() if size >= CELL_FOR_NUMBERS else ():
            (x, y), largest = self.centre(cell), 1.75 * size / len(text)
            if in_corners or not maze.where(".")[cell]:
                ink = "on-accent" if maze.where(HOLE, CLIFF)[cell] else "warn"
                yield text_at(x + size / 2 - 3, y - size / 2 + 8, text, min(11, largest), ink, "end")
            else:
                yield text_at(x, y, text, min(14, largest), "warn")


def maze_html(maze: Maze) -> str:
    picture, rules = MazePicture(maze), maze.rules
    rewards = {"step": rules.step_reward}
    rewards |= {
        _NAMES[sign]: getattr(rules, f"{_NAMES[sign]}_reward") for sign in (GOAL, HOLE, CLIFF) if maze.where(sign).any()
    }
    facts = f"{maze.rows} × {maze.cols} cells. "
    facts += f"Rewards: {', '.join(f'{name} {signed(reward)}' for name, reward in rewards.items())}."
    facts += " Tinted cells have their own." * bool(maze.rewards)
    facts += f" A move slips with a chance of {rules.slip:.3g}." * bool(rules.slip)
    facts = " ".join([facts, *features.sentences(maze)])
    title, arrows = maze.name or "A maze", features.painted_path(maze, picture.cell) * (picture.cell >= CELL_FOR_SIGNS)
    drawn = picture.draw(title, [stroke(arrows, "accent", 2)] * bool(arrows), in_corners=bool(arrows))
    return card(paragraph(title, bold=True), drawn, paragraph(picture.key(), "faint"), paragraph(facts, "faint"))


def _dot(x: float, y: float, radius: float, ink: str) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}" fill="{colour(ink)}" stroke="{colour("card")}"/>'
