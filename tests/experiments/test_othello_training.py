import threading
import tracemalloc
from dataclasses import replace

import pytest

from fabl.experiments.othello.training import TrainingPlan, run_trials, warm_up
from fabl.othello.files import from_bytes, to_bytes
from fabl.othello.settings import MOST_RETURNS, Settings
from fabl.othello.trainer import Trainer
from fabl.runtime.job import Job


@pytest.mark.parametrize("size", [4, 6])
def test_the_number_of_cores_changes_nothing(size):
    def results(workers):
        trials, agent = run_trials(
            Settings.of(size), TrainingPlan(moves=12_000, trials=4, seed=5, games=50), Job(workers)
        )
        return [replace(trial, seconds=0, games_per_second=0) for trial in trials], to_bytes(agent)

    trials, agent = results(1)
    assert (trials, agent) == results(3)
    assert [(trial.seed, trial.moves) for trial in trials] == [(5, 12_000), (6, 12_000), (7, 12_000), (8, 12_000)]


def test_a_run_by_seconds_can_be_repeated_by_moves():
    (timed,), agent = run_trials(Settings.of(6), TrainingPlan(seconds=0.02, games=2), Job())
    _, again = run_trials(Settings.of(6), TrainingPlan(moves=timed.moves, games=2), Job())
    assert to_bytes(again) == to_bytes(agent)


def test_an_interruption_stops_the_other_trials(monkeypatch):
    before, another_is_training = set(threading.enumerate()), threading.Event()

    def interrupt_the_first(settings, seed, agent):
        if seed == 0 and another_is_training.wait():
            raise KeyboardInterrupt
        return Trainer(settings, seed, agent)

    monkeypatch.setattr("fabl.experiments.othello.training.Trainer", interrupt_the_first)
    with pytest.raises(KeyboardInterrupt):
        run_trials(
            Settings.of(8), TrainingPlan(seconds=100, trials=9), Job(2), None, lambda _: another_is_training.set()
        )
    for thread in set(threading.enumerate()) - before:
        thread.join(30)
        assert not thread.is_alive()


def test_the_greediest_settings_keep_to_the_cap_on_memory():
    settings = Settings.of(8, "paper", learner="table", order="oldest", limit=MOST_RETURNS)
    warm_up(settings)
    tracemalloc.start()
    try:
        trainer = Trainer(settings)
        trainer.run(600_000)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 64 * 2**20
    assert trainer.agent.full
    assert len(from_bytes(to_bytes(trainer.agent)).entries()) == 250_000
