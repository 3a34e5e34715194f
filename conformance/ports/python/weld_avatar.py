"""One avatar in the course of discovery: its shapes, nodes and edges (WELD-27 to WELD-29)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from numerics import Integers
from weld_measures import Vector, squared, total
from weld_mesh import Edge, Mesh, Point, connected
from weld_pairs import Rule

BIND, REST = SHAPES = 0, 1


@dataclass(eq=False)
class Node:
    points: list[int]  # ascending
    leaders: dict[int, int]  # by mesh
    vertex_count: int
    places: list[Vector]  # by shape
    lapped: bool = False

    @property
    def number(self) -> int:
        return self.points[0]

    @property
    def joined(self) -> bool:
        return len(self.points) > 1


class Avatar:
    """Points, triangles and edges go by their places in this object's lists, which are in the spec's orders."""

    def __init__(self, meshes: Sequence[Mesh], bind: Sequence[Sequence[Vector]], rule: Rule) -> None:
        self.meshes, self.rule = meshes, rule
        self.points = [point for mesh in meshes for point in mesh.points.values()]
        self.triangles = [triangle for mesh in meshes for triangle in mesh.triangles]
        self.triangles_at: list[list[int]] = [[] for _ in self.points]
        for number, triangle in enumerate(self.triangles):
            for corner in triangle.corners:
                self.triangles_at[corner].append(number)

        self.positions = [[bind[point.mesh][point.vertices[0]] for point in self.points],
                          [point.position for point in self.points]]
        self.node_of = [
            Node([n], {point.mesh: n}, len(point.vertices), [positions[n] for positions in self.positions])
            for n, point in enumerate(self.points)
        ]
        self.shifted: set[int] = set()
        self.sources: set[int] = set()

        self.edges = [edge for mesh in meshes for edge in self.kept_border(mesh)]
        self.border_edges = range(len(self.edges))
        self.caps = []
        for cap in (cap for mesh in meshes for cap in mesh.caps()):
            self.caps.append(range(len(self.edges), len(self.edges) + len(cap)))
            self.edges += cap
        self.used: set[int] = set()

    # Points

    def border_points(self, shape: int) -> dict[int, Point]:
        return {n: point for mesh in self.meshes for n, point in mesh.border_points(self.positions[shape]).items()}

    def positions_of(self, points: Iterable[int], shape: int) -> list[Vector]:
        return [self.positions[shape][point] for point in points]

    def places_of(self, points: Iterable[int], shape: int) -> list[Vector]:
        return [self.node_of[point].places[shape] for point in points]

    def moves(self, point: int, shape: int) -> bool:
        """WELD-38."""
        return squared(self.positions[shape][point], self.node_of[point].places[shape]) > self.rule.max_distance**2

    def facets(self, point: int) -> dict[Vector, list[int]]:
        """WELD-13: a point's vertices by their normal, in the order of the lowest of each."""
        normals = self.meshes[self.points[point].mesh].normals
        facets = defaultdict(list)
        for vertex in self.points[point].vertices:
            facets[normals[vertex]].append(vertex)
        return facets

    @cached_property
    def corner_positions(self) -> Integers:
        """By shape, triangle, corner and axis."""
        return np.array(self.positions, np.int64)[:, [triangle.corners for triangle in self.triangles]]

    @cached_property
    def triangle_meshes(self) -> Integers:
        return np.repeat(np.arange(len(self.meshes)), [len(mesh.triangles) for mesh in self.meshes])

    # Nodes

    def joined_nodes(self) -> list[Node]:
        """In the order of their numbers."""
        return [node for point, node in enumerate(self.node_of) if node.joined and node.number == point]

    def absorb(self, node: Node, other: Node) -> bool:
        """WELD-28."""
        leaders = other.leaders | node.leaders
        if len(leaders) > 8 or node.vertex_count + other.vertex_count > 512:
            return False
        node.points = sorted(node.points + other.points)
        node.leaders = dict(sorted(leaders.items()))
        node.vertex_count += other.vertex_count
        node.lapped |= other.lapped
        node.places = [
            tuple(x // len(leaders) for x in total(self.positions_of(leaders.values(), shape))) for shape in SHAPES
        ]
        for point in other.points:
            self.node_of[point] = node
        return True

    def merge(self, a: int, b: int) -> bool:
        """WELD-28, for the nodes of two points."""
        node, other = sorted((self.node_of[a], self.node_of[b]), key=lambda node: (-len(node.leaders), node.number))
        return node is other or self.absorb(node, other)

    def seams(self) -> list[list[Node]]:
        """WELD-41."""
        links = map(self.end_nodes, self.edges)
        return connected(self.joined_nodes(), ((a, b) for a, b in links if a.joined and b.joined))

    # Edges

    def kept_border(self, mesh: Mesh) -> list[Edge]:
        """WELD-29: without the edges that have a skipped end, and without cracks."""
        edges = [edge for edge in mesh.border if mesh.skipped.isdisjoint(edge.ends)]
        spans = [frozenset(self.positions_of(edge.ends, BIND)) for edge in edges]
        counts = Counter(spans)
        return [edge for edge, span in zip(edges, spans) if len(span) == 2 and counts[span] == 1]

    def mesh_of(self, edge: int) -> int:
        return self.points[self.edges[edge].first].mesh

    def end_nodes(self, edge: Edge) -> tuple[Node, Node]:
        return self.node_of[edge.first], self.node_of[edge.second]

    def squared_length(self, edge: Edge, shape: int) -> int:
        return squared(self.node_of[edge.first].places[shape], self.node_of[edge.second].places[shape])

    def open_edges(self) -> list[int]:
        """WELD-29."""
        between = [frozenset(self.end_nodes(self.edges[edge])) for edge in self.border_edges]
        meshes = defaultdict(set)
        for edge, nodes in enumerate(between):
            meshes[nodes].add(self.mesh_of(edge))
        sealed = {nodes for nodes in between if len(nodes) == 1 or len(meshes[nodes]) > 1}
        return [edge for edge, nodes in enumerate(between) if nodes not in sealed and edge not in self.used]
