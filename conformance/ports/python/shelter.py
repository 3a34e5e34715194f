"""docs/spec/shelter.md: the height map, its queries and its scheduler."""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from numerics import Floats, Integers, chunks, clamp, fixed, nearest, sign
from protocol import Operations, Reply, Request, pack, pack_floats, pack_integers, require
from shelter_motion import MovedMap, way_between
from shelter_schedule import schedule

Vector = Sequence[int]
Triangle = tuple[Sequence[Vector], int]  # its corners' grid coordinates, and its tag


class Grid(NamedTuple):
    """SHELTER-1."""

    size: int
    level: int

    @property
    def valid(self) -> bool:
        return self.size in (128, 256) and self.level <= 27

    @property
    def texel(self) -> int:
        return 20480 // self.size << self.level % 4

    @property
    def origin(self) -> int:
        return 8192 * (1 + self.level // 4)


def cut(vector: Sequence[float], n: int, limit: float) -> Vector | None:
    """Nothing unless the vector is within the limit. NaN fails every comparison."""
    return [int(math.ldexp(x, n)) for x in vector] if all(abs(x) < limit for x in vector) else None


def read_window(request: Request) -> tuple[slice, slice]:
    """Maps are arrays indexed [j, i]."""
    i, j, width, height = request.row("window", "4I")
    return slice(j, j + height), slice(i, i + width)


# Frame


def map_axes(up: int) -> Floats:
    """SHELTER-5: the matrix that puts a vector along the map's axes."""
    return np.eye(3) if up else np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]])


def locate(request: Request) -> Reply:
    *position, c, s = request.row("frame", "5f")
    a, b, h = map_axes(request.integer("up")) @ (request.floats("points", 3) - position).T
    return {"points": pack_floats(np.stack([c * a + s * b, c * b - s * a, h], axis=-1))}


def slant_of(a: float, b: float, w: float) -> tuple[float, float]:
    """SHELTER-6."""
    if not (math.isfinite(a + b + w) and w < 0):
        return 0, 0
    fall = max(-w, math.hypot(a, b))
    return a / fall, b / fall


def slant(request: Request) -> Reply:
    return {"slants": pack_floats([slant_of(*velocity) for velocity in request.rows("velocities", "3f")])}


def coverage(request: Request) -> Reply:
    """SHELTER-7."""
    corners, (margin_m,) = request.floats("bounds", 3), request.row("margin", "f")
    current, max_level = request.row("levels", "2I")
    wind = request.row("slant", "2f")
    require(0 <= margin_m <= 1 and max_level <= 3 and all(abs(x) < 2 for x in wind), "invalid_option")
    require(np.isfinite(corners).all(), "not_finite")

    along = map_axes(request.integer("up")) @ corners.T
    extents = float(np.abs(along[:2]).max()), float(along[2].max()), float(-along[2].min())
    margin = fixed(margin_m, 13)
    from_pivot = max(abs(fixed(float(h), 13) - 8192) for h in along[2])
    reach = fixed(extents[0], 13) + margin + (math.isqrt(sum(fixed(x, 12)**2 for x in wind)) * from_pivot >> 12)

    def fits(level: int) -> bool:
        return 5 * reach <= 4 * (10240 << level) if level < current % 4 else reach <= 10240 << level

    level = next(filter(fits, range(max_level)), max_level)
    holding_top = [k for k in range(7) if fixed(extents[1], 13) <= 57343 - 8192 * k]
    holding_bottom = [k for k in range(7) if fixed(extents[2], 13) <= 8191 + 8192 * k]
    lowering = current // 4
    if lowering not in holding_top or lowering not in holding_bottom:
        lowering = min(min(holding_bottom, default=6), max(holding_top, default=0))
    rooms = (10240 << level) - margin, 57343 - 8192 * lowering, 8191 + 8192 * lowering
    scales = [room / 8192 / x for x, room in zip(extents, rooms) if fixed(x, 13) > room]
    clipped = bool(scales) or reach > 10240 << level
    return {"coverage": pack_integers([level + 4 * lowering, clipped]),
            "fitting_scale": pack_floats(min(scales, default=1))}


# Raster


def transform(request: Request) -> Reply:
    """SHELTER-8."""
    grid = Grid(*request.row("grid", "2I"))
    placement, drift = request.floats("placement", 4), request.floats("slant")
    require(grid.valid, "invalid_option")
    require(np.isfinite(placement).all() and np.isfinite(drift).all(), "not_finite")

    u, v, h = map_axes(request.integer("up")) @ placement
    one = np.array([0, 0, 0, 1])
    x, y = ((along + by * (h - one)) * 2**19 / grid.texel + 32 * grid.size * one for along, by in zip((u, v), drift))
    affine = np.array([x, y, h * 8192 + one * grid.origin])
    serving = [n for n in range(-64, 65) if np.abs(affine[:, :3]).max() * 2.0**(16 - n) <= 2**15]
    require(serving and np.abs(affine[:, 3]).max() <= 2**27, "out_of_range")
    affine[:, :3] *= 2.0**(16 - serving[0])
    return {"transform": pack_integers([serving[0], *map(nearest, affine.flat)], "i")}


