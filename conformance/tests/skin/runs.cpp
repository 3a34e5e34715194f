#include <rigcoat/skin.hpp>

#include "tests/skin/run_rig.hpp"

namespace rigcoat::conformance {
namespace {

run_rig draw_linear_rig() {
    return run_rig::drawn(draw(0, 2) == 0 ? run_rig::pose::bent : run_rig::pose::shaped);
}

TEST_CASE("skinning from runs agrees with the plain path at every level", "[SKIN-13]") {
    holds(
        [] {
            run_rig rig = draw_linear_rig();
            if (draw(0, 3) == 0) rig.runs = rig.encoded(true);
            if (draw(0, 3) == 0) {
                // Weights that no encoder writes, whose sums pass 65535.
                const detail::weight_run run =
                    detail::run_at(rig.runs.words, draw<std::size_t>(0, rig.runs.words[0]));
                for (std::size_t at = run.weight_at(0, 0); at < run.end_value(); at += 3)
                    rig.runs.words[at / 2] |= 0xA000U << 16 * (at % 2);
            }
            const skin_options options{static_cast<normal_rule>(draw(0, 3)), draw_level()};
            run_outputs posed(rig.size());
            skin_output out = posed.output();
            if (draw(0, 3) == 0) out.normals = {};
            if (draw(0, 2) == 0) out.tangents = {};
            RC_ASSERT(skin_linear(out, rig.input(), rig.palette, rig.previous, options).ok());
            for (std::size_t i = 0; i < rig.size(); ++i) {
                const skin_vertex rest{rig.positions[i], rig.normals[i], rig.tangents[i]};
                const vertex_weights weights = rig.input().runs[i];
                const skin_vertex plain = *skin_linear_vertex(rest, weights, rig.palette, options);
                RC_ASSERT(glm::distance(posed.positions[i], plain.position) < 3e-6F);
                RC_ASSERT(glm::distance(posed.normals[i], out.normals.empty() ? glm::vec3(7) : plain.normal) <
                          3e-6F);
                RC_ASSERT(glm::distance(posed.tangents[i],
                                        out.tangents.empty() ? glm::vec4(7) : plain.tangent) < 3e-6F);
                RC_ASSERT(glm::distance(posed.previous[i],
                                        skin_linear_vertex(rest, weights, rig.previous)->position) < 3e-6F);
            }
        },
        100);
}

TEST_CASE("a vertex's bits from runs depend on neither its run, its place nor the layout", "[SKIN-13]") {
    holds(
        [] {
            const run_rig rig = draw_linear_rig();
            const skin_options options{.widest = draw_level()};
            check_bits_are_a_vertexs_own(
                rig, [&](const skin_output& out, const skin_input& in, std::size_t /*first*/) {
                    return skin_linear(out, in, rig.palette, rig.previous, options);
                });
        },
        60);
}

TEST_CASE("a head of 12 influences and 713 joints skins within 0.05 mm of float64", "[SKIN-13]") {
    run_rig rig(1, 300, 713, run_rig::pose::shaped, 12, 12);
    // Joints of a face, which part by centimetres, on a head 1.6 m from the origin.
    const glm::mat4 up = glm::translate(glm::mat4(1.0F), {0, 1.6F, 0});
    for (glm::vec3& position : rig.positions) position = position * 0.15F + glm::vec3(up[3]);
    for (glm::mat4& m : rig.palette) {
        m[3] = glm::vec4(glm::vec3(m[3]) * 0.05F, 1);
        m = up * m * glm::inverse(up);
    }
    for (const vector_level level : supported_vector_levels()) {
        std::vector<glm::vec3> posed(rig.size());
        REQUIRE(skin_linear({posed}, rig.input(), rig.palette, {.widest = level}));
        double worst = 0;
        for (std::size_t old = 0; old < rig.size(); ++old) {
            const std::size_t i = rig.runs.remap[old];
            glm::dvec4 sum(0.0);
            for (std::size_t k = 16 * old; k < 16 * old + 16; ++k)
                sum += glm::dmat4(rig.palette[rig.joints[k]]) * glm::dvec4(rig.positions[i], 1) *
                       double{rig.weights[k]};
            worst = std::max(worst, glm::distance(glm::dvec3(sum) / sum.w, glm::dvec3(posed[i])));
        }
        CHECK(worst < 5e-5);
    }
}

TEST_CASE("the last of 65536 joints is reached, and a NaN in another spoils nothing", "[SKIN-13]") {
    const std::vector<std::uint16_t> joints{65535, 1023};
    const std::vector<float> halves{0.5F, 0.5F};
    std::vector<glm::mat4> palette(70000, glm::mat4(NAN));
    palette[65535] = glm::translate(glm::mat4(1.0F), {4, 0, 0});
    palette[1023] = glm::mat4(1.0F);
    for (const std::size_t count : {3U, 21U}) {
        const auto runs = *encode_weight_runs(
            influences<std::uint16_t, float>{{joints.data(), count, 0}, {halves.data(), count, 0}, 2});
        const std::vector<glm::vec3> rest(count, glm::vec3(0, 1, 0));
        run_outputs posed(count);
        REQUIRE(skin_linear({posed.positions, posed.normals},
                            {.positions = rest, .normals = rest, .runs = runs.words}, palette));
        CHECK(glm::distance(posed.positions.back(), {2, 1, 0}) < 1e-4F);
        CHECK(posed.normals.back() == rest.back());
    }
}

TEST_CASE("bad runs are refused by name, and nothing is written", "[SKIN-14][CONV-7]") {
    run_rig rig(3, 9, 40, run_rig::pose::bent);
    run_outputs posed(rig.size());
    const auto skin = [&](const skin_input& in, std::size_t joints = 40) {
        return skin_linear({posed.positions, posed.normals}, in, std::span(rig.palette).first(joints));
    };
    const std::vector<packed_weights> records(rig.size());
    skin_input in = rig.input();
    in.weights = records;
    CHECK_THAT(skin(in).message, says("both records and runs"));
    CHECK(skin_linear_triangle({0, 1, 2}, in, rig.palette).error().code == errc::invalid_option);

    in = rig.input();
    in.runs = in.runs.subview(0, 5);
    CHECK(skin(in).code == errc::size_mismatch);
    for (const std::size_t words : {std::size_t{2}, rig.runs.words.size() - 1}) {
        in.runs = std::span(rig.runs.words).first(words);
        CHECK(skin(in).code == errc::invalid_data);
    }

    const status outside = skin(rig.input(), 20);
    REQUIRE(outside.code == errc::joint_out_of_range);
    CHECK_FALSE(skin_linear_vertex({}, rig.input().runs[outside.index], std::span(rig.palette).first(20)));
    CHECK(skin_linear_vertex({}, vertex_weights{.count = 17}, rig.palette).error().code ==
          errc::invalid_data);
    CHECK((posed == run_outputs(rig.size())));
}

TEST_CASE("a triangle from runs lies where the mesh puts it, and neither allocates", "[SKIN-13][SKIN-14]") {
    const run_rig rig(5, 30, 713, run_rig::pose::bent);
    std::vector<glm::vec3> posed(rig.size());
    const auto last = static_cast<std::uint32_t>(rig.size() - 1);
    float miss = 1;
    const auto allocated = count_allocations([&] {
        const auto corners = skin_linear_triangle({0, 9, last}, rig.input(), rig.palette);
        if (skin_linear({posed}, rig.input(), rig.palette) && corners)
            miss = glm::distance((*corners)[1], posed[9]) + glm::distance((*corners)[2], posed[last]);
    });
    CHECK(miss < 3e-6F);
    CHECK(allocated.calls == 0);
    CHECK(skin_linear_triangle({0, last + 1, 1}, rig.input(), rig.palette).error().code ==
          errc::index_out_of_range);
}

}  // namespace
}  // namespace rigcoat::conformance
