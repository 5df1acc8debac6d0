"""What a student is sent, held against a session of their own that shows the same run."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic_core import from_json, to_json

from fabl.classroom import limits
from fabl.classroom.broadcast import FRAME_SECONDS, BroadcastingSession
from fabl.classroom.inspecting import values_alone, with_updates
from fabl.classroom.shared_frames import read_parts
from fabl.classroom.student import StudentView
from fabl.lab.commands import SetView
from fabl.race.curve import COLUMNS
from sessions import PAPER_THREE, Remote, recipe_of

MAZE, EVERY_CELL = "S..#/.#../...G", {"rows": (0, 3), "cols": (0, 4)}


class Lecturer(Remote):
    def __init__(self, maze=MAZE, learners=PAPER_THREE):
        self.now, self.published = 100.0, []
        self.session = BroadcastingSession(lambda _, parts: self.published.append(parts), lambda: self.now)
        self.send("open", recipe=recipe_of(maze, learners, episodes=3000))
        self.send("broadcast", room="CLASS", tab="t" * 16)

    def shared(self):
        self.wait(1, tick=1)
        return read_parts(self.published[-1])


class Student:
    """Folds frames in as the page does."""

    def __init__(self, **view):
        self.view = StudentView(lambda cell, why: with_updates(self.frame, cell, why))
        self.view.look(SetView(**view))

    def see(self, frame):
        self.frame = frame
        self.race, self.planes = self.view.news(frame)
        if "recipe" in self.race:
            self.known, self.changes, self.curves = {}, [], [[] for _ in self.planes]
        self.known |= {name: self.race[name] for name in ("recipe", "world", "cast") if name in self.race}
        if changes := self.race.get("changes"):
            self.changes[changes["keep"] :] = changes["added"]
        for curve, pane, planes in zip(self.curves, self.race["panes"], self.planes, strict=True):
            curve[pane["curve_from"] :] = planes["curve"].reshape(-1, len(COLUMNS)).tolist()
        return self


def as_json(value):
    return from_json(to_json(value, inf_nan_mode="null"))


def alone(student, **view):
    """What a page of its own shows, given only the run that the student's page holds."""
    remote = Remote("SG")
    recipe = student.known["recipe"] | {"changes": student.changes, "episodes": student.race["finish"]}
    remote.send("look", **view)
    remote.send("open", recipe=recipe, moment=student.race["moment"])
    return remote


ACTIONS = st.one_of(
    st.tuples(st.just("steps"), st.sampled_from([1, 7, 200, 9000])),
    st.tuples(st.just("rewind"), st.floats(0, 1)),
    st.tuples(st.just("wall"), st.sampled_from([".", "#"])),
    st.tuples(st.just("alpha"), st.sampled_from([0.2, 0.9])),
    st.tuples(st.just("seed"), st.integers(1, 3)),
)


@given(st.lists(st.tuples(ACTIONS, st.booleans()), max_size=8), st.sets(st.sampled_from(["wedges", "visits"])))
def test_a_student_who_misses_frames_sees_what_a_replay_of_their_run_shows(actions, layers):
    lecturer, view = Lecturer(), {"numbered": EVERY_CELL, "cell": 7, "why": {"pane": 0, "action": 2}}
    lecturer.send("look", layers=layers)
    student = Student(**view).see(lecturer.shared())
    for (kind, value), is_missed in actions:
        if kind == "steps":
            lecturer.steps(value)
            lecturer.send("pause")
        elif kind == "rewind":
            lecturer.send("seek", to=value * lecturer.race.time)
        elif kind == "wall":
            lecturer.change("edit", cells=[(2, value)])
        elif kind == "alpha":
            lecturer.change("tune", pane=0, settings={"alpha": value})
        else:
            lecturer.send("open", recipe=recipe_of(MAZE, seed=value))
        if not is_missed:
            student.see(lecturer.shared())
    student.see(lecturer.shared())

    truth = alone(student, layers=layers, **view)
    assert [agent.values().tobytes() for agent in truth.race.agents] == [
        agent.values().tobytes() for agent in lecturer.race.agents
    ]
    race = as_json(truth.frame["race"])
    for name in ("moment", "furthest", "time", "furthest_time", "applied", "standings"):
        assert student.race[name] == race[name]
    assert [student.known[name] for name in ("world", "cast")] == [race["world"], race["cast"]]
    assert student.curves == [curve.rows.tolist() for curve in truth.race.curves]
    for pane, (seen, wanted) in enumerate(zip(student.race["panes"], race["panes"], strict=True)):
        assert as_json(seen) | {"curve_from": 0} == wanted | {"curve_from": 0}
        for name, plane in truth.planes[pane].items():
            assert name == "curve" or student.planes[pane][name].tobytes() == plane.tobytes(), name


