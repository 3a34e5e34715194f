"""Keeps the HLSL functions in step with the GLSL, and builds the suite's shaders from them."""

import argparse
import sys
from pathlib import Path

from passes import compile_pass, foreign_files
from translate import Refusal, translate_functions

ROOT = Path(__file__).resolve().parents[2]
SHADERS = ROOT / "reference_shaders"
FUNCTIONS = SHADERS / "hlsl/rigcoat"


def stale_files() -> dict[Path, str | None]:
    """Each .hlsli file that is not as it should be, with its right text, or None if it has no GLSL."""
    wanted: dict[Path, str | None] = dict.fromkeys(FUNCTIONS.glob("*.hlsli"))
    for file in sorted((SHADERS / "rigcoat").glob("*.glsl")):
        wanted[FUNCTIONS / f"{file.stem}.hlsli"] = translate_functions(file)
    return {path: text for path, text in wanted.items() if not path.exists() or path.read_text("utf-8") != text}


def write() -> None:
    for path, text in stale_files().items():
        if text is None:
            path.unlink()
        else:
            path.write_bytes(text.encode("utf-8"))


def check() -> None:
    names = [path.name for path in stale_files()]
    if names:
        raise Refusal(f"out of date: {', '.join(names)}; run scripts/hlsl write")


def build(out: Path, glslang: str) -> None:
    files = sorted([*SHADERS.glob("passes/*.comp"), *SHADERS.glob("passes/*.vert"),
                    *ROOT.glob("conformance/ports/shaders/*/*.comp")])
    if foreign := foreign_files(files, SHADERS, out):
        raise FileExistsError(f"cannot write {foreign[0]}: it exists, and is not from an earlier build")
    out.mkdir(parents=True, exist_ok=True)
    for file in files:
        compile_pass(file, SHADERS, out, glslang)


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/hlsl", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("write", help="translate reference_shaders/rigcoat into reference_shaders/hlsl/rigcoat")
    commands.add_parser("check", help="fail if that would change anything")
    building = commands.add_parser("build", help="make a folder for `conform --shaders` from the .hlsli files")
    building.add_argument("folder", type=Path)
    building.add_argument("--glslang", default="glslangValidator", metavar="PROGRAM")
    arguments = parser.parse_args()
    try:
        if arguments.command == "build":
            build(arguments.folder, arguments.glslang)
        elif arguments.command == "write":
            write()
        else:
            check()
    except (Refusal, OSError) as error:
        print(f"hlsl: {error}", file=sys.stderr)
        return 1 if isinstance(error, Refusal) else 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
