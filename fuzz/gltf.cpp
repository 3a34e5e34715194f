// Any bytes are either refused with one line, or give a character that every later step may trust.

#include "characters/gltf.hpp"
#include "characters/mesh_streams.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "characters/root_motion.hpp"
#include "fuzz.hpp"

namespace {

using namespace rigcoat::conformance;
using rigcoat::fuzz::require;

void check_mesh(const character& who, const mesh& part) {
    const std::size_t count = part.positions.size();
    require(part.normals.size() == count && part.input().vertex_count() == count);
    require(part.weights.size() == (part.skeleton.size() <= rigcoat::max_palette_size ? count : 0));
    require(part.tangents.empty() || part.tangents.size() == count);
    require(part.source.joints.size() == count * part.source.per_vertex &&
            part.source.values.size() == part.source.joints.size());
    require(!part.skeleton.empty() && part.skeleton.size() == part.inverse_bind.size());
    require(std::ranges::max(part.skeleton) < who.nodes.size());
    require(std::ranges::max(part.source.joints) < part.skeleton.size());
    for (std::size_t n = 0; n < count; ++n) {
        require(std::isfinite(glm::length(glm::dvec3(part.positions[n]))));
        require(part.normals[n] == glm::vec3(0.0F) || std::abs(glm::length(part.normals[n]) - 1) < 1e-3F);
        require(std::ranges::max(influences_of(part, n).joints) < part.skeleton.size());
    }
    std::size_t vertices = 0;
    std::size_t indices = 0;
    for (const primitive& run : part.primitives) {
        // Its vertices are new, or those of the primitive before it.
        require(run.first_vertex == vertices || run.first_vertex + run.vertex_count == vertices);
        require(run.first_index == indices && run.index_count % 3 == 0);
        for (; indices < run.first_index + run.index_count; ++indices) {
            require(part.indices.at(indices) - run.first_vertex < run.vertex_count);
        }
        vertices = run.first_vertex + run.vertex_count;
        require(!run.share ||
                (run.share->kept.size() == run.vertex_count &&
                 std::ranges::all_of(run.share->kept, [&](auto n) { return n < run.share->listed; })));
    }
    require(vertices == count && indices == part.indices.size());
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    // Low limits keep the runs quick, and are reached.
    const model_limits limits{.buffer_bytes = 1 << 16,
                              .primitives = 16,
                              .vertices = 2000,
                              .triangles = 4000,
                              .morphed_vertices = 8000,
                              .keys = 2000};
    character who;
    try {
        who = parse_character(std::string(data, data + size), {.require_skin = false, .limits = limits});
    } catch (const std::runtime_error& failure) {
        const std::string_view cause = failure.what();
        require(!cause.empty() && cause.find('\n') == std::string_view::npos);
        return 0;
    }
    std::vector<named_pose> poses = sample_poses(who, 2);
    poses.push_back({"bind", bind_pose(who)});
    for (const clip* motion : playable_clips(who)) {
        if (poses.size() < 5) poses.push_back({"followed", root_motion(who, *motion).at(0.5).nodes});
    }
    for (const mesh& part : who.meshes) {
        check_mesh(who, part);
        bind_transform(who, part);
        for (const named_pose& sample : poses) {
            exact_positions(part, sample.nodes);
            wound_indices(part, sample.nodes);
        }
    }
    return 0;
}
