"""The command line that runs a plan."""

from fabl.experiments.plans import Compare, Paper, Plan, Sweep, panes_of, spelt
from fabl.homework.agent import OwnRule
from fabl.learning.catalogue import learner_named
from fabl.maze.bundled import bundled_mazes
from fabl.race.recipe import Pane


def command_for(plan: Plan) -> str:
    """It reads alike in any shell. A maze that is not bundled travels in the exported JSON."""
    words = ["fabl", plan.kind]
    if isinstance(plan, Compare | Sweep):
        name = next((name for name, maze in bundled_mazes().items() if maze == plan.maze), None)
        if name is None:
            return " ".join([f"fabl rerun {plan.kind}.json", *_own_files(plan)])
        words.append(name)
    if isinstance(plan, Sweep):
        words += ["--algo", _learner(plan.learner)]
        words += [f"--vary {axis.setting}={','.join(map(spelt, axis.values))}" for axis in plan.axes]
    elif not isinstance(plan, Paper):
        words += [f"--algo {_learner(pane)}" for pane in plan.learners]
    words += _own_files(plan)
    fields = type(plan).model_fields
    for flag in ("score", "generator", "sizes", "loops", "trials", "episodes", "seed", "budget", "average"):
        if flag in fields and (value := getattr(plan, flag)) != fields[flag].default:
            words += [f"--{flag}", ",".join(map(spelt, value if isinstance(value, tuple) else [value]))]
    return " ".join(words)


def _own_files(plan: Plan) -> list[str]:
    rows = [learner_named(pane.learner) for pane in panes_of(plan)]
    files = dict.fromkeys(row.label for row in rows if isinstance(row.rule, OwnRule))
    return [f'--learner "{file}"' for file in files]


def _learner(pane: Pane) -> str:
    settings = ",".join(f"{name}={spelt(value)}" for name, value in pane.without_defaults().settings.items())
    return f"{pane.learner}:{settings}" if settings else pane.learner
