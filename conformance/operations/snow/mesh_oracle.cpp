// The oracles of the mesh, and of how it rides.
#include <limits>
#include <map>

#include "operations/snow/oracle.hpp"

namespace rigcoat::conformance::snow_oracle {
namespace {

constexpr std::array<wide, 4> along_u{1, 0, -1, 0}, along_v{0, 1, 0, -1};
constexpr std::size_t centre = 4;

/// A texel's centre, or its rim in a direction.
struct vertex_name {
    wide i, j;
    std::size_t which;
    friend auto operator<=>(const vertex_name&, const vertex_name&) = default;
};

struct surface {
    patch<shelter_texel> stored;
    shelter_grid grid;
    rule_set r;
    bool under;
    wide width = width_of(grid);

    [[nodiscard]] wide height(wide i, wide j) const {
        return under ? stored(i, j).under_height : stored(i, j).height;
    }
    [[nodiscard]] wide depth(wide i, wide j) const {
        return under ? stored(i, j).under_depth : stored(i, j).depth;
    }

    [[nodiscard]] bool snowy(wide i, wide j) const {
        const wide gentle = width * r.slide_start / 256, steep = width * r.slide_end / 256;
        for (std::size_t d = 0; d < 4; ++d) {
            const wide ahead = height(i + along_u[d], j + along_v[d]),
                       behind = height(i - along_u[d], j - along_v[d]);
            const wide up = ahead - height(i, j), down = height(i, j) - behind;
            if (behind != 0 && up > steep && down > gentle) return false;
            if (behind != 0 && up > (5 * gentle + 3 * steep) / 8 && down > steep) return false;
        }
        return height(i, j) != 0 && depth(i, j) > r.visible_depth;
    }
    [[nodiscard]] bool joined(wide i, wide j, std::size_t d) const {
        const wide a = i + along_u[d % 4], b = j + along_v[d % 4];
        return snowy(a, b) && match(height(i, j), height(a, b), r.reach(width));
    }
    [[nodiscard]] vertex_name next(wide i, wide j, std::size_t d) const {
        return joined(i, j, d) ? vertex_name{i + along_u[d], j + along_v[d], centre} : vertex_name{i, j, d};
    }

    /// SNOW-29.
    [[nodiscard]] bool counts(wide i, wide j, wide a, wide b) const {
        return depth(i + a, j + b) > r.visible_depth &&
               match(height(i, j), height(i + a, j + b), std::max(std::abs(a), std::abs(b)) * r.reach(width));
    }

    /// SNOW-29's W, S, Su and Sv.
    [[nodiscard]] std::array<wide, 4> sums(wide i, wide j) const {
        const std::map<wide, wide> w{{-2, 1}, {-1, 4}, {0, 6}, {1, 4}, {2, 1}},
            g{{-2, -1}, {-1, -2}, {0, 0}, {1, 2}, {2, 1}};
        std::array<wide, 4> sum{};
        for (const auto& [a, wa] : w) {
            for (const auto& [b, wb] : w) {
                const wide d = depth(i + a, j + b);
                if (!counts(i, j, a, b)) continue;
                sum = {sum[0] + wa * wb, sum[1] + wa * wb * d, sum[2] + g.at(a) * wb * d,
                       sum[3] + wa * g.at(b) * d};
            }
        }
        return sum;
    }

    /// SNOW-30, where `e` is 1, or 3 for -1.
    [[nodiscard]] vertex_name following(vertex_name rim, std::size_t e) const {
        std::size_t b = (rim.which + e) % 4;
        for (; joined(rim.i, rim.j, b); b = (b + 4 - e) % 4) rim.i += along_u[b], rim.j += along_v[b];
        return {rim.i, rim.j, b};
    }

    /// SNOW-31.
    [[nodiscard]] std::array<wide, 3> foot(vertex_name rim) const {
        const auto [i, j, d] = rim;
        const vertex_name behind = next(i, j, (d + 2) % 4);
        return {16 * width * (2 * i + 1 + along_u[d] - grid.size),
                16 * width * (2 * j + 1 + along_v[d] - grid.size),
                32 * height(i, j) + 16 * (height(i, j) - height(behind.i, behind.j))};
    }