def snap_position(position: Sequence[float], words: Vector) -> Vector | None:
    """SHELTER-9."""
    q = cut(position, words[0], 2.0**(28 - words[0]))
    if q is None:
        return None
    return [offset + ((f0 * q[0] + f1 * q[1] + f2 * q[2] + 32768) >> 16) for f0, f1, f2, offset in chunks(words[1:], 4)]


def snap(request: Request) -> Reply:
    words = request.row("transform", "13i")
    snapped = (snap_position(position, words) for position in request.rows("positions", "3f"))
    return {"vertices": pack("4i", ((*vertex, 1) if vertex else (0, 0, 0, 0) for vertex in snapped))}


def sampled(coordinates: Vector, size: int) -> range:
    """The texels along one axis whose samples lie between the least and the greatest of these."""
    return range(max((min(coordinates) + 31) >> 6, 0), min((max(coordinates) + 32) >> 6, size))


def samples(corners: Sequence[Vector], size: int) -> Iterator[tuple[int, int, int]]:
    """i, j and the height of each texel that a triangle covers (SHELTER-10, SHELTER-11)."""
    (ax, ay, az), (bx, by, bz), (cx, cy, cz) = corners
    area = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)
    if area == 0:
        return
    winding, s = sign(area), max(abs(area).bit_length() - 16, 0)
    low = min(az, bz, cz)
    k = max((max(az, bz, cz) - low).bit_length() - 16, 0)
    for j, i in product(sampled((ay, by, cy), size), sampled((ax, bx, cx), size)):
        x, y = 64 * i + 32, 64 * j + 32
        wa = winding * ((cx - bx) * (y - by) - (cy - by) * (x - bx))
        wb = winding * ((ax - cx) * (y - cy) - (ay - cy) * (x - cx))
        wc = winding * ((bx - ax) * (y - ay) - (by - ay) * (x - ax))
        if wa >= 0 and wb >= 0 and wc >= 0:
            wa, wb, wc = wa >> s, wb >> s, wc >> s
            total = wa + wb + wc
            rise = wa * ((az - low) >> k) + wb * ((bz - low) >> k) + wc * ((cz - low) >> k)
            yield i, j, low + ((rise + (total >> 1)) // total << k)


def draw_surfaces(triangles: Sequence[Triangle], size: int, gap: int) -> tuple[Integers, Integers]:
    """The top scratch and the second (SHELTER-12, SHELTER-13)."""
    drawn = [
        (j * size + i, min(height, 65535) << 16 | tag)
        for corners, tag in triangles for i, j, height in samples(corners, size) if height >= 1
    ]
    texels, words = np.array(drawn, np.int64).reshape(-1, 2).T
    top, second = np.zeros((2, size * size), np.int64)
    np.maximum.at(top, texels, words)
    below = words >> 16 <= (top[texels] >> 16) - gap
    np.maximum.at(second, texels[below], words[below])
    return top.reshape(size, size), second.reshape(size, size)


def read_scene(request: Request, tags: Sequence[int]) -> list[tuple[Grid, list[Triangle]]]:
    """Each map with the triangles that the draws put into it (SHELTER-15)."""
    scene: list[tuple[Grid, list[Triangle]]] = []
    for first_texel, size, level in request.rows("maps", "3I"):
        require(Grid(size, level).valid and first_texel % 4 == 0, "invalid_option")
        scene.append((Grid(size, level), []))
    positions, indices = request.rows("positions", "3f"), request.integers("indices")
    require(len(tags) in (0, len(positions)), "size_mismatch")

    for first_index, count, first_vertex, target, casters, tag_offset, _, *words in request.rows("draws", "7I13i"):
        limits = [64] + [2**15, 2**15, 2**15, 2**27] * 3
        require(all(abs(word) <= limit for word, limit in zip(words, limits)), "invalid_data")
        require(any(words) or not count, "invalid_data")
        require(target < len(scene) and first_index + 3 * count <= len(indices), "index_out_of_range")
        vertices = [first_vertex + index for index in indices[first_index:first_index + 3 * count]]
        require(all(vertex < len(positions) for vertex in vertices), "index_out_of_range")
        if not casters & request.integer("caster_mask"):
            continue
        snapped = {vertex: snap_position(positions[vertex], words) for vertex in set(vertices)}
        for triangle in chunks(vertices, 3):
            corners = [corner for corner in map(snapped.get, triangle) if corner]
            if len(corners) == 3:
                scene[target][1].append((corners, ((tags[triangle[0]] if tags else 0) + tag_offset) % 65536))
    return scene


def raster(request: Request) -> Reply:
    gap, window = request.integer("gap"), read_window(request)
    scene = read_scene(request, request.integers("tags", "H"))
    maps = [draw_surfaces(triangles, grid.size, gap) for grid, triangles in scene]
    return {
        "top": b"".join(top[window].astype("<u4").tobytes() for top, _ in maps),
        "second": b"".join(second[window].astype("<u4").tobytes() for _, second in maps if gap),
        "covered": pack_integers(np.count_nonzero(top) for top, _ in maps),
    }


def raster_layers(request: Request) -> Reply:
    """With no graphics hardware: the same raster, on the corners of SHELTER-17."""
    heights = b""
    for grid, triangles in read_scene(request, []):
        rounded = [([((x + 2) >> 2 << 2, (y + 2) >> 2 << 2, z) for x, y, z in corners], 0) for corners, _ in triangles]
        top, _ = draw_surfaces(rounded, grid.size, 0)
        heights += (top[read_window(request)] >> 16).astype("<u2").tobytes()
    return {"heights": heights}


def resolve(request: Request) -> Reply:
    """SHELTER-14."""
    scratch = request.integers("scratch")
    second = request.integers("second") or [0] * len(scratch)
    require(len(second) == len(scratch), "size_mismatch")
    return {"state": pack("4H", ((top >> 16, 0, under >> 16, 0) for top, under in zip(scratch, second)))}


def export(request: Request) -> Reply:
    """SHELTER-19. numpy's binary16 rounds ties to even and keeps subnormals."""
    height, depth, under_height, _ = np.frombuffer(request.buffers["state"], "<u2").reshape(-1, 4).T
    red, green = height / 2.0**13, under_height / 2.0**13 if request.integer("channel") else depth / 2.0**18
    return {
        "rg32f": pack_floats(np.stack([red, green], axis=-1)),
        "red": red.astype("<f2").tobytes(),
        "green": green.astype("<f2").tobytes(),
    }


# Queries


class Map:
    """A state that was given in a window."""

    def __init__(self, request: Request) -> None:
        self.grid = Grid(*request.row("grid", "2I"))
        i, j, width, _ = request.row("window", "4I")
        self.texels = {(i + n % width, j + n // width): row for n, row in enumerate(request.rows("state", "4H"))}

    def height(self, i: int, j: int) -> int:
        return int(self.texels.get((i, j), [0])[0])

    def surface(self, i: int, j: int) -> int:
        """SHELTER-25."""
        return self.height(i, j) and self.height(i, j) + (self.texels[i, j][1] >> 5)

    def continues(self, surface: int, other: int) -> bool:
        return other != 0 and abs(other - surface) <= 4 * self.grid.texel

    def cover(self, point: Vector, drift: Vector) -> int:
        """SHELTER-21."""
        texel, z = self.grid.texel, max(point[2] + self.grid.origin, 0)
        rise = z - self.grid.origin - 8192
        u, v = (p + ((s * rise) >> 12) + texel * (self.grid.size // 2 + 1) for p, s in zip(point, drift))
        if z >= 65535 or u < 0 or v < 0:
            return 0
        (i, f), (j, g) = (divmod(256 * along // texel - 384, 256) for along in (u, v))
        taps = product([(i, 256 - f), (i + 1, f)], [(j, 256 - g), (j + 1, g)])
        return sum(across * down for (column, across), (row, down) in taps if self.height(column, row) > z)


def lifted(point: Vector, normal: Vector, texel: int) -> Vector:
    """SHELTER-22."""
    u, v, h = (p + ((n * texel) >> 14) for p, n in zip(point, normal))
    return u, v, h + texel // 2


def exposure(covered: int, normal: Vector, drift: Vector) -> float:
    """SHELTER-23."""
    facing = clamp(normal[2] - ((drift[0] * normal[0] + drift[1] * normal[1]) >> 12), 0, 4096)
    return (((65536 - covered) * facing) >> 12) / 65536


def cover(request: Request) -> Reply:
    """SHELTER-20 and SHELTER-22 to SHELTER-24."""
    state, strength = Map(request), min(request.integer("strength"), 4096)
    texel, drift = state.grid.texel, cut(request.row("slant", "2f"), 12, 2) or [0, 0]
    covers, exposures, dryness = [], [], []
    for row in request.rows("points", "6f"):
        point, normal = cut(row[:3], 13, 32), cut(row[3:], 12, 2) or [0, 0, 0]
        covered = ground = 0
        if point:
            covered = state.cover(lifted(point, normal, texel), drift)
            ground = sum(state.cover((point[0] + du, point[1] + dv, point[2] + texel), drift)
                         for du, dv in product((-texel, texel), repeat=2))
        covers.append(covered / 65536)
        exposures.append(exposure(covered, normal, drift))
        dryness.append(((ground * strength) >> 14) / 65536)
    return {"cover": pack_floats(covers), "exposure": pack_floats(exposures), "dryness": pack_floats(dryness)}


def motion(request: Request) -> Reply:
    axes, pairs = map_axes(request.integer("up")), zip(request.floats("before", 3, 4), request.floats("now", 3, 4))
    return {"motions": pack("24i", (way_between(a, b, axes) + way_between(b, a, axes) for a, b in pairs))}


def cover_now(request: Request) -> Reply:
    """SHELTER-38."""
    grid, drift = Grid(*request.row("grid", "2I")), cut(request.row("slant", "2f"), 12, 2) or [0, 0]
    i, j, width, _ = request.row("window", "4I")
    scratch = {(i + n % width, j + n // width): word for n, word in enumerate(request.integers("scratch"))}
    moved = MovedMap(scratch, request.rows("motions", "24i"), grid.size, grid.texel, grid.origin, drift)
    covers, exposures = [], []
    for row, tag in zip(request.rows("points", "6f"), request.integers("tags")):
        point, normal = cut(row[:3], 13, 32), cut(row[3:], 12, 2) or [0, 0, 0]
        covered = moved.cover(lifted(point, normal, grid.texel), tag) if point else 0
        covers.append(covered / 65536)
        exposures.append(exposure(covered, normal, drift))
    return {"cover": pack_floats(covers), "exposure": pack_floats(exposures)}


def dry_patch(request: Request) -> Reply:
    """SHELTER-24."""
    return {"strengths": pack_integers(
        clamp(min(strength, 4096) + (elapsed if standing else -8 * elapsed), 0, 4096)
        for strength, elapsed, standing in request.rows("steps", "3I")
    )}


# Rain drops


def splash_normal(state: Map, i: int, j: int) -> list[float]:
    """SHELTER-27."""
    here, normal = state.surface(i, j), []
    for di, dj in (1, 0), (0, 1):
        sides = state.surface(i - di, j - dj), state.surface(i + di, j + dj)
        continued = [state.continues(here, side) for side in sides]
        before, after = (side if good else here for side, good in zip(sides, continued))
        normal.append((before - after) * (1 if all(continued) else 2))
    normal.append(2 * state.grid.texel)
    return [x / math.hypot(*normal) for x in normal]


def splash(state: Map, start: Vector, end: Vector) -> tuple[list[float], list[float]] | None:
    """SHELTER-26: the position and the normal."""
    texel = state.grid.texel
    origin = state.grid.size * texel // 2, state.grid.size * texel // 2, state.grid.origin
    steps = max(abs(end[0] - start[0]), abs(end[1] - start[1])) // texel + 1
    last_z = last_surface = 0
    for k in range(steps + 1):
        u, v, z = (a + by + sign(b - a) * (abs(b - a) * k // steps) for a, b, by in zip(start, end, origin))
        surface = state.surface(u // texel, v // texel)
        from_above = last_z >= surface or (last_z >= last_surface and state.continues(surface, last_surface))
        if k > 0 and surface != 0 and z < surface and from_above:
            position = [(x - by) / 8192 for x, by in zip((u, v, surface), origin)]
            return position, splash_normal(state, u // texel, v // texel)
        last_z, last_surface = z, surface
    return None


def drop(request: Request) -> Reply:
    state, found = Map(request), []
    for row in request.rows("drops", "6f"):
        path = cut(row, 13, 32)
        found.append(splash(state, path[:3], path[3:]) if path else None)
    return {
        "hits": pack_integers(hit is not None for hit in found),
        "positions": pack("3f", (hit[0] if hit else (0, 0, 0) for hit in found)),
        "normals": pack("3f", (hit[1] if hit else (0, 0, 0) for hit in found)),
    }


OPERATIONS: Operations = {
    "locate": locate,
    "slant": slant,
    "coverage": coverage,
    "transform": transform,
    "snap": snap,
    "raster": raster,
    "raster_layers": raster_layers,
    "resolve": resolve,
    "export": export,
    "cover": cover,
    "motion": motion,
    "cover_now": cover_now,
    "dry_patch": dry_patch,
    "drop": drop,
    "schedule": schedule,
}
