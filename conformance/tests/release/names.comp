#version 450
#extension GL_GOOGLE_include_directive : require
// A shader written against release 1.0, which uses every public name. It only has to compile.

#include "rigcoat/cor.glsl"
#include "rigcoat/shelter_map.glsl"
#include "rigcoat/shelter_query.glsl"
#include "rigcoat/shelter_raster.glsl"
#include "rigcoat/skin.glsl"
#include "rigcoat/snow_depth.glsl"
#include "rigcoat/snow_field.glsl"
#include "rigcoat/snow_mesh.glsl"
#include "rigcoat/snow_rebase.glsl"
#include "rigcoat/snow_tick.glsl"
#include "rigcoat/weights.glsl"
#include "rigcoat/weights_encode.glsl"
#include "rigcoat/weld.glsl"

layout(local_size_x = 1) in;

// An array of negative size does not compile.
#define HOLDS(condition)                 \
    {                                    \
        int holds[(condition) ? 1 : -1]; \
    }

// What an engine defines.
uint rigcoat_load_shelter_top(uint texel) {
    return 0u;
}
uvec2 rigcoat_load_shelter_texel(uint texel) {
    return uvec2(0u);
}
uint rigcoat_load_snow_rule(uint word) {
    return 0u;
}
uint rigcoat_load_snow_layer(uint texel) {
    return 0u;
}
uint rigcoat_load_snow_number(ivec2 at) {
    return 0u;
}
uint rigcoat_load_shelter_scratch(uint texel) {
    return 0u;
}
uint rigcoat_load_snow_grip(uint texel) {
    return 0u;
}
uint rigcoat_load_snow_object(uint tag) {
    return 0u;
}
void rigcoat_land_snow(uint texel, uint depth) {}
void rigcoat_bury_snow(uint texel, uint height_and_depth, uint height_and_tag) {}
uint rigcoat_load_snow_before(uint texel) {
    return 0u;
}

void use_cor(rigcoat_cor_bone cor_bone, vec4 f4, rigcoat_cor_sheared_bone cor_sheared_bone,
             rigcoat_matrix_rows matrix_rows, rigcoat_cor_sum cor_sum, float f, vec3 f3, uint u, bool b) {
    cor_bone.rotation = cor_bone.translation = cor_bone.scale = f4;
    cor_sheared_bone.rotation = f4;
    cor_sheared_bone.stretch = matrix_rows;
    f3 = rigcoat_decode_cor_offset(u);
    u = rigcoat_cor_offset_from_bgra(u);
    matrix_rows = rigcoat_cor_bone_matrix(cor_bone);
    matrix_rows = rigcoat_cor_sheared_bone_matrix(cor_sheared_bone);
    cor_sum = rigcoat_cor_add(cor_sum, f, f3, cor_bone);
    cor_sum = rigcoat_cor_sheared_add(cor_sum, f, f3, cor_sheared_bone);
    cor_sum = rigcoat_cor_start(f, f3, cor_bone);
    cor_sum = rigcoat_cor_sheared_start(f, f3, cor_sheared_bone);
    b = rigcoat_cor_stays_linear(cor_sum);
    matrix_rows = rigcoat_cor_finish(cor_sum, f3);
    matrix_rows = rigcoat_cor_sheared_finish(cor_sum, f3);
    matrix_rows = rigcoat_cor_transform(f4, f3, cor_bone, cor_bone, cor_bone, cor_bone);
    matrix_rows = rigcoat_cor_sheared_transform(f4, f3, cor_sheared_bone, cor_sheared_bone, cor_sheared_bone,
                                                cor_sheared_bone);
}

void use_shelter_map(rigcoat_shelter_map shelter_map, uint u, rigcoat_shelter_texel shelter_texel,
                     rigcoat_shelter_frame shelter_frame, vec3 f3, vec2 f2, ivec2 i2, bool b, uvec2 u2,
                     float f) {
    HOLDS(RIGCOAT_SHELTER_HEIGHT_UNIT == (1.0 / 8192.0));
    HOLDS(RIGCOAT_SHELTER_DEPTH_UNIT == (1.0 / 262144.0));
    HOLDS(RIGCOAT_SHELTER_FEET_HEIGHT == 8192u);
    HOLDS(RIGCOAT_UP_AXIS_Y == 0u);
    HOLDS(RIGCOAT_UP_AXIS_Z == 1u);
    HOLDS(RIGCOAT_SHELTER_CHANNEL_SNOW_DEPTH == 0u);
    HOLDS(RIGCOAT_SHELTER_CHANNEL_SECOND_SURFACE == 1u);
    shelter_map.first_texel = shelter_map.size = shelter_map.level = u;
    shelter_texel.height = shelter_texel.depth = shelter_texel.under_height = shelter_texel.under_depth = u;
    shelter_frame.position = f3;
    shelter_frame.heading = f2;
    shelter_frame.up = u;
    b = rigcoat_is_on_shelter_map(shelter_map, i2);
    u = rigcoat_shelter_texel_index(shelter_map, i2);
    u = rigcoat_shelter_texel_width(shelter_map);
    shelter_texel = rigcoat_unpack_shelter_texel(u2);
    u2 = rigcoat_pack_shelter_texel(shelter_texel);
    u = rigcoat_shelter_scratch_height(u);
    u = rigcoat_shelter_scratch_tag(u);
    f = rigcoat_shelter_height_m(u);
    f3 = rigcoat_to_map_axes(f3, u);
    f3 = rigcoat_from_map_axes(f3, u);
    f3 = rigcoat_to_map_direction(shelter_frame, f3);
    f3 = rigcoat_to_map_point(shelter_frame, f3);
    f3 = rigcoat_from_map_direction(shelter_frame, f3);
    f3 = rigcoat_from_map_point(shelter_frame, f3);
    f2 = rigcoat_shelter_rg32f(shelter_texel, u);
    u2 = rigcoat_shelter_r16f(shelter_texel, u);
}

