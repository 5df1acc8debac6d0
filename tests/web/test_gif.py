import base64
import io
import zlib

import numpy as np
import pytest
from fastapi.testclient import TestClient
from PIL import Image, ImageSequence

from fabl.web.app import create_app

client = TestClient(create_app(), base_url="http://127.0.0.1:8000")


def post(data, width, height, milliseconds=100, first=True):
    query = {"width": width, "height": height, "milliseconds": milliseconds, "first": first}
    return client.post("/api/gif/frame", params=query, content=data)


def part_of(rgba, *timing):
    return base64.b64decode(post(zlib.compress(rgba.tobytes()), *rgba.shape[1::-1], *timing).json())


@pytest.mark.parametrize("seed", range(5))
def test_the_parts_join_into_a_gif_of_the_very_same_pixels(seed):
    chance = np.random.default_rng(seed)
    height, width = chance.integers(1, 200, 2)
    screen, screens, parts = np.zeros((height, width, 3), np.uint8), [], []
    for number, share in enumerate([1, 0.3, 0, 0.002, 1]):
        colours = chance.integers(0, 256, (chance.integers(1, 256), 3), np.uint8)
        changed = (chance.random((height, width, 1)) < share).astype(np.uint8)
        changes = changed * np.dstack([chance.choice(colours, (height, width)), 255 * changed])
        screen = np.where(changed, changes[..., :3], screen)
        screens.append(screen)
        parts.append(part_of(changes, 100 + 10 * number, not number))
    gif = Image.open(io.BytesIO(b"".join(parts) + b";"))
    assert (gif.info["version"], gif.info["loop"], gif.n_frames) == (b"GIF89a", 0, 5)
    for number, frame in enumerate(ImageSequence.Iterator(gif)):
        assert np.array_equal(frame.convert("RGB"), screens[number])
        assert frame.info["duration"] == 100 + 10 * number


def test_among_too_many_colours_the_commonest_stay_exact_and_a_rare_one_stays_near():
    rgba = np.full((128, 128, 4), 255, np.uint8)
    rgba[..., 0], rgba[..., 1] = np.indices((128, 128))
    rgba[:9, :, :3], rgba[99, 99, :3] = (60, 61, 255), (255, 0, 0)
    errors = np.abs(np.asarray(Image.open(io.BytesIO(part_of(rgba) + b";")).convert("RGBA"), int) - rgba)
    assert (errors[:9].max(), errors[99, 99].max()) == (0, 0)
    assert errors.max() <= 10


@pytest.mark.parametrize(
    ("data", "size", "words"),
    [
        (b"", (9, 9), "9 × 9 pixels"),
        (bytes(324), (9, 9), "packed by zlib"),
        (zlib.compress(bytes(324))[:-1], (9, 9), "9 × 9 pixels"),
        (zlib.compress(bytes(320)), (9, 9), "9 × 9 pixels"),
        (zlib.compress(bytes(10**6)), (9, 9), "9 × 9 pixels"),
        (b"", (1921, 1080), "1920 × 1080"),
        (b"", (70_000, 1), "4,096"),
        (b"", (-9, 9), "from 1"),
    ],
    ids=["empty", "not packed", "cut short", "too few", "too many", "large", "long", "negative"],
)
def test_a_bad_frame_is_refused_in_plain_words(data, size, words):
    reply = post(data, *size)
    assert (reply.status_code, words in reply.json()["error"]) == (400, True)


@pytest.mark.parametrize(("milliseconds", "bound"), [(19, "20 or more, but it is 19."), (10**7, "120,000 or less")])
def test_a_time_out_of_bounds_is_told_its_bound(milliseconds, bound):
    assert bound in post(b"", 9, 9, milliseconds).json()["error"]
