import json
import random
import re

import pytest
from fastapi.testclient import TestClient

from fabl.lab.lessons import course as courses
from fabl.lab.lessons.lesson import bundled_lessons
from fabl.lab.links import MAX_LINK_LENGTH, encode_lesson
from fabl.learning.catalogue import LEARNERS
from fabl.web.app import create_app
from fabl.web.config import Config
from lab.stored import LESSON_FILE

client = TestClient(create_app(), base_url="http://127.0.0.1")


def file_of(fragment):
    return client.post("/api/lessons/file", json={"fragment": fragment})


def test_a_lesson_that_is_too_long_for_a_link_comes_back_as_its_file():
    file = f"{LESSON_FILE}\n# {random.Random(1).randbytes(20_000).hex()}\n".encode()
    assert len(encode_lesson(file)) > MAX_LINK_LENGTH
    assert file_of(encode_lesson(file)).content == file


def test_a_bundled_lesson_comes_by_its_name():
    assert file_of("lesson=cliff").content == bundled_lessons()["cliff"]


def test_each_bundled_lesson_leads_to_the_next_and_the_last_to_othello():
    following = [courses.Course(None).following(file, False, LEARNERS) for file in bundled_lessons().values()]
    assert following == [*list(bundled_lessons())[1:], "othello"]


def test_only_a_lesson_is_given_back():
    assert file_of(encode_lesson(b"<h1>Hello</h1>")).status_code == 400


@pytest.fixture
def course(tmp_path):
    """A server's client. Its folder is `tmp_path`."""
    return TestClient(create_app(Config(lessons=tmp_path)), base_url="http://127.0.0.1")


def write(path, title):
    path.write_text(LESSON_FILE.replace("Every key", title), "utf-8")


def listed(course):
    data = json.loads(re.search(r'id="page-data">(.*?)</script>', course.get("/lessons").text)[1])
    return {card["name"]: card["title"] for card in data["course"]}, {
        file["filename"]: file["cause"] for file in data["bad_files"]
    }


def script_at(course, name):
    return course.post("/api/lessons/read", json={"fragment": f"lesson={name}"}).json()


def test_a_course_is_offered_in_order_by_names_that_ours_cannot_take(course, tmp_path):
    for name, title in {
        "10 Cliff.toml": "Ten",
        "2-Übung_1.fabl.toml": "<i>Two</i>",
        ".#a.toml": "",
        "a.md": "",
    }.items():
        write(tmp_path / name, title)
    cards, bad_files = listed(course)
    assert (list(cards.items()), bad_files) == ([("course/übung-1", "<i>Two</i>"), ("course/cliff", "Ten")], {})
    assert "<i>" not in course.get("/lessons").text
    assert script_at(course, "course/%C3%BCbung-1")["following"] == "course/cliff"
    assert [script_at(course, name)["title"] for name in ("course/cliff", "cliff")] == ["Ten", "The cliff"]
    assert course.get("/lessons/course/cliff.fabl.toml").content == (tmp_path / "10 Cliff.toml").read_bytes()


@pytest.mark.parametrize("name", ["week-1.fabl (1).toml", "week-1(2).fabl.toml", "week-1.fabl-2.toml"])
def test_a_file_that_was_downloaded_again_keeps_its_link(course, tmp_path, name):
    write(tmp_path / name, "Again")
    assert listed(course) == ({"course/week-1": "Again"}, {})


def test_a_bad_file_is_named_and_the_others_still_open(course, tmp_path):
    write(tmp_path / "1-good.toml", "Good")
    write(tmp_path / "2-good.toml", "Twin")
    (tmp_path / "marks.toml").write_text("ann = 70")
    (tmp_path / "late.toml").write_text(LESSON_FILE.replace("40 episodes", "1 episode"), "utf-8")
    assert listed(course) == (
        {"course/good": "Good"},
        {
            "2-good.toml": "Its link would be the same as that of 1-good.toml. Rename one of them.",
            "late.toml": "Step 3: The run is already past 1 episode. They count from its beginning.",
            "marks.toml": "It has no 'format', which must be 'fabl-lesson'.",
        },
    )
    script = script_at(course, "course/good")
    assert (script["title"], script["following"]) == ("Good", None)
    assert course.get("/lessons/course/marks.fabl.toml").status_code == 400


def test_a_subfolder_with_lessons_is_named_but_not_offered(course, tmp_path):
    for name in ("week 2/monday/a.fabl.toml", "pictures/a.png", ".drafts/b.toml"):
        (tmp_path / name).parent.mkdir(parents=True)
        write(tmp_path / name, "Below")
    cause = "The lessons in a subfolder are not offered. Move them into the course's own folder."
    assert listed(course) == ({}, {"week 2/": cause})


def test_files_may_change_while_they_are_served(course, tmp_path):
    for title in ("First", "Second"):
        write(tmp_path / "a.toml", title)
        assert (listed(course), script_at(course, "course/a")["title"]) == (({"course/a": title}, {}), title)
    (tmp_path / "a.toml").unlink()
    tmp_path.rmdir()
    assert listed(course) == ({}, {})
    assert "no lesson called 'course/a'" in script_at(course, "course/a")["error"]


def test_naming_the_next_lesson_runs_no_more_than_it_must(tmp_path, monkeypatch):
    for name in "abde":
        write(tmp_path / f"{name}.toml", name)
    (tmp_path / "c.toml").write_text("bad")
    checked, check = [], courses._card_or_cause
    monkeypatch.setattr(courses, "_card_or_cause", lambda name, *rest: checked.append(name) or check(name, *rest))
    assert courses.Course(tmp_path).following((tmp_path / "b.toml").read_bytes(), True, LEARNERS) == "course/d"
    assert checked == ["course/c", "course/d"]
