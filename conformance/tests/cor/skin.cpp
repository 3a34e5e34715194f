#include <glm/gtc/matrix_transform.hpp>

#include <rigcoat/cor.hpp>
#include <rigcoat/skin/linear.hpp>

#include "characters/mannequin.hpp"
#include "characters/scenes/cor.hpp"
#include "operations/cor/surface.hpp"
#include "operations/weights/samples.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance {
namespace {

/// Interleaved vertices, as an engine has them.
struct interleaved {
    std::vector<skin_vertex> all;

    [[nodiscard]] skin_output output() {
        const std::size_t n = all.size(), stride = sizeof(skin_vertex);
        return {{&all[0].position, n, stride}, {&all[0].normal, n, stride}, {&all[0].tangent, n, stride}};
    }
    [[nodiscard]] skin_input input(const std::vector<packed_weights>& weights) {
        const skin_output views = output();
        return {weights, views.positions, views.normals, views.tangents};
    }
};

struct scattered_mesh {
    std::vector<packed_weights> weights;
    std::vector<cor_offset> offsets;
    interleaved rest;
    std::vector<glm::mat4> palette;

    /// Bones turn by less than a right angle, so that no blend is near a singular one.
    scattered_mesh(generator& random, std::size_t count) : weights(raw_records(random, count, 7)) {
        for (std::size_t i = 0; i < count; ++i) {
            const glm::mat3 frame = cor::rotation_matrix(cor::any_rotation(random));
            rest.all.push_back({frame[0], frame[1], {frame[2], 1}});
            offsets.push_back(
                *encode_cor_offset({random.real(-0.2, 0.2), random.real(-0.2, 0.2), random.real(-0.2, 0.2)}));
        }
        for (int i = 0; i < 7; ++i) {
            glm::mat4 m = glm::mat3(
                cor::rotation_matrix(glm::normalize(cor::any_rotation(random) + glm::dvec4(0, 0, 0, 2.5))));
            m[0] = (m[0] + m[1] * random.real(-0.2, 0.2)) * (i == 6 ? 0.0F : 1.0F);
            m[3] = {random.real(-1, 1), random.real(-1, 1), random.real(-1, 1), 1};
            palette.push_back(m);
        }
    }
};

template <class Bone>
void check_batch_against_plain() {
    generator random(draw_bits());
    scattered_mesh part(random, draw<std::size_t>(1, 40));
    const skin_options options{static_cast<normal_rule>(draw(0, 3))};
    const auto bones = cor::bones_of<Bone>(part.palette);
    const std::vector previous(bones.rbegin(), bones.rend());
    interleaved posed = part.rest;
    std::vector<glm::vec3> before(posed.all.size());
    skin_output in_place = posed.output();
    in_place.previous_positions = before;
    RC_ASSERT(skin_cor(in_place, posed.input(part.weights), part.offsets, bones, previous, options).ok());
    for (std::size_t i = 0; i < before.size(); ++i) {
        const skin_vertex plain =
            *skin_cor_vertex(part.rest.all[i], part.weights[i], part.offsets[i], bones, options);
        RC_ASSERT(glm::distance(posed.all[i].position, plain.position) < 3e-6F);
        RC_ASSERT(
            glm::distance(
                before[i],
                skin_cor_vertex(part.rest.all[i], part.weights[i], part.offsets[i], previous)->position) <
            3e-6F);
        // The flattened bone alone gives directions that rounding decides.
        if (glm::determinant(glm::mat3(detail::blend_matrices(part.weights[i], part.palette))) < 0.1F)
            continue;
        RC_ASSERT(glm::distance(posed.all[i].normal, plain.normal) < 1e-5F);
        RC_ASSERT(glm::distance(posed.all[i].tangent, plain.tangent) < 1e-5F);
    }
}

TEST_CASE("the batch agrees with the plain function, in place and interleaved",
          "[COR-22][COR-24][COR-25][COR-26]") {
    holds(check_batch_against_plain<cor_bone>);
    holds(check_batch_against_plain<cor_sheared_bone>);
}

TEST_CASE("a vertex gets the same bits wherever a mesh is split") {
    generator random(5);
    scattered_mesh part(random, 37);
    const auto bones = cor::bones_of<cor_bone>(part.palette);
    const skin_input in = part.rest.input(part.weights);
    std::vector<glm::vec3> whole(37), pieces(37);
    REQUIRE(skin_cor({.positions = whole}, in, part.offsets, bones).ok());
    for (std::size_t first = 0; first < 37; ++first) {
        const std::size_t count = 37 - first;
        REQUIRE(skin_cor(skin_output{.positions = pieces}.subview(first, count), in.subview(first, count),
                         std::span(part.offsets).subspan(first), bones)
                    .ok());
        CHECK(pieces == whole);
    }
    // The previous positions may replace the rest positions too.
    const skin_output out{.positions = pieces, .previous_positions = part.rest.output().positions};
    REQUIRE(skin_cor(out, in, part.offsets, bones, bones).ok());
    CHECK(pieces == whole);
    CHECK(part.rest.all[20].position == whole[20]);
}

TEST_CASE("skinning allocates nothing, and a failure writes nothing") {
    generator random(6);
    scattered_mesh part(random, 21);
    const auto bones = cor::bones_of<cor_sheared_bone>(part.palette);
    const skin_input in = part.rest.input(part.weights);
    std::vector<glm::vec3> posed(21, glm::vec3(7.0F));
    part.weights[19] = cor::two_joints(0, 7, 60000);
    const status refused = skin_cor({.positions = posed}, in, part.offsets, bones);
    CHECK(refused.code == errc::joint_out_of_range);
    CHECK(refused.index == 19);
    CHECK(skin_cor_vertex({}, part.weights[19], {}, bones).error().code == errc::joint_out_of_range);
    CHECK(skin_cor({}, in, part.offsets, bones).code == errc::size_mismatch);
    CHECK(posed == std::vector(21, glm::vec3(7.0F)));
    part.weights[19] = {};
    status done;
    CHECK(count_allocations([&] { done = skin_cor({.positions = posed}, in, part.offsets, bones); }).calls ==
          0);
    CHECK(done.ok());
}

TEST_CASE("bones that share one transform skin as linear skinning does", "[COR-22]") {
    const character who = make_mannequin({.detail = 1});
    const mesh& body = who.meshes[0];
    const auto offsets = bake_cor_offsets(cor::bake_parts(who))->offsets[0];
    const glm::mat4 still(1.0F),
        moved = glm::rotate(glm::translate(still, {1, 2, 3}), 2.0F, glm::normalize(glm::vec3(1, -2, 3)));
    const glm::mat4 shear(glm::mat3(1, 0, 0, 0.5, 1, 0, -0.25, 0.25, 2));
    const auto rule = GENERATE(normal_rule::blended, normal_rule::inverse_transpose, normal_rule::per_joint);
    for (const glm::mat4& shared :
         {still, moved, glm::scale(moved, glm::vec3(100)), glm::scale(moved, {-1, 1, 1}),
          glm::scale(moved, {1.5, 1, 0.5}), moved * shear, glm::scale(moved * shear, {1, -1, 1})}) {
        const std::vector palette(body.skeleton.size(), shared);
        std::vector<glm::vec3> linear(offsets.size()), linear_normals = linear, positions = linear,
                                                       normals = linear;
        REQUIRE(skin_linear({linear, linear_normals}, body.input(), palette, {rule}).ok());
        const auto compare = [&](const auto& bones) {
            REQUIRE(skin_cor({positions, normals}, body.input(), offsets, bones, {rule}).ok());
            float worst = 0;
            for (std::size_t i = 0; i < linear.size(); ++i) {
                const float size = glm::length(glm::vec3(shared[0])) + glm::length(linear[i]);
                worst = std::max({worst, glm::distance(positions[i], linear[i]) / size,
                                  glm::distance(normals[i], linear_normals[i])});
            }
            CHECK(worst < 2e-6F);
        };
        compare(cor::bones_of<cor_sheared_bone>(palette));
        if (detail::fits_three_rows(shared)) compare(cor::bones_of<cor_bone>(palette));
    }
}

TEST_CASE("a tube twisted by 170 degrees keeps its radius", "[COR-22][COR-10]") {
    const std::vector surface{cor::tube(33, 24)};
    const skin_input in{surface[0].weights, surface[0].positions};
    const std::vector palette{glm::mat4(1.0F), glm::rotate(glm::mat4(1.0F), glm::radians(170.0F), {0, 1, 0})};
    const auto baked = bake_cor_offsets(cor::bake_parts(surface));
    std::vector<glm::vec3> posed(in.positions.size());
    const auto radius_kept = [&] {
        float least = 1;
        for (const glm::vec3& p : posed) least = std::min(least, std::hypot(p.x, p.z) / 0.05F);
        return least;
    };
    REQUIRE(skin_linear({.positions = posed}, in, palette).ok());
    CHECK(radius_kept() == Approx(0.087).margin(0.001));
    REQUIRE(skin_cor({.positions = posed}, in, baked->offsets[0], cor::bones_of<cor_bone>(palette)).ok());
    CHECK(radius_kept() >= 0.98F);
}

}  // namespace
}  // namespace rigcoat::conformance