    /// SNOW-32.
    [[nodiscard]] std::array<wide, 3> rim_place(vertex_name rim) const {
        const auto [i, j, d] = rim;
        const std::array<wide, 3> own = foot(rim);
        std::array<wide, 3> mean{16 * own[0], 16 * own[1], 16 * own[2]};
        std::array sides{rim, rim};
        for (const wide weight : {14, 9, 4, -1, -2}) {
            sides = {following(sides[0], 1), following(sides[1], 3)};
            for (std::size_t k = 0; k < 3; ++k) mean[k] += weight * (foot(sides[0])[k] + foot(sides[1])[k]);
        }
        const auto along = [&](std::size_t way) {
            return ((mean[0] >> 6) - own[0]) * along_u[way % 4] +
                   ((mean[1] >> 6) - own[1]) * along_v[way % 4];
        };
        const wide x = std::clamp(along(d), -13 * width, 13 * width);
        const auto limit = [&](std::size_t way) {
            const bool hollow = joined(i, j, way) && joined(i + along_u[way % 4], j + along_v[way % 4], d);
            const wide most = 15 * width - std::abs(x);
            return hollow ? std::min(most, 2 * ((16 * width + x) / 24)) : most;
        };
        const wide y = std::clamp(along(d + 1), -limit(d + 3), limit(d + 1)), odd = x < 0 ? x : x + 1;
        return {own[0] + odd * along_u[d] + y * along_u[(d + 1) % 4],
                own[1] + odd * along_v[d] + y * along_v[(d + 1) % 4], mean[2] >> 6};
    }

    /// u, v and the level.
    [[nodiscard]] std::array<wide, 3> place(vertex_name name) const {
        const auto [i, j, d] = name;
        if (d != centre) return rim_place(name);
        const std::array<wide, 4> sum = sums(i, j);
        return {16 * width * (2 * i + 1 - grid.size), 16 * width * (2 * j + 1 - grid.size),
                32 * height(i, j) +
                    std::max(sum[1] / 256 * sum[0] / 256, std::min(depth(i, j), 4 * r.visible_depth))};
    }

