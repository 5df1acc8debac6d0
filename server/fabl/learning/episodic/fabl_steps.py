"""FABL with a smaller reward for a longer episode, as the paper suggests."""

from fabl.learning.episodic import fabl
from fabl.learning.episodic.fabl import Fabl, goal_reward, reinforce_final_action
from fabl.learning.learner import Formula, Learner
from fabl.learning.log import Log, steps_in_episode
from fabl.learning.rule import EpisodeEnd, Rule
from fabl.learning.settings import ALPHA, EXPLORATION, MAX_STEPS
from fabl.runtime.compiling import jitable, unsigned


@jitable
def learn(agent: Fabl, log: Log, end: EpisodeEnd) -> None:
    q, visited, alpha = agent
    if end.reached_goal:
        reward, steps = goal_reward(end), float(steps_in_episode(log))
        for state in visited.states[: visited.length[0]]:
            reinforce_final_action(log, q, unsigned(state), alpha, reward / steps, (alpha, reward, steps))


FINAL_UPDATE = Formula(
    "Q(s,a) ← Q(s,a) + α [ r / T − Q(s,a) ]",
    "{old} + {alpha} [ {reward} / {steps} − {old} ]",
    "It was the final action here, in an episode of {steps} steps.",
)

LEARNER = Learner(
    name="fabl-steps",
    label="FABL by steps",
    summary="FABL, but every final action is worth less the longer the episode took.",
    source=f"Our reading of a suggestion in {fabl.PAPER}",
    group="FABL and the shortest route",
    rule=Rule(Fabl, begin=fabl.begin_episode, step=fabl.note_state, end=learn),
    # No BackTrack: a branch is short because it began late, not because its route is good.
    settings=(ALPHA, *EXPLORATION, MAX_STEPS),
    formulas=(FINAL_UPDATE, fabl.OTHER_UPDATE),
    timing="at-once",
    values="confidence",
    arrows="final",
)
