import base64
import io
import re
import xml.etree.ElementTree as xml

import av
import numpy as np
import pytest
from PIL import Image, ImageFilter, ImageSequence
from playwright.sync_api import expect

from browser.driver import RacePage, violations
from browser.relay import Relay
from browser.slide_driver import choose, export
from fabl import load_maze
from fabl.maze.generators import Blueprint, generate

RENDER = """async (svg) => {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" })) });
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width: image.width, height: image.height });
  canvas.getContext("2d").drawImage(image, 0, 0);
  return canvas.toDataURL().split(",")[1];
}"""
PLAIN_SVG = {"svg", "g", "defs", "clipPath", "linearGradient", "stop", "path", "rect", "text"}
RUN = "[race.frame.moment, race.frame.furthest, race.changes, race.curves, race.planes.map(({ heat }) => [...heat])]"
SMALL = {"width": 640, "height": 360}
# Edges differ a little, and a video has colour at half its size. One step of a race makes a difference of over 80.
ALIKE = 45


def go_to(race, step):
    run = {"recipe": race.state("({ ...race.opening, changes: race.changes })"), "moment": [step] * 3}
    race.page.evaluate("async (run) => (await import('./static/js/pages/race/actions.js')).openRun(run)", run)
    race.settle()


def picture(race, **choices):
    return Image.open(export(race, format="png", **choices).path()).convert("RGB")


def drawing(race, **choices):
    return export(race, format="svg", **choices).path().read_text("utf-8")


def texts_of(svg):
    return [element.text for element in xml.fromstring(svg).findall(".//{*}text")]


def tags_of(svg):
    return {element.tag.split("}")[1] for element in xml.fromstring(svg).iter()}


def difference(one, other):
    """The most that any small patch differs by, out of 255."""
    one, other = (np.asarray(image.convert("RGB").filter(ImageFilter.BoxBlur(2)), int) for image in (one, other))
    return np.abs(one - other).max()


def rendered(race, svg):
    return Image.open(io.BytesIO(base64.b64decode(race.page.evaluate(RENDER, svg))))


@pytest.mark.parametrize(
    ("maze", "learners", "view", "choices"),
    [
        ("loops", ["q-learning", "monte-carlo", ("fabl", {"backtrack": True})], {}, {}),
        ("frozen-lake-4x4", ["sarsa", "value-iteration"], {"fill": "wedges", "truth": True}, {"theme": "dark"}),
        ("cliff", ["q-learning"], {"measure": "reward", "camera": {"zoom": 2, "row": 2, "col": 3}}, {"width": 900}),
    ],
)
def test_the_svg_is_the_png_in_plain_shapes_and_text(race, maze, learners, view, choices):
    race.open(load_maze(maze).model_dump(), learners, view, moment=[3000] * len(learners))
    png, svg = picture(race, **choices), drawing(race)
    assert png.size == (choices.get("width", 1280), 720)
    assert png.getpixel((0, 0)) == ((0x19, 0x1D, 0x26) if "theme" in choices else (255, 255, 255))
    assert difference(rendered(race, svg), png) < ALIKE
    assert tags_of(svg) <= PLAIN_SVG
    assert set(race.statuses) <= set(texts_of(svg))
    assert race.theme_colour("card") == (255, 255, 255)


def test_a_huge_maze_gives_a_small_svg(race):
    race.open(generate(Blueprint(rows=501, cols=501, loops=0.1)).model_dump(), ["fabl"], moment=[200_000])
    svg = drawing(race)
    assert len(svg) < 1e6
    assert difference(rendered(race, svg), picture(race)) < ALIKE


def test_a_phone_gets_the_same_slide_and_peoples_words_stay_text(new_page, server):
    words, slides = '<b>"A" & B</b></text><script>x()</script>', []
    for options in ({}, {"viewport": {"width": 390, "height": 720}, "device_scale_factor": 3, "color_scheme": "dark"}):
        race = RacePage(new_page(**options), server.url)
        race.open({**load_maze("loops").model_dump(), "name": "<i>"}, [("q-learning", {"alpha": 0.25})], moment=[9000])
        slides.append(drawing(race, theme="light", title=f"{words}\x07"))
        assert violations(race.page, "#slide-dialog") == []
    assert slides[0] == slides[1]
    assert tags_of(slides[0]) <= PLAIN_SVG
    texts = texts_of(slides[0])
    assert {f"{words} ", "Q-learning", "<i> · seed 1 · step 9,000", "unvisited", "first goal"} <= set(texts)
    assert any("α 0.25" in text for text in texts)
    assert sum(bool(re.fullmatch(r"0?\.\d+", text)) for text in texts) > 5
    assert "α" not in drawing(race, shows="curve")
    assert "per episode" not in drawing(race, shows="panes")


