"""HLSL that FXC, DXC and glslang all take without warnings."""

import re
from pathlib import Path

from printer import Printer
from program import Program
from syntax import (BUILT_INS, SHIFTS, TYPES, VECTOR_COMPARISONS, Assignment, Call, Expression, Function,
                    Include, Loop, Node, Type, Variable, statements_in)

FUNCTIONS = {
    "floatBitsToInt": "asint", "floatBitsToUint": "asuint", "intBitsToFloat": "asfloat", "uintBitsToFloat": "asfloat",
    "fma": "mad", "fract": "frac", "inversesqrt": "rsqrt", "mix": "lerp", "barrier": "GroupMemoryBarrierWithGroupSync",
    "bitCount": "countbits", "findLSB": "firstbitlow", "findMSB": "firstbithigh",
    "atomicCompSwap": "InterlockedCompareExchange",
}
SEMANTICS = {"gl_GlobalInvocationID": "SV_DispatchThreadID", "gl_WorkGroupID": "SV_GroupID",
             "gl_LocalInvocationID": "SV_GroupThreadID", "gl_LocalInvocationIndex": "SV_GroupIndex"}
QUALIFIERS = {"const": "static const ", "private": "static ", "shared": "groupshared "}
# FXC warns of every signed division. These give the same, by unsigned ones.
DIVISIONS = {
    "/": ("quotient", "sign(a) * sign(b) * {0}(u{0}(abs(a)) / u{0}(abs(b)))"),
    "%": ("remainder", "sign(a) * {0}(u{0}(abs(a)) % u{0}(abs(b)))"),
}


def picks_component(place: Expression, counter: Node | None) -> bool:
    """Whether a place is a vector's component that depends on a loop's counter."""
    return (place.kind == "index" and not place.operands[0].type.is_array
            and any(each.variable is counter for each in place.operands[1].walk()))


