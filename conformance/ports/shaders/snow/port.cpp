#include <algorithm>

#include "ports/shaders/shaders.hpp"
#include "ports/shaders/snow/fields.hpp"

namespace rigcoat::conformance {
namespace trials::snow_port {
namespace {

/// A large map takes four times the workgroups, which is what a software device's time goes to.
std::vector<way> ways_for(const buffers& in, shelter_grid grid) {
    return grid.size == 256 ? std::vector{way_of(in)} : every_way;
}

/// What a request asks of the three passes that update a field.
struct update {
    snow_request request;
    bool rebase;
    std::vector<snow_motion> motions;
    std::vector<snow_step> steps;
};

/// The request's map, a decoy that is rebased and stepped, and one that is only stepped or has nothing to do.
void update_fields(trial& t, const buffers& in, const update& asked) {
    const u32 decoy_size = t.same.below(16) == 0 ? 256 : 128;
    const std::vector fields{asked.request.store, decoy_field(t.same, {decoy_size, 5}),
                             decoy_field(t.same, {128, 2})};
    const bool idles = t.same.below(2) == 0;
    const shared_fields crowd(t, fields);
    words raster;
    for (std::size_t k = 0; k < fields[1].texels.size(); ++k)
        raster.push_back(u32{fields[1].texels[k].height} << 16 | fields[1].support[k].under_tag);
    const std::vector<snow_motion> moves{{{65536, 0, 0, 900, 0, 65536, 0, -300, 0, 0, 65536, 0}, 1},
                                         {.object = 1}};
    const layout lists = t.place({asked.motions.size(), moves.size()});
    const shared_buffer landings(t, "the landings", crowd.places, sizeof(snow_landing));
    const stored_ledger opening = t.by_way(stored_ledger{}, {~0U, 1, 0xFFFF, 3, 4, 1U << 31}, {});
    std::vector<snow_job> idle;
    if (t.one_request_in(20) && asked.steps.size() == 1) {
        for (const shelter_map& map : unwatched_maps(crowd.places)) idle.push_back({map, 0, 0, 0, {}});
    }
    const shared_buffer ledgers(t, "the ledgers", packed(idle.size() + 3), sizeof opening,
                                std::vector<buffer_value>(idle.size() + 3, opening));
    snow_buffers<buffer> memory{
        .rules = upload_rules(t.gpu, in),
        .state = crowd.state,
        .support = crowd.support,
        .scratch = shared_buffer(t, "the scratch", crowd.places, 4,
                                 {asked.rebase ? asked.request.raster : words{}, raster}),
        .landings = landings,
        .motions = shared_buffer(t, "motions", lists, sizeof(snow_motion), {asked.motions, moves}),
        .ledgers = ledgers};

    // Any value but 0 turns a flag on. A large map has only one run, which must give its ledger.
    const u32 on = t.by_way(1U, 0x10000U, 2U),
              keep_ledgers = t.by_way(1U, 0x10000U, fields[0].grid.size == 256 ? 2U : 0U);
    std::vector<dispatch> passes;
    for (const snow_step& step : asked.steps) {
        std::vector<snow_job> jobs = t.listed<snow_job>(
            {{crowd.maps[0], asked.rebase ? on : 0, lists.first[0], lists.count[0], step},
             {crowd.maps[1], on, lists.first[1], lists.count[1], {1, 0, 50, 9, 8, 7, 600, 500}},
             {crowd.maps[2], 0, 0, 0, {idles ? 0U : 1U, 0, 70, 5, 6, 4, 300, 200}}});
        jobs.insert(jobs.begin(), idle.begin(), idle.end());
        memory.jobs = t.gpu.upload(jobs);
        for (const auto& described : snow_update_passes(memory, jobs)) {
            dispatch& pass = passes.emplace_back(t.describe(described));
            pass.constants = {keep_ledgers};
            u32& spare = t.same.below(2) == 0 ? pass.workgroups.x : pass.workgroups.y;
            spare = t.at_least(spare);
        }
    }
    t.run(passes);

    const std::vector<bytes> support = crowd.support.read(2);
    t.require(asked.rebase || support[0] == to_bytes(fields[0].support),
              "a step must leave the support as it is");
    t.answer_each("support", support);
    t.answer_each("state", crowd.state.read(idles ? 2 : 3));
    landings.require_kept_within_jobs();
    if (keep_ledgers == 0) return ledgers.require_untouched();
    const std::vector<bytes> closing = ledgers.read({idle.size(), idle.size() + 1, idle.size() + 2});
    std::vector<bytes> entries(3);
    for (std::size_t k = 0; k < 3; ++k) {
        words added = from_bytes<u32>(closing[k]);
        for (std::size_t entry = 0; entry < added.size(); ++entry) added[entry] -= opening.at(entry);
        entries[t.order(3)[k]] = to_bytes(added);
    }
    t.require(!idles || entries[2] == bytes(sizeof opening), "a job with nothing to do must book nothing");
    t.answer_each("ledger", entries);
}

/// The request with its field as the passes leave it, and the ledger.
std::pair<snow_request, bytes> updated(device& gpu, const buffers& in, update asked) {
    const buffers after = in_ways(ways_for(in, asked.request.store.grid), gpu, in, "SNOW-28",
                                  [&](trial& t) { update_fields(t, in, asked); });
    snow_request& map = asked.request;
    map.store.texels = after.get<shelter_texel>("state");
    map.store.support = after.get<snow_support>("support");
    if (to_bytes(map.window.paste(map.state(), map.store.grid)) != after.raw("state") ||
        to_bytes(map.window.paste(map.support(), map.store.grid)) != after.raw("support"))
        throw std::runtime_error("SNOW-14: the empty texels outside the window must stay zeros");
    return {map, after.raw("ledger")};
}

reply cap(device& gpu, const buffers& in) {
    return buffers{{"caps", updated(gpu, in, {snow_request(in), true, {}, {snow_step{}}}).first.caps()}};
}

reply rebase(device& gpu, const buffers& in) {
    const auto [map, ledger] =
        updated(gpu, in, {snow_request(in), true, in.get<snow_motion>("motions"), in.get<snow_step>("step")});
    return buffers{{"state", map.state()}, {"support", map.support()}, {"ledger", ledger}};
}

reply tick(device& gpu, const buffers& in) {
    const auto [map, ledger] = updated(gpu, in, {snow_request(in), false, {}, in.get<snow_step>("steps")});
    return buffers{{"state", map.state()}, {"ledger", ledger}};
}

reply resample(device& gpu, const buffers& in) {
    const snow_request request(in);
    const auto grid = in.one<shelter_grid>("new_grid");
    const buffers after = in_ways(ways_for(in, grid), gpu, in, "SNOW-23", [&](trial& t) {
        const shared_fields old(t, {request.store, decoy_field(t.same, {128, 0})});
        const layout places = t.place_far(10, {grid.texel_count(), 16384, 16384}, 4);
        const shared_buffer state(t, "the state", places, 8), support(t, "the support", places, 8);
        auto jobs = t.listed<snow_resample_job>({{{places.first[0], grid}, old.maps[0]},
                                                 {{places.first[1], {128, 4}}, old.maps[1]},
                                                 {{places.first[2], {128, 1}}, old.maps[1]}});
        for (const shelter_map& map : unwatched_maps(places)) jobs.insert(jobs.begin(), {map, old.maps[1]});
        dispatch pass = t.describe(snow_resample_pass<buffer>({.rules = upload_rules(gpu, in),
                                                               .state = state,
                                                               .support = support,
                                                               .resample_jobs = gpu.upload(jobs),
                                                               .old_state = old.state,
                                                               .old_support = old.support},
                                                              jobs));
        pass.workgroups = {t.at_least(pass.workgroups.x), t.at_least(pass.workgroups.y), pass.workgroups.z};
        t.run({pass});
        t.answer_each("state", state.read());
        t.answer_each("support", support.read());
    });
    const auto window = in.one<snow_window>("new_window");
    const auto support = after.get<snow_support>("support");
    if (std::ranges::any_of(support, [](const snow_support& each) { return each.grip != 0; }))
        throw std::runtime_error("SNOW-23: every texel of the new map must be written, with a grip of 0");
    return buffers{{"state", window.cut(after.get<shelter_texel>("state"), grid)},
                   {"support", window.cut(support, grid)}};
}

reply depth(device& gpu, const buffers& in) {
    trial t = in_one_way(gpu, in, "SNOW-27");
    const snow_store field = snow_request(in).store;
    const layout places = t.place_far(3, {field.texels.size()}, 4);
    const u32 count = count_of(in, "points", 12), motions = count_of(in, "motions", sizeof(shelter_motion));
    return t.kernel("snow_depth",
                    {upload_rules(gpu, in), shared_buffer(t, "the state", places, 8, {field.texels}, ~0U),
                     gpu.upload(in.raw("points")), gpu.upload(in.raw("motions")), gpu.upload(in.raw("tags"))},
                    std::array{count, places.first[0], field.grid.size, field.grid.level, motions}, count,
                    {{"depths", 4}});
}

}  // namespace
}  // namespace trials::snow_port

handlers snow_shaders(compute::device& gpu) {
    namespace port = trials::snow_port;
    return trials::on_device(gpu, {{"snow.cap", port::cap},
                                   {"snow.rebase", port::rebase},
                                   {"snow.tick", port::tick},
                                   {"snow.resample", port::resample},
                                   {"snow.mesh", trials::build_snow_meshes},
                                   {"snow.ride", trials::ride_snow_meshes},
                                   {"snow.depth", port::depth}});
}

}  // namespace rigcoat::conformance
