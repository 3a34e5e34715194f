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

bool fits(const packed_weights& record, std::size_t limit) {
    std::size_t slot = 0;
    for (const std::uint32_t q : integers(record)) {
        if (record.joints[slot++] >= limit && q > 0) return false;
    }
    return true;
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

encoded encode(const unpacked& vertex, const skeleton& map) {
    encoded out;
    std::map<std::uint64_t, std::uint64_t> merged;
    for (const auto& [joint, amount] : vertex.list) {
        if (amount == 0) continue;
        out.duplicate = out.duplicate || merged.contains(joint);
        merged[joint] += amount;
    }
    out.excess = merged.size() > 4;
    out.unweighted = merged.empty();
    if (merged.empty()) return out;

    struct slot {
        std::uint64_t joint, mass, q, remainder;
    };
    std::vector<slot> slots;
    slots.reserve(merged.size());
    for (const auto& [joint, amount] : merged) slots.push_back({joint, amount, 0, 0});
    const auto sort_by = [&](std::uint64_t slot::* amount) {
        const auto key = [&](const slot& s) {
            return std::pair(map.empty() ? s.joint : map.at(s.joint), s.joint);
        };
        std::sort(slots.begin(), slots.end(), [&](const slot& a, const slot& b) {
            return a.*amount != b.*amount ? a.*amount > b.*amount : key(a) < key(b);
        });
    };
    sort_by(&slot::mass);
    slots.resize(std::min<std::size_t>(slots.size(), 4));
    std::uint64_t total = 0, given = 0;
    for (const slot& s : slots) total += s.mass;
    for (slot& s : slots) {
        s.q = 65535 * s.mass / total;
        s.remainder = 65535 * s.mass % total;
        given += s.q;
    }
    sort_by(&slot::remainder);
    for (std::size_t i = 0; i < 65535 - given; ++i) ++slots.at(i).q;
    sort_by(&slot::q);
    slots.resize(4);
    for (std::size_t i = 0; i < 4; ++i) {
        out.record.joints[i] = static_cast<std::uint8_t>(slots[slots[i].q > 0 ? i : 0].joint);
        if (i < 3) out.record.weights[i] = static_cast<std::uint16_t>(slots[i].q);
    }
    return out;
}

std::optional<std::map<std::uint32_t, std::uint32_t>> by_skeleton(const packed_weights& record,
                                                                  const skeleton& map) {
    if (!map.empty() && !fits(record, map.size())) return std::nullopt;
    std::map<std::uint32_t, std::uint32_t> weights;
    const auto q = integers(record);
    for (std::size_t slot = 0; slot < 4; ++slot) {
        if (q[slot] > 0) weights[map.empty() ? record.joints[slot] : map[record.joints[slot]]] += q[slot];
    }
    return weights;
}

}  // namespace rigcoat::conformance::weights_oracle
