"""Uses a page at random, by real clicks and keys, and checks after each action that nothing was lost or is amiss.

A test describes its page in a subclass of `Visitor`, and calls `wander`. The environment may set:

    WANDER_SEED      the seed; 1 by default
    WANDER_ACTIONS   the number of actions. From 100, the server is also really restarted
    WANDER_RELOADS   the chance of a reload after an action. By default it is 1 for the first half of the actions, and
                     0.1 for the rest, because some faults need a page that has been open for a while
"""

import contextlib
import inspect
import os
import random
import re
from collections.abc import Callable
from dataclasses import dataclass

from playwright.sync_api import Error as BrowserError
from playwright.sync_api import TimeoutError as BrowserTimeout

from browser.relay import Relay
from servers import Server

LONG_RUN = 100
EVERYTHING = object()
"""What an action returns if it may change any saved thing."""

# What pydantic, Python, JavaScript and the command line say, and a person should never be shown.
RAW_TEXT = re.compile(
    r"Input should|should (have|be) at (most|least)|after validation|Field required|Extra inputs|Value error"
    r"|validation error|\bbody\.\w|\b[a-z_]+\.\d+\.[a-z_]+|Traceback|\b[A-Z][a-z]+Error\b|\bundefined\b|\bNaN\b"
    r"|\[object |Cannot read prop|is not a function|is not iterable|Failed to fetch|a fault in the lab"
)
FLAG = re.compile(r"(?<![\w-])--[a-z]")
NETWORK_ERROR = re.compile(r"Failed to load resource: net::ERR_|WebSocket connection to .* failed")
REFUSED = (400, 413, 422)
REFUSAL = re.compile(rf"Failed to load resource: the server responded with a status of ({'|'.join(map(str, REFUSED))})")

# Notices come and go, so they are noted as they appear.
_NOTE_NOTICES = """addEventListener("DOMContentLoaded", () => {
  const notices = document.querySelector("#notices");
  window.noticed = [];
  const note = () => noticed.push(notices.textContent);
  if (notices) new MutationObserver(note).observe(notices, { childList: true, characterData: true, subtree: true });
})"""
_WORDS = """() => ({
  all: [document.body.innerText, ...(window.noticed ?? []).splice(0)].join("\\n"),
  problems: [...document.querySelectorAll(".problem, [role=alert]")].map((part) => part.innerText).join("\\n").trim(),
})"""
_NAME = """({ ariaLabel, labels, id, textContent }) =>
  ariaLabel || labels?.[0]?.firstChild.textContent.trim() || id || textContent.trim()"""
_CONTROLS = """(root) => [...root.querySelectorAll("button, input, select, textarea")]
  .filter((control) => control.getClientRects().length && !control.closest("#notices, dialog, [popover]"))
  .filter((control) => !control.closest("details:not([open])"))
  .map((control) => [
    (NAME)(control),
    control.matches("[type=checkbox], [type=radio]") ? control.checked : (control.ariaPressed ?? control.value),
    control.matches(":disabled") ? "disabled" : "",
  ].join(" | "))""".replace("NAME", _NAME)
_FRAMES = "async () => { for (let n = 0; n < 3; n++) await new Promise(requestAnimationFrame); }"


@dataclass(frozen=True)
class Action:
    weight: float
    when: Callable
    undoable: bool
    offline: bool


def action(weight, when=lambda visitor: True, undoable=False, offline=True):
    """Marks a method of a `Visitor` as something that a person may do.

    The method returns the names of the saved things that it means to change or delete, if there are any.
    `undoable`: if it changes `work()`, one Undo must bring that back. `offline`: it is also tried with the server down.
    """

    def mark(method):
        method.action = Action(weight, when, undoable, offline)
        return method

    return mark


