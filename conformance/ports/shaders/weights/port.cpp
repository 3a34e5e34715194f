#include <algorithm>
#include <bit>

#include <rigcoat/weights.hpp>

#include "ports/shaders/shaders.hpp"
#include "ports/shaders/trial.hpp"
#include "system/or_throw.hpp"

namespace rigcoat::conformance {
namespace trials::weights_port {
namespace {

/// The pass takes one word for each joint and weight, so that it serves every source format.
template <class T>
words widened(const buffers& in, const char* name) {
    const auto narrow = in.get<T>(name);
    return {narrow.begin(), narrow.end()};
}

struct influences {
    words joints, values, skeleton;
    u32 per_vertex = 0;
    bool floats = false;

    /// Gives every vertex one more influence, on a joint that the pass must drop. A float is as great as the
    /// vertex's greatest, which leaves the others' masses as they were.
    void add_strays() {
        const u32 limit = skeleton.empty() ? 256 : std::min<u32>(static_cast<u32>(skeleton.size()), 256);
        influences wider{{}, {}, skeleton, per_vertex + 1, floats};
        u32 greatest = 0;
        for (u32 k = 0; k < joints.size(); ++k) {
            wider.joints.push_back(joints[k]);
            wider.values.push_back(values[k]);
            if (values[k] < 0x7F800000) greatest = std::max(greatest, values[k]);
            if ((k + 1) % per_vertex != 0) continue;
            wider.joints.push_back(k / per_vertex % 4 == 3 ? 0x10000 : limit);
            wider.values.push_back(!floats ? 1 : greatest >= 0x00800000 ? greatest : 0xBF800000);
            greatest = 0;
        }
        *this = wider;
    }
};

/// Encodes the mesh several times over, so that there is work for several workgroups.
void encode_copies(trial& t, influences mesh) {
    const auto count = static_cast<u32>(mesh.joints.size() / mesh.per_vertex);
    const u32 copies = t.by_way(1U, 600 / (count + 1) + 1, 2U), total = count * copies;
    const bool strays = t.is(way::lavish) && mesh.per_vertex < max_influences;
    if (strays) mesh.add_strays();
    const layout places = packed(copies, mesh.joints.size());
    const shared_buffer joints(t, "joints", places, 4, std::vector<buffer_value>(copies, mesh.joints)),
        values(t, "values", places, 4, std::vector<buffer_value>(copies, mesh.values)),
        skeleton(t, "skeleton", packed(1, mesh.skeleton.size()), 4, {mesh.skeleton}),
        records(t, "weights", packed(1, packed_weights_bytes(total)), 1);
    const words counted = t.by_way(words(5), words{65535, 1, 2, 3, 4}, words(5, 1U << 31));
    const shared_buffer repairs(t, "repairs", packed(1, 5), 4, {counted});
    t.run({t.looping(value_or_throw(weights_encode_pass<buffer>(
        {joints, values, skeleton, records, repairs},
        {total, mesh.per_vertex, mesh.floats, static_cast<u32>(mesh.skeleton.size())})))});

    const bytes all = records.read()[0];
    t.require(total % 2 == 0 || (all.end()[-1] | all.end()[-2]) == 0,
              "the last record must be padded with zeros");
    for (std::size_t copy = 0; copy < copies; ++copy)
        t.answer("weights", bytes(all.data() + copy * count * 10, all.data() + (copy + 1) * count * 10));
    words added = from_bytes<u32>(repairs.read()[0]);
    for (std::size_t k = 0; k < 5; ++k) {
        t.require((added[k] -= counted[k]) % copies == 0,
                  "each copy of a mesh must add as much to the repairs");
        added[k] /= copies;
    }
    if (!strays) return t.answer("repairs", added);
    t.require(added[0] == count && added[1] == count,
              "a vertex with a joint outside the skeleton map counts as invalid");
}

template <class Stored>
reply encode(device& gpu, const buffers& in) {
    const influences mesh{widened<std::uint16_t>(in, "joints"), widened<Stored>(in, "values"),
                          widened<std::uint16_t>(in, "skeleton"), in.one<u32>("per_vertex"),
                          sizeof(Stored) == sizeof(float)};
    return in_every_way(gpu, in, "WEIGHTS-14", [&](trial& t) { encode_copies(t, mesh); });
}

reply decode(device& gpu, const buffers& in) {
    const u32 count = count_of(in, "weights", 10);
    return in_one_way(gpu, in, "WEIGHTS-14")
        .kernel("weights_decode", {gpu.upload(in.raw("weights"))}, count, count,
                {{"joints", 16}, {"integers", 16}, {"floats", 16}});
}

reply decode_runs(device& gpu, const buffers& in) {
    trial t = in_one_way(gpu, in, "WEIGHTS-23");
    const words stored = in.get<u32>("runs");
    const auto count = static_cast<u32>(weight_runs(stored).size());
    const layout places = t.place_far(1, {stored.size()});
    buffers out = t.kernel("weights_decode_runs", {shared_buffer(t, "runs", places, 4, {stored})},
                           std::array{count, places.first[0]}, count,
                           {{"heaviest", 4}, {"counts", 4}, {"influences", 8 * max_influences}});
    const words counts = out.get<u32>("counts");
    const auto room = out.get<std::uint64_t>("influences");
    std::vector<std::uint64_t> listed;
    for (std::size_t at = 0; at < room.size(); ++at) {
        if (at % max_influences < counts[at / max_influences]) listed.push_back(room[at]);
    }
    out.set("influences", listed);
    return out;
}

reply distance(device& gpu, const buffers& in) {
    std::vector<buffer> inputs;
    words skeletons;
    for (const std::string side : {"a", "b"}) {
        const auto records = in.get<packed_weights>(side);
        std::vector<padded_weights> padded(records.size());
        std::transform(records.begin(), records.end(), padded.begin(), to_padded_weights);
        inputs.push_back(gpu.upload(padded));
        const auto map = in.get<std::uint16_t>("skeleton_" + side);
        for (u32 i = 0; i < max_palette_size; ++i) skeletons.push_back(i < map.size() ? map[i] : i);
    }
    inputs.push_back(gpu.upload(skeletons));
    const u32 count = count_of(in, "a", 10);
    return in_one_way(gpu, in, "WEIGHTS-18")
        .kernel("weights_distance", inputs, count, count, {{"distances", 4}});
}

}  // namespace
}  // namespace trials::weights_port

handlers weights_shaders(compute::device& gpu) {
    namespace port = trials::weights_port;
    return trials::on_device(gpu, {{"weights.decode", port::decode},
                                   {"weights.decode_runs", port::decode_runs},
                                   {"weights.encode", port::encode<std::uint32_t>},
                                   {"weights.encode_unorm8", port::encode<std::uint8_t>},
                                   {"weights.encode_unorm16", port::encode<std::uint16_t>},
                                   {"weights.distance", port::distance}});
}

}  // namespace rigcoat::conformance
