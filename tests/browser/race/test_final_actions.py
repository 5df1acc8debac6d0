"""Final actions stand out from whatever lies under them, measured on the canvas's own pixels."""

import base64
import io

import numpy as np
import pytest
from PIL import Image

from browser.driver import RacePage
from fabl import load_maze

# Each cell that has a final action, as [left, top, side, whether it is of this episode].
ARROWS = """async (pane) => {
  const { geometry } = (await import("./static/js/pages/race/views/panes.js")).paneViews[pane];
  const { race } = (await import("./static/js/pages/race/state.js")).state;
  const { size } = geometry;
  return [...race.planes[pane].arrows].flatMap((bits, cell) =>
    (bits >> 3) & 7 ? [[...geometry.centre(cell).map((at) => at - size / 2), size, Boolean(bits & 64)]] : []);
}"""
SHOW = "async (view) => (await import('./static/js/pages/race/actions.js')).setView(view)"


def luminances(race, pane, **view):
    """As the Web Content Accessibility Guidelines define them."""
    race.page.evaluate(SHOW, view)
    race.settle()
    picture = Image.open(io.BytesIO(base64.b64decode(race.picture(pane).split(",")[1])))
    parts = np.asarray(picture.convert("RGB")) / 255
    return np.where(parts <= 0.04045, parts / 12.92, ((parts + 0.055) / 1.055) ** 2.4) @ [0.2126, 0.7152, 0.0722]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_every_arrow_has_a_contrast_of_three_on_every_layer_and_on_the_route(new_page, server, theme):
    race = RacePage(new_page(color_scheme=theme, device_scale_factor=2), server.url)
    kinds, weakest = set(), {}
    for maze in ("loops", "cliff", "micromouse"):
        race.open(load_maze(maze).model_dump(mode="json"), ["q-learning", "fabl"], view={"trail": False}, episodes=60)
        race.play_at_full_speed()
        for pane, fill in [(0, "heat"), (0, "wedges"), (0, "visits"), (1, "heat")]:
            bare, drawn = (luminances(race, pane, fill=fill, arrows=arrows) + 0.05 for arrows in ("none", "final"))
            stands_out = np.maximum(bare / drawn, drawn / bare) >= 3
            for left, top, side, fresh in race.page.evaluate(ARROWS, pane):
                share = stands_out[round(top) : round(top + side), round(left) : round(left + side)].mean()
                weakest[maze, pane, fill] = min(share, weakest.get((maze, pane, fill), 1))
                kinds.add(fresh)
    assert kinds == {True, False}
    # A hollow arrow's outline covers about 4% of its cell.
    assert {layer: share for layer, share in weakest.items() if share < 0.025} == {}
