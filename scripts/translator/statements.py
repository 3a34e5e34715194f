"""Parses the statements and declarations of the GLSL subset that CONTRIBUTING.md describes."""

from pathlib import Path
from typing import TypeVar

from expressions import PRECEDENCE, ExpressionParser
from source import Source, Token
from syntax import (BUILT_INS, SCALARS, TYPES, Assignment, Block, Call, Expression, Function, If, Include, Jump, Loop,
                    Node, Prototype, Struct, Type, Variable, number)

AnyNode = TypeVar("AnyNode", bound=Node)


class Parser(ExpressionParser):
    """A file with all that it includes."""

    def __init__(self, file: Path, root: Path) -> None:
        source = Source(file, root)
        super().__init__(source.tokens)
        self.file, self.headers = file.resolve(), source.headers
        self.declarations: list[Node] = []
        # The declarations that each one names.
        self.uses: dict[Node, set[Node]] = {}
        self.workgroup: list[Expression] = []
        self.constants: list[Variable] = []
        # The structs among the push constants, and the statements with which main fills them.
        self.gathered: list[Node] = []
        self.prologue: list[Node] = []
        for name in BUILT_INS if file.suffix == ".comp" else ():
            self.scope[name] = Variable(self.next, name, Type("uint", 1 if "Index" in name else 3), "built-in")
        while self.next.kind != "end":
            self.function = Function(self.next, "", Type("void"), [])
            found = self.commented(self.next, self.declaration())
            self.declarations += found
            self.uses.update(dict.fromkeys(found, self.function.uses))

    def commented(self, first: Token, nodes: list[AnyNode]) -> list[AnyNode]:
        """Gives nodes that have just been read the comments of their tokens."""
        if nodes:
            nodes[0].above = first.above
            last = self.tokens[self.position - 1]
            nodes[-1].beside, last.beside = last.beside or nodes[-1].beside, ""
        return nodes

    def at_type(self) -> bool:
        return self.next.text in TYPES or isinstance(self.scope.get(self.next.text), Struct)

    def type(self) -> Type:
        if not self.at_type():
            self.next.refuse(f"{self.next.text} is not a type in the shared subset")
        name = self.take().text
        if name not in TYPES:
            self.function.uses.add(self.scope[name])
        return TYPES.get(name, Type(name))

    def variable(self, base: Type, storage: str) -> Variable:
        """A name, with any length and value."""
        name = self.take()
        if self.accept("["):
            base = Type(base.base, base.size, True, None if self.next.text == "]" else self.expression())
            self.expect("]")
        variable = Variable(name, name.text, base, storage)
        if self.accept("="):
            variable.value = self.expression(may_be_atomic=True).to(base)
        if storage != "member":
            self.scope[name.text] = variable
        return variable

    def variables(self, storage: str) -> list[Variable]:
        base = self.type()
        found = [self.variable(base, storage)]
        while self.accept(","):
            found.append(self.variable(base, storage))
        self.expect(";")
        return found

    def members(self) -> list[Variable]:
        self.expect("{")
        found: list[Variable] = []
        while not self.accept("}"):
            found += self.commented(self.next, self.variables("member"))
        self.expect(";")
        return found

    def declaration(self) -> list[Node]:
        at = self.next
        if at.kind == "include":
            return [Include(self.take())]
        if at.kind == "define":
            self.take()
            value = self.expression()
            self.expect(";")
            self.scope[at.text] = Variable(at, at.text, value.type, "macro", value)
            return [self.scope[at.text]]
        if self.accept("struct"):
            name = self.take().text
            self.scope[name] = Struct(at, name, self.members())
            return [self.scope[name]]
        if self.accept("layout"):
            return self.interface(at)
        if at.text in ("const", "shared"):
            return [*self.variables(self.take().text)]
        if self.tokens[min(self.position + 2, len(self.tokens) - 1)].text == "(":
            return [self.definition()]
        return [*self.variables("private")]

    def interface(self, at: Token) -> list[Node]:
        """The workgroup's size, the push constants or a buffer."""
        if self.file.suffix != ".comp":
            at.refuse("only a compute pass may have a layout")
        layout: dict[str, Expression] = {}
        while self.take().text != ")":
            name = self.take().text
            if self.accept("="):
                layout[name] = self.expression()
        if self.accept("in"):
            self.expect(";")
            one = Expression("literal", Type("int"), "1")
            self.workgroup = [layout.get(f"local_size_{axis}", one) for axis in "xyz"]
            return []
        while self.next.text in ("readonly", "writeonly", "restrict"):
            self.take()
        kind, block = self.take().text, self.take().text
        members = self.members()
        if kind == "uniform" and not layout:
            return self.push_constants(members)
        if kind != "buffer" or len(members) != 1 or not members[0].type.is_array or members[0].type.length:
            at.refuse("a block must be the push constants, or a buffer that holds one unsized array")
        buffer = members[0]
        buffer.storage, buffer.binding, buffer.block = "buffer", number(layout["binding"]), block
        self.scope[buffer.name] = buffer
        return [buffer]

    def push_constants(self, members: list[Variable]) -> list[Node]:
        """A uniform buffer would pad a struct, so its members are pushed singly, and main gathers them."""
        for member in members:
            self.scope[member.name] = member
            struct = self.scope.get(member.type.base)
            fields = struct.members if isinstance(struct, Struct) else [member]
            if member.type.is_array or any(each.type.is_array or each.type.base not in SCALARS for each in fields):
                member.at.refuse("a push constant must be a scalar, a vector or a struct of those")
            if not isinstance(struct, Struct):
                member.storage = "pushed"
                self.constants.append(member)
                continue
            member.storage, member.is_assigned = "private", True
            self.gathered.append(member)
            whole = Expression("name", member.type, variable=member)
            for each in fields:
                self.constants.append(Variable(member.at, f"{member.name}_{each.name}", each.type, "pushed"))
                self.prologue.append(Assignment(member.at, Expression("member", each.type, "", [whole], each), "=",
                                                Expression("name", each.type, variable=self.constants[-1])))
        return self.gathered

    def definition(self) -> Node:
        at, result, name = self.next, self.type(), self.take().text
        function = self.scope.setdefault(name, Function(at, name, result, []))
        if not isinstance(function, Function) or function.body:
            at.refuse(f"WGSL cannot overload {name}")
        function.uses, function.at, function.parameters = self.function.uses, at, []
        self.function, self.scope = function, self.scope.new_child()
        self.expect("(")
        while not self.accept(")"):
            self.accept(",")
            storage = self.take().text if self.next.text in ("in", "out", "inout") else "in"
            function.parameters.append(self.variable(self.type(), storage))
        if not self.accept(";"):
            function.body = self.block()
        self.scope = self.scope.parents
        return function if function.body else Prototype(at, function)

    def block(self) -> Block:
        """Statements in braces, or a single one."""
        self.scope = self.scope.new_child()
        block = Block(self.next, [], self.accept("{"))
        while not self.accept("}"):
            block.statements += self.commented(self.next, self.statement())
            if not block.has_braces:
                break
        self.scope = self.scope.parents
        # A macro's braces inside the statement's own say nothing.
        only = block.statements[0] if len(block.statements) == 1 else None
        return only if isinstance(only, Block) and not only.above else block

    def condition(self) -> Expression:
        self.expect("(")
        value = self.expression()
        self.expect(")")
        return value

    def statement(self) -> list[Node]:
        at = self.next
        if at.text == "{":
            block = self.block()
            declares = any(isinstance(each, Variable) for each in block.statements)
            return [block] if declares else block.statements
        if self.accept("if"):
            return [If(at, self.condition(), self.block(), self.block() if self.accept("else") else None)]
        if self.accept("while"):
            return [Loop(at, None, self.condition(), None, self.block())]
        if self.accept("for"):
            return [self.for_loop(at)]
        if at.text in ("const", "precise") or self.at_type():
            self.position += not self.at_type()
            found = self.variables("local")
            for each in found:
                each.is_precise = at.text == "precise"
            return [*found]
        if at.text in ("return", "break", "continue"):
            self.take()
            value = None if self.next.text == ";" else self.expression().to(self.function.result)
            simple: Node = Jump(at, at.text, value)
        else:
            simple = self.assignment_or_call()
        self.expect(";")
        return [simple]

    def for_loop(self, at: Token) -> Loop:
        self.scope = self.scope.new_child()
        self.expect("(")
        start = [] if self.accept(";") else self.statement()
        condition = None if self.next.text == ";" else self.expression()
        self.expect(";")
        step = None if self.next.text == ")" else self.assignment_or_call()
        if len(start) > 1 or not self.accept(")"):
            at.refuse("a for loop may start and step only one variable")
        loop = Loop(at, start[0] if start else None, condition, step, self.block())
        self.scope = self.scope.parents
        return loop

    def assignment_or_call(self) -> Node:
        at = self.next
        operator = self.take().text if at.text in ("++", "--") else ""
        target, value = self.expression(may_be_atomic=True), None
        if not operator and target.kind in ("call", "built-in"):
            return Call(at, target)
        operator = operator or self.take().text
        if operator == "=":
            value = self.expression(may_be_atomic=True).to(target.type)
        elif operator[:-1] in PRECEDENCE and operator[-1] == "=":
            value = self.operation(operator[:-1], target, self.expression(), at).operands[1]
        elif operator not in ("++", "--"):
            at.refuse("a statement must be an assignment or a call")
        self.note_write(target, at)
        return Assignment(at, target, operator, value)
