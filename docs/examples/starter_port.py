"""A whole port of the skin profile (docs/spec/skin.md), with nothing but the standard library."""

import math
import struct
import sys
from collections.abc import Iterator, Sequence
from typing import Any

Vector = Sequence[float]
Slots = list[tuple[int, int]]  # a joint and its stored weight; the last slot takes what is left
LAYOUTS = {"weights": "4B3H", "positions": "3f", "normals": "3f", "tangents": "4f", "palette": "12f",
           "previous_palette": "12f", "normal_rule": "I", "batches": "4I", "corners": "3I", "runs": "I",
           "meshes": "5I"}


class Refusal(Exception):
    """An error code from CONV-7."""


def count_vertices(words: Sequence[int]) -> int:  # WEIGHTS-22
    if words and (len(words) < 2 * words[0] + 3 or words[1] or not words[0] <= words[2 * words[0] + 1] < 2**27):
        raise Refusal("invalid_data")
    return words[2 * words[0] + 1] if words else 0


def read_runs(words: Sequence[int]) -> Iterator[Slots]:  # WEIGHTS-21
    values = [half for word in words for half in (word & 65535, word >> 16)]
    for r in range(words[0] if words else 0):
        first, shape, end = words[2 * r + 1:2 * r + 4]
        c, start, n, each = end - first, shape >> 5, (shape & 15) + 1, end - first if shape & 16 else 1
        if not first < end <= count_vertices(words) or start + n * each + (n - 1) * c > len(values):
            raise Refusal("invalid_data")
        for i in range(c):
            stored = values[start + n * each + i::c][:n - 1]
            yield list(zip(values[start + i % each::each], [*stored, 65535]))


def weighted(record: Slots, palette: Sequence[Vector]) -> Iterator[tuple[float, list[Vector]]]:  # WEIGHTS-2
    left = 65535
    for joint, stored in record:
        if q := min(stored, left):
            if joint >= len(palette):
                raise Refusal("joint_out_of_range")
            left -= q
            yield q / 65535, [palette[joint][column::4] for column in range(4)]


def columns(record: Slots, palette: Sequence[Vector]) -> list[Vector]:  # SKIN-1
    weights, joints = zip(*weighted(record, palette))
    return [times(column, weights) for column in zip(*joints)]


def times(m: Sequence[Vector], v: Vector) -> Vector:
    return [sum(column[row] * x for column, x in zip(m, v)) for row in range(3)]


def cross(a: Vector, b: Vector) -> Vector:
    return [a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3)]


def unit(v: Vector, sign: int = 1) -> Vector:  # SKIN-6
    return [sign * x / math.hypot(*v) if math.hypot(*v) >= 2**-60 else 0 for x in v]


def cofactors(m: Sequence[Vector]) -> tuple[list[Vector], float]:  # and the determinant
    found = [cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])]
    return found, sum(x * y for x, y in zip(m[0], found[0]))


def joint_normal(m: Sequence[Vector], n: Vector) -> Vector:  # SKIN-11
    c, determinant = cofactors(m)
    size = max(abs(determinant)**(1 / 3), math.hypot(*m[0], *m[1], *m[2]) / 16, 2**-30)
    return [x / (-size if determinant < 0 else size) for x in times(c, n)]


def skin(weights: Any, positions: Any, normals: Any, tangents: Any, palette: Any, previous_palette: Any,
         normal_rule: Any, batches: Any = None) -> dict[str, list[float]]:
    sizes = {len(stream) for stream in (normals, tangents) if stream} | {len(positions), len(weights)}
    if len(sizes) > 1 or len(previous_palette) not in (0, len(palette)):  # SKIN-8
        raise Refusal("size_mismatch")
    out: dict[str, list[float]] = {"positions": [], "normals": [], "tangents": [], "previous_positions": []}
    batches = [(0, 0, len(weights), 0)] if batches is None else batches
    for _, first, count, joint in sorted((b[1], b[0], b[2], b[3]) for b in batches):  # SKIN-9
        for i in range(first, first + count):
            m = columns(weights[i], palette[joint:])
            c, determinant = cofactors(m)
            h = -1 if determinant < 0 else 1
            out["positions"] += times(m, [*positions[i], 1])  # SKIN-2
            if previous_palette:
                out["previous_positions"] += times(columns(weights[i], previous_palette[joint:]), [*positions[i], 1])
            if normals and normal_rule == [(2,)]:  # SKIN-11
                shares, joints = zip(*weighted(weights[i], palette[joint:]))
                out["normals"] += unit(times([joint_normal(each, normals[i]) for each in joints], shares))
            elif normals:  # SKIN-3, SKIN-4
                blended = normal_rule == [(0,)]
                out["normals"] += unit(times(m, normals[i])) if blended else unit(times(c, normals[i]), h)
            if tangents:  # SKIN-5
                out["tangents"] += [*unit(times(m, tangents[i][:3])), h * tangents[i][3]]
    return out


def skin_runs(runs: Any, meshes: Any, **streams: Any) -> dict[str, list[float]]:  # SKIN-13 to SKIN-15
    words = [word for word, in runs]
    weights: list[Slots] = [[]] * len(streams["positions"])
    if not meshes and count_vertices(words) != len(weights):
        raise Refusal("size_mismatch")
    batches = []
    for first_word, length, first, output, joint in meshes or [(0, len(words), 0, 0, 0)]:
        own = list(read_runs(words[first_word:first_word + length]))
        if any(joint + index >= len(streams["palette"]) for slots in own for index, _ in slots):
            raise Refusal("joint_out_of_range")
        weights[first:first + len(own)] = own
        batches.append((first, output, len(own), joint))
    return skin(weights, batches=batches, **streams)


def triangle(weights: Any, positions: Any, palette: Any, corners: Any) -> dict[str, list[float]]:  # SKIN-8
    out: list[float] = []
    for i in (corner for three in corners for corner in three):
        if i >= min(len(weights), len(positions)):
            raise Refusal("index_out_of_range")
        out += times(columns(weights[i], palette), [*positions[i], 1])
    return {"positions": out}


# The port claims these, and the judge skips the rest.
OPERATIONS: dict[str, Any] = {"skin.linear": skin, "skin.crowd": skin, "skin.linear_runs": skin_runs,
                              "skin.triangle": triangle}

print("rigcoat-port protocol=1 spec=1 name=starter profiles=skin revisions=skin:2",  # PORT-2
      "operations=" + ",".join(OPERATIONS), flush=True)
for line in sys.stdin:  # PORT-3
    request, operation, *words = line.split()
    if operation not in OPERATIONS:
        print(request, "unsupported", flush=True)
        continue
    inputs: dict[str, Any] = {name: list(struct.iter_unpack("<" + LAYOUTS[name], bytes.fromhex(digits)))
                              for name, digits in (word.split("=") for word in words)}
    if "weights" in inputs:  # WEIGHTS-1
        inputs["weights"] = [list(zip(record, [*record[4:], 65535])) for record in inputs["weights"]]
    try:
        outputs = OPERATIONS[operation](**inputs)
        reply = ["ok"] + [name + "=" + struct.pack(f"<{len(x)}f", *x).hex() for name, x in outputs.items()]
    except Refusal as code:
        reply = ["error", str(code)]
    print(request, *reply, flush=True)
