#include "operations/weights/oracle.hpp"

#include <algorithm>
#include <cmath>

namespace rigcoat::conformance::weights_oracle {

std::array<std::uint32_t, 4> integers(const packed_weights& record) {
    std::array<std::uint32_t, 4> q{0, 0, 0, 65535};
    for (std::size_t slot = 0; slot < 3; ++slot) {
        q[slot] = std::min<std::uint32_t>(record.weights[slot], q[3]);
        q[3] -= q[slot];
    }
    return q;
}

slots weighted_slots(const packed_weights& record) {
    slots weighted;
    const auto q = integers(record);
    for (std::size_t i = 0; i < 4; ++i) {
        if (q[i] > 0) weighted.push_back({record.joints[i], q[i]});
    }
    return weighted;
}

bool fits(const packed_weights& record, std::size_t limit) {
    return std::ranges::all_of(weighted_slots(record), [&](const slot& each) { return each.joint < limit; });
}

unpacked from_floats(const std::vector<std::uint64_t>& joints, const std::vector<float>& weights) {
    unpacked vertex;
    const auto counts = [](float w) { return std::isnormal(w) && w > 0; };
    float largest = 0;
    for (const float w : weights) {
        vertex.invalid = vertex.invalid || !std::isfinite(w) || w < 0;
        if (counts(w)) largest = std::max(largest, w);
    }
    for (std::size_t n = 0; n < weights.size(); ++n) {
        if (!counts(weights[n])) continue;
        vertex.list.push_back({joints[n], static_cast<std::uint64_t>(
                                              std::ldexp(double{weights[n]}, 23 - std::ilogb(largest)))});
    }
    return vertex;
}

encoded encode(const unpacked& vertex, const skeleton& map, std::size_t most) {
    encoded out;
    std::map<std::uint64_t, std::uint64_t> merged;
    for (const auto& [joint, amount] : vertex.list) {
        if (amount == 0) continue;
        out.duplicate = out.duplicate || merged.contains(joint);
        merged[joint] += amount;
    }
    out.excess = merged.size() > most;
    out.unweighted = merged.empty();
    if (merged.empty()) return out;

    struct share {
        std::uint64_t joint, mass, q, remainder;
    };
    std::vector<share> kept;
    kept.reserve(merged.size());
    for (const auto& [joint, amount] : merged) kept.push_back({joint, amount, 0, 0});
    const auto sort_by = [&](std::uint64_t share::* amount) {
        const auto key = [&](const share& s) {
            return std::pair(map.empty() ? s.joint : map.at(s.joint), s.joint);
        };
        std::sort(kept.begin(), kept.end(), [&](const share& a, const share& b) {
            return a.*amount != b.*amount ? a.*amount > b.*amount : key(a) < key(b);
        });
    };
    sort_by(&share::mass);
    kept.resize(std::min<std::size_t>(kept.size(), most));
    std::uint64_t total = 0, given = 0;
    for (const share& s : kept) total += s.mass;
    for (share& s : kept) {
        s.q = 65535 * s.mass / total;
        s.remainder = 65535 * s.mass % total;
        given += s.q;
    }
    sort_by(&share::remainder);
    for (std::size_t i = 0; i < 65535 - given; ++i) ++kept.at(i).q;
    for (share& s : kept) s.remainder = 0;
    sort_by(&share::remainder);  // which leaves only the keys
    out.by_key.clear();
    for (const share& s : kept) {
        if (s.q > 0)
            out.by_key.push_back({static_cast<std::uint32_t>(s.joint), static_cast<std::uint32_t>(s.q)});
    }
    sort_by(&share::q);
    kept.resize(4);
    for (std::size_t i = 0; i < 4; ++i) {
        out.record.joints[i] = static_cast<std::uint8_t>(kept[kept[i].q > 0 ? i : 0].joint);
        if (i < 3) out.record.weights[i] = static_cast<std::uint16_t>(kept[i].q);
    }
    return out;
}

std::optional<std::map<std::uint32_t, std::uint32_t>> by_skeleton(const packed_weights& record,
                                                                  const skeleton& map) {
    if (!map.empty() && !fits(record, map.size())) return std::nullopt;
    std::map<std::uint32_t, std::uint32_t> weights;
    for (const auto& [joint, q] : weighted_slots(record)) weights[map.empty() ? joint : map[joint]] += q;
    return weights;
}

}  // namespace rigcoat::conformance::weights_oracle
