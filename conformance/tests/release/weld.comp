#version 450
#extension GL_GOOGLE_include_directive : require
// A shader written against the released names. It only has to compile.

#include "holds.glsl"
#include "rigcoat/weld.glsl"

layout(local_size_x = 1) in;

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
