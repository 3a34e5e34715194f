"""docs/spec/weld.md: finding seams at rest, and closing them each frame."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from enum import IntEnum
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

import skin
from numerics import Floats, chunks, clamp, fixed, sign, split
from protocol import Operations, Reply, Request, pack, pack_integers, require
from weights import RECORD, Record, by_skeleton_joint, distance

REST_VERTEX = "3i3h2x"
POINT = "3i3h2x4H4HHH"
POSITIONS, NORMALS = 1, 2  # a group's flags

Vector = tuple[int, ...]
Member = tuple[int, int]  # mesh, vertex
Group = tuple[int, list[Member]]  # flags, members
Pairs = dict[tuple[int, int], "Verdict"]


class Verdict(IntEnum):
    SIMILAR = 0
    OTHER_AVATAR = 1
    SAME_MESH = 2
    TOO_FAR = 3
    WEIGHTS_DIFFER = 4
    DOMINANT_DIFFERS = 5
    LAYERED = 6
    CROWDED = 7
    GROUP_FULL = 8
    GROUP_CONFLICT = 9


class Point(NamedTuple):
    position: Vector
    outward: Vector
    weights: Counter[int]
    mesh: int
    avatar: int = 0
    vertices: Sequence[int] = ()


class Rule(NamedTuple):
    max_distance: int
    max_weight_distance: int
    dominant_margin: int
    layer_cosine: int
    smooth_cosine: int


# The grid


def dot(a: Vector, b: Vector) -> int:
    """WELD-1."""
    return sum(clamp(x, -16384, 16384) * clamp(y, -16384, 16384) for x, y in zip(a, b))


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


# Borders


def minus(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def unit(vector: Vector) -> Vector:
    """WELD-6."""
    bits = max(abs(x) for x in vector).bit_length()
    if bits == 0:
        return vector
    sizes = [abs(x) << 20 >> bits for x in vector]
    length = math.isqrt(sum(size * size for size in sizes))
    return tuple(sign(x) * ((16384 * size + length // 2) // length) for x, size in zip(vector, sizes))


def find_border(mesh: int, vertices: Sequence[Vector], records: Sequence[Record], skeleton: Sequence[int],
                indices: Sequence[int]) -> tuple[list[Point], int]:
    """A mesh's border points and its count of skipped vertices (WELD-3 to WELD-7)."""
    require(len(vertices) == len(records), "size_mismatch")
    require(len(indices) % 3 == 0 and (len(indices) > 0 or not vertices), "truncated")
    require(all(index < len(vertices) for index in indices), "index_out_of_range")
    weights = [by_skeleton_joint(record, skeleton) for record in records]
    positions = [vertex[:3] for vertex in vertices]
    require(all(abs(x) < 2**30 for position in positions for x in position), "out_of_range")

    # A point goes by the number of its lowest vertex.
    lowest: dict[object, int] = {}
    point_of = [lowest.setdefault((positions[v], frozenset(weights[v].items())), v) for v in range(len(vertices))]
    copies = defaultdict(list)
    for vertex, point in enumerate(point_of):
        copies[point].append(vertex)

    triangles = {frozenset(point_of[v] for v in corners) for corners in chunks(indices, 3)}
    third_corners = defaultdict(list)
    for a, b, c in (sorted(triangle) for triangle in triangles if len(triangle) == 3):
        third_corners[a, b].append(c)
        third_corners[a, c].append(b)
        third_corners[b, c].append(a)

    outwards = defaultdict(list)
    for (a, b), corners in third_corners.items():
        if len(corners) == 1:
            edge = minus(positions[b], positions[a])
            out = unit(cross(edge, unit(cross(edge, minus(positions[corners[0]], positions[a])))))
            outwards[a].append(out)
            outwards[b].append(out)

    ends = sorted(outwards)
    points = [
        Point(positions[end], unit(tuple(sum(axis) for axis in zip(*outwards[end]))), weights[end], mesh,
              vertices=copies[end])
        for end in ends if len(copies[end]) <= 64
    ]
    return points, sum(len(copies[end]) for end in ends) - sum(len(point.vertices) for point in points)


