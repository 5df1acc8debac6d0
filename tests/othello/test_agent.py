import math

import pytest

from fabl.errors import InputError
from fabl.othello.agent import OthelloAgent
from fabl.othello.game import Game
from fabl.othello.settings import Settings
from fabl.othello.trainer import Trainer


def test_unseen_differs_from_zero():
    trainer = Trainer(Settings.of(4, "restart"))
    move = trainer.step().move
    assert trainer.agent.values(Game.start(4)) == dict.fromkeys(Game.start(4).legal) | {move: 0.0}


def test_an_untrained_network_knows_only_how_many_discs_each_side_keeps():
    game = Game.start(8, ["d3", "c3", "b3", "d2", "e1", "d6", "d7", "e3"])
    values = OthelloAgent.untrained(8, "network").values(game)
    assert values.pop("f4") > 0.99
    for move, value in values.items():
        mine, theirs = game.play(move).discs
        total = (20 / (theirs + 1) ** 2 - 60 / mine**2) / 4
        assert value == pytest.approx(total / math.hypot(1, total), abs=1e-6)


def test_training_leaves_the_weights_of_the_disc_counts_alone():
    trainer = Trainer(Settings.of(6))
    before = trainer.agent.network.weights.copy()
    trainer.run(2000)
    changed = trainer.agent.network.weights != before
    assert not changed[:, :130].any()
    assert changed[:, 130:].any(axis=1).all()


def test_a_network_values_mirror_images_alike():
    trainer = Trainer(Settings.of(8))
    trainer.run(20_000)
    values = trainer.agent.values(Game.start(8, ["d3", "c3", "b3"]))
    mirrored = trainer.agent.values(Game.start(8, ["c4", "c3", "c2"]))
    assert len(set(values.values())) == len(values)
    assert mirrored == {f"{'abcdefgh'[int(row) - 1]}{ord(column) - 96}": q for (column, row), q in values.items()}


def test_the_seed_breaks_ties():
    assert {OthelloAgent(4).choose(Game.start(4), seed) for seed in range(30)} == set(Game.start(4).legal)


def test_a_trained_white_beats_its_own_black():
    trainer, game = Trainer(Settings.of(4)), Game.start(4)
    trainer.run(10_000)
    while game.turn:
        game = game.play(trainer.agent.choose(game))
    assert game.result == "white"
    with pytest.raises(InputError, match="The game is over"):
        trainer.agent.choose(game)


def test_an_agent_keeps_to_its_board():
    with pytest.raises(InputError, match="plays on 4 × 4, not on 8 × 8"):
        OthelloAgent(4).values(Game.start(8))
