"""Drawing: every tool, by mouse, finger and keyboard."""

import pytest
from playwright.sync_api import expect

from browser.driver import violations_in_both_themes
from browser.editor_driver import PHONE, EditorPage
from fabl.lab.library import read_library
from fabl.maze.generators import Blueprint, generate
from fabl.maze.model import LAYERS

ROOM = "S..../...../...../....G"


@pytest.fixture
def lab(page, server):
    return EditorPage(page, server.url)


def test_a_drag_on_any_pane_draws_and_a_click_inspects(lab):
    lab.open("S........./........../.........G")
    lab.drag((1, 0), (1, 9), pane=2)
    assert lab.grid == "S........./##########/.........G"
    lab.keys("Control+z")
    assert lab.grid == "S........./........../.........G"
    lab.keys("Control+Shift+z")
    lab.drag((1, 3), (1, 5), pane=1)
    assert lab.grid == "S........./###...####/.........G"
    lab.click(0, 4)
    assert (lab.state("state.view.cell"), lab.grid) == (4, "S........./###...####/.........G")


def test_a_wall_gives_way_to_the_goal_and_never_covers_the_start(lab):
    lab.open(".S../.##./...G")
    lab.drag((2, 3), (1, 2), (1, 1))
    assert lab.grid == ".S../.G#./...."
    lab.drag((0, 0), (0, 3))
    assert lab.grid == "#S##/.G#./...."
    lab.drag((0, 1), (1, 1))
    assert lab.grid == "#S##/.G#./...."


@pytest.mark.parametrize("ratio", [1, 2])
def test_a_click_on_the_last_cell_picks_the_goal(new_page, server, ratio):
    lab = EditorPage(new_page(device_scale_factor=ratio), server.url)
    for grid, last in [("S..../....G", (1, 4)), ("S./../../../.G", (4, 1))]:
        lab.open(grid)
        lab.click(*last)
        assert lab.state("[state.view.cell, race.world.analysis.shortest_steps]") == [9, 5]


def test_with_no_path_the_page_says_so_and_leads_to_the_editor(lab):
    lab.open("S#G")
    assert lab.caption.startswith("No path")
    lab.press("Step")
    lab.press("Reset")
    lab.page.locator("#caption-actions button").first.click()
    expect(lab.analysis).to_contain_text("No path")
    expect(lab.analysis).to_contain_text("1 cell cannot be reached")
    lab.settle()
    lab.click(0, 1)
    expect(lab.analysis).to_contain_text("Shortest path: 2 steps")
    expect(lab.analysis).to_contain_text("One route")


def test_a_wall_drawn_in_mid_run_is_empty_and_lengthens_the_path(lab):
    lab.edit("S.G/...")
    expect(lab.analysis).to_contain_text("Several routes")
    lab.press("Episode")
    lab.press("Play")
    lab.click(0, 1)
    lab.press("Pause")
    lab.page.mouse.move(0, 0)
    expect(lab.analysis).to_contain_text("Shortest path: 4 steps")
    assert lab.state("race.changes.map(({ kind }) => kind)") == ["edit"]
    assert lab.state("race.frame.panes[0].cell") != 1
    assert {lab.colour(0, 1, down=at, across=at) for at in (0.2, 0.5, 0.8)} == {lab.theme_colour("wall")}


def test_the_analysis_is_drawn_and_follows_a_shape_before_it_is_let_go(lab):
    lab.edit("S...G/...../.....")
    assert lab.colour(0, 2, down=0.5, across=0.5) == lab.theme_colour("good")
    lab.pick("Line")
    lab.page.mouse.move(*lab.point(0, 2))
    lab.page.mouse.down()
    lab.page.mouse.move(*lab.point(2, 2))
    expect(lab.analysis).to_contain_text("6 cells cannot be reached")
    assert lab.colour(1, 4) != lab.colour(1, 0)
    lab.page.mouse.move(*lab.point(1, 2))
    expect(lab.analysis).to_contain_text("Shortest path: 8 steps")
    lab.keys("Escape")
    lab.page.mouse.up()
    assert lab.grid == "S...G/...../....."


def layers_of(lab):
    return {name: pairs for name, pairs in lab.maze.items() if name in LAYERS}


def by_mouse(lab, tool, cells):
    lab.pick(tool)
    lab.drag(*cells)


def by_finger(lab, tool, cells):
    lab.page.get_by_role("radio", name=tool, exact=True).tap()
    lab.swipe(*cells)


