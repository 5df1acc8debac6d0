"""The import preview: every known case, and the ways to correct a reading."""

import io

import pytest
from PIL import Image
from playwright.sync_api import expect

from browser.driver import choose_file
from browser.editor_driver import HAND_OVER, PHONE, EditorPage
from fabl.maze.formats.reading import parse_legend
from maze.known_cases import CASES, CLUTTERED_CROP, CLUTTERED_GRID, cluttered_picture

READ = "**/api/mazes/read?*"
STASHED_FILES = """async () => {
  const resultOf = (request) => new Promise((done) => (request.onsuccess = () => done(request.result)));
  const values = (await resultOf(indexedDB.open("fabl-stash"))).transaction("values").objectStore("values");
  return (await resultOf(values.getAll())).flatMap((value) => value.file?.name ?? []);
}"""


class Importer(EditorPage):
    def bring(self, name, data):
        self.drop({name: data})
        expect(self.page.locator("#importing[aria-busy=false] #import-name")).to_have_text(name)

    def field(self, label):
        return self.page.locator("#importing").get_by_label(label, exact=True)

    def fill(self, values):
        for label, value in values.items():
            self.field(label).fill(str(value))

    def shows(self, size):
        expect(self.page.locator("#importing[aria-busy=false] #import-size")).to_have_text(size)

    def on_picture(self, x, y):
        """Where a pixel of the cluttered picture is on the screen."""
        box = self.page.locator("#import-crop").bounding_box()
        scale = min((box["width"] - 20) / 640, (box["height"] - 20) / 360)
        return box["x"] + box["width"] / 2 + (x - 320) * scale, box["y"] + box["height"] / 2 + (y - 180) * scale

    def hold(self, start, end):
        self.page.mouse.move(*self.on_picture(*start))
        self.page.mouse.down()
        self.page.mouse.move(*self.on_picture(*end), steps=3)

    @property
    def frame(self):
        return [int(self.field(side).input_value()) for side in ("Left", "Top", "Right", "Bottom")]

    @property
    def problem(self):
        return self.page.locator("#import-problem")


@pytest.fixture
def lab(page, server):
    return Importer(page, server.url)


def forgive_refusals(console_errors):
    console_errors[:] = [error for error in console_errors if "Failed to load resource" not in error]


def test_every_case_gives_its_figures(lab, console_errors):
    for case in CASES:
        name, figures = case.path.name, case.figures
        lab.bring(name, case.path.read_bytes())
        if case.excuses(lab.problem.text_content()):
            continue
        if "--legend" in case.flags:
            # The legend asks only about the symbols of the parts that count.
            for part in lab.page.locator("#import-parts").get_by_role("checkbox").all():
                part.check()
        for symbol, meaning in parse_legend(case.flags.get("--legend")).items():
            lab.field(f"Meaning of {symbol}").select_option(meaning)
        expect(lab.problem, name).to_be_empty()
        for end in ("Start", "Goal"):
            if place := case.flags.get(f"--{end.lower()}"):
                lab.fill(dict(zip((f"{end} row", f"{end} column"), place.split(","), strict=True)))
        expect(lab.page.locator("#import-size"), name).to_contain_text(f"path {figures['shortest_steps']} step")
        lab.accept_import()
        rows = lab.grid.split("/")
        open_cells = sum(cell not in "#HC" for cell in "".join(rows))
        assert [len(rows), len(rows[0]), open_cells] == [figures[key] for key in ("rows", "cols", "open_cells")], name
    forgive_refusals(console_errors)


