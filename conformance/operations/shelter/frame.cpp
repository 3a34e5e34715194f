#include <glm/geometric.hpp>

#include "operations/shelter/shelter.hpp"
#include "system/generator.hpp"

namespace rigcoat::conformance::shelter_ops {
namespace {

constexpr std::uint32_t y_up = 0, z_up = 1;

glm::dvec3 along_map(const glm::dvec3& v, const buffers& in) {
    return in.one<std::uint32_t>("up") == y_up ? glm::dvec3(v.x, -v.z, v.y) : v;
}

expectation locate_oracle(const buffers& in) {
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

std::vector<test_case> locate_cases() {
    const auto request = [](const floats& frame, std::uint32_t up, const floats& points) {
        return buffers{{"frame", frame}, {"up", up}, {"points", points}};
    };
    generator random(51);
    floats distant;
    for (int i = 0; i < 50; ++i)
        distant.insert(distant.end(),
                       {random.real(3999, 4001), random.real(30, 32), random.real(-4001, -3999)});
    return {
        {"y-up-is-right-handed",
         {"SHELTER-5"},
         request({1, 2, 3, 1, 0}, y_up, {2, 4, 6}),
         {{"points", floats{1, -3, 2}}}},
        {"z-up-quarter-turn",
         {"SHELTER-5", "CONV-2"},
         request({1, 2, 3, 0, 1}, z_up, {2, 4, 6}),
         {{"points", floats{2, -1, 3}}}},
        {"four-kilometres-out", {"SHELTER-5"}, request({4000, 30, -4000, 0.6F, -0.8F}, y_up, distant)},
    };
}

expectation slant_oracle(const buffers& in) {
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

std::vector<test_case> slant_cases() {
    return {
        {"breeze-and-gale",
         {"SHELTER-6"},
         {{"velocities", floats{2, -1, -8, 30, 40, -9}}},
         {{"slants", floats{0.25F, -0.125F, 0.6F, 0.8F}}}},
        {"not-falling",
         {"SHELTER-6"},
         {{"velocities", floats{1, 1, 0, 1, 1, 3, not_a_number, 0, -9}}},
         {{"slants", floats(6, 0)}}},
    };
}

expectation coverage_oracle(const buffers& in) {
    const auto margin = in.one<float>("margin");
    const auto [current, max_level] = in.one<std::array<std::uint32_t, 2>>("levels");
    const auto box = in.one<vector_pair>("bounds");
    if (!is_number(margin) || margin < 0 || margin > 1 || max_level > 3) return errc::invalid_option;
    if (!within(box.first(), 1e300) || !within(box.second(), 1e300)) return errc::not_finite;

    const glm::dvec3 a = along_map(box.first(), in), b = along_map(box.second(), in);
    const double reach = std::max({std::abs(a.x), std::abs(a.y), std::abs(b.x), std::abs(b.y)});
    const auto fixed = [](double x) { return std::round(x * 8192); };
    const auto half = [](std::uint32_t level) { return std::ldexp(10240.0, static_cast<int>(level)); };
    const double need = fixed(reach) + fixed(margin);
    std::uint32_t level = max_level;
    for (std::uint32_t l = max_level; l-- > 0;) {
        if (l < current ? 5 * need <= 4 * half(l) : need <= half(l)) level = l;
    }
    std::uint32_t clipped = 0;
    double scale = 1;
    for (const auto& [extent, room] : {std::pair{reach, half(level) - fixed(margin)},
                                       {std::max(a.z, b.z), 57343.0},
                                       {-std::min(a.z, b.z), 8191.0}}) {
        if (fixed(extent) <= room) continue;
        clipped = 1;
        scale = std::min(scale, room / 8192 / extent);
    }
    return expectation()
        .exact("coverage", words{level, clipped})
        .bounded("fitting_scale", {{scale, 8 * float_unit * scale}});
}

std::vector<test_case> coverage_cases() {
    const auto request = [](const floats& bounds, std::uint32_t current = 0, std::uint32_t up = z_up,
                            std::uint32_t max_level = 2, float margin = 0.125F) {
        return buffers{
            {"bounds", bounds}, {"up", up}, {"margin", margin}, {"levels", words{current, max_level}}};
    };
    const auto gives = [](std::uint32_t level, std::uint32_t clipped = 0, float scale = 1) {
        return buffers{{"coverage", words{level, clipped}}, {"fitting_scale", scale}};
    };
    const std::vector<std::string> rule{"SHELTER-7"};
    return {
        {"exactly-fits", rule, request({-1.125F, -0.5F, 0, 0.5F, 0.5F, 2}), gives(0)},
        {"margin-counts", rule, request({-0.5F, -1.2F, 0, 0.5F, 0.5F, 2}), gives(1)},
        {"no-margin", rule, request({-1.25F, 0, 0, 0, 0, 2}, 0, z_up, 2, 0), gives(0)},
        {"widest-margin-and-level", rule, request({-4.5F, 0, 0, 0, 0, 2}, 0, z_up, 3, 1), gives(3)},
        {"y-up-height-is-not-width", rule, request({-0.5F, 0, -0.5F, 0.5F, 3, 0.5F}, 0, y_up), gives(0)},
        {"holds-its-level", rule, request({-1, -1, 0, 1, 1, 2}, 2), gives(1)},
        {"shrinks-with-room-to-spare", rule, request({-0.875F, 0, 0, 0, 0, 2}, 2), gives(0)},
        {"past-the-cap", rule, request({-78, -13, 0, 66, 13, 79}), gives(2, 1, 0.0625F)},
        {"too-tall", rule, request({-1, -1, 0, 1, 1, 8}), gives(0, 1, 57343.0F / 65536)},
        {"too-deep", rule, request({-1, -1, -2, 1, 1, 1}), gives(0, 1, 8191.0F / 16384)},
        {"not-finite", rule, request({0, 0, 0, infinite, 1, 1})},
        {"cap-too-high", rule, request({0, 0, 0, 1, 1, 1}, 0, z_up, 4)},
    };
}

expectation transform_oracle(const buffers& in) {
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
                    (p.z + point) * 8192};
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

std::vector<test_case> transform_cases() {
    const floats identity{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
    const auto request = [](shelter_grid grid, std::uint32_t up, const floats& placement,
                            const floats& slant = {0, 0}) {
        return buffers{{"grid", grid}, {"up", up}, {"placement", placement}, {"slant", slant}};
    };
    const auto gives = [](const std::vector<std::int32_t>& transform) {
        return buffers{{"transform", transform}};
    };
    return {
        {"y-up",
         {"SHELTER-8", "SHELTER-5", "SHELTER-1"},
         request({256, 0}, y_up, identity),
         gives({14, 26214, 0, 0, 8192, 0, 0, -26214, 8192, 0, 32768, 0, 8192})},
        {"small-and-wide",
         {"SHELTER-1", "SHELTER-8"},
         request({128, 2}, z_up, identity),
         gives({14, 3277, 0, 0, 4096, 0, 3277, 0, 4096, 0, 0, 32768, 8192})},
        {"widest",
         {"SHELTER-1", "SHELTER-8"},
         request({128, 3}, z_up, identity),
         gives({14, 1638, 0, 0, 4096, 0, 1638, 0, 4096, 0, 0, 32768, 8192})},
        {"wind-pivots-at-one-metre",
         {"SHELTER-6", "SHELTER-8"},
         request({256, 0}, z_up, identity, {0.5F, -0.25F}),
         gives({14, 26214, 0, 13107, 4915, 0, 26214, -6554, 9830, 0, 0, 32768, 8192})},
        {"attachment-in-centimetres",
         {"SHELTER-8"},
         request({256, 1}, y_up, {0.006F, 0, 0.008F, 0.2F, 0, 0.01F, 0, 1.7F, -0.008F, 0, 0.006F, -0.1F},
                 {0.1F, 0.3F})},
        {"collapsed",
         {"SHELTER-8"},
         request({256, 0}, y_up, floats(12, 0)),
         gives({-64, 0, 0, 0, 8192, 0, 0, 0, 8192, 0, 0, 0, 8192})},
        {"bad-size", {"SHELTER-1"}, request({64, 0}, y_up, identity)},
        {"not-finite", {"SHELTER-8"}, request({256, 0}, y_up, identity, {not_a_number, 0})},
        {"too-far", {"SHELTER-8"}, request({256, 0}, y_up, {1, 0, 0, 1e5F, 0, 1, 0, 0, 0, 0, 1, 0})},
        {"too-large", {"SHELTER-8"}, request({256, 0}, y_up, {1e20F, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0})},
    };
}

}  // namespace

std::vector<operation> frame_operations() {
    return {
        {.name = "shelter.locate",
         .inputs = {{"frame", "f32x5"}, {"up", "u32"}, {"points", "f32x3"}},
         .outputs = {{"points", "f32x3"}},
         .oracle = locate_oracle,
         .cases = locate_cases},
        {.name = "shelter.slant",
         .inputs = {{"velocities", "f32x3"}},
         .outputs = {{"slants", "f32x2"}},
         .oracle = slant_oracle,
         .cases = slant_cases,
         .host_only = true},
        {.name = "shelter.coverage",
         .inputs = {{"bounds", "f32x6"}, {"up", "u32"}, {"margin", "f32"}, {"levels", "u32x2"}},
         .outputs = {{"coverage", "u32x2"}, {"fitting_scale", "f32"}},
         .oracle = coverage_oracle,
         .cases = coverage_cases,
         .host_only = true},
        {.name = "shelter.transform",
         .inputs = {{"grid", "u32x2"}, {"up", "u32"}, {"placement", "f32x12"}, {"slant", "f32x2"}},
         .outputs = {{"transform", "i32x13"}},
         .oracle = transform_oracle,
         .cases = transform_cases,
         .host_only = true},
    };
}

}  // namespace rigcoat::conformance::shelter_ops