def by_keys(lab, tool, cells):
    def walk(start, end):
        down, across = end[0] - start[0], end[1] - start[1]
        for key, count in {"Down": down, "Up": -down, "Right": across, "Left": -across}.items():
            for _ in range(count):
                keyboard.press(f"Arrow{key}")

    keyboard = lab.page.keyboard
    keyboard.press(lab.page.get_by_role("radio", name=tool, exact=True).get_attribute("aria-keyshortcuts"))
    keyboard.press("Control+ArrowUp")
    keyboard.press("Control+ArrowLeft")
    walk((0, 0), cells[0])
    if len(cells) == 1 or tool in ("Line", "Rectangle"):
        keyboard.press("Enter")
        walk(cells[0], cells[-1])
        if len(cells) > 1:
            keyboard.press("Enter")
    else:
        keyboard.down("Shift")
        walk(*cells)
        keyboard.up("Shift")
    lab.settle()


@pytest.mark.parametrize("use", [by_mouse, by_finger, by_keys])
def test_every_tool_draws_the_same_by_any_means(new_page, server, use):
    lab = EditorPage(new_page(**PHONE if use is by_finger else {}), server.url).edit(ROOM)
    for tool, cells, grid in [
        ("Rectangle", [(1, 1), (3, 3)], "S..../.###./.#.#./.###G"),
        ("Fill", [(2, 2)], "S..../.###./.###./.###G"),
        ("Eraser", [(0, 2), (3, 2)], "S..../.#.#./.#.#./.#.#G"),
        ("Line", [(0, 4), (2, 2)], "S...#/.#.#./.###./.#.#G"),
        ("Brush", [(1, 0), (3, 0)], "S...#/##.#./####./##.#G"),
        ("Start", [(2, 1)], "....#/##.#./#S##./##.#G"),
        ("Goal", [(0, 4)], "....G/##.#./#S##./##.#G"),
        ("Goal", [(3, 4)], "....G/##.#./#S##./##.#."),
        ("Hole", [(0, 0)], "H...G/##.#./#S##./##.#."),
        ("Cliff", [(1, 4), (3, 4)], "H...G/##.#C/#S##C/##.#C"),
        ("Reward", [(0, 2)], "H...G/##.#C/#S##C/##.#C"),
    ]:
        use(lab, tool, cells)
        assert lab.grid == grid, tool
    for tool, cells in [
        ("Wind", [(0, 1), (0, 3)]),
        ("Noise", [(0, 0)]),
        ("Portal", [(0, 1)]),
        ("Portal", [(1, 2)]),
        ("Portal", [(3, 2), (0, 2)]),
        ("Arrows", [(0, 1), (0, 3)]),
        ("Arrows", [(0, 2), (1, 2)]),
        ("Arrows", [(0, 1)]),
    ]:
        use(lab, tool, cells)
    assert layers_of(lab) == {
        "rewards": [[2, 1]],
        "noise": [[0, 1]],
        "wind": [[1, "U"], [2, "U"], [3, "U"]],
        "portals": [[1, [7, 0]], [17, [2, 0]]],
        "policy": [[2, "D"]],
    }


def test_every_layer_lasts_through_a_run_a_resize_a_reload_and_a_library_file(lab):
    lab.edit("S.../..../...G")
    lab.press("Step")
    lab.pick("Wind")
    lab.type_in("Strength", 2)
    lab.page.get_by_label("Whole columns").check()
    lab.click(1, 2)
    by_mouse(lab, "Brush", [(1, 2)])
    by_mouse(lab, "Brush", [(1, 2)])
    lab.pick("Portal")
    lab.page.locator("#tool-portal").fill("5")
    lab.drag((1, 0), (0, 1))
    lab.drag((1, 1), (0, 3))
    by_mouse(lab, "Noise", [(2, 1)])
    by_mouse(lab, "Arrows", [(2, 0), (2, 1)])
    lab.click(1.7, 0)
    assert lab.moment == [1]

    lab.press("Add TD prediction")
    assert lab.state("[state.pane, race.panes[1].settings.policy]") == [1, "painted"]
    expect(lab.page.locator("#arrows-offer")).to_be_hidden()
    lab.page.get_by_label("Watch").select_option(index=0)
    lab.pick("World")
    lab.page.get_by_role("checkbox", name="No end").check()
    by_mouse(lab, "Goal", [(2, 3)])
    expect(lab.analysis).to_contain_text("A task with no end")
    lab.page.get_by_role("checkbox", name="No end").click()
    expect(lab.notices).to_contain_text("needs a goal")

    lab.pick("Maze")
    lab.type_in("Columns", 3)
    lab.press("Resize")
    wind = [[2, "UU"], [5, "UU"], [8, "UU"]]
    kept = {"rewards": [], "noise": [[7, 1]], "wind": wind, "portals": [[3, [1, 5]]], "policy": [[6, "UR"]]}
    lab.reload()
    assert (lab.grid, layers_of(lab), lab.maze["rules"]["endless"]) == ("S../.../...", kept, True)
    canvas = lab.page.locator(".pane.enlarged canvas")
    assert "with wind in 3 cells, 1 portal, 1 noisy reward" in canvas.get_attribute("aria-label")
    canvas.press("ArrowDown")
    expect(lab.page.locator("#spoken")).to_contain_text("portal A to row 1, column 2, which pays 5")

    lab.press("Library")
    library = read_library(lab.export("Save the library")[1])
    assert (library.version, library.mazes[0].maze.portals) == (2, ((3, (1, 5)),))
    lab.keys("Escape")
    lab.press("Clear")
    assert layers_of(lab) == {"rewards": []}
    lab.keys("Control+z")
    assert layers_of(lab) == kept
    text = lab.export("Text")[1]
    lab.load("Loops")
    lab.drop({"endless.txt": text})
    expect(lab.page.locator("#import-size")).to_contain_text("a task with no end")
    lab.accept_import()
    assert layers_of(lab) == kept


