"""docs/spec/skin.md: linear skinning. Every array has the vertex as its first axis."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from operator import itemgetter

import numpy as np

from numerics import Floats, Integers
from protocol import Operations, Reply, Request, pack_floats, require
from weight_runs import read_vertices, vertex_count
from weights import ONE, RECORD, Influence, integer_weights

BLENDED, INVERSE_TRANSPOSE, PER_JOINT = range(3)


class Slots:
    """The slots of each vertex, padded to one length with slots that have no weight."""

    def __init__(self, vertices: Sequence[Sequence[Influence]]) -> None:
        most = max(map(len, vertices), default=1)
        table = np.array([[*slots, *[(0, 0)] * (most - len(slots))] for slots in vertices], np.int64)
        self.joints: Integers = table.reshape(-1, most, 2)[..., 0]
        self.weights: Floats = table.reshape(-1, most, 2)[..., 1] / ONE
        self.weighted = self.weights > 0

    def gather(self, palette: Floats) -> Floats:
        """Each slot's entry. One without weight gets zeros, since 0 x NaN would spoil a sum (SKIN-1)."""
        require((self.joints[self.weighted] < len(palette)).all(), "joint_out_of_range")
        entries = np.zeros(self.joints.shape + palette.shape[1:])
        entries[self.weighted] = palette[self.joints[self.weighted]]
        return entries

    def blend(self, entries: Floats) -> Floats:
        total: Floats = np.einsum("vs,vs...->v...", self.weights, entries)
        return total


@dataclass
class Mesh:
    """The rest streams. Normals and tangents that are not asked for are empty."""

    slots: Sequence[Sequence[Influence]]
    positions: Floats
    normals: Floats
    tangents: Floats

    def part(self, first: int, count: int) -> "Mesh":
        some = slice(first, first + count)
        return Mesh(self.slots[some], self.positions[some], self.normals[some], self.tangents[some])


def read_records(request: Request) -> list[list[Influence]]:
    return [list(zip(record, integer_weights(record))) for record in request.rows("weights", RECORD)]


def read_streams(request: Request, count: int) -> Mesh:
    """Without their slots."""
    mesh = Mesh([], request.floats("positions", 3), request.floats("normals", 3), request.floats("tangents", 4))
    require(len(mesh.positions) == count and {len(mesh.normals), len(mesh.tangents)} <= {0, count}, "size_mismatch")
    return mesh


def read_mesh(request: Request) -> Mesh:
    slots = read_records(request)
    return replace(read_streams(request, len(slots)), slots=slots)


def check_run_table(request: Request) -> None:
    """SKIN-14: a table that is not whole comes before any size."""
    if not request.buffers["meshes"]:
        vertex_count(request.integers("runs"))


def read_run_meshes(request: Request, joints: int) -> Iterator[tuple[Mesh, int, int]]:
    """SKIN-14, SKIN-15: each mesh with its first input and its first joint, in the order of their outputs."""
    words, meshes = request.integers("runs"), request.rows("meshes", "5I")
    streams = read_streams(request, len(request.floats("positions", 3)) if meshes else vertex_count(words))
    for first_word, length, first_input, _, joint in sorted(meshes, key=itemgetter(3)) or [(0, len(words), 0, 0, 0)]:
        slots = read_vertices(words[first_word:first_word + length], joints - joint)
        yield replace(streams.part(first_input, len(slots)), slots=slots), first_input, joint


def joined(parts: Sequence[Reply]) -> Reply:
    streams = ("positions", "normals", "tangents", "previous_positions")
    return {stream: b"".join(part[stream] for part in parts) for stream in streams}


def times(matrices: Floats, vectors: Floats) -> Floats:
    product: Floats = np.einsum("...ij,...j->...i", matrices, vectors)
    return product


def place(transforms: Floats, points: Floats) -> Floats:
    """A p + t, for transforms of three rows of four (CONV-4)."""
    return times(transforms[..., :3], points) + transforms[..., 3]


def unit(vectors: Floats) -> Floats:
    """SKIN-6."""
    squared = (vectors * vectors).sum(axis=-1, keepdims=True)
    return np.where(squared < 2.0**-120, 0.0, vectors / np.sqrt(squared))


