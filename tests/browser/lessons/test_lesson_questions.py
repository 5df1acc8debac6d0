"""Every prediction is marked, and none is lost."""

import pytest
from playwright.sync_api import expect

from browser.driver import violations
from browser.lessons.test_lessons import LessonPage
from fabl.lab.links import encode_lesson

QUIZ = """format = "fabl-lesson"
version = 1
title = "Three questions"
maze = "Corridor"
learners = [{ name = "q-learning" }, { name = "fabl" }]

[[steps]]
text = "Who has a route first?"
choices = ["Q-learning", "FABL"]
answer = 2

[[steps]]
until = "5,000 steps"
seconds = 600
text = "Will Q-learning catch up?"
choices = ["Yes", "No"]
answer = 1

[[steps]]
text = "How many routes has a corridor?"
choices = ["One", "Two"]
answer = 1
"""


@pytest.fixture
def quiz(page, server):
    lesson = LessonPage(page, f"{server.url}#{encode_lesson(QUIZ.encode())}")
    lesson.settle()
    return lesson


def test_questions_in_a_row_and_on_the_last_step_are_marked(quiz):
    expect(quiz.part("earlier")).to_be_hidden()
    quiz.keys("1")
    quiz.go_on()
    expect(quiz.part("earlier")).to_have_text("Not this time: you said “Q-learning”, and the answer is “FABL”.")
    expect(quiz.part("verdict")).to_have_text("Predict:")
    assert violations(quiz.page, "#lesson") == []
    quiz.keys("1")
    quiz.go_on()
    expect(quiz.part("earlier")).to_have_text("You were right: “Yes”.")
    quiz.keys("2")
    quiz.press("Show answer")
    expect(quiz.part("verdict")).to_have_text("Not this time:")
    expect(quiz.page.locator("#lesson .right")).to_have_text("✓One")
    expect(quiz.part("place")).to_have_text("Step 3 of 3")
    expect(quiz.part("press")).to_have_text("All lessons")


def test_a_reload_in_mid_play_keeps_the_moment_and_does_not_give_the_answer_away(quiz):
    quiz.keys("2")
    quiz.press("Play")
    quiz.page.wait_for_function("() => history.state.lesson.midway?.[0] > 0")
    quiz.press("Pause")
    moment = quiz.moment
    quiz.page.reload()
    expect(quiz.part("verdict")).to_have_text("Your prediction:")
    quiz.settle()
    assert quiz.moment == moment
    expect(quiz.page.get_by_role("radio", name="FABL")).to_be_checked()
    expect(quiz.part("press")).to_have_text("Play")


def test_back_returns_to_the_step_and_its_predictions(quiz, server):
    page = quiz.page
    quiz.keys("2")
    quiz.go_on()
    quiz.keys("2")
    for way_out in ("Explore", "another lesson", "Lessons"):
        if way_out == "Lessons":
            page.get_by_role("link", name="Lessons").click()
            page.wait_for_url(server.address("lessons"))
        elif way_out == "Explore":
            quiz.press("Explore")
        else:
            page.evaluate("location.hash = 'lesson=cliff'")
            expect(quiz.part("place")).to_contain_text("Step 1 of")
        page.go_back()
        expect(quiz.part("earlier")).to_have_text("You were right: “FABL”.")
        expect(quiz.part("earlier")).to_be_visible()
        expect(page.get_by_role("radio", name="No")).to_be_checked()
        quiz.settle()
        assert quiz.moment == [5000, 5000], way_out


def test_a_double_click_does_not_pass_over_a_question(quiz):
    quiz.go_on()
    quiz.part("press").dblclick()
    quiz.settle()
    expect(quiz.part("place")).to_have_text("Step 3 of 3")
    expect(quiz.part("verdict")).to_have_text("Predict:")
