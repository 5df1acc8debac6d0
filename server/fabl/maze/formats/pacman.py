"""Pacman layouts, as in the Berkeley course: `%` walls, `P` Pacman, `.` food, `o` capsules, `G` or 1 to 4 ghosts."""

from collections import Counter

from fabl.maze.formats.reading import SPACE

MEANINGS = {"%": "wall", "P": "start", ".": "goal"} | dict.fromkeys([SPACE, *"oG1234"], "open")
NOTE = "Pacman is the start and all food is a goal. Ghosts and capsules are open cells."


def recognises(counts: Counter[str], filename: str) -> bool:
    return "%" in counts and "S" not in counts and ("P" in counts or filename.lower().endswith(".lay"))
