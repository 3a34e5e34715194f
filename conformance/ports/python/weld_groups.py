"""From nodes and pins to the list's groups, with the normals that they blend (WELD-13, WELD-14, WELD-41)."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, product
from typing import NamedTuple

from weld_avatar import Avatar, Node
from weld_list import NORMALS, PINNED_NORMALS, PINNED_POSITIONS, POSITIONS, Group, Member
from weld_measures import Vector, dot
from weld_pairs import Sets
from weld_shifts import Offer, Pin


class Facet(NamedTuple):
    point: int
    normal: Vector
    vertices: Sequence[int]


def facets_of(avatar: Avatar, points: Iterable[int]) -> list[Facet]:
    return [Facet(point, *facet) for point in points for facet in avatar.facets(point).items()]


def smooth_meetings(avatar: Avatar) -> set[tuple[int, int]]:
    """WELD-41: the pairs of leaders that meet smoothly."""
    smooth: set[tuple[int, int]] = set()
    for seam in avatar.seams():
        by_meshes = defaultdict(list)
        for node in seam:
            plain = [leader for leader in node.leaders.values() if len(avatar.facets(leader)) == 1]
            for a, b in combinations(facets_of(avatar, plain), 2):
                by_meshes[avatar.points[a.point].mesh, avatar.points[b.point].mesh].append((node, a, b))
        for meetings in by_meshes.values():
            lapped = any(node.lapped for node, _, _ in meetings)
            least = avatar.rule.loose_cosine if lapped else avatar.rule.smooth_cosine
            if sum(dot(a.normal, b.normal) for _, a, b in meetings) >= least * len(meetings):
                smooth.update((a.point, b.point) for _, a, b in meetings)
    return smooth


def smooth_sets(avatar: Avatar, node: Node, meetings: set[tuple[int, int]]) -> list[list[Facet]]:
    """WELD-13."""
    rule, facets = avatar.rule, facets_of(avatar, node.leaders.values())
    agreeing = {}
    for (i, a), (j, b) in combinations(enumerate(facets), 2):
        cosine = dot(a.normal, b.normal)
        along_seam = (a.point, b.point) in meetings and (cosine >= rule.loose_cosine or node.lapped)
        if a.point != b.point and (cosine >= rule.smooth_cosine or along_seam):
            agreeing[i, j] = cosine
    sets = Sets(len(facets))
    for i, j in sorted(agreeing, key=lambda ids: (-agreeing[ids], ids)):
        if all((min(ids), max(ids)) in agreeing for ids in product(sets.of[i], sets.of[j])):
            sets.merge(i, j)

    smooth = {numbers: [facets[n] for n in numbers] for numbers in sets.merged()}
    for facet in facets_of(avatar, (point for point in node.points if point not in node.leaders.values())):
        leader = node.leaders[avatar.points[facet.point].mesh]
        cosines = {n: dot(facet.normal, other.normal) for n, other in enumerate(facets) if other.point == leader}
        closest = max(cosines, key=cosines.__getitem__)
        if cosines[closest] >= rule.loose_cosine and sets.of[closest] in smooth:
            smooth[sets.of[closest]].append(facet)
    return list(smooth.values())


def members_of(avatar: Avatar, node: Node, facets: Iterable[Facet]) -> list[Member]:
    """WELD-14: by mesh, with the leader's lowest vertex before the others."""
    point_of = {(avatar.points[point].mesh, vertex): point for point, _, vertices in facets for vertex in vertices}
    firsts = {mesh: vertex for mesh, vertex in sorted(point_of, reverse=True)
              if point_of[mesh, vertex] == node.leaders[mesh]}
    return sorted(point_of, key=lambda member: (member[0], member[1] != firsts[member[0]], member[1]))


def pin_group(avatar: Avatar, pin: Pin) -> Group:
    point, triangle, shares = pin.proposal
    guest, host = avatar.points[point], avatar.points[triangle.corners[0]]
    members = [(host.mesh, vertex) for vertex in triangle.vertices] + [(guest.mesh, v) for v in guest.vertices]
    return Group(PINNED_POSITIONS | (PINNED_NORMALS if pin.smooth else 0), members, [(shares[1], shares[2])])


def make_groups(avatar: Avatar, pins: Sequence[Pin], carried: Mapping[int, Offer]) -> list[Group]:
    """WELD-14."""
    loads = defaultdict(list)
    for point, offer in sorted(carried.items()):
        loads[avatar.node_of[offer.carrier]].append((avatar.points[point], offer.share))

    meetings = smooth_meetings(avatar)
    groups = []
    for node in avatar.joined_nodes():
        everyone = members_of(avatar, node, facets_of(avatar, node.points))
        smooth = [members_of(avatar, node, facets) for facets in smooth_sets(avatar, node, meetings)]
        meshes = [mesh for mesh, _ in everyone]
        extras = [(meshes.index(x.mesh) | share << 16, vertex) for x, share in loads[node] for vertex in x.vertices]
        if smooth == [everyone]:
            groups.append(Group(POSITIONS | NORMALS, everyone, extras))
        else:
            groups += [Group(POSITIONS, everyone, extras), *(Group(NORMALS, some, []) for some in smooth)]
    return groups + [pin_group(avatar, pin) for pin in sorted(pins, key=lambda pin: pin.proposal.point)]