void use_shelter_query(rigcoat_shelter_splash shelter_splash, bool b, vec3 f3,
                       rigcoat_shelter_map shelter_map, vec2 f2, float f, uint u) {
    shelter_splash.hit = b;
    shelter_splash.position = shelter_splash.normal = f3;
    f = rigcoat_shelter_cover(shelter_map, f2, f3, f3);
    f = rigcoat_shelter_exposure(shelter_map, f2, f3, f3);
    f = rigcoat_shelter_ground_dryness(shelter_map, f2, f3, u);
    shelter_splash = rigcoat_trace_shelter_drop(shelter_map, f3, f3);
}

void use_shelter_raster(rigcoat_shelter_draw shelter_draw, uint u, int i, ivec4 i4, vec3 f3, ivec3 i3,
                        ivec2 i2) {
    shelter_draw.first_index = shelter_draw.triangle_count = shelter_draw.first_vertex = shelter_draw.map =
        shelter_draw.casters = shelter_draw.tag_offset = shelter_draw.first_batch = u;
    shelter_draw.fraction_bits = i;
    shelter_draw.row_x = shelter_draw.row_y = shelter_draw.row_z = i4;
    i4 = rigcoat_snap_shelter_vertex(shelter_draw, f3);
    i4 = rigcoat_shelter_box(i3, i3, i3, u);
    u = rigcoat_shelter_sample(i3, i3, i3, i2);
}

void use_skin(rigcoat_matrix_rows matrix_rows, vec4 f4, uvec3 u3, uvec4 u4, float f, vec3 f3, uint u) {
    HOLDS(RIGCOAT_NORMAL_RULE_BLENDED == 0u);
    HOLDS(RIGCOAT_NORMAL_RULE_INVERSE_TRANSPOSE == 1u);
    matrix_rows.x = matrix_rows.y = matrix_rows.z = f4;
    u4 = rigcoat_skin_joints(u3);
    matrix_rows = rigcoat_scale_rows(f, matrix_rows);
    matrix_rows = rigcoat_add_rows(matrix_rows, f, matrix_rows);
    matrix_rows = rigcoat_blend_rows(f4, matrix_rows, matrix_rows, matrix_rows, matrix_rows);
    f3 = rigcoat_skin_position(matrix_rows, f3);
    f3 = rigcoat_skin_normal(matrix_rows, f3, u);
    f4 = rigcoat_skin_tangent(matrix_rows, f4);
}

void use_snow_depth(rigcoat_shelter_map shelter_map, vec3 f3, float f) {
    f = rigcoat_snow_depth_at(shelter_map, f3);
}

void use_snow_field(rigcoat_shelter_map shelter_map, uint u, bool b) {
    HOLDS(RIGCOAT_SNOW_MAX_DEPTH_WORD == 0u);
    HOLDS(RIGCOAT_SNOW_LEDGE_WORD == 2u);
    HOLDS(RIGCOAT_SNOW_MATCH_HEIGHT_WORD == 3u);
    HOLDS(RIGCOAT_SNOW_CLING_WORD == 4u);
    HOLDS(RIGCOAT_SNOW_VISIBLE_DEPTH_WORD == 5u);
    HOLDS(RIGCOAT_SNOW_SLIDE_START_WORD == 16u);
    HOLDS(RIGCOAT_SNOW_SLIDE_END_WORD == 17u);
    HOLDS(RIGCOAT_SNOW_REPOSE_WORD == 18u);
    HOLDS(RIGCOAT_SNOW_FIRST_RING_WORD == 19u);
    HOLDS(RIGCOAT_SNOW_RINGS_WORD == 26u);
    u = rigcoat_snow_scale(shelter_map);
    b = rigcoat_snow_heights_match(u, u, u);
}

void use_snow_mesh(rigcoat_shelter_map shelter_map, ivec2 i2, bool b, uint u, int i, vec3 f3, uvec3 u3) {
    b = rigcoat_is_snowy(shelter_map, i2);
    u = rigcoat_snow_rims(shelter_map, i2);
    u = rigcoat_snow_triangle_count(shelter_map, i2, u);
    rigcoat_snow_vertex(shelter_map, i2, u, i, u, f3, f3);
    b = rigcoat_snow_triangle(i2, i, u3);
}

