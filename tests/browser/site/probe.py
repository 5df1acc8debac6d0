"""Calls every kernel, and digests all that comes out. It runs here, and as one more route in a site's engine."""

import hashlib
import importlib
import json
import pkgutil
import zlib
from itertools import product
from pathlib import Path

import numpy as np
from fastapi import APIRouter
from pydantic_core import to_json

import fabl
from fabl.chance import MAX_SEED
from fabl.lab.commands import SetView
from fabl.lab.gif import gif_frame
from fabl.lab.views.frames import FrameBuilder
from fabl.learning.agent import MAX_STEPS, new_agent
from fabl.learning.catalogue import LEARNERS
from fabl.learning.defaults import resolve
from fabl.learning.log import AT
from fabl.maze.analysis import analyse
from fabl.maze.bundled import bundled_mazes
from fabl.maze.generators import GENERATORS, Blueprint, generate
from fabl.maze.model import Maze, Rules
from fabl.maze.policy import evaluate, greedy_policy
from fabl.maze.solve import solve
from fabl.maze.table import table_of
from fabl.othello import exact, opponents
from fabl.othello.files import from_bytes, to_bytes
from fabl.othello.game import Game
from fabl.othello.settings import METHODS, Settings
from fabl.othello.trainer import Trainer
from fabl.race.race import Race
from fabl.race.recipe import Drive, Edit, Forget, Pane, Recipe, Tune, Walk
from fabl.race.stepper import replay
from fabl.runtime.compiling import Kernel
from fabl.site.browser.kernels import INDEX, name_of

router = APIRouter(prefix="/api/probe")

ROOM = Maze(grid=("S...#...", ".##...#.", "....#...", ".#.##.#.", "...#...G"))
HAZARDS = Maze(
    grid=("S...#..G", ".H....#.", "...H....", ".CCCCC.G"),
    thin=("01000000", "00002000", "00000300", "00000000"),
    rewards=((3, 0.07), (12, -2.5)),
    rules=Rules(step_reward=-0.1, goal_reward=7.3, hole_reward=-3, bump=True),
)
ICE = HAZARDS.model_copy(update={"rules": HAZARDS.rules.model_copy(update={"slip": 0.3})})
GUSTS = ICE.model_copy(
    update={"wind": ((9, "U"), (18, "UU")), "portals": ((16, (6, 0.7)),), "noise": ((1, 0.3),), "policy": ((0, "R"),)}
)
CASES = {
    "plain": (bundled_mazes()["paper-multi"], {}),
    "slipping": (
        ROOM.model_copy(update={"rules": Rules(slip=0.2)}),
        {"epsilon_decay": 0.999, "policy": "optimal", "start_anywhere": True},
    ),
    "softmax": (ROOM, {"exploration": "softmax", "temperature": 0.07, "traces": "accumulating", "lambda": 0.9}),
    "BackTrack": (ROOM, {"backtrack": True, "backtrack_margin": 0.1}),
    "hazards": (HAZARDS, {"initial_value": 1.3, "first_visit": True, "gamma": 1.0}),
    "cut off": (ROOM, {"max_steps": 25, "gamma": 0.01}),
    "all at once": (
        GUSTS,
        {"exploration": "softmax", "temperature": 2, "backtrack": True, "backtrack_order": "oldest"},
    ),
}
_ALL = {"layers": {"wedges", "visits", "truth", "workings"}, "numbered": {"rows": (0, 4), "cols": (1, 6)}}
VIEWS = (SetView(), SetView(**_ALL, scale="log", one_scale=True), SetView(**_ALL, scale="linear"))


@router.post("/digests")
def digests(effort: int = 1) -> dict[str, str]:
    parts = (_races, _eventful_races, _old_agents, _mazes, _gifs, _othello)
    return {name: hashlib.sha256(_bytes(found)).hexdigest() for part in parts for name, found in part(effort)}


@router.post("/uncalled")
def uncalled_kernels() -> list[str]:
    built = json.loads((Path(fabl.__file__).parents[1] / "kernels" / INDEX).read_bytes())
    return sorted(set(built) - {name_of(kernel.function) for kernel in Kernel.all if kernel.loaded})


@router.post("/unimportable")
def unimportable_modules() -> dict[str, str]:
    """With the module that each one lacks."""
    lacking = {}
    for module in pkgutil.walk_packages(fabl.__path__, "fabl.", onerror=lambda _: None):
        try:
            importlib.import_module(module.name)
        except ImportError as error:
            lacking[module.name] = error.name
    return lacking


@router.post("/hold")
def hold(mebibytes: int) -> int:
    return sum(map(len, [np.empty(2**20, np.uint8) for _ in range(mebibytes)]))


def _bytes(value):
    if isinstance(value, np.ndarray):
        if value.dtype.names:  # without its padding
            return _bytes([value[name] for name in value.dtype.names])
        return repr(value.shape).encode() + value.astype(np.int64 if value.dtype.kind == "i" else value.dtype).tobytes()
    if isinstance(value, tuple | list):
        return b"(%b)" % b",".join(map(_bytes, value))
    return value if isinstance(value, bytes) else to_json(value)


def _pane(name, wanted):
    """With those of the settings that it has, each as near as it allows."""
    settings = {}
    for setting in LEARNERS[name].settings:
        if (value := wanted.get(setting.name)) is not None:
            settings[setting.name] = min(max(value, setting.least), setting.most) if setting.kind == "number" else value
    return Pane(learner=name, settings=settings)


