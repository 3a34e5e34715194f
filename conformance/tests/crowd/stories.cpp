// Seeded random stories, held to the spec by checkers that share no code with the planner.
#include <cstdlib>
#include <deque>

#include "judge/verdict.hpp"
#include "operations/crowd/planned_story.hpp"
#include "ports/reference/reference.hpp"
#include "tests/crowd/hazard_checker.hpp"
#include "tests/crowd/profile_cases.hpp"
#include "tests/crowd/story_model.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance {
namespace {

/// $RIGCOAT_STORIES multiplies the number of stories.
std::uint32_t story_count(std::uint32_t usual) {
    const char* const times = std::getenv("RIGCOAT_STORIES");
    return times != nullptr ? usual * static_cast<std::uint32_t>(std::stoul(times)) : usual;
}

std::vector<crowd_buffer> drawn_buffers(const crowd_plan& plan) {
    std::vector<crowd_buffer> all = from_bytes<crowd_buffer>(buffer_value(plan.weather).data);
    all.insert(all.end(),
               {plan.positions, plan.previous_positions, plan.normals, plan.tangents, plan.indices});
    return all;
}

/// Calls `use` with each plan only once two more have been planned, as with frames in flight.
void tell_story(const story_setting& setting, choices& draw, std::size_t frames,
                const std::function<void(const story_frame&, const crowd_plan&)>& use) {
    std::array<crowd_plan, 3> plans;
    std::deque<story_frame> waiting;
    std::optional<director> engine(std::in_place, setting, draw);
    for (std::size_t n = 0; n < frames + 2; ++n) {
        if (n < frames) {
            for (std::uint32_t events = draw.pick({0U, 0U, 1U, 2U, 4U}); events > 0; --events)
                engine->event();
            engine->plan(plans[n % 3]);
            waiting.emplace_back(*engine);
        } else {
            engine.reset();
        }
        if (n < 2) continue;
        INFO("frame " << n - 2);
        REQUIRE_NOTHROW(use(waiting.front(), plans[(n - 2) % 3]));
        waiting.pop_front();
    }
}

void check_left_out(const crowd_options& options, const crowd_plan& plan) {
    const std::pair<const char*, bool> features[] = {{"weld", options.weld},
                                                     {"shelter", options.shelter},
                                                     {"snow", options.snow},
                                                     {"wetness", options.wetness},
                                                     {"cor", options.skinning != nullptr}};
    for (const auto& [name, wanted] : features) {
        for (const crowd_command& command : plan.commands) {
            if (!wanted && std::string_view(command.pass).starts_with(name))
                FAIL(command.pass << " is left out");
        }
        for (const crowd_allocation& made : plan.made) {
            if (!wanted && std::string_view(made.name).starts_with(name)) FAIL(made.name << " is left out");
        }
    }
}

TEST_CASE("random stories draw what a model of them says, within their budgets",
          "[stories][CROWD-14][CROWD-15][CROWD-16][CROWD-17][CROWD-18][CROWD-19][CROWD-5][CROWD-6]") {
    std::map<std::string, std::size_t> seen;
    for (std::uint32_t seed = 0; seed < story_count(60); ++seed) {
        INFO("seed " << seed);
        choices draw(seed, 0);
        const story_setting setting = random_setting(draw, seed % 2 == 1, seed % 3 == 0);
        story_model model(setting);
        hazard_checker checker;
        crowd_cpu cpu = make_crowd_cpu();
        tell_story(setting, draw, 40, [&](const story_frame& said, const crowd_plan& plan) {
            checker.check(story_plan_of(plan), drawn_buffers(plan));
            check_left_out(setting.options, plan);
            if (checker.bytes() != plan.bytes || plan.bytes > plan.budget_bytes ||
                (said.budget != 0 && plan.budget_bytes != said.budget))
                FAIL("it holds " << checker.bytes() << " bytes, says " << plan.bytes << " and may hold "
                                 << said.budget);
            for (const crowd_allocation& made : plan.made) {
                if (made.size > setting.options.max_buffer_bytes) FAIL(made.name << " is too large");
            }
            if (const status done = cpu.run(plan); !done) FAIL(done.message);
            model.check(said, plan, cpu);
            seen["tight"] += said.budget != 0 && plan.bytes > said.budget - said.budget / 8 ? 1 : 0;
        });
        for (const auto& [kind, count] : model.seen) seen[kind] += count;
    }
    for (const char* kind :
         {"settled", "unsettled", "cut", "moving", "still", "changed", "tight", "welded position",
          "welded normal", "welded tangent", "welded previous position"}) {
        INFO(kind);
        CHECK(seen[kind] > 20);
    }
}

TEST_CASE("random stories read nothing undefined, and the CPU runs them as the oracle does",
          "[stories][CROWD-4][CROWD-13]") {
    const operation& op = *find_operation("crowd.weather");
    for (std::uint32_t seed = 0; seed < story_count(12); ++seed) {
        INFO("seed " << seed);
        choices draw(seed, 0);
        planned_story told;
        tell_story(random_setting(draw, seed % 4 == 1, seed % 8 != 7), draw, 24,
                   [&](const story_frame&, const crowd_plan& plan) { told.add(plan); });
        const buffers request = told.request();
        REQUIRE(find_fault(op, request, op.oracle(request), crowd_reference().at(op.name)(request)).empty());
    }
}

std::string hazard_in(const story& plans, const std::vector<std::vector<crowd_buffer>>& drawn = {}) {
    try {
        hazard_checker checker;
        for (std::size_t n = 0; n < plans.size(); ++n)
            checker.check(plans[n], n < drawn.size() ? drawn[n] : std::vector<crowd_buffer>{});
        return "";
    } catch (const std::runtime_error& fault) {
        return fault.what();
    }
}

TEST_CASE("the checker misses no barrier that is taken out of a story", "[stories][CROWD-5]") {
    std::size_t barriers = 0;
    for (std::uint32_t seed = 0; seed < 8; ++seed) {
        choices draw(seed, 0);
        story plans;
        std::vector<std::vector<crowd_buffer>> drawn;
        tell_story(random_setting(draw, seed % 2 == 1, true), draw, 10,
                   [&](const story_frame&, const crowd_plan& plan) {
                       plans.push_back(story_plan_of(plan));
                       drawn.push_back(drawn_buffers(plan));
                   });
        REQUIRE(hazard_in(plans, drawn).empty());
        for (story_plan& plan : plans) {
            for (std::size_t n = 0; n < plan.commands.size(); ++n) {
                if (plan.commands[n].kind != story_kind::barrier) continue;
                INFO("seed " << seed << ", plan " << &plan - plans.data() << ", command " << n);
                const auto place = static_cast<std::ptrdiff_t>(n);
                const story_command barrier = plan.commands[n];
                plan.commands.erase(plan.commands.begin() + place);
                CHECK_FALSE(hazard_in(plans, drawn).empty());
                plan.commands.insert(plan.commands.begin() + place, barrier);
                ++barriers;
            }
        }
    }
    CHECK(barriers > 200);
}

TEST_CASE("the profile's own stories keep its rules", "[stories][CROWD-10]") {
    for (const suite_case& one : crowd_profile_cases()) {
        INFO(one.id);
        const story plans = read_story(one.source.inputs);
        CHECK(hazard_in(plans).empty());
        CHECK(story_request(plans) == one.source.inputs);
        if (!one.source.generated) CHECK(one.expected().outputs.at("words").rule == acceptance::exact);
    }
}

TEST_CASE("the oracle refuses a story that reads what is undefined or out of range", "[stories][CROWD-4]") {
    const auto without = [](story_kind kind, std::size_t place) {
        story plans = read_story(crowd_case("crowd.weather/second-surface").source.inputs);
        std::vector<story_command*> found;
        for (story_command& each : plans[0].commands) {
            if (each.kind == kind) found.push_back(&each);
        }
        *found.at(found.size() - 1 - place) = {};
        return story_request(plans);
    };
    CHECK_THROWS_WITH(crowd_oracle::expect_story(without(story_kind::clear, 0)), says("is undefined"));
    CHECK_THROWS_WITH(crowd_oracle::expect_story(without(story_kind::upload, 0)), says("is undefined"));

    story plans = read_story(crowd_case("crowd.weld/one-job").source.inputs);
    plans[0].commands.erase(plans[0].commands.end() - 1);
    plans[0].commands.back().words.at(0) = 3;
    CHECK_THROWS_WITH(crowd_oracle::expect_story(story_request(plans)), says("is past its end"));
}

TEST_CASE("a port whose weather does not follow from its own floats fails", "[stories][CROWD-13]") {
    const suite_case& one = crowd_case("crowd.weather/planned-comings-and-goings");
    const allowed& band = one.expected().outputs.at("words");
    REQUIRE(band.rule == acceptance::either);
    reply answer = crowd_reference().at(one.op->name)(one.source.inputs);
    REQUIRE(find_fault(*one.op, one.source.inputs, one.expected(), answer).empty());
    std::vector<std::uint32_t> got = answer.outputs.get<std::uint32_t>("words");
    const std::vector<std::uint32_t> high = from_bytes<std::uint32_t>(band.high);
    got.at(static_cast<std::size_t>(std::ranges::find(high, ~0U) - high.begin())) ^= 1;
    answer.outputs.set("words", got);
    CHECK_THAT(find_fault(*one.op, one.source.inputs, one.expected(), answer), says("CROWD-13"));
}

}  // namespace
}  // namespace rigcoat::conformance
