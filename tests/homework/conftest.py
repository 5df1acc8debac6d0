from contextlib import closing

import pytest

from fabl.homework.files import LearnerFiles
from fabl.race.trials import run_trial
from own_files import EXAMPLES, saved


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("learners")


@pytest.fixture(scope="module")
def files(folder):
    """The docs' examples and rule.py are learners for a whole module, which spares starting processes."""
    texts = {**EXAMPLES, "rule.py": EXAMPLES["my_q.py"]}
    with closing(LearnerFiles([saved(folder, name, text) for name, text in texts.items()], serving=True)) as files:
        yield files


@pytest.fixture
def rule(folder, files):
    """Saves new code as the learner own-rule."""

    def save(text):
        saved(folder, "rule.py", text)
        files.catalogue(["own-rule"])
        return "own-rule"

    return save


@pytest.fixture
def train(files):
    """As `fabl.train`, and it knows the files too."""

    def train(maze, name, episodes, seed=1, **settings):
        return run_trial(maze, files.catalogue()[name], settings, episodes, seed)

    return train