def test_a_slanting_stroke_of_the_eraser_can_be_walked(lab):
    lab.edit("S####/#####/#####/####G")
    by_mouse(lab, "Eraser", [(0, 0), (3, 4)])
    expect(lab.analysis).to_contain_text("Shortest path: 7 steps")
    assert lab.grid.count(".") == 6


def test_the_last_goal_cannot_be_removed(lab):
    lab.edit("S.G")
    by_mouse(lab, "Eraser", [(0, 0), (0, 2)])
    by_mouse(lab, "Goal", [(0, 2)])
    assert lab.grid == "S.G"
    expect(lab.notices).to_contain_text("A maze needs a goal")
    expect(lab.page.locator("#undo")).to_be_disabled()


def test_thin_walls_follow_the_lines_and_leave_every_cell_a_state(lab):
    lab.edit(ROOM)
    by_mouse(lab, "Thin wall", [(0.5, -0.4), (0.6, 2.5), (2.5, 2.4)])
    assert (lab.grid, lab.thin) == (ROOM, "22200/00100/00100/00000")
    lab.click(0, 3.4)
    assert lab.thin == "22210/00100/00100/00000"
    lab.keys("t", "Shift+ArrowRight", "Shift+ArrowDown")
    assert lab.thin == "12210/00100/00100/00000"

    lab.press("Edit")
    lab.drag((1, 2.5), (2, 2.5))
    assert lab.thin == "12210/00000/00000/00000"
    lab.drag((2.5, 0), (2.5, 1))
    assert (lab.grid, lab.thin) == (ROOM, "12210/00000/22000/00000")
    lab.drag((0, 0), (1, 1))
    assert lab.grid == "...../.S.../...../....G"


def test_resize_and_clear_keep_the_ends_and_can_be_undone(lab):
    maze = {"grid": ["S.#.", ".H..", "...G"], "thin": ["0100", "2000", "0000"], "rewards": [[4, 2], [7, 3]]}
    lab.edit(maze)
    lab.type_in("Rows", 2)
    lab.type_in("Columns", 3)
    lab.press("Resize")
    assert (lab.grid, lab.thin, lab.maze["rewards"]) == ("S.#/.HG", "010/000", [[3, 2]])
    lab.press("Clear")
    assert (lab.grid, lab.thin, lab.maze["rewards"]) == ("S../..G", "", [])
    lab.page.keyboard.press("Control+z")
    lab.keys("Control+z")
    assert {name: lab.maze[name] for name in maze} == maze
    lab.page.keyboard.press("Control+y")
    lab.keys("Control+y")
    assert lab.grid == "S../..G"


def test_the_world_changes_in_mid_run(lab):
    lab.edit("S.G")
    lab.press("Step")
    lab.pick("World")
    rules = {"step_reward": -1, "goal_reward": 10, "hole_reward": -5, "cliff_reward": -2.5}
    for name, value in rules.items():
        lab.type_in(name.replace("_", " "), value)
    lab.type_in("Slipping", 0.2)
    lab.page.get_by_label("Bumping").check()
    lab.type_in("Bump reward", 0)
    lab.keys("Tab")
    assert (lab.maze["rules"], lab.moment) == ({**rules, "slip": 0.2, "bump": True, "bump_reward": 0}, [1])
    lab.press("Reward only the goal")
    assert lab.state("race.world.rewards_only_the_goal")
    lab.press("Undo")
    expect(lab.page.get_by_label("Goal reward")).to_have_value("10")


