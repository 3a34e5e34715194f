"""A port of all eight profiles, written from docs/spec alone. Judge it with

    rigcoat conform --port 'python3 conformance/ports/python'

It is meant to be read and copied, so it follows the spec's wording and is not tuned. Whatever is exact is computed in
Python's unbounded integers, and whatever is bounded in float64.
"""

import os
import sys
from importlib.util import find_spec

SYSTEM_PYTHON = "/usr/bin/python3"

# The revision of each profile that this port follows (PORT-9).
REVISIONS = {"weights": 2, "skin": 2, "cor": 2, "weld": 2, "shelter": 2, "snow": 2, "wetness": 1, "crowd": 1}

# The matrices here are 3 x 3, and a pool of BLAS threads would only spin. numpy reads this when it is imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def find_numpy() -> None:
    """A distribution's numpy belongs to its own Python, which may not be the first on PATH."""
    if find_spec("numpy"):
        return
    if os.path.exists(SYSTEM_PYTHON) and sys.executable != SYSTEM_PYTHON:
        print(f"{sys.executable} has no numpy; trying {SYSTEM_PYTHON}", file=sys.stderr, flush=True)
        os.execv(SYSTEM_PYTHON, [SYSTEM_PYTHON, *sys.argv])
    sys.exit("the Python port needs numpy: install python3-numpy, or run `pip install numpy`")


def main() -> None:
    find_numpy()
    import cor
    import crowd
    import protocol
    import shelter
    import skin
    import snow
    import weight_runs
    import weights
    import weld
    import wetness

    protocol.serve("python", {
        "weights": weights.OPERATIONS | weight_runs.OPERATIONS,
        "skin": skin.OPERATIONS,
        "cor": cor.OPERATIONS,
        "weld": weld.OPERATIONS,
        "shelter": shelter.OPERATIONS,
        "snow": snow.OPERATIONS,
        "wetness": wetness.OPERATIONS,
        "crowd": crowd.OPERATIONS,
    }, REVISIONS)


if __name__ == "__main__":
    main()
