// A story's skinning and weld, as requests to those profiles' oracles.
#include <algorithm>
#include <bit>

#include "operations/cor/oracle.hpp"
#include "operations/crowd/oracle.hpp"
#include "operations/skin/oracle.hpp"
#include "operations/weights/runs_oracle.hpp"
#include "operations/weld/oracle.hpp"
#include "system/append.hpp"

namespace rigcoat::conformance::crowd_oracle {
namespace {

/// SKIN-15.
struct stored_batch {
    std::uint32_t first_input, first_output, vertex_count, first_joint;
    std::array<std::array<std::uint32_t, 2>, 16> groups;
    std::array<std::array<std::uint32_t, 4>, 15> runs;
};

/// A vertex's slots, with its weights as they are stored.
weights_oracle::slots stored_slots(const device& memory, std::uint32_t runs, const stored_batch& batch,
                                   std::uint32_t v) {
    const auto [starts, before] = batch.groups.at(v / 32);
    const auto& run =
        batch.runs.at(before + static_cast<std::uint32_t>(std::popcount(starts << (31 - v % 32))));
    const std::uint32_t c = run[1] / 32, n = run[1] % 16 + 1;
    const bool loose = run[1] / 16 % 2 == 1;
    weights_oracle::slots all;
    for (std::uint32_t k = 0; k < n; ++k) {
        const std::uint32_t joint = loose   ? memory.half(runs, run[2] + k * c + v)
                                    : n > 4 ? memory.half(runs, run[2] + k)
                                            : run[2 + k / 2] >> k % 2 * 16 & 0xFFFFU;
        all.push_back({joint, k + 1 < n ? memory.half(runs, run[0] + k * c + v) : 0});
    }
    return all;
}

/// SKIN-16 and COR-29, for one batch.
void skin(device& memory, const story_command& pass, const stored_batch& batch, bool about_centres) {
    const std::uint32_t streams = pass.words.at(1), joint_words = about_centres ? 16 : 12;
    std::vector<weights_oracle::plain_run> runs;
    words joints;
    for (std::uint32_t v = 0; v < batch.vertex_count; ++v) {
        weights_oracle::slots slots = stored_slots(memory, pass.buffer_at(1), batch, v);
        for (weights_oracle::slot& each : slots) {
            if (std::ranges::count(joints, each.joint) == 0) joints.push_back(each.joint);
            each.joint = static_cast<std::uint32_t>(std::ranges::find(joints, each.joint) - joints.begin());
        }
        runs.push_back({false, {slots}});
    }
    if (streams > 3) throw std::runtime_error("a plan skins no previous positions");
    words palette;
    for (const std::uint32_t joint : joints) {
        const std::size_t place = std::size_t{pass.words.at(3)} + batch.first_joint + joint;
        append(palette, memory.load(pass.buffer_at(3), place * joint_words, joint_words));
    }
    const auto rest = [&](std::size_t stream, std::size_t width, bool wanted) {
        const std::size_t first_byte = pass.words.at(5 + 2 * stream), stride = pass.words.at(6 + 2 * stream);
        words all;
        for (std::size_t v = 0; wanted && v < batch.vertex_count; ++v)
            append(all, memory.load(pass.buffer_at(2), (first_byte + stride * (batch.first_input + v)) / 4,
                                    width));
        return all;
    };
    const buffers in{{"runs", weights_oracle::write_runs(runs)},
                     {"meshes", words{}},
                     {"positions", rest(0, 3, true)},
                     {"normals", rest(1, 3, (streams & 1) != 0)},
                     {"tangents", rest(2, 4, (streams & 2) != 0)},
                     {"offsets", rest(3, 1, about_centres)},
                     {about_centres ? "bones" : "palette", palette},
                     {about_centres ? "previous_bones" : "previous_palette", words{}},
                     {"normal_rule", pass.words.at(2)}};
    const expectation expected =
        about_centres ? cor::expect_skinned(in, true) : skin_oracle::expect_linear(in);
    std::size_t binding = 4;
    for (const char* name : {"positions", "normals", "tangents"}) {
        const std::size_t width = binding == 6 ? 4 : 3;
        memory.store_floats(pass.buffer_at(binding++), width * batch.first_output, bounds_of(expected, name));
    }
}

/// WELD-14: a list is as long as its last group's end.
words stored_list(const device& memory, std::uint32_t buffer, std::size_t first, std::size_t groups,
                  std::size_t meshes) {
    const words head = memory.load(buffer, first, 2 + 2 * groups);
    if (head[0] != groups || head[1] != meshes) throw std::runtime_error("a job's counts are not its list's");
    const std::size_t rest = groups == 0 ? 0 : head[2 * groups] + head.back() % 65536 + (head.back() >> 20);
    return memory.load(buffer, first, 2 * (1 + groups + meshes + rest));
}

/// CROWD-7, for one job, whose meshes are gathered side by side and put back.
void weld(device& memory, const story_command& pass, const std::array<std::uint32_t, 4>& job) {
    const auto [first_entry, group_count, mesh_count, first_slot] = job;
    const words list =
        stored_list(memory, pass.buffer_at(0), std::size_t{2} * first_entry, group_count, mesh_count);
    const auto slots = memory.elements<weld_slot>(pass.buffer_at(1), first_slot, mesh_count);
    const bool normals = (pass.words.at(1) & 1) != 0, tangents = normals && (pass.words.at(1) & 2) != 0;
    struct stream {
        const char* name;
        std::uint32_t buffer;
        std::size_t width;
        loose_floats given{};
        std::vector<std::size_t> places{};
    };
    std::array streams{stream{"positions", pass.buffer_at(2), 3},
                       stream{"normals", pass.buffer_at(3), normals ? 3U : 0U},
                       stream{"tangents", pass.buffer_at(5), tangents ? 4U : 0U}};
    std::vector<weld_slot> gathered = slots;
    for (std::size_t m = 0; m < slots.size(); ++m) {
        if (slots[m].hidden != 0 || slots[m].generation != list[2 * (1 + group_count + m)]) continue;
        gathered[m].first_vertex = static_cast<std::uint32_t>(streams[0].places.size() / 3);
        for (stream& each : streams) {
            const std::size_t first = each.width * slots[m].first_vertex,
                              count = each.width * slots[m].vertex_count;
            each.given.append(memory.load_floats(each.buffer, first, count));
            for (std::size_t i = 0; i < count; ++i) each.places.push_back(first + i);
        }
    }
    buffers in{{"list", list}, {"slots", gathered}, {"previous_positions", words{}}};
    for (const stream& each : streams) in.set(each.name, each.given.values);
    const expectation expected = weld_oracle::apply(in);
    for (const stream& each : streams) {
        const loose_floats welded = bounds_of(expected, each.name);
        loose_floats widened = welded;
        if (&each == streams.data()) {
            const auto more = static_cast<float>(3 * each.given.greatest_slack());
            for (float& slack : widened.slacks) slack += more;
        } else {
            widen_directions(widened,
                             std::max(streams[1].given.greatest_slack(), each.given.greatest_slack()));
        }
        for (std::size_t i = 0; i < each.places.size(); ++i) {
            // What is not written has no bound, and nor has a mean of zeros.
            const bool kept = welded.slacks[i] < 0x1p-100F && welded.values[i] == each.given.values[i] &&
                              (welded.values[i] != 0 || each.given.greatest_slack() == 0);
            if (!kept)
                memory.store_cell(each.buffer, each.places[i],
                                  {std::bit_cast<std::uint32_t>(widened.values[i]), widened.slacks[i]});
        }
    }
}

}  // namespace

bool run_body_pass(device& memory, const story_command& pass) {
    if (pass.pass == "preskin_runs" || pass.pass == "cor_preskin_runs_sheared") {
        for (const stored_batch& batch :
             memory.elements<stored_batch>(pass.buffer_at(0), 0, pass.words.at(0)))
            skin(memory, pass, batch, pass.pass != "preskin_runs");
    } else if (pass.pass == "weld_crowd") {
        for (const auto& job :
             memory.elements<std::array<std::uint32_t, 4>>(pass.buffer_at(4), 0, pass.words.at(0)))
            weld(memory, pass, job);
    } else {
        return false;
    }
    return true;
}

}  // namespace rigcoat::conformance::crowd_oracle
