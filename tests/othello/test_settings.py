import pytest

from fabl.errors import explain
from fabl.lab.othello.catalogue import describe_othello
from fabl.othello.settings import METHODS, SETTINGS, Settings


def test_defaults_follow_the_size_and_the_method():
    assert (Settings.of(4).learner, Settings.of(4).method, Settings.of(4).limit) == ("table", "improved", 64)
    assert (Settings.of(4, "paper").limit, Settings.of(4, "paper").recheck) == (16, False)
    assert (Settings.of(8).learner, Settings.of(8).method, Settings.of(8).limit) == ("network", "restart-backward", 0)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("learner", ["table", "network"])
def test_the_catalogue_gives_a_page_every_default(learner, method):
    defaults = describe_othello()["defaults"][learner][method]
    assert set(defaults) == set(SETTINGS)
    given = {"size": 6, "learner": learner, "method": method}
    assert Settings.model_validate(given).model_dump() == given | defaults


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"size": 10}, "Board must be 4, 6 or 8, but it is 10."),
        ({"method": "best"}, "'restart-backward' or 'improved', but it is 'best'."),
        ({"method": ["paper"]}, "Method must be 'restart'"),
        ({"learner": "network"}, "on 4 × 4 use the table"),
        ({"alpha": 0}, "learning rate must be a number from 0.01 to 1, but it is 0."),
        ({"epsilon": float("nan")}, "must be a number, but it is NaN"),
        ({"limit": 10**30}, "Limit must be a whole number from 0 to 65,000"),
        ({"order": "random"}, "'newest' or 'oldest'"),
        ({"method": "restart", "limit": 4}, "Limit has no effect on restart; it is for paper and improved."),
        ({"method": "paper", "trace": 0.5}, "has no effect on paper"),
        ({"colour": "black"}, "colour"),
    ],
)
def test_bad_settings_name_the_cause(given, message):
    with pytest.raises(ValueError, match="Settings") as refusal:
        Settings.model_validate({"size": 4} | given)
    assert message in explain(refusal.value)
