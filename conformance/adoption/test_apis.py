"""`conform --api`: what it refuses, what it installs, and a user's own shaders on each API.

`test_apis.py Options Installing Table` needs no runtime. `test_apis.py opengl`, `webgpu` or `d3d12` needs that API's,
and is skipped without it."""

import json
import os
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
JUDGE = os.environ.get("RIGCOAT_JUDGE", str(ROOT / "build/conformance/rigcoat"))
SUFFIXES = {"opengl": ".comp", "webgpu": ".wgsl", "d3d12": ".hlsl"}
UNPACK = ("--filter", "wetness.unpack/*")

# The kernel of `wetness.unpack` as a user might write it: one invocation does it all, and ends with LAST.
KERNELS = {
    "opengl": """#version 430
        layout(local_size_x = 1) in;
        layout(std430, binding = 0) readonly buffer Words { uint words[]; };
        layout(std430, binding = 1) buffer Shares { float shares[]; };
        layout(std140, binding = 0) uniform Constants { uint count; };
        void main() {
            uint n = 2u * count;
            if (gl_GlobalInvocationID.x != 0u) return;
            for (uint i = FIRST; i < n; ++i) shares[i] = float((words[i / 2u] >> (12u * (i % 2u))) & 4095u) / 4095.0;
            LAST
        }""",
    "webgpu": """// @workgroup_size(0) and @binding(9) var<uniform> in a comment mean nothing.
        @binding(0) @group(0) var<storage> words: array<u32>;
        @binding(1) @group(0) var<storage, read_write> shares: array<f32>;
        @binding(2) @group(0) var<storage> never_used: array<u32>;
        @binding(8) @group(0) var<uniform> count: u32;
        @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
            let n = 2u * count;
            if id.x != 0u { return; }
            for (var i = FIRST; i < n; i++) { shares[i] = f32((words[i / 2u] >> (12u * (i % 2u))) & 4095u) / 4095.0; }
            LAST
        }""",
    "d3d12": """ByteAddressBuffer words : register(t0);
        RWStructuredBuffer<float> shares : register(u1);
        cbuffer Constants : register(b0) { uint count; };
        [numthreads(1, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {
            uint n = 2u * count;
            if (id.x != 0u) return;
            for (uint i = FIRST; i < n; ++i) shares[i] = ((words.Load(i / 2 * 4) >> (12 * (i % 2))) & 4095u) / 4095.0;
            LAST
        }""",
}


def conform(*arguments, **environment):
    return subprocess.run([JUDGE, "conform", *map(str, arguments)], env=os.environ | environment, capture_output=True,
                          text=True, check=False)


class WithFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="it's a ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def assert_refused(self, run, *words):
        self.assertEqual(run.returncode, 2, run.stdout + run.stderr)
        self.assertNotIn("passed", run.stdout)
        for each in words:
            self.assertIn(each, run.stderr)


class Options(WithFolder):
    def test_an_unknown_api_is_refused_with_those_that_exist(self):
        self.assert_refused(conform("--api", "metal"), "metal", "vulkan", *SUFFIXES)
        self.assert_refused(conform("--api", ""), "--api")

    def test_a_port_has_no_api(self):
        self.assert_refused(conform("--api", "opengl", "--port", "true"), "--api", "--port")

    def test_the_shaders_must_be_a_folder(self):
        self.assert_refused(conform("--api", "webgpu", "--shaders", self.folder / "absent"), "is not a folder")

    def test_wine_has_no_debug_layer(self):
        self.assert_refused(conform("--api", "d3d12", "--validate", *UNPACK), "--validate", "debug layer")

    def test_a_missing_runtime_is_an_error_with_the_remedy_and_writes_no_report(self):
        report = self.folder / "report.json"
        for api in SUFFIXES:
            with self.subTest(api):
                run = conform("--api", api, "--shaders", self.folder, "--json", report, *UNPACK,
                              RIGCOAT_RUNTIMES=str(self.folder), __EGL_VENDOR_LIBRARY_FILENAMES=str(report))
                self.assert_refused(run, f"./run conform --api {api}")
                self.assertEqual(list(self.folder.iterdir()), [])

    def test_vulkan_by_name_judges_the_shaders_alone(self):
        report = self.folder / "report.json"
        self.assertEqual(conform("--api", "vulkan", "--json", report, *UNPACK).returncode, 0)
        self.assertEqual({case["port"].split("/")[0] for case in json.loads(report.read_text())["cases"]}, {"shaders"})


