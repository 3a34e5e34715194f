"""docs/spec/wetness.md."""

import math
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from numerics import chunks, clamp, fixed, nearest, sign
from protocol import Operations, Reply, Request, pack, pack_floats, pack_integers, require
from shelter import Map, cut, map_axes

FULL = 4095
MAX_RATE = 2**20 - 1
MAX_TICKS = 65536
TICK_MICROSECONDS = 62500


def approach(x: int, limit: int, rise: int, fall: int) -> int:
    return max(min(x + rise, limit, FULL), x - fall)


@dataclass
class Word:
    """WETNESS-1."""

    water: int = 0
    dusting: int = 0
    cover: int = 0
    top_snow: int = 0
    buried_snow: int = 0

    @staticmethod
    def unpack(bits: int) -> "Word":
        return Word(bits & FULL, bits >> 12 & FULL, bits >> 24 & 63, bits >> 30 & 1, bits >> 31)

    def pack(self) -> int:
        return self.water | self.dusting << 12 | self.cover << 24 | self.top_snow << 30 | self.buried_snow << 31


def unpack(request: Request) -> Reply:
    words = map(Word.unpack, request.integers("wetness"))
    return {"shares": pack_floats([(word.water / FULL, word.dusting / FULL) for word in words])}


# Options and vertices


class Rules(NamedTuple):
    wetting: int
    level_drying: int
    steep_drying: int
    indoor_drying: int
    max_depth: int
    fall_rate: int
    cover_melt_rate: int
    indoor_melt_rate: int


def read_rules(request: Request) -> Rules:
    """WETNESS-2."""
    ranges = [(16, 0, 8.0)] * 3 + [(8, 256, 64.0), (18, 0, 0.125)] + [(22, 0, 0.125)] * 3
    made = [fixed(x, n) for x, (n, _, _) in zip(request.row("options", "8f"), ranges)]
    require(all(least <= rule <= fixed(most, n) for rule, (n, least, most) in zip(made, ranges)), "invalid_option")
    return Rules(*made)


def rules(request: Request) -> Reply:
    return {"rules": pack_integers(read_rules(request))}


def transform(request: Request) -> Reply:
    """WETNESS-3."""
    placement = request.floats("placement", 4)
    require(np.isfinite(placement).all(), "not_finite")
    affine = map_axes(request.integer("up")) @ placement
    linear, translation = affine[:, :3], affine[:, 3:]
    serving = [n for n in range(-64, 65) if np.abs(linear).max() * 2.0**(25 - n) <= 4096]
    require(serving and np.abs(translation).max() <= 16384, "out_of_range")
    rows = np.hstack([linear * 2.0**(25 - serving[0]), 8192 * translation])

    cofactors = np.cross(linear[[1, 2, 0]], linear[[2, 0, 1]])
    if linear[0] @ cofactors[0] < 0:
        cofactors = -cofactors
    if cofactors.any():
        cofactors *= 4096 * math.sqrt(3 / (cofactors**2).sum())
    return {"transform": pack_integers([*map(nearest, [*rows.flat, *cofactors.flat]), serving[0]], "i")}


class Vertex(NamedTuple):
    point: Sequence[int] | None
    normal: Sequence[int]


def read_vertices(request: Request, name: str) -> list[Vertex]:
    """WETNESS-4."""
    *words, n = request.row("transform", "22i")
    rows, normal_rows = chunks(words[:12], 4), chunks(words[12:], 3)
    limits = [4096, 4096, 4096, 2**27] * 3 + [8192] * 9
    require(all(abs(x) <= limit for x, limit in zip(words, limits)) and abs(n) <= 64 and (any(words) or n),
            "invalid_data")

    def apply(row: Sequence[int], q: Sequence[int]) -> int:
        return (row[0] * q[0] + row[1] * q[1] + row[2] * q[2] + 2048) >> 12

    vertices = []
    for given in request.rows(name, "6f"):
        q, normal = cut(given[:3], n, 2.0**(28 - n)), cut(given[3:], 12, 2) or [0, 0, 0]
        point = [row[3] + apply(row, q) for row in rows] if q else None
        usable = point is not None and all(abs(x) < 2**18 for x in point)
        vertices.append(
            Vertex(point if usable else None, [clamp(apply(row, normal), -4096, 4096) for row in normal_rows]))
    return vertices


# Clock


