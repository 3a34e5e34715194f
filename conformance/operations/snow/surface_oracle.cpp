// The oracles of what reads a field: the mesh and the depth at a point.
#include <map>

#include "operations/shelter/motion_oracle.hpp"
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

    [[nodiscard]] shelter_texel state(wide i, wide j) const {
        const shelter_texel texel = stored(i, j);
        return under ? shelter_texel{texel.under_height, texel.under_depth} : texel;
    }

    [[nodiscard]] bool snowy(wide i, wide j) const {
        return state(i, j).height != 0 && state(i, j).depth > r.visible_depth;
    }
    [[nodiscard]] bool one_surface(wide i, wide j, std::size_t d) const {
        return match(state(i, j).height, state(i + along_u[d], j + along_v[d]).height,
                     r.reach(width_of(grid)));
    }
    [[nodiscard]] bool joined(wide i, wide j, std::size_t d) const {
        return snowy(i + along_u[d], j + along_v[d]) && one_surface(i, j, d);
    }
    [[nodiscard]] vertex_name next(wide i, wide j, std::size_t d) const {
        return joined(i, j, d) ? vertex_name{i + along_u[d], j + along_v[d], centre} : vertex_name{i, j, d};
    }

    /// u, v and the level.
    [[nodiscard]] std::array<wide, 3> place(vertex_name name) const {
        const auto [i, j, d] = name;
        const wide half = 16 * width_of(grid), u = half * (2 * i + 1 - grid.size),
                   v = half * (2 * j + 1 - grid.size);
        const wide height = state(i, j).height;
        if (d == centre) return {u, v, 32 * height + state(i, j).depth};
        const wide level =
            one_surface(i, j, d) ? 16 * (height + state(i + along_u[d], j + along_v[d]).height) : 32 * height;
        return {u + half * along_u[d], v + half * along_v[d], level};
    }

    [[nodiscard]] double slope(vertex_name name, std::size_t axis) const {
        const bool own_axis = name.which != centre && name.which % 2 == axis;
        const auto a = place(own_axis ? name : next(name.i, name.j, axis));
        const auto b = place(own_axis ? vertex_name{name.i, name.j, centre} : next(name.i, name.j, axis + 2));
        return static_cast<double>(a[2] - b[2]) / static_cast<double>(a[axis] - b[axis]);
    }
};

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
        for (const std::size_t which : std::array<std::size_t, 5>{centre, 0, 1, 2, 3}) {
            if (which != centre && snow.joined(i, j, which)) continue;
            const vertex_name name{i, j, which};
            numbers[name] = static_cast<std::uint32_t>(positions.size() / 3);
            const auto [u, v, level] = snow.place(name);
            const wide h = level - 32 * origin_of(in.one<shelter_grid>("grid"));
            for (const wide x : {u, y_up ? h : v, y_up ? -v : h})
                positions.push_back(static_cast<float>(x) * 0x1p-18F);
            const double su = snow.slope(name, 0), sv = snow.slope(name, 1);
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

expectation depth(const buffers& in) {
    const patch<shelter_texel> state(in, "state");
    const auto grid = in.one<shelter_grid>("grid");
    const wide width = width_of(grid), within = rules_of(in).value().reach(width);
    const auto units = [](float x) { return std::clamp<wide>(fixed(x, 13), -(1 << 20), 1 << 20); };
    const auto along = [&](wide x) { return over(x + (grid.size + 1) * width / 2, 0) * 256 / width - 256; };
    const auto motions = in.get<motion_oracle::stored_motion>("motions");
    const auto tags = in.get<std::uint32_t>("tags");
    std::vector<float> depths;
    for (const auto& point : in.get<std::array<float, 3>>("points")) {
        const std::array now{units(point[0]), units(point[1]), units(point[2])};
        const std::uint32_t tag = tags.at(depths.size());
        const auto [u, v, h] = tag < motions.size() ? motion_oracle::taken_along(motions[tag][1], now) : now;
        const wide height = over(h + origin_of(grid), 0);
        const wide x = along(u), y = along(v);
        const auto overhead = [&](wide surface) { return surface >= height + width / 2; };
        const auto lies_over = [&](bool under) {
            wide share = 0, rise = 0;
            bool close = false;
            for (const corner& c : corners_of(x, y)) {
                const wide surface = under ? state(c.i, c.j).under_height : state(c.i, c.j).height;
                const wide du = 256 * c.i - x, dv = 256 * c.j - y;
                share += overhead(surface) ? c.area : 0;
                close = close || (overhead(surface) && du * du + dv * dv <= 5776);
                if (surface != 0 && surface >= height - within)
                    rise += c.area * std::min(surface - height, 4 * width);
            }
            return close || share >= 46080 || (share > 32768 && 4 * rise > 65536 * width);
        };
        wide open = 0, buried = 0;
        for (const corner& c : corners_of(x, y)) {
            const shelter_texel texel = state(c.i, c.j);
            if (match(texel.height, height, within) && !(overhead(texel.height) && lies_over(false))) {
                open += c.area * texel.depth;
            } else if (match(texel.under_height, height, within) && !lies_over(true)) {
                buried += c.area * texel.under_depth;
            }
        }
        const wide sum = lies_over(false) && buried == 0 ? 0 : open + buried;
        depths.push_back(static_cast<float>(sum >> 16) * 0x1p-18F);
    }
    return expectation().exact("depths", depths);
}

}  // namespace rigcoat::conformance::snow_oracle