def point_row(point: Point) -> Vector:
    """WELD-7."""
    joints, weights = zip(*sorted(point.weights.items()), *[(0, 0)] * (4 - len(point.weights)))
    return (*point.position, *point.outward, *joints, *weights, point.mesh, point.avatar)


def read_points(request: Request, name: str) -> list[Point]:
    return [
        Point(row[:3], row[3:6], Counter({joint: q for joint, q in zip(row[6:10], row[10:14]) if q}), row[14], row[15])
        for row in request.rows(name, POINT)
    ]


def boundary(request: Request) -> Reply:
    points, skipped = find_border(0, request.rows("vertices", REST_VERTEX), request.rows("weights", RECORD),
                                  request.integers("skeleton", "H"), request.integers("indices"))
    return {
        "points": pack(POINT, map(point_row, points)),
        "counts": pack_integers(len(point.vertices) for point in points),
        "copies": pack_integers(vertex for point in points for vertex in point.vertices),
        "skipped": pack_integers([skipped]),
    }


# Pairs


def read_rule(request: Request) -> Rule:
    """WELD-8."""
    rule = Rule(*map(fixed, request.row("options", "5f"), (20, 16, 16, 28, 28)))
    ranges = (0, 2**14), (0, 2**16), (0, 2**16), (-2**28, 2**29), (2**14, 2**29)
    require(all(low <= value <= high for value, (low, high) in zip(rule, ranges)), "invalid_option")
    return rule


def squared_distance(a: Point, b: Point) -> int:
    return sum(x * x for x in minus(a.position, b.position))


def dominant_joints(point: Point, rule: Rule) -> set[int]:
    least = max(point.weights.values()) - rule.dominant_margin
    return {joint for joint, q in point.weights.items() if q >= least}


def judge(a: Point, b: Point, rule: Rule) -> Verdict:
    """WELD-9."""
    if a.avatar != b.avatar:
        return Verdict.OTHER_AVATAR
    if a.mesh == b.mesh:
        return Verdict.SAME_MESH
    if squared_distance(a, b) > rule.max_distance**2:
        return Verdict.TOO_FAR
    if distance(a.weights, b.weights) > rule.max_weight_distance:
        return Verdict.WEIGHTS_DIFFER
    if not dominant_joints(a, rule) & dominant_joints(b, rule):
        return Verdict.DOMINANT_DIFFERS
    if dot(a.outward, b.outward) >= rule.layer_cosine:
        return Verdict.LAYERED
    return Verdict.SIMILAR


def find_pairs(points: Sequence[Point], rule: Rule) -> Pairs:
    """WELD-10 and WELD-11. A cell is at least D wide, so partners lie in the 27 cells round a point."""
    shift = max(8, (rule.max_distance - 1).bit_length())
    cells = defaultdict(list)
    for number, point in enumerate(points):
        cells[(point.avatar, *(x >> shift for x in point.position))].append(number)

    found: Pairs = {(i, i): Verdict.CROWDED for cell in cells.values() if len(cell) > 32 for i in cell}
    sparse = {key: cell for key, cell in cells.items() if (cell[0], cell[0]) not in found}
    for (avatar, *place_in_grid), cell in sparse.items():
        for neighbour in product([avatar], *((x - 1, x, x + 1) for x in place_in_grid)):
            for i, j in product(cell, sparse.get(neighbour, [])):
                if i < j:
                    found[i, j] = judge(points[i], points[j], rule)
    return {ids: verdict for ids, verdict in found.items() if verdict not in (Verdict.SAME_MESH, Verdict.TOO_FAR)}


def pack_pairs(found: Pairs) -> bytes:
    return pack("3I", ((*ids, verdict) for ids, verdict in sorted(found.items())))


