#include <glm/gtc/matrix_transform.hpp>

#include <rigcoat/skin.hpp>

#include "characters/gltf.hpp"
#include "characters/mannequin.hpp"
#include "tests/support/shapes.hpp"
#include "tests/support/support.hpp"

// Normals under the default options.
namespace rigcoat::conformance {
namespace {

std::vector<glm::vec3> skinned_normals(const skin_input& in, matrix_palette matrices,
                                       const skin_options& options = {}) {
    std::vector<glm::vec3> positions(in.positions.size()), normals = positions;
    REQUIRE(skin_linear({positions, normals}, in, matrices, options));
    return normals;
}

double widest_angle(const std::vector<glm::vec3>& a, const std::vector<glm::vec3>& b) {
    double widest = 0;
    for (std::size_t i = 0; i < a.size(); ++i) widest = std::max(widest, angle_between(a[i], b[i]));
    return widest;
}

/// The furthest that the normal of a vertex with one joint is from that of the surface.
double widest_tilt(const character& who, const skin_options& options = {}) {
    double widest = 0;
    for (const named_pose& posed : sample_poses(who, 3)) {
        for (const mesh& part : who.meshes) {
            const auto exact = exact_palette(part, posed.nodes);
            const auto normals = skinned_normals(part.input(), palette(part, posed.nodes), options);
            for (std::size_t i = 0; i < normals.size(); ++i) {
                if (integer_weights(part.weights[i])[0] != weight_total) continue;
                const glm::dmat3 m(exact[part.weights[i].joints[0]]);
                widest = std::max(widest,
                                  angle_between(normals[i], glm::dvec3(part.normals[i]) * glm::inverse(m)));
            }
        }
    }
    return widest;
}

TEST_CASE("normals stay perpendicular to a shaped body", "[SKIN-11]") {
    const character who = with_sliders(make_mannequin({.detail = 1}), 0.4);
    CHECK(widest_tilt(who) < 0.1);
    CHECK(widest_tilt(who, {normal_rule::blended}) > 20);
}

TEST_CASE("normals stay perpendicular to real shaped bodies", "[.corpus][SKIN-11]") {
    for (const char* name :
         {"second_life/ruth2_heavy.glb", "second_life/roth_cut_heavy.glb", "real/GDQuest_Mannequiny.glb"}) {
        INFO(name);
        CHECK(widest_tilt(load_character(corpus_file(name))) < 0.1);
    }
}

TEST_CASE("no normal jumps as a slider leaves its middle", "[SKIN-11][SKIN-12]") {
    const character who = make_mannequin({.detail = 1});
    const auto normals_at = [&](double amount) {
        return skinned_normals(who.meshes[0].input(),
                               palette(who.meshes[0], bent_pose(with_sliders(who, amount), 45)));
    };
    auto before = normals_at(0);
    CHECK(before == skinned_normals(who.meshes[0].input(), palette(who.meshes[0], bent_pose(who, 45)),
                                    {normal_rule::blended}));
    for (int step = 1; step <= 100; ++step) {
        const auto now = normals_at(2e-5 * step);
        REQUIRE(widest_angle(before, now) < 0.05);
        before = now;
    }
    CHECK(widest_angle(before, normals_at(0)) > 0.1);
}

TEST_CASE("a bind-shape matrix gives the same normals in the palette as in the vertices", "[SKIN-11]") {
    const character who = with_sliders(make_mannequin({.detail = 1}), 0.3);
    const mesh& body = who.meshes[0];
    const glm::mat4 bind_shape =
        glm::scale(glm::rotate(glm::mat4(1.0F), 1.0F, {0.6F, 0, 0.8F}), {1.7F, -0.1F, 0.4F});
    const std::vector<glm::mat4> plain = palette(body, bent_pose(who, 40));
    std::vector<glm::mat4> folded = plain;
    for (glm::mat4& m : folded) m *= bind_shape;
    std::vector<glm::vec3> stored = body.normals;
    for (glm::vec3& n : stored) n = glm::normalize(n * glm::mat3(bind_shape));
    CHECK(widest_angle(skinned_normals({body.weights, body.positions, stored}, folded),
                       skinned_normals(body.input(), plain)) < 0.1);
}

TEST_CASE("a stretched joint changes no bit of the vertices that do not weigh it", "[SKIN-12]") {
    const character who = make_mannequin({.detail = 1});
    const mesh& body = who.meshes[0];
    std::vector<glm::mat4> matrices = palette(body, bent_pose(who, 40));
    const auto before = skinned_normals(body.input(), matrices);
    matrices.push_back(glm::scale(glm::mat4(1.0F), {1, 2, 3}));
    CHECK(skinned_normals(body.input(), matrices) == before);
}

}  // namespace
}  // namespace rigcoat::conformance
