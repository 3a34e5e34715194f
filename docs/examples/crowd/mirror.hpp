// For the test: the same frame on the CPU, an avatar and a mesh at a time, with none of the example's tables.
#pragma once

#include <span>
#include <vector>

#include <rigcoat/shelter.hpp>
#include <rigcoat/skin.hpp>
#include <rigcoat/snow.hpp>
#include <rigcoat/wetness.hpp>

#include "avatars.hpp"

namespace rigcoat::example {

struct skinned_mesh {
    std::vector<glm::vec3> positions, normals;
};
using skinned_outfit = std::array<skinned_mesh, meshes_per_avatar>;

struct mirrored_body {
    skinned_outfit meshes{};
    weld_list seams{};         ///< empty while the worker is still looking for them
    float tolerance_m = 0;     ///< how far a component of another correct result may be from these
    float unwelded_gap_m = 0;  ///< the widest seam before the weld
};

/// The greatest distance between two members of a group.
float widest_gap(const skinned_outfit& meshes, const weld_list& seams);

class mirror {
public:
    /// Skins and welds. The story changes an outfit whole, so a frame with a new one has no seams.
    mirrored_body pose(const avatar& who);

    /// Runs the shelter and the snow on the device's own vertices. Skinning is float, and a last bit can move
    /// a vertex across a texel's centre; from the positions on, everything is exact.
    void weather(const world& now, const avatar& who, const shelter_slot& slot,
                 const skinned_outfit& captured, const snow_rules& rules);

    /// The same for the wetness, afterwards.
    void wet(const world& now, const avatar& who, bool map_drawn, const skinned_outfit& captured,
             const wetness_rules& rules);
    /// Each joint's motion since the map was drawn.
    [[nodiscard]] std::vector<shelter_motion> since(const avatar& who) const;

    std::array<std::vector<vertex_wetness>, meshes_per_avatar> words;
    shelter_grid grid{0, 0};
    std::vector<shelter_texel> texels;
    std::vector<snow_support> support;
    snow_ledger ledger;  ///< since the start

private:
    void raster(const avatar& who, const skinned_outfit& captured, const snow_rules& rules);

    outfit wears_{}, wet_wears_{};
    weld_list seams_;
    snow_clock clock_;
    wetness_clock wet_clock_;
    std::vector<glm::mat4> joints_at_raster_;
};

}  // namespace rigcoat::example
