"""Translates the reference GLSL for OpenGL, WebGPU and Direct3D, and makes the folders that the suite judges."""

import argparse
import sys
from pathlib import Path

from folders import APIS, ROOT, SHADERS, build, is_translated, passes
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
    arguments = parser.parse_args()
    try:
        if arguments.command == "build":
            build(arguments.api, arguments.folder, arguments.glslang)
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