class HLSL(Printer):
    suffixes = (".hlsli", ".hlsl")
    reserved = {*BUILT_INS.values(), *FUNCTIONS.values(), *"""
        auto catch cbuffer char compile delete dword explicit export friend groupshared indices line lineadj linear
        matrix mutable new nointerpolation operator packoffset pass payload point primitives private protected register
        sampler signed snorm string tbuffer technique texture throw triangle triangleadj try unorm vector vertices
        virtual""".split()}

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.renamed: dict[Variable, str] = {}
        # The signed divisions so far, each as its operator and its size, and the line before the first function.
        self.divisions: set[tuple[str, int]] = set()
        self.functions_start = 0
        self.everywhere, self.outside_main = program.built_ins, program.outside_main

    def element_type(self, type_: Type) -> str:
        return f"{type_.base}{type_.size}" if type_.size > 1 else self.name(type_.base)

    def reword(self, comment: str) -> str:
        comment = re.sub(r"\b[biu]?vec[234]\b", lambda match: self.element_type(TYPES[match[0]]), comment)
        return re.sub(r"\b\w+\.glsl", lambda match: match[0][:-4] + "hlsli"
                      if (self.program.root / "rigcoat" / match[0]).exists() else match[0], comment)

    def text(self) -> str:
        lines = super().text().split("\n")
        for operator, size in sorted(self.divisions):
            type_, name = self.element_type(Type("int", size)), self.division(operator, size)
            lines[self.functions_start:self.functions_start] = [
                f"#ifndef {name.upper()}", f"#define {name.upper()}",
                f"// a {operator} b, which FXC would warn of.", f"{type_} {name}({type_} a, {type_} b) {{",
                f"    return {DIVISIONS[operator][1].format(type_)};", "}", "#endif", ""]
        return "\n".join(lines)

    @staticmethod
    def division(operator: str, size: int) -> str:
        return f"rigcoat_detail_{DIVISIONS[operator][0]}{size if size > 1 else ''}"

    def node(self, node: Node) -> None:
        if isinstance(node, Function) and not self.functions_start:
            self.functions_start = len(self.lines)
        super().node(node)

    def include(self, file: Path) -> None:
        self.lines.append(f'#include "{file.stem}.hlsli"')

    def interface(self) -> None:
        program = self.program
        for buffer in program.buffers:
            kind = "RWStructuredBuffer" if buffer in program.written else "StructuredBuffer"
            self.lines.append(self.bound(buffer, f"{kind}<{self.element_type(buffer.type)}> {self.name_of(buffer)}"))
            self.comment_beside(buffer, -1)
        self.comments([""])
        self.constants()
        if "gl_WorkGroupSize" in self.everywhere:
            self.lines.append(f"static const uint3 workgroup_size = uint3({self.sides()});")
        self.lines += [f"static {self.parameter(name)};" for name in self.semantics() if name in self.outside_main]

    def bound(self, buffer: Variable, declaration: str) -> str:
        letter = "u" if buffer in self.program.written else "t"
        return f"{declaration} : register({letter}{buffer.binding});"

    def constants(self) -> None:
        if self.program.constants:
            self.braced("cbuffer Constants : register(b0)", [*self.program.constants], "};")
        if "gl_NumWorkGroups" in self.everywhere:
            self.comments(["", "// The three counts that were given to Dispatch, which HLSL cannot ask for."])
            self.braced("cbuffer Workgroups : register(b1)", [], "};", ["uint3 num_workgroups;"])
        self.comments([""])

    def sides(self) -> str:
        return ", ".join(map(str, self.program.workgroup))

    def semantics(self) -> dict[str, str]:
        return SEMANTICS

    @staticmethod
    def parameter(built_in: str) -> str:
        return f"{'uint' if 'Index' in built_in else 'uint3'} {BUILT_INS[built_in]}"

    def signature(self, function: Function) -> str:
        if function.name != "main":
            return super().signature(function)
        parameters = [f"{self.parameter(name)}{'_in' if name in self.outside_main else ''} : {semantic}"
                      for name, semantic in self.semantics().items() if name in self.everywhere]
        return f"void main({', '.join(parameters)})"

    def opening_lines(self, function: Function) -> list[str]:
        return [f"{BUILT_INS[name]} = {BUILT_INS[name]}_in;" for name in self.semantics()
                if function.name == "main" and name in self.outside_main]

    def definition(self, function: Function) -> None:
        # In FXC a loop's counter outlives its loop, so no two may have one name.
        statements = list(statements_in(function.body))
        counters = [each.start for each in statements if isinstance(each, Loop) and isinstance(each.start, Variable)]
        taken = {each.name for each in (*function.parameters, *statements)
                 if isinstance(each, Variable) and each not in counters}
        for counter in counters:
            names = (counter.name + (str(n) if n > 1 else "") for n in range(1, len(taken) + 2))
            self.renamed[counter] = next(name for name in names if name not in taken)
            taken.add(self.renamed[counter])
        if function.name == "main":
            self.lines.append(f"[numthreads({self.sides()})]")
        super().definition(function)

    def name_of(self, variable: Variable) -> str:
        if variable.storage == "built-in":
            return BUILT_INS[variable.name]
        return self.name(self.renamed.get(variable, variable.name))

    def qualifier(self, variable: Variable) -> str:
        return "precise " if variable.is_precise else QUALIFIERS.get(variable.storage, super().qualifier(variable))

    def clause(self, node: Node | None) -> str:
        if isinstance(node, Variable) and node.storage == "local" and not node.value and not node.type.is_array:
            if node.type.base in self.program.structs:  # FXC refuses to pass one that is not wholly set
                return f"{super().clause(node)} = ({self.element_type(node.type)})0"
        return super().clause(node)

    def assignment(self, node: Assignment) -> str:
        if node.value and node.operator[:-1] in DIVISIONS and node.target.type.base == "int":
            return f"{self.value(node.target)} = {self.binary(node.operator[:-1], node.target, node.value)}"
        return super().assignment(node)

    def loop(self, node: Loop) -> None:
        """FXC can only write a component whose number is known, and warns unless it is told to unroll."""
        if any(isinstance(each, Assignment) and picks_component(each.target, node.start)
               for each in statements_in(node.body)) and node.start:
            self.line("[unroll]")
        super().loop(node)

    def statement(self, node: Node) -> None:
        """An atomic operation gives its result through a last argument."""
        value = node.value if isinstance(node, (Variable, Assignment)) else None
        value = node.call if isinstance(node, Call) else value
        if value is None or not value.is_atomic:
            super().statement(node)
            return
        name = FUNCTIONS.get(value.text, value.text.replace("atomic", "Interlocked"))
        arguments = self.arguments(value.operands)
        if isinstance(node, Variable):
            self.line(self.declarator(node) + ";")
            self.line(f"{name}({arguments}, {self.name_of(node)});")
        elif isinstance(node, Assignment) or value.text in ("atomicExchange", "atomicCompSwap"):
            lines = [f"{self.element_type(value.type)} replaced;", f"{name}({arguments}, replaced);"]
            if isinstance(node, Assignment):
                lines.append(f"{self.value(node.target)} = replaced;")
            self.braced("", [], first=lines)
        else:
            self.line(f"{name}({arguments});")

    def literal(self, value: Expression) -> str:
        return value.text + "f" if value.type.base == "float" else value.text  # or it may be taken as a double

    def is_compound(self, value: Expression) -> bool:
        is_call = self.function is not None and value.text in DIVISIONS and value.type.base == "int"
        return super().is_compound(value) and not is_call

    def binary(self, operator: str, left: Expression, right: Expression) -> str:
        if self.function and operator in DIVISIONS and left.type.base == "int":
            size = max(left.type.size, right.type.size)
            self.divisions.add((operator, size))
            return f"{self.division(operator, size)}({self.arguments([left, right])})"
        if operator in SHIFTS and left.type.base == "int":
            # An unsigned count would make the shift unsigned in FXC, and DXC gives a bare literal no width.
            right = right.to(right.type.of("int"))
            if all(each.kind != "name" for each in left.walk()):
                left = Expression("construct", left.type, operands=[left])
        return super().binary(operator, left, right)

    @staticmethod
    def repeats(value: Expression) -> bool:
        return value.kind == "construct" and len(value.operands) == 1 and value.operands[0].type.size < value.type.size

    def construct(self, value: Expression) -> str:
        if self.repeats(value):
            return f"({self.element_type(value.type)}){self.whole(value.operands[0])}"
        return super().construct(value)

    def whole(self, value: Expression) -> str:
        return f"({self.value(value)})" if self.repeats(value.bare()) else super().whole(value)

    def built_in(self, value: Expression) -> str:
        if value.text in VECTOR_COMPARISONS:
            return f"({self.binary(VECTOR_COMPARISONS[value.text], *value.operands)})"
        text = f"{FUNCTIONS.get(value.text, value.text)}({self.arguments(value.operands)})"
        if value.text in ("bitCount", "findLSB", "findMSB"):
            return f"asint({text})"
        is_float_sign = value.text == "sign" and value.type.base == "float"
        return f"{self.element_type(value.type)}({text})" if is_float_sign else text


