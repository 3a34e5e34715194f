"""What the weld finds in one mesh alone: its points, triangles, borders and caps (WELD-3 to WELD-7, WELD-26)."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import cache
from typing import NamedTuple, TypeVar

from numerics import chunks
from protocol import require
from weights import Record, by_skeleton_joint
from weld_measures import Vector, inner, normal, outward, total, unit

Key = TypeVar("Key", bound=Hashable)


class Point(NamedTuple):
    position: Vector
    weights: Counter[int]
    mesh: int
    avatar: int = 0
    vertices: Sequence[int] = ()
    outward: Vector = (0, 0, 0)  # a border point's


class Triangle(NamedTuple):
    corners: tuple[int, ...]  # points
    vertices: Sequence[int]


class Edge(NamedTuple):
    """Three points, as a triangle has them."""

    first: int
    second: int
    third: int

    @property
    def ends(self) -> tuple[int, int]:
        return self.first, self.second


def edges_of(triangle: Triangle) -> tuple[Edge, Edge, Edge]:
    a, b, c = triangle.corners
    return Edge(a, b, c), Edge(b, c, a), Edge(c, a, b)


def connected(items: Iterable[Key], links: Iterable[tuple[Key, Key]]) -> list[list[Key]]:
    """The sets that the links connect. Each keeps the items' order, and they are in the order of their first."""
    parent = {item: item for item in items}

    def root(item: Key) -> Key:
        while parent[item] != item:
            parent[item] = parent[parent[item]]
            item = parent[item]
        return item

    for a, b in links:
        parent[root(b)] = root(a)
    sets = defaultdict(list)
    for item in parent:
        sets[root(item)].append(item)
    return list(sets.values())


def require_on_grid(positions: Iterable[Vector]) -> None:
    require(all(abs(x) < 2**30 for position in positions for x in position), "out_of_range")


class Mesh:
    """Its points are numbered on from `first_point`, so that an avatar's meshes share one numbering (WELD-28)."""

    def __init__(self, number: int, first_point: int, vertices: Sequence[Vector], records: Sequence[Record],
                 skeleton: Sequence[int], indices: Sequence[int]) -> None:
        require(len(vertices) == len(records), "size_mismatch")
        require(len(indices) % 3 == 0 and (len(indices) > 0 or not vertices), "truncated")
        require(all(index < len(vertices) for index in indices), "index_out_of_range")
        weights = list(map(cache(lambda record: by_skeleton_joint(record, skeleton)), records))
        positions = [vertex[:3] for vertex in vertices]
        require_on_grid(positions)
        self.normals = [vertex[3:] for vertex in vertices]

        # WELD-3
        copies = defaultdict(list)
        for v in range(len(vertices)):
            copies[(positions[v], frozenset(weights[v].items()))].append(v)
        self.points = {
            point: Point(positions[some[0]], weights[some[0]], number, vertices=some)
            for point, some in enumerate(copies.values(), first_point)
        }
        point_of = {vertex: point for point, some in enumerate(copies.values(), first_point) for vertex in some}

        # WELD-4
        counted: dict[object, Triangle] = {}
        for three in chunks(indices, 3):
            corners = point_of[three[0]], point_of[three[1]], point_of[three[2]]
            if len(set(corners)) == 3:
                counted.setdefault(frozenset(corners), Triangle(corners, three))
        self.triangles = list(counted.values())

        # Every triangle's edges in turn, so edge n is of triangle n // 3; and those with the same ends.
        self.edges = [edge for triangle in self.triangles for edge in edges_of(triangle)]
        alike = defaultdict(list)
        for n, (a, b, _) in enumerate(self.edges):
            alike[(a, b) if a < b else (b, a)].append(n)
        self.alike = list(alike.values())
        self.border = [self.edges[some[0]] for some in self.alike if len(some) == 1]

        # WELD-5
        self.skipped = {end for edge in self.border for end in edge.ends if len(self.points[end].vertices) > 64}

    def border_points(self, positions: Sequence[Vector]) -> dict[int, Point]:
        """WELD-5 to WELD-7, with these positions for the avatar's points."""
        outwards = defaultdict(list)
        for edge in self.border:
            out = outward(*(positions[point] for point in edge))
            for end in edge.ends:
                outwards[end].append(out)
        return {
            end: self.points[end]._replace(position=positions[end], outward=unit(total(outwards[end])))
            for end in sorted(outwards.keys() - self.skipped)
        }

    def caps(self) -> list[list[Edge]]:
        """WELD-26."""
        normals = [normal(*(self.points[point].position for point in corners)) for corners, _ in self.triangles]
        smooth, creases = [], []
        for i, j in (some for some in self.alike if len(some) == 2):
            winding = -1 if self.edges[i].first == self.edges[j].first else 1
            if winding * inner(normals[i // 3], normals[j // 3]) >= 5 * 2**25:
                smooth.append((i // 3, j // 3))
            else:
                creases += [(i, j), (j, i)]
        regions = connected(range(len(self.triangles)), smooth)
        region_of = {triangle: region for region, triangles in enumerate(regions) for triangle in triangles}
        unclosed = {region_of[n // 3] for some in self.alike if len(some) != 2 for n in some}

        rim_of = {
            outside: region_of[inside // 3] for inside, outside in creases
            if region_of[inside // 3] != region_of[outside // 3] and region_of[inside // 3] not in unclosed
        }
        first_at: dict[tuple[int, int], int] = {}
        links = [(first_at.setdefault((rim, end), n), n) for n, rim in rim_of.items() for end in self.edges[n].ends]
        return [[self.edges[n] for n in cap] for cap in connected(sorted(rim_of), links)]
