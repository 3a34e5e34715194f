#include "protocol/weld.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

namespace rigcoat::conformance {
namespace {

/// The `count` elements from `at`, which moves past them.
template <class T>
std::vector<T> next_run(const std::vector<T>& all, std::size_t& at, std::size_t count) {
    if (count > all.size() - at) throw std::runtime_error("the meshes' counts run past their buffers");
    const auto run = std::span(all).subspan(at, count);
    at += count;
    return {run.begin(), run.end()};
}

}  // namespace

grid_mesh requested_mesh(const buffers& inputs) {
    return {inputs.get<weld_vertex>("vertices"), inputs.get<packed_weights>("weights"),
            inputs.get<std::uint16_t>("skeleton"), inputs.get<std::uint32_t>("indices")};
}

std::vector<grid_mesh> requested_meshes(const buffers& inputs) {
    const grid_mesh all = requested_mesh(inputs);
    const auto bind = inputs.get<weld_position>("bind");
    std::vector<grid_mesh> meshes;
    std::size_t vertex = 0, record = 0, joint = 0, index = 0, bound = 0;
    for (const auto& [vertices, indices, joints, generation] :
         inputs.get<std::array<std::uint32_t, 4>>("meshes")) {
        meshes.push_back({next_run(all.vertices, vertex, vertices), next_run(all.weights, record, vertices),
                          next_run(all.skeleton, joint, joints), next_run(all.indices, index, indices),
                          generation, next_run(bind, bound, bind.empty() ? 0 : vertices)});
    }
    return meshes;
}

weld_frame requested_frame(const buffers& inputs) {
    weld_frame frame{inputs.get<std::uint32_t>("list"),           inputs.get<weld_slot>("slots"),
                     inputs.get<glm::vec3>("positions"),          inputs.get<glm::vec3>("normals"),
                     inputs.get<glm::vec3>("previous_positions"), inputs.get<glm::vec4>("tangents")};
    for (const std::size_t size :
         {frame.normals.size(), frame.previous_positions.size(), frame.tangents.size()}) {
        if (size != 0 && size != frame.positions.size())
            throw std::runtime_error("a stream and the positions differ in size");
    }
    return frame;
}

buffers rest_reply(const std::vector<weld_vertex>& vertices) {
    std::vector<weld_position> positions;
    std::vector<std::int16_t> normals;
    for (const weld_vertex& v : vertices) {
        positions.push_back(v.position);
        normals.insert(normals.end(), v.normal.begin(), v.normal.begin() + 3);
    }
    return {{"positions", positions}, {"normals", normals}};
}

result<std::vector<grid_mesh>> on_grid(std::span<const weld_mesh> meshes) {
    std::vector<weld_boundary> boundaries;
    std::vector<grid_mesh> out;
    for (const weld_mesh& mesh : meshes) {
        grid_mesh& part = out.emplace_back();
        part.vertices.resize(mesh.vertices.positions.size());
        if (const status skinned =
                detail::skin_weld_vertices(part.vertices, mesh.vertices, mesh.rest_palette);
            !skinned)
            return status{skinned.code, skinned.message, skinned.index, boundaries.size()};
        for (std::size_t v = 0; v < mesh.vertices.weights.size(); ++v)
            part.weights.push_back(mesh.vertices.weights[v]);
        part.skeleton.assign(mesh.skeleton.begin(), mesh.skeleton.end());
        part.indices.assign(mesh.indices.begin(), mesh.indices.end());
        if (part.indices.empty()) part.indices.assign(mesh.indices16.begin(), mesh.indices16.end());
        // A mesh that has no boundary is for the operation to refuse.
        const auto found = find_weld_boundary(mesh, part.vertices);
        boundaries.push_back(found ? *found : weld_boundary{});
    }
    const detail::weld_shape bind = detail::find_bind_shape(boundaries);
    for (std::size_t m = 0; m < bind.size(); ++m) out[m].bind = bind[m];
    return out;
}

result<detail::weld_shape> bind_shape_of(const std::vector<grid_mesh>& meshes) {
    detail::weld_shape shape;
    for (const grid_mesh& part : meshes) {
        std::vector<weld_position>& own = shape.emplace_back(part.bind);
        for (std::size_t v = own.size(); v < part.vertices.size(); ++v)
            own.push_back(part.vertices[v].position);
        if (!std::ranges::all_of(own, detail::on_weld_grid))
            return status{errc::out_of_range, "a bind position is off the grid", no_index, shape.size() - 1};
    }
    return shape;
}

result<std::vector<weld_boundary>> boundaries_of(const std::vector<grid_mesh>& meshes) {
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

result<weld_seams> seams_of(const std::vector<grid_mesh>& meshes, const weld_options& options) {
    const auto boundaries = boundaries_of(meshes);
    if (!boundaries) return boundaries.error();
    const auto bind = bind_shape_of(meshes);
    return bind ? detail::discover_seams(*boundaries, *bind, options) : bind.error();
}

std::vector<weld_target> targets_of(weld_frame& frame) {
    const skin_output all{frame.positions, frame.normals, frame.tangents, frame.previous_positions};
    std::vector<weld_target> targets;
    for (const weld_slot& slot : frame.slots) {
        const std::size_t first = std::min<std::size_t>(slot.first_vertex, frame.positions.size());
        const std::size_t count = std::min<std::size_t>(slot.vertex_count, frame.positions.size() - first);
        targets.push_back({all.subview(first, count), slot.generation, slot.hidden != 0});
    }
    return targets;
}

}  // namespace rigcoat::conformance
