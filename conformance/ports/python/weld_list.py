"""The stored list: writing it, and reading it with every check (WELD-14, WELD-15)."""

from collections.abc import Sequence
from typing import NamedTuple

from protocol import pack, require

POSITIONS, NORMALS, PINNED_POSITIONS, PINNED_NORMALS = 1, 2, 4, 8  # a group's flags

Entry = tuple[int, int]  # two u32
Member = Entry  # mesh, vertex
Stamp = Entry  # generation, vertex count


class Carried(NamedTuple):
    place: int  # among the group's members
    share: int
    vertex: int


class Group(NamedTuple):
    flags: int
    members: Sequence[Member]
    extras: Sequence[Entry]

    @property
    def is_pin(self) -> bool:
        return self.flags >= PINNED_POSITIONS

    @property
    def carried(self) -> list[Carried]:
        return [Carried(word & 0xFFFF, word >> 16, vertex) for word, vertex in self.extras if self.flags & POSITIONS]


def pack_list(groups: Sequence[Group], stamps: Sequence[Stamp]) -> bytes:
    """WELD-14."""
    headers = []
    entries: list[Entry] = []
    for flags, members, extras in groups:
        headers.append((len(entries), len(members), flags + 16 * len(extras)))
        entries += [*members, *extras]
    return pack("2I", [(len(groups), len(stamps))]) + pack("I2H", headers) + pack("2I", [*stamps, *entries])


def check_numbers(group: Group, stamps: Sequence[Stamp]) -> None:
    require(all(mesh < len(stamps) and vertex < stamps[mesh][1] for mesh, vertex in group.members),
            "index_out_of_range")
    for place, _, vertex in group.carried:
        require(place < len(group.members) and vertex < stamps[group.members[place][0]][1], "index_out_of_range")


def check_form(group: Group) -> None:
    meshes = [mesh for mesh, _ in group.members]
    require(group.flags in (1, 2, 3, 4, 8, 12) and 2 <= len(set(meshes)) <= 8 and len(meshes) <= 512, "invalid_data")
    require(group.flags != NORMALS or not group.extras, "invalid_data")
    if group.is_pin:
        require(len(set(meshes[:3])) == 1 and len(set(meshes[3:])) == 1, "invalid_data")
        require(len(group.extras) == 1 and sum(group.extras[0]) <= 65536, "invalid_data")
    else:
        require(meshes == sorted(meshes), "invalid_data")
        require(all(meshes.index(meshes[place]) == place for place, _, _ in group.carried), "invalid_data")


def check_no_race(groups: Sequence[Group], welded: int, pinned: int) -> None:
    """For the positions or for the normals, given the two flags that concern them."""
    written: list[Member] = []
    read: set[Member] = set()
    for group in groups:
        if group.flags & pinned:
            read.update(group.members[:3])
            written += group.members[3:]
        elif group.flags & welded:
            written += group.members
            if welded == POSITIONS:
                written += [(group.members[place][0], vertex) for place, _, vertex in group.carried]
    require(len(set(written)) == len(written) and read.isdisjoint(written), "invalid_data")


def read_list(words: Sequence[int]) -> tuple[list[Group], list[Stamp]]:
    """WELD-15. Each row is checked throughout the list before the next row with another code."""
    require(len(words) >= 2 and len(words) % 2 == 0, "truncated")
    (group_count, mesh_count), *entries = zip(words[::2], words[1::2])
    require(len(entries) >= group_count + mesh_count, "truncated")
    headers = [(first, word & 0xFFFF, (word >> 16) & 15, word >> 20) for first, word in entries[:group_count]]
    stamps, rest = entries[group_count:][:mesh_count], entries[group_count + mesh_count:]
    require(all(first + count + extras <= len(rest) for first, count, _, extras in headers), "index_out_of_range")

    groups, end = [], 0
    for first, count, flags, extras in headers:
        require(first == end, "invalid_data")
        end += count + extras
        groups.append(Group(flags, rest[first:first + count], rest[first + count:end]))
    require(end == len(rest), "invalid_data")

    for group in groups:
        check_numbers(group, stamps)
    for group in groups:
        check_form(group)
    check_no_race(groups, POSITIONS, PINNED_POSITIONS)
    check_no_race(groups, NORMALS, PINNED_NORMALS)
    return groups, stamps
