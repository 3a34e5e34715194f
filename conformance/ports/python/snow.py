"""docs/spec/snow.md: snow that moves with the body, piles up and melts."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import product

from numerics import chunks, clamp, fixed, sign
from protocol import Operations, Reply, Request, pack, pack_floats, pack_integers
from shelter import Grid, map_axes
from shelter_motion import BACK, take_along, way_between
from snow_clock import Step, clock, recall
from snow_field import (Field, Place, Rules, Texel, corners, find_caps, match, over, read_field, read_rules,
                        used_offsets, window_places)
from snow_mesh import mesh, ride

LEDGER = "deposited", "melted", "shed", "spilled", "rebased", "cleared"

Ledger = Counter[str]  # sums of depths
Motion = Sequence[int]  # three rows of four, then the object


def pack_field(field: Field) -> Reply:
    return {
        "state": pack("4H", ((t.height, t.depth, t.under_height, t.under_depth) for t in field.values())),
        "support": pack("4H", ((t.cap, t.grip, t.tag, t.under_tag) for t in field.values())),
    }


def pack_ledger(ledger: Ledger, grid: Grid) -> bytes:
    """SNOW-2."""
    return pack_integers(ledger[entry] * (grid.texel // 80)**2 % 2**32 for entry in LEDGER)


def total_depth(field: Field) -> int:
    return sum(texel.depth + texel.under_depth for texel in field.values())


def stored_rules(request: Request) -> Reply:
    """SNOW-4."""
    rules, counts = read_rules(request), []
    rings: list[int] = []
    for width in 80, 160, 320, 640, 1280:
        offsets = [(o.a**2 + o.b**2, o.b, o) for o in used_offsets(rules, width) if o.a >= o.b >= 0]
        for _, _, offset in sorted(offsets):
            rings += [offset.a | offset.b << 8 | offset.edge << 16, offset.reach]
        counts.append(len(rings) // 2)
    return {"rules": pack_integers([*rules, 0, *counts, 0, *rings]).ljust(4 * 256, b"\0")}


def cap(request: Request) -> Reply:
    heights = dict(zip(window_places(request), request.integers("heights", "H")))
    caps = find_caps(heights, Grid(*request.row("grid", "2I")), read_rules(request))
    return {"caps": pack_integers((caps.get(place, 0) for place in heights), "H")}


# Rebase


def motion(request: Request) -> Reply:
    pairs = zip(request.floats("before", 3, 4), request.floats("now", 3, 4))
    return {"rows": pack("12i", (way_between(*pair, map_axes(request.integer("up"))) for pair in pairs))}


def rounded(a: int, b: int) -> int:
    return sign(a) * ((abs(a) + b // 2) // b)


def displace(place: Place, height: int, rows: Motion, grid: Grid) -> tuple[int, int, int]:
    """SNOW-10: du, dv and H'."""
    x = *((2 * index + 1 - grid.size) * grid.texel // 2 for index in place), height - grid.origin, 8192
    moved = (sum(a * b for a, b in zip(row, x)) - 65536 * own for row, own in zip(chunks(rows[:12], 4), x))
    u, v, h = ((delta + 2**31) % 2**32 - 2**31 for delta in moved)
    return rounded(u, 256 * grid.texel), rounded(v, 256 * grid.texel), height + rounded(h, 65536)


def carried_slots(field: Field) -> Iterator[tuple[Place, int, int, int]]:
    for place, t in field.items():
        for height, depth, tag in (t.height, t.depth, t.tag), (t.under_height, t.under_depth, t.under_tag):
            if height and depth:
                yield place, height, depth, tag


def rebase_field(old: Field, raster: dict[Place, int], motions: Sequence[Motion], grid: Grid, rules: Rules) -> Field:
    """SNOW-10 to SNOW-14."""
    def object_of(tag: int) -> int:
        return motions[tag][12] if tag < len(motions) else tag

    new = Field((place, Texel()) for place in raster)
    for place, limit in find_caps({place: word >> 16 for place, word in raster.items()}, grid, rules).items():
        new[place] = Texel(raster[place] >> 16, cap=limit, grip=math.isqrt(limit + 4), tag=raster[place] & 0xFFFF)

    buried = defaultdict(list)
    for (i, j), height, depth, tag in carried_slots(old):
        du, dv, height = displace((i, j), height, motions[tag], grid) if tag < len(motions) else (0, 0, height)
        if not 1 <= height <= 65535:
            continue
        closest = i + rounded(du, 256), j + rounded(dv, 256)
        covered = new[closest].height > height
        weights = {
            corner: (area * new[corner].grip + 255) >> 8 for corner, area in corners(256 * i + du, 256 * j + dv)
            if match(new[corner].height, height, rules.match_height) and object_of(new[corner].tag) == object_of(tag)
        }
        total = sum(weights.values())
        if total > 0 and not (covered and object_of(new[closest].tag) != object_of(tag)):
            shares = {corner: depth * weight // total for corner, weight in weights.items()}
            greatest = [corner for corner, weight in weights.items() if weight == max(weights.values())]
            extra = (depth - sum(shares.values())) // len(greatest)
            for corner, amount in shares.items():
                new[corner].depth += amount + (extra if corner in greatest else 0)
        elif covered:
            buried[closest].append((height, depth, tag))

    for place, slots in buried.items():
        texel = new[place]
        texel.under_height, texel.under_depth, _ = max(slots)
        texel.under_tag = max(tag for height, _, tag in slots if height == texel.under_height)
    for texel in new.values():
        texel.depth = min(texel.depth % 2**32, 2 * rules.max_depth, 65535)
    return new


def rebase(request: Request) -> Reply:
    old, grid, rules = read_field(request), Grid(*request.row("grid", "2I")), read_rules(request)
    field = rebase_field(old, dict(zip(old, request.integers("scratch"))), request.rows("motions", "12iI"), grid, rules)
    ledger = Counter(rebased=total_depth(old) - total_depth(field))
    apply_step(field, Step(*request.row("step", "8I")), grid, rules, ledger)
    return {**pack_field(field), "ledger": pack_ledger(ledger, grid)}


# Tick


def share(x: int, k: int) -> int:
    return (x * min(k, 65536) + 65535) >> 16


def repose(field: Field, grid: Grid, rules: Rules) -> None:
    """SNOW-19, but for the spill."""
    ways = []
    for a, b in product((-1, 0, 1), repeat=2):
        if a or b:
            run = math.isqrt((a * a + b * b) * grid.texel**2)
            ways.append((a, b, run * rules.slide_end >> 8, run * rules.repose >> 3, 4 if a and b else 3))

    before = {place: (texel.height, texel.depth) for place, texel in field.items() if texel.height}
    for (i, j), (height, depth) in before.items():
        for a, b, within, stable, shift in ways if depth else []:
            other_height, other_depth = before.get((i + a, j + b), (0, 0))
            excess = 32 * (height - other_height) + depth - other_depth - stable
            if excess > 0 and match(height, other_height, within):
                moved = min(excess, depth) >> shift
                field[i, j].depth -= moved
                field[i + a, j + b].depth += moved


def apply_step(field: Field, step: Step, grid: Grid, rules: Rules, ledger: Ledger) -> None:
    """SNOW-18 to SNOW-22."""
    def take(depth: int, amount: int, entry: str) -> int:
        ledger[entry] += amount
        return depth - amount

    if step.clear:
        ledger["cleared"] += total_depth(field)
        for texel in field.values():
            texel.depth = texel.under_depth = 0
    elif step.ticks:
        repose(field, grid, rules)
        for texel in field.values():
            limit = texel.cap if texel.height else 0
            top, under = take(texel.depth, over(texel.depth, 65535), "spilled"), texel.under_depth
            fallen = min(step.deposit, over(limit, top))
            ledger["deposited"] += fallen
            top += fallen
            top, under = take(top, min(top, step.melt), "melted"), take(under, min(under, step.under_melt), "melted")
            top, under = take(top, share(top, step.shed), "shed"), take(under, share(under, step.shed), "shed")
            hold = limit + min(3 * limit, rules.cling)
            top = take(top, max(share(over(top, hold), step.slide), min(over(top, limit), step.creep)), "spilled")
            texel.depth, texel.under_depth = top, under


def tick(request: Request) -> Reply:
    field, grid, rules = read_field(request), Grid(*request.row("grid", "2I")), read_rules(request)
    for texel, limit in zip(field.values(), request.integers("caps", "H")):
        texel.cap = limit
    ledger: Ledger = Counter()
    for step in request.rows("steps", "8I"):
        apply_step(field, Step(*step), grid, rules, ledger)
    return {"state": pack_field(field)["state"], "ledger": pack_ledger(ledger, grid)}


# Another grid


def merge(children: Sequence[tuple[int, int, int, int]], rise: int, rules: Rules) -> tuple[int, int, int, int]:
    """SNOW-23, for slots given as depth, height, tag and cap."""
    _, height, tag, limit = max((child for child in children if child[1]), default=(0, 0, 0, 0))
    depth = sum(child[0] for child in children if match(child[1], height, rules.match_height))
    if height == 0 or not 1 <= height + rise <= 65535:
        return 0, 0, 0, 0
    return depth // len(children), height + rise, tag, limit


def resample(request: Request) -> Reply:
    old, rules, new = read_field(request), read_rules(request), Field()
    grid, new_grid = Grid(*request.row("grid", "2I")), Grid(*request.row("new_grid", "2I"))
    across, rise = max(new_grid.texel // grid.texel, 1), new_grid.origin - grid.origin
    for place in window_places(request, "new_window"):
        i, j = ((index - new_grid.size // 2) * new_grid.texel // grid.texel + grid.size // 2 for index in place)
        children = [old[child] for child in product(range(i, i + across), range(j, j + across))]
        t = new[place] = Texel()
        t.depth, t.height, t.tag, t.cap = merge([(c.depth, c.height, c.tag, c.cap) for c in children], rise, rules)
        under = [(c.under_depth, c.under_height, c.under_tag, 0) for c in children]
        t.under_depth, t.under_height, t.under_tag, _ = merge(under, rise, rules)
    return pack_field(new)


# Depth at a point


def depth_at(point: Sequence[int], field: Field, grid: Grid, rules: Rules) -> float:
    """SNOW-27."""
    u, v, h = point
    x, y = (max(along + (grid.size + 1) * grid.texel // 2, 0) * 256 // grid.texel - 256 for along in (u, v))
    height, within = max(h + grid.origin, 0), rules.reach(grid.texel)
    least_overhead = height + grid.texel // 2
    around = list(corners(x, y))

    def lies_over(surfaces: Sequence[int]) -> bool:
        overhead = [corner for corner, surface in zip(around, surfaces) if surface >= least_overhead]
        share = sum(area for _, area in overhead)
        close = any((256 * i - x)**2 + (256 * j - y)**2 <= 76**2 for (i, j), _ in overhead)
        rise = sum(area * min(surface - height, 4 * grid.texel)
                   for (_, area), surface in zip(around, surfaces) if surface and surface >= height - within)
        return close or share >= 46080 or (share > 32768 and rise > 16384 * grid.texel)

    covered = lies_over([field[place].height for place, _ in around])
    under_both = lies_over([field[place].under_height for place, _ in around])
    exposed = buried = 0
    for place, area in around:
        texel = field[place]
        if match(texel.height, height, within) and not (covered and texel.height >= least_overhead):
            exposed += area * texel.depth
        elif match(texel.under_height, height, within) and not under_both:
            buried += area * texel.under_depth
    return 0.0 if covered and not buried else math.ldexp((exposed + buried) >> 16, -18)


def depth(request: Request) -> Reply:
    field, grid, rules = read_field(request), Grid(*request.row("grid", "2I")), read_rules(request)
    motions, depths = request.rows("motions", "24i"), []
    for row, tag in zip(request.rows("points", "3f"), request.integers("tags")):
        point = [clamp(fixed(x, 13), -2**20, 2**20) for x in row]
        was = take_along(motions[tag][BACK], point) if tag < len(motions) else point
        depths.append(depth_at(was, field, grid, rules))
    return {"depths": pack_floats(depths)}


OPERATIONS: Operations = {
    "rules": stored_rules,
    "motion": motion,
    "clock": clock,
    "recall": recall,
    "cap": cap,
    "rebase": rebase,
    "tick": tick,
    "resample": resample,
    "mesh": mesh,
    "ride": ride,
    "depth": depth,
}
