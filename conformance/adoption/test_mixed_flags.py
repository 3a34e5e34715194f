"""Files built with different vector flags link into one program, and each runs its own vector code."""

import os
import platform
import re
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
EXAMPLES = [ROOT / f"docs/examples/{name}.cpp"
            for name in ("weights", "skin", "cor", "weld", "shelter", "snow", "wetness")]
FLAVOURS = {"plain": [], "wide": ["-mavx2", "-mfma"], "portable": ["-DRIGCOAT_NO_SIMD"]}
COMPILER = os.environ.get("RIGCOAT_CXX", "c++").split("\n")
SKIPPED = 77  # Meson's exit status


def run(*command, source=None):
    done = subprocess.run(command, input=source, capture_output=True, text=True, check=False)
    assert done.returncode == 0, f"{command} gave {done.returncode}:\n{done.stdout}{done.stderr}"
    return done.stdout


def compile_flavour(name, output, *flags):
    """mixed_flags.cpp, and each example in a namespace of its own."""
    lines = [line for file in EXAMPLES for line in re.findall(r"^#include <.*", file.read_text("utf-8"), re.M)]
    lines += [f'#include "{HERE / "platforms/mixed_flags.cpp"}"']
    lines += [f'namespace {name}::{file.stem}_example {{\n#include "{file}"\n}}' for file in EXAMPLES]
    glm = subprocess.run(["pkg-config", "--cflags", "glm"], capture_output=True, text=True, check=False).stdout
    run(*COMPILER, "-std=c++20", f"-I{ROOT / 'include'}", *shlex.split(glm), f"-DFLAVOUR={name}", *FLAVOURS[name],
        *flags, "-c", "-xc++", "-", "-o", output, source="\n".join(lines) + "\n")


def main_program():
    text = "#include <memory>\nstruct handed_over;\n"
    for name in FLAVOURS:
        text += f"namespace {name} {{ std::shared_ptr<handed_over> make(); bool use(handed_over&); }}\n"
        text += "".join(f"namespace {name}::{file.stem}_example {{ int main(); }}\n" for file in EXAMPLES)
    checks = [f"{name}::{file.stem}_example::main() == 0" for name in FLAVOURS for file in EXAMPLES]
    checks += [f"{user}::use(*{maker}::make())" for maker in FLAVOURS for user in FLAVOURS]
    return text + f"int main() {{ return {' && '.join(checks)} ? 0 : 1; }}\n"


class MixedFlags(unittest.TestCase):
    def test_they_link_and_run_in_either_order(self):
        with tempfile.TemporaryDirectory() as folder:
            objects = [Path(folder) / f"{name}.o" for name in FLAVOURS]
            for name, output in zip(FLAVOURS, objects):
                compile_flavour(name, output, "-O1" if name == "portable" else "-O3")
            for order in (objects, objects[::-1]):
                run(*COMPILER, *order, "-xc++", "-std=c++20", "-", "-o", f"{folder}/mixed", source=main_program())
                run(f"{folder}/mixed")

    def test_no_function_that_the_linker_may_share_reaches_vector_code(self):
        with tempfile.TemporaryDirectory() as folder:
            # Nothing is inlined, so every call shows as a relocation.
            keep = "-femit-all-decls" if "clang" in COMPILER[-1] else "-fkeep-inline-functions"
            compile_flavour("wide", f"{folder}/wide.o", "-O0", "-ffunction-sections", "-Dalways_inline=noinline",
                            "-Dflatten=noinline", keep)
            sections = re.split(r"RELOCATION RECORDS FOR \[", run("objdump", "-r", f"{folder}/wide.o"))
        callers = [text.split("]")[0] for text in sections if text.startswith(".text.") and "simd_avx2" in text]
        self.assertGreater(len(callers), 100)
        shared = [name for name in callers if "simd_avx2" not in name and "4wide" not in name]
        self.assertEqual(run("c++filt", source="\n".join(name.removeprefix(".text.") for name in shared)), "")


if __name__ == "__main__":
    cpu = Path("/proc/cpuinfo")
    if platform.machine() != "x86_64" or not cpu.exists() or not {"avx2", "fma"} <= set(cpu.read_text().split()):
        print("skipped: this needs Linux on a processor with AVX2")
        raise SystemExit(SKIPPED)
    unittest.main()
