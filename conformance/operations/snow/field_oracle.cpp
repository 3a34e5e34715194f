// The oracles of what changes a field: the cap, the rebase, the tick and the change of grid.
#include "operations/snow/oracle.hpp"

#include <rigcoat/snow/clock.hpp>
#include <rigcoat/snow/motion.hpp>

namespace rigcoat::conformance::snow_oracle {
namespace {

std::uint16_t u16(wide x) {
    return static_cast<std::uint16_t>(x);
}

/// SNOW-6 to SNOW-8.
patch<std::uint16_t> caps_of(const patch<std::uint16_t>& heights, wide width, const rule_set& r) {
    std::vector<std::array<wide, 4>> used;
    for (wide a = -20; a <= 20; ++a) {
        for (wide b = -20; b <= 20; ++b) {
            const wide distance = root((a * a + b * b) * width * width);
            if (const auto edge = r.edge(distance, width)) used.push_back({a, b, *edge, r.reach(distance)});
        }
    }
    patch<std::uint16_t> caps(heights.window);
    for (std::size_t k = 0; k < caps.values.size(); ++k) {
        const wide i = caps.window.column(k), j = caps.window.row(k), own = heights(i, j);
        if (own == 0) continue;
        wide limit = r.max_depth;
        for (const auto& [a, b, edge, reach] : used)
            if (heights(i + a, j + b) == 0 || own - heights(i + a, j + b) > reach)
                limit = std::min(limit, edge);
        const auto tangent = [&](wide one, wide other) {
            if (one == 0 && other == 0) return wide{0};
            const wide g = std::min(std::abs(own - (one != 0 ? one : other)),
                                    std::abs(own - (other != 0 ? other : one)));
            return std::min<wide>(g * 256 / width, 4095);
        };
        const wide tu = tangent(heights(i - 1, j), heights(i + 1, j)),
                   tv = tangent(heights(i, j - 1), heights(i, j + 1));
        const wide f = over(r.slide_end, root(tu * tu + tv * tv)) * 256 / (r.slide_end - r.slide_start);
        caps.values[k] = u16(std::min(limit, r.max_depth * std::min<wide>(f, 256) / 256));
    }
    return caps;
}

struct books {
    wide deposited = 0, melted = 0, shed = 0, spilled = 0, rebased = 0, cleared = 0;

    [[nodiscard]] std::vector<std::uint32_t> volumes(wide width) const {
        std::vector<std::uint32_t> all;
        for (const wide entry : {deposited, melted, shed, spilled, rebased, cleared})
            all.push_back(static_cast<std::uint32_t>(entry * (width / 80) * (width / 80)));
        return all;
    }
};

wide total_depth(const patch<shelter_texel>& state) {
    wide sum = 0;
    for (const shelter_texel& texel : state.values) sum += texel.depth + texel.under_depth;
    return sum;
}

/// SNOW-19, as moves from each texel, where the library gathers.
std::vector<wide> after_repose(const patch<shelter_texel>& state, wide width, const rule_set& r) {
    std::vector<wide> depths;
    for (const shelter_texel& texel : state.values) depths.push_back(texel.depth);
    const wide diagonal_length = root(2 * width * width);
    for (std::size_t k = 0; k < depths.size(); ++k) {
        for (int way = 0; way < 9; ++way) {
            const wide i = state.window.column(k) + way % 3 - 1, j = state.window.row(k) + way / 3 - 1;
            const bool diagonal = way % 2 == 0;
            const wide length = diagonal ? diagonal_length : width;
            const shelter_texel p = state.values[k], q = state(i, j);
            if (way == 4 || !match(p.height, q.height, length * r.slide_end / 256)) continue;
            const wide steep = 32 * (p.height - q.height) + p.depth - q.depth - length * r.repose / 8;
            const wide moved = std::clamp<wide>(steep, 0, p.depth) / (diagonal ? 16 : 8);
            depths[k] -= moved;
            depths[state.place(i, j)] += moved;
        }
    }
    return depths;
}

/// SNOW-18 to SNOW-22.
void apply_step(patch<shelter_texel>& state, const patch<std::uint16_t>& caps, const snow_step& step,
                wide width, const rule_set& r, books& ledger) {
    if (step.clear != 0) {
        ledger.cleared += total_depth(state);
        for (shelter_texel& texel : state.values) texel = {texel.height, 0, texel.under_height, 0};
        return;
    }
    if (step.ticks == 0) return;
    const auto share = [](wide x, wide k) { return (x * std::min<wide>(k, 65536) + 65535) / 65536; };
    const auto remove = [](wide& from, wide amount, wide& entry) {
        from -= amount;
        entry += amount;
    };
    const std::vector<wide> depths = after_repose(state, width, r);
    for (std::size_t k = 0; k < depths.size(); ++k) {
        shelter_texel& texel = state.values[k];
        wide d = depths[k], u = texel.under_depth;
        const wide c = texel.height == 0 ? 0 : caps.values.at(k);
        remove(d, over(d, 65535), ledger.spilled);
        const wide fallen = std::min<wide>(step.deposit, over(c, d));
        d += fallen;
        ledger.deposited += fallen;
        remove(d, std::min<wide>(d, step.melt), ledger.melted);
        remove(u, std::min<wide>(u, step.under_melt), ledger.melted);
        remove(d, share(d, step.shed), ledger.shed);
        remove(u, share(u, step.shed), ledger.shed);
        const wide hold = c + std::min(3 * c, r.cling);
        remove(d, std::max(share(over(d, hold), step.slide), std::min<wide>(over(d, c), step.creep)),
               ledger.spilled);
        texel.depth = u16(d);
        texel.under_depth = u16(u);
    }
}

wide rounded(wide a, wide b) {
    return (std::abs(a) + b / 2) / b * (a < 0 ? -1 : 1);
}

/// SNOW-9 to SNOW-13: where the old slots' snow goes.
struct carrier {
    shelter_grid grid;
    rule_set r;
    std::vector<snow_motion> motions;
    patch<std::uint16_t> heights, tags, caps;
    std::vector<wide> received = std::vector<wide>(heights.values.size());
    std::vector<std::vector<std::array<wide, 3>>> buried{heights.values.size()};

