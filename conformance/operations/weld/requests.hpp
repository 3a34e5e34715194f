#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <rigcoat/weld.hpp>

#include "operations/buffers.hpp"

// The weld operations' inputs as structs, for the cases, the oracles, the ports and the tests.
namespace rigcoat::conformance {

/// A mesh whose rest vertices are on the grid already.
struct grid_mesh {
    std::vector<weld_vertex> vertices;
    std::vector<packed_weights> weights;
    std::vector<std::uint16_t> skeleton;
    std::vector<std::uint32_t> indices;
    std::uint32_t generation = 0;

    [[nodiscard]] weld_mesh view() const {
        return {.vertices = {.weights = weights}, .skeleton = skeleton, .indices = indices};
    }
};

/// The inputs of `weld.boundary`, and back.
buffers boundary_request(const grid_mesh& mesh);
grid_mesh requested_mesh(const buffers& inputs);

/// The inputs of `weld.discover`, and back.
buffers discover_request(const std::vector<grid_mesh>& meshes, const weld_options& options = {});
std::vector<grid_mesh> requested_meshes(const buffers& inputs);

/// The outputs of `weld.rest`.
buffers rest_reply(const std::vector<weld_vertex>& vertices);

/// A group by its flags and members, before it has a place in a list.
struct loose_group {
    std::uint16_t welds = 0;
    std::vector<weld_member> members;
};

/// Lays out a list's words, valid or not. Spec: WELD-14.
std::vector<std::uint32_t> list_words(const std::vector<loose_group>& groups,
                                      const std::vector<weld_stamp>& stamps);

/// The inputs of `weld.apply`.
struct weld_frame {
    std::vector<std::uint32_t> list;
    std::vector<weld_slot> slots;
    std::vector<glm::vec3> positions, normals, previous_positions;
};
buffers apply_request(const weld_frame& frame);
weld_frame requested_frame(const buffers& inputs);

}  // namespace rigcoat::conformance
