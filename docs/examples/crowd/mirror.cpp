#include "mirror.hpp"

#include <algorithm>

namespace rigcoat::example {
namespace {

weld_list find_seams(const outfit& wears) {
    std::vector<weld_boundary> boundaries;
    for (const asset* item : wears)
        boundaries.push_back(item != nullptr ? must(find_weld_boundary(item->for_weld)) : weld_boundary{});
    return must(discover_weld_seams(boundaries)).list;
}

/// At least every component of SKIN-7's |A p + t|, for any vertex of a mesh.
float magnitude(const std::vector<glm::mat4>& palette, const std::vector<glm::vec3>& positions) {
    glm::vec3 reach(0), most(0);
    for (const glm::vec3& p : positions) reach = glm::max(reach, glm::abs(p));
    for (const glm::mat4& m : palette) {
        const glm::mat4 size(glm::abs(m[0]), glm::abs(m[1]), glm::abs(m[2]), glm::abs(m[3]));
        most = glm::max(most, glm::vec3(size * glm::vec4(reach, 1)));
    }
    return std::max({most.x, most.y, most.z});
}

}  // namespace

float widest_gap(const skinned_outfit& meshes, const weld_list& seams) {
    float widest = 0;
    for (const weld_group& group : seams.groups()) {
        if ((group.welds & weld_group::positions) == 0) continue;
        const auto at = [&](const weld_member& member) {
            return meshes[member.mesh].positions[member.vertex];
        };
        for (const weld_member& a : seams.members(group))
            for (const weld_member& b : seams.members(group))
                widest = std::max(widest, glm::distance(at(a), at(b)));
    }
    return widest;
}

mirrored_body mirror::pose(const avatar& who) {
    mirrored_body out;
    if (who.wears == std::exchange(wears_, who.wears)) {
        out.seams = seams_;
    } else {
        seams_ = find_seams(who.wears);
    }
    std::array<weld_target, meshes_per_avatar> targets;
    for (std::size_t slot = 0; slot < meshes_per_avatar; ++slot) {
        if (who.wears[slot] == nullptr) continue;
        const conformance::mesh& mesh = who.wears[slot]->mesh;
        std::vector<glm::mat4> palette;
        for (std::size_t j = 0; j < mesh.skeleton.size(); ++j)
            palette.push_back(who.joints[mesh.skeleton[j]] * glm::mat4(mesh.inverse_bind[j]));
        auto& [positions, normals] = out.meshes[slot];
        positions.resize(mesh.positions.size());
        normals.resize(mesh.positions.size());
        targets[slot].vertices = {positions, normals};
        must(skin_linear(targets[slot].vertices, mesh.input(), palette));
        // Each of two results may be out by SKIN-7's 40 u, and by 8 u more for the weld's mean.
        out.tolerance_m = std::max(out.tolerance_m, 2 * 48 * 0x1p-24F * magnitude(palette, mesh.positions));
    }
    out.unwelded_gap_m = widest_gap(out.meshes, seams_);
    must(apply_weld(targets, out.seams));
    return out;
}

void mirror::weather(const world& now, const avatar& who, const shelter_slot& slot,
                     const skinned_outfit& captured, const snow_rules& rules) {
    if (slot.fresh() || slot.moved()) {
        std::vector<shelter_texel> new_texels(slot.map.grid.texel_count());
        std::vector<snow_support> new_support(new_texels.size());
        if (slot.fresh()) {
            joints_at_raster_ = who.joints;
        } else {
            ledger +=
                must(resample_snow({slot.map.grid, new_texels, new_support}, {grid, texels, support}, rules));
        }
        grid = slot.map.grid;
        texels = std::move(new_texels);
        support = std::move(new_support);
    }
    if (slot.due()) raster(who, captured, rules);
    const snow_weather sky{
        .snowfall = now.snowing ? 1.0F : 0.0F, .position = who.chest, .thaw = now.snowing ? 0.0F : 1.0F};
    const snow_step step = advance_snow_clock(clock_, now.microseconds, sky, rules, slot);
    if (slot.in_use()) ledger += must(tick_snow({grid, texels, support}, step, rules));
}

void mirror::wet(const world& now, const avatar& who, bool map_drawn, const skinned_outfit& captured,
                 const wetness_rules& rules) {
    const wetness_transform skinned = must(make_wetness_transform(up_axis::y));
    const wetness_step step = advance_wetness_clock(wet_clock_, now.microseconds,
                                                    {.rain = now.raining ? 1.0F : 0.0F,
                                                     .snowfall = now.snowing ? 1.0F : 0.0F,
                                                     .thaw = now.snowing ? 0.0F : 1.0F},
                                                    map_drawn, rules);
    for (std::size_t slot = 0; slot < meshes_per_avatar; ++slot) {
        const asset *item = who.wears[slot], *old = std::exchange(wet_wears_[slot], item);
        if (item != old) {
            const auto before =
                std::exchange(words[slot], std::vector<vertex_wetness>(captured[slot].positions.size()));
            if (item != nullptr && old != nullptr) {
                std::vector<wetness_source> sources(item->vertex_count());
                must(match_wetness(sources, {item->mesh.positions, item->mesh.normals, skinned},
                                   {old->mesh.positions, old->mesh.normals, skinned}));
                must(carry_wetness(words[slot], before, sources));
            }
        }
        must(tick_wetness(words[slot], {captured[slot].positions, captured[slot].normals, skinned}, step,
                          {texels, grid}));
    }
}

std::vector<shelter_motion> mirror::since(const avatar& who) const {
    std::vector<shelter_motion> motions;
    motions.reserve(who.joints.size());
    for (std::size_t j = 0; j < who.joints.size(); ++j)
        motions.push_back(make_shelter_motion(joints_at_raster_[j], who.joints[j], up_axis::y));
    return motions;
}

void mirror::raster(const avatar& who, const skinned_outfit& captured, const snow_rules& rules) {
    std::vector<snow_motion> motions;
    for (std::size_t j = 0; j < who.joints.size(); ++j)
        motions.push_back(make_snow_motion(joints_at_raster_[j], who.joints[j], up_axis::y));
    joints_at_raster_ = who.joints;

    std::vector<std::uint32_t> scratch(texels.size());
    for (std::uint32_t slot = 0; slot < meshes_per_avatar; ++slot) {
        if (who.wears[slot] == nullptr) continue;
        const conformance::mesh& mesh = who.wears[slot]->mesh;
        std::vector<std::uint16_t> tags(mesh.weights.size());
        must(write_heaviest_joints(tags, mesh.weights, mesh.skeleton));
        std::vector<shelter_vertex> workspace(tags.size());
        must(raster_shelter(scratch, grid, {captured[slot].positions, mesh.indices, tags},
                            must(make_shelter_transform(grid, up_axis::y)), {.workspace = workspace}));
        for (const std::uint16_t joint : mesh.skeleton) motions[joint].object = mesh.skinned ? 0 : 1 + slot;
    }
    std::vector<snow_landing> landings(texels.size());
    ledger += must(rebase_snow({grid, texels, support}, landings, scratch, motions, rules));
}

}  // namespace rigcoat::example