void use_snow_rebase(rigcoat_shelter_map shelter_map, ivec2 i2, uint u, uvec4 u4, ivec3 i3) {
    u = rigcoat_snow_cap(shelter_map, i2);
    u = rigcoat_snow_grip(u);
    i3 = rigcoat_snow_shift(shelter_map, u4, u4, u4, i2, u);
    u = rigcoat_carry_snow(shelter_map, i2, i3, u, u, u);
    u = rigcoat_settled_snow(u);
}

void use_snow_tick(rigcoat_snow_step snow_step, uint u, rigcoat_snow_texel_ledger snow_texel_ledger,
                   rigcoat_shelter_map shelter_map, ivec2 i2, rigcoat_shelter_texel shelter_texel) {
    snow_step.ticks = snow_step.clear = snow_step.deposit = snow_step.melt = snow_step.under_melt =
        snow_step.creep = snow_step.slide = snow_step.shed = u;
    snow_texel_ledger.deposited = snow_texel_ledger.melted = snow_texel_ledger.shed =
        snow_texel_ledger.spilled = snow_texel_ledger.rebased = snow_texel_ledger.cleared = u;
    rigcoat_tick_snow_texel(shelter_map, i2, snow_step, u, shelter_texel, snow_texel_ledger);
}

void use_weights(uint u, uvec3 u3, uvec4 u4, vec4 f4) {
    HOLDS(RIGCOAT_WEIGHT_TOTAL == 65535u);
    u = rigcoat_weights_first_word(u);
    u3 = rigcoat_weights_from_words(u3, u);
    u3 = rigcoat_weights_from_attributes(u4, u3);
    u4 = rigcoat_weight_joints(u3);
    u4 = rigcoat_integer_weights(u3);
    f4 = rigcoat_decode_weights(u3);
    u = rigcoat_weight_distance(u4, u4, u4, u4);
}

void use_weights_encode(uint u, uint us[RIGCOAT_INFLUENCE_CAPACITY], uvec3 u3, uint u_words[5]) {
    HOLDS(RIGCOAT_INFLUENCE_CAPACITY == 4);
    HOLDS(RIGCOAT_REPAIR_INVALID == 1u);
    HOLDS(RIGCOAT_REPAIR_DUPLICATE == 2u);
    HOLDS(RIGCOAT_REPAIR_EXCESS == 4u);
    HOLDS(RIGCOAT_REPAIR_UNWEIGHTED == 8u);
    u = rigcoat_weight_key(u, u);
    rigcoat_float_masses(us, u, u);
    u3 = rigcoat_encode_weights(us, us, u, u);
    rigcoat_weights_to_words(u3, u3, u_words);
}

void use_weld(rigcoat_weld_vertex weld_vertex, int i, uint u, rigcoat_weld_point weld_point,
              rigcoat_weld_rule weld_rule, rigcoat_weld_slot weld_slot, vec3 f3, ivec4 i4, bool b) {
    HOLDS(RIGCOAT_WELD_VERDICT_SIMILAR == 0u);
    HOLDS(RIGCOAT_WELD_VERDICT_OTHER_AVATAR == 1u);
    HOLDS(RIGCOAT_WELD_VERDICT_SAME_MESH == 2u);
    HOLDS(RIGCOAT_WELD_VERDICT_TOO_FAR == 3u);
    HOLDS(RIGCOAT_WELD_VERDICT_WEIGHTS_DIFFER == 4u);
    HOLDS(RIGCOAT_WELD_VERDICT_DOMINANT_DIFFERS == 5u);
    HOLDS(RIGCOAT_WELD_VERDICT_LAYERED == 6u);
    HOLDS(RIGCOAT_WELD_VERDICT_CROWDED == 7u);
    HOLDS(RIGCOAT_MAX_WELD_CELL_POINTS == 32u);
    HOLDS(RIGCOAT_WELD_GROUP_POSITIONS == 1u);
    HOLDS(RIGCOAT_WELD_GROUP_NORMALS == 2u);
    weld_vertex.x = weld_vertex.y = weld_vertex.z = i;
    weld_vertex.normal_xy = weld_vertex.normal_z = u;
    weld_point.x = weld_point.y = weld_point.z = i;
    weld_point.outward_xy = weld_point.outward_z = weld_point.joints_01 = weld_point.joints_23 =
        weld_point.weights_01 = weld_point.weights_23 = weld_point.mesh_and_avatar = u;
    weld_rule.max_distance = weld_rule.max_weight_distance = weld_rule.dominant_margin = weld_rule.layer_dot =
        weld_rule.smooth_dot = i;
    weld_slot.first_vertex = weld_slot.vertex_count = weld_slot.generation = weld_slot.hidden = u;
    weld_vertex = rigcoat_snap_weld_vertex(f3, f3);
    u = rigcoat_compare_weld_points(weld_point, weld_point, weld_rule);
    i4 = rigcoat_weld_cell(weld_point, i, weld_rule);
    f3 = rigcoat_weld_mean_position(f3, u);
    b = rigcoat_weld_mean_normal(f3, f3);
}

void main() {}
