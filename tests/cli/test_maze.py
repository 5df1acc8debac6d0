import pytest

from fabl.maze.bundled import load_maze


def test_info(cli):
    facts = cli("maze", "info", "paper-single", "--json").json
    assert [facts[key] for key in ("rows", "cols", "open_cells", "shortest_steps")] == [27, 27, 337, 80]


def test_info_says_how_a_file_was_read(cli, tmp_path):
    (file := tmp_path / "grid.csv").write_text("2,1,3\n")
    assert "--legend" in cli("maze", "info", file).err
    out = cli("maze", "info", file, "--legend", "start=2,goal=3").out
    assert "no path" in out
    assert "1 is read as a wall" in out


def test_a_scenario_finds_its_map(cli, tmp_path):
    (file := tmp_path / "a.scen").write_text("version 1\n0 a.map 3 1 0 0 1 0 1\n0 a.map 3 1 0 0 2 0 2\n")
    assert "a.map" in cli("maze", "info", file).err
    (tmp_path / "a.map").write_text("height 1\nwidth 3\nmap\n...\n")
    assert cli("maze", "info", file, "--scenario", 2, "--json").json["shortest_steps"] == 2


def test_solve_says_when_a_value_is_too_small_to_hold(cli, tmp_path):
    (file := tmp_path / "long.txt").write_text("S" + "." * 400 + "G")
    assert "rounds to 0" in cli("maze", "solve", file, "--gamma", 0.1, "--json").json["notes"][0]


def test_solve(cli):
    assert cli("maze", "solve", "corridor", "--gamma", 0.5, "--json").json["start_value"] == 0.5**10
    assert "S→→→→→→→→→→G" in cli("maze", "solve", "corridor").out


@pytest.mark.parametrize(
    ("maze", "policy", "top_row"),
    [
        ("gridworld-5x5", "random", [3.3, 8.8, 4.4, 5.3, 1.5]),
        ("gridworld-5x5", "optimal", [22.0, 24.4, 22.0, 19.4, 17.5]),
        ("gridworld-4x4", "random", [0, -14, -20, -22]),
    ],
)
def test_solve_gives_the_books_values(cli, maze, policy, top_row):
    report = cli("maze", "solve", maze, "--policy", policy, "--json").json
    assert report["values"][0] == pytest.approx(top_row, abs=0.05)
    assert (report["start_value"], report["notes"]) == (report["values"][-1][0], [])


def test_solve_gives_null_where_there_is_no_value(cli, tmp_path):
    (file := tmp_path / "a.txt").write_text('FABL maze 1\nrules: {"step_reward": -1}\nCS.G#.')
    report = cli("maze", "solve", file, "--gamma", 1, "--json").json
    assert report["values"] == [[None, 0, 1, 0, None, None]]
    assert "C 0 1 0 # −∞" in " ".join(cli("maze", "solve", file, "--gamma", 1).out.split())
    file.write_text("\n".join(["S" + "." * 199, *["." * 200] * 198, "." * 199 + "G"]))
    report = cli("maze", "solve", file, "--policy", "random", "--json").json
    assert (report["values"], report["converged"]) == (None, False)
    assert "too large" in report["notes"][0]


def test_solve_says_when_values_diverge(cli, tmp_path):
    (file := tmp_path / "a.txt").write_text('FABL maze 1\nrules: {"step_reward": -1}\nS.#G')
    report = cli("maze", "solve", file, "--gamma", 1, "--json").json
    assert (report["start_value"], report["converged"]) == (None, False)


def test_generate_prints_what_it_would_save(cli, tmp_path):
    cli("maze", "generate", tmp_path / "a.txt", "--seed", 3, "--thin")
    assert cli("maze", "generate", "--seed", 3, "--thin").out == (tmp_path / "a.txt").read_text("utf-8")


@pytest.mark.parametrize("command", [("generate",), ("convert", "cliff")])
def test_a_file_is_replaced_only_by_force(cli, tmp_path, command):
    (file := tmp_path / "mine.txt").write_text("SG")
    assert "--force" in cli("maze", *command, file).err
    assert file.read_text() == "SG"
    assert cli("maze", *command, file, "--force").code == 0
    assert load_maze(file).size > 2


def test_convert_says_what_it_lost(cli, tmp_path):
    assert "rules" in cli("maze", "convert", "cliff", tmp_path / "a.png").out
    assert load_maze(tmp_path / "a.png").grid == load_maze("cliff").grid
    assert "txt, csv or png" in cli("maze", "convert", "cliff", tmp_path / "a.jpg").err


def test_list(cli):
    assert {"cliff", "paper-multi"} < {maze["id"] for maze in cli("maze", "list", "--json").json["mazes"]}


def test_a_misspelt_setting_gets_a_note(cli, tmp_path):
    file = tmp_path / "typed.txt"
    file.write_text('settings: {"all": {"gama": 0.5, "alpha": 1}, "sarsa": {"n": 2}, "sarso": {"alpha": 1}}\nS.G')
    assert cli("maze", "info", file, "--json").json["notes"] == [
        "It sets 'gama', which no built-in learner has.",
        "It sets 'n', which 'sarsa' does not have.",
        "It has settings for 'sarso', but no built-in learner has that name.",
    ]