def test_a_part_is_put_back_and_left_out_again(lab, console_errors):
    lab.paste("0\t1\t2\t3\n0\t0\t0\t1\n0\t1\t0\t0\n")
    lab.press("Use the first and last open cells")
    lab.shows("2 × 4 cells, shortest path 4 steps")
    part = lab.page.locator("#import-parts").get_by_role("checkbox")
    part.dblclick()
    expect(lab.problem).to_contain_text("'2' and '3'")
    lab.field("Meaning of 2").select_option("open")
    lab.field("Meaning of 3").select_option("open")
    lab.reload()
    lab.shows("3 × 4 cells. Place the start.")
    expect(lab.field("The maze as text")).to_have_value("0\t1\t2\t3\n0\t0\t0\t1\n0\t1\t0\t0\n")
    part.uncheck()
    lab.shows("2 × 4 cells, shortest path 4 steps")

    lab.paste("My own maze\nS.#\n..G")
    lab.page.get_by_role("checkbox", name="My own maze").check()
    expect(lab.problem).not_to_be_empty()
    part.uncheck()
    lab.accept_import()
    assert lab.grid == "S.#/..G"
    forgive_refusals(console_errors)


def test_one_of_several_mazes_is_chosen(lab):
    lab.paste("S.#\n..G\n\nS...\n##.G\n\nS.\n.G\n")
    lab.shows("2 × 3 cells, shortest path 3 steps")
    lab.press("Previous maze")
    lab.shows("2 × 2 cells, shortest path 2 steps")
    lab.fill({"Maze number": 2})
    lab.accept_import()
    assert lab.grid == "S.../##.G"


@pytest.mark.server_only
def test_a_pasted_screenshot_is_cropped_with_the_mouse(lab):
    lab.paste("..\n..")
    lab.field("Start row").evaluate(
        f"(field, files) => ({HAND_OVER.replace('document.body', 'field')})(['paste', files, ''])",
        [("image.png", list(cluttered_picture()))],
    )
    expect(lab.page.locator("#import-waiting")).to_contain_text("Drag a frame")
    lab.hold((500, 260), (300, 100))
    lab.page.mouse.up()
    lab.hold((500, 180), (540, 200))
    lab.page.mouse.up()
    assert lab.frame == pytest.approx(CLUTTERED_CROP, abs=2)
    lab.fill({"Rows": 4, "Columns": 5})
    lab.shows("4 × 5 cells. Place the start.")
    held = []
    lab.page.route(READ, lambda route: held.append(route), times=1)
    lab.fill({"Columns": 6})
    lab.press("Use the first and last open cells")
    lab.wait_until(lambda: held)
    held[0].continue_()
    lab.shows("4 × 6 cells, shortest path 8 steps")

    # Escape takes back a drag. Then it closes the dialog, which keeps the work.
    lab.hold((40, 40), (200, 200))
    lab.page.keyboard.press("Escape")
    lab.page.mouse.up()
    lab.page.locator("#import-crop").dblclick()
    assert lab.frame == pytest.approx(CLUTTERED_CROP, abs=2)
    lab.page.keyboard.press("Escape")
    lab.reload()
    lab.edit().pick("Maze")
    lab.press("Import")
    lab.accept_import()
    assert lab.grid == "S.#.../#.#.#./....#./.##..G"
    assert lab.page.evaluate(STASHED_FILES) == []


def test_each_tab_keeps_its_own_copy_of_a_file_until_it_is_cleared(lab, tmp_path):
    file = tmp_path / "two.txt"
    file.write_text("S.#\n..G\n\nS...\n##.G\n")
    lab.edit().press("Import")
    choose_file(lab.page, "Choose a file…", file)
    lab.shows("2 × 3 cells, shortest path 3 steps")
    file.unlink()
    lab.press("Next maze")
    lab.reload()
    lab.shows("2 × 4 cells, shortest path 4 steps")

    # Like a duplicated tab, it begins with a copy of this tab's store.
    with lab.page.expect_popup() as opening:
        lab.page.evaluate("void open()")
    twin = Importer(opening.value, lab.page.url)
    twin.shows("2 × 4 cells, shortest path 4 steps")
    lab.press("Cancel")
    lab.reload()
    expect(lab.page.locator("#importing")).to_be_hidden()
    lab.edit().press("Import")
    lab.shows("2 × 4 cells, shortest path 4 steps")
    lab.page.click("#import-clear")
    twin.reload()
    twin.shows("2 × 4 cells, shortest path 4 steps")
    assert twin.page.evaluate(STASHED_FILES) == ["two.txt"]

    twin.page.evaluate("location.hash = 'lesson=delayed-reward'")
    expect(twin.page.locator("#importing")).to_be_hidden()


