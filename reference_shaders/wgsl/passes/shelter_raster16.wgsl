// Translated from passes/shelter_raster16.comp. Change that, and run scripts/shaders write.
//
// shelter_raster for 16-bit indices.

// From shelter_triangle.glsl:
// The exact rasteriser, in 32-bit integers. Spec: SHELTER-8 to SHELTER-16.

// From shelter_raster_main.glsl:
// shelter_raster, but for the width of its indices, which `index_at` reads.

// Where one map lies in a crowd's buffers. Its texel (i, j) is element first_texel + j * size + i.
struct rigcoat_shelter_map {
    first_texel: u32,
    size: u32,
    level: u32,
}

// One mesh of one avatar. The last four members are its transform.
struct shelter_draw {
    first_index: u32,
    triangle_count: u32,
    first_vertex: u32,
    map: u32,
    casters: u32,
    tag_offset: u32,
    first_batch: u32,
    fraction_bits: i32,
    row_x: vec4i,
    row_y: vec4i,
    row_z: vec4i,
}

@group(0) @binding(0) var<storage, read> maps: array<rigcoat_shelter_map>;
@group(0) @binding(1) var<storage, read> draws: array<shelter_draw>;
@group(0) @binding(2) var<storage, read> positions: array<f32>;
@group(0) @binding(3) var<storage, read> indices: array<u32>;
@group(0) @binding(4) var<storage, read> tags: array<u32>;
@group(0) @binding(5) var<storage, read> top_scratch: array<u32>;
@group(0) @binding(6) var<storage, read_write> scratch: array<atomic<u32>>;

struct Constants {
    draw_count: u32,
    batch_count: u32,
    batches_per_row: u32,
    caster_mask: u32,
    has_tags: u32,
    gap: u32,  // 0 for the top surface
}
@group(0) @binding(8) var<uniform> constants: Constants;

// A texel's element in a crowd's buffers.
fn rigcoat_shelter_texel_index(map: rigcoat_shelter_map, at: vec2i) -> u32 {
    return map.first_texel + u32(at.y) * map.size + u32(at.x);
}

// The 44-bit sum of products is taken in two halves.
fn apply_row(row: vec4i, high: vec3i, low: vec3i) -> i32 {
    let upper: i32 = row.x * high.x + row.y * high.y + row.z * high.z;
    let lower: i32 = row.x * low.x + row.y * low.y + row.z * low.z + 32768;
    return row.w + ((upper + (lower >> 14)) >> 2);
}

// x, y, z on the grid, and w = 1; or all 0 for an unusable position. Spec: SHELTER-9.
fn snap_vertex(draw: shelter_draw, position: vec3f) -> vec4i {
    let size: vec3u = bitcast<vec3u>(position) & vec3u(0x7FFFFFFFu);
    if max(max(size.x, size.y), size.z) >= (u32(155 - draw.fraction_bits) << 23) { return vec4i(0); }
    let cut = vec3i(position * bitcast<f32>(u32(127 + draw.fraction_bits) << 23));
    let high: vec3i = cut >> vec3u(14u);
    let low: vec3i = cut & vec3i(16383);
    return vec4i(apply_row(draw.row_x, high, low), apply_row(draw.row_y, high, low), apply_row(draw.row_z, high, low),
                 1);
}

// The first (xy) and last (zw) texels whose centres lie in the triangle's box and on the map.
fn texel_box(a: vec3i, b: vec3i, c: vec3i, size: u32) -> vec4i {
    let first: vec2i = (min(min(a.xy, b.xy), c.xy) + 31) >> vec2u(6u);
    let last: vec2i = (max(max(a.xy, b.xy), c.xy) - 32) >> vec2u(6u);
    return vec4i(max(first, vec2i(0)), min(last, vec2i(i32(size) - 1)));
}

// Whether the triangle is under 512 texels across, so that its edge weights fit in 32 bits.
fn is_narrow(a: vec3i, b: vec3i, c: vec3i) -> bool {
    let span: vec2i = max(max(a.xy, b.xy), c.xy) - min(min(a.xy, b.xy), c.xy);
    return max(span.x, span.y) < 32768;
}

fn excess_bits(value: u32) -> i32 {
    return i32(firstLeadingBit(value >> 16)) + 1;
}

// Interpolates with weights that sum to less than 2^16. Spec: SHELTER-11, SHELTER-12.
fn mean_height(weights: vec3u, z: vec3i) -> u32 {
    let base: i32 = min(min(z.x, z.y), z.z);
    let rise = vec3u(z - base);
    let shift: i32 = excess_bits(rise.x | rise.y | rise.z);
    let terms: vec3u = weights * (rise >> vec3u(u32(shift)));
    let sum: u32 = weights.x + weights.y + weights.z;
    let mean: u32 = (terms.x + terms.y + terms.z + (sum >> 1)) / sum;
    return u32(clamp(base + i32(mean << u32(shift)), 0, 65535));
}

fn cross_2d(p: vec2i, q: vec2i) -> i32 {
    return p.x * q.y - p.y * q.x;
}

