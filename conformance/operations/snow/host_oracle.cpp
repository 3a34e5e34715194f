// The oracles of what a host works out for itself: the rules and the motions.
#include <bit>
#include <numbers>

#include "operations/shelter/motion_oracle.hpp"
#include "operations/snow/oracle.hpp"

namespace rigcoat::conformance::snow_oracle {

wide fixed(float x, int bits) {
    constexpr wide limit = 0x7FFFFFFF;
    const auto word = std::bit_cast<std::uint32_t>(x);
    if ((word & 0x7FFFFFFFU) >= 0x7F800000U) return word >> 31 != 0 ? -limit : limit;
    return std::llround(std::clamp<double>(std::ldexp(double{x}, bits), -limit, limit));
}

wide root(wide n) {
    auto r = static_cast<wide>(std::sqrt(static_cast<double>(n))) + 1;
    while (r * r > n) --r;
    return r;
}

std::optional<wide> rule_set::edge(wide distance, wide width) const {
    const wide e = distance - width / 2;
    if (distance == 0 || e >= edge_radius) return std::nullopt;
    return root(max_depth * max_depth * e * (2 * edge_radius - e) / (edge_radius * edge_radius));
}

std::optional<rule_set> rules_of(const buffers& in) {
    constexpr std::array bits{18, 13, 13, 13, 18, 18, 22, 22, 22, 22, 12, 12, 12, 12, 12, 12};
    constexpr std::array<float, 16> most{0.125F, 0.12F,  0.25F, 1,  0.125F, 0.125F, 0.125F, 0.125F,
                                         0.125F, 0.125F, 16,    16, 256,    256,    4096,   4096};
    const auto words = in.one<std::array<std::uint32_t, 19>>("options");
    std::array<wide, 19> all{};
    for (std::size_t k = 0; k < 16; ++k) {
        all[k] = fixed(std::bit_cast<float>(words[k]), bits[k]);
        if (all[k] < 0 || all[k] > fixed(most[k], bits[k])) return std::nullopt;
    }
    if (all[13] <= all[12] || all[15] <= all[14]) return std::nullopt;
    if (words[17] <= words[16] || words[17] > 80 || words[18] < 1 || words[18] > 85) return std::nullopt;
    for (std::size_t k = 16; k < 19; ++k)
        all[k] = std::llround(256 * std::tan(words[k] * std::numbers::pi / 180));
    return std::bit_cast<rule_set>(all);
}

expectation rules(const buffers& in) {
    const std::optional<rule_set> r = rules_of(in);
    if (!r) return errc::invalid_option;
    const auto named = std::bit_cast<std::array<wide, 19>>(*r);
    std::vector<wide> words(named.begin(), named.end());
    words.resize(26);
    for (std::size_t k = 0; k < 5; ++k) {
        const wide width = wide{80} << k;
        std::vector<std::array<wide, 3>> offsets;
        for (wide a = 1; a < 20; ++a)
            for (wide b = 0; b <= a; ++b) offsets.push_back({a * a + b * b, b, a});
        std::sort(offsets.begin(), offsets.end());
        for (const auto& [square, b, a] : offsets) {
            const wide distance = root(square * width * width);
            if (const auto edge = r->edge(distance, width))
                words.insert(words.end(), {a + 256 * b + 65536 * *edge, r->reach(distance)});
        }
        words[20 + k] = static_cast<wide>(words.size() - 26) / 2;
    }
    std::vector<std::uint32_t> stored(256);
    for (std::size_t k = 0; k < words.size(); ++k) stored.at(k) = static_cast<std::uint32_t>(words[k]);
    return expectation().exact("rules", stored);
}

expectation motion(const buffers& in) {
    const auto before = in.get<motion_oracle::stored_transform>("before"),
               now = in.get<motion_oracle::stored_transform>("now");
    motion_oracle::allowed_ways ways;
    for (std::size_t n = 0; n < before.size(); ++n)
        ways.add(before[n], now.at(n), in.one<std::uint32_t>("up") == 0);
    return expectation().either("rows", ways.low, ways.high);
}

}  // namespace rigcoat::conformance::snow_oracle
