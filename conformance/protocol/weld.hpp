#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <rigcoat/weld.hpp>

#include "protocol/buffers.hpp"

// The weld operations' inputs as structs, and what ports do with them.
namespace rigcoat::conformance {

using detail::weld_direction, detail::weld_position;

/// A mesh whose rest vertices are on the grid already.
struct grid_mesh {
    std::vector<weld_vertex> vertices;
    std::vector<packed_weights> weights;
    std::vector<std::uint16_t> skeleton;
    std::vector<std::uint32_t> indices;
    std::uint32_t generation = 0;
    std::vector<weld_position> bind{};  ///< each vertex in the bind shape; if empty, where it is at rest

    [[nodiscard]] weld_mesh view() const {
        return {.vertices = {.weights = weights},
                .skeleton = skeleton,
                .indices = indices,
                .shared_palette = true};
    }
};

/// The inputs of `weld.apply`.
struct weld_frame {
    std::vector<std::uint32_t> list;
    std::vector<weld_slot> slots;
    std::vector<glm::vec3> positions, normals, previous_positions;
    std::vector<glm::vec4> tangents{};
};

/// From the inputs of `weld.boundary`, `weld.discover` and `weld.apply`.
grid_mesh requested_mesh(const buffers& inputs);
std::vector<grid_mesh> requested_meshes(const buffers& inputs);
weld_frame requested_frame(const buffers& inputs);

/// The outputs of `weld.rest`.
buffers rest_reply(const std::vector<weld_vertex>& vertices);

/// An engine's meshes, which have weight records, with the bind shape that the headers find for them.
result<std::vector<grid_mesh>> on_grid(std::span<const weld_mesh> meshes);

/// The meshes' bind shape as discovery takes it. Fails if a coordinate is off the grid.
result<detail::weld_shape> bind_shape_of(const std::vector<grid_mesh>& meshes);

/// These fail as the headers do, with the mesh as `part`.
result<std::vector<weld_boundary>> boundaries_of(const std::vector<grid_mesh>& meshes);
result<weld_seams> seams_of(const std::vector<grid_mesh>& meshes, const weld_options& options = {});

/// Views of a frame's buffers for `apply_weld`. A slot that runs past them is cut short.
std::vector<weld_target> targets_of(weld_frame& frame);

}  // namespace rigcoat::conformance