class Installing(WithFolder):
    def install_with(self, npm):
        for name, script in {"node": "", "npm": npm}.items():
            (self.folder / name).write_text(f"#!/bin/sh\n{script}\n")
            (self.folder / name).chmod(0o755)
        steps = 'set -eu; root=$0; . "$root/scripts/common.sh"; . "$root/scripts/runtimes.sh"; need_node_packages'
        environment = {"PATH": f"{self.folder}:{os.environ['PATH']}", "RIGCOAT_RUNTIMES": str(self.folder / "cache")}
        return subprocess.run(["bash", "-c", steps, ROOT], env=environment, capture_output=True, text=True, check=False)

    def test_it_says_so_happens_once_and_leaves_nothing_if_it_fails(self):
        self.assert_refused(self.install_with("mkdir node_modules; exit 1"), "could not install Dawn")
        self.assertEqual(list(self.folder.glob("cache/node*")), [])
        first = self.install_with("echo chatter; test -f package-lock.json")
        self.assertEqual((first.returncode, first.stdout), (0, ""))
        self.assertIn("installing Dawn", first.stderr)
        again = self.install_with("exit 1")
        self.assertEqual((again.returncode, again.stderr), (0, ""))

    def test_the_lock_file_pins_every_package_and_names_no_registry(self):
        text = (ROOT / "conformance/gpu/webgpu/package-lock.json").read_text()
        self.assertNotIn("://", text)
        self.assertTrue(all("integrity" in package for name, package in json.loads(text)["packages"].items() if name))


class Table(WithFolder):
    def write(self, *reports):
        return subprocess.run([ROOT / "scripts/api-table", "--no-run", "--page", self.folder / "page.md", *reports],
                              env=os.environ | {"RIGCOAT_JUDGE": JUDGE}, capture_output=True, text=True, check=False)

    def test_a_report_from_elsewhere_counts_only_what_passed_and_other_rows_stay(self):
        page, report = self.folder / "page.md", self.folder / "report.json"
        before = "Above\n\n| API | Compiler | Driver | skin |\n|---|\n| WebGPU | Tint | Abacus | 3/3 |\n\nBelow\n"
        page.write_text(before)
        for wrong in ("", "[]", '{"cases": []}'):
            report.write_text(wrong)
            self.assert_refused(self.write(report), "report.json")
            self.assertEqual(page.read_text(), before)

        report.unlink()
        conform("--api", "vulkan", "--json", report, *UNPACK)
        cases = [case | {"port": "opengl/Slide_|<rule>/4.6"} for case in json.loads(report.read_text())["cases"]]
        cases[0]["status"] = "failed"
        report.write_text(json.dumps({"cases": cases}))
        self.assertEqual(self.write(report).returncode, 1)
        above, _, _, _, new, old, _, below = page.read_text().splitlines()
        self.assertEqual((above, below), ("Above", "Below"))
        self.assertRegex(new, r"^\| OpenGL \| the driver's \| Slide rule, 4.6 \| 0/\d+ ")
        self.assertRegex(new, rf" {len(cases) - 1}/\d+, \*\*1 failed")
        self.assertIn("| Abacus | not run | 3/3 |", old)


class OwnShaders(WithFolder):
    api = "opengl"

    def judge(self, *more, first="0u", last="", encoding="utf-8"):
        text = KERNELS[self.api].replace("FIRST", first).replace("LAST", last)
        (self.folder / f"wetness_unpack{SUFFIXES[self.api]}").write_text(text, encoding)
        return conform("--api", self.api, "--shaders", self.folder, *UNPACK, *more)

    def test_right_ones_pass_with_any_workgroup_and_a_byte_order_mark(self):
        run = self.judge("--json", self.folder / "report.json", encoding="utf-8-sig")
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
        cases = json.loads((self.folder / "report.json").read_text())["cases"]
        self.assertEqual({(case["port"].split("/")[0], case["status"]) for case in cases}, {(self.api, "passed")})

    def test_an_unwritten_output_fails_and_the_rerun_line_fails_again(self):
        run = self.judge(first="1u")
        self.assertEqual(run.returncode, 1)
        rerun = next(shlex.split(line) for line in run.stdout.splitlines() if line.startswith("    rerun "))
        self.assertEqual(rerun[2:7], ["conform", "--api", self.api, "--shaders", str(self.folder)])
        self.assertIn("0 passed, 1 failed", conform(*rerun[3:]).stdout)

    def test_a_write_past_the_end_fails(self):
        run = self.judge(last="shares[n + 8u] = 0.0;")
        self.assertEqual(run.returncode, 1)
        self.assertIn("wrote past the end", run.stdout)

    def test_one_that_does_not_compile_is_reported_once_in_the_compilers_words(self):
        run = self.judge(last="shares[0] = misspelt;")
        self.assertEqual(run.returncode, 1)
        self.assertEqual(run.stderr.count(f"wetness_unpack{SUFFIXES[self.api]} does not compile"), 1)
        self.assertEqual(run.stdout.count("FAIL"), 1)
        self.assertIn("misspelt", run.stdout)

    def test_an_unknown_device_is_refused_with_those_that_exist_and_one_of_them_is_taken(self):
        run = self.judge("--device", "abacus")
        self.assert_refused(run, '"abacus" in its name; there are: ')
        name = run.stderr.split("there are: ")[1].split()[0]
        self.assertEqual(self.judge("--device", name.upper()).returncode, 0)


if __name__ == "__main__":
    if sys.argv[-1] in SUFFIXES:
        OwnShaders.api, sys.argv[-1] = sys.argv[-1], "OwnShaders"
        trial = conform("--api", OwnShaders.api, *UNPACK)
        if trial.returncode == 2 and f"./run conform --api {OwnShaders.api}" in trial.stderr:
            print("skipped:", trial.stderr)
            sys.exit(77)
    unittest.main()
