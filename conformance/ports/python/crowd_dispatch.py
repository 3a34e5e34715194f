"""What a pass of docs/spec/crowd.md sees. Each gathers a request for the other profiles' operations."""

import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from protocol import pack_integers


@dataclass
class Dispatch:
    bound: Sequence[bytearray]
    data: bytes
    workgroups: Sequence[int]

    @property
    def constants(self) -> list[int]:
        return [word for word, in struct.iter_unpack("<I", self.data)]

    def load(self, binding: int, width: int, first: int, count: int = 1) -> bytes:
        """Elements of so many bytes each."""
        return bytes(self.bound[binding][width * first:width * (first + count)])

    def store(self, binding: int, width: int, first: int, elements: bytes) -> None:
        self.bound[binding][width * first:width * first + len(elements)] = elements

    def rows(self, binding: int, layout: str, first: int, count: int) -> list[tuple[Any, ...]]:
        element = struct.Struct("<" + layout)
        return list(element.iter_unpack(self.load(binding, element.size, first, count)))

    def value(self, binding: int, place: int) -> int:
        """Of a buffer of u16."""
        return int.from_bytes(self.load(binding, 2, place), "little")


Passes = dict[str, Callable[[Dispatch], None]]


def words(*values: int) -> bytes:
    return pack_integers(values)
