"""Mistakes that porters make in the bake, as changes to the Python port."""

from mutant import Mutant

MUTANTS = [
    Mutant("similarity-by-palette-index", "cor.bake", "COR-8", "Parts' weights are compared without their maps.",
           "cor_bake.py", "by_skeleton_joint(record, skeleton)", "by_skeleton_joint(record, range(len(skeleton)))"),
    Mutant("palettes-assumed-alike", "cor.bake", "COR-13", "Parts without maps are taken to share a palette.",
           "cor_bake.py", 'request.integer("shared_palette") != 0', "True"),
    Mutant("one-sample-a-triangle", "cor.bake", "COR-10", "Each triangle is sampled at its centroid alone.",
           "cor_bake.py", "triangle_rule(int(order))", "(np.full((1, 3), 1 / 3), np.ones(1))"),
    Mutant("no-area-weighting", "cor.bake", "COR-10", "Every triangle counts equally, whatever its area.",
           "cor_bake.py", "self.areas[some]", "self.areas[some] > 0"),
    Mutant("offset-in-avatar-space", "cor.bake", "COR-14", "The offset is not taken back into the part's own space.",
           "cor_bake.py", "np.linalg.solve(part.linear, centre - position)", "centre - position"),
    Mutant("bake-with-four-influences", "cor.bake_runs", "COR-30", "Only a vertex's first four slots are baked.",
           "cor_bake.py", "for joint, q in slots]", "for joint, q in slots[:4]]"),
    Mutant("bake-joints-in-a-byte", "cor.bake_runs", "COR-30", "A run's joints are kept in 8 bits.",
           "cor_bake.py", "if skeleton else joint, q)", "if skeleton else joint % 256, q)"),
]
