// The host's side of wetness, which every avatar has, with or without a map.
#pragma once

#include <array>
#include <vector>

#include <rigcoat/wetness.hpp>

#include "weather.hpp"

namespace rigcoat::example {

class wetness {
public:
    wetness(vulkan::device& gpu, const wetness_rules& chosen, const wardrobe::buffers& assets,
            const bodies& skinned);

    /// Works out this frame's tables, after the bodies' and the weather's. It does not touch the device.
    void plan(const world& now, const bodies& skinned, const weather& sky);

    wetness_rules rules;

    /// A mesh that is still worn, at a new place in the skinned streams.
    struct move {
        std::uint32_t to = 0, from = 0, count = 0;
    };
    struct tables {
        bool laid_out = false;  ///< the meshes have new places; those in neither list below start dry
        std::vector<move> moves;
        std::vector<wetness_carry_job> carries;  ///< meshes that replace another LOD
        std::vector<wetness_job> jobs;
    } frame;

    wetness_buffers<vulkan::buffer> memory;

private:
    struct tracked {
        wetness_clock clock{};
        outfit wears{};
        std::array<std::uint32_t, meshes_per_avatar> first_vertex{};
    };

    void follow_outfit(std::uint32_t id, const avatar& who, const bodies& skinned);

    wetness_transform skinned_ = must(make_wetness_transform(up_axis::y));
    std::array<tracked, max_avatars> tracked_{};
};

}  // namespace rigcoat::example