def compare(request: Request) -> Reply:
    rule = read_rule(request)
    both = zip(read_points(request, "first"), read_points(request, "second"))
    return {"verdicts": pack_integers(judge(a, b, rule) for a, b in both)}


def pairs(request: Request) -> Reply:
    return {"pairs": pack_pairs(find_pairs(read_points(request, "points"), read_rule(request)))}


# Groups


class Sets:
    """Disjoint sets of the numbers below a count, each of which starts alone."""

    def __init__(self, count: int) -> None:
        self.of: list[tuple[int, ...]] = [(number,) for number in range(count)]

    def merge(self, i: int, j: int) -> None:
        union = tuple(sorted({*self.of[i], *self.of[j]}))
        for number in union:
            self.of[number] = union

    def merged(self) -> list[tuple[int, ...]]:
        """Those of two or more, in the order of their lowest numbers."""
        return sorted({numbers for numbers in self.of if len(numbers) > 1})


def seam_sets(points: Sequence[Point], found: Pairs, rule: Rule) -> list[tuple[int, ...]]:
    """WELD-12. Changes the verdicts of the pairs that it refuses."""
    similar = sorted(
        (squared_distance(points[i], points[j]), distance(points[i].weights, points[j].weights), i, j)
        for (i, j), verdict in found.items() if verdict == Verdict.SIMILAR
    )
    sets = Sets(len(points))
    for _, _, i, j in similar:
        if sets.of[i] == sets.of[j]:
            continue
        if len(sets.of[i]) + len(sets.of[j]) > 8:
            found[i, j] = Verdict.GROUP_FULL
        elif any(judge(points[a], points[b], rule) != Verdict.SIMILAR for a, b in product(sets.of[i], sets.of[j])):
            found[i, j] = Verdict.GROUP_CONFLICT
        else:
            sets.merge(i, j)
    return sets.merged()


def make_groups(seam: Iterable[Point], meshes: Sequence[Sequence[Vector]], rule: Rule) -> list[Group]:
    """WELD-13 and WELD-14, for one seam set. No two of its points share a mesh, so the mesh names the point."""
    facets: dict[tuple[int, Vector], list[Member]] = defaultdict(list)
    for point in seam:
        for vertex in point.vertices:
            facets[point.mesh, meshes[point.mesh][vertex][3:]].append((point.mesh, vertex))
    agreeing = {
        (i, j): dot(a, b) for (i, (mesh_a, a)), (j, (mesh_b, b)) in combinations(enumerate(facets), 2)
        if mesh_a != mesh_b and dot(a, b) >= rule.smooth_cosine
    }
    sets = Sets(len(facets))
    for i, j in sorted(agreeing, key=lambda ids: (-agreeing[ids], ids)):
        if all((min(ids), max(ids)) in agreeing for ids in product(sets.of[i], sets.of[j])):
            sets.merge(i, j)

    members = list(facets.values())
    everyone = sorted(member for facet in members for member in facet)
    smooth = [sorted(member for facet in numbers for member in members[facet]) for numbers in sets.merged()]
    if smooth == [everyone]:
        return [(POSITIONS | NORMALS, everyone)]
    return [(POSITIONS, everyone)] + [(NORMALS, some) for some in smooth]


def pack_list(groups: Sequence[Group], stamps: Sequence[tuple[int, int]]) -> bytes:
    """WELD-14."""
    headers = []
    members: list[Member] = []
    for flags, some in groups:
        headers.append((len(members), len(some), flags))
        members += some
    return pack("2I", [(len(groups), len(stamps))]) + pack("I2H", headers) + pack("2I", [*stamps, *members])


