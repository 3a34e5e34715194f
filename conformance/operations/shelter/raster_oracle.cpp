// The oracles of the exact rasteriser and of the hardware path's band.
#include <map>
#include <optional>

#include "operations/shelter/oracle.hpp"

namespace rigcoat::conformance::shelter_oracle {
namespace {

using corner = std::array<integer, 3>;
using edge_weights = std::array<integer, 3>;

struct grid_triangle {
    std::array<corner, 3> corners;
    shelter_map map;
    std::uint32_t tag;
};

std::optional<corner> snapped(const shelter_transform& transform, const glm::vec3& position) {
    const int n = transform.fraction_bits;
    if (!within(position, std::ldexp(1.0, 28 - n))) return {};
    corner out{};
    for (std::size_t r = 0; r < 3; ++r) {
        const auto& row = transform.rows[r];
        const integer sum =
            row[0] * cut(position.x, n) + row[1] * cut(position.y, n) + row[2] * cut(position.z, n);
        out[r] = row[3] + ((sum + 32768) >> 16);
    }
    return out;
}

errc raster_error(const raster_request& in) {
    for (const shelter_map& map : in.maps) {
        if (!is_grid(map.grid) || map.first_texel % 4 != 0) return errc::invalid_option;
    }
    if (!in.tags.empty() && in.tags.size() != in.positions.size()) return errc::size_mismatch;
    for (const shelter_draw& draw : in.draws) {
        if (std::abs(integer{draw.transform.fraction_bits}) > 64) return errc::invalid_data;
        for (std::size_t k = 0; k < 12; ++k) {
            if (std::abs(integer{draw.transform.rows[k / 4][k % 4]}) > (k % 4 == 3 ? 1 << 27 : 1 << 15))
                return errc::invalid_data;
        }
        if (draw.triangle_count != 0 && draw.transform == shelter_transform{}) return errc::invalid_data;
        const std::uint64_t end = draw.first_index + std::uint64_t{3} * draw.triangle_count;
        if (draw.map >= in.maps.size() || end > in.indices.size()) return errc::index_out_of_range;
        for (std::size_t i = draw.first_index; i < end; ++i) {
            if (std::uint64_t{draw.first_vertex} + in.indices[i] >= in.positions.size())
                return errc::index_out_of_range;
        }
    }
    return errc::ok;
}

/// The triangles that are not masked out and have three usable corners.
std::vector<grid_triangle> triangles_of(const raster_request& in) {
    std::vector<grid_triangle> out;
    for (const shelter_draw& draw : in.draws) {
        if ((draw.casters & in.caster_mask) == 0) continue;
        for (std::size_t t = 0; t < draw.triangle_count; ++t) {
            const auto vertex = [&](std::size_t c) {
                return draw.first_vertex + in.indices[draw.first_index + 3 * t + c];
            };
            const auto a = snapped(draw.transform, in.positions[vertex(0)]);
            const auto b = snapped(draw.transform, in.positions[vertex(1)]);
            const auto c = snapped(draw.transform, in.positions[vertex(2)]);
            const std::uint32_t tag = (in.tags.empty() ? 0U : in.tags[vertex(0)]) + draw.tag_offset;
            if (a && b && c) out.push_back({{*a, *b, *c}, in.maps[draw.map], tag % 65536});
        }
    }
    return out;
}

/// Calls `visit(texel, weights)` at each texel that the triangle covers.
template <class Visit>
void for_each_sample(const grid_triangle& triangle, Visit visit) {
    const auto& [a, b, c] = triangle.corners;
    const auto e = [](const corner& from, const corner& to, const corner& p) {
        return (to[0] - from[0]) * (p[1] - from[1]) - (to[1] - from[1]) * (p[0] - from[0]);
    };
    const integer area = e(a, b, c), size = triangle.map.grid.size;
    if (area == 0) return;
    const auto first = [&triangle](std::size_t k) {
        return std::max<integer>(
            std::min({triangle.corners[0][k], triangle.corners[1][k], triangle.corners[2][k]}) >> 6, 0);
    };
    const integer last_i = std::min(std::max({a[0], b[0], c[0]}) >> 6, size - 1);
    const integer last_j = std::min(std::max({a[1], b[1], c[1]}) >> 6, size - 1);
    for (integer j = first(1); j <= last_j; ++j) {
        for (integer i = first(0); i <= last_i; ++i) {
            const corner p{64 * i + 32, 64 * j + 32, 0};
            edge_weights w{e(b, c, p), e(c, a, p), e(a, b, p)};
            if (area < 0) w = {-w[0], -w[1], -w[2]};
            if (std::ranges::min(w) >= 0)
                visit(triangle.map.first_texel + static_cast<std::size_t>(j * size + i), w);
        }
    }
}

integer sample_height(const grid_triangle& triangle, const edge_weights& w) {
    const std::array z{triangle.corners[0][2], triangle.corners[1][2], triangle.corners[2][2]};
    const integer lowest = std::ranges::min(z);
    int s = 0, k = 0;
    while ((w[0] + w[1] + w[2]) >> s >= 65536) ++s;
    while ((std::ranges::max(z) - lowest) >> k >= 65536) ++k;
    integer sum = 0, weighted = 0;
    for (std::size_t c = 0; c < 3; ++c) {
        sum += w[c] >> s;
        weighted += (w[c] >> s) * ((z[c] - lowest) >> k);
    }
    return lowest + (((weighted + (sum >> 1)) / sum) << k);
}

/// SHELTER-18's limits, gathered a triangle at a time.
class hardware_band {
public:
    explicit hardware_band(std::size_t texels) : low(texels), high(texels) {}

