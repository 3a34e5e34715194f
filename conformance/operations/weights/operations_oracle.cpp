#include <algorithm>
#include <bit>
#include <cmath>

#include "operations/weights/oracle.hpp"

// What each operation must answer.
namespace rigcoat::conformance::weights_oracle {
namespace {

using records = std::vector<packed_weights>;
using u32s = std::vector<std::uint32_t>;
using f32s = std::vector<float>;

std::size_t limit_of(const buffers& in) {
    const std::size_t mapped = in.get<std::uint16_t>("skeleton").size();
    return std::min<std::size_t>({in.one<std::uint32_t>("palette_size"), mapped == 0 ? 256 : mapped, 256});
}

expectation expect_records(const std::vector<unpacked>& vertices, const buffers& in,
                           std::size_t repair_kinds = 5) {
    const std::size_t limit = limit_of(in);
    if (limit == 0) return errc::invalid_option;
    const auto map = in.get<std::uint16_t>("skeleton");
    records out;
    u32s repairs(7);
    for (const unpacked& vertex : vertices) {
        for (const mass& entry : vertex.list) {
            if (entry.amount > 0 && entry.joint >= limit) return errc::joint_out_of_range;
        }
        const encoded one = encode(vertex, map);
        out.push_back(one.record);
        const bool any = vertex.invalid || one.duplicate || one.excess || one.unweighted || vertex.clamped ||
                         vertex.damaged;
        std::size_t kind = 0;
        for (const bool mended :
             {any, vertex.invalid, one.duplicate, one.excess, one.unweighted, vertex.clamped, vertex.damaged})
            repairs[kind++] += mended ? 1 : 0;
    }
    repairs.resize(repair_kinds);
    return expectation().exact("weights", out).exact("repairs", repairs);
}

std::uint64_t last_viewer_joint(const buffers& in) {
    return std::clamp<std::size_t>(limit_of(in), 1, 110) - 1;
}

/// WEIGHTS-12.
unpacked from_viewer_floats(const f32s& values, std::uint64_t last) {
    std::vector<std::uint64_t> joints;
    f32s weights;
    bool clamped = false;
    for (const float value : values) {
        const float whole = std::isnormal(value) ? std::floor(value) : 0.0F;
        const float joint = std::clamp(whole, 0.0F, static_cast<float>(last));
        joints.push_back(static_cast<std::uint64_t>(joint));
        weights.push_back(value - whole);
        clamped = clamped || (joint != whole && weights.back() > 0);
    }
    unpacked vertex = from_floats(joints, weights);
    vertex.clamped = clamped;
    return vertex;
}

/// WEIGHTS-11, for one vertex's joints and stored weights.
unpacked from_entries(const masses& entries, std::uint64_t last, const skeleton& map) {
    unpacked stored;
    f32s floats;
    for (const auto& [joint, u] : entries) {
        stored.list.push_back({std::min(joint, last), std::clamp<std::uint64_t>(200 * u, 13107, 13093893)});
        floats.push_back(static_cast<float>(joint) +
                         std::clamp(static_cast<float>(u) / 65535, 0.001F, 0.999F));
    }
    unpacked drawn = from_viewer_floats(floats, last);
    std::map<std::uint64_t, double> shares;
    double total = 0;
    for (const auto& [joint, amount] : drawn.list) {
        shares[joint] += 65535 * static_cast<double>(amount);
        total += static_cast<double>(amount);
    }
    auto q = *by_skeleton(encode(stored, map).record, {});
    for (const auto& [joint, share] : shares) {
        if (std::abs(q[static_cast<std::uint32_t>(joint)] * total - share) > 0.9375 * total) return drawn;
    }
    stored.clamped = drawn.clamped;
    return stored;
}

}  // namespace

template <class Weight>
expectation expect_encode(const buffers& in) {
    const auto joints = in.get<std::uint16_t>("joints");
    const auto values = in.get<Weight>("values");
    const std::size_t each = in.one<std::uint32_t>("per_vertex");
    if (each < 1 || each > 16) return errc::invalid_option;
    if (joints.size() != values.size()) return errc::size_mismatch;
    std::vector<unpacked> vertices;
    for (std::size_t first = 0; first < joints.size(); first += each) {
        if constexpr (std::is_same_v<Weight, float>) {
            vertices.push_back(from_floats({&joints[first], &joints[first] + each},
                                           {&values[first], &values[first] + each}));
        } else {
            vertices.emplace_back();
            for (std::size_t n = first; n < first + each; ++n)
                vertices.back().list.push_back({joints[n], values[n]});
        }
    }
    return expect_records(vertices, in);
}
template expectation expect_encode<float>(const buffers&);
template expectation expect_encode<std::uint8_t>(const buffers&);
template expectation expect_encode<std::uint16_t>(const buffers&);

expectation expect_stream(const buffers& in) {
    const bytes& stream = in.raw("stream");
    std::vector<unpacked> vertices(in.one<std::uint32_t>("vertex_count"));
    std::size_t at = 0;
    for (unpacked& vertex : vertices) {
        masses entries;
        for (; entries.size() < 4 && at + 2 < stream.size() && stream[at] != 255; at += 3)
            entries.push_back({stream[at], stream[at + 1] + 256U * stream[at + 2]});
        vertex = from_entries(entries, last_viewer_joint(in), in.get<std::uint16_t>("skeleton"));
        if (entries.size() == 4) continue;
        vertex.damaged = at == stream.size() || stream[at] != 255;
        at = vertex.damaged ? stream.size() : at + 1;
    }
    if (at < stream.size() && !vertices.empty()) vertices.back().damaged = true;
    return expect_records(vertices, in, 7);
}

expectation expect_floats(const buffers& in) {
    std::vector<unpacked> vertices;
    for (const auto& values : in.get<std::array<float, 4>>("values"))
        vertices.push_back(from_viewer_floats({values.begin(), values.end()}, last_viewer_joint(in)));
    return expect_records(vertices, in, 7);
}

expectation expect_slots(const buffers& in) {
    std::vector<unpacked> vertices;
    for (const double value : in.get<float>("values")) {
        unpacked& vertex =
            vertices.emplace_back(unpacked{.list = {}, .invalid = !std::isfinite(value) || value < 0});
        if (vertex.invalid) continue;
        const auto joint = static_cast<std::uint64_t>(std::min(value, 1e9));
        const auto next = static_cast<std::uint64_t>((value - std::floor(value)) * 16777216);
        vertex.list = {{joint, 16777216 - next}, {joint + 1, next}};
    }
    return expect_records(vertices, in);
}

expectation expect_to_floats(const buffers& in) {
    f32s values;
    for (const packed_weights& record : in.get<packed_weights>("weights")) {
        if (!fits(record, 110)) return errc::joint_out_of_range;
        const auto q = integers(record);
        for (std::size_t n = 0; n < 4; ++n)
            values.push_back(q[n] == 0 ? 0.0F : static_cast<float>(record.joints[n] + q[n] / 65536.0));
    }
    return expectation().exact("values", values);
}

expectation expect_decode(const buffers& in) {
    u32s joints, whole;
    std::vector<bounded_value> floats;
    for (const packed_weights& record : in.get<packed_weights>("weights")) {
        joints.insert(joints.end(), record.joints.begin(), record.joints.end());
        for (const std::uint32_t q : integers(record)) {
            whole.push_back(q);
            const double product = q * double{std::bit_cast<float>(0x37800080U)};
            floats.push_back({product, 2 * float_unit * product});
        }
    }
    return expectation().exact("joints", joints).exact("integers", whole).bounded("floats", floats);
}

expectation expect_layouts(const buffers& in) {
    bytes packed = in.raw("weights"), joints, first_two, third, padded;
    for (const auto& stored : in.get<std::array<std::uint8_t, 10>>("weights")) {
        joints.insert(joints.end(), stored.begin(), stored.begin() + 4);
        first_two.insert(first_two.end(), stored.begin() + 4, stored.begin() + 8);
        third.insert(third.end(), stored.begin() + 8, stored.end());
        const std::uint32_t fourth = integers(std::bit_cast<packed_weights>(stored))[3];
        padded.insert(padded.end(), stored.begin(), stored.end());
        padded.insert(padded.end(),
                      {static_cast<std::uint8_t>(fourth), static_cast<std::uint8_t>(fourth >> 8)});
    }
    while (packed.size() % 4 != 0) packed.push_back(0);
    return expectation()
        .exact("packed", packed)
        .exact("joints", joints)
        .exact("first_two", first_two)
        .exact("third", third)
        .exact("padded", padded);
}

expectation expect_distance(const buffers& in) {
    const auto a = in.get<packed_weights>("a"), b = in.get<packed_weights>("b");
    const auto map_a = in.get<std::uint16_t>("skeleton_a"), map_b = in.get<std::uint16_t>("skeleton_b");
    u32s distances;
    for (std::size_t i = 0; i < a.size(); ++i) {
        const auto left = by_skeleton(a[i], map_a), right = by_skeleton(b.at(i), map_b);
        if (!left || !right) return errc::joint_out_of_range;
        std::map<std::uint32_t, std::int64_t> difference(left->begin(), left->end());
        for (const auto& [joint, q] : *right) difference[joint] -= q;
        std::int64_t sum = 0;
        for (const auto& entry : difference) sum += std::abs(entry.second);
        distances.push_back(static_cast<std::uint32_t>(sum / 2));
    }
    return expectation().exact("distances", distances);
}

expectation expect_blend(const buffers& in) {
    const auto sources = in.get<packed_weights>("weights");
    const auto shares = in.get<float>("shares");
    const std::size_t each = in.one<std::uint32_t>("per_blend");
    if (each < 1 || each > 4 || shares.size() != sources.size() || sources.size() % each != 0)
        return errc::size_mismatch;
    if (!std::all_of(sources.begin(), sources.end(), [&](const auto& r) { return fits(r, limit_of(in)); }))
        return errc::joint_out_of_range;
    records out;
    for (std::size_t first = 0; first < sources.size(); first += each) {
        const packed_weights mix =
            encode(from_floats({0, 1, 2, 3}, {&shares[first], &shares[first] + each}), {}).record;
        unpacked sum;
        for (std::size_t n = 0; n < 16; ++n) {
            const packed_weights& source = sources[first + mix.joints[n / 4]];
            sum.list.push_back(
                {source.joints[n % 4], std::uint64_t{integers(mix)[n / 4]} * integers(source)[n % 4]});
        }
        out.push_back(encode(sum, in.get<std::uint16_t>("skeleton")).record);
    }
    return expectation().exact("weights", out);
}

expectation expect_faults(const buffers& in) {
    const auto map = in.get<std::uint16_t>("skeleton");
    const std::size_t limit = limit_of(in);
    bytes faults;
    for (const packed_weights& record : in.get<packed_weights>("weights")) {
        const auto q = integers(record);
        const auto& j = record.joints;
        const auto key = [&](std::size_t n) { return 256 * (map.empty() ? j[n] : map[j[n]]) + j[n]; };
        int bits = record.weights[0] + record.weights[1] + record.weights[2] > 65535 ? 1 : 0;
        if (!fits(record, limit)) bits |= 2;
        for (std::size_t a = 0; a < 4; ++a) {
            for (std::size_t b = a + 1; b < 4; ++b) bits |= q[a] > 0 && q[b] > 0 && j[a] == j[b] ? 4 : 0;
            if (a > 0 && q[a] > q[a - 1]) bits |= 8;
            if (a > 0 && q[a] > 0 && q[a] == q[a - 1] && (bits & 2) == 0 && key(a) < key(a - 1)) bits |= 8;
            if (q[a] == 0 && j[a] != j[0]) bits |= 16;
        }
        faults.push_back(static_cast<std::uint8_t>(bits));
    }
    return expectation().exact("faults", faults);
}

}  // namespace rigcoat::conformance::weights_oracle
