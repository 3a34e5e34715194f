"""What a mutant is, how it is built, and what counts as catching it."""

import json
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[3]
PYTHON_PORT = ROOT / "conformance/ports/python"
SHADER_SOURCES = ROOT / "reference_shaders"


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


class Failure(NamedTuple):
    case: str
    message: str
    requirements: Sequence[str]


class Problem(Exception):
    """Why a mutant does not count as caught."""


def substitute(mutant: Mutant, source: Path, copy: Path) -> None:
    shutil.copytree(source, copy, ignore=shutil.ignore_patterns("__pycache__"))
    text = (copy / mutant.file).read_text(encoding="utf-8")
    if text.count(mutant.right) != 1:
        raise Problem(f"{mutant.file} holds {mutant.right!r} {text.count(mutant.right)} times, not once")
    (copy / mutant.file).write_text(text.replace(mutant.right, mutant.wrong), encoding="utf-8")


def python_port(folder: Path) -> list[str]:
    return ["--port", shlex.join([sys.executable, "-B", str(folder)])]


def stored_cases(operation: str) -> list[str]:
    """The large generated cases are left out: a porter should be shown a small one (PORT-7)."""
    goldens = ROOT / "conformance/vectors" / operation.split(".")[0] / f"{operation}.json"
    return list(json.loads(goldens.read_text(encoding="utf-8"))["cases"])


@dataclass
class Tools:
    judge: str
    spirv: Path | None = None
    glslang: str = "glslangValidator"

    def right_port(self, shaders: bool) -> list[str]:
        return ["--shaders", str(self.spirv)] if shaders else python_port(PYTHON_PORT)

    def wrong_port(self, mutant: Mutant, scratch: Path) -> list[str]:
        """Builds the mutant, and gives the judge's options for running it."""
        if not mutant.shader:
            substitute(mutant, PYTHON_PORT, scratch / "port")
            return python_port(scratch / "port")
        assert self.spirv
        substitute(mutant, SHADER_SOURCES, scratch / "glsl")
        (scratch / "spirv").mkdir()
        for module in self.spirv.glob("*.spv"):
            shutil.copy(module, scratch / "spirv")
        name = f"{mutant.shader}.comp"
        sources = [*(scratch / "glsl/passes").glob(name), *(ROOT / "conformance/ports/shaders").rglob(name)]
        if len(sources) != 1:
            raise Problem(f"{len(sources)} shaders are called {name}")
        compiled = subprocess.run([self.glslang, "-V", "--target-env", "vulkan1.1", f"-I{scratch / 'glsl'}",
                                   "-o", scratch / "spirv" / f"{mutant.shader}.spv", sources[0]],
                                  capture_output=True, text=True)
        if compiled.returncode != 0:
            raise Problem(f"it does not compile:\n{compiled.stdout}{compiled.stderr}")
        return ["--shaders", str(scratch / "spirv")]

    def failures(self, port: list[str], operations: Iterable[str], scratch: Path) -> list[Failure]:
        results = scratch / "results.json"
        command = [self.judge, "conform", *port, "--json", str(results)]
        for operation in operations:
            command += [f"--profile={operation.split('.')[0]}", *(f"--filter={id}" for id in stored_cases(operation))]
        run = subprocess.run(command, capture_output=True, text=True)
        if not results.exists():
            raise Problem(f"the judge gave no results:\n{run.stderr}")
        cases = json.loads(results.read_text(encoding="utf-8"))["cases"]
        return [Failure(c["id"], c["message"], c["requirements"]) for c in cases if c["status"] == "failed"]

    def catch(self, mutant: Mutant, scratch: Path) -> str:
        """The first case that fails the mutant and cites its requirement."""
        failures = self.failures(self.wrong_port(mutant, scratch), [mutant.operation], scratch)
        if not failures:
            raise Problem("it survived")
        for failure in failures:
            if failure.message.startswith("the port failed"):
                raise Problem(f"it must give wrong answers, but in {failure.case} {failure.message}")
        for failure in failures:
            if mutant.requirement in failure.requirements:
                return failure.case
        cited = sorted({requirement for failure in failures for requirement in failure.requirements})
        raise Problem(f"its failures cite {' '.join(cited)}, but not {mutant.requirement}")
