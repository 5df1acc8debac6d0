"""What the Race page says of the learners in the bundled mazes, held against the exact solution."""

import math
import re
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest

from exact import Exact
from fabl.learning.agent import new_agent
from fabl.learning.catalogue import LEARNERS
from fabl.learning.defaults import resolve
from fabl.maze.bundled import bundled_mazes
from fabl.maze.table import CUT_OFF, FELL, REACHED_GOAL, table_of

MOMENTS = (60, 1500, 12_000)
JUDGED_AT = {"cliff": 1, "frozen-lake-4x4": 0.99, "frozen-lake-8x8": 0.99}
JUDGED_AT |= {"gridworld-5x5": 0.9, "gridworld-4x4": 1, "windy": 1, "noisy": 1}
NO_ROUTE = {"unlearnt": "no route (yet|now)", "loops": ".*loops", "falls": ".*hole", "ties": ".*tie"}
NO_ROUTE_BY_CHANCES = NO_ROUTE | {"loops": "no route: likeliest moves loop"}

READ = """async (run) => {
  const [{ openRun }, { state }, { marksOf }] =
    await Promise.all(["actions", "state", "marks"].map((name) => import(`./static/js/pages/race/${name}.js`)));
  await openRun(run, { truth: true });
  do await new Promise(requestAnimationFrame);
  while (document.querySelector("main").ariaBusy !== "false");
  const all = (selector, parent = document) => [...parent.querySelectorAll(selector)];
  const heads = all("#scoreboard thead th").map((head) => head.firstChild.textContent);
  return {
    caption: document.querySelector("#caption").textContent.trim(),
    marks: marksOf(state.race).map(({ label, time }) => [label, time]),
    panes: all(".pane").map((pane, index) => {
      const row = all("#scoreboard tbody tr")[index];
      return {
        status: pane.querySelector(".status").textContent,
        verdict: pane.querySelector(".verdict").textContent,
        chip: pane.querySelector(".diagnosis:not([hidden])")?.textContent,
        why: state.race.frame.panes[index].diagnosis?.text,
        scores: Object.fromEntries([...row.cells].map((cell, column) => [heads[column], cell.textContent])),
        wins: all(".best", row).map((cell) => heads[cell.cellIndex]),
      };
    }),
  };
}"""


def numbers_in(text):
    found = re.findall(r"−?(?:∞|\d[\d,]*(?:\.\d+)?(?:e[-−]?\d+)?)", text)
    return [float(number.replace("−", "-").replace(",", "").replace("∞", "inf")) for number in found]


def about(value):
    return pytest.approx(value, rel=0.005)


def says_chance(text, chance):
    (percent,) = numbers_in(text)
    if re.search("under|over", text):
        return 0 < chance < 0.0051 if percent == 1 else 0.9949 < chance < 1
    return percent == pytest.approx(100 * chance, abs=1e-7 if percent in (0, 100) else 0.5001)


def history(exact, learner, gamma):
    """The truth about a lone learner at each of the moments."""
    agent = new_agent(table_of(exact.maze), learner, resolve(learner, exact.maze, {}), 1)
    prefers, episodes, first = learner.rule.has_preferences, [], None
    q = agent.policy() if prefers else agent.values()
    # A cell's only move needs no preference.
    only_moves = prefers * (exact.legal.sum(axis=1, keepdims=True) == 1)
    for moment in MOMENTS:
        while agent.steps < moment:
            episodes.append(ended := agent.run(moment - agent.steps, 10**6 if first or gamma else 1))
            if not first and len(ended) and isinstance(exact.route(q + only_moves), int):
                first = (agent.episodes, agent.steps)
        policy = exact.softmax(q) if prefers else exact.greedy(q)
        success, value = exact.score_of(policy, gamma) if gamma else (None, None)
        yield SimpleNamespace(
            learner=learner,
            label=learner.label,
            gamma=agent.settings.get("gamma", gamma or 0.95),
            limit=agent.settings.get("max_steps"),
            q=q.copy(),
            policy=policy,
            values=agent.values().max(axis=1),
            episodes=np.concatenate(episodes),
            first=first,
            route=exact.route(q + only_moves),
            success=success,
            value=value,
        )


