"""The command line speaks of its own flags and limits."""

import pytest


@pytest.mark.parametrize(
    ("command", "sentence"),
    [
        ("paper --trials 1", "--trials must be a whole number, 2 or more, but it is 1."),
        ("compare loops --trials few", "--trials must be a whole number, but it is 'few'."),
        ("compare loops --cores=0", "--cores must be a whole number from 1 to 1,024, but it is 0."),
        (
            "compare loops --trials 20000",
            "An experiment can have at most 10,000 trials of each learner, but this has 20,000.",
        ),
        (
            "sweep loops --algo sarsa --vary alpha --vary epsilon --trials 10000",
            "An experiment can have at most 100,000 trials in all, but this has 380,000.",
        ),
        ("survey --loops 10,25", "The 1st item in --loops must be a number from 0 to 1, but it is 10."),
        ("run loops --algo fabl --alpha 0,5", "--alpha must be a number, but it is '0,5'."),
        (
            "run loops --algo fabl --max-steps 0",
            "--max-steps must be a whole number from 1 to 1,000,000,000, but it is 0.",
        ),
        (
            "run loops --algo fabl --set max_steps=0",
            "max_steps must be a whole number from 1 to 1,000,000,000, but it is 0.",
        ),
        ("run coridor --algo fabl", "There is no file or bundled maze called coridor. Did you mean 'corridor'?"),
        ("maze generate --cols 600", "--cols must be a whole number from 1 to 512, but it is 600."),
        ("othello train --size 8 --lambda 2", "--lambda must be a number from 0 to 1, but it is 2."),
        ("bench --seconds 1", "--seconds must be a number from 2 to 3,600, but it is 1."),
    ],
)
def test_bad_input_gets_one_plain_line(cli, command, sentence):
    outcome = cli(*command.split())
    assert (outcome.code != 0, outcome.out, outcome.err.strip()) == (True, "", f"fabl: {sentence}")


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("2,0,1\n1,0,3", "such as --legend 'MEANING=2', where MEANING is one of wall, open"),
        ("S.S\n..G", "another meaning with --legend"),
        ("version 1\n0 a.map 3 1 0 0 2 0 2\n", "give it with --map"),
        ("1,1,1\nS,0,G\n1,1,1", "--legend wall=0,open=1 swaps"),
    ],
)
def test_a_maze_that_needs_more_is_told_the_flag(cli, tmp_path, text, advice):
    (tmp_path / "maze").write_text(text)
    outcome = cli("maze", "info", tmp_path / "maze")
    assert advice in outcome.out + outcome.err
