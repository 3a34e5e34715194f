"""The "State", "Options" and "Cap" sections of docs/spec/snow.md."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import NamedTuple

from numerics import fixed, nearest
from protocol import Request, require
from shelter import Grid

Place = tuple[int, int]  # i, j


class Rules(NamedTuple):
    """SNOW-3."""

    max_depth: int
    edge_radius: int
    ledge: int
    match_height: int
    cling: int
    visible_depth: int
    fall_rate: int
    cover_melt_rate: int
    indoor_melt_rate: int
    creep_rate: int
    slide_rate: int
    shed_rate: int
    shed_speed_start: int
    shed_speed_full: int
    shed_acceleration_start: int
    shed_acceleration_full: int
    slide_start: int
    slide_end: int
    repose: int

    def reach(self, distance: int) -> int:
        """SNOW-5."""
        return self.ledge + (distance * self.slide_end >> 8)


def read_rules(request: Request) -> Rules:
    if "rules" in request.buffers:  # A crowd's passes have them as they are stored (SNOW-4).
        return Rules(*request.row("rules", "19I"))
    *floats, slide_start, slide_end, repose = request.row("options", "16f3I")
    bits = 18, 13, 13, 13, 18, 18, 22, 22, 22, 22, 12, 12, 12, 12, 12, 12
    most = 0.125, 0.12, 0.25, 1, 0.125, 0.125, 0.125, 0.125, 0.125, 0.125, 16, 16, 256, 256, 4096, 4096
    require(all(0 <= fixed(x, n) <= fixed(limit, n) for x, n, limit in zip(floats, bits, most)), "invalid_option")
    require(slide_start < slide_end <= 80 and 1 <= repose <= 85, "invalid_option")
    tangents = (nearest(256 * math.tan(math.radians(angle))) for angle in (slide_start, slide_end, repose))
    rules = Rules(*map(fixed, floats, bits), *tangents)
    require(rules.shed_speed_start < rules.shed_speed_full, "invalid_option")
    require(rules.shed_acceleration_start < rules.shed_acceleration_full, "invalid_option")
    return rules


@dataclass
class Texel:
    """SNOW-1: its state, then its support."""

    height: int = 0
    depth: int = 0
    under_height: int = 0
    under_depth: int = 0
    cap: int = 0
    grip: int = 0
    tag: int = 0
    under_tag: int = 0


class Field(dict[Place, Texel]):
    """The texels of a window, row by row. All others read as zeros."""

    def __missing__(self, place: Place) -> Texel:
        return Texel()


def window_places(request: Request, name: str = "window") -> list[Place]:
    left, top, width, height = request.row(name, "4I")
    return [(i, j) for j in range(top, top + height) for i in range(left, left + width)]


def read_field(request: Request) -> Field:
    states = request.rows("state", "4H")
    supports = request.rows("support", "4H") if "support" in request.buffers else [()] * len(states)
    return Field(zip(window_places(request), (Texel(*state, *support) for state, support in zip(states, supports))))


def over(a: int, b: int) -> int:
    return max(a - b, 0)


def match(a: int, b: int, within: int) -> bool:
    return a != 0 and b != 0 and abs(a - b) <= within


def corners(x: int, y: int) -> Iterator[tuple[Place, int]]:
    """SNOW-11: the four texels round a point in 256ths of a texel, and their areas."""
    (i, fx), (j, fy) = divmod(x, 256), divmod(y, 256)
    for (column, across), (row, down) in product([(i, 256 - fx), (i + 1, fx)], [(j, 256 - fy), (j + 1, fy)]):
        yield (column, row), across * down


class Offset(NamedTuple):
    edge: int
    a: int
    b: int
    reach: int


@cache
def used_offsets(rules: Rules, width: int) -> list[Offset]:
    """SNOW-6, least edge first."""
    radius, offsets = rules.edge_radius, []
    for a, b in product(range(-(radius // width) - 1, radius // width + 2), repeat=2):
        dist = math.isqrt((a * a + b * b) * width**2)
        e = dist - width // 2
        if (a, b) != (0, 0) and e < radius:
            edge = math.isqrt(rules.max_depth**2 * e * (2 * radius - e) // radius**2)
            offsets.append(Offset(edge, a, b, rules.reach(dist)))
    return sorted(offsets)


def find_caps(heights: dict[Place, int], grid: Grid, rules: Rules) -> dict[Place, int]:
    """SNOW-6 to SNOW-8, for the texels that are not empty."""
    width, offsets = grid.texel, used_offsets(rules, grid.texel)

    def edge_limit(i: int, j: int, height: int) -> int:
        for edge, a, b, reach in offsets:
            other = heights.get((i + a, j + b), 0)
            if other == 0 or height - other > reach:
                return edge
        return rules.max_depth

    def slope_limit(i: int, j: int, height: int) -> int:
        squares = 0
        for sides in [(i - 1, j), (i + 1, j)], [(i, j - 1), (i, j + 1)]:
            rise = min((abs(height - heights[side]) for side in sides if heights.get(side)), default=0)
            squares += min(rise * 256 // width, 4095)**2
        kept = over(rules.slide_end, math.isqrt(squares)) * 256 // (rules.slide_end - rules.slide_start)
        return rules.max_depth * min(kept, 256) >> 8

    return {place: min(edge_limit(*place, h), slope_limit(*place, h)) for place, h in heights.items() if h}
