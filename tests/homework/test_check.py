"""A check passes every right rule, fails every wrong one, and says truly where and why."""

import re
import tomllib
from pathlib import Path

import numpy as np
import pytest

from fabl import InputError
from fabl.homework.carried import CarriedCode
from fabl.homework.check.checker import check_code
from fabl.homework.check.forms import observed
from fabl.homework.check.tasks import TASKS
from fabl.homework.check.usual.naming import explains
from fabl.homework.messages import Code
from fabl.homework.running import replay, runner
from fabl.homework.running.runner import LocalRunner
from fabl.lab.links import decode_link, encode_link
from fabl.learning.catalogue import LEARNERS
from fabl.race.race import Race
from fabl.race.stepper import replay as replay_race
from fabl.race.trials import run_agent
from own_files import EXAMPLES, UPDATE

FILES = {
    path.stem: tomllib.loads(path.read_text("utf-8")) for path in sorted(Path(__file__).parent.glob("rules/*.toml"))
}
RIGHT, WRONG = (
    {f"{stem}/{name}": rule for stem, file in FILES.items() for name, rule in file[kind].items()}
    for kind in ("right", "wrong")
)
LEARNING = [task for task in TASKS.values() if task.learner]
HEAD = "def step(Q, s, a, r, s2, alpha, gamma):\n    "


def check(code, name="q-learning"):
    return check_code(Code("rule.py", code.encode()), name, LocalRunner())


def worked_out(text):
    """The last sum of a report, by Python's arithmetic, and the result that the report gives."""
    numbers, _, result = text.split("; then ")[-1].replace("−", "-").replace("×", "*").rpartition(" = ")
    result = result.removeprefix("It stays at ").removesuffix(".")
    return eval(numbers or result), float(result)


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_rule_passes(name):
    verdict = check(RIGHT[name]["code"], RIGHT[name]["as"]).verdict
    assert (verdict["passed"], verdict["first_difference"], verdict["hint"]) == (True, None, None)
    chooses = "def choose_action" in RIGHT[name]["code"] and TASKS[RIGHT[name]["as"]].tables == ("Q",)
    assert verdict["choices"] == ("right" if chooses else "not checked")
    assert RIGHT[name].get("form", "") in verdict["summary"]
    assert ("that form's values" in verdict["summary"]) == ("form" in RIGHT[name])


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_rule_fails_and_its_link_opens_at_the_values_that_are_reported(name):
    rule = WRONG[name]
    found = check(rule["code"], rule["as"])
    verdict, difference = found.verdict, found.verdict["first_difference"]
    assert (verdict["passed"], verdict["mistake"]) == (False, rule.get("mistake"))
    assert rule.get("words", "This is what you would get") in verdict["hint"]
    if difference["kind"] != "update":
        return
    for side in ("expected", "got"):
        computed, stated = worked_out(difference[f"{side}_sum"])
        assert computed == pytest.approx(stated, abs=1e-3)
        assert stated == pytest.approx(difference[side], rel=1e-5)

    saved, carried = decode_link(encode_link(found.run_with(rule["code"]))), CarriedCode()
    carried.allow(saved.recipe.code, LocalRunner())
    catalogue = carried.added_to(LEARNERS, saved.recipe)
    agents = replay_race(Race(saved.recipe, catalogue), saved.moment).agents
    assert re.findall(r"step (\d+)", difference["situation"])[-1] == str(agents[0].steps)
    state, action = difference["state"], difference["action"]
    assert (saved.view.cell, saved.view.why.action) == (state, action)
    shown = [agent.state.v[state] if action == -1 else agent.policy()[state, action] for agent in agents]
    # Our learner would not show the values of another form.
    sides = ["got"] if "another right form" in difference["situation"] else ["expected", "got"]
    assert shown == [difference[side] for side in sides]


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("my_q.py", "q-learning"),
        ("my_sarsa.py", "sarsa"),
        ("my_monte_carlo.py", "monte-carlo"),
        ("my_fabl.py", "fabl"),
        ("my_td_prediction.py", "td-prediction"),
        ("my_actor_critic.py", "actor-critic"),
        ("my_tile_q.py", "tile-q"),
    ],
)
def test_each_example_of_the_docs_passes_as_itself_and_as_nothing_else(file, name):
    assert [task for task in TASKS if check(EXAMPLES[file], task).verdict["passed"]] == [name]