def cofactors_of(linear: Floats) -> tuple[Floats, Floats]:
    """Each matrix's cofactors, and its determinant as a vector of one."""
    a0, a1, a2 = (linear[..., column] for column in range(3))
    cofactors = np.stack([np.cross(a1, a2), np.cross(a2, a0), np.cross(a0, a1)], axis=-1)
    return cofactors, (a0 * cofactors[..., 0]).sum(axis=-1, keepdims=True)


def normal_matrices(linear: Floats) -> Floats:
    """SKIN-11."""
    cofactors, determinants = cofactors_of(linear)
    norms = np.linalg.norm(linear, axis=(-2, -1))[..., None]
    sizes = np.maximum(np.cbrt(np.abs(determinants)), np.maximum(norms / 16, 2.0**-30))
    matrices: Floats = cofactors / np.where(determinants < 0, -sizes, sizes)[..., None]
    return matrices


def directions(linear: Floats, mesh: Mesh, normal_rule: int) -> Reply:
    """SKIN-3 to SKIN-5, given each vertex's A."""
    cofactors, determinants = cofactors_of(linear)
    handedness = np.where(determinants < 0, -1.0, 1.0)

    normals, tangents = mesh.normals, mesh.tangents
    if len(normals) and normal_rule != BLENDED:
        normals = handedness * unit(times(cofactors, normals))
    elif len(normals):
        normals = unit(times(linear, normals))
    if len(tangents):
        tangents = np.hstack([unit(times(linear, tangents[:, :3])), handedness * tangents[:, 3:]])
    return {"normals": pack_floats(normals), "tangents": pack_floats(tangents)}


def skin_mesh(mesh: Mesh, palette: Floats, previous_palette: Floats, normal_rule: int) -> Reply:
    slots = Slots(mesh.slots)
    joints = slots.gather(palette)
    transforms = slots.blend(joints)
    reply = directions(transforms[..., :3], mesh, normal_rule)
    if len(mesh.normals) and normal_rule == PER_JOINT:
        reply["normals"] = pack_floats(unit(times(slots.blend(normal_matrices(joints[..., :3])), mesh.normals)))
    reply["positions"] = pack_floats(place(transforms, mesh.positions))
    reply["previous_positions"] = b""
    if len(previous_palette):
        reply["previous_positions"] = pack_floats(place(slots.blend(slots.gather(previous_palette)), mesh.positions))
    return reply


def read_palettes(request: Request) -> tuple[Floats, Floats]:
    palette, previous = request.floats("palette", 3, 4), request.floats("previous_palette", 3, 4)
    require(len(previous) in (0, len(palette)), "size_mismatch")
    return palette, previous


def linear(request: Request) -> Reply:
    return skin_mesh(read_mesh(request), *read_palettes(request), request.integer("normal_rule"))


def crowd(request: Request) -> Reply:
    """SKIN-9. The outputs leave no gap, so in order of `first_output` each follows the one before."""
    mesh, rule = read_mesh(request), request.integer("normal_rule")
    palettes, previous = read_palettes(request)
    batches = sorted(request.rows("batches", "4I"), key=itemgetter(1))
    return joined([
        skin_mesh(mesh.part(first_input, count), palettes[first_joint:], previous[first_joint:], rule)
        for first_input, _, count, first_joint in batches
    ])


def linear_runs(request: Request) -> Reply:
    """SKIN-13."""
    check_run_table(request)
    (current, before), rule = read_palettes(request), request.integer("normal_rule")
    meshes = read_run_meshes(request, len(current))
    return joined([skin_mesh(mesh, current[joint:], before[joint:], rule) for mesh, _, joint in meshes])


def triangle(request: Request) -> Reply:
    """SKIN-8: corner by corner, since their errors come in that order."""
    records, positions = read_records(request), request.floats("positions", 3)
    palette = request.floats("palette", 3, 4)
    skinned = []
    for corner in request.integers("corners"):
        require(corner < min(len(records), len(positions)), "index_out_of_range")
        slots = Slots([records[corner]])
        skinned.append(place(slots.blend(slots.gather(palette)), positions[corner]))
    return {"positions": pack_floats(skinned)}


OPERATIONS: Operations = {"linear": linear, "linear_runs": linear_runs, "crowd": crowd, "triangle": triangle}
