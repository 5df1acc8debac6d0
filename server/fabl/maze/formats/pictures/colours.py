"""Tells a picture's colours apart."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
"""[..., red/green/blue]"""
Mask = NDArray[np.bool_]
Reals = NDArray[np.floating[Any]]
Places = NDArray[np.intp]
"""[cell, sample]: rows or columns of pixels."""

ALIKE = 48
"""Pixels that differ by no more than this in any channel have one colour, and some noise."""
BLACK, WHITE = np.zeros(3, np.uint8), np.full(3, 255, np.uint8)


class Palette(NamedTuple):
    """The two colours in which a maze is drawn. Smoothing blends them; any other colour is a mark."""

    ground: Pixels
    """The commoner one."""
    ink: Pixels

    def split(self, pixels: Pixels, alike: int = ALIKE) -> tuple[Reals, Mask]:
        """How much ink each pixel has, from 0 to 1, and whether it is a mark."""
        way = self.ink.astype(np.float32) - self.ground
        offsets = [pixels[..., at] - np.float32(self.ground[at]) for at in range(3)]
        # JPEG keeps brightness sharp and blurs hue, so brightness counts most.
        weights = way * np.array([0.3, 0.59, 0.11], np.float32)
        weights /= max(float(weights @ way), 1)
        amount = offsets[0] * weights[0] + offsets[1] * weights[1] + offsets[2] * weights[2]
        red, green, blue = (np.abs(offsets[at] - amount * way[at]) > alike for at in range(3))
        return amount, red | green | blue

    def least_ink(self, pixels: Pixels) -> Reals:
        """The ink in the channel that has least of it. By this measure a vivid mark has little or none."""
        way = self.ink.astype(np.float32) - self.ground
        telling = np.abs(way) >= np.abs(way).max() / 2
        amounts = (pixels[..., telling] - self.ground[telling].astype(np.float32)) / np.where(way, way, 1)[telling]
        return np.asarray(amounts.min(axis=-1))


def differ(one: Pixels, other: Pixels, alike: float = ALIKE) -> Mask:
    far = np.maximum(one, other) - np.minimum(one, other) > int(alike)
    result: Mask = far[..., 0] | far[..., 1] | far[..., 2]
    return result


def is_darker(one: Pixels, other: Pixels) -> bool:
    return int(one.sum()) < int(other.sum())


def middle(pixels: Pixels) -> Pixels:
    """The median colour along the last axis but one."""
    return np.sort(pixels, axis=-2)[..., pixels.shape[-2] // 2, :]


def spread(length: int, most: int) -> NDArray[np.intp]:
    """Up to `most` places along a side, in no rhythm that a grid could share."""
    return np.arange(length) if length <= most else np.unique((np.arange(most) * 0.618034 % 1 * length).astype(np.intp))


def samples_at(pixels: Pixels, rows: Places, cols: Places) -> Pixels:
    """[row, column, sample down, sample across]"""
    return pixels[rows[:, None, :, None], cols[None, :, None, :]]


def palette_of(pixels: Pixels) -> Palette:
    """The ink is a colour that is far from the ground, not vivid, and met all over the picture, as walls are."""
    if min(pixels.shape[:2]) > 60:
        # The axes of a plot are met everywhere too.
        pixels = pixels[3:-3, 3:-3]
    lines = [*pixels[spread(len(pixels), 64)], *pixels.swapaxes(0, 1)[spread(pixels.shape[1], 64)]]
    seen = np.concatenate(lines)
    codes = (seen >> 5) @ np.array([64, 8, 1])
    counts = np.bincount(codes, minlength=8**3)
    parts = np.split(codes, np.cumsum([len(line) for line in lines[:-1]]))
    met = np.bincount(np.concatenate([np.unique(part) for part in parts]), minlength=len(counts))
    means = np.stack([np.bincount(codes, channel, len(counts)) for channel in seen.T], 1) / counts.clip(1)[:, None]
    ground = counts.argmax()
    distance = 1 + np.linalg.norm(means - means[ground], axis=1)
    dullness = 1 - np.ptp(means, axis=1) / 320
    ink = (met * counts**0.25 * distance**2 * dullness).argmax()
    return Palette(middle(seen[codes == ground]), middle(seen[codes == ink]))


def group(colours: Pixels, alike: float, most: int) -> tuple[NDArray[np.intp], list[Pixels]]:
    """For each colour the number of its group, and the groups' colours, commonest first. What is left over has -1."""
    groups = np.full(colours.shape[:-1], -1)
    found: list[Pixels] = []
    while (left := groups < 0).any() and len(found) < most:
        rest = colours[left]
        codes = (rest >> 4) @ np.array([256, 16, 1])
        found.append(middle(rest[codes == np.bincount(codes).argmax()]))
        groups[left & ~differ(colours, found[-1], alike)] = len(found) - 1
    return groups, found
