// Mistakes that a first integration makes, and that would otherwise give a wrong picture and no error.
#include <array>
#include <cstdint>
#include <vector>

#include <glm/ext/matrix_transform.hpp>
#include <glm/matrix.hpp>

#include <rigcoat/crowd/planner.hpp>

#include "tests/support/support.hpp"

namespace rigcoat::conformance {
namespace {

template <class Time>
concept plans_at = requires(crowd_planner crowd, crowd_plan plan, Time time) { crowd.plan(plan, time); };
static_assert(plans_at<std::uint64_t> && plans_at<std::int64_t> && plans_at<int>);
static_assert(!plans_at<float> && !plans_at<double>, "seconds must not pass for microseconds");

TEST_CASE("transposed matrices are refused by name", "[CROWD-20]") {
    crowd_planner crowd = *make_crowd_planner({.up = up_axis::y});
    const glm::mat4 turned = glm::rotate(glm::mat4(1), 1.0F, {0, 1, 0});
    const glm::mat4 raised = glm::translate(turned, {0, 1.5F, 0});
    const std::array sound{turned, raised}, transposed{glm::transpose(turned), glm::transpose(raised)};
    const auto refused = [](status outcome, const char* words, std::size_t index) {
        CHECK(outcome.code == errc::invalid_data);
        CHECK_THAT(outcome.message, says(words));
        CHECK(outcome.index == index);
    };

    const std::vector<glm::vec3> positions{{0, 0, 0}, {0, 0, 1}, {1, 0, 0}};
    const std::vector<std::uint32_t> indices{0, 1, 2};
    const std::vector<std::uint16_t> joint{1};
    const crowd_mesh_input hat{.vertices = {.positions = positions}, .indices = indices, .skeleton = joint};
    std::array lods{hat, hat};
    lods[1].inverse_bind = std::span(transposed).last(1);
    refused(crowd.add_mesh(lods).error(), "inverse_bind is transposed", 0);
    CHECK(crowd.add_mesh(lods).error().part == 1);
    lods[1].inverse_bind = std::span(sound).last(1);
    CHECK(crowd.add_mesh(lods));

    refused(crowd.add_avatar(transposed).error(), "joints are transposed", 1);
    const crowd_avatar who = *crowd.add_avatar(sound);
    refused(crowd.set_shape(who, transposed), "joints are transposed", 1);
    refused(crowd.pose(who, transposed), "joints are transposed", 1);
    refused(crowd.pose(who, sound, {.placement = transposed[1]}), "placement is transposed", 0);

    // The bottom row is otherwise ignored: beside a translation, as padding, or as an inverse's rounding.
    std::array odd{transposed[1], raised};
    CHECK(crowd.pose(who, odd));
    odd = {turned, turned};
    odd[0][0].w = odd[0][3].w = 7;
    odd[1][0].w = 1e-7F;
    CHECK(crowd.pose(who, odd));
}

}  // namespace
}  // namespace rigcoat::conformance
