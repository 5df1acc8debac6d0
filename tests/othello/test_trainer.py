import statistics
import zlib
from collections import Counter
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fabl.errors import InputError
from fabl.othello.agent import OthelloAgent
from fabl.othello.files import to_bytes
from fabl.othello.game import Game
from fabl.othello.opponents import score_vs_heuristic, score_vs_random, white_win_chance
from fabl.othello.settings import METHODS, Settings
from fabl.othello.trainer import Flag, Trainer


def trained(settings, moves, seed=0):
    trainer = Trainer(settings, seed)
    trainer.run(moves)
    return trainer


@cache
def position(line):
    return position(line[:-1]).play(line[-1]) if line else Game.start(4)


class Auditor:
    """Follows a trainer's events with a dictionary for Q and a list of flags, and checks each against the rules."""

    def __init__(self, settings):
        self.settings, self.backward = settings, METHODS[settings.method].backward
        self.q, self.flags, self.line, self.explored, self.lines = {}, [], (), {}, set()
        self.returns, self.due = 0, None

    def key(self, line, move):
        game = position(line)
        swap = str.maketrans("BW", "WB" if game.turn == "white" else "BW")
        return "".join(game.rows).translate(swap), move

    def values(self, line):
        return {move: self.q.get(self.key(line, move), 0.0) for move in position(line).legal}

    def near_best(self, line, margin):
        values = self.values(line)
        return {move for move, value in values.items() if value >= max(values.values()) - margin}

    def learn(self, line, later_target=None):
        before, after, rule = position(line[:-1]), position(line), self.settings
        if after.result:
            target = 0 if after.result == "draw" else 1 if after.result == before.turn else -1
        else:
            onward = max(self.values(line).values())
            onward += 0 if later_target is None else rule.trace * (later_target - onward)
            target = rule.gamma * (onward if after.turn == before.turn else -onward)
        key = self.key(line[:-1], line[-1])
        self.q[key] = (1 - rule.alpha) * self.q.get(key, 0.0) + rule.alpha * target
        self.lines.add(line[:-1])
        return target

    def on_flag(self, event):
        assert event.move in self.near_best(self.line, 0)
        assert set(event.others) == self.near_best(self.line, self.settings.margin) - {event.move} != set()
        self.flags.append(Flag(event.line, event.others))
        self.due = event.move

    def on_move(self, event):
        if self.due:
            assert event.move == self.due
        else:
            assert event.move in self.near_best(self.line, 0)
            if self.returns < self.settings.limit:
                assert len(self.near_best(self.line, self.settings.margin)) == 1, "a tie must raise a flag"
        self.on_explore(event)

    def on_explore(self, event):
        assert event.line == self.line
        self.line, self.due = (*self.line, event.move), None
        if not self.backward:
            self.learn(self.line)
        self.explored[self.line] = event.kind == "explore"

    def on_end(self, event):
        assert event.result == position(self.line).result is not None
        target = None
        for length in range(len(self.line) if self.backward else 0, 0, -1):
            target = self.learn(self.line[:length], target)
            target = None if self.explored[self.line[:length]] else target

    def take(self, event, moves):
        index = 0 if self.settings.order == "oldest" else -1
        flag = self.flags[index]
        assert self.returns < self.settings.limit
        assert event.line == flag.line
        assert set(moves) <= set(flag.remaining)
        self.flags[index] = Flag(flag.line, tuple(move for move in flag.remaining if move not in moves))
        self.flags = [flag for flag in self.flags if flag.remaining]

    def on_drop(self, event):
        assert self.settings.recheck
        assert not set(event.others) & self.near_best(event.line, self.settings.margin)
        self.take(event, event.others)

    def on_return(self, event):
        self.take(event, [event.move])
        if self.settings.recheck:
            assert {event.move, *event.others} <= self.near_best(event.line, self.settings.margin)
        self.line, self.due, self.returns = event.line, event.move, self.returns + 1

    def on_restart(self, _event):
        assert not self.flags or self.returns == self.settings.limit
        self.flags, self.line, self.returns = [], (), 0


@pytest.mark.parametrize(
    ("method", "chosen", "kinds"),
    [
        ("restart", {"alpha": 0.5, "gamma": 0.9, "epsilon": 0.2}, "explore"),
        ("paper", {}, "flag return"),
        ("paper", {"order": "oldest", "limit": 7, "epsilon": 0.1}, "explore flag return"),
        ("restart-backward", {"trace": 0.5, "alpha": 0.5, "epsilon": 0.2}, "explore"),
        ("improved", {"limit": 20}, "flag return drop"),
        (
            "improved",
            {"order": "oldest", "limit": 30, "margin": 0.3, "alpha": 0.5, "trace": 0.5, "epsilon": 0.1},
            "explore flag return drop",
        ),
    ],
)
def test_every_event_follows_the_rules(method, chosen, kinds):
    settings = Settings.of(4, method, **chosen)
    trainer, auditor, seen = Trainer(settings, seed=3), Auditor(settings), Counter()
    for _ in range(2500):
        event = trainer.step()
        getattr(auditor, f"on_{event.kind}")(event)
        assert (trainer.line, trainer.flags) == (auditor.line, auditor.flags)
        seen[event.kind] += 1
    assert set(seen) == {"move", "end", "restart", *kinds.split()}
    counts = seen["move"] + seen["explore"], seen["end"], seen["return"]
    assert (trainer.moves, trainer.games, trainer.returns) == counts
    for line in auditor.lines:
        expected = {move: auditor.q.get(auditor.key(line, move)) for move in position(line).legal}
        assert trainer.agent.values(position(line)) == pytest.approx(expected)