def test_a_student_gets_chances_and_exact_values_without_a_replay():
    lecturer, view = Lecturer(learners=["td-prediction", "actor-critic"]), {"numbered": EVERY_CELL, "cell": 6}
    lecturer.send("look", layers=["truth"])
    lecturer.steps(500)
    lecturer.send("pause")
    student = Student(**view).see(lecturer.shared())
    truth = alone(student, layers=["truth"], **view)
    for pane, inspection in enumerate(values_alone(student.frame, 6, None)):
        assert inspection["details"] == truth.panes[pane]["inspection"]["details"] != {}
        assert student.planes[pane].keys() == truth.planes[pane].keys()
    assert student.planes[0]["exact"].tobytes() == truth.planes[0]["exact"].tobytes()


def test_a_rewound_race_is_sent_as_if_it_had_never_gone_further():
    rewound, fresh = Lecturer(), Lecturer()
    for lecturer in (rewound, fresh):
        lecturer.walk("RR")
    rewound.walk("DDR")
    rewound.change("drive", driver="own")
    rewound.steps(500)
    rewound.change("edit", cells=[(1, "#")])
    rewound.send("seek", to=2)
    assert rewound.panes[2]["firsts"]

    seen, wanted = (Student().see(lecturer.shared()) for lecturer in (rewound, fresh))
    assert seen.changes[-1]["moves"] == "RR"
    assert (seen.race, seen.curves) == (wanted.race, wanted.curves)


def test_while_it_plays_a_students_cell_has_its_values_and_says_when_its_updates_come():
    lecturer = Lecturer()
    lecturer.steps(300)
    lecturer.send("look", cell=7)
    lecturer.send("play")
    frame = lecturer.shared()
    theirs, own = (Student(cell=cell).see(frame).race["panes"][0]["inspection"] for cell in (None, 10))
    assert (theirs["cell"], "note" in theirs) == (7, False)
    assert own["note"] == "Its updates are shown while the race is paused."

    lecturer.send("pause")
    lecturer.send("seek", to=frame.race["time"])
    lecturer.send("look", cell=10)
    facts = ("q", "visits", "final", "final_is_fresh")
    assert [own[name] for name in facts] == [lecturer.panes[0]["inspection"][name] for name in facts]


def test_frames_keep_their_beat_and_the_last_one_is_never_left_out():
    lecturer = Lecturer("S#G")
    lecturer.send("play")
    before = len(lecturer.published)
    lecturer.wait(8)
    assert len(lecturer.published) - before == pytest.approx(8 / FRAME_SECONDS, abs=1)

    lecturer.send("step")
    lecturer.send("step")
    assert lecturer.session.idle_seconds() <= FRAME_SECONDS
    lecturer.send("look", hidden=True)
    assert read_parts(lecturer.published[-1]).moment == lecturer.race.moment


def test_a_maze_past_the_limit_is_named_and_not_sent():
    side = round(limits.MAX_CELLS**0.5)
    lecturer = Lecturer("/".join(["SG" + "." * (side - 1)] + ["." * (side + 1)] * (side - 1)), ["fabl"])
    assert (
        lecturer.shared() == "A class can follow a maze of at most 16,384 cells, so only the projector shows this one."
    )
