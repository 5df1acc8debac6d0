"""The race that the lab opens with, on `loops`. Its own settings compare the learners like for like."""

from fabl.race.recipe import Pane

# At its default γ of 0.5, Monte Carlo's best move after one episode is the final action, so it would walk just as FABL.
_GAMMA = 0.95
PANES = (
    Pane(learner="q-learning", settings={"gamma": _GAMMA}),
    Pane(learner="monte-carlo", settings={"alpha": 0.1, "gamma": _GAMMA}),
    Pane(learner="fabl"),
)