// 64-bit two's complement values, low word first. The product avoids imulExtended, which HLSL lacks.
fn wide_product(p: i32, q: i32) -> vec2u {
    let low = vec2u(vec2i(p, q) & vec2i(0xFFFF));
    let high: vec2i = vec2i(p, q) >> vec2u(16u);
    let first: i32 = high.x * i32(low.y) + i32((low.x * low.y) >> 16);
    let second: i32 = high.y * i32(low.x) + (first & 0xFFFF);
    return vec2u(u32(p) * u32(q), u32(high.x * high.y + (first >> 16) + (second >> 16)));
}

fn wide_cross(p: vec2i, q: vec2i) -> vec2u {
    let left: vec2u = wide_product(p.x, q.y);
    let right: vec2u = wide_product(p.y, q.x);
    return vec2u(left.x - right.x, left.y - right.y - select(0u, 1u, left.x < right.x));
}

fn wide_shift(value: vec2u, shift: i32) -> u32 {
    if shift >= 32 { return value.y >> u32(shift - 32); }
    return (value.x >> u32(shift)) | ((value.y << 1) << u32(31 - shift));
}

// Any triangle's height at a texel, or 0. Spec: SHELTER-10.
fn sample_wide(a: vec3i, b: vec3i, c: vec3i, texel: vec2i) -> u32 {
    let clockwise: bool = i32(wide_cross(b.xy - a.xy, c.xy - a.xy).y) < 0;
    let second: vec3i = select(b, c, clockwise);
    let third: vec3i = select(c, b, clockwise);
    let centre: vec2i = texel * 64 + 32;
    let area: vec2u = wide_cross(second.xy - a.xy, third.xy - a.xy);
    let wa: vec2u = wide_cross(second.xy - centre, third.xy - centre);
    let wb: vec2u = wide_cross(third.xy - centre, a.xy - centre);
    let wc: vec2u = wide_cross(a.xy - centre, second.xy - centre);
    if (area.x | area.y) == 0u || i32(wa.y | wb.y | wc.y) < 0 { return 0u; }
    let shift: i32 = select(excess_bits(area.x), i32(firstLeadingBit(area.y)) + 17, area.y != 0u);
    let weights = vec3u(wide_shift(wa, shift), wide_shift(wb, shift), wide_shift(wc, shift));
    return mean_height(weights, vec3i(a.z, second.z, third.z));
}

// Most triangles hold no texel's centre, and a few hold many. So those that may are queued, and their boxes
// are cut into blocks of 4 by 4 texels, which the workgroup shares out.
var<workgroup> queued: atomic<u32>;  // triangles << 24 | their blocks after the first
// Each triangle's corners. The first one's w is its tag, and the second's counts the earlier ones' later
// blocks.
var<workgroup> corners: array<vec4i, 3 * 128>;

// The last draw that starts at or before the batch.
fn find_draw(batch: u32) -> u32 {
    var found: u32 = 0u;
    for (var left: u32 = constants.draw_count; left > 1u; left -= left >> 1) {
        let middle: u32 = found + (left >> 1);
        if draws[middle].first_batch <= batch { found = middle; }
    }
    return found;
}

fn position_of(vertex: u32) -> vec3f {
    return vec3f(positions[3u * vertex], positions[3u * vertex + 1u], positions[3u * vertex + 2u]);
}

fn keep(map: rigcoat_shelter_map, texel: vec2i, height: u32, tag: u32) {
    let at: u32 = rigcoat_shelter_texel_index(map, texel);
    if height == 0u { return; }
    if constants.gap != 0u {
        if height + constants.gap > (top_scratch[at] >> 16) { return; }
    }
    atomicMax(&scratch[at], (height << 16) | tag);
}

fn blocks_of(box: vec4i) -> vec2i {
    return vec2i(vec2u(box.zw - box.xy) / 4u) + 1;
}

fn queue_triangle(draw: shelter_draw, map: rigcoat_shelter_map, triangle: u32) {
    let at: u32 = draw.first_index + 3u * triangle;
    let vertices: vec3u = vec3u(index_at(at), index_at(at + 1u), index_at(at + 2u)) + draw.first_vertex;
    // All the loads come before the first branch on one, so that they are under way together.
    let first_position: vec3f = position_of(vertices.x);
    let second_position: vec3f = position_of(vertices.y);
    let third_position: vec3f = position_of(vertices.z);
    var tag: u32 = draw.tag_offset;
    if constants.has_tags != 0u { tag += tags[vertices.x >> 1] >> (16u * (vertices.x & 1u)); }
    let a: vec4i = snap_vertex(draw, first_position);
    let b: vec4i = snap_vertex(draw, second_position);
    let c: vec4i = snap_vertex(draw, third_position);
    let box: vec4i = texel_box(a.xyz, b.xyz, c.xyz, map.size);
    if (a.w & b.w & c.w) == 0 || box.z < box.x || box.w < box.y { return; }

    let blocks: vec2i = blocks_of(box);
    let before = atomicAdd(&queued, 0x1000000u + u32(blocks.x * blocks.y - 1));
    let first: u32 = 3u * (before >> 24);
    corners[first] = vec4i(a.xyz, i32(tag & 0xFFFFu));
    corners[first + 1u] = vec4i(b.xyz, i32(before & 0xFFFFFFu));
    corners[first + 2u] = c;
}

