"""Judges the shaders on each graphics API, and writes the results into the table of docs/apis.md.

A row for a device that is not here stays as it is, until you give a newer report for it."""

import argparse
import json
import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LEGS = ("vulkan", "swiftshader", "opengl", "webgpu", "d3d12")
# By the first part of a port's name.
APIS = {"shaders": ("Vulkan", "glslang"), "opengl": ("OpenGL", "the driver's"), "webgpu": ("WebGPU", "Tint"),
        "d3d12": ("Direct3D 12", "FXC")}
HEADINGS = ("API", "Compiler", "Driver")
TABLE = re.compile(r"^\| API \| Compiler \| Driver \|.*\n(?:\|.*\n)*", re.M)

Cases = dict[str, set[str]]  # the ids in each profile
Rows = dict[tuple[str, ...], dict[str, str]]  # for the three headings, each profile's cell


def shader_cases() -> Cases:
    judge = os.environ.get("RIGCOAT_JUDGE") or ROOT / "run"
    requests = subprocess.run([judge, "export", "--for-shaders", "/dev/stdout"], stdout=subprocess.PIPE, text=True,
                              check=True).stdout
    cases: Cases = {}
    for line in requests.splitlines():
        case = line.split(" ", 1)[0]
        cases.setdefault(case.split(".")[0], set()).add(case)
    return cases


def driver_of(port: str) -> str:
    """Only words and a few signs, so that no name can break out of its cell."""
    return ", ".join(" ".join(re.sub(r"[^A-Za-z0-9.,()+-]", " ", part).split()) for part in port.split("/")[1:])


def rows_from(file: Path, cases: Cases) -> Rows:
    """A case that the report lacks has not passed."""
    results: dict[str, dict[str, str]] = {}
    try:
        for case in json.loads(file.read_bytes())["cases"]:
            if case["port"].split("/")[0] in APIS:
                results.setdefault(case["port"], {})[case["id"]] = case["status"]
    except (ValueError, KeyError, TypeError, AttributeError):
        raise ValueError(f"{file} is not a report from `conform --json`") from None
    rows: Rows = {}
    for port, statuses in results.items():
        if all(ids.isdisjoint(statuses) for ids in cases.values()):
            continue
        row = rows[(*APIS[port.split("/")[0]], driver_of(port))] = {}
        for profile, ids in cases.items():
            passed, failed = (sum(statuses.get(case) == status for case in ids) for status in ("passed", "failed"))
            row[profile] = f"{passed}/{len(ids)}" + (f", **{failed} failed**" if failed else "")
    if not rows:
        raise ValueError(f"{file} holds no run of the shaders on the goldens")
    return rows


def rows_in(table: str) -> Rows:
    head, _, *body = ([cell.strip() for cell in line.strip("|").split("|")] for line in table.splitlines())
    return {tuple(cells[:3]): dict(zip(head[3:], cells[3:])) for cells in body}


def table_of(rows: Rows, profiles: list[str]) -> str:
    order = [api for api, _ in APIS.values()]
    lines = [[*key, *(rows[key].get(profile, "not run") for profile in profiles)]
             for key in sorted(rows, key=lambda key: (order.index(key[0]), key[2].lower()))]
    head = [*HEADINGS, *profiles]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in (head, ["---"] * len(head), *lines))


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/api-table", description=__doc__)
    parser.add_argument("reports", nargs="*", type=Path, metavar="REPORT",
                        help="the `conform --json` of a run of the reference shaders elsewhere")
    parser.add_argument("--no-run", action="store_true", help="take only the reports, and run nothing here")
    parser.add_argument("--page", type=Path, default=ROOT / "docs/apis.md", help="another page that has the table")
    arguments = parser.parse_args()
    try:
        text = arguments.page.read_text("utf-8")
        if not (table := TABLE.search(text)):
            raise ValueError(f"{arguments.page} has no such table")
        cases, rows = shader_cases(), rows_in(table[0])
        fresh = {key: row for file in arguments.reports for key, row in rows_from(file, cases).items()}
        status = 0
        if not arguments.no_run:
            reports = [ROOT / "build-platforms" / f"{leg}.json" for leg in LEGS]
            for file in reports:
                file.unlink(missing_ok=True)
            status = subprocess.run([ROOT / "scripts/platforms", *LEGS], check=False).returncode
            fresh |= {key: row for file in reports for key, row in rows_from(file, cases).items()}
        for key in sorted(rows.keys() - fresh.keys()):
            print(f"api-table: kept the earlier row for {key[0]} on {key[2]}", file=sys.stderr)
        draft = arguments.page.with_name(arguments.page.name + ".part")
        draft.write_text(text[:table.start()] + table_of(rows | fresh, list(cases)) + text[table.end():], "utf-8")
        draft.replace(arguments.page)
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        print(f"api-table: {error}", file=sys.stderr)
        return 2
    return 1 if status or any("failed" in cell for row in fresh.values() for cell in row.values()) else 0


if __name__ == "__main__":
    sys.exit(main())
