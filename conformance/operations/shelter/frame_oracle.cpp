// The oracles of map space, the coverage, the transform and motions.
#include <glm/geometric.hpp>

#include "operations/shelter/motion_oracle.hpp"
#include "operations/shelter/oracle.hpp"

namespace rigcoat::conformance::shelter_oracle {
namespace {

glm::dvec3 along_map(const glm::dvec3& v, const buffers& in) {
    return in.one<std::uint32_t>("up") == 0 ? glm::dvec3(v.x, -v.z, v.y) : v;
}

}  // namespace

expectation locate(const buffers& in) {
    const auto frame = in.one<std::array<float, 5>>("frame");
    const double c = frame[3], s = frame[4];
    std::vector<bounded_value> out;
    for (const glm::vec3& point : in.get<glm::vec3>("points")) {
        const glm::dvec3 d = along_map(glm::dvec3(point) - glm::dvec3(frame[0], frame[1], frame[2]), in);
        const double bound = 8 * float_unit * (std::abs(d.x) + std::abs(d.y));
        out.insert(
            out.end(),
            {{c * d.x + s * d.y, bound}, {c * d.y - s * d.x, bound}, {d.z, 2 * float_unit * std::abs(d.z)}});
    }
    return expectation().bounded("points", out);
}

expectation slant(const buffers& in) {
    std::vector<bounded_value> out;
    for (const glm::vec3& velocity : in.get<glm::vec3>("velocities")) {
        const bool falls = within(velocity, 1e300) && velocity.z < 0;
        const glm::dvec3 v = falls ? glm::dvec3(velocity) : glm::dvec3(0, 0, -1);
        for (int k = 0; k < 2; ++k) {
            const double slant = v[k] / std::max(-v.z, std::hypot(v.x, v.y));
            out.push_back({slant, 16 * float_unit * std::abs(slant)});
        }
    }
    return expectation().bounded("slants", out);
}

expectation coverage(const buffers& in) {
    const auto margin = in.one<float>("margin");
    const auto [current, max_level] = in.one<std::array<std::uint32_t, 2>>("levels");
    const auto box = in.one<vector_pair>("bounds");
    if (!is_number(margin) || margin < 0 || margin > 1 || max_level > 3) return errc::invalid_option;
    const auto wind = in.one<glm::vec2>("slant");
    if (!within({wind.x, wind.y, 0}, 2)) return errc::invalid_option;
    if (!within(box.first(), 1e300) || !within(box.second(), 1e300)) return errc::not_finite;

    const glm::dvec3 a = along_map(box.first(), in), b = along_map(box.second(), in);
    const double reach = std::max({std::abs(a.x), std::abs(a.y), std::abs(b.x), std::abs(b.y)});
    const auto fixed = [](double x) { return std::round(x * 8192); };
    const auto half = [](std::uint32_t level) { return std::ldexp(10240.0, static_cast<int>(level)); };
    const double su = std::round(double{wind.x} * 4096), sv = std::round(double{wind.y} * 4096);
    const auto from_pivot = [&](double h) {
        return std::abs(std::clamp(fixed(h), 1 - 0x1p31, 0x1p31 - 1) - 8192);
    };
    const double drift = std::floor(std::floor(std::sqrt(su * su + sv * sv)) *
                                    std::max(from_pivot(a.z), from_pivot(b.z)) / 4096);
    const double need = fixed(reach) + fixed(margin) + drift;
    std::uint32_t level = max_level;
    for (std::uint32_t l = max_level; l-- > 0;) {
        if (l < current % 4 ? 5 * need <= 4 * half(l) : need <= half(l)) level = l;
    }
    std::uint32_t clipped = need > half(level) ? 1 : 0;
    const double top = std::max(a.z, b.z), bottom = -std::min(a.z, b.z);
    const auto above = [](std::uint32_t k) { return 57343 - 8192.0 * k; };
    const auto below = [](std::uint32_t k) { return 8191 + 8192.0 * k; };
    std::uint32_t for_bottom = 6, for_top = 0;
    for (std::uint32_t k = 0; k <= 6; ++k) {
        if (fixed(bottom) <= below(6 - k)) for_bottom = 6 - k;
        if (fixed(top) <= above(k)) for_top = k;
    }
    const std::uint32_t held = current / 4;
    const bool stays = held <= 6 && fixed(top) <= above(held) && fixed(bottom) <= below(held);
    const std::uint32_t lowering = stays ? held : std::min(for_bottom, for_top);
    double scale = 1;
    for (const auto& [extent, room] :
         {std::pair{reach, half(level) - fixed(margin)}, {top, above(lowering)}, {bottom, below(lowering)}}) {
        if (fixed(extent) <= room) continue;
        clipped = 1;
        scale = std::min(scale, room / 8192 / extent);
    }
    return expectation()
        .exact("coverage", words{level + 4 * lowering, clipped})
        .bounded("fitting_scale", {{scale, 8 * float_unit * scale}});
}

expectation transform(const buffers& in) {
    const auto grid = in.one<shelter_grid>("grid");
    const auto m = in.one<std::array<float, 12>>("placement");
    const auto slant = in.one<std::array<float, 2>>("slant");
    if (!is_grid(grid)) return errc::invalid_option;
    if (!std::ranges::all_of(m, is_number) || !std::ranges::all_of(slant, is_number)) return errc::not_finite;

    // The images of the three axes, and of the origin.
    std::array<glm::dvec3, 4> image{};
    double largest = 0;
    for (std::size_t k = 0; k < 4; ++k) {
        const glm::dvec3 p = along_map({m[k], m[4 + k], m[8 + k]}, in);
        const double point = k == 3 ? 1 : 0, per_metre = 0x1p19 / static_cast<double>(width_of(grid));
        image[k] = {(p.x + double{slant[0]} * (p.z - point)) * per_metre + 32 * point * grid.size,
                    (p.y + double{slant[1]} * (p.z - point)) * per_metre + 32 * point * grid.size,
                    p.z * 8192 + point * static_cast<double>(origin_of(grid))};
        for (int r = 0; r < 3 && k < 3; ++r) largest = std::max(largest, std::abs(image[k][r]));
    }
    int n = -64;
    while (n <= 64 && std::ldexp(largest, 16 - n) > 32768) ++n;
    if (n > 64) return errc::out_of_range;
    std::vector<std::int32_t> low{n}, high{n};
    for (int r = 0; r < 3; ++r) {
        if (std::abs(image[3][r]) > 0x1p27) return errc::out_of_range;
        for (std::size_t k = 0; k < 4; ++k) {
            const double real = std::ldexp(image[k][r], k < 3 ? 16 - n : 0);
            low.push_back(static_cast<std::int32_t>(std::ceil(real - 0.51)));
            high.push_back(static_cast<std::int32_t>(std::floor(real + 0.51)));
        }
    }
    return expectation().either("transform", low, high);
}

expectation motion(const buffers& in) {
    const auto before = in.get<motion_oracle::stored_transform>("before"),
               now = in.get<motion_oracle::stored_transform>("now");
    const bool y_up = in.one<std::uint32_t>("up") == 0;
    motion_oracle::allowed_ways ways;
    for (std::size_t n = 0; n < before.size(); ++n) {
        ways.add(before[n], now.at(n), y_up);
        ways.add(now.at(n), before[n], y_up);
    }
    return expectation().either("motions", ways.low, ways.high);
}

}  // namespace rigcoat::conformance::shelter_oracle
