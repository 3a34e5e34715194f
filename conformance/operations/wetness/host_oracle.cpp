// The oracles of the options, the transform and the clock.
#include <optional>

#include <glm/geometric.hpp>

#include "operations/wetness/oracle.hpp"

namespace rigcoat::conformance::wetness_oracle {
namespace {

integer fixed(float x, int bits) {
    constexpr double most = 0x1p31 - 1;
    if (!is_number(x)) return static_cast<integer>(std::bit_cast<std::int32_t>(x) < 0 ? -most : most);
    return static_cast<integer>(std::clamp(std::round(std::ldexp(double{x}, bits)), -most, most));
}

std::optional<std::array<integer, 8>> rules_of(const buffers& in) {
    const auto options = in.one<std::array<float, 8>>("options");
    constexpr std::array bits{16, 16, 16, 8, 18, 22, 22, 22};
    constexpr std::array most{8.0F, 8.0F, 8.0F, 64.0F, 0.125F, 0.125F, 0.125F, 0.125F};
    std::array<integer, 8> made{};
    for (std::size_t k = 0; k < 8; ++k) {
        made[k] = fixed(options[k], bits[k]);
        if (made[k] < (k == 3 ? 256 : 0) || made[k] > fixed(most[k], bits[k])) return {};
    }
    return made;
}

/// WETNESS-6.
wetness_step weather_of(const wetness_clock_frame& frame, const std::array<integer, 8>& rule) {
    const auto [wetting, level, steep, indoor, max_depth, fall_rate, cover_melt, indoor_melt] = rule;
    const auto share = [](float x) { return std::clamp<integer>(fixed(x, 8), 0, 256); };
    const auto rate = [](integer x) {
        return static_cast<std::uint32_t>(std::clamp<integer>(x, 0, greatest_rate));
    };
    const bool inside = frame.indoors != 0;
    const integer s = inside ? 0 : share(frame.open_sky), m = inside ? indoor_melt : cover_melt;
    const integer w = inside ? indoor : 256, gain = fall_rate * share(frame.snowfall) * s / 65536;
    const integer warm = indoor_melt * share(frame.thaw) / 256, loss = std::max(m * (256 - s) / 256, warm);
    wetness_step step{.rain = rate((share(frame.rain) * s + 255) / 256)};
    step.wetting = rate(wetting * step.rain / 256);
    step.level_drying = rate(level * w / 256);
    step.steep_drying = rate(steep * w / 256);
    step.fall = rate(8 * (gain - loss));
    step.melt = rate(2 * (loss - gain));
    step.under_melt = rate(2 * std::max(m, warm));
    if (is_number(frame.water_level) && fixed(frame.water_level, 13) >= fixed(frame.lowest, 13)) {
        step.soak = 1;
        step.water_level = static_cast<std::int32_t>(fixed(frame.water_level, 13));
    }
    return step;
}

/// WETNESS-7.
struct counts {
    integer water_left = 0, melt_left = 0, guessed = 0;
    bool sampled = false;

    wetness_step answer(wetness_step step, const wetness_clock_frame& frame, integer max_depth) {
        const auto sum = [&](integer rate) { return amount(rate, step.phase, step.ticks); };
        const bool calm = step.wetting == 0 && step.fall == 0 && step.soak == 0;
        if (calm && water_left == 0 && melt_left == 0) {
            sampled = false;
            return {};
        }
        if (frame.teleported != 0) step.clear = 1, melt_left = 0;
        if (step.water_level > 0) guessed = 0, sampled = true;
        if (frame.map_drawn != 0) {
            step.sample = 1;
            step.guessed = static_cast<std::uint32_t>(std::exchange(guessed, 0));
            sampled = true;
        }
        if (!sampled) guessed = std::min<integer>(guessed + sum(std::max(step.wetting, step.fall)), 4095);
        if (step.fall != 0) melt_left = std::max<integer>(4 * max_depth, 4095);
        if (melt_left == 0) step.melt = 0, step.under_melt = 0;
        const integer dried = water_left - sum(std::min(step.level_drying, step.steep_drying));
        water_left = calm && step.under_melt == 0 ? std::max<integer>(dried, 0) : 4095;
        melt_left = std::max<integer>(melt_left - sum(step.melt), 0);
        if (water_left == 0 && melt_left == 0) {
            *this = {};
            return {.clear = 2};
        }
        return step.ticks == 0 && step.sample == 0 && step.clear == 0 ? wetness_step{} : step;
    }
};

}  // namespace

expectation rules(const buffers& in) {
    const auto made = rules_of(in);
    if (!made) return errc::invalid_option;
    words stored;
    for (const integer rule : *made) stored.push_back(static_cast<std::uint32_t>(rule));
    return expectation().exact("rules", stored);
}

expectation transform(const buffers& in) {
    const auto given = in.one<std::array<float, 12>>("placement");
    if (!std::ranges::all_of(given, is_number)) return errc::not_finite;
    const auto row = [&](std::size_t r) {
        return glm::dvec4(given[4 * r], given[4 * r + 1], given[4 * r + 2], given[4 * r + 3]);
    };
    const auto rows = in.one<std::uint32_t>("up") == 0 ? std::array{row(0), -row(2), row(1)}
                                                       : std::array{row(0), row(1), row(2)};
    const glm::dvec3 u(rows[0]), v(rows[1]), h(rows[2]);
    double largest = 0;
    for (int k = 0; k < 3; ++k) largest = std::max({largest, std::abs(u[k]), std::abs(v[k]), std::abs(h[k])});
    int n = -64;
    while (n <= 64 && std::ldexp(largest, 25 - n) > 4096) ++n;
    if (n > 64) return errc::out_of_range;

    std::vector<std::int32_t> low, high;
    const auto about = [&](double real) {
        low.push_back(static_cast<std::int32_t>(std::ceil(real - 0.51)));
        high.push_back(static_cast<std::int32_t>(std::floor(real + 0.51)));
    };
    for (const glm::dvec4& each : rows) {
        if (std::abs(each.w) > 16384) return errc::out_of_range;
        for (int k = 0; k < 4; ++k) about(std::ldexp(each[k], k < 3 ? 25 - n : 13));
    }
    const std::array cofactors{glm::cross(v, h), glm::cross(h, u), glm::cross(u, v)};
    double squares = 0;
    for (const glm::dvec3& each : cofactors) squares += glm::dot(each, each);
    const double sign = glm::dot(u, cofactors[0]) < 0 ? -1 : 1;
    for (const glm::dvec3& each : cofactors) {
        for (int k = 0; k < 3; ++k) about(squares == 0 ? 0 : sign * each[k] * 4096 * std::sqrt(3 / squares));
    }
    low.push_back(n);
    high.push_back(n);
    return expectation().either("transform", low, high);
}

expectation clock(const buffers& in) {
    const auto rule = rules_of(in);
    if (!rule) return errc::invalid_option;
    std::vector<wetness_step> steps;
    std::uint64_t before = 0;
    counts held;
    for (const wetness_clock_frame& frame : in.get<wetness_clock_frame>("frames")) {
        wetness_step step = weather_of(frame, *rule);
        if (!steps.empty() && frame.time() >= before) {
            step.ticks = static_cast<std::uint32_t>(
                std::min<std::uint64_t>(frame.time() / 62500 - before / 62500, 65536));
            step.phase = static_cast<std::uint32_t>(before / 62500 % 256);
        }
        before = frame.time();
        steps.push_back(held.answer(step, frame, (*rule)[4]));
    }
    return expectation().exact("steps", steps);
}

}  // namespace rigcoat::conformance::wetness_oracle
