"""The mechanical edits of a Python module."""

import ast
import copy
import re
from ast import unparse
from collections.abc import Iterator
from itertools import accumulate

from change import TOP, Edit

OPERATORS: dict[type, ast.operator] = {
    ast.Add: ast.Sub(), ast.Sub: ast.Add(), ast.Mult: ast.Add(), ast.Div: ast.Mult(), ast.FloorDiv: ast.Mult(),
    ast.Mod: ast.FloorDiv(), ast.LShift: ast.RShift(), ast.RShift: ast.LShift(), ast.BitAnd: ast.BitOr(),
    ast.BitOr: ast.BitAnd(), ast.BitXor: ast.BitAnd(),
}
COMMUTING = (ast.Add, ast.Mult, ast.BitAnd, ast.BitOr, ast.BitXor)
COMPARISONS: dict[type, ast.cmpop] = {
    ast.Lt: ast.LtE(), ast.LtE: ast.Lt(), ast.Gt: ast.GtE(), ast.GtE: ast.Gt(), ast.Eq: ast.NotEq(),
    ast.NotEq: ast.Eq(), ast.In: ast.NotIn(), ast.NotIn: ast.In(),
}
OPPOSITES = {"min": "max", "minimum": "maximum", "argmin": "argmax", "any": "all", "floor": "ceil"}
OPPOSITES |= {second: first for first, second in OPPOSITES.items()}
LIMITS = {"min", "max", "minimum", "maximum"}
PASS_THROUGH = {"abs", "clamp", "clip", "reversed"}
READERS = {"integer": "I", "integers": "I", "row": "", "rows": "", "floats": "f"}

Variants = Iterator[tuple[str, str]]  # a kind, and the text that replaces the node


def but(node: ast.AST, **fields: object) -> str:
    other = copy.copy(node)
    vars(other).update(fields)
    return unparse(other)


def called(node: ast.Call) -> str:
    return str(getattr(node.func, "id", getattr(node.func, "attr", "")))


def constant_variants(value: object) -> Variants:
    if isinstance(value, bool):
        yield "constant", str(not value)
    elif isinstance(value, int):
        yield from (("constant", str(value + step)) for step in (1, -1))
    elif isinstance(value, float):
        yield "constant", repr(value * 1.001 if value else 1e-4)


def binary_variants(node: ast.BinOp) -> Variants:
    if type(node.op) in OPERATORS:
        yield "operator", but(node, op=OPERATORS[type(node.op)])
    yield "term", unparse(node.left)
    if isinstance(node.op, COMMUTING):
        yield "term", unparse(node.right)
    if isinstance(node.op, ast.FloorDiv):
        yield "operator", f"toward_zero({unparse(node.left)}, {unparse(node.right)})"
    if isinstance(node.op, ast.RShift):
        yield "operator", f"toward_zero({unparse(node.left)}, 1 << ({unparse(node.right)}))"


def narrowed_variants(node: ast.Call) -> Variants:
    """Each scalar that a request's buffer holds, kept in fewer bits."""
    layout = READERS[called(node)]
    if called(node) != "floats" and len(node.args) > 1:
        layout = node.args[1].value if isinstance(node.args[1], ast.Constant) else ""
    scalars = "".join(letter * int(count or 1) for count, letter in re.findall(r"(\d*)([A-Za-z])", layout))
    for place, letter in enumerate(scalars.replace("x", "")):
        yield "narrowed", f"narrowed({unparse(node)}, {letter!r}, {place})"


def call_variants(node: ast.Call) -> Variants:
    name = called(node)
    if name in OPPOSITES:
        yield "operator", but(node, func=ast.Name(unparse(node.func).removesuffix(name) + OPPOSITES[name]))
    if name in LIMITS and len(node.args) == 2 and not any(isinstance(a, ast.Starred) for a in node.args):
        yield from (("term", unparse(argument)) for argument in node.args)
    if name in PASS_THROUGH and node.args and isinstance(node.func, ast.Name):
        yield "term", unparse(node.args[0])
    if name == "sorted":
        yield "term", f"list({unparse(node.args[0])})"
    if name in READERS and unparse(node.func).startswith("request."):
        yield from narrowed_variants(node)


def expression_variants(node: ast.expr) -> Variants:
    if isinstance(node, ast.Constant):
        yield from constant_variants(node.value)
    elif isinstance(node, ast.BinOp):
        yield from binary_variants(node)
    elif isinstance(node, ast.Call):
        yield from call_variants(node)
    elif isinstance(node, ast.UnaryOp):
        yield "operator", unparse(node.operand)
    elif isinstance(node, ast.IfExp):
        yield from (("condition", unparse(branch)) for branch in (node.body, node.orelse))
    elif isinstance(node, ast.Compare):
        for n, op in enumerate(node.ops):
            if type(op) in COMPARISONS:
                yield "comparison", but(node, ops=[*node.ops[:n], COMPARISONS[type(op)], *node.ops[n + 1:]])
    elif isinstance(node, ast.BoolOp):
        for n in range(len(node.values)):
            yield "term", but(node, values=node.values[:n] + node.values[n + 1:])
    elif isinstance(node, ast.Lambda) and isinstance(node.body, ast.Tuple):
        yield "term", but(node, body=ast.Tuple(node.body.elts[:-1]))


def statement_variants(node: ast.stmt) -> Variants:
    stores = isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Subscript)
    calls = isinstance(node, ast.Expr) and not isinstance(node.value, ast.Constant)
    if stores or calls or isinstance(node, (ast.AugAssign, ast.Break, ast.Continue)):
        yield "statement", "pass"
    if isinstance(node, ast.AugAssign) and type(node.op) in OPERATORS:
        yield "operator", but(node, op=OPERATORS[type(node.op)])


def children(node: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    """Those that are run for their value. A reshape takes any negative length for -1."""
    for field, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            free_length = isinstance(node, ast.Call) and called(node) == "reshape" and isinstance(child, ast.UnaryOp)
            if isinstance(child, ast.AST) and not free_length and not isinstance(child, (ast.JoinedStr, ast.Assert)):
                if field not in ("annotation", "returns", "decorator_list"):
                    yield field, child


def python_edits(source: str) -> Iterator[Edit]:
    lines = source.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]

    def offset(line: int | None, column: int | None) -> int:
        assert line
        return starts[line - 1] + len(lines[line - 1].encode()[:column].decode())

    def walk(node: ast.AST, field: str, function: str, line: int) -> Iterator[Edit]:
        variants: list[tuple[str, str]] = []
        if isinstance(node, ast.stmt):
            line, variants = node.lineno, list(statement_variants(node))
        elif isinstance(node, ast.expr):
            variants = [(kind, new if new.isalnum() else f"({new})") for kind, new in expression_variants(node)]
            variants += [("condition", "False")] if field == "test" else []
            variants += [("condition", "True")] if field == "ifs" else []
        for kind, new in variants:
            yield Edit(kind, function, line, offset(node.lineno, node.col_offset),
                       offset(node.end_lineno, node.end_col_offset), new)
        if isinstance(node, ast.FunctionDef) and function == TOP:
            function = node.name
        for name, child in children(node):
            yield from walk(child, "" if name == "test" and isinstance(node, ast.IfExp) else name, function, line)

    return walk(ast.parse(source), "", TOP, 1)
