// What an engine has already: meshes in shared buffers, and posed avatars that wear them.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <stdexcept>
#include <utility>
#include <vector>

#include <rigcoat/core/status.hpp>
#include <rigcoat/weld.hpp>
#include <rigcoat/wetness/carry.hpp>

#include "characters/character.hpp"
#include "gpu/host/device.hpp"

namespace rigcoat::example {

namespace vulkan = conformance::vulkan;

/// The pools' sizes. A frame that would pass one throws.
inline constexpr std::uint32_t max_avatars = 5, meshes_per_avatar = 6, max_vertices = 1U << 17;
inline constexpr std::size_t table_bytes = 1U << 18;

/// One mesh at one LOD, which any number of avatars may wear. An attachment is skinned like the rest.
struct asset {
    conformance::mesh mesh;
    std::vector<glm::mat4> rest_palette{};
    weld_mesh for_weld{};                            ///< views of the two above
    std::uint32_t first_input = 0, first_index = 0;  ///< in the wardrobe's buffers
    /// For each LOD that it can replace, where its table starts in the wardrobe's `wetness_sources`.
    std::map<const asset*, std::uint32_t> first_source{};

    [[nodiscard]] std::uint32_t vertex_count() const {
        return static_cast<std::uint32_t>(mesh.positions.size());
    }
};

/// Null in an empty slot.
using outfit = std::array<const asset*, meshes_per_avatar>;

/// Every asset, at addresses that stay put.
class wardrobe {
public:
    struct buffers {
        vulkan::buffer weights, rest, indices, wetness_sources;
    };

    outfit add(const conformance::character& who);
    /// Says that two outfits are LODs of each other, slot by slot.
    void link_lods(const outfit& a, const outfit& b);
    [[nodiscard]] buffers upload(vulkan::device& gpu) const;

private:
    void match(const asset& to, const asset& from);

    std::deque<asset> assets_;
    std::vector<packed_weights> weights_;
    std::vector<glm::vec3> rest_;  ///< each vertex's position, then its normal
    std::vector<std::uint32_t> indices_;
    std::vector<wetness_source> sources_;
};

/// One avatar in one frame. Its place in the list is its id.
struct avatar {
    outfit wears{};
    std::vector<glm::mat4> joints{};  ///< in avatar space, by skeleton joint
    glm::vec3 low{0.0F}, high{0.0F};  ///< its bounds in avatar space
    glm::mat4 placement{1.0F};        ///< from avatar space to the world
    glm::vec3 chest{0.0F};            ///< in the world
    std::uint32_t pixels = 0;         ///< its height on the screen
    bool own = false, resting = false;
    bool in_view = true;
};

struct world {
    std::uint64_t microseconds = 0;
    bool snowing = false;  ///< otherwise it thaws
    bool raining = false;
    std::vector<avatar> avatars{};
};

/// The library reports failures as values. This program throws them.
inline void must(status outcome) {
    if (!outcome) throw std::runtime_error(outcome.message);
}

template <class T>
T must(result<T> outcome) {
    must(outcome.error());
    return *std::move(outcome);
}

template <class Range>
std::uint32_t count(const Range& all) {
    return static_cast<std::uint32_t>(all.size());
}

}  // namespace rigcoat::example
