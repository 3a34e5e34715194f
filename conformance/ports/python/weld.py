"""docs/spec/weld.md: the operations. The `weld_` files hold the steps of discovery, and the work of each frame."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

import skin
from numerics import Floats, clamp, fixed, split
from protocol import Operations, Reply, Request, pack, pack_integers, require
from weights import RECORD
from weld_avatar import BIND, REST, Avatar
from weld_close import close_loops
from weld_frame import apply
from weld_groups import make_groups
from weld_list import pack_list
from weld_measures import Vector
from weld_mesh import Mesh, Point, require_on_grid
from weld_pairs import Pairs, Sets, find_pairs, judge, merge_similar, read_rule
from weld_shifts import carry, try_proposals, unturn

REST_VERTEX = "3i3h2x"
POINT = "3i3h2x4H4HHH"


def snap_positions(positions: Floats) -> list[Vector]:
    return [tuple(fixed(x, 20) for x in position) for position in positions.tolist()]


def snap_normals(normals: Floats) -> list[Vector]:
    return [tuple(clamp(fixed(x, 14), -16384, 16384) for x in normal) for normal in normals.tolist()]


def snap(request: Request) -> Reply:
    positions, normals = snap_positions(request.floats("positions", 3)), snap_normals(request.floats("normals", 3))
    return {"vertices": pack(REST_VERTEX, (position + normal for position, normal in zip(positions, normals)))}


def rest(request: Request) -> Reply:
    """WELD-2."""
    records = request.rows("weights", RECORD)
    positions, normals = request.floats("positions", 3), request.floats("normals", 3)
    require(len(positions) == len(records) and len(normals) in (0, len(records)), "size_mismatch")
    slots = skin.Slots(skin.read_records(request))
    transforms = slots.blend(slots.gather(request.floats("palette", 3, 4)))
    a0, a1, a2 = (transforms[:, :, column] for column in range(3))
    cofactors = np.stack([np.cross(a1, a2), np.cross(a2, a0), np.cross(a0, a1)], axis=-1)
    cofactors[np.linalg.det(transforms[..., :3]) < 0] *= -1
    normals = skin.times(cofactors, normals) if len(normals) else np.zeros_like(positions)
    return {
        "positions": pack("3i", snap_positions(skin.place(transforms, positions))),
        "normals": pack("3h", snap_normals(skin.unit(normals))),
    }


def point_row(point: Point) -> Vector:
    """WELD-7."""
    joints, weights = zip(*sorted(point.weights.items()), *[(0, 0)] * (4 - len(point.weights)))
    return (*point.position, *point.outward, *joints, *weights, point.mesh, point.avatar)


def read_points(request: Request, name: str) -> list[Point]:
    return [
        Point(row[:3], Counter({joint: q for joint, q in zip(row[6:10], row[10:14]) if q}), row[14], row[15],
              outward=row[3:6])
        for row in request.rows(name, POINT)
    ]


def boundary(request: Request) -> Reply:
    mesh = Mesh(0, 0, request.rows("vertices", REST_VERTEX), request.rows("weights", RECORD),
                request.integers("skeleton", "H"), request.integers("indices"))
    points = mesh.border_points([point.position for point in mesh.points.values()]).values()
    return {
        "points": pack(POINT, map(point_row, points)),
        "counts": pack_integers(len(point.vertices) for point in points),
        "copies": pack_integers(vertex for point in points for vertex in point.vertices),
        "skipped": pack_integers([sum(len(mesh.points[point].vertices) for point in mesh.skipped)]),
    }


def pack_pairs(found: Pairs) -> bytes:
    return pack("3I", ((*ids, verdict) for ids, verdict in sorted(found.items())))


def compare(request: Request) -> Reply:
    rule = read_rule(request)
    both = zip(read_points(request, "first"), read_points(request, "second"))
    return {"verdicts": pack_integers(judge(a, b, rule) for a, b in both)}


def pairs(request: Request) -> Reply:
    return {"pairs": pack_pairs(find_pairs(read_points(request, "points"), read_rule(request)))}


def read_avatar(request: Request) -> Avatar:
    sizes = request.rows("meshes", "4I")
    vertex_counts, index_counts, map_sizes = ([size[n] for size in sizes] for n in range(3))
    vertices = request.rows("vertices", REST_VERTEX)
    meshes: list[Mesh] = []
    point_count = 0
    for buffers in zip(split(vertices, vertex_counts), split(request.rows("weights", RECORD), vertex_counts),
                       split(request.integers("skeleton", "H"), map_sizes),
                       split(request.integers("indices"), index_counts)):
        meshes.append(Mesh(len(meshes), point_count, *buffers))
        point_count += len(meshes[-1].points)
    bind: Sequence[Vector] = request.rows("bind", "3i") or [vertex[:3] for vertex in vertices]
    require_on_grid(bind)
    return Avatar(meshes, split(bind, vertex_counts), read_rule(request))


def join_seam_sets(avatar: Avatar) -> Pairs:
    """WELD-12. Makes the first nodes, and gives the pairs at rest."""
    at_rest, in_bind = avatar.border_points(REST), avatar.border_points(BIND)
    point_of_id = list(at_rest)
    sets = Sets(len(point_of_id))
    found = merge_similar(list(at_rest.values()), sets, avatar.rule)
    merge_similar(list(in_bind.values()), sets, avatar.rule)
    for first, *others in sets.merged():
        for other in others:
            avatar.merge(point_of_id[first], point_of_id[other])
    return found


def discover(request: Request) -> Reply:
    """WELD-40."""
    avatar = read_avatar(request)
    found = join_seam_sets(avatar)
    laps = [lap for shape in (BIND, REST) for lap in close_loops(avatar, shape)]
    unturn(avatar)
    pins = try_proposals(avatar, laps)
    carried = carry(avatar)
    stamps = [(generation, vertex_count) for vertex_count, _, _, generation in request.rows("meshes", "4I")]
    return {"list": pack_list(make_groups(avatar, pins, carried), stamps), "pairs": pack_pairs(found)}


OPERATIONS: Operations = {
    "snap": snap,
    "rest": rest,
    "compare": compare,
    "boundary": boundary,
    "pairs": pairs,
    "discover": discover,
    "apply": apply,
}
