"""Keeping the surface round a seam in order: turned triangles, pins and carried points (WELD-38, WELD-39, WELD-45)."""

import heapq
from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from numerics import clamp
from weights import distance
from weld_avatar import REST, SHAPES, Avatar, Node
from weld_kinds import Lap, Proposal
from weld_measures import REACH, Vector, apart, bound, dot, inner, minus, normal, squared, with_shares
from weld_mesh import Edge, Triangle, edges_of

# Turned triangles


def has_turned(avatar: Avatar, triangle: Triangle, shape: int) -> bool:
    """WELD-38."""
    moves = any(avatar.moves(corner, shape) for corner in triangle.corners)
    if not moves or len({avatar.node_of[corner] for corner in triangle.corners}) < 3:
        return False
    before = normal(*avatar.positions_of(triangle.corners, shape))
    after = normal(*avatar.places_of(triangle.corners, shape))
    return any(before) and inner(before, after) < 2**27


def turned_shapes(avatar: Avatar, triangle: Triangle) -> list[int]:
    """With the bind shape first."""
    return [shape for shape in SHAPES if has_turned(avatar, triangle, shape)]


def offered_edge(avatar: Avatar, triangle: Triangle, shape: int) -> Edge | None:
    """Nothing if each edge with a joined end is longer than twice the reach."""
    joined_ends = {edge: sum(node.joined for node in avatar.end_nodes(edge)) for edge in edges_of(triangle)}
    short = [edge for edge in joined_ends if joined_ends[edge] and avatar.squared_length(edge, shape) <= 4 * REACH**2]
    return min(short, key=lambda edge: (joined_ends[edge], avatar.squared_length(edge, shape))) if short else None


def unturn(avatar: Avatar) -> None:
    """WELD-38. A triangle changes only with its corners' nodes, and is then queued again."""
    def triangles_round(node: Node) -> set[int]:
        return {triangle for point in node.points for triangle in avatar.triangles_at[point]}

    queue = sorted({triangle for node in avatar.joined_nodes() for triangle in triangles_round(node)})
    while queue:
        triangle = avatar.triangles[heapq.heappop(queue)]
        shapes = turned_shapes(avatar, triangle)
        if shapes:
            edge = offered_edge(avatar, triangle, shapes[0])
            if edge is not None and avatar.merge(*edge.ends):
                for changed in triangles_round(avatar.node_of[edge.first]):
                    heapq.heappush(queue, changed)


# Pins


class Pin(NamedTuple):
    proposal: Proposal
    smooth: bool


def is_free(avatar: Avatar, point: int) -> bool:
    """WELD-39."""
    return not avatar.node_of[point].joined and point not in avatar.shifted and point not in avatar.sources


def shift(avatar: Avatar, point: int, places: list[Vector]) -> bool:
    """WELD-39."""
    node = avatar.node_of[point]
    before, node.places = node.places, places
    if any(turned_shapes(avatar, avatar.triangles[triangle]) for triangle in avatar.triangles_at[point]):
        node.places = before
        return False
    avatar.shifted.add(point)
    return True


def likeness(avatar: Avatar, proposal: Proposal) -> int:
    point, host = avatar.points[proposal.point], avatar.points[proposal.triangle.corners[0]]
    heaviest = proposal.triangle.vertices[proposal.shares.index(max(proposal.shares))]
    return dot(avatar.meshes[point.mesh].normals[point.vertices[0]], avatar.meshes[host.mesh].normals[heaviest])


def try_proposals(avatar: Avatar, laps: Sequence[Lap]) -> list[Pin]:
    """WELD-39."""
    pins = []
    for lap in laps:
        alike = sum(likeness(avatar, some) for some in lap.proposals) >= avatar.rule.loose_cosine * len(lap.proposals)
        for proposal in lap.proposals:
            point, (corners, _), shares = proposal
            steady = not any(avatar.node_of[corner].joined or corner in avatar.shifted for corner in corners)
            places = [with_shares(shares, avatar.positions_of(corners, shape)) for shape in SHAPES]
            if is_free(avatar, point) and steady and shift(avatar, point, places):
                avatar.sources.update(corners)
                pins.append(Pin(proposal, alike and len(avatar.facets(point)) == 1))
    return pins


# Carried points


class Offer(NamedTuple):
    share: int
    carrier: int


def find_radii(avatar: Avatar) -> dict[Node, int]:
    radii = {}
    for seam in avatar.seams():
        parts = any(avatar.moves(point, shape) for node in seam for point in node.leaders.values() for shape in SHAPES)
        extent = bound(node.places[REST] for node in seam).extent if parts else 0
        for node in seam:
            weights = [avatar.points[leader].weights for leader in node.leaders.values()]
            radii[node] = min((max(distance(a, b) for a, b in combinations(weights, 2)) * extent) >> 16, 2 * REACH)
    return radii


def carried_place(avatar: Avatar, point: int, offer: Offer, shape: int) -> Vector:
    pull = minus(avatar.node_of[offer.carrier].places[shape], avatar.positions[shape][offer.carrier])
    return tuple(clamp(x + ((step * offer.share) >> 16), 1 - 2**30, 2**30 - 1)
                 for x, step in zip(avatar.positions[shape][point], pull))


def carry(avatar: Avatar) -> dict[int, Offer]:
    """WELD-45. Gives each carried point the offer that it took."""
    radii, at_rest = find_radii(avatar), avatar.positions[REST]
    front = {leader: leader for node, radius in radii.items() if radius >= 1024 for leader in node.leaders.values()}
    carried: dict[int, Offer] = {}
    tried: set[int] = set()
    loads: Counter[Node] = Counter()
    while front:
        offers: dict[int, list[Offer]] = {}
        for point, carrier in front.items():
            radius = radii[avatar.node_of[carrier]]
            for x in {x for triangle in avatar.triangles_at[point] for x in avatar.triangles[triangle].corners}:
                if is_free(avatar, x) and x not in tried and squared(at_rest[x], at_rest[carrier]) < radius**2:
                    share = 65535 - 65535 * apart(at_rest[x], at_rest[carrier]) // radius
                    offers.setdefault(x, []).append(Offer(share, carrier))
        tried.update(offers)
        front = {}
        for x in sorted(offers):
            offer = min(offers[x], key=lambda offer: (-offer.share, offer.carrier))
            node = avatar.node_of[offer.carrier]
            load = loads[node] + len(avatar.points[x].vertices)
            if load <= 64 and shift(avatar, x, [carried_place(avatar, x, offer, shape) for shape in SHAPES]):
                loads[node], carried[x], front[x] = load, offer, offer.carrier
    return carried
