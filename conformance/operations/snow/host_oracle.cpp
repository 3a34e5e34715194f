// The oracles of what a host works out for itself: the rules, the motions and the clock.
#include <bit>
#include <numbers>

#include <glm/mat4x4.hpp>
#include <glm/matrix.hpp>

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
    using rows = std::array<float, 12>;
    const auto before = in.get<rows>("before"), now = in.get<rows>("now");
    const bool y_up = in.one<std::uint32_t>("up") == 0;
    const glm::dmat4 axes =
        y_up ? glm::dmat4(1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1) : glm::dmat4(1.0);
    std::vector<std::int32_t> low, high;
    for (std::size_t n = 0; n < before.size(); ++n) {
        glm::dmat4 b(1.0), a(1.0);
        bool usable = true;
        for (std::size_t k = 0; k < 12; ++k) {
            const int column = static_cast<int>(k % 4), row = static_cast<int>(k / 4);
            b[column][row] = before[n][k];
            a[column][row] = now.at(n)[k];
            for (const float x : {before[n][k], now[n][k]})
                usable = usable && (std::bit_cast<std::uint32_t>(x) & 0x7FFFFFFFU) < 0x7F800000U;
        }
        usable = usable && std::abs(glm::determinant(b)) >= 0x1p-100;
        const glm::dmat4 moved = usable ? axes * a * glm::inverse(b) * glm::transpose(axes) : glm::dmat4(1.0);
        for (int k = 0; k < 12; ++k) {
            const double real = 65536 * moved[k % 4][k / 4], slack = usable ? 1 : 0;
            low.push_back(static_cast<std::int32_t>(std::ceil(real - slack)));
            high.push_back(static_cast<std::int32_t>(std::floor(real + slack)));
        }
    }
    return expectation().either("rows", low, high);
}

expectation clock(const buffers& in) {
    const rule_set r = rules_of(in).value();
    using vector = std::array<wide, 3>;
    const auto length = [](const vector& v) { return root(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]); };
    const auto ramp = [&r](wide x, wide start, wide full) {
        return r.shed_rate * (std::clamp(x, start, full) - start) / (full - start);
    };
    std::uint64_t last_time = 0;
    vector last_position{}, last_velocity{};
    bool has_velocity = false;
    std::vector<std::uint32_t> steps;
    for (const snow_clock_frame& frame : in.get<snow_clock_frame>("frames")) {
        const vector position{fixed(frame.position[0], 12), fixed(frame.position[1], 12),
                              fixed(frame.position[2], 12)};
        const bool restarts = steps.empty() || frame.teleported != 0 || frame.time() < last_time;
        const auto first = static_cast<wide>(last_time / 62500);
        const wide n =
            restarts ? 0 : std::min<wide>(static_cast<wide>(frame.time() / 62500) - first, 1 << 24);
        std::array<wide, 8> step{n, frame.teleported != 0 ? 1 : 0};
        if (n != 0) {
            const wide snowfall = std::clamp<wide>(fixed(frame.snowfall, 8), 0, 256);
            const wide sky = frame.indoors != 0 ? 0 : std::clamp<wide>(fixed(frame.open_sky, 8), 0, 256);
            const wide m = frame.indoors != 0 ? r.indoor_melt_rate : r.cover_melt_rate;
            const wide warm = r.indoor_melt_rate * std::clamp<wide>(fixed(frame.thaw, 8), 0, 256) / 256;
            const wide gain = r.fall_rate * snowfall * sky / 65536,
                       loss = std::max(m * (256 - sky) / 256, warm);
            // Whole multiples of 256 ticks cancel, and would overflow.
            const auto amount = [&](wide rate) {
                return (first % 65536 + n) * rate / 256 - first % 65536 * rate / 256;
            };
            vector velocity{}, change{};
            for (std::size_t k = 0; k < 3; ++k) {
                const wide moved = position[k] - last_position[k];
                const auto speed =
                    static_cast<std::uint64_t>(std::abs(moved)) * 1000000 / (frame.time() - last_time);
                velocity[k] = std::min<wide>(static_cast<wide>(speed), 1 << 20) * (moved < 0 ? -1 : 1);
                change[k] = has_velocity ? velocity[k] - last_velocity[k] : 0;
            }
            const wide shed =
                std::max(ramp(length(velocity), r.speed_start, r.speed_full),
                         ramp(length(change) * 16 / n, r.acceleration_start, r.acceleration_full));
            step = {n,
                    0,
                    amount(over(gain, loss)),
                    amount(over(loss, gain)),
                    amount(std::max(m, warm)),
                    amount(r.creep_rate),
                    n * r.slide_rate,
                    n * shed};
            for (std::size_t k = 2; k < 8; ++k) step[k] = std::min<wide>(step[k], 65536);
            last_velocity = velocity;
        }
        if (restarts || n != 0) {
            last_time = frame.time();
            last_position = position;
            has_velocity = !restarts;
        }
        for (const wide value : step) steps.push_back(static_cast<std::uint32_t>(value));
    }
    return expectation().exact("steps", steps);
}

}  // namespace rigcoat::conformance::snow_oracle
