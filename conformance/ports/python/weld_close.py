"""Closing slits, rings and laps in one shape (WELD-34, WELD-37, WELD-40)."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Mapping

import numpy as np

from weld_avatar import Avatar, Node
from weld_kinds import Lap, as_lap, as_ring, is_slit
from weld_loops import Loop, find_couples, trace
from weld_measures import squared, squared_lengths


class Zip:
    """WELD-34, for some edges and the side of each."""

    def __init__(self, avatar: Avatar, shape: int, side_of: Mapping[int, int]) -> None:
        self.avatar, self.shape, self.side_of = avatar, shape, side_of
        self.edges_at: dict[int, list[int]] = defaultdict(list)
        for edge in side_of:
            for end in avatar.edges[edge].ends:
                self.edges_at[end].append(edge)

    def close(self) -> None:
        self.merge_choices()
        self.merge_choices()
        self.shortest_first(self.absorb_into_knot)
        self.shortest_first(self.merge_if_loose)
        self.avatar.used.update(self.side_of)

    def edges_in(self, node: Node) -> set[int]:
        return {edge for point in node.points for edge in self.edges_at.get(point, ())}

    def sides(self, node: Node) -> frozenset[int]:
        return frozenset(self.side_of[edge] for edge in self.edges_in(node))

    def merge_choices(self) -> None:
        nodes = sorted({self.avatar.node_of[point] for point in self.edges_at}, key=lambda node: node.number)
        sides = [self.sides(node) for node in nodes]
        places = np.array([node.places[self.shape] for node in nodes], np.int64)
        choice = {}
        for own in set(sides):
            others = [n for n, theirs in enumerate(sides) if theirs - own]
            their_places = places[others]
            for n in (n for n, some in enumerate(sides) if some == own and others):
                choice[n] = others[squared_lengths(their_places - places[n]).argmin()]
        merging = [
            (nodes[i].number, nodes[j].number) for i, j in sorted(choice.items())
            if squared(nodes[i].places[self.shape], nodes[j].places[self.shape]) <= self.avatar.rule.max_distance**2
            or (choice.get(j) == i and sides[i].isdisjoint(sides[j]))
        ]
        for a, b in merging:
            self.avatar.merge(a, b)

    def shortest_first(self, collapse: Callable[[int, Node, Node], bool]) -> None:
        """Collapses the shortest edge that allows it, until none does.

        An edge's length, and whether it allows it, change only with its nodes. It is then queued again.
        """
        def entry(edge: int) -> tuple[int, int]:
            return self.avatar.squared_length(self.avatar.edges[edge], self.shape), edge

        queue = sorted(map(entry, self.side_of))
        while queue:
            length, edge = heapq.heappop(queue)
            a, b = self.avatar.end_nodes(self.avatar.edges[edge])
            if a is not b and (length, edge) == entry(edge) and collapse(edge, a, b):
                for changed in self.edges_in(self.avatar.node_of[a.number]):
                    heapq.heappush(queue, entry(changed))

    def absorb_into_knot(self, _: int, a: Node, b: Node) -> bool:
        knots = [node for node in (a, b) if len(self.sides(node)) > 1]
        return len(knots) == 1 and self.avatar.absorb(knots[0], b if knots[0] is a else a)

    def merge_if_loose(self, edge: int, a: Node, b: Node) -> bool:
        loose = all(self.side_of[other] == self.side_of[edge] for other in self.edges_in(a) & self.edges_in(b))
        return loose and (a.joined or b.joined) and self.avatar.merge(a.number, b.number)


def take(avatar: Avatar, lap: Lap, first: Loop, second: Loop) -> None:
    """WELD-37. Its proposals wait until both shapes are done."""
    avatar.used.update(first.edges, second.edges)
    for end, corner in lap.touches:
        if avatar.merge(end, corner):
            avatar.node_of[end].lapped = True


def close_loops(avatar: Avatar, shape: int) -> list[Lap]:
    """The three steps of WELD-40. Gives the laps that it took."""
    for edges in trace(avatar, shape, across=True):
        side_of = {edge: avatar.mesh_of(edge) for edge in edges}
        if len(set(side_of.values())) > 1:  # or no sample has a mate
            loop = Loop(avatar, shape, edges)
            if not loop.too_large and is_slit(avatar, loop):
                Zip(avatar, shape, side_of).close()

    seams = []
    for first, second in find_couples(avatar, shape):
        seam = as_lap(avatar, shape, first, second) or as_ring(avatar, first, second)
        if seam:
            seams.append((seam, first, second))
    seams.sort(key=lambda found: found[0].distance)

    laps = []
    for seam, first, second in seams:
        if not avatar.used.isdisjoint([*first.edges, *second.edges]):
            continue
        if isinstance(seam, Lap):
            take(avatar, seam, first, second)
            laps.append(seam)
        else:
            Zip(avatar, shape, dict.fromkeys(first.edges, 0) | dict.fromkeys(second.edges, 1)).close()
    return laps
