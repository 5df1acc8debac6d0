"""Random mazes, drawn as people's tools draw them. Nothing here comes from the reader."""

import io
import random
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

FORMS = ("pixels", "blocks", "ruled blocks", "no border", "thin walls", "ruled thin walls", "thick walls")
SURROUNDS = ("nothing", "margin", "black margin", "caption", "window", "axes")
INKS = [("black", "white")] * 4 + [("#222222", "#fafafa"), ("navy", "khaki"), ("#37474f", "#eceff1")]


class Drawing(NamedTuple):
    data: bytes
    kinds: tuple[str, ...]
    grid: tuple[str, ...]
    """With S and G only where they are drawn."""
    walls: set
    """Pairs of neighbouring cells with a thin wall between them."""
    crop: tuple[int, int, int, int]
    """As a user would make it: a little off."""
    ink: str


def carved(chance, rows, cols):
    """A maze of (2 rows + 1) × (2 cols + 1) blocks, True for a wall, with a few loops."""
    wall = np.ones((2 * rows + 1, 2 * cols + 1), bool)
    wall[1, 1], trail = False, [(1, 1)]
    while trail:
        y, x = trail[at := -1 if chance.random() < 0.8 else chance.randrange(len(trail))]
        steps = [(y + 2, x), (y - 2, x), (y, x + 2), (y, x - 2)]
        if fresh := [(v, u) for v, u in steps if 0 < v < 2 * rows and 0 < u < 2 * cols and wall[v, u]]:
            v, u = chance.choice(fresh)
            wall[v, u] = wall[(y + v) // 2, (x + u) // 2] = False
            trail.append((v, u))
        else:
            del trail[at]
    for _ in range(chance.choice([0, 0, 2])):
        wall[2 * chance.randrange(rows) + 1, 2 * chance.randrange(1, cols)] = False
    return wall


def route_through(wall):
    goal, routes = (wall.shape[0] - 2, wall.shape[1] - 2), {(1, 1): [(1, 1)]}
    for y, x in (waiting := [(1, 1)]):
        for step in ((y + 1, x), (y - 1, x), (y, x + 1), (y, x - 1)):
            if 0 < step[0] <= goal[0] and 0 < step[1] <= goal[1] and not wall[step] and step not in routes:
                routes[step] = [*routes[y, x], step]
                waiting.append(step)
    return routes.get(goal, [])


def drawing(seed):
    chance = random.Random(seed)
    form, (ink, paper) = chance.choice(FORMS), chance.choice(INKS)
    thin = "walls" in form
    wall = carved(chance, *(chance.randint(4, 14) if thin else chance.randint(3, 9) for _ in "yx"))
    if form == "no border" or (form == "ruled blocks" and chance.random() < 0.5):
        wall = np.array([[chance.random() < 0.3 for _ in row] for row in wall[chance.randrange(2) :]])
    ends = chance.choice(["gaps", "filled cells"] + ["dots"] * (form != "pixels"))
    if ends == "gaps":
        wall[0, 1] = wall[-1, -2] = False
    marks = {} if ends == "gaps" else {(1, 1): "S", (wall.shape[0] - 2, wall.shape[1] - 2): "G"}
    for place in marks:
        wall[place] = False
    cell = 1 if form == "pixels" else chance.randint(12, 26)
    line = {"thick walls": round(cell * chance.choice([0.4, 0.6, 1.5, 2])), "ruled thin walls": chance.randint(3, 4)}
    widths = [line.get(form, chance.randint(1, 3)), cell] if thin else [cell, cell]
    ys, xs = (np.cumsum([0, *(widths * side)[:side]]).tolist() for side in wall.shape)
    image = Image.new("RGB", (xs[-1], ys[-1]), paper)
    pen, kinds = ImageDraw.Draw(image), [form, ends]

    def rule(colour):
        for x in [x + widths[0] // 2 for x in xs[::2]] if thin else xs:
            pen.line((x, 0, x, ys[-1]), colour)
        for y in [y + widths[0] // 2 for y in ys[::2]] if thin else ys:
            pen.line((0, y, xs[-1], y), colour)

    if form == "ruled thin walls":
        rule(chance.choice(["#cccccc", "#aaaaaa"]))
    for y, x in np.argwhere(wall):
        pen.rectangle((xs[x], ys[y], xs[x + 1] - 1, ys[y + 1] - 1), ink)
    if form != "pixels" and chance.random() < 0.2 and len(route := route_through(wall)) > 8:
        points = [((xs[x] + xs[x + 1]) // 2, (ys[y] + ys[y + 1]) // 2) for y, x in route]
        pen.line(points, chance.choice(["#2060ff", "magenta", "orange"]), max(2, cell // 6))
        kinds.append("route")
    colours = chance.choice([("lime", "red"), ("green", "red"), ("#2ecc71", "#e74c3c")])
    for ((y, x), _), colour in zip(marks.items(), colours, strict=False):
        inset = round(cell * chance.uniform(0.1, 0.22)) if ends == "dots" else 0
        shape = pen.ellipse if ends == "dots" else pen.rectangle
        shape((xs[x] + inset, ys[y] + inset, xs[x + 1] - 1 - inset, ys[y + 1] - 1 - inset), colour)
    if form == "ruled blocks":
        rule(chance.choice(["#cccccc", "gray", ink]))

    surround = chance.choice(SURROUNDS[:2] if form == "pixels" else SURROUNDS)
    page, left, top = surrounded(chance, image, surround, paper, ink)
    box = np.array([left, top, left + image.width, top + image.height], float)
    zoom = "as drawn" if form == "pixels" else chance.choice(["as drawn", "zoomed", "zoomed", "stretched"])
    if zoom != "as drawn":
        across = chance.uniform(0.75, 1.8)
        down = across * (chance.choice([0.7, 1.25, 1.5]) if zoom == "stretched" else 1)
        size = round(page.width * across), round(page.height * down)
        box *= [size[0] / page.width, size[1] / page.height] * 2
        page = page.resize(size, chance.choice([Image.BILINEAR, Image.BICUBIC, Image.LANCZOS]))
        cell *= min(across, down)
    data, format = saved(chance, page, lossy=form != "pixels")
    crop = tuple(round(side + chance.uniform(-0.15, 0.15) * cell) for side in box)

    symbols = np.where(wall, "#", ".")
    for place, symbol in marks.items():
        symbols[place] = symbol
    walls = set()
    if thin:
        symbols = symbols[1::2, 1::2]
        inner = np.argwhere(wall[1:-1, 1:-1]).tolist()
        walls = {((y // 2, x // 2), ((y + 1) // 2, (x + 1) // 2)) for y, x in inner if (y + x) % 2}
    return Drawing(data, (*kinds, surround, zoom, format), tuple(map("".join, symbols)), walls, crop, ink)


def surrounded(chance, image, surround, paper, ink):
    """The picture on a page, and its left and top there."""
    if surround == "nothing":
        return image, 0, 0
    left, top, right, bottom = (chance.randint(5, 40) + 25 * (surround in SURROUNDS[3:]) for _ in range(4))
    page = ImageOps.expand(image, (left, top, right, bottom), ink if surround == "black margin" else paper)
    pen, font = ImageDraw.Draw(page), ImageFont.load_default(chance.randint(10, 16))
    if surround in ("caption", "window"):
        pen.text((left, chance.choice([top - 24, top + image.height + 6])), "Figure 2: my maze", ink, font)
    if surround == "axes":
        pen.rectangle((left - 1, top - 1, left + image.width, top + image.height), outline="black")
        for number, x in enumerate(range(left + 8, left + image.width, 45)):
            pen.line((x, top + image.height, x, top + image.height + 4), "black")
            pen.text((x - 3, top + image.height + 8), str(number), "black", font)
        for number, y in enumerate(range(top + 8, top + image.height, 45)):
            pen.line((left - 5, y, left - 1, y), "black")
            pen.text((left - 26, y - 7), str(number), "black", font)
    if surround == "window":
        side = chance.randint(1, 20)
        page = ImageOps.expand(page, (side, 30, side, side), chance.choice(["#202124", "#d0d0d0", "#3060b0"]))
        pen, left, top = ImageDraw.Draw(page), left + side, top + 30
        pen.text((70, 7), "maze.py", "gray", font)
        for x, colour in ((10, "#ff5f57"), (28, "#febc2e"), (46, "#28c840")):
            pen.ellipse((x, 9, x + 11, 20), colour)
    return page, left, top


def saved(chance, page, lossy):
    format = chance.choice(["PNG", "PNG", "GIF", "BMP", "TIFF", "WEBP", *["JPEG", "JPEG"] * lossy])
    options = {
        "JPEG": {"quality": chance.randint(60, 95)},
        "TIFF": {"compression": "packbits"},
        "WEBP": {"lossless": not lossy, "method": 0},
    }.get(format, {})
    if format == "JPEG" and chance.random() < 0.3:
        page, options["exif"] = page.transpose(Image.ROTATE_90), Image.Exif()
        options["exif"][0x0112] = 6
    page.save(file := io.BytesIO(), format, **options)
    return file.getvalue(), format
