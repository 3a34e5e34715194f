"""Parses expressions, gives each its type, and makes every conversion explicit."""

from collections import ChainMap

from source import Token
from syntax import (BOOL, COMPARISONS, SCALARS, SHIFTS, TYPES, VECTOR_COMPARISONS, Expression, Function, Node, Struct,
                    Type, Variable)

LEVELS = [("||",), ("&&",), ("|",), ("^",), ("&",), ("==", "!="), ("<", ">", "<=", ">="), SHIFTS, ("+", "-"),
          ("*", "/", "%")]
PRECEDENCE = {operator: level for level, operators in enumerate(LEVELS) for operator in operators}
# Built-in functions whose arguments and result all have one type.
UNIFORM = set("abs ceil clamp cross exp2 floor fma fract inversesqrt log2 max min mix normalize sign sqrt".split())
# Those whose result has the size of their argument, and this base.
RETYPING = {"floatBitsToInt": "int", "floatBitsToUint": "uint", "intBitsToFloat": "float", "uintBitsToFloat": "float",
            "bitCount": "int", "findLSB": "int", "findMSB": "int", **dict.fromkeys(VECTOR_COMPARISONS, "bool")}
SCALAR_RESULTS = {"dot": "float", "length": "float", "all": "bool", "any": "bool", "barrier": "void"}
ATOMICS = {f"atomic{name}" for name in "Add And CompSwap Exchange Max Min Or Xor".split()}


def common_base(operands: list[Expression]) -> str:
    bases = [each.type.base for each in operands]
    return next((base for base in ("float", "uint") if base in bases), bases[0])


def with_base(operands: list[Expression], base: str) -> list[Expression]:
    return [each.to(each.type.of(base)) for each in operands]


