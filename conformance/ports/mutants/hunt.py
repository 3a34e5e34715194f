"""Decides which mutants the cases catch, with as little work as it can.

Most mutants fail one of the first few cases, so each has a short run of its own. Those that are left would each have
to pass every other case. They are run together instead, and one by one only on a case that fails the lot. Two that
hid each other would both be reported as survivors, so this can only lower the score.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from change import COMMON, Change, digest, profile_of
from process import Silence
from suite import Invalid, Notes, Port, Trial

CAUGHT = ("wrong", "crashed", "hung")
MISSED = ("survived", "unreached")
LEFT_OUT = ("invalid", "identical")
MOST_TOGETHER = 16


class Verdict(NamedTuple):
    outcome: str  # one of the above, or "equivalent"
    case: str = ""


def first_failure(port: Port, changes: Sequence[Change], trials: Sequence[Trial]) -> tuple[int, Verdict | None]:
    """How many of the cases pass with these changes in the port, and what becomes of the next."""
    passed = 0
    try:
        if trials:
            with port.running(changes) as ask:
                for trial in trials:
                    reply = ask(trial)
                    if digest(reply) != trial.reply and port.suite.fault(trial.case, reply):
                        return passed, Verdict("wrong", trial.case.id)
                    passed += 1
    except Silence as silence:
        return passed, Verdict(str(silence), trials[passed].case.id)
    except Invalid:
        return passed, Verdict("invalid")
    return passed, None


def pools(changes: Sequence[Change]) -> list[list[Change]]:
    """Two changes to one line could undo each other."""
    made: list[list[Change]] = []
    for change in changes:
        def fits(pool: list[Change]) -> bool:
            near = any(c.overlaps(change) or (c.file, c.edit.line) == (change.file, change.edit.line) for c in pool)
            return len(pool) < MOST_TOGETHER and not near

        if not any(map(fits, made)):
            made.append([])
        next(filter(fits, made)).append(change)
    return made


class Hunt:
    def __init__(self, port: Port, notes: Notes, report: Callable[[Change, Verdict], None]) -> None:
        self.port, self.notes, self.report = port, notes, report
        self.passed: dict[Change, set[str]] = {}  # the stamps of the cases that each open mutant has passed
        self.catchers: dict[str, Counter[str]] = defaultdict(Counter)  # by function
        for id, note in notes.items():
            self.catchers[id.rpartition(":")[0]][note["verdict"][1]] += 1

    def settle(self, change: Change, verdict: Verdict) -> None:
        profile = verdict.case.partition(".")[0]
        stamps = [case.stamp for case in self.port.suite.cases(profile) if case.id == verdict.case] if profile else []
        passed = self.passed.pop(change)
        self.notes[change.id] = {"verdict": verdict, "cases": stamps or sorted(passed), "of": self.port.stamp(change)}
        self.catchers[change.id.rpartition(":")[0]][verdict.case] += 1
        self.report(change, verdict)

    def recall(self, change: Change) -> Verdict | None:
        """A catch stands while its case does. A survivor need not pass the same cases again."""
        note = self.notes.get(change.id, {"verdict": ["survived"], "of": None})
        verdict, same = Verdict(*note["verdict"]), note["of"] == self.port.stamp(change)
        self.passed[change] = set(note["cases"]) if same and verdict.outcome in MISSED else set()
        if verdict.outcome in CAUGHT:
            cases = self.port.suite.cases(verdict.case.partition(".")[0])
            return verdict if any(case.stamp in note["cases"] for case in cases) else None
        return verdict if verdict.outcome in LEFT_OUT and same else None

    def untried(self, change: Change, trials: Sequence[Trial]) -> list[Trial]:
        return [trial for trial in trials if trial.case.stamp not in self.passed[change]]

    def first_look(self, change: Change, profiles: Sequence[str]) -> Verdict | None:
        catchers = self.catchers[change.id.rpartition(":")[0]]
        quick = self.untried(change, self.port.quick(change, profiles, catchers))
        passed, verdict = first_failure(self.port, [change], quick)
        self.passed[change].update(trial.case.stamp for trial in quick[:passed])
        try:
            return verdict or (Verdict("identical") if self.port.is_identical(change) else None)
        except Invalid:
            return Verdict("invalid")

    def together(self, pool: list[Change], profiles: Sequence[str]) -> None:
        wanted = {change: dict.fromkeys(self.untried(change, self.port.trials(change, profiles))) for change in pool}
        while trials := list({t: None for c in pool for t in wanted[c] if t.case.stamp not in self.passed[c]}):
            passed, verdict = first_failure(self.port, pool, trials)
            for change in pool:
                self.passed[change].update(trial.case.stamp for trial in trials[:passed])
            for change in list(self.culprits(pool, trials[passed], wanted, verdict)) if verdict else []:
                pool.remove(change)

    def culprits(self, pool: Sequence[Change], trial: Trial, wanted: dict[Change, dict[Trial, None]],
                 verdict: Verdict | None = None) -> Iterator[Change]:
        """Settles those that fail the case alone, by halves. `verdict` is that of the whole pool, if it is known."""
        suspects = [change for change in pool if trial in wanted[change]]
        if suspects and (verdict is None or len(suspects) == 1 < len(pool)):
            verdict = first_failure(self.port, suspects, [trial])[1]
        if verdict and len(suspects) == 1:
            self.settle(suspects[0], verdict)
            yield suspects[0]
        elif verdict:
            for half in (suspects[::2], suspects[1::2]):
                yield from self.culprits(half, trial, wanted)
        else:
            for change in suspects:
                self.passed[change].add(trial.case.stamp)

    def run(self, changes: Sequence[Change]) -> None:
        """For changes of one profile. Its own cases come first, and then those of the profiles that share its code."""
        profile = profile_of(changes[0].file, self.port.suite.profiles)
        users = {user for file in {change.file for change in changes} for user in self.port.users(file)}
        own = [user for user in self.port.suite.profiles if user in users and profile in (user, COMMON)]
        for change in changes:
            if verdict := self.recall(change) or self.first_look(change, own):
                self.settle(change, verdict)
        for pool in pools([change for change in changes if change in self.passed]):
            self.together(pool, own)
        for user in (user for user in self.port.suite.profiles if user in users and user not in own):
            for pool in pools([c for c in changes if c in self.passed and user in self.port.users(c.file)]):
                self.together(pool, [user])
        for change in changes:
            if change in self.passed:
                reached = self.port.trials(change, self.port.users(change.file))
                self.settle(change, Verdict("survived" if reached else "unreached"))
