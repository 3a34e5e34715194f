"""The mutants that no case should catch, from equivalent/*.txt.

A paragraph there is a reason, and then the mutants that it covers. Each is an indented line that starts with its id.
"""

from collections.abc import Sequence
from pathlib import Path

from change import Problem
from suite import Port

FOLDER = Path(__file__).parent / "equivalent"


def read_equivalents(folder: Path = FOLDER) -> dict[str, str]:
    """Where each id is recorded."""
    places: dict[str, str] = {}
    for file in sorted(folder.glob("*.txt")):
        has_reason = False
        for number, line in enumerate(file.read_text(encoding="utf-8").split("\n"), 1):
            if not line.startswith(" ") or not line.strip():
                has_reason = bool(line.strip())
                continue
            id, place = line.split()[0], f"{folder.name}/{file.name}:{number}"
            if not has_reason or id in places:
                raise Problem(f"{place}: {id} " + ("is recorded twice" if has_reason else "has no reason above it"))
            places[id] = place
    return places


def stale_entries(ports: Sequence[Port], equivalents: dict[str, str]) -> list[str]:
    """A line for each entry in these ports' languages that names no mutant."""
    names = {id.split(":")[0] for id in equivalents}
    files = [(port, file) for port in ports for file in port.sources if file.name in names]
    known = {change.id for port, file in files for change in port.changes(file)}
    languages = {port.language for port in ports}
    return [f"stale      {place}: there is no mutant {id}" for id, place in equivalents.items()
            if id not in known and ("python" if ".py:" in id else "glsl") in languages]
