"""Mistakes that people make in shaders, as changes to reference_shaders/."""

from mutant import Mutant

MUTANTS = [
    Mutant("joints-from-the-top", "weights.decode", "WEIGHTS-1", "The first joint is taken from the word's top byte.",
           "rigcoat/weights.glsl", "record.x >> 24) & 0xFFu", "record.x >> 24).wzyx & 0xFFu", "weights_decode"),
    Mutant("odd-records-are-not-shifted", "weights.decode", "WEIGHTS-14", "Every record is taken to start on a word.",
           "rigcoat/weights.glsl", "? shifted : words", "? words : words", "weights_decode"),
    Mutant("shift-of-32-wraps", "weights.encode", "WEIGHTS-4", "A GPU's shift count wraps, so a tiny weight is heavy.",
           "rigcoat/weights_encode.glsl", "min(largest - exponent, 31u)", "((largest - exponent) & 31u)",
           "weights_encode"),

    Mutant("fetches-unweighted-joints", "skin.linear", "SKIN-1", "A slot without weight fetches its own matrix.",
           "passes/preskin_palettes.glsl", "if (w.y != 0.0) ", "", "preskin"),
    Mutant("normalize-of-zero", "skin.linear", "SKIN-6", "normalize() is called on a zero vector.",
           "rigcoat/skin.glsl", "squared >= uintBitsToFloat(0x03800000u)", "true", "preskin"),
    Mutant("directions-are-translated", "skin.linear", "SKIN-3", "A normal is given w = 1.",
           "rigcoat/skin.glsl", "vec3(dot(m.x.xyz, v), dot(m.y.xyz, v), dot(m.z.xyz, v))",
           "rigcoat_skin_position(m, v)", "preskin"),

    Mutant("unsigned-offset-bytes", "cor.decode", "COR-2", "The offset's bytes are not sign-extended.",
           "rigcoat/cor.glsl", "ivec3(uvec3(offset << 24,", "uvec3(uvec3(offset << 24,", "cor_decode"),
    Mutant("long-way-round", "cor.skin", "COR-21", "Quaternions are summed without the sign fix.",
           "rigcoat/cor.glsl", "< 0.0 ? -weight : weight", "< 0.0 ? weight : weight", "cor_preskin"),
    Mutant("blend-is-not-normalised", "cor.skin", "COR-21", "The summed quaternion is used as if it were unit.",
           "rigcoat/cor.glsl", "2.0 / dot(sum.rotation, sum.rotation)", "2.0", "cor_preskin"),

    Mutant("blends-unweighted-joints", "weld.rest", "WELD-2", "All four slots' matrices are blended, NaN or not.",
           "rigcoat/skin.glsl", "q.y != 0u ? j.y : used, q.z != 0u ? j.z : used, q.w != 0u ? j.w : used", "j.yzw",
           "weld_rest"),
    Mutant("squared-distance-wraps", "weld.compare", "WELD-9", "Far points overflow 32 bits and seem near.",
           "rigcoat/weld.glsl", "min(uint(max(a, b)) - uint(min(a, b)), 32768u)", "uint(a - b)", "weld_compare"),
    Mutant("snap-truncates", "weld.snap", "NUM-3", "Floats are cast to integers without rounding.",
           "rigcoat/weld.glsl", "(significand + (1u << uint(-shift - 1)))", "significand", "weld_snap"),
    Mutant("cancelled-normals-are-written", "weld.apply", "WELD-17", "Opposite normals are welded into nothing.",
           "rigcoat/weld.glsl", "return squared >= 1.0 / 4096.0", "return true", "weld_apply"),

    Mutant("culls-back-faces", "shelter.raster", "SHELTER-10", "Small clockwise triangles are left out.",
           "rigcoat/shelter_raster.glsl", "sign(area) * ivec3(", "ivec3(", "shelter_raster"),
    Mutant("edge-functions-in-32-bits", "shelter.raster", "SHELTER-10", "A large triangle's edge functions overflow.",
           "rigcoat/shelter_raster.glsl", "max(span.x, span.y) < 32768", "true", "shelter_raster"),
    Mutant("cover-sees-the-snow", "shelter.cover", "SHELTER-21", "Cover is tested against the top of the snow.",
           "rigcoat/shelter_query.glsl", "int(rigcoat_detail_top_at(map, texel) & 0xFFFFu) > height",
           "int((rigcoat_detail_top_at(map, texel) & 0xFFFFu) + (rigcoat_detail_top_at(map, texel) >> 21)) > height",
           "shelter_cover"),

    Mutant("diagonals-flow-as-fast", "snow.tick", "SNOW-19", "A diagonal neighbour gets a whole share.",
           "rigcoat/snow_tick.glsl", "other_depth) >> (3 + diagonal)", "other_depth) >> 3", "snow_settle"),
    Mutant("rings-are-not-mirrored", "snow.cap", "SNOW-6", "A ring's offset is turned four ways but not mirrored.",
           "rigcoat/snow_rebase.glsl", "offset.yx", "offset", "snow_cap"),
    Mutant("shifts-are-truncated", "snow.rebase", "SNOW-10", "A motion's shift is divided without rounding.",
           "rigcoat/snow_rebase.glsl", " + unit / 2u) / unit", ") / unit", "snow_carry"),
]
