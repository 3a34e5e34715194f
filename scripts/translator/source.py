"""Reads a GLSL file and its includes into tokens that keep their comments, with the preprocessor's work done."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NoReturn

TOKEN = re.compile(r"""\s*(?: (?P<number>0[xX][0-9a-fA-F]+u?|(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?u?)(?![\w.])
    | (?P<name>[A-Za-z_]\w*) | (?P<mark><<=?|>>=?|\+\+|--|&&|\|\||[-+*/%&|^<>=!]=?|[][(){};,.?:~]))""", re.VERBOSE)
HEADER = re.compile(r"(?:#(?:version|extension) .*\n)*((?://.*\n)*)")


class Refusal(Exception):
    """The source leaves the subset that every target shares."""


@dataclass
class Token:
    # number, name or mark; include or define for those directives; end after the last.
    kind: str
    text: str
    file: Path
    line: int
    # The lines of comment above it, where "" is a blank line, and the comment that ends its line.
    above: list[str] = field(default_factory=list)
    beside: str = ""

    def refuse(self, reason: str) -> NoReturn:
        raise Refusal(f"{self.file}:{self.line}: {reason}")


@dataclass
class Macro:
    parameters: list[str] | None
    body: list[Token]


class Source:
    """A macro that names a number stays a declaration. Other macros are expanded, and each file is read once."""

    def __init__(self, file: Path, root: Path) -> None:
        self.root = root
        self.tokens: list[Token] = []
        # The comment that opens each file.
        self.headers: dict[Path, list[str]] = {}
        self.macros: dict[str, Macro] = {}
        self.numbers = {"__VERSION__": "450"}
        self.read(file.resolve())
        self.tokens.append(Token("end", "", file, 0))

    def read(self, file: Path) -> None:
        text = file.read_text(encoding="utf-8")
        header = HEADER.match(text)
        assert header
        self.headers[file] = header[1].splitlines()
        code: list[Token] = []
        above = [""]
        conditions: list[bool] = []
        continued = ""
        for number, line in enumerate(text[header.end():].splitlines(), header[0].count("\n") + 1):
            line, continued = continued + line, ""
            if line.endswith("\\"):
                continued = line[:-1]
                continue
            line, slashes, comment = line.strip().partition("//")
            at = Token("mark", "", file, number, above, slashes + comment)
            if self.is_condition(line, conditions, at) or not all(conditions) or comment.startswith(" clang-format"):
                continue
            if not line:
                above.append(at.beside)
                continue
            above = []
            if line.startswith("#"):
                self.tokens += self.expand(code)
                code = []
                self.obey(line, at)
                above = [] if self.tokens and self.tokens[-1].line == number else [""]
            else:
                code += scan(line, at)
        self.tokens += self.expand(code)

    def is_condition(self, line: str, conditions: list[bool], at: Token) -> bool:
        match line.split():
            case ["#ifdef" | "#ifndef" as test, name]:
                conditions.append((name in self.macros or name in self.numbers) == (test == "#ifdef"))
            case ["#if", name] if name in self.numbers:
                conditions.append(self.numbers[name] not in ("0", "0u"))
            case ["#if", "__VERSION__", ">=", least]:
                conditions.append(int(self.numbers["__VERSION__"]) >= int(least))
            case ["#if" | "#elif", *_]:
                at.refuse("a condition may only test a macro that names a number")
            case ["#else"]:
                conditions[-1] = not conditions[-1]
            case ["#endif"]:
                conditions.pop()
            case _:
                return False
        return True

    def obey(self, line: str, at: Token) -> None:
        if include := re.match(r'#include "(.*)"', line):
            found = [path.resolve() for path in (at.file.parent / include[1], self.root / include[1]) if path.is_file()]
            if not found:
                at.refuse(f"cannot find the include {include[1]}")
            if found[0] not in self.headers:
                self.read(found[0])
            self.tokens.append(replace(at, kind="include", text=str(found[0])))
        elif define := re.match(r"#define (\w+)(?:\(([^)]*)\))?(.*)", line):
            name, parameters, body = define.groups()
            tokens = scan(body.strip(), replace(at, above=[], beside=""))
            is_number = all(each.kind != "name" or each.text in self.numbers for each in tokens)
            if parameters is None and tokens and is_number:
                self.numbers[name] = body.strip()
                self.tokens += [replace(at, kind="define", text=name), *tokens, replace(at, text=";", above=[])]
            else:
                self.macros[name] = Macro(None if parameters is None else re.findall(r"\w+", parameters), tokens)
        else:
            at.refuse(f"{line.split()[0]} is not in the shared subset")

    def expand(self, tokens: list[Token]) -> list[Token]:
        out: list[Token] = []
        rest = iter(tokens)
        for token in rest:
            macro = self.macros.get(token.text)
            if macro is None:
                out.append(token)
                continue
            arguments: list[list[Token]] = [[]]
            depth, last = 0, token
            for last in rest if macro.parameters is not None else ():
                depth += (last.text in ("(", "[")) - (last.text in (")", "]"))
                if depth == 0:
                    break
                if depth == 1 and last.text == ",":
                    arguments.append([])
                else:
                    arguments[-1].append(last)
            given = dict(zip(macro.parameters or [], [arguments[0][1:], *arguments[1:]]))
            body = [replace(each, file=token.file, line=token.line, above=[], beside="")
                    for word in macro.body for each in given.get(word.text, [word])]
            if body:
                body[0].above, body[-1].beside = token.above, last.beside
            out += self.expand(body)
        return out


def scan(line: str, at: Token) -> list[Token]:
    """The tokens of one line. The first takes the comments above `at`, and the last the one beside it."""
    tokens: list[Token] = []
    line, done = line.rstrip(), 0
    while done < len(line):
        match = TOKEN.match(line, done)
        if match is None:
            at.refuse(f"cannot read {line[done:].split()[0]!r}")
        tokens.append(Token(str(match.lastgroup), match[0].strip(), at.file, at.line))
        done = match.end()
    if tokens:
        tokens[0].above, tokens[-1].beside = at.above, at.beside
    return tokens
