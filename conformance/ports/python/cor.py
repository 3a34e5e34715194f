"""docs/spec/cor.md: centres of rotation."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from numerics import U32_MAX, Floats, chunks, nearest, split
from protocol import Operations, Reply, Request, pack, pack_floats, pack_integers, require
from skin import Slots, directions, place, read_mesh, times, unit
from weights import ONE, RECORD, by_skeleton_joint

# The offset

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


# The bake

SIGMA = 0.1


class Part(NamedTuple):
    linear: Floats
    placed: Floats
    weights: list[Counter[int]]
    triangles: list[Sequence[int]]


def read_parts(request: Request) -> list[Part]:
    """COR-13."""
    sizes = request.rows("parts", "3I")
    vertex_counts, index_counts, map_sizes = ([size[n] for size in sizes] for n in range(3))
    parts = []
    for placement, records, rows, indices, skeleton in zip(
        request.floats("placement", 3, 4),
        split(request.rows("weights", RECORD), vertex_counts),
        split(request.rows("positions", "3f"), vertex_counts),
        split(request.integers("indices"), index_counts),
        split(request.integers("skeleton", "H"), map_sizes),
    ):
        linear, positions = placement[:, :3], np.array(rows).reshape(-1, 3)
        require(len(indices) % 3 == 0, "truncated")
        require(np.isfinite(placement).all(), "not_finite")
        require(determinant(linear) != 0, "invalid_option")
        require(np.isfinite(positions).all(), "not_finite")
        weights = [by_skeleton_joint(record, skeleton) for record in records]
        require(all(index < len(records) for index in indices), "index_out_of_range")
        parts.append(Part(linear, place(placement, positions), weights, chunks(indices, 3)))
    return parts


def determinant(matrix: Floats) -> float:
    return float(matrix[0] @ np.cross(matrix[1], matrix[2]))


def triangle_rule(order: int) -> tuple[Floats, Floats]:
    """Barycentric points and their shares of the area: Gauss-Legendre on a square that collapses onto the triangle."""
    # The nodes are the eigenvalues of the Legendre recurrence, and the weights come from its eigenvectors.
    k = np.arange(1.0, order)
    nodes, vectors = np.linalg.eigh(np.diag(k / np.sqrt(4 * k * k - 1), -1))
    a, b = (grid.ravel() for grid in np.meshgrid((nodes + 1) / 2, (nodes + 1) / 2))
    shares = np.outer(vectors[0]**2, vectors[0]**2).ravel() * 2 * (1 - a)
    return np.stack([a, (1 - a) * b, (1 - a) * (1 - b)], axis=-1), shares


class Surface:
    """COR-9: every part's triangles together."""

    def __init__(self, parts: Sequence[Part]) -> None:
        triangles = [(part, corners) for part in parts for corners in part.triangles]
        self.corners = np.array([part.placed[list(corners)] for part, corners in triangles]).reshape(-1, 3, 3)
        edges = self.corners[:, 1:] - self.corners[:, :1]
        self.areas = np.linalg.norm(np.cross(edges[:, 0], edges[:, 1]), axis=-1) / 2
        self.weights = {joint: np.zeros((len(triangles), 3)) for part in parts for w in part.weights for joint in w}
        for number, (part, corners) in enumerate(triangles):
            for corner, vertex in enumerate(corners):
                for joint, q in part.weights[vertex].items():
                    self.weights[joint][number, corner] = q / ONE
        self.points, self.shares = triangle_rule(12)

    def centre(self, weights: Counter[int]) -> Floats | None:
        """COR-8, COR-10 and COR-11."""
        moment, similar, bare = np.zeros(3), 0.0, 0.0
        for j, k in combinations(sorted(weights), 2):
            shared = self.weights[j].any(axis=-1) & self.weights[k].any(axis=-1)
            pj, pk = weights[j] / ONE, weights[k] / ONE
            uj, uk = (self.weights[joint][shared] @ self.points.T for joint in (j, k))
            product = pj * pk * uj * uk * np.outer(self.areas[shared], self.shares)
            similarity = product * np.exp(-((pj * uk - pk * uj) / SIGMA)**2)
            moment += np.einsum("tc,tcx->x", similarity @ self.points, self.corners[shared])
            similar += similarity.sum()
            bare += product.sum()
        return moment / similar if similar > 2.0**-30 * bare else None


def bake(request: Request) -> Reply:
    parts = read_parts(request)
    surface = Surface(parts)
    distinct = {frozenset(weights.items()): weights for part in parts for weights in part.weights}
    found = {key: surface.centre(weights) for key, weights in distinct.items()}  # COR-12
    centres, offsets = [], []
    for part in parts:
        for weights, position in zip(part.weights, part.placed):
            centre = found[frozenset(weights.items())]
            offset = np.zeros(3) if centre is None else np.linalg.solve(part.linear, centre - position)  # COR-14
            centres.append(np.zeros(3) if centre is None else centre)
            offsets.append(decode_offset(encode_canonical(offset.tolist())))
    return {"centres": pack_floats(centres), "offsets": pack_floats(offsets)}


# Bones


def rotation_of(quaternions: Floats) -> Floats:
    """COR-15's formula, applied to each axis."""
    a, w = quaternions[..., :3], quaternions[..., 3:]
    return np.stack([v + 2 * w * np.cross(a, v) + 2 * np.cross(a, np.cross(a, v)) for v in np.eye(3)], axis=-1)