class Visitor:
    """A person at one page. A subclass gives `path`, `wait_until_calm`, `shown` and its actions."""

    path = ""
    elsewhere = ("lessons", "othello#lesson")
    """The pages that it leaves for, before it presses Back."""
    usual_actions = 20

    def __init__(self, page, line, chance):
        self.page, self.line, self.chance = page, line, chance
        self.log, self.missed, self.refused = [], False, []
        page.on("response", lambda reply: reply.status in REFUSED and self.refused.append(reply.url))

    def opened(self):
        """Sets the scene at once, without waiting for the page to be calm."""

    def begin(self):
        """Sets the scene, once the page is calm."""

    def wait_until_calm(self):
        """Waits until the page has done all that it was asked. It is called only while the server is up."""
        raise NotImplementedError

    def shown(self):
        """A dict of all that a reload must leave as it is."""
        raise NotImplementedError

    def work(self):
        """A dict of what Undo must bring back."""
        return self.shown()

    def saved(self):
        """The saved things, by name. One may change or go only by an action that names it."""
        return {}

    def kept_offline(self):
        """A dict of what must outlast a reload while the server is down."""
        return {}

    def check(self):
        """Asserts whatever else must hold of the calm page."""

    # What actions are made of. Each goes into the log, and leaves alone a control that a person could not use.

    def note(self, text):
        self.log[-1] += f" · {text}"

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True).first

    def any_of(self, locator):
        """One of the visible matches."""
        visible = locator.locator("visible=true")
        return visible.nth(self.chance.randrange(visible.count() or 1))

    def click(self, control, double=0.2):
        """Returns whether it could. `double` is the chance of a double click."""
        twice = self.chance.random() < double
        if not self._reach(control, "double-click" if twice else "click"):
            return False
        control.click(click_count=1 + twice)
        return True

    def click_if_still_there(self, control):
        """For a control that may go at any moment, such as Cancel."""
        with contextlib.suppress(BrowserTimeout):
            control.click(timeout=300)
            self.note("click what was still there")

    def type(self, box, text, then=None):
        """Types over what is there, and then presses Enter, Tab or the given key."""
        key = then or self.chance.choice(["Enter", "Tab"])
        if not self._reach(box, f"type {text!r} and {key} in"):
            return False
        box.click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.press("Delete")
        self.page.keyboard.type(str(text))
        self.page.keyboard.press(key)
        return True

    def choose(self, select, among=None):
        """Picks any option, or any of these values."""
        if not self._reach(select, "choose in"):
            return False
        offered = select.evaluate("({ options }) => [...options].filter((o) => !o.disabled).map((o) => o.value)")
        value = self.chance.choice([value for value in offered if among is None or value in among])
        self.note(repr(value))
        select.focus()
        select.select_option(value)
        return True

    def keys(self, *keys):
        self.note(f"press {' '.join(keys)}")
        for key in keys:
            self.page.keyboard.press(key)

    def controls(self, selector="main"):
        """The name, value and state of each visible control, for `shown`."""
        return self.page.locator(selector).evaluate(_CONTROLS)

    def texts(self, selector):
        return self.page.locator(selector).locator("visible=true").all_inner_texts()

    def settle(self):
        self.page.wait_for_selector("#undo-controls:not([aria-busy=true])", state="attached")
        if not self.line.down:
            self.page.wait_for_function("() => !/Reconnecting|Trying again/.test(window.notices?.textContent)")
            self.wait_until_calm()
        self.page.evaluate(_FRAMES)

    def _reach(self, control, verb):
        if not (control.is_visible() and control.is_enabled()):
            self.missed = True
            return False
        self.note(f"{verb} [{control.evaluate(_NAME)[:40]}]")
        # A notice may lie over it.
        for close in self.page.locator("#notices").get_by_role("button", name="Close").element_handles():
            close.evaluate("(button) => button.click()")
        return True

    # What a person may do on any page.

    def reload(self):
        self._expect_no_change("A reload", self.page.reload)

    @action(2, offline=False)
    def leave_and_come_back(self):
        def go():
            address = self.chance.choice([other for other in self.elsewhere if other.split("#")[0] != self.path])
            self.note(address)
            self.page.goto(self.line.url + address)
            self.page.go_back()

        self._expect_no_change("Back", go)

    @action(1.5, offline=False)
    def server_down(self):
        really = self.line.may_restart and self.chance.random() < 0.2
        self.note("stopped" if really else "cut off")
        self.line.take_down(really)

    @action(0, when=lambda visitor: visitor.line.down)
    def server_up(self):
        if self.chance.random() < 0.7:
            return self.line.bring_up()
        self.note("after a reload that fails")
        address, before = self.page.url, self.kept_offline()
        with contextlib.suppress(BrowserError):
            self.page.reload()
        self.page.wait_for_url(lambda url: url != address)
        self.line.bring_up()
        self.page.reload()
        self.settle()
        return _expect_same("A reload with the server down changed", before, self.kept_offline())

    @action(3)
    def undo(self):
        if self.chance.random() < 0.5:
            self.keys("ControlOrMeta+z")
        else:
            self.click(self.page.locator("#undo-last"), double=0)
        return EVERYTHING

    @action(1.5)
    def redo(self):
        self.keys(self.chance.choice(["ControlOrMeta+y", "ControlOrMeta+Shift+z"]))
        return EVERYTHING

    @action(1.5, when=lambda visitor: visitor.page.locator("#undo-more").is_visible())
    def bring_something_back(self):
        self.click(self.page.locator("#undo-more"), double=0)
        if not self.click(self.any_of(self.page.locator("#undo-list button"))):
            self.keys("Escape")
        return EVERYTHING

    def undo_and_redo(self, before):
        after = self.work()
        if after == before:
            return
        assert self.click(self.page.locator("#undo-last"), double=0), "There is nothing to undo."
        self.settle()
        _expect_same("Undo did not bring back", before, self.work())
        self.keys("ControlOrMeta+y")
        self.settle()
        _expect_same("Redo did not bring back", after, self.work())

    def _expect_no_change(self, what, go):
        before = self.shown()
        go()
        self.settle()
        _expect_same(f"{what} changed", before, self.shown())