def discover(request: Request) -> Reply:
    sizes = request.rows("meshes", "4I")
    vertex_counts, index_counts, map_sizes, generations = ([size[n] for size in sizes] for n in range(4))
    meshes = split(request.rows("vertices", REST_VERTEX), vertex_counts)
    borders = map(find_border, range(len(meshes)), meshes, split(request.rows("weights", RECORD), vertex_counts),
                  split(request.integers("skeleton", "H"), map_sizes), split(request.integers("indices"), index_counts))
    points = [point for border, _ in borders for point in border]
    rule = read_rule(request)
    found = find_pairs(points, rule)
    groups = []
    for seam in seam_sets(points, found, rule):
        groups += make_groups((points[number] for number in seam), meshes, rule)
    return {"list": pack_list(groups, list(zip(generations, vertex_counts))), "pairs": pack_pairs(found)}


# Each frame


def read_list(words: Sequence[int]) -> tuple[list[Group], list[tuple[int, int]]]:
    """The groups and stamps of a stored list, checked by WELD-15."""
    require(len(words) >= 2 and len(words) % 2 == 0, "truncated")
    (group_count, mesh_count), *entries = zip(words[::2], words[1::2])
    require(len(entries) >= group_count + mesh_count, "truncated")
    headers = [(first, word & 0xFFFF, word >> 16) for first, word in entries[:group_count]]
    stamps, members = entries[group_count:][:mesh_count], entries[group_count + mesh_count:]
    require(all(first + count <= len(members) for first, count, _ in headers), "index_out_of_range")
    require(all(mesh < mesh_count and vertex < stamps[mesh][1] for mesh, vertex in members), "index_out_of_range")

    groups, end = [], 0
    for first, count, flags in headers:
        some = members[first:first + count]
        require(first == end and 1 <= flags <= 3 and some == sorted(set(some)), "invalid_data")
        require(2 <= len({mesh for mesh, _ in some}) <= 8 and count <= 512, "invalid_data")
        groups.append((flags, some))
        end += count
    require(end == len(members), "invalid_data")
    for flag in (POSITIONS, NORMALS):
        written = [member for flags, some in groups if flags & flag for member in some]
        require(len(set(written)) == len(written), "invalid_data")
    return groups, stamps


def apply(request: Request) -> Reply:
    """WELD-16 to WELD-19. The streams stay f32, so that what is not written keeps its bits."""
    groups, stamps = read_list(request.integers("list"))
    names = "positions", "normals", "previous_positions"
    positions, normals, previous = (np.frombuffer(request.buffers[name], "<f4").reshape(-1, 3).copy() for name in names)

    slots = request.rows("slots", "4I")
    require(len(slots) >= len(stamps), "index_out_of_range")
    hidden, stale = set(), set()
    for mesh, ((first, count, generation, is_hidden), stamp) in enumerate(zip(slots, stamps)):
        if is_hidden:
            hidden.add(mesh)
        elif generation != stamp[0]:
            require(generation != 0 or count == 0, "invalid_data")
            stale.add(mesh)
        else:
            require(count >= stamp[1] and first + count <= len(positions), "index_out_of_range")

    for flags, members in groups:
        shown = [(mesh, slots[mesh][0] + vertex) for mesh, vertex in members if mesh not in hidden]
        first_of_mesh = dict(reversed(shown))
        if len(first_of_mesh) < 2 or stale & first_of_mesh.keys():
            continue
        leaders, everyone = list(first_of_mesh.values()), [vertex for _, vertex in shown]
        for stream in (positions, previous):
            if flags & POSITIONS and len(stream):
                stream[everyone] = stream[leaders].mean(axis=0, dtype=np.float64)
        if flags & NORMALS and len(normals):
            total = normals[leaders].sum(axis=0, dtype=np.float64)
            if total @ total >= 2.0**-12:
                normals[everyone] = total / math.sqrt(total @ total)
    return {name: stream.tobytes() for name, stream in zip(names, (positions, normals, previous))}


OPERATIONS: Operations = {
    "snap": snap,
    "rest": rest,
    "compare": compare,
    "boundary": boundary,
    "pairs": pairs,
    "discover": discover,
    "apply": apply,
}