@given(
    st.sampled_from([(4, "table"), (6, "network"), (8, "table")]),
    st.sampled_from(list(METHODS)),
    st.lists(st.tuples(st.integers(0, 400), st.integers(0, 9)), max_size=8),
)
def test_slicing_never_changes_the_result(board, method, slices):
    settings = Settings.of(board[0], method, learner=board[1], epsilon=0.05)
    whole, sliced = trained(settings, 4000), Trainer(settings)
    for moves, events in slices:
        sliced.run(moves)
        for _ in range(events):
            sliced.step()
        sliced.agent.values(sliced.game)
    sliced.run(4000 - sliced.moves)
    assert to_bytes(sliced.agent) == to_bytes(whole.agent)
    assert (sliced.moves_to_win, sliced.line, sliced.flags) == (whole.moves_to_win, whole.line, whole.flags)


@pytest.mark.parametrize("size", [4, 6])
@pytest.mark.parametrize(("backtrack", "restart"), [("paper", "restart"), ("improved", "restart-backward")])
def test_a_limit_of_0_is_the_restart_learner(size, backtrack, restart):
    limited, plain = trained(Settings.of(size, backtrack, limit=0), 3000), trained(Settings.of(size, restart), 3000)
    assert to_bytes(limited.agent) == to_bytes(plain.agent)


def test_a_seed_gives_the_same_run_in_every_release():
    assert [trained(Settings.of(4), 5000, seed).moves_to_win for seed in range(3)] == [1274, 1418, 1855]
    assert zlib.crc32(trained(Settings.of(8), 5000).agent.network.weights.astype("<i4").tobytes()) == 2912062116


def test_backtrack_pays_on_the_small_board():
    def median(method):
        return statistics.median(trained(Settings.of(4, method), 20_000, seed).moves_to_win for seed in range(200))

    improved, restart_backward = median("improved"), median("restart-backward")
    assert improved <= 2700
    assert 1.7 * improved <= restart_backward <= 5000


def chance_of_winning(agent, game):
    if game.result:
        return game.result == "white"
    values = {move: value or 0 for move, value in agent.values(game).items()}
    moves = [move for move in values if game.turn == "black" or values[move] == max(values.values())]
    return statistics.fmean(chance_of_winning(agent, game.play(move)) for move in moves)


@pytest.mark.parametrize("method", METHODS)
def test_moves_to_win_is_when_white_begins_to_beat_every_line(method):
    settings = Settings.of(4, method)
    moves = trained(settings, 100_000).moves_to_win
    assert chance_of_winning(trained(settings, moves).agent, Game.start(4)) == 1
    assert trained(settings, moves - 1).moves_to_win is None


def test_the_win_chance_is_exact():
    agent = trained(Settings.of(4), 1100).agent
    assert 60 < white_win_chance(agent) == pytest.approx(100 * chance_of_winning(agent, Game.start(4)))


def test_a_win_that_is_lost_again_does_not_count():
    trainer, wins = Trainer(Settings.of(4, "restart-backward", trace=0.5, epsilon=0.2)), set()
    for _ in range(300):
        trainer.run(100)
        assert (trainer.moves_to_win is not None) == (white_win_chance(trainer.agent) == 100)
        wins.add(trainer.moves_to_win)
    assert len(wins - {None}) > 1


@pytest.mark.parametrize("method", ["restart-backward", "improved"])
def test_skipping_walks_of_whites_lines_changes_no_verdict(method):
    thrifty, thorough = (Trainer(Settings.of(4, method, trace=0.5, epsilon=0.2)) for _ in range(2))
    while thorough.moves < 15_000:
        thorough._state["changed"] = True
        thorough.skip(1)
        thrifty.skip(1)
        assert thrifty.moves_to_win == thorough.moves_to_win
    assert thorough.moves_to_win


def test_the_charge_is_the_way_from_the_start_to_each_flag():
    trainer, retraced = Trainer(Settings.of(4)), 0
    while not trainer.moves_to_win:
        event = trainer.step()
        retraced += len(event.line) if event.kind == "return" else 0
    assert trainer.charged_moves_to_win == trainer.charged_moves == trainer.moves + retraced


@pytest.mark.parametrize(("size", "method"), [(6, "restart"), (6, "paper"), (6, "improved"), (8, "restart-backward")])
def test_a_network_learns_to_play(size, method):
    agent = trained(Settings.of(size, method), 300_000).agent
    assert score_vs_random(agent, 400) > 90
    assert score_vs_heuristic(agent, 400) > 50


def test_an_agent_must_suit_the_settings():
    with pytest.raises(InputError, match="a table for 6 × 6, but the settings are for a network on 6 × 6"):
        Trainer(Settings.of(6), agent=OthelloAgent(6))


@pytest.mark.parametrize(("size", "method"), [(4, "paper"), (4, "improved"), (6, "improved")])
def test_skipping_lands_where_single_steps_do_and_remembers_the_last_games(size, method):
    stepped, skipped, ended = Trainer(Settings.of(size, method), 3), Trainer(Settings.of(size, method), 3), []
    for _ in range(1500):
        if (event := stepped.step()).kind == "end":
            ended.append(event.line)
    skipped.skip(1500)
    assert (skipped.steps, skipped.event, skipped.flags) == (1500, event, stepped.flags)
    assert skipped.game == Game.start(size, skipped.line)
    assert [game.line for game in skipped.recent_games] == ended[-12:]
    for game in skipped.recent_games:
        turns = [Game.start(size, game.line[:depth]).turn for depth in range(len(game.line))]
        assert game.movers == "".join(turn[0].upper() for turn in turns)
        assert game.discs == Game.start(size, game.line).discs