def test_a_picture_is_cropped_by_touch_or_by_keys(new_page, server):
    lab = Importer(new_page(**PHONE), server.url)
    lab.bring("desk.png", cluttered_picture())
    lab.touch([lab.on_picture(300, 100)], [lab.on_picture(400, 200)], [lab.on_picture(540, 260)])
    assert lab.frame == pytest.approx(CLUTTERED_CROP, abs=3)
    one, other = lab.on_picture(100, 50), lab.on_picture(200, 200)
    lab.touch([one], [one, other], [lab.on_picture(30, 20), other])
    assert lab.frame == pytest.approx(CLUTTERED_CROP, abs=3), "A pinch draws no frame."
    for width, height in [(740, 340), (390, 720)]:
        lab.page.set_viewport_size({"width": width, "height": height})
        box = lab.page.locator("#import-crop").bounding_box()
        assert min(box["width"], box["height"]) > 260
        expect(lab.field("Rows")).to_be_in_viewport(ratio=0.98)
    lab.press("Find it for me")
    expect(lab.page.locator("#import-waiting")).to_contain_text("Drag a frame")
    lab.field("Rows").focus()
    for typed in ("4", "6", "", *map(str, CLUTTERED_CROP)):
        lab.page.keyboard.type(typed)
        lab.page.keyboard.press("Tab")
    assert tuple(lab.frame) == CLUTTERED_CROP
    lab.field("Maze").check()
    lab.page.emulate_media(color_scheme="dark")
    corner = "(canvas) => [...canvas.getContext('2d').getImageData(0, 0, 1, 1).data.slice(0, 3)]"
    lab.settle()
    assert tuple(lab.page.locator("#import-preview").evaluate(corner)) == lab.theme_colour("card")
    expect(lab.page.locator("#import-crop")).to_be_hidden()
    lab.press("Use the first and last open cells")
    lab.accept_import()
    assert lab.grid.replace("S", ".").replace("G", ".") == "/".join(CLUTTERED_GRID)


def test_a_picture_that_needs_only_a_legend_asks_for_nothing_else(new_page, server):
    picture, file = Image.new("RGB", (4, 3), "white"), io.BytesIO()
    for place, colour in {(1, 0): (0, 0, 0), (1, 1): (0, 0, 0), (3, 1): (0, 0, 255)}.items():
        picture.putpixel(place, colour)
    picture.save(file, "png")
    lab = Importer(new_page(**PHONE), server.url)
    lab.bring("blue.png", file.getvalue())
    expect(lab.problem).to_contain_text("Choose in the legend")
    expect(lab.problem).to_be_in_viewport(ratio=0.98)
    expect(lab.field("Rows")).to_have_attribute("aria-invalid", "false")


@pytest.mark.server_only
def test_a_late_answer_or_a_lost_server_spoils_nothing(lab, console_errors):
    held = []
    lab.page.route(READ, lambda route: held.append(route), times=1)
    with lab.page.expect_request(READ):
        lab.drop({"slow.txt": b"S......G"})
    lab.bring("next.csv", b"0,0,1\n1,0,0\n")
    held[0].continue_()
    lab.press("Use the first and last open cells")
    lab.shows("2 × 3 cells, shortest path 3 steps")

    lab.page.route(READ, lambda route: route.abort())
    lab.field("Meaning of 1").select_option("hole")
    expect(lab.problem).to_contain_text("cannot be reached")
    expect(lab.page.get_by_role("button", name="Use this maze")).to_be_disabled()
    lab.page.route("**/api/mazes/analyse", lambda route: route.abort(), times=1)
    lab.page.unroute(READ)
    lab.shows("2 × 3 cells, shortest path 3 steps")
    lab.accept_import()
    assert lab.grid == "S.H/H.G"
    forgive_refusals(console_errors)