class HLSLForVulkan(HLSL):
    """A pass for glslang, which includes the function files so that they are what is judged.

    The number of workgroups borrows a semantic, which `count_workgroups` then relabels.
    """

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.everywhere = self.outside_main = set(BUILT_INS)

    def whole_pass(self) -> None:
        program = self.program
        self.comments([""])
        for file in dict.fromkeys(Path(each.at.text) for each in program.all_declarations
                                  if isinstance(each, Include) and not program.is_function_file(each.at.file)):
            if program.is_function_file(file):
                self.include(file)
        super().whole_pass()

    def own_declarations(self) -> list[Node]:
        return [each for each in self.program.declarations if not self.program.is_function_file(each.at.file)]

    def bound(self, buffer: Variable, declaration: str) -> str:
        return f"[[vk::binding({buffer.binding}, 0)]] {declaration};"

    def constants(self) -> None:
        if self.program.constants:
            self.braced("[[vk::push_constant]] cbuffer Constants", [*self.program.constants], "};")

    def semantics(self) -> dict[str, str]:
        return {name.replace("LocalInvocationID", "NumWorkGroups"): semantic for name, semantic in SEMANTICS.items()}

    def name_of(self, variable: Variable) -> str:
        if variable.name == "gl_LocalInvocationID":
            return "(global_invocation_id - workgroup_id * workgroup_size)"
        return super().name_of(variable)
