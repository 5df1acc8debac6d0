"""The usual mistakes in Q-learning with tiles."""

from collections.abc import Callable
from functools import cache

from fabl.homework.check.usual.one_step import Q_LEARNING
from fabl.homework.check.usual.parts import Family, Observed, Parts, Table, Usual, named
from fabl.learning.values import ILLEGAL

Tile = Callable[[int, int, int, int, int], object]
"""From a state, a tiling, the number of tilings, the tile size and the maze's width."""


def _tile_q(parts: Parts, q: Table, seen: Observed) -> None:
    step, (alpha, gamma) = seen.step, parts["rates"](*seen.rates)
    old, later = q[step.s][step.a], parts["ahead"](seen, parts["later"](q, step))
    change = parts["move"](old, alpha, parts["target"](step.r, gamma, later, old, alpha)) - old
    fade = parts["fade"](alpha / int(seen.settings["tilings"]))
    for s, shared in enumerate(_shared_with(step.s, seen, parts["tile"], fade)):
        for a in parts["moves"](step.a):
            if q[s][a] != ILLEGAL:
                q[s][a] += change * parts["share"](shared, seen.settings["tilings"], s == step.s)


def _shared_with(state: int, seen: Observed, tile: Tile, fade: float = 1.0) -> list[float]:
    """For each state, how many tiles hold both. That of tiling t counts as `fade` to the power t."""
    layout = int(seen.settings["tilings"]), int(seen.settings["tile_size"]), seen.cols
    return _counted(state, len(seen.before), layout, tile, fade)


@cache
def _counted(state: int, states: int, layout: tuple[int, int, int], tile: Tile, fade: float) -> list[float]:
    own = [tile(state, t, *layout) for t in range(layout[0])]
    return [sum(fade**t for t, one in enumerate(own) if one == tile(other, t, *layout)) for other in range(states)]


def _shifted(shift: Callable[[int, int, int], tuple[int, int]]) -> Tile:
    def tile(state: int, tiling: int, tilings: int, size: int, cols: int) -> object:
        down, right = shift(tiling, tilings, size)
        return (state // cols + down) // size, (state % cols + right) // size

    return tile


_TILE = _shifted(lambda t, tilings, size: (t * size // tilings,) * 2)


def _best_by_weights(seen: Observed) -> float:
    """Of all four moves in s2. The table has no value for a wall or a goal, so earlier changes are summed."""
    values, shared = [0.0] * 4, _shared_with(seen.step.s2, seen, _TILE)
    for one in seen.earlier:
        s, a = one.step[:2]
        values[a] += (one.after[s][a] - one.before[s][a]) * shared[s]
    return max(values) / int(seen.settings["tilings"])


_ASK_FOR_DONE = "Ask for done. When it is true, s2 is worth 0."
_IN_TILES = (
    Usual(
        "no-sharing",
        "share",
        lambda shared, tilings, own: own,
        "if only Q[s, a] changed. Cells that share a tile with s move too.",
    ),
    Usual(
        "alpha-not-divided",
        "share",
        lambda shared, tilings, own: shared,
        "if each weight got the whole α × δ. Divide it by tilings.",
    ),
    Usual(
        "mean-of-weights",
        "share",
        lambda shared, tilings, own: shared / tilings**2,
        "by dividing by tilings twice. Each weight gets α × δ / tilings, and Q is their sum.",
    ),
    Usual(
        "whole-change-shared",
        "share",
        lambda shared, tilings, own: shared > 0,
        "if every cell that shares a tile got the whole change. Its part is the number of shared tiles / tilings.",
    ),
    Usual(
        "error-for-each-weight",
        "fade",
        lambda rate: 1 - rate,
        "if δ were worked out again after each weight has changed. Work it out once, before the loop over the tiles.",
    ),
    Usual("tilings-not-shifted", "tile", _shifted(lambda *_: (0, 0)), "if all tilings were the same. Shift each one."),
    Usual(
        "shifted-by-one",
        "tile",
        _shifted(lambda t, tilings, size: (t, t)),
        "if tiling t were shifted by t cells. The shift is t × tile_size // tilings.",
    ),
    Usual(
        "tiles-of-numbers",
        "tile",
        lambda state, t, tilings, size, cols: (state + t * size // tilings) // size,
        "with tiles over the numbers of the cells. Tiles are squares: ask for cols, and use divmod(s, cols).",
    ),
    Usual(
        "weights-shared-by-moves", "moves", lambda a: range(4), "if all moves had the same weights. Each has its own."
    ),
    Usual(
        "end-has-value",
        "ahead",
        lambda seen, later: _best_by_weights(seen) if seen.step.done else later,
        f"if a goal or a hole had the value of its tiles. {_ASK_FOR_DONE}",
    ),
    Usual(
        "walls-have-values",
        "ahead",
        lambda seen, later: later if seen.step.done else _best_by_weights(seen),
        "if a move into a wall could be the best one. Its tiles give it a value, so look only at Q.actions(s2).",
    ),
    Usual(
        "end-and-walls-have-values",
        "ahead",
        lambda seen, later: _best_by_weights(seen),
        f"from the weights of all four moves in every s2. Look only at Q.actions(s2). {_ASK_FOR_DONE}",
    ),
)
_RIGHT: Parts = {
    "tile": _TILE,
    "fade": lambda rate: 1.0,
    "share": lambda shared, tilings, own: shared / tilings,
    "moves": lambda a: [a],
    "ahead": lambda seen, later: later,
}
TILE_Q = Family(
    _tile_q,
    {**Q_LEARNING.right, **_RIGHT},
    (
        *_IN_TILES,
        *named(Q_LEARNING.mistakes, "sarsa-target", "best-of-s", "same-action", "argmax-for-max", "never-negative"),
        *(mistake for mistake in Q_LEARNING.mistakes if mistake.part in ("rates", "move", "target")),
    ),
    if_left_out="The lab sees only Q, so assign to it in every cell whose weights have changed.",
)