def test_the_report_of_a_missing_gamma_in_full():
    verdict = check(HEAD + "target = r + max(Q[s2])\n    Q[s, a] += alpha * (target - Q[s, a])").verdict
    assert verdict["hint"] == "This is what you would get without γ. What comes later must be discounted."
    assert verdict["line"] == 3
    assert verdict["first_difference"] == {
        "kind": "update",
        "situation": "A room with costs, with α 0.25, γ 0.9, ε 0.4. "
        "At step 8 the agent moves left from row 1, column 2: s = 1, a = 3, r = −1, s2 = 0.",
        "world": "A room with costs",
        "settings": {"alpha": 0.25, "gamma": 0.9, "epsilon": 0.4, "max_steps": 100},
        "step": 8,
        "state": 1,
        "action": 3,
        "entry": "Q[1, 3] (row 1, column 2, left)",
        "old": 0,
        "expected": pytest.approx(-0.30625),
        "got": -0.3125,
        "expected_formula": "Q(s,a) ← Q(s,a) + α [ r + γ max Q(s′,·) − Q(s,a) ]",
        "expected_sum": "0 + 0.25 × (−1 + 0.9 × (−0.25) − 0) = −0.30625",
        "got_formula": "Q[s, a] += alpha * (target - Q[s, a])",
        "got_sum": "0 + 0.25 × (−1 + (−0.25) − 0) = −0.3125",
    }


@pytest.mark.parametrize("task", LEARNING, ids=lambda task: task.name)
def test_the_walks_meet_every_case_and_expose_every_usual_mistake(task):
    steps = [step for walk in task.walks for step in walk.steps]
    assert any(step.cut_off and step.r > 0 for step in steps)
    assert any(step.done and not step.reached_goal for step in steps)
    assert max(len(step.episode) for step in steps) > 100
    family, seen = task.usual, [one for walk in task.walks for one in observed(walk, walk.tables)]
    assert all(explains(family, family.right, one) for one in seen)
    unseen = [
        mistake.name
        for mistake in family.mistakes
        if all(explains(family, {**family.right, mistake.part: mistake.instead}, one) for one in seen)
    ]
    assert unseen == []


@pytest.mark.parametrize("task", LEARNING, ids=lambda task: task.name)
def test_our_side_of_a_walk_is_the_compiled_learner(task):
    for walk in task.walks:
        settings = {setting.name: walk.settings[setting.name] for setting in task.learner.settings}
        agent, _ = run_agent(walk.world.maze, task.learner, settings, walk.world.episodes, 1, None)
        table = np.column_stack([agent.state.v if name == "V" else agent.policy() for name in task.tables])
        legal = np.isfinite(walk.tables[-1])
        assert agent.steps == len(walk.steps)
        assert table[legal].tolist() == walk.tables[-1][legal].tolist()


def test_a_wrong_choice_fails_a_rule_whose_updates_are_right():
    verdict = check(f"{HEAD}{UPDATE}\ndef choose_action(Q, s):\n    return Q[s].argmax()").verdict
    assert (verdict["passed"], verdict["updates"], verdict["choices"]) == (False, "right", "wrong")
    assert verdict["first_difference"]["expected"] == pytest.approx([0.1, 0.7, 0.1, 0.1])
    assert verdict["first_difference"]["got"] == [0, 1, 0, 0]


@pytest.mark.parametrize(
    ("more", "note"),
    [
        (
            "def pick(Q, s):\n    return best(Q, s)\ndef best(Q, s):\n    pass",
            "Line 3: Nothing calls pick. The lab calls only",
        ),
        (
            "    def end_episode(Q):\n        pass",
            "Line 3: Nothing calls end_episode. It is indented, so it is inside step.",
        ),
        (HEAD + UPDATE, "Line 1: This step is never called. The one on line 3 replaces it."),
        ("def main():\n    pass\nif __name__ == '__main__':\n    main()", None),
    ],
)
def test_a_function_that_is_never_called_is_reported_and_fails_nobody(more, note):
    verdict = check(f"{HEAD}{UPDATE}\n{more}").verdict
    assert verdict["passed"]
    assert verdict["notes"][0].startswith(note) if note else verdict["notes"] == []


