// The oracles of what makes or reads the state: the resolve, the exports and the queries.
#include <optional>

#include "operations/shelter/motion_oracle.hpp"
#include "operations/shelter/oracle.hpp"

namespace rigcoat::conformance::shelter_oracle {
namespace {

/// Searches the positive halves, whose bits rise with their values, for the nearest.
std::uint16_t nearest_half(double x) {
    const auto value = [](int bits) {
        return bits < 1024 ? std::ldexp(bits, -24) : std::ldexp(1024 + bits % 1024, bits / 1024 - 25);
    };
    int below = 0;
    for (int step = 1 << 14; step > 0; step /= 2) below += value(below + step) <= x ? step : 0;
    const double excess = (x - value(below)) - (value(below + 1) - x);
    return static_cast<std::uint16_t>(below + (excess > 0 || (excess == 0 && below % 2 == 1) ? 1 : 0));
}

using halves = std::vector<std::uint16_t>;
using triple = std::array<integer, 3>;

triple cut_vector(const glm::vec3& v, int bits) {
    return {cut(v.x, bits), cut(v.y, bits), cut(v.z, bits)};
}

triple cut_unit(const glm::vec3& v) {
    return within(v, 2) ? cut_vector(v, 12) : triple{};
}

/// A request's map, read as SHELTER-21 and SHELTER-25 to SHELTER-27 say.
struct queried_map {
    std::vector<shelter_texel> state;
    integer n, t, origin;

    explicit queried_map(const buffers& in)
        : state(shelter_ops::whole_state(in)),
          n(in.one<shelter_grid>("grid").size),
          t(width_of(in.one<shelter_grid>("grid"))),
          origin(origin_of(in.one<shelter_grid>("grid"))) {}

    [[nodiscard]] shelter_texel at(integer i, integer j) const {
        return i < 0 || j < 0 || i >= n || j >= n ? shelter_texel{}
                                                  : state[static_cast<std::size_t>(j * n + i)];
    }

    [[nodiscard]] integer cover(const triple& p, const triple& s) const {
        const integer z = std::max<integer>(p[2] + origin, 0);
        const integer u = p[0] + ((s[0] * (z - origin - 8192)) >> 12) + t * (n / 2 + 1);
        const integer v = p[1] + ((s[1] * (z - origin - 8192)) >> 12) + t * (n / 2 + 1);
        if (z >= 65535 || u < 0 || v < 0) return 0;
        const integer x = 256 * u / t - 384, y = 256 * v / t - 384;
        const integer i = x >> 8, j = y >> 8, f = x - 256 * i, g = y - 256 * j;
        return (at(i, j).height > z ? (256 - f) * (256 - g) : 0) +
               (at(i + 1, j).height > z ? f * (256 - g) : 0) + (at(i, j + 1).height > z ? (256 - f) * g : 0) +
               (at(i + 1, j + 1).height > z ? f * g : 0);
    }

    [[nodiscard]] integer surface(const triple& p) const {
        const shelter_texel texel = p[0] < 0 || p[1] < 0 ? shelter_texel{} : at(p[0] / t, p[1] / t);
        return texel.height == 0 ? 0 : texel.height + texel.depth / 32;
    }

    [[nodiscard]] bool continued(integer own, integer other) const {
        return other != 0 && std::abs(own - other) <= 4 * t;
    }

    /// The splash, from the map's corner.
    [[nodiscard]] std::optional<triple> splash(const vector_pair& drop) const {
        if (!within(drop.first(), 32) || !within(drop.second(), 32)) return {};
        const triple a = cut_vector(drop.first(), 13), b = cut_vector(drop.second(), 13),
                     offset{n * t / 2, n * t / 2, origin};
        const integer steps = std::max(std::abs(b[0] - a[0]), std::abs(b[1] - a[1])) / t + 1;
        const auto point = [&](integer k) {
            triple p{};
            for (std::size_t c = 0; c < 3; ++c)
                p[c] = a[c] + offset[c] + (b[c] < a[c] ? -1 : 1) * (std::abs(b[c] - a[c]) * k / steps);
            return p;
        };
        for (integer k = 1; k <= steps; ++k) {
            const triple before = point(k - 1), now = point(k);
            const integer s = surface(now);
            if (s != 0 && now[2] < s &&
                (before[2] >= s || (before[2] >= surface(before) && continued(s, surface(before)))))
                return triple{now[0], now[1], s};
        }
        return {};
    }

