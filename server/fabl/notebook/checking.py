"""`fabl.check`, for plain functions or for a file."""

from dataclasses import dataclass, field
from pathlib import Path

from fabl.errors import InputError
from fabl.homework.check.checker import check_code
from fabl.homework.check.tasks import task_named
from fabl.homework.check.verdict import Difference, Mark
from fabl.homework.functions import Functions, RuleFunctions
from fabl.homework.marking import Marked, mark_file
from fabl.homework.report import details_text, headline
from fabl.notebook.check_picture import check_html
from fabl.notebook.links import check_link
from fabl.notebook.source import Source, source_of

_KEEPS_VARIABLES = (
    "Your functions change a variable outside them. It keeps its value from one world of the check to the next, "
    "and to the next check. Run its cell again first, or reset it in begin_episode."
)


@dataclass(frozen=True, repr=False)
class CheckResult:
    """It has the keys of `fabl check --json` as its fields, and is true if the rule passed."""

    name: str
    label: str
    passed: bool
    summary: str
    updates: Mark
    choices: Mark
    first_difference: Difference | None
    mistake: str | None
    hint: str | None
    line: int | None
    notes: list[str]
    printed: str
    error: BaseException | None
    """What a plain function raised. Raise it again to see its traceback."""
    _marked: Marked = field(compare=False)
    _source: Source | None = field(compare=False)

    def link(self, site_url: str | None = None) -> str:
        """Opens the step that went wrong: on `site_url`, or else in `fabl serve` on this computer.

        Raises InputError, with the reason, if there is no such step or the page would show other values.
        """
        return check_link(self._marked, self._source, site_url)

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        verdict = self._marked.verdict
        return "\n\n".join([headline(verdict), *details_text(verdict)])

    def _repr_html_(self) -> str:
        return check_html(self._marked)


def check(rule: RuleFunctions | str | Path, name: str, /) -> CheckResult:
    """Check a rule against our learner of that name. The rule is a plain function, a list of them, or a file."""
    if not isinstance(name, str):
        raise InputError('The rule comes first, and then the name of one check: fabl.check(step, "q-learning").')
    task_named(name)
    if isinstance(rule, str | Path):
        if not Path(rule).is_file():
            raise InputError(f"There is no file called {rule}. Give a function, a list of functions, or a .py file.")
        marked = mark_file(Path(rule), name)
        return CheckResult(**marked.verdict, error=None, _marked=marked, _source=None)
    with Functions(rule) as functions:
        source = source_of(functions.by_hook)
        found = check_code(functions.code, name, functions)
    if not found.verdict["passed"] and source_of(functions.by_hook) != source:
        found.verdict["notes"].append(_KEEPS_VARIABLES)
    return CheckResult(**found.verdict, error=functions.error, _marked=Marked(found.verdict, found.run), _source=source)