@pytest.mark.parametrize(
    ("code", "name", "line", "words"),
    [
        ("def step(Q, s)\n    pass", "sarsa", 1, "Line 1: SyntaxError"),
        (f"{HEAD}{UPDATE}\ndef chose_action(Q, s):\n    pass", "q-learning", 3, "Did you mean choose_action?"),
        (HEAD + "print(“s”)", "sarsa", 2, "bent this quote"),
        ("def update(Q, s):\n    pass", "fabl", 1, "Nothing calls update."),
        (HEAD + UPDATE, "epsilon-greedy", None, "It has no function choose_action"),
        (HEAD + "Q[s, a] = np.max(Q[s2])", "q-learning", 2, "Write import numpy as np at the top."),
    ],
)
def test_a_rule_that_cannot_run_fails_with_its_cause(code, name, line, words):
    verdict = check(code, name).verdict
    assert (verdict["passed"], verdict["first_difference"]["kind"], verdict["line"]) == (False, "failure", line)
    assert words in verdict["hint"]


@pytest.mark.parametrize(
    "top",
    ["import fabl\nmaze = fabl.load_maze('cliff')", "moves = (a for a in [1])", "import time\nt = time.time_ns()"],
)
def test_a_right_rule_passes_though_it_cannot_race(top):
    verdict = check(f"{top}\n{HEAD}{UPDATE}").verdict
    assert verdict["passed"]
    assert verdict["notes"][0].startswith("It can be checked, but it cannot race.")


@pytest.mark.parametrize(
    "code",
    [
        f"{HEAD}{UPDATE}\ndef run_episode():\n    pass",
        f"{HEAD}if r + gamma * max(Q[s2]) != Q[s, a]:\n        {UPDATE}\n    return r + 0.5",
        f"{HEAD}if s not in Q or (s, a) not in Q:\n        Q[s, a] = 0\n    {UPDATE}",
        f"{HEAD}Q[s, a] += alpha * (r + gamma * max(Q.get((s2, b), 0) for b in range(4)) - Q.get(s)[a])",
    ],
)
def test_a_harmless_habit_fails_nobody(code):
    assert check(code).verdict["passed"]


def test_an_error_at_an_episodes_end_is_not_blamed_on_s2_if_the_rule_has_none():
    hint = check("def end_episode(Q, episode):\n    episode[len(episode)]", "monte-carlo").verdict["hint"]
    assert hint == "Line 2: IndexError: list index out of range"


@pytest.mark.parametrize("change", ["r = max(r, -10)", "r = int(r)"], ids=["only where α is 1", "to the same value"])
def test_a_wrong_assignment_with_no_name_gets_its_sums(change):
    verdict = check(f"{HEAD}{change}\n    {UPDATE}").verdict
    assert verdict["hint"].endswith("Compare the two sums, term by term.")
    assert "a2" not in verdict["hint"]


def test_a_rule_that_is_slow_at_every_step_is_stopped(monkeypatch):
    monkeypatch.setattr(replay, "CHECK_SECONDS", 0)
    assert "The check was stopped" in check(HEAD + UPDATE).verdict["hint"]


@pytest.mark.parametrize("name", ["q-learning", "epsilon-greedy"])
def test_a_rule_that_gives_no_answers_does_not_pass(monkeypatch, name):
    monkeypatch.setattr(runner, "replay", lambda *_: None)
    verdict = check(f"{HEAD}{UPDATE}\ndef choose_action(s):\n    pass", name).verdict
    assert (verdict["passed"], verdict["hint"]) == (False, "It skipped a part of the check. Does it alter a module?")


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("qlearning", r"no check called 'qlearning'\. Did you mean 'q-learning'"),
        ("dyna-q-plus", "different moves to plan with"),
        ("policy-evaluation", "only the steps of a walk"),
        ("double-q", "at random which table"),
        ("sarsa-lambda", r"no check for Sarsa.*The checks are q-learning"),
    ],
)
def test_a_name_with_no_check_is_refused_with_the_reason(name, why):
    with pytest.raises(InputError, match=why):
        check(HEAD + UPDATE, name)
