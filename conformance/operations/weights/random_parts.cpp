#include <algorithm>
#include <bit>

#include "operations/weights/random.hpp"

namespace rigcoat::conformance::weights_random {
namespace {

/// A stored weight that is often a tie, all that is `left`, or just more.
std::uint16_t any_stored_weight(choices& draw, std::uint32_t& left, std::uint32_t slots_left) {
    std::uint32_t stored = 0;
    switch (draw.below(8)) {
        case 0:
            stored = left;
            break;
        case 1:
            stored = left / slots_left;
            break;
        case 2:
            stored = draw.wide(0, left);
            break;
        case 3:
            stored = draw.pick({0U, 1U, std::min(left + 1, 65535U), draw.wide(0, 65535)});
            break;
        default:
            stored = draw.below(2 * left / slots_left + 1);
    }
    left -= std::min(stored, left);
    return static_cast<std::uint16_t>(stored);
}

std::uint32_t any_joint(choices& draw, std::uint32_t joints) {
    return draw.wide(0, std::max(joints, 1U) - 1);
}

}  // namespace

float any_float(choices& draw) {
    if (draw.one_in(2)) return std::bit_cast<float>(draw.bits());
    const auto magnitude = draw.pick<std::uint32_t>(
        {0, 0x3F800000, 1, 0x007FFFFF, 0x00800000, 0x7F7FFFFF, 0x7F800000, 0x7FC00000, 0x7F800001});
    return std::bit_cast<float>(magnitude | (draw.one_in(2) ? 0x80000000 : 0));
}

float nudged(choices& draw, float value) {
    const auto bits = std::bit_cast<std::uint32_t>(value);
    const auto steps = static_cast<std::uint32_t>(draw.between(-2, 2));
    return (bits & 0x7FFFFFFF) < 2 ? value : std::bit_cast<float>(bits + steps);
}

packed_weights any_record(choices& draw, std::uint32_t joints) {
    packed_weights record;
    std::uint32_t left = 65535;
    for (std::uint32_t n = 0; n < 3; ++n) record.weights[n] = any_stored_weight(draw, left, 4 - n);
    const auto q = weights_oracle::integers(record);
    for (std::size_t n = 0; n < 4; ++n)
        record.joints[n] =
            static_cast<std::uint8_t>(any_joint(draw, q[n] == 0 ? 256 : std::min(joints, 256U)));
    if (!draw.one_in(3)) return record;
    weights_oracle::unpacked masses;
    for (const auto& [joint, amount] : weights_oracle::weighted_slots(record))
        masses.list.push_back({joint, amount});
    return weights_oracle::encode(masses, {}).record;
}

std::vector<std::uint16_t> any_skeleton(choices& draw, std::size_t size) {
    const std::uint32_t first = draw.wide(0, 65535), spread = draw.pick({65536U, 65536U, 3U});
    // Steps of 256 and of 32768 give joints that differ only in their high bits.
    const std::uint32_t step = draw.pick({1U, 65535U, 256U, 32768U, 40503U, 25171U});
    std::vector<std::uint16_t> map(size);
    for (std::uint32_t i = 0; i < size; ++i) map[i] = static_cast<std::uint16_t>(first + step * (i % spread));
    return map;
}

weights_oracle::words any_runs(choices& draw, std::uint32_t joints, std::size_t most,
                               const std::function<void()>& each_vertex) {
    std::vector<weights_oracle::plain_run> runs;
    const std::size_t longest = draw.pick<std::size_t>({40, 3, most});
    draw.repeat(0, std::min<std::size_t>(most, 70), [&] {
        if (most == 0) return;
        weights_oracle::plain_run run{draw.one_in(2), {}};
        const std::uint32_t slots = 1 + draw.below(draw.one_in(3) ? 16 : 5);
        weights_oracle::slots vertex(slots);
        draw.repeat(1, std::min(longest, most), [&] {
            std::uint32_t left = 65535;
            for (std::uint32_t k = 0; k < slots; ++k) {
                if (run.loose || run.vertices.empty()) vertex[k].joint = any_joint(draw, joints);
                if (k + 1 < slots) vertex[k].q = any_stored_weight(draw, left, slots - k);
            }
            run.vertices.push_back(vertex);
            each_vertex();
        });
        most -= run.vertices.size();
        runs.push_back(std::move(run));
    });
    if (runs.empty() && !draw.one_in(2)) return {};
    weights_oracle::words stored = weights_oracle::write_runs(runs);
    if (!draw.one_in(4)) return stored;
    // A reader takes each run's values from wherever its entry says, which may be past 16 bits.
    const std::uint32_t gap = draw.one_in(10) ? 32768 : draw.wide(1, 40);
    stored.insert(stored.begin() + static_cast<std::ptrdiff_t>(2 * runs.size() + 3), gap, 0xFFFFFFFF);
    for (std::size_t r = 0; r <= runs.size(); ++r) stored[2 + 2 * r] += 64 * gap;
    return stored;
}

void damage_runs(choices& draw, weights_oracle::words& stored) {
    weights_oracle::words damaged = stored;
    const std::uint32_t kind = draw.below(5);
    if (kind == 0 || damaged.empty()) {
        damaged.push_back(draw.wide(0, UINT32_MAX));
    } else if (kind == 1) {
        damaged.resize(damaged.size() - draw.wide(1, static_cast<std::uint32_t>(damaged.size())));
    } else {
        const std::size_t table = std::min(damaged.size(), 2 * std::size_t{damaged[0]} + 3);
        std::uint32_t& word = damaged[draw.below(draw.one_in(2) ? damaged.size() : table)];
        word = kind == 2 ? word ^ 1U << draw.below(32) : word + draw.pick({1U, ~0U, 32U, 0U - 32, 65536U});
    }
    // A few words can hold millions of vertices that follow one joint.
    if (weights_oracle::count_vertices(damaged).value_or(0) <= 2 * most_vertices) stored = damaged;
}

}  // namespace rigcoat::conformance::weights_random
