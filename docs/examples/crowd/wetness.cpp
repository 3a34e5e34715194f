#include "wetness.hpp"

namespace rigcoat::example {

wetness::wetness(vulkan::device& gpu, const wetness_rules& chosen, const wardrobe::buffers& assets,
                 const bodies& skinned)
    : rules(chosen),
      memory{.jobs = gpu.create_buffer(table_bytes),
             .positions = skinned.streams.positions,
             .normals = skinned.streams.normals,
             .wetness = gpu.create_buffer(sizeof(vertex_wetness) * max_vertices),
             .carry_jobs = gpu.create_buffer(table_bytes),
             .sources = assets.wetness_sources,
             .old_wetness = gpu.create_buffer(sizeof(vertex_wetness) * max_vertices)} {}

void wetness::plan(const world& now, const bodies& skinned, const weather& sky) {
    frame = {};
    memory.state = sky.memory ? std::optional(sky.memory->snow.state) : std::nullopt;
    const wetness_weather today{.rain = now.raining ? 1.0F : 0.0F,
                                .snowfall = now.snowing ? 1.0F : 0.0F,
                                .thaw = now.snowing ? 0.0F : 1.0F};
    for (std::uint32_t id = 0; id < now.avatars.size(); ++id) {
        const avatar& who = now.avatars[id];
        follow_outfit(id, who, skinned);
        const shelter_slot slot = find_shelter_slot(sky.slots, id);
        const wetness_step step =
            advance_wetness_clock(tracked_[id].clock, now.microseconds, today, slot.due(), rules);
        if (!step.due()) continue;
        for (std::size_t worn = 0; worn < meshes_per_avatar; ++worn) {
            if (who.wears[worn] == nullptr) continue;
            frame.jobs.push_back({.first_vertex = skinned.first_vertex(id, worn),
                                  .vertex_count = who.wears[worn]->vertex_count(),
                                  .map = slot.map,
                                  .transform = skinned_,
                                  .step = step});
        }
    }
}

/// Says where each of an avatar's meshes gets its words from, in case anyone's outfit has changed.
void wetness::follow_outfit(std::uint32_t id, const avatar& who, const bodies& skinned) {
    for (std::size_t worn = 0; worn < meshes_per_avatar; ++worn) {
        const asset* const item = who.wears[worn];
        const asset* const old = std::exchange(tracked_[id].wears[worn], item);
        const std::uint32_t to = skinned.first_vertex(id, worn);
        const std::uint32_t from = std::exchange(tracked_[id].first_vertex[worn], to);
        frame.laid_out = frame.laid_out || item != old || to != from;
        if (item == nullptr) continue;
        if (item == old) {
            frame.moves.push_back({to, from, item->vertex_count()});
        } else if (const auto table = item->first_source.find(old); table != item->first_source.end()) {
            frame.carries.push_back({.first_vertex = to,
                                     .vertex_count = item->vertex_count(),
                                     .first_old = from,
                                     .first_source = table->second});
        }
    }
}

}  // namespace rigcoat::example
