"""docs/spec/cor.md: the 4-byte offset."""

import math
from collections.abc import Callable, Sequence

from numerics import nearest
from protocol import Reply, Request, pack, pack_floats, require

OFFSET = "3bB"
MANTISSAS = (65536, 71468, 77936, 84990, 92682, 101070, 110218, 120194)
STEPS = [math.ldexp(MANTISSAS[s % 8], (s >> 3) - 41) for s in range(256)]

Offset = tuple[int, ...]  # x y z scale


def decode_offset(offset: Offset) -> list[float]:
    """COR-2."""
    return [byte * STEPS[offset[3]] for byte in offset[:3]]


def offset_at(vector: Sequence[float], scale: int) -> Offset:
    return (*(nearest(component / STEPS[scale]) for component in vector), scale)


def encode_canonical(vector: Sequence[float]) -> Offset:
    """COR-3 and COR-6."""
    require(all(map(math.isfinite, vector)), "not_finite")
    largest = max(abs(x) for x in vector)
    require(largest < 127.5 * STEPS[255], "out_of_range")
    return offset_at(vector, next(scale for scale, step in enumerate(STEPS) if largest < 127.5 * step))


def encode_refined(vector: Sequence[float]) -> Offset:
    """COR-5. `min` keeps the first of equals, which has the smallest scale."""
    first = encode_canonical(vector)[3]
    grain = math.ldexp(1, (first >> 3) - 42)

    def error(offset: Offset) -> int:
        return sum((int(abs(c) / grain) - int(abs(d) / grain))**2 for c, d in zip(vector, decode_offset(offset)))

    return min((offset_at(vector, scale) for scale in range(first, min(first + 8, 256))), key=error)


def decode(request: Request) -> Reply:
    offsets = request.rows("offsets", OFFSET)
    return {
        "vectors": pack_floats([decode_offset(offset) for offset in offsets]),
        "from_bgra": pack_floats([decode_offset((x, y, z, scale)) for z, y, x, scale in offsets]),
    }


def encode(request: Request, encoder: Callable[[Sequence[float]], Offset]) -> Reply:
    return {"offsets": pack(OFFSET, map(encoder, request.rows("vectors", "3f")))}


def round_trip(request: Request) -> Reply:
    return {"decoded": pack_floats([decode_offset(encode_canonical(v)) for v in request.rows("vectors", "3f")])}
