"""The "Between rasters" section of docs/spec/shelter.md."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from numerics import I32_MAX, Floats, chunks, clamp, nearest

Vector = Sequence[int]
FORWARD, BACK = slice(0, 12), slice(12, 24)


def way_between(before: Floats, now: Floats, axes: Floats) -> list[int]:
    """SHELTER-34."""
    linear, translation = np.eye(3), np.zeros(3)
    if np.isfinite([before, now]).all() and abs(before[0, :3] @ np.cross(*before[1:, :3])) >= 2.0**-100:
        linear = now[:, :3] @ np.linalg.inv(before[:, :3])
        translation = now[:, 3] - linear @ before[:, 3]
    rows = np.column_stack([axes @ linear @ axes.T, axes @ translation])
    return [clamp(nearest(65536 * x), -I32_MAX, I32_MAX) for x in rows.flat]


def take_along(way: Vector, point: Vector) -> Vector:
    """SHELTER-35."""
    sums = (sum(a * b for a, b in zip(row, (*point, 8192))) for row in chunks(way, 4))
    return [own + (((total - 65536 * own + 32768 + 2**31) % 2**32 - 2**31) >> 16) for own, total in zip(point, sums)]


class MovedMap(NamedTuple):
    """SHELTER-36 to SHELTER-38."""

    scratch: dict[tuple[int, int], int]
    motions: Sequence[Vector]
    size: int
    texel: int
    origin: int
    slant: Vector

    def offset(self, h: int) -> Vector:
        return [((s * (h - 8192)) >> 12) + self.texel * (self.size // 2 + 1) for s in self.slant] + [self.origin]

    def place(self, point: Vector) -> Vector:
        return [x + by for x, by in zip(point, self.offset(point[2]))]

    def move(self, place: Vector, tag: int, way: slice) -> Vector:
        if tag >= len(self.motions):
            return place
        point = [x - by for x, by in zip(place, self.offset(place[2] - self.origin))]
        return self.place(take_along(self.motions[tag][way], point))

    def fine(self, place: Vector) -> Vector:
        return [256 * along // self.texel - 384 for along in place[:2]]

    def search(self, place: Vector, start: Vector) -> int:
        best = 0
        for _ in range(3):
            i, j = (along >> 8 for along in self.fine(start))
            found = []
            for row, column in product((j, j + 1), (i, i + 1)):
                height, tag = divmod(self.scratch.get((column, row), 0), 65536)
                centre = [(2 * index + 3) * self.texel // 2 for index in (column, row)]
                if height:
                    found.append((self.move([*centre, height], tag, FORWARD), tag))
            if not found:
                break
            weights = [[max(256 - abs(a - b), 0) for a, b in zip(self.fine(now), self.fine(place))]
                       for now, _ in found if now[2] > place[2]]
            roof = sum(now[2] > place[2] + self.texel for now, _ in found) == 4
            best = max(best, min(sum(across * down for across, down in weights) * (2 if roof else 1), 65536))
            highest, tag = max(found, key=lambda texel: texel[0][2])
            start = self.move([place[0], place[1], highest[2]], tag, BACK)
        return best

    def cover(self, point: Vector, tag: int) -> int:
        place = self.place([point[0], point[1], max(point[2], -self.origin)])
        if place[2] >= 65535:
            return 0
        return max(self.search(place, self.move(place, tag, BACK)), self.search(place, place))
