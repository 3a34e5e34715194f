#pragma once

#include <string_view>

#include <rigcoat/crowd.hpp>

#include "characters/modular_body.hpp"
#include "characters/scenes/crowd.hpp"
#include "system/or_throw.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance {

/// A shaped modular body at a fine LOD and a coarse one.
inline const character& troupe_body(std::size_t lod = 0) {
    static const std::array bodies = [] {
        modular_options coarse = mixed_seams();
        coarse.segments = 2;
        coarse.other_segments = 1;
        return std::array{make_modular_body(mixed_seams()).who, make_modular_body(coarse).who};
    }();
    return bodies.at(lod);
}

inline std::vector<glm::mat4> walking(double seconds) {
    return crowd_joints(clip_pose(troupe_body(), find_clip(troupe_body(), "walk"), seconds));
}

/// A planner with that body registered, and its latest plan.
struct troupe {
    explicit troupe(const crowd_options& options = {.up = up_axis::y}, std::size_t lods = 1)
        : crowd(value_or_throw(make_crowd_planner(options))) {
        for (std::size_t m = 0; m < troupe_body().meshes.size(); ++m) {
            const std::array sources{crowd_mesh_source(troupe_body(0), troupe_body(0).meshes[m]),
                                     crowd_mesh_source(troupe_body(1), troupe_body(1).meshes[m])};
            const std::array inputs{sources[0].input(), sources[1].input()};
            outfit.push_back(value_or_throw(crowd.add_mesh(std::span(inputs).first(lods))));
        }
    }

    crowd_avatar join() { return add_wearer(crowd, troupe_body(), outfit); }

    /// Returns how many there were.
    std::size_t run_jobs() {
        std::size_t count = 0;
        for (; const crowd_job job = crowd.take_job(); ++count) throw_if_failed(job.run());
        return count;
    }

    const crowd_plan& frame() {
        throw_if_failed(crowd.plan(plan, microseconds += 16'667));
        return plan;
    }

    /// The first word of a pass's constants, which is its batches or its jobs, summed over the plan.
    [[nodiscard]] std::uint32_t work(std::string_view pass) const {
        std::uint32_t sum = 0;
        for (const crowd_command& command : plan.commands) {
            std::uint32_t first = 0;
            if (command.pass == pass) std::memcpy(&first, command.data.data(), sizeof first);
            sum += first;
        }
        return sum;
    }

    crowd_planner crowd;
    std::vector<crowd_mesh> outfit;
    crowd_plan plan;
    std::uint64_t microseconds = 0;
};

}  // namespace rigcoat::conformance
