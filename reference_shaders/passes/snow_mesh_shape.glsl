// The shape of the mesh in one tile of 32 by 8 texels, for snow_mesh_write. Spec: SNOW-26, SNOW-29 to
// SNOW-32.

// A window round the tile: 8 more texels at each end of a row, and 6 more rows each way, which is as far as a
// rim looks. A `place` is a texel of it, row by row.
const int STRIDE = 48, WINDOW_ROWS = 20, FIRST_PLACE = 6 * STRIDE + 8;
shared uint slots[STRIDE * WINDOW_ROWS];
// For each of its runs: RIMS, MARKS, and the vertices and triangles that come before it in the mesh.
shared uint run_rims[6 * WINDOW_ROWS];
shared uint run_marks[6 * WINDOW_ROWS];
shared uvec2 run_firsts[6 * WINDOW_ROWS];

// Directions count modulo 4, and 0 to 3 are +u, +v, -u and -v.
ivec2 toward(int direction) {
    return (direction & 1) == 0 ? ivec2(1 - (direction & 3), 0) : ivec2(0, 2 - (direction & 3));
}

int step_toward(int direction) {
    return ((direction & 1) == 0 ? 1 : STRIDE) * (1 - (direction & 2));
}

int height_of(int place) {
    return int(slots[place] & 0xFFFFu);
}

// A snowy texel's rims, with direction d in bit 8 d.
uint rims_of(int place) {
    return run_rims[place >> 3] >> (place & 7) & 0x01010101u;
}

bool is_joined(uint rims, int direction) {
    return (rims >> 8 * (direction & 3) & 1u) == 0u;
}

// The numbers of a snowy texel's centre and of its first triangle.
uvec2 firsts_of(int place) {
    uint counts = count_run(run_rims[place >> 3], run_marks[place >> 3], (1u << (place & 7)) - 1u);
    return run_firsts[place >> 3] + uvec2(counts & 0xFFFFu, counts >> 16);
}

// A snowy texel's MARKS.
uint marks_of(int place) {
    return run_marks[place >> 3] >> (place & 7) & 0x010101u;
}

// The number of the vertex of a rim, given that of its texel's centre.
uint rim_number(ivec2 rim, uint centre) {
    return centre + uint(bitCount(rims_of(rim.x) << 8 * (3 - (rim.y & 3))));
}

int bell(int offset) {
    return offset == 0 ? 6 : 7 - 3 * abs(offset);
}

int slope(int offset) {
    return sign(offset) * (3 - abs(offset));
}

// The centre's level, and the rise of the surface over two texels along u and v. Spec: SNOW-26, SNOW-29.
int smooth_centre(int place, int reach, int visible, out vec2 surface_rise) {
    // The heights of the nearest three by three texels, or 0 for those that do not count.
    int nearest[9];
    int height = height_of(place);
    int weights = 0;
    int sum = 0;
    ivec2 rise = ivec2(0);
    for (int b = -2; b <= 2; ++b) {
        // Each kept texel adds its depth and 2^21, so that a row's weights come with its sum.
        int row_sum = 0;
        int row_rise = 0;
        for (int a = -2; a <= 2; ++a) {
            uint other = slots[place + STRIDE * b + a];
            int within = max(abs(a), abs(b)) * reach;
            int lowest = max(height - within, 1);
            int depth = int(other >> 16);
            bool counts =
                (other & 0xFFFFu) - uint(lowest) <= uint(height + within - lowest) && depth > visible;
            if (max(abs(a), abs(b)) < 2) nearest[3 * b + a + 4] = counts ? int(other & 0xFFFFu) : 0;
            if (counts) {
                row_sum += bell(a) * (depth + 0x200000);
                row_rise += slope(a) * depth;
            }
        }
        weights += bell(b) * (row_sum >> 21);
        sum += bell(b) * (row_sum & 0x1FFFFF);
        rise += ivec2(bell(b) * row_rise, slope(b) * (row_sum & 0x1FFFFF));
    }
    ivec2 pairs = ivec2(0);
    ivec2 steps = ivec2(0);
    for (int k = 0; k < 6; ++k) {
        ivec2 first = ivec2(nearest[k / 2 * 3 + k % 2], nearest[k / 2 + k % 2 * 3]);
        ivec2 second = ivec2(nearest[k / 2 * 3 + k % 2 + 1], nearest[k / 2 + k % 2 * 3 + 3]);
        ivec2 weight = min(min(first, second), 1) * (k / 2 == 1 ? 2 : 1);
        pairs += weight;
        steps += weight * (second - first);
    }
    pairs = max(pairs, 1);
    surface_rise = vec2((rise >> 6) * pairs + 64 * steps) / vec2(pairs);
    int depth = max((sum >> 8) * weights >> 8, min(int(slots[place] >> 16), 4 * visible));
    return 32 * height + depth;
}

// The next rim along the snow's edge, as a place and a direction: counter-clockwise for a `way` of 1, and
// clockwise for -1. Spec: SNOW-30.
ivec2 next_rim(ivec2 rim, int way) {
    rim.y += way;
    for (int k = 0; k < 3; ++k)
        rim += is_joined(rims_of(rim.x), rim.y) ? ivec2(step_toward(rim.y), -way) : ivec2(0);
    return rim;
}

// Where a rim meets the body before it is smoothed: in half texels from the window's corner, and its level.
// Spec: SNOW-31.
ivec3 foot_of(ivec2 rim) {
    int behind = is_joined(rims_of(rim.x), rim.y + 2) ? rim.x - step_toward(rim.y) : rim.x;
    ivec2 at = ivec2(uint(rim.x) % uint(STRIDE), uint(rim.x) / uint(STRIDE));
    return ivec3(2 * at + 1 + toward(rim.y), 48 * height_of(rim.x) - 16 * height_of(behind));
}

// A rim's vertex: u and v from the window's corner and the level, in depth units. Spec: SNOW-32.
ivec3 rim_vertex(ivec2 rim) {
    ivec3 start = foot_of(rim);
    ivec2 left = rim;
    ivec2 right = rim;
    ivec3 pull = -48 * start;
    bvec2 hollow = bvec2(false);
    for (int k = 0; k < 5; ++k) {
        left = next_rim(left, 1);
        right = next_rim(right, -1);
        if (k == 0) hollow = bvec2(right.y > rim.y, left.y < rim.y);
        pull += (k < 4 ? 14 - 5 * k : -2) * (foot_of(left) + foot_of(right));
    }
    int width = int(rigcoat_shelter_texel_width(job.map));
    ivec2 outward = toward(rim.y);
    ivec2 aside = toward(rim.y + 1);
    int out_by = clamp((pull.x * outward.x + pull.y * outward.y) * (width / 4), -13 * width, 13 * width);
    int most = 15 * width - abs(out_by);
    int tight = min(most, (16 * width + out_by) / 24 * 2);
    int aside_by = clamp((pull.x * aside.x + pull.y * aside.y) * (width / 4), hollow.x ? -tight : -most,
                         hollow.y ? tight : most);
    // An odd coordinate tells snow_mesh_ride that the vertex has left its texel.
    if (out_by >= 0) ++out_by;
    return ivec3(start.xy * 16 * width + out_by * outward + aside_by * aside, start.z + (pull.z >> 6));
}