class ExpressionParser:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens, self.position = tokens, 0
        self.scope: ChainMap[str, Node] = ChainMap()
        # The function in hand, or a stand-in between functions.
        self.function = Function(tokens[0], "", Type("void"), [])

    @property
    def next(self) -> Token:
        return self.tokens[self.position]

    def take(self) -> Token:
        if self.next.kind == "end":
            self.tokens[self.position - 1].refuse("the file ends too soon")
        self.position += 1
        return self.tokens[self.position - 1]

    def accept(self, text: str) -> bool:
        found = self.next.text == text
        self.position += found
        return found

    def expect(self, text: str) -> None:
        if not self.accept(text):
            hint = "; an assignment must be a whole statement" if self.next.text in ("=", "++", "--", "+=") else ""
            self.next.refuse(f"expected {text} before {self.next.text}{hint}")

    def note_write(self, place: Expression, at: Token) -> None:
        variable = place.root()
        if variable is None:
            at.refuse("only a variable, or a part of one, can be written")
        variable.is_assigned = True
        if variable.is_global:
            self.function.writes.add(variable)

    def expression(self, may_be_atomic: bool = False) -> Expression:
        at = self.next
        value = self.binary(0)
        if self.accept("?"):
            first = self.expression()
            self.expect(":")
            both = [first, self.expression()]
            if first.type.base not in SCALARS or first.type.is_array:
                at.refuse("?: cannot choose between structs or arrays; use if")
            self.check_optional(both, "?", at)
            both = with_base(both, common_base(both))
            value = Expression("choice", both[0].type, operands=[value, *both])
        if any(each.is_atomic and not (may_be_atomic and each is value) for each in value.walk()):
            at.refuse("an atomic operation must be a whole statement, or all that is assigned")
        return value

    @staticmethod
    def check_optional(operands: list[Expression], operator: str, at: Token) -> None:
        """WGSL's select, and HLSL before 2021, evaluate every operand."""
        for function in (each.function for operand in operands for each in operand.walk() if each.function):
            if (function.writes or any(each.storage != "in" for each in function.parameters)
                    or (operator == "?" and function.body is None)):
                at.refuse(f"a target may evaluate {function.name} whatever comes before {operator}; use if")

    def binary(self, least: int) -> Expression:
        left = self.unary()
        while PRECEDENCE.get(self.next.text, -1) >= least:
            at = self.take()
            left = self.operation(at.text, left, self.binary(PRECEDENCE[at.text] + 1), at)
        return left

    def operation(self, operator: str, left: Expression, right: Expression, at: Token) -> Expression:
        both = [left, right]
        if operator in SHIFTS:
            return Expression("binary", left.type, operator, both)
        if operator in ("&&", "||"):
            self.check_optional([right], operator, at)
        result = Type(common_base(both), max(left.type.size, right.type.size))
        if operator in COMPARISONS and (result.size > 1 or result.base not in SCALARS):
            at.refuse(f"{operator} compares only scalars alike in every target; use all(equal())")
        return Expression("binary", BOOL if operator in COMPARISONS else result, operator, with_base(both, result.base))

    def unary(self) -> Expression:
        if self.next.text in ("-", "!", "~"):
            at, operand = self.take(), self.unary()
            if at.text == "-" and operand.type.base == "uint":
                at.refuse("WGSL cannot negate a uint; subtract it from 0u")
            return Expression("unary", operand.type, at.text, [operand])
        value = self.primary()
        while self.next.text in (".", "["):
            if self.take().text == ".":
                value = self.part(value, self.take())
            else:
                value = Expression("index", value.type.element(), operands=[value, self.expression()])
                self.expect("]")
        return value

    def part(self, whole: Expression, name: Token) -> Expression:
        struct = self.scope.maps[-1].get(whole.type.base)
        if not whole.type.is_array and isinstance(struct, Struct):
            for member in struct.members:
                if member.name == name.text:
                    return Expression("member", member.type, operands=[whole], variable=member)
        elif not whole.type.is_array and whole.type.size > 1 and set(name.text) <= set("xyzw"):
            return Expression("swizzle", Type(whole.type.base, len(name.text)), name.text, [whole])
        name.refuse(f".{name.text} is neither a member nor a swizzle of a vector by xyzw")

    def primary(self) -> Expression:
        at = self.take()
        if at.kind == "number":
            is_float = not at.text.lower().startswith("0x") and not at.text.rstrip("u").isdigit()
            base = "float" if is_float else "uint" if at.text[-1] == "u" else "int"
            return Expression("literal", Type(base), at.text)
        if at.text in ("true", "false"):
            return Expression("literal", BOOL, at.text)
        if at.text == "(":
            inside = self.expression()
            self.expect(")")
            return Expression("brackets", inside.type, operands=[inside])
        if at.kind == "name" and self.accept("("):
            arguments: list[Expression] = []
            while not self.accept(")"):
                if arguments:
                    self.expect(",")
                arguments.append(self.expression())
            return self.call(at, arguments)
        variable = self.scope.get(at.text)
        if not isinstance(variable, Variable):
            at.refuse(f"{at.text} is neither a variable nor in the shared subset here")
        self.function.uses.add(variable)
        return Expression("name", variable.type, variable=variable)

    def call(self, at: Token, arguments: list[Expression]) -> Expression:
        name, function = at.text, self.scope.get(at.text)
        if isinstance(function, Function):
            self.function.uses.add(function)
            self.function.writes |= function.writes
            for argument, parameter in zip(arguments, function.parameters):
                if parameter.storage != "in":
                    self.note_write(argument, at)
            arguments = [argument.to(parameter.type) for argument, parameter in zip(arguments, function.parameters)]
            return Expression("call", function.result, operands=arguments, function=function)
        if name in TYPES:
            made = TYPES[name]
            if sum(each.type.size for each in arguments) not in (1, made.size):
                at.refuse(f"{name}() must be given one scalar, or exactly its components")
            if len(arguments) == 1 and arguments[0].type.size == made.size:
                return Expression("construct", made, operands=arguments)
            return Expression("construct", made, operands=with_base(arguments, made.base))
        if name in UNIFORM:
            result = Type(common_base(arguments), max(each.type.size for each in arguments))
            return Expression("built-in", result, name, with_base(arguments, result.base))
        if name in RETYPING:
            return Expression("built-in", arguments[0].type.of(RETYPING[name]), name, arguments)
        if name in SCALAR_RESULTS:
            return Expression("built-in", Type(SCALAR_RESULTS[name]), name, arguments)
        if name in ATOMICS:
            self.note_write(arguments[0], at)
            self.function.atomics.append(arguments[0])
            return Expression("built-in", arguments[0].type, name, with_base(arguments, arguments[0].type.base))
        at.refuse(f"{name}() is neither declared as a function nor in the shared subset")
