"""Checks one rule as one task."""

from collections.abc import Mapping
from dataclasses import replace

from fabl.homework.check.choices import CASES, DRAWS, check_choices
from fabl.homework.check.tasks import TASKS, Task, task_named
from fabl.homework.check.updates import UpdateCheck
from fabl.homework.check.verdict import Check, Finding, Mark, Verdict
from fabl.homework.kinds import ONLY_Q
from fabl.homework.messages import Code, Fault, FileSummary, Runner
from fabl.wording import listed

_LAST_LINES_PRINTED, _LONGEST_LINE = 20, 200
_NO_CHOICE = "It has no function choose_action(Q, s, epsilon), which is what this check is about."
_SUMMARIES = {
    "update": "This is not {label} yet: an update is wrong.",
    "choice": "The choice of moves is not ε-greedy yet.",
    "failure": "The rule could not be checked to the end.",
}


def check_code(code: Code, name: str, runner: Runner) -> Check:
    task = task_named(name)
    summary: FileSummary | Fault = runner.ask(code)
    if isinstance(summary, Fault):
        return unloaded(name, summary)
    chooses = "choose_action" in summary.parameters
    if not task.learner and not chooses:
        return _check(task, {"choices": _failure(_NO_CHOICE)}, summary)
    if task.learner and summary.tables != task.tables:
        return _check(task, {"updates": _other_tables(task, summary)}, summary)
    findings: dict[str, Finding | None] = {}
    printed, passed = summary.printed, []
    if task.learner and task.usual:
        findings["updates"], form, more = UpdateCheck(code, summary, runner, task, task.learner, task.usual).run()
        printed += more
        where = f"at all {sum(len(walk.steps) for walk in task.walks):,} steps, in {len(task.walks)} worlds"
        whose = f", {form}: it has that form's values" if form else ": it has our values"
        passed.append(f"This is {task.label}{whose} {where}.")
    if chooses:
        findings["choices"], more = check_choices(code, runner)
        printed += more
        passed.append(f"Its choice of moves is ε-greedy, ties included, in {len(CASES) * DRAWS:,} draws.")
    return _check(task, findings, summary, printed, " ".join(passed))


def unloaded(name: str, fault: Fault) -> Check:
    """The result for a file that cannot be read or run."""
    task = task_named(name)
    findings = {"updates" if task.learner else "choices": _failure(fault.text_without_file, fault.line)}
    return _check(task, findings, None, fault.printed)


def _other_tables(task: Task, summary: FileSummary) -> Finding:
    text = f"{task.label} learns {listed(task.tables)}, so that is what your functions must ask for."
    suited = [other.label for other in TASKS.values() if other.tables == summary.tables]
    advice = task.asks if summary.tables == ONLY_Q else f"Such a rule can be checked as {listed(suited, 'or')}."
    return replace(_failure(f"{text} They ask for {listed(summary.tables)}. {advice}"), mistake="other-tables")


def _failure(hint: str, line: int | None = None) -> Finding:
    return Finding({"kind": "failure", "situation": "No step was checked."}, hint, line=line)


def _notes(summary: FileSummary) -> list[str]:
    no_race = [f"It can be checked, but it cannot race. {summary.cannot_rewind}"] if summary.cannot_rewind else []
    return [*summary.notes, *no_race]


def _check(
    task: Task, findings: Mapping[str, Finding | None], summary: FileSummary | None, printed: str = "", praise: str = ""
) -> Check:
    def mark(part: str) -> Mark:
        return "not checked" if part not in findings else "wrong" if findings[part] else "right"

    first = next(filter(None, findings.values()), None)
    verdict = Verdict(
        name=task.name,
        label=task.label,
        passed=first is None,
        summary=_SUMMARIES[first.difference["kind"]].format(label=task.label) if first else praise,
        updates=mark("updates"),
        choices=mark("choices"),
        first_difference=first.difference if first else None,
        mistake=first.mistake if first else None,
        hint=first.hint if first else None,
        line=first.line if first else None,
        notes=_notes(summary) if summary else [],
        printed="\n".join(line[:_LONGEST_LINE] for line in printed.splitlines()[-_LAST_LINES_PRINTED:]),
    )
    return Check(verdict, first.run if first else None)
