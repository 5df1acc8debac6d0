"""Mazes as Gymnasium environments, and our learners in Gymnasium's. Importing this registers the mazes."""

try:
    import gymnasium
except ModuleNotFoundError as error:
    if error.name != "gymnasium":
        raise
    message = 'fabl.gym needs Gymnasium, which is an optional extra. Install it with: pip install "gymnasium>=1.2"'
    raise ModuleNotFoundError(message, name="gymnasium") from None

from fabl.gym.env import ChosenLimit, MazeEnv
from fabl.gym.training import EnvTrial, train
from fabl.maze.bundled import bundled_mazes

__all__ = ["EnvTrial", "MazeEnv", "train"]

_WRAPPERS = (ChosenLimit.wrapper_spec(),)
gymnasium.register("fabl/Maze-v0", "fabl.gym:MazeEnv", additional_wrappers=_WRAPPERS)
for _name in bundled_mazes():
    gymnasium.register(f"fabl/{_name}-v0", "fabl.gym:MazeEnv", additional_wrappers=_WRAPPERS, kwargs={"maze": _name})
