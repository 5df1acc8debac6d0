import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fabl.errors import InputError
from fabl.othello.game import Game
from othello import naive

COLOURS = {"B": "black", "W": "white"}


def test_black_passes():
    game = Game.start(8, ["d3", "c3", "b3", "b2", "f5", "a3", "a1", "c1"])
    assert (game.discs, game.passed, game.turn, game.legal) == ((8, 4), "black", "white", ("e3", "f6"))
    assert game.result is None


def test_the_shortest_game_ends_with_empty_squares():
    game = Game.start(8, ["d3", "c3", "b3", "d2", "e1", "d6", "d7", "e3", "f4"])
    assert (game.discs, game.result, game.turn, game.passed, game.legal) == ((13, 0), "black", None, None, ())
    with pytest.raises(InputError, match="The game is over"):
        game.play("a1")


@given(st.sampled_from([4, 6, 8]), st.integers(0, 2**32))
def test_random_games_agree_with_the_naive_rules(size, seed):
    chance, game, rows, side = random.Random(seed), Game.start(size), naive.start(size), "B"
    while True:
        passed, boards = None, naive.boards_after(rows, side)
        if not boards:
            passed, side = COLOURS[side], naive.OTHER[side]
            boards = naive.boards_after(rows, side)
        assert (game.rows, game.legal) == (rows, tuple(boards))
        if not boards:
            break
        assert (game.turn, game.passed) == (COLOURS[side], passed)
        move = chance.choice(game.legal)
        game, rows, side = game.play(move), boards[move], naive.OTHER[side]
    black, white = ("".join(rows).count(disc) for disc in "BW")
    assert game.discs == (black, white)
    assert game.result == ("draw" if black == white else "black" if black > white else "white")


def test_undo_takes_back_moves():
    game = Game.start(8, ["d3", "c3", "b3"])
    assert game.undo(2) == Game.start(8, [" D3 "])
    assert game.undo(9) == Game.start(8)


@pytest.mark.parametrize("move", ["a1", "d4", "z9", "", "pass"])
def test_an_illegal_move_names_the_legal_ones(move):
    with pytest.raises(InputError, match="only d3, c4, f5, e6"):
        Game.start(8).play(move)


def test_other_sizes_are_refused():
    with pytest.raises(InputError, match="4, 6 or 8, but it is 5"):
        Game.start(5)
