"""What an exported report records of how it was run: every setting, and which code each student's rule had."""

from collections.abc import Mapping, Sequence

from fabl.experiments.contestants import Contestant, value_in_words
from fabl.experiments.plans import OpenPlan, Survey, Sweep
from fabl.experiments.report import Cell, LearnerFile, ResultTable
from fabl.experiments.scores import scoring_of
from fabl.experiments.wording import number
from fabl.maze.generators import GENERATORS
from fabl.settings import Setting, Value


def setup_tables(plan: OpenPlan, contestants: Sequence[Contestant]) -> list[ResultTable]:
    facts = {"Trials": number(plan.trials), "Seeds": _span(plan.seeds), "Episodes": number(plan.episodes)}
    facts |= {"Step budget": number(plan.budget), "Average": plan.average}
    varied = {}
    if isinstance(plan, Sweep):
        facts |= {"Score": scoring_of(plan).label, "New seeds": _span(plan.fresh_seeds)}
        varied = {axis.setting: axis.values for axis in plan.axes}
    if isinstance(plan, Survey):
        facts |= {"Generator": GENERATORS[plan.generator].label, "Sizes": _list(plan.sizes), "Loops": _list(plan.loops)}
    rows = [[Cell(text=name), Cell(text=value)] for name, value in facts.items()]
    trials = ResultTable(title="The trials", head=[Cell(text="Option"), Cell(text="Value")], rows=rows)
    return [trials, settings_table("Every setting", contestants, varied)]


def settings_table(
    title: str, contestants: Sequence[Contestant], varied: Mapping[str, Sequence[Value]] | None = None
) -> ResultTable:
    """A row for each setting and a column for each learner."""
    labels = {setting.name: setting.label for contestant in contestants for setting in contestant.learner.settings}
    columns = [{s.name: _setting_cell(c, s, varied or {}) for s in c.learner.settings} for c in contestants]
    rows = [
        [Cell(text=label, detail=name), *(column.get(name, Cell(text="–")) for column in columns)]
        for name, label in labels.items()
    ]
    head = [Cell(text="Setting"), *(Cell(text=c.label, detail=c.learner.name) for c in contestants)]
    return ResultTable(title=title, head=head, rows=rows)


def learner_files(contestants: Sequence[Contestant]) -> list[LearnerFile]:
    own = dict.fromkeys(contestant.learner for contestant in contestants if contestant.learner.file_sha256)
    return [LearnerFile(learner=learner.name, file=learner.label, sha256=learner.file_sha256) for learner in own]


def _setting_cell(contestant: Contestant, setting: Setting, varied: Mapping[str, Sequence[Value]]) -> Cell:
    settings = contestant.pane.settings
    if setting.name not in settings:
        return Cell(text="fitted", detail="to each maze")
    value = value_in_words(settings[setting.name])
    if setting.name in varied:
        return Cell(text=_list(varied[setting.name]), detail=f"varied; the current value is {value}")
    needed, wanted = setting.needs or ("", None)
    return Cell(text=value, detail="" if wanted in varied.get(needed, [settings.get(needed)]) else "not in use")


def _list(values: Sequence[Value]) -> str:
    return ", ".join(map(value_in_words, values))


def _span(seeds: range) -> str:
    return f"{seeds[0]} to {seeds[-1]}" if len(seeds) > 1 else str(seeds[0])
