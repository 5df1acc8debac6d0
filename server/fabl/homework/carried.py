"""The code that a recipe carries. It may be a stranger's, so it runs only where that very text has been allowed.

A server allows none. A browser's engine allows what its own user has asked to run (`site/browser/rules.py`).
"""

from collections.abc import Iterator
from functools import lru_cache

from fabl.errors import InputError
from fabl.homework.learners import learner_of, setting_for
from fabl.homework.messages import Code, Fault, Question, Runner
from fabl.homework.version import Version
from fabl.learning.catalogue import Catalogue
from fabl.learning.learner import Learner
from fabl.race.recipe import OWN_RULE, Recipe, Tune
from fabl.settings import Setting

LABEL = "My own rule"
_SOURCE, _ABOUT = "the code in the editor", "A rule that you write in Python. It runs in your own browser."
_VERSIONS_KEPT = 8


class _Nobody:
    def ask(self, _question: Question) -> Fault:
        return Fault(LABEL, None, "This pane learns nothing until you run the code.", waiting=True)


_NOT_RUN = Version(Code(LABEL, b""), _Nobody(), reports_faults=False)
WAITING = learner_of(_NOT_RUN, OWN_RULE, _SOURCE, _ABOUT)


class CarriedCode:
    def __init__(self) -> None:
        self._runners: dict[str, Runner] = {}
        self.version_of = lru_cache(_VERSIONS_KEPT)(self._load)

    def allow(self, text: str, runner: Runner) -> None:
        self._runners[text] = runner

    def allows(self, text: str | None) -> bool:
        return text in self._runners

    def runner_for(self, text: str) -> Runner:
        if not self.allows(text):
            raise InputError("A rule runs only in your own browser, after you press Run or Check.")
        return self._runners[text]

    def added_to(self, catalogue: Catalogue, recipe: Recipe) -> Catalogue:
        """The catalogue, with the recipe's own rule if it has one."""
        return Catalogue(catalogue | {OWN_RULE: self._learner_for(recipe)}) if recipe.has_own_rule else catalogue

    def _learner_for(self, recipe: Recipe) -> Learner:
        version = self.version_of(recipe.code) if self.allows(recipe.code) else _NOT_RUN
        # Code that is not loaded cannot say which settings it has, and none of the recipe's must be lost.
        return learner_of(version, OWN_RULE, _SOURCE, _ABOUT, () if version.summary else _settings_in(recipe))

    def _load(self, text: str) -> Version:
        return Version(code_of(text), self.runner_for(text), reports_faults=False)


def code_of(text: str) -> Code:
    return Code(LABEL, text.encode())


def _settings_in(recipe: Recipe) -> Iterator[Setting]:
    panes = {index: pane.settings for index, pane in enumerate(recipe.panes) if pane.learner == OWN_RULE}
    tunes = [change.settings for change in recipe.changes if isinstance(change, Tune) and change.pane in panes]
    return (setting_for(name, value) for settings in (*panes.values(), *tunes) for name, value in settings.items())
