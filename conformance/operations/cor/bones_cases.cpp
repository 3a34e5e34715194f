#include <limits>

#include "characters/pose.hpp"
#include "operations/cor/cor.hpp"
#include "operations/sweep.hpp"

namespace rigcoat::conformance::cor {
namespace {

/// Rotations whose quaternions have two components so small that their product is lost in a float's rounding.
std::vector<glm::dmat4> nearly_half_turns() {
    generator random(306);
    std::vector<glm::dmat4> matrices;
    for (int n = 0; n < 24; ++n) {
        const glm::dvec4 q{random.real(-2e-4, 2e-4), random.real(0.2, 1), random.real(-1, 1),
                           random.real(4e-5, 1e-4)};
        const glm::dmat3 turn = rotation_matrix(q / std::sqrt(glm::dot(q, q)));
        matrices.emplace_back(turn * glm::dmat3(1.3, 0, 0, 0, 0.9, 0, 0, 0, 1.1));
    }
    return matrices;
}

}  // namespace

std::vector<test_case> bone_cases(bool sheared) {
    const auto diagonal = [](double x, double y, double z) { return glm::dmat3(x, 0, 0, 0, y, 0, 0, 0, z); };
    generator random(303);
    // Eleven of each, so that a port's vector loop and its remainder both run.
    const auto turned = [&](const std::vector<glm::dmat3>& stretches) {
        std::vector<matrix_rows> palette;
        for (std::size_t i = 0; i < 11; ++i) {
            glm::dmat4 m(rotation_matrix(any_rotation(random)) * stretches[i % stretches.size()]);
            m[3] = {random.real(-2, 2), random.real(-2, 2), random.real(-2, 2), 1};
            palette.push_back(stored_transform(m));
        }
        return buffers{{"palette", palette}};
    };
    const auto given = [](const std::vector<glm::dmat4>& matrices) {
        std::vector<matrix_rows> palette;
        for (const glm::dmat4& m : matrices) palette.push_back(stored_transform(m));
        return buffers{{"palette", palette}};
    };
    const auto by_hand = [&](const exact_bone& bone) {
        return buffers{{"bones", stored_bones({bone}, sheared)}};
    };
    const std::string layout = sheared ? "COR-16" : "COR-15";
    const glm::dmat3 identity(1.0), shear(1, 0, 0, 0.4, 1.2, 0, -0.2, 0.1, 0.8);
    glm::dmat4 broken(1.0), far_away(1.0);
    broken[1].z = std::numeric_limits<double>::quiet_NaN();
    far_away[3].x = std::numeric_limits<double>::infinity();
    // The third column leans towards the first, until the determinant of N is `volume`.
    const auto leaning = [](double volume) { return glm::dmat3(1, 0, 0, 0, 1, 0, 1, 0, volume); };
    const auto skewed = [](double skew) {
        std::vector<glm::dmat4> each(6, glm::dmat4(4.0));
        for (int n = 0; n < 6; ++n)
            each[static_cast<std::size_t>(n)][n % 3][(n + 1) % 3] = n < 3 ? 4 * skew : -4 * skew;
        return each;
    };
    std::vector<glm::dmat4> about_a_half_turn, spoiled(12, glm::dmat4(2.0)), many(257, glm::dmat4(1.0));
    for (const double w : {3e-5, -3e-5}) {
        for (const glm::dvec3 axis :
             {glm::dvec3(0.8, -0.48, 0.36), glm::dvec3(0.36, 0.8, -0.48), glm::dvec3(0, 0, 1)})
            about_a_half_turn.emplace_back(rotation_matrix({axis, w}));
    }
    for (int n = 0; n < 12; ++n)
        spoiled[static_cast<std::size_t>(n)][n % 4][n / 4] = n % 2 == 0 ? broken[1].z : -far_away[3].x;
    many.resize(2 * 257, broken);
    return {
        // A third of a turn about (1, 1, 1) takes x to y, y to z and z to x.
        {"third-turn",
         {layout, "COR-18", "CONV-5"},
         given({glm::dmat4(0, 2, 0, 0, 0, 0, 3, 0, 4, 0, 0, 0, 5, 6, 7, 1)}),
         by_hand({{0.5, 0.5, 0.5, 0.5}, diagonal(2, 3, 4), {5, 6, 7}})},
        {"mirror-goes-to-z",
         {"COR-18", "COR-17"},
         given({glm::dmat4(0, -1, 0, 0, 0, 0, -1, 0, -1, 0, 0, 0, 0, 0, 0, 1) *
                glm::dmat4(diagonal(-1, -1, 1))}),
         by_hand({{0.5, 0.5, 0.5, 0.5}, diagonal(1, 1, -1)})},
        {"rotations", {"COR-18"}, turned({identity})},
        {"nearly-half-turns", {"COR-18"}, given(nearly_half_turns())},
        {"half-turns",
         {"COR-18"},
         given({diagonal(1, -1, -1), diagonal(-1, 1, -1), diagonal(-1, -1, 1),
                glm::dmat3(0, -1, 0, -1, 0, 0, 0, 0, -1), rotation_matrix({0.36, -0.48, 0.8, 0})})},
        {"scales", {"COR-18"}, turned({identity * 100.0, identity * 1e-4, diagonal(1.5, 0.5, 1)})},
        {"mirrors",
         {"COR-18", "COR-17"},
         turned({diagonal(-1, 1, 1), diagonal(2, -1, 3), diagonal(-1, -1, -1)})},
        {"shears",
         {sheared ? "COR-18" : "COR-20"},
         turned({identity, identity, shear, shear * diagonal(-1, 1, 1)})},
        {"slight-shears",
         {"COR-20", "COR-18"},
         turned({glm::dmat3(1, 0, 0, 5e-5, 1, 0, 0, 0, 1), glm::dmat3(1, 0, 0, 0, 1, 0, 0, 3e-4, 1),
                 glm::dmat3(1, 0, 0, 0, 1, 0, 8e-4, 0, 1), glm::dmat3(1, 0, 0, 1.2e-3, 1, 0, 0, 0, 1)})},
        {"zero-scale", {"COR-19", "COR-17"}, turned({glm::dmat3(0.0), identity * 1e-12, identity})},
        {"flattened",
         {"COR-19"},
         turned({diagonal(0, 1, 2), diagonal(2, 0, -1), diagonal(1, 1, 0), diagonal(0, 3, 0)})},
        {"columns-in-one-plane",
         {"COR-19", "COR-20"},
         given({glm::dmat3(1, 0, 0, 0, 1, 0, 1, 1, 0), glm::dmat3(-1, 2, 0, -2, 4, 0, 1, -2, 0)})},
        {"not-finite", {"COR-20"}, given({glm::dmat4(2.0), broken, glm::dmat4(1.0), far_away})},
        // A bind-shape matrix under a slider: sheared, and up to 400 times as long as it is thin.
        {"thin-and-sheared",
         {sheared ? "COR-18" : "COR-20"},
         turned({shear * diagonal(1.7, 0.3, 1.1), shear * diagonal(2, 0.05, -1),
                 shear * diagonal(2, 0.005, 0.01), shear * diagonal(2, 1, 0.005)})},
        {"empty", {layout}, given({})},
        // A column of 2⁻²⁹ counts, and one of 2⁻³¹ is zero.
        {"short-columns-are-kept",
         {"COR-19", "COR-18"},
         turned({identity * 0x1p-29, diagonal(1e-5, 2e-5, -1e-5), diagonal(0x1p-29, 0x1p-27, 0x1p-28)})},
        {"shorter-columns-are-zero",
         {"COR-19"},
         turned({identity * 0x1p-31, diagonal(0x1p-31, 0x1p-28, 0x1p-28),
                 diagonal(0x1p-28, 0x1p-28, -0x1p-31)})},
        {"one-thin-axis",
         {"COR-19", "COR-18"},
         turned({diagonal(2e-5, 1, 1), diagonal(1, -2e-5, 1), diagonal(1, 1, 2e-5)})},
        {"nearly-flat", {"COR-19", "COR-18"}, given({leaning(0x1p-14), leaning(0x1p-17), leaning(-0x1p-17)})},
        {"just-flat", {"COR-19"}, given({leaning(0x1p-21), leaning(-0x1p-21)})},
        {"flat-by-the-sign-of-m00",
         {"COR-19"},
         given({diagonal(0, 1, 1), diagonal(1e-20, 1, 0), diagonal(-1e-20, 1, 0), diagonal(1, -1, 0)})},
        {"large-scales", {"COR-18"}, turned({identity * 1e9, diagonal(1e6, -2e6, 3e6)})},
        {"either-side-of-a-half-turn", {"COR-18"}, given(about_a_half_turn)},
        {"skews-just-held", {"COR-20"}, given(skewed(0x1.f8p-11))},
        {"skews-just-lost", {"COR-20"}, given(skewed(0x1.04p-10))},
        {"each-element-not-finite", {"COR-20"}, given(spoiled)},
        {"nearly-plain", {"COR-18", "COR-20"}, {{"palette", sweeps::nearly_plain_placements()}}, {}, true},
        {"lost-past-8-bits", {"COR-20"}, given(many), {}, true},
    };
}

std::vector<test_case> bone_model_cases(const character& who) {
    std::vector<test_case> cases;
    for (const named_pose& posed : sample_poses(who, 3)) {
        std::vector<matrix_rows> matrices;
        for (const mesh& part : who.meshes) {
            for (const glm::dmat4& m : exact_palette(part, posed.nodes)) {
                const double skew = skew_of(m);
                if (skew < 0x1p-11 || skew > 0x1p-9) matrices.push_back(stored_transform(m));
            }
        }
        cases.push_back({"pose-" + std::to_string(cases.size()), {"COR-18"}, {{"palette", matrices}}});
    }
    return cases;
}

}  // namespace rigcoat::conformance::cor