    [[nodiscard]] double slope(wide i, wide j, std::size_t d) const {
        double steps = 0, pairs = 0;
        for (const wide aside : {-1, 0, 1}) {
            for (const wide along : {-1, 0}) {
                const wide a = d == 0 ? along : aside, b = d == 0 ? aside : along, du = along_u[d],
                           dv = along_v[d];
                if (!counts(i, j, a, b) || !counts(i, j, a + du, b + dv)) continue;
                const double weight = aside == 0 ? 2 : 1;
                pairs += weight;
                steps += weight * static_cast<double>(height(i + a + du, j + b + dv) - height(i + a, j + b));
            }
        }
        const double rise =
            static_cast<double>(sums(i, j)[2 + d] >> 6) + (pairs == 0 ? 0 : 64 * steps / pairs);
        return rise / static_cast<double>(64 * width);
    }
};

using triple = std::array<double, 3>;

triple along_map(const std::array<float, 3>& v, bool y_up) {
    return y_up ? triple{v[0], -double{v[2]}, v[1]} : triple{v[0], v[1], v[2]};
}

void add_in_avatar_space(std::vector<bounded_value>& to, const std::array<bounded_value, 3>& v, bool y_up) {
    to.insert(to.end(), {v[0], y_up ? v[2] : v[1], y_up ? bounded_value{-v[1].value, v[1].tolerance} : v[2]});
}

/// SNOW-33's column or row.
wide source_texel(shelter_grid grid, double metres) {
    const wide side = 32 * width_of(grid), x = std::llround(metres * 262144) + side * grid.size / 2;
    const auto rounded_down = [side](wide units) { return (units + 4 * side) / side - 4; };
    if (x % 2 == 0) return rounded_down(x);
    const wide border = rounded_down(x + side / 2);
    return x > border * side ? border - 1 : border;
}

std::array<bounded_value, 3> ridden_normal(const std::array<std::int32_t, 24>& motion, const triple& normal) {
    const auto m = [&](std::size_t row, std::size_t column) {
        return motion[4 * (row % 3) + column % 3] / 65536.0;
    };
    triple turned{};
    double size = 0;
    for (std::size_t row = 0; row < 3; ++row) {
        for (std::size_t c = 0; c < 3; ++c) {
            const double one = m(row + 1, c + 1) * m(row + 2, c + 2),
                         other = m(row + 1, c + 2) * m(row + 2, c + 1);
            turned[row] += (one - other) * normal[c];
            size += (std::abs(one) + std::abs(other)) * std::abs(normal[c]);
        }
    }
    const double length = std::hypot(turned[0], turned[1], turned[2]), doubt = 64 * float_unit * size;
    std::array<bounded_value, 3> result{};
    for (std::size_t k = 0; k < 3; ++k) {
        if (length + doubt < 0x1p-60) {
            result[k] = {normal[k], 0};
        } else if (length - doubt <= 0x1p-60) {
            result[k] = {0, std::numeric_limits<double>::infinity()};
        } else {
            result[k] = {turned[k] / length, (16 + 32 * size / length) * float_unit};
        }
    }
    return result;
}

}  // namespace

expectation mesh(const buffers& in) {
    const surface snow{{in, "state"},
                       in.one<shelter_grid>("grid"),
                       rules_of(in).value(),
                       in.one<std::uint32_t>("layer") == 1};
    const bool y_up = in.one<std::uint32_t>("up") == 0;
    std::map<vertex_name, std::uint32_t> numbers;
    std::vector<float> positions;
    std::vector<bounded_value> normals;
    std::vector<vertex_name> triangles;
    const snow_window window = snow.stored.window;
    for (std::size_t k = 0; k < window.count(); ++k) {
        const wide i = window.column(k), j = window.row(k);
        if (!snow.snowy(i, j)) continue;
        const double su = snow.slope(i, j, 0), sv = snow.slope(i, j, 1);
        for (const std::size_t which : std::array<std::size_t, 5>{centre, 0, 1, 2, 3}) {
            if (which != centre && snow.joined(i, j, which)) continue;
            const vertex_name name{i, j, which};
            numbers[name] = static_cast<std::uint32_t>(positions.size() / 3);
            const auto [u, v, level] = snow.place(name);
            const wide h = level - 32 * origin_of(snow.grid);
            for (const wide x : {u, y_up ? h : v, y_up ? -v : h})
                positions.push_back(static_cast<float>(x) * 0x1p-18F);
            for (const double x : {-su, y_up ? 1 : -sv, y_up ? sv : 1})
                normals.push_back({x / std::sqrt(su * su + sv * sv + 1), 32 * float_unit});
        }
        for (std::size_t d = 0; d < 4; ++d) {
            wide si = i, sj = j, moves = 0;
            std::size_t b = (d + 1) % 4;
            for (; moves < 4 && snow.joined(si, sj, b); ++moves) {
                si += along_u[b];
                sj += along_v[b];
                b = (b + 3) % 4;
            }
            if (moves == 4 && d % 2 == 1) continue;
            triangles.insert(triangles.end(), {snow.next(si, sj, b), {i, j, centre}, snow.next(i, j, d)});
        }
    }
    std::vector<std::uint32_t> indices;
    for (const vertex_name& name : triangles) indices.push_back(numbers.at(name));
    return expectation().exact("positions", positions).bounded("normals", normals).exact("indices", indices);
}

expectation ride(const buffers& in) {
    const patch<snow_support> support(in, "support");
    const auto grid = in.one<shelter_grid>("grid");
    const bool y_up = in.one<std::uint32_t>("up") == 0, under = in.one<std::uint32_t>("layer") == 1;
    const auto motions = in.get<std::array<std::int32_t, 24>>("motions");
    const auto points = in.get<std::array<float, 3>>("positions"),
               directions = in.get<std::array<float, 3>>("normals");
    std::vector<bounded_value> positions, normals;
    for (std::size_t v = 0; v < points.size(); ++v) {
        const triple p = along_map(points[v], y_up);
        const snow_support held = support(source_texel(grid, p[0]), source_texel(grid, p[1]));
        const std::size_t tag = under ? held.under_tag : held.tag;
        if (tag >= motions.size()) {
            for (const float x : points[v]) positions.push_back({x, 0});
            for (const float x : directions.at(v)) normals.push_back({x, 0});
            continue;
        }
        std::array<bounded_value, 3> moved{};
        for (std::size_t k = 0; k < 12; ++k) {
            const double term = motions[tag][k] / 65536.0 * (k % 4 < 3 ? p[k % 4] : 1);
            moved[k / 4].value += term;
            moved[k / 4].tolerance += 12 * float_unit * std::abs(term);
        }
        add_in_avatar_space(positions, moved, y_up);
        add_in_avatar_space(normals, ridden_normal(motions[tag], along_map(directions.at(v), y_up)), y_up);
    }
    return expectation().bounded("positions", positions).bounded("normals", normals);
}

}  // namespace rigcoat::conformance::snow_oracle
