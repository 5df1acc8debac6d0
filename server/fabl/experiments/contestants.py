"""The learners of an experiment as its reader tells them apart: by a label, a colour and a dash."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from fabl.experiments.plans import spelt, task_in_words
from fabl.learning.catalogue import Catalogue
from fabl.learning.learner import Learner
from fabl.learning.prediction.predictor import may_miss_cells, task_of
from fabl.maze.model import Maze
from fabl.maze.prediction import NOTHING_PAINTED
from fabl.palette import line_styles
from fabl.race.judge import has_other_rewards
from fabl.race.recipe import Pane
from fabl.settings import Setting, Value

_JUDGED_BY_CHANCES = "A route takes only its likeliest moves. A return is that of all its chances."
BACKTRACK_NOTE = (
    "BackTrack's returns to a flag cost no steps, which only a simulator allows. Each counts as an episode, "
    "so it may take far fewer steps in all: compare steps, not episodes."
)


@dataclass(frozen=True)
class Contestant:
    pane: Pane
    learner: Learner
    label: str
    letter: str
    """The end of the label, where nothing else tells two apart."""
    tint: str
    dash: int

    @property
    def backtracks(self) -> bool:
        return bool(self.pane.settings.get("backtrack"))


def contestants_of(panes: Sequence[Pane], catalogue: Catalogue) -> list[Contestant]:
    """A second entry of one learner is named by what differs."""
    labels = [_label(pane, catalogue.named(pane.learner), panes) for pane in panes]
    contestants = []
    for index, (pane, style) in enumerate(zip(panes, line_styles(pane.learner for pane in panes), strict=True)):
        label = labels[index]
        letter = chr(ord("A") + labels[:index].count(label)) if labels.count(label) > 1 else ""
        contestants.append(Contestant(pane, catalogue[pane.learner], f"{label} {letter}".strip(), letter, **style))
    return contestants


def caveats(contestants: Sequence[Contestant], maze: Maze | None = None) -> list[str]:
    """What must be said for a comparison of these to be fair."""
    notes = []
    for contestant in contestants:
        if contestant.learner.caveat:
            notes.append(f"{contestant.learner.label}: {contestant.learner.caveat}")
        if contestant.learner.file_sha256:
            notes.append(f"{contestant.learner.label}: Its SHA-256 hash begins {contestant.learner.file_sha256[:12]}.")
        if contestant.backtracks:
            notes.append(BACKTRACK_NOTE)
        if contestant.learner.rule.has_preferences:
            notes.append(f"{contestant.learner.label}: {_JUDGED_BY_CHANCES}")
        notes += _caveats_in(maze, contestant) if maze else []
    if maze and not any(contestant.learner.predicts for contestant in contestants):
        if maze.rules.slip and not maze.rules.endless:
            notes.append("A route is traced without slipping, so here a good policy may have none.")
        if maze.noise:
            notes.append("Rewards are noisy. A policy's return is its exact mean, but an episode's is what was paid.")
    return list(dict.fromkeys(notes))


def _caveats_in(maze: Maze, contestant: Contestant) -> Iterator[str]:
    learner, settings = contestant.learner, contestant.pane.settings
    if learner.predicts:
        task = task_in_words(*task_of(settings))
        yield f"The error is the root mean square of V minus the exact values of {task}, over all non-terminal cells."
        if settings["policy"] == "painted" and not maze.policy:
            yield NOTHING_PAINTED
        elif may_miss_cells(settings):
            yield "Cells to which the policy never leads keep their error, unless “Start anywhere” is on."
    if maze.rules.endless and learner.walks:
        summed = "" if learner.predicts else " Its return while learning is not discounted."
        yield f"The task has no end, so an episode is as many steps of it as the step limit allows.{summed}"
    if maze.rules.endless and learner.values == "confidence":
        yield f"{learner.label}: It learns only when an episode ends at a goal, so it learns nothing here."
    elif maze.rules.endless and learner.rule.needs_trajectory and learner.file_version is None:
        yield f"{learner.label}: Its returns stop at the step limit, so those of an episode's last steps lack rewards."
    elif learner.values == "confidence" and has_other_rewards(maze):
        yield f"{learner.label}: It ignores every reward except the goal's."


def setting_in_words(setting: Setting, value: Value) -> str:
    """Such as "α 0.1" or "planning steps 5"."""
    symbol = setting.label.split()[-1]
    named_by_symbol = len(symbol) == 1 and setting.name != "epsilon_decay"
    return f"{symbol if named_by_symbol else setting.name.replace('_', ' ')} {value_in_words(value)}"


def value_in_words(value: Value) -> str:
    return ("on" if value else "off") if isinstance(value, bool) else spelt(value)


def _label(pane: Pane, learner: Learner, panes: Sequence[Pane]) -> str:
    backtracks = pane.settings.get("backtrack")
    twins = [other for other in panes if (other.learner, other.settings.get("backtrack")) == (pane.learner, backtracks)]
    differences = [
        setting_in_words(setting, pane.settings[setting.name])
        for setting in learner.settings
        if setting.name in pane.settings
        and any(twin.settings.get(setting.name) != pane.settings[setting.name] for twin in twins)
    ]
    return ", ".join([learner.label + (" + BackTrack" if backtracks else ""), *differences])
