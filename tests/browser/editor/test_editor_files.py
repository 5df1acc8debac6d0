"""Importing and exporting in the page. The formats themselves are tested in tests/maze."""

import pytest
from playwright.sync_api import expect

from browser.driver import choose_file
from browser.editor_driver import EditorPage

MAP = b"type octile\nheight 2\nwidth 3\nmap\n.@G\nS..\n"
SCENARIOS = b"version 1\n0\tyard.map\t3\t2\t0\t0\t2\t0\t4\n0\tyard.map\t3\t2\t0\t1\t2\t1\t2\n"


@pytest.fixture
def lab(page, server):
    return EditorPage(page, server.url)


def test_pasted_text_is_previewed_before_it_is_used(lab):
    before = lab.grid
    for text, size, grid in [
        ("\ufeffMy maze\r\n\r\ns.#\r\n..g", "2 × 3 cells, shortest path 3 steps", "S.#/..G"),
        ('["SFF", "FHG"]', "2 × 3 cells, shortest path 3 steps", "S../.HG"),
        ("#####  \n#S G#\n#####", "3 × 5 cells, shortest path 2 steps", "#####/#S.G#/#####"),
        ("S#G\n..G", "2 × 3 cells, shortest path 3 steps", "S#G/..G"),
    ]:
        lab.paste(text)
        expect(lab.page.locator("#import-size")).to_have_text(size)
        assert lab.grid == before
        lab.accept_import()
        assert lab.grid == grid
        before = grid
    lab.keys("Control+z")
    assert lab.grid == "#####/#S.G#/#####"


def test_the_real_clipboard_is_read_wherever_the_focus_is(new_page, server):
    lab = EditorPage(new_page(permissions=["clipboard-read", "clipboard-write"]), server.url)
    lab.page.evaluate("navigator.clipboard.writeText('#####\\n#S.G#\\n#####')")
    lab.edit().pick("Line")
    lab.keys("Control+v")
    lab.accept_import()
    assert lab.grid == "#####/#S.G#/#####"


def test_a_grid_of_digits_can_be_swapped_and_its_ends_placed(lab):
    lab.edit().press("Import")
    with lab.page.expect_file_chooser() as choosing:
        lab.press("Choose a file…")
    choosing.value.set_files({"name": "grid.csv", "mimeType": "text/csv", "buffer": b"1,1,1\n0,0,1\n1,1,1\n"})
    expect(lab.page.get_by_label("Meaning of 1")).to_have_value("wall")
    expect(lab.page.get_by_text("1 is read as a wall and 0 as open.", exact=True)).to_be_visible()
    lab.press("Swap walls and open cells")
    expect(lab.page.get_by_label("Meaning of 1")).to_have_value("open")
    lab.page.locator("#import-preview").click()
    expect(lab.page.get_by_role("button", name="Use this maze")).to_be_disabled()
    lab.page.get_by_label("Goal row").fill("3")
    lab.page.get_by_label("Goal column").fill("1")
    lab.accept_import()
    assert (lab.grid, lab.chosen) == (".../#S./G..", "grid")


def test_unsettled_symbols_are_asked_about(lab):
    lab.drop({"<img src=x onerror=alert(1)>.csv": b"2,0,1\n0,0,3\n"})
    expect(lab.page.locator("#import-problem")).to_have_text(
        "The maze does not say what '2' and '3' should mean. Choose in the legend."
    )
    expect(lab.page.get_by_role("button", name="Use this maze")).to_be_disabled()
    lab.page.get_by_label("Meaning of 2").select_option("start")
    lab.page.get_by_label("Meaning of 3").select_option("start")
    expect(lab.page.locator("#import-problem")).to_contain_text("one start")
    lab.page.get_by_label("Meaning of 3").select_option("goal")
    lab.accept_import()
    assert (lab.grid, lab.chosen) == ("S.#/..G", "<img src=x onerror=alert(1)>")
    assert lab.page.locator("img[onerror]").count() == 0


def test_scenarios_come_with_their_map_in_any_order(lab):
    lab.drop({"yard.scen": SCENARIOS})
    expect(lab.page.locator("#import-problem")).to_contain_text("yard.map")
    lab.drop({"yard.map": MAP})
    lab.page.get_by_label("Scenario").fill("2")
    lab.accept_import()
    assert lab.grid == ".#./S.G"
    lab.drop({"yard.map": MAP, "yard.scen": SCENARIOS})
    lab.accept_import()
    assert lab.grid == "S#G/..."
    lab.drop({"yard.map": MAP})
    lab.press("Use the first and last open cells")
    lab.accept_import()
    assert lab.grid == "S#./..G"


def test_a_refused_file_says_why_and_changes_nothing(lab, forgive_one_refusal):
    before = lab.grid
    lab.drop({"photo.jpg": b"\xff\xd8\xff\xe0\0"})
    expect(lab.page.locator("#import-problem")).to_contain_text("damaged or cut short")
    forgive_one_refusal()
    choose_file(lab.page, "Choose a file…", ("big.txt", b"." * (8 * 2**20 + 1)))
    expect(lab.page.locator("#import-problem")).to_contain_text("limit of 8 MB")
    expect(lab.page.get_by_role("button", name="Use this maze")).to_be_disabled()
    lab.press("Cancel")
    assert lab.grid == before


@pytest.mark.both_ends
def test_what_is_exported_comes_back(lab):
    lab.edit({"grid": ["S.#.", ".HC.", "...G"], "rewards": [[1, 2]], "rules": {"slip": 0.1}, "name": "Étude 1"})
    maze = lab.maze
    files = dict(lab.export(label) for label in ("CSV", "PNG", "Text"))
    assert list(files) == ["Étude-1.csv", "Étude-1.png", "Étude-1.txt"]
    expect(lab.notices).to_contain_text("leaves out the maze's name, rules, painted rewards")
    for name, data in files.items():
        lab.load("Corridor")
        lab.drop({name: data})
        lab.accept_import()
        assert lab.maze["grid"] == maze["grid"]
    assert lab.maze == maze


def test_a_problem_goes_as_soon_as_the_maze_can_be_read(lab, console_errors):
    lab.edit().press("Import")
    problem, text = lab.page.locator("#import-problem"), lab.page.get_by_label("The maze as text")
    for broken, cause in [('FABL maze 1\nrules: {"slip": 2}\nS.G', "In 'rules': 'slip' must be"), ("S.S", "one start")]:
        text.fill(broken)
        expect(problem).to_contain_text(cause)
        text.fill("S.G")
        expect(problem).to_be_empty()
    assert all("status of 400" in error for error in console_errors)
    console_errors.clear()
