// The oracles of the clock, and of what it remembers for an avatar without a map.
#include <set>
#include <tuple>
#include <utility>

#include "operations/snow/oracle.hpp"

namespace rigcoat::conformance::snow_oracle {
namespace {

using velocity = std::array<wide, 3>;

wide distance(const velocity& a, const velocity& b) {
    return root((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]) +
                (a[2] - b[2]) * (a[2] - b[2]));
}

struct wide_step {
    wide ticks = 0, clear = 0, deposit = 0, melt = 0, under_melt = 0, creep = 0, slide = 0, shed = 0;

    void append_to(std::vector<std::uint32_t>& words) const {
        words.insert(words.end(), {static_cast<std::uint32_t>(ticks), static_cast<std::uint32_t>(clear)});
        for (const wide amount : {deposit, melt, under_melt, creep, slide, shed})
            words.push_back(static_cast<std::uint32_t>(std::min<wide>(amount, 65536)));
    }
};

/// SNOW-15 to SNOW-17, and SNOW-41.
struct wide_clock {
    rule_set r;
    std::optional<std::uint64_t> time{};
    velocity position{}, believed{}, seen{};
    bool steady = false;

    wide_step advance(const snow_clock_frame& frame) {
        const velocity now{fixed(frame.position[0], 12), fixed(frame.position[1], 12),
                           fixed(frame.position[2], 12)};
        if (!time || frame.teleported != 0 || frame.time() < *time) {
            *this = {r, frame.time(), now};
            return {.clear = frame.teleported != 0 ? 1 : 0};
        }
        const auto first = static_cast<wide>(*time / 62500);
        const wide n = std::min<wide>(static_cast<wide>(frame.time() / 62500) - first, 1 << 24);
        if (n == 0) return {};

        const wide snowfall = std::clamp<wide>(fixed(frame.snowfall, 8), 0, 256);
        const wide sky = frame.indoors != 0 ? 0 : std::clamp<wide>(fixed(frame.open_sky, 8), 0, 256);
        const wide m = frame.indoors != 0 ? r.indoor_melt_rate : r.cover_melt_rate;
        const wide warm = r.indoor_melt_rate * std::clamp<wide>(fixed(frame.thaw, 8), 0, 256) / 256;
        const wide gain = r.fall_rate * snowfall * sky / 65536, loss = std::max(m * (256 - sky) / 256, warm);
        // Whole multiples of 256 ticks cancel, and would overflow.
        const auto amount = [&](wide rate) {
            return std::min<wide>((first % 65536 + n) * rate / 256 - first % 65536 * rate / 256, 65536);
        };
        const wide shed = shedding(now, frame.time() - *time, n);
        time = frame.time();
        position = now;
        return {n,
                0,
                amount(over(gain, loss)),
                amount(over(loss, gain)),
                amount(std::max(m, warm)),
                amount(r.creep_rate),
                n * r.slide_rate,
                std::min<wide>(n * shed, 65536)};
    }

