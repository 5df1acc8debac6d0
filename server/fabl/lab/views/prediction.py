"""The diagnosis of a pane that predicts: why its error is not known, or does not fall."""

import numpy as np

from fabl.lab.views.findings import EDIT, MOST_CELLS, Diagnosis, found, higher_step_limit, try_learner, tune
from fabl.learning.prediction.predictor import START_ANYWHERE, Predictor, task_of
from fabl.maze.table import CUT_OFF
from fabl.race.setup import Setup

# Cells with no visit are reported after this many episodes, or after this many steps for each cell.
_EPISODES_TO_VISIT, _STEPS_TO_VISIT = 20, 40


def examine_predictor(agent: Predictor, setup: Setup, episodes: int) -> Diagnosis | None:
    """`episodes` are those since it last forgot."""
    if not agent.state.exact.states[0]:
        return _no_exact_values(agent)
    if task_of(agent.settings)[0] == "painted" and not setup.maze.policy:
        text = "This maze has no painted arrows, so it predicts the random policy."
        return found("unpainted", "No policy is painted", text, [], EDIT)
    if agent.settled:
        text = "A whole sweep changed no value, so these are the values of its policy."
        return found("converged", "Its values have converged", text, [])
    if not agent.learner.walks or not episodes:
        return None
    mature = episodes >= _EPISODES_TO_VISIT or agent.log.visits.sum() >= _STEPS_TO_VISIT * agent.state.exact.states[0]
    return _biased(agent, setup) or (_unvisited(agent, setup) if mature else None)


def _no_exact_values(agent: Predictor) -> Diagnosis:
    exact, undiscounted = agent.exact_values(), task_of(agent.settings)[1] == 1
    endless = np.flatnonzero((agent.table.legal != 0) & ~np.isfinite(exact))
    if not undiscounted:
        text = "It would take too long to compute them in this maze. It still learns, but its error is not known."
    elif np.isnan(exact).all():
        text = "At γ 1 its rewards may add up for ever, or the maze is too large. So its error is not known."
        endless = endless[:0]
    else:
        text = "From the marked cells its rewards can go on for ever. At γ 1 they have no sum, so there is no error."
    cells = endless[: MOST_CELLS * undiscounted].tolist()
    remedies = [tune("Lower γ to 0.9", gamma=0.9)] * undiscounted
    return found("no-exact-values", "Exact values are not known", text, cells, *remedies)


def _biased(agent: Predictor, setup: Setup) -> Diagnosis | None:
    progress, limit, endless = agent.progress, agent.behaviour.max_steps, setup.maze.rules.endless
    if agent.learner.timing != "backward" or progress.last_ending != CUT_OFF:
        return None
    # Where γ soon makes later rewards small, only the last few returns of an episode lack anything.
    if task_of(agent.settings)[1] ** (limit / 10) < 0.01:
        return None
    text = f"Its last episode hit the step limit, so they lack the later rewards. The limit is now {limit:,}."
    remedies = [] if endless or setup.driver != "own" else higher_step_limit(agent)
    remedies.append(try_learner("TD prediction", "td-prediction"))
    return found("biased", "Its returns are cut short", text, [], *remedies)


def _unvisited(agent: Predictor, setup: Setup) -> Diagnosis | None:
    cells = np.flatnonzero((agent.table.legal != 0) & (agent.log.visits == 0))
    if not len(cells):
        return None
    text = f"It has never been in {len(cells):,} of {agent.state.exact.states[0]:,} cells. "
    text += "It learns nothing about those, but they count in its error."
    helps = setup.driver == "own" and not agent.settings[START_ANYWHERE.name]
    remedies = [tune(START_ANYWHERE.label, start_anywhere=True)] * helps
    return found("unvisited", "Some cells have no visit", text, cells[:MOST_CELLS].tolist(), *remedies)
