"""A mistake that was written by hand, and what counts as catching it."""

import json
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from change import ROOT, TOP, Change, Edit, Problem
from hunt import first_failure
from suite import Port, Trial

PATIENT_SECONDS = 2


class Mutant(NamedTuple):
    """A right port with one mistake in it."""

    name: str
    operation: str  # whose stored cases must catch it
    requirement: str  # which a failing case must cite
    mistake: str
    file: str  # under the Python port's folder, or under reference_shaders/
    right: str  # text that the file holds exactly once
    wrong: str
    shader: str = ""  # for GLSL, the compute shader that the operation runs


def as_change(mutant: Mutant, port: Port) -> Change:
    file = port.folder / mutant.file
    source = port.sources.get(file, "")
    if source.count(mutant.right) != 1:
        raise Problem(f"{mutant.file} holds {mutant.right!r} {source.count(mutant.right)} times, not once")
    start = source.index(mutant.right)
    return Change(mutant.name, file, Edit("by hand", TOP, 0, start, start + len(mutant.right), mutant.wrong), "")


def stored_cases(operation: str) -> list[str]:
    """The large generated cases are left out: a porter should be shown a small one (PORT-7)."""
    goldens = Path(ROOT, "conformance/vectors", operation.split(".")[0], f"{operation}.json")
    return list(json.loads(goldens.read_text(encoding="utf-8"))["cases"])


class Catcher(ExitStack):
    def __init__(self, port: Port) -> None:
        super().__init__()
        self.port = port
        self.ask_right = self.enter_context(port.running([]))

    def catch(self, mutant: Mutant) -> str:
        """A stored case that cites the mutant's requirement, fails it, and passes the unchanged port."""
        suite, stored = self.port.suite, stored_cases(mutant.operation)
        cases = [case for case in suite.cases(mutant.operation.split(".")[0])
                 if case.id in stored and mutant.requirement in case.requirements
                 and (case.for_shaders or not mutant.shader)]
        modules = (f"{mutant.shader}.spv",) if mutant.shader else ()
        trials = [Trial(case, PATIENT_SECONDS, "", modules) for case in sorted(cases, key=lambda c: len(c.request))]
        passed, verdict = first_failure(self.port, [as_change(mutant, self.port)], trials)
        if not verdict:
            raise Problem(f"it survived the {len(cases)} stored cases that cite {mutant.requirement}")
        if verdict.outcome != "wrong":
            raise Problem(f"it must give wrong answers, but was found {verdict.outcome} {verdict.case}")
        if fault := suite.fault(trials[passed].case, self.ask_right(trials[passed])):
            raise Problem(f"the unchanged port fails {verdict.case}: {fault}")
        return verdict.case
