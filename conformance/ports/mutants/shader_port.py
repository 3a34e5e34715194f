"""Runs the Vulkan port with changes in its GLSL. A mutant may hang or write anywhere, so it never meets a GPU."""

import ctypes
import json
import os
import re
import shutil
import subprocess
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache
from itertools import groupby, takewhile
from pathlib import Path
from tempfile import TemporaryDirectory

from change import ROOT, TOP, Change, Problem, apply_changes, digest, profiles_in
from glsl_edits import glsl_edits
from process import Process, Silence
from suite import Ask, Case, Invalid, Notes, Port, Suite, Trial

FOLDER = ROOT / "reference_shaders"
SOURCES = ("rigcoat", "passes")
SOFTWARE_DEVICES = ("llvmpipe", "swiftshader")
# lavapipe compiles sooner without optimising and with narrow vectors, which also leave a missing barrier less cover.
SETTINGS = {"GALLIVM_PERF": "nopt", "LP_NATIVE_VECTOR_WIDTH": "128", "LP_NUM_THREADS": "0",
            "MESA_SHADER_CACHE_MAX_SIZE": "256M", "RIGCOAT_VALIDATE": "0"}
COMPILE_SECONDS = 8  # what the driver may take over each module, the first time that it is used


@contextmanager
def watching(folder: Path) -> Iterator[int]:
    """A descriptor that names the files which are opened in the folder."""
    libc, in_open = ctypes.CDLL(None), 0x20
    watch = libc.inotify_init1(os.O_NONBLOCK)
    if watch < 0 or libc.inotify_add_watch(watch, bytes(folder), in_open) < 0:
        raise Problem(f"cannot watch {folder}")
    try:
        yield watch
    finally:
        os.close(watch)


def opened(watch: int) -> list[str]:
    with suppress(BlockingIOError):
        return [name.decode() for name in re.findall(rb"[\w.]+\.spv", os.read(watch, 1 << 16))]
    return []


def included(file: Path) -> set[Path]:
    """The file and all that it takes in."""
    files = {file}
    for name in re.findall(r'^#include "(.+)"', file.read_text(encoding="utf-8"), re.MULTILINE):
        files |= included((file.parent / name if (file.parent / name).exists() else FOLDER / name).resolve())
    return files


def built_modules(build: Path) -> dict[str, Path]:
    """The source of each SPIR-V file that the build has made."""
    targets = json.loads((build / "meson-info/intro-targets.json").read_text(encoding="utf-8"))
    made = [(Path(target["filename"][0]), target["target_sources"]) for target in targets if target["filename"]]
    return {file.name: Path(sources[0]["sources"][0]).resolve() for file, sources in made
            if file.suffix == ".spv" and file.parent == build / FOLDER.name and file.exists()}


