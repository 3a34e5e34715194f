"""Fails unless the program in conformance/tests/release uses every public C++ and GLSL name."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from clang.cindex import AccessSpecifier, Cursor, CursorKind, Diagnostic, Index

ROOT = Path(__file__).resolve().parent.parent
RELEASE = ROOT / "conformance/tests/release"

SCOPES = {CursorKind.NAMESPACE, CursorKind.STRUCT_DECL, CursorKind.CLASS_DECL, CursorKind.CLASS_TEMPLATE,
          CursorKind.ENUM_DECL}
NAMES = SCOPES - {CursorKind.NAMESPACE} | {
    CursorKind.FUNCTION_DECL, CursorKind.FUNCTION_TEMPLATE, CursorKind.CXX_METHOD, CursorKind.FIELD_DECL,
    CursorKind.VAR_DECL, CursorKind.ENUM_CONSTANT_DECL, CursorKind.TYPE_ALIAS_DECL, CursorKind.CONCEPT_DECL}


def lies_in(cursor: Cursor, folder: Path) -> bool:
    return cursor.location.file is not None and Path(cursor.location.file.name).resolve().is_relative_to(folder)


def full_name(cursor: Cursor) -> str:
    """Without template arguments, so that a use of an instance names the template."""
    parent = cursor.semantic_parent
    outer = full_name(parent) if parent is not None and parent.kind != CursorKind.TRANSLATION_UNIT else ""
    return f"{outer}::{cursor.spelling}"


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


def unused_in_cpp() -> set[str]:
    whole = "".join(f'#include "{file}"\n' for file in sorted(RELEASE.glob("*.cpp")))
    unit = Index.create().parse("all.cpp", ["-std=c++20", f"-I{ROOT / 'include'}", f"-I{ROOT / 'conformance'}"],
                                [("all.cpp", whole)])
    for diagnostic in unit.diagnostics:
        if diagnostic.severity >= Diagnostic.Error:
            sys.exit(str(diagnostic))
    return {name for name in declared(unit.cursor) if "::detail::" not in name} - set(used(unit.cursor))


def glsl_names(file: Path) -> set[str]:
    code = re.sub(r"//.*", "", file.read_text(encoding="utf-8"))
    return set(re.findall(r"\brigcoat_(?!detail_)\w+(?<!_GLSL)\b", code, re.IGNORECASE))


def unused_in_glsl() -> set[str]:
    public = {name for file in ROOT.glob("reference_shaders/rigcoat/*.glsl") for name in glsl_names(file)}
    return public - {name for file in RELEASE.glob("*.comp") for name in glsl_names(file)}


if __name__ == "__main__":
    unused = sorted(unused_in_cpp() | unused_in_glsl())
    if unused:
        sys.exit("\n".join(f"{RELEASE.relative_to(ROOT)} does not use {name}" for name in unused))
