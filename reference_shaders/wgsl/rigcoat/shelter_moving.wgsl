// Translated from rigcoat/shelter_moving.glsl. Change that, and run scripts/shaders write.
//
// Cover and exposure between rasters, for the body as it is now. Spec: SHELTER-35 to SHELTER-38.
//
// The including shader defines rigcoat_load_shelter_top, as for shelter_query.glsl, and these:
//     uint rigcoat_load_shelter_scratch(uint texel) { return scratch[texel]; }
//     rigcoat_shelter_motion rigcoat_load_shelter_motion(uint index) { return motions[index]; }
//
// The code in this comment is GLSL. An out or inout argument is a pointer here.
//
// Put these before it, once in each shader: shelter_map.wgsl, shelter_motion.wgsl, shelter_query.wgsl.

// Your shader defines: fn rigcoat_load_shelter_scratch(texel: u32) -> u32
// Your shader defines: fn rigcoat_load_shelter_motion(index: u32) -> rigcoat_shelter_motion

// A map whose texels have each moved with their tag. Its places are SHELTER-21's (U, V, z).
struct rigcoat_detail_moved_map {
    map: rigcoat_shelter_map,
    slant: vec2i,
    list: vec2u,
}

// From map space's u and v to a place's.
fn rigcoat_detail_place_offset(m: rigcoat_detail_moved_map, height: i32) -> vec2i {
    return ((m.slant * (height - rigcoat_detail_origin_height(m.map) - 8192)) >> vec2u(12u)) +
        i32(rigcoat_shelter_texel_width(m.map) * (m.map.size / 2u + 1u));
}

// X and Y. The bias is a multiple of every width, and makes the division round down.
fn rigcoat_detail_in_256ths(map: rigcoat_shelter_map, place: vec3i) -> vec2i {
    let scale: i32 = i32(map.level & 3u) + select(0, 1, map.size == 128u);
    return (((place.xy + 1310720) * 16 / 5) >> vec2u(u32(scale))) - (4194304 >> u32(scale)) - 384;
}

fn rigcoat_detail_moved_place(m: rigcoat_detail_moved_map, place: vec3i, tag: u32, back: bool) -> vec3i {
    if tag >= m.list.y { return place; }
    let motion: rigcoat_shelter_motion = rigcoat_load_shelter_motion(m.list.x + tag);
    let origin: i32 = rigcoat_detail_origin_height(m.map);
    var p = vec3i(place.xy - rigcoat_detail_place_offset(m, place.z), place.z - origin);
    if back {
        p = rigcoat_detail_moved_point(motion.back[0], motion.back[1], motion.back[2], p);
    } else {
        p = rigcoat_detail_moved_point(motion.forward[0], motion.forward[1], motion.forward[2], p);
    }
    return vec3i(p.xy + rigcoat_detail_place_offset(m, p.z + origin), p.z + origin);
}

// The first of the four texels round where a place was, if it moved with a tag.
fn rigcoat_detail_came_from(m: rigcoat_detail_moved_map, place: vec3i, tag: u32) -> vec2i {
    return rigcoat_detail_in_256ths(m.map, rigcoat_detail_moved_place(m, place, tag, true)) >> vec2u(8u);
}

// Weighs four texels where they now are, and looks next where the highest one's tag has come from.
fn rigcoat_detail_search(m: rigcoat_detail_moved_map, place: vec3i, first_in: vec2i) -> i32 {
    var first = first_in;
    let width = i32(rigcoat_shelter_texel_width(m.map));
    let at: vec2i = rigcoat_detail_in_256ths(m.map, place);
    var best: i32 = 0;
    for (var look: i32 = 0; look < 3; look++) {
        var sum: i32 = 0;
        var well_above: i32 = 0;
        var highest: i32 = 0;
        var leader: u32 = 0u;
        for (var k: i32 = 0; k < 4; k++) {
            let texel: vec2i = first + vec2i(k & 1, k >> 1);
            if !rigcoat_is_on_shelter_map(m.map, texel) { continue; }
            let word: u32 = rigcoat_load_shelter_scratch(rigcoat_shelter_texel_index(m.map, texel));
            if (word >> 16) == 0u { continue; }
            let centre = vec3i((2 * texel + 3) * (width / 2), i32(word >> 16));
            let now: vec3i = rigcoat_detail_moved_place(m, centre, word & 0xFFFFu, false);
            if leader == 0u || now.z > highest {
                leader = word;
                highest = now.z;
            }
            if now.z <= place.z { continue; }
            let weight: vec2i = max(256 - abs(rigcoat_detail_in_256ths(m.map, now) - at), vec2i(0));
            sum += weight.x * weight.y;
            well_above += select(0, 1, now.z > place.z + width);
        }
        // The weights of turned texels do not add up to 1, and a roof must not leak.
        best = max(best, min(select(sum, 2 * sum, well_above == 4), 65536));
        if leader == 0u || best == 65536 { break; }
        let next: vec2i = rigcoat_detail_came_from(m, vec3i(place.xy, highest), leader & 0xFFFFu);
        if next.x == first.x && next.y == first.y { break; }
        first = next;
    }
    return best;
}

fn rigcoat_detail_cover_now(map: rigcoat_shelter_map, slant: vec2f, list: vec2u, position: vec3f, normal: vec3f,
                            tag: u32) -> i32 {
    if !rigcoat_detail_is_within(position, 32.0) { return 0; }
    let p: vec3i = rigcoat_detail_lifted(map, position, normal);
    if list.y == 0u { return rigcoat_detail_cover_at(map, slant, p); }
    let height: i32 = max(p.z + rigcoat_detail_origin_height(map), 0);
    if height >= 65535 { return 0; }

    var m: rigcoat_detail_moved_map;
    m.map = map;
    m.slant = rigcoat_detail_cut_direction(vec3f(slant, 0.0)).xy;
    m.list = list;
    let place = vec3i(p.xy + rigcoat_detail_place_offset(m, height), height);
    // What was over the point may have come along, and what was over its place may have stayed.
    let was: vec2i = rigcoat_detail_came_from(m, place, tag);
    let here: vec2i = rigcoat_detail_in_256ths(map, place) >> vec2u(8u);
    let first: i32 = rigcoat_detail_search(m, place, was);
    if first == 65536 || (was.x == here.x && was.y == here.y) { return first; }
    return max(first, rigcoat_detail_search(m, place, here));
}

// From 0 in the open to 1 under something. `list` is the first of the map's motions and their number, which
// is 0 in the frame of a raster. `tag` is the point's own, or ~0u if it is not on the avatar. Spec:
// SHELTER-38.
fn rigcoat_shelter_cover_now(map: rigcoat_shelter_map, slant: vec2f, list: vec2u, position: vec3f, normal: vec3f,
                             tag: u32) -> f32 {
    return f32(rigcoat_detail_cover_now(map, slant, list, position, normal, tag)) * (1.0 / 65536.0);
}

// How much rain the point gets, from 0 to 1. Spec: SHELTER-38.
fn rigcoat_shelter_exposure_now(map: rigcoat_shelter_map, slant: vec2f, list: vec2u, position: vec3f, normal: vec3f,
                                tag: u32) -> f32 {
    return rigcoat_detail_exposure_under(rigcoat_detail_cover_now(map, slant, list, position, normal, tag), slant,
                                         normal);
}
