"""GLSL for OpenGL 4.3, which has neither push constants nor #include."""

from printer import Printer
from syntax import TYPES, Type, Variable

NAMES = {type_: name for name, type_ in TYPES.items()}


class OpenGL(Printer):
    suffixes = (".glsl", ".comp")

    def element_type(self, type_: Type) -> str:
        return NAMES.get(Type(type_.base, type_.size), type_.base)

    def text(self) -> str:
        return ("#version 430\n" if self.program.is_pass else "") + super().text()

    def function_file(self) -> None:
        self.name_what_comes_first()
        super().function_file()

    def interface(self) -> None:
        program = self.program
        sides = ", ".join(f"local_size_{axis} = {side}" for axis, side in zip("xyz", program.workgroup))
        self.lines += [f"layout({sides}) in;", ""]
        for buffer in program.buffers:
            access = "" if buffer in program.written else "readonly "
            self.lines.append(f"layout(std430, binding = {buffer.binding}) {access}buffer {buffer.block} "
                              f"{{ {self.declarator(buffer)}[]; }};")
            self.comment_beside(buffer, -1)
        if program.constants:
            self.comments([""])
            self.braced("layout(std140, binding = 0) uniform Constants", [*program.constants], "};")

    def variable(self, variable: Variable) -> None:
        if variable.is_precise and not self.program.is_pass:
            self.lines += ["#if __VERSION__ >= 400", "    " * self.depth + "precise", "#endif"]
        super().variable(variable)

    def qualifier(self, variable: Variable) -> str:
        return "precise " if variable.is_precise and self.program.is_pass else super().qualifier(variable)