@dataclass
class Step:
    """WETNESS-8."""

    ticks: int = 0
    phase: int = 0
    sample: int = 0
    clear: int = 0
    guessed: int = 0
    rain: int = 0
    wetting: int = 0
    level_drying: int = 0
    steep_drying: int = 0
    fall: int = 0
    melt: int = 0
    under_melt: int = 0
    soak: int = 0
    water_level: int = 0

    @property
    def due(self) -> bool:
        return bool(self.ticks or self.sample or self.clear)

    def limited(self) -> "Step":
        rates = ("wetting", "level_drying", "steep_drying", "fall", "melt", "under_melt")
        return replace(self, ticks=min(self.ticks, MAX_TICKS), phase=self.phase % 256, guessed=min(self.guessed, FULL),
                       rain=min(self.rain, 256), **{name: min(getattr(self, name), MAX_RATE) for name in rates})

    def amount(self, rate: int) -> int:
        return ((self.phase + self.ticks) * rate >> 8) - (self.phase * rate >> 8)


def weather_step(rule: Rules, values: Sequence[Any], indoors: bool) -> Step:
    """WETNESS-6."""
    rain, snowfall, sky, thaw = (clamp(fixed(x, 8), 0, 256) for x in values[:4])
    level, lowest = values[4:]
    sky, m, w = (0, rule.indoor_melt_rate, rule.indoor_drying) if indoors else (sky, rule.cover_melt_rate, 256)
    gain, warm = rule.fall_rate * snowfall * sky >> 16, rule.indoor_melt_rate * thaw >> 8
    loss = max(m * (256 - sky) >> 8, warm)
    rain = (rain * sky + 255) >> 8
    soak = math.isfinite(level) and fixed(level, 13) >= fixed(lowest, 13)
    return Step(rain=rain, wetting=rule.wetting * rain >> 8, level_drying=rule.level_drying * w >> 8,
                steep_drying=rule.steep_drying * w >> 8, fall=8 * max(gain - loss, 0), melt=2 * max(loss - gain, 0),
                under_melt=2 * max(m, warm), soak=int(soak), water_level=fixed(level, 13) if soak else 0).limited()


@dataclass
class Clock:
    """WETNESS-7."""

    max_depth: int
    water_left: int = 0
    melt_left: int = 0
    guessed: int = 0
    sampled: bool = False

    @property
    def dry(self) -> bool:
        return self.water_left == 0 and self.melt_left == 0

    def answer(self, step: Step, teleported: bool, map_drawn: bool) -> Step:
        calm = not (step.wetting or step.fall or step.soak)
        if self.dry and calm:
            self.sampled = False
            return Step()
        if teleported:
            step.clear, self.melt_left = 1, 0
        if step.water_level > 0:
            self.guessed, self.sampled = 0, True
        if map_drawn:
            step.sample, step.guessed, self.guessed, self.sampled = 1, self.guessed, 0, True
        elif not self.sampled:
            self.guessed = min(self.guessed + step.amount(max(step.wetting, step.fall)), FULL)
        if step.fall:
            self.melt_left = max(4 * self.max_depth, FULL)
        if self.melt_left == 0:
            step.melt = step.under_melt = 0
        dried = step.amount(min(step.level_drying, step.steep_drying))
        self.water_left = max(self.water_left - dried, 0) if calm and not step.under_melt else FULL
        self.melt_left = max(self.melt_left - step.amount(step.melt), 0)
        if self.dry:
            self.guessed, self.sampled = 0, False
            return Step(clear=2)
        return step if step.due else Step()


