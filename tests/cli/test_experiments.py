import base64
import csv
import json
import re
from pathlib import Path

import pytest

from fabl import load_maze

SMALL = ("--trials", 3, "--episodes", 40)
COMMANDS = [
    ("compare", "loops", "--algo", "fabl:alpha=0.25,backtrack=true,q-learning", "--average", "mean", *SMALL),
    ("sweep", "loops", "--algo", "fabl", "--vary", "epsilon=0.3, 0.1", "--vary", "backtrack", "--seed", 9, *SMALL),
    ("survey", "--algo", "fabl", "--set", "epsilon=0.2", "--sizes", "7", "--loops", "0,1", "--budget", 9999, *SMALL),
    ("paper", "--trials", 2),
]

VERSION_1 = {
    "format": "fabl-experiment",
    "version": 1,
    "plan": {
        "kind": "compare",
        "trials": 2,
        "seed": 7,
        "episodes": 3,
        "budget": 1000,
        "average": "median",
        "maze": {"grid": ["SG"], "name": "=1+1 </script><img src=x>"},
        "learners": [{"learner": "fabl", "settings": {"alpha": 0.5}, "chosen": []}],
    },
}


@pytest.fixture
def saved(tmp_path):
    def write(text, encoding="utf-8"):
        path = tmp_path / "saved.json"
        path.write_text(text if isinstance(text, str) else json.dumps(text), encoding)
        return path

    return write


@pytest.mark.parametrize("arguments", COMMANDS, ids=lambda arguments: arguments[0])
def test_the_exported_json_and_the_shown_command_each_run_it_again(cli, tmp_path, arguments):
    first = cli(*arguments, "--json", "--out", tmp_path / "new").json
    path = tmp_path / "new" / f"{arguments[0]}.json"
    assert json.loads(path.read_text()) == first
    assert cli("rerun", path, "--json", "--cores", 1).json == first
    assert cli(*first["command"].split()[1:], "--json").json == first
    printed = cli(*arguments).out
    assert " ".join(first["answer"].split()) in " ".join(printed.split())
    assert "…" not in printed


@pytest.mark.parametrize("arguments", COMMANDS[:3], ids=lambda arguments: arguments[0])
def test_the_exported_page_gives_every_setting(cli, tmp_path, arguments):
    plan = cli(*arguments, "--json", "--out", tmp_path).json["plan"]
    table = (tmp_path / f"{plan['kind']}.html").read_text("utf-8").partition("<caption>Every setting")[2]
    rows = [re.findall(r">([^<>]*)<small>([^<>]*)<", row) for row in table.partition("</table>")[0].split("<tr>")[2:]]
    shown = {name: [text for text, _ in cells] for (_, name), *cells in rows}
    varied = {"epsilon": "0.1, 0.3", "backtrack": "off, on"} if "axes" in plan else {}
    for at, pane in enumerate(plan.get("learners") or [plan["learner"]]):
        for name, value in (pane["settings"] | varied).items():
            words = ("off", "on")[value] if isinstance(value, bool) else str(value).removesuffix(".0")
            assert shown[name][at] == words
    assert (shown["max_steps"] == ["fitted"]) == (plan["kind"] == "survey")


@pytest.mark.parametrize("name", ["cliff", "micromouse"])
def test_the_picture_in_an_exported_page_reads_back_as_its_maze(cli, tmp_path, name):
    cli("compare", name, "--trials", 1, "--episodes", 1, "--out", tmp_path)
    page = (tmp_path / "compare.html").read_text("utf-8")
    (picture,) = re.findall(r'<image href="data:image/png;base64,([^"]+)"', page)
    (tmp_path / "maze.png").write_bytes(base64.b64decode(picture))
    read, maze = load_maze(tmp_path / "maze.png"), load_maze(name)
    assert (read.grid, read.thin) == (maze.grid, maze.thin)
    assert ("Rewards: step −1, goal −1, cliff −100." in page) == (name == "cliff")


