"""A plan's shelter, snow and wetness."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import shelter
import snow
import wetness
from crowd_dispatch import Dispatch, Passes, words
from numerics import U32_MAX, clamp
from protocol import Reply, Request, pack, pack_integers

Texels = NDArray[np.uint64]


class Map(NamedTuple):
    """SHELTER-3."""

    first_texel: int
    size: int
    level: int

    @property
    def grid(self) -> bytes:
        return words(self.size, self.level)

    def texels(self, work: Dispatch, binding: int, width: int = 8) -> Texels:
        """Its part of a buffer as rows, which can be written."""
        whole = np.frombuffer(work.bound[binding], f"<u{width}", self.size**2, width * self.first_texel)
        return whole.reshape(self.size, self.size)


class Window(NamedTuple):
    """A part of a map. It spares the operations the empty texels."""

    rows: slice
    columns: slice

    @staticmethod
    def around(*maps: Texels) -> "Window":
        """The least one outside which these are all zeros."""
        places = np.nonzero(np.any(maps, axis=0))
        return Window(*(slice(int(at.min()), int(at.max()) + 1) if len(at) else slice(0, 0) for at in places))

    @property
    def words(self) -> bytes:
        rows, columns = self
        return words(columns.start, rows.start, columns.stop - columns.start, rows.stop - rows.start)

    def cut(self, texels: Texels) -> bytes:
        return texels[self].tobytes()

    def paste(self, texels: Texels, part: bytes) -> None:
        texels[self] = np.frombuffer(part, texels.dtype).reshape(texels[self].shape)


# Shelter


def raster(work: Dispatch) -> None:
    """SHELTER-15. With a gap, the operation draws the top surface again for itself."""
    draw_count, _, _, caster_mask, has_tags, gap = work.constants
    draws = work.rows(1, "7I13i", 0, draw_count)
    for number in {draw[3] for draw in draws}:
        where = Map(*work.rows(0, "3I", number, 1)[0])
        own, vertices = [], list[int]()
        for first_index, triangles, first_vertex, target, *others in draws:
            if target == number:
                own.append((len(vertices), triangles, 0, 0, *others))
                vertices += [first_vertex + index for index, in work.rows(3, "I", first_index, 3 * triangles)]
        reply = shelter.OPERATIONS["raster"](Request({
            "maps": words(0) + where.grid,
            "draws": pack("7I13i", own),
            "positions": b"".join(work.load(2, 12, vertex) for vertex in vertices),
            "indices": pack_integers(range(len(vertices))),
            "tags": b"".join(work.load(4, 2, vertex) for vertex in vertices if has_tags),
            "caster_mask": words(caster_mask),
            "gap": words(gap),
            "window": words(0, 0, where.size, where.size),
        }))
        scratch = where.texels(work, 6, 4)
        np.maximum(scratch, np.frombuffer(reply["second" if gap else "top"], "<u4").reshape(scratch.shape), scratch)


def resolve(work: Dispatch) -> None:
    for row in work.rows(0, "3I", 0, work.workgroups[1]):
        where = Map(*row)
        top, state = where.texels(work, 1, 4), where.texels(work, 3)
        window = Window.around(top)
        second = window.cut(where.texels(work, 2, 4)) if work.constants[0] else b""
        reply = shelter.OPERATIONS["resolve"](Request({"scratch": window.cut(top), "second": second}))
        state[:] = 0
        window.paste(state, reply["state"])


# Snow


def rules(work: Dispatch) -> bytes:
    return work.load(1, 4, 0, 19)


def field(where: Map, window: Window, **maps: Texels) -> dict[str, bytes]:
    return {"grid": where.grid, "window": window.words, **{name: window.cut(texels) for name, texels in maps.items()}}


def update(work: Dispatch) -> None:
    """SNOW-28."""
    for job in work.rows(0, "14I", 0, work.workgroups[2]):
        where, (rebase, first_motion, motion_count), step = Map(*job[:3]), job[3:6], words(*job[6:])
        maps = {"state": where.texels(work, 4), "support": where.texels(work, 5)}
        if rebase:
            maps["scratch"] = where.texels(work, 3, 4)
        window = Window.around(*maps.values())
        reply = snow.OPERATIONS["rebase" if rebase else "tick"](Request({
            "rules": rules(work),
            **field(where, window, **maps, caps=maps["support"].astype("<u2")),
            "motions": work.load(2, 52, first_motion, motion_count),
            "step": step,
            "steps": step,
        }))
        for name in maps.keys() & reply.keys():
            window.paste(maps[name], reply[name])


def lying_over(span: slice, old: Map, new: Map) -> slice:
    """The new map's rows or columns that lie over these of the old one."""
    old_width, new_width = (shelter.Grid(size, level).texel for _, size, level in (old, new))
    first, end = ((index - old.size / 2) * old_width / new_width + new.size / 2 for index in (span.start, span.stop))
    return slice(clamp(math.floor(first), 0, new.size), clamp(math.ceil(end), 0, new.size))


