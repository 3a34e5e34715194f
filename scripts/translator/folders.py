"""Makes a folder with every shader that the suite runs on one API: the passes, and the suite's own kernels."""

import re
import subprocess
import tempfile
from array import array
from pathlib import Path

from hlsl import HLSL, HLSLForVulkan
from opengl import OpenGL
from printer import BANNER, Printer
from program import Program
from source import Refusal
from wgsl import WGSL

ROOT = Path(__file__).resolve().parents[2]
SHADERS = ROOT / "reference_shaders"
KERNELS = "conformance/ports/shaders/*/*.comp"
APIS: dict[str, type[Printer]] = {"vulkan": HLSLForVulkan, "opengl": OpenGL, "webgpu": WGSL, "d3d12": HLSL}
# How the HLSL that release 1.0 built begins.
EARLIER_BANNERS = ("static uint3 gl_GlobalInvocationID", "static int gl_VertexIndex")


def passes() -> list[Path]:
    return sorted(SHADERS.glob("passes/*.comp"))


def is_translated(file: Path) -> bool:
    return file.is_file() and file.read_text("latin-1").removeprefix("#version 430\n").startswith(
        (BANNER, *EARLIER_BANNERS))


def with_includes(text: str, seen: set[str]) -> str:
    """HLSL with the committed function files in place of its includes."""

    def included(match: re.Match[str]) -> str:
        if match[1] in seen:
            return ""
        seen.add(match[1])
        return with_includes((SHADERS / "hlsl/rigcoat" / match[1]).read_text("utf-8"), seen)

    return re.sub(r'^#include "(.*)"\n', included, text, flags=re.M)


def count_workgroups(module: bytes) -> bytes:
    """Turns the LocalInvocationId built-in into NumWorkgroups."""
    op_decorate, built_in, local_invocation_id, num_workgroups = 71, 11, 27, 24
    words = array("I", module)
    at = 5
    while at < len(words):
        if words[at] == 4 << 16 | op_decorate and (words[at + 2], words[at + 3]) == (built_in, local_invocation_id):
            words[at + 3] = num_workgroups
        at += words[at] >> 16
    return words.tobytes()


def compile_spirv(glslang: str, source: Path, name: str, *options: str) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        module = Path(folder) / "module.spv"
        compiled = subprocess.run([glslang, "--quiet", "-V", "--target-env", "vulkan1.1", *options, "-o", module,
                                   source], capture_output=True, text=True, check=False)
        if compiled.returncode != 0 or "WARNING" in compiled.stdout:
            raise Refusal(f"{name} does not compile cleanly:\n{compiled.stdout}{compiled.stderr}")
        return module.read_bytes()


def spirv_from(sources: dict[str, bytes], glslang: str) -> dict[str, bytes]:
    """The hardware raster is not translated, so its modules come from the GLSL."""
    modules = {f"{file.name}.spv": compile_spirv(glslang, file, file.name) for file in SHADERS.glob("passes/*.vert")}
    with tempfile.TemporaryDirectory() as folder:
        for name, text in sources.items():
            file = Path(folder) / name
            file.write_bytes(text)
            modules[f"{file.stem}.spv"] = count_workgroups(
                compile_spirv(glslang, file, name, "-D", "-S", "comp", "-e", "main"))
    return modules


def check_replaceable(names: list[str], out: Path, suffix: str) -> None:
    """Only what an earlier build wrote may be replaced. A module is vouched for by its source."""
    for path in (out / name for name in names):
        source = path.with_suffix(suffix)
        if path.name.endswith(".vert.spv"):
            source = out / f"shelter_layers_resolve{suffix}"
        if path.exists() and path.stat().st_size != 0 and not is_translated(source):
            raise FileExistsError(f"cannot write {path}: it exists, and is not from an earlier build")


def build(api: str, out: Path, glslang: str) -> None:
    """Each file stands alone. Nothing is written unless all can be."""
    printer = APIS[api]
    suffix = printer.suffixes[1]
    sources = [*passes(), *sorted(ROOT.glob(KERNELS))]
    names = [file.stem + suffix for file in sources]
    if api == "vulkan":
        names += [*(f"{file.stem}.spv" for file in sources), *(f"{p.name}.spv" for p in SHADERS.glob("passes/*.vert"))]
    check_replaceable(names, out, suffix)
    files = {file.stem + suffix: with_includes(printer(Program(file, SHADERS)).text(), set()).encode("utf-8")
             for file in sources}
    if api == "vulkan":
        files |= spirv_from(files, glslang)
    out.mkdir(parents=True, exist_ok=True)
    for name, contents in files.items():
        (out / name).write_bytes(contents)
