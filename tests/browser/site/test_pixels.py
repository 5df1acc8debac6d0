"""A site has no Pillow, yet it reads and writes pictures as a server does."""

import base64
import io

import numpy as np
from PIL import Image, ImageOps
from playwright.sync_api import expect

from browser.editor_driver import EditorPage
from browser.slide_driver import export
from fabl import Maze
from fabl.maze.formats import read_maze, write_maze
from maze.known_cases import FOLDER
from maze.pictures.test_decoding import saved
from maze.pictures.test_reading import GRID, picture

READ = """async (file) => {
  const { request } = await import("./static/js/shared/transport/api.js");
  const body = new Blob([Uint8Array.from(atob(file), (letter) => letter.charCodeAt(0))]);
  return request("api/mazes/read?", body).then((reply) => reply.json(), ({ message }) => ({ error: message }));
}"""


def files():
    lines = picture(12)
    yield from (path.read_bytes() for path in sorted(FOLDER.iterdir()))
    for orientation in range(2, 9):
        (exif := Image.Exif())[0x0112] = orientation
        yield saved(lines, ("PNG", "JPEG", "WebP")[orientation % 3], exif=exif)
    yield saved(Image.merge("LA", [lines.point(lambda _: 255), lines]), "PNG")
    yield saved(ImageOps.expand(lines, (2012, 1), 255), "PNG")
    yield write_maze(Maze(grid=("S..", "..G")), "png").data
    yield saved(Image.new("1", (20_001, 1)), "PNG")
    yield saved(lines, "PNG").replace(b"IDAT", b"IDAU")


def test_files_are_read_as_on_a_server_and_pictures_are_saved(page, site, server):
    lab = EditorPage(page, site.url)

    def read(file):
        return page.evaluate(READ, base64.b64encode(file).decode())

    for number, file in enumerate(files()):
        replies = read(file), page.request.post(f"{server.url}api/mazes/read", data=file).json()
        previews = [reply["picture"].pop("preview") for reply in replies if reply.get("picture")]
        assert replies[0] == replies[1], number
        if previews:
            one, other = (Image.open(io.BytesIO(base64.b64decode(each.split(",")[1]))) for each in previews)
            assert np.abs(np.asarray(one.convert("RGB"), int) - np.asarray(other)).mean() < 4, number
    assert "A TIFF picture cannot be read on this site" in read(saved(picture(), "TIFF"))["error"]

    lab.edit().drop({"maze.png": saved(picture(12), "PNG")})
    expect(page.locator("#import-name")).to_have_text("maze.png")
    lab.accept_import()
    lab.settle()
    assert read_maze(lab.export("PNG")[1]).maze.grid == GRID

    gif = Image.open(export(lab, format="gif", to=200, seconds=1, width=640, height=360).path())
    gif.seek(9)
    assert (gif.n_frames, gif.size) == (10, (640, 360))
    assert len(gif.convert("RGB").getcolors(4096)) > 100
