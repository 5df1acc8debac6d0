"""The random numbers, and what is chosen with them. Shared links replay only while these pins hold."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fabl.chance import draw, stream_key
from fabl.learning.choice import pick, pick_by_chance, softmax_weight
from fabl.learning.log import EPSILON_LEFT
from learning.peer import splitmix
from learning.worlds import agent_in, maze_of

CROSS = "#G#/GSG/#G#"


def choices(row, **settings):
    """The share of each action in 20,000 episodes of one step. FABL learns nothing from a fall, so Q stays put."""
    agent = agent_in("GH#/HSH/#H#", "fabl", **settings)
    agent.values()[4] = row
    return np.bincount(agent.lead(20_000)[1], minlength=4) / 20_000


def test_the_generator_gives_the_published_splitmix64_values():
    # The usual test vector of the reference implementation, for the seed 1234567.
    published = [6457827717110365317, 3203168211198807973, 9817491932198370423, 4593380528125082431]
    with np.errstate(over="ignore"):
        assert [int(draw(1234567, index)) for index in range(4)] == published


def test_a_seeds_streams_are_keyed_by_its_first_four_draws():
    agent, draws = agent_in(CROSS, "fabl", seed=5), splitmix(5)
    assert (*agent.behaviour[:3], agent.log.random_key) == tuple(next(draws) >> 1 for _ in range(4))
    assert agent.behaviour.choice_key == stream_key(5, 0)


def test_step_n_slips_by_draw_n_of_the_second_stream():
    agent = agent_in(maze_of("GH#/HSH/#G#", slip=0.5), "q-learning", seed=3)
    draws = splitmix(stream_key(3, 1))
    # Right as meant, then up, then down: only the last is a goal.
    expected = [float(next(draws) / 2**64 >= 0.75) for _ in range(200)]
    assert agent.follow(np.ones(200, np.uint8))["reward"].tolist() == expected


def test_the_first_moves_of_seed_1_are_pinned():
    moves = agent_in("open-room", "q-learning", seed=1).lead(30)[1]
    assert "".join("URDL"[move] for move in moves) == "DURDURLLRDRLRDRLDLUURURDRDLULU"


def test_ties_are_broken_evenly():
    assert choices([1, 0, 1, 0], epsilon=0) == pytest.approx([0.5, 0, 0.5, 0], rel=0.03)


def test_values_that_differ_in_the_last_bit_do_not_tie():
    assert choices([1e-80, 0, np.nextafter(1e-80, 1), 0], epsilon=0).tolist() == [0, 0, 1, 0]


def test_an_epsilon_move_is_uniform_over_all_legal_moves():
    assert choices([1, 0, 0, 0], epsilon=0.4) == pytest.approx([0.7, 0.1, 0.1, 0.1], abs=0.01)


def test_softmax_chooses_in_proportion_to_its_weights():
    row = 0.5 * np.log([1, 2, 3, 4])
    assert choices(row, exploration="softmax", temperature=0.5) == pytest.approx([0.1, 0.2, 0.3, 0.4], abs=0.01)


@given(st.floats(-500, 0))
def test_softmax_has_an_exp_as_good_as_the_librarys(power):
    assert softmax_weight(power, 0.0, 1.0) == pytest.approx(math.exp(power), rel=1e-13, abs=0)


def test_softmax_gives_no_weight_to_an_illegal_move():
    assert softmax_weight(-math.inf, 0.0, 100.0) == 0


@pytest.mark.parametrize("mask", [*range(1, 16), 0b110001, 0b111111, 1 << 31 | 1])
def test_each_action_of_a_mask_takes_an_equal_part_of_the_draws(mask):
    members = [action for action in range(32) if mask >> action & 1]
    picks = [int(pick(np.uint64(mask), np.uint64((2 * part + 1) * 2**64 // 24))) for part in range(12)]
    assert picks == [member for member in members for _ in range(12 // len(members))]


def test_an_outcome_with_no_chance_is_never_drawn():
    chances = np.array([0, 0.3, 0.7 - 1e-15, 0])
    assert [pick_by_chance(chances, np.uint64(bits)) for bits in (0, 2**64 - 1)] == [1, 2]


def test_epsilon_decays_after_each_episode_until_it_is_set_again():
    agent = agent_in(CROSS, "q-learning", epsilon=1, epsilon_decay=0.5)
    agent.run(episodes=3)
    assert agent.log.amounts[EPSILON_LEFT] == 0.125
    agent.run(episodes=60)
    assert len(set(agent.lead(100)[1])) == 1
    agent.configure({**agent.settings, "epsilon": 0.9, "epsilon_decay": 1.0})
    assert len(set(agent.lead(100)[1])) == 4


def test_optimism_tries_every_move_before_it_repeats_one():
    assert sorted(agent_in(CROSS, "q-learning", epsilon=0, initial_value=2).lead(4)[1]) == [0, 1, 2, 3]