    [[nodiscard]] snow_motion motion_of(std::uint32_t tag) const {
        return tag < motions.size() ? motions[tag] : snow_motion{.object = tag};
    }

    void carry(wide i, wide j, wide height, wide depth, std::uint32_t tag) {
        if (height == 0 || depth == 0) return;
        const wide width = width_of(grid), n = grid.size;
        const snow_motion moved = motion_of(tag);
        const std::array<wide, 4> x{(2 * i + 1 - n) * width / 2, (2 * j + 1 - n) * width / 2,
                                    height - origin_of(grid), 8192};
        std::array<wide, 3> delta{};
        for (std::size_t k = 0; k < 3; ++k) {
            for (std::size_t c = 0; c < 4; ++c) delta[k] += moved.rows[4 * k + c] * x[c];
            delta[k] = static_cast<std::int32_t>(delta[k] - 65536 * x[k]);
        }
        const wide du = rounded(delta[0], 256 * width), dv = rounded(delta[1], 256 * width);
        const wide new_height = height + rounded(delta[2], 65536);
        if (new_height < 1 || new_height > 65535) return;
        const wide ni = i + rounded(du, 256), nj = j + rounded(dv, 256);
        const bool covered = heights(ni, nj) > new_height;

        std::vector<std::pair<wide, std::size_t>> weights;
        wide total = 0;
        for (const corner& c : corners_of(256 * i + du, 256 * j + dv)) {
            if (!match(heights(c.i, c.j), new_height, r.match_height)) continue;
            if (motion_of(tags(c.i, c.j)).object != moved.object) continue;
            weights.emplace_back((c.area * root(caps(c.i, c.j) + 4) + 255) / 256, heights.place(c.i, c.j));
            total += weights.back().first;
        }
        if (total == 0 || (covered && motion_of(tags(ni, nj)).object != moved.object)) {
            if (covered) buried[heights.place(ni, nj)].push_back({new_height, depth, tag});
            return;
        }
        wide rest = depth;
        for (const auto& [weight, place] : weights) {
            received[place] += depth * weight / total;
            rest -= depth * weight / total;
        }
        const wide greatest = std::max_element(weights.begin(), weights.end())->first;
        std::erase_if(weights, [&](const auto& each) { return each.first != greatest; });
        for (const auto& each : weights) received[each.second] += rest / std::ssize(weights);
    }
};

}  // namespace

std::array<corner, 4> corners_of(wide x, wide y) {
    const wide i = x >> 8, j = y >> 8, fx = x - 256 * i, fy = y - 256 * j;
    return {{{i, j, (256 - fx) * (256 - fy)},
             {i + 1, j, fx * (256 - fy)},
             {i, j + 1, (256 - fx) * fy},
             {i + 1, j + 1, fx * fy}}};
}

expectation cap(const buffers& in) {
    const wide width = width_of(in.one<shelter_grid>("grid"));
    return expectation().exact("caps", caps_of({in, "heights"}, width, rules_of(in).value()).values);
}

expectation tick(const buffers& in) {
    const wide width = width_of(in.one<shelter_grid>("grid"));
    patch<shelter_texel> state(in, "state");
    books ledger;
    for (const snow_step& step : in.get<snow_step>("steps"))
        apply_step(state, {in, "caps"}, step, width, rules_of(in).value(), ledger);
    return expectation().exact("state", state.values).exact("ledger", ledger.volumes(width));
}

expectation rebase(const buffers& in) {
    const auto grid = in.one<shelter_grid>("grid");
    const rule_set r = rules_of(in).value();
    const patch<shelter_texel> old(in, "state");
    const patch<snow_support> old_support(in, "support");
    const snow_window window = old.window;
    patch<std::uint16_t> heights(window), tags(window);
    const auto raster = in.get<std::uint32_t>("scratch");
    for (std::size_t k = 0; k < window.count(); ++k) {
        heights.values[k] = u16(raster.at(k) / 65536);
        tags.values[k] = u16(raster[k] % 65536);
    }
    carrier moved{grid,    r,    in.get<snow_motion>("motions"),
                  heights, tags, caps_of(heights, width_of(grid), r)};
    for (std::size_t k = 0; k < window.count(); ++k) {
        const shelter_texel texel = old.values.at(k);
        const snow_support held = old_support.values.at(k);
        moved.carry(window.column(k), window.row(k), texel.height, texel.depth, held.tag);
        moved.carry(window.column(k), window.row(k), texel.under_height, texel.under_depth, held.under_tag);
    }

    patch<shelter_texel> state(window);
    std::vector<snow_support> support(window.count());
    for (std::size_t k = 0; k < window.count(); ++k) {
        if (heights.values[k] == 0) continue;
        std::array<wide, 3> under{};
        for (const auto& slot : moved.buried[k]) under[0] = std::max(under[0], slot[0]);
        for (const auto& slot : moved.buried[k])
            if (slot[0] == under[0])
                under = {under[0], std::max(under[1], slot[1]), std::max(under[2], slot[2])};
        const wide depth = std::min({moved.received[k] % (wide{1} << 32), 2 * r.max_depth, wide{65535}});
        state.values[k] = {heights.values[k], u16(depth), u16(under[0]), u16(under[1])};
        support[k] = {moved.caps.values[k], u16(root(moved.caps.values[k] + 4)), tags.values[k],
                      u16(under[2])};
    }
    books ledger{.rebased = total_depth(old) - total_depth(state)};
    apply_step(state, moved.caps, in.one<snow_step>("step"), width_of(grid), r, ledger);
    return expectation()
        .exact("state", state.values)
        .exact("support", support)
        .exact("ledger", ledger.volumes(width_of(grid)));
}

expectation resample(const buffers& in) {
    const auto from = in.one<shelter_grid>("grid"), to = in.one<shelter_grid>("new_grid");
    const auto window = in.one<snow_window>("new_window");
    const patch<shelter_texel> old(in, "state");
    const patch<snow_support> old_support(in, "support");
    const wide within = rules_of(in).value().match_height,
               c = std::max<wide>(width_of(to) / width_of(from), 1);
    const auto first_child = [&](wide i) {
        const wide from_centre = i - to.size / 2;
        const auto offset = static_cast<double>(from_centre * width_of(to));
        return static_cast<wide>(std::floor(offset / static_cast<double>(width_of(from)))) + from.size / 2;
    };
    using slot = std::array<wide, 4>;  // depth, height, tag, cap
    const auto merged = [&](std::vector<slot> children) {
        std::erase_if(children, [](const slot& child) { return child[1] == 0; });
        if (children.empty()) return slot{};
        const slot leader = *std::max_element(children.begin(), children.end());
        const wide height = leader[1] + origin_of(to) - origin_of(from);
        if (height < 1 || height > 65535) return slot{};
        wide sum = 0;
        for (const slot& child : children) sum += match(child[1], leader[1], within) ? child[0] : 0;
        return slot{sum / (c * c), height, leader[2], leader[3]};
    };
    std::vector<shelter_texel> state;
    std::vector<snow_support> support;
    for (std::size_t k = 0; k < window.count(); ++k) {
        std::vector<slot> tops, unders;
        for (wide child = 0; child < c * c; ++child) {
            const wide i = first_child(window.column(k)) + child % c,
                       j = first_child(window.row(k)) + child / c;
            tops.push_back({old(i, j).depth, old(i, j).height, old_support(i, j).tag, old_support(i, j).cap});
            unders.push_back({old(i, j).under_depth, old(i, j).under_height, old_support(i, j).under_tag, 0});
        }
        const slot top = merged(tops), under = merged(unders);
        state.push_back({u16(top[1]), u16(top[0]), u16(under[1]), u16(under[0])});
        support.push_back({u16(top[3]), 0, u16(top[2]), u16(under[2])});
    }
    return expectation().exact("state", state).exact("support", support);
}

}  // namespace rigcoat::conformance::snow_oracle
