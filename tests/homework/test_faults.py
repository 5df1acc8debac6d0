"""Whatever a rule does wrong is named with its line, and harms nothing else."""

import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest

from fabl import InputError, Maze
from fabl.homework import messages, processes
from own_files import PAGE, UPDATE, q_learning_that
from sessions import Remote, fingerprint

ROOM = "S.../.#../...G"
MAZE = Maze(grid=tuple(ROOM.split("/")))
HEAD = "def step(Q, s, a, r, s2):\n    "


@pytest.fixture
def impatient(monkeypatch):
    for limit in ("STEP_SECONDS", "LOAD_SECONDS"):
        monkeypatch.setattr(messages, limit, 0.5)


@pytest.fixture
def complaint(rule, train):
    """What is said of a rule with this text."""

    def of(text):
        with pytest.raises(InputError) as refusal:
            train(MAZE, rule(text), episodes=20)
        return str(refusal.value)

    return of


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("def step(Q, s, a)\n    pass", 1, "SyntaxError: expected ':'"),
        ("def step(Q):\npass", 2, "IndentationError"),
        ("import helpers_of_mine", 1, "only installed packages"),
        ("x = 1", None, "needs a top-level function called step or end_episode"),
        ("def Step(Q):\n    pass", 1, "Did you mean step?"),
        (HEAD + "pass\ndef end_epsiode(Q):\n    pass", 3, "Did you mean end_episode?"),
        ("def step(Q, s, a, alpah):\n    pass", 1, "Did you mean alpha?"),
        ("def step(Q, s, a, lr):\n    pass", 1, "Did you mean alpha?"),
        ("!pip install fabl", 1, "only in a notebook"),
        ("get_ipython()", 1, "only in a notebook"),
        ("def step(Q):\n\xa0pass", 2, "Type the spaces again"),
        ("def best(s):\n    return max(Q[s])\n" + HEAD + "best(s)", 2, "gives Q only as a parameter of"),
        ("def end_episode(Q):\n    Q[s2]", 2, "gives s2 only as a parameter of step."),
        (HEAD + "max(gamma * value for value in Q[s2])", 2, "Add gamma to the function's parameters"),
        (HEAD + "Q[s, a] = r(1 + r)", 2, "Is a * missing"),
        (HEAD + "Q[s, a] = r * [1 + r]", 2, "use round ones"),
        (HEAD + "Q.items()", 2, "Q has no items. Q[s] holds"),
        ("def step(Q, episode):\n    pass", 1, "step cannot be given episode"),
        ("def step(Q, alpha=7):\n    pass", 1, "alpha must be a number from 0.001 to 1"),
        ("def step(Q, seen=[]):\n    pass", 1, "Keep other things in top-level variables"),
        ("def step(Q, V):\n    pass", None, "a rule that learns Q gets no other table"),
        ("def step(V, policy=1):\n    pass", None, "policy means something else"),
        ("Q = {}\ndef step(s, a):\n    Q[s, a] = 1", None, "No function has the parameter Q"),
        (HEAD + "Q[s, a] += alpha", 2, "Add alpha to the function's parameters"),
        (HEAD + "return r + max(Q[s2])", 1, "returns a value"),
        (HEAD + "Q[s, a] = Q(s, a)", 2, "square brackets"),
        (HEAD + "Q[s, a] = max(Q)", 2, "Q is a whole table"),
        (HEAD + "Q[s] = r", 2, "needs a state and an action"),
        (HEAD + "Q[a, s] = r", 2, "the state comes first"),
        (HEAD + "Q[-1, a] = r", 2, "from 0 to 11, but it is -1"),
        (HEAD + "Q[s, a] = Q[s2]", 2, "must be a number"),
        (HEAD + "Q[s, a] = float('nan')", 2, "would become nan"),
        (HEAD + "Q[s, a] = sum(Q[s2]) / 4", 2, "only over Q.actions(s)"),
        (HEAD + "Q[s, a] = 1 + 1e9 * Q[s, a]", 2, "grow without bound"),
        (HEAD + "step(Q, s, a, r, s2)", 2, "RecursionError"),
        (HEAD + "input()", 2, "no keyboard"),
        (HEAD + "raise KeyboardInterrupt", 2, "KeyboardInterrupt"),
        ("import sys\nsys.exit(3)", 2, "called exit()"),
        ("n = 0\n" + HEAD + "n += 1", 3, "declare it global"),
        (HEAD + "step.n = s", None, "an attribute of step"),
        ("def note(s, seen=[]):\n    seen.append(s)\n" + HEAD + "note(s)", None, "a default argument of note"),
        ("seen = {1}\n" + HEAD + "seen.add(s)", None, "The variable seen cannot be saved"),
        ("import time\n" + HEAD + "Q[s, a] = time.perf_counter_ns()", None, "other values when repeated"),
        ("import random\nown = random.Random()\n" + HEAD + "pass", None, "differ each time"),
        ("kept = []\n" + HEAD + "kept.append(bytes(17 * 2**20) if not kept else 0)", None, "more than 16 MiB"),
        ((HEAD + "pass").encode("utf-16"), None, "Save it as UTF-8"),
        (("# é\n" + HEAD + "pass").encode("cp1252"), None, "Save it as UTF-8"),
        ("#" * 100_001, None, "at most 100,000 bytes"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_is_named(complaint, text, line, words):
    message = complaint(text)
    assert message.startswith(f"rule.py, line {line}: " if line else "rule.py: ")
    assert words in message


def test_the_docs_quote_a_real_message(complaint):
    message = complaint(f"def step(Q, s, a, r, s2, alpha):\n    {UPDATE}")
    assert message.removeprefix("rule.py, line 2").removesuffix(" (at step 1)") in PAGE


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ("x = 1\nwhile True: pass", "rule.py, line 2", "Is a loop endless?"),
        (q_learning_that("time.sleep(1000)"), "rule.py, line 6", "Is a loop endless?"),
        (q_learning_that("sum(range(10**15))"), "rule.py", "Is a loop endless?"),
        (q_learning_that("os._exit(1)"), "rule.py", "ended or crashed"),
    ],
    ids=["at import", "asleep", "inside C", "crash"],
)
def test_a_process_that_does_not_answer_is_replaced(complaint, impatient, text, place, words):
    message = complaint(text)
    assert message.startswith(place)
    assert words in message


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no groups of processes")
def test_a_process_that_a_rule_started_ends_with_it(complaint, tmp_path):
    start = "__import__('subprocess').Popen([sys.executable, '-c', 'import time; time.sleep(60)'])"
    complaint(
        q_learning_that(f"print({start}.pid, file=open({str(tmp_path / 'pid')!r}, 'w'), flush=True); os._exit(1)")
    )
    with suppress(psutil.NoSuchProcess):
        orphan = psutil.Process(int((tmp_path / "pid").read_text()))
        with suppress(psutil.TimeoutExpired):
            orphan.wait(1)
        assert orphan.status() == psutil.STATUS_ZOMBIE


