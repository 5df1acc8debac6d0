"""The study's protocol: equal effort, fresh seeds, and a true charge."""

from collections import Counter

import pytest
from scipy import stats

from fabl.experiments.othello import study as module
from fabl.experiments.othello.study import Study, run_study, score_after
from fabl.othello.opponents import score_vs_heuristic
from fabl.othello.settings import Settings
from fabl.othello.trainer import Trainer
from fabl.runtime.job import Job

STUDY = Study(size=6, moves=3000, candidates=18, tuning_trials=2, trials=9, seed=10, games=200)


@pytest.fixture
def played(monkeypatch):
    """Stands in for training: α and a small limit help, BackTrack gains only when free, and seeds add noise."""
    trials = []

    def score(settings, seed, _study, charged, _job):
        trials.append((settings, charged, seed))
        gain = (-10 if charged else 10) + seed % 3 - settings.limit / 100 if settings.limit else 0
        return 50 + settings.alpha + seed % 7 + gain

    monkeypatch.setattr(module, "score_after", score)
    return trials


def test_every_method_is_tuned_with_the_same_effort(played):
    progress = []
    run_study(STUDY, Job(listener=lambda done, total, _: progress.append((done, total))))
    assert progress[-1] == (len(played), len(played))
    efforts = Counter((settings.method, charged) for settings, charged, seed in played if seed < 18)
    # BackTrack shares its baseline's first round, of 18 candidates on 2 seeds.
    own = 2 * 18 * 2 + 4 * 6
    assert efforts == {(baseline, False): 18 * 2 + own for baseline in ("restart", "restart-backward")} | {
        (method, charged): own for method in ("paper", "improved") for charged in (False, True)
    }


def test_only_the_winners_meet_the_fresh_seeds(played):
    findings = run_study(STUDY, Job())
    sides = [side for finding in findings for side in (finding.baseline, finding.backtrack)]
    expected = {(side.settings, side.charged, seed) for side in sides for seed in range(18, 27)}
    assert Counter(trial for trial in played if trial[2] >= 18) == Counter(expected)
    for side in sides:
        assert len({settings for settings, _ in side.tried}) == len(side.tried)
        assert side.settings == max(side.tried, key=lambda candidate: candidate[1])[0]
        assert Settings.model_validate(side.settings.model_dump()) == side.settings


@pytest.mark.usefixtures("played")
def test_the_gain_is_paired_by_seed():
    findings = run_study(STUDY, Job())
    assert [finding.test.verdict for finding in findings] == ["ahead", "behind"] * 2
    for finding in findings:
        interval = stats.ttest_rel(finding.backtrack.scores, finding.baseline.scores).confidence_interval()
        assert (finding.gain.low, finding.gain.high) == pytest.approx(interval, abs=0.001)
        assert finding.test.adjusted_p == pytest.approx(4 * 2 / 2**9)


@pytest.mark.parametrize("charged", [False, True])
def test_a_trial_stops_at_the_move_that_spends_its_budget(charged):
    settings = Settings.of(6, "paper", margin=0.3, order="newest")
    trainer, spent = Trainer(settings, 5), 0
    while spent < STUDY.moves or trainer.event.kind == "return":
        event = trainer.step()
        spent += len(event.line) * charged if event.kind == "return" else event.kind in ("move", "explore")
    assert (trainer.moves < STUDY.moves / 2) == charged
    assert score_after(settings, 5, STUDY, charged, Job()) == score_vs_heuristic(trainer.agent, 200, 5)
