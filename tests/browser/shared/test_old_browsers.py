"""The message for browsers that are too old, and the check that keeps newer features out of the pages."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from browser.driver import RacePage

TESTS = Path(__file__).parents[2]
TOO_NEW = {
    "page.css": "a { color: light-dark(red, blue); b { top: 0 } }\n:popover-open { top: 1lh }",
    "page.html": "<search hidden></search>",
    "page.js": """const { groupBy } = Map;
        new Set([1]).union(new Set());
        [1].values().map(String);
        [1].map(String).findLast(Boolean);
        document.body.checkVisibility();
        Object.assign(document.body, { onbeforetoggle: null });""",
}


@pytest.mark.parametrize("lacking", ["1lh", "subgrid", ":has("])
def test_a_browser_that_lacks_a_feature_shows_a_message_and_nothing_else(page, server, lacking):
    def without_feature(route):
        route.fulfill(
            content_type="text/css", body=route.fetch().text().replace(lacking, f"{lacking[0]}x{lacking[1:]}")
        )

    page.route(re.compile(r"\.css"), without_feature)
    for address in ("", "experiments", "othello", "lessons"):
        page.goto(server.address(address))
        words = page.locator("body").inner_text().strip()
        assert re.fullmatch(r"This browser is too old for FABL Lab\. .*Safari 16\.4.*", words), address


def test_the_theme_follows_the_system_until_one_is_chosen_and_then_lasts(new_page, server):
    race = RacePage(new_page(color_scheme="dark"), server.url)
    expect(race.page.locator("#old-browser")).to_be_hidden()
    expect(race.page.locator("body")).to_have_css("background-color", "rgb(16, 19, 25)")
    race.press("Switch between light and dark")
    race.page.goto(server.address("lessons"))
    expect(race.page.locator("body")).to_have_css("background-color", "rgb(244, 245, 248)")


@pytest.mark.skipif(
    not (os.environ.get("CI") or (TESTS / "node_modules/css-tree").exists()), reason="It needs `npm ci --prefix tests`"
)
def test_the_compatibility_check_names_what_is_too_new_and_nothing_else(tmp_path):
    for name, text in TOO_NEW.items():
        (tmp_path / name).write_text(text)
    command = ["node", TESTS / "compatibility.js", *(tmp_path / name for name in TOO_NEW)]
    check = subprocess.run(command, capture_output=True, text=True)
    assert check.returncode == 1
    assert set(re.findall(r"(\S+) is not in safari 16\.4", check.stdout)) == {
        "css.types.color.light-dark",
        "css.selectors.nesting",
        "css.selectors.popover-open",
        "html.elements.search",
        "javascript.builtins.Map.groupBy",
        "javascript.builtins.Set.union",
        "javascript.builtins.Iterator.map",
        "api.Element.checkVisibility",
        "api.HTMLElement.beforetoggle_event",
    }
