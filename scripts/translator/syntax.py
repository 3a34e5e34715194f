"""The typed tree of a shader."""

from __future__ import annotations

import operator
from dataclasses import dataclass, field, replace
from typing import Iterator

from source import Refusal, Token


@dataclass(frozen=True)
class Type:
    # float, int, uint, bool, void, or a struct's name.
    base: str
    size: int = 1
    is_array: bool = False
    # None for a buffer's array.
    length: Expression | None = field(default=None, compare=False)

    def element(self) -> Type:
        return Type(self.base, self.size if self.is_array else 1)

    def of(self, base: str) -> Type:
        return replace(self, base=base)


SCALARS = {"float": "", "int": "i", "uint": "u", "bool": "b"}
TYPES = {**{name: Type(name) for name in (*SCALARS, "void")},
         **{f"{prefix}vec{n}": Type(name, n) for name, prefix in SCALARS.items() for n in (2, 3, 4)}}
BOOL = Type("bool")
SHIFTS = ("<<", ">>")
COMPARISONS = ("<", ">", "<=", ">=", "==", "!=")
VECTOR_COMPARISONS = dict(zip("lessThan greaterThan lessThanEqual greaterThanEqual equal notEqual".split(),
                              COMPARISONS))
OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.floordiv, "<<": operator.lshift}
# What an invocation knows of its place, by the names that WGSL gives them.
BUILT_INS = {"gl_GlobalInvocationID": "global_invocation_id", "gl_WorkGroupID": "workgroup_id",
             "gl_LocalInvocationID": "local_invocation_id", "gl_LocalInvocationIndex": "local_invocation_index",
             "gl_NumWorkGroups": "num_workgroups", "gl_WorkGroupSize": "workgroup_size"}


@dataclass(eq=False)
class Node:
    """Anything that has a line of its own, and so can have comments."""
    at: Token
    above: list[str] = field(default_factory=list, kw_only=True)
    beside: str = field(default="", kw_only=True)


@dataclass(eq=False)
class Variable(Node):
    name: str
    type: Type
    # In a function: local, in, out or inout. In a struct: member. Outside both: macro, const, private, shared,
    # buffer, pushed or built-in.
    storage: str
    value: Expression | None = None
    is_precise: bool = False
    is_assigned: bool = False
    # A buffer's binding, and the name of its block.
    binding: int = 0
    block: str = ""

    @property
    def is_global(self) -> bool:
        return self.storage not in ("local", "in", "out", "inout")


@dataclass(eq=False)
class Struct(Node):
    name: str
    members: list[Variable]


@dataclass(eq=False)
class Function(Node):
    name: str
    result: Type
    parameters: list[Variable]
    # None if the including shader defines it.
    body: Block | None = None
    # The declarations that it names, the globals that it writes, and the places of its atomic operations.
    uses: set[Node] = field(default_factory=set)
    writes: set[Variable] = field(default_factory=set)
    atomics: list[Expression] = field(default_factory=list)


@dataclass(eq=False)
class Prototype(Node):
    function: Function


@dataclass(eq=False)
class Include(Node):
    pass


@dataclass(eq=False)
class Expression:
    # literal, name, brackets, unary, binary, choice, call, built-in, construct, member, swizzle or index.
    kind: str
    type: Type
    text: str = ""
    operands: list[Expression] = field(default_factory=list)
    # What a name, a member or a call refers to.
    variable: Variable | None = None
    function: Function | None = None

    def walk(self) -> Iterator[Expression]:
        yield self
        for operand in self.operands:
            yield from operand.walk()

    def bare(self) -> Expression:
        return self.operands[0].bare() if self.kind == "brackets" else self

    def root(self) -> Variable | None:
        """The variable that this is, or is a part of."""
        if self.kind in ("member", "swizzle", "index", "brackets"):
            return self.operands[0].root()
        return self.variable

    @property
    def is_atomic(self) -> bool:
        return self.kind == "built-in" and self.text.startswith("atomic")

    def to(self, wanted: Type) -> Expression:
        """Converted, or repeated into a vector."""
        if self.type == wanted:
            return self
        if self.kind == "literal" and self.text.isdigit() and wanted in (Type("uint"), Type("float")):
            return Expression("literal", wanted, self.text + ("u" if wanted.base == "uint" else ".0"))
        value = self.bare()
        if self.type.size < wanted.size:
            value = value.to(Type(wanted.base))
        return Expression("construct", wanted, operands=[value])


@dataclass(eq=False)
class Assignment(Node):
    target: Expression
    # =, +=, and so on; or ++ or -- without a value.
    operator: str
    value: Expression | None


@dataclass(eq=False)
class Call(Node):
    call: Expression


@dataclass(eq=False)
class Jump(Node):
    # return, break or continue.
    word: str
    value: Expression | None = None


@dataclass(eq=False)
class Block(Node):
    statements: list[Node]
    has_braces: bool = True


@dataclass(eq=False)
class If(Node):
    condition: Expression
    then: Block
    otherwise: Block | None


@dataclass(eq=False)
class Loop(Node):
    start: Node | None
    condition: Expression | None
    step: Node | None
    body: Block


def number(value: Expression) -> int:
    """An array's length, a binding or a workgroup's side."""
    value = value.bare()
    if value.variable and value.variable.value:
        return number(value.variable.value)
    if value.kind == "binary" and value.text in OPERATORS:
        return int(OPERATORS[value.text](*map(number, value.operands)))
    if value.kind == "construct":
        return number(value.operands[0])
    if value.kind != "literal":
        raise Refusal(f"cannot work out a number that has {value.text or value.kind} in it")
    return int(value.text.rstrip("u"), 0)


def statements_in(node: Node | None) -> Iterator[Node]:
    """A statement, and all that lie inside it."""
    if node is None:
        return
    yield node
    inside: list[Node | None] = []
    if isinstance(node, Block):
        inside += node.statements
    elif isinstance(node, If):
        inside += [node.then, node.otherwise]
    elif isinstance(node, Loop):
        inside += [node.start, node.step, node.body]
    for each in inside:
        yield from statements_in(each)
