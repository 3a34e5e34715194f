#include "characters/scenes/weld.hpp"
#include "operations/weld/cases.hpp"
#include "operations/weld/requests.hpp"

namespace rigcoat::conformance::weld_cases {

std::vector<test_case> model_rest(const character& who) {
    std::vector<test_case> cases;
    const pose nodes = node_pose(who);
    for (std::size_t m = 0; m < who.meshes.size(); ++m) {
        const mesh& part = who.meshes[m];
        if (!part.skinned) continue;
        std::vector<matrix_rows> rows;
        for (const glm::mat4& matrix : palette(part, nodes)) rows.push_back(to_matrix_rows(matrix));
        cases.push_back({"mesh-" + std::to_string(m),
                         {"WELD-2"},
                         {{"weights", part.weights},
                          {"positions", part.positions},
                          {"normals", part.normals},
                          {"palette", rows}}});
    }
    return cases;
}

std::vector<test_case> model_boundary(const character& who) {
    std::vector<test_case> cases;
    const std::vector<grid_mesh> meshes = grid_meshes(who, node_pose(who));
    for (std::size_t m = 0; m < meshes.size(); ++m) {
        if (who.meshes[m].skinned)
            cases.push_back(
                {"mesh-" + std::to_string(m), {"WELD-4", "WELD-3", "WELD-6"}, boundary_request(meshes[m])});
    }
    return cases;
}

std::vector<test_case> model_discover(const character& who) {
    return {
        {"rest-pose", {"WELD-12", "WELD-40", "WELD-13"}, discover_request(grid_meshes(who, node_pose(who)))}};
}

std::vector<test_case> model_apply(const character& who) {
    const pose nodes = node_pose(who);
    const result<weld_seams> seams = seams_of(grid_meshes(who, nodes));
    if (!seams) return {};  // the model's `weld.discover` case expects the error
    weld_frame frame = skinned_frame(who, bent_pose(who, 30), nodes);
    frame.list = encode_weld_list(seams->list);
    return {{"bent", {"WELD-16", "WELD-17"}, apply_request(frame)}};
}

}  // namespace rigcoat::conformance::weld_cases