class ShaderPort(Port):
    language, folder = "glsl", FOLDER

    def __init__(self, suite: Suite, device: str = SOFTWARE_DEVICES[0]) -> None:
        super().__init__(suite, sorted(file for part in SOURCES for file in (FOLDER / part).iterdir()), glsl_edits)
        self.program = suite.build / "conformance/rigcoat-vulkan"
        if not self.program.exists():
            raise Problem(f"{self.program} is missing")
        self.device = device
        self.environment = os.environ | SETTINGS | {"MESA_SHADER_CACHE_DIR": str(suite.notes / "mesa")}
        self.modules = built_modules(suite.build)
        self.includes = {name: included(source) for name, source in self.modules.items()}
        self.right = {name: (suite.build / FOLDER.name / name).read_bytes() for name in self.modules}
        self.host = digest(self.program.read_bytes(), device, str(SETTINGS))
        self.notes = Notes(suite.notes, "glsl")
        self.scratch = TemporaryDirectory(prefix="rigcoat-mutants-")
        self.copy = Path(self.scratch.name, "glsl")
        for part in SOURCES:
            shutil.copytree(FOLDER / part, self.copy / part)
        self.survey = cache(self.make_survey)
        self.compiled = cache(self.compile)
        self.optimised = cache(self.optimise)

    def start(self, folder: str) -> Process:
        command = [str(self.program), self.device, folder, ""]
        port = Process(lambda: os.execve(self.program, command, self.environment))
        with suppress(Silence):
            if self.device.encode() in port.exchange(b"", 10).lower():
                return port
        port.close()
        raise Problem(f"the Vulkan port does not start on {self.device}, and mutants run on no other kind of device")

    def trace(self, cases: Sequence[Case]) -> list[tuple[float, str, list[str]]]:
        """Runs one operation's cases. The port opens a module once, so each is put down for all that follow."""
        notes, needs = [], []
        with TemporaryDirectory(dir=self.scratch.name) as folder:
            for name, words in self.right.items():
                Path(folder, name).write_bytes(words)
            with watching(Path(folder)) as watch, closing(self.start(folder)) as port:
                for case in cases:
                    trial = self.suite.first_trial(port, case)
                    needs += opened(watch)
                    notes.append((trial.seconds, trial.reply, list(needs)))
        return notes

    def make_survey(self, profile: str) -> list[Trial]:
        def stamp(cases: Sequence[Case], modules: Sequence[str]) -> str:
            return digest(self.host, *(case.stamp for case in cases), *(self.right.get(m, b"") for m in modules))

        trials = []
        for operation, some in groupby((c for c in self.suite.cases(profile) if c.for_shaders), lambda c: c.operation):
            cases, note = list(some), self.notes.get(operation)
            if not note or note["stamp"] != stamp(cases, note["cases"][-1][2]):
                traced = self.trace(cases)
                note = self.notes[operation] = {"stamp": stamp(cases, traced[-1][2]), "cases": traced}
                self.notes.save()
            for case, (seconds, reply, modules) in zip(cases, note["cases"]):
                trials.append(Trial(case, seconds, reply, tuple(modules)))
        return trials

    def affected(self, change: Change, modules: Sequence[str]) -> list[str]:
        """The compiler leaves out a function that is never called, and names the others."""
        mark = b"" if change.edit.function in (TOP, "main") else f"{change.edit.function}(".encode()
        return [name for name in modules if change.file in self.includes[name] and mark in self.right[name]]

    def cost(self, change: Change, trial: Trial) -> tuple[int, str]:
        """Compiling outweighs running."""
        modules = self.affected(change, trial.modules)
        return sum(len(self.right[name]) for name in modules), " ".join(modules)

    def trials(self, change: Change, profiles: Sequence[str]) -> list[Trial]:
        trials = [trial for profile in profiles for trial in self.survey(profile) if self.cost(change, trial)[0]]
        return sorted(trials, key=lambda trial: (self.cost(change, trial), trial.seconds))

    def quick(self, change: Change, profiles: Sequence[str], catches: Counter[str]) -> list[Trial]:
        trials = self.trials(change, profiles)
        cheapest = takewhile(lambda trial: self.cost(change, trial) == self.cost(change, trials[0]), trials)
        return sorted(cheapest, key=lambda trial: -catches[trial.case.id])

    def users(self, file: Path) -> list[str]:
        names = " ".join(name for name, files in self.includes.items() if file in files)
        return [profile for profile in self.suite.profiles if profiles_in(names, [profile])]

    def compile(self, module: str, changes: tuple[Change, ...]) -> bytes:
        def copied(file: Path) -> Path:
            return self.copy / file.relative_to(FOLDER) if file in self.sources else file

        files, output = {change.file for change in changes}, self.copy / "out.spv"
        for file in files:
            changed = apply_changes(self.sources[file], (change for change in changes if change.file == file))
            copied(file).write_text(changed, encoding="utf-8")
        run = subprocess.run(["glslangValidator", "-V", "--target-env", "vulkan1.1", f"-I{self.copy}", "-o", output,
                              copied(self.modules[module])], capture_output=True, text=True)
        for file in files:
            copied(file).write_text(self.sources[file], encoding="utf-8")
        if run.returncode != 0:
            raise Invalid(run.stdout)
        return output.read_bytes()

    def optimise(self, words: bytes) -> bytes:
        command = ["spirv-opt", "--strip-debug", "-O", "--compact-ids", "-", "-o", "-"]
        return subprocess.run(command, input=words, capture_output=True).stdout or words

    def is_identical(self, change: Change) -> bool:
        modules = sorted(self.affected(change, list(self.modules)), key=lambda name: len(self.right[name]))
        pairs = ((self.right[name], self.compiled(name, (change,))) for name in modules)
        return bool(modules) and all(a == b or self.optimised(a) == self.optimised(b) for a, b in pairs)

    def stamp(self, change: Change) -> str:
        return digest(self.host, self.sources[change.file])

    @contextmanager
    def running(self, changes: Sequence[Change]) -> Iterator[Ask]:
        def ask(trial: Trial) -> bytes:
            for file in (Path(folder, name) for name in trial.modules):
                some = tuple(change for change in changes if self.affected(change, [file.name]))
                if some and file.is_symlink():
                    file.unlink()
                    file.write_bytes(self.compiled(file.name, some))
            return port.exchange(trial.case.request, COMPILE_SECONDS * len(trial.modules) + 10 * trial.seconds)

        with TemporaryDirectory(dir=self.scratch.name) as folder, closing(self.start(folder)) as port:
            for name in self.modules:
                Path(folder, name).symlink_to(self.suite.build / FOLDER.name / name)
            yield ask