    [[nodiscard]] double fall(const triple& p, integer du, integer dv) const {
        const integer before = surface({p[0] - du, p[1] - dv, 0}), after = surface({p[0] + du, p[1] + dv, 0});
        if (continued(p[2], before) && continued(p[2], after)) return static_cast<double>(before - after);
        return static_cast<double>(
            2 * ((continued(p[2], before) ? before : p[2]) - (continued(p[2], after) ? after : p[2])));
    }
};

/// A request's scratch and motions, read as SHELTER-36 to SHELTER-38 say.
struct moving_map {
    words scratch;
    std::vector<motion_oracle::stored_motion> motions;
    integer n, t, origin;
    triple s;

    [[nodiscard]] triple place_of(const triple& p) const {
        const integer border = t * (n / 2 + 1);
        return {p[0] + ((s[0] * (p[2] - 8192)) >> 12) + border,
                p[1] + ((s[1] * (p[2] - 8192)) >> 12) + border, p[2] + origin};
    }

    [[nodiscard]] triple moved(const triple& place, std::uint32_t tag, std::size_t way) const {
        if (tag >= motions.size()) return place;
        const triple axis = place_of({0, 0, place[2] - origin});
        return place_of(motion_oracle::taken_along(
            motions[tag][way], {place[0] - axis[0], place[1] - axis[1], place[2] - origin}));
    }

    [[nodiscard]] integer fine(integer along) const {
        return static_cast<integer>(std::floor(256.0 * static_cast<double>(along) / static_cast<double>(t))) -
               384;
    }

    /// The greatest share of `looks` looks, the first of them at `from`.
    [[nodiscard]] integer search(const triple& place, const triple& from, int looks) const {
        std::vector<std::pair<triple, std::uint32_t>> found;
        for (const integer k : {0, 1, 2, 3}) {
            const integer i = (fine(from[0]) >> 8) + k % 2, j = (fine(from[1]) >> 8) + k / 2;
            const std::uint32_t word =
                std::min(i, j) < 0 || std::max(i, j) >= n ? 0 : scratch[static_cast<std::size_t>(j * n + i)];
            if (word >= 65536)
                found.emplace_back(
                    moved({t * i + 3 * t / 2, t * j + 3 * t / 2, word / 65536}, word % 65536, 0),
                    word % 65536);
        }
        if (found.empty() || looks == 0) return 0;
        integer share = 0;
        bool roof = found.size() == 4;
        for (const auto& [now, tag] : found) {
            const auto weight = [&](integer a, integer b) {
                return std::max<integer>(256 - std::abs(fine(a) - fine(b)), 0);
            };
            if (now[2] > place[2]) share += weight(now[0], place[0]) * weight(now[1], place[1]);
            roof = roof && now[2] - place[2] > t;
        }
        const auto leader =
            *std::ranges::max_element(found, {}, [](const auto& one) { return one.first[2]; });
        return std::max(
            std::min<integer>(roof ? 2 * share : share, 65536),
            search(place, moved({place[0], place[1], leader.first[2]}, leader.second, 1), looks - 1));
    }

