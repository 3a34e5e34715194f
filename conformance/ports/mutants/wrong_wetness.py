"""Mistakes that porters make in `wetness`, as changes to the Python port and then to the shaders."""

from mutant import Mutant

MUTANTS = [
    Mutant("mirrors-turn-normals-inwards", "wetness.transform", "WETNESS-3", "Cofactors keep the determinant's sign.",
           "wetness.py", "cofactors = -cofactors", "pass"),
    Mutant("a-dry-clock-keeps-ticking", "wetness.clock", "WETNESS-7", "Steps stay due after everything has dried.",
           "wetness.py", "if self.dry and calm:", "if False:"),
    Mutant("melt-is-not-waited-for", "wetness.clock", "WETNESS-7", "The clock dries while snow still melts.",
           "wetness.py", "if calm and not step.under_melt else", "if calm else"),
    Mutant("rain-falls-indoors", "wetness.clock", "WETNESS-6", "Being indoors leaves the sky open.",
           "wetness.py", "(0, rule.indoor_melt_rate,", "(sky, rule.indoor_melt_rate,"),
    Mutant("slow-drying-vanishes", "wetness.tick", "WETNESS-8", "Each step's amount is truncated on its own.",
           "wetness.py", "((self.phase + self.ticks) * rate >> 8) - (self.phase * rate >> 8)",
           "self.ticks * rate >> 8"),
    Mutant("reads-a-stale-map", "wetness.tick", "WETNESS-9", "Every step reads the map, drawn or not.",
           "wetness.py", "if step.sample:\n                    read_map", "if True:\n                    read_map"),
    Mutant("guesses-are-kept", "wetness.tick", "WETNESS-10", "Rain that fell through an unseen umbrella stays.",
           "wetness.py", "1024 * uncovered, 0, step.guessed", "1024 * uncovered, 0, 0"),
    Mutant("undersides-dry-fastest", "wetness.tick", "WETNESS-12", "The slope takes the normal's sign.",
           "wetness.py", "abs(n[2])", "max(n[2], 0)"),
    Mutant("only-the-dusting-melts", "wetness.tick", "WETNESS-12", "The map's snow leaves no water.",
           "wetness.py", "word.top_snow * amount(step.melt)", "0"),
    Mutant("matches-through-a-brim", "wetness.match", "WETNESS-14", "A vertex takes from the other side of a sheet.",
           "wetness.py", "1 << 22 if opposed else 0", "0"),

    Mutant("attachments-read-their-own-place", "wetness.tick", "WETNESS-16", "A job's first_input is ignored.",
           "passes/wetness_tick.comp", "3u * (first_input + i)", "3u * vertex", "wetness_tick"),
    Mutant("the-floor-is-a-metre-down", "wetness.tick", "WETNESS-9", "Snow is looked for at the first floor's height.",
           "passes/wetness_tick.comp", "rigcoat_detail_origin_height(job.map)", "8192", "wetness_tick"),
    Mutant("carry-rounds-down", "wetness.carry", "WETNESS-15", "Each change of LOD loses a little water.",
           "passes/wetness_carry.comp", " + 128u) >> 8", ") >> 8", "wetness_carry"),
    Mutant("dry-vertices-are-skipped", "wetness.tick", "WETNESS-12", "Only what falls is thought to wet a dry vertex.",
           "passes/wetness_tick.comp", "ivec3 normal = normal_at(at);",
           "if (((word & FULL) | job.amounts.wetting | job.amounts.fall | job.amounts.soak | job.amounts.samples |"
           " job.amounts.clear) == 0u) return word; ivec3 normal = normal_at(at);", "wetness_tick"),
]
