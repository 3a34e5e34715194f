"""The "Mesh" and "Riding" sections of docs/spec/snow.md."""

import math

import numpy as np

from protocol import Reply, Request, pack_floats, pack_integers
from shelter import Grid, map_axes
from snow_field import Field, Place, Rules, Texel, match, read_field, read_rules, window_places

DIRECTIONS = (1, 0), (0, 1), (-1, 0), (0, -1)
CENTRE = -1
BELL = {-2: 1, -1: 4, 0: 6, 1: 4, 2: 1}
SLOPE = {-2: -1, -1: -2, 0: 0, 1: 2, 2: 1}
RIM_WEIGHTS = 14, 9, 4, -1, -2

Vertex = tuple[Place, int]  # a texel, and the direction of a rim or CENTRE


def step(place: Place, direction: int) -> Place:
    di, dj = DIRECTIONS[direction % 4]
    return place[0] + di, place[1] + dj


class Blanket:
    """The snowy texels of a field, and how they join."""

    def __init__(self, field: Field, grid: Grid, rules: Rules) -> None:
        self.field, self.grid, self.rules, self.reach = field, grid, rules, rules.reach(grid.texel)
        deep = [place for place, texel in field.items() if texel.height and texel.depth > rules.visible_depth]
        snowy = [place for place in deep if not any(self.on_a_wall(place, d) for d in range(4))]
        among = set(snowy)
        self.joined = {t: [step(t, d) in among and self.one_surface(t, d) for d in range(4)] for t in snowy}

    def on_a_wall(self, place: Place, direction: int) -> bool:
        """SNOW-24."""
        gentle, steep = (self.grid.texel * slope >> 8 for slope in (self.rules.slide_start, self.rules.slide_end))
        ahead, own, behind = (self.field[t].height for t in (step(place, direction), place, step(place, direction + 2)))
        up, down = ahead - own, own - behind
        return behind != 0 and (up > steep and down > gentle or up > (5 * gentle + 3 * steep) // 8 and down > steep)

    def one_surface(self, place: Place, direction: int) -> bool:
        return match(self.field[place].height, self.field[step(place, direction)].height, self.reach)

    def vertices(self, place: Place) -> list[Vertex]:
        return [(place, CENTRE)] + [(place, d) for d in range(4) if not self.joined[place][d]]

    def next(self, place: Place, direction: int) -> Vertex:
        return (step(place, direction), CENTRE) if self.joined[place][direction % 4] else (place, direction % 4)

    def window(self, place: Place) -> list[tuple[int, int, int]]:
        """SNOW-29: the offsets and depths of the texels that count."""
        near = ((a, b, self.field[place[0] + a, place[1] + b]) for a in BELL for b in BELL)
        return [(a, b, texel.depth) for a, b, texel in near if texel.depth > self.rules.visible_depth
                and match(self.field[place].height, texel.height, max(abs(a), abs(b)) * self.reach)]

    def centre(self, place: Place) -> list[int]:
        """SNOW-29: u, v and the level, in depth units."""
        texel, window = self.field[place], self.window(place)
        weights = sum(BELL[a] * BELL[b] for a, b, _ in window)
        total = sum(BELL[a] * BELL[b] * depth for a, b, depth in window)
        depth = max((total >> 8) * weights >> 8, min(texel.depth, 4 * self.rules.visible_depth))
        u, v = (16 * self.grid.texel * (2 * index + 1 - self.grid.size) for index in place)
        return [u, v, 32 * texel.height + depth]

    def next_rim(self, rim: Vertex, way: int) -> Vertex:
        """SNOW-30."""
        place, b = rim[0], rim[1] + way
        while self.joined[place][b % 4]:
            place, b = step(place, b), b - way
        return place, b % 4

    def foot(self, rim: Vertex) -> list[int]:
        """SNOW-31."""
        place, d = rim
        u, v = (16 * self.grid.texel * (2 * x + 1 + dx - self.grid.size) for x, dx in zip(place, DIRECTIONS[d]))
        behind, _ = self.next(place, d + 2)
        return [u, v, 48 * self.field[place].height - 16 * self.field[behind].height]

    def rim(self, rim: Vertex) -> list[int]:
        """SNOW-32."""
        (place, d), width, foot = rim, self.grid.texel, self.foot(rim)
        total = 16 * np.array(foot)
        for way in 1, -1:
            other = rim
            for weight in RIM_WEIGHTS:
                other = self.next_rim(other, way)
                total += weight * np.array(self.foot(other))
        mean = total >> 6
        outward, aside = np.array(DIRECTIONS[d]), np.array(DIRECTIONS[(d + 1) % 4])
        x = min(max(int((mean - foot)[:2] @ outward), -13 * width), 13 * width)

        def limit(side: int) -> int:
            hollow = self.joined[place][side % 4] and self.joined[step(place, side)][d]
            return min(15 * width - abs(x), (16 * width + x) // 24 * 2) if hollow else 15 * width - abs(x)

        y = min(max(int((mean - foot)[:2] @ aside), -limit(d - 1)), limit(d + 1))
        return [*(foot[:2] + (x + (x >= 0)) * outward + y * aside), mean[2]]

    def position(self, vertex: Vertex) -> list[int]:
        return self.centre(vertex[0]) if vertex[1] == CENTRE else self.rim(vertex)

    def normal(self, place: Place) -> list[float]:
        """SNOW-26."""
        normal, window = [0.0, 0.0, 64.0 * self.grid.texel], self.window(place)
        heights = {(a, b): self.field[place[0] + a, place[1] + b].height for a, b, _ in window if max(a * a, b * b) < 2}
        for d in 0, 1:
            pairs = [(2 - abs(t[1 - d]), heights[step(t, d)] - heights[t]) for t in heights if step(t, d) in heights]
            ground = sum(weight * rise for weight, rise in pairs) / max(sum(weight for weight, _ in pairs), 1)
            normal[d] = -(sum(SLOPE[near[d]] * BELL[near[1 - d]] * near[2] for near in window) >> 6) - 64 * ground
        return [x / math.hypot(*normal) for x in normal]

    def triangle(self, place: Place, direction: int) -> list[Vertex]:
        """SNOW-25."""
        s, b, moves = place, direction + 1, 0
        while moves < 4 and self.joined[s][b % 4]:
            s, b, moves = step(s, b), b - 1, moves + 1
        if moves == 4 and direction % 2 == 1:
            return []
        return [self.next(s, b), (place, CENTRE), self.next(place, direction)]


def mesh(request: Request) -> Reply:
    field = read_field(request)
    if request.integer("layer") == 1:
        field = Field((place, Texel(texel.under_height, texel.under_depth)) for place, texel in field.items())
    blanket = Blanket(field, Grid(*request.row("grid", "2I")), read_rules(request))
    vertices = [vertex for place in blanket.joined for vertex in blanket.vertices(place)]
    numbers = {vertex: number for number, vertex in enumerate(vertices)}
    corners = (corner for place in blanket.joined for d in range(4) for corner in blanket.triangle(place, d))
    origin = [0, 0, 32 * Grid(*request.row("grid", "2I")).origin]
    positions = (np.array([blanket.position(vertex) for vertex in vertices]).reshape(-1, 3) - origin) / 2**18
    normals = np.array([blanket.normal(place) for place, _ in vertices]).reshape(-1, 3)
    to_avatar = map_axes(request.integer("up"))  # From the right, it undoes itself.
    return {
        "positions": pack_floats(positions @ to_avatar + 0.0),  # Adding zero turns -0 into +0.
        "normals": pack_floats(normals @ to_avatar),
        "indices": pack_integers(numbers[corner] for corner in corners),
    }


def source_texel(grid: Grid, metres: float) -> int:
    """SNOW-33: a vertex's column or row."""
    side = 32 * grid.texel
    index, rest = divmod(round(metres * 2**18) + side * grid.size // 2, side)
    return index if rest % 2 == 0 else index - 1 if rest < side // 2 else index + 1


def ride(request: Request) -> Reply:
    grid, axes = Grid(*request.row("grid", "2I")), map_axes(request.integer("up"))
    support = zip(window_places(request), request.rows("support", "4H"))
    tags = {place: held[2 + request.integer("layer")] for place, held in support}
    motions = np.array(request.rows("motions", "24i")).reshape(-1, 2, 3, 4)[:, 0] / 65536
    positions, normals = (request.floats(name, 3) @ axes.T for name in ("positions", "normals"))
    for position, normal in zip(positions, normals):
        tag = tags.get((source_texel(grid, position[0]), source_texel(grid, position[1])), 0)
        if tag >= len(motions):
            continue
        linear = motions[tag, :, :3]
        position[:] = linear @ position + motions[tag, :, 3]
        turned = np.cross(linear[[1, 2, 0]], linear[[2, 0, 1]]) @ normal
        if turned @ turned >= 2.0**-120:
            normal[:] = turned / math.sqrt(turned @ turned)
    return {"positions": pack_floats(positions @ axes), "normals": pack_floats(normals @ axes)}
