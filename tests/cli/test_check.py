"""`fabl check`, for one file, for a class and for Gradescope."""

import csv
import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from fabl.homework.check.tasks import TASKS
from fabl.lab.links import decode_link
from own_files import EXAMPLES, q_learning_that

RIGHT = EXAMPLES["my_q.py"]
NO_GAMMA = RIGHT.replace("gamma * ", "")
AS = ("--as", "q-learning")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def hand_in(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text.encode())


def test_a_wrong_file_gets_both_sums_and_a_whole_link_and_its_text_stays_text(cli):
    code = NO_GAMMA + 'print("\\x1b[2J[bold]hello")\ndef spare():\n    pass\n'
    hand_in({"rule.py": "\N{ZERO WIDTH NO-BREAK SPACE}" + code.replace("\n", "\r\n")})
    done = cli("check", "rule.py", *AS, "--site-url", "https://example.edu/lab/index.html")
    assert (done.code, done.err) == (1, "")
    assert done.out.startswith("rule.py: Not passed. This is not Q-learning yet")
    assert (
        "  Q-learning  0 + 0.25 × (−1 + 0.9 × (−0.25) − 0) = −0.30625\n"
        "  Your rule   0 + 0.25 × (−1 + (−0.25) − 0) = −0.3125\n"
    ) in done.out
    assert all(words in done.out for words in ("without γ", "Nothing calls spare", r"\x1b[2J[bold]hello"))
    assert "\x1b" not in done.out
    link = done.out.splitlines()[-1]
    assert link.startswith("https://example.edu/lab/#run=")
    assert (decode_link(link).recipe.code, decode_link(link).moment) == (code, (8, 8))


def test_a_right_file_passes_without_numba():
    hand_in({"rule.py": RIGHT})
    command = [sys.executable, "-X", "importtime", "-m", "fabl", "check", "rule.py", *AS, "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert [json.loads(done.stdout)[key] for key in ("passed", "first_difference", "link")] == [True, None, None]
    assert {"numpy", "numba"} & set(done.stderr.split()) == {"numpy"}


def test_the_help_names_every_check_and_warns(cli):
    words = re.findall(r"[\w-]+", cli("check", "--help").out)
    assert {*TASKS, "rights"} <= set(words)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("class --as qlearning", "Did you mean 'q-learning'?"),
        ("gone.py --as sarsa", "nothing was checked"),
        ("class --as sarsa --csv gone/marks.csv", "cannot be written"),
        ("class --as sarsa --csv other/work.zip", "exists already"),
        ("class --as sarsa --csv class/rule.py --force", "names a rule"),
        ("class --as sarsa --gradescope results.json", "is for one file"),
        ("other --as sarsa", "has no .py file, so nothing was checked. It holds work.zip."),
    ],
)
def test_bad_usage_is_refused_before_any_file_runs(cli, monkeypatch, arguments, words):
    hand_in({"class/rule.py": RIGHT, "other/work.zip": ""})
    monkeypatch.setattr("fabl.homework.marking.check_code", pytest.fail)
    done = cli("check", *arguments.split())
    assert (done.code, done.out, done.err[:6]) == (1, "", "fabl: ")
    assert words in done.err


def test_each_student_of_a_class_gets_a_row_and_harms_nobody_else(capfd, folder):
    from fabl.cli.main import main

    alone = "import os\nassert os.listdir() in ([], ['mine'])\nopen('mine', 'w').close()\nos.write(2, b'raw')\n"
    rows = {
        "=1+1.py": ("x" * 100_001, "false", "at most 100,000 bytes"),
        "Ann Lee/rule.py": (f"{alone}import builtins\nbuiltins.max = min\n{NO_GAMMA}", "false", ""),
        "Bo/rule.py": (q_learning_that("os._exit(0)"), "false", "ended or crashed"),
        "Cy/work.ipynb": ("{}", "", "Only .py files"),
        "Di/rule.py": (NO_GAMMA, "false", "without γ"),
        "Émile/RULE.PY": (alone.replace("mine", "own") + RIGHT, "true", ""),
        "Flo/rule.py": (q_learning_that("raise ValueError('\\x1b[2J\\ud800')"), "false", r"\x1b[2J\ud800"),
    }
    ignored = ["__MACOSX/Bo/rule.py", "Bo/._rule.py", "Bo/.git/hook.py", "Bo/__pycache__/rule.pyc", ".DS_Store"]
    hand_in({f"class/{name}": row[0] for name, row in reversed(rows.items())})
    hand_in({f"class/{name}": "" for name in (*ignored, "marks.csv")})
    Path("class/Gus").mkdir()
    with pytest.raises(SystemExit) as stop:
        main(["check", "class", *AS, "--csv", "class/marks.csv", "--force"])
    out, err = capfd.readouterr()
    assert (stop.value.code, err) == (0, "Marking 6 files. Students' code runs with your rights, in no sandbox.\n")
    with Path("class/marks.csv").open(encoding="utf-8-sig", newline="") as file:
        table = list(csv.DictReader(file))
    assert [row["file"] for row in table] == ["'=1+1.py", *list(rows)[1:], "Gus"]
    for row, (_, passed, hint) in zip(table, rows.values(), strict=False):
        assert (row["passed"], hint in row["hint"]) == (passed, True), row
    assert (table[4]["mistake"], table[4]["line"], decode_link(table[4]["link"]).recipe.code) == (
        "no-gamma",
        "6",
        NO_GAMMA,
    )
    assert "1 of 6 files passed as Q-learning." in out
    assert re.search(r"no-gamma +\d +\S", out)
    assert "Cy/work.ipynb: Only .py files are checked." in out
    assert not list(folder.rglob("mine"))


@pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGINT to send")
def test_ctrl_c_leaves_no_process_and_no_table(folder):
    waits = f"import os, time\nopen({str(folder)!r} + f'/{{os.getpid()}}.pid', 'w').close()\ntime.sleep(20)"
    hand_in({f"class/{number}/rule.py": waits for number in range(2 * os.cpu_count() + 1)})
    command = [sys.executable, "-m", "fabl", "check", "class", *AS, "--csv", "marks.csv"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as marker:
        while not any(folder.glob("*.pid")) and marker.poll() is None:
            time.sleep(0.02)
        marker.send_signal(signal.SIGINT)
        assert "Traceback" not in marker.communicate()[1]
    started = [int(file.stem) for file in folder.glob("*.pid")]
    assert (marker.returncode, 0 < len(started) <= os.cpu_count()) == (130, True)
    assert not any(map(psutil.pid_exists, started))
    assert not Path("marks.csv").exists()


@pytest.mark.parametrize(
    ("code", "score", "words"),
    [
        (RIGHT, 10, "Passed. This is Q-learning"),
        (None, 0, "There is no file called rule.py"),
        ("def step(", 0, "Line 1: SyntaxError"),
        (q_learning_that("while True: pass"), 0, "Is a loop endless?"),
    ],
    ids=["right", "missing", "broken", "endless"],
)
def test_gradescope_always_gets_its_results(cli, code, score, words):
    hand_in({"rule.py": code} if code else {})
    done = cli("check", "rule.py", *AS, "--gradescope", "results.json", "--points", 10)
    results = json.loads(Path("results.json").read_bytes())
    (test,) = results["tests"]
    assert (done.code, results["score"], test["score"], test["max_score"]) == (int(not score), score, score, 10)
    assert (test["name"], test["status"], test["visibility"]) == (
        "Q-learning",
        "passed" if score else "failed",
        "visible",
    )
    assert words in " ".join(test["output"].split())