def resample(work: Dispatch) -> None:
    """SNOW-23."""
    for job in work.rows(0, "6I", 0, work.workgroups[2]):
        to, old = Map(*job[:3]), Map(*job[3:])
        state, support = old.texels(work, 2), old.texels(work, 3)
        old_window = Window.around(state, support)
        window = Window(*(lying_over(span, old, to) for span in old_window))
        reply = snow.OPERATIONS["resample"](Request({
            "rules": rules(work),
            **field(old, old_window, state=state, support=support),
            "new_grid": to.grid,
            "new_window": window.words,
        }))
        for binding, name in (4, "state"), (5, "support"):
            to.texels(work, binding)[:] = 0
            window.paste(to.texels(work, binding), reply[name])


def build_meshes(count: Dispatch, write: Dispatch) -> None:
    """SNOW-34."""
    for number, job in enumerate(write.rows(0, "9I", 0, write.workgroups[2])):
        where, (up, first_vertex, max_vertices, first_index, max_indices, layer) = Map(*job[:3]), job[3:]
        state = where.texels(count, 2)
        reply = snow.OPERATIONS["mesh"](Request({
            "rules": rules(count),
            **field(where, Window.around(state), state=state),
            "up": words(up),
            "layer": words(layer),
        }))
        vertices, indices = len(reply["positions"]) // 12, len(reply["indices"]) // 4
        fits = vertices <= max_vertices and indices <= max_indices
        write.store(7, 28, number, words(indices if fits else 0, 1, first_index, first_vertex, 0, vertices, indices))
        if fits:
            write.store(4, 12, first_vertex, reply["positions"])
            write.store(5, 12, first_vertex, reply["normals"])
            write.store(6, 4, first_index, reply["indices"])


def ride(work: Dispatch) -> None:
    """SNOW-35."""
    count = work.workgroups[1]
    for job, draw in zip(work.rows(0, "11I", 0, count), work.rows(1, "7I", 0, count)):
        where, (up, first_vertex, _, _, _, layer, first_motion, motion_count) = Map(*job[:3]), job[3:]
        support, vertices = where.texels(work, 2), draw[5] if draw[0] else 0
        reply = snow.OPERATIONS["ride"](Request({
            **field(where, Window.around(support), support=support),
            "up": words(up),
            "layer": words(layer),
            "motions": work.load(3, 96, first_motion, motion_count),
            "positions": work.load(4, 12, first_vertex, vertices),
            "normals": work.load(5, 12, first_vertex, vertices),
        }))
        work.store(6, 12, first_vertex, reply["positions"])
        work.store(7, 12, first_vertex, reply["normals"])


# Wetness


def tick_job(work: Dispatch, job: Sequence[int]) -> Reply:
    first_vertex, count, first_input = job[:3]
    first = first_vertex if first_input == U32_MAX else first_input
    where = Map(*job[3:6]) if job[32] else Map(0, 0, 0)  # Only a step with `sample` reads its map.
    state = where.texels(work, 3)
    return wetness.OPERATIONS["tick"](Request({
        **field(where, Window.around(state), state=state),
        "slant": words(*job[6:8]),
        "transform": words(*job[8:30]),
        "steps": words(*job[30:]),
        "vertices": b"".join(work.load(1, 12, first + v) + work.load(2, 12, first + v) for v in range(count)),
        "wetness": work.load(4, 4, first_vertex, count),
    }))


def tick(work: Dispatch) -> None:
    """WETNESS-16."""
    for job in work.rows(0, "44I", 0, work.constants[0]):
        work.store(4, 4, job[0], tick_job(work, job)["wetness"])


def carry(work: Dispatch) -> None:
    """WETNESS-17."""
    for first_vertex, count, first_old, first_source in work.rows(0, "4I", 0, work.constants[0]):
        old, sources = bytes(work.bound[2][4 * first_old:]), work.load(1, 12, first_source, count)
        request = Request({"wetness": old, "sources": sources})
        work.store(3, 4, first_vertex, wetness.OPERATIONS["carry"](request)["wetness"])


PASSES: Passes = {
    "shelter_raster": raster,
    "shelter_resolve": resolve,
    "snow_settle": update,
    "snow_resample": resample,
    "snow_mesh_ride": ride,
    "wetness_tick": tick,
    "wetness_carry": carry,
}
