"""The exercises of the Lessons page: a small race of our learner beside the student's, and a skeleton to fill in."""

from dataclasses import dataclass

from fabl.maze.model import Maze
from fabl.settings import Settings

FREE_SKELETON = '''\
"""My own rule."""


def step(Q, s, a, r, s2, alpha, gamma):
    # Called after each move: move a led from
    # cell s to cell s2, and gave the reward r.
    # This line learns only from r. Improve it.
    Q[s, a] += alpha * (r - Q[s, a])
'''


@dataclass(frozen=True)
class Exercise:
    name: str
    """Also the name of the task that it is checked as."""
    title: str
    summary: str
    maze: Maze
    learner: str
    """Ours, which races beside the student's."""
    settings: Settings
    """Of both."""
    skeleton: str


_Q_LEARNING = '''\
"""Q-learning."""


def step(Q, s, a, r, s2, alpha, gamma):
    # Move a led from cell s to cell s2, with
    # reward r. Q[s2] holds the values of s2.
    target = r  # Something is missing here.
    Q[s, a] += alpha * (target - Q[s, a])
'''

_EPSILON_GREEDY = '''\
"""Q-learning, with epsilon-greedy moves."""
import random


def choose_action(Q, s, epsilon):
    # random.random() gives a number from 0 to 1.
    # Q[s, a] is the value of move a.
    moves = Q.actions(s)
    return random.choice(moves)  # Always random.


def step(Q, s, a, r, s2, alpha, gamma):
    target = r + gamma * max(Q[s2])
    Q[s, a] += alpha * (target - Q[s, a])
'''

_FABL = '''\
"""Final Action Based Learning."""


def end_episode(Q, episode, reached_goal, alpha):
    if not reached_goal:
        return
    reward = episode[-1][2]
    prize = reward if reward > 0 else 1
    # episode is a list of (s, a, r), in order.
    # A cell's final action is its last a there.
    # This rewards every move, even wrong turns.
    for s, a, r in episode:
        Q[s, a] += alpha * (prize - Q[s, a])
'''


def _maze(name: str, note: str, *grid: str) -> Maze:
    return Maze(name=name, note=note, grid=grid)


EXERCISES = (
    Exercise(
        name="q-learning",
        title="Write Q-learning",
        summary="One line passes the goal's reward back to the start. Write that line.",
        maze=_maze("Two ways in", "The only reward is at the goal.", "S..#.", ".#...", "...#.", ".#..G"),
        learner="q-learning",
        settings={"alpha": 0.5, "gamma": 0.9, "epsilon": 0.1},
        skeleton=_Q_LEARNING,
    ),
    Exercise(
        name="epsilon-greedy",
        title="Write ε-greedy",
        summary="Q-learning is given. Choose the moves: mostly a best one, and sometimes any.",
        maze=_maze("Small room", "At first all moves tie.", "S....", "..#..", "..#..", "....G"),
        learner="q-learning",
        settings={"alpha": 0.5, "gamma": 0.9, "epsilon": 0.1},
        skeleton=_EPSILON_GREEDY,
    ),
    Exercise(
        name="fabl",
        title="Write FABL",
        summary="When an episode ends, learn from only the last move that was made in each cell.",
        maze=_maze("Dead ends", "Most turns lead nowhere.", "S..#.", ".#...", "##.#.", "...#G"),
        learner="fabl",
        settings={"alpha": 0.5, "epsilon": 0.1},
        skeleton=_FABL,
    ),
)
