"""What the edits of the Python port call."""

import os
from typing import Any

# A pool of threads would not survive a fork. numpy reads this when it is imported.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
import numpy as np  # noqa: E402

FEWER_BITS = {"b": 7, "h": 8, "i": 16}


def toward_zero(a: Any, b: Any) -> Any:
    """Division as C does it."""
    return a // b + ((a % b != 0) & ((a < 0) != (b < 0)))


def narrowed(value: Any, letter: str, place: int) -> Any:
    """What a request gave, with the scalar at `place` of each element kept in fewer bits than `struct` reads."""
    if isinstance(value, list):
        return [narrowed(element, letter, place) for element in value]
    if isinstance(value, tuple):
        return (*value[:place], narrowed(value[place], letter, 0), *value[place + 1:])
    if letter == "f":
        # As many bits of significand as a half has.
        short = (np.array(value, np.float32).view(np.uint32) & np.uint32(0xFFFFE000)).view(np.float32)
        return short.astype(np.float64) if isinstance(value, np.ndarray) else float(short)
    size = 2**FEWER_BITS[letter.lower()]
    return value % size if letter.isupper() else (value + size // 2) % size - size // 2
