"""Fails unless the program in conformance/tests/release uses every public C++ and GLSL name that the docs show."""

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from clang.cindex import AccessSpecifier, Cursor, CursorKind, Diagnostic, Index

ROOT = Path(__file__).resolve().parent.parent
RELEASE = ROOT / "conformance/tests/release"
USER_DOCS = ["README.md", "docs/*.md", "docs/guide/*.md", "docs/spec/*.md", "docs/examples/*.cpp"]

SCOPES = {CursorKind.NAMESPACE, CursorKind.STRUCT_DECL, CursorKind.CLASS_DECL, CursorKind.CLASS_TEMPLATE,
          CursorKind.ENUM_DECL}
NAMES = SCOPES - {CursorKind.NAMESPACE} | {
    CursorKind.FUNCTION_DECL, CursorKind.FUNCTION_TEMPLATE, CursorKind.CXX_METHOD, CursorKind.FIELD_DECL,
    CursorKind.VAR_DECL, CursorKind.ENUM_CONSTANT_DECL, CursorKind.TYPE_ALIAS_DECL, CursorKind.CONCEPT_DECL}


def lies_in(cursor: Cursor, folder: Path) -> bool:
    return cursor.location.file is not None and Path(cursor.location.file.name).resolve().is_relative_to(folder)


def full_name(cursor: Cursor) -> str:
    """From inside the library's namespace. It has no template arguments, so a use of an instance names the template."""
    parent = cursor.semantic_parent
    if parent is None or parent.kind == CursorKind.TRANSLATION_UNIT or parent.spelling in ("rigcoat", "v1"):
        return str(cursor.spelling)
    if parent.kind == CursorKind.NAMESPACE and parent.spelling.startswith(("simd_", "portable_")):  # the target's
        return full_name(parent).removesuffix(parent.spelling) + str(cursor.spelling)
    return f"{full_name(parent)}::{cursor.spelling}"


def declared(scope: Cursor) -> Iterator[str]:
    for child in scope.get_children():
        if child.access_specifier == AccessSpecifier.PRIVATE or not lies_in(child, ROOT / "include"):
            continue
        if child.kind in NAMES and not child.spelling.startswith(("operator", scope.spelling + "<")):
            yield full_name(child)
        if child.kind in SCOPES and child.spelling != "detail":
            yield from declared(child)


def used(unit: Cursor) -> Iterator[str]:
    for top in unit.get_children():
        for cursor in top.walk_preorder() if lies_in(top, RELEASE) else ():
            if cursor.referenced is not None and lies_in(cursor.referenced, ROOT / "include"):
                yield full_name(cursor.referenced)


def cpp_names() -> tuple[set[str], set[str]]:
    """The public names, and those that the release program uses."""
    whole = "".join(f'#include "{file}"\n' for file in sorted(RELEASE.glob("*.cpp")))
    unit = Index.create().parse("all.cpp", ["-std=c++20", f"-I{ROOT / 'include'}", f"-I{ROOT / 'conformance'}"],
                                [("all.cpp", whole)])
    for diagnostic in unit.diagnostics:
        if diagnostic.severity >= Diagnostic.Error:
            sys.exit(str(diagnostic))
    return {name for name in declared(unit.cursor) if "detail::" not in name}, set(used(unit.cursor))


def code_of(file: Path) -> str:
    """A source file without its comments, or a page's code blocks and spans."""
    text = file.read_text(encoding="utf-8")
    if file.suffix == ".md":
        text = "\n".join(re.findall(r"```.*?```|`[^`]+`|^    [^\n]+", text, re.DOTALL | re.MULTILINE))
    return re.sub(r"//.*", "", text)


def words_in(folder: Path, *patterns: str) -> set[str]:
    files = (file for pattern in patterns for file in folder.glob(pattern))
    return {word for file in files for word in re.findall(r"\w+", code_of(file))}


def glsl_names() -> tuple[set[str], set[str]]:
    """The public names, and those that the release program uses."""
    words = words_in(ROOT, "reference_shaders/rigcoat/*.glsl")
    public = {word for word in words if re.fullmatch(r"rigcoat_(?!detail_)\w+(?<!_GLSL)", word, re.IGNORECASE)}
    return public, words_in(RELEASE, "*.comp")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--report", action="store_true",
                        help="count the public names at namespace level instead, and list those that no doc shows")
    report = parser.parse_args().report
    in_docs = words_in(ROOT, *USER_DOCS)
    unused: list[str] = []
    for language, (public, in_release) in {"C++": cpp_names(), "GLSL": glsl_names()}.items():
        # A member counts as shown if both it and its type are.
        shown = {name for name in public if in_docs.issuperset(name.split("::"))}
        unused += sorted(shown - in_release)
        if report:
            outer = {name for name in public if "::" not in name}
            print(f"{language}: {len(outer)} public names, of which the docs show {len(outer & shown)}")
            print("".join(f"    not shown: {name}\n" for name in sorted(outer - shown)), end="")
    if report:
        return 0
    for name in unused:
        print(f"the docs show {name}, but {RELEASE.relative_to(ROOT)} does not use it", file=sys.stderr)
    return 1 if unused else 0


if __name__ == "__main__":
    sys.exit(main())
