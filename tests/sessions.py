"""Drives a Session without a socket, on a clock that the test moves."""

from fabl.lab.commands import COMMAND
from fabl.lab.session import Session
from fabl.race.recipe import built_in_catalogue

PAPER_THREE = ("q-learning", "monte-carlo", "fabl")


def recipe_of(maze, learners=PAPER_THREE, **more):
    """A maze is "S.G/..." or a Maze. A learner is a name, or a name and settings."""
    panes = [{"learner": one} if isinstance(one, str) else {"learner": one[0], "settings": one[1]} for one in learners]
    return {"maze": {"grid": maze.split("/")} if isinstance(maze, str) else maze.model_dump(), "panes": panes, **more}


def fingerprint(race):
    """Everything that a pane knows, bit for bit."""
    return [
        (agent.values().tobytes(), *(array.tobytes() for array in agent.snapshot().arrays)) for agent in race.agents
    ]


class Remote:
    def __init__(self, maze, learners=PAPER_THREE, quota=None, files=None, **more):
        self.now = 100.0
        self.session = Session(lambda: self.now, quota, files.catalogue_for if files else built_in_catalogue)
        self.send("open", recipe=recipe_of(maze, learners, **more))

    @property
    def race(self):
        return self.session.race

    def attempt(self, kind, **fields):
        self.session.submit(COMMAND.validate_python({"type": kind, **fields}))
        while self.session.busy:
            self.session.work(1)
        return self.look()

    def send(self, kind, **fields):
        frame = self.attempt(kind, **fields)
        assert frame["refusals"] == []
        return frame

    def look(self):
        self.frame, self.planes = self.session.frame()
        self.panes = self.frame["race"]["panes"] if "race" in self.frame else []
        return self.frame

    def change(self, kind, **fields):
        return self.send("change", change={"kind": kind, **fields})

    def walk(self, moves):
        if self.race.setup.driver != "hand":
            self.change("drive", driver="hand")
        for move in moves:
            self.change("walk", moves=move)

    def wait(self, seconds, tick=0.02):
        for _ in range(round(seconds / tick)):
            self.now += tick
            self.session.work(1)
        return self.look()

    def play_at_full_speed(self):
        self.send("pace", speed=None, clock="steps")
        return self.send("play")

    def steps(self, count):
        while count and (taken := self.session.stepper.advance(count)):
            count -= taken
        return self.look()
