"""Each header stands alone, survives an engine's flags and macros, and includes only what it may."""

import os
import re
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[2] / "include"
HEADERS = sorted(INCLUDE.rglob("*.[hi]pp"))  # an .ipp is a part of other headers, once for each vector level

# What each part may include besides itself.
MAY_INCLUDE: dict[str, set[str]] = {
    "core": set(),
    "weights": {"core"},
    "skin": {"core", "weights"},
    "cor": {"core", "weights", "skin"},
    "weld": {"core", "weights", "skin"},
    "shelter": {"core"},
    "snow": {"core", "shelter"},
    "wetness": {"core", "shelter", "snow"},
    "crowd": {"core", "weights", "skin", "cor", "weld", "shelter", "snow", "wetness"},
}
# I/O, threads, exceptions and RTTI.
BARRED = set("""cstdio exception filesystem fstream future iostream istream mutex ostream sstream stdexcept thread
    typeindex typeinfo""".split())


def part_of(header: Path) -> str:
    return header.relative_to(INCLUDE / "rigcoat").parts[0].removesuffix(".hpp")


def includes(header: Path, opening: str) -> list[str]:
    return re.findall(rf'^#\s*include {opening}([^">]+)', header.read_text(encoding="utf-8"), re.M)


def own_includes(header: Path) -> list[Path]:
    return [(header.parent / name).resolve() for name in includes(header, '"')]


def reached_from(name: str) -> set[Path]:
    reached = [INCLUDE / "rigcoat" / name]
    for header in reached:
        reached += [other for other in own_includes(header) if other not in reached]
    return set(reached)


class Compiling(unittest.TestCase):
    flags: list[str]

    @classmethod
    def setUpClass(cls) -> None:
        glm = subprocess.run(["pkg-config", "--cflags", "glm"], capture_output=True, text=True, check=False).stdout
        cls.flags = ["-std=c++20", "-fsyntax-only", "-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-Werror",
                     "-fno-exceptions", "-fno-rtti", f"-I{INCLUDE}", *shlex.split(glm.replace("-I", "-isystem"))]

    def assert_compiles(self, source: str, *flags: str) -> None:
        compiler = os.environ.get("RIGCOAT_CXX", "c++").split("\n")
        compiled = subprocess.run([*compiler, *self.flags, *flags, "-xc++", "-"], input=source,
                                  capture_output=True, text=True, check=False)
        self.assertEqual(compiled.returncode, 0, compiled.stderr)

    def assert_each_compiles_alone(self, detail: bool) -> None:
        names = [header.relative_to(INCLUDE) for header in HEADERS if header.suffix == ".hpp"]
        names = [name for name in names if ("detail" in name.parts) == detail]
        self.assertGreater(len(names), len(MAY_INCLUDE))
        for name in names:
            with self.subTest(name):
                self.assert_compiles(f"#include <{name.as_posix()}>\n")


class DetailHeaders(Compiling):
    def test_each_compiles_alone(self) -> None:
        self.assert_each_compiles_alone(detail=True)


class Headers(Compiling):
    def test_each_compiles_alone(self) -> None:
        self.assert_each_compiles_alone(detail=False)

    def test_they_are_ascii(self) -> None:
        # Under code page 936, MSVC joins a comment that ends in such a character to the next line.
        shaders = [file for file in (INCLUDE.parent / "reference_shaders").rglob("*") if file.is_file()]
        self.assertEqual([file for file in HEADERS + shaders if not file.read_bytes().isascii()], [])

    def test_they_survive_the_macros_of_windows_apple_and_unreal(self) -> None:
        # The libraries come first, since libstdc++ would undefine min and max. scripts/platforms uses the real header.
        libraries = sorted({name for header in HEADERS for name in includes(header, "<") if not name.endswith(".h")})
        source = "".join(f"#include <{name}>\n" for name in libraries)
        source += "#define min(a, b) ((a) < (b) ? (a) : (b))\n#define max(a, b) ((a) > (b) ? (a) : (b))\n"
        source += "".join(f"#define {name} @\n" for name in ("near", "far", "small", "interface", "pascal", "cdecl"))
        source += "".join(f"#define {name}(...) @\n" for name in ("check", "require", "verify", "ensure", "checkf"))
        source += "".join(f"#define {name} @\n" for name in ("nil", "YES", "NO", "PI", "TEXT"))
        for flag in ("-URIGCOAT_NO_SIMD", "-DRIGCOAT_NO_SIMD"):
            self.assert_compiles(source + "#include <rigcoat/rigcoat.hpp>\n", flag)

    def test_msvc_gets_every_vector_level_and_no_extension(self) -> None:
        compiler = os.environ.get("RIGCOAT_CXX", "c++").split("\n")
        with tempfile.TemporaryDirectory() as empty:
            for name in {name for header in HEADERS for name in includes(header, "<")}:
                (Path(empty) / name).parent.mkdir(parents=True, exist_ok=True)
                (Path(empty) / name).touch()
            text = subprocess.run([*compiler, "-std=c++20", "-E", "-P", "-undef", "-nostdinc", f"-I{empty}",
                                   "-U__clang__", "-D_MSC_VER=1930", "-D_M_X64", "-xc++",
                                   INCLUDE / "rigcoat/rigcoat.hpp"], capture_output=True, text=True, check=True).stdout
        for intrinsic in ("_mm_mul_ps", "_mm256_fmadd_ps", "_mm512_fmadd_ps"):
            self.assertTrue(intrinsic in text, intrinsic)
        extensions = set(re.findall(r"\b__\w+|\b(?:gnu|clang)::|#\s*pragma .*", text))
        self.assertEqual({word for word in extensions if not re.fullmatch(r"__m\d+i?", word)},
                         {"__cpuidex", "__forceinline"})

    def test_they_are_standard_cpp_with_every_choice_of_kernels(self) -> None:
        for flag in ("-DRIGCOAT_NO_DISPATCH", "-DRIGCOAT_SEPARATE_KERNELS", "-DRIGCOAT_DEFINE_KERNELS"):
            self.assert_compiles("#include <rigcoat/rigcoat.hpp>\n", "-pedantic-errors", flag)

    def test_includes_run_one_way(self) -> None:
        for header in HEADERS:
            part = part_of(header)
            if part != "rigcoat":
                with self.subTest(header.relative_to(INCLUDE)):
                    self.assertLessEqual({part_of(other) for other in own_includes(header)}, MAY_INCLUDE[part] | {part})

    def test_only_glm_and_the_standard_library_are_included(self) -> None:
        for header in HEADERS:
            for name in includes(header, "<"):
                with self.subTest(header.relative_to(INCLUDE)):
                    self.assertRegex(name, r"^([a-z_]+|glm/.*|arm_neon\.h|[a-z]*intrin\.h)$")
                    self.assertNotIn(name, BARRED)

    def test_rigcoat_hpp_reaches_every_header(self) -> None:
        self.assertEqual(set(HEADERS) - reached_from("rigcoat.hpp"), set())

    def test_a_crowd_can_leave_cor_out(self) -> None:
        self.assertNotIn("cor", {part_of(header) for header in reached_from("crowd.hpp")})
        self.assertIn("cor", {part_of(header) for header in reached_from("crowd/cor.hpp")})


if __name__ == "__main__":
    unittest.main()
