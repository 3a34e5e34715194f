#include <algorithm>

#include "characters/mannequin.hpp"
#include "characters/mesh_streams.hpp"
#include "tests/weld/seam_checks.hpp"

namespace rigcoat::conformance::weld_tests {
namespace {

/// Gives each mesh two primitives of one vertex list, so that a material's edge crosses its seams.
void paint_in_halves(character& who) {
    for (mesh& part : who.meshes) {
        std::array<std::vector<std::uint32_t>, 2> halves;
        for (auto corner = part.indices.begin(); corner != part.indices.end(); corner += 3) {
            std::vector<std::uint32_t>& half = halves[part.positions[*corner].z > -0.01F ? 0 : 1];
            half.insert(half.end(), corner, corner + 3);
        }
        part.primitives = {{0, 0, part.positions.size(), 0, halves[0].size()},
                           {1, 0, part.positions.size(), halves[0].size(), halves[1].size()}};
        part.indices = halves[0];
        part.indices.insert(part.indices.end(), halves[1].begin(), halves[1].end());
    }
}

void check_same_parts(const character& split, const character& original) {
    REQUIRE(split.meshes.size() == original.meshes.size());
    for (std::size_t m = 0; m < split.meshes.size(); ++m) {
        CHECK(split.meshes[m].positions == original.meshes[m].positions);
        CHECK(split.meshes[m].indices == original.meshes[m].indices);
    }
}

}  // namespace

TEST_CASE("the materials of one surface stay one part", "[weld][parts]") {
    const character who = make_mannequin({.detail = 1});
    REQUIRE(who.meshes[0].primitives.size() == 4);
    check_same_parts(split_into_parts(who).who, who);
}

TEST_CASE("parts that were merged into one mesh come apart, and are welded", "[weld][parts]") {
    modular_options options = mixed_seams();
    options.waist = seam_kind::overlap;
    known_body body = known(options);
    paint_in_halves(body.who);
    character merged = merged_into_primitives(body.who);
    SECTION("with a list of vertices each") {}
    SECTION("with one list between them") {
        for (primitive& run : merged.meshes[0].primitives)
            std::tie(run.first_vertex, run.vertex_count) = std::pair(0U, merged.meshes[0].positions.size());
    }
    SECTION("without normals") {
        std::ranges::fill(merged.meshes[0].normals, glm::vec3(0.0F));
    }
    character split = split_into_parts(merged).who;
    check_same_parts(split, body.who);
    split.clips = merged.clips;
    CHECK(check_welds_shut({split, body.seams}).lap_shading_degrees < 3);
}

TEST_CASE("a seam that is shut along most of its length still makes two parts", "[weld][parts]") {
    modular_body body = make_modular_body({.segments = 2});
    body.who.meshes.resize(2);
    mesh &upper = body.who.meshes[0], &head = body.who.meshes[1];
    for (mesh* part : {&upper, &head}) {
        part->skeleton = {0};
        part->inverse_bind = {glm::dmat4(1.0)};
        std::ranges::fill(part->source.joints, std::uint16_t{0});
        for (std::size_t n = 0; n < part->source.values.size(); ++n)
            part->source.values[n] = n % 4 == 0 ? 1.0F : 0.0F;
        pack_weights(*part);
    }
    const auto parts = [&] { return split_into_parts(merged_into_primitives(body.who)).origins.size(); };
    CHECK(parts() == 1);
    const std::uint32_t vertex = body.seams[0].guest_rim[0][0];
    SECTION("a crack") {
        head.positions[vertex].y += 0.001F;
        CHECK(parts() == 2);
    }
    SECTION("a shading line") {
        for (glm::vec3& normal : head.normals) normal = glm::normalize(normal + glm::vec3(0, 0.2F, 0));
        CHECK(parts() == 2);
    }
}

}  // namespace rigcoat::conformance::weld_tests
