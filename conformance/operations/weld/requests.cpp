#include "operations/weld/requests.hpp"

#include <stdexcept>

namespace rigcoat::conformance {
namespace {

template <class T>
void join_onto(std::vector<T>& all, const std::vector<T>& more) {
    all.insert(all.end(), more.begin(), more.end());
}

template <class T>
std::vector<T> next_run(const std::vector<T>& all, std::size_t& at, std::size_t count) {
    if (count > all.size() - at) throw std::runtime_error("the meshes' counts run past their buffers");
    const auto run = std::span(all).subspan(at, count);
    at += count;
    return {run.begin(), run.end()};
}

}  // namespace

buffers boundary_request(const grid_mesh& mesh) {
    return {{"vertices", mesh.vertices},
            {"weights", mesh.weights},
            {"skeleton", mesh.skeleton},
            {"indices", mesh.indices}};
}

grid_mesh requested_mesh(const buffers& inputs) {
    return {inputs.get<weld_vertex>("vertices"), inputs.get<packed_weights>("weights"),
            inputs.get<std::uint16_t>("skeleton"), inputs.get<std::uint32_t>("indices")};
}

buffers discover_request(const std::vector<grid_mesh>& meshes, const weld_options& options) {
    grid_mesh all;
    std::vector<std::uint32_t> table;
    for (const grid_mesh& mesh : meshes) {
        for (const std::size_t count : {mesh.vertices.size(), mesh.indices.size(), mesh.skeleton.size()})
            table.push_back(static_cast<std::uint32_t>(count));
        table.push_back(mesh.generation);
        join_onto(all.vertices, mesh.vertices);
        join_onto(all.weights, mesh.weights);
        join_onto(all.skeleton, mesh.skeleton);
        join_onto(all.indices, mesh.indices);
    }
    buffers request = boundary_request(all);
    request.set("meshes", table);
    request.set("options", options);
    return request;
}

std::vector<grid_mesh> requested_meshes(const buffers& inputs) {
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

buffers rest_reply(const std::vector<weld_vertex>& vertices) {
    std::vector<weld_position> positions;
    std::vector<std::int16_t> normals;
    for (const weld_vertex& v : vertices) {
        positions.push_back(v.position);
        join_onto(normals, {v.normal[0], v.normal[1], v.normal[2]});
    }
    return {{"positions", positions}, {"normals", normals}};
}

std::vector<std::uint32_t> list_words(const std::vector<loose_group>& groups,
                                      const std::vector<weld_stamp>& stamps) {
    std::vector<std::uint32_t> words{static_cast<std::uint32_t>(groups.size()),
                                     static_cast<std::uint32_t>(stamps.size())};
    std::uint32_t first = 0;
    for (const loose_group& group : groups) {
        const auto count = static_cast<std::uint32_t>(group.members.size());
        join_onto(words, {first, count + 65536U * group.welds});
        first += count;
    }
    for (const weld_stamp& stamp : stamps) join_onto(words, {stamp.generation, stamp.vertex_count});
    for (const loose_group& group : groups) {
        for (const weld_member& member : group.members) join_onto(words, {member.mesh, member.vertex});
    }
    return words;
}

buffers apply_request(const weld_frame& frame) {
    return {{"list", frame.list},
            {"slots", frame.slots},
            {"positions", frame.positions},
            {"normals", frame.normals},
            {"previous_positions", frame.previous_positions}};
}

weld_frame requested_frame(const buffers& inputs) {
    weld_frame frame{inputs.get<std::uint32_t>("list"), inputs.get<weld_slot>("slots"),
                     inputs.get<glm::vec3>("positions"), inputs.get<glm::vec3>("normals"),
                     inputs.get<glm::vec3>("previous_positions")};
    for (const std::size_t size : {frame.normals.size(), frame.previous_positions.size()}) {
        if (size != 0 && size != frame.positions.size())
            throw std::runtime_error("a stream and the positions differ in size");
    }
    return frame;
}

}  // namespace rigcoat::conformance
