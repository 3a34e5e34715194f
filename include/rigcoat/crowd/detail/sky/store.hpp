#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "../../../shelter/passes.hpp"
#include "../../../shelter/schedule.hpp"
#include "../../../snow/passes.hpp"
#include "../recorder.hpp"

// The buffers of the maps and the snow.
namespace rigcoat::inline v1::detail {

/// No texel adds more to a layer's mesh, so a mesh with this room for its avatar's footprint always fits.
inline constexpr std::uint32_t snow_vertices_per_texel = 5, snow_indices_per_texel = 12;

struct sky_buffer {
    enum : std::uint8_t {
        state,
        scratch,
        tags,
        maps,
        draws,
        since,
        rules,
        support,
        landings,
        snow_jobs,
        snow_motions,
        mesh_jobs,
        rows,
        built_positions,
        built_normals,
        indices,
        mesh_draws,
        old_mesh_draws,
        ride_jobs,
        positions,
        normals,
        count
    };
};

/// What those buffers hold. Without texels there are none.
struct sky_sizes {
    std::uint32_t texels = 0;  ///< of upright maps; wind maps have as many again, after them
    std::uint32_t room = 0;    ///< the footprints of the maps that have snow meshes, in texels
    std::uint32_t maps = 0;
    std::uint32_t loans = 0;            ///< small maps that are lent for a frame, after all the others
    std::uint32_t tags = 0, parts = 0;  ///< the most of any avatar
    std::uint32_t vertices = 0;
    bool wind = false, snow = false;

    struct buffer {
        const char* name;
        std::uint64_t bytes;
    };

    [[nodiscard]] std::uint32_t first_lent_texel() const noexcept { return (wind ? 2 : 1) * texels; }

    [[nodiscard]] std::array<buffer, sky_buffer::count> buffers() const noexcept {
        const std::uint64_t any = texels != 0 ? 1 : 0, views = wind ? 2 : 1, snowy = snow ? any : 0;
        const std::uint64_t drawn = any * (views * maps + loans), fields = snowy * maps,
                            layers = 2 * snowy * room;
        const std::uint64_t all_texels = first_lent_texel() + any * loans * shelter_block;
        const std::uint64_t stream = layers * snow_vertices_per_texel * 12;
        return {{{"shelter state", all_texels * sizeof(shelter_texel)},
                 {"shelter scratch", all_texels * 4},
                 {"shelter tags", any * vertices * 2},
                 {"shelter maps", drawn * sizeof(shelter_map)},
                 {"shelter draws", drawn * parts * sizeof(shelter_draw)},
                 {"shelter motions", any * maps * tags * sizeof(shelter_motion)},
                 {"snow rules", snowy * sizeof(snow_rules)},
                 {"snow support", snowy * texels * sizeof(snow_support)},
                 {"snow landings", snowy * texels * sizeof(snow_landing)},
                 {"snow jobs", fields * sizeof(snow_job)},
                 {"snow motions", fields * tags * sizeof(snow_motion)},
                 {"snow mesh jobs", 2 * fields * sizeof(snow_mesh_job)},
                 {"snow mesh rows", 2 * fields * 256 * 4},
                 {"built snow positions", stream},
                 {"built snow normals", stream},
                 {"snow indices", layers * snow_indices_per_texel * 4},
                 {"snow draws", 2 * fields * sizeof(snow_mesh_draw)},
                 {"snow draws", 2 * fields * sizeof(snow_mesh_draw)},
                 {"snow ride jobs", 2 * fields * sizeof(snow_ride_job)},
                 {"snow positions", stream},
                 {"snow normals", stream}}};
    }

    [[nodiscard]] std::uint64_t bytes() const noexcept {
        std::uint64_t sum = 0;
        for (const buffer& each : buffers()) sum += crowd_buffer_bytes(each.bytes);
        return sum;
    }

    [[nodiscard]] bool fits(std::size_t budget, std::size_t max_buffer_bytes) const noexcept {
        for (const buffer& each : buffers()) {
            if (crowd_buffer_bytes(each.bytes) > max_buffer_bytes) return false;
        }
        return bytes() <= budget;
    }

