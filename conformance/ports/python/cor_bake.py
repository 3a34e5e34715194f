"""docs/spec/cor.md: the bake."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from cor_offset import decode_offset, encode_canonical
from numerics import Floats, chunks, split
from protocol import Reply, Request, pack_floats, require
from skin import place
from weight_runs import read_vertices, vertex_count
from weights import ONE, RECORD, add_up, by_skeleton_joint

SIGMA = 0.1


class Part(NamedTuple):
    linear: Floats
    placed: Floats
    weights: list[Counter[int]]
    triangles: list[Sequence[int]]


def read_parts(request: Request) -> list[Part]:
    """COR-13, COR-30."""
    sizes = request.rows("parts", "3I")
    vertex_counts, index_counts, map_sizes = ([size[n] for size in sizes] for n in range(3))
    parts = []
    mapped = []  # for each part that has vertices
    joints_of_normalised = set()
    by_runs = "runs" in request.buffers
    for placement, records, words, rows, indices, skeleton in zip(
        request.floats("placement", 3, 4),
        [[]] * len(sizes) if by_runs else split(request.rows("weights", RECORD), vertex_counts),
        split(request.integers("runs"), request.integers("run_words")) if by_runs else [[]] * len(sizes),
        split(request.rows("positions", "3f"), vertex_counts),
        split(request.integers("indices"), index_counts),
        split(request.integers("skeleton", "H"), map_sizes),
    ):
        linear, positions = placement[:, :3], np.array(rows).reshape(-1, 3)
        require(len(records) + vertex_count(words) == len(rows), "size_mismatch")
        require(len(indices) % 3 == 0, "truncated")
        require(np.isfinite(placement).all(), "not_finite")
        require(determinant(linear) != 0, "invalid_option")
        require(np.isfinite(positions).all(), "not_finite")
        weights = [by_skeleton_joint(record, skeleton) for record in records]
        for slots in read_vertices(words, len(skeleton) or 65536):
            weights.append(add_up([(skeleton[joint] if skeleton else joint, q) for joint, q in slots]))
        require(all(index < len(rows) for index in indices), "index_out_of_range")
        parts.append(Part(linear, place(placement, positions), weights, chunks(indices, 3)))
        if rows:
            mapped.append(len(skeleton) > 0)
            if is_normalised(placement, positions):
                joints_of_normalised.add(frozenset(joint for vertex in weights for joint in vertex))
    one_palette = len(mapped) == 1 or request.integer("shared_palette") != 0
    require(all(mapped) or (one_palette and not any(mapped)), "invalid_option")
    require(len(joints_of_normalised) < 2, "invalid_option")
    require(sum(index_counts) > 0 or not mapped, "invalid_option")
    return parts


def is_normalised(placement: Floats, positions: Floats) -> bool:
    """COR-13."""
    low, high = positions.min(axis=0), positions.max(axis=0)
    side = (high - low).max()
    fills_box = abs(low + high).max() <= 2.0**-10 and min(abs(side - 1), abs(side - 2)) <= 2.0**-10
    return bool(fills_box and (placement == np.eye(3, 4)).all())


def determinant(matrix: Floats) -> float:
    return float(matrix[0] @ np.cross(matrix[1], matrix[2]))


@cache
def triangle_rule(order: int) -> tuple[Floats, Floats]:
    """Barycentric points and their shares of the area: Gauss-Legendre on a square that collapses onto the triangle."""
    # The nodes are the eigenvalues of the Legendre recurrence, and the weights come from its eigenvectors.
    k = np.arange(1.0, order)
    nodes, vectors = np.linalg.eigh(np.diag(k / np.sqrt(4 * k * k - 1), -1))
    a, b = (grid.ravel() for grid in np.meshgrid((nodes + 1) / 2, (nodes + 1) / 2))
    shares = np.outer(vectors[0]**2, vectors[0]**2).ravel() * 2 * (1 - a)
    return np.stack([a, (1 - a) * b, (1 - a) * (1 - b)], axis=-1), shares


class Surface:
    """COR-9: every part's triangles together."""

    def __init__(self, parts: Sequence[Part]) -> None:
        triangles = [(part, corners) for part in parts for corners in part.triangles]
        self.corners = np.array([part.placed[list(corners)] for part, corners in triangles]).reshape(-1, 3, 3)
        edges = self.corners[:, 1:] - self.corners[:, :1]
        self.areas = np.linalg.norm(np.cross(edges[:, 0], edges[:, 1]), axis=-1) / 2
        self.weights = {joint: np.zeros((len(triangles), 3)) for part in parts for w in part.weights for joint in w}
        for number, (part, corners) in enumerate(triangles):
            for corner, vertex in enumerate(corners):
                for joint, q in part.weights[vertex].items():
                    self.weights[joint][number, corner] = q / ONE

    def centre(self, weights: Counter[int]) -> Floats | None:
        """COR-8, COR-10 and COR-11."""
        moment, similar, bare = np.zeros(3), 0.0, 0.0
        for j, k in combinations(sorted(weights), 2):
            shared = self.weights[j].any(axis=-1) & self.weights[k].any(axis=-1)
            pj, pk = weights[j] / ONE, weights[k] / ONE
            # The further a weight changes across a triangle, the narrower the band of it that is similar.
            change = np.maximum(np.ptp(self.weights[j], axis=-1), np.ptp(self.weights[k], axis=-1))
            orders = np.where(shared, 8 + 8 * np.ceil(3 * change), 0)
            for order in np.unique(orders[shared]):
                (points, shares), some = triangle_rule(int(order)), orders == order
                uj, uk = (self.weights[joint][some] @ points.T for joint in (j, k))
                product = pj * pk * uj * uk * np.outer(self.areas[some], shares)
                similarity = product * np.exp(-((pj * uk - pk * uj) / SIGMA)**2)
                moment += np.einsum("tc,tcx->x", similarity @ points, self.corners[some])
                similar += similarity.sum()
                bare += product.sum()
        return moment / similar if similar > 2.0**-30 * bare else None


def bake(request: Request) -> Reply:
    parts = read_parts(request)
    surface = Surface(parts)
    distinct = {frozenset(weights.items()): weights for part in parts for weights in part.weights}
    found = {key: surface.centre(weights) for key, weights in distinct.items()}  # COR-12
    centres, offsets = [], []
    for part in parts:
        for weights, position in zip(part.weights, part.placed):
            centre = found[frozenset(weights.items())]
            offset = np.zeros(3) if centre is None else np.linalg.solve(part.linear, centre - position)  # COR-14
            centres.append(np.zeros(3) if centre is None else centre)
            offsets.append(decode_offset(encode_canonical(offset.tolist())))
    return {"centres": pack_floats(centres), "offsets": pack_floats(offsets)}
