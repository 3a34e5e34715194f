"""Checks that the suite catches each deliberately wrong port, and points at the requirement that it breaks."""

import argparse
import sys
from collections.abc import Sequence
from fnmatch import fnmatchcase
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from mutant import Mutant, Problem, Tools


def check_right_port(tools: Tools, mutants: Sequence[Mutant], shaders: bool) -> None:
    """If the port failed without a mistake in it, every mutant would seem caught."""
    with TemporaryDirectory() as scratch:
        failures = tools.failures(tools.right_port(shaders), {mutant.operation for mutant in mutants}, Path(scratch))
    if failures:
        raise Problem(f"the unchanged port fails {failures[0].case}: {failures[0].message}")


def is_caught(tools: Tools, mutant: Mutant) -> bool:
    with TemporaryDirectory() as scratch:
        try:
            print(f"caught  {mutant.name}: {tools.catch(mutant, Path(scratch))} cites {mutant.requirement}", flush=True)
            return True
        except Problem as problem:
            print(f"FAILED  {mutant.name}: {problem}\n        {mutant.mistake}", flush=True)
            return False


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 conformance/ports/mutants", description=__doc__)
    parser.add_argument("judge", help="the rigcoat program")
    parser.add_argument("--spirv", type=Path, metavar="DIR",
                        help="run the wrong shaders instead of the wrong Python ports; DIR holds the right ones")
    parser.add_argument("--glslang", default="glslangValidator", metavar="PROGRAM", help="compiles the wrong shaders")
    parser.add_argument("--filter", default="*", metavar="GLOB", help="only mutants whose name or operation matches")
    options = parser.parse_args()

    shaders = options.spirv is not None
    modules = [import_module(file.stem) for file in sorted(Path(__file__).parent.glob("wrong_*.py"))]
    table: list[Mutant] = [m for module in modules for m in module.MUTANTS if bool(m.shader) == shaders]
    mutants = [m for m in table if fnmatchcase(m.name, options.filter) or fnmatchcase(m.operation, options.filter)]
    if not mutants:
        parser.error(f"no mutant matches {options.filter}")
    tools = Tools(options.judge, options.spirv, options.glslang)
    try:
        check_right_port(tools, mutants, shaders)
        caught = sum(is_caught(tools, mutant) for mutant in mutants)
    except (Problem, OSError) as problem:
        parser.exit(2, f"mutants: {problem}\n")
    print(f"{caught} of {len(mutants)} caught")
    return 0 if caught == len(mutants) else 1


if __name__ == "__main__":
    sys.exit(main())
