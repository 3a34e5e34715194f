"""A port of all six profiles, written from docs/spec alone. Judge it with

    rigcoat conform --port 'python3 conformance/ports/python'

It is meant to be read and copied, so it follows the spec's wording and is not tuned. Whatever is exact is computed in
Python's unbounded integers, and whatever is bounded in float64.
"""

import os

# The matrices here are 3 x 3, and a pool of BLAS threads would only spin. numpy reads this when it is imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def main() -> None:
    import cor
    import protocol
    import shelter
    import skin
    import snow
    import weights
    import weld

    protocol.serve("python", {
        "weights": weights.OPERATIONS,
        "skin": skin.OPERATIONS,
        "cor": cor.OPERATIONS,
        "weld": weld.OPERATIONS,
        "shelter": shelter.OPERATIONS,
        "snow": snow.OPERATIONS,
    })


if __name__ == "__main__":
    main()