    void add(grid_triangle triangle) {
        bool promised = true;
        for (corner& c : triangle.corners) {
            c = {((c[0] + 2) >> 2) * 4, ((c[1] + 2) >> 2) * 4, c[2]};
            promised = promised && std::abs(c[0]) <= 1 << 17 && std::abs(c[1]) <= 1 << 17 && c[2] >= 0 &&
                       c[2] <= 1 << 20;
        }
        if (!promised) {
            const shelter_map& map = triangle.map;
            std::fill_n(high.begin() + map.first_texel, map.grid.size * map.grid.size, 65535);
            return;
        }
        const auto& c = triangle.corners;
        const auto [lowest, highest] = std::minmax({c[0][2], c[1][2], c[2][2]});
        const integer slack = 1 + ((highest - lowest) >> 13);
        for_each_sample(triangle, [&](std::size_t texel, const edge_weights& w) {
            const integer area = w[0] + w[1] + w[2];
            const integer z = (2 * (w[0] * c[0][2] + w[1] * c[1][2] + w[2] * c[2][2]) + area) / (2 * area);
            raise(high[texel], z + slack);
            const auto zeros = std::ranges::count(w, 0);
            if (zeros == 0) raise(low[texel], z - slack);
            if (zeros == 1) raise(low[texel], shared_limit(texel, triangle, w, z - slack));
        });
    }

    std::vector<std::uint16_t> low, high;

private:
    static void raise(std::uint16_t& limit, integer to) {
        limit = static_cast<std::uint16_t>(std::clamp<integer>(to, limit, 65535));
    }

    /// Notes which side of the sample's edge the triangle is on, and gives the lower side's limit.
    integer shared_limit(std::size_t texel, const grid_triangle& triangle, const edge_weights& w,
                         integer limit) {
        const auto k = static_cast<std::size_t>(std::ranges::find(w, 0) - w.begin());
        const auto [a, b] = std::minmax(triangle.corners[(k + 1) % 3], triangle.corners[(k + 2) % 3]);
        const corner& p = triangle.corners[k];
        const bool left = (b[0] - a[0]) * (p[1] - a[1]) > (b[1] - a[1]) * (p[0] - a[0]);
        auto& sides = sides_[{texel, a, b}];
        sides[left ? 1 : 0] = std::max(sides[left ? 1 : 0], limit);
        return std::ranges::min(sides);
    }

    std::map<std::tuple<std::size_t, corner, corner>, std::array<integer, 2>> sides_;
};

}  // namespace

expectation snap(const buffers& in) {
    std::vector<std::int32_t> out;
    for (const glm::vec3& position : in.get<glm::vec3>("positions")) {
        const auto point = snapped(in.one<shelter_transform>("transform"), position);
        for (const integer value : point.value_or(corner{})) out.push_back(static_cast<std::int32_t>(value));
        out.push_back(point ? 1 : 0);
    }
    return expectation().exact("vertices", out);
}

expectation raster(const buffers& in) {
    const raster_request request(in);
    if (const errc error = raster_error(request); error != errc::ok) return error;
    const auto triangles = triangles_of(request);
    const auto draw = [&](auto ceiling) {
        words scratch(request.texel_count());
        for (const grid_triangle& triangle : triangles) {
            for_each_sample(triangle, [&](std::size_t texel, const edge_weights& w) {
                const integer height = std::min<integer>(sample_height(triangle, w), 65535);
                if (height >= 1 && height <= ceiling(texel))
                    scratch[texel] =
                        std::max(scratch[texel], static_cast<std::uint32_t>(height * 65536 + triangle.tag));
            });
        }
        return scratch;
    };
    const words top = draw([](std::size_t) { return 65535; });
    const words second =
        request.gap == 0 ? words{}
                         : draw([&](std::size_t texel) { return integer{top[texel] >> 16} - request.gap; });
    expectation out;
    for (const auto& [name, data] : request.outputs(top, second)) out.exact(name, data);
    return out;
}

expectation raster_layers(const buffers& in) {
    const raster_request request(in);
    hardware_band band(request.texel_count());
    for (const grid_triangle& triangle : triangles_of(request)) band.add(triangle);
    return expectation().either("heights", request.in_window(band.low), request.in_window(band.high));
}

}  // namespace rigcoat::conformance::shelter_oracle