def test_paper_has_the_documented_keys(cli):
    claims = cli("paper", "--trials", 2, "--json").json["claims"]
    assert len(claims) == 12
    assert all({"claim", "paper", "measured"} <= set(claim) and isinstance(claim["holds"], bool) for claim in claims)


def test_shared_settings_go_to_the_learners_that_have_them(cli):
    plan = cli("compare", "loops", "--algo", "fabl", "--algo", "monte-carlo:alpha=0.02", *SMALL, "--json",
               "--set", "gamma=0.7", "--set", "alpha=0.3").json["plan"]  # fmt: skip
    fabl, monte_carlo = (pane["settings"] for pane in plan["learners"])
    assert (fabl["alpha"], "gamma" in fabl, monte_carlo["alpha"], monte_carlo["gamma"]) == (0.3, False, 0.02, 0.7)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_of_version_1_runs(cli, saved, encoding):
    report = cli("rerun", saved(VERSION_1, encoding), "--json").json
    assert [(trial["seed"], trial["steps"], trial["final_route"]) for trial in report["trials"]] == [
        (7, 3, 1),
        (8, 3, 1),
    ]
    assert report["command"] == "fabl rerun compare.json"


@pytest.mark.parametrize("kind", ["compare", "sweep", "survey", "paper"])
def test_a_file_that_an_earlier_release_wrote_gives_its_own_trials(cli, kind):
    path = Path(__file__).with_name("version_1") / f"{kind}.json"
    old, new = json.loads(path.read_text("utf-8")), cli("rerun", path, "--json").json
    assert [{key: trial[key] for key in old["trials"][0]} for trial in new["trials"]] == old["trials"]
    assert new["command"].replace(" --tuning none", "") == old["command"]


def test_a_mazes_name_stays_text(cli, saved, tmp_path):
    assert "=1+1 </script><img src=x>" in cli("rerun", saved(VERSION_1), "--out", tmp_path).out
    with (tmp_path / "compare-trials.csv").open(encoding="utf-8-sig", newline="") as file:
        assert {row["maze"] for row in csv.DictReader(file)} == {"'=1+1 </script><img src=x>"}
    page = (tmp_path / "compare.html").read_text("utf-8")
    assert "=1+1 &lt;/script&gt;&lt;img src=x&gt;" in page
    assert "<img src=x>" not in page


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "It is empty"),
        ("[]", "must be 'fabl-experiment'"),
        ({**VERSION_1, "version": 3}, "newer FABL Lab"),
        ({"format": "fabl-experiment", "version": 1}, "no 'plan'"),
        ({**VERSION_1, "plan": {**VERSION_1["plan"], "trials": 0}}, "1 or more, but it is 0."),
    ],
)
def test_a_bad_file_gets_a_message(cli, saved, content, message):
    outcome = cli("rerun", saved(content))
    assert (outcome.code, outcome.out) == (1, "")
    assert message in outcome.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("compare", "loops", "--algo", "nothing"), "no learner called 'nothing'"),
        (("compare", "loops", "--algo", "fabl:gamma=0.9"), "FABL has no setting 'gamma'"),
        (("compare", "loops", "--set", "alhpa=0.9"), "None of these learners has a setting 'alhpa'"),
        (("compare", "loops", "--algo", "fabl:alpha=nan"), "alpha"),
        (("compare", "loops", "--seed", 2**32 - 1), "seeds end at 4,294,967,295"),
        (("compare", "loops", "--average", "mode"), "'median' or 'mean'"),
        (("sweep", "loops", "--algo", "fabl", "--vary", "alpha", "--vary", "alpha"), "holds alpha twice"),
        (("sweep", "loops", "--algo", "fabl", "--vary", "alpha=inf"), "must be finite"),
        (("survey", "--sizes", "1000"), "151"),
        (("survey", "--trials", 10_000), "at most 100,000 trials in all, but this has 450,000"),
        (("paper", "--trials", 1), "--trials must be a whole number, 2 or more, but it is 1."),
    ],
)
def test_bad_input_gets_a_message(cli, arguments, message):
    outcome = cli(*arguments)
    assert (outcome.code, outcome.out) == (1, "")
    assert message in outcome.err
