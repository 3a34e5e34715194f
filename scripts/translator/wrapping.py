"""Breaks long lines of code."""

import re

WIDTH = 120
# Where a line may break, the best first.
BREAKS = [" -> ", "; ", ", ", " = ", " ? ", " : ", " || ", " && ", " | ", " ^ ", " & ", " == ", " != ", " + ", " - ",
          " << ", " >> ", " * ", " / "]
PLACES = re.compile("|".join(map(re.escape, BREAKS)) + r"|(?<=ptr)<[^>]*>|(?<=array)<[^>]*>|[][()]")


def wrap(line: str) -> list[str]:
    """Each break is the outermost that leaves little room unused. What follows it is aligned with its bracket."""
    indent = len(line) - len(line.lstrip())
    lines: list[str] = []
    # The column at which to go on inside each bracket that is open where `line` starts.
    margins = [indent + 4]
    while len(line) > WIDTH:
        inside = list(margins)
        choices: list[tuple[float, int, list[int]]] = []
        for place in PLACES.finditer(line, 0, WIDTH + 1):
            if place[0] in "([":
                inside.append(place.end() if place.end() < WIDTH // 2 + 10 else inside[-1] + 4)
            elif place[0] in ")]":
                inside.pop()
            elif place[0] in BREAKS and place.end() > inside[-1] + 4:
                overflow = max(inside[-1] + len(line) - place.end() - WIDTH, 0)
                unused = WIDTH - place.end() if overflow else 0
                cost = 30 * len(inside) + BREAKS.index(place[0]) + unused + 25 * bool(overflow) - place.end() / 1000
                choices.append((cost, place.end(), list(inside)))
        if not choices:
            break
        _, end, margins = min(choices)
        lines.append(line[:end].rstrip())
        line = " " * margins[-1] + line[end:]
    return [*lines, line]
