"""docs/spec/crowd.md: a back end that runs plans one command at a time, and so needs no barriers."""

from collections.abc import Iterator
from itertools import islice

import crowd_bodies
import crowd_weather
from crowd_dispatch import Dispatch
from protocol import Operations, Reply, Request

UPLOAD, CLEAR, COPY, DISPATCH = range(4)
PASSES = crowd_bodies.PASSES | crowd_weather.PASSES


class Story:
    """CROWD-9. Each input is taken from in turn."""

    def __init__(self, request: Request) -> None:
        self.made = iter(request.rows("made", "2I"))
        self.commands = iter(request.rows("commands", "6I"))
        self.data = iter(request.buffers["data"])
        self.passes = iter(request.buffers["passes"].decode().split("\0"))
        self.bindings = iter(request.rows("bindings", "3I"))
        self.freed = iter(request.integers("freed"))
        self.reads = iter(request.rows("reads", "4I"))
        self.buffers: dict[int, bytearray] = {}
        self.begun: dict[int, Dispatch] = {}

    def take(self, size: int) -> bytes:
        return bytes(islice(self.data, size))

    def transfer(self, kind: int, to: int, offset: int, size: int, source: int, start: int) -> None:
        """CROWD-2."""
        if kind == UPLOAD:
            self.buffers[to][offset:offset + size] = self.take(size)
        elif kind == CLEAR:
            self.buffers[to][offset:offset + size] = bytes(size)
        elif kind == COPY:
            self.buffers[to][offset:offset + size] = self.buffers[source][start:start + size]

    def dispatch(self, bindings: int, constants: int, *workgroups: int) -> None:
        """CROWD-3. The passes that snow's last ones follow have nothing to do (CROWD-4)."""
        name = next(self.passes)
        numbers = [buffer for buffer, _, _ in islice(self.bindings, bindings)]
        work = Dispatch([self.buffers[number] for number in numbers], self.take(constants), workgroups)
        if name == "snow_mesh_count":
            self.begun[numbers[0]] = work
        elif name == "snow_mesh_write":
            crowd_weather.build_meshes(self.begun[numbers[0]], work)
        elif name not in ("snow_cap", "snow_carry"):
            PASSES[name](work)

    def run(self, made: int, commands: int, freed: int, reads: int) -> Iterator[tuple[int, bytes]]:
        """One plan. Gives what is read after it, each with whether it is floats."""
        for buffer, size in islice(self.made, made):
            self.buffers[buffer] = bytearray(b"\xcd" * size)  # Any bytes will do (CROWD-1).
        for kind, *fields in islice(self.commands, commands):
            if kind == DISPATCH:
                self.dispatch(*fields)
            else:
                self.transfer(kind, *fields)
        for buffer in islice(self.freed, freed):
            del self.buffers[buffer]
        for buffer, offset, size, floats in islice(self.reads, reads):
            yield floats, bytes(self.buffers[buffer][offset:offset + size])


def play(request: Request) -> Reply:
    story, reply = Story(request), {"words": b"", "floats": b""}
    for counts in request.rows("plans", "4I"):
        for floats, data in story.run(*counts):
            reply["floats" if floats else "words"] += data
    return reply


OPERATIONS: Operations = dict.fromkeys(["transfers", "weld", "bodies", "cor_bodies", "weather"], play)
