"""The mechanical edits of a GLSL file. They are found from its tokens, so some do not compile."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from change import TOP, Edit

TOKEN = re.compile(r"""
    (?P<skip> //[^\n]* | /\*.*?\*/ | \#(?!define)[^\n]* | \blayout\s*\([^)]*\) | \\\n )
  | (?P<define> \#define\s+\w+(?:\([^)]*\))? )
  | (?P<number> 0[xX][0-9a-fA-F]+[uU]? | \d+\.\d*(?:[eE][-+]?\d+)? | \d+[eE][-+]?\d+ | \d+[uU]? )
  | (?P<name> \w+ )
  | (?P<sign> <<=? | >>=? | \+\+ | -- | && | \|\| | [-+*/%&|^<>=!]= | \S )
""", re.VERBOSE | re.DOTALL)
ASSIGNMENTS = "= += -= *= /= %= &= |= ^= <<= >>=".split()
LEVELS = [[";", ",", "?", ":", "{", "}", "return", "else", *ASSIGNMENTS], ["||"], ["&&"], ["|"], ["^"], ["&"],
          ["==", "!="], ["<", "<=", ">", ">="], ["<<", ">>"], ["+", "-"], ["*", "/", "%"]]
LEVEL = {sign: level for level, signs in enumerate(LEVELS) for sign in signs}
COMPARISONS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "=="}
OPERATORS = {"+": "-", "-": "+", "*": "+", "/": "*", "%": "/", "<<": ">>", ">>": "<<", "&": "|", "|": "&", "^": "&",
             "+=": "-=", "-=": "+=", "*=": "/=", "|=": "=", "&=": "=", "<<=": ">>=", ">>=": "<<="}
COMMUTING = {"+", "*", "&", "|", "^", "&&", "||"}
OPPOSITES = {"min": "max", "atomicMin": "atomicMax", "any": "all", "floor": "ceil", "findLSB": "findMSB",
             "true": "false", "lessThan": "lessThanEqual", "greaterThan": "greaterThanEqual", "equal": "notEqual"}
OPPOSITES |= {second: first for first, second in OPPOSITES.items()}
COMPONENTS = {"x": "y", "y": "z", "z": "x", "w": "z"}
PASS_THROUGH = {"min": 2, "max": 2, "abs": 1, "clamp": 1}  # how many of its arguments can stand for the call


class Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int


Variants = Iterator[tuple[str, int, int, str]]  # a kind, the first and last tokens, and the text that replaces them


class Tokens:
    def __init__(self, source: str) -> None:
        self.source = source
        self.all = [Token("sign", ";", 0, 0)]
        macro_end = None
        for match in TOKEN.finditer(source + "\n;"):
            if macro_end is not None and match.start() > macro_end:
                self.all.append(Token("end", ";", macro_end, macro_end))
                macro_end = None
            if match.lastgroup == "define":
                macro_end = next(re.compile(r"(?<!\\)\n|\Z").finditer(source, match.end())).start()
                self.all.append(Token("define", ";", *match.span()))
            elif match.lastgroup != "skip":
                self.all.append(Token(str(match.lastgroup), match[0], *match.span()))
        self.words = [token.text for token in self.all]
        self.partner: dict[int, int] = {}
        opened = []
        for n, word in enumerate(self.words):
            if word in ("(", "[", "{"):
                opened.append(n)
            elif word in (")", "]", "}"):
                self.partner[n] = opened.pop()
                self.partner[self.partner[n]] = n

    def text(self, first: int, last: int) -> str:
        return self.source[self.all[first].start:self.all[last].end]

    def closes_header(self, n: int) -> bool:
        return self.words[n] == ")" and self.words[self.partner[n] - 1] in ("if", "for", "while")

    def is_binary(self, n: int) -> bool:
        before = self.all[n - 1]
        is_value = before.kind in ("name", "number") or before.text in (")", "]", "++", "--")
        return is_value and before.text not in LEVEL and not self.closes_header(n - 1)

    def extent(self, n: int, step: int, level: int) -> int:
        """The furthest token from `n` before a bracket or an operator of at most this level."""
        inward, outward = ("([", ")]") if step > 0 else (")]", "([")
        while True:
            word = self.words[n + step]
            splits = LEVEL.get(word) == 0 or (LEVEL.get(word, level + 1) <= level and self.is_binary(n + step))
            if splits or word in outward or self.closes_header(n + step):
                return n
            n = self.partner[n + step] if word in inward else n + step

    def functions(self) -> list[str]:
        """The function that each token is in."""
        names = [TOP] * len(self.words)
        for n, word in enumerate(self.words):
            if word == "{" and names[n] == TOP and self.words[n - 1] == ")" and not self.closes_header(n - 1):
                names[n:self.partner[n]] = [self.words[self.partner[n - 1] - 1]] * (self.partner[n] - n)
        return names


def number_variants(tokens: Tokens, n: int) -> Variants:
    word = tokens.words[n]
    bracket = tokens.extent(n, -1, 0) - 1
    if tokens.words[bracket] == "[" and all(token.kind == "name" for token in tokens.all[bracket - 2:bracket]):
        if tokens.words[bracket - 2] not in LEVEL:
            return  # An array's length: more changes nothing, and less is undefined.
    hexadecimal, suffix = word.lower().startswith("0x"), "u" if word[-1] in "uU" else ""
    if not hexadecimal and re.search("[.eE]", word):
        yield "constant", n, n, repr(float(word) * 1.001 or 1e-4)
        return
    value = int(word.rstrip("uU"), 16 if hexadecimal else 10)
    others = [value + 1, value - 1]
    if tokens.words[n - 2] == "uintBitsToFloat":
        others = [value + (8 << 23), value - (8 << 23)]
    elif hexadecimal:
        others = [value & ~(1 << value.bit_length() >> 1), value ^ 1]
    for other in others:
        if 0 <= other < 2**32 and other != value:
            yield "constant", n, n, (f"0x{other:X}" if hexadecimal else str(other)) + suffix


def sign_variants(tokens: Tokens, n: int) -> Variants:
    word = tokens.words[n]
    if not tokens.is_binary(n):
        if word in ("-", "!", "~"):
            last = tokens.extent(n, 1, len(LEVELS))
            yield "operator", n, last, tokens.text(n + 1, last)
        return
    level = LEVEL.get(word, 0)
    if word in COMPARISONS or word in OPERATORS or level:
        first, last = tokens.extent(n, -1, max(level - 1, 0)), tokens.extent(n, 1, level)
        left, right = tokens.text(first, n - 1), tokens.text(n + 1, last)
        if word in COMPARISONS:
            yield "comparison", first, last, f"{left} {COMPARISONS[word]} {right}"
            return
        if word in OPERATORS:
            changed = f"{left} {OPERATORS[word]} {right}"
            yield "operator", first, last, f"({changed})" if level else changed
        if level:
            yield "term", first, last, left
        if word in COMMUTING:
            yield "term", first, last, right
    elif word == "?":
        first = tokens.extent(n, -1, 0)
        yield from (("condition", first, n - 1, always) for always in ("true", "false"))


def name_variants(tokens: Tokens, n: int) -> Variants:
    word = tokens.words[n]
    if word in OPPOSITES:
        yield "operator", n, n, OPPOSITES[word]
    if word in COMPONENTS and tokens.words[n - 1] == ".":
        yield "component", n - 2, n, tokens.text(n - 2, n - 1) + COMPONENTS[word]
    if word == "if":
        yield "condition", n + 2, tokens.partner[n + 1] - 1, "false"
    if tokens.words[n + 1] == "(":
        at = n + 1
        for _ in range(PASS_THROUGH.get(word, 0)):
            last = tokens.extent(at, 1, 0)
            yield "term", n, tokens.partner[n + 1], f"({tokens.text(at + 1, last)})"
            at = last + 1


def statement_variants(tokens: Tokens, n: int) -> Variants:
    """For a statement that starts at token `n`."""
    word, last = tokens.words[n], n
    while tokens.words[last + 1] not in (";", "{", "}"):
        if tokens.words[last + 1] == ")":
            return  # a part of a `for`
        last = tokens.partner[last + 1] if tokens.words[last + 1] in ("(", "[") else last + 1
    if tokens.words[last + 1] != ";" or word in ("if", "for", "while", "else"):
        return
    declares = tokens.all[n + 1].kind == "name"
    if last == n if word == "return" else not declares:
        yield "barrier" if "barrier" in word.lower() else "statement", n, last, ""
    elif declares and tokens.words[n + 2] == "=":
        value = tokens.text(n + 3, last)
        if re.fullmatch("uint|uvec.", word) and re.search(r"\[|\.(?![xyzw]+\b)[a-z]", value):
            yield "narrowed", n + 3, last, f"({value}) & 0xFFFFu"
        if re.fullmatch("float|vec.", word) and not re.fullmatch(r"(vec.)?[-\d.,() ]+", value):
            yield "narrowed", n + 3, last, f"uintBitsToFloat(floatBitsToUint({value}) & 0xFFFFE000u)"


def glsl_edits(source: str) -> Iterator[Edit]:
    tokens = Tokens(source)
    functions = tokens.functions()
    by_kind = {"number": number_variants, "sign": sign_variants, "name": name_variants}
    for n in range(1, len(tokens.all) - 1):
        token = tokens.all[n]
        variants = list(by_kind[token.kind](tokens, n)) if token.kind in by_kind else []
        starts = tokens.words[n - 1] in (";", "{", "}", "else") or tokens.closes_header(n - 1)
        if starts and functions[n] != TOP and (token.kind == "name" or token.text in ("++", "--")):
            variants += statement_variants(tokens, n)
        for kind, first, last, text in variants:
            start = tokens.all[first].start
            yield Edit(kind, functions[n], source.count("\n", 0, start) + 1, start, tokens.all[last].end, text)
