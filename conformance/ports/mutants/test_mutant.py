"""The runner's own test: it must refuse whatever is not a true catch. RIGCOAT_JUDGE names the rigcoat program."""

import os
import unittest
from pathlib import Path
from tempfile import TemporaryDirectory

from mutant import Mutant, Problem, Tools

CAUGHT = Mutant("sample", "weights.decode", "WEIGHTS-2", "The fourth weight is dropped.", "weights.py",
                "q2, ONE - q0 - q1 - q2", "q2, 0")


def catch(mutant: Mutant) -> str:
    with TemporaryDirectory() as scratch:
        return Tools(os.environ["RIGCOAT_JUDGE"]).catch(mutant, Path(scratch))


class Catching(unittest.TestCase):
    def test_a_wrong_answer_is_caught(self) -> None:
        self.assertEqual(catch(CAUGHT), "weights.decode/any-bits")

    def test_a_harmless_change_survives(self) -> None:
        self.assertRaisesRegex(Problem, "survived", catch, CAUGHT._replace(wrong="q2, ONE - (q0 + q1 + q2)"))

    def test_a_crash_is_no_catch(self) -> None:
        self.assertRaisesRegex(Problem, "must give wrong answers", catch, CAUGHT._replace(wrong="q2, 1 // (q2 - q2)"))

    def test_a_port_that_cannot_start_is_no_catch(self) -> None:
        self.assertRaisesRegex(Problem, "no results", catch, CAUGHT._replace(wrong="q2, ("))

    def test_the_requirement_must_be_cited(self) -> None:
        self.assertRaisesRegex(Problem, "but not SNOW-1", catch, CAUGHT._replace(requirement="SNOW-1"))

    def test_the_text_must_match_once(self) -> None:
        self.assertRaisesRegex(Problem, " 0 times", catch, CAUGHT._replace(right="no such text"))
        self.assertRaisesRegex(Problem, "times, not once", catch, CAUGHT._replace(right="return"))


if __name__ == "__main__":
    unittest.main()
