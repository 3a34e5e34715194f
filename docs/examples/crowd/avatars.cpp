#include "avatars.hpp"

#include <algorithm>

#include <rigcoat/wetness.hpp>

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
        item.first_input = count(weights_);
        item.first_index = count(indices_);
        append(weights_, item.mesh.weights);
        for (std::size_t i = 0; i < item.mesh.positions.size(); ++i)
            rest_.insert(rest_.end(), {item.mesh.positions[i], item.mesh.normals[i]});
        append(indices_, item.mesh.indices);
        added.at(slot) = &item;
    }
    return added;
}

void wardrobe::link_lods(const outfit& a, const outfit& b) {
    for (std::size_t slot = 0; slot < meshes_per_avatar; ++slot) {
        if (a[slot] == nullptr || b[slot] == nullptr) continue;
        match(*a[slot], *b[slot]);
        match(*b[slot], *a[slot]);
    }
}

void wardrobe::match(const asset& to, const asset& from) {
    const auto bind_shape = [](const asset& item) {
        return wetness_mesh{item.mesh.positions, item.mesh.normals, must(make_wetness_transform(up_axis::y))};
    };
    const std::uint32_t first = count(sources_);
    sources_.resize(first + to.vertex_count());
    must(match_wetness(std::span(sources_).subspan(first), bind_shape(to), bind_shape(from)));
    std::ranges::find_if(assets_, [&to](const asset& item) { return &item == &to; })->first_source[&from] =
        first;
}

wardrobe::buffers wardrobe::upload(vulkan::device& gpu) const {
    return {gpu.upload(weights_), gpu.upload(rest_), gpu.upload(indices_), gpu.upload(sources_)};
}

}  // namespace rigcoat::example
