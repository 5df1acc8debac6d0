"""Grids whose numbers are rewards, as in the gridworlds of textbooks."""

from collections import Counter

from fabl.errors import InputError
from fabl.maze.formats.reading import Cells, Legend, Reading, spell, translate
from fabl.maze.formats.symbols import is_number, remarks
from fabl.maze.model import Maze, Rules
from fabl.wording import listed

_RULES = {"open": "step_reward", "goal": "goal_reward", "hole": "hole_reward", "cliff": "cliff_reward"}
_PLACES = {"open": "a step", "goal": "a goal", "hole": "a hole, which ends the episode", "cliff": "a cliff"}


def recognises(cells: Cells, counts: Counter[str], usual: Legend, given: Legend) -> bool:
    """Small whole numbers are only names for cells. A sign or a fraction shows a reward."""
    numbers = _numbers(counts, given).values()
    if any(number < 0 or number % 1 for number in numbers):
        return True
    if not numbers or not _has("wall", counts, usual, given):
        return False
    return max(numbers) >= 10 or any(cell[:1] == "+" and is_number(cell) for row in cells for cell in row)


def read(cells: Cells, counts: Counter[str], usual: Legend, given: Legend) -> Reading:
    numbers = _numbers(counts, given)
    if abs(largest := max(numbers.values(), key=abs)) > 1e6:
        raise InputError(f"The numbers are read as rewards, but {largest:g} is past the limit of a million.")
    others = {symbol: meaning for symbol, meaning in usual.items() if not is_number(symbol)}
    step = 0.0 if _has("open", counts, usual, given) else _step(numbers, counts)
    chosen = {} if step is None else _meanings(numbers, counts, step, _has("wall", counts, usual, given))
    grid, legend = translate(cells, others | chosen, given)

    # The commonest reward of each kind of cell becomes its rule, and the others are painted.
    rules: dict[str, float] = {}
    painted, said = {}, []
    for entry in legend:
        if entry.meaning in _RULES:
            rule = _RULES[entry.meaning]
            reward = numbers.get(entry.symbol, getattr(Rules(), rule))
            if rules.setdefault(rule, reward) != reward:
                painted[entry.symbol] = reward
            if entry.symbol in numbers:
                is_painted = entry.meaning == "open" and entry.symbol in painted
                said.append(f"{entry.symbol} is {'painted on open cells' if is_painted else _PLACES[entry.meaning]}")
    flat = [cell for row in cells for cell in row]
    spelt = {cell: spell(cell) for cell in set(flat)}
    paint = tuple((at, painted[spelt[cell]]) for at, cell in enumerate(flat) if spelt[cell] in painted)
    maze = Maze(grid=grid, rules=Rules.model_validate(rules), rewards=paint)
    notes = [f"The numbers are read as rewards: {listed(said)}.", *remarks(legend, given)]
    return Reading(maze=maze, format="grid of rewards", legend=legend, notes=notes)


def _numbers(counts: Counter[str], given: Legend) -> dict[str, float]:
    return {name: float(name) for name in counts if is_number(name) and given.get(name) not in ("wall", "start")}


def _has(meaning: str, counts: Counter[str], usual: Legend, given: Legend) -> bool:
    """Whether something that is not a reward has this meaning."""
    if meaning == "wall" and any(given.get(symbol) == "wall" for symbol in counts):
        return True
    return any(given.get(symbol, usual.get(symbol)) == meaning for symbol in counts if not is_number(symbol))


def _step(numbers: dict[str, float], counts: Counter[str]) -> float | None:
    """The mildest of the common costs."""
    costs = {number: counts[symbol] for symbol, number in numbers.items() if number <= 0}
    return max((cost for cost, count in costs.items() if 2 * count >= max(costs.values())), default=None)


def _meanings(numbers: dict[str, float], counts: Counter[str], step: float, has_walls: bool) -> dict[str, str]:
    """A number that may as well stand for a wall gets no meaning, so that the user is asked."""
    best, meanings = max(numbers.values()), {}
    for symbol, number in numbers.items():
        if number == step:
            meanings[symbol] = "open"
        elif number == 0 or (not has_walls and (number == -1 and step == 0)):
            continue
        elif number > 0:
            if has_walls or number >= 10 or (number == best and counts[symbol] == 1):
                meanings[symbol] = "goal"
        else:
            is_grave = number < step and (-2 * number >= best or number <= 10 * step < 0)
            meanings[symbol] = "hole" if is_grave else "open"
    return meanings
