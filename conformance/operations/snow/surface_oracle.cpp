// The oracle of the depth at a point.
#include "operations/shelter/motion_oracle.hpp"
#include "operations/snow/oracle.hpp"

namespace rigcoat::conformance::snow_oracle {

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
