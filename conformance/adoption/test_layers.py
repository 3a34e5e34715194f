"""The suite's layers: only the judge knows the answers, and an oracle owes nothing to the code that it judges."""

import re
import shlex
import subprocess
import sys
import unittest
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SUITE = ROOT / "conformance"
OPERATIONS = SUITE / "operations"
LIBRARY = ROOT / "include"

BELOW_THE_JUDGE = ["conformance/ports", "conformance/inspect", "conformance/characters", "conformance/gpu",
                   "conformance/protocol", "conformance/system", "bench", "docs/examples"]


def included_files(file):
    for name in re.findall(r'^\s*#\s*include\s*["<]([^">]+)', file.read_text(encoding="utf-8"), re.M):
        found = [folder / name for folder in (file.parent, SUITE, ROOT / "bench") if (folder / name).is_file()]
        yield from (path.resolve() for path in found[:1])


def chain_into_operations(file):
    """The shortest run of includes from this file to one under operations/, or nothing."""
    chains, seen = [[file]], {file}
    for chain in chains:
        if chain[-1].is_relative_to(OPERATIONS):
            return [str(link.relative_to(ROOT)) for link in chain]
        further = set(included_files(chain[-1])) - seen
        seen |= further
        chains += [chain + [header] for header in further]
    return []


class Includes(unittest.TestCase):
    def test_nothing_below_the_judge_reaches_the_operations(self):
        for folder in BELOW_THE_JUDGE:
            sources = sorted((ROOT / folder).rglob("*.[ch]pp"))
            self.assertTrue(sources, folder)
            for file in sources:
                with self.subTest(str(file.relative_to(ROOT))):
                    self.assertEqual(chain_into_operations(file), [])

    def test_an_indirect_include_is_seen(self):
        self.assertGreater(len(chain_into_operations(SUITE / "cli/listing.cpp")), 2)


def file_of(cursor):
    return Path(cursor.location.file.name).resolve() if cursor.location.file else Path()


def is_layout(cursor):
    """Whether a declaration of the library only says how data is laid out, and so computes nothing."""
    kind, owner = cursor.kind.name, cursor.semantic_parent
    if kind in ("NAMESPACE", "ENUM_DECL", "ENUM_CONSTANT_DECL", "STRUCT_DECL", "FIELD_DECL", "TYPE_ALIAS_DECL"):
        return kind == "NAMESPACE" or owner.spelling != "detail"
    # What the compiler writes: copies and comparisons, member by member.
    if cursor.spelling == "operator==":
        line = file_of(cursor).read_text(encoding="utf-8").splitlines()[cursor.extent.end.line - 1]
        return "= default;" in line
    return cursor.is_default_method()


def library_uses(sources, is_start, extra=""):
    """What the code in the starting files takes from the library, itself or through the suite's other functions."""
    from clang.cindex import Diagnostic, Index

    glm = subprocess.run(["pkg-config", "--cflags", "glm"], capture_output=True, text=True, check=False).stdout
    text = "".join(f'#include "{file}"\n' for file in sources) + extra
    unit = Index.create().parse("all.cpp", ["-std=c++20", f"-I{LIBRARY}", f"-I{SUITE}", *shlex.split(glm)],
                                [("all.cpp", text)])
    errors = [str(message) for message in unit.diagnostics if message.severity >= Diagnostic.Error]
    assert not errors, errors

    pending = [top for top in unit.cursor.get_children() if is_start(file_of(top))]
    assert pending
    seen, uses = set(), set()
    for start in pending:
        for cursor in start.walk_preorder():
            for target in referenced(cursor):
                if target.hash in seen:
                    continue
                seen.add(target.hash)
                file = file_of(target)
                if file.is_relative_to(LIBRARY) and not is_layout(target):
                    uses.add(f"{target.spelling} at {file_of(cursor).name}:{cursor.location.line}")
                # Buffers only copy bytes, and an expectation only names an error code.
                elif file.is_relative_to(SUITE) and file.stem not in ("buffers", "expectation"):
                    if target.kind.name != "NAMESPACE" and target.get_definition() is not None:
                        pending.append(target.get_definition())
    return sorted(uses)


def referenced(cursor):
    """Inside a template, a call may still stand for a set of overloads."""
    from clang.cindex import conf

    target = cursor.referenced
    if target is None or target.kind.name != "OVERLOADED_DECL_REF":
        return [] if target is None else [target]
    return [conf.lib.clang_getOverloadedDecl(target, i) for i in range(conf.lib.clang_getNumOverloadedDecls(target))]


class Oracles(unittest.TestCase):
    def test_they_take_only_layouts_from_the_library(self):
        for feature in sorted(folder for folder in OPERATIONS.iterdir() if folder.is_dir()):
            with self.subTest(feature.name):
                self.assertTrue(list(feature.glob("*oracle*.cpp")), "its oracles need files of their own")
                self.assertEqual(library_uses(sorted(feature.glob("*.cpp")), lambda file: "oracle" in file.name), [])

    def test_a_call_into_the_library_is_seen(self):
        uses = library_uses([LIBRARY / "rigcoat/weights/record.hpp"], lambda file: file.name == "all.cpp", """
            auto plain(rigcoat::packed_weights w) { return integer_weights(w)[0] + w.joints[0]; }
            template <class T> auto generic(T w) { return rigcoat::decode_weights(w); }""")
        self.assertEqual([use.split()[0] for use in uses], ["decode_weights", "integer_weights"])


if __name__ == "__main__":
    if "Oracles" in sys.argv and not find_spec("clang"):
        print("skipped: it needs clang's Python bindings, which scripts/lint installs")
        sys.exit(77)
    unittest.main()
