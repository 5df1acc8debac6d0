"""No command replaces a file unless it is told to, and none works first and refuses afterwards."""

import pytest

from fabl.cli.files import write_file
from fabl.errors import InputError

FEW = "--trials 2 --episodes 3"
WRITERS = {
    "compare": (f"compare corridor {FEW} --out .", "compare.json"),
    "sweep": (f"sweep corridor --algo fabl --vary alpha=0.1,1 {FEW} --out .", "sweep.html"),
    "survey": (f"survey --sizes 5 --loops 0 {FEW} --out .", "survey-trials.csv"),
    "generate": ("maze generate a.txt", "a.txt"),
    "convert": ("maze convert corridor a.csv", "a.csv"),
    "othello": ("othello train --size 4 --moves 10 --save agent", "agent"),
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(("command", "name"), WRITERS.values(), ids=WRITERS)
def test_a_file_is_replaced_only_by_force(cli, folder, command, name):
    (folder / name).write_text("mine")
    refused = cli(*command.split())
    assert (refused.code, refused.out) == (1, "")
    assert refused.err == f"fabl: {name} exists already. Choose another name, or add --force to replace it."
    assert {path.name: path.read_text() for path in folder.iterdir()} == {name: "mine"}
    assert cli(*command.split(), "--force").code == 0
    assert (folder / name).read_bytes() != b"mine"


def test_the_refusal_comes_before_the_work(cli, folder, monkeypatch):
    assert cli(*WRITERS["compare"][0].split()).code == 0
    (folder / "paper.json").touch()
    (folder / "agent").touch()
    monkeypatch.setattr("fabl.experiments.running.run_experiment", pytest.fail)
    monkeypatch.setattr("fabl.experiments.othello.training.run_trials", pytest.fail)
    for command in (WRITERS["compare"][0], "rerun compare.json --out .", "paper --out .", WRITERS["othello"][0]):
        assert "exists already" in cli(*command.split()).err
    assert cli("paper", "--out", "agent").err == "fabl: --out must be a folder, but agent is a file."


def test_another_kind_of_experiment_may_share_the_folder(cli):
    assert [cli(*WRITERS[kind][0].split()).code for kind in ("compare", "sweep")] == [0, 0]


def test_a_file_that_appears_during_the_work_is_kept(folder):
    (folder / "late").write_text("theirs")
    with pytest.raises(InputError, match="exists already"):
        write_file(folder / "late", b"ours", force=False)
    assert (folder / "late").read_text() == "theirs"