class Line:
    """The way from the page to a server. With `start_server`, the server is its own, and may really be stopped."""

    def __init__(self, shared, start_server):
        self._start, self.may_restart, self.down = start_server, start_server is not None, False
        self._server = start_server() if start_server else shared
        self._relay = Relay(self._server.port)
        self.url = self._relay.url

    def take_down(self, really):
        self.down = True
        if really:
            self._server.stop()
            self._server = None
        self._relay.cut()

    def bring_up(self):
        self._server = self._server or self._start()
        self._relay.mend(self._server.port)
        self.down = False

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with self._relay:
            if self.may_restart and self._server:
                self._server.stop()


def wander(visitor_type, page, server, console_errors, start_server=Server):
    """`page`, `server` and `console_errors` are the fixtures. A long run uses `start_server` for one of its own."""
    seed = int(os.environ.get("WANDER_SEED", 1))
    count = int(os.environ.get("WANDER_ACTIONS", visitor_type.usual_actions))
    with Line(server, start_server if count >= LONG_RUN else None) as line:
        visitor = visitor_type(page, line, random.Random(seed))
        try:
            page.add_init_script(_NOTE_NOTICES)
            visitor.log.append("open")
            page.goto(line.url + visitor.path)
            visitor.opened()
            visitor.settle()
            visitor.begin()
            visitor.settle()
            for number in range(1, count + 1):
                reloads = float(os.environ.get("WANDER_RELOADS", 1 if number <= count / 2 else 0.1))
                while not _take_turn(visitor, number, _next_action(visitor), reloads, console_errors):
                    visitor.log.pop()
            if line.down:
                _take_turn(visitor, count + 1, visitor.server_up, 1, console_errors)
        except Exception as failure:
            failure.add_note("\n".join([f"WANDER_SEED={seed} WANDER_ACTIONS={count}", *visitor.log]))
            raise
        finally:
            page.close()
    return visitor.log


def _next_action(visitor):
    down = visitor.line.down
    if down and visitor.chance.random() < 0.4:
        return visitor.server_up
    marked = inspect.getmembers(type(visitor), lambda member: hasattr(member, "action"))
    methods = [getattr(visitor, name) for name, member in marked if member.action.offline or not down]
    while True:
        [method] = visitor.chance.choices(methods, [method.action.weight for method in methods])
        if method.action.when(visitor):
            return method


def _take_turn(visitor, number, method, reloads, console_errors):
    """Returns False if the action found none of its controls, and so does not count."""
    line, chance = visitor.line, visitor.chance
    visitor.log.append(heading := f"{number:4} {method.__name__}")
    was_down, saved = line.down, visitor.saved()
    tries_undo = method.action.undoable and not was_down and chance.random() < 0.5
    before = visitor.work() if tries_undo else None

    def check(may_change=()):
        _check_words(visitor, console_errors, was_down or line.down)
        now = visitor.saved()
        if may_change is not EVERYTHING:
            kept = {name: thing for name, thing in saved.items() if name not in may_change}
            _expect_same("A saved thing changed:", kept, {name: now.get(name) for name in kept})
        saved.clear()
        saved.update(now)
        if not line.down:
            visitor.check()

    visitor.missed = False
    may_change = method()
    if visitor.missed and visitor.log[-1] == heading:
        return False
    visitor.settle()
    check(may_change or ())
    if tries_undo:
        visitor.undo_and_redo(before)
        check()
    if chance.random() < reloads and not line.down:
        visitor.note("reload")
        visitor.reload()
        check()
    return True


def _check_words(visitor, console_errors, outage):
    words = visitor.page.evaluate(_WORDS)
    for pattern, text in ((RAW_TEXT, words["all"]), (FLAG, words["problems"])):
        raw = [line for line in text.splitlines() if pattern.search(line)]
        assert not raw, f"The page shows raw text: {raw}"
    errors = [error for error in console_errors if not (outage and NETWORK_ERROR.search(error))]
    console_errors.clear()
    # The browser logs every refused request, and no page can prevent that. It is a fault unless the page says why.
    assert words["problems"] or not visitor.refused, f"The page is silent about a refusal: {visitor.refused}"
    visitor.refused.clear()
    errors = [error for error in errors if not REFUSAL.search(error)]
    assert not errors, f"The console has errors: {errors}"


def _expect_same(complaint, before, after):
    pairs = {name: (before.get(name), after.get(name)) for name in {**before, **after}}
    changes = [
        f"{name}\n  was: {_unshared(was, now)}\n  now: {_unshared(now, was)}"
        for name, (was, now) in pairs.items()
        if was != now
    ]
    assert not changes, "\n".join([complaint, *changes])


def _unshared(value, other):
    """Of two lists, only the items that differ."""
    if isinstance(value, list) and isinstance(other, list):
        value = [item for item in value if item not in other] or value
    return repr(value)[:1500]
