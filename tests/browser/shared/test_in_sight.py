"""Everything can be seen and read: on a projector, in a course page's frame, and on an old iPhone."""

import itertools

import pytest

from browser import tours
from browser.driver import RacePage
from fabl import load_maze
from fabl.experiments.plans import Compare
from fabl.experiments.running import run_experiment

TOUCH = {"has_touch": True, "is_mobile": True}
SCREENS = {"computer": [(1280, 720), (1366, 650), (800, 640)], "phone": [(390, 720), (320, 640)]}
# A figure is drawn again a frame or two after its box changes.
REDRAWN = """async () => {
  const isStale = (plot) => plot.clientWidth && plot.layout.width !== plot.clientWidth;
  do for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);
  while ([...document.querySelectorAll(".js-plotly-plot")].some(isStale));
}"""
AS_SAFARI_16 = """{
  const without = (owner, names) => names.split(" ").forEach((name) => delete owner[name]);
  for (const owner of [Map, Object]) without(owner, "groupBy");
  without(Promise, "withResolvers try");
  without(Set.prototype, "union intersection difference symmetricDifference isSubsetOf isSupersetOf isDisjointFrom");
  without(Iterator.prototype, "map filter take drop flatMap reduce toArray forEach some every find");
  without(Element.prototype, "checkVisibility");
  without(HTMLElement.prototype, "popover showPopover hidePopover togglePopover onbeforetoggle");
  without(HTMLButtonElement.prototype, "popoverTargetElement popoverTargetAction");
  without(PointerEvent.prototype, "getCoalescedEvents");
  without(URL, "canParse parse");
  without(window, "Iterator ToggleEvent requestIdleCallback");
}"""


def window(width, height):
    return {"width": width, "height": height}


def box_of(locator):
    box = locator.bounding_box()
    return box["x"], box["y"], box["x"] + box["width"], box["y"] + box["height"]


def overlap(one, other):
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]


@pytest.mark.parametrize("tour", tours.TOURS, ids=lambda tour: tour.__name__)
@pytest.mark.parametrize("device", SCREENS)
def test_no_state_of_a_page_hides_or_shrinks_its_words(new_page, server, device, tour):
    sizes, on_phone = SCREENS[device], device == "phone"
    page = new_page(viewport=window(*sizes[0]), **({**TOUCH, "color_scheme": "dark"} if on_phone else {}))
    if on_phone:
        page.add_init_script(AS_SAFARI_16)
    faults = []
    for state in tour(page, server):
        for width, height in reversed(sizes):
            if "presenting" in state and width < 1000:
                continue
            page.set_viewport_size(window(width, height))
            page.frames[-1].evaluate(REDRAWN)
            faults += [f"{state} at {width}: {fault}" for fault in page.frames[-1].evaluate(tours.OUT_OF_SIGHT)]
    assert not faults, "\n".join(faults)


def test_the_measure_notices_each_kind_of_fault(new_page):
    page = new_page(viewport=window(320, 640), **TOUCH)
    page.set_content("""<meta name="viewport" content="width=device-width"><input type="text" style="font-size: 14px">
        <p style="width: 2em; overflow: auto; white-space: nowrap">Failed and Cut off</p>
        <p style="font-size: 10px">Brush</p><p style="width: 1em">3.8e-5</p>
        <p>Play</p><p style="margin-top: -2.2em">Why</p><p style="width: 400px">Wide</p>""")
    kinds = {fault.split(":")[0] for fault in page.evaluate(tours.OUT_OF_SIGHT)}
    assert kinds == {"iOS zooms", "cut off", "small", "3.8e-5 is broken", 'under "Why"', "widens the page"}


def test_edit_shows_the_whole_maze_and_every_tool_at_once(new_page, server):
    race = RacePage(new_page(**TOUCH), server.url)
    race.open(load_maze("paper-multi").model_dump(mode="json"))
    race.press("Edit")
    for width, height in [(390, 720), (375, 628), (320, 640), (800, 640)]:
        race.page.set_viewport_size(window(width, height))
        race.settle()
        maze, tools = box_of(race.page.locator(".enlarged canvas")), box_of(race.page.locator(".tool-grid"))
        assert min(maze[1], tools[1]) > 0, width
        assert max(maze[3], tools[3]) <= height, width
        assert min(maze[2] - maze[0], maze[3] - maze[1]) >= 200, width
    assert race.page.locator(".tile").first.evaluate("(tile) => parseFloat(getComputedStyle(tile).fontSize)") >= 12


@pytest.mark.parametrize("controls", ["all", "playback"])
def test_the_list_of_updates_leaves_play_and_the_caption_clear_in_a_frame(new_page, server, controls):
    frame = tours.embedded(new_page(viewport=window(800, 640)), server, controls)
    frame.evaluate("scrollTo(0, 0)")
    why = box_of(frame.locator("#why"))
    assert 0 < why[1] < why[3] - 150 < why[3] <= 640
    assert [part for part in ("#play", "#caption") if overlap(why, box_of(frame.locator(part)))] == []


def test_a_phone_names_every_figure_of_a_result(new_page, server):
    page = new_page(viewport=window(390, 720), **TOUCH)
    page.goto(server.address("experiments"))
    page.wait_for_selector("main[aria-busy=false] #tables td")
    cells = page.locator("#tables > table tbody tr").first.locator("td")
    headings = cells.evaluate_all("(cells) => cells.map((cell) => getComputedStyle(cell, '::before').content)")
    assert [heading.strip('"').split("\\a")[0] for heading in headings[-2:]] == ["Failed", "Cut off"]
    assert all(box_of(cell)[2] <= 390 for cell in cells.all())


def test_nothing_moves_when_undo_appears(race):
    script = """() => {
      const boxes = () => [...document.querySelectorAll(".brand, nav a, #share, #help, main")]
        .map((part) => JSON.stringify(part.getBoundingClientRect()));
      return [true, false].map((hidden) => (document.querySelector("#undo-controls").hidden = hidden, boxes()));
    }"""
    for width in (1280, 900, 800, 720, 390, 320):
        race.page.set_viewport_size(window(width, 720))
        race.settle()
        before, after = race.page.evaluate(script)
        assert before == after, width


def test_a_saved_figure_of_eight_learners_keeps_its_title_legend_and_plot_apart(page, server):
    learners = [{"learner": "q-learning", "settings": {"alpha": n / 16, "epsilon": n / 64}} for n in range(1, 9)]
    maze = load_maze("corridor").model_copy(update={"name": "A maze with the longest name " + "that is allowed " * 3})
    report = run_experiment(Compare(maze=maze, learners=learners, trials=2, episodes=5))
    save = "async (it) => (await import('./static/js/shared/figure.js')).saveFigure(it, 'svg', 'figure')"
    page.goto(server.address("experiments"))
    pictures = []
    for chart in (report.charts[0], report.charts[-1]):
        with page.expect_download() as download:
            page.evaluate(save, chart.figure)
        pictures.append(download.value.path().read_text("utf-8"))
    page.goto("about:blank")
    for picture in pictures:
        page.set_content(f"<body style='margin: 0'>{picture}")
        boxes = [box_of(page.locator(part).first) for part in (".gtitle", ".legend .bg", ".gridlayer", ".xtitle")]
        assert page.locator(".legendtext").count() == 8
        assert not any(overlap(*pair) for pair in itertools.combinations(boxes, 2))
        assert all(left >= 0 and top >= 0 and right <= 960 for left, top, right, _ in boxes)
