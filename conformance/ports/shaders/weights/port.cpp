#include <algorithm>

#include <rigcoat/weights.hpp>

#include "ports/shaders/shaders.hpp"

namespace rigcoat::conformance {
namespace {

using words = std::vector<std::uint32_t>;

/// The passes take one word for each joint and weight, so that one pass serves every source format.
template <class T>
words widened(const buffers& in, const char* name) {
    const auto narrow = in.get<T>(name);
    return {narrow.begin(), narrow.end()};
}

template <class Stored>
reply run_encode(compute::device& gpu, const buffers& in) {
    const words joints = widened<std::uint16_t>(in, "joints"),
                skeleton = widened<std::uint16_t>(in, "skeleton");
    const auto per_vertex = in.one<std::uint32_t>("per_vertex");
    const auto count = static_cast<std::uint32_t>(joints.size() / per_vertex);
    const auto weights = gpu.create_buffer(packed_weights_bytes(count)), repairs = gpu.upload(words(5));
    const auto pass = weights_encode_pass<compute::buffer>(
        {gpu.upload(joints), gpu.upload(widened<Stored>(in, "values")), gpu.upload(skeleton), weights,
         repairs},
        {count, per_vertex, sizeof(Stored) == sizeof(float), static_cast<std::uint32_t>(skeleton.size())});
    if (!pass) return pass.error();
    gpu.submit([&](compute::commands& record) { record.dispatch(*pass); });
    return buffers{{"weights", gpu.read<packed_weights>(weights, count)},
                   {"repairs", gpu.read<std::uint32_t>(repairs, 5)}};
}

reply run_decode(compute::device& gpu, const buffers& in) {
    const auto count = static_cast<std::uint32_t>(in.get<packed_weights>("weights").size());
    const std::size_t size = std::size_t{16} * count;
    const std::vector bindings{gpu.upload(in.raw("weights")), gpu.create_buffer(size),
                               gpu.create_buffer(size), gpu.create_buffer(size)};
    gpu.submit(
        [&](compute::commands& record) { record.dispatch("weights_decode", bindings, count, {count}); });
    return buffers{{"joints", gpu.download(bindings[1], size)},
                   {"integers", gpu.download(bindings[2], size)},
                   {"floats", gpu.download(bindings[3], size)}};
}

reply run_decode_runs(compute::device& gpu, const buffers& in) {
    words stored = in.get<std::uint32_t>("runs");
    const auto count = static_cast<std::uint32_t>(weight_runs(stored).size());
    constexpr std::uint32_t first_word = 5;
    stored.insert(stored.begin(), first_word, 1);
    const std::size_t size = std::size_t{4} * count;
    const std::vector bindings{gpu.upload(stored), gpu.create_buffer(size), gpu.create_buffer(size),
                               gpu.create_buffer(2 * max_influences * size)};
    gpu.submit([&](compute::commands& record) {
        record.dispatch("weights_decode_runs", bindings, std::array{count, first_word}, {count});
    });
    const auto counts = gpu.read<std::uint32_t>(bindings[2], count);
    const auto room = gpu.read<std::uint64_t>(bindings[3], max_influences * count);
    std::vector<std::uint64_t> listed;
    for (std::size_t at = 0; at < room.size(); ++at) {
        if (at % max_influences < counts[at / max_influences]) listed.push_back(room[at]);
    }
    return buffers{{"heaviest", gpu.download(bindings[1], size)}, {"counts", counts}, {"influences", listed}};
}

reply run_distance(compute::device& gpu, const buffers& in) {
    std::vector<compute::buffer> bindings;
    words skeletons;
    for (const std::string side : {"a", "b"}) {
        const auto records = in.get<packed_weights>(side);
        std::vector<padded_weights> padded(records.size());
        std::transform(records.begin(), records.end(), padded.begin(), to_padded_weights);
        bindings.push_back(gpu.upload(padded));
        const auto map = in.get<std::uint16_t>("skeleton_" + side);
        for (std::uint32_t i = 0; i < max_palette_size; ++i) skeletons.push_back(i < map.size() ? map[i] : i);
    }
    const auto count = static_cast<std::uint32_t>(in.get<packed_weights>("a").size());
    bindings.push_back(gpu.upload(skeletons));
    bindings.push_back(gpu.create_buffer(std::size_t{4} * count));
    gpu.submit(
        [&](compute::commands& record) { record.dispatch("weights_distance", bindings, count, {count}); });
    return buffers{{"distances", gpu.read<std::uint32_t>(bindings.back(), count)}};
}

}  // namespace

handlers weights_shaders(compute::device& gpu) {
    return {{"weights.decode", std::bind_front(run_decode, std::ref(gpu))},
            {"weights.decode_runs", std::bind_front(run_decode_runs, std::ref(gpu))},
            {"weights.encode", std::bind_front(run_encode<std::uint32_t>, std::ref(gpu))},
            {"weights.encode_unorm8", std::bind_front(run_encode<std::uint8_t>, std::ref(gpu))},
            {"weights.encode_unorm16", std::bind_front(run_encode<std::uint16_t>, std::ref(gpu))},
            {"weights.distance", std::bind_front(run_distance, std::ref(gpu))}};
}

}  // namespace rigcoat::conformance
