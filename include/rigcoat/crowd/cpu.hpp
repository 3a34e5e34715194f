#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>

#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include "detail/cpu_machine.hpp"
#include "plan.hpp"

namespace rigcoat::inline v1 {

struct crowd_cpu_options {
    /// Runs `task(0)` to `task(count - 1)` in any order, on any threads, and returns when all have. The
    /// result is the same bytes for every split. If empty, the calling thread does the work.
    std::function<void(std::size_t count, const std::function<void(std::size_t)>& task)> parallel_for{};
};

/// A triangle list.
struct crowd_snow_mesh {
    strided<const glm::vec3> positions{}, normals{};
    std::span<const std::uint32_t> indices{};
};

/// Runs one planner's plans on the CPU, for servers, tools and tests. It holds the plans' buffers. The views
/// are of the last plan that ran, take that plan's draws and bodies, and last until the next one. A view of
/// something that was left out is empty.
class crowd_cpu {
public:
    /// Use `make_crowd_cpu`.
    crowd_cpu(crowd_cpu_options options, detail::cpu_machine::pass_runner runner)
        : machine_(std::move(options.parallel_for), runner) {}

    /// Runs the planner's next plan. Once it has run a frame like this one, it allocates nothing. Fails,
    /// changing nothing, if a plan was skipped or is repeated or another planner's. A plan that was altered
    /// can fail halfway, naming the command as `index`; every later one then fails too.
    status run(const crowd_plan& plan) {
        const status done = machine_.run(plan);
        if (done)
            last_ = {plan.positions, plan.previous_positions, plan.normals, plan.tangents, plan.indices,
                     plan.weather};
        return done;
    }

    /// In avatar space.
    [[nodiscard]] strided<const glm::vec3> positions(const crowd_draw& draw) const noexcept {
        return stream<glm::vec3>(last_.positions, draw.first_vertex, draw.vertex_count);
    }
    [[nodiscard]] strided<const glm::vec3> previous_positions(const crowd_draw& draw) const noexcept {
        return stream<glm::vec3>(last_.previous_positions, draw.first_vertex, draw.vertex_count);
    }
    [[nodiscard]] strided<const glm::vec3> normals(const crowd_draw& draw) const noexcept {
        return stream<glm::vec3>(last_.normals, draw.first_vertex, draw.vertex_count);
    }
    [[nodiscard]] strided<const glm::vec4> tangents(const crowd_draw& draw) const noexcept {
        return stream<glm::vec4>(last_.tangents, draw.first_vertex, draw.vertex_count);
    }
    /// Into those.
    [[nodiscard]] std::span<const std::uint32_t> indices(const crowd_draw& draw) const noexcept {
        return part<std::uint32_t>(last_.indices, draw.first_index, draw.index_count);
    }

    /// One for each vertex, or none while the draw is dry.
    [[nodiscard]] std::span<const vertex_wetness> wetness(const crowd_draw& draw) const noexcept {
        return part<vertex_wetness>(last_.weather.wetness, draw.first_wetness, draw.vertex_count);
    }

    /// An avatar's map from above, for shelter's and snow's queries in the space of `body.weather.frame`.
    [[nodiscard]] shelter_view shelter(const crowd_body& body) const noexcept {
        return view_of(body.weather, body.weather.map, glm::vec2(0.0F));
    }
    /// The same along the rain.
    [[nodiscard]] shelter_view rain_shelter(const crowd_body& body) const noexcept {
        return view_of(body.weather, body.weather.rain_map, body.weather.slant);
    }

    /// One layer of an avatar's snow, which `body.weather.snow_placement` takes to the world.
    [[nodiscard]] crowd_snow_mesh snow(const crowd_body& body,
                                       snow_layer layer = snow_layer::top) const noexcept {
        const crowd_weather_buffers& in = last_.weather;
        const auto draws =
            part<snow_mesh_draw>(in.snow_draws, body.weather.first_snow_draw, body.weather.snow_draw_count);
        const auto number = static_cast<std::size_t>(layer);
        if (number >= draws.size() || draws[number].index_count == 0) return {};
        const snow_mesh_draw& draw = draws[number];
        const auto first = static_cast<std::uint32_t>(draw.vertex_offset);
        return {stream<glm::vec3>(in.snow_positions, first, draw.needed.vertices),
                stream<glm::vec3>(in.snow_normals, first, draw.needed.vertices),
                part<std::uint32_t>(in.snow_indices, draw.first_index, draw.index_count)};
    }

    /// Where the whole crowd's snow has come from and gone, in all the plans so far. What lay on a map that
    /// was dropped is not entered.
    [[nodiscard]] const snow_ledger& ledger() const noexcept { return machine_.ledger(); }

    /// Any of the plan's buffers, whole.
    [[nodiscard]] std::span<const std::byte> bytes(crowd_buffer buffer) const noexcept {
        return machine_.bytes(buffer);
    }

private:
    template <class T>
    [[nodiscard]] std::span<const T> part(crowd_buffer buffer, std::size_t first,
                                          std::size_t count) const noexcept {
        return detail::cpu_pass{{machine_.bytes(buffer)}}.part<const T>(0, first, count);
    }
    template <class T>
    [[nodiscard]] strided<const T> stream(crowd_buffer buffer, std::size_t first,
                                          std::size_t count) const noexcept {
        return detail::cpu_pass{{machine_.bytes(buffer)}}.stream<T>(0, first, count);
    }

    [[nodiscard]] shelter_view view_of(const crowd_body_weather& own, const shelter_map& map,
                                       glm::vec2 slant) const noexcept {
        if (map.grid.size == 0) return {};
        const crowd_weather_buffers& in = last_.weather;
        return {part<shelter_texel>(in.state, map.first_texel, map.grid.texel_count()), map.grid, slant,
                part<std::uint32_t>(in.scratch, map.first_texel, map.grid.texel_count()),
                part<shelter_motion>(in.motions, own.first_motion, own.motion_count)};
    }

    detail::cpu_machine machine_;
    struct {
        crowd_buffer positions = 0, previous_positions = 0, normals = 0, tangents = 0, indices = 0;
        crowd_weather_buffers weather{};
    } last_;
};

inline namespace RIGCOAT_DETAIL_TARGET {

/// Only the file that calls this compiles the passes, and its flags choose their vector code.
[[nodiscard]] inline crowd_cpu make_crowd_cpu(crowd_cpu_options options = {}) {
    return {std::move(options), detail::run_cpu_pass};
}

}  // namespace RIGCOAT_DETAIL_TARGET
}  // namespace rigcoat::inline v1
