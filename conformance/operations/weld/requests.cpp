#include "operations/weld/requests.hpp"

#include <algorithm>

#include "system/append.hpp"

namespace rigcoat::conformance {

buffers boundary_request(const grid_mesh& mesh) {
    return {{"vertices", mesh.vertices},
            {"weights", mesh.weights},
            {"skeleton", mesh.skeleton},
            {"indices", mesh.indices}};
}

buffers discover_request(const std::vector<grid_mesh>& meshes, const weld_options& options) {
    grid_mesh all;
    const bool with_bind =
        std::ranges::any_of(meshes, [](const grid_mesh& mesh) { return !mesh.bind.empty(); });
    std::vector<std::uint32_t> table;
    for (const grid_mesh& mesh : meshes) {
        for (const std::size_t count : {mesh.vertices.size(), mesh.indices.size(), mesh.skeleton.size()})
            table.push_back(static_cast<std::uint32_t>(count));
        table.push_back(mesh.generation);
        append(all.vertices, mesh.vertices);
        append(all.weights, mesh.weights);
        append(all.skeleton, mesh.skeleton);
        append(all.indices, mesh.indices);
        for (std::size_t v = 0; with_bind && v < mesh.vertices.size(); ++v)
            all.bind.push_back(mesh.bind.empty() ? mesh.vertices[v].position : mesh.bind[v]);
    }
    buffers request = boundary_request(all);
    request.set("meshes", table);
    request.set("bind", all.bind);
    request.set("options", options);
    return request;
}

std::vector<std::uint32_t> list_words(const std::vector<loose_group>& groups,
                                      const std::vector<weld_stamp>& stamps) {
    std::vector<std::uint32_t> words{static_cast<std::uint32_t>(groups.size()),
                                     static_cast<std::uint32_t>(stamps.size())};
    std::uint32_t first = 0;
    for (const loose_group& group : groups) {
        const auto count = static_cast<std::uint32_t>(group.members.size());
        const auto extras = static_cast<std::uint32_t>(group.extras.size());
        append(words, {first, count + 65536U * (group.welds + 16 * extras)});
        first += count + extras;
    }
    for (const weld_stamp& stamp : stamps) append(words, {stamp.generation, stamp.vertex_count});
    for (const loose_group& group : groups) {
        for (const weld_member& member : group.members) append(words, {member.mesh, member.vertex});
        for (const auto [low, high] : group.extras) append(words, {low, high});
    }
    return words;
}

buffers apply_request(const weld_frame& frame) {
    return {{"list", frame.list},
            {"slots", frame.slots},
            {"positions", frame.positions},
            {"normals", frame.normals},
            {"previous_positions", frame.previous_positions},
            {"tangents", frame.tangents}};
}

}  // namespace rigcoat::conformance
