"""What only a static site has: engines in Web Workers, which load, compute, stop and die beside the page."""

import re

import pytest
from playwright.sync_api import expect

from browser.driver import RacePage
from browser.tours import press
from lab.stored import WALKED_LINK

ARCHIVES = re.compile(r"/engine/.*\.bin")
NEVER_REVOKE = "() => void (URL.revokeObjectURL = () => {})"
DIE_AT_A_REQUEST = """() => addEventListener("message", ({data}) => {
    if (data.scope?.type === "http") throw new Error("A planted fault");
})"""


@pytest.fixture
def page(new_page):
    """With no service worker, which would answer before a test's routes."""
    return new_page()


@pytest.fixture
def workers(page):
    """Every one that the page has ever started."""
    started = []
    page.on("worker", lambda worker: started.append(worker))
    return started


def enter(page, label, value):
    page.locator("input:visible").and_(page.get_by_label(label, exact=True)).fill(str(value))
    page.keyboard.press("Enter")


def start_a_long_experiment(page, seed):
    enter(page, "Seed", seed)
    enter(page, "Trials", 1500)
    expect(page.locator("#results:not(.stale) #command")).to_contain_text(re.compile(f"(?=.*1500)(?=.*--seed {seed})"))
    expect(page.locator("#progress-label")).to_contain_text("of 4,500")


def finish_a_short_experiment(page, trials):
    enter(page, "Trials", trials)
    expect(page.locator("main[aria-busy=false] #tables")).to_contain_text(f"0 of {trials}")


def test_an_engine_serves_plan_after_plan_and_is_ended_only_if_it_will_not_stop(page, site, workers):
    held = []
    page.context.route(ARCHIVES, lambda route: held.append(route))
    page.goto(site.address("experiments"))
    expect(page.locator("#notices")).to_contain_text(re.compile(r"Loading the lab \(\d+ MB\)"))
    bar = page.locator("#cancel").bounding_box()
    assert bar["y"] + bar["height"] <= page.locator("#notices > *").bounding_box()["y"]
    press(page, "Cancel")
    expect(page.locator("#answer")).to_have_text("Cancelled.")
    expect(page.locator("#notices > *")).to_have_count(0)
    # At ε 1, each of Q-learning's trials takes millions of steps.
    press(page, "Settings of Q-learning")
    enter(page, "Exploration ε", 1)
    expect(page.locator("#notices progress")).to_be_visible()
    assert held
    page.context.unroute(ARCHIVES)

    start_a_long_experiment(page, seed=2)
    start_a_long_experiment(page, seed=3)
    press(page, "Cancel")
    expect(page.locator("#answer")).to_have_text("Cancelled. These are the trials so far.")
    # A worker does one thing at a time, so the long job is over.
    finish_a_short_experiment(page, 2)
    assert page.workers == workers == workers[:1]

    page.evaluate(NEVER_REVOKE)
    start_a_long_experiment(page, seed=4)
    # Meanwhile, a second engine makes a link.
    page.evaluate("() => void (window.open = (address) => (window.opened = address))")
    page.get_by_role("combobox", name="Trial", exact=True).select_option(index=1)
    press(page, "Open in the race")
    page.wait_for_function("() => window.opened?.startsWith('./#run=')")
    with workers[0].expect_event("close"):
        press(page, "Cancel")
    finish_a_short_experiment(page, 3)
    assert page.workers == workers[1:] == workers[-1:]
    expect(page.locator("#notices > *")).to_have_count(0)


