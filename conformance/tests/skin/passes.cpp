#include <string_view>

#include <rigcoat/cor/passes.hpp>

#include "operations/weights/runs_oracle.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance {
namespace {

/// A letter for each binding's buffer, in capitals if the pass writes it. A stand-in is a dash.
std::string spelt(const pass_dispatch<char>& pass) {
    std::string letters;
    for (const auto& [buffer, written, used] : pass.bindings()) {
        CHECK((buffer != 0 && (used || !written)));
        if (used) letters += written ? static_cast<char>(buffer - 'a' + 'A') : buffer;
        if (!used) letters += '-';
    }
    return letters;
}

preskin_constants placed(std::uint32_t batch_count, std::uint32_t streams = preskin_normals) {
    return {batch_count, streams, normal_rule::per_joint, 0, 9, {0, 44}, {12, 44}, {24, 44}, {40, 44}};
}

TEST_CASE("a pre-skin pass binds what its constants ask for, and stand-ins for the rest",
          "[SKIN-10][COR-27]") {
    const preskin_buffers<char> named{'a', 'b', 'c', 'd', 'e', 'f', 'g', 'h'};
    CHECK(spelt(*preskin_pass(named, placed(1, 7))) == "abcdEFGH");
    CHECK(spelt(*preskin_pass(named, placed(1))) == "abcdEF--");
    CHECK(spelt(*cor_preskin_pass<cor_bone>(named, placed(1, 0))) == "abcdE---");
    CHECK(cor_preskin_pass<cor_sheared_bone>(named, placed(1))->name() ==
          std::string_view("cor_preskin_records_sheared"));

    CHECK(preskin_pass(named, {.batch_count = 1}).error().code == errc::invalid_option);
    preskin_constants without_offsets = placed(1);
    without_offsets.rest_offsets = {};
    CHECK(cor_preskin_pass<cor_bone>(named, without_offsets).error().code == errc::invalid_option);
}

TEST_CASE("the pre-skin pass blends normals only if it has seen that no joint is stretched", "[SKIN-12]") {
    const auto rule_for = [](matrix_palette palettes) {
        return static_cast<normal_rule>(preskin_pass<char>({}, placed(1), palettes)->constants()[8]);
    };
    std::vector palettes(300, glm::mat4(3.0F));
    CHECK(rule_for({}) == normal_rule::per_joint);
    CHECK(rule_for(palettes) == normal_rule::blended);
    palettes.back()[1].y *= 1.001F;
    CHECK(rule_for(palettes) == normal_rule::per_joint);
}

TEST_CASE("workgroups cover the items, and stop at the limit along x", "[SKIN-10]") {
    using counts = pass_dispatch<char>::counts;
    CHECK(preskin_pass<char>({}, placed(70000))->workgroups() == counts{65535, 1, 1});
    CHECK(preskin_pass<char>({}, placed(9))->workgroups({32, 1, 1}) == counts{9, 1, 1});
    const pass_dispatch<char> texels("any", {}, 7U, {33, 8, 5}, {16, 8, 1});
    CHECK(texels.workgroups() == counts{3, 1, 5});
    CHECK(texels.workgroups({8, 4, 1}) == counts{5, 2, 5});
    CHECK(texels.constants().size() == 4);
}

TEST_CASE("a pass from runs binds eight buffers, and must be told where its inputs lie",
          "[SKIN-16][COR-29]") {
    const preskin_runs_buffers<char> named{'a', 'b', 'c', 'd', 'e', 'f', 'g', 'h'};
    preskin_runs_constants constants{.batch_count = 1, .streams = 7};
    const auto refusal = [&] {
        return std::string(cor_preskin_runs_pass<cor_bone>(named, constants).error().message);
    };
    for (const auto& [name, stream] : {std::pair{"rest_offsets", &constants.rest_offsets},
                                       std::pair{"rest_positions", &constants.rest_positions},
                                       std::pair{"rest_normals", &constants.rest_normals},
                                       std::pair{"rest_tangents", &constants.rest_tangents}}) {
        CHECK_THAT(refusal(), says(name));
        *stream = {2, 16};
        CHECK_THAT(refusal(), says(name));
        *stream = {4, 16};
    }
    CHECK_THAT(refusal(), says("previous_palettes_start"));
    constants.previous_palettes_start = 0;
    CHECK(spelt(*cor_preskin_runs_pass<cor_bone>(named, constants)) == "abcdEFGH");
    CHECK(preskin_runs_pass(named, constants)->workgroups()[0] == 2);
    constants.streams = preskin_normals;
    const std::vector rigid(3, glm::mat4(1.0F));
    const auto pass = *preskin_runs_pass(named, constants, rigid);
    CHECK(spelt(pass) == "abcdEF--");
    CHECK(static_cast<normal_rule>(pass.constants()[8]) == normal_rule::blended);
}

TEST_CASE("run batches are the specification's words, and a bad mesh is named", "[SKIN-15]") {
    using weights_oracle::slots;
    const auto words = weights_oracle::write_runs(
        {{false, std::vector(35, slots{{5, 1}, {300, 65534}})}, {true, std::vector(3, slots{{7, 65535}})}});
    std::vector<worn_runs> worn{{}, {weight_runs(words).subview(2, 36), 100, 1, 2, 3}};
    std::vector<run_batch> batches(run_batch_count(worn));
    REQUIRE(write_run_batches(batches, worn));
    std::vector<std::uint32_t> expected{1, 2, 36, 3, 0, 0, 2, 0};
    while (expected.size() < 36) expected.insert(expected.end(), {0, 1});
    expected.insert(expected.end(), {218, 35 << 5 | 1, 5 | 300 << 16, 0, 254 - 33, 3 << 5 | 16, 251 - 33, 0});
    expected.resize(96);
    CHECK(from_bytes<std::uint32_t>(to_bytes(batches)) == expected);

    const auto refuses = [&](const worn_runs& mesh, errc code) {
        worn[1] = mesh;
        const status done = write_run_batches(batches, worn);
        return done.code == code && done.part == 1 &&
               from_bytes<std::uint32_t>(to_bytes(batches)) == expected;
    };
    CHECK(refuses({.runs = words, .palette_size = 300}, errc::joint_out_of_range));
    CHECK(refuses({.runs = words, .first_word = 1U << 30}, errc::out_of_range));
    CHECK(refuses({.runs = words, .first_output = 1U << 28}, errc::out_of_range));
    CHECK(write_run_batches({}, std::vector<worn_runs>{{words}}).code == errc::size_mismatch);
    CHECK(refuses({.runs = std::span(words).first(9)}, errc::invalid_data));
    CHECK(run_batch_count(worn) == 0);
}

}  // namespace
}  // namespace rigcoat::conformance
