"""Runs the Python port with changes in it. Each run is a fork of this process, which has numpy and the code ready."""

import ast
import builtins
import mmap
import re
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import cache
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from itertools import accumulate
from pathlib import Path
from types import CodeType, ModuleType

import slips
from change import ROOT, TOP, Change, apply_changes, digest, profiles_in
from process import Process, Silence
from python_edits import python_edits
from suite import Ask, Case, Invalid, Notes, Port, Suite, Trial

FOLDER = ROOT / "conformance/ports/python"
NOT_OF_A_PROFILE = {"__main__.py", "protocol.py"}
QUICK_SECONDS = 0.15
SMALL_REQUEST_BYTES = 1 << 15  # the larger cases are not even traced until a mutant has passed the quick ones


class Importer(MetaPathFinder, Loader):
    def __init__(self, modules: Mapping[str, CodeType]) -> None:
        self.modules = modules

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in self.modules else None

    def exec_module(self, module: ModuleType) -> None:
        exec(self.modules[module.__name__], vars(module))


def serve(modules: Mapping[str, CodeType], probes: mmap.mmap | None = None) -> None:
    """Becomes the port."""
    def requests() -> Iterator[str]:
        for line in open(0, encoding="ascii"):
            # What one case left in a cache would hide from the next the lines that it depends on.
            for module in modules.keys() & sys.modules.keys() if probes else ():
                for value in vars(sys.modules[module]).values():
                    getattr(value, "cache_clear", int)()
            yield line

    vars(builtins).update(narrowed=slips.narrowed, toward_zero=slips.toward_zero, _reached=probes)
    vars(sys).update(stdin=requests(), stdout=open(1, "w", encoding="ascii"), argv=[str(FOLDER)])
    for name in modules:
        sys.modules.pop(name, None)
    sys.meta_path.insert(0, Importer(modules))
    exec(modules["__main__"], {"__name__": "__main__"})


def with_probes(source: str, first: int) -> ast.Module:
    """Each statement of a function first sets the byte `_reached[first + its line]`."""
    tree = ast.parse(source)
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    for node in {node for function in functions for node in ast.walk(function)}:
        for block in (getattr(node, name, None) for name in ("body", "orelse")):
            if isinstance(block, list):
                block[:] = [s for old in block for s in (*ast.parse(f"_reached[{first + old.lineno}] = 1").body, old)]
    return tree


class PythonPort(Port):
    language, folder = "python", FOLDER

    def __init__(self, suite: Suite) -> None:
        self.everything = {file: file.read_text(encoding="utf-8") for file in sorted(FOLDER.glob("*.py"))}
        super().__init__(suite, [file for file in self.everything if file.name not in NOT_OF_A_PROFILE], python_edits)
        self.code = {file.stem: compile(source, file, "exec") for file, source in self.everything.items()}
        self.stamps = {file.name: digest(source) for file, source in self.everything.items()}
        self.notes = Notes(suite.notes, "python")
        self.survey = cache(self.make_survey)

    def trace(self, cases: Sequence[Case]) -> None:
        """Notes the lines that each case reaches, unless that is known for the code as it stands."""
        def is_known(id: str, stamp: str) -> bool:
            note = self.notes.get(id, {"stamp": None})
            return note["stamp"] == stamp and all(self.stamps.get(f) == s for f, (s, _) in note["files"].items())

        cases = [case for case in cases if not is_known(case.id, case.stamp)]
        if not cases:
            return
        firsts = [0, *accumulate(source.count("\n") + 2 for source in self.everything.values())]
        probes = mmap.mmap(-1, firsts[-1])
        code = {file.stem: compile(with_probes(source, first), file, "exec")
                for (file, source), first in zip(self.everything.items(), firsts)}
        with closing(Process(lambda: serve(code, probes), quiet=False)) as port:
            port.exchange(b"", 60)
            at_import = probes[:]
            for case in cases:
                probes[:] = at_import
                trial, files = self.suite.first_trial(port, case), {}
                for file, first, end in zip(self.everything, firsts, firsts[1:]):
                    if lines := sum(1 << hit.start() for hit in re.finditer(b"\1", probes[first:end])):
                        files[file.name] = self.stamps[file.name], f"{lines:x}"
                self.notes[case.id] = {"stamp": case.stamp, "trial": trial[1:3], "files": files}
        self.notes.save()

    def make_survey(self, profile: str, small: bool) -> list[tuple[Trial, dict[str, int]]]:
        """Each case, with a mask of the lines that it reaches in each file."""
        cases = [case for case in self.suite.cases(profile) if not small or len(case.request) < SMALL_REQUEST_BYTES]
        self.trace(cases)
        notes = [(case, self.notes[case.id]) for case in cases]
        return [(Trial(case, *note["trial"]), {name: int(lines, 16) for name, (_, lines) in note["files"].items()})
                for case, note in notes]

    def trials(self, change: Change, profiles: Sequence[str], small: bool = False) -> list[Trial]:
        line = self.sources[change.file].split("\n")[change.edit.line - 1]
        everywhere = change.edit.function == TOP or line.lstrip().startswith("def ")
        own = profiles_in(change.file.stem, profiles)[:1]

        def reaches(profile: str, lines: int) -> bool:
            return bool(lines or profile in own) if everywhere else bool(lines >> change.edit.line & 1)

        return sorted((trial for profile in profiles for trial, files in self.survey(profile, small)
                       if reaches(profile, files.get(change.file.name, 0))), key=lambda trial: trial.seconds)

    def quick(self, change: Change, profiles: Sequence[str], catches: Counter[str]) -> list[Trial]:
        trials = sorted(self.trials(change, profiles, small=True), key=lambda trial: -catches[trial.case.id])
        return trials[:sum(total < QUICK_SECONDS for total in accumulate(trial.seconds for trial in trials))]

    def users(self, file: Path) -> list[str]:
        names = [file.stem]
        for name in names:
            imports = re.compile(rf"^(from|import) {name}\b", re.MULTILINE)
            names += [f.stem for f, source in self.sources.items() if f.stem not in names and imports.search(source)]
        return [profile for profile in self.suite.profiles if profiles_in(" ".join(names), [profile])]

    @contextmanager
    def running(self, changes: Sequence[Change]) -> Iterator[Ask]:
        code = dict(self.code)
        for file in {change.file for change in changes}:
            try:
                changed = apply_changes(self.sources[file], (change for change in changes if change.file == file))
                code[file.stem] = compile(changed, file, "exec")
            except SyntaxError as error:
                raise Invalid(str(error)) from None
        with closing(Process(lambda: serve(code))) as port:
            try:
                port.exchange(b"", 2)
            except Silence:
                raise Invalid("it does not start") from None
            yield lambda trial: port.exchange(trial.case.request, 0.5 + 10 * trial.seconds)