def check_arrows(exact, pane, shown):
    q, best = pane.q, exact.best_q(pane.gamma)
    pointing = [
        cell
        for cell, legal in enumerate(exact.legal)
        if cell not in exact.portals and q[cell, legal].any() and (legal.sum() == 1 or len(set(q[cell, legal])) > 1)
    ]
    wrong = [cell for cell in pointing if not math.isclose(best[cell, q[cell].argmax()], best[cell].max())]
    if pointing:
        assert numbers_in(shown["verdict"])[:2] == [len(wrong), len(pointing)]
    else:
        assert shown["verdict"].startswith("No arrows to judge")


def check_diagnosis(exact, gamma, pane, shown):
    chip, why, endings = shown.get("chip"), shown.get("why"), pane.episodes["ending"]
    optimal = gamma and math.isclose(pane.value, exact.best(gamma))
    assert (chip == "Optimal") == bool(optimal and len(endings))
    assert (chip == "Cannot learn") == (exact.maze.rules.endless and pane.learner.name.startswith("fabl"))
    if chip in ("Shortest route", "Not shortest"):
        assert not gamma
        assert (pane.route == exact.shortest()) == (chip == "Shortest route")
        steps, *more = numbers_in(why)
        assert steps == pane.route
        if pane.learner.walks:
            assert set(pane.episodes["route"][-int(more[0]) :]) == {steps}
            assert more[1:] in ([], [exact.shortest()])
    elif chip in ("Optimal", "Not optimal", "Optimal at its γ"):
        chance, returns = why.split(". ", 1)
        if exact.maze.rules.endless:
            assert "goal" not in why
        else:
            assert pane.success == 0 if "never" in chance else says_chance(chance, pane.success)
        figures = [about(pane.value), gamma] if optimal else [gamma, about(pane.value), about(exact.best(gamma))]
        assert numbers_in(returns) == figures
        best_at_own = math.isclose(exact.score_of(pane.policy, pane.gamma)[1], exact.best(pane.gamma))
        assert optimal or best_at_own == (chip == "Optimal at its γ")
    elif chip in ("Loops", "Collapsed"):
        assert (pane.route, exact.maze.rules.slip) == ("loops", 0)
        assert exact.score(pane.q, 0.5)[0] == 0
    elif chip == "No goal yet":
        assert numbers_in(why) == [np.sum(endings == REACHED_GOAL), np.sum(endings == FELL), len(endings)]
    elif chip == "Cut off":
        assert endings[-1] == CUT_OFF
        assert numbers_in(why) == [np.sum(endings == CUT_OFF), len(endings), pane.limit]
    else:
        assert chip in (None, "Cannot learn")


def check_by_route(exact, panes, page):
    for pane, shown in zip(panes, page["panes"], strict=True):
        no_route = NO_ROUTE_BY_CHANCES if pane.learner.rule.has_preferences else NO_ROUTE
        assert re.fullmatch(no_route.get(pane.route, f"route {pane.route}"), shown["status"].split(" · ")[1])
        assert numbers_in(shown["scores"]["Episodes"] + " " + shown["scores"]["Steps"]) == list(pane.first or ())
        assert ("shortest" in shown["scores"]["Route"]) == (pane.route == exact.shortest())
    firsts = sorted({pane.first[1] for pane in panes if pane.first})
    winners = [pane.label for pane in panes if pane.first and pane.first[1] == firsts[0]]
    caption = page["caption"]
    if page["tells_standings"] and firsts:
        assert named(caption, "Fewest steps to a route: (.*?), with") == winners
        assert numbers_in(caption) == firsts
    if page["tells_standings"] and "No route yet" not in caption:
        lacking = [pane.label for pane in panes if not pane.first and pane.route in NO_ROUTE]
        assert not firsts or named(caption, r"\. ([^.]*) ha\w+ none yet") == lacking
        assert firsts or "will count when" in caption
    if "No route yet" in caption or "until the first goal" in caption:
        assert all(pane.route in NO_ROUTE and not pane.first for pane in panes)
    if "until the first goal" in caption:
        assert not any(pane.q[exact.legal].any() for pane in panes)
    return winners, "Steps"


