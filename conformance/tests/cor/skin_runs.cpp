#include <rigcoat/cor.hpp>

#include "tests/skin/run_rig.hpp"

namespace rigcoat::conformance {
namespace {

/// A rig with offsets and bones. Half the quaternions are negated, and some bones mirror or collapse.
template <class Bone>
struct turning_rig : run_rig {
    std::vector<cor_offset> offsets;
    std::vector<Bone> bones = std::vector<Bone>(palette.size()), previous_bones = bones;

    explicit turning_rig(pose how) : run_rig(drawn(how)) {
        generator random(draw_bits());
        for (std::size_t i = 0; i < size(); ++i)
            offsets.push_back(
                *encode_cor_offset({random.real(-0.2, 0.2), random.real(-0.2, 0.2), random.real(-0.2, 0.2)}));
        for (glm::mat4& m : previous)
            m[2] *= random.below(8) != 0 ? 1.0F : random.below(2) == 0 ? 0.0F : -1.0F;
        RC_ASSERT(write_cor_bones(bones, palette) && write_cor_bones(previous_bones, previous));
        for (Bone& bone : bones) {
            if (random.below(2) == 0) continue;
            for (float& component : bone.rotation) component = -component;
        }
    }
};

template <class Bone>
void check_runs_against_plain() {
    const auto how = static_cast<run_rig::pose>(draw(0, 3));
    turning_rig<Bone> rig(how);
    if (draw(0, 3) == 0) rig.runs = rig.encoded(true);
    const skin_options options{static_cast<normal_rule>(draw(0, 3)), draw_level()};
    run_outputs posed(rig.size());
    RC_ASSERT(
        skin_cor(posed.output(), rig.input(), rig.offsets, rig.bones, rig.previous_bones, options).ok());
    for (std::size_t i = 0; i < rig.size(); ++i) {
        const skin_vertex rest{rig.positions[i], rig.normals[i], rig.tangents[i]};
        const vertex_weights weights = rig.input().runs[i];
        const skin_vertex plain = *skin_cor_vertex(rest, weights, rig.offsets[i], rig.bones, options);
        RC_ASSERT(glm::distance(posed.positions[i], plain.position) < 1e-5F);
        RC_ASSERT(glm::distance(posed.normals[i], plain.normal) < 1e-5F);
        RC_ASSERT(glm::distance(posed.tangents[i], plain.tangent) < 1e-5F);
        RC_ASSERT(glm::distance(
                      posed.previous[i],
                      skin_cor_vertex(rest, weights, rig.offsets[i], rig.previous_bones)->position) < 1e-5F);
    }
}

TEST_CASE("skinning about centres from runs agrees with the plain path at every level", "[COR-28]") {
    holds(check_runs_against_plain<cor_bone>, 40);
    holds(check_runs_against_plain<cor_sheared_bone>, 60);
}

TEST_CASE("a vertex's bits about its centre depend on neither its run, its place nor the layout",
          "[COR-28]") {
    holds(
        [] {
            const turning_rig<cor_sheared_bone> rig(static_cast<run_rig::pose>(draw(0, 3)));
            const skin_options options{.widest = draw_level()};
            check_bits_are_a_vertexs_own(
                rig, [&](const skin_output& out, const skin_input& in, std::size_t first) {
                    const std::span offsets = std::span(rig.offsets).subspan(first, in.vertex_count());
                    return skin_cor(out, in, offsets, rig.bones, rig.previous_bones, options);
                });
        },
        60);
}

TEST_CASE("offsets of every scale are read from runs, however far apart they lie", "[COR-2][COR-28]") {
    // With v = -d the centre is the origin, which stays put, and the vertex turns about it by half a right
    // angle.
    struct spaced {
        cor_offset offset;
        std::uint8_t gap;
    };
    std::vector<spaced> offsets;
    std::vector<glm::vec3> rest;
    for (int scale = 0; scale < 256; ++scale) {
        offsets.push_back({{-128, 0, 77, static_cast<std::uint8_t>(scale)}, 0});
        rest.push_back(-decode_cor_offset(offsets.back().offset));
    }
    const auto runs =
        *encode_weight_runs(std::vector<packed_weights>(256, {{0, 1, 0, 0}, {32768, 32767, 0}}));
    const std::vector<cor_bone> bones{{}, {.rotation = {0, 0, 0.70710678F, 0.70710678F}}};
    for (const vector_level level : supported_vector_levels()) {
        std::vector<glm::vec3> posed(256);
        REQUIRE(skin_cor({posed}, {.positions = rest, .runs = runs.words},
                         {offsets.data(), 256, sizeof(spaced)}, bones, {.widest = level}));
        for (std::size_t i = 0; i < 256; ++i)
            CHECK(glm::distance(posed[i] / rest[i].x, {0.70710678F, 0.70710678F, -77.0F / 128}) < 1e-4F);
    }
}

}  // namespace
}  // namespace rigcoat::conformance
