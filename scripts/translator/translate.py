"""Translates the subset of GLSL that CONTRIBUTING.md describes into HLSL, keeping names, comments and line breaks."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Iterator, NoReturn

VECTORS = {f"{prefix}vec{n}": f"{scalar}{n}"
           for prefix, scalar in (("", "float"), ("i", "int"), ("u", "uint"), ("b", "bool")) for n in (2, 3, 4)}
SCALARS = {"float", "int", "uint", "bool"}
KEYWORDS = {"if", "for", "while", "switch", "return", "else", "case", "defined"}
FUNCTIONS = {
    **{name: name for name in "abs all any ceil clamp cross dot floor length max min normalize sign sqrt".split()},
    "exp2": "exp2", "log2": "log2",
    "floatBitsToInt": "asint", "floatBitsToUint": "asuint", "intBitsToFloat": "asfloat", "uintBitsToFloat": "asfloat",
    "fma": "mad", "fract": "frac", "inversesqrt": "rsqrt", "mix": "lerp",
    "barrier": "GroupMemoryBarrierWithGroupSync",
}
# HLSL's return uint where GLSL's return int.
BIT_SCANS = {"bitCount": "countbits", "findLSB": "firstbitlow", "findMSB": "firstbithigh"}
COMPARISONS = {"equal": "==", "notEqual": "!=", "lessThan": "<", "lessThanEqual": "<=",
               "greaterThan": ">", "greaterThanEqual": ">="}
ATOMICS = {f"atomic{name}": f"Interlocked{name}" for name in "Add And Exchange Max Min Or Xor".split()}
ATOMICS["atomicCompSwap"] = "InterlockedCompareExchange"
# Ordinary names in GLSL, which gain an underscore.
RESERVED = set("""auto catch cbuffer char compile delete dword explicit export friend groupshared indices line lineadj
    linear matrix mutable new nointerpolation operator packoffset pass payload point primitives private protected
    register sampler signed snorm string tbuffer technique texture throw triangle triangleadj try unorm vector vertices
    virtual""".split())
FOREIGN = re.compile(r"d?mat\d(x\d)?|dvec\d|double|[iu]?(sampler|image|texture)(\dD|Cube|Buffer)\w*|\w+(8|16|64)_t"
                     r"|layout|uniform|buffer|highp|mediump|lowp|gl_\w+|\^\^")
TOKEN = re.compile(r"""(?P<space>\s+) | (?P<comment>//[^\n]*|/\*.*?\*/) | (?P<string>"[^"\n]*")
    | (?P<number>0[xX][0-9a-fA-F]+u?|(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?[uf]?)(?![\w.]) | (?P<name>[A-Za-z_]\w*)
    | (?P<mark><<=?|>>=?|\+\+|--|&&|\|\||\^\^|[-+*/%&|^<>=!]=?|[][(){};,.?:~\#\\])""", re.VERBOSE | re.DOTALL)
ASSIGNMENT = re.compile(r"\+\+|--|(<<|>>|[-+*/%&|^])?=")


class Refusal(Exception):
    """The source leaves the shared subset."""


@dataclass(frozen=True)
class Token:
    kind: str
    text: str
    line: int = 0
    # Where it stood in the GLSL, or -1 if it is new.
    column: int = -1
    # The spaces and comments in front of it.
    lead: str = ""


@dataclass
class Declarations:
    """What a file and its includes declare."""
    functions: set[str] = field(default_factory=set)
    # Functions that write to an argument, or whose bodies hold an atomic operation.
    writers: set[str] = field(default_factory=set)
    # Functions that the including shader defines.
    supplied: set[str] = field(default_factory=set)

    def add(self, source: str) -> None:
        code = re.sub(r"//[^\n]*", "", source)
        for name, parameters, rest in re.findall(r"^\w+\s+(\w+)\(([^()]*)\)\s*(;|\{.*?^\})", code, re.M | re.S):
            self.functions.add(name)
            if rest == ";":
                self.supplied.add(name)
            if re.search(r"\b(in)?out\b", parameters) or re.search(r"\batomic[A-Z]", rest):
                self.writers.add(name)
        self.functions.update(re.findall(r"^#define (\w+)(?:\(| +[A-Za-z_])", code, re.M))


def reachable(file: Path, root: Path) -> list[Path]:
    """The file and all that it includes, from beside the includer or from under `root`."""
    found = [file.resolve()]
    for includer in found:
        for name in re.findall(r'^#include "(.*)"', includer.read_text(encoding="utf-8"), re.M):
            path = next((base / name for base in (includer.parent, root) if (base / name).is_file()), None)
            if path is None:
                raise Refusal(f"{includer}: cannot find the include {name}")
            if path.resolve() not in found:
                found.append(path.resolve())
    return found


def reword(text: str) -> str:
    """A comment or an include's name, in HLSL's terms."""
    return re.sub(r"\b[biu]?vec[234]\b", lambda match: VECTORS[match[0]], text).replace(".glsl", ".hlsli")


def marks(*texts: str) -> list[Token]:
    return [Token("mark", text) for text in texts]


def spell(tokens: list[Token]) -> str:
    """Joins the tokens. A continuation line that was aligned under a token is aligned under it again."""
    text = ""
    moved: dict[int, int] = {}
    for token in tokens:
        lead = token.lead
        if "\n" in lead and token.column in moved:
            lead = lead.rstrip(" ") + " " * moved[token.column]
        text += lead
        if token.text in (";", "{", "}", "#"):
            moved.clear()
        elif token.column > 12:
            moved.setdefault(token.column, len(text) - text.rfind("\n") - 1)
        text += token.text
    return text


class Translator:
    """One file. In a pass, which is `bound`, atomics and the gl_ variables are allowed: passes.py declares them."""

    def __init__(self, name: str, source: str, declared: Declarations, bound: bool = False) -> None:
        self.name, self.declared, self.bound = name, declared, bound
        self.tokens = list(self.scan(source))
        self.at = 0

    def refuse(self, line: int, reason: str) -> NoReturn:
        raise Refusal(f"{self.name}:{line}: {reason}")

    def scan(self, source: str) -> Iterator[Token]:
        at, line, lead = 0, 1, ""
        while at < len(source):
            match = TOKEN.match(source, at)
            if match is None:
                self.refuse(line, f"cannot read {source[at:].split()[0]!r}")
            if match.lastgroup in ("space", "comment"):
                lead += reword(match[0])
            else:
                yield Token(str(match.lastgroup), match[0], line, at - source.rfind("\n", 0, at) - 1, lead)
                lead = ""
            at, line = match.end(), line + match[0].count("\n")
        yield Token("end", "", line, 0, lead)

    def take(self) -> Token:
        self.at += 1
        return self.tokens[self.at - 1]

    def check_conditional(self, operator: Token) -> None:
        """Before its 2021 version, HLSL evaluates every operand of ?:, && and ||."""
        depth = 0
        for token in self.tokens[self.at:]:
            depth += (token.text in ("(", "[")) - (token.text in (")", "]"))
            if depth < 0 or (depth == 0 and token.text in (";", ",", "#")):
                return
            if (ASSIGNMENT.fullmatch(token.text) or token.text in ATOMICS or token.text in self.declared.writers
                    or (operator.text == "?" and not self.bound and token.text in self.declared.supplied)):
                self.refuse(token.line, f"HLSL may evaluate {token.text} whatever comes before {operator.text}; use if")

    def word(self, token: Token, statement_starts: bool, at_top: bool) -> Token:
        text = token.text
        if FOREIGN.fullmatch(text) and not (self.bound and text.startswith("gl_")):
            self.refuse(token.line, f"{text} has no counterpart in the shared subset")
        if token.kind == "string":
            text = reword(text)
        elif token.kind == "number" and re.fullmatch(r"\d*\.\d*([eE].*\d)?|\d+[eE].*\d", text):
            text += "f"  # or the literal may be taken at double precision
        elif text in RESERVED:
            text += "_"
        elif text == "shared":
            text = "groupshared"
        elif text == "const" and statement_starts and at_top:
            text = "static const"  # a plain global is a uniform
        return replace(token, text=VECTORS.get(text, re.sub(r"_GLSL$", "_HLSLI", text)))

    def call(self, name: Token, previous: str) -> list[Token]:
        opening = self.take()
        inside, commas = self.sequence(opening)
        closing = self.take()
        whole = [opening, *inside, closing]
        text = name.text
        if previous == ".":
            self.refuse(name.line, f"HLSL has no method {text}()")
        if text in VECTORS and not commas:
            # HLSL's constructors neither repeat a scalar nor drop components; its casts do both.
            simple = len(inside) == 1 and not inside[0].text.isupper()
            cast = marks(VECTORS[text], ")") + (inside if simple else whole)
            if self.tokens[self.at].text in (".", "["):
                cast = marks("(") + cast + marks(")")
            return [replace(name, text="(")] + cast
        if text in COMPARISONS and len(commas) == 1:
            left, right = inside[:commas[0]], inside[commas[0] + 1:]
            return [replace(name, text="(("), *left, *marks(f") {COMPARISONS[text]} ("),
                    replace(right[0], lead=""), *right[1:], *marks("))")]
        if text in BIT_SCANS:
            return [replace(name, text=f"asint({BIT_SCANS[text]}"), *whole, *marks(")")]
        if text in ATOMICS and self.bound:
            return [replace(name, text=f"({ATOMICS[text]}"), opening, *inside, *marks(", replaced_), replaced_)")]
        if text in FUNCTIONS:
            return [replace(name, text=FUNCTIONS[text]), *whole]
        if text not in {*VECTORS, *SCALARS, *KEYWORDS, *self.declared.functions}:
            self.refuse(name.line, f"{text}() is neither declared as a function nor in the shared subset")
        return [self.word(name, False, False), *whole]

    def sequence(self, opening: Token | None = None) -> tuple[list[Token], list[int]]:
        """Translates up to the bracket that closes `opening`, and says where the commas are."""
        closing = {"(": ")", "[": "]", "{": "}"}[opening.text] if opening else ""
        out: list[Token] = []
        commas: list[int] = []
        while self.tokens[self.at].text != closing:
            previous = self.tokens[self.at - 1].text
            token = self.take()
            if token.text in ("", ")", "]", "}"):
                self.refuse(token.line, "the brackets do not match")
            if token.text in ("?", "&&", "||"):
                self.check_conditional(token)
            if token.text == "(" and previous == "]":
                self.refuse(token.line, "HLSL has no array constructors")
            if token.text == ",":
                commas.append(len(out))
            if token.kind == "name" and self.tokens[self.at].text == "(" and not self.tokens[self.at].lead:
                out += self.call(token, previous)
            elif token.text in ("(", "[", "{"):
                out += [token, *self.sequence(token)[0], self.take()]
            else:
                out.append(self.word(token, token.column == 0, opening is None))
        return out, commas

    def text(self) -> str:
        return spell(self.sequence()[0] + [self.take()])


def translate_functions(file: Path) -> str:
    """The HLSL for a file of reference_shaders/rigcoat."""
    declared = Declarations()
    for included in reachable(file, file.parent):
        declared.add(included.read_text(encoding="utf-8"))
    text = Translator(str(file), file.read_text(encoding="utf-8"), declared).text()
    return f"// Translated from {file.name}. Change that, and run scripts/hlsl write.\n//\n{text}"
