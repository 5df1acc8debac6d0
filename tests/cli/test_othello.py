import pytest

from fabl.experiments.othello import training


def test_perft(cli):
    assert cli("othello", "perft", "--size", 8, "--depth", 6, "--json").json["leaves"] == 8200
    assert "20,044" in cli("othello", "perft", "--size", 4, "--depth", 9).out


def test_trial_k_uses_the_seed_plus_k(cli):
    train = ["othello", "train", "--size", 4, "--moves", 5000, "--json"]
    three, last = cli(*train, "--trials", 3, "--seed", 10).json, cli(*train, "--seed", 12).json
    wins = [trial["moves_to_win"] for trial in three["trials"]]
    assert wins[2] == last["trials"][0]["moves_to_win"]
    assert three["summary"]["median"]["moves_to_win"] == sorted(wins)[1]


def test_a_win_not_reached_is_null(cli):
    train = ["othello", "train", "--size", 4, "--method", "paper", "--moves", 100, "--trials", 2]
    report = cli(*train, "--json").json
    assert [trial["moves_to_win"] for trial in report["trials"]] == [None, None]
    assert report["summary"]["median"]["moves_to_win"] is None
    table = cli(*train).out
    assert "in 0 of 2 trials" in table
    assert "only a simulator allows" in table


def test_settings_reach_the_trainer(cli):
    flags = ["--margin", 0.1, "--limit", 3, "--order", "oldest", "--lambda", 0.2, "--no-recheck"]
    settings = cli("othello", "train", "--size", 4, "--moves", 100, *flags, "--json").json["settings"]
    assert settings.items() >= {"margin": 0.1, "limit": 3, "order": "oldest", "trace": 0.2, "recheck": False}.items()


def test_a_saved_agent_scores_the_same_and_trains_on(cli, tmp_path):
    path, train = tmp_path / "six.fabl-agent", ["othello", "train", "--games", 100, "--json"]
    (saved,) = cli(*train, "--size", 6, "--moves", 20_000, "--save", path).json["trials"]
    (loaded,) = cli(*train, "--load", path).json["trials"]
    for key in ("moves", "games", "score_vs_random", "score_vs_heuristic"):
        assert loaded[key] == saved[key]
    cli(*train, "--load", path, "--moves", 500, "--save", path, "--force")
    assert cli(*train, "--load", path).json["trials"][0]["moves"] == 20_500
    assert list(tmp_path.iterdir()) == [path]
    assert "a network for 6 × 6" in cli(*train, "--load", path, "--size", 8).err


def test_a_loaded_agent_is_reported_by_what_its_file_knows(cli, tmp_path):
    winner, beginner, train = tmp_path / "winner", tmp_path / "beginner", ["othello", "train"]
    cli(*train, "--size", 4, "--method", "restart-backward", "--moves", 10_000, "--save", winner)
    table = cli(*train, "--load", winner).out
    assert table.startswith("4 × 4, table, as loaded\n")
    assert "every Black line in 1 of 1 trial." in table
    assert "flag" not in table
    assert cli(*train, "--load", winner, "--json").json["settings"] == {"size": 4, "learner": "table"}
    assert "--lambda has no effect without training" in cli(*train, "--load", winner, "--lambda", 0.5).err

    cli(*train, "--size", 4, "--moves", 500, "--save", beginner)
    (won,), (learnt,) = (
        cli(*train, "--load", path, "--moves", 10_000, "--json").json["trials"] for path in (winner, beginner)
    )
    assert "moves_to_win" not in won
    assert learnt["moves_to_win"] > 500
    assert "charged_moves_to_win" not in won | learnt


def test_only_a_perfect_score_reads_as_100(cli, monkeypatch):
    monkeypatch.setattr(training, "white_win_chance", lambda _agent: 99.96)
    assert "99.9%" in cli("othello", "train", "--size", 4, "--moves", 10).out


def test_cancelling_leaves_the_old_file(cli, tmp_path, monkeypatch):
    def press_ctrl_c(*_arguments):
        raise KeyboardInterrupt

    path = tmp_path / "agent"
    path.write_text("old")
    monkeypatch.setattr(training, "run_trials", press_ctrl_c)
    outcome = cli("othello", "train", "--size", 4, "--save", path, "--force")
    assert (outcome.code, outcome.out, path.read_text()) == (130, "", "old")
    assert "cancelled" in outcome.err


def test_the_study_prints_what_its_json_holds(cli):
    study = ["othello", "study", "--size", 6, "--moves", 400, "--games", 10]
    study += ["--candidates", 2, "--tuning-trials", 1, "--trials", 3]
    report, table = cli(*study, "--json").json, " ".join(cli(*study).out.split())
    assert "400 moves, judged on seeds 4 to 6" in table
    assert "needs at least 8 trials, and allows for making 4 comparisons" in table
    names = ["paper, free", "paper, charged", "improved, free", "improved, charged"]
    for name, finding in zip(names, report["findings"], strict=True):
        gain, test = finding["gain"], finding["test"]
        assert f"{name} {finding['backtrack']['score']['value']:.1f}% alpha" in table
        assert (
            f"{name} {gain['value']:+.1f} {gain['low']:+.1f} to {gain['high']:+.1f} "
            f"{test['wins']}–{test['ties']}–{test['losses']} too few trials to tell"
        ) in table


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("perft --size 5 --depth 1", "4, 6 or 8"),
        ("perft --depth 14", "from 0 to 13"),
        ("perft --depth -1", "from 0 to 13"),
        ("study --size 4", "--size must be 6 or 8"),
        ("study --size 6 --moves 0", "--moves must be"),
        ("study --size 6 --candidates 19", "from 2 to 18"),
        ("study --size 6 --tuning-trials 0", "--tuning-trials must be"),
        ("train", "Give --size"),
        ("train --size 7", "4, 6 or 8"),
        ("train --size 4 --method best", "--method must be 'restart'"),
        ("train --size 4 --moves 5 --seconds 1", "not both"),
        ("train --size 4 --seconds nan", "seconds"),
        ("train --size 4 --trials 0", "trials"),
        ("train --size 4 --seed -1", "seed"),
        ("train --size 8 --seconds 1000 --save missing/agent", "cannot be written"),
        ("train --size 8 --seconds 1000 --save .", "not a file"),
        ("train --load missing", "missing"),
        ("train --load notes.txt", "not an Othello agent"),
    ],
)
def test_bad_input_gets_one_message(cli, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").write_text("d3 c3")
    outcome = cli("othello", *arguments.split())
    assert (outcome.code, outcome.out) == (1, "")
    assert message in outcome.err
    assert "\n" not in outcome.err.strip()
