"""Doing what a list says, each frame (WELD-16 to WELD-19, WELD-43, WELD-44, WELD-46)."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from numerics import Floats
from protocol import Reply, Request, require
from weld_list import NORMALS, PINNED_NORMALS, PINNED_POSITIONS, POSITIONS, Group, Stamp, read_list

Stream = NDArray[np.float32]


def direction(vector: Floats) -> Floats | None:
    """Of unit length, unless it is too short."""
    squared = float(vector @ vector)
    return vector / math.sqrt(squared) if squared >= 2.0**-12 else None


class Frame:
    """The streams stay f32, so that what is not written keeps its bits."""

    def __init__(self, request: Request) -> None:
        widths = {"positions": 3, "normals": 3, "previous_positions": 3, "tangents": 4}
        self.streams: dict[str, Stream] = {
            name: np.frombuffer(request.buffers[name], "<f4").reshape(-1, n).copy() for name, n in widths.items()
        }
        self.positions, self.normals, previous, self.tangents = self.streams.values()
        self.position_streams = [stream for stream in (self.positions, previous) if len(stream)]

    def write_normal(self, vertices: list[int], total: Floats) -> None:
        """WELD-17 and WELD-44."""
        normal = direction(total)
        if normal is None:
            return
        self.normals[vertices] = normal
        for vertex in vertices if len(self.tangents) else []:
            tangent = self.tangents[vertex, :3].astype(np.float64)
            upright = direction(tangent - normal * (normal @ tangent))
            if upright is not None:
                self.tangents[vertex, :3] = upright

    def weld(self, group: Group, starts: Mapping[int, int]) -> None:
        """WELD-16, WELD-17 and WELD-46. `starts` has the first vertex of each mesh that is not hidden."""
        shown = [(mesh, starts[mesh] + vertex) for mesh, vertex in group.members if mesh in starts]
        leader_of = dict(reversed(shown))
        leaders, everyone = list(leader_of.values()), [vertex for _, vertex in shown]
        for stream in self.position_streams if group.flags & POSITIONS else []:
            mean = stream[leaders].mean(axis=0, dtype=np.float64)
            for place, share, vertex in group.carried:
                mesh = group.members[place][0]
                if mesh in starts:
                    stream[starts[mesh] + vertex] += (mean - stream[leader_of[mesh]]) * share / 65536
            stream[everyone] = mean
        if group.flags & NORMALS and len(self.normals):
            self.write_normal(everyone, self.normals[leaders].sum(axis=0, dtype=np.float64))

    def pin(self, group: Group, starts: Mapping[int, int]) -> None:
        """WELD-43."""
        vertices = [starts[mesh] + vertex for mesh, vertex in group.members]
        sources, pinned = vertices[:3], vertices[3:]
        second, third = group.extras[0]
        weights = np.array([65536 - second - third, second, third]) / 65536
        for stream in self.position_streams if group.flags & PINNED_POSITIONS else []:
            stream[pinned] = weights @ stream[sources]
        if group.flags & PINNED_NORMALS and len(self.normals):
            self.write_normal(pinned, weights @ self.normals[sources])


def read_slots(request: Request, stamps: Sequence[Stamp], vertex_count: int) -> tuple[dict[int, int], set[int]]:
    """WELD-18 and WELD-19. The first vertex of each mesh that is not hidden, and those of them that have changed."""
    slots = request.rows("slots", "4I")
    require(len(slots) >= len(stamps), "index_out_of_range")
    starts, stale = {}, set()
    for mesh, ((first, count, generation, hidden), stamp) in enumerate(zip(slots, stamps)):
        if hidden:
            continue
        starts[mesh] = first
        if generation != stamp[0]:
            require(generation != 0 or count == 0, "invalid_data")
            stale.add(mesh)
        else:
            require(count >= stamp[1] and first + count <= vertex_count, "index_out_of_range")
    return starts, stale


def apply(request: Request) -> Reply:
    groups, stamps = read_list(request.integers("list"))
    frame = Frame(request)
    starts, stale = read_slots(request, stamps, len(frame.positions))
    for group in groups:
        meshes = {mesh for mesh, _ in group.members if mesh in starts}
        if len(meshes) < 2 or stale & meshes:
            continue
        if group.is_pin:
            frame.pin(group, starts)
        else:
            frame.weld(group, starts)
    return {name: stream.tobytes() for name, stream in frame.streams.items()}
