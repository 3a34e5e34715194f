"""Mistakes that porters make in `cor`, as changes to the Python port and then to the shaders."""

from mutant import Mutant

MUTANTS = [
    Mutant("offset-over-127", "cor.decode", "COR-2", "The bytes are read as snorm, and so divided by 127.",
           "cor_offset.py", "byte * STEPS[offset[3]]", "byte / 127 * STEPS[offset[3]]"),
    Mutant("exp2-for-the-table", "cor.decode", "COR-2", "The step comes from exp2.",
           "cor_offset.py", "math.ldexp(MANTISSAS[s % 8], (s >> 3) - 41)", "2**((s - 200) / 8)"),
    Mutant("bgra-is-not-swapped", "cor.decode", "COR-7", "A BGRA colour is read as RGBA.",
           "cor_offset.py", "for z, y, x, scale", "for x, y, z, scale"),
    Mutant("offset-halves-to-even", "cor.encode", "COR-3", "Bytes are rounded with halves to even.",
           "cor_offset.py", "nearest(component / STEPS[scale])", "round(component / STEPS[scale])"),
    Mutant("conjugate-quaternion", "cor.bones", "COR-18", "The quaternion is that of the transposed rotation.",
           "cor.py", "quaternion_of(rotation))", "quaternion_of(rotation.T))"),
    Mutant("mirror-in-x", "cor.bones", "COR-18", "A mirrored bone negates its x scale.",
           "cor.py", "matrix * [1, 1, -1]", "matrix * [-1, 1, 1]"),
    Mutant("rounding-is-shear", "cor.bones", "COR-20", "An exporter's rounding is reported as lost shear.",
           "cor.py", "skew > 2.0**-10", "skew > 2.0**-13"),
    Mutant("no-quaternion-sign-fix", "cor.skin", "COR-21", "Quaternions are summed as they are stored.",
           "cor.py", "np.where(opposed, -quaternions, quaternions)", "quaternions"),
    Mutant("signs-follow-w", "cor.skin", "COR-21", "Quaternions are flipped to w >= 0, not towards the leader.",
           "cor.py", "np.where(opposed,", "np.where(quaternions[..., 3:] < 0,"),
    Mutant("offset-is-not-stretched", "cor.skin", "COR-22", "The bones' scale moves the centre but not the offset.",
           "cor.py", "centres - times(linear, offsets)", "centres - times(rotation, offsets)"),
    Mutant("mixed-mirrors-are-blended", "cor.skin", "COR-24", "Nothing falls back to linear skinning.",
           "cor.py", "(ordinary | mirrored)[:, None, None]", "True"),
    Mutant("first-slot-leads", "cor.skin_runs", "COR-28", "A run's first slot leads, as a record's does.",
           "cor.py", "sorted(slots, key=itemgetter(1), reverse=True)", "slots"),

    Mutant("unsigned-offset-bytes", "cor.decode", "COR-2", "The offset's bytes are not sign-extended.",
           "rigcoat/cor.glsl", "ivec3(uvec3(offset << 24,", "uvec3(uvec3(offset << 24,", "cor_decode"),
    Mutant("long-way-round", "cor.skin", "COR-21", "Quaternions are summed without the sign fix.",
           "rigcoat/cor.glsl", "< 0.0 ? -weight : weight", "< 0.0 ? weight : weight", "cor_preskin_records"),
    Mutant("blend-is-not-normalised", "cor.skin", "COR-21", "The summed quaternion is used as if it were unit.",
           "rigcoat/cor.glsl", "2.0 / dot(sum.rotation, sum.rotation)", "2.0", "cor_preskin_records"),
    Mutant("last-of-equals-leads", "cor.skin_runs", "COR-28", "A tie for the lead goes to the greater joint.",
           "rigcoat/weight_runs.glsl", "(earlier | 0xFFFFu)", "earlier", "cor_preskin_runs"),
]
