#include "bodies.hpp"

#include <rigcoat/skin.hpp>

namespace rigcoat::example {

bodies::bodies(vulkan::device& gpu, const wardrobe::buffers& assets)
    : streams{.batches = gpu.create_buffer(table_bytes),
              .weights = assets.weights,
              .rest = assets.rest,
              .palettes = gpu.create_buffer(table_bytes),
              .positions = gpu.create_buffer(3 * sizeof(float) * max_vertices),
              .normals = gpu.create_buffer(3 * sizeof(float) * max_vertices)},
      indices(assets.indices),
      tag_buffer(gpu.create_buffer(sizeof(std::uint16_t) * max_vertices)),
      weld_memory{.list = gpu.create_buffer(table_bytes),
                  .slots = gpu.create_buffer(table_bytes),
                  .positions = streams.positions,
                  .normals = streams.normals} {}

void bodies::plan(const world& now) {
    track_outfits(now);
    if (outfits_changed_) lay_out_meshes();
    if (seams_changed_) join_seams();
    weld_pass = must(weld_apply_pass(weld_memory, seams, slots, max_vertices, preskin_normals));

    palettes.clear();
    for (const avatar& who : now.avatars) {
        for (const asset* item : who.wears) {
            for (std::size_t j = 0; item != nullptr && j < item->mesh.skeleton.size(); ++j) {
                const glm::mat4 inverse_bind(item->mesh.inverse_bind[j]);
                palettes.push_back(to_matrix_rows(who.joints.at(item->mesh.skeleton[j]) * inverse_bind));
            }
        }
    }
}

void bodies::record_uploads(vulkan::commands& cmd) const {
    cmd.update(streams.palettes, palettes);
    if (outfits_changed_) {
        cmd.update(streams.batches, batches);
        cmd.update(weld_memory.slots, slots);
        cmd.update(tag_buffer, tags_);
    }
    if (seams_changed_) cmd.update(weld_memory.list, encode_weld_list(seams));
}

/// Tells each avatar's cache what has changed, and runs its jobs on a worker. Until one is back the old list
/// stays in use, and the slots' generations keep it off the meshes that have changed.
void bodies::track_outfits(const world& now) {
    if (now.avatars.size() > max_avatars) throw std::runtime_error("there are more avatars than max_avatars");
    outfits_changed_ = seams_changed_ = tracked_.size() != now.avatars.size();
    tracked_.resize(now.avatars.size());
    for (std::size_t who = 0; who < tracked_.size(); ++who) {
        auto& [wears, cache, running] = tracked_[who];
        // An engine would poll. Waiting for last frame's job makes every run the same.
        if (running.valid() && must(cache.finish(running.get())) == weld_job_outcome::applied)
            seams_changed_ = true;

        for (std::size_t slot = 0; slot < meshes_per_avatar; ++slot) {
            const asset* item = now.avatars[who].wears[slot];
            if (item == std::exchange(wears[slot], item)) continue;
            must(cache.set_mesh(slot, item != nullptr ? &item->for_weld : nullptr));
            outfits_changed_ = true;
        }
        if (auto job = cache.take_job()) {
            running = std::async(std::launch::async, [work = std::move(job)]() mutable {
                work.run();
                return std::move(work);
            });
        }
    }
}

/// Gives each worn mesh its run of the skinned streams and of the palettes.
void bodies::lay_out_meshes() {
    std::vector<skin_batch> meshes;
    std::uint32_t vertices = 0, joints = 0;
    slots.clear();
    tags_.clear();
    for (const tracked& who : tracked_) {
        for (std::size_t slot = 0; slot < meshes_per_avatar; ++slot) {
            const asset* item = who.wears[slot];
            if (item == nullptr) {
                slots.push_back({.hidden = 1});
                continue;
            }
            slots.push_back({vertices, item->vertex_count(), who.cache.generation(slot)});
            meshes.push_back({item->first_input, vertices, item->vertex_count(), joints});
            tags_.resize(vertices + item->vertex_count());
            must(write_heaviest_joints(std::span(tags_).subspan(vertices), item->mesh.weights,
                                       item->mesh.skeleton));
            vertices += item->vertex_count();
            joints += count(item->mesh.skeleton);
        }
    }
    if (vertices > max_vertices) throw std::runtime_error("the crowd has more vertices than max_vertices");
    if (tags_.size() % 2 != 0) tags_.push_back(0);  // transfers move whole words
    batches.resize(skin_batch_count(meshes));
    must(write_skin_batches(batches, meshes));
}

void bodies::join_seams() {
    seams = {};
    for (const tracked& who : tracked_) must(seams.append(who.cache.seams().list));
}

}  // namespace rigcoat::example
