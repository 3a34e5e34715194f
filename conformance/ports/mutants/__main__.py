"""Puts mechanical mistakes into the shaders and the Python port, one at a time, and reports those that pass the suite.

It fails if one survives that equivalent/ does not explain, or if an entry there is stale.
"""

import argparse
import signal
import sys
import warnings
from collections import Counter, defaultdict
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from change import COMMON, ROOT, Change, Problem, digest, profile_of
from equivalents import read_equivalents, stale_entries
from hunt import CAUGHT, MISSED, Hunt, Verdict
from python_port import PythonPort
from shader_port import SOFTWARE_DEVICES, ShaderPort
from suite import Notes, Port, Suite

Scores = dict[tuple[str, str], Counter[str]]


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./run mutate", description=__doc__)
    add = parser.add_argument
    add("ids", nargs="*", metavar="ID", help="only these mutants; `*` matches anything, as in 'skin.py:triangle:*'")
    add("--sample", type=positive, metavar="N", help="N of each profile in each language (20, unless ids are given)")
    add("--one-in", type=positive, metavar="N", help="every Nth, on average; no edit brings in a mutant of other code")
    add("--seed", type=int, default=1, help="chooses the sample (default 1)")
    add("--profile", action="append", metavar="NAME", help="only this profile's code; may be repeated")
    add("--language", choices=("glsl", "python"))
    add("--file", action="append", metavar="NAME", help="only this source file; may be repeated")
    add("--kind", action="append",
        choices=("operator", "comparison", "constant", "term", "condition", "component", "statement", "barrier",
                 "narrowed"), help="only this kind of change; may be repeated")
    add("--at-least", type=float, default=100, metavar="PERCENT", help="the score that each profile needs (100)")
    add("--list", action="store_true", help="print the chosen mutants, and run none")
    add("--verbose", action="store_true", help="print those that are caught too, with the case")
    add("--afresh", action="store_true", help="forget earlier results, and run the recorded equivalents too")
    add("--device", choices=SOFTWARE_DEVICES, default=SOFTWARE_DEVICES[0], help="the software device for the shaders")
    add("--build", type=Path, default=ROOT / "build", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if not (options.sample or options.one_in or options.ids):
        options.sample = 20
    return options


def choose(port: Port, options: argparse.Namespace) -> dict[str, list[Change]]:
    """By profile. A mutant's place in the sample depends on the seed and its id alone."""
    def rank(change: Change) -> int:
        return int(digest(str(options.seed), change.id), 16)

    chosen: dict[str, list[Change]] = defaultdict(list)
    for file in port.sources:
        profile = profile_of(file, port.suite.profiles)
        named = not options.ids or any(fnmatchcase(file.name, id.split(":")[0]) for id in options.ids)
        if named and profile in (options.profile or [profile]):
            if file.name in [Path(name).name for name in options.file or [file.name]]:
                chosen[profile] += [change for change in port.changes(file)
                                    if any(fnmatchcase(change.id, id) for id in options.ids or "*")
                                    and change.edit.kind in (options.kind or [change.edit.kind])
                                    and rank(change) % (options.one_in or 1) == 0]
    return {profile: sorted(sorted(chosen[profile], key=rank)[:options.sample], key=lambda c: (c.file, c.edit.start))
            for profile in [*port.suite.profiles, COMMON] if chosen[profile]}


def score_of(count: Counter[str]) -> float:
    """The percentage that was caught, of those that are not known to behave as the right port may."""
    caught, missed = (sum(count[outcome] for outcome in outcomes) for outcomes in (CAUGHT, MISSED))
    return 100 * caught / (caught + missed) if missed else 100


def by_profile(scores: Scores) -> dict[str, Counter[str]]:
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for (profile, _), count in scores.items():
        totals[profile] += count
    return totals


def print_scores(scores: Scores) -> None:
    print(f"\n{'':16}caught  of which crashed or hung  missed   score  equivalent  identical  invalid")
    for (profile, language), count in [*scores.items(), (("all", ""), sum(scores.values(), Counter[str]()))]:
        caught, missed = (sum(count[outcome] for outcome in outcomes) for outcomes in (CAUGHT, MISSED))
        score = f"{score_of(count):.1f}%" if caught + missed else "-"
        print(f"{profile:9}{language:7}{caught:6}{caught - count['wrong']:26}{missed:8}{score:>8}"
              f"{count['equivalent']:12}{count['identical']:11}{count['invalid']:9}")


def mutate(ports: Sequence[Port], options: argparse.Namespace, notes: Notes) -> bool:
    equivalents = read_equivalents()
    faults = stale_entries(ports, equivalents)
    scores: Scores = defaultdict(Counter)

    def report(change: Change, verdict: Verdict) -> None:
        if change.id in equivalents and verdict.outcome in CAUGHT:
            faults.append(f"stale      {equivalents[change.id]}: {verdict.case} catches {change.id}")
        outcome = "equivalent" if change.id in equivalents and verdict.outcome in MISSED else verdict.outcome
        scores[profile, port.language][outcome] += 1
        if options.verbose or outcome in (*MISSED, "listed"):
            print(f"{outcome:10} {change.id}  line {change.edit.line}: {change}  {verdict.case}".rstrip(), flush=True)

    for port in ports:
        for profile, changes in choose(port, options).items():
            for change in changes:
                if options.afresh:
                    notes.pop(change.id, None)
                if options.list or (change.id in equivalents and not options.afresh):
                    report(change, Verdict("listed" if options.list else "equivalent"))
            changes = [change for change in changes if options.afresh or change.id not in equivalents]
            if changes and not options.list:
                Hunt(port, notes, report).run(changes)
    if not scores:
        raise Problem("no mutant matches the selection")
    if not options.list:
        print_scores(scores)
    for fault in faults:
        print(fault)
    return not faults and all(score_of(count) >= options.at_least for count in by_profile(scores).values())


def main() -> int:
    options = parse_options()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    warnings.simplefilter("ignore", SyntaxWarning)
    try:
        suite = Suite(options.build)
        if unknown := set(options.profile or []) - {*suite.profiles, COMMON}:
            raise Problem(f"there is no profile {min(unknown)}; there are: {' '.join(suite.profiles)} {COMMON}")
        ports: list[Port] = [PythonPort(suite)] if options.language != "glsl" else []
        ports += [ShaderPort(suite, options.device)] if options.language != "python" else []
        notes = Notes(suite.notes, "results")
        try:
            return 0 if mutate(ports, options, notes) else 1
        finally:
            notes.save()
    except (Problem, OSError) as problem:
        print(f"mutate: {problem}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("mutate: stopped; the same command goes on from here", file=sys.stderr)
        return 130


if __name__ == "__main__":
    sys.exit(main())
