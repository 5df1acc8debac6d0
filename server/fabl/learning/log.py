"""What the loop records of every learner."""

from typing import NamedTuple

from fabl.learning.memory import TRAIL_LENGTH as TRAIL_LENGTH


class Progress(NamedTuple):
    steps: int
    episodes: int
    state: int
    ending: int
    episode_start: int
    branch: int
    returns: int
    luck_shift: int
    waiting: int
    waiting_state: int
    waiting_action: int
    tape_used: int
    rewards_used: int
    updates: int
    notes: int
    goals: int
    falls: int
    last_goal_step: int
    last_ending: int
    last_route: int
    route_since: int
