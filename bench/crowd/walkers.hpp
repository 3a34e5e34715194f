#pragma once

#include <vector>

#include <rigcoat/crowd/planner.hpp>

#include "characters/character.hpp"

namespace rigcoat::conformance {

/// Ruth2 in clothes if $RIGCOAT_CORPUS is set, or else the modular body in clothes.
const character& dressed_character();

/// Avatars that all walk in snow, each in its own phase and further from the viewer than the last.
class walkers {
public:
    /// The frames in which the snow piles up, and then every map is drawn at the usual pace.
    static constexpr int settling_frames = 24;

    /// Their joints are the nodes that the skins list, as an engine would hold them, or else every node.
    explicit walkers(std::size_t count, const crowd_options& options = {.up = up_axis::y},
                     bool every_node = false);

    /// A mesh's skeleton map into those joints.
    [[nodiscard]] std::vector<std::uint16_t> skeleton_of(const mesh& part) const;

    /// Poses everyone and plans the next frame. Once they have settled there are 60 a second.
    const crowd_plan& next();

    /// An avatar's joints in some frame, which are not worked out anew.
    [[nodiscard]] std::span<const glm::mat4> joints(std::size_t avatar, std::size_t frame) const {
        return poses_[(frame + 7 * avatar) % poses_.size()];
    }

private:
    std::vector<std::uint16_t> nodes_;
    crowd_planner crowd_;
    std::vector<crowd_avatar> avatars_;
    std::vector<std::vector<glm::mat4>> poses_;
    crowd_plan plan_;
    std::uint64_t microseconds_ = 0;
};

}  // namespace rigcoat::conformance
