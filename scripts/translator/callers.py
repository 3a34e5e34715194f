"""callers.py FOLDER: for each function file, writes an HLSL shader and a WGSL module that use all of it.

FXC says nothing of a function that is not called, and WGSL needs the functions that a file leaves to its user.
"""

import shutil
import sys
from pathlib import Path

from folders import SHADERS
from hlsl import HLSL
from program import Program
from syntax import Function, Prototype, Type
from wgsl import WGSL


def supplied(program: Program) -> list[Function]:
    return [each.function for each in program.all_declarations if isinstance(each, Prototype)]


def hlsl_caller(program: Program) -> str:
    """Every argument comes from a buffer and every result goes to one, so that no code is optimised away."""
    printer = HLSL(program)
    buffers: set[str] = set()

    def element(direction: str, type_: Type, index: str) -> str:
        name = printer.element_type(type_)
        buffers.add(f"{'RW' if direction == 'out' else ''}StructuredBuffer<{name}> {direction}_{name};")
        return f"{direction}_{name}[{index}]"

    lines = [f"{printer.signature(each)} {{ return {element('in', each.result, each.parameters[0].name)}; }}"
             for each in supplied(program)]
    lines.append("[numthreads(64, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {")
    for function in program.declarations:
        if not isinstance(function, Function) or function.name.startswith("rigcoat_detail_"):
            continue
        place = f"id.x + {len(lines)}u"
        lines.append("{")
        for n, each in enumerate(function.parameters):
            lines.append(f"{printer.declarator(each)} = {element('in', each.type, f'{place} + {n}u')};")
        call = f"{function.name}({', '.join(map(printer.name_of, function.parameters))});"
        lines.append(call if function.result.base == "void" else f"{element('out', function.result, place)} = {call}")
        lines += [f"{element('out', each.type, f'{place} + {n}u')} = {printer.name_of(each)};"
                  for n, each in enumerate(function.parameters) if each.storage != "in"]
        lines.append("}")
    return "\n".join([f'#include "{program.file.stem}.hlsli"', *sorted(buffers), *lines, "}\n"])


def wgsl_module(program: Program) -> str:
    printer = WGSL(program)
    files = [SHADERS / "wgsl/rigcoat" / f"{file.stem}.wgsl" for file in (*program.included_first(), program.file)]
    return "".join([*(file.read_text("utf-8") for file in files),
                    *(f"{printer.signature(each)} {{ return {printer.element_type(each.result)}(); }}\n"
                      for each in supplied(program))])


def main(out: Path) -> None:
    shutil.copytree(SHADERS / "hlsl/rigcoat", out, dirs_exist_ok=True)
    for file in SHADERS.glob("rigcoat/*.glsl"):
        program = Program(file, SHADERS)
        (out / f"{file.stem}.hlsl").write_text(hlsl_caller(program), encoding="utf-8")
        (out / f"{file.stem}.wgsl").write_text(wgsl_module(program), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
