// The oracles of what reads or changes the vertices' words.
#include <optional>

#include "operations/wetness/oracle.hpp"

namespace rigcoat::conformance::wetness_oracle {
namespace {

using shelter_oracle::cut, shelter_oracle::within;
using triple = std::array<integer, 3>;

/// WETNESS-4.
struct placed_vertex {
    std::optional<triple> point;
    triple normal{};
};

std::vector<placed_vertex> place(const buffers& in, const char* name) {
    const auto t = in.one<std::array<std::int32_t, 22>>("transform");
    const auto apply = [&t](std::size_t first, const glm::vec3& v, int bits) {
        return (t[first] * cut(v.x, bits) + t[first + 1] * cut(v.y, bits) + t[first + 2] * cut(v.z, bits) +
                2048) >>
               12;
    };
    std::vector<placed_vertex> all;
    for (const auto& given : in.get<shelter_ops::vector_pair>(name)) {
        placed_vertex& vertex = all.emplace_back();
        for (std::size_t r = 0; r < 3 && within(given.second(), 2); ++r)
            vertex.normal[r] = std::clamp<integer>(apply(12 + 3 * r, given.second(), 12), -4096, 4096);
        if (!within(given.first(), std::ldexp(1.0, 28 - t[21]))) continue;
        triple p{};
        for (std::size_t r = 0; r < 3; ++r) p[r] = t[4 * r + 3] + apply(4 * r, given.first(), t[21]);
        if (std::ranges::all_of(p, [](integer x) { return std::abs(x) < 262144; })) vertex.point = p;
    }
    return all;
}

bool is_transform(const std::array<std::int32_t, 22>& t) {
    for (std::size_t k = 0; k < 22; ++k) {
        const integer in_rows = k % 4 == 3 ? 1 << 27 : 4096, elsewhere = k == 21 ? 64 : 8192;
        if (std::abs(integer{t[k]}) > (k < 12 ? in_rows : elsewhere)) return false;
    }
    return std::ranges::count(t, 0) != 22;
}

/// WETNESS-1.
struct fields {
    integer water, dusting, cover;
    bool top_snow, buried_snow;

    explicit fields(integer word)
        : water(word % 4096),
          dusting(word / 4096 % 4096),
          cover((word >> 24) % 64),
          top_snow((word >> 30) % 2 == 1),
          buried_snow(word >> 31 == 1) {}

    [[nodiscard]] std::uint32_t word() const {
        return static_cast<std::uint32_t>(water + 4096 * dusting +
                                          ((cover + (top_snow ? 64 : 0) + (buried_snow ? 128 : 0)) << 24));
    }
};

/// A request's map, read as WETNESS-9 says.
struct sampled_map {
    std::vector<shelter_texel> state;
    integer size, t, origin;
    std::array<integer, 2> slant{};

    explicit sampled_map(const buffers& in)
        : state(shelter_ops::whole_state(in)),
          size(in.one<shelter_grid>("grid").size),
          t(shelter_oracle::width_of(in.one<shelter_grid>("grid"))),
          origin(shelter_oracle::origin_of(in.one<shelter_grid>("grid"))) {
        const auto [u, v] = in.one<std::array<float, 2>>("slant");
        if (within({u, v, 0}, 2)) slant = {cut(u, 12), cut(v, 12)};
    }

    [[nodiscard]] shelter_texel at(integer i, integer j) const {
        if (std::min(i, j) < 0 || std::max(i, j) >= size) return {};
        return state[static_cast<std::size_t>(j * size + i)];
    }

    /// SHELTER-21 and SHELTER-22.
    [[nodiscard]] integer cover(const triple& p, const triple& n) const {
        const integer z = std::max<integer>(p[2] + ((n[2] * t) >> 14) + t / 2 + origin, 0);
        std::array<integer, 2> place{};
        for (std::size_t k = 0; k < 2; ++k) {
            const integer from_border =
                p[k] + ((n[k] * t) >> 14) + ((slant[k] * (z - origin - 8192)) >> 12) + t * (size / 2 + 1);
            if (from_border < 0 || z >= 65535) return 0;
            place[k] = 256 * from_border / t - 384;
        }
        integer sum = 0;
        for (const integer j : {place[1] >> 8, (place[1] >> 8) + 1}) {
            for (const integer i : {place[0] >> 8, (place[0] >> 8) + 1}) {
                if (at(i, j).height <= z) continue;
                sum += (256 - std::abs(256 * i - place[0])) * (256 - std::abs(256 * j - place[1]));
            }
        }
        return sum;
    }

