"""What a newcomer sees in the minute after pressing Play."""

import fabl
from fabl.race import first
from sessions import Remote

MAZE = fabl.load_maze("loops")
LEARNERS = [(pane.learner, pane.settings) for pane in first.PANES]


def episodes_to_routes_within_a_minute(seed):
    """By learner. The race is played on the session's own clock, at its first speed and with its wait at the goal."""
    remote = Remote(MAZE, LEARNERS, seed=seed)
    remote.send("play")
    results = remote.wait(60, tick=0.25)["race"]["standings"]["results"]
    return {name: result["episodes"] for (name, _), result in zip(LEARNERS, results, strict=True) if result}


def teaches(seed):
    episodes = episodes_to_routes_within_a_minute(seed)
    return len(set(episodes.values())) == 3 and min(episodes, key=episodes.get) == "fabl"


def test_the_three_get_their_routes_at_different_episodes_within_a_minute_and_fabl_first():
    assert teaches(1)
    # The settings were chosen on seeds up to 200.
    assert sum(map(teaches, range(1001, 1101))) >= 80


def test_both_learners_that_discount_do_so_alike():
    gammas = [pane.completed(MAZE).settings.get("gamma") for pane in first.PANES]
    assert gammas == [0.95, 0.95, None]
