import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fabl.errors import InputError
from fabl.othello.exact import perft, solvable, solve
from fabl.othello.game import Game
from othello import naive

LEAVES = {
    8: [1, 4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288],
    6: [1, 4, 12, 56, 244, 1364, 7604, 47740, 308716],
    4: [1, 4, 12, 44, 128, 424, 1256, 3624, 9116, 20044],
}


@pytest.mark.parametrize("size", LEAVES)
def test_perft(size):
    assert [perft(size, depth) for depth in range(len(LEAVES[size]))] == LEAVES[size]


def test_the_small_board_has_60060_games():
    assert perft(4, 60) == 60_060


def test_white_wins_the_small_board_by_8():
    assert solve(Game.start(4)) == {"b1": -8, "a2": -8, "d3": -8, "c4": -8}


@given(st.sampled_from([4, 6, 8]), st.integers(0, 2**32))
def test_endgames_agree_with_plain_minimax(size, seed):
    chance, game = random.Random(seed), Game.start(size)
    while game.turn and sum(game.discs) < size**2 - 5:
        game = game.play(chance.choice(game.legal))
    side = "W" if game.turn == "white" else "B"
    boards = naive.boards_after(game.rows, side)
    assert solve(game) == {move: -naive.best_lead(board, naive.OTHER[side]) for move, board in boards.items()}


def test_the_solver_refuses_what_it_could_not_finish():
    assert not solvable(Game.start(6))
    with pytest.raises(InputError, match="at most 12 empty squares"):
        solve(Game.start(6))
