import subprocess
import sys

import pytest

import fabl
from fabl.cli.output import console, print_table


@pytest.fixture
def maze_file(tmp_path):
    def write(rows):
        path = tmp_path / "maze.txt"
        path.write_text(rows.replace("/", "\n"))
        return path

    return write


def test_json_has_the_documented_keys(cli):
    report = cli("run", "paper-single", "--algo", "fabl", "--episodes", 3, "--trials", 2, "--json").json
    assert report["maze"] == {"rows": 27, "cols": 27, "open_cells": 337, "shortest_steps": 80}
    assert (report["settings"]["alpha"], report["settings"]["epsilon"]) == (0.5, 0.1)
    assert [(len(trial["steps"]), trial["returns"], trial["route"]) for trial in report["trials"]] == [
        (3, [1] * 3, [80] * 3)
    ] * 2


def test_trial_k_uses_seed_plus_k(cli):
    common = ("run", "loops", "--algo", "q-learning", "--episodes", 5, "--json")
    assert cli(*common, "--seed", 4, "--trials", 3).json["trials"][2] == cli(*common, "--seed", 6).json["trials"][0]


@pytest.mark.parametrize(
    ("algo", "right", "left"),
    [("q-learning", [0, 0, 0.5], 0), ("monte-carlo", [0.32805, 0.5895, 0.5], 0.405), ("fabl", [0.5, 0.5, 0.5], 0)],
)
def test_moves_are_walked_with_the_same_flags_for_every_learner(cli, maze_file, algo, right, left):
    flags = ("--alpha", 0.5, "--gamma", 0.9, "--moves", "RRLRR", "--q", "--json")
    trial = cli("run", maze_file("S..G"), "--algo", algo, *flags).json["trials"][0]
    assert [cell[1] for cell in trial["q"][0][:3]] == pytest.approx(right)
    assert trial["q"][0][2] == [None, 0.5, None, pytest.approx(left)]
    assert trial["steps"] == [5]


def test_after_a_goal_the_next_move_begins_a_new_episode(cli, maze_file):
    trial = cli("run", maze_file("S.#/.G#"), "--algo", "fabl", "--moves", "rd dr", "--q", "--json").json["trials"][0]
    assert trial["q"][0] == [[None, 0.25, 0.5, None], [None, None, 0.5, 0], None]
    assert trial["steps"] == [2, 2]


def test_a_long_corridor_is_solved_and_tiny_values_keep_their_exponent(cli, maze_file):
    corridor = maze_file("S" + "." * 198 + "G")
    trial = cli("run", corridor, "--algo", "q-learning", "--json").json["trials"][0]
    first = trial["route"].index(199) + 1
    printed = cli("run", corridor, "--algo", "q-learning", "--episodes", first, "--q").out
    start_row = next(line for line in printed.splitlines() if line.split()[:2] == ["1", "1"])
    assert "e-" in start_row


def test_the_table_says_why_the_goal_was_never_reached(cli, maze_file):
    holes = "H" * 13
    printed = cli("run", maze_file(f"{holes}/S{'.' * 11}G/{holes}"), "--algo", "fabl").out
    assert "shortest path 12" in printed
    assert "Goal reached 0 times: 1,000 episodes ended in a hole" in printed


def test_a_table_of_large_numbers_fits_80_columns(monkeypatch, capsys):
    monkeypatch.setattr(console, "width", 80)
    print_table(["Steps to a route"] * 7, [["100,000,000", "1", "1,000,000", "1", "1,000,000", "1", "100,000,000"]])
    printed = capsys.readouterr().out
    assert max(map(len, printed.splitlines())) <= 80
    assert printed.count("100,000,000") == 2


