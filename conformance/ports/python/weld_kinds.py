"""Which loops are slits, rings and laps (WELD-32, WELD-33, WELD-36, WELD-37). Nothing here changes the avatar."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from weld_avatar import Avatar
from weld_loops import Loop, Sample, Segment
from weld_measures import (REACH, TOO_LARGE, Foot, Search, Vector, along, apart, foot_on_edge, foot_on_triangle, inner,
                           minus, normal, squared)
from weld_mesh import Triangle
from weld_pairs import Rule


def excess(avatar: Avatar, point: int, others: Iterable[int]) -> int:
    """WELD-32."""
    theirs = [avatar.points[other].weights for other in others]
    return sum(max(q - max(some[joint] for some in theirs), 0) for joint, q in avatar.points[point].weights.items())


def crosses(heights: Sequence[int], rule: Rule) -> bool:
    return min(heights) <= rule.max_distance and max(heights) >= -rule.max_distance


# Edges that run along others


class Mate(NamedTuple):
    sample: Sample
    segment: Segment
    foot: Foot


def find_mates(loop: Loop, others: Loop) -> Iterator[Mate | None]:
    """WELD-32, for each sample. A mate beyond 2R is as good as none, wherever one is used."""
    places = np.array([segment.places for segment in others.segments], np.int64)
    meshes = np.array([segment.mesh for segment in others.segments])
    strangers = {mesh: np.flatnonzero(meshes != mesh) for mesh in loop.meshes}
    searches = {mesh: Search(numbers, places[numbers], foot_on_edge) for mesh, numbers in strangers.items()}
    known: dict[tuple[int, Vector], tuple[int, Foot] | None] = {}
    for sample in loop.samples:
        key = sample.segment.mesh, sample.place
        if key not in known:
            known[key] = searches[sample.segment.mesh].nearest(sample.place, 2 * REACH)
        found = known[key]
        yield Mate(sample, others.segments[found[0]], found[1]) if found else None


def is_beside(mate: Mate, rule: Rule) -> bool:
    gap = mate.foot.squared
    length = max(squared(*mate.sample.segment.places), squared(*mate.segment.places))
    return gap <= rule.slack**2 or (gap <= REACH**2 and gap <= length) or 4 * gap <= length


def run_along(loop: Loop, others: Loop, rule: Rule) -> list[Mate]:
    """Every sample's mate, or nothing if the loop does not run along the others."""
    mates = []
    for mate in find_mates(loop, others):
        if not mate or not is_beside(mate, rule):
            return []
        mates.append(mate)
    return mates


def facing(mates: Sequence[Mate]) -> int:
    """F of WELD-32. There are 3 n mates."""
    return sum(inner(mate.sample.segment.outward, mate.segment.outward) for mate in mates)


def may_join(avatar: Avatar, mates: Sequence[Mate]) -> bool:
    """They are not layered, and do not differ in weights."""
    n = len(mates) // 3
    layered = facing(mates) >= 3 * n * avatar.rule.layer_cosine
    difference = sum(excess(avatar, sample.end, mate.ends) for sample, mate, _ in mates if sample.end is not None)
    return not layered and difference <= 4 * n * avatar.rule.max_weight_distance


def end_gaps(mates: Sequence[Mate]) -> list[int]:
    """d² of the 2 n end samples."""
    return [mate.foot.squared for mate in mates if mate.sample.end is not None]


def is_snug(mates: Sequence[Mate], rule: Rule) -> bool:
    return sum(gap <= rule.max_distance**2 for gap in end_gaps(mates)) >= len(mates) // 3


def crosses_and_reaches(mates: Sequence[Mate], rule: Rule) -> bool:
    steps = [(minus(sample.place, foot.place), mate) for sample, mate, foot in mates]
    reaches = any(along(step, mate.outward) <= rule.slack for step, mate in steps)
    return reaches and crosses([along(step, mate.normal) for step, mate in steps], rule)


def mean_distance(gaps: Sequence[int]) -> int:
    return sum(map(math.isqrt, gaps)) // len(gaps)


def is_slit(avatar: Avatar, loop: Loop) -> bool:
    """WELD-33."""
    mates = run_along(loop, loop, avatar.rule)
    if not mates or not may_join(avatar, mates):
        return False
    strips = 0
    for segment in loop.segments:
        height = min(along(minus(segment.positions[0], segment.positions[2]), segment.outward), 2**22)
        strips += (height * apart(*segment.places)) >> 10
    return 5 * loop.cover <= 2 * strips


class Ring(NamedTuple):
    distance: int


