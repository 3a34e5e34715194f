"""A plan's skinning and weld."""

from collections.abc import Sequence

import cor
import skin
import weld
from crowd_dispatch import Dispatch, Passes, words
from numerics import chunks
from protocol import Request
from weight_runs import Run, write_runs
from weights import Influence

NORMALS, TANGENTS = 1, 2


def stored_slots(work: Dispatch, batch: Sequence[int], vertex: int) -> list[Influence]:
    """SKIN-15: a vertex's joints, each with its weight as it is stored. The last one's is never used."""
    starts, before = chunks(batch[4:36], 2)[vertex // 32]
    weights, shape, *joints = chunks(batch[36:], 4)[before + (starts % (2 << vertex % 32)).bit_count()]
    count, loose, n = shape >> 5, shape & 16, shape % 16 + 1

    def value(place: int) -> int:
        return work.value(1, place % 2**32)

    def joint(k: int) -> int:
        if loose:
            return value(joints[0] + k * count + vertex)
        return value(joints[0] + k) if n > 4 else joints[k // 2] >> k % 2 * 16 & 0xFFFF

    return [(joint(k), value(weights + k * count + vertex)) for k in range(n)]


def skin_batch(work: Dispatch, batch: Sequence[int], about_centres: bool) -> None:
    """SKIN-16, COR-29."""
    first_input, first_output, count, first_joint = batch[:4]
    _, streams, rule, start, _, *places = work.constants
    vertices = [stored_slots(work, batch, vertex) for vertex in range(count)]
    joints = 1 + max(joint for slots in vertices for joint, _ in slots)

    def rest(stream: int, width: int) -> bytes:
        first, stride = chunks(places, 2)[stream]
        return b"".join(work.load(2, 1, first + stride * (first_input + v), width) for v in range(count))

    name, width = ("bones", 64) if about_centres else ("palette", 48)
    request = Request({
        "runs": write_runs([Run(False, [slots]) for slots in vertices]),
        "meshes": b"",
        "positions": rest(0, 12),
        "normals": rest(1, 12) if streams & NORMALS else b"",
        "tangents": rest(2, 16) if streams & TANGENTS else b"",
        "offsets": rest(3, 4),
        name: work.load(3, width, start + first_joint, joints),
        "previous_" + name: b"",
        "normal_rule": words(rule),
    })
    reply = (cor.OPERATIONS["skin_sheared_runs"] if about_centres else skin.OPERATIONS["linear_runs"])(request)
    for binding, stream in enumerate(("positions", "normals", "tangents"), 4):
        work.store(binding, 16 if stream == "tangents" else 12, first_output, reply[stream])


def preskin(work: Dispatch, about_centres: bool) -> None:
    for batch in work.rows(0, "96I", 0, work.constants[0]):
        skin_batch(work, batch, about_centres)


def weld_crowd(work: Dispatch) -> None:
    """CROWD-7, CROWD-8."""
    job_count, streams = work.constants
    welded = {"positions": (2, 12)}
    if streams & NORMALS:
        welded["normals"] = 3, 12
    if streams & TANGENTS:
        welded["tangents"] = 5, 16
    for first_entry, groups, meshes, first_slot in work.rows(4, "4I", 0, job_count):
        rest = sum(members + (flags >> 4) for _, members, flags in work.rows(0, "I2H", first_entry + 1, groups))
        reply = weld.OPERATIONS["apply"](Request({
            "list": work.load(0, 8, first_entry, 1 + groups + meshes + rest),
            "slots": work.load(1, 16, first_slot, meshes),
            **dict.fromkeys(["normals", "tangents", "previous_positions"], b""),
            **{name: work.load(at, width, 0, len(work.bound[at]) // width) for name, (at, width) in welded.items()},
        }))
        for name, place in welded.items():
            work.store(*place, 0, reply[name])


PASSES: Passes = {
    "preskin_runs": lambda work: preskin(work, about_centres=False),
    "cor_preskin_runs_sheared": lambda work: preskin(work, about_centres=True),
    "weld_crowd": weld_crowd,
}
