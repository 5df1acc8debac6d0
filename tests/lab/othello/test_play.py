"""Training for the page, and the agent's answers."""

import base64

import pytest

from fabl.errors import InputError
from fabl.experiments.othello.training import TrainingPlan, run_trials
from fabl.lab.othello.play import Training, Turn, answer, train
from fabl.othello.files import to_bytes
from fabl.othello.settings import Settings
from fabl.runtime.job import Job, Stopped


@pytest.fixture(scope="module")
def trained():
    return train(Training(settings={"size": 4}, moves=30_000, seed=2), Job())


def test_the_page_trains_the_agent_that_the_command_line_does(trained):
    _, agent = run_trials(Settings.of(4), TrainingPlan(moves=30_000, seed=2), Job())
    assert base64.b64decode(trained["file"]) == to_bytes(agent)


def test_a_loaded_agent_is_whole_and_can_train_on(trained):
    assert train(Training(agent=trained["file"], moves=0), Job())["file"] == trained["file"]
    assert train(Training(agent=trained["file"], moves=500), Job())["moves"] == 30_500


def test_training_tells_its_progress_and_stops_when_asked():
    heard = []
    job = Job(listener=lambda done, total, _: (heard.append((done, total)), job.stop()))
    with pytest.raises(Stopped):
        train(Training(settings={"size": 4}, moves=5_000_000), job)
    ((done, total),) = heard
    assert done < total == 5_000_000


def test_a_trained_white_beats_every_line_of_a_person_and_passes_are_shown(trained):
    results, passes, lines = set(), set(), [[]]
    while lines:
        positions = answer(Turn(agent=trained["file"], moves=lines.pop(), you="black"))
        assert [position["turn"] for position in positions[:-1]] == ["white"] * (len(positions) - 1)
        passes |= {position["passed"] for position in positions}
        results.add(positions[-1]["result"])
        lines += [[*positions[-1]["moves"], move] for move in positions[-1]["values"]]
    assert results == {None, "white"}
    assert "black" in passes


def test_bad_requests_name_their_cause(trained):
    with pytest.raises(InputError, match="Black cannot play 'a1'"):
        answer(Turn(agent=trained["file"], moves=["a1"], you="black"))
    with pytest.raises(InputError, match="cut short"):
        train(Training(agent=trained["file"][:400], moves=0), Job())
    with pytest.raises(InputError, match="needs settings"):
        train(Training(moves=5), Job())
    with pytest.raises(InputError, match="is a table for 4 × 4"):
        train(Training(agent=trained["file"], settings={"size": 6}, moves=5), Job())
