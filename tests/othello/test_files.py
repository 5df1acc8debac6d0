import json
import math
import struct
import zlib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fabl.errors import InputError
from fabl.othello.files import MOST_BYTES, from_bytes, to_bytes
from fabl.othello.game import Game
from fabl.othello.opponents import score_vs_heuristic
from fabl.othello.settings import Settings
from fabl.othello.trainer import Trainer


def agent_file(body=b"", version=1, **header):
    """Version 1, written out by hand from the manual."""
    text = json.dumps({"size": 4, "moves": 12, "games": 1, "layout": None} | header).encode()
    return b"FABL-OTHELLO" + struct.pack("<I", version) + zlib.compress(text + b"\n" + body)


def opening_entry(value=-0.5, tries=3):
    """b1 at the start of 4 × 4, where Black has c2 and b3, and White b2 and c3."""
    return struct.pack("<qqdIi", 1 << 10 | 1 << 17, 1 << 9 | 1 << 18, value, tries, 1)


def test_a_table_of_version_1_opens():
    agent = from_bytes(agent_file(opening_entry()))
    assert (agent.size, agent.learner, agent.moves, agent.games) == (4, "table", 12, 1)
    assert agent.values(Game.start(4)) == {"b1": -0.5, "a2": None, "d3": None, "c4": None}


def test_a_network_of_version_1_opens():
    # After c2, Black has 4 discs and White 1 (d4). Of the eight images of (c2, c3), one reads mine, mine (1 + 3),
    # five read empty, mine (3), and the two that end on d4 read empty, theirs (6).
    first, second = [0] * 139, [0] * 139
    first[4], first[65 + 1], first[130 + 4], first[130 + 3], first[130 + 6] = 1, 2, 4, 8, 16
    second[130:] = [100] * 9
    body = struct.pack("<278i", *(weight * 2**14 for weight in first + second))
    agent = from_bytes(agent_file(body, size=6, layout={"shapes": [["c2", "c3"]], "stages": 2}))

    def value(total):
        return pytest.approx(total / 256 / math.hypot(1, total / 256))

    assert agent.values(Game.start(6))["c2"] == value(1 + 2 + 4 + 5 * 8 + 2 * 16)
    game = Game.start(6)
    while len(game.moves) < 16:
        assert agent.values(game)[game.legal[0]] != value(8 * 100)
        game = game.play(game.legal[0])
    assert agent.values(game)[game.legal[0]] == value(8 * 100)


def test_an_agent_that_learnt_its_disc_counts_plays_as_it_did_and_trains_on():
    """The file and its game are from a release whose networks trained those weights too."""
    agent, game = from_bytes(Path(__file__).with_name("learnt-counts.fabl-agent").read_bytes()), Game.start(6)
    while game.turn:
        game = game.play(agent.choose(game))
    moves = "b3 b2 b1 a1 c2 c1 a2 a3 d5 e5 e4 d2 d1 e1 e6 f6 f5 e3 f3 c5 b4 d6 b6 c6 b5 f4 f2 f1 e2 a6 a5 a4"
    assert " ".join(game.moves) == moves
    before = score_vs_heuristic(agent, 400)
    Trainer(Settings.of(6), agent=agent).run(100_000)
    assert score_vs_heuristic(agent, 400) > before + 20


@pytest.mark.parametrize("size", [4, 6, 8])
def test_an_agent_comes_back_whole_and_trains_on(size):
    trainer = Trainer(Settings.of(size))
    trainer.run(3000)
    loaded = from_bytes(to_bytes(trainer.agent))
    game = Game.start(size, trainer.line[:3])
    assert loaded.values(game) == trainer.agent.values(game)
    for agent in (loaded, trainer.agent):
        Trainer(Settings.of(size), 1, agent).run(1000)
    assert (loaded.moves, to_bytes(loaded)) == (4000, to_bytes(trainer.agent))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "not an Othello agent"),
        (b"S..G\n", "not an Othello agent"),
        (b"FABL-OTHELLO\x01", "cut short"),
        (agent_file()[:-3], "cut short"),
        (agent_file() + b"\n", "something follows its end"),
        (agent_file(version=2), "newer FABL Lab, in format version 2"),
        (agent_file(version=0), "does not exist"),
        (agent_file(size=5), "does not exist"),
        (agent_file(moves=-1), "from 0 to .*, but it is -1"),
        (agent_file(note="x" * 20_000), "header is too long"),
        (agent_file(b"12345"), "whole number of entries"),
        (agent_file(opening_entry(value=math.nan)), "value from −1 to 1"),
        (agent_file(opening_entry(tries=0)), "must have been tried"),
        (agent_file(opening_entry() * 250_001), "at most 250,000"),
        (agent_file(layout={"shapes": [], "stages": 1}), "needs shapes"),
        (agent_file(layout={"shapes": [["a1", "h8"]], "stages": 1}), "squares of the board"),
        (agent_file(layout={"shapes": [["a1", "a1"]], "stages": 1}), "different squares"),
        (agent_file(layout={"shapes": [["a1"] * 11], "stages": 1}), "at most 10"),
        (agent_file(size=6, layout={"shapes": [["a1"]], "stages": 60}), "do not fit"),
        (agent_file(bytes(MOST_BYTES)), "unpack to at most 8 MiB"),
        (agent_file() + bytes(MOST_BYTES), "at most 8 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_names_the_cause(data, message):
    with pytest.raises(InputError, match=message):
        from_bytes(data)


@given(st.data())
def test_a_changed_byte_is_noticed(data):
    file = bytearray(agent_file(opening_entry()))
    file[data.draw(st.integers(0, len(file) - 1))] ^= 0xFF
    with pytest.raises(InputError):
        from_bytes(bytes(file))
