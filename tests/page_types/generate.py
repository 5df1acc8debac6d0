"""Writes the types of all that the server and the pages send each other. Run it after any change to a message.

With --check it writes nothing, and fails if the file is out of date.
"""

import importlib
import pkgutil
import sys
from typing import get_args

from fastapi.routing import APIRoute
from typescript import Writer

from fabl.classroom import commands as room_commands
from fabl.classroom.next_change import NextChange
from fabl.data import STATIC
from fabl.experiments.othello.race import ContestResults
from fabl.experiments.plans import Plan
from fabl.experiments.report import Report
from fabl.lab import commands
from fabl.lab.lessons import draft, script
from fabl.lab.library import LibraryEntry
from fabl.lab.othello import watch
from fabl.lab.othello.catalogue import OthelloPage
from fabl.lab.othello.play import Trained
from fabl.lab.othello.scene import Position
from fabl.lab.saved import SavedRun
from fabl.lab.session import SessionFrame
from fabl.maze import formats
from fabl.maze.analysis import Analysis
from fabl.maze.generators import Blueprint
from fabl.maze.model import Maze
from fabl.othello import settings as othello
from fabl.othello.game import Colour
from fabl.othello.trainer import Event
from fabl.race import recipe
from fabl.race.standings import Standings
from fabl.runtime.shared_jobs import JobProgress
from fabl.settings import Settings, Value
from fabl.web import routes
from fabl.web.channel import Malformed
from fabl.web.library import disk_copy
from fabl.web.pages import PageData
from fabl.web.rooms.socket import RoomFrame
from fabl.web.routes.experiments import ExperimentsPage
from fabl.web.routes.lessons import LessonsPage
from fabl.web.routes.mazes import Import
from fabl.web.routes.race import RacePage
from fabl.web.routes.rule import CheckedRule, LoadedRule
from fabl.web.routes.share import Link
from fabl.web.stream import Compiling

FILE = STATIC / "js" / "shared" / "server.d.ts"
COMMAND = ".venv/bin/python tests/page_types/generate.py"

# All that does not go through a route of /api: the pages' data, and the sockets' messages.
FROM_SERVER = (
    PageData,
    RacePage,
    ExperimentsPage,
    OthelloPage,
    LessonsPage,
    SessionFrame,
    RoomFrame,
    watch.WatchFrame,
    Compiling,
    Malformed,
    JobProgress,
)
TO_SERVER = (commands.Command, watch.Command, room_commands.Command)

# What a route's signature does not show, because the route reads or writes the JSON itself.
BODIES = {"api/mazes/analyse": Maze, "api/mazes/generate": Blueprint, "api/mazes/write": Maze}
REPLIES = {
    "api/experiments": Report,
    "api/files/read": Link,
    "api/gif/frame": str,
    "api/lessons/check": draft.CheckedDraft,
    "api/lessons/copy": draft.Draft,
    "api/lessons/read": script.Script,
    "api/mazes/analyse": Analysis,
    "api/mazes/generate": Maze,
    "api/mazes/read": Import,
    "api/othello/race": ContestResults,
    "api/othello/train": Trained,
    "api/othello/turn": list[Position],
    "api/rooms/next-change": NextChange,
    "api/rule/check": CheckedRule,
    "api/rule/load": LoadedRule,
    "api/runs/curves": str,
    "api/runs/q": str,
}

# Names for unions and the like, and for classes whose own names would clash or say too little.
ALIASES = {
    "Change": recipe.Change,
    "Colour": Colour,
    "Controls": SavedRun.model_fields["controls"].annotation,
    "Driver": recipe.Driver,
    "LegendEntry": formats.Entry,
    "LessonScene": script.Scene,
    "LibraryChange": disk_copy.Change,
    "OthelloSettings": othello.Settings,
    "Plan": Plan,
    "RaceCommand": commands.Command,
    "RoomCommand": room_commands.Command,
    "SelfPlayEvent": Event,
    "Settings": Settings,
    "Standings": Standings,
    "Value": Value,
    "WatchCommand": watch.Command,
}

# The fields with defaults that a page leaves out of a model which the server also sends.
OPTIONAL = {
    draft.Draft: ("keys",),
    draft.DraftStep: ("origin", "keys"),
    LibraryEntry: ("source",),
    recipe.Pane: ("chosen",),
    recipe.Recipe: ("version", "changes", "episodes", "styles", "code"),
    SavedRun: ("format", "version", "moment", "furthest", "caption", "controls"),
    **{change: change.model_fields for change in get_args(get_args(recipe.Change)[0])},
}


def page_types():
    writer = Writer(ALIASES, OPTIONAL)
    for hint in (*FROM_SERVER, *TO_SERVER):
        writer.type_of(hint, from_server=hint in FROM_SERVER)
    api = "".join(sorted(_api_line(writer, route) for route in _api_routes()))
    return "\n".join(
        [
            f"// What the server and the pages send each other. Do not edit it: it is written by\n// {COMMAND}\n",
            f"/** By address. A reply of `never` is a file. */\nexport type Api = {{\n{api}}};",
            *writer.declarations(),
            "",
        ]
    )


def _api_routes():
    for module in pkgutil.iter_modules(routes.__path__):
        router = importlib.import_module(f"{routes.__name__}.{module.name}").router
        yield from (route for route in router.routes if isinstance(route, APIRoute) and route.path.startswith("/api/"))


def _api_line(writer, route):
    path = route.path.removeprefix("/")
    body = BODIES.get(path) or next((field.field_info.annotation for field in route.dependant.body_params), None)
    reply = REPLIES.get(path) or route.response_model
    key = f"[path: `{path}?${{string}}`]" if route.dependant.query_params else f'"{path}"'
    sent = writer.type_of(body, from_server=False) if body else "Blob" if "POST" in route.methods else "undefined"
    return f"  {key}: {{ body: {sent}; reply: {writer.type_of(reply, from_server=True) if reply else 'never'} }};\n"


if __name__ == "__main__":
    if sys.argv[1:] != ["--check"]:
        FILE.write_text(page_types(), "utf-8", newline="\n")
    elif FILE.read_text("utf-8") != page_types():
        sys.exit(f"{FILE.name} differs from the server's types. Run this, and commit the result:\n  {COMMAND}")
