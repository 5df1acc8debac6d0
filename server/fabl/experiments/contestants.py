"""The learners of an experiment as its reader tells them apart: by a label, a colour and a dash."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from fabl.experiments.plans import spelt
from fabl.learning.catalogue import Catalogue
from fabl.learning.learner import Learner
from fabl.maze.model import Maze
from fabl.palette import line_styles
from fabl.race.judge import has_other_rewards
from fabl.race.recipe import Pane
from fabl.settings import Setting, Value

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


def caveats(contestants: Iterable[Contestant], maze: Maze | None = None) -> list[str]:
    """What must be said for a comparison of these to be fair."""
    notes = []
    for contestant in contestants:
        if contestant.learner.caveat:
            notes.append(f"{contestant.learner.label}: {contestant.learner.caveat}")
        if contestant.learner.file_sha256:
            notes.append(f"{contestant.learner.label}: Its SHA-256 hash begins {contestant.learner.file_sha256[:12]}.")
        if contestant.backtracks:
            notes.append(BACKTRACK_NOTE)
        if maze and contestant.learner.values == "confidence" and has_other_rewards(maze):
            notes.append(f"{contestant.learner.label}: It ignores every reward except the goal's.")
    if maze and maze.rules.slip:
        notes.append("A route is traced without slipping, so here a good policy may have none.")
    return list(dict.fromkeys(notes))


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
