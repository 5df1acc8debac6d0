"""Monte Carlo with a constant α: equations 6 and 7 of the FABL paper, for every visit or only the first."""

from fabl.learning.memory import REWARDS_USED, TAPE_USED, Memory, Params
from fabl.learning.rule import Rule, Step
from fabl.learning.values import FLOOR, move_of, nudge
from fabl.runtime.compiling import inlined, jitable, unsigned

# A step takes four bytes of tape: its state, five bits of action, and a bit that says it earned a reward.
_STATE_SHIFT = 6
_FIRST_VISIT = 0


@inlined
def remember_step(m: Memory, p: Params, step: Step) -> None:
    rewarded = step.reward != 0.0
    entry = step.state << unsigned(_STATE_SHIFT) | step.action << unsigned(1) | unsigned(rewarded)
    m.tape[unsigned(m.counts[TAPE_USED])] = entry
    m.counts[TAPE_USED] += 1
    if rewarded:
        m.rewards[m.counts[REWARDS_USED]] = step.reward
        m.counts[REWARDS_USED] += 1


@inlined
def _taken(m: Memory, index: int) -> tuple[int, int]:
    entry = unsigned(m.tape[index])
    return entry >> unsigned(_STATE_SHIFT), entry >> unsigned(1) & unsigned(31)


@jitable
def learn_from_returns(m: Memory, p: Params, ending: int, reward: float) -> None:
    if p.first_visit:
        for index in range(m.counts[TAPE_USED] - 1, -1, -1):
            state, action = _taken(m, index)
            m.ints[_FIRST_VISIT, move_of(m, state, action)] = index
    rewards_left, later_return = m.counts[REWARDS_USED], 0.0
    for index in range(m.counts[TAPE_USED] - 1, -1, -1):
        later_return = p.gamma * later_return if abs(later_return) >= FLOOR else 0.0
        if m.tape[index] & 1:
            rewards_left -= 1
            later_return += m.rewards[rewards_left]
        state, action = _taken(m, index)
        if not p.first_visit or m.ints[_FIRST_VISIT, move_of(m, state, action)] == index:
            nudge(m, p, state, action, later_return, 0, later_return, float(m.counts[TAPE_USED] - index))


MONTE_CARLO = Rule(step=remember_step, end=learn_from_returns, uses_tape=True, int_rows=1)
