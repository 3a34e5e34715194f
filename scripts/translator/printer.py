"""Prints a program in the syntax that GLSL and HLSL share. Each target's printer says where it differs."""

from abc import ABC, abstractmethod
from pathlib import Path

from program import Program
from syntax import (COMPARISONS, SHIFTS, Assignment, Block, Call, Expression, Function, If, Include, Jump, Loop, Node,
                    Prototype, Struct, Type, Variable)
from wrapping import WIDTH, wrap

BANNER = "// Translated from"
ARITHMETIC = ("+", "-", "*", "/", "%")


def needs_brackets(inner: str, outer: str) -> bool:
    """WGSL demands them wherever a reader might doubt the order, and they do the other targets no harm."""
    if outer in ("&&", "||"):
        return inner != outer and inner not in COMPARISONS
    if outer in ARITHMETIC or outer in COMPARISONS:
        return inner not in ARITHMETIC
    return outer in SHIFTS or inner != outer


class Printer(ABC):
    # Of a function file and of a pass.
    suffixes: tuple[str, str]
    # Ordinary names in GLSL, which gain an underscore.
    reserved: set[str] = set()

    def __init__(self, program: Program) -> None:
        self.program = program
        self.lines: list[str] = []
        self.depth = 0
        self.function: Function | None = None

    @abstractmethod
    def element_type(self, type_: Type) -> str:
        """The name of a type, or of its elements if it is an array."""

    @abstractmethod
    def interface(self) -> None:
        """Prints a pass's buffers and constants."""

    # Files

    def text(self) -> str:
        program = self.program
        source = program.file.relative_to(program.root) if program.file.is_relative_to(program.root) else None
        self.lines.append(f"{BANNER} {source.as_posix() if source else program.file.name}. "
                          "Change that, and run scripts/shaders write.")
        self.comments(["//", *program.headers[program.file]])
        if program.is_pass:
            self.whole_pass()
        else:
            self.function_file()
        return "\n".join(self.lines) + "\n"

    def function_file(self) -> None:
        guard = f"RIGCOAT_{self.program.file.stem}_{self.suffixes[0][1:]}".upper()
        self.lines += [f"#ifndef {guard}", f"#define {guard}"]
        self.declare_all(self.program.declarations)
        self.comments([""])
        self.lines.append("#endif")

    def name_what_comes_first(self) -> None:
        if names := [file.stem + self.suffixes[0] for file in self.program.included_first()]:
            self.lines += ["//", f"// Put these before it, once in each shader: {', '.join(names)}."]

    def whole_pass(self) -> None:
        """The types and the buffers come first, so that an engine's programmer finds them."""
        nodes = self.own_declarations()
        is_early = {each: isinstance(each, Struct) or isinstance(each, Variable) and each.storage in ("macro", "const")
                    for each in nodes}
        introduced = {self.program.file}
        for file in dict.fromkeys(each.at.file for each in nodes):
            if file not in introduced and not self.program.is_function_file(file):
                self.comments(["", f"// From {file.name}:", *self.program.headers[file]])
        self.declare_all([each for each in nodes if is_early[each]])
        self.comments([""])
        self.interface()
        self.comments([""])
        self.declare_all([each for each in nodes if not is_early[each] and each not in self.program.buffers])

    def own_declarations(self) -> list[Node]:
        return self.program.declarations

    def declare_all(self, nodes: list[Node]) -> None:
        file: Path | None = None
        for node in nodes:
            if node.at.file != file or isinstance(node, (Function, Struct)):
                self.comments([""])
            file = node.at.file
            self.node(node)
            if isinstance(node, (Function, Struct)) and node is not nodes[-1]:
                self.comments([""])

    # Lines

    def reword(self, comment: str) -> str:
        return comment

    def comments(self, lines: list[str]) -> None:
        for line in lines:
            if line:
                self.lines.append("    " * self.depth + self.reword(line))
            elif self.lines[-1] and not self.lines[-1].endswith("{"):
                self.lines.append("")

    def line(self, code: str) -> None:
        self.lines += wrap("    " * self.depth + code)

    def node(self, node: Node) -> None:
        self.comments(node.above)
        first = len(self.lines)
        match node:
            case Variable():
                self.variable(node)
            case Struct():
                self.struct(node)
            case Function():
                self.function = node
                self.definition(node)
                self.function = None
            case Prototype():
                self.line(self.signature(node.function) + ";")
            case Include():
                self.include(Path(node.at.text))
            case Block():
                self.braced("", node.statements)
            case If():
                self.branch(node)
            case Loop():
                self.loop(node)
            case _:
                self.statement(node)
        self.comment_beside(node, first)

    def comment_beside(self, node: Node, first: int) -> None:
        if node.beside and len(self.lines[-1]) + len(node.beside) + 2 <= WIDTH:
            self.lines[-1] += "  " + self.reword(node.beside)
        elif node.beside:
            self.lines.insert(first, "    " * self.depth + self.reword(node.beside))

    def braced(self, opening: str, nodes: list[Node], closing: str = "}", first: list[str] | None = None) -> None:
        self.line(f"{opening} {{".lstrip())
        self.depth += 1
        for line in first or []:
            self.line(line)
        for each in nodes:
            self.node(each)
        self.depth -= 1
        self.line(closing)

    # Declarations

    def name(self, name: str) -> str:
        return name + "_" if name in self.reserved else name

    def name_of(self, variable: Variable) -> str:
        return self.name(variable.name)

    def declarator(self, variable: Variable) -> str:
        length = f"[{self.value(variable.type.length)}]" if variable.type.length else ""
        return f"{self.element_type(variable.type)} {self.name_of(variable)}{length}"

    def qualifier(self, variable: Variable) -> str:
        return f"{variable.storage} " if variable.storage in ("const", "shared", "out", "inout") else ""

    def variable(self, variable: Variable) -> None:
        if variable.storage == "macro" and variable.value:
            self.lines.append(f"#define {variable.name} {self.operand(variable.value)}")
        else:
            self.statement(variable)

    def struct(self, struct: Struct) -> None:
        self.braced(f"struct {self.name(struct.name)}", [*struct.members], "};")

    def include(self, file: Path) -> None:
        """A target without #include prints nothing."""

    def signature(self, function: Function) -> str:
        parameters = ", ".join(self.qualifier(each) + self.declarator(each) for each in function.parameters)
        return f"{self.element_type(function.result)} {self.name(function.name)}({parameters})"

    def opening_lines(self, function: Function) -> list[str]:
        return []

    def definition(self, function: Function) -> None:
        assert function.body
        prologue = self.program.prologue if function.name == "main" else []
        self.braced(self.signature(function), prologue + function.body.statements, first=self.opening_lines(function))

    # Statements

    def statement(self, node: Node) -> None:
        self.line(self.clause(node) + ";")

    def clause(self, node: Node | None) -> str:
        """A statement that holds no other, without its semicolon."""
        match node:
            case Variable():
                value = f" = {self.value(node.value)}" if node.value else ""
                return self.qualifier(node) + self.declarator(node) + value
            case Assignment():
                return self.assignment(node)
            case Call():
                return self.value(node.call)
            case Jump():
                return f"{node.word} {self.value(node.value)}" if node.value else node.word
        return ""

    def assignment(self, node: Assignment) -> str:
        target = self.value(node.target)
        return f"{target} {node.operator} {self.value(node.value)}" if node.value else node.operator + target

    def head(self, word: str, condition: Expression) -> str:
        return f"{word} ({self.value(condition)})"

    def one_line(self, head: str, statement: str) -> str:
        return f"{head} {statement}"

    def controlled(self, head: str, body: Block) -> None:
        """A short statement shares its head's line, as in the source."""
        first = len(self.lines)
        self.braced(head, body.statements)
        if not body.has_braces and len(self.lines) == first + 3 and "//" not in self.lines[-2]:
            joined = "    " * self.depth + self.one_line(head, self.lines[-2].strip())
            if len(joined) <= WIDTH and not isinstance(body.statements[0], (If, Loop)):
                self.lines[first:] = [joined]

    def branch(self, node: If, word: str = "if") -> None:
        if node.otherwise is None and word == "if":
            self.controlled(self.head(word, node.condition), node.then)
            return
        self.braced(self.head(word, node.condition), node.then.statements)
        if node.otherwise:
            self.lines.pop()
            only = node.otherwise.statements[0]
            if isinstance(only, If) and not node.otherwise.has_braces:
                self.branch(only, "} else if")
            else:
                self.braced("} else", node.otherwise.statements)

    def loop(self, node: Loop) -> None:
        if node.condition and node.start is None and node.step is None:
            self.controlled(self.head("while", node.condition), node.body)
            return
        parts = (self.clause(node.start), self.value(node.condition) if node.condition else "", self.clause(node.step))
        self.controlled(f"for ({parts[0]};{(' ' + parts[1]).rstrip()};{(' ' + parts[2]).rstrip()})", node.body)

    # Expressions

    def is_compound(self, value: Expression) -> bool:
        """Whether it is printed with an operator between its operands."""
        return value.kind in ("binary", "choice")

    def operand(self, value: Expression, outer: str = "") -> str:
        """The operand of a binary operator, or else of a unary one. Brackets in the source are kept."""
        text, bare = self.value(value), value.bare()
        if self.is_compound(bare) and (bare is not value or not outer or needs_brackets(bare.text, outer)):
            return f"({text})"
        return text

    def whole(self, value: Expression) -> str:
        """What comes before a dot or an index."""
        text = self.operand(value)
        return f"({text})" if value.bare().kind == "unary" else text

    def arguments(self, values: list[Expression]) -> str:
        return ", ".join(map(self.value, values))

    def value(self, value: Expression) -> str:
        value = value.bare()
        operands = value.operands
        match value.kind:
            case "literal":
                return self.literal(value)
            case "name" if value.variable:
                return self.name_of(value.variable)
            case "member" if value.variable:
                return f"{self.whole(operands[0])}.{self.name(value.variable.name)}"
            case "swizzle":
                return f"{self.whole(operands[0])}.{value.text}"
            case "index":
                return f"{self.whole(operands[0])}[{self.value(operands[1])}]"
            case "unary":
                return value.text + self.whole(operands[0])
            case "binary":
                return self.binary(value.text, *operands)
            case "choice":
                return self.choice(*operands)
            case "construct":
                return self.construct(value)
            case "call" if value.function:
                return self.call(value.function, operands)
        return self.built_in(value)

    def literal(self, value: Expression) -> str:
        return value.text

    def binary(self, operator: str, left: Expression, right: Expression) -> str:
        return f"{self.operand(left, operator)} {operator} {self.operand(right, operator)}"

    def choice(self, condition: Expression, first: Expression, second: Expression) -> str:
        test, then = (self.operand(each) if each.bare().kind == "choice" else self.value(each)
                      for each in (condition, first))
        return f"{test} ? {then} : {self.value(second)}"

    def construct(self, value: Expression) -> str:
        return f"{self.element_type(value.type)}({self.arguments(value.operands)})"

    def call(self, function: Function, arguments: list[Expression]) -> str:
        return f"{self.name(function.name)}({self.arguments(arguments)})"

    def built_in(self, value: Expression) -> str:
        return f"{value.text}({self.arguments(value.operands)})"
