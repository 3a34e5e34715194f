"""The "Mesh" section of docs/spec/snow.md."""

import math

import numpy as np

from protocol import Reply, Request, pack_floats, pack_integers
from shelter import Grid, map_axes
from snow_field import Field, Place, Rules, Texel, match, read_field, read_rules

DIRECTIONS = (1, 0), (0, 1), (-1, 0), (0, -1)
CENTRE = -1

Vertex = tuple[Place, int]  # a texel, and the direction of a rim or CENTRE


def step(place: Place, direction: int) -> Place:
    di, dj = DIRECTIONS[direction % 4]
    return place[0] + di, place[1] + dj


class Blanket:
    """The snowy texels of a field, and how they join."""

    def __init__(self, field: Field, grid: Grid, rules: Rules) -> None:
        self.field, self.grid, self.reach = field, grid, rules.reach(grid.texel)
        snowy = [place for place, texel in field.items() if texel.height and texel.depth > rules.visible_depth]
        among = set(snowy)
        self.joined = {t: [step(t, d) in among and self.one_surface(t, d) for d in range(4)] for t in snowy}

    def one_surface(self, place: Place, direction: int) -> bool:
        return match(self.field[place].height, self.field[step(place, direction)].height, self.reach)

    def vertices(self, place: Place) -> list[Vertex]:
        return [(place, CENTRE)] + [(place, d) for d in range(4) if not self.joined[place][d]]

    def next(self, place: Place, direction: int) -> Vertex:
        return (step(place, direction), CENTRE) if self.joined[place][direction % 4] else (place, direction % 4)

    def position(self, vertex: Vertex) -> tuple[int, int, int]:
        """SNOW-24: u, v and the level, in depth units."""
        place, direction = vertex
        texel, half = self.field[place], 16 * self.grid.texel
        u, v = (half * (2 * index + 1 - self.grid.size) for index in place)
        if direction == CENTRE:
            return u, v, 32 * texel.height + texel.depth
        other = self.field[step(place, direction)] if self.one_surface(place, direction) else texel
        du, dv = DIRECTIONS[direction]
        return u + half * du, v + half * dv, 16 * (texel.height + other.height)

    def normal(self, vertex: Vertex) -> list[float]:
        """SNOW-26."""
        place, direction = vertex
        normal = [0.0, 0.0, 1.0]
        for axis in 0, 1:
            on_rim = direction in (axis, axis + 2)
            ends = (vertex, (place, CENTRE)) if on_rim else (self.next(place, axis), self.next(place, axis + 2))
            a, b = map(self.position, ends)
            normal[axis] = -(a[2] - b[2]) / (a[axis] - b[axis])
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
    normals = np.array([blanket.normal(vertex) for vertex in vertices]).reshape(-1, 3)
    to_avatar = map_axes(request.integer("up"))  # From the right, it undoes itself.
    return {
        "positions": pack_floats(positions @ to_avatar + 0.0),  # Adding zero turns -0 into +0.
        "normals": pack_floats(normals @ to_avatar),
        "indices": pack_integers(numbers[corner] for corner in corners),
    }
