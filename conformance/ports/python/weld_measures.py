"""The weld's geometry, all in integers: WELD-1, WELD-6, WELD-24 and WELD-25."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from numerics import Integers, clamp, sign

REACH = 2**14
WHOLE = 65536  # what shares add up to
TOO_LARGE = 2**22  # the extent of a loop or a triangle that takes no part
FAR = 2**24  # the greatest difference that d² tells apart

Vector = tuple[int, ...]


def minus(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


def total(vectors: Iterable[Vector]) -> Vector:
    return tuple(map(sum, zip(*vectors)))


def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def inner(a: Vector, b: Vector) -> int:
    """The plain dot product."""
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def dot(a: Vector, b: Vector) -> int:
    """WELD-1, for stored directions."""
    return sum(clamp(x, -16384, 16384) * clamp(y, -16384, 16384) for x, y in zip(a, b))


def unit(vector: Vector) -> Vector:
    """WELD-6."""
    bits = max(max(vector), -min(vector)).bit_length()
    if bits == 0:
        return vector
    sizes = tuple([abs(x) << 20 >> bits for x in vector])
    length = math.isqrt(inner(sizes, sizes))
    return tuple([sign(x) * ((16384 * size + length // 2) // length) for x, size in zip(vector, sizes)])


def normal(a: Vector, b: Vector, c: Vector) -> Vector:
    return unit(cross(minus(b, a), minus(c, a)))


def outward(a: Vector, b: Vector, c: Vector) -> Vector:
    """WELD-6: out of the triangle, through its edge from a to b."""
    return unit(cross(minus(b, a), normal(a, b, c)))


def squared(p: Vector, q: Vector) -> int:
    """d² of WELD-24."""
    return sum([min(abs(x), FAR)**2 for x in minus(p, q)])


def squared_lengths(differences: Integers) -> Integers:
    """d² for many differences at once."""
    return np.asarray(np.square(np.minimum(np.abs(differences), FAR)).sum(axis=1))


def apart(p: Vector, q: Vector) -> int:
    """d of WELD-24."""
    return math.isqrt(squared(p, q))


def along(vector: Vector, direction: Vector) -> int:
    return inner(vector, direction) >> 14


def midpoint(p: Vector, q: Vector) -> Vector:
    return tuple((x + y) >> 1 for x, y in zip(p, q))


class Box(NamedTuple):
    least: Vector
    greatest: Vector

    @property
    def extent(self) -> int:
        return max(minus(self.greatest, self.least))


def bound(positions: Iterable[Vector]) -> Box:
    axes = list(zip(*positions))
    return Box(tuple(map(min, axes)), tuple(map(max, axes)))


# Feet


class Foot(NamedTuple):
    squared: int  # d² from the place whose foot this is
    place: Vector
    shares: Vector


def with_shares(shares: Vector, corners: Sequence[Vector]) -> Vector:
    """WELD-25."""
    return tuple([(inner(shares, axis) + 32768) >> 16 for axis in zip(*corners)])


def foot_with(shares: Vector, p: Vector, corners: Sequence[Vector]) -> Foot:
    place = with_shares(shares, corners)
    return Foot(squared(p, place), place, shares)


def edge_share(p: Vector, a: Vector, b: Vector) -> int:
    """What the foot of p gives b."""
    edge = minus(b, a)
    x, length = inner(minus(p, a), edge), inner(edge, edge)
    return 0 if x <= 0 else WHOLE if x >= length else WHOLE * x // length


def foot_on_edge(p: Vector, ends: Sequence[Vector]) -> Foot:
    a, b = ends
    share = edge_share(p, a, b)
    return foot_with((WHOLE - share, share, 0), p, (a, b, b))


def foot_on_triangle(p: Vector, corners: Sequence[Vector]) -> Foot:
    a, b, c = corners
    n = normal(a, b, c)
    w = [along(cross(minus(u, p), minus(v, p)), n) for u, v in ((b, c), (c, a), (a, b))]
    if min(w) >= 0 and sum(w) > 0:
        s1, s2 = WHOLE * w[1] // sum(w), WHOLE * w[2] // sum(w)
        return foot_with((WHOLE - s1 - s2, s1, s2), p, corners)
    ab, bc, ca = edge_share(p, a, b), edge_share(p, b, c), edge_share(p, c, a)
    on_edges = (WHOLE - ab, ab, 0), (0, WHOLE - bc, bc), (ca, 0, WHOLE - ca)
    return min((foot_with(shares, p, corners) for shares in on_edges), key=lambda foot: foot.squared)


class Search:
    """The nearest foot on some edges or triangles. A foot lies in its figure's box, so most figures are never tried."""

    def __init__(self, numbers: Integers, corners: Integers, foot: Callable[[Vector, Sequence[Vector]], Foot]) -> None:
        self.numbers, self.corners, self.foot = numbers, corners, foot
        self.least, self.greatest = corners.min(axis=1), corners.max(axis=1)

    def nearest(self, p: Vector, limit: int) -> tuple[int, Foot] | None:
        """The figure's number and the foot, unless that is further than the limit. The lowest number wins a tie."""
        to_boxes = squared_lengths(np.clip(p, self.least, self.greatest) - p)
        near = np.flatnonzero(to_boxes <= limit**2)
        best, feet = limit**2, []
        for row in near[np.argsort(to_boxes[near])]:
            if to_boxes[row] > best:
                break
            foot = self.foot(p, [tuple(corner) for corner in self.corners[row].tolist()])
            if foot.squared <= best:
                best = foot.squared
                feet.append((int(self.numbers[row]), foot))
        return min(feet, key=lambda found: (found[1].squared, found[0])) if feet else None
