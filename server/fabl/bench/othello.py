"""How well and how fast self-play learns 8 × 8 Othello."""

from statistics import fmean

from fabl.bench.figure import Figure, Figures
from fabl.experiments.othello.training import TrainingPlan, run_trials, warm_up
from fabl.othello.settings import Settings
from fabl.runtime.job import Job

_PLAN = TrainingPlan(seconds=20, trials=5)


def othello() -> Figures:
    warm_up(settings := Settings.of(8))
    trials, _ = run_trials(settings, _PLAN, Job())
    remark = f"mean of {_PLAN.trials} seeds, {_PLAN.seconds:g} s of one core each"
    yield Figure("self-play", fmean(trial.games_per_second or 0 for trial in trials), "games a second", remark)
    for key, opponent in (("score_vs_random", "random moves"), ("score_vs_heuristic", "weighted pieces")):
        yield Figure(f"score against {opponent}", fmean(trial.measures[key] or 0 for trial in trials), "%")