def test_a_slide_says_which_race_it_shows(race):
    maze = {"name": "Room", "grid": ["S....", ".#...", "....G"]}
    race.open(maze, moment=[100] * 3)
    race.drag((1, 2), (1, 3))
    assert "Room (edited) · seed 1 · step 100" in texts_of(drawing(race))
    race.keys("Escape", ",")
    assert "Room · seed 1 · step 99" in texts_of(drawing(race))

    race.open(maze, view={"clock": "episodes"})
    race.press("Episode")
    race.press("Episode")
    assert "Room · seed 1 · episode 2" in texts_of(drawing(race))
    assert export(race).suggested_filename.endswith("-episode-2.svg")

    race.open(maze)
    race.choose("Drive", "Drive by hand")
    race.keys("ArrowRight")
    assert "A person chooses the moves." in texts_of(drawing(race))


def test_a_slide_has_no_empty_curve_and_no_axis_with_one_label(race):
    race.open(load_maze("loops").model_dump(), ["value-iteration"], moment=[200])
    assert "no curve here" in choose(race, shows="curve")
    assert drawing(race, shows="both") == drawing(race, shows="panes")
    race.open(load_maze("loops").model_dump(), ["fabl"], moment=[10])
    assert "against steps taken|30|100|0|" in "|".join(texts_of(drawing(race, shows="curve")))


def video_frames(path):
    with av.open(path) as file:
        (stream,) = file.streams
        codec = stream.codec_context
        assert (codec.name, codec.pix_fmt, codec.profile) == ("h264", "yuv420p", "Constrained Baseline")
        assert (file.metadata["major_brand"], stream.average_rate, file.duration) == ("mp42", 25, 4_000_000)
        frames = [frame.to_image() for frame in file.decode(stream)]
    data = path.read_bytes()
    assert (data.index(b"moov") < data.index(b"mdat"), b"moof" in data, len(frames)) == (True, False, 100)
    return frames


def last_frame(download):
    gif = Image.open(download.path())
    gif.seek(gif.n_frames - 1)
    return gif


def gif_frames(path):
    frames = [frame.copy() for frame in ImageSequence.Iterator(Image.open(path))]
    assert [frame.info["duration"] for frame in frames] == [100] * 19 + [2100]
    return frames


@pytest.mark.parametrize(("kind", "frames_of"), [("mp4", video_frames), ("gif", gif_frames)])
def test_a_film_shows_an_edit_and_ends_at_the_races_last_moment(race, kind, frames_of):
    race.open("S..../.#.../....G", moment=[100] * 3)
    stills = {}
    race.drag((1, 2), (1, 3))
    for step in (899, 900):
        go_to(race, step)
        stills[step] = picture(race, shows="panes", **SMALL)
        race.keys("Escape")
    assert race.grid == "S..../.###./....G"
    before = race.state(RUN)

    film = export(race, format=kind, from_=50, seconds=2)
    assert film.suggested_filename == f"maze-edited-steps-50-to-900.{kind}"
    frames = frames_of(film.path())
    assert difference(frames[-1], stills[900]) < ALIKE < 80 < difference(frames[-1], stills[899])
    assert race.state(RUN) == before

    race.keys("Escape")
    race.open("S..../.#.../....G", moment=[50] * 3)
    assert difference(frames[0], picture(race)) < ALIKE


@pytest.mark.both_ends
def test_a_race_that_has_not_begun_is_filmed_until_all_have_routes(race):
    assert choose(race, format="gif", **SMALL) == ""
    end = int(race.page.input_value("#slide-dialog [name=to]"))
    last = last_frame(export(race, seconds=1))
    assert race.moment == [0, 0, 0]
    assert re.fullmatch(r"This race ends at step [\d,]+, so the film ends there\.", choose(race, to=10**8))
    assert "nothing to film" in choose(race, from_=10**7)
    race.keys("Escape")
    go_to(race, end)
    routes = race.state("race.frame.panes.map(({ firsts }) => firsts.route[1])")
    assert max(routes) < end < 1.5 * max(routes)
    assert difference(last, picture(race)) < ALIKE


