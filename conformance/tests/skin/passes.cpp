#include <string_view>

#include <rigcoat/cor/passes.hpp>

#include "tests/support/support.hpp"

namespace rigcoat::conformance {
namespace {

/// A letter for each binding's buffer, in capitals if the pass writes it.
std::string spelt(const pass_dispatch<char>& pass) {
    std::string letters;
    for (const auto& [buffer, written] : pass.bindings())
        letters += written ? static_cast<char>(buffer - 'a' + 'A') : buffer;
    return letters;
}

TEST_CASE("a pre-skin pass binds what its constants ask for, and stand-ins for the rest",
          "[SKIN-10][COR-27]") {
    const preskin_buffers<char> named{'a', 'b', 'c', 'd', 'e', 'f', 'g', 'h', 'i', 'j', 'k'};
    CHECK(spelt(preskin_pass(named, {.batch_count = 1, .streams = 7})) == "abcdeFGHIjk");
    CHECK(spelt(preskin_pass(named, {.batch_count = 1})) == "abcdcFGffjj");
    CHECK(spelt(cor_preskin_pass<cor_bone>(named, 'l', {.batch_count = 1, .streams = 0})) == "abcccFfffjjl");
    CHECK(cor_preskin_pass<cor_sheared_bone>(named, 'l', {}).name() ==
          std::string_view("cor_preskin_sheared"));
}

TEST_CASE("the pre-skin pass blends normals only if it has seen that no joint is stretched", "[SKIN-12]") {
    const auto rule_for = [](matrix_palette palettes) {
        return static_cast<normal_rule>(preskin_pass<char>({}, {}, palettes).constants()[8]);
    };
    std::vector palettes(300, glm::mat4(3.0F));
    CHECK(rule_for({}) == normal_rule::per_joint);
    CHECK(rule_for(palettes) == normal_rule::blended);
    palettes.back()[1].y *= 1.001F;
    CHECK(rule_for(palettes) == normal_rule::per_joint);
}

TEST_CASE("workgroups cover the items, and stop at the limit along x", "[SKIN-10]") {
    using counts = pass_dispatch<char>::counts;
    CHECK(preskin_pass<char>({}, {.batch_count = 70000}).workgroups() == counts{65535, 1, 1});
    CHECK(preskin_pass<char>({}, {.batch_count = 9}).workgroups({32, 1, 1}) == counts{9, 1, 1});
    const pass_dispatch<char> texels("any", {}, 7U, {33, 8, 5}, {16, 8, 1});
    CHECK(texels.workgroups() == counts{3, 1, 5});
    CHECK(texels.workgroups({8, 4, 1}) == counts{5, 2, 5});
    CHECK(texels.constants().size() == 4);
}

}  // namespace
}  // namespace rigcoat::conformance