def clock(request: Request) -> Reply:
    """WETNESS-5."""
    rule = read_rules(request)
    held, before, steps = Clock(rule.max_depth), None, []
    for time, *values, indoors, teleported, map_drawn in request.rows("frames", "Q6f3I"):
        step = weather_step(rule, values, indoors)
        if before is not None and time >= before:
            step.ticks = min(time // TICK_MICROSECONDS - before // TICK_MICROSECONDS, MAX_TICKS)
            step.phase = before // TICK_MICROSECONDS % 256
        before = time
        steps.append(astuple(held.answer(step, teleported, map_drawn)))
    return {"steps": pack("13Ii", steps)}


# Tick


def read_map(word: Word, vertex: Vertex, state: Map, slant: Sequence[int]) -> None:
    """WETNESS-9."""
    word.cover = word.top_snow = word.buried_snow = 0
    if vertex.point is None:
        return
    texel = state.grid.texel
    u, v, h = (p + ((n * texel) >> 14) for p, n in zip(vertex.point, vertex.normal))
    word.cover = (state.cover((u, v, h + texel // 2), slant) + 1024) >> 11
    i, j = (p // texel + state.grid.size // 2 for p in vertex.point[:2])
    word.top_snow, word.buried_snow = (
        int(height != 0 and depth != 0 and abs(height - vertex.point[2] - state.grid.origin) <= 2 * texel)
        for height, depth in chunks(state.texels.get((i, j), (0, 0, 0, 0)), 2))


def weather(word: Word, vertex: Vertex, step: Step, slant: Sequence[int]) -> None:
    """WETNESS-10 to WETNESS-13."""
    n, cover, amount = vertex.normal, min(word.cover, 32), step.amount
    uncovered, level = 32 - cover, abs(n[2])
    exposure = uncovered * clamp(n[2] - ((slant[0] * n[0] + slant[1] * n[1]) >> 12), 0, 4096) >> 5
    if step.sample:
        word.water = approach(word.water, 1024 * uncovered, 0, step.guessed)
        word.dusting = approach(word.dusting, 256 * uncovered, 0, step.guessed)

    before = word.dusting
    word.dusting = approach(before, 2 * exposure if step.fall else 0, amount(step.fall * exposure >> 12),
                            amount((step.melt * uncovered + step.under_melt * cover) >> 5))
    melt = max(before - word.dusting, word.top_snow * amount(step.melt), word.buried_snow * amount(step.under_melt))
    drying = (step.level_drying * level + step.steep_drying * (4096 - level)) >> 12
    word.water = min(approach(word.water + 2 * min(melt, FULL), exposure * step.rain >> 5,
                              amount(step.wetting * exposure >> 12), amount(drying)), FULL)
    if step.soak and step.ticks and vertex.point and vertex.point[2] <= step.water_level:
        word.water, word.dusting = FULL, 0


def tick(request: Request) -> Reply:
    words = [Word.unpack(bits) for bits in request.integers("wetness")]
    require(len(words) == len(request.rows("vertices", "6f")), "size_mismatch")
    vertices, state = read_vertices(request, "vertices"), Map(request)
    slant = cut(request.row("slant", "2f"), 12, 2) or [0, 0]
    for step in (Step(*row).limited() for row in request.rows("steps", "13Ii")):
        if step.clear > 1:
            words = [Word() for _ in words]
        elif step.due:
            for word, vertex in zip(words, vertices):
                if step.sample:
                    read_map(word, vertex, state, slant)
                if step.clear:
                    word.dusting = word.top_snow = word.buried_snow = 0
                weather(word, vertex, step, slant)
    return {"wetness": pack_integers(word.pack() for word in words)}


# Another LOD


def match(request: Request) -> Reply:
    """WETNESS-14."""
    def keys(name: str) -> list[tuple[int, ...]]:
        return [(*(point or (0, 0, 0)), *(sign(x) * (abs(x) // 16) for x in normal))
                for point, normal in read_vertices(request, name)]

    def distance(a: Sequence[int], b: Sequence[int]) -> int:
        opposed = sum(x * y for x, y in zip(a[3:], b[3:])) < 0
        return sum((x - y)**2 for x, y in zip(a, b)) + (1 << 22 if opposed else 0)

    new, old = keys("vertices"), dict[tuple[int, ...], int]()
    for number, key in enumerate(keys("old_vertices")):
        old.setdefault(key, number)
    require(old or not new, "out_of_range")
    sources = []
    for key in new:
        ranked = sorted((distance(key, other), number) for other, number in old.items())
        (d0, first), (d1, second), (d2, third) = (ranked + [(2**62, 0)] * 2)[:3]
        u1, u2 = 65536 * d0 // d1, 65536 * d0 // d2
        w1, w2 = (256 * u // (65536 + u1 + u2) for u in (u1, u2))
        sources.append((first, second | w1 << 24, third | w2 << 24))
    return {"sources": pack("3I", sources)}


def carry(request: Request) -> Reply:
    """WETNESS-15."""
    old, carried = request.integers("wetness"), []
    for source in request.rows("sources", "3I"):
        require(all(word & 0xFFFFFF < len(old) for word in source), "index_out_of_range")
        three = [Word.unpack(old[word & 0xFFFFFF]) for word in source]
        w1, w2 = (min(word >> 24, 128) for word in source[1:])
        water, dusting = ((sum(w * getattr(word, name) for w, word in zip((256 - w1 - w2, w1, w2), three)) + 128) >> 8
                          for name in ("water", "dusting"))
        carried.append(replace(three[0], water=water, dusting=dusting).pack())
    return {"wetness": pack_integers(carried)}


OPERATIONS: Operations = {"unpack": unpack, "rules": rules, "transform": transform, "clock": clock, "tick": tick,
                          "match": match, "carry": carry}
