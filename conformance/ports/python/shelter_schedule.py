"""The "Scheduler" section of docs/spec/shelter.md."""

from collections.abc import Sequence
from typing import NamedTuple

from numerics import U32_MAX, split
from protocol import Reply, Request, pack, require

BLOCK = 16384


class Map(NamedTuple):
    first_texel: int = 0
    size: int = 0
    level: int = 0


class Slot(NamedTuple):
    avatar: int = 0
    map: Map = Map()
    previous: Map = Map()
    age: int = 0


class Options(NamedTuple):
    weather: int
    budget_bytes: int
    bytes_per_texel: int
    least_pixels: int
    large_pixels: int
    maps_per_frame: int
    resting_frames: int


class Candidate(NamedTuple):
    avatar: int
    pixels: int
    level: int
    own: int
    resting: int

    def score(self, favoured: bool) -> int:
        """The rank of SHELTER-30 and the claim of SHELTER-31."""
        return self.pixels * (5 if favoured else 4) + (2**40 if self.own else 0)


def place_maps(sizes: dict[int, int], old: dict[int, Map], block_count: int) -> dict[int, int]:
    """SHELTER-32: each avatar's first block, given their sizes in the order in which they were chosen."""
    owners: list[int | None] = [None] * block_count
    for avatar, size in sizes.items():
        length = size * size // BLOCK
        if avatar in old and old[avatar].size == size and old[avatar].first_texel % (size * size) == 0:
            first = old[avatar].first_texel // BLOCK
            if owners[first:first + length] == [None] * length:
                owners[first:first + length] = [avatar] * length

    large = [avatar for avatar, size in sizes.items() if size == 256]
    for avatar in large:
        if avatar not in owners:
            pages = [page for page in range(0, block_count - 3, 4) if owners[page] not in large]
            first = max(pages, key=lambda page: owners[page:page + 4].count(None))
            owners[first:first + 4] = [avatar] * 4
    for avatar in sizes:
        if avatar not in owners:
            owners[owners.index(None)] = avatar
    return {avatar: owners.index(avatar) for avatar in sizes}


def run_frame(before: Sequence[Slot], options: Options, candidates: Sequence[Candidate]) -> list[Slot]:
    """SHELTER-29 to SHELTER-33."""
    candidates = candidates if options.weather else []
    require(len(before) <= 64 and all(candidate.level <= 27 for candidate in candidates), "invalid_option")
    require(options.bytes_per_texel and options.maps_per_frame and options.resting_frames, "invalid_option")
    block_count = min(options.budget_bytes // options.bytes_per_texel // BLOCK, 4 * len(before))
    held = {slot.avatar: number for number, slot in reversed(list(enumerate(before))) if slot.map.size}
    old = {avatar: before[number].map for avatar, number in held.items()}

    ranked = sorted(candidates, key=lambda c: (-c.score(c.avatar in held), c.avatar))
    chosen = [c for c in ranked if c.score(c.avatar in held) >= 4 * options.least_pixels]
    chosen = chosen[:min(len(before), block_count)]
    require(len({c.avatar for c in chosen}) == len(chosen), "invalid_data")

    claims = {c.avatar: c.score(old.get(c.avatar, Map()).size == 256) for c in chosen}
    wanting = sorted((a for a in claims if claims[a] >= 4 * options.large_pixels), key=lambda a: -claims[a])
    large = wanting[:(block_count - len(chosen)) // 3]
    sizes = {c.avatar: 256 if c.avatar in large else 128 for c in chosen}
    blocks = place_maps(sizes, old, block_count)

    slots = [Slot()] * len(before)
    free = iter(sorted(set(range(len(before))) - {held.get(c.avatar) for c in chosen}))
    overdue = []
    for c in chosen:
        number = held[c.avatar] if c.avatar in held else next(free)
        new, previous = Map(blocks[c.avatar] * BLOCK, sizes[c.avatar], c.level), old.get(c.avatar, Map())
        age = 0 if c.own or new != previous else min(before[number].age + 1, U32_MAX)
        slots[number] = Slot(c.avatar, new, previous, age)
        wait = options.resting_frames if c.resting else 1
        if age >= wait:
            overdue.append((wait - age, number))
    for _, number in sorted(overdue)[:options.maps_per_frame]:
        slots[number] = slots[number]._replace(age=0)
    return slots


def schedule(request: Request) -> Reply:
    slots = [Slot(row[0], Map(*row[1:4]), Map(*row[4:7]), row[7]) for row in request.rows("slots", "8I")]
    frames = split([Candidate(*row) for row in request.rows("candidates", "5I")], request.integers("counts"))
    history, totals = [], []
    for options, candidates in zip(request.rows("options", "7I"), frames):
        slots = run_frame(slots, Options(*options), candidates)
        history += [(slot.avatar, *slot.map, *slot.previous, slot.age) for slot in slots]
        used = [slot for slot in slots if slot.map.size]
        end = max((slot.map.first_texel + slot.map.size**2 for slot in used), default=0)
        totals.append((len(used), sum(slot.age == 0 for slot in used), end))
    return {"slots": pack("8I", history), "totals": pack("3I", totals)}