def _knowledge(agent):
    return agent.snapshot().arrays, agent.values(), agent.policy()


def _outcomes(title, recipe, steps):
    race = replay(Race(recipe), (steps,) * len(recipe.panes))
    yield f"{title}: knowledge", [_knowledge(agent) for agent in race.agents]
    yield f"{title}: curves", [(curve.rows, curve.marks) for curve in race.curves]
    frames = FrameBuilder(race)
    for number, view in enumerate(VIEWS):
        header, planes = frames.frame(view, close_up=True)
        yield f"{title}: facts {number}", header
        yield f"{title}: pictures {number}", [list(pane.items()) for pane in planes]


def _races(effort):
    for seed, (name, (case, (maze, settings))) in enumerate(product(LEARNERS, CASES.items())):
        recipe = Recipe(maze=maze, panes=(_pane(name, settings),), seed=MAX_SEED - seed)
        yield from _outcomes(f"{name}, {case}", recipe, effort * (200_000 if case == "plain" else 30_000))


def _eventful_races(effort):
    for name in LEARNERS:
        changes = [
            Drive(at=(0, 0), driver="hand"),
            Walk(at=(0, 0), moves="RRLRRD"),
            Drive(at=(6, 6), driver=0),
            Edit(at=(5000, 5000), cells=((2, "#"), (19, "H")), rewards=((16, 0.3),)),
            Tune(at=(7000, 7000), pane=1, settings=_pane(name, {"gamma": 0.8, "alpha": 0.3}).settings),
            Edit(at=(9000, 9000), cells=((2, "."),), rules=Rules(slip=0.1, step_reward=-0.01)),
            Forget(at=(12_000, 12_000), pane=1),
            Drive(at=(15_000, 15_000), driver="own"),
        ]
        recipe = Recipe(maze=ROOM, panes=(Pane(learner="sarsa"), Pane(learner=name)), changes=changes)
        yield from _outcomes(f"{name}, with changes", recipe, effort * 20_000)


def _old_agents(effort):
    """Near the last step, with more updates than 32 bits hold, and with several starts."""
    table = table_of(ICE)._replace(starts=np.array([0, 8, 17], table_of(ICE).starts.dtype))
    table = table._replace(start_chance=np.array([0.2, 0.7, 0.1]))
    for name, learner in LEARNERS.items():
        agent = new_agent(table, learner, resolve(learner, ICE, {}), MAX_SEED)
        if learner.walks:
            agent.log.counts[[AT.steps, AT.updates]] = MAX_STEPS - effort * 10_000, 2**32 - 100
            agent.abandon_episode()
        agent.watch(1, 50)
        yield f"{name}, old", (agent.run(effort * 10_000), _knowledge(agent), agent.notes())


def _mazes(effort):
    mazes = dict(bundled_mazes(), hazards=HAZARDS, ice=ICE)
    for name, thin, seed in product(GENERATORS, (False, True), (2**63 - 1, *range(effort))):
        blueprint = Blueprint(generator=name, rows=21, cols=31, seed=seed, thin=thin, loops=seed % 2 / 5)
        mazes[f"{name}, {thin}, {seed}"] = generate(blueprint)
    for name, maze in mazes.items():
        table = table_of(maze)
        yield f"{name}: maze", (maze, analyse(maze), table)
        for gamma in (0.9, 1.0):
            solution = solve(table, gamma)
            yield f"{name}: solution at {gamma}", solution
            policies = (greedy_policy(solution.q), table.legal.astype(np.uint8))
            yield f"{name}: scores at {gamma}", [evaluate(table, policy, gamma, 10**8) for policy in policies]


def _gifs(effort):
    noise = hashlib.shake_128(b"").digest(4 * 200 * 100 * effort)
    for name, pixels in {"noise": noise, "stripes": bytes(byte // 86 * 127 for byte in noise)}.items():
        yield f"GIF of {name}", gif_frame(zlib.compress(pixels), 200, 100 * effort, 40, first=True)


def _othello(effort):
    kinds = ((4, "table"), (6, "table"), (6, "network"), (8, "table"), (8, "network"))
    for (size, learner), method in product(kinds, METHODS):
        title, settings = f"Othello {size}, {learner}, {method}", Settings.of(size, method, learner=learner)
        trainer = Trainer(settings, MAX_SEED)
        trainer.run(effort * 8000)
        yield f"{title}: events", [trainer.step() for _ in range(100)]
        # It goes on from its file, as if it had made more moves than 32 bits hold.
        agent = from_bytes(to_bytes(trainer.agent))
        agent.moves += 2**32
        Trainer(settings.model_copy(update={"gamma": 0.97, "epsilon": 0.2}), 1, agent).run(effort * 2000)
        yield f"{title}: file", zlib.decompress(to_bytes(agent)[16:])
        scores = (opponents.score_vs_random(agent, 20 * effort), opponents.score_vs_heuristic(agent, 20 * effort))
        yield f"{title}: scores", (scores, size == 4 and opponents.white_win_chance(agent))
        game, values = Game.start(size), []
        while game.turn:
            values.append((agent.values(game), size**2 - sum(game.discs) < 9 and exact.solve(game)))
            game = game.play(agent.choose(game, MAX_SEED))
        yield f"{title}: game", (game.moves, game.discs, values)
    yield "Othello's trees", [exact.perft(size, depth) for size, depth in ((4, 60), (6, 7), (8, 7))]
