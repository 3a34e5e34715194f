#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <functional>
#include <vector>

#include <glm/ext/matrix_transform.hpp>

#include <rigcoat/skin/streams.hpp>
#include <rigcoat/weights/encode_runs.hpp>
#include <rigcoat/weights/remap.hpp>

#include "system/generator.hpp"
#include "system/vector_levels.hpp"
#include "tests/support/support.hpp"

// A mesh in runs, and the properties that both kinds of skinning have on it.
namespace rigcoat::conformance {

struct run_rig {
    enum class pose : std::uint8_t { bent, shaped, spun };

    std::vector<std::uint16_t> joints;  ///< 16 a vertex, in the order before encoding
    std::vector<float> weights;
    encoded_runs runs;
    std::vector<glm::vec3> positions, normals;
    std::vector<glm::vec4> tangents;
    std::vector<glm::mat4> palette, previous;

    /// Sets of `fewest` to `most` joints, which few or many vertices share.
    run_rig(std::uint32_t seed, std::size_t sets, std::uint32_t palette_size, pose how, int fewest = 1,
            int most = 16) {
        generator random(seed);
        const auto point = [&] {
            return glm::vec3{random.real(-1, 1), random.real(-1, 1), random.real(-1, 1)};
        };
        for (std::size_t set = 0; set < sets; ++set) {
            const int count = random.between(fewest, set % 3 == 0 ? most : std::max(fewest, 4));
            std::array<std::uint16_t, max_influences> chosen{};
            for (std::uint16_t& joint : chosen)
                joint = static_cast<std::uint16_t>(random.below(palette_size));
            for (int left = random.between(1, set % 2 == 0 ? 5 : set == 1 ? 200 : 40); left > 0; --left) {
                joints.insert(joints.end(), chosen.begin(), chosen.end());
                for (int k = 0; k < 16; ++k) weights.push_back(k < count ? random.real(0.05, 1) : 0);
                positions.push_back(point());
                normals.push_back(glm::normalize(point()));
                tangents.emplace_back(glm::normalize(point()), 1);
            }
        }
        runs = encoded(false);
        RC_ASSERT(remap_vertices(positions, runs.remap) && remap_vertices(normals, runs.remap) &&
                  remap_vertices(tangents, runs.remap));
        for (std::uint32_t i = 0; i < 2 * palette_size; ++i) {
            const glm::vec3 shift = point(), axis = point();
            glm::mat4 m = glm::rotate(glm::translate(glm::mat4(1.0F), shift),
                                      random.real(0, how == pose::spun ? 3.1 : 0.7), axis);
            if (how == pose::shaped && i % 3 != 0) m[0] = m[0] * 1.3F + m[1] * random.real(-0.2, 0.2);
            (i < palette_size ? palette : previous).push_back(m);
        }
    }

    /// Any rig. Some palettes are too long for the kernels' table.
    static run_rig drawn(pose how) {
        constexpr std::uint32_t sizes[]{3, 17, 40, 300, 713, 1500};
        const std::uint32_t seed = draw_bits(), palette_size = sizes[draw<std::size_t>(0, std::size(sizes))];
        return {seed, draw<std::size_t>(1, palette_size > 256 ? 200 : 20), palette_size, how};
    }

    [[nodiscard]] std::size_t size() const { return positions.size(); }

    [[nodiscard]] encoded_runs encoded(bool keep_order) const {
        return *encode_weight_runs(
            influences<std::uint16_t, float>{{joints.data(), size(), 32}, {weights.data(), size(), 64}, 16},
            {.keep_order = keep_order});
    }

    [[nodiscard]] skin_input input() const {
        return {.positions = positions, .normals = normals, .tangents = tangents, .runs = runs.words};
    }
};

struct run_outputs {
    std::vector<glm::vec3> positions, normals = positions, previous = positions;
    std::vector<glm::vec4> tangents = std::vector<glm::vec4>(positions.size(), glm::vec4(7));

    explicit run_outputs(std::size_t count) : positions(count, glm::vec3(7)) {}
    skin_output output() { return {positions, normals, tangents, previous}; }
    friend bool operator==(const run_outputs&, const run_outputs&) = default;
};

inline vector_level draw_level() {
    return supported_vector_levels()[draw<std::size_t>(0, supported_vector_levels().size())];
}

/// Skins part of a rig, whose vertex 0 is the rig's vertex `first`.
using run_skinner = std::function<status(const skin_output&, const skin_input&, std::size_t first)>;

/// A vertex gives the same bits whichever streams are asked for, however the mesh is split or laid out, and
/// in a run of its own. Nothing outside a part is written.
inline void check_bits_are_a_vertexs_own(const run_rig& rig, const run_skinner& skin) {
    const std::size_t count = rig.size(), first = draw<std::size_t>(0, count),
                      some = draw<std::size_t>(1, count - first + 1);
    run_outputs whole(count), part(count), expected(count);
    RC_ASSERT(skin(whole.output(), rig.input(), 0).ok());

    RC_ASSERT(skin(skin_output{part.positions, part.normals}.subview(first, some),
                   rig.input().subview(first, some), first)
                  .ok());
    for (std::size_t i = first; i < first + some; ++i) {
        expected.positions[i] = whole.positions[i];
        expected.normals[i] = whole.normals[i];
    }
    RC_ASSERT(part == expected);

    run_rig in_place = rig;
    RC_ASSERT(skin({in_place.positions, in_place.normals}, in_place.input(), 0).ok());
    RC_ASSERT(in_place.positions == whole.positions && in_place.normals == whole.normals);

    std::vector<skin_vertex> spaced;
    for (std::size_t i = 0; i < count; ++i)
        spaced.push_back({rig.positions[i], rig.normals[i], rig.tangents[i]});
    const std::size_t stride = sizeof(skin_vertex);
    const skin_output apart{{&spaced[0].position, count, stride},
                            {&spaced[0].normal, count, stride},
                            {&spaced[0].tangent, count, stride}};
    RC_ASSERT(skin(apart, {{}, apart.positions, apart.normals, apart.tangents, rig.runs.words}, 0).ok());
    for (std::size_t i = 0; i < count; ++i) {
        RC_ASSERT(spaced[i].position == whole.positions[i] && spaced[i].normal == whole.normals[i] &&
                  spaced[i].tangent == whole.tangents[i]);
    }

    // As meshes of one vertex, each of which is a loose run.
    for (std::size_t old = first % 7; old < count; old += 7) {
        const std::size_t i = rig.runs.remap[old];
        const auto own = *encode_weight_runs(influences<std::uint16_t, float>{
            {&rig.joints[16 * old], 1, 0}, {&rig.weights[16 * old], 1, 0}, 16});
        skin_input alone = rig.input().subview(i, 1);
        alone.runs = own.words;
        RC_ASSERT(skin(part.output().subview(i, 1), alone, i).ok());
        RC_ASSERT(part.positions[i] == whole.positions[i] && part.normals[i] == whole.normals[i] &&
                  part.tangents[i] == whole.tangents[i] && part.previous[i] == whole.previous[i]);
    }
}

}  // namespace rigcoat::conformance
