// The host's side of pre-skinning and the weld.
#pragma once

#include <future>
#include <vector>

#include "avatars.hpp"
#include "gpu/host/device.hpp"

namespace rigcoat::example {

class bodies {
public:
    bodies(vulkan::device& gpu, const wardrobe::buffers& assets);

    /// Works out this frame's tables. It does not touch the device.
    void plan(const world& now);
    /// Sends them, as transfers.
    void record_uploads(vulkan::commands& cmd) const;

    /// Where a worn mesh lies in the skinned streams.
    [[nodiscard]] std::uint32_t first_vertex(std::size_t who, std::size_t slot) const {
        return slots[who * meshes_per_avatar + slot].first_vertex;
    }

    // This frame's tables.
    std::vector<skin_batch> batches;
    std::vector<matrix_rows> palettes;
    std::vector<weld_slot> slots;  ///< `meshes_per_avatar` for each avatar
    weld_list seams;               ///< the whole crowd's
    pass_dispatch<vulkan::buffer> weld_pass;

    // On the device.
    preskin_buffers<vulkan::buffer> streams;
    vulkan::buffer indices;
    vulkan::buffer tag_buffer;  ///< each skinned vertex's heaviest skeleton joint, which snow follows
    weld_apply_buffers<vulkan::buffer> weld_memory;

private:
    struct tracked {
        outfit wears{};
        weld_cache<> cache{meshes_per_avatar};
        std::future<weld_cache<>::job> running{};
    };

    void track_outfits(const world& now);
    void lay_out_meshes();
    void join_seams();

    std::vector<tracked> tracked_;
    std::vector<std::uint16_t> tags_;
    bool outfits_changed_ = false, seams_changed_ = false;
};

}  // namespace rigcoat::example
