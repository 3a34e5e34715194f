"""docs/spec/weights.md: 10-byte weight records."""

import math
import struct
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from numerics import chunks, clamp
from protocol import Operations, Reply, Request, pack, pack_floats, pack_integers, require

RECORD = "4B3H"
ONE = 65535
FLOAT_UNIT: float = struct.unpack("<f", struct.pack("<I", 0x37800080))[0]
VIEWER_JOINTS = 110

Record = tuple[int, ...]  # j0 j1 j2 j3 s0 s1 s2
Influence = tuple[int, int]  # a palette index, and its mass or weight


class Vertex(NamedTuple):
    """What an encoder is given."""

    influences: Sequence[Influence]
    invalid: bool = False
    clamped: bool = False
    damaged: bool = False


@dataclass
class Palette:
    skeleton: Sequence[int]
    size: int
    most: int = 256  # what the stored form can address

    @property
    def limit(self) -> int:
        """WEIGHTS-10."""
        return min(self.size, self.most, len(self.skeleton) or self.most)

    def key(self, index: int) -> int:
        """Ties go to the lower key (WEIGHTS-6)."""
        return 65536 * (self.skeleton[index] if self.skeleton else index) + index


def integer_weights(record: Record) -> tuple[int, int, int, int]:
    """WEIGHTS-2."""
    q0, s1, s2 = record[4:]
    q1 = min(s1, ONE - q0)
    q2 = min(s2, ONE - q0 - q1)
    return q0, q1, q2, ONE - q0 - q1 - q2


def weighted_slots(record: Record) -> list[Influence]:
    return [(joint, q) for joint, q in zip(record, integer_weights(record)) if q > 0]


def add_up(influences: Iterable[Influence]) -> Counter[int]:
    totals: Counter[int] = Counter()
    for joint, mass in influences:
        if mass > 0:
            totals[joint] += mass
    return totals


def by_skeleton_joint(record: Record, skeleton: Sequence[int]) -> Counter[int]:
    """WEIGHTS-17."""
    slots = weighted_slots(record)
    if skeleton:
        require(all(joint < len(skeleton) for joint, _ in slots), "joint_out_of_range")
        slots = [(skeleton[joint], q) for joint, q in slots]
    return add_up(slots)


def distance(a: Counter[int], b: Counter[int]) -> int:
    """WEIGHTS-18."""
    return sum(abs(a[joint] - b[joint]) for joint in a.keys() | b.keys()) // 2


def is_invalid(value: float) -> bool:
    return not 0 <= value < math.inf


def float_vertex(joints: Iterable[int], values: Sequence[float]) -> Vertex:
    """WEIGHTS-4. Scaling so that the greatest float has 24 bits before the point is the spec's shift."""
    counting = [value if 2.0**-126 <= value < math.inf else 0.0 for value in values]
    exponent = math.frexp(max(counting))[1]
    masses = [int(math.ldexp(value, 24 - exponent)) for value in counting]
    return Vertex(list(zip(joints, masses)), any(map(is_invalid, values)))