// Samples a narrow triangle in a block. Finding the covered texels first spares the others the division.
// Spec: SHELTER-10.
fn draw_narrow(map: rigcoat_shelter_map, a: vec3i, b: vec3i, c: vec3i, block: vec4i, tag: u32) {
    let area: i32 = cross_2d(b.xy - a.xy, c.xy - a.xy);
    if area == 0 { return; }
    let centre: vec2i = block.xy * 64 + 32;
    let pa: vec2i = a.xy - centre;
    let pb: vec2i = b.xy - centre;
    let pc: vec2i = c.xy - centre;
    let first: vec3i = sign(area) * vec3i(cross_2d(pb, pc), cross_2d(pc, pa), cross_2d(pa, pb));
    let along_x: vec3i = sign(area) * 64 * vec3i(b.y - c.y, c.y - a.y, a.y - b.y);
    let along_y: vec3i = sign(area) * 64 * vec3i(c.x - b.x, a.x - c.x, b.x - a.x);
    var covered: u32 = 0u;
    for (var y: i32 = 0; y <= block.w - block.y; y++) {
        var outside: u32 = 0u;
        for (var x: i32 = 0; x < 4; x++) {
            let weights: vec3i = first + x * along_x + y * along_y;
            outside |= (u32(weights.x | weights.y | weights.z) >> 31) << u32(x);
        }
        covered |= (~outside & ((2u << u32(block.z - block.x)) - 1u)) << u32(4 * y);
    }
    let shift: i32 = excess_bits(u32(abs(area)));
    for (; covered != 0u; covered &= covered - 1u) {
        let k = firstTrailingBit(covered);
        let within = vec2i(i32(k % 4u), i32(k / 4u));
        let weights: vec3u = vec3u(first + within.x * along_x + within.y * along_y) >> vec3u(u32(shift));
        keep(map, block.xy + within, mean_height(weights, vec3i(a.z, b.z, c.z)), tag);
    }
}

// Blocks are numbered with every triangle's first, and then their later ones.
fn draw_block(map: rigcoat_shelter_map, number: u32, triangles: u32) {
    var found: u32 = number;
    var own: u32 = 0u;
    if number >= triangles {
        found = 0u;
        for (var left: u32 = triangles; left > 1u; left -= left >> 1) {
            let middle: u32 = found + (left >> 1);
            if u32(corners[3u * middle + 1u].w) <= number - triangles { found = middle; }
        }
        own = number - triangles - u32(corners[3u * found + 1u].w) + 1u;
    }
    let a: vec3i = corners[3u * found].xyz;
    let b: vec3i = corners[3u * found + 1u].xyz;
    let c: vec3i = corners[3u * found + 2u].xyz;
    let tag = u32(corners[3u * found].w);
    var block: vec4i = texel_box(a, b, c, map.size);
    if own != 0u {
        let across = u32(blocks_of(block).x);
        block = vec4i(block.xy + (4 * vec2i(i32(own % across), i32(own / across))), block.zw);
    }
    block = vec4i(block.xy, min(block.zw, block.xy + 3));

    if is_narrow(a, b, c) {
        draw_narrow(map, a, b, c, block, tag);
        return;
    }
    for (var y: i32 = block.y; y <= block.w; y++) {
        for (var x: i32 = block.x; x <= block.z; x++) {
            keep(map, vec2i(x, y), sample_wide(a, b, c, vec2i(x, y)), tag);
        }
    }
}

@compute @workgroup_size(128, 1, 1)
fn main(@builtin(workgroup_id) workgroup_id: vec3u, @builtin(local_invocation_index) local_invocation_index: u32) {
    let batch: u32 = workgroup_id.y * constants.batches_per_row + workgroup_id.x;
    let lane: u32 = local_invocation_index;
    if lane == 0u { atomicStore(&queued, 0u); }
    workgroupBarrier();

    let draw: shelter_draw = draws[find_draw(batch)];
    let map: rigcoat_shelter_map = maps[draw.map];

    // Large triangles come together, so the batches take triangles in turn. A long draw's take 32 in a
    // row, which share vertices.
    let count: u32 = draw.triangle_count;
    let own: u32 = batch - draw.first_batch;
    let triangle: u32 = select(lane * min(count, 32u) + own,
                               (lane / 32u * ((count + 127u) / 128u) + own) * 32u + lane % 32u, count > 4096u);
    if batch < constants.batch_count && triangle < count && (draw.casters & constants.caster_mask) != 0u {
        queue_triangle(draw, map, triangle);
    }
    workgroupBarrier();

    let triangles: u32 = atomicLoad(&queued) >> 24;
    for (var number: u32 = lane; number < triangles + (atomicLoad(&queued) & 0xFFFFFFu); number += 128u) {
        draw_block(map, number, triangles);
    }
}

fn index_at(place: u32) -> u32 {
    return (indices[place >> 1] >> (16u * (place & 1u))) & 0xFFFFu;
}
