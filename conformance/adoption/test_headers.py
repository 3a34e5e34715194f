"""Each header stands alone, survives an engine's flags and macros, and includes only what it may."""

import os
import re
import shlex
import subprocess
import unittest
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[2] / "include"
HEADERS = sorted(INCLUDE.rglob("*.hpp"))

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


class Headers(unittest.TestCase):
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

    def test_each_compiles_alone(self) -> None:
        self.assertGreater(len(HEADERS), len(MAY_INCLUDE))
        for header in HEADERS:
            with self.subTest(header.relative_to(INCLUDE)):
                self.assert_compiles(f"#include <{header.relative_to(INCLUDE).as_posix()}>\n")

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
                    self.assertRegex(name, r"^([a-z_]+|glm/.*|arm_neon\.h|[a-z]+intrin\.h)$")
                    self.assertNotIn(name, BARRED)

    def test_rigcoat_hpp_reaches_every_header(self) -> None:
        reached = [INCLUDE / "rigcoat/rigcoat.hpp"]
        for header in reached:
            reached += [other for other in own_includes(header) if other not in reached]
        self.assertEqual(set(HEADERS) - set(reached), set())


if __name__ == "__main__":
    unittest.main()
