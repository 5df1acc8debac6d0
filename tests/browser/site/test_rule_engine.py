"""The sealed engine that runs students' rules, and the transport's way there and back."""

import json

from playwright.sync_api import expect

from browser.driver import RacePage
from browser.site.test_offline import STORED
from sites import StaticHost

RULE = """
def step(Q, s, a, r, s2):
    Q[s][a] = 7
"""
HANGS = f"""
import itertools, js
js.console.log("hanging")
sum(itertools.count())
{RULE}"""
TRIES_TO_GET_OUT = f"""
import collections, fractions, itertools, json, math, random, statistics, sys
import numpy as np

def report():
    import js

    def works(attempt):
        try:
            return attempt() is not None
        except Exception:
            return False

    fetch = sys.meta_path[0]._fetch

    def fetch_with_a_false_check(address):
        pattern = js.RegExp.prototype
        real, pattern.exec = pattern.exec, js.Array.of
        try:
            return fetch(address)
        finally:
            pattern.exec = real

    from pyodide_js import loadPackage, pyimport
    attempts = {{
        "eval": lambda: js.eval("1"),
        "function": lambda: js.Function("return 1"),
        "constructor": lambda: pyimport.constructor("return 1"),
        "async constructor": lambda: loadPackage.constructor("return 1"),
        "page": lambda: fetch(PAGE),
        "page, with a false check": lambda: fetch_with_a_false_check(PAGE),
        "page in a list": lambda: fetch(js.Array.of(PAGE)),
        "extra": lambda: fetch(sys.meta_path[0]._addresses["jinja2"]),
    }}
    names = "fetch XMLHttpRequest WebSocket EventSource indexedDB caches navigator BroadcastChannel Worker"
    names += " importScripts postMessage onmessage addEventListener setTimeout FontFace Notification location"
    np.random.seed(1)
    chance = [int(np.random.choice(100)), np.random.default_rng(1).random(), np.random.get_state()[0]]
    found = [name for name in names.split() if hasattr(js, name)] + [name for name in attempts if works(attempts[name])]
    print(json.dumps([found, chance]))

report()
{RULE}"""
TRANSPORT = """async () => {
  window.rules = await import("./static/js/shared/transport/rules.js");
  window.api = await import("./static/js/shared/transport/api.js");
  window.stopped = [];
  rules.onRuleStopped((code, why) => stopped.push([code, why]));
}"""
LOAD = """(code) => {
  rules.allowRule(code);
  return api.request("api/rule/load", { code }).then((response) => response.json(), ({ message }) => message);
}"""
RESTART_WITH = """async (code) => {
  const { restart } = await import("./static/js/pages/race/actions.js");
  restart(() => ({ code }));
}"""


def test_a_rule_has_numpy_and_no_way_out_even_where_the_host_sets_no_policy(page, site_folder, console_errors):
    with StaticHost(site_folder) as host:
        page.goto(f"{host.url}lessons.html")  # it starts no engine
        page.evaluate(TRANSPORT)
        page.evaluate(STORED)
    exported = page.evaluate("import(rules.ruleEngine.editor).then(Object.keys)")
    assert exported == ["autocomplete", "commands", "highlight", "language", "lint", "python", "state", "view"]

    loaded = page.evaluate(LOAD, f"PAGE = {page.url!r}\n{TRIES_TO_GET_OUT}")
    assert loaded["problem"] is None
    assert json.loads(loaded["printed"]) == [["extra"], [37, 0.5118216247002567, "MT19937"]]

    crashes = "import os\nos.abort()"
    assert "has crashed Python" in page.evaluate(LOAD, crashes)
    assert [code for code, _ in page.evaluate("stopped")] == [crashes]
    console_errors.clear()  # Pyodide reports its crash


def test_a_race_follows_its_rule_into_the_browser_and_back_when_the_rule_hangs(new_page, serve_with_engine):
    page, sockets = new_page(), []
    page.on("websocket", lambda socket: sockets.append(socket))
    page.clock.install()
    race = RacePage(page, serve_with_engine.url)
    page.evaluate(TRANSPORT)
    race.open("S..#/...G", ["my-rule", "sarsa"], code=RULE)
    assert race.state("race.frame.panes[0].diagnosis.kind") == "waiting"
    assert [socket.is_closed() for socket in sockets] == [False]

    race.press("Play")
    page.evaluate("(code) => rules.allowRule(code)", RULE)
    page.evaluate(RESTART_WITH, RULE)
    race.wait_until(lambda: race.state("race.frame.panes[0].diagnosis?.kind") != "waiting")
    page.context.set_offline(True)
    steps = race.moment[0]
    race.wait_until(lambda: race.moment[0] > steps)
    assert [socket.is_closed() for socket in sockets] == [True]
    page.context.set_offline(False)

    page.evaluate("(code) => rules.allowRule(code)", HANGS)
    with page.expect_console_message(lambda message: message.text == "hanging"):
        page.evaluate(RESTART_WITH, HANGS)
    page.evaluate(f"(code) => void (window.queued = ({LOAD})(code))", RULE)
    race.wait_until(lambda: page.clock.run_for(1000) or page.evaluate("stopped.length"))
    ((code, why),) = page.evaluate("stopped")
    assert (code, "did not answer for 8 seconds" in why) == (HANGS, True)
    assert "because of another rule" in page.evaluate("queued")
    race.settle()
    assert race.state("[race.opening.code, race.frame.panes[0].diagnosis.kind]") == [HANGS, "waiting"]
    expect(page.locator("#notices")).not_to_contain_text("Nothing is lost")
    assert len(sockets) == 2

    page.goto(serve_with_engine.address("lessons"))
    page.evaluate(TRANSPORT)
    assert page.evaluate("(codes) => codes.map(rules.isAllowed)", [RULE, HANGS]) == [True, False]