def test_generated_mazes_are_the_servers_and_one_step_to_undo(lab):
    before = lab.edit().grid
    lab.pick("Generate")
    lab.page.get_by_label("Generator").select_option("wilson")
    expect(lab.analysis).to_contain_text("One route")
    lab.press("Next seed")
    lab.type_in("Loops", 30)
    expect(lab.analysis).to_contain_text("Several routes")
    expect(lab.page.locator("#generating")).to_have_attribute("aria-busy", "false")
    blueprint = {"generator": "wilson", "rows": 15, "cols": 21, "seed": 2, "loops": 0.3}
    assert lab.maze == generate(Blueprint(**blueprint)).model_dump(mode="json")
    lab.press("Undo")
    assert lab.grid == before


def test_the_largest_maze_can_be_zoomed_drawn_on_and_filled(lab):
    lab.edit("SG")
    lab.type_in("Rows", 512)
    lab.type_in("Columns", 512)
    lab.press("New maze")
    lab.page.mouse.move(*lab.point(300, 200))
    for _ in range(12):
        lab.page.mouse.wheel(0, -100)
    expect(lab.page.locator("#zoom-label")).to_have_text("1,455%")
    lab.drag((300, 198), (300, 202))
    assert lab.state("race.world.maze.grid[300].slice(197, 204)") == ".#####."
    x, y = lab.point(300, 200)
    by_mouse(lab, "Pan", [(300, 200), (302, 205)])
    assert lab.point(298, 195) == pytest.approx((x, y), abs=1.5)
    by_mouse(lab, "Fill", [(298, 200)])
    assert lab.state("race.world.maze.grid.join('').replaceAll('#', '')") == "SG"
    lab.keys("0")
    assert lab.state("state.camera.zoom") == 1


def test_a_finger_scrolls_the_stacked_page_and_still_draws(new_page, server):
    lab = EditorPage(new_page(**PHONE), server.url)
    lab.open(ROOM)
    lab.press("Enlarge Q-learning")
    lab.swipe((1, 1), (1, 2), (1, 3), (2, 3))
    assert lab.grid == "S..../.###./...#./....G"
    lab.press("Undo")
    lab.swipe((0, 0), (1, 0), (2, 0))
    assert lab.grid == "...../...../S..../....G"
    lab.swipe((0, 2))
    assert lab.state("state.view.cell") == 2

    top = lab.page.evaluate("scrollY")
    x, y = lab.point(3, 2)
    lab.touch(*([(x, y - 30 * step)] for step in range(6)))
    assert lab.page.evaluate("scrollY") > top
    assert lab.grid == "...../...../S..../....G"


def test_a_finger_that_rests_first_draws_down_the_stacked_page(new_page, server):
    lab = EditorPage(new_page(**PHONE), server.url)
    lab.open(ROOM)
    lab.press("Enlarge Q-learning")
    lab.touch(*([lab.point(row, 2)] for row in range(3)), seconds_apart=0.5)
    assert lab.grid == "S.#../..#../..#../....G"


def test_two_fingers_zoom_and_draw_nothing(new_page, server):
    lab = EditorPage(new_page(**PHONE), server.url).edit()
    before, (x, y) = lab.grid, lab.point(4, 5)
    lab.touch(*([(x - gap, y), (x + gap, y)] for gap in (30, 45, 60)))
    assert (lab.state("state.camera.zoom"), lab.grid) == (pytest.approx(2, 0.05), before)
    assert lab.page.evaluate("document.documentElement.scrollWidth") == 390
    lab.press("Edit")
    lab.press("Show all")
    assert lab.state("state.camera.zoom") == 1


def test_the_editor_fits_and_axe_finds_nothing(page, server):
    lab = EditorPage(page, server.url).edit()

    def check(selector):
        assert violations_in_both_themes(lab.page, selector) == []

    lab.click(0, 1)
    assert lab.page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]") == [
        1280,
        720,
    ]
    assert lab.page.locator("#race-toolbar").bounding_box()["height"] < 40
    check("html")
    for panel in ("Generate", "World", "Maze"):
        lab.pick(panel)
        assert lab.page.locator("#maze-tools").evaluate("(card) => card.scrollHeight <= card.clientHeight")
        check("#maze-tools")
    lab.press("Library")
    check("#library")
    lab.keys("Escape")
    lab.paste("0,0,2\n1,0,0")
    expect(lab.page.locator("#import-problem")).to_be_visible()
    check("#importing")
    lab.page.get_by_label("Meaning of 2").select_option("goal")
    expect(lab.page.get_by_label("Start row")).to_be_visible()
    check("#importing")


def test_predictors_of_one_policy_take_up_the_arrows_together(lab):
    lab.open("S../..G", ["td-prediction", "monte-carlo-prediction", ("td-prediction", {"policy": "optimal"})])
    lab.edit().press("Step")
    by_mouse(lab, "Arrows", [(0, 1), (0, 2)])
    lab.press("Use my arrows")
    assert lab.state("race.panes.map(({ settings }) => settings.policy)") == ["painted", "painted", "optimal"]
