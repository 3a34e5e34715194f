"""docs/spec/protocol.md: requests, replies and the loop between them.

Layouts are written as the `struct` module's formats, always little-endian and unpadded (CONV-8): "4B3H" is u8x4 u16x3.
"""

import struct
import sys
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from numerics import Floats


class Refusal(Exception):
    """An operation failed with a code from CONV-7."""


def require(condition: object, code: str) -> None:
    if not condition:
        raise Refusal(code)


class Request:
    """An operation's input buffers, by name."""

    def __init__(self, buffers: dict[str, bytes]) -> None:
        self.buffers = buffers

    def rows(self, name: str, layout: str) -> list[tuple[Any, ...]]:
        """A tuple of scalars for each element."""
        return list(struct.iter_unpack("<" + layout, self.buffers[name]))

    def row(self, name: str, layout: str) -> tuple[Any, ...]:
        """The scalars of a buffer that holds one element."""
        return struct.unpack("<" + layout, self.buffers[name])

    def integers(self, name: str, layout: str = "I") -> list[int]:
        return [value for value, in self.rows(name, layout)]

    def integer(self, name: str) -> int:
        """The value of a buffer that holds one u32."""
        return int(self.row(name, "I")[0])

    def floats(self, name: str, *shape: int) -> Floats:
        """f32 elements of that shape, widened to float64."""
        return np.frombuffer(self.buffers[name], "<f4").astype(np.float64).reshape(-1, *shape)


Reply = dict[str, bytes]
Operations = dict[str, Callable[[Request], Reply]]


def pack(layout: str, rows: Iterable[Iterable[float]]) -> bytes:
    element = struct.Struct("<" + layout)
    return b"".join(element.pack(*row) for row in rows)


def pack_integers(values: Iterable[int], layout: str = "I") -> bytes:
    return pack(layout, ((value,) for value in values))


def pack_floats(values: ArrayLike) -> bytes:
    return np.asarray(values, np.float64).astype("<f4").tobytes()


def answer(operations: Operations, operation: str, words: list[str]) -> str:
    """A reply without its id (PORT-3)."""
    if operation not in operations:
        return "unsupported"
    buffers = {name: bytes.fromhex(digits) for name, digits in (word.split("=") for word in words)}
    try:
        reply = operations[operation](Request(buffers))
    except Refusal as refusal:
        return f"error {refusal}"
    return " ".join(["ok", *(f"{name}={data.hex()}" for name, data in reply.items())])


def serve(name: str, profiles: dict[str, Operations], revisions: dict[str, int]) -> None:
    """Greets the judge, then answers until the input ends (PORT-1, PORT-2, PORT-9)."""
    np.seterr(all="ignore")  # NaN and infinity are ordinary inputs.
    operations = {f"{profile}.{key}": run for profile, table in profiles.items() for key, run in table.items()}
    followed = ",".join(f"{profile}:{revisions[profile]}" for profile in profiles)
    print(f"rigcoat-port protocol=1 spec=1 name={name} profiles={','.join(profiles)} revisions={followed}", flush=True)
    for line in sys.stdin:
        request_id, operation, *words = line.split()
        print(request_id, answer(operations, operation, words), flush=True)
