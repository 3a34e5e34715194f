#include <atomic>
#include <cstring>
#include <thread>

#include <rigcoat/cor/skin.hpp>
#include <rigcoat/crowd/cor.hpp>
#include <rigcoat/weld.hpp>

#include "tests/crowd/troupe.hpp"

namespace rigcoat::conformance {
namespace {

using cpu_task = std::function<void(std::size_t)>;

void run_backwards(std::size_t count, const cpu_task& task) {
    while (count != 0) task(--count);
}

void run_on_three_threads(std::size_t count, const cpu_task& task) {
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        for (std::size_t i = 0; (i = next++) < count;) task(i);
    };
    std::thread second(work), third(work);
    work();
    second.join();
    third.join();
}

/// One mesh, skinned without the planner.
struct directly_skinned {
    std::vector<glm::vec3> positions, normals;
    std::vector<glm::vec4> tangents;

    directly_skinned(const mesh& part, std::span<const glm::mat4> joints, std::span<const cor_offset> offsets)
        : positions(part.positions.size()), normals(positions.size()), tangents(part.tangents.size()) {
        std::vector<glm::mat4> matrices;
        for (std::size_t j = 0; j < part.skeleton.size(); ++j)
            matrices.push_back(joints[part.skeleton[j]] * glm::mat4(part.inverse_bind[j]));
        std::vector<cor_sheared_bone> bones(matrices.size());
        throw_if_failed(write_cor_bones(bones, matrices).error());
        throw_if_failed(offsets.empty() ? skin_linear(output(), part.input(), matrices)
                                        : skin_cor(output(), part.input(), offsets, bones));
    }

    skin_output output() { return {positions, normals, tangents}; }
};

template <class T>
float farthest_apart(strided<const T> found, const std::vector<T>& expected) {
    REQUIRE(found.size() == expected.size());
    float most = 0;
    for (std::size_t i = 0; i < found.size(); ++i) {
        const float apart = glm::distance(found[i], expected[i]);
        if (!(apart <= most)) most = apart;
    }
    return most;
}

void check_skinned(const crowd_cpu& cpu, const crowd_draw& draw, const directly_skinned& expected) {
    CHECK(farthest_apart(cpu.positions(draw), expected.positions) < 2e-6F);
    CHECK(farthest_apart(cpu.normals(draw), expected.normals) < 2e-5F);
    CHECK(farthest_apart(cpu.tangents(draw), expected.tangents) < 2e-5F);
}

weld_list seams_of(const character& who) {
    std::vector<weld_boundary> boundaries;
    for (const mesh& part : who.meshes) {
        const std::vector<glm::mat4> rest = palette(part, node_pose(who));
        boundaries.push_back(value_or_throw(find_weld_boundary({.vertices = part.input(),
                                                                .rest_palette = rest,
                                                                .skeleton = part.skeleton,
                                                                .indices = part.indices})));
    }
    return value_or_throw(discover_weld_seams(boundaries)).list;
}

}  // namespace

TEST_CASE("the CPU skins and welds a crowd as the features' own functions do") {
    troupe cast({.up = up_axis::y}, 2);
    const std::array avatars{cast.join(), cast.join()};
    crowd_cpu cpu = make_crowd_cpu();
    // The second avatar's list gives way to another, and then comes back.
    double seconds = 0;
    for (const std::uint32_t lod : {0U, 1U, 0U}) {
        throw_if_failed(cast.crowd.set_lod(avatars[1], lod));
        cast.run_jobs();
        for (const double step : {0.0, 0.1}) {
            for (const crowd_avatar who : avatars)
                throw_if_failed(cast.crowd.pose(who, walking(seconds + step + 0.3 * who.index)));
            REQUIRE(cpu.run(cast.frame()).ok());
        }
        for (const crowd_body& body : cast.plan.bodies) {
            const character& who = troupe_body(body.draws[0].lod);
            const weld_list seams = seams_of(who);
            REQUIRE_FALSE(seams.groups().empty());
            const auto welded = [&](double step) {
                std::vector<directly_skinned> meshes;
                std::vector<weld_target> targets;
                meshes.reserve(who.meshes.size());
                for (const mesh& part : who.meshes) {
                    meshes.push_back({part, walking(seconds + step + 0.3 * body.avatar.index), {}});
                    targets.push_back({meshes.back().output()});
                }
                throw_if_failed(apply_weld(targets, seams));
                return meshes;
            };
            const auto before = welded(0), now = welded(0.1);
            for (std::size_t m = 0; m < now.size(); ++m) {
                check_skinned(cpu, body.draws[m], now[m]);
                CHECK(farthest_apart(cpu.previous_positions(body.draws[m]), before[m].positions) < 2e-6F);
                CHECK(std::ranges::equal(cpu.indices(body.draws[m]), who.meshes[m].indices));
            }
        }
        seconds += 0.2;
    }
}

