"""`--learner` on the command line, and in a real server."""

import hashlib
import re
import urllib.request

import psutil
import pytest

from fabl import LEARNERS
from own_files import EXAMPLES, PAGE, q_learning_that, saved
from peers import peer_of
from servers import INTERRUPT, KILL, Server


@pytest.fixture
def my_q(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saved(tmp_path, "random.py", "raise SystemExit('A file beside the learner hid a standard module.')")
    return saved(tmp_path, "my_q.py", EXAMPLES["my_q.py"])


def test_the_documented_commands_run(cli, my_q):
    run, compare = (line.split() for line in re.findall(r"^fabl ((?:run|compare) .*)", PAGE, re.MULTILINE))
    ours = cli("run", "dyna", "--algo", "q-learning", "--episodes", 100, "--q", "--json").json
    assert cli(*run, "--q", "--json").json["trials"] == ours["trials"]
    assert r"--algo own-my-q --algo sarsa --learner \"my_q.py\"" in cli(*compare, "--json").out
    assert "own-my-q" not in LEARNERS
    assert not [
        child for child in psutil.Process().children() if "homework.running.worker" in " ".join(child.cmdline())
    ]


def test_an_export_names_the_rule_by_its_hash_and_a_rerun_notices_a_change(cli, my_q, tmp_path):
    small = ("--trials", 1, "--episodes", 2, "--learner", my_q)
    found = cli("compare", "corridor", *small, "--out", tmp_path, "--json").json
    digest = hashlib.sha256(my_q.read_bytes()).hexdigest()
    assert found["learner_files"] == [{"learner": "own-my-q", "file": "my_q.py", "sha256": digest}]
    assert digest in (tmp_path / "compare.html").read_text("utf-8")
    assert "needs the rule in my_q.py" in cli("rerun", "compare.json").err
    assert cli("rerun", "compare.json", "--learner", my_q).err == ""
    my_q.write_bytes(my_q.read_bytes() + b"\n# changed\n")
    again = cli("rerun", "compare.json", "--learner", my_q)
    assert (again.code, "my_q.py has changed since compare.json was written" in again.err) == (0, True)


def test_learners_lists_the_file_after_ours(cli, my_q):
    listed = cli("learners", "--learner", my_q, "--json").json["learners"]
    assert [(learner["name"], learner["own"]) for learner in listed[len(LEARNERS) :]] == [("own-my-q", True)]
    assert "own-my-q" in cli("learners", "--learner", my_q).out


def test_a_file_named_like_one_of_ours_is_the_one_that_runs(cli, tmp_path):
    file = saved(tmp_path, "sarsa.py", q_learning_that("print('here'); 1 / 0", at_step=3))
    outcome = cli("run", "corridor", "--algo", "sarsa", "--learner", file, "--json")
    assert (outcome.code, outcome.out) == (1, "")
    assert outcome.err == "here\nfabl: sarsa.py, line 6: ZeroDivisionError: division by zero (at step 3)"


def test_two_files_of_one_name_and_a_missing_learner_are_refused(cli, my_q):
    twin = saved(my_q.parent, "My-Q.py", EXAMPLES["my_q.py"])
    assert "both be called own-my-q" in cli("run", "corridor", "--learner", my_q, "--learner", twin).err
    assert "--algo takes" in cli("run", "corridor").err


@pytest.mark.parametrize(("how", "workers"), [(INTERRUPT, 1), (KILL, 1), (KILL, 2)])
def test_a_stuck_rule_holds_up_no_other_page_and_does_not_outlive_the_server(tmp_path, how, workers):
    sign = tmp_path / "stuck"
    file = saved(tmp_path, "stuck.py", q_learning_that(f"open({str(sign)!r}, 'w').close(); sum(range(10**15))"))
    server = Server("--learner", file, "--workers", workers)
    try:
        urllib.request.urlopen(server.url, timeout=90).close()
        with peer_of(server) as bystander, peer_of(server, learners=["own-stuck"]) as owner:
            owner.post("play")
            while not sign.exists():
                bystander.ask("step")
            assert bystander.ask("step")["refusals"] == []
            children = psutil.Process(server.process.pid).children(recursive=True)
            server.stop(how)
    finally:
        server.stop(how)
    assert children
    alive = children
    for _ in range(600):
        if not (alive := [child for child in psutil.wait_procs(alive, timeout=0.1)[1] if _runs(child)]):
            break
    assert alive == []


def _runs(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
