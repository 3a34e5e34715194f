// The sweeps of map space, the coverage, the transform and motions.
#include "operations/shelter/sweeps.hpp"

namespace rigcoat::conformance::shelter_ops {
namespace {

using sweeps::any_placement, sweeps::scaled_by;

/// What SHELTER-7 decides by, in height units. `reach` includes the margin and the wind's spread.
struct extents {
    int reach = 9000, top = 12000, bottom = 100;
    std::uint32_t current = 0, max_level = 3;
    bool windy = false;
};

buffers coverage_with(edge_source& random, const extents& wanted) {
    const int margin = random.up_to(wanted.windy ? 2000 : 8192);
    const int most = !wanted.windy ? 0 : wanted.reach > 30000 ? 6000 : 2000;
    const std::array wind{random.between(-most, most), random.between(-most, most)};
    const int from_pivot = std::max(std::abs(wanted.top - 8192), std::abs(wanted.bottom + 8192));
    const int spread = static_cast<int>(std::sqrt(wind[0] * wind[0] + wind[1] * wind[1])) * from_pivot >> 12;
    const int radius = std::max(wanted.reach - margin - spread, 0);
    std::array<float, 4> across{};
    for (float& x : across) x = random.rounds_to(random.within(radius / 2), 13);
    const std::uint32_t furthest = random.below(4);
    across.at(furthest) = random.rounds_to(radius * random.sign(), 13);
    std::array heights{random.rounds_to(wanted.top, 13), random.rounds_to(-wanted.bottom, 13)};
    if (random.one_in(2)) std::swap(heights[0], heights[1]);
    const std::uint32_t up = random.below(2);
    return {{"bounds", up == 0 ? floats{across[0], heights[0], across[1], across[2], heights[1], across[3]}
                               : floats{across[0], across[1], heights[0], across[2], across[3], heights[1]}},
            {"up", up},
            {"margin", std::min(std::abs(random.rounds_to(margin, 13)), 1.0F)},
            {"levels", words{wanted.current, wanted.max_level}},
            {"slant", floats{random.rounds_to(wind[0], 12), random.rounds_to(wind[1], 12)}}};
}

buffers placed_on(const std::array<float, 12>& placement, shelter_grid grid = {}) {
    return {{"grid", grid}, {"up", 1U}, {"placement", placement}, {"slant", floats{0, 0}}};
}

void add_coverage_limits(sweep& all, edge_source& random) {
    const buffers plain = coverage_with(random, {});
    for (const float margin : {-0.0F, -0x1p-30F, edge_source::step(1, 1), not_a_number})
        all.add("margin-limit", replaced(plain, "margin", margin));
    for (const float x : {2.0F, edge_source::step(2, -1), -edge_source::step(2, -1), not_a_number}) {
        all.add("slant-limit", replaced(plain, "slant", floats{x, 0}));
        all.add("slant-limit", replaced(plain, "slant", floats{0, x}));
    }
    for (const std::uint32_t most : {0x100U, 0x10002U, 0x80000000U})
        all.add("cap-limit", replaced(plain, "levels", words{0, most}));
    for (std::size_t k = 0; k < 6; ++k)
        all.add("bound-not-finite", replaced(plain, "bounds", changed(floats(6), k, random.not_finite())));
    all.add("errors-in-order", replaced(replaced(plain, "bounds", floats(6, infinite)), "margin", 2.0F));
}

}  // namespace

buffers locate_request(edge_source& random, std::uint32_t n) {
    const int size = 3 * static_cast<int>(n % 8);
    const float half_turn = random.scaled(-2, 1), square = half_turn * half_turn;
    const floats frame{random.scaled(size - 6, size), random.scaled(size - 6, size),
                       random.scaled(size - 6, size), (1 - square) / (1 + square),
                       2 * half_turn / (1 + square)};
    floats points;
    random.repeat(50, [&](int turn) {
        for (std::size_t k = 0; k < 3; ++k)
            points.push_back(frame[k] + (turn % 5 != 4 ? random.scaled(-12, 6) : random.scaled(6, 100)));
    });
    return {{"frame", frame}, {"up", n % 2}, {"points", points}};
}

case_list locate_sweep() {
    edge_source random(5101);
    sweep all({"SHELTER-5"});
    for (std::uint32_t n = 0; n < 8; ++n) all.add("anywhere", locate_request(random, n));
    for (const float off : {1e-2F, -1e-3F, 1e-4F, -1e-5F}) {
        const float along = std::sqrt(1 - off * off);
        for (const floats& frame : {floats{0, 0, 0, along, off}, floats{0, 0, 0, off, -along}})
            all.add("nearly-along-an-axis",
                    {{"frame", frame}, {"up", 1U}, {"points", floats{3, 0, 1, 0, -2, 1}}});
    }
    return all.done();
}

buffers slant_request(edge_source& random, std::uint32_t /*n*/) {
    floats velocities{3, 4, -5, 0, 0, -1, 1, 1, -0.0F};
    random.repeat(300, [&](int n) {
        const int size = n % 3 == 0 ? random.between(-4, 4) : random.between(-120, 127);
        const std::array velocity{random.scaled(size - 3, size), random.scaled(size - 3, size),
                                  (n % 8 == 7 ? 1.0F : -1.0F) * std::abs(random.scaled(size - 3, size))};
        velocities.insert(velocities.end(), velocity.begin(), velocity.end());
        if (n % 10 == 1) velocities.end()[-1 - n % 3] = random.not_finite();
    });
    return {{"velocities", velocities}};
}

case_list slant_sweep() {
    edge_source random(5102);
    sweep all({"SHELTER-6"});
    all.add("any-speed", slant_request(random, 0));
    floats faint;
    for (int exponent = -20; exponent < 0; ++exponent)
        faint.insert(faint.end(),
                     {random.scaled(exponent, exponent), 0, -9, 0, random.scaled(exponent, exponent), -9});
    all.add("faint-wind", {{"velocities", faint}});
    return all.done();
}

buffers coverage_request(edge_source& random, std::uint32_t n) {
    floats bounds(6);
    for (float& x : bounds)
        x = random.scaled(-2, n % 16 == 15 ? 100 : static_cast<int>(n % 4 * (n % 16) / 3));
    const buffers plain =
        coverage_with(random, {.current = random.wide(), .max_level = random.below(4), .windy = n % 2 == 0});
    return replaced(plain, "bounds", bounds);
}

case_list coverage_sweep() {
    edge_source random(5103);
    sweep all({"SHELTER-7"});
    for (std::uint32_t n = 0; n < 64; ++n) {
        const std::uint32_t side = n / 16;
        const bool shrinks = (n & 2) != 0 && side < 3;
        all.add("side", coverage_with(random, {.reach = ((shrinks ? 8192 : 10240) << side) + (n % 2 != 0),
                                               .top = random.between(0, 20000),
                                               .bottom = random.between(-3000, 500),
                                               .current = shrinks ? side + 1 + random.below(3 - side)
                                                                  : random.below(side + 1),
                                               .max_level = (n & 4) != 0 && !shrinks ? side : 3,
                                               .windy = (n & 8) != 0}));
    }
    for (std::uint32_t n = 0; n < 84; ++n) {
        const int lowering = static_cast<int>(n / 12), past = n % 2 != 0 ? 1 : 0;
        const int top = 57343 - 8192 * lowering + past, bottom = 8191 + 8192 * lowering + past;
        // The floor is held, or is far too low or high, or cannot suit both ends.
        const std::uint32_t kind = n / 4 % 3;
        const int other = kind == 2 ? 60000 : random.between(0, 8000);
        all.add("floor", coverage_with(random, {.top = (n & 2) != 0 ? top : other,
                                                .bottom = (n & 2) != 0 ? other : bottom,
                                                .current = 4 * (kind == 0 ? n / 12 : random.alias(8, 30))}));
    }
    for (std::uint32_t n = 0; n < 32; ++n) all.add("any-size", coverage_request(random, n));
    add_coverage_limits(all, random);
    return all.done();
}

buffers transform_request(edge_source& random, std::uint32_t n) {
    const int exponent = n % 28 < 14 ? random.between(-3, 3) : random.between(-85, 45);
    const buffers placed = placed_on(any_placement(random, exponent, random.between(-4, 11)), nth_grid(n));
    const floats slant{random.scaled(-4, 2), random.scaled(-4, 2)};
    return replaced(replaced(placed, "up", n / 2 % 2), "slant", slant);
}

case_list transform_sweep() {
    edge_source random(5104);
    sweep all({"SHELTER-8", "SHELTER-6", "SHELTER-1"});
    for (std::uint32_t n = 0; n < 28; ++n) all.add("placed", transform_request(random, n));
    for (const int past : {0, 1}) {
        for (const float scale : {0x1p-78F, 0x1p-77F, -1.0F, 0x1p50F})
            all.add("shift-limit", placed_on(scaled_by(edge_source::step(scale, past))));
        for (const float height : {16383.0F, -16385.0F})
            all.add("offset-limit", placed_on(changed(scaled_by(1), 11, edge_source::step(height, past))));
        for (const std::size_t place : {3U, 7U})
            all.add("offset-limit", placed_on(changed(scaled_by(1), place, past != 0 ? 20479.0F : 20478.5F)));
    }
    for (std::size_t k = 0; k < 12; ++k) {
        all.add("one-large-entry", placed_on(changed(scaled_by(1), k, -77.7F)));
        all.add("entry-not-finite", placed_on(changed(scaled_by(1), k, random.not_finite())));
    }
    all.add("slant-not-finite", replaced(placed_on(scaled_by(1)), "slant", floats{0, -infinite}));
    for (const shelter_grid grid :
         {shelter_grid{0}, {127}, {192}, {257}, {512}, {0x10080}, {128, 28}, {128, 0x100}, {256, 0x80000000}})
        all.add("bad-grid", placed_on(scaled_by(grid.size == 0 ? infinite : 1), grid));
    const std::vector plain = sweeps::nearly_plain_placements();
    // With y up, the turns and shears are tilts.
    for (const std::size_t k : {1U, 2U, 8U, 10U, 18U, 19U})
        all.add("nearly-plain", replaced(placed_on(plain[k]), "up", 0U));
    for (const std::size_t k : {2U, 6U, 8U, 9U})
        all.add("nearly-plain", placed_on(changed(scaled_by(1), k, 1e-3F)));
    for (const auto& slant : faint_slants)
        all.add("faint-wind", replaced(placed_on(scaled_by(1)), "slant", slant));
    return all.done();
}

buffers motion_request(edge_source& random, std::uint32_t n) {
    std::vector<std::array<float, 12>> before, now;
    random.repeat(96, [&](int k) {
        const int size = random.between(-30, 30), growth = k % 3 == 1 ? random.between(-18, 18) : 0;
        before.push_back(any_placement(random, size, size + k % 8));
        now.push_back(any_placement(random, size + growth, k % 20));
        if (k % 4 == 3)
            (k < 48 ? before : now).back().at(static_cast<std::size_t>(k / 4 % 12)) = random.not_finite();
    });
    return {{"up", n % 2}, {"before", before}, {"now", now}};
}

case_list motion_sweep_citing(const char* requirement) {
    edge_source random(5105);
    sweep all({requirement});
    for (std::uint32_t n = 0; n < 2; ++n) all.add("any-scale", motion_request(random, n));
    // Determinants just either side of 2^-100 in size.
    std::vector<std::array<float, 12>> tiny;
    for (const float last : {-0x1.FFFFFEp-35F, -0x1.000002p-34F, 0x1.FFFFFEp-35F, 0x1.000002p-34F})
        tiny.push_back(changed(scaled_by(0x1p-33F), 10, last));
    all.add("nearly-singular",
            {{"up", 0U}, {"before", tiny}, {"now", std::vector(4, scaled_by(0x1.8p-33F))}});
    // Each is paired with the next that is like it.
    const std::vector plain = sweeps::nearly_plain_placements();
    std::vector next = plain;
    std::rotate(next.begin(), next.begin() + 8, next.end());
    all.add("nearly-still", {{"up", 1U}, {"before", plain}, {"now", next}});
    return all.done();
}

case_list motion_sweep() {
    return motion_sweep_citing("SHELTER-34");
}

}  // namespace rigcoat::conformance::shelter_ops
