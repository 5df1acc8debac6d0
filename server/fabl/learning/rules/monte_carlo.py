"""Every-visit Monte Carlo with a constant α: equations 6 and 7 of the FABL paper."""

from fabl.compiling import inlined, jitable, unsigned
from fabl.learning.memory import REWARDS_USED, TAPE_USED, Memory, Params
from fabl.learning.rule import Rule, Step
from fabl.learning.values import FLOOR, nudge

# A step takes four bytes of tape: its state, five bits of action, and a bit that says it earned a reward.
_STATE_SHIFT = 6


@inlined
def remember_step(m: Memory, p: Params, step: Step) -> None:
    rewarded = step.reward != 0.0
    entry = step.state << unsigned(_STATE_SHIFT) | step.action << unsigned(1) | unsigned(rewarded)
    m.tape[unsigned(m.counts[TAPE_USED])] = entry
    m.counts[TAPE_USED] += 1
    if rewarded:
        m.rewards[m.counts[REWARDS_USED]] = step.reward
        m.counts[REWARDS_USED] += 1


@jitable
def learn_from_returns(m: Memory, p: Params, ending: int, reward: float) -> None:
    rewards_left, later_return = m.counts[REWARDS_USED], 0.0
    for index in range(m.counts[TAPE_USED] - 1, -1, -1):
        entry = unsigned(m.tape[index])
        later_return = p.gamma * later_return if abs(later_return) >= FLOOR else 0.0
        if entry & unsigned(1):
            rewards_left -= 1
            later_return += m.rewards[rewards_left]
        state, action = entry >> unsigned(_STATE_SHIFT), entry >> unsigned(1) & unsigned(31)
        nudge(m, p, state, action, later_return, 0, later_return, float(m.counts[TAPE_USED] - index))


MONTE_CARLO = Rule(step=remember_step, end=learn_from_returns, uses_tape=True)