    void read(fields& f, const placed_vertex& vertex) const {
        f.cover = 0, f.top_snow = false, f.buried_snow = false;
        if (!vertex.point) return;
        const triple& p = *vertex.point;
        const auto cell = [this](integer x) { return (x + 4096 * t) / t - 4096 + size / 2; };
        const shelter_texel texel = at(cell(p[0]), cell(p[1]));
        const auto lies = [&](integer height, integer depth) {
            return height > 0 && depth > 0 && std::abs(p[2] + origin - height) <= 2 * t;
        };
        f.cover = (cover(p, vertex.normal) + 1024) / 2048;
        f.top_snow = lies(texel.height, texel.depth);
        f.buried_snow = lies(texel.under_height, texel.under_depth);
    }
};

integer approach(integer x, integer limit, integer rise, integer fall) {
    limit = std::min<integer>(limit, 4095);
    return x < limit ? std::min(x + rise, limit) : std::max(x - fall, limit);
}

/// WETNESS-10 to WETNESS-13.
void weather(fields& f, const placed_vertex& vertex, const wetness_step& s, const sampled_map& map) {
    const auto rate = [](integer r) { return std::min(r, greatest_rate); };
    const auto sum = [&](integer r) { return amount(r, s.phase % 256, std::min<integer>(s.ticks, 65536)); };
    const triple& n = vertex.normal;
    const integer cover = std::min<integer>(f.cover, 32), open = 32 - cover, level = std::abs(n[2]);
    const integer e =
        open * std::clamp<integer>(n[2] - ((map.slant[0] * n[0] + map.slant[1] * n[1]) >> 12), 0, 4096) / 32;
    if (s.sample != 0) {
        f.water = approach(f.water, 1024 * open, 0, s.guessed);
        f.dusting = approach(f.dusting, 256 * open, 0, s.guessed);
    }
    const integer before = f.dusting;
    f.dusting = approach(before, s.fall != 0 ? 2 * e : 0, sum(rate(s.fall) * e / 4096),
                         sum((rate(s.melt) * open + rate(s.under_melt) * cover) / 32));
    const integer melt = std::max({before - f.dusting, f.top_snow ? sum(rate(s.melt)) : 0,
                                   f.buried_snow ? sum(rate(s.under_melt)) : 0});
    f.water = approach(f.water + 2 * std::min<integer>(melt, 4095), e * std::min<integer>(s.rain, 256) / 32,
                       sum(rate(s.wetting) * e / 4096),
                       sum((rate(s.level_drying) * level + rate(s.steep_drying) * (4096 - level)) / 4096));
    f.water = std::min<integer>(f.water, 4095);
    if (s.soak != 0 && s.ticks != 0 && vertex.point && (*vertex.point)[2] <= s.water_level)
        f.water = 4095, f.dusting = 0;
}

std::vector<std::array<integer, 6>> keys_of(const buffers& in, const char* name) {
    std::vector<std::array<integer, 6>> keys;
    for (const auto& [point, n] : place(in, name)) {
        const triple p = point.value_or(triple{});
        keys.push_back({p[0], p[1], p[2], n[0] / 16, n[1] / 16, n[2] / 16});
    }
    return keys;
}

}  // namespace

expectation unpack(const buffers& in) {
    std::vector<bounded_value> shares;
    for (const std::uint32_t word : in.get<std::uint32_t>("wetness")) {
        for (const integer field : {fields(word).water, fields(word).dusting}) {
            const double share = static_cast<double>(field) / 4095;
            shares.push_back({share, 8 * float_unit * share});
        }
    }
    return expectation().bounded("shares", shares);
}

expectation tick(const buffers& in) {
    words state = in.get<std::uint32_t>("wetness");
    if (in.get<shelter_ops::vector_pair>("vertices").size() != state.size()) return errc::size_mismatch;
    if (!is_transform(in.one<std::array<std::int32_t, 22>>("transform"))) return errc::invalid_data;
    const std::vector<placed_vertex> vertices = place(in, "vertices");
    const sampled_map map(in);
    for (const wetness_step& step : in.get<wetness_step>("steps")) {
        if (step.ticks == 0 && step.sample == 0 && step.clear == 0) continue;
        for (std::size_t i = 0; i < state.size(); ++i) {
            fields f(state[i]);
            if (step.sample != 0) map.read(f, vertices[i]);
            if (step.clear == 1) f.dusting = 0, f.top_snow = false, f.buried_snow = false;
            weather(f, vertices[i], step, map);
            state[i] = step.clear > 1 ? 0 : f.word();
        }
    }
    return expectation().exact("wetness", state);
}

expectation match(const buffers& in) {
    const auto keys = keys_of(in, "vertices"), old = keys_of(in, "old_vertices");
    if (!keys.empty() && old.empty()) return errc::out_of_range;
    std::map<std::array<integer, 6>, integer> distinct;
    for (std::size_t i = 0; i < old.size(); ++i) distinct.try_emplace(old[i], static_cast<integer>(i));
    words sources;
    for (const auto& key : keys) {
        std::vector<std::pair<integer, integer>> ranked(2, {integer{1} << 62, 0});
        for (const auto& [other, number] : distinct) {
            integer distance = key[3] * other[3] + key[4] * other[4] + key[5] * other[5] < 0 ? 4194304 : 0;
            for (std::size_t k = 0; k < 6; ++k) distance += (key[k] - other[k]) * (key[k] - other[k]);
            ranked.emplace_back(distance, number);
        }
        std::ranges::partial_sort(ranked, ranked.begin() + 3);
        const triple u{0, 65536 * ranked[0].first / ranked[1].first,
                       65536 * ranked[0].first / ranked[2].first};
        for (std::size_t k = 0; k < 3; ++k)
            sources.push_back(
                static_cast<std::uint32_t>(ranked[k].second + ((256 * u[k] / (65536 + u[1] + u[2])) << 24)));
    }
    return expectation().exact("sources", sources);
}

expectation carry(const buffers& in) {
    const words old = in.get<std::uint32_t>("wetness");
    words carried;
    for (const auto& source : in.get<std::array<std::uint32_t, 3>>("sources")) {
        triple weights{0, std::min<integer>(source[1] >> 24, 128), std::min<integer>(source[2] >> 24, 128)};
        weights[0] = 256 - weights[1] - weights[2];
        integer water = 128, dusting = 128;
        for (std::size_t k = 0; k < 3; ++k) {
            if (source[k] % 16777216 >= old.size()) return errc::index_out_of_range;
            water += weights[k] * fields(old[source[k] % 16777216]).water;
            dusting += weights[k] * fields(old[source[k] % 16777216]).dusting;
        }
        fields blended(old[source[0] % 16777216]);
        blended.water = water / 256;
        blended.dusting = dusting / 256;
        carried.push_back(blended.word());
    }
    return expectation().exact("wetness", carried);
}

}  // namespace rigcoat::conformance::wetness_oracle