@pytest.mark.parametrize("clock", ["steps", "episodes"])
def test_a_film_of_a_rewound_race_ends_where_each_pane_stands(race, clock):
    race.open("S..../.#.../....G", view={"clock": clock}, moment=[900] * 3)
    race.keys("PageUp", ",")
    assert len(set(race.moment)) > 1
    last = last_frame(export(race, format="gif", seconds=1, **SMALL))
    assert difference(last, picture(race)) < ALIKE


def test_what_cannot_be_made_is_refused_in_plain_words(race):
    race.open("S..G", moment=[50] * 3)
    usual = {"format": "mp4", **SMALL, "from_": 0, "to": 50, "seconds": 1}
    for choices, words in [
        ({"width": 5000}, "from 320 to 4,096"),
        ({"width": 1200}, "3 times"),
        ({"width": 641}, "must be even"),
        ({"width": 2000, "height": 1080}, "1920 × 1080"),
        ({"seconds": 61}, "from 1 to 60"),
        ({"from_": 50}, "“To” must be larger"),
        ({"to": ""}, "whole numbers"),
    ]:
        assert words in choose(race, **usual | choices)
    race.page.click("#slide-save")
    expect(race.page.locator("#slide-status.problem")).to_contain_text("whole numbers")
    race.page.evaluate("delete window.VideoEncoder")
    assert "Save a GIF" in choose(race, **usual)
    race.page.evaluate("Object.defineProperty(window, 'isSecureContext', { value: false })")
    assert "https" in choose(race, seconds=2)
    assert choose(race, format="gif") == ""


@pytest.mark.server_only
def test_cancel_a_reload_and_a_lost_server_lose_nothing(page, server, console_errors):
    saved = []
    page.on("download", lambda download: saved.append(download.suggested_filename))
    with Relay(server.port) as relay:
        race, status = RacePage(page, relay.url), page.locator("#slide-status")
        race.open("S..../....G", moment=[5000] * 3)
        before = race.state(RUN)

        def begin():
            page.dblclick("#slide-save")
            page.wait_for_selector("#slide-dialog progress[value]")

        choose(race, format="mp4", seconds=60, title="Mine")
        begin()
        race.press("Cancel")
        expect(status).to_have_text("Cancelled. Nothing was saved.")
        begin()
        page.reload()
        expect(page.locator("#notices")).to_contain_text("before your film was ready")
        race.wait_until(lambda: race.state("race?.frame.time"))
        choose(race, format="gif")
        assert page.input_value("#slide-dialog [name=title]") == "Mine"
        begin()
        relay.cut()
        expect(status).to_contain_text("The server cannot be reached")
        assert picture(race).size == (1280, 720)
        relay.mend(server.port)
        expect(page.locator("#notices")).not_to_contain_text("Reconnecting")
        race.settle()
        assert (race.state(RUN), saved) == (before, ["race-step-5000.png"])
        console_errors[:] = [error for error in console_errors if not re.search("WebSocket|ERR_", error)]


def test_a_link_that_opens_behind_the_dialog_ends_the_film(race):
    page = race.page
    race.open("S..../....G", moment=[5000] * 3)
    choose(race, format="gif", seconds=60, **SMALL)
    page.click("#slide-save")
    page.wait_for_selector("#slide-dialog progress[value]")
    page.evaluate("location.hash = 'lesson=delayed-reward'")
    expect(page.locator("#notices")).to_contain_text("Another race was opened before your film was ready")
    assert choose(race, format="png") == ""
    expect(page.locator("#slide-save")).to_be_visible()


def test_a_phone_on_its_side_shows_the_preview_and_save(new_page, server):
    race = RacePage(new_page(viewport={"width": 740, "height": 340}, has_touch=True), server.url)
    choose(race)
    for part in ("#slide-dialog canvas", "#slide-save"):
        expect(race.page.locator(part)).to_be_in_viewport(ratio=1)