def as_ring(avatar: Avatar, first: Loop, second: Loop) -> Ring | None:
    """WELD-36."""
    rule = avatar.rule
    there = run_along(first, second, rule)
    back = run_along(second, first, rule) if there else []
    if not back or not may_join(avatar, there + back):
        return None
    opposed = 2 * facing(there + back) <= -len(there + back) * 2**28
    snug = is_snug(there, rule) or is_snug(back, rule)
    if first.is_cap or second.is_cap:
        meet = opposed and snug
    else:
        meet = snug or (opposed and (crosses_and_reaches(there, rule) or crosses_and_reaches(back, rule)))
    return Ring(min(mean_distance(end_gaps(there)), mean_distance(end_gaps(back)))) if meet else None


# Laps


class Landing(NamedTuple):
    sample: Sample
    triangle: Triangle
    foot: Foot


class Proposal(NamedTuple):
    point: int
    triangle: Triangle
    shares: Vector


class Lap(NamedTuple):
    """Each of the guest's ends is in one of the two lists, and the other is empty."""

    distance: int
    touches: Sequence[tuple[int, int]]  # an end and a corner
    proposals: Sequence[Proposal]


def land(avatar: Avatar, shape: int, loop: Loop, meshes: set[int]) -> list[Landing]:
    """WELD-37. Every sample's landing, or nothing if one is out of reach."""
    numbers = np.flatnonzero(np.isin(avatar.triangle_meshes, list(meshes)))
    corners = avatar.corner_positions[shape, numbers]
    least, greatest = corners.min(axis=1), corners.max(axis=1)
    near = np.maximum(least - loop.box.greatest, loop.box.least - greatest).max(axis=1) <= REACH
    kept = near & ((greatest - least).max(axis=1) < TOO_LARGE)
    search = Search(numbers[kept], corners[kept], foot_on_triangle)
    known = {}
    for place in dict.fromkeys(sample.place for sample in loop.samples):
        found = search.nearest(place, REACH)
        if not found:
            return []
        known[place] = avatar.triangles[found[0]], found[1]
    return [Landing(sample, *known[sample.place]) for sample in loop.samples]


def touched_corner(avatar: Avatar, shape: int, landing: Landing) -> int | None:
    gaps = {corner: squared(landing.sample.place, avatar.positions[shape][corner])
            for corner in landing.triangle.corners}
    nearest = min(gaps, key=gaps.__getitem__)
    return nearest if gaps[nearest] <= avatar.rule.max_distance**2 else None


def as_lap(avatar: Avatar, shape: int, first: Loop, second: Loop) -> Lap | None:
    """WELD-37, items 1 and 2."""
    if first.is_cap or second.is_cap or abs(inner(first.axis, second.axis)) < 2**27:
        return None
    there = land(avatar, shape, first, second.meshes)
    back = land(avatar, shape, second, first.meshes) if there else []
    if not back:
        return None
    if depth(back) * len(first.edges) < depth(there) * len(second.edges):
        return as_guest(avatar, shape, second, first, back)
    return as_guest(avatar, shape, first, second, there)


def depth(landings: Sequence[Landing]) -> int:
    """E of WELD-37."""
    return sum(math.isqrt(landing.foot.squared) for landing in landings)


def as_guest(avatar: Avatar, shape: int, guest: Loop, host: Loop, landings: Sequence[Landing]) -> Lap | None:
    """WELD-37, items 3 to 7."""
    rule, n = avatar.rule, len(guest.edges)
    overlap = sum(math.isqrt(mate.foot.squared) if mate else 2 * REACH for mate in find_mates(guest, host))
    if overlap <= 3 * depth(landings) + 3 * n * rule.max_distance:
        return None

    normals = [normal(*avatar.positions_of(landing.triangle.corners, shape)) for landing in landings]
    agreement = sum(inner(landing.sample.segment.normal, up) for landing, up in zip(landings, normals))
    wound_apart = 2 * agreement <= -3 * n * 2**28
    if (inner(guest.axis, host.axis) > 0) != wound_apart:
        return None

    ends = [(landing.sample.end, landing) for landing in landings if landing.sample.end is not None]
    corners = [(end, touched_corner(avatar, shape, landing)) for end, landing in ends]
    touches = [(end, corner) for end, corner in corners if corner is not None]
    on_points = len(touches) == 2 * n
    if not (wound_apart or 2 * agreement >= 3 * n * 2**28 or on_points):
        return None

    heights = [along(minus(sample.place, foot.place), up) for (sample, _, foot), up in zip(landings, normals)]
    if not crosses(heights, rule):
        return None
    if sum(excess(avatar, end, landing.triangle.corners) for end, landing in ends) > 4 * n * rule.max_weight_distance:
        return None

    if on_points:
        return Lap(mean_distance([landing.foot.squared for _, landing in ends]), touches, [])
    proposals = [Proposal(end, landing.triangle, landing.foot.shares) for end, landing in ends]
    return Lap(depth(landings) // (3 * n), [], proposals)