def test_othello_is_watched_while_it_races_and_trains_and_one_spare_engine_stays(page, site, workers):
    parts, discs = page.locator("#parts"), page.locator("#watch-board .disc:not(.gone)")
    page.goto(site.address("othello#race"))
    page.get_by_label("Moves each").select_option("1000000")
    page.locator("[name=seeds]").fill("20")
    press(page, "Start the race")
    expect(page.locator("#race-part .seeds")).to_contain_text("of 20 seeds")
    parts.get_by_role("link", name="Play").click()
    page.locator("#training [name=size]").select_option("8")
    page.locator("#training [name=moves]").select_option("5000000")
    press(page, "Train a new agent")
    expect(page.locator("#play-part .job span")).to_have_text(re.compile(r"[1-9]\d?%"))

    parts.get_by_role("link", name="Watch").click()
    press(page, "Game")
    expect(discs.nth(8)).to_be_visible()
    for part in ("Play", "Race"):
        parts.get_by_role("link", name=part).click()
        press(page, "Cancel")
    page.get_by_label("Moves each").select_option("10000")
    page.locator("[name=seeds]").fill("2")
    press(page, "Start the race")
    expect(page.locator("#race-part .verdict b").last).to_be_visible()
    assert (len(workers), len(page.workers)) == (3, 2)


def test_a_race_outlasts_a_failed_download_and_an_engine_that_dies(page, site, workers, console_errors):
    notices = page.locator("#notices")
    page.context.route(ARCHIVES, lambda route: route.fulfill(status=503))
    page.goto(site.url)
    expect(notices).to_contain_text("The lab cannot be started. The host answered 503")
    page.context.unroute(ARCHIVES)
    page.wait_for_selector("main:not(.waiting) .pane")
    expect(notices.locator("> *")).to_have_count(0)

    race = RacePage(page, f"{site.url}#{WALKED_LINK}")
    expect(page.locator("#timeline-label")).to_contain_text("step 5")
    race.settle()
    before = race.moment, race.picture()
    page.workers[0].evaluate("() => void setTimeout(() => { throw new Error('A planted fault'); })")
    expect(notices).to_contain_text("The lab's engine has stopped.")
    expect(notices.locator("> *")).to_have_count(0)
    race.settle()
    assert (race.moment, race.picture()) == before
    page.locator("#back").click()
    expect(page.locator("#timeline-label")).to_contain_text("step 4")
    assert page.workers == workers[-1:]

    deep = {"name": "deep.fabl.json", "mimeType": "application/json", "buffer": b'{"a":' * 4000 + b"1" + b"}" * 4000}
    press(page, "Share")
    with page.expect_file_chooser() as chooser:
        page.locator("#share-open").click()
    chooser.value.set_files(deep)
    expect(notices).to_contain_text("It holds too many lists within lists.")

    page.workers[0].evaluate(DIE_AT_A_REQUEST)
    page.evaluate("() => void (location.hash = 'lesson=cliff')")
    expect(notices).to_contain_text("This lesson cannot be opened. The lab's engine has stopped.")
    console_errors[:] = [error for error in console_errors if not re.search("503|A planted fault", error)]


def test_only_the_embeds_in_sight_have_engines(page, site, course_site, workers):
    frame = f'<iframe src="{site.url}#{WALKED_LINK}" width="100%" height="640" style="margin-bottom: 3000px"'
    course_site.html = f'{frame} sandbox="allow-scripts allow-same-origin"></iframe>' * 3
    page.clock.install()
    page.goto(f"http://localhost:{course_site.server_port}/")
    frames = page.locator("iframe")
    first, last = frames.first.content_frame, frames.last.content_frame
    first.locator("main:not(.waiting) #back").click()
    expect(first.locator("#timeline-label")).to_contain_text("step 4")
    assert len(workers) == 1

    with workers[0].expect_event("close"):
        frames.last.scroll_into_view_if_needed()
        expect(last.locator("#timeline-label")).to_contain_text("step 5")
        page.clock.fast_forward(15_000)
    assert len(workers) == 2
    frames.first.scroll_into_view_if_needed()
    first.locator("#back").click()
    expect(first.locator("#timeline-label")).to_contain_text("step 3")
    expect(first.locator("#notices > *")).to_have_count(0)
