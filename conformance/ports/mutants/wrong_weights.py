"""Mistakes that porters make in `weights`, as changes to the Python port and then to the shaders."""

from mutant import Mutant

MUTANTS = [
    Mutant("truncation", "weights.encode", "WEIGHTS-7", "Weights are truncated, and the last slot takes what is left.",
           "weights.py", "by_remainder[:ONE - sum(q.values())]", "[kept[-1]] * (ONE - sum(q.values()))"),
    Mutant("stride-12", "weights.decode", "WEIGHTS-14", "Records are read 12 bytes apart, as a std430 struct would be.",
           "weights.py", 'records = request.rows("weights", RECORD)\n    integers',
           'data = request.buffers["weights"]\n'
           '    records = list(struct.iter_unpack("<4B3H2x", data + bytes(len(data) // 5)))\n    integers'),
    Mutant("swapped-bytes", "weights.decode", "CONV-8", "The u16 weights are read big-endian.",
           "weights.py", "= record[4:]\n", "= ((s >> 8 | s << 8) & ONE for s in record[4:])\n"),
    Mutant("no-saturation", "weights.decode", "WEIGHTS-2", "The third weight is trusted not to pass the total.",
           "weights.py", "min(s2, ONE - q0 - q1)\n    return q0, q1, q2, ONE - q0 - q1 - q2",
           "s2\n    return q0, q1, q2, (ONE - q0 - q1 - q2) % 2**32"),
    Mutant("divides-by-65536", "weights.decode", "WEIGHTS-3", "A unit of weight is 1/65536.",
           "weights.py", "q * FLOAT_UNIT", "q / 65536"),
    Mutant("ties-by-palette-index", "weights.encode", "WEIGHTS-6", "Ties ignore the skeleton map.",
           "weights.py", "256 * (self.skeleton[index] if self.skeleton else index) + index", "index"),
    Mutant("first-four-influences", "weights.encode", "WEIGHTS-6", "The first four are kept, not the greatest.",
           "weights.py", "sorted(masses, key=lambda j: (-masses[j], palette.key(j)))[:4]", "list(masses)[:4]"),
    Mutant("unused-joints-are-zero", "weights.encode", "WEIGHTS-8", "A slot without weight gets joint 0.",
           "weights.py", "[order[0]] * 3", "[0] * 3"),
    Mutant("negative-weights-count", "weights.encode", "WEIGHTS-4", "A negative weight counts by its size.",
           "weights.py", "[value if 2.0**-126 <= value <", "[abs(value) if 2.0**-126 <= abs(value) <"),
    Mutant("infinity-is-not-reported", "weights.encode", "WEIGHTS-9", "Only NaN and negative weights are invalid.",
           "weights.py", "not 0 <= value < math.inf", "not 0 <= value"),
    Mutant("stream-is-not-clamped", "weights.encode_second_life_stream", "WEIGHTS-11", "The viewer's clamp is missing.",
           "weights.py", "clamp(200 * weight, 13107, 13093893)", "weight"),
    Mutant("distance-is-not-halved", "weights.distance", "WEIGHTS-18", "The distance is the whole L1 norm.",
           "weights.py", "b.keys()) // 2", "b.keys())"),

    Mutant("joints-from-the-top", "weights.decode", "WEIGHTS-1", "The first joint is taken from the word's top byte.",
           "rigcoat/weights.glsl", "record.x >> 24) & 0xFFu", "record.x >> 24).wzyx & 0xFFu", "weights_decode"),
    Mutant("odd-records-are-not-shifted", "weights.decode", "WEIGHTS-14", "Every record is taken to start on a word.",
           "rigcoat/weights.glsl", "? shifted : words", "? words : words", "weights_decode"),
    Mutant("shift-of-32-wraps", "weights.encode", "WEIGHTS-4", "A GPU's shift count wraps, so a tiny weight is heavy.",
           "rigcoat/weights_encode.glsl", "min(largest - exponent, 31u)", "((largest - exponent) & 31u)",
           "weights_encode"),
]
