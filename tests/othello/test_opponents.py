import random

import pytest

from fabl.othello.agent import OthelloAgent
from fabl.othello.game import Game
from fabl.othello.opponents import score, score_vs_heuristic, score_vs_random, weighted_piece_player, white_win_chance
from othello import naive

QUADRANT = [[100, -25, 10, 5], [-25, -25, 1, 1], [10, 1, 5, 2], [5, 1, 2, 1]]


def weighted_count(rows, side):
    last = len(rows) - 1
    return sum(
        QUADRANT[min(row, last - row)][min(column, last - column)] * {".": 0, side: 1}.get(cell, -1)
        for row, text in enumerate(rows)
        for column, cell in enumerate(text)
    )


@pytest.mark.parametrize("size", [6, 8])
def test_the_weighted_piece_player_ranks_moves_by_the_standard_weights(size):
    player, chance, game = weighted_piece_player(size), random.Random(1), Game.start(size)
    while game.turn:
        side = game.turn[0].upper()
        counts = {move: weighted_count(board, side) for move, board in naive.boards_after(game.rows, side).items()}
        values = {move: value or 0 for move, value in player.values(game).items()}
        assert all((counts[a] < counts[b]) == (values[a] < values[b]) for a in counts for b in counts)
        game = game.play(chance.choice(game.legal))


def test_equals_score_half():
    assert score_vs_random(OthelloAgent(6), 4000) == pytest.approx(50, abs=2.5)
    assert score_vs_heuristic(weighted_piece_player(6), 4000) == pytest.approx(50, abs=2.5)


def test_a_score_is_the_same_from_either_side():
    player = weighted_piece_player(8)
    ahead, behind = score(player, OthelloAgent(8), 2000), score(OthelloAgent(8), player, 2000)
    assert ahead > 70
    assert ahead + behind == pytest.approx(100, abs=4)


def test_an_untrained_white_wins_as_often_as_random_play():
    chance, wins = random.Random(1), 0
    for _ in range(1000):
        game = Game.start(4)
        while game.turn:
            game = game.play(chance.choice(game.legal))
        wins += game.result == "white"
    assert white_win_chance(OthelloAgent(4)) == pytest.approx(wins / 10, abs=4)
