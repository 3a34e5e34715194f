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

    @property
    def blocks(self) -> range:
        return range(self.first_texel // BLOCK, (self.first_texel + self.size**2) // BLOCK)

    def in_place(self, block_count: int) -> bool:
        return self.size in (128, 256) and self.first_texel % self.size**2 == 0 and self.blocks.stop <= block_count


class Slot(NamedTuple):
    avatar: int = 0
    map: Map = Map()
    previous: Map = Map()
    age: int = 0
    pixels: int = 0
    small_frames: int = 0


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

    def score(self, was: Slot, favoured: bool) -> int:
        """The rank of SHELTER-30 and the claim of SHELTER-31."""
        return max(self.pixels, was.pixels) * (5 if favoured else 4) + (2**40 if self.own else 0)


def waiting_maps(slots: Sequence[Slot], parked: Sequence[Slot], chosen: set[int], block_count: int) -> list[Slot]:
    """SHELTER-39."""
    lost = [Slot(s.avatar, s.map) for s in slots] + [Slot(s.avatar, s.map, age=s.age + 1) for s in parked]
    kept = (s for s in lost if s.avatar not in chosen and s.age < 512 and s.map.in_place(block_count))
    return sorted(kept, key=lambda s: s.age)[:len(parked)]


def place_maps(sizes: dict[int, int], old: dict[int, Map], waiting: Sequence[Slot], block_count: int) -> dict[int, int]:
    """SHELTER-32: each avatar's first block, given their sizes in the order in which they were chosen."""
    owners: list[int | None] = [None] * block_count
    for avatar, size in sizes.items():
        if old[avatar].size == size and old[avatar].in_place(block_count):
            blocks = old[avatar].blocks
            if all(owners[block] is None for block in blocks):
                owners[blocks.start:blocks.stop] = [avatar] * len(blocks)

    def cost(first: int, length: int) -> tuple[int, int]:
        free = [block for block in range(first, first + length) if owners[block] is None]
        return -len(free), sum(512 - slot.age for block in free for slot in waiting if block in slot.map.blocks)

    large = [avatar for avatar, size in sizes.items() if size == 256]
    for avatar in large:
        if avatar not in owners:
            pages = [page for page in range(0, block_count - 3, 4) if owners[page] not in large]
            first = min(pages, key=lambda page: cost(page, 4))
            owners[first:first + 4] = [avatar] * 4
    for avatar in sizes:
        if avatar not in owners:
            owners[min(range(block_count), key=lambda block: cost(block, 1))] = avatar
    return {avatar: owners.index(avatar) for avatar in sizes}


def run_frame(before: Sequence[Slot], parked: Sequence[Slot], options: Options,
              candidates: Sequence[Candidate]) -> tuple[list[Slot], list[Slot]]:
    """SHELTER-29 to SHELTER-33, and SHELTER-39."""
    candidates = candidates if options.weather else []
    require(max(len(before), len(parked)) <= 64 and all(c.level <= 27 for c in candidates), "invalid_option")
    require(options.bytes_per_texel and options.maps_per_frame and options.resting_frames, "invalid_option")
    block_count = min(options.budget_bytes // options.bytes_per_texel // BLOCK, 4 * len(before))
    held = {slot.avatar: number for number, slot in reversed(list(enumerate(before))) if slot.map.size}
    was = {c.avatar: before[held[c.avatar]] if c.avatar in held else Slot() for c in candidates}
    left = {slot.avatar: slot.map for slot in reversed(parked) if slot.map.size}
    old = {avatar: slot.map if avatar in held else left.get(avatar, Map()) for avatar, slot in was.items()}

    def rank(c: Candidate) -> int:
        return c.score(was[c.avatar], c.avatar in held)

    def lingers(c: Candidate) -> bool:
        return c.avatar in held and was[c.avatar].small_frames < 256

    ranked = sorted(candidates, key=lambda c: (-rank(c), c.avatar))
    chosen = [c for c in ranked if rank(c) >= 4 * options.least_pixels or lingers(c)][:min(len(before), block_count)]
    require(len({c.avatar for c in chosen}) == len(chosen), "invalid_data")

    claims = {c.avatar: c.score(was[c.avatar], old[c.avatar].size == 256) for c in chosen}
    for c in chosen:
        if old[c.avatar].size == 256 and c.pixels < options.least_pixels:
            claims[c.avatar] = max(claims[c.avatar], 4 * options.large_pixels)
    wanting = sorted((a for a in claims if claims[a] >= 4 * options.large_pixels), key=lambda a: -claims[a])
    large = wanting[:(block_count - len(chosen)) // 3]
    sizes = {c.avatar: 256 if c.avatar in large else 128 for c in chosen}
    waiting = waiting_maps(before, parked, set(sizes), block_count) if options.weather else []
    blocks = place_maps(sizes, old, waiting, block_count)

    slots = [Slot()] * len(before)
    free = iter(sorted(set(range(len(before))) - {held.get(c.avatar) for c in chosen}))
    overdue = []
    for c in chosen:
        number, last = held[c.avatar] if c.avatar in held else next(free), was[c.avatar]
        new = Map(blocks[c.avatar] * BLOCK, sizes[c.avatar], c.level)
        age = 0 if c.own or new != last.map else min(last.age + 1, U32_MAX)
        small_frames = last.small_frames + 1 if rank(c) < 4 * options.least_pixels else 0
        slots[number] = Slot(c.avatar, new, old[c.avatar], age, max(c.pixels, last.pixels * 15 // 16), small_frames)
        wait = options.resting_frames if c.resting else 1
        if age >= wait:
            overdue.append((wait - age, number))
    for _, number in sorted(overdue)[:options.maps_per_frame]:
        slots[number] = slots[number]._replace(age=0)

    taken = {block for slot in slots for block in slot.map.blocks}
    unharmed = [slot for slot in waiting if taken.isdisjoint(slot.map.blocks)]
    return slots, unharmed + [Slot()] * (len(parked) - len(unharmed))


def pack_slots(slots: Sequence[Slot]) -> bytes:
    return pack("10I", ((slot.avatar, *slot.map, *slot.previous, *slot[3:]) for slot in slots))


def schedule(request: Request) -> Reply:
    slots, parked = ([Slot(row[0], Map(*row[1:4]), Map(*row[4:7]), *row[7:]) for row in request.rows(name, "10I")]
                     for name in ("slots", "parked"))
    frames = split([Candidate(*row) for row in request.rows("candidates", "5I")], request.integers("counts"))
    history, parked_history, totals = [], [], []
    for options, candidates in zip(request.rows("options", "7I"), frames):
        slots, parked = run_frame(slots, parked, Options(*options), candidates)
        history += slots
        parked_history += parked
        used = [slot for slot in slots if slot.map.size]
        end = max((slot.map.first_texel + slot.map.size**2 for slot in slots + parked), default=0)
        totals.append((len(used), sum(slot.age == 0 for slot in used), end))
    return {"slots": pack_slots(history), "parked": pack_slots(parked_history), "totals": pack("3I", totals)}
