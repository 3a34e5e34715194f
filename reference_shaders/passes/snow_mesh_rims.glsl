// Where snow_mesh_emit puts a rim's vertex. Spec: SNOW-30 to SNOW-32.

// Directions count modulo 4, and 0 to 3 are +u, +v, -u and -v.
ivec2 toward(int direction) {
    return (direction & 1) == 0 ? ivec2(1 - (direction & 3), 0) : ivec2(0, 2 - (direction & 3));
}

// One side of a snowy texel.
struct side {
    ivec2 at;
    int direction;
    uint rims;  // the texel's, in bit 8 d for direction d
};

side side_of(ivec2 at, int direction) {
    side found;
    found.at = at;
    found.direction = direction & 3;
    found.rims = numbers[run_of(at) + RIMS] >> (at.x & 7);
    return found;
}

bool is_joined(side of, int quarters) {
    return (of.rims >> 8 * ((of.direction + quarters) & 3) & 1u) == 0u;
}

// The next rim along the snow's edge: counter-clockwise for a `way` of 1, and clockwise for -1.
side next_rim(side rim, int way) {
    rim.direction = (rim.direction + way) & 3;
    for (int k = 0; k < 3 && is_joined(rim, 0); ++k)
        rim = side_of(rim.at + toward(rim.direction), rim.direction - way);
    return rim;
}

// Where a rim meets the body before it is smoothed: in half texels from the map's corner, and its level.
ivec3 foot_of(side rim) {
    ivec2 outward = toward(rim.direction);
    ivec2 behind = is_joined(rim, 2) ? rim.at - outward : rim.at;
    return ivec3(2 * rim.at + 1 + outward, 48 * int(known_slot(rim.at) & 0xFFFFu) - 16 * int(known_slot(behind) & 0xFFFFu));
}

// u, v and the level, in depth units.
ivec3 rim_vertex(ivec2 at, int direction) {
    side own = side_of(at, direction);
    ivec3 start = foot_of(own);
    side left = own;
    side right = own;
    ivec3 pull = -48 * start;
    bvec2 hollow = bvec2(false);
    for (int k = 0; k < 5; ++k) {
        left = next_rim(left, 1);
        right = next_rim(right, -1);
        if (k == 0) hollow = bvec2((right.direction - direction - 1 & 3) < 2, (direction - left.direction - 1 & 3) < 2);
        pull += (k < 4 ? 14 - 5 * k : -2) * (foot_of(left) + foot_of(right));
    }
    int width = int(rigcoat_shelter_texel_width(job.map));
    ivec2 outward = toward(direction);
    ivec2 aside = toward(direction + 1);
    int out_by = clamp((pull.x * outward.x + pull.y * outward.y) * (width / 4), -13 * width, 13 * width);
    int most = 15 * width - abs(out_by);
    int tight = min(most, (16 * width + out_by) / 24 * 2);
    int aside_by = clamp((pull.x * aside.x + pull.y * aside.y) * (width / 4), hollow.x ? -tight : -most, hollow.y ? tight : most);
    // An odd coordinate tells snow_mesh_ride that the vertex has left its texel.
    if (out_by >= 0) ++out_by;
    return ivec3((start.xy - int(job.map.size)) * 16 * width + out_by * outward + aside_by * aside, start.z + (pull.z >> 6));
}
