"""docs/spec/cor.md: bones, and skinning about centres of rotation."""

from dataclasses import replace
from operator import itemgetter

import numpy as np

from cor_bake import bake, determinant
from cor_offset import OFFSET, decode, decode_offset, encode, encode_canonical, encode_refined, round_trip
from numerics import U32_MAX, Floats
from protocol import Operations, Reply, Request, pack_floats, pack_integers, require
from skin import Mesh, Slots, check_run_table, directions, joined, read_mesh, read_run_meshes, times, unit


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
        if not finite or (not sheared and skew > 2.0**-10):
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


def skin_mesh(mesh: Mesh, offsets: Floats, current: Floats, previous: Floats, normal_rule: int) -> Reply:
    slots = Slots(mesh.slots)
    positions, linear = skin_vertices(slots, current, mesh.positions, offsets)
    reply = directions(linear, mesh, normal_rule)
    reply["positions"] = pack_floats(positions)
    reply["previous_positions"] = b""
    if len(previous):
        reply["previous_positions"] = pack_floats(skin_vertices(slots, previous, mesh.positions, offsets)[0])
    return reply


def read_offsets_and_bones(request: Request, sheared: bool) -> tuple[Floats, Floats, Floats]:
    offsets = np.array([decode_offset(offset) for offset in request.rows("offsets", OFFSET)]).reshape(-1, 3)
    current, previous = read_bones(request, "bones", sheared), read_bones(request, "previous_bones", sheared)
    require(len(offsets) == len(request.floats("positions", 3)) and len(previous) in (0, len(current)), "size_mismatch")
    return offsets, current, previous


def skin(request: Request, sheared: bool) -> Reply:
    return skin_mesh(read_mesh(request), *read_offsets_and_bones(request, sheared), request.integer("normal_rule"))


def skin_runs(request: Request, sheared: bool) -> Reply:
    """COR-28. A stable sort puts each vertex's leader first, as it is in a record."""
    check_run_table(request)
    offsets, current, previous = read_offsets_and_bones(request, sheared)
    parts = []
    for mesh, first, joint in read_run_meshes(request, len(current)):
        led = replace(mesh, slots=[sorted(slots, key=itemgetter(1), reverse=True) for slots in mesh.slots])
        own = offsets[first:first + len(mesh.slots)]
        parts.append(skin_mesh(led, own, current[joint:], previous[joint:], request.integer("normal_rule")))
    return joined(parts)


OPERATIONS: Operations = {
    "decode": decode,
    "encode": lambda request: encode(request, encode_canonical),
    "encode_refined": lambda request: encode(request, encode_refined),
    "round_trip": round_trip,
    "bake": bake,
    "bake_runs": bake,
    "bones": lambda request: bones(request, sheared=False),
    "sheared_bones": lambda request: bones(request, sheared=True),
    "skin": lambda request: skin(request, sheared=False),
    "skin_sheared": lambda request: skin(request, sheared=True),
    "skin_runs": lambda request: skin_runs(request, sheared=False),
    "skin_sheared_runs": lambda request: skin_runs(request, sheared=True),
}