    friend bool operator==(const sky_sizes&, const sky_sizes&) = default;
};

class sky_store {
public:
    [[nodiscard]] const sky_sizes& held() const noexcept { return held_; }
    [[nodiscard]] crowd_buffer operator[](std::size_t which) const noexcept { return buffers_[which]; }

    /// What to hold for a need that fits: the same as now if that will do, and else a little more than the
    /// need where the limits allow. `most_maps` is how many there may come to be. Its loans are only a wish.
    [[nodiscard]] sky_sizes choose(sky_sizes need, std::uint32_t most_maps, std::size_t budget,
                                   std::size_t max_buffer_bytes) const noexcept {
        if (need.texels == 0) return {};
        need.loans = (std::max)(need.loans, held_.loans);
        while (!need.fits(budget, max_buffer_bytes)) --need.loans;
        const auto size = [](std::uint32_t held, std::uint32_t needed, std::uint32_t roomy) {
            return needed > held || (needed != 0 && needed <= held / 3) ? roomy : held;
        };
        sky_sizes roomy = need;
        roomy.texels = size(held_.texels, need.texels, need.texels);
        roomy.room = need.snow ? size(held_.room, need.room, need.room + need.room / 2) : 0;
        roomy.maps = need.maps > held_.maps ? most_maps : held_.maps;
        if (roomy.fits(budget, max_buffer_bytes)) return roomy;
        roomy = need;
        for (std::uint32_t more = need.room / 2; more != 0; more /= 2) {
            roomy.room = need.room + more;
            if (roomy.fits(budget, max_buffer_bytes)) return roomy;
        }
        return need;
    }

    /// Keeps the tags, and the maps as far as they lie in the new buffers.
    void hold(crowd_recorder& record, const sky_sizes& sizes, const snow_rules& rules) {
        if (sizes == held_) return;
        const sky_sizes old = std::exchange(held_, sizes);
        const bool starts = sizes.snow && !old.snow;
        const std::size_t kept = starts ? 0 : (std::min)(old.texels, sizes.texels);
        const auto all = sizes.buffers();
        for (std::size_t i = 0; i < all.size(); ++i) {
            const auto bytes = static_cast<std::size_t>(all[i].bytes);
            if (i != sky_buffer::state && i != sky_buffer::scratch) {
                record.resize(buffers_[i], all[i].name, bytes,
                              i == sky_buffer::tags      ? bytes
                              : i == sky_buffer::support ? 8 * kept
                                                         : 0);
            } else if (sizes.texels != old.texels || bytes != record.size(buffers_[i])) {
                const std::size_t texel = i == sky_buffer::state ? 8 : 4;
                crowd_buffer before = std::exchange(buffers_[i], 0);
                record.resize(buffers_[i], all[i].name, bytes);
                for (std::size_t view = 0; view < (old.wind && sizes.wind ? 2U : 1U); ++view)
                    record.copy(buffers_[i], view * sizes.texels * texel, before, view * old.texels * texel,
                                kept * texel);
                record.resize(before, "", 0);
            }
        }
        if (starts) {
            record.upload<snow_rules>(buffers_[sky_buffer::rules], 0, 1)[0] = rules;
            clear_field(record, 0, sizes.texels);
        }
    }

    void swap_mesh_draws() noexcept {
        std::swap(buffers_[sky_buffer::mesh_draws], buffers_[sky_buffer::old_mesh_draws]);
    }

    void clear_field(crowd_recorder& record, std::size_t first_texel, std::size_t texels) const {
        static_assert(sizeof(shelter_texel) == 8 && sizeof(snow_support) == 8);
        record.clear(buffers_[sky_buffer::state], 8 * first_texel, 8 * texels);
        record.clear(buffers_[sky_buffer::support], 8 * first_texel, 8 * texels);
    }

    [[nodiscard]] snow_buffers<crowd_buffer> snow() const noexcept {
        using b = sky_buffer;
        return {buffers_[b::rules],    buffers_[b::state],     buffers_[b::support],     buffers_[b::scratch],
                buffers_[b::landings], buffers_[b::snow_jobs], buffers_[b::snow_motions]};
    }

private:
    sky_sizes held_;
    std::array<crowd_buffer, sky_buffer::count> buffers_{};
};

}  // namespace rigcoat::inline v1::detail
