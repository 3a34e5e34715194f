"""The tools' own tests: they must refuse whatever is not a true catch. RIGCOAT_BUILD names the build folder."""

import os
import unittest
from pathlib import Path
from tempfile import TemporaryDirectory

from change import Problem, apply_changes, name_edits
from equivalents import read_equivalents, stale_entries
from glsl_edits import glsl_edits
from hunt import Hunt
from mutant import Catcher, Mutant, as_change
from python_edits import python_edits
from python_port import PythonPort
from shader_port import ShaderPort
from suite import Notes, Suite

SUITE = Suite(Path(os.environ["RIGCOAT_BUILD"]))
PYTHON = PythonPort(SUITE)
CAUGHT = Mutant("sample", "weights.decode", "WEIGHTS-2", "The fourth weight is dropped.", "weights.py",
                "q2, ONE - q0 - q1 - q2", "q2, 0")


def catch(mutant):
    with Catcher(PYTHON) as catcher:
        return catcher.catch(mutant)


class ByHand(unittest.TestCase):
    def test_a_wrong_answer_is_caught(self):
        self.assertTrue(catch(CAUGHT).startswith("weights.decode/"))

    def test_a_harmless_change_survives(self):
        self.assertRaisesRegex(Problem, "survived", catch, CAUGHT._replace(wrong="q2, ONE - (q0 + q1 + q2)"))

    def test_a_crash_is_no_catch(self):
        self.assertRaisesRegex(Problem, "crashed", catch, CAUGHT._replace(wrong="q2, 1 // (q2 - q2)"))

    def test_a_port_that_cannot_start_is_no_catch(self):
        self.assertRaisesRegex(Problem, "invalid", catch, CAUGHT._replace(wrong="q2, ("))

    def test_the_requirement_must_be_cited(self):
        self.assertRaisesRegex(Problem, "cite SNOW-1", catch, CAUGHT._replace(requirement="SNOW-1"))

    def test_the_text_must_match_once(self):
        self.assertRaisesRegex(Problem, " 0 times", catch, CAUGHT._replace(right="no such text"))
        self.assertRaisesRegex(Problem, "times, not once", catch, CAUGHT._replace(right="return"))


class Edits(unittest.TestCase):
    GLSL = "void f() {\n    // a + b\n    if (a < b) x[i] = a - b * c;\n    barrier();\n}\n"
    PYTHON = "def f(a: int = 2) -> int:\n    '''≤ 1'''\n    return '≤' and min(a, b // c)\n"

    def variants(self, source, find_edits):
        return "".join(apply_changes(source, [change]) for change in name_edits(Path("f"), source, find_edits(source)))

    def test_glsl_operands_follow_precedence(self):
        variants = self.variants(self.GLSL, glsl_edits)
        for text in ("= a;", "= a - b;", "= a - c;", "= a - (b + c);", "(a <= b)", "(false)", "b) ;", "c;\n    ;"):
            self.assertIn(text, variants)
        self.assertNotIn("// a - b", variants)

    def test_python_edits_land_on_their_text(self):
        variants = self.variants(self.PYTHON, python_edits)
        for text in ("and a\n", "and (max(a, b // c))\n", "min(a, (toward_zero(b, c)))", "int = 3"):
            self.assertIn(text, variants)

    def test_ids_outlast_other_edits(self):
        for source, find_edits, other in ((self.GLSL, glsl_edits, "void g() { a += 1; }\n"),
                                          (self.PYTHON, python_edits, "def g(): return a + 1\n")):
            before, after = ([c.id for c in name_edits(Path("f"), s, find_edits(s))] for s in (source, other + source))
            self.assertEqual(len(set(before)), len(before))
            self.assertLess(set(before), set(after))


class Hunting(unittest.TestCase):
    def outcomes(self, port, file, replacements):
        changes = [as_change(CAUGHT._replace(name=str(n), file=file, right=right, wrong=wrong), port)
                   for n, (right, wrong) in enumerate(replacements)]
        found = {}
        with TemporaryDirectory() as scratch:
            Hunt(port, Notes(Path(scratch), "results"), lambda c, v: found.update({c: v.outcome})).run(changes)
        return [found[change] for change in changes]

    def test_each_outcome_is_told_apart_in_a_pool(self):
        port = PythonPort(SUITE)
        port.quick = lambda change, profiles, catches: []
        port.users = lambda file: ["skin"]
        self.assertEqual(self.outcomes(port, "skin.py", [
            ("/ ONE", "/ (ONE + 0)"), ("+ transforms[..., 3]", "- transforms[..., 3]"),
            ("np.sqrt(squared)", "np.sqrt(1 // 0)"), ("norms / 16", "all(iter(lambda: 1, 0))"), ("= range(3)", "= ("),
        ]), ["survived", "wrong", "crashed", "hung", "invalid"])

    @unittest.skipUnless((SUITE.build / "conformance/rigcoat-vulkan").exists(), "the build has no Vulkan port")
    def test_shaders_that_do_not_differ_are_left_out(self):
        port = ShaderPort(SUITE)
        port.users = lambda file: ["weights"]
        self.assertEqual(self.outcomes(port, "rigcoat/weights_encode.glsl", [
            ("#include", "\n#include"), ("#include", "none\n#include"),
        ]), ["identical", "invalid"])


class Equivalents(unittest.TestCase):
    def read(self, text):
        with TemporaryDirectory() as scratch:
            Path(scratch, "a.txt").write_text(text, encoding="utf-8")
            return read_equivalents(Path(scratch))

    def test_each_needs_one_reason(self):
        self.assertEqual(list(self.read("Why.\n    a:f:1  note\n    a:f:2\n")), ["a:f:1", "a:f:2"])
        self.assertRaisesRegex(Problem, "no reason", self.read, "Why.\n    a:f:1\n\n    a:f:2\n")
        self.assertRaisesRegex(Problem, "twice", self.read, "Why.\n    a:f:1\n    a:f:1\n")

    def test_an_entry_for_no_mutant_is_stale(self):
        real = PYTHON.changes(PYTHON.folder / "skin.py")[0].id
        stale = stale_entries([PYTHON], self.read(f"Why.\n    {real}\n    skin.py:gone:0\n    gone.py:f:0\n"))
        self.assertEqual([line.split()[-1] for line in stale], ["skin.py:gone:0", "gone.py:f:0"])


if __name__ == "__main__":
    unittest.main()
