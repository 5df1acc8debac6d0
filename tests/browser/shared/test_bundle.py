"""A page's modules, joined into one script, do what the browser does with them one by one."""

import json

import pytest

from browser.driver import RacePage
from fabl.data import STATIC
from fabl.web.served import assets
from fabl.web.served.bundle import Bundle, BundleError, Module
from servers import Server

MODULES = {
    "main.js": """import "./parts/first.js";
import {
  count,
  raise as more,
} from "./counter.js";
import * as counter from "./counter.js";
import { isEven } from "./parts/even.js";
import { LEFT, RIGHT, Shape, wait, wide } from "./parts/shapes.js";

const name = "main";
more();
log.push(name, count(), counter.count(), isEven(10), isEven(7), LEFT, RIGHT, wide, new Shape().name, typeof wait, this);
await wait();
""",
    "counter.js": """const name = "counter";
log.push(name);
/** @type {import("./main.js").Count} */
let raised = 1;
export const count = () => raised;
export function raise() {
  raised++;
}
""",
    "parts/first.js": 'import { raise } from "../counter.js";\nraise();\nlog.push("first");\n',
    "parts/even.js": """import { isOdd } from "./odd.js";
log.push("even");
export const isEven = (n) => !isOdd(n);
""",
    "parts/odd.js": """log.push("odd");
export function isOdd(n) {
  return n % 2 === 1;
}
// The last line is a comment.""",
    "parts/shapes.js": """export const [LEFT, RIGHT] = [1, 2];
export const { wide } = { wide: true };
export class Shape {
  name = "shape";
}
export async function wait() {}
""",
}


def bundled(modules):
    return Bundle.of("main.js", lambda name: Module(name, modules[name]))


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_bundle_runs_as_its_modules_do(page, server, newline):
    files = {name: text.replace("\n", newline) for name, text in MODULES.items()}
    files["bundle.js"] = bundled(files).script()

    def serve(route):
        route.fulfill(body=files[route.request.url.partition("/made/")[2]], content_type="text/javascript")

    page.route("**/made/**", serve)
    page.goto(server.address("lessons"))
    run = "async (name) => { window.log = []; await import(`./made/${name}`); return log; }"
    expected = ["counter", "first", "odd", "even", "main", 3, 3, True, False, 1, 2, True, "shape", "function", None]
    assert page.evaluate(run, "main.js") == page.evaluate(run, "bundle.js") == expected


@pytest.mark.parametrize(
    "line",
    [
        "export default 1;",
        'export { a } from "./other.js";',
        'import { c } from "./other.js";',
        'import other from "./other.js";',
        'import { missing } from "./other.js";',
        'import "./main.js";',
        "export let changing = 2;",
        "export const answer = await fetch('.');",
        '  button.onclick = () => import("./other.js");',
        "  const here = import.meta.url;",
    ],
)
def test_a_form_that_would_be_misread_is_refused(line):
    modules = {
        "main.js": f'import "./other.js";\n{line}\n',
        "other.js": "export const a = 1, c = 2;\n",
    }
    with pytest.raises(BundleError):
        bundled(modules).script()


def test_the_source_map_finds_each_line_in_its_file():
    lines = assets.find("static/js/pages/race.bundle.js").content.decode().split("\n")
    sections = json.loads(assets.find("static/js/pages/race.bundle.js.map").content)["sections"]
    assert len(sections) > 50
    for section in sections:
        source = (STATIC / "js/pages" / section["map"]["sources"][0]).read_text("utf-8").split("\n")
        for number, line in enumerate(source):
            if line.startswith("    "):
                assert lines[section["offset"]["line"] + number].rstrip("\r") == line


def test_an_import_from_the_console_gets_the_module_that_the_page_runs(race):
    race.press("Step")
    assert race.state("race.frame.moment") == [1, 1, 1]
    names = race.page.evaluate("performance.getEntriesByType('resource').map((entry) => entry.name)")
    assert [
        name for name in names if "/static/js/" in name and ".alias.js" not in name and ".bundle.js" not in name
    ] == []


@pytest.mark.server_only
def test_the_next_visit_asks_for_no_file(new_page, server):
    sizes = "performance.getEntriesByType('resource').filter((entry) => entry.name.includes('?v='))"
    page = new_page()
    for fetched in (True, False):
        page.goto(server.url)
        page.wait_for_selector(".pane")
        assert any(page.evaluate(f"{sizes}.map((entry) => entry.transferSize)")) == fetched
        page.goto("about:blank")


def test_a_figure_is_drawn_though_plotly_failed_to_load_at_first(page, server, console_errors):
    page.route("**/vendor/plotly.min.js*", lambda route: route.abort(), times=1)
    page.goto(server.address("experiments"))
    page.wait_for_selector(".js-plotly-plot")
    assert ["ERR_FAILED" in error for error in console_errors] == [True]
    console_errors.clear()


@pytest.mark.server_only
def test_the_race_runs_under_a_sub_path(page):
    with Server("--workers", 1, "--public-url", "http://localhost/course/lab") as server:
        race = RacePage(page, f"{server.url}course/lab/")
        race.press("Step")
        assert race.moment == [1, 1, 1]
        names = page.evaluate("performance.getEntriesByType('resource').map((entry) => entry.name)")
        page.close()
    assert all(name.startswith(f"{server.url}course/lab/") for name in names)
