import random

from fastapi.testclient import TestClient

from fabl.lab.lessons.lesson import bundled_lessons
from fabl.lab.links import MAX_LINK_LENGTH, encode_lesson
from fabl.web.app import create_app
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


def test_only_a_lesson_is_given_back():
    assert file_of(encode_lesson(b"<h1>Hello</h1>")).status_code == 400
