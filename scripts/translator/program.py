"""What a translated file holds: a function file's own declarations, or all that a pass reaches."""

from pathlib import Path

from statements import Parser
from source import Refusal
from syntax import Function, Include, Node, Prototype, Struct, Type, Variable, number

# What Vulkan, WebGPU, OpenGL 4.3 and Direct3D 12 all allow, and what a pass_dispatch holds.
MAX_BUFFERS, MAX_INVOCATIONS, MAX_SHARED_BYTES, MAX_CONSTANT_BYTES = 8, 128, 16384, 64


class Program:
    def __init__(self, file: Path, root: Path) -> None:
        parsed = Parser(file, root)
        self.file, self.root, self.headers = parsed.file, root.resolve(), parsed.headers
        self.constants, self.prologue = parsed.constants, parsed.prologue
        self.workgroup = [number(side) for side in parsed.workgroup]
        self.is_pass = file.suffix == ".comp"
        self.structs = {each.name: each for each in parsed.declarations if isinstance(each, Struct)}
        self.all_declarations = parsed.declarations
        self.buffers = sorted(self.stored("buffer", parsed.declarations), key=lambda each: each.binding)
        self.declarations = [each for each in parsed.declarations if each.at.file == self.file]
        if self.is_pass:
            main = parsed.scope.get("main")
            if not isinstance(main, Function) or not self.workgroup:
                raise Refusal(f"{file}: a pass needs a main and a workgroup size")
            self.declarations = self.reached_from([main, *self.buffers, *parsed.gathered], parsed.uses)
        functions = [each for each in self.declarations if isinstance(each, Function)]
        self.written = {variable for each in functions for variable in each.writes}
        self.atomics = [place for each in functions for place in each.atomics]
        # The built-in variables that it reads, and those that it reads outside main.
        reads = {each.name: {used.name for used in self.stored("built-in", [*each.uses])} for each in functions}
        self.built_ins = {name for names in reads.values() for name in names}
        self.outside_main = {name for function, names in reads.items() if function != "main" for name in names}
        if self.is_pass:
            self.check_limits()

    @staticmethod
    def stored(storage: str, nodes: list[Node]) -> list[Variable]:
        return [each for each in nodes if isinstance(each, Variable) and each.storage == storage]

    def is_function_file(self, file: Path) -> bool:
        return file.parent == self.root / "rigcoat"

    def included_first(self) -> list[Path]:
        """The files that a function file needs, each after those that it needs itself."""
        return list(dict.fromkeys(Path(each.at.text) for each in self.all_declarations if isinstance(each, Include)))

    def reached_from(self, roots: list[Node], uses: dict[Node, set[Node]]) -> list[Node]:
        reached: set[Node] = set()
        while roots:
            node = roots.pop()
            if isinstance(node, Function) and node.body is None:
                node.at.refuse(f"{self.file.name} calls {node.name}, and does not define it")
            if node not in reached:
                reached.add(node)
                roots += uses.get(node, ())
        kept: list[Node] = []
        heading: list[str] = []
        for each in self.all_declarations:
            # What is said of a group of constants goes to the first that is kept.
            heading = each.above or heading
            if (each.function if isinstance(each, Prototype) else each) in reached:
                each.above, heading = heading, []
                kept.append(each)
            elif not isinstance(each, Variable):
                heading = [""]
        return kept

    def measure(self, type_: Type) -> tuple[int, int, bool]:
        """A type's bytes and alignment in std430, and whether it has padding."""
        if type_.base in self.structs:
            size, alignment, padded = self.measure_members(self.structs[type_.base].members)
        else:
            size, alignment, padded = 4 * type_.size, 16 if type_.size == 3 else 4 * type_.size, False
        if type_.is_array or type_.base in self.structs:
            size, padded = size + -size % alignment, padded or size % alignment != 0
        return size * (number(type_.length) if type_.length else 1), alignment, padded

    def measure_members(self, members: list[Variable]) -> tuple[int, int, bool]:
        end, widest, padded = 0, 4, False
        for member in members:
            size, alignment, inside = self.measure(member.type)
            padded = padded or inside or end % alignment != 0
            end, widest = end + -end % alignment + size, max(widest, alignment)
        return end, widest, padded

    def check_limits(self) -> None:
        for binding, buffer in enumerate(self.buffers):
            if binding >= MAX_BUFFERS:
                buffer.at.refuse(f"{self.file.name} has more than {MAX_BUFFERS} storage buffers")
            if buffer.binding != binding:
                buffer.at.refuse(f"{self.file.name} must number its buffers from 0 without a gap")
            if self.measure(buffer.type)[2]:
                buffer.at.refuse(f"{buffer.name} has padding, which HLSL would leave out")
        constant_bytes, _, padded = self.measure_members(self.constants)
        if padded:
            self.constants[0].at.refuse("the push constants have padding, which HLSL would leave out")
        shared = sum(size + -size % 16 for size, _, _ in
                     (self.measure(each.type) for each in self.stored("shared", self.declarations)))
        for amount, most, what in ((constant_bytes, MAX_CONSTANT_BYTES, "bytes of push constants"),
                                   (shared, MAX_SHARED_BYTES, "bytes of shared memory"),
                                   (self.workgroup[0] * self.workgroup[1] * self.workgroup[2], MAX_INVOCATIONS,
                                    "invocations in a workgroup")):
            if amount > most:
                raise Refusal(f"{self.file}: it has {amount} {what}, and may have only {most}")
