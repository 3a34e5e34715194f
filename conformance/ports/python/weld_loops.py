"""Tracing and measuring loops, and choosing which to compare (WELD-30, WELD-31, WELD-35)."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from weld_avatar import BIND, Avatar, Node
from weld_measures import (REACH, TOO_LARGE, Vector, along, bound, cross, inner, midpoint, minus, normal, outward,
                           total, unit)
from weld_mesh import connected


class End(NamedTuple):
    edge: int
    mesh: int
    direction: Vector


def pair_off(ends: Sequence[End], across: bool) -> list[tuple[int, int]]:
    """WELD-30, in one site. Gives the edges whose ends are paired."""
    def order(ij: tuple[int, int]) -> tuple[bool, int]:
        a, b = ends[ij[0]], ends[ij[1]]
        return (a.mesh == b.mesh) == across, -inner(a.direction, b.direction)

    paired: set[int] = set()
    links = []
    for i, j in sorted(combinations(range(len(ends)), 2), key=order):
        if paired.isdisjoint((i, j)):
            paired |= {i, j}
            links.append((ends[i].edge, ends[j].edge))
    return links


def find_sites(avatar: Avatar) -> dict[Node, int]:
    """WELD-30: a number for the site of each node on a border."""
    first_at: dict[tuple[int, Vector], Node] = {}
    links = []
    for edge in avatar.border_edges:
        for end in avatar.edges[edge].ends:
            node = avatar.node_of[end]
            links.append((node, first_at.setdefault((avatar.mesh_of(edge), avatar.positions[BIND][end]), node)))
    return {node: site for site, nodes in enumerate(connected((node for node, _ in links), links)) for node in nodes}


def trace(avatar: Avatar, shape: int, across: bool) -> list[list[int]]:
    """WELD-30."""
    edges, site_of = avatar.open_edges(), find_sites(avatar)
    ends_in: dict[int, list[End]] = defaultdict(list)
    for edge in edges:
        first, second = avatar.end_nodes(avatar.edges[edge])
        for own, other in (first, second), (second, first):
            direction = unit(minus(other.places[shape], own.places[shape]))
            ends_in[site_of[own]].append(End(edge, avatar.mesh_of(edge), direction))
    links = [link for ends in ends_in.values() if len(ends) <= 16 for link in pair_off(ends, across)]
    paired_ends = dict.fromkeys(edges, 0)
    for a, b in links:
        paired_ends[a] += 1
        paired_ends[b] += 1
    return [some for some in connected(edges, links) if all(paired_ends[edge] == 2 for edge in some)]


class Segment(NamedTuple):
    """An edge in a shape (WELD-29)."""

    mesh: int
    ends: tuple[int, int]
    places: Sequence[Vector]
    positions: Sequence[Vector]  # of its ends and its third
    normal: Vector
    outward: Vector


class Sample(NamedTuple):
    segment: Segment
    place: Vector
    end: int | None  # its point, if it is an end sample


class Loop:
    """WELD-31, with the places as they are when this is made."""

    def __init__(self, avatar: Avatar, shape: int, edges: Sequence[int], is_cap: bool = False) -> None:
        self.edges, self.is_cap = edges, is_cap
        self.meshes = {avatar.mesh_of(edge) for edge in edges}
        self.segments = []
        for number in edges:
            edge = avatar.edges[number]
            positions = avatar.positions_of(edge, shape)
            self.segments.append(Segment(avatar.mesh_of(number), edge.ends, avatar.places_of(edge.ends, shape),
                                         positions, normal(*positions), outward(*positions)))
        self.box = bound(place for segment in self.segments for place in segment.places)
        self.too_large = len(edges) > 2048 or self.box.extent >= TOO_LARGE

        centre = midpoint(*self.box)
        swept = [
            tuple(x >> 10 for x in cross(*(minus(place, centre) for place in segment.places)))
            for segment in self.segments
        ]
        self.axis = unit(total(swept))
        self.area = along(total(swept), self.axis)
        self.cover = sum(along(x, segment.normal) for x, segment in zip(swept, self.segments))
        self.opening = self.area - self.cover

    @cached_property
    def samples(self) -> list[Sample]:
        return [
            Sample(segment, place, end) for segment in self.segments
            for place, end in (*zip(segment.places, segment.ends), (midpoint(*segment.places), None))
        ]


def find_couples(avatar: Avatar, shape: int) -> list[tuple[Loop, Loop]]:
    """WELD-35."""
    loops = [Loop(avatar, shape, edges) for edges in trace(avatar, shape, across=False)]
    loops += [Loop(avatar, shape, cap, is_cap=True) for cap in avatar.caps if avatar.used.isdisjoint(cap)]
    candidates = [loop for loop in loops if not loop.too_large]
    seekers = [n for n, loop in enumerate(candidates) if 8 * loop.opening > loop.area]
    seekers.sort(key=lambda n: (candidates[n].is_cap, -candidates[n].opening))

    boxes = np.array([loop.box for loop in candidates], np.int64).reshape(-1, 2, 3)
    least, greatest = boxes[:, 0], boxes[:, 1]
    extents = (greatest - least).max(axis=1)
    couples = set()
    for seeker in seekers[:256]:
        offsets = np.abs(boxes - boxes[seeker]).reshape(-1, 6)
        if np.count_nonzero(offsets.max(axis=1) <= REACH) > 16:
            continue
        gaps = np.maximum(least - greatest[seeker], least[seeker] - greatest).max(axis=1)
        near = np.flatnonzero(gaps <= np.maximum(np.minimum(extents, extents[seeker]), REACH))
        ranked = near[np.argsort(offsets[near].sum(axis=1), kind="stable")].tolist()
        partners = [n for n in ranked if candidates[n].meshes.isdisjoint(candidates[seeker].meshes)]
        couples |= {(min(seeker, n), max(seeker, n)) for n in partners[:8]}
    return [(candidates[first], candidates[second]) for first, second in sorted(couples)]