def apportion(masses: Counter[int], kept: Sequence[int], palette: Palette) -> dict[int, int]:
    """WEIGHTS-7."""
    total = sum(masses[j] for j in kept)
    q = {j: ONE * masses[j] // total for j in kept}
    by_remainder = sorted(kept, key=lambda j: (-(ONE * masses[j] % total), palette.key(j)))
    for joint in by_remainder[:ONE - sum(q.values())]:
        q[joint] += 1
    return q


def make_record(masses: Counter[int], palette: Palette) -> Record:
    """WEIGHTS-6 to WEIGHTS-8."""
    kept = sorted(masses, key=lambda j: (-masses[j], palette.key(j)))[:4]
    if not kept:
        return 0, 0, 0, 0, ONE, 0, 0

    q = apportion(masses, kept, palette)
    order = sorted((j for j in kept if q[j] > 0), key=lambda j: (-q[j], palette.key(j)))
    joints = order + [order[0]] * 3
    stored = [q[j] for j in order] + [0, 0]
    return (*joints[:4], *stored[:3])


def read_palette(request: Request) -> Palette:
    return Palette(request.integers("skeleton", "H"), request.integer("palette_size"))


def encode_vertices(vertices: Iterable[Vertex], palette: Palette, repair_kinds: int = 5) -> Reply:
    """The last two errors of WEIGHTS-10, the records, and the counts of WEIGHTS-9."""
    require(palette.limit > 0, "invalid_option")
    records, repairs = [], [0] * repair_kinds
    for influences, invalid, clamped, damaged in vertices:
        masses = add_up(influences)
        require(max(masses, default=0) < palette.limit, "joint_out_of_range")
        records.append(make_record(masses, palette))
        duplicate = sum(mass > 0 for _, mass in influences) > len(masses)
        mended = [invalid, duplicate, len(masses) > 4, not masses, clamped, damaged]
        repairs = [count + flag for count, flag in zip(repairs, [any(mended), *mended])]
    return {"weights": pack(RECORD, records), "repairs": pack_integers(repairs)}


def decode(request: Request) -> Reply:
    records = request.rows("weights", RECORD)
    integers = [integer_weights(record) for record in records]
    return {
        "joints": pack("4I", (record[:4] for record in records)),
        "integers": pack("4I", integers),
        "floats": pack_floats([q * FLOAT_UNIT for slots in integers for q in slots]),
    }


def encode(request: Request, layout: str) -> Reply:
    per_vertex = request.integer("per_vertex")
    joints = request.integers("joints", "H")
    values = [value for value, in request.rows("values", layout)]
    require(1 <= per_vertex <= 16, "invalid_option")
    require(len(joints) == len(values), "size_mismatch")
    pairs = zip(chunks(joints, per_vertex), chunks(values, per_vertex))
    vertices = (float_vertex(j, v) if layout == "f" else Vertex(list(zip(j, v))) for j, v in pairs)
    return encode_vertices(vertices, read_palette(request))


def to_f32(value: float) -> float:
    rounded: float = struct.unpack("<f", struct.pack("<f", value))[0]
    return rounded


def viewer_vertex(values: Sequence[float], palette: Palette) -> Vertex:
    """WEIGHTS-12."""
    wholes = [math.floor(v) if 2.0**-126 <= abs(v) < math.inf else 0 for v in values]
    joints = [clamp(whole, 0, min(palette.limit, VIEWER_JOINTS) - 1) for whole in wholes]
    weights = [to_f32(v - whole) for v, whole in zip(values, wholes)]
    clamped = any(joint != whole and weight > 0 for joint, whole, weight in zip(joints, wholes, weights))
    return float_vertex(joints, weights)._replace(clamped=clamped)


def asset_vertex(entries: Sequence[Influence], palette: Palette) -> Vertex:
    """WEIGHTS-11, for one vertex's joints and stored weights."""
    if not entries:
        return Vertex([])
    drawn = viewer_vertex([to_f32(j + to_f32(min(max(u / ONE, 0.001), 0.999))) for j, u in entries], palette)
    stored = [(joint, clamp(200 * u, 13107, 13093893)) for (joint, _), (_, u) in zip(drawn.influences, entries)]
    q, masses = add_up(weighted_slots(make_record(add_up(stored), palette))), add_up(drawn.influences)
    total = sum(masses.values())
    close = all(16 * abs(q[j] * total - ONE * masses[j]) <= 15 * total for j in masses)
    return drawn._replace(influences=stored) if close else drawn


def encode_second_life_stream(request: Request) -> Reply:
    """WEIGHTS-11."""
    stream, at, palette = request.buffers["stream"], 0, read_palette(request)
    vertices = []
    for left in reversed(range(request.integer("vertex_count"))):
        entries: list[Influence] = []
        cut_short = False
        while len(entries) < 4 and not cut_short:
            if stream[at:at + 1] == b"\xFF":
                at += 1
                break
            cut_short = at + 3 > len(stream)
            if not cut_short:
                entries.append((stream[at], stream[at + 1] + 256 * stream[at + 2]))
            at += 3
        spare = left == 0 and at < len(stream)
        vertices.append(asset_vertex(entries, palette)._replace(damaged=cut_short or spare))
    return encode_vertices(vertices, palette, 7)


def encode_second_life_floats(request: Request) -> Reply:
    palette = read_palette(request)
    return encode_vertices((viewer_vertex(values, palette) for values in request.rows("values", "4f")), palette, 7)


def slot_vertex(value: float) -> Vertex:
    """WEIGHTS-13."""
    if is_invalid(value):
        return Vertex([], invalid=True)
    index, fraction = divmod(math.floor(value * 2**24), 2**24)
    return Vertex([(index, 2**24 - fraction), (index + 1, fraction)])


def encode_second_life_slots(request: Request) -> Reply:
    return encode_vertices((slot_vertex(value) for value, in request.rows("values", "f")), read_palette(request))


def write_second_life_floats(request: Request) -> Reply:
    """WEIGHTS-12, the other way."""
    values = []
    for record in request.rows("weights", RECORD):
        require(all(joint < VIEWER_JOINTS for joint, _ in weighted_slots(record)), "joint_out_of_range")
        values += [joint + q / 65536 if q else 0 for joint, q in zip(record, integer_weights(record))]
    return {"values": pack_floats(values)}


def layouts(request: Request) -> Reply:
    """WEIGHTS-14 to WEIGHTS-16."""
    records = request.rows("weights", RECORD)
    packed = pack(RECORD, records)
    return {
        "packed": packed + bytes(-len(packed) % 4),
        "joints": pack("4B", (record[:4] for record in records)),
        "first_two": pack("2H", (record[4:6] for record in records)),
        "third": pack("H", (record[6:] for record in records)),
        "padded": pack(RECORD + "H", ((*record, integer_weights(record)[3]) for record in records)),
    }


def distances(request: Request) -> Reply:
    def side(name: str) -> list[Counter[int]]:
        skeleton = request.integers("skeleton_" + name, "H")
        return [by_skeleton_joint(record, skeleton) for record in request.rows(name, RECORD)]

    return {"distances": pack_integers(map(distance, side("a"), side("b")))}


def blend_records(records: Sequence[Record], shares: Sequence[float], palette: Palette) -> Record:
    """WEIGHTS-19."""
    slots = [weighted_slots(record) for record in records]
    require(all(joint < palette.limit for each in slots for joint, _ in each), "joint_out_of_range")
    parts = make_record(add_up(float_vertex(range(4), shares).influences), Palette([], 4))
    influences = ((joint, part * q) for n, part in weighted_slots(parts) for joint, q in slots[n])
    return make_record(add_up(influences), palette)


def blend(request: Request) -> Reply:
    records, shares = request.rows("weights", RECORD), request.floats("shares").tolist()
    count, palette = request.integer("per_blend"), read_palette(request)
    require(1 <= count <= 4 and len(records) == len(shares) and len(records) % count == 0, "size_mismatch")
    blends = zip(chunks(records, count), chunks(shares, count))
    return {"weights": pack(RECORD, (blend_records(some, their, palette) for some, their in blends))}


def faults(record: Record, palette: Palette) -> int:
    """WEIGHTS-20."""
    slots = list(zip(record, integer_weights(record)))
    joints = [joint for joint, q in slots if q > 0]
    outside = max(joints) >= palette.limit
    order = [(-q, palette.key(joint) if q > 0 and not outside else 0) for joint, q in slots]
    found = [
        sum(record[4:]) > ONE,
        outside,
        len(set(joints)) < len(joints),
        order != sorted(order),
        any(q == 0 and joint != record[0] for joint, q in slots),
    ]
    return sum(fault << place for place, fault in enumerate(found))


def validate(request: Request) -> Reply:
    palette = read_palette(request)
    return {"faults": bytes(faults(record, palette) for record in request.rows("weights", RECORD))}


OPERATIONS: Operations = {
    "decode": decode,
    "encode": lambda request: encode(request, "f"),
    "encode_unorm8": lambda request: encode(request, "B"),
    "encode_unorm16": lambda request: encode(request, "H"),
    "encode_second_life_stream": encode_second_life_stream,
    "encode_second_life_floats": encode_second_life_floats,
    "encode_second_life_slots": encode_second_life_slots,
    "write_second_life_floats": write_second_life_floats,
    "layouts": layouts,
    "distance": distances,
    "blend": blend,
    "validate": validate,
}
