#include "operations/crowd/cases.hpp"
#include "operations/crowd/oracle.hpp"
#include "system/append.hpp"

// The operations of docs/spec/crowd.md and their buffers.
namespace rigcoat::conformance {

profile crowd_profile() {
    using namespace crowd_cases;
    const auto of_stories = [](const char* name, const std::function<std::vector<test_case>()>& cases,
                               const std::function<buffers(choices&)>& random) {
        return operation{.name = name,
                         .inputs = {{"plans", "u32x4"},
                                    {"made", "u32x2"},
                                    {"commands", "u32x6"},
                                    {"data", "u32"},
                                    {"passes", "u8"},
                                    {"bindings", "u32x3"},
                                    {"hazards", "u32x3"},
                                    {"freed", "u32"},
                                    {"reads", "u32x4"}},
                         .outputs = {{"floats", "f32"}, {"words", "u32"}},
                         .oracle = crowd_oracle::expect_story,
                         .cases = cases,
                         .invariant = crowd_oracle::follows_its_own_floats,
                         .every_influence = true,
                         .random = random,
                         .bound_rules = {"CROWD-11", "CROWD-12", "CROWD-13"}};
    };
    const auto with_planned = [&](const char* name, features allowed) {
        const bool about_centres = allowed == features::cor_bodies;
        const auto cases = [=] {
            std::vector<test_case> all = allowed == features::weather ? weather() : bodies(about_centres);
            append(all, planned(allowed));
            return all;
        };
        operation made = of_stories(name, cases, [=](choices& draw) {
            return allowed == features::weather || draw.one_in(2) ? random_planned(draw, allowed)
                                                                  : random_bodies(draw, about_centres);
        });
        made.model_cases = [=](const character& who) { return planned_for(who, allowed); };
        return made;
    };
    return {"crowd",
            {of_stories("crowd.transfers", transfers, random_transfers),
             of_stories("crowd.weld", weld, random_weld), with_planned("crowd.bodies", features::bodies),
             with_planned("crowd.cor_bodies", features::cor_bodies),
             with_planned("crowd.weather", features::weather)}};
}

}  // namespace rigcoat::conformance