    [[nodiscard]] integer cover(const triple& p, std::uint32_t tag) const {
        const triple place = place_of({p[0], p[1], std::max(p[2], -origin)});
        return place[2] >= 65535 ? 0
                                 : std::max(search(place, moved(place, tag, 1), 3), search(place, place, 3));
    }
};

/// SHELTER-22's point.
triple lifted(const vector_pair& point, integer t) {
    const triple p = cut_vector(point.first(), 13), n = cut_unit(point.second());
    return {p[0] + ((n[0] * t) >> 14), p[1] + ((n[1] * t) >> 14), p[2] + ((n[2] * t) >> 14) + t / 2};
}

/// SHELTER-23.
float exposure_under(integer cover, const vector_pair& point, const triple& s) {
    const triple n = cut_unit(point.second());
    const integer facing = std::clamp<integer>(n[2] - ((s[0] * n[0] + s[1] * n[1]) >> 12), 0, 4096);
    return static_cast<float>(((65536 - cover) * facing) >> 12) * 0x1p-16F;
}

}  // namespace

expectation resolve(const buffers& in) {
    const auto scratch = in.get<std::uint32_t>("scratch"), second = in.get<std::uint32_t>("second");
    if (!second.empty() && second.size() != scratch.size()) return errc::size_mismatch;
    halves state(4 * scratch.size());
    for (std::size_t i = 0; i < scratch.size(); ++i)
        state[4 * i] = static_cast<std::uint16_t>(scratch[i] / 65536);
    for (std::size_t i = 0; i < second.size(); ++i)
        state[4 * i + 2] = static_cast<std::uint16_t>(second[i] / 65536);
    return expectation().exact("state", state);
}

expectation exported(const buffers& in) {
    const bool snow = in.one<std::uint32_t>("channel") == 0;
    floats pairs;
    halves red, green;
    for (const shelter_texel& texel : in.get<shelter_texel>("state")) {
        const double first = texel.height / 8192.0,
                     second = snow ? texel.depth / 262144.0 : texel.under_height / 8192.0;
        pairs.insert(pairs.end(), {static_cast<float>(first), static_cast<float>(second)});
        red.push_back(nearest_half(first));
        green.push_back(nearest_half(second));
    }
    return expectation().exact("rg32f", pairs).exact("red", red).exact("green", green);
}

expectation cover(const buffers& in) {
    const queried_map map(in);
    const auto slant = in.one<std::array<float, 2>>("slant");
    const triple s = cut_unit({slant[0], slant[1], 0});
    const integer strength = std::min(in.one<std::uint32_t>("strength"), 4096U), t = map.t;
    floats cover, exposure, dryness;
    for (const vector_pair& point : in.get<vector_pair>("points")) {
        integer c = 0, ground = 0;
        if (within(point.first(), 32)) {
            const auto [u, v, h] = cut_vector(point.first(), 13);
            c = map.cover(lifted(point, t), s);
            ground = map.cover({u - t, v - t, h + t}, s) + map.cover({u + t, v - t, h + t}, s) +
                     map.cover({u - t, v + t, h + t}, s) + map.cover({u + t, v + t, h + t}, s);
        }
        cover.push_back(static_cast<float>(c) * 0x1p-16F);
        exposure.push_back(exposure_under(c, point, s));
        dryness.push_back(static_cast<float>((ground * strength) >> 14) * 0x1p-16F);
    }
    return expectation().exact("cover", cover).exact("exposure", exposure).exact("dryness", dryness);
}

expectation cover_now(const buffers& in) {
    const auto grid = in.one<shelter_grid>("grid");
    const auto slant = in.one<std::array<float, 2>>("slant");
    const moving_map map{shelter_ops::whole_map<std::uint32_t>(in, "scratch"),
                         in.get<motion_oracle::stored_motion>("motions"),
                         grid.size,
                         width_of(grid),
                         origin_of(grid),
                         cut_unit({slant[0], slant[1], 0})};
    const auto tags = in.get<std::uint32_t>("tags");
    floats cover, exposure;
    for (const vector_pair& point : in.get<vector_pair>("points")) {
        const integer c =
            within(point.first(), 32) ? map.cover(lifted(point, map.t), tags.at(cover.size())) : 0;
        cover.push_back(static_cast<float>(c) * 0x1p-16F);
        exposure.push_back(exposure_under(c, point, map.s));
    }
    return expectation().exact("cover", cover).exact("exposure", exposure);
}

expectation drop(const buffers& in) {
    const queried_map map(in);
    words hits;
    floats positions;
    std::vector<bounded_value> normals;
    for (const vector_pair& drop : in.get<vector_pair>("drops")) {
        const auto splash = map.splash(drop);
        hits.push_back(splash ? 1 : 0);
        if (!splash) {
            positions.insert(positions.end(), 3, 0.0F);
            normals.insert(normals.end(), 3, bounded_value{});
            continue;
        }
        const triple offset{map.n * map.t / 2, map.n * map.t / 2, map.origin};
        const std::array n{map.fall(*splash, map.t, 0), map.fall(*splash, 0, map.t),
                           static_cast<double>(2 * map.t)};
        for (std::size_t c = 0; c < 3; ++c) {
            positions.push_back(static_cast<float>((*splash)[c] - offset[c]) * 0x1p-13F);
            normals.push_back({n[c] / std::sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]), 16 * float_unit});
        }
    }
    return expectation().exact("hits", hits).exact("positions", positions).bounded("normals", normals);
}

expectation dry_patch(const buffers& in) {
    words out;
    for (const auto& [strength, elapsed, standing] : in.get<std::array<std::uint32_t, 3>>("steps")) {
        const integer next = std::min(strength, 4096U) + integer{elapsed} * (standing != 0 ? 1 : -8);
        out.push_back(static_cast<std::uint32_t>(std::clamp<integer>(next, 0, 4096)));
    }
    return expectation().exact("strengths", out);
}

}  // namespace rigcoat::conformance::shelter_oracle