    wide shedding(const velocity& now, std::uint64_t elapsed, wide n) {
        velocity v{};
        for (std::size_t k = 0; k < 3; ++k) {
            const wide moved = now[k] - position[k];
            const auto speed = static_cast<std::uint64_t>(std::abs(moved)) * 1000000 / elapsed;
            v[k] = std::min<wide>(static_cast<wide>(speed), 1 << 20) * (moved < 0 ? -1 : 1);
        }
        const wide limit =
            std::min<wide>(65536, static_cast<wide>(std::uint64_t{131072} * 1000000 / elapsed));
        const bool jump = std::min(distance(v, believed), distance(v, seen)) > limit;
        const wide acceleration = steady && !jump ? distance(v, believed) * 16 / n : 0;
        believed = jump && distance(v, {}) >= distance(believed, {}) ? believed : v;
        seen = v;
        steady = !jump;
        const auto ramp = [this](wide x, wide start, wide full) {
            return r.shed_rate * (std::clamp(x, start, full) - start) / (full - start);
        };
        return std::max(ramp(distance(believed, {}), r.speed_start, r.speed_full),
                        ramp(acceleration, r.acceleration_start, r.acceleration_full));
    }
};

using gauge_set = std::array<wide, 8>;

/// SNOW-42.
gauge_set stepped(gauge_set gauges, const wide_step& step, const rule_set& r) {
    wide eighths = 0;
    for (wide& depth : gauges) {
        depth = over(std::min(depth + step.deposit, r.max_depth * ++eighths / 8), step.melt);
        depth = step.clear != 0 ? 0 : depth * (65536 - step.shed) / 65536;
    }
    return gauges;
}

/// SNOW-43, for an avatar at rest.
wide_step closest_step(const gauge_set& gauges, const rule_set& r) {
    const auto candidate = [&](wide a, wide b) {
        const wide melt = r.max_depth * b / 32;
        return wide_step{
            .ticks = 1, .deposit = melt + 16 * gauges[7] / (16 - a), .melt = melt, .shed = 4096 * a};
    };
    std::set<std::tuple<wide, wide, wide>> ranked;
    for (wide k = 0; k < 512; ++k) {
        const gauge_set given = stepped({}, candidate(k / 32, k % 32), r);
        wide error = 0;
        for (std::size_t g = 0; g < 8; ++g) error += std::abs(given[g] - gauges[g]);
        ranked.emplace(error, k / 32, k % 32);
    }
    return candidate(std::get<1>(*ranked.begin()), std::get<2>(*ranked.begin()));
}

/// SNOW-44. The amounts are limited when they are written.
wide_step followed_by(const wide_step& a, const wide_step& b) {
    if (b.clear != 0) return b;
    return {std::min<wide>(a.ticks + b.ticks, 1 << 24),
            a.clear,
            a.deposit + b.deposit,
            a.melt + b.melt,
            a.under_melt + b.under_melt,
            a.creep + b.creep,
            a.slide + b.slide,
            65536 - (65536 - a.shed) * (65536 - b.shed) / 65536};
}

}  // namespace

expectation clock(const buffers& in) {
    wide_clock state{rules_of(in).value()};
    std::vector<std::uint32_t> steps;
    for (const snow_clock_frame& frame : in.get<snow_clock_frame>("frames"))
        state.advance(frame).append_to(steps);
    return expectation().exact("steps", steps);
}

expectation recall(const buffers& in) {
    wide_clock state{rules_of(in).value()};
    const auto maps = in.get<std::uint32_t>("maps");
    gauge_set gauges{};
    wide_step missed;
    wide held_back = 0, late_fall = 0;
    std::vector<std::uint32_t> steps;
    for (const snow_clock_frame& frame : in.get<snow_clock_frame>("frames")) {
        wide_step own = state.advance(frame);
        gauges = stepped(gauges, own, state.r);
        if (missed.melt + missed.shed > 0) {
            const wide lying = std::min<wide>(late_fall + std::exchange(own.deposit, 0), 65535);
            late_fall = over(lying, own.melt) * (65536 - own.shed) / 65536;
            own.melt = over(own.melt, lying);
        }
        missed = followed_by(missed, own);
        const std::uint32_t map = maps.at(steps.size() / 8);
        if (own.clear != 0 || map == 2) held_back = late_fall = 0;
        wide_step answer;
        if (map == 2) {
            missed = {};
            if (gauges[7] != 0) answer = closest_step(gauges, state.r);
            if (answer.melt == 0 && distance(state.believed, {}) > 1024)
                answer.melt = held_back = 11 * gauges[7] / 64;
        } else if (map == 1 && missed.clear != 0) {
            std::swap(answer.clear, missed.clear);
        } else if (map == 1) {
            std::swap(answer, missed);
            const wide late = std::min(held_back, answer.ticks * (state.r.max_depth / 512 + 1));
            answer.deposit += late;
            held_back -= late;
            if (late_fall > 0) missed = {.ticks = 1, .deposit = std::exchange(late_fall, 0)};
        }
        answer.append_to(steps);
    }
    return expectation().exact("steps", steps);
}

}  // namespace rigcoat::conformance::snow_oracle
