import pytest

from fabl.homework.files import own_learners, reload_saved
from own_files import EXAMPLES, saved


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The docs' examples and rule.py are learners for a whole module, which spares starting processes."""
    folder = tmp_path_factory.mktemp("learners")
    files = {**EXAMPLES, "rule.py": EXAMPLES["my_q.py"]}
    with own_learners([saved(folder, name, text) for name, text in files.items()], serving=True):
        yield folder


@pytest.fixture
def rule(folder):
    """Saves new code as the learner own-rule."""

    def save(text):
        saved(folder, "rule.py", text)
        reload_saved(["own-rule"])
        return "own-rule"

    return save