TEST_CASE("the CPU skins about centres, and forgets a mesh whose place another has taken") {
    crowd_planner crowd = value_or_throw(make_crowd_planner({.up = up_axis::y, .skinning = cor_skinning}));
    const crowd_avatar who = value_or_throw(crowd.add_avatar(walking(0)));
    crowd_cpu cpu = make_crowd_cpu();
    crowd_plan plan;
    for (const mesh& part : troupe_body().meshes) {
        const std::vector offsets(part.positions.size(), *encode_cor_offset({0.01F, -0.02F, 0.03F}));
        const crowd_mesh_source source(troupe_body(), part);
        crowd_mesh_input input = source.input();
        input.offsets = std::as_bytes(std::span(offsets));
        const crowd_mesh worn = value_or_throw(crowd.add_mesh(input));
        throw_if_failed(crowd.dress(who, {&worn, 1}));
        throw_if_failed(crowd.pose(who, walking(0.4)));
        throw_if_failed(crowd.plan(plan, 0));
        REQUIRE(cpu.run(plan).ok());
        check_skinned(cpu, plan.bodies[0].draws[0], {part, walking(0.4), offsets});
        throw_if_failed(crowd.dress(who, {}));
        throw_if_failed(crowd.remove_mesh(worn));
    }
}

TEST_CASE("a mesh on some of another's joints shares its palette, even once that has gone") {
    const mesh& part = troupe_body().meshes[0];
    const crowd_mesh_source source(troupe_body(), part);
    crowd_mesh_input input = source.input();
    // The same mesh with its palette in reverse, which no vertex can tell.
    const std::vector skeleton(input.skeleton.rbegin(), input.skeleton.rend());
    std::vector inverse_bind(input.inverse_bind.rbegin(), input.inverse_bind.rend());
    std::vector weights = part.weights;
    for (packed_weights& record : weights) {
        for (std::uint8_t& joint : record.joints)
            joint = static_cast<std::uint8_t>(skeleton.size() - 1 - joint);
    }
    const bool bound_alike = GENERATE(true, false);
    if (!bound_alike) inverse_bind[weights[0].joints[0]][3].x += 1;

    crowd_planner crowd = value_or_throw(make_crowd_planner({.up = up_axis::y, .weld = false}));
    const std::array outfit{
        value_or_throw(crowd.add_mesh({.vertices = {weights, part.positions, part.normals},
                                       .indices = part.indices,
                                       .skeleton = skeleton,
                                       .inverse_bind = inverse_bind})),
        value_or_throw(crowd.add_mesh(input))};
    const crowd_avatar who = value_or_throw(crowd.add_avatar(walking(0), outfit));
    crowd_cpu cpu = make_crowd_cpu();
    crowd_plan plan;
    const auto show = [&](double seconds) {
        throw_if_failed(crowd.pose(who, walking(seconds)));
        throw_if_failed(crowd.plan(plan, 0));
        throw_if_failed(cpu.run(plan));
        check_skinned(cpu, plan.bodies[0].draws.back(), {part, walking(seconds), {}});
    };
    show(0.1);
    show(0.2);
    CHECK(plan.upload_bytes == (bound_alike ? 1 : 2) * skeleton.size() * sizeof(matrix_rows));
    throw_if_failed(crowd.dress(who, {&outfit[1], 1}));
    throw_if_failed(crowd.remove_mesh(outfit[0]));
    show(0.3);
}

