#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

#include "operations/expectation.hpp"
#include "protocol/snow.hpp"

// docs/spec/snow.md, transcribed in wide integers. It takes the library's plain structs and none of its code.
namespace rigcoat::conformance::snow_oracle {

using wide = std::int64_t;

wide fixed(float x, int bits);
wide root(wide n);
inline wide over(wide a, wide b) {
    return std::max<wide>(a - b, 0);
}
inline bool match(wide a, wide b, wide within) {
    return a != 0 && b != 0 && std::abs(a - b) <= within;
}
inline wide width_of(shelter_grid grid) {
    return wide{20480} / grid.size << grid.level % 4;
}
inline wide origin_of(shelter_grid grid) {
    return wide{8192} * (1 + grid.level / 4);
}

/// SNOW-3.
struct rule_set {
    wide max_depth, edge_radius, ledge, match_height, cling, visible_depth;
    wide fall_rate, cover_melt_rate, indoor_melt_rate, creep_rate, slide_rate, shed_rate;
    wide speed_start, speed_full, acceleration_start, acceleration_full;
    wide slide_start, slide_end, repose;

    [[nodiscard]] wide reach(wide distance) const { return ledge + distance * slide_end / 256; }
    /// SNOW-6's `edge` at a distance, if such an offset is used.
    [[nodiscard]] std::optional<wide> edge(wide distance, wide width) const;
};
std::optional<rule_set> rules_of(const buffers& in);

/// A buffer in a window, which is zeros outside it.
template <class T>
struct patch {
    snow_window window;
    std::vector<T> values;

    patch(const buffers& in, const char* name)
        : window(in.one<snow_window>("window")), values(in.get<T>(name)) {}
    explicit patch(snow_window area) : window(area), values(area.count()) {}

    [[nodiscard]] bool holds(wide i, wide j) const {
        return i >= window.i && i < window.i + window.width && j >= window.j && j < window.j + window.height;
    }
    [[nodiscard]] std::size_t place(wide i, wide j) const {
        return static_cast<std::size_t>((j - window.j) * window.width + i - window.i);
    }
    T operator()(wide i, wide j) const { return holds(i, j) ? values.at(place(i, j)) : T{}; }
};

/// SNOW-11's corners of a point in 256ths of a texel.
struct corner {
    wide i, j, area;
};
std::array<corner, 4> corners_of(wide x, wide y);

expectation rules(const buffers& in);
expectation motion(const buffers& in);
expectation clock(const buffers& in);
expectation recall(const buffers& in);
expectation cap(const buffers& in);
expectation rebase(const buffers& in);
expectation tick(const buffers& in);
expectation resample(const buffers& in);
expectation mesh(const buffers& in);
expectation ride(const buffers& in);
expectation depth(const buffers& in);

}  // namespace rigcoat::conformance::snow_oracle