def test_runaway_memory_is_stopped(complaint, monkeypatch):
    monkeypatch.setattr(processes, "MOST_MEMORY", 300 * 2**20)
    assert "of memory" in complaint(q_learning_that("while True: steps.append(b'x' * 2**20 * len(steps))"))


@pytest.mark.parametrize("statement", ["1 / 0", "while True: pass"])
def test_a_fault_stops_its_own_pane_at_its_step_and_is_part_of_the_replay(files, rule, impatient, capsys, statement):
    remote = Remote(ROOM, [rule(q_learning_that(statement, at_step=100)), "q-learning"], episodes=50, files=files)
    remote.play_at_full_speed()
    broken, healthy = remote.panes
    assert (broken["steps"], broken["finished"], healthy["episodes"]) == (100, True, 50)
    assert (broken["diagnosis"]["kind"], broken["diagnosis"]["title"]) == ("failed", "Stopped at step 100")
    assert broken["diagnosis"]["text"].startswith("Line 6: ")

    remote.walk("DDRRR")
    end, children = fingerprint(remote.race), psutil.Process().children()
    remote.send("seek", to=99)
    own, compiled = fingerprint(remote.race)
    assert own == compiled
    assert remote.panes[0]["diagnosis"] is None
    remote.send("seek", to=10**6)
    assert fingerprint(remote.race) == end
    assert remote.panes[0]["diagnosis"] == broken["diagnosis"]
    assert psutil.Process().children() == children
    assert capsys.readouterr().err == f"fabl: rule.py, line{broken['diagnosis']['text'].removeprefix('Line')}\n"


def test_a_file_that_was_saved_broken_is_shown_in_its_pane(files, rule):
    remote = Remote(ROOM, [rule("def step(Q"), "q-learning"], episodes=5, files=files)
    remote.play_at_full_speed()
    assert remote.panes[0]["diagnosis"]["title"] == "It could not be loaded"
    assert [pane["episodes"] for pane in remote.panes] == [0, 5]


def test_a_rule_that_turns_slow_gets_short_slices_and_the_panes_stay_level(files, rule):
    remote = Remote(
        ROOM, [rule(q_learning_that("time.sleep(0.06)", at_step=400)), "own-my-q", "q-learning"], files=files
    )
    while remote.race.time < 403:
        remote.session.stepper.advance(10**6)
    assert remote.race.moment == (403, 403, 403)
    assert len(set(fingerprint(remote.race))) == 1


def test_prints_are_shown_once_and_bounded(train, rule, capsys):
    train(MAZE, rule(q_learning_that("print(len(steps))")), episodes=300)
    out, err = capsys.readouterr()
    assert out == ""
    assert err.splitlines() == [*map(str, range(1, 1001)), "fabl: rule.py has printed 1,000 lines. No more are shown."]


def test_a_class_shares_a_few_processes(train):
    def one(seed):
        steps = train(MAZE, ("own-my-q", "own-my-sarsa")[seed % 2], episodes=3, seed=seed).steps
        return steps, sum(
            "homework.running.worker" in " ".join(child.cmdline()) for child in psutil.Process().children()
        )

    with ThreadPoolExecutor(50) as pool:
        steps, counts = zip(*pool.map(one, range(50)), strict=True)
    assert 1 <= max(counts) <= processes.MOST_PROCESSES
    assert list(steps[::2]) == [train(MAZE, "q-learning", episodes=3, seed=seed).steps for seed in range(0, 50, 2)]
