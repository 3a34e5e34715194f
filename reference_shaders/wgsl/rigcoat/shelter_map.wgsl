// Translated from rigcoat/shelter_map.glsl. Change that, and run scripts/shaders write.
//
// The shelter map's layout. Spec: SHELTER-1 to SHELTER-5.

const RIGCOAT_SHELTER_HEIGHT_UNIT: f32 = 1.0 / 8192.0;
const RIGCOAT_SHELTER_DEPTH_UNIT: f32 = 1.0 / 262144.0;

const RIGCOAT_UP_AXIS_Y: u32 = 0u;
const RIGCOAT_UP_AXIS_Z: u32 = 1u;

// Where one map lies in a crowd's buffers. Its texel (i, j) is element first_texel + j * size + i.
struct rigcoat_shelter_map {
    first_texel: u32,
    size: u32,
    level: u32,
}

// One texel of the state, which is stored as a uvec2.
struct rigcoat_shelter_texel {
    height: u32,
    depth: u32,
    under_height: u32,
    under_depth: u32,
}

fn rigcoat_is_on_shelter_map(map: rigcoat_shelter_map, at: vec2i) -> bool {
    return u32(at.x | at.y) < map.size;
}

// A texel's element in a crowd's buffers.
fn rigcoat_shelter_texel_index(map: rigcoat_shelter_map, at: vec2i) -> u32 {
    return map.first_texel + u32(at.y) * map.size + u32(at.x);
}

// A texel's width in height units.
fn rigcoat_shelter_texel_width(map: rigcoat_shelter_map) -> u32 {
    return select(80u, 160u, map.size == 128u) << (map.level & 3u);
}

fn rigcoat_unpack_shelter_texel(words: vec2u) -> rigcoat_shelter_texel {
    var texel: rigcoat_shelter_texel;
    texel.height = words.x & 0xFFFFu;
    texel.depth = words.x >> 16;
    texel.under_height = words.y & 0xFFFFu;
    texel.under_depth = words.y >> 16;
    return texel;
}

// The height of the avatar's origin.
fn rigcoat_detail_origin_height(map: rigcoat_shelter_map) -> i32 {
    return i32(8192u * (1u + (map.level >> 2)));
}

// A stored height as metres above the origin.
fn rigcoat_shelter_height_m(map: rigcoat_shelter_map, height: u32) -> f32 {
    return f32(i32(height) - rigcoat_detail_origin_height(map)) * RIGCOAT_SHELTER_HEIGHT_UNIT;
}

fn rigcoat_to_map_axes(v: vec3f, up: u32) -> vec3f {
    return select(vec3f(v.x, -v.z, v.y), v, up == RIGCOAT_UP_AXIS_Z);
}

fn rigcoat_from_map_axes(v: vec3f, up: u32) -> vec3f {
    return select(vec3f(v.x, v.z, -v.y), v, up == RIGCOAT_UP_AXIS_Z);
}

// Where an avatar stands: its origin, the cosine and sine of its yaw, and the up axis.
struct rigcoat_shelter_frame {
    position: vec3f,
    heading: vec2f,
    up: u32,
}

fn rigcoat_to_map_direction(frame: rigcoat_shelter_frame, v: vec3f) -> vec3f {
    let a: vec3f = rigcoat_to_map_axes(v, frame.up);
    let h: vec2f = frame.heading;
    return vec3f(h.x * a.x + h.y * a.y, h.x * a.y - h.y * a.x, a.z);
}

fn rigcoat_to_map_point(frame: rigcoat_shelter_frame, p: vec3f) -> vec3f {
    // This comes first, or precision would fall far from the origin.
    let offset: vec3f = p - frame.position;
    return rigcoat_to_map_direction(frame, offset);
}

fn rigcoat_from_map_direction(frame: rigcoat_shelter_frame, v: vec3f) -> vec3f {
    let h: vec2f = frame.heading;
    return rigcoat_from_map_axes(vec3f(h.x * v.x - h.y * v.y, h.y * v.x + h.x * v.y, v.z), frame.up);
}

fn rigcoat_from_map_point(frame: rigcoat_shelter_frame, p: vec3f) -> vec3f {
    return rigcoat_from_map_direction(frame, p) + frame.position;
}
