"""Mazes as Gymnasium environments."""

import subprocess
import sys
from collections import Counter

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env

import fabl
import fabl.gym
from fabl.maze.bundled import bundled_mazes
from learning.worlds import DOWN, LEFT, RIGHT, UP, maze_of

pytestmark = pytest.mark.filterwarnings("error")


def env_of(world, **options):
    env = gymnasium.make("fabl/Maze-v0", maze=maze_of(world), **options)
    env.reset(seed=0)
    return env


@pytest.mark.parametrize("name", bundled_mazes())
def test_every_bundled_maze_is_registered_and_passes_check_env(name):
    env = gymnasium.make(f"fabl/{name}-v0").unwrapped
    assert env.maze == fabl.load_maze(name)
    check_env(env)


@pytest.mark.parametrize("rows", ["SG", "S#G", "HGH/GSG/HGH", "S.C/..G"])
@pytest.mark.parametrize("kind", ["maze", "path", "text"])
def test_so_does_a_maze_or_a_file(rows, kind, tmp_path):
    path = tmp_path / "maze.txt"
    path.write_text(rows.replace("/", "\n"))
    env = gymnasium.make("fabl/Maze-v0", maze={"maze": maze_of(rows), "path": path, "text": str(path)}[kind]).unwrapped
    assert env.maze.grid == tuple(rows.split("/"))
    check_env(env)


def test_the_mask_holds_the_legal_moves_and_any_other_bumps():
    env = env_of(maze_of("S.G/#.#", step_reward=-1))
    assert env.reset()[1]["action_mask"].tolist() == [0, 1, 0, 0]
    assert env.step(DOWN)[:4] == (0, -1, False, False)
    mask = env.step(RIGHT)[4]["action_mask"]
    assert {env.action_space.sample(mask) for _ in range(200)} == {RIGHT, DOWN, LEFT}


@pytest.mark.parametrize(
    ("last", "result", "success"),
    [(RIGHT, (2, 1, True, False), True), (DOWN, (4, 0, True, False), False), (LEFT, (0, 0, False, True), False)],
)
def test_a_goal_or_a_hole_terminates_and_only_the_limit_truncates(last, result, success):
    env = env_of("S.G/#H#", max_steps=2)
    for _ in range(2):
        assert env.step(RIGHT)[2:4] == (False, False)
        *step, info = env.step(last)
        assert (tuple(step), info["is_success"]) == (result, success)
        env.reset()


def test_it_steps_as_gymnasiums_own_cliff_does():
    ours, theirs = gymnasium.make("fabl/cliff-v0"), gymnasium.make("CliffWalking-v1")
    assert ours.reset(seed=0)[0] == theirs.reset(seed=0)[0]
    for action in [*np.random.default_rng(0).choice([UP, DOWN, LEFT, RIGHT], 300), UP, *[RIGHT] * 11, *[DOWN] * 3]:
        step = ours.step(action)
        assert step[:4] == theirs.step(action)[:4]
        if step[2]:
            break
    assert step[4]["is_success"]


def test_moves_slip_as_often_as_the_maze_says():
    env = env_of(maze_of("#G#/GSG/#G#", slip=0.4))
    landed = Counter((env.step(UP)[0], env.reset())[0] for _ in range(3000))
    assert {cell: count / 3000 for cell, count in landed.items()} == pytest.approx({1: 0.6, 3: 0.2, 5: 0.2}, abs=0.03)


def test_its_table_has_the_form_and_the_content_of_frozen_lakes():
    def merged(outcomes):
        chances = Counter()
        for chance, *outcome in outcomes:
            chances[tuple(outcome)] += chance
        return chances

    ours, theirs = (gymnasium.make(name).unwrapped for name in ("fabl/frozen-lake-4x4-v0", "FrozenLake-v1"))
    assert ours.initial_state_distrib.tolist() == theirs.initial_state_distrib.tolist()
    for state, action in np.ndindex(16, 4):
        assert merged(ours.P[state][action]) == pytest.approx(merged(theirs.P[state][3 - action]))


def test_text_shows_the_agent():
    env = env_of("S.G/#.#", render_mode="ansi")
    env.step(RIGHT)
    assert env.render() == "S@G\n#.#\n"


@pytest.mark.parametrize("world", ["dyna", "micromouse"])
def test_the_picture_shows_the_agent_in_its_cell(world):
    env, maze = env_of(world, render_mode="rgb_array"), maze_of(world)
    for _ in range(3):
        cell = env.step(UP)[0]
        picture = env.render()
        middle = np.argwhere((picture == (0xE6, 0x9F, 0)).all(axis=2)).mean(axis=0) / picture.shape[:2]
        assert (middle * (maze.rows, maze.cols) - 0.5).tolist() == pytest.approx(divmod(cell, maze.cols), abs=0.1)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"maze": "nowhere"}, "no file or bundled maze called nowhere"),
        ({"maze": maze_of("S..")}, "no goal"),
        ({"max_steps": 0}, "max_steps must be a whole number"),
        ({"render_mode": "smoke"}, "render_mode must be"),
    ],
)
def test_a_bad_option_is_refused_by_name(options, cause):
    with pytest.raises(fabl.InputError, match=cause):
        fabl.gym.MazeEnv(**options)


def test_a_bad_step_is_refused():
    env = env_of("SG").unwrapped
    with pytest.raises(fabl.InputError, match="An action is 0, 1, 2 or 3"):
        env.step(-1)
    env.step(RIGHT)
    with pytest.raises(ResetNeeded):
        env.step(LEFT)


def test_without_gymnasium_only_this_module_is_missing_and_it_says_what_to_install():
    code = "import sys; sys.modules['gymnasium'] = None; import fabl; print(fabl.train.__name__); import fabl.gym"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout == "train\n"
    assert done.stderr.splitlines()[-1].endswith('optional extra. Install it with: pip install "gymnasium>=1.2"')


def test_noise_follows_the_seed_and_has_its_mean_and_spread():
    env = gymnasium.make("fabl/noisy-v0")

    def paid(seed=None):
        env.reset(seed=seed)
        return [env.step(move)[1] for move in (LEFT, LEFT, LEFT)]

    assert paid(1) == paid(1) != paid(2)
    rewards = np.array([paid() for _ in range(1000)])
    assert not rewards[:, :2].any()
    assert (rewards[:, 2].mean(), rewards[:, 2].std()) == pytest.approx((-0.1, 1), abs=0.09)


def test_a_task_with_no_end_is_only_truncated():
    env = gymnasium.make("fabl/gridworld-5x5-v0", max_steps=6)
    env.reset(seed=0)
    *_, portal = steps = [env.step(move) for move in (RIGHT, UP, UP, UP, UP, LEFT)]
    assert portal[:4] == (21, 10, False, True)
    assert not any(terminated or truncated for _, _, terminated, truncated, _ in steps[:-1])