def test_a_predictor_reports_its_error_and_state_values(cli):
    flags = ("run", "random-walk", "--algo", "td-prediction", "--policy", "random", "--moves", "RRR", "--q")
    (trial,) = cli(*flags, "--json").json["trials"]
    assert (trial["q"], trial["v"]) == (None, [[0, 0.5, 0.5, 0.5, 0.5, 0.55, 0]])
    assert trial["chances"][0][3] == [None, 0.5, None, 0.5]
    gaps = [value - cell / 6 for cell, value in enumerate(trial["v"][0][1:-1], start=1)]
    assert trial["error"] == [pytest.approx((sum(gap**2 for gap in gaps) / 5) ** 0.5)]
    printed = cli(*flags).out
    assert "Final error" in printed
    assert "route" not in printed


def test_a_task_with_no_end_is_not_called_a_failure(cli):
    outcome = cli("run", "gridworld-5x5", "--algo", "n-step-sarsa", "--n", 2, "--episodes", 2)
    printed = outcome.err + outcome.out + cli("maze", "info", "gridworld-5x5").out
    assert "n 2" in printed
    assert printed.count("no end") == 2
    assert not any(word in printed.lower() for word in ("path", "route", "success", "cut off", "goal"))


@pytest.mark.parametrize("algo", ["value-iteration", "policy-iteration", "policy-evaluation"])
def test_values_that_grow_for_ever_are_not_called_settled(cli, algo):
    command = ("run", "gridworld-5x5", "--algo", algo, "--gamma")
    assert "have not settled" in cli(*command, 1).out
    assert "have not settled" not in cli(*command, 0.9).out


def test_no_path_is_said_at_once(cli, maze_file):
    outcome = cli("run", maze_file("S#G"), "--algo", "fabl", "--episodes", 2, "--json")
    assert "no path" in outcome.err
    assert outcome.json["trials"][0]["route"] == [None, None]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--algo", "nobody"), "no learner called 'nobody'"),
        (("--alpha", "nan"), "alpha must be a number"),
        (("--epsilon", "inf"), "epsilon must be a number from 0 to 1"),
        (("--episodes", 0), "--episodes must be a whole number from 1"),
        (("--seed", -1), "--seed must be a whole number from 0"),
        (("--moves", "RX"), "hold 'X'"),
        (("--moves", "RU"), "Move 2 runs into a wall"),
        (("--set", "colour=3"), "no setting 'colour'"),
        (("--set", "alpha"), "NAME=VALUE"),
        (("--trials", 9000, "--episodes", 9000), "at most 10,000,000"),
    ],
)
def test_bad_input_gets_one_message(cli, flags, cause):
    outcome = cli("run", "loops", "--algo", "q-learning", *flags)
    assert (outcome.code, outcome.out) == (1, "")
    assert cause in outcome.err


def test_the_real_command_fails_without_a_traceback():
    done = subprocess.run(
        [sys.executable, "-m", "fabl", "run", "absent.txt", "--algo", "fabl"], capture_output=True, text=True
    )
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert "absent.txt" in done.stderr


def test_ctrl_c_does_not_wait_for_the_trials_under_way():
    script = """
import signal, threading, fabl.race.trials, fabl.cli.main
def endless(maze, learner, settings, episodes, seed, moves):
    if seed == 1:
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
    threading.Event().wait()
signal.signal(signal.SIGINT, signal.default_int_handler)
fabl.race.trials.run_trial = endless
fabl.cli.main.main(["run", "loops", "--algo", "fabl", "--trials", "2"])
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120)
    assert (done.returncode, done.stderr) == (130, b"")


def test_a_run_says_how_its_file_was_read(cli, maze_file):
    assert "1 is read as a wall" in cli("run", maze_file("S01/10G"), "--algo", "fabl", "--episodes", 1).out


def test_learners_lists_the_whole_catalogue(cli):
    assert [row["name"] for row in cli("learners", "--json").json["learners"]] == list(fabl.LEARNERS)


def test_an_error_that_does_not_fall_is_explained(cli):
    def printed(*flags):
        return " ".join(cli("run", "random-walk", "--algo", "td-prediction", *flags).out.split())

    assert "values diverged" in printed("--alpha", 1, "--lambda", 1)
    assert "unless --start-anywhere" in printed("--policy", "optimal")
    assert "unless" not in printed("--policy", "optimal", "--start-anywhere")
