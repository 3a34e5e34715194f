"""Checks that the suite catches each port of wrong_*.py with a small case, which cites the requirement that it breaks.

These are misreadings of the specification, which no mechanical change makes.
"""

import argparse
import sys
from fnmatch import fnmatchcase
from importlib import import_module
from pathlib import Path

from change import Problem
from mutant import Catcher, Mutant
from python_port import PythonPort
from shader_port import ShaderPort
from suite import Suite


def is_caught(catcher: Catcher, mutant: Mutant) -> bool:
    try:
        print(f"caught  {mutant.name}: {catcher.catch(mutant)} cites {mutant.requirement}", flush=True)
        return True
    except Problem as problem:
        print(f"FAILED  {mutant.name}: {problem}\n        {mutant.mistake}", flush=True)
        return False


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder, where the target `mutants` is up to date")
    parser.add_argument("--shaders", action="store_true", help="run the wrong shaders, not the wrong Python ports")
    parser.add_argument("--filter", default="*", metavar="GLOB", help="only mutants whose name or operation matches")
    options = parser.parse_args()

    modules = [import_module(file.stem) for file in sorted(Path(__file__).parent.glob("wrong_*.py"))]
    table: list[Mutant] = [m for module in modules for m in module.MUTANTS if bool(m.shader) == options.shaders]
    mutants = [m for m in table if fnmatchcase(m.name, options.filter) or fnmatchcase(m.operation, options.filter)]
    if not mutants:
        parser.error(f"no mutant matches {options.filter}")
    try:
        suite = Suite(options.build)
        with Catcher(ShaderPort(suite) if options.shaders else PythonPort(suite)) as catcher:
            caught = sum(is_caught(catcher, mutant) for mutant in mutants)
    except (Problem, OSError) as problem:
        parser.exit(2, f"mutants: {problem}\n")
    print(f"{caught} of {len(mutants)} caught")
    return 0 if caught == len(mutants) else 1


if __name__ == "__main__":
    sys.exit(main())
