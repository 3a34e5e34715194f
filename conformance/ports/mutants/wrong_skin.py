"""Mistakes that porters make in `skin`, as changes to the Python port and then to the shaders."""

from mutant import Mutant

MUTANTS = [
    Mutant("transposed-palette", "skin.linear", "CONV-4", "Vectors multiply from the left.",
           "skin.py", '"...ij,...j->...i"', '"...ji,...j->...i"'),
    Mutant("zero-times-nan", "skin.linear", "SKIN-1", "All four matrices are fetched and multiplied by their weights.",
           "skin.py", "entries[self.weighted] = palette[self.joints[self.weighted]]",
           "entries[:] = palette[np.minimum(self.joints, len(palette) - 1)]"),
    Mutant("normals-are-not-unit", "skin.linear", "SKIN-6", "A blended normal is not normalised.",
           "skin.py", "unit(times(linear, normals))", "times(linear, normals)"),
    Mutant("normalises-zero", "skin.linear", "SKIN-6", "A zero vector is divided by its length.",
           "skin.py", "squared < 2.0**-120", "False"),
    Mutant("cofactors-without-sign", "skin.linear", "SKIN-4", "A mirror turns the normals inside out.",
           "skin.py", "handedness * unit(", "unit("),
    Mutant("mirror-keeps-tangent-w", "skin.linear", "SKIN-5", "The tangent's w is copied through.",
           "skin.py", "handedness * tangents[:, 3:]", "tangents[:, 3:]"),
    Mutant("previous-is-current", "skin.linear", "SKIN-2", "Previous positions use this frame's palette.",
           "skin.py", "slots.gather(previous_palette)", "slots.gather(palette)"),
    Mutant("previous-palette-from-zero", "skin.crowd", "SKIN-9", "Only the current palette starts at first_joint.",
           "skin.py", "previous[first_joint:]", "previous"),

    Mutant("fetches-unweighted-joints", "skin.linear", "SKIN-1", "A slot without weight fetches its own matrix.",
           "passes/preskin_palettes.glsl", "if (w.y != 0.0) ", "", "preskin"),
    Mutant("normalize-of-zero", "skin.linear", "SKIN-6", "normalize() is called on a zero vector.",
           "rigcoat/skin.glsl", "squared >= uintBitsToFloat(0x03800000u)", "true", "preskin"),
    Mutant("directions-are-translated", "skin.linear", "SKIN-3", "A normal is given w = 1.",
           "rigcoat/skin.glsl", "vec3(dot(m.x.xyz, v), dot(m.y.xyz, v), dot(m.z.xyz, v))",
           "rigcoat_skin_position(m, v)", "preskin"),
]
