"""A child that answers lines with lines, under limits of processor time and memory. It needs Linux."""

import os
import resource
import select
import signal
import time
import traceback
from collections.abc import Callable

MEMORY_BYTES = 3 << 30
PATIENCE_SECONDS = 120  # for a child that neither works nor answers


class Silence(Exception):
    """The child gave no answer: it `crashed` or `hung`."""


class Process:
    def __init__(self, run: Callable[[], object], quiet: bool = True) -> None:
        """Forks, and calls `run` in the child with the pipes as its standard input and output."""
        theirs_in, self.to_child = os.pipe()
        self.from_child, theirs_out = os.pipe()
        self.pending = bytearray()
        self.pid = os.fork()
        if self.pid == 0:
            try:
                os.dup2(theirs_in, 0)
                os.dup2(theirs_out, 1)
                if quiet:
                    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
                    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
                os.closerange(3, 256)
                resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
                run()
            except Exception:
                traceback.print_exc()
            finally:
                os._exit(1)
        os.close(theirs_in)
        os.close(theirs_out)
        os.set_blocking(self.to_child, False)

    def close(self) -> None:
        os.kill(self.pid, signal.SIGKILL)
        os.waitpid(self.pid, 0)
        os.close(self.to_child)
        os.close(self.from_child)

    def seconds(self) -> float:
        """Its processor time, which a busy machine does not stretch. This is the id of clock_getcpuclockid."""
        return time.clock_gettime(~self.pid << 3 | 2)

    def exchange(self, request: bytes, limit: float) -> bytes:
        """Writes the request, and reads a line within that many seconds of the child's time."""
        unsent, searched = memoryview(request), 0
        began = latest = self.seconds()
        active = time.monotonic()
        while (end := self.pending.find(b"\n", searched)) < 0:
            searched = len(self.pending)
            readable, writable, _ = select.select([self.from_child], [self.to_child] if unsent else [], [], 0.05)
            try:
                unsent = unsent[os.write(self.to_child, unsent):] if writable else unsent
            except BrokenPipeError:
                raise Silence("crashed") from None
            if readable:
                self.pending += os.read(self.from_child, 1 << 20)
                if len(self.pending) == searched:
                    raise Silence("crashed")
            elif (now := self.seconds()) > began + limit or time.monotonic() > active + PATIENCE_SECONDS:
                raise Silence("hung")
            elif now > latest:
                latest, active = now, time.monotonic()
        line = bytes(self.pending[:end])
        del self.pending[:end + 1]
        return line
