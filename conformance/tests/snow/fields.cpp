// Properties of random fields.
#include "judge/verdict.hpp"
#include "ports/reference/reference.hpp"
#include "tests/snow/shapes.hpp"

namespace rigcoat::conformance {
namespace {

snow_step draw_step() {
    generator random(draw_bits());
    return snow_samples::any_step(random);
}

/// Bit 0 mirrors u, bit 1 mirrors v, and bit 2 then swaps them.
template <class T>
std::vector<T> mirrored(const std::vector<T>& map, std::uint32_t size, int symmetry) {
    std::vector<T> out(map.size());
    for (std::uint32_t k = 0; k < map.size(); ++k) {
        const std::uint32_t i = (k % size) ^ ((symmetry & 1) != 0 ? size - 1 : 0);
        const std::uint32_t j = (k / size) ^ ((symmetry & 2) != 0 ? size - 1 : 0);
        out[(symmetry & 4) != 0 ? i * size + j : j * size + i] = map[k];
    }
    return out;
}

snow_store mirrored(const snow_store& store, int symmetry) {
    return {store.grid, mirrored(store.texels, store.grid.size, symmetry),
            mirrored(store.support, store.grid.size, symmetry)};
}

snow_motion mirrored(const snow_motion& motion, int symmetry) {
    const auto sign = [symmetry](std::size_t axis) {
        return axis < 2 && (symmetry >> axis & 1) != 0 ? -1 : 1;
    };
    const auto place = [symmetry](std::size_t axis) {
        return axis < 2 && (symmetry & 4) != 0 ? 1 - axis : axis;
    };
    snow_motion out = motion;
    for (std::size_t k = 0; k < 12; ++k)
        out.rows[4 * place(k / 4) + place(k % 4)] = sign(k / 4) * sign(k % 4) * motion.rows[k];
    return out;
}

}  // namespace

TEST_CASE("any bits under any allowed options give what the wide-integer oracles give", "[SNOW-1][SNOW-3]") {
    const handlers port = snow_reference();
    holds(
        [&] {
            const snow_samples::sample s = draw_snow_sample(draw(0, 3) != 0);
            const shelter_grid other{128, draw(0U, 4U)};
            std::vector<float> points;
            for (int k = 0; k < 30; ++k) points.push_back(draw_float_bits());
            const std::vector<std::pair<std::string, buffers>> requests{
                {"snow.rules", {{"options", s.options}}},
                {"snow.rebase", s.rebase_request(draw_step())},
                {"snow.tick", s.tick_request({draw_step(), draw_step()})},
                {"snow.resample", s.resample_request(other, {draw(0, 120), draw(0, 120), 8, 8})},
                {"snow.mesh", s.mesh_request(draw(0U, 2U), draw(0U, 2U))},
                {"snow.depth", s.depth_request(points)}};
            for (const auto& [name, inputs] : requests) {
                const operation& op = *find_operation(name);
                RC_ASSERT(find_fault(op, inputs, op.oracle(inputs), port.at(name)(inputs)) == "");
            }
        },
        60);
}

TEST_CASE("the ledger closes exactly, and only snowfall adds snow", "[SNOW-2]") {
    holds(
        [] {
            const snow_samples::sample s = draw_snow_sample(draw(0, 2) != 0);
            snow_avatar avatar = avatar_of(s);
            const std::uint64_t start = avatar.volume();
            const auto closes = [&] {
                return static_cast<std::int64_t>(avatar.volume() - start) == avatar.ledger.balance();
            };
            avatar.ledger += *tick_snow(avatar.store.field(), draw_step(), avatar.rules);
            RC_ASSERT(closes());
            const std::uint64_t ticked = avatar.volume();
            avatar.rebase(scene_of(s));
            RC_ASSERT(closes() && avatar.volume() <= ticked);

            const std::uint64_t rebased = avatar.volume();
            snow_store other{{128, draw(0U, 4U)}};
            avatar.ledger += *resample_snow(other.field(), avatar.store.field(), avatar.rules);
            avatar.store = other;
            RC_ASSERT(closes() && avatar.volume() <= rebased);
            avatar.wait(1, {.teleported = true});
            RC_ASSERT(closes() && avatar.volume() == 0U);
        },
        60);
}

TEST_CASE("a whole map at its limits overflows nothing", "[SNOW-2][SNOW-14]") {
    snow_avatar avatar({256, 3}, {.max_depth_m = 0.125F});
    std::fill(avatar.store.texels.begin(), avatar.store.texels.end(),
              shelter_texel{8192, 65535, 8192, 65535});
    const std::uint64_t full = avatar.volume();
    CHECK(full == std::uint64_t{65536} * 2 * 65535 * 64);
    SECTION("shed at once") {
        CHECK(tick_snow(avatar.store.field(), {.ticks = 1, .shed = 65536}, avatar.rules)->shed == full);
    }
    SECTION("gathered on one texel") {
        const snow_motion collapse{{0, 0, 0, 2560, 0, 0, 0, 2560, 0, 0, 65536, 0}};
        avatar.rebase({std::vector<std::uint32_t>(65536, 8192U << 16), {collapse}});
        CHECK(avatar.store.texels[128 * 256 + 128].depth == 65535);
        CHECK(avatar.volume() + avatar.ledger.rebased == full);
    }
}

TEST_CASE("results follow the grid's eight symmetries", "[SNOW-12][SNOW-19][SNOW-23]") {
    holds(
        [] {
            const snow_samples::sample s = draw_snow_sample(false);
            const snow_step step = draw_step();
            const shelter_grid other{128, draw(0U, 4U)};
            const auto run = [&](int symmetry) {
                snow_avatar avatar = avatar_of(s);
                avatar.store = mirrored(avatar.store, symmetry);
                snow_scene scene{mirrored(scene_of(s).raster, s.grid.size, symmetry), {}};
                for (const snow_motion& motion : s.motions)
                    scene.motions.push_back(mirrored(motion, symmetry));
                avatar.rebase(scene);
                avatar.ledger += *tick_snow(avatar.store.field(), step, avatar.rules);
                snow_store resampled{other};
                avatar.ledger += *resample_snow(resampled.field(), avatar.store.field(), avatar.rules);
                return std::pair(avatar, resampled);
            };
            const auto [plain, plain_resampled] = run(0);
            for (int symmetry = 1; symmetry < 8; ++symmetry) {
                const auto [turned, turned_resampled] = run(symmetry);
                const bool same = turned.store == mirrored(plain.store, symmetry) &&
                                  turned.ledger == plain.ledger &&
                                  turned_resampled == mirrored(plain_resampled, symmetry);
                RC_ASSERT(same);
            }
        },
        15);
}

TEST_CASE("the vector paths equal the plain ones", "[SNOW-8][SNOW-19]") {
    holds(
        [] {
            const snow_samples::sample s = draw_snow_sample(draw(0, 2) != 0);
            snow_avatar avatar = avatar_of(s);
            const snow_store before = avatar.store;
            const snow_step step = draw_step();
            const snow_ledger booked = *tick_snow(avatar.store.field(), step, avatar.rules);
            const snow_store ticked = avatar.store;
            const snow_scene scene = scene_of(s);
            avatar.rebase(scene);

            const detail::snow_tick tick(s.grid, step, avatar.rules);
            snow_ledger depths;
            for (std::size_t k = 0; k < s.window.count(); ++k) {
                const int i = s.window.column(k), j = s.window.row(k);
                const std::size_t at = s.window.in_map(k, s.grid);
                const bool same =
                    ticked.texels[at] == detail::tick_snow_texel(s.grid, before.texels, i, j,
                                                                 before.support[at].cap, tick, depths) &&
                    avatar.store.support[at].cap ==
                        detail::snow_cap(s.grid, scene.raster, i, j, avatar.rules);
                RC_ASSERT(same);
            }
            RC_ASSERT(bool(booked == detail::as_volumes(depths, s.grid)));
        },
        100);
}

TEST_CASE("a field left alone comes to rest within its caps and its angle of repose", "[SNOW-19][SNOW-22]") {
    holds(
        [] {
            generator random(draw_bits());
            snow_samples::sample s = snow_samples::hills(random, {128}, {50, 50, 16, 16});
            s.options = {.max_depth_m = 0.125F,
                         .creep_rate_m_per_s = 0x1p-8F,
                         .slide_rate_per_s = 4,
                         .repose_degrees = draw(20U, 80U)};
            snow_avatar avatar = avatar_of(s);
            avatar.rebase(scene_of(s));
            avatar.wait(600'000'000);
            std::vector<shelter_texel> before;
            for (int round = 0; before != avatar.store.texels; ++round) {
                RC_ASSERT(round < 300);
                before = avatar.store.texels;
                avatar.stand(1, {.snowfall = 0});
            }
            // The flux is rounded down, so a slope may stay this much over, or have less than this to give.
            constexpr int rounding = 16;
            const double tangent = avatar.rules.repose / 256.0;
            for (std::size_t k = 0; k < s.window.count(); ++k) {
                const std::size_t at = s.window.in_map(k, s.grid);
                const shelter_texel p = before[at];
                RC_ASSERT(p.depth <= avatar.store.support[at].cap);
                for (std::size_t way = 0; way < 9 && p.depth >= rounding; ++way) {
                    const shelter_texel q = before[at + way / 3 * 128 + way % 3 - 129];
                    const double run = way % 2 == 0 ? 160 * std::sqrt(2.0) : 160;
                    if (q.height == 0 || std::abs(p.height - q.height) > 1.72 * run) continue;
                    RC_ASSERT(32 * (p.height - q.height) + p.depth - q.depth < 32 * run * tangent + rounding);
                }
            }
        },
        8);
}

}  // namespace rigcoat::conformance
