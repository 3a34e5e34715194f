#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <glm/mat4x4.hpp>

#include "records.hpp"
#include "weather.hpp"

// What the planner gives back for a frame.
namespace rigcoat::inline v1 {

namespace detail {
struct crowd_method;
class crowd_recorder;
}  // namespace detail

/// A registered mesh. The default names none, and so does one that has been removed.
struct crowd_mesh {
    std::uint32_t index = 0;  ///< small, and reused after a removal
    std::uint32_t generation = 0;

    friend constexpr bool operator==(const crowd_mesh&, const crowd_mesh&) = default;
};

/// An avatar, likewise.
struct crowd_avatar {
    std::uint32_t index = 0, generation = 0;

    friend constexpr bool operator==(const crowd_avatar&, const crowd_avatar&) = default;
};

/// One mesh that an avatar shows.
struct crowd_draw {
    crowd_mesh mesh{};
    std::uint32_t lod = 0;
    /// In every vertex stream of the plan, in the order that you gave. The first is a multiple of 4.
    std::uint32_t first_vertex = 0, vertex_count = 0;
    /// In the plan's `indices`, which count from `first_vertex`.
    std::uint32_t first_index = 0, index_count = 0;
    /// Where its vertices' words start in the weather's `wetness`, or `no_wetness` while it is dry.
    std::uint32_t first_wetness = no_wetness;
};

/// One avatar in one frame.
struct crowd_body {
    crowd_avatar avatar{};
    std::span<const crowd_draw> draws{};  ///< in the outfit's order, without the hidden meshes
    glm::mat4 placement{1.0F}, previous_placement{1.0F};
    bool moved = false;    ///< its vertices are not last frame's, so refit an acceleration structure
    bool redrawn = false;  ///< its draws are not last frame's, so rebuild one
    bool settled = false;  ///< its seams and centres are those of what it now wears
    crowd_body_weather weather{};
};

/// One frame. Run every plan once, in order and on one queue: make the buffers, then run the commands. A plan
/// owns all that it points to, and keeps its storage when it is planned into again.
class crowd_plan {
public:
    std::uint64_t number = 0;    ///< counts the planner's frames from 1
    std::uintptr_t planner = 0;  ///< tells its plans from those of any other that exists

    std::vector<crowd_allocation> made;
    std::vector<crowd_command> commands;
    /// Destroy these once the device has finished this plan. The next plan may use their numbers again.
    std::vector<crowd_buffer> freed;
    std::size_t upload_bytes = 0;  ///< of all the uploads, to size a staging buffer

    /// The vertex streams, in avatar space: three floats a vertex, or four for tangents. Each is 0 if it has
    /// been left out or there are no vertices. They change from frame to frame.
    crowd_buffer positions = 0, previous_positions = 0, normals = 0, tangents = 0;
    crowd_buffer indices = 0;  ///< 32 bits each
    crowd_weather_buffers weather{};

    std::vector<crowd_body> bodies;  ///< by ascending `avatar.index`
    std::size_t bytes = 0;           ///< in all buffers, once `freed` is
    std::size_t budget_bytes = 0;    ///< what `bytes` stays within: yours, or else the planner's own
    const detail::crowd_method* skinning = nullptr;  ///< the option, for running the plan on a CPU

    crowd_plan() = default;
    crowd_plan(crowd_plan&&) noexcept = default;
    crowd_plan& operator=(crowd_plan&&) noexcept = default;

    /// Null if the avatar was not in this frame.
    [[nodiscard]] const crowd_body* find(crowd_avatar avatar) const noexcept {
        std::size_t low = 0;
        for (std::size_t high = bodies.size(); low < high;) {
            const std::size_t middle = (low + high) / 2;
            if (bodies[middle].avatar.index < avatar.index) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low < bodies.size() && bodies[low].avatar == avatar ? &bodies[low] : nullptr;
    }

private:
    friend detail::crowd_recorder;
    friend class crowd_planner;

    std::vector<crowd_draw> draws_;
    std::vector<crowd_binding> bindings_;
    std::vector<crowd_hazard> hazards_;
    std::vector<std::byte> data_;
    std::vector<std::shared_ptr<const void>> owners_;
};

}  // namespace rigcoat::inline v1
