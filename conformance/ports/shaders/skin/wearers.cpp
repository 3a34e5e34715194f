#include "ports/shaders/skin/wearers.hpp"

#include <tuple>

#include "gpu/skin.hpp"
#include "protocol/weights.hpp"

namespace rigcoat::conformance::trials {
namespace {

constexpr u32 far_times = 32;

struct skinned_stream {
    const char* name;
    u32 flag;
    std::size_t element_bytes;
};

constexpr std::array<skinned_stream, 4> skinned_streams{
    {{"positions", 0, 12},
     {"normals", preskin_normals, 12},
     {"tangents", preskin_tangents, 16},
     {"previous_positions", preskin_previous_positions, 12}}};

std::vector<skin_batch> requested_meshes(const buffers& in) {
    if (in.has("batches")) return in.get<skin_batch>("batches");
    if (in.has("weights")) return {{.vertex_count = count_of(in, "weights", 10)}};
    const words stored = in.get<u32>("runs");
    std::vector<skin_batch> meshes;
    for (const run_mesh& each : read_run_meshes(in)) {
        meshes.push_back({each.first_input, each.first_output, static_cast<u32>(each.runs(stored).size()),
                          each.first_joint});
    }
    return meshes;
}

/// Lays out the rest streams in any order: each on its own with gaps, or tightly packed, or interleaved. Some
/// gaps are over 2 KiB, and where the vertices lie far off the streams start past byte 2^24.
buffer upload_rest(trial& t, const buffers& in, const layout& inputs, preskin_constants& constants) {
    std::array<std::tuple<const char*, rest_stream*, u32>, 4> streams{
        {{"tangents", &constants.rest_tangents, 4},
         {"positions", &constants.rest_positions, 3},
         {"offsets", &constants.rest_offsets, 1},
         {"normals", &constants.rest_normals, 3}}};
    std::ranges::rotate(streams, streams.begin() + t.same.below(4));
    u32 next = t.place({1}).first[0];
    const u32 gap = inputs.end < 400 && t.one_request_in(8) ? 513 : 1, lead = 4 * inputs.unwatched;
    const u32 first = inputs.first[0] - inputs.unwatched, end = inputs.end - inputs.unwatched;
    words rest;
    for (std::size_t s = 0; s < streams.size(); ++s) {
        const auto [name, stream, size] = streams.at(s);
        const u32 stride = t.by_way(size + gap + static_cast<u32>(s), size, 12U);
        const words given = in.has(name) ? in.get<u32>(name) : words{};
        *stream = {4 * (lead + next), 4 * stride};
        rest.resize(next + std::size_t{stride} * end, poison);
        for (std::size_t k = 0; k < given.size(); ++k)
            rest.at(next + (first + k / size) * stride + k % size) = given[k];
        next += t.is(way::lavish) ? size : stride * end;
    }
    const u32 skipped = lead + 12 * inputs.unwatched, count = static_cast<u32>(rest.size());
    return shared_buffer(t, "the rest vertices", {{skipped}, {count}, skipped + count, skipped}, 4, {rest});
}

/// Both frames' palettes, in either order. Equal frames share their place in the starved way.
buffer upload_palettes(trial& t, const buffers& in, const preskin_form& form, const layout& joints,
                       preskin_constants& constants) {
    layout frames = t.place({joints.end, joints.end});
    if (t.same.below(2) == 0) std::swap(frames.first[0], frames.first[1]);
    if (t.is(way::starved) && in.raw(form.palette) == in.raw("previous_" + form.palette))
        frames.first[1] = frames.first[0];
    constants.palettes_start = frames.first[0];
    constants.previous_palettes_start = frames.first[1];
    layout both{.end = frames.end};
    std::vector<buffer_value> contents;
    for (const std::size_t frame : {0U, 1U}) {
        const auto palettes = wearers::posed(in.raw((frame == 0 ? "" : "previous_") + form.palette));
        contents.insert(contents.end(), palettes.begin(), palettes.end());
        both.count.insert(both.count.end(), joints.count.begin(), joints.count.end());
        for (const u32 first : joints.first) both.first.push_back(frames.first[frame] + first);
    }
    return shared_buffer(t, "palettes", both, form.joint_bytes, contents);
}

/// Sets the batches, their count and the weights.
void upload_weights(trial& t, const buffers& in, const wearers& crowd, preskin_buffers<buffer>& memory,
                    preskin_constants& constants) {
    const auto upload_table = [&](const auto& batches) {
        memory.batches = t.gpu.upload(batches);
        constants.batch_count = static_cast<u32>(std::max<std::size_t>(batches.size(), 1) - 1);
    };
    if (in.has("weights")) {
        memory.weights = shared_buffer(t, "weights", crowd.inputs, 10, {in.raw("weights")});
        return upload_table(crowd.batches(t));
    }
    const words stored = in.get<u32>("runs");
    const layout places = t.place_far(far_times, {stored.size()});
    memory.weights = shared_buffer(t, "runs", places, 4, {stored});
    const std::vector<run_mesh> meshes = read_run_meshes(in);
    std::vector<worn_runs> worn;
    for (std::size_t k = 0; k < crowd.worn.size(); ++k) {
        const run_mesh& mesh = meshes[crowd.sources[k]];
        const skin_batch& at = crowd.worn[k];
        worn.push_back({mesh.runs(stored).subview(0, at.vertex_count), places.first[0] + mesh.first_word,
                        at.first_input, at.first_output, at.first_joint});
    }
    std::vector<run_batch> batches = compute::make_run_batches(worn);
    if (!batches.empty()) batches.insert(batches.begin(), t.empty_jobs(far_times), run_batch{});
    upload_table(batches);
}

/// The vertex stage answers for every eighth vertex of a long mesh, which leaves the pass the rest to itself.
void answer_from_vertex_stage(trial& t, const buffers& in, const preskin_form& form, const buffers& by_pass) {
    if (form.vertex_stage == nullptr || in.has("batches") || count_of(in, "weights", 10) < 24) return;
    for (const auto& [name, vectors] : form.vertex_stage(t, in)) {
        bytes mixed = by_pass.raw(name);
        for (std::size_t at = 84; at < mixed.size(); at += 96) std::copy_n(&vectors.at(at), 12, &mixed[at]);
        t.answer(name, mixed);
    }
}

void skin_wearers(trial& t, const buffers& in, const preskin_form& form) {
    const u32 asked = (in.raw("normals").empty() ? 0 : preskin_normals) |
                      (in.raw("tangents").empty() ? 0 : preskin_tangents) |
                      (in.raw("previous_" + form.palette).empty() ? 0 : preskin_previous_positions);
    // Each stream is off in one of the other two ways.
    const u32 some = t.same.below(8);
    preskin_constants constants{.streams = asked & t.by_way(7U, some, ~some),
                                .normals = in.one<normal_rule>("normal_rule")};
    const wearers crowd(
        t, requested_meshes(in),
        std::max(count_of(in, "positions", 12), in.has("weights") ? count_of(in, "weights", 10) : 0),
        std::max(count_of(in, form.palette, form.joint_bytes),
                 count_of(in, "previous_" + form.palette, form.joint_bytes)));
    const auto is_on = [&](const skinned_stream& stream) { return (stream.flag & ~constants.streams) == 0; };
    std::vector<shared_buffer> written;
    for (const skinned_stream& stream : skinned_streams)
        written.emplace_back(t, stream.name, is_on(stream) ? crowd.outputs : layout{}, stream.element_bytes);
    preskin_buffers<buffer> memory{.rest = upload_rest(t, in, crowd.inputs, constants),
                                   .palettes = upload_palettes(t, in, form, crowd.joints, constants),
                                   .positions = written[0],
                                   .normals = written[1],
                                   .tangents = written[2],
                                   .previous_positions = written[3]};
    upload_weights(t, in, crowd, memory, constants);
    t.run({t.looping(value_or_throw(form.pass(memory, constants)))});

    buffers results;
    for (std::size_t s = 0; s < written.size(); ++s) {
        const skinned_stream& stream = skinned_streams.at(s);
        if (is_on(stream)) results.set(stream.name, written[s].read(wearers::counted)[0]);
        if ((stream.flag & ~asked) != 0) results.set(stream.name, bytes{});
    }
    for (const auto& [name, data] : results) t.answer(name, data);
    if (t.is(way::described)) answer_from_vertex_stage(t, in, form, results);
}

}  // namespace

wearers::wearers(trial& t, const std::vector<skin_batch>& meshes, std::size_t input_count,
                 std::size_t joint_count)
    : inputs(t.place_far(far_times, {input_count})), joints(t.place({joint_count, joint_count})) {
    const auto longest = std::ranges::max_element(meshes, {}, &skin_batch::vertex_count);
    std::vector<std::size_t> counts{0};
    for (const skin_batch& mesh : meshes) counts[0] += mesh.vertex_count;
    for (const u32 most : {131U, 1U, 40U, 7U, 1U})
        counts.push_back(counts[0] == 0 ? 0 : std::min(most, longest->vertex_count));
    outputs = t.place_far(far_times, counts);
    if (counts[0] == 0) return;

    std::vector<std::size_t> order = t.order(counted);
    order.push_back(counted);
    for (const std::size_t job : order) {
        for (auto mesh = meshes.begin(); mesh != meshes.end(); ++mesh) {
            if (job != 0 && mesh != longest) continue;
            worn.push_back({inputs.first[0] + mesh->first_input,
                            outputs.first[job] + (job == 0 ? mesh->first_output : 0),
                            job == 0 ? mesh->vertex_count : outputs.count[job],
                            joints.first[job == 0 ? 0 : 1] + mesh->first_joint});
            sources.push_back(static_cast<std::size_t>(mesh - meshes.begin()));
        }
    }
}

std::vector<buffer_value> wearers::posed(const bytes& palette) {
    return {palette, negated(palette)};
}

std::vector<skin_batch> wearers::batches(const trial& t) const {
    if (t.is(way::described)) return compute::make_skin_batches(worn);
    // A batch may have any length, 0 included.
    std::vector<skin_batch> all(worn.empty() ? 0 : t.empty_jobs(far_times / 2));
    const u32 most = t.is(way::starved) ? 151 : 1U << 17;
    for (const skin_batch& mesh : worn) {
        all.push_back({mesh.first_input, 0, 0, mesh.first_joint});
        for (u32 done = 0; done < mesh.vertex_count; done += most) {
            all.push_back({mesh.first_input + done, mesh.first_output + done,
                           std::min(most, mesh.vertex_count - done), mesh.first_joint});
        }
    }
    return all;
}

buffers preskin(device& gpu, const buffers& in, const preskin_form& form) {
    return in_every_way(gpu, in, form.rule, [&](trial& t) { skin_wearers(t, in, form); },
                        {"positions", "normals", "tangents", "previous_positions"});
}

}  // namespace rigcoat::conformance::trials