def quaternion_of(r: Floats) -> Floats:
    """Each row of the table is the quaternion times four times one of its components. The longest is the surest."""
    x, y, z = r[2, 1] - r[1, 2], r[0, 2] - r[2, 0], r[1, 0] - r[0, 1]
    table = np.block([[r + r.T + (1 - r.trace()) * np.eye(3), np.array([[x], [y], [z]])],
                      [np.array([x, y, z, 1 + r.trace()])]])
    quaternion = unit(table[table.diagonal().argmax()])
    return -quaternion if quaternion[3] < 0 else quaternion


def nearest_rotation(matrix: Floats) -> Floats:
    """The polar decomposition's rotation. If the matrix is flat, the axis that it lacks is free to flip."""
    left, _, right = np.linalg.svd(matrix)
    rotation: Floats = left * [1, 1, np.sign(determinant(left @ right))] @ right
    return rotation


def decompose(matrix: Floats, sheared: bool) -> tuple[Floats, Floats, float]:
    """R, P and the skew, by COR-18 to COR-20."""
    lengths = np.linalg.norm(matrix, axis=0)
    lengths[lengths < 2.0**-30] = 0
    columns = np.where(lengths > 0, matrix / lengths, 0.0)
    skew = float(np.abs(np.triu(columns.T @ columns, 1)).max())
    volume = determinant(columns)
    if abs(volume) > 2.0**-20:
        rotation = nearest_rotation(matrix * [1, 1, -1] if volume < 0 else matrix)
    elif sheared:
        rotation = np.eye(3) if matrix[0, 0] <= 0 else np.diag([-1.0, -1.0, 1.0])
    else:
        return nearest_rotation(columns), np.diag(lengths), skew
    return rotation, rotation.T @ matrix, skew


def bones(request: Request, sheared: bool) -> Reply:
    rows, lost = [], []
    for index, transform in enumerate(request.floats("palette", 3, 4)):
        finite = np.isfinite(transform).all()
        transform = transform if finite else np.eye(3, 4)
        rotation, stretch, skew = decompose(transform[:, :3], sheared)
        if not finite or (not sheared and skew > 2.0**-13):
            lost.append(index)
        rows.append(quaternion_of(rotation))
        if sheared:
            rows += list(np.column_stack([stretch, transform[:, 3]]))
        else:
            rows += [np.append(transform[:, 3], 0), np.append(stretch.diagonal(), 0)]
    return {"bones": pack_floats(rows), "lost": pack_integers([len(lost), min(lost, default=U32_MAX)])}


# Skinning


def read_bones(request: Request, name: str, sheared: bool) -> Floats:
    """Bones of either form, as the four rows of COR-16."""
    if sheared:
        return request.floats(name, 4, 4)
    stored = request.floats(name, 3, 4)
    rows = np.zeros((len(stored), 4, 4))
    rows[:, 0] = stored[:, 0]
    rows[:, 1:, 3] = stored[:, 1, :3]
    rows[:, [1, 2, 3], [0, 1, 2]] = stored[:, 2, :3]
    return rows


def skin_vertices(slots: Slots, palette: Floats, positions: Floats, offsets: Floats) -> tuple[Floats, Floats]:
    """Each vertex's position and A, by COR-21 to COR-24."""
    rows = slots.gather(palette)
    quaternions, stretches, translations = rows[:, :, 0], rows[:, :, 1:, :3], rows[:, :, 1:, 3]
    blended = slots.blend(rotation_of(quaternions) @ stretches)

    leaders = quaternions[np.arange(len(rows)), slots.weighted.argmax(axis=-1)]
    opposed = (quaternions * leaders[:, None]).sum(axis=-1, keepdims=True) < 0
    rotation = rotation_of(unit(slots.blend(np.where(opposed, -quaternions, quaternions))))

    signs = np.sign(np.diagonal(stretches, axis1=2, axis2=3))
    ordinary = ((signs == [1, 1, 1]).all(axis=-1) | ~slots.weighted).all(axis=-1)
    mirrored = ((signs == [1, 1, -1]).all(axis=-1) | ~slots.weighted).all(axis=-1)
    linear = np.where((ordinary | mirrored)[:, None, None], rotation @ slots.blend(stretches), blended)

    # Where A is the blended matrix the offset cancels, which leaves COR-24's position.
    centres = times(blended, positions + offsets) + slots.blend(translations)
    return centres - times(linear, offsets), linear


def skin(request: Request, sheared: bool) -> Reply:
    mesh = read_mesh(request)
    offsets = np.array([decode_offset(offset) for offset in request.rows("offsets", OFFSET)]).reshape(-1, 3)
    current, previous = read_bones(request, "bones", sheared), read_bones(request, "previous_bones", sheared)
    require(len(offsets) == len(mesh.records) and len(previous) in (0, len(current)), "size_mismatch")

    slots = Slots(mesh.records)
    positions, linear = skin_vertices(slots, current, mesh.positions, offsets)
    reply = directions(linear, mesh, request.integer("normal_rule"))
    reply["positions"] = pack_floats(positions)
    reply["previous_positions"] = b""
    if len(previous):
        reply["previous_positions"] = pack_floats(skin_vertices(slots, previous, mesh.positions, offsets)[0])
    return reply


OPERATIONS: Operations = {
    "decode": decode,
    "encode": lambda request: encode(request, encode_canonical),
    "encode_refined": lambda request: encode(request, encode_refined),
    "round_trip": round_trip,
    "bake": bake,
    "bones": lambda request: bones(request, sheared=False),
    "sheared_bones": lambda request: bones(request, sheared=True),
    "skin": lambda request: skin(request, sheared=False),
    "skin_sheared": lambda request: skin(request, sheared=True),
}
