#pragma once

#include <set>
#include <utility>
#include <vector>

#include "characters/scenes/weld.hpp"
#include "operations/weld/shapes.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance::weld_tests {

using namespace weld_shapes;

inline weld_seams seams_between(const std::vector<grid_mesh>& meshes, const weld_options& options = {}) {
    result<weld_seams> seams = seams_of(meshes, options);
    REQUIRE(seams.ok());
    return *std::move(seams);
}

inline std::size_t count_of(const weld_seams& seams, weld_verdict verdict) {
    std::size_t count = 0;
    for (const weld_pair& pair : seams.pairs) count += pair.verdict == verdict ? 1U : 0U;
    return count;
}

/// A grid mesh as an engine would hold it: floats, and a rest palette that leaves them where they are.
struct stored_mesh {
    grid_mesh grid;
    std::vector<glm::vec3> positions, normals;
    std::vector<glm::mat4> rest_palette{2, glm::mat4(1.0F)};
    weld_mesh view;

    explicit stored_mesh(grid_mesh source, glm::vec3 shape_offset = glm::vec3(0.0F))
        : grid(std::move(source)) {
        for (const weld_vertex& v : grid.vertices) {
            positions.push_back(glm::vec3(v.position[0], v.position[1], v.position[2]) * 0x1p-20F);
            normals.push_back(glm::vec3(v.normal[0], v.normal[1], v.normal[2]) * 0x1p-14F);
        }
        for (glm::mat4& joint : rest_palette) joint[3] = glm::vec4(shape_offset, 1.0F);
        view = {{grid.weights, positions, normals}, rest_palette, grid.skeleton, grid.indices};
        view.shared_palette = true;
    }
    stored_mesh(const stored_mesh&) = delete;
    stored_mesh& operator=(const stored_mesh&) = delete;
};

}  // namespace rigcoat::conformance::weld_tests
