#include <glm/gtc/matrix_transform.hpp>

#include "characters/assemble.hpp"
#include "characters/mannequin.hpp"
#include "tests/characters/shapes.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance::testing {
namespace {

character small_figure() {
    return make_mannequin({.detail = 1});
}

/// Stores a mesh in another space, as a quantiser or an exporter does, without changing how it is posed.
void store_in(mesh& part, const glm::dmat4& space) {
    for (glm::vec3& position : part.positions) position = glm::vec3(space * glm::dvec4(position, 1));
    for (glm::dmat4& matrix : part.inverse_bind) matrix *= glm::inverse(space);
    part.skin = -1;
}

character only_mesh(character who, std::size_t kept) {
    who.meshes = {mesh(who.meshes[kept])};
    return who;
}

TEST_CASE("the bind shape stands upright and whole, whatever the node pose and the stored spaces", "[pose]") {
    character who = small_figure();
    const point_list standing = posed_points(who, node_pose(who));
    if (GENERATE(false, true)) {
        for (node& joint : std::span(who.nodes).subspan(1, find_node(who, "toes_right"))) {
            joint.rotation = glm::angleAxis(0.4, glm::normalize(glm::dvec3(1, 2, 3)));
        }
    }
    SECTION("as made") {}
    SECTION("shaped by sliders") {
        who.nodes[find_node(who, "hips")].scale = {2.4, 1.2, 1.5};
        who.nodes[find_node(who, "spine")].scale = {0.5, 0.9, 1.1};
    }
    SECTION("Z-up, each mesh in a box of its own") {
        const glm::dmat4 z_up = glm::rotate(glm::dmat4(1.0), glm::radians(90.0), glm::dvec3(1, 0, 0));
        for (std::size_t n = 0; n < 4; ++n) {
            const auto size = static_cast<double>(n + 1);
            store_in(who.meshes[n],
                     glm::translate(glm::scale(z_up, glm::dvec3(100 * size, 7, size)), glm::dvec3(size)));
        }
    }
    CHECK(furthest_apart(bind_points(who), standing) < 1e-5);
    CHECK(furthest_apart(posed_points(who, bind_pose(who)), standing) < 1e-5);
    set_scale(who, 2);
    CHECK(box_round(bind_points(who))[1].y == Approx(2 * box_round(standing)[1].y));
}

TEST_CASE("rotations take the short way at an even pace", "[pose]") {
    character who;
    who.nodes.resize(1);
    const double half = std::sqrt(0.5);
    const clip motion{"turn",
                      1,
                      {{0,
                        channel::target::rotation,
                        channel::interpolation::linear,
                        {0, 1},
                        {{0, 0, 0, 1}, {0, 0, -half, -half}}}}};
    CHECK(clip_pose(who, motion, 1.0 / 3)[0][0].y == Approx(0.5));
    CHECK(clip_pose(who, motion, 9)[0][0].y == Approx(1));
}

TEST_CASE("poses are spread over the clips, or are bends if there are none", "[pose]") {
    character who = small_figure();
    std::vector<std::string> labels;
    for (const named_pose& sample : sample_poses(who, 4)) labels.push_back(sample.label);
    CHECK(labels ==
          std::vector<std::string>{"idle at 0.60 s", "idle at 2.60 s", "walk at 0.33 s", "run at 0.21 s"});
    CHECK(sample_poses(who, 0).empty());

    who.clips.clear();
    const pose bent = sample_poses(who, 2).at(0).nodes;
    const auto degrees_between = [&](const char* a, const char* b) {
        return glm::degrees(
            glm::angle(glm::quat_cast(glm::inverse(bent[find_node(who, a)]) * bent[find_node(who, b)])));
    };
    CHECK(degrees_between("thigh_left", "shin_left") == Approx(30));
    CHECK(degrees_between("root", "hips") == 0);
}

TEST_CASE("a mistyped name lists the ones that exist", "[pose][assemble]") {
    character who = small_figure();
    CHECK_THROWS_WITH(find_clip(who, "wlak"),
                      R"(there is no clip named "wlak"; the model has "idle", "walk", "run")");
    CHECK_THROWS_WITH(attach(who, who, {.joint = "Head"}), says(R"("neck", "head")"));
    CHECK_THROWS_WITH(hide(who, {"hat", "cap*"}), says(R"("cap*"; the model has "body", "head")"));
    CHECK(who.meshes.size() == 5);
}

TEST_CASE("meshes are hidden by pattern", "[assemble]") {
    const auto left_after = [](const std::vector<std::string>& patterns) {
        character who = small_figure();
        hide(who, patterns);
        std::string names;
        for (const mesh& part : who.meshes) names += part.name + ' ';
        return names;
    };
    CHECK(left_after({"hat"}) == "body head hand_left hand_right ");
    CHECK(left_after({"hand_*", "*_left"}) == "body head hat ");
    CHECK(left_after({"h*a*t"}) == "body head ");
    CHECK_THROWS_WITH(left_after({"ha*at"}), says("no mesh named"));
    CHECK_THROWS_WITH(left_after({"*d*"}), says("no skinned mesh is left"));
}

TEST_CASE("parts from other files move as if they had been in one", "[assemble]") {
    const character whole = small_figure();
    character who = only_mesh(whole, 0);
    for (std::size_t n = 1; n < 4; ++n) {
        character part = whole;
        part.meshes = {whole.meshes[n]};
        if (n == 1) {  // exported with joints in centimetres and with other axes
            const glm::dmat4 frame =
                glm::rotate(glm::scale(glm::dmat4(1.0), glm::dvec3(0.01)), 1.0, glm::dvec3(0, 0, 1));
            for (node& joint : part.nodes) {
                joint.matrix = (joint.parent < 0 ? glm::dmat4(1.0) : glm::inverse(frame)) *
                               glm::translate(glm::dmat4(1.0), joint.translation) * frame;
                joint.translation = glm::dvec3(0.0);
            }
            for (glm::dmat4& matrix : part.meshes[0].inverse_bind) matrix = glm::inverse(frame) * matrix;
        }
        if (n == 3) part.meshes.push_back(whole.meshes[4]);
        add_part(who, part);
    }
    CHECK(furthest_apart(posed_points(who, clip_pose(who, who.clips[2], 0.1)),
                         posed_points(whole, clip_pose(whole, whole.clips[2], 0.1))) < 1e-9);
    CHECK(furthest_apart(bind_points(who), bind_points(whole)) < 1e-9);
}

TEST_CASE("a part's own joints hang from the shared ones, and it must share one", "[assemble]") {
    const character whole = small_figure();
    character who = only_mesh(whole, 0);
    character glove = only_mesh(whole, 2);
    glove.nodes[find_node(glove, "index1_left")].name = "claw";
    add_part(who, glove);
    CHECK(who.nodes[find_node(who, "claw")].parent == static_cast<int>(find_node(who, "hand_left")));
    CHECK(who.meshes[1].node >= whole.nodes.size());
    CHECK(furthest_apart(exact_positions(who.meshes[1], node_pose(who)), bind_points(glove)) < 1e-9);

    for (node& joint : glove.nodes) joint.name = "rig:" + joint.name;
    who.nodes[0].name = glove.nodes[0].name = "Armature";
    CHECK_THROWS_WITH(add_part(who, glove), says("is in the avatar: \"rig:") && says("\"hips\""));
    CHECK(who.meshes.size() == 2);
}

TEST_CASE("a prop is placed in metres and the avatar's axes, and then follows its joint", "[assemble]") {
    character prop = only_mesh(small_figure(), 4);
    prop.nodes[prop.meshes[0].node] = {.name = "pointer"};
    prop.meshes[0].positions[0] = {10, 0, 0};

    character who = small_figure();
    set_scale(who, 2);
    const std::size_t head = find_node(who, "head");
    who.nodes[head].rotation = glm::angleAxis(1.0, glm::dvec3(0, 1, 0));
    attach(who, prop, {"head", {0, 0.5, 0}, {0, 90, 90}, 0.1});
    const auto tip = [&] { return exact_positions(who.meshes.back(), node_pose(who))[0]; };
    CHECK(glm::distance(tip(), glm::dvec3(0, 3.74, -1.01)) < 1e-9);
    who.nodes[head].rotation *= glm::angleAxis(glm::radians(90.0), glm::dvec3(0, 1, 0));
    CHECK(glm::distance(tip(), glm::dvec3(-1, 3.74, -0.01)) < 1e-9);

    CHECK_THROWS_WITH(set_scale(who, GENERATE(0.0, -1.0, std::nan(""))), says("scale"));
}

}  // namespace
}  // namespace rigcoat::conformance::testing
