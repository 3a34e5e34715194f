#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <stdexcept>
#include <vector>

#include <rigcoat/weld.hpp>

#include "protocol/buffers.hpp"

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

/// The inputs of `weld.boundary`.
buffers boundary_request(const grid_mesh& mesh);

/// The inputs of `weld.discover`.
buffers discover_request(const std::vector<grid_mesh>& meshes, const weld_options& options = {});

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

// What the ports use is inline, since they link without the operations.

/// The `count` elements from `at`, which moves past them.
template <class T>
std::vector<T> next_run(const std::vector<T>& all, std::size_t& at, std::size_t count) {
    if (count > all.size() - at) throw std::runtime_error("the meshes' counts run past their buffers");
    const auto run = std::span(all).subspan(at, count);
    at += count;
    return {run.begin(), run.end()};
}

/// From the inputs of `weld.boundary`.
inline grid_mesh requested_mesh(const buffers& inputs) {
    return {inputs.get<weld_vertex>("vertices"), inputs.get<packed_weights>("weights"),
            inputs.get<std::uint16_t>("skeleton"), inputs.get<std::uint32_t>("indices")};
}

/// From the inputs of `weld.discover`.
inline std::vector<grid_mesh> requested_meshes(const buffers& inputs) {
    const grid_mesh all = requested_mesh(inputs);
    std::vector<grid_mesh> meshes;
    std::size_t vertex = 0, record = 0, joint = 0, index = 0;
    for (const auto& [vertices, indices, joints, generation] :
         inputs.get<std::array<std::uint32_t, 4>>("meshes")) {
        meshes.push_back({next_run(all.vertices, vertex, vertices), next_run(all.weights, record, vertices),
                          next_run(all.skeleton, joint, joints), next_run(all.indices, index, indices),
                          generation});
    }
    return meshes;
}

/// From the inputs of `weld.apply`.
inline weld_frame requested_frame(const buffers& inputs) {
    weld_frame frame{inputs.get<std::uint32_t>("list"), inputs.get<weld_slot>("slots"),
                     inputs.get<glm::vec3>("positions"), inputs.get<glm::vec3>("normals"),
                     inputs.get<glm::vec3>("previous_positions")};
    for (const std::size_t size : {frame.normals.size(), frame.previous_positions.size()}) {
        if (size != 0 && size != frame.positions.size())
            throw std::runtime_error("a stream and the positions differ in size");
    }
    return frame;
}

/// The outputs of `weld.rest`.
inline buffers rest_reply(const std::vector<weld_vertex>& vertices) {
    std::vector<weld_position> positions;
    std::vector<std::int16_t> normals;
    for (const weld_vertex& v : vertices) {
        positions.push_back(v.position);
        normals.insert(normals.end(), v.normal.begin(), v.normal.begin() + 3);
    }
    return {{"positions", positions}, {"normals", normals}};
}

/// Fails as the headers do, with the mesh as `part`.
inline result<std::vector<weld_boundary>> boundaries_of(const std::vector<grid_mesh>& meshes) {
    std::vector<weld_boundary> boundaries;
    for (const grid_mesh& part : meshes) {
        auto found = find_weld_boundary(part.view(), part.vertices);
        if (!found)
            return status{found.error().code, found.error().message, found.error().index, boundaries.size()};
        found->generation = part.generation;
        boundaries.push_back(*std::move(found));
    }
    return boundaries;
}

inline result<weld_seams> seams_of(const std::vector<grid_mesh>& meshes, const weld_options& options = {}) {
    const auto boundaries = boundaries_of(meshes);
    return boundaries ? discover_weld_seams(*boundaries, options) : boundaries.error();
}

/// Views of a frame's buffers for `apply_weld`. A slot that runs past them is cut short.
inline std::vector<weld_target> targets_of(weld_frame& frame) {
    const skin_output all{frame.positions, frame.normals, {}, frame.previous_positions};
    std::vector<weld_target> targets;
    for (const weld_slot& slot : frame.slots) {
        const std::size_t first = std::min<std::size_t>(slot.first_vertex, frame.positions.size());
        const std::size_t count = std::min<std::size_t>(slot.vertex_count, frame.positions.size() - first);
        targets.push_back({all.subview(first, count), slot.generation, slot.hidden != 0});
    }
    return targets;
}

}  // namespace rigcoat::conformance
