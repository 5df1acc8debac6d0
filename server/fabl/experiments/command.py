"""The command line that runs a plan."""

from fabl.experiments.contestants import Contestant
from fabl.experiments.plans import Compare, Paper, Plan, Sweep, spelt
from fabl.maze.bundled import bundled_mazes
from fabl.race.recipe import Pane


def command_for(plan: Plan, contestants: list[Contestant]) -> str:
    """It reads alike in any shell. A maze that is not bundled travels in the exported JSON."""
    words = ["fabl", plan.kind]
    if isinstance(plan, Compare | Sweep):
        name = next((name for name, maze in bundled_mazes().items() if maze == plan.maze), None)
        if name is None:
            return " ".join([f"fabl rerun {plan.kind}.json", *_own_files(contestants)])
        words.append(name)
    if isinstance(plan, Sweep):
        words += ["--algo", _learner(plan.learner)]
        words += [f"--vary {axis.setting}={','.join(map(spelt, axis.values))}" for axis in plan.axes]
    elif not isinstance(plan, Paper):
        words += [f"--algo {_learner(pane)}" for pane in plan.learners]
    words += _own_files(contestants)
    fields = type(plan).model_fields
    for flag in ("score", "generator", "sizes", "loops", "trials", "episodes", "seed", "budget", "average"):
        if flag in fields and (value := getattr(plan, flag)) != fields[flag].default:
            words += [f"--{flag}", ",".join(map(spelt, value if isinstance(value, tuple) else [value]))]
    return " ".join(words)


def _own_files(contestants: list[Contestant]) -> list[str]:
    files = dict.fromkeys(c.learner.label for c in contestants if c.learner.file_version is not None)
    return [f'--learner "{file}"' for file in files]


def _learner(pane: Pane) -> str:
    settings = ",".join(f"{name}={spelt(value)}" for name, value in pane.without_defaults().settings.items())
    return f"{pane.learner}:{settings}" if settings else pane.learner
