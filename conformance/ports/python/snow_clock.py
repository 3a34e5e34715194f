"""The "Clock" and "Without a map" sections of docs/spec/snow.md."""

import math
from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

from numerics import clamp, fixed, sign
from protocol import Reply, Request, pack
from snow_field import Rules, over, read_rules

TICK_MICROSECONDS = 62500
NO_MAP, HELD, FRESH = range(3)


class Step(NamedTuple):
    """SNOW-18."""

    ticks: int = 0
    clear: int = 0
    deposit: int = 0
    melt: int = 0
    under_melt: int = 0
    creep: int = 0
    slide: int = 0
    shed: int = 0


class Frame(NamedTuple):
    time: int
    snowfall: float
    open_sky: float
    x: float
    y: float
    z: float
    indoors: int
    teleported: int
    thaw: float


def length(vector: Iterable[int]) -> int:
    return math.isqrt(sum(x * x for x in vector))


class Clock:
    """SNOW-15 to SNOW-17, and SNOW-41."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.time: int | None = None
        self.position: list[int] = []
        self.velocity = self.seen = [0, 0, 0]
        self.steady = False

    def shed_rate(self, seen: list[int], elapsed: int, ticks: int) -> int:
        def ramp(x: int, start: int, full: int) -> int:
            return self.rules.shed_rate * (clamp(x, start, full) - start) // (full - start)

        change, surprise = (length(a - b for a, b in zip(seen, other)) for other in (self.velocity, self.seen))
        jump = min(change, surprise) > min(65536, 131072 * 10**6 // elapsed)
        acceleration = change * 16 // ticks if self.steady and not jump else 0
        self.velocity = min(self.velocity, seen, key=length) if jump else seen
        self.seen, self.steady = seen, not jump
        return max(ramp(length(self.velocity), self.rules.shed_speed_start, self.rules.shed_speed_full),
                   ramp(acceleration, self.rules.shed_acceleration_start, self.rules.shed_acceleration_full))

    def advance(self, frame: Frame) -> Step:
        rules, time, position = self.rules, frame.time, [fixed(x, 12) for x in (frame.x, frame.y, frame.z)]
        if self.time is None or frame.teleported or time < self.time:
            self.time, self.position, self.steady = time, position, False
            self.velocity = self.seen = [0, 0, 0]
            return Step(clear=frame.teleported)
        first = self.time // TICK_MICROSECONDS
        ticks = min(time // TICK_MICROSECONDS - first, 2**24)
        if ticks == 0:
            return Step()

        def amount(rate: int) -> int:
            return min(((first + ticks) * rate >> 8) - (first * rate >> 8), 65536)

        fall, sky, thaw = (clamp(fixed(x, 8), 0, 256) for x in (frame.snowfall, frame.open_sky, frame.thaw))
        sky, melt_rate = (0, rules.indoor_melt_rate) if frame.indoors else (sky, rules.cover_melt_rate)
        gain = rules.fall_rate * fall * sky >> 16
        warm = rules.indoor_melt_rate * thaw >> 8
        loss = max(melt_rate * (256 - sky) >> 8, warm)
        moves = (a - b for a, b in zip(position, self.position))
        velocity = [sign(move) * min(abs(move) * 10**6 // (time - self.time), 2**20) for move in moves]
        shed = self.shed_rate(velocity, time - self.time, ticks)
        self.time, self.position = time, position
        return Step(ticks, 0, amount(over(gain, loss)), amount(over(loss, gain)), amount(max(melt_rate, warm)),
                    amount(rules.creep_rate), min(ticks * rules.slide_rate, 65536), min(ticks * shed, 65536))


def clock(request: Request) -> Reply:
    state = Clock(read_rules(request))
    return {"steps": pack("8I", (state.advance(Frame(*row)) for row in request.rows("frames", "Q5f2If")))}


def gauges_after(gauges: Sequence[int], step: Step, rules: Rules) -> list[int]:
    """SNOW-42."""
    fallen = (min(depth + step.deposit, rules.max_depth * (k + 1) // 8) for k, depth in enumerate(gauges))
    return [0 if step.clear else over(depth, step.melt) * (65536 - step.shed) >> 16 for depth in fallen]


def closest_step(gauges: Sequence[int], rules: Rules) -> Step:
    """SNOW-43, for an avatar at rest."""
    def error(step: Step) -> int:
        return sum(abs(a - b) for a, b in zip(gauges_after([0] * 8, step, rules), gauges))

    melts = [rules.max_depth * b // 32 for b in range(32)]
    return min((Step(ticks=1, deposit=min(melt + 16 * gauges[7] // (16 - a), 65536), melt=melt, shed=4096 * a)
                for a, melt in product(range(16), melts)), key=error)


def join(a: Step, b: Step) -> Step:
    """SNOW-44."""
    amounts = [min(x + y, 65536) for x, y in zip(a[2:7], b[2:7])]
    amounts.append(65536 - ((65536 - a.shed) * (65536 - b.shed) >> 16))
    return b if b.clear else Step(min(a.ticks + b.ticks, 2**24), a.clear, *amounts)


def recall(request: Request) -> Reply:
    rules = read_rules(request)
    state, gauges, missed, held_back, late_fall, steps = Clock(rules), [0] * 8, Step(), 0, 0, []
    for row, has in zip(request.rows("frames", "Q5f2If"), request.integers("maps")):
        own = state.advance(Frame(*row))
        gauges = gauges_after(gauges, own, rules)
        if missed.melt or missed.shed:
            lying = min(late_fall + own.deposit, 65535)
            late_fall = over(lying, own.melt) * (65536 - own.shed) >> 16
            own = own._replace(deposit=0, melt=over(own.melt, lying))
        missed, answer = join(missed, own), Step()
        if own.clear or has == FRESH:
            held_back = late_fall = 0
        if has == FRESH:
            missed, answer = Step(), closest_step(gauges, rules) if gauges[7] else Step()
            if answer.melt == 0 and length(state.velocity) > 1024:
                held_back = 11 * gauges[7] // 64
                answer = answer._replace(melt=held_back)
        elif has == HELD and missed.clear:
            missed, answer = missed._replace(clear=0), Step(clear=1)
        elif has == HELD:
            late = min(held_back, missed.ticks * (rules.max_depth // 512 + 1))
            missed, answer, held_back = Step(), join(missed, Step(deposit=late)), held_back - late
            if late_fall:
                missed, late_fall = Step(ticks=1, deposit=late_fall), 0
        steps.append(answer)
    return {"steps": pack("8I", steps)}
