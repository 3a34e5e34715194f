"""docs/spec/numerics.md, and small things that every profile uses.

Python's `//`, `%` and `>>` round down, as NUM-1 asks, and `math.isqrt` is NUM-2.
"""

import math
from collections.abc import Iterable, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Item = TypeVar("Item")

I32_MAX = 2**31 - 1
U32_MAX = 2**32 - 1


def clamp(x: int, low: int, high: int) -> int:
    return min(max(x, low), high)


def sign(x: float) -> int:
    return -1 if x < 0 else 1 if x > 0 else 0


def nearest(x: float) -> int:
    """Halves go away from zero. Python's own `round` sends them to the even neighbour."""
    return sign(x) * math.floor(abs(x) + 0.5)


def fixed(x: float, n: int) -> int:
    """NUM-3. An f32 times a power of two is exact in float64."""
    if not math.isfinite(x):
        return int(math.copysign(I32_MAX, x))
    return clamp(nearest(math.ldexp(x, n)), -I32_MAX, I32_MAX)


def chunks(items: Sequence[Item], size: int) -> list[Sequence[Item]]:
    return [items[first:first + size] for first in range(0, len(items), size)]


def split(items: Sequence[Item], sizes: Iterable[int]) -> list[Sequence[Item]]:
    """Consecutive runs of these sizes."""
    runs, first = [], 0
    for size in sizes:
        runs.append(items[first:first + size])
        first += size
    return runs
