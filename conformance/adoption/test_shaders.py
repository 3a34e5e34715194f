"""The committed HLSL, WGSL and OpenGL shaders are what the GLSL translates to, and compile where they should."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SHADERS = ROOT / "reference_shaders"
TRANSLATOR = [sys.executable, "-B", str(ROOT / "scripts/translator/shaders.py")]
sys.path.insert(0, str(ROOT / "scripts/translator"))

from program import Program  # noqa: E402
from shaders import TARGETS  # noqa: E402
from source import Refusal  # noqa: E402

PASS = """layout(local_size_x = 64) in;
layout(std430, binding = 0) buffer Words {{ uint words[]; }};
struct pair {{ uint a; uint b; }}; uint load(uint i);
bool take(inout uint from) {{ return from != 0u; }} {outside}
void main() {{ int n = 1; uint u = 2u; float x = 0.5; bool b = true; ivec4 v = ivec4(3); pair p;
    // The sample.
    {inside}
}}
uint load(uint i) {{ return words[i]; }}
"""
VERTEX_STAGE = ("weights weight_runs skin cor shelter_map shelter_query shelter_motion shelter_moving snow_depth "
                "snow_ride wetness").split()


def translated(target: str, inside: str, outside: str = "") -> str:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "sample.comp"
        file.write_text(PASS.format(inside=inside, outside=outside), encoding="utf-8")
        return " ".join(TARGETS[target](Program(file, SHADERS)).text().split())


def run(*command: str | Path) -> tuple[int, str]:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    return done.returncode, done.stdout


def buffers(*bindings: int) -> str:
    return " ".join(f"layout(binding = {n}) readonly buffer B{n} {{ uint b{n}[]; }};" for n in bindings)


class Translation(unittest.TestCase):
    def test_the_committed_files_are_up_to_date(self) -> None:
        self.assertEqual(run(*TRANSLATOR, "check"), (0, ""))

    def test_it_bridges_the_differences(self) -> None:
        for glsl, hlsl, wgsl in (
            ("x = vec3(1e-3).z;  // a vec2", "x = ((float3)1e-3f).z; // a float2", "x = vec3f(1e-3).z; // a vec2"),
            ("x = n;", "x = float(n);", "x = f32(n);"),
            ("n = findMSB(u) - 1;", "n = asint(firstbithigh(u)) - 1;", "n = i32(firstLeadingBit(u)) - 1;"),
            ("n = 1 << n;", "n = int(1) << n;", "n = 1 << u32(n);"),
            ("v = v >> u & 7;", "v = (v >> int(u)) & 7;", "v = (v >> vec4u(u)) & vec4i(7);"),
            ("v = max(v, 0);", "v = max(v, 0);", "v = max(v, vec4i(0));"),
            ("v.yz *= n + 1;", "v.yz *= n + 1;", "v = vec4i(v.x, v.yz * (n + 1), v.w);"),
            ("x = b ? 1.0 : x;", "x = b ? 1.0f : x;", "x = select(x, 1.0, b);"),
            ("b = any(bvec2(n < 1, n > 2));", "b = any(bool2(n < 1, n > 2));", "b = any(vec2<bool>((n < 1), n > 2));"),
            ("uint pass = floatBitsToUint(x);", "uint pass_ = asuint(x);", "let pass_ = bitcast<u32>(x);"),
            ("b = take(p.a);", "b = take(p.a);", "var a_copy = p.a; b = take(&a_copy); p.a = a_copy;"),
            ("uint k = atomicOr(words[0], 1u); words[1] = words[2];",
             "uint k; InterlockedOr(words[0], 1u, k); words[1] = words[2];",
             "let k = atomicOr(&words[0], 1u); atomicStore(&words[1], atomicLoad(&words[2]));"),
        ):
            for target, wanted in (("hlsl", hlsl), ("wgsl", wgsl)):
                with self.subTest(glsl, target=target):
                    self.assertIn(f"// The sample. {wanted} }}", translated(target, glsl))

    def test_constants_keep_their_bytes_in_a_uniform_buffer(self) -> None:
        text = translated("opengl", "u = end;", "layout(push_constant) uniform C { uint first; pair two; uint end; };")
        self.assertIn("uniform Constants { uint first; uint two_a; uint two_b; uint end; };", text)
        self.assertIn("two.a = two_a; two.b = two_b;", text)

    def test_a_buffer_is_writable_only_if_the_pass_writes_it(self) -> None:
        self.assertIn(" StructuredBuffer<uint> words : register(t0);", translated("hlsl", "u = words[0];"))
        self.assertIn("RWStructuredBuffer<uint> words : register(u0);", translated("hlsl", "words[0] = u;"))

    def test_it_refuses_what_it_cannot_carry_over(self) -> None:
        for glsl, cause in {
            "mat3 m;": "mat3",
            "x = mod(x, x);": "mod",
            "p = pair(1u, 2u);": "pair",
            "u = words.length();": "length",
            "x = x.x;": "swizzle",
            "b = v == v;": "only scalars",
            "p = b ? p : p;": "structs",
            "b = b && take(u);": "may evaluate take",
            "u = b ? load(u) : 0u;": "may evaluate load",
            "n = b ? n++ : 0;": "whole statement",
            "u = atomicAdd(words[0], 1u) + 1u;": "atomic operation",
            "v.zx = v.xy;": "neighbours",
            "n = gl_VertexIndex;": "gl_VertexIndex",
            "n = (n];": r"expected \)",
        }.items():
            with self.subTest(glsl), self.assertRaisesRegex(Refusal, rf"sample\.comp:7: .*{cause}"):
                translated("wgsl", glsl)

    def test_it_refuses_a_pass_that_some_api_could_not_run(self) -> None:
        for outside, inside, cause in (
            (buffers(*range(1, 9)), "", "more than 8 storage buffers"),
            (buffers(2), "", "without a gap"),
            ("shared uvec2 pool[2 * 1024 + 1];", "u = pool[0].x;", "16400 bytes of shared memory"),
            ("layout(local_size_x = 16, local_size_y = 9) in;", "", "144 invocations"),
            ("layout(binding = 1) buffer Points { vec3 points[]; };", "", "points has padding"),
            ("layout(push_constant) uniform C { uint first; vec2 second; };", "", "constants have padding"),
        ):
            with self.subTest(cause), self.assertRaisesRegex(Refusal, cause):
                translated("opengl", inside, outside)

    def test_a_build_replaces_no_other_shader(self) -> None:
        for api, name in (("vulkan", "weld_bin.hlsl"), ("vulkan", "weld_bin.spv"), ("webgpu", "weld_bin.wgsl"),
                          ("vulkan", "shelter_layers.vert.spv"), ("opengl", "weld_bin.comp")):
            with self.subTest(name), tempfile.TemporaryDirectory() as folder:
                (Path(folder) / name).write_text("mine", encoding="utf-8")
                status, output = run(*TRANSLATOR, "build", "--api", api, folder)
                self.assertEqual(status, 2)
                self.assertIn(f"{name}: it exists", output)
                self.assertEqual([file.read_text(encoding="utf-8") for file in Path(folder).iterdir()], ["mine"])


class OpenGL(unittest.TestCase):
    def test_every_pass_compiles_as_glsl_430(self) -> None:
        files = sorted(SHADERS.glob("opengl/passes/*"))
        self.assertEqual([file.name for file in files], sorted(file.name for file in SHADERS.glob("passes/*.comp")))
        for file in files:
            self.assertEqual(run(os.environ["RIGCOAT_GLSLANG"], "--quiet", file), (0, ""))

    def test_the_functions_compile_in_a_vertex_shader(self) -> None:
        everything = sorted(file.stem for file in SHADERS.glob("rigcoat/*.glsl"))
        for version, names in (("330", VERTEX_STAGE), ("300 es", VERTEX_STAGE), ("430", everything)):
            for name in names:
                source = SHADERS / "rigcoat" / f"{name}.glsl"
                files = [*Program(source, SHADERS).included_first(), source]
                pasted = "".join((SHADERS / "opengl/rigcoat" / file.name).read_text("utf-8") for file in files)
                included = f'#extension GL_GOOGLE_include_directive : require\n#include "rigcoat/{name}.glsl"\n'
                with self.subTest(name, version=version):
                    self.compile_vertex_shader(f"#version {version}\n{pasted}")
                    preprocessed = self.compile_vertex_shader(f"#version {version}\n{included}", "-E", f"-I{SHADERS}")
                    self.compile_vertex_shader("\n".join(line for line in preprocessed.splitlines()
                                                         if not line.startswith(("#line", "#extension", "void main"))))

    def compile_vertex_shader(self, text: str, *options: str) -> str:
        done = subprocess.run([os.environ["RIGCOAT_GLSLANG"], "--stdin", "-S", "vert", *options], text=True,
                              input=text + "\nvoid main() {}\n", check=False, capture_output=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertNotIn("WARNING", done.stdout)
        return done.stdout


class Conformance(unittest.TestCase):
    def test_the_hlsl_passes_every_profile_on_vulkan(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            self.assertEqual(run(*TRANSLATOR, "build", folder, "--glslang", os.environ["RIGCOAT_GLSLANG"]), (0, ""))
            results = Path(folder) / "results.json"
            status, output = run(os.environ["RIGCOAT_JUDGE"], "conform", "--shaders", folder, "--validate",
                                 "--json", results)
            self.assertEqual(status, 0, output)
            profiles = json.loads(results.read_text(encoding="utf-8"))["profiles"]
        self.assertEqual({name for name, counts in profiles.items() if counts["passed"] > 0},
                         {manifest.parent.name for manifest in ROOT.glob("conformance/vectors/*/manifest.txt")})


if __name__ == "__main__":
    unittest.main()
