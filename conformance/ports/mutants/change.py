"""A mechanical change to one source file, and its lasting name."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[3]
COMMON = "common"  # stands for the profile of a file that all share
TOP = "top"  # stands for the function of code that is in none


class Problem(Exception):
    """Why the run cannot go on."""


def digest(*parts: str | bytes) -> str:
    data = b"\0".join(part.encode() if isinstance(part, str) else part for part in parts)
    return hashlib.blake2b(data, digest_size=6).hexdigest()


class Edit(NamedTuple):
    """Characters `start` to `end` become `text`."""

    kind: str
    function: str
    line: int  # where its statement starts
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Change:
    id: str
    file: Path
    edit: Edit
    before: str

    def __str__(self) -> str:
        def short(text: str) -> str:
            text = " ".join(text.split())
            return f"`{text}`" if len(text) <= 90 else f"`{text[:50]} ... {text[-35:]}`"

        return f"{short(self.before)} to {short(self.edit.text)}"

    def overlaps(self, other: "Change") -> bool:
        return self.file == other.file and self.edit.start <= other.edit.end and other.edit.start <= self.edit.end


def name_edits(file: Path, source: str, edits: Iterable[Edit]) -> list[Change]:
    """An id depends on the edit, its own line and its function's name, and so outlasts changes elsewhere."""
    changes = []
    alike: Counter[str] = Counter()
    for edit in sorted({(e.start, e.end, e.text): e for e in edits}.values(), key=lambda e: e[3:]):
        before = source[edit.start:edit.end]
        lead = source[source.rfind("\n", 0, edit.start) + 1:edit.start].lstrip()
        key = digest(edit.function, lead, before, edit.text)
        alike[key] += 1
        changes.append(Change(f"{file.name}:{edit.function}:{digest(key, str(alike[key]))[:6]}", file, edit, before))
    return changes


def apply_changes(source: str, changes: Iterable[Change]) -> str:
    """They must not overlap."""
    for edit in sorted((change.edit for change in changes), key=lambda edit: -edit.start):
        source = source[:edit.start] + edit.text + source[edit.end:]
    return source


def profiles_in(name: str, profiles: Sequence[str]) -> list[str]:
    """The profiles that a file's name mentions, from the left: `cor_preskin` gives cor and skin."""
    places = {profile: name.find(profile.removesuffix("s")) for profile in profiles}
    return sorted((profile for profile in profiles if places[profile] >= 0), key=places.__getitem__)


def profile_of(file: Path, profiles: Sequence[str]) -> str:
    return [*profiles_in(file.stem, profiles), COMMON][0]