TEST_CASE("every split across threads gives the same bytes") {
    troupe cast({.up = up_axis::y}, 2);
    const std::array avatars{cast.join(), cast.join(), cast.join()};
    std::array cpus{make_crowd_cpu(), make_crowd_cpu({run_backwards}),
                    make_crowd_cpu({run_on_three_threads})};
    for (std::uint32_t frame = 0; frame < 8; ++frame) {
        if (frame == 4) throw_if_failed(cast.crowd.set_lod(avatars[0], 1));
        for (const crowd_avatar who : avatars)
            throw_if_failed(cast.crowd.pose(who, walking(0.02 * frame + 0.3 * who.index),
                                            {.pixels = frame < 6 ? 800U : 100U}));
        cast.run_jobs();
        throw_if_failed(cast.crowd.plan(cast.plan, frame * 900'000ULL, {.rain = 0.3F, .snowfall = 1}));
        for (crowd_cpu& cpu : cpus) REQUIRE(cpu.run(cast.plan).ok());
        for (const crowd_cpu& cpu : std::span(cpus).subspan(1)) {
            CHECK(cpu.ledger() == cpus[0].ledger());
            for (crowd_buffer number = 0; number < 256; ++number) {
                const std::span<const std::byte> a = cpu.bytes(number), b = cpus[0].bytes(number);
                REQUIRE(a.size() == b.size());
                if (!a.empty()) CHECK(std::memcmp(a.data(), b.data(), a.size()) == 0);
            }
        }
    }
}

TEST_CASE("in a steady frame the CPU allocates only what the plan makes") {
    troupe cast;
    const std::array avatars{cast.join(), cast.join(), cast.join()};
    crowd_cpu cpu = GENERATE(false, true) ? make_crowd_cpu({run_backwards}) : make_crowd_cpu();
    for (std::uint32_t frame = 0; frame < 16; ++frame) {
        for (const crowd_avatar who : avatars) {
            if (frame < 4 || frame % 3 != who.index)
                throw_if_failed(cast.crowd.pose(who, walking(0.03 * frame), {.pixels = 100}));
        }
        cast.run_jobs();
        throw_if_failed(cast.crowd.plan(cast.plan, frame * 33'000ULL, {.rain = 0.3F, .snowfall = 1}));
        status done;
        const allocation_count made = count_allocations([&] { done = cpu.run(cast.plan); });
        REQUIRE(done.ok());
        if (frame >= 4) CHECK(made.calls == cast.plan.made.size());
    }
}

TEST_CASE("the CPU says when a plan is out of turn, and carries on with the right one") {
    troupe cast, others;
    cast.join();
    crowd_cpu cpu = make_crowd_cpu();
    std::array<crowd_plan, 3> plans;
    CHECK_THAT(cpu.run(plans[0]).message, says("empty"));
    for (crowd_plan& plan : plans) throw_if_failed(cast.crowd.plan(plan, 0));
    CHECK(cpu.positions(plans[0].bodies[0].draws[0]).empty());
    CHECK_THAT(cpu.run(plans[1]).message, says("skipped"));
    CHECK(cpu.run(plans[0]).ok());
    CHECK_THAT(cpu.run(plans[0]).message, says("already been run"));
    CHECK_THAT(cpu.run(plans[2]).message, says("skipped"));
    others.frame();
    CHECK_THAT(cpu.run(others.frame()).message, says("another planner's"));
    CHECK(cpu.run(plans[1]).ok());
    CHECK(cpu.run(plans[2]).ok());
}

TEST_CASE("the CPU names a command that has been altered, and stays inside its buffers") {
    troupe cast;
    cast.join();
    cast.run_jobs();
    cast.frame();
    std::vector<crowd_command>& commands = cast.plan.commands;
    const auto skinning = std::ranges::find(commands, std::string_view("preskin_runs"), &crowd_command::pass);
    REQUIRE(skinning != commands.end());
    std::vector bindings(skinning->bindings.begin(), skinning->bindings.end());
    skinning->bindings = bindings;

    auto altered = skinning;
    const char* cause = "past the end";
    SECTION("a transfer") {
        altered = std::ranges::find(commands, crowd_command::kind::upload, &crowd_command::what);
        altered->to_offset = ~std::size_t{3};
    }
    SECTION("an output") {
        bindings[4].buffer = 0;
    }
    SECTION("the weights") {
        bindings[1].buffer = cast.plan.indices;
        cause = "whole meshes";
    }
    SECTION("the pass") {
        altered->pass = "shelter_export";
        cause = "no planner";
    }
    crowd_cpu cpu = make_crowd_cpu({run_backwards});
    const status failure = cpu.run(cast.plan);
    CHECK_THAT(failure.message, says(cause));
    CHECK(failure.index == static_cast<std::size_t>(altered - commands.begin()));
    CHECK_THAT(cpu.run(cast.frame()).message, says("halfway"));
}

}  // namespace rigcoat::conformance
