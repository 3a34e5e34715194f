"""Points that coincide: the rule, verdicts, pairs and seam sets (WELD-8 to WELD-12)."""

from collections import defaultdict
from collections.abc import Sequence
from enum import IntEnum
from itertools import product
from typing import NamedTuple

from numerics import fixed
from protocol import Request, require
from weights import distance
from weld_measures import REACH, dot, minus
from weld_mesh import Point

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


class Rule(NamedTuple):
    max_distance: int
    max_weight_distance: int
    dominant_margin: int
    layer_cosine: int
    smooth_cosine: int

    @property
    def slack(self) -> int:
        """T of WELD-24."""
        return min(10 * self.max_distance, REACH)

    @property
    def loose_cosine(self) -> int:
        """S′ of WELD-24."""
        return max(2**28 - 6 * (2**28 - self.smooth_cosine), 2**14)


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


def merge_similar(points: Sequence[Point], sets: Sets, rule: Rule) -> Pairs:
    """WELD-12, in one shape. Gives the pairs, with the verdicts that it leaves."""
    found = find_pairs(points, rule)
    similar = sorted(
        (squared_distance(points[i], points[j]), distance(points[i].weights, points[j].weights), i, j)
        for (i, j), verdict in found.items() if verdict == Verdict.SIMILAR
    )
    for _, _, i, j in similar:
        if sets.of[i] == sets.of[j]:
            continue
        if len(sets.of[i]) + len(sets.of[j]) > 8:
            found[i, j] = Verdict.GROUP_FULL
        elif any(judge(points[a], points[b], rule) != Verdict.SIMILAR for a, b in product(sets.of[i], sets.of[j])):
            found[i, j] = Verdict.GROUP_CONFLICT
        else:
            sets.merge(i, j)
    return found
