"""A server with a course's mazes and lessons, an own learner, and a site for its links."""

import os
import random

import pytest
from playwright.sync_api import expect

from browser.driver import RacePage
from fabl.lab.links import decode_lesson, decode_link
from lab.stored import LESSON_FILE
from own_files import q_learning_that, saved
from servers import Server

SITE = "https://site.example/lab/"
NAME = "<i>Week 1</i>"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    saved(folder, "loops.txt", f"FABL maze 1\nname: {NAME}\n\nS..\n.#G")
    saved(folder, "notes.txt", "Ask about the exam")
    saved(folder, "short.toml", LESSON_FILE)
    saved(folder, "long.toml", f"{LESSON_FILE}\n# {random.Random(1).randbytes(1500).hex()}\n")
    return folder


@pytest.fixture(scope="module")
def course(folder, tmp_path_factory):
    apart = tmp_path_factory.mktemp("server")
    rule = saved(apart, "mine.py", q_learning_that("pass"))
    flags = ("--mazes", folder, "--lessons", folder, "--learner", rule, "--site-url", f"{SITE}index.html")
    with (
        (apart / "log").open("w") as log,
        Server(*flags, env={**os.environ, "FABL_LIBRARY": ""}, stderr=log) as running,
    ):
        yield running.url, apart / "log"


def share(race, controls):
    """The link, and the notes below it."""
    race.press("Share")
    race.page.select_option("#share-controls", controls)
    race.page.wait_for_selector("#share-dialog[aria-busy=false]")
    link, notes = race.page.input_value("#share-link"), race.page.locator(".fields [data-reach]:visible")
    assert f'src="{link}"' in race.page.input_value("#share-frame")
    expect(race.page.locator("#share-code")).to_be_visible()
    said = " ".join(notes.all_inner_texts())
    race.keys("Escape")
    return link, said


@pytest.mark.server_only
def test_a_courses_maze_stands_first_and_goes_whole_into_a_link_to_the_site(page, course):
    url, log = course
    race = RacePage(page, url)
    assert "notes.txt is not offered as a maze" in log.read_text("utf-8")
    assert page.locator("#maze > :first-child[label='This course'] option").all_text_contents() == [NAME]
    page.select_option("#maze", label=NAME)
    race.settle()
    link, said = share(race, "all")
    assert link.startswith(f"{url}#run=")
    assert "does not have your own learner" in said

    page.locator("[data-role=remove]").last.click()
    link, said = share(race, "all")
    assert link.startswith(f"{SITE}#run=")
    assert "still works after this server stops" in said
    assert decode_link(link).recipe.maze.grid == ("S..", ".#G")


@pytest.mark.server_only
def test_a_link_to_the_site_carries_a_courses_lesson_or_says_that_it_does_not(page, course):
    link, said = share(RacePage(page, f"{course[0]}#lesson=course/short"), "lesson")
    assert (link.partition("#")[0], decode_lesson(link)) == (SITE, LESSON_FILE.encode())
    assert "built with this lesson" not in said
    link, said = share(RacePage(page.context.new_page(), f"{course[0]}#lesson=course/long"), "lesson")
    assert link == f"{SITE}#lesson=course/long"
    assert "only if the site was built with this lesson" in said


@pytest.mark.server_only
def test_an_experiment_keeps_its_courses_maze_when_the_file_has_gone(page, course, folder):
    file = saved(folder, "week 2.txt", "S.G")
    page.goto(f"{course[0]}experiments")
    with page.expect_request(lambda request: '"grid":["S.G"]' in (request.post_data or "")):
        page.select_option("#maze", label="week 2")
    page.wait_for_selector("main[aria-busy=false] #tables td")
    expect(page.locator("#maze > :first-child :checked")).to_have_text("week 2")
    file.unlink()
    page.reload()
    expect(page.locator("#maze :checked")).to_have_text("Earlier in this course: week 2")
