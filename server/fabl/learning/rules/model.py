"""A model of the world, made from experience alone: where each tried move last led.

It takes the first rows of `Memory.ints` and `Memory.marks` and the first tally. A rule's own come after them.
"""

from fabl.learning.memory import Memory
from fabl.learning.rule import Step
from fabl.learning.values import move_of, signed
from fabl.runtime.compiling import inlined

# A move's outcome is one of these, or else the next state plus 1.
UNTRIED, WINS, FALLS = 0, -1, -2

# The moves that lead into a state form a linked list. A link is a move plus 1, and 0 ends the list.
OUTCOME, _NEXT_INTO, INT_ROWS = range(3)
# TRIED has a bit for each action. KNOWN lists the states in which any was tried.
TRIED, KNOWN, _FIRST_INTO, MARK_ROWS = range(4)
KNOWN_COUNT, TALLIES = range(2)


@inlined
def remember(m: Memory, step: Step) -> bool:
    """Record the step's outcome, and say whether it was news."""
    move = move_of(m, step.state, step.action)
    outcome = signed(step.next_state) + 1 if not step.terminal else WINS if step.reached_goal else FALLS
    before = m.ints[OUTCOME, move]
    if outcome == before:
        return False
    if not m.marks[TRIED, step.state]:
        m.marks[KNOWN, m.tallies[KNOWN_COUNT]] = step.state
        m.tallies[KNOWN_COUNT] += 1
    m.marks[TRIED, step.state] |= 1 << signed(step.action)
    if before > 0:
        _unlink(m, move, before - 1)
    if outcome > 0:
        m.ints[_NEXT_INTO, move] = m.marks[_FIRST_INTO, outcome - 1]
        m.marks[_FIRST_INTO, outcome - 1] = move + 1
    m.ints[OUTCOME, move] = outcome
    return True


@inlined
def first_into(m: Memory, state: int) -> int:
    """A move that leads into `state`, or -1."""
    return signed(m.marks[_FIRST_INTO, state]) - 1


@inlined
def next_into(m: Memory, move: int) -> int:
    """The next move that leads into the same state, or -1."""
    return signed(m.ints[_NEXT_INTO, move]) - 1


@inlined
def _unlink(m: Memory, move: int, state: int) -> None:
    earlier = first_into(m, state)
    if earlier == move:
        m.marks[_FIRST_INTO, state] = m.ints[_NEXT_INTO, move]
        return
    while next_into(m, earlier) != move:
        earlier = next_into(m, earlier)
    m.ints[_NEXT_INTO, earlier] = m.ints[_NEXT_INTO, move]
