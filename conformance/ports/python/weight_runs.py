"""docs/spec/weights.md: weights by runs."""

import struct
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from numerics import chunks
from protocol import Operations, Reply, Request, pack, pack_integers, require
from weights import (ONE, RECORD, Influence, Palette, Vertex, add_up, apportion, float_vertex, make_record,
                     weighted_slots)

LEAST_SHARED = 6

Slots = list[Influence]


class Run(NamedTuple):
    loose: bool
    vertices: list[Slots]


def vertex_count(words: Sequence[int]) -> int:
    """WEIGHTS-22: the table must be whole."""
    if not words:
        return 0
    runs = words[0]
    require(len(words) >= 2 * runs + 3 and words[1] == 0 and runs <= words[2 * runs + 1] < 2**27, "invalid_data")
    return words[2 * runs + 1]


def read_runs(words: Sequence[int]) -> list[Run]:
    """WEIGHTS-21 to WEIGHTS-23: every slot, with or without weight."""
    total = vertex_count(words)
    values = struct.unpack(f"<{2 * len(words)}H", pack_integers(words))
    runs = []
    for r in range(words[0] if words else 0):
        first, shape, end = words[2 * r + 1:2 * r + 4]
        c, start, loose, n = end - first, shape >> 5, bool(shape & 16), (shape & 15) + 1
        weights = start + n * (c if loose else 1)
        require(first < end <= total and weights + (n - 1) * c <= len(values), "invalid_data")
        runs.append(Run(loose, []))
        for i in range(c):
            slots, left = [], ONE
            for k in range(n):
                q = min(values[weights + k * c + i], left) if k < n - 1 else left
                slots.append((values[start + (k * c + i if loose else k)], q))
                left -= q
            runs[-1].vertices.append(slots)
    return runs


def read_vertices(words: Sequence[int], limit: int = 65536) -> list[Slots]:
    """Each vertex's weighted slots. Every joint that is listed must be below the limit."""
    vertices = [slots for run in read_runs(words) for slots in run.vertices]
    require(all(joint < limit for slots in vertices for joint, _ in slots), "joint_out_of_range")
    return [[(joint, q) for joint, q in slots if q > 0] for slots in vertices]


def write_runs(runs: Sequence[Run]) -> bytes:
    """WEIGHTS-21."""
    table, first, start = [len(runs)], 0, 4 * len(runs) + 6
    values: list[int] = []
    for loose, vertices in runs:
        n = len(vertices[0])
        table += [first, (start + len(values)) << 5 | loose << 4 | n - 1]
        first += len(vertices)
        values += [slots[k][0] for k in range(n) for slots in (vertices if loose else vertices[:1])]
        values += [slots[k][1] for k in range(n - 1) for slots in vertices]
    table += [first, (start + len(values)) << 5]
    return pack_integers(table) + pack_integers(values + [0] * (len(values) % 2), "H")


def slots_of(masses: Counter[int], palette: Palette) -> Slots:
    """WEIGHTS-24."""
    q = apportion(masses, list(masses), palette)
    return [(joint, q[joint]) for joint in sorted(q, key=palette.key) if q[joint] > 0] or [(0, ONE)]


def padded(slots: Slots, n: int) -> Slots:
    return slots + [(slots[-1][0], 0)] * (n - len(slots))


def group(sets: Sequence[tuple[int, ...]], keep_order: bool) -> list[tuple[bool, list[int]]]:
    """WEIGHTS-25: whether each run is loose, and its vertices."""
    if keep_order:
        groups: list[tuple[bool, list[int]]] = []
        for _, same in groupby(range(len(sets)), key=sets.__getitem__):
            stretch = list(same)
            if len(stretch) < LEAST_SHARED and groups and groups[-1][0]:
                groups[-1][1].extend(stretch)
            else:
                groups.append((len(stretch) < LEAST_SHARED, stretch))
        return groups

    sizes = Counter(sets)
    appearance = {joints: place for place, joints in enumerate(sizes)}

    def run_of(vertex: int) -> tuple[bool, int, int]:
        loose = sizes[sets[vertex]] < LEAST_SHARED
        return loose, len(sets[vertex]), 0 if loose else appearance[sets[vertex]]

    return [(run[0], list(same)) for run, same in groupby(sorted(range(len(sets)), key=run_of), key=run_of)]


def read_palette(request: Request) -> Palette:
    return Palette(request.integers("skeleton", "H"), request.integer("palette_size"), most=65536)


def encode_vertices(vertices: Iterable[Vertex], request: Request) -> Reply:
    palette = read_palette(request)
    require(palette.limit > 0, "invalid_option")
    encoded, repairs = [], [0] * 5
    for vertex in vertices:
        masses = add_up(vertex.influences)
        require(max(masses, default=0) < palette.limit, "joint_out_of_range")
        encoded.append(slots_of(masses, palette))
        mended = [vertex.invalid, sum(mass > 0 for _, mass in vertex.influences) > len(masses), False, not masses]
        repairs = [count + flag for count, flag in zip(repairs, [any(mended), *mended])]

    groups = group([tuple(joint for joint, _ in slots) for slots in encoded], request.integer("keep_order") != 0)
    runs = []
    for loose, members in groups:
        n = max(len(encoded[v]) for v in members)
        runs.append(Run(loose, [padded(encoded[v], n) for v in members]))
    order = [v for _, members in groups for v in members]
    remap = sorted(range(len(order)), key=order.__getitem__)
    return {"runs": write_runs(runs), "remap": pack_integers(remap), "repairs": pack_integers(repairs)}


def encode(request: Request) -> Reply:
    per_vertex, joints = request.integer("per_vertex"), request.integers("joints", "H")
    values = [value for value, in request.rows("values", "f")]
    require(1 <= per_vertex <= 16, "invalid_option")
    require(len(joints) == len(values), "size_mismatch")
    return encode_vertices(map(float_vertex, chunks(joints, per_vertex), chunks(values, per_vertex)), request)


def decode(request: Request) -> Reply:
    vertices = read_vertices(request.integers("runs"))
    return {
        "counts": pack_integers(map(len, vertices)),
        "influences": pack("2I", (slot for slots in vertices for slot in slots)),
        "heaviest": pack_integers(max(slots, key=lambda slot: slot[1])[0] for slots in vertices),
    }


def from_records(request: Request) -> Reply:
    """WEIGHTS-26."""
    return encode_vertices((Vertex(weighted_slots(record)) for record in request.rows("weights", RECORD)), request)


def to_records(request: Request) -> Reply:
    """WEIGHTS-26."""
    palette = Palette(request.integers("skeleton", "H"), 256)
    vertices = read_vertices(request.integers("runs"), palette.limit)
    require(all(len(slots) <= 4 for slots in vertices), "out_of_range")
    return {"weights": pack(RECORD, (make_record(add_up(slots), palette) for slots in vertices))}


def validate(request: Request) -> Reply:
    """WEIGHTS-27."""
    words, palette = request.integers("runs"), read_palette(request)
    count, runs = len(read_vertices(words, palette.limit)), read_runs(words)
    for loose, vertices in runs:
        for slots in vertices:
            require(slots == padded(slots_of(add_up(slots), palette), len(slots) if loose else 0), "invalid_data")
    require(not words or write_runs(runs) == request.buffers["runs"], "invalid_data")
    return {"vertex_count": pack_integers([count])}


OPERATIONS: Operations = {
    "encode_runs": encode,
    "decode_runs": decode,
    "records_to_runs": from_records,
    "runs_to_records": to_records,
    "validate_runs": validate,
}
