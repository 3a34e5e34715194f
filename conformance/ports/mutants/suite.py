"""The suite's cases and its verdicts, from judge/referee.cpp, and what both mutated ports have in common."""

import json
import math
import os
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from change import Change, Edit, Problem, digest, name_edits
from process import Process, Silence


@dataclass(frozen=True)
class Case:
    id: str
    stamp: str  # changes with its request or its golden
    for_shaders: bool
    requirements: tuple[str, ...]
    request: bytes = field(compare=False, repr=False)

    @property
    def operation(self) -> str:
        return self.id.split("/")[0]


class Trial(NamedTuple):
    """A case, and what the unchanged port did with it."""

    case: Case
    seconds: float
    reply: str  # its digest
    modules: tuple[str, ...] = ()  # the SPIR-V files that it may run


class Suite:
    def __init__(self, build: Path) -> None:
        self.build, self.notes = build.resolve(), build.resolve() / "mutation"
        program = self.build / "conformance/ports/mutants/rigcoat-referee"
        if not program.exists():
            raise Problem(f"{program} is missing; `./run mutate` builds it")
        self.notes.mkdir(exist_ok=True)
        self.referee = Process(lambda: os.execv(program, [str(program)]), quiet=False)
        self.profiles = self.ask(b"").split()
        self.listed: dict[str, list[Case]] = {}

    def ask(self, line: bytes) -> str:
        try:
            return self.referee.exchange(line, math.inf).decode()
        except Silence as silence:
            raise Problem(f"the referee {silence}") from None

    def cases(self, profile: str) -> list[Case]:
        if profile not in self.listed:
            cases = self.listed[profile] = []
            while line := self.ask(b"" if cases else f"{profile}\n".encode()):
                golden, scope, cited, request = line.split(" ", 3)
                cases.append(Case(request[:request.index(" ")], digest(golden, request), scope == "shaders",
                                  tuple(cited.split(",")), f"{request}\n".encode()))
        return self.listed[profile]

    def fault(self, case: Case, reply: bytes) -> str:
        """Empty if the judge allows the reply."""
        return self.ask(reply + b"\n") if reply.startswith(f"{case.id} ".encode()) else "it is no reply"

    def first_trial(self, port: Process, case: Case) -> Trial:
        """If the port failed with no mistake in it, every mutant would seem caught."""
        began = port.seconds()
        try:
            reply = port.exchange(case.request, 120)
        except Silence as silence:
            raise Problem(f"the unchanged port {silence} in {case.id}") from None
        trial = Trial(case, port.seconds() - began, digest(reply))
        if fault := self.fault(case, reply):
            raise Problem(f"the unchanged port fails {case.id}: {fault}")
        return trial


class Notes(dict[str, Any]):
    """What is remembered between runs."""

    def __init__(self, folder: Path, name: str) -> None:
        self.file = folder / f"{name}.json"
        super().__init__(json.loads(self.file.read_text(encoding="utf-8")) if self.file.exists() else {})

    def save(self) -> None:
        fresh = self.file.with_suffix(f".{os.getpid()}")
        fresh.write_text(json.dumps(self), encoding="utf-8")
        fresh.replace(self.file)


class Invalid(Exception):
    """The changed source does not compile."""


Ask = Callable[[Trial], bytes]  # gives the reply, or raises Silence or Invalid


class Port(ABC):
    """A right port that can be run with changes in it."""

    language: str
    folder: Path

    def __init__(self, suite: Suite, files: Sequence[Path], find_edits: Callable[[str], Iterator[Edit]]) -> None:
        self.suite = suite
        self.sources = {file: file.read_text(encoding="utf-8") for file in files}
        self.find_edits = find_edits

    def changes(self, file: Path) -> list[Change]:
        return name_edits(file, self.sources[file], self.find_edits(self.sources[file]))

    @abstractmethod
    def trials(self, change: Change, profiles: Sequence[str]) -> list[Trial]:
        """The cases of these profiles that could notice the change, cheapest first."""

    @abstractmethod
    def quick(self, change: Change, profiles: Sequence[str], catches: Counter[str]) -> list[Trial]:
        """Those of them that are worth a run of their own, given how many each has caught in the same function."""

    @abstractmethod
    def users(self, file: Path) -> list[str]:
        """The profiles whose code takes in the file."""

    @abstractmethod
    def running(self, changes: Sequence[Change]) -> AbstractContextManager[Ask]:
        """Starts the port with these changes in it."""

    def is_identical(self, change: Change) -> bool:
        """Whether the compiler shows that the change does nothing. May raise Invalid."""
        return False

    def stamp(self, change: Change) -> str:
        """Changes when a mutant that passed a case might no longer pass it."""
        return digest(self.sources[change.file])
