// What the planner refuses, what it shares, and what it spends.
#include <future>
#include <limits>

#include <rigcoat/crowd/cor.hpp>

#include "characters/mannequin.hpp"
#include "tests/crowd/troupe.hpp"

namespace rigcoat::conformance {
namespace {

void check_refused(status outcome, errc code, const std::string& words, std::size_t index = no_index) {
    CHECK(outcome.code == code);
    CHECK_THAT(outcome.message, says(words));
    if (index != no_index) CHECK(outcome.index == index);
}

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

TEST_CASE("a planner names the option that it cannot take", "[CROWD-20]") {
    const auto refused = [](const crowd_options& options, const char* words) {
        check_refused(make_crowd_planner(options).error(), errc::invalid_option, words);
    };
    refused({.up = up_axis{2}}, "up");
    refused({.up = up_axis::y, .budget_bytes = 100}, "budget_bytes");
    refused({.up = up_axis::y, .max_buffer_bytes = 0}, "max_buffer_bytes");
    refused({.up = up_axis::y, .normals = normal_rule{3}}, "normals");
    refused({.up = up_axis::y, .seams = {.max_distance_m = 1}}, "max_distance_m");
}

TEST_CASE("a mesh with a fault is refused, with its LOD and the place", "[CROWD-20]") {
    troupe play;
    const mesh& part = troupe_body().meshes[1];
    const crowd_mesh_source source(troupe_body(), part);
    const crowd_mesh_input sound = source.input();
    crowd_mesh_input bad = sound;
    const auto refused = [&](errc code, const char* words, std::size_t index = no_index) {
        const std::array lods{sound, std::exchange(bad, sound)};
        const status outcome = play.crowd.add_mesh(lods).error();
        check_refused(outcome, code, words, index);
        CHECK(outcome.part == 1);
    };
    check_refused(play.crowd.add_mesh(std::span<const crowd_mesh_input>()).error(), errc::size_mismatch,
                  "LOD");

    bad.vertices.positions = sound.vertices.positions.subview(0, 5);
    refused(errc::size_mismatch, "positions", 5);
    bad.vertices.normals = sound.vertices.normals.subview(0, 6);
    refused(errc::size_mismatch, "normal", 6);
    std::vector<glm::vec3> positions = part.positions;
    positions[7].z = not_a_number;
    bad.vertices.positions = positions;
    refused(errc::not_finite, "position", 7);
    std::vector<glm::vec4> tangents(positions.size(), glm::vec4(1));
    tangents[8].w = not_a_number;
    bad.vertices.tangents = tangents;
    refused(errc::not_finite, "tangent", 8);

    bad.indices = {};
    refused(errc::truncated, "no indices");
    bad.indices = sound.indices.first(4);
    refused(errc::truncated, "inside a triangle", 3);
    const std::vector<std::uint16_t> past{0, 1, static_cast<std::uint16_t>(positions.size())};
    bad.indices = {};
    bad.indices16 = past;
    refused(errc::index_out_of_range, "past the vertices", 2);

    bad.inverse_bind = {};
    refused(errc::invalid_option, "inverse_bind");
    bad.inverse_bind = sound.inverse_bind.first(1);
    refused(errc::size_mismatch, "inverse_bind");
    bad.skeleton = sound.skeleton.first(1);
    bad.inverse_bind = {};
    refused(errc::joint_out_of_range, "joint");
    const std::vector<glm::mat4> spoilt(sound.skeleton.size(), glm::mat4(not_a_number));
    bad.inverse_bind = spoilt;
    refused(errc::not_finite, "inverse bind");
    bad.vertices.weights = {};
    refused(errc::invalid_option, "needs weights");
    bad.offsets = std::as_bytes(sound.indices.first(2));
    refused(errc::size_mismatch, "offsets", 2);
    bad.placement = spoilt[0];
    refused(errc::not_finite, "placement");

    std::vector<std::uint32_t> words = encode_weight_runs(part.weights, {.keep_order = true})->words;
    bad.vertices.runs = words;
    refused(errc::invalid_option, "both");
    words.push_back(0);
    bad.vertices.weights = {};
    bad.vertices.runs = words;
    refused(errc::invalid_data, "end with the words");
    bad.vertices = {.positions = sound.vertices.positions.subview(0, 3),
                    .runs = weight_runs(words).subview(0, 3)};
    bad.indices = {};
    const std::vector<std::uint16_t> triangle{0, 1, 2};
    bad.indices16 = triangle;
    refused(errc::invalid_option, "subview");
}

TEST_CASE("a stale handle is refused, even once its index is used again", "[CROWD-20]") {
    troupe play;
    crowd_planner& crowd = play.crowd;
    const crowd_avatar gone = play.join();
    check_refused(crowd.remove_mesh(play.outfit[0]), errc::invalid_option, "still wears");
    REQUIRE(crowd.remove_avatar(gone));
    const crowd_mesh removed = play.outfit.back(), worn = play.outfit[0];
    REQUIRE(crowd.remove_mesh(removed));
    play.outfit.back() =
        *crowd.add_mesh(crowd_mesh_source(troupe_body(), troupe_body().meshes.back()).input());
    const crowd_avatar heir = play.join();
    REQUIRE(heir.index == gone.index);
    REQUIRE(play.outfit.back().index == removed.index);

    for (const crowd_avatar who : {gone, crowd_avatar{}, crowd_avatar{99, 1}}) {
        for (const status outcome :
             {crowd.pose(who, walking(0)), crowd.set_shape(who, walking(0)), crowd.dress(who, {}),
              crowd.set_lod(who, 1), crowd.set_lod(who, worn, 1), crowd.set_hidden(who, worn, true),
              crowd.set_rest(who, worn, {}), crowd.remove_avatar(who)})
            check_refused(outcome, errc::index_out_of_range, "avatar handle is stale", who.index);
        CHECK(play.frame().find(who) == nullptr);
    }
    for (const status outcome : {crowd.dress(heir, {&removed, 1}), crowd.set_hidden(heir, removed, true),
                                 crowd.remove_mesh(removed)})
        check_refused(outcome, errc::index_out_of_range, "mesh handle is stale", removed.index);
    CHECK(play.frame().find(heir)->draws.size() == play.outfit.size());
}

TEST_CASE("joints and outfits that do not suit an avatar are refused", "[CROWD-20]") {
    troupe play;
    crowd_planner& crowd = play.crowd;
    const crowd_avatar who = play.join();
    play.run_jobs();
    play.frame();
    play.frame();
    std::vector<glm::mat4> joints = walking(0.1);
    check_refused(crowd.pose(who, std::span(joints).first(3)), errc::size_mismatch, "joint count", 3);
    check_refused(crowd.set_shape(who, std::span(joints).first(3)), errc::size_mismatch, "joint count", 3);
    check_refused(crowd.pose(who, joints, {.placement = glm::mat4(not_a_number)}), errc::not_finite,
                  "placement");
    check_refused(crowd.add_avatar({}).error(), errc::out_of_range, "joints");
    check_refused(crowd.add_avatar(std::span(joints).first(2), play.outfit).error(), errc::joint_out_of_range,
                  "does not have");

    const std::array twice{play.outfit[0], play.outfit[1], play.outfit[0]};
    check_refused(crowd.dress(who, twice), errc::invalid_option, "twice");
    CHECK(crowd.dress(who, twice).part == 2);
    const crowd_mesh_source source(troupe_body(), troupe_body().meshes[1]);
    crowd_mesh_input unmapped = source.input();
    unmapped.skeleton = {};
    const crowd_mesh stranger = *crowd.add_mesh(unmapped);
    check_refused(crowd.dress(who, {&stranger, 1}), errc::size_mismatch, "without a skeleton");
    check_refused(crowd.set_hidden(who, stranger, true), errc::invalid_option, "does not wear");

    check_refused(crowd.set_rest(who, play.outfit[0], {.lod = 1}), errc::index_out_of_range, "LOD");
    check_refused(crowd.set_rest(who, play.outfit[0], {.positions = troupe_body().meshes[1].positions}),
                  errc::size_mismatch, "position");
    joints[4][3].y = std::numeric_limits<float>::infinity();
    check_refused(crowd.pose(who, joints), errc::not_finite, "joint", 4);
    CHECK_FALSE(play.frame().bodies[0].moved);

    joints = walking(0.1);
    joints[4][3].w = not_a_number;  // CONV-4 ignores the bottom row
    CHECK(crowd.pose(who, joints));

    crowd_mesh_input plain = source.input();
    const auto tangents = std::exchange(plain.vertices.tangents, {});
    const crowd_mesh worn = *crowd.add_mesh(plain);
    REQUIRE(crowd.dress(who, {&worn, 1}));
    check_refused(crowd.set_rest(who, worn, {.tangents = tangents}), errc::invalid_option,
                  "without tangents");
}

TEST_CASE("only the avatars that move are skinned and welded", "[CROWD-16]") {
    troupe play;
    const std::array avatars{play.join(), play.join(), play.join()};
    play.run_jobs();
    for (const crowd_avatar who : avatars) REQUIRE(play.crowd.pose(who, walking(0)));
    play.frame();
    const std::uint32_t batches = play.work("preskin_runs");
    CHECK(play.work("weld_crowd") == 3);

    for (const crowd_avatar who : avatars)
        REQUIRE(play.crowd.pose(who, walking(who == avatars[1] ? 0.1 : 0)));
    const crowd_plan& plan = play.frame();
    CHECK(play.work("preskin_runs") == batches / 3);
    CHECK(play.work("weld_crowd") == 1);
    for (const crowd_body& body : plan.bodies) {
        CHECK(body.moved == (body.avatar == avatars[1]));
        CHECK_FALSE(body.redrawn);
    }

    // Saying again what is so changes nothing, and nor does a new place.
    play.frame();
    const auto& own = troupe_body().meshes[0].positions;
    REQUIRE(play.crowd.set_rest(avatars[2], play.outfit[0], {.positions = own}));
    play.frame();
    REQUIRE(play.crowd.set_rest(avatars[2], play.outfit[0], {.positions = own}));
    REQUIRE(play.crowd.pose(avatars[1], walking(0.1), {.placement = glm::mat4(2)}));
    REQUIRE(play.crowd.dress(avatars[0], play.outfit));
    REQUIRE(play.crowd.set_lod(avatars[0], 7));
    REQUIRE(play.crowd.set_hidden(avatars[0], play.outfit[0], false));
    REQUIRE(play.crowd.set_shape(avatars[0], crowd_joints(node_pose(troupe_body()))));
    CHECK(play.frame().commands.empty());
    CHECK(plan.bodies[1].previous_placement == glm::mat4(1));
    CHECK(play.frame().bodies[1].previous_placement == glm::mat4(2));
}

TEST_CASE("avatars share the jobs of an outfit, in whatever order they list it", "[CROWD-17]") {
    troupe play({.up = up_axis::y, .skinning = cor_skinning});
    const crowd_avatar first = play.join();
    std::ranges::reverse(play.outfit);
    const crowd_avatar second = play.join();
    CHECK_FALSE(play.frame().bodies[0].settled);
    CHECK(play.work("weld_crowd") == 0);
    CHECK(play.run_jobs() == 2);
    play.join();
    for (const crowd_body& body : play.frame().bodies) CHECK(body.settled);
    CHECK(play.work("weld_crowd") == 3);
    CHECK(play.run_jobs() == 0);

    // A slider that is dragged asks only for where it ends, and centres do not depend on it.
    for (const double seconds : {0.01, 0.02, 0.03}) {
        REQUIRE(play.crowd.set_shape(first, walking(seconds)));
        CHECK_FALSE(play.frame().bodies[0].settled);
        CHECK(play.work("weld_crowd") != 0);
    }
    CHECK(play.run_jobs() == 1);

    const character hatted = make_mannequin();
    const auto hat = std::ranges::find(hatted.meshes, "hat", &mesh::name);
    const crowd_mesh_source source(hatted, *hat);
    crowd_mesh_input input = source.input();
    const std::uint16_t joint = 3;
    input.skeleton = {&joint, 1};
    play.outfit.push_back(*play.crowd.add_mesh(input));
    REQUIRE(play.crowd.dress(second, play.outfit));
    CHECK(play.run_jobs() == 0);
    CHECK(play.frame().find(second)->settled);
}

TEST_CASE("a job may be dropped, copied, and run after its planner has gone", "[CROWD-17]") {
    auto play = std::make_unique<troupe>();
    play->join();
    CHECK(play->crowd.take_job());
    CHECK_FALSE(play->crowd.take_job());
    play->frame();
    const crowd_job job = play->crowd.take_job();
    REQUIRE(job);
    play->frame();
    CHECK_FALSE(play->crowd.take_job());
    CHECK(crowd_job().run());

    const bool outlives = GENERATE(false, true);
    auto one = std::async(std::launch::async, [job] { return job.run(); });
    auto other = std::async(std::launch::async, [job] { return job.run(); });
    play->frame();
    if (outlives) play.reset();
    CHECK(one.get());
    CHECK(other.get());
    if (!outlives) CHECK(play->frame().bodies[0].settled);
}

TEST_CASE("a job that fails names the mesh, and is not asked for again", "[CROWD-17]") {
    troupe play;
    std::vector<glm::mat4> far_away = walking(0);
    for (glm::mat4& joint : far_away) joint[3].x += 5000;
    REQUIRE(play.crowd.add_avatar(far_away, std::span(play.outfit).subspan(2)));
    const status outcome = play.crowd.take_job().run();
    check_refused(outcome, errc::out_of_range, "1024 m");
    CHECK(outcome.part == play.outfit[2].index);
    CHECK(play.frame().bodies[0].draws.size() == play.outfit.size() - 2);
    CHECK(play.run_jobs() == 0);
}

TEST_CASE("what is left out has no buffer, dispatch or job", "[CROWD-18]") {
    troupe all, bare({.up = up_axis::z, .motion_vectors = false, .weld = false});
    for (troupe* play : {&all, &bare}) {
        play->join();
        CHECK(play->run_jobs() == (play == &all ? 1 : 0));
        CHECK((play->frame().previous_positions != 0) == (play == &all));
        CHECK(play->work("weld_crowd") == (play == &all ? 1 : 0));
        CHECK(play->plan.bodies[0].settled);
    }
    for (const crowd_allocation& buffer : bare.plan.made) CHECK_THAT(buffer.name, !says("weld"));
    CHECK(bare.plan.bytes < all.plan.bytes);
}

TEST_CASE("a crowd fills its budget, is refused more, and gives everything back", "[CROWD-19]") {
    const bool one_buffer = GENERATE(false, true);
    constexpr std::size_t budget = 4 << 20, largest = 1 << 20;
    troupe play({.up = up_axis::y,
                 .budget_bytes = one_buffer ? 0 : budget,
                 .max_buffer_bytes = one_buffer ? largest : budget},
                2);
    const std::vector<glm::mat4> rest = crowd_joints(node_pose(troupe_body()));
    std::vector<crowd_avatar> avatars;
    std::size_t most = 0;
    for (;;) {
        const auto added = play.crowd.add_avatar(rest, play.outfit);
        if (!added) {
            check_refused(added.error(), errc::out_of_range,
                          one_buffer ? "max_buffer_bytes" : "budget_bytes");
            break;
        }
        avatars.push_back(*added);
        play.run_jobs();
        CHECK(play.frame().bytes <= play.plan.budget_bytes);
        for (const crowd_allocation& buffer : play.plan.made) most = std::max(most, buffer.size);
    }
    // It was refused only when less than an avatar's share was left.
    CHECK((one_buffer ? most : play.plan.bytes) * (avatars.size() + 1) >
          (one_buffer ? largest : budget) * avatars.size());
    CHECK(most <= (one_buffer ? largest : budget));
    check_refused(play.crowd.set_budget(play.plan.bytes / 2), errc::out_of_range, "budget_bytes");

    // Coarser LODs make room, and then the finer ones no longer fit.
    for (const crowd_avatar who : avatars) REQUIRE(play.crowd.set_lod(who, 1));
    avatars.push_back(play.join());
    REQUIRE(play.crowd.set_budget(play.plan.bytes * 3 / 4));
    CHECK(play.frame().bytes <= play.plan.budget_bytes);
    CHECK(std::ranges::any_of(avatars, [&](crowd_avatar who) { return !play.crowd.set_lod(who, 0); }));

    for (const crowd_avatar who : avatars) REQUIRE(play.crowd.remove_avatar(who));
    for (const crowd_mesh each : play.outfit) REQUIRE(play.crowd.remove_mesh(each));
    CHECK(play.frame().bytes == 0);
}

TEST_CASE("a steady frame allocates nothing, whoever moves in it", "[CROWD-21]") {
    troupe play(
        {.up = up_axis::y, .skinning = GENERATE(as<const detail::crowd_method*>(), nullptr, cor_skinning)});
    std::vector<crowd_avatar> avatars(9);
    for (crowd_avatar& who : avatars) who = play.join();
    const std::array poses{walking(0), walking(0.1), walking(0.2)};
    std::vector<glm::vec3> morph = troupe_body().meshes[1].positions;
    REQUIRE(play.crowd.set_rest(avatars[4], play.outfit[1], {.positions = morph}));
    play.run_jobs();
    play.frame();

    std::size_t failures = 0, skinned = 0;
    const auto steady = [&] {
        for (std::size_t frame = 0; frame < 40; ++frame) {
            for (std::size_t i = 0; i < avatars.size(); ++i)
                failures += play.crowd.pose(avatars[i], poses[frame / (1 + i % 4) % 3]) ? 0 : 1;
            morph[0].x += 0.001F;
            failures += play.crowd.set_rest(avatars[4], play.outfit[1], {.positions = morph}) ? 0 : 1;
            failures += play.crowd.take_job() ? 1 : 0;
            for (const crowd_body& body : play.frame().bodies) skinned += body.moved ? 1 : 0;
        }
    };
    CHECK(count_allocations(steady).calls == 0);
    CHECK(failures == 0);
    CHECK(skinned > 150);
}

}  // namespace
}  // namespace rigcoat::conformance
