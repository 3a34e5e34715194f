"""The committed HLSL is what the GLSL translates to, and passes the suite."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TRANSLATOR = ROOT / "scripts/translator/hlsl.py"
sys.path.insert(0, str(TRANSLATOR.parent))

from translate import Refusal, translate_functions  # noqa: E402

PRELUDE = "struct pair { uint a; };\nuint load(uint i);\nbool take(inout uint from) {\n    return true;\n}\n"


def translated(line: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "sample.glsl"
        file.write_text(PRELUDE + line, encoding="utf-8")
        return translate_functions(file).split(PRELUDE)[1]


def run(*command: str | Path) -> tuple[int, str]:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    return done.returncode, done.stdout


class Translation(unittest.TestCase):
    def test_the_committed_files_are_up_to_date(self) -> None:
        self.assertEqual(run(sys.executable, "-B", TRANSLATOR, "check"), (0, ""))

    def test_it_bridges_the_differences(self) -> None:
        for glsl, hlsl in {
            "const float k = 1e-3;  // a vec2 of a.glsl": "static const float k = 1e-3f;  // a float2 of a.hlsli",
            "v = vec3(0.5) + vec3(a + b).zyx;": "v = (float3)0.5f + ((float3)(a + b)).zyx;",
            "v = ivec3(max(a, b), 0x1E);": "v = int3(max(a, b), 0x1E);",
            "n = findMSB(x) - 1;": "n = asint(firstbithigh(x)) - 1;",
            "b = all(equal(p | q, r));": "b = all(((p | q) == (r)));",
            "uint point = floatBitsToUint(x);": "uint point_ = asuint(x);",
            "value = inversesqrt(a +\n                    b);": "value = rsqrt(a +\n              b);",
        }.items():
            with self.subTest(glsl):
                self.assertEqual(translated(glsl), hlsl)

    def test_it_refuses_what_it_cannot_carry_over(self) -> None:
        for glsl, cause in {
            "mat3 m;": "mat3",
            "x = mod(a, b);": "mod",
            "p = pair(1u);": "pair",
            "a = uint[2](1u, 2u);": "array constructors",
            "n = a.length();": "method",
            "v = 1.0.xxx;": "cannot read",
            "b = c && take(x);": "may evaluate take",
            "n = c ? i++ : 0;": r"may evaluate \+\+",
            "n = i < count ? load(i) : 0u;": "may evaluate load",
            "n = gl_VertexIndex;": "gl_VertexIndex",
            "n = (a];": "brackets",
        }.items():
            with self.subTest(glsl), self.assertRaisesRegex(Refusal, rf"sample\.glsl:6: .*{cause}"):
                translated(glsl)

    def test_a_build_replaces_no_other_shader(self) -> None:
        for name in ("preskin_records.hlsl", "preskin_records.spv"):
            with self.subTest(name), tempfile.TemporaryDirectory() as folder:
                (Path(folder) / name).write_text("mine", encoding="utf-8")
                status, output = run(sys.executable, "-B", TRANSLATOR, "build", folder)
                self.assertEqual(status, 2)
                self.assertIn(f"{name}: it exists", output)
                self.assertEqual([file.read_text(encoding="utf-8") for file in Path(folder).iterdir()], ["mine"])


class Conformance(unittest.TestCase):
    def test_every_profile_passes(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            glslang = os.environ["RIGCOAT_GLSLANG"]
            self.assertEqual(run(sys.executable, "-B", TRANSLATOR, "build", folder, "--glslang", glslang), (0, ""))
            results = Path(folder) / "results.json"
            status, output = run(os.environ["RIGCOAT_JUDGE"], "conform", "--shaders", folder, "--validate",
                                 "--json", results)
            self.assertEqual(status, 0, output)
            profiles = json.loads(results.read_text(encoding="utf-8"))["profiles"]
        self.assertEqual({name for name, counts in profiles.items() if counts["passed"] > 0},
                         {manifest.parent.name for manifest in ROOT.glob("conformance/vectors/*/manifest.txt")})


if __name__ == "__main__":
    unittest.main()
