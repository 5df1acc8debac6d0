import base64
import io

import numpy as np
import pytest
from fastapi.testclient import TestClient
from PIL import Image, ImageSequence

from fabl.web.app import create_app

client = TestClient(create_app(), base_url="http://127.0.0.1:8000")


def file_of(image, kind="PNG"):
    image.save(file := io.BytesIO(), kind)
    return file.getvalue()


def post(data, milliseconds=100, first=True):
    return client.post("/api/gif/frame", params={"milliseconds": milliseconds, "first": first}, content=data)


@pytest.mark.parametrize("seed", range(5))
def test_the_parts_join_into_a_gif_of_the_very_same_pixels(seed):
    chance = np.random.default_rng(seed)
    height, width = chance.integers(1, 60, 2)
    screen, screens, parts = np.zeros((height, width, 3), np.uint8), [], []
    for number, share in enumerate([1, 0.3, 0, 0.002, 1]):
        colours = chance.integers(0, 256, (chance.integers(1, 256), 3), np.uint8)
        changed = (chance.random((height, width, 1)) < share).astype(np.uint8)
        changes = changed * np.dstack([chance.choice(colours, (height, width)), 255 * changed])
        screen = np.where(changed, changes[..., :3], screen)
        screens.append(screen)
        parts.append(base64.b64decode(post(file_of(Image.fromarray(changes)), 100 + 10 * number, not number).json()))
    gif = Image.open(io.BytesIO(b"".join(parts) + b";"))
    assert (gif.info["version"], gif.info["loop"], gif.n_frames) == (b"GIF89a", 0, 5)
    for number, frame in enumerate(ImageSequence.Iterator(gif)):
        assert np.array_equal(frame.convert("RGB"), screens[number])
        assert frame.info["duration"] == 100 + 10 * number


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "whole PNG"),
        (file_of(Image.new("RGB", (9, 9)), "BMP"), "whole PNG"),
        (file_of(Image.effect_noise((50, 50), 90))[:900], "whole PNG"),
        (file_of(Image.new("1", (1921, 1080))), "1920 × 1080"),
        (file_of(Image.new("1", (70_000, 1))), "1920 × 1080"),
    ],
    ids=["empty", "BMP", "cut short", "large", "long"],
)
def test_a_bad_frame_is_refused_in_plain_words(data, words):
    reply = post(data)
    assert (reply.status_code, words in reply.json()["error"]) == (400, True)
