"""Translates the reference GLSL for OpenGL, WebGPU and Direct3D, and makes the folders that the suite judges."""

import argparse
import re
import sys
from pathlib import Path

from folders import APIS, KERNELS, ROOT, SHADERS, build, is_translated, passes
from hlsl import HLSL
from opengl import OpenGL
from printer import Printer
from program import Program
from source import Refusal
from wgsl import WGSL

TARGETS: dict[str, type[Printer]] = {"hlsl": HLSL, "opengl": OpenGL, "wgsl": WGSL}


def stale_files() -> dict[Path, str | None]:
    """Each translated file that is not as it should be, with its right text, or None if it has no source."""
    wanted: dict[Path, str | None] = {path: None for folder in TARGETS for path in (SHADERS / folder).glob("*/*")}
    for file in (*sorted(SHADERS.glob("rigcoat/*.glsl")), *passes()):
        program = Program(file, SHADERS)
        for folder, printer in TARGETS.items():
            name = file.stem + printer.suffixes[program.is_pass]
            wanted[SHADERS / folder / file.parent.name / name] = printer(program).text()
    return {path: text for path, text in wanted.items() if not path.exists() or path.read_text("utf-8") != text}


def write() -> None:
    for path, text in stale_files().items():
        if text is not None:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode("utf-8"))
        elif is_translated(path):
            path.unlink()


def check() -> None:
    if names := [path.relative_to(ROOT).as_posix() for path, text in stale_files().items()
                 if text is not None or is_translated(path)]:
        raise Refusal(f"out of date: {', '.join(names)}; run scripts/shaders write")


def write_depfile(file: Path, folder: Path) -> None:
    """A folder of sources is listed too, so that a new file in it counts as a change."""
    patterns = ("scripts/translator/*.py", KERNELS, "reference_shaders/passes/*", "reference_shaders/rigcoat/*",
                "reference_shaders/hlsl/rigcoat/*")
    sources = {each for pattern in patterns for path in ROOT.glob(pattern) for each in (path, path.parent)}
    target, *rest = (re.sub(r"([ #])", r"\\\1", str(path)).replace("$", "$$") for path in (folder, *sorted(sources)))
    if file.is_file() and file.stat().st_size != 0 and not file.read_text("latin-1").startswith(f"{target}:"):
        raise FileExistsError(f"cannot write {file}: it exists, and is not from an earlier build")
    file.write_text(f"{target}: {' '.join(rest)}\n", "utf-8")


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/shaders", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("write", help="make reference_shaders/hlsl, opengl and wgsl afresh")
    commands.add_parser("check", help="fail if that would change anything")
    building = commands.add_parser("build", help="make a folder for `conform --api API --shaders FOLDER`")
    building.add_argument("folder", type=Path)
    building.add_argument("--api", choices=APIS, default="vulkan",
                          help="vulkan, the default, compiles the HLSL to SPIR-V")
    building.add_argument("--glslang", default="glslangValidator", metavar="PROGRAM")
    building.add_argument("--depfile", type=Path, metavar="FILE", help="list the sources there, for Ninja or Make")
    arguments = parser.parse_args()
    try:
        if arguments.command == "build":
            build(arguments.api, arguments.folder, arguments.glslang)
            if arguments.depfile:
                write_depfile(arguments.depfile, arguments.folder)
        elif arguments.command == "write":
            write()
        else:
            check()
    except (Refusal, OSError) as error:
        print(f"shaders: {error}", file=sys.stderr)
        return 1 if isinstance(error, Refusal) else 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
