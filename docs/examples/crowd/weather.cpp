#include "weather.hpp"

#include <algorithm>

#include "gpu/snow.hpp"

namespace rigcoat::example {
namespace {

/// The scheduler is given room for two large maps and three small ones, and keeps within it.
constexpr std::uint32_t max_texels = 2 * 256 * 256 + 3 * 128 * 128;
constexpr std::uint32_t max_motions = 256 * max_avatars;
constexpr std::uint32_t spare_bytes_per_texel = sizeof(shelter_texel) + sizeof(snow_support);
constexpr std::uint32_t bytes_per_texel = 12 + snow_bytes_per_texel + spare_bytes_per_texel;

/// Room for a snow mesh over a quarter of a large map. One that needs more is not drawn.
snow_mesh_job mesh_job(std::uint32_t number, shelter_map map, snow_layer layer) {
    constexpr std::uint32_t vertices = 2 * 128 * 128, indices = 6 * 128 * 128;
    return {.map = map,
            .up = up_axis::y,
            .first_vertex = number * vertices,
            .max_vertices = vertices,
            .first_index = number * indices,
            .max_indices = indices,
            .layer = layer};
}

}  // namespace

weather::weather(const snow_options& snow, std::uint32_t large_pixels)
    : rules(must(make_snow_rules(snow))), large_pixels_(large_pixels) {}

void weather::plan(vulkan::device& gpu, const world& now, const bodies& skinned) {
    frame = {};
    const shelter_schedule scheduled = schedule(now);
    for (std::uint32_t id = 0; id < now.avatars.size(); ++id) plan_avatar(id, now, skinned);
    if (scheduled.texels == 0) {
        memory.reset();  // with frames in flight, only once the last that used it has finished
        return;
    }
    if (!memory) memory = allocate(gpu, skinned);
    plan_shelter_draws(frame.draws);
}

void weather::record_uploads(vulkan::commands& cmd) const {
    cmd.update(memory->shelter.maps, frame.due);
    cmd.update(memory->shelter.draws, frame.draws);
    cmd.update(memory->snow.motions, frame.motions);
    cmd.update(memory->snow.jobs, frame.jobs);
    cmd.update(memory->meshes.jobs, frame.meshes);
    cmd.update(memory->ridden.motions, frame.since);
    cmd.update(memory->ridden.jobs, frame.rides);

    const auto clear = [&cmd](const vulkan::buffer& buffer, shelter_map map, std::size_t texel_bytes) {
        cmd.fill(buffer, 0, map.first_texel * texel_bytes, map.grid.texel_count() * texel_bytes);
    };
    for (const shelter_map& map : frame.due) clear(memory->snow.scratch, map, sizeof(std::uint32_t));
    for (const shelter_map& map : frame.fresh) {
        clear(memory->snow.state, map, sizeof(shelter_texel));
        clear(memory->snow.support, map, sizeof(snow_support));
    }
}

std::uint32_t weather::wearer(shelter_map map) const {
    return std::ranges::find(slots, map, &shelter_slot::map)->avatar;
}

/// Decides who has a map, and which maps are drawn.
shelter_schedule weather::schedule(const world& now) {
    std::vector<shelter_candidate> nearby;
    for (std::uint32_t id = 0; id < now.avatars.size(); ++id) {
        const avatar& who = now.avatars[id];
        if (!who.in_view) continue;
        const std::uint32_t level = find_shelter_slot(slots, id).map.grid.level;
        nearby.push_back({.avatar = id,
                          .pixels = who.pixels,
                          .level = must(fit_shelter_coverage(who.low, who.high, up_axis::y, level)).level,
                          .own = who.own,
                          .resting = who.resting});
    }
    // The maps hold the snow, so they outlast the weather until it has melted. Nothing is read back.
    const bool snow_lies = std::ranges::any_of(tracked_, [](const tracked& t) { return !t.clock.melted(); });
    return must(schedule_shelter(slots, nearby,
                                 {.weather = now.snowing || now.raining || snow_lies,
                                  .budget_bytes = max_texels * bytes_per_texel,
                                  .bytes_per_texel = bytes_per_texel,
                                  .large_pixels = large_pixels_,
                                  .maps_per_frame = 2},
                                 parked));
}

void weather::plan_avatar(std::uint32_t id, const world& now, const bodies& skinned) {
    const avatar& who = now.avatars[id];
    const shelter_slot slot = find_shelter_slot(slots, id);
    tracked& state = tracked_[id];
    if (slot.fresh()) {
        frame.fresh.push_back(slot.map);
        state.joints_at_raster = who.joints;
    } else if (slot.moved()) {
        frame.moves.push_back({.to = slot.map, .from = slot.previous});
    }

    const snow_weather sky{
        .snowfall = now.snowing ? 1.0F : 0.0F, .position = who.chest, .thaw = now.snowing ? 0.0F : 1.0F};
    // Without a map the clock remembers the weather, and the next map's first step makes up for it.
    const snow_step step = advance_snow_clock(state.clock, now.microseconds, sky, rules, slot);
    if (!slot.in_use()) return;

    if (slot.due()) {
        frame.jobs.push_back({.map = slot.map,
                              .rebase = 1,
                              .first_motion = count(frame.motions),
                              .motion_count = count(who.joints),
                              .step = step});
        plan_raster(slot, state, who, skinned);
    } else if (step.due()) {
        frame.jobs.push_back({.map = slot.map, .step = step});
    }
    plan_meshes(slot, state, who);
}

/// The meshes are built where the body was at the map's raster, and ride from there to where it is now.
void weather::plan_meshes(const shelter_slot& slot, const tracked& state, const avatar& who) {
    const std::uint32_t first = count(frame.since);
    for (std::size_t j = 0; !slot.due() && j < who.joints.size(); ++j)
        frame.since.push_back(make_shelter_motion(state.joints_at_raster.at(j), who.joints[j], up_axis::y));
    for (const snow_layer layer : {snow_layer::top, snow_layer::under}) {
        frame.meshes.push_back(mesh_job(count(frame.meshes), slot.map, layer));
        frame.rides.push_back(
            {.mesh = frame.meshes.back(), .first_motion = first, .motion_count = count(frame.since) - first});
    }
}

/// Lists an avatar's meshes for the raster, and how each joint has moved since the last one.
void weather::plan_raster(const shelter_slot& slot, tracked& state, const avatar& who,
                          const bodies& skinned) {
    std::vector<std::uint32_t> objects(who.joints.size(), 0);
    const shelter_transform transform = must(make_shelter_transform(slot.map.grid, up_axis::y));
    for (std::uint32_t worn = 0; worn < meshes_per_avatar; ++worn) {
        const asset* item = who.wears[worn];
        if (item == nullptr) continue;
        frame.draws.push_back({.first_index = item->first_index,
                               .triangle_count = count(item->mesh.indices) / 3,
                               .first_vertex = skinned.first_vertex(slot.avatar, worn),
                               .map = count(frame.due),
                               .transform = transform});
        if (item->mesh.skinned) continue;
        // An attachment is an object of its own, so its snow leaves with it.
        for (const std::uint16_t joint : item->mesh.skeleton) objects[joint] = 1 + worn;
    }
    frame.due.push_back(slot.map);

    for (std::size_t j = 0; j < who.joints.size(); ++j)
        frame.motions.push_back(
            make_snow_motion(state.joints_at_raster.at(j), who.joints[j], up_axis::y, objects[j]));
    state.joints_at_raster = who.joints;
}

weather::buffers weather::allocate(vulkan::device& gpu, const bodies& skinned) const {
    const auto make = [&gpu](std::size_t bytes) { return gpu.create_buffer(bytes); };
    const snow_buffers<std::size_t> sizes = snow_buffer_sizes(max_texels, max_avatars, max_motions);
    const vulkan::buffer scratch = make(sizes.scratch);
    std::vector<snow_mesh_job> rooms;
    std::vector<snow_ride_job> rides;
    for (std::uint32_t i = 0; i < 2 * max_avatars; ++i) {
        rooms.push_back(mesh_job(i, {}, snow_layer::top));
        rides.push_back({.mesh = rooms.back()});
    }
    return {.shelter = {.maps = make(table_bytes),
                        .draws = make(table_bytes),
                        .positions = skinned.streams.positions,
                        .indices = skinned.indices,
                        .tags = skinned.tag_buffer,
                        .scratch = scratch},
            .snow = {.rules = gpu.upload(rules),
                     .state = make(sizes.state),
                     .support = make(sizes.support),
                     .scratch = scratch,
                     .landings = make(sizes.landings),
                     .jobs = make(sizes.jobs),
                     .motions = make(sizes.motions),
                     .resample_jobs = make(sizes.resample_jobs),
                     .old_state = make(sizes.old_state),
                     .old_support = make(sizes.old_support)},
            .meshes = conformance::compute::make_snow_mesh_buffers(gpu, rooms),
            .ridden = conformance::compute::make_snow_ride_buffers(gpu, rides,
                                                                   std::vector<shelter_motion>(max_motions))};
}

}  // namespace rigcoat::example
