"""WGSL, with no extensions and no optional language features."""

from printer import Printer
from program import Program
from syntax import (BUILT_INS, SHIFTS, VECTOR_COMPARISONS, Assignment, Call, Expression, Function, Node, Prototype,
                    Struct, Type, Variable, statements_in)

SCALARS = {"float": "f32", "int": "i32", "uint": "u32", "bool": "bool"}
FUNCTIONS = {"inversesqrt": "inverseSqrt", "barrier": "workgroupBarrier", "bitCount": "countOneBits",
             "findLSB": "firstTrailingBit", "findMSB": "firstLeadingBit"}
BITCASTS = ("floatBitsToInt", "floatBitsToUint", "intBitsToFloat", "uintBitsToFloat")
SPACES = {"private": "var<private>", "shared": "var<workgroup>", "macro": "const", "const": "const"}
CONSTANTS_BINDING = 8


def holder(place: Expression) -> Variable | None:
    """The variable or the member of a struct whose type, or whose elements' type, a place has."""
    return holder(place.operands[0]) if place.kind == "index" else place.variable


class WGSL(Printer):
    suffixes = (".wgsl", ".wgsl")
    reserved = {*BUILT_INS.values(), *SCALARS.values(), *"""abstract alias alignas alignof array as asm_fragment async
        atomic auto await become binding_array bitcast catch co_await co_return co_yield column_major compile concept
        const_assert constants consteval constexpr constinit continuing crate debugger decltype delete demote diagnostic
        enable explicit export extends fallthrough final finally fn friend from fxgroup get groupshared impl implements
        import instanceof let loop macro match meta mod module move mut mutable new nil noexcept nointerpolation
        non_coherent noncoherent null nullptr of operator override package packoffset pass pixelfragment premerge priv
        protected ptr pub ref regardless register require requires sampler select self set snorm std super target
        thread_local throw trait try type typeid typename typeof unless unorm unsafe unsized use var virtual wgsl where
        with yield""".split()}

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.atomic = {holder(place) for place in program.atomics}
        # The copies that the statement in hand passes by pointer, each with its place.
        self.copies: list[tuple[str, str]] = []
        self.local_names: set[str] = set()

    # Declarations

    def element_type(self, type_: Type) -> str:
        if type_.size == 1:
            return SCALARS.get(type_.base, self.name(type_.base))
        return f"vec{type_.size}<bool>" if type_.base == "bool" else f"vec{type_.size}{type_.base[0]}"

    def type_of(self, variable: Variable) -> str:
        text, length = self.element_type(variable.type), variable.type.length
        if variable in self.atomic:
            text = f"atomic<{text}>"
        if variable.type.is_array:
            text = f"array<{text}, {self.value(length)}>" if length else f"array<{text}>"
        return f"ptr<function, {text}>" if variable.storage in ("out", "inout") else text

    def declarator(self, variable: Variable) -> str:
        """A local's type is left out where its value shows it."""
        is_plain = variable.storage == "local" and variable.value and (
            variable.value.kind == "construct" or variable.value.is_atomic or variable.value.text in BITCASTS)
        return self.name(variable.name) + ("" if is_plain else f": {self.type_of(variable)}")

    def qualifier(self, variable: Variable) -> str:
        if variable.storage == "local":
            return "var " if variable.is_assigned or variable.value is None else "let "
        return SPACES[variable.storage] + " "

    def name_of(self, variable: Variable) -> str:
        if variable.storage == "built-in":
            # Main reads its own parameters, since Tint takes no private variable for uniform.
            is_copied = variable.name in self.program.outside_main and variable.name != "gl_WorkGroupSize"
            in_main = self.function is not None and self.function.name == "main"
            return BUILT_INS[variable.name] + ("_in" if is_copied and in_main else "")
        return {"pushed": "constants.", "out": "*", "inout": "*"}.get(variable.storage, "") + self.name(variable.name)

    def variable(self, variable: Variable) -> None:
        if variable.storage in ("member", "pushed"):
            self.line(self.declarator(variable) + ",")
        else:
            self.statement(variable)

    def struct(self, struct: Struct) -> None:
        self.braced(f"struct {self.name(struct.name)}", [*struct.members])

    def node(self, node: Node) -> None:
        if not isinstance(node, Prototype):
            super().node(node)
        elif not self.program.is_pass:
            self.comments([*node.above, f"// Your shader defines: {self.signature(node.function)}"])

    def function_file(self) -> None:
        if any(line.startswith("//    ") for line in self.program.headers[self.program.file]):
            self.comments(["//", "// The code in this comment is GLSL. An out or inout argument is a pointer here."])
        self.name_what_comes_first()
        self.declare_all(self.program.declarations)

    def interface(self) -> None:
        program = self.program
        for buffer in program.buffers:
            access = "read_write" if buffer in program.written else "read"
            self.lines.append(f"@group(0) @binding({buffer.binding}) var<storage, {access}> "
                              f"{self.declarator(buffer)};")
            self.comment_beside(buffer, -1)
        self.comments([""])
        self.braced("struct Constants", [*program.constants], first=[] if program.constants else ["unused: u32,"])
        self.lines += [f"@group(0) @binding({CONSTANTS_BINDING}) var<uniform> constants: Constants;", ""]
        if "gl_WorkGroupSize" in program.built_ins:
            self.lines.append(f"const workgroup_size = vec3u({self.sides()});")
        self.lines += [f"var<private> {BUILT_INS[name]}: {self.built_in_type(name)};"
                       for name in self.copied_built_ins()]

    def sides(self) -> str:
        return ", ".join(map(str, self.program.workgroup))

    @staticmethod
    def built_in_type(name: str) -> str:
        return "u32" if "Index" in name else "vec3u"

    def copied_built_ins(self) -> list[str]:
        return [name for name in BUILT_INS if name in self.program.outside_main - {"gl_WorkGroupSize"}]

    def signature(self, function: Function) -> str:
        # A parameter cannot be assigned to, so the function starts by copying those that it changes.
        parameters = [f"{each.name}_in: {self.type_of(each)}" if each.storage == "in" and each.is_assigned
                      else self.declarator(each) for each in function.parameters]
        if function.name == "main":
            used = self.program.built_ins - {"gl_WorkGroupSize"}
            parameters = [f"@builtin({own}) {own}{'_in' if name in self.program.outside_main else ''}: "
                          f"{self.built_in_type(name)}" for name, own in BUILT_INS.items() if name in used]
        result = "" if function.result.base == "void" else f" -> {self.element_type(function.result)}"
        return f"fn {self.name(function.name)}({', '.join(parameters)}){result}"

    def opening_lines(self, function: Function) -> list[str]:
        if function.name != "main":
            return [f"var {self.name(each.name)} = {each.name}_in;" for each in function.parameters
                    if each.storage == "in" and each.is_assigned]
        program = self.program
        used = {node for each in program.declarations if isinstance(each, Function) for node in each.uses}
        idle = [self.name(each.name) for each in program.buffers if each not in used]
        if used.isdisjoint(program.constants) and not program.prologue:
            idle.append("constants")
        return [*(f"_ = &{name};  // keeps its binding in an automatic layout" for name in idle),
                *(f"{BUILT_INS[name]} = {BUILT_INS[name]}_in;" for name in self.copied_built_ins())]

    def definition(self, function: Function) -> None:
        self.local_names = {each.name for each in (*function.uses, *function.parameters, *statements_in(function.body))
                            if isinstance(each, (Variable, Function))}
        if function.name == "main":
            self.lines.append(f"@compute @workgroup_size({self.sides()})")
        super().definition(function)

    # Statements

    def new_name(self, stem: str) -> str:
        names = (stem + (str(n) if n > 1 else "") for n in range(1, len(self.local_names) + 2))
        name = next(name for name in names if name not in self.local_names)
        self.local_names.add(name)
        return name

    def statement(self, node: Node) -> None:
        if isinstance(node, Variable) and node.value and node.value.text == "atomicCompSwap":
            self.compare_and_swap(node, *node.value.operands)
            return
        text = self.clause(node)
        copies, self.copies = self.copies, []
        if copies and not isinstance(node, (Variable, Assignment, Call)):
            node.at.refuse("here an out or inout argument must be a whole local variable")
        for name, place in copies:
            self.line(f"var {name} = {place};")
        self.line(text + ";")
        for name, place in copies:
            self.line(f"{place} = {name};")

    def compare_and_swap(self, result: Variable, place: Expression, expected: Expression, value: Expression) -> None:
        name, attempt, compared = self.name(result.name), self.new_name("attempt"), self.operand(expected, "!=")
        self.line(f"var {name}: {self.type_of(result)};")
        self.comments(["// WGSL's exchange may fail for no reason."])
        self.braced("loop", [], first=[
            f"let {attempt} = atomicCompareExchangeWeak(&{super().value(place)}, {self.arguments([expected, value])});",
            f"{name} = {attempt}.old_value;",
            f"if {attempt}.exchanged || {name} != {compared} {{ break; }}"])

    def assignment(self, node: Assignment) -> str:
        target, operator, value = node.target, node.operator, node.value
        is_swizzle = target.kind == "swizzle" and target.type.size > 1
        if self.is_atomic(target) and (operator != "=" or value is None):
            node.at.refuse("what is changed atomically may otherwise only be read or assigned")
        if value is None:
            return self.value(target) + operator
        if self.is_atomic(target):
            return f"atomicStore(&{super().value(target)}, {self.value(value)})"
        if not is_swizzle:
            value = self.matched(operator[:-1], target, value)[1] if operator != "=" else value
            return f"{self.value(target)} {operator} {self.value(value)}"
        # A swizzle cannot be assigned to, so the whole vector is made again.
        vector = target.operands[0]
        before, found, after = "xyzw"[:vector.type.size].partition(target.text)
        if not found:
            node.at.refuse("a swizzle that is assigned to must name neighbours in their order")
        if operator != "=":
            bracketed = Expression("brackets", value.type, operands=[value])
            value = Expression("binary", target.type, operator[:-1], [target, bracketed])
        whole = self.whole(vector)
        parts = [before and f"{whole}.{before}", self.value(value), after and f"{whole}.{after}"]
        return f"{self.value(vector)} = {self.element_type(vector.type)}({', '.join(filter(None, parts))})"

    def head(self, word: str, condition: Expression) -> str:
        return f"{word} {self.value(condition)}"

    def one_line(self, head: str, statement: str) -> str:
        return f"{head} {{ {statement} }}"

    def braced(self, opening: str, nodes: list[Node], closing: str = "}", first: list[str] | None = None) -> None:
        if self.copies and self.function:
            self.function.at.refuse("in a condition or a loop's head, an out argument must be a whole local variable")
        super().braced(opening, nodes, closing, first)

    # Expressions

    def is_atomic(self, value: Expression) -> bool:
        return value.kind in ("name", "index", "member") and not value.type.is_array and holder(value) in self.atomic

    def is_compound(self, value: Expression) -> bool:
        return value.kind == "binary"

    def value(self, value: Expression) -> str:
        text = super().value(value)
        return f"atomicLoad(&{text})" if self.is_atomic(value.bare()) else text

    def whole(self, value: Expression) -> str:
        text = super().whole(value)
        return f"({text})" if text.startswith("*") else text

    def arguments(self, values: list[Expression]) -> str:
        return self.listed(list(map(self.value, values)))

    @staticmethod
    def listed(texts: list[str]) -> str:
        """`a < b, c > d` would be read as a template."""
        return ", ".join(f"({text})" if " < " in text and any(" >" in later for later in texts[n + 1:]) else text
                         for n, text in enumerate(texts))

    @staticmethod
    def matched(operator: str, left: Expression, right: Expression) -> tuple[Expression, Expression]:
        """Only arithmetic takes a scalar with a vector, and a shift's count is unsigned."""
        size = max(left.type.size, right.type.size)
        if operator in SHIFTS:
            return left, right if size == 1 and right.kind == "literal" else right.to(Type("uint", size))
        if operator in ("&", "|", "^"):
            return left.to(Type(left.type.base, size)), right.to(Type(left.type.base, size))
        return left, right

    def binary(self, operator: str, left: Expression, right: Expression) -> str:
        return super().binary(operator, *self.matched(operator, left, right))

    def choice(self, condition: Expression, first: Expression, second: Expression) -> str:
        return f"select({self.arguments([second, first, condition])})"

    def construct(self, value: Expression) -> str:
        only = value.operands[0].bare()
        if len(value.operands) == 1 and only.text in FUNCTIONS and only.operands[0].type == value.type:
            return self.plain_call(only)
        return super().construct(value)

    def call(self, function: Function, arguments: list[Expression]) -> str:
        texts = [self.value(argument) if parameter.storage == "in" else self.pointer_to(argument)
                 for argument, parameter in zip(arguments, function.parameters)]
        return f"{self.name(function.name)}({self.listed(texts)})"

    def pointer_to(self, place: Expression) -> str:
        """A function may only be given a pointer to a whole local variable."""
        variable, text = holder(place), self.value(place)
        if place.kind == "name" and variable and not variable.is_global:
            return text[1:] if text.startswith("*") else "&" + text
        self.copies.append((self.new_name(f"{variable.name if variable else 'part'}_copy"), text))
        return "&" + self.copies[-1][0]

    def plain_call(self, value: Expression) -> str:
        return f"{FUNCTIONS.get(value.text, value.text)}({self.arguments(value.operands)})"

    def built_in(self, value: Expression) -> str:
        name, operands = value.text, value.operands
        if name == "atomicCompSwap" and self.function:
            self.function.at.refuse("atomicCompSwap must give a new variable its value")
        if value.is_atomic:
            return f"{name}(&{super().value(operands[0])}, {self.value(operands[1])})"
        if name in VECTOR_COMPARISONS:
            return f"({self.binary(VECTOR_COMPARISONS[name], *operands)})"
        if name in BITCASTS:
            return f"bitcast<{self.element_type(value.type)}>({self.arguments(operands)})"
        if name in ("bitCount", "findLSB", "findMSB") and operands[0].type != value.type:
            return f"{self.element_type(value.type)}({self.plain_call(value)})"
        if name in ("min", "max", "clamp"):
            return f"{name}({self.arguments([each.to(value.type) for each in operands])})"
        return self.plain_call(value)
