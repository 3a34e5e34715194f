#include "avatars.hpp"

#include "characters/pose.hpp"

namespace rigcoat::example {

outfit wardrobe::add(const conformance::character& who) {
    const conformance::pose rest = bind_pose(who);
    const auto append = [](auto& all, const auto& more) { all.insert(all.end(), more.begin(), more.end()); };
    outfit added{};
    for (std::size_t slot = 0; slot < who.meshes.size(); ++slot) {
        asset& item = assets_.emplace_back(asset{who.meshes[slot], palette(who.meshes[slot], rest)});
        item.for_weld = {.vertices = item.mesh.input(),
                         .rest_palette = item.rest_palette,
                         .skeleton = item.mesh.skeleton,
                         .indices = item.mesh.indices};
        item.first_input = count(positions_);
        item.first_index = count(indices_);
        append(weights_, item.mesh.weights);
        append(positions_, item.mesh.positions);
        append(normals_, item.mesh.normals);
        append(indices_, item.mesh.indices);
        added.at(slot) = &item;
    }
    return added;
}

wardrobe::buffers wardrobe::upload(vulkan::device& gpu) const {
    return {gpu.upload(weights_), gpu.upload(positions_), gpu.upload(normals_), gpu.upload(indices_)};
}

}  // namespace rigcoat::example