def check_by_return(exact, gamma, panes, page):
    best, highest = exact.best(gamma), max(pane.value for pane in panes)
    for pane, shown in zip(panes, page["panes"], strict=True):
        if exact.maze.rules.endless:
            assert not shown["scores"].keys() & {"Success", "Route"}
        else:
            assert says_chance(shown["scores"]["Success"], pane.success)
        assert numbers_in(shown["scores"]["Return"]) == [about(pane.value)]
        assert ("optimal" in shown["scores"]["Return"]) == math.isclose(pane.value, best)
        status = shown["status"].split(" · ")[1]
        if status.startswith("success"):
            assert says_chance(status, pane.success)
        else:
            assert (numbers_in(status) or [-math.inf]) == [about(pane.value)]
    winners = [pane.label for pane in panes if highest > -math.inf and math.isclose(pane.value, highest)]
    if page["tells_standings"]:
        caption = page["caption"]
        assert named(caption, "Highest return with no exploring: (.*?), with") == winners
        figures = [best] if not winners or math.isclose(highest, best) else [highest, best]
        assert numbers_in(caption) == about(figures)
    return winners, "Return"


def check_by_error(exact, panes, page):
    stands, errors = exact.legal.any(axis=1), []
    for pane, shown in zip(panes, page["panes"], strict=True):
        gaps = np.abs(pane.values - exact.values("random", pane.gamma))[stands]
        errors.append(np.sqrt(np.mean(gaps**2)))
        error = pytest.approx(errors[-1], rel=0.005, abs=1e-9)
        assert numbers_in(shown["scores"]["Error"]) == numbers_in(shown["status"])[1:] == [error]
        if shown.get("chip") == "Converged":
            assert gaps.max() < 1e-6
        else:
            assert numbers_in(shown["verdict"]) == [pytest.approx(gaps.max(), rel=0.05, abs=1e-9)]
    winners = [pane.label for pane, error in zip(panes, errors, strict=True) if math.isclose(error, min(errors))]
    assert named(page["caption"], "Lowest error against the exact values: (.*?), with") == winners
    return winners, "Error"


def named(caption, pattern):
    found = re.search(pattern, caption)
    return re.split(", | and ", found[1]) if found else []


def test_every_word_on_every_learner_and_in_every_bundled_maze(race):
    learners, chips = sorted(LEARNERS.values(), key=lambda learner: learner.predicts), Counter()
    groups = [learners[first : first + 4] for first in range(0, len(learners), 4)]
    assert all(len({learner.predicts for learner in group}) == 1 for group in groups)
    for turn, (name, maze) in enumerate(bundled_mazes().items()):
        exact, gamma = Exact(maze), JUDGED_AT.get(name)
        for index, group in enumerate(groups):
            # Each maze gets every second group, in turn.
            if (turn + index) % 2 and not (gamma and LEARNERS["value-iteration"] in group):
                continue
            recipe = {"maze": maze.model_dump(), "panes": [{"learner": row.name} for row in group], "episodes": 10**6}
            for moment, *panes in zip(MOMENTS, *(history(exact, row, gamma) for row in group), strict=True):
                page = race.page.evaluate(READ, {"recipe": recipe, "moment": [moment] * len(group)})
                print(name, moment, page)  # shown if a check fails
                page["caption"] = page["caption"].removeprefix("Finished.")
                others = ["The first goal", "until the first goal", *(shown.get("why") for shown in page["panes"])]
                page["tells_standings"] = not any(words and words in page["caption"] for words in others)
                if predicts := group[0].predicts:
                    winners, measure = check_by_error(exact, panes, page)
                elif gamma:
                    winners, measure = check_by_return(exact, gamma, panes, page)
                else:
                    winners, measure = check_by_route(exact, panes, page)
                for pane, shown in zip(panes, page["panes"], strict=True):
                    assert shown["wins"] == [measure] * (pane.label in winners)
                    if not predicts:
                        check_diagnosis(exact, gamma, pane, shown)
                        check_arrows(exact, pane, shown)
                    chips[name, pane.learner.name, shown.get("chip")] += 1
                goals = [
                    end for pane in panes for end in pane.episodes["end_step"][pane.episodes["ending"] == REACHED_GOAL]
                ]
                assert [time for label, time in page["marks"] if label == "The first goal"] == sorted(goals)[:1]
    assert all(chips[name, "value-iteration", "Optimal"] for name in JUDGED_AT)
    assert {chip for *_, chip in chips} >= {"Shortest route", "Not shortest", "Not optimal", "No goal yet", "Loops"}
