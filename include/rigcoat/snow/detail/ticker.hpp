#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include "../../core/detail/lanes.hpp"
#include "../clock.hpp"
#include "../field.hpp"

// One step of a field: the plain rule for a texel, and the fast one for a map. `tick_snow` is the way in.
namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET {

/// The way from a texel to a neighbour. Spec: SNOW-19.
struct snow_link {
    std::int32_t reach;  ///< in height units
    std::int32_t rise;   ///< of the angle of repose, in depth units
    std::int32_t shift;  ///< the gain; all eight links together take at most three quarters of a texel's snow
};

/// A step within its limits, with all that does not change from texel to texel.
struct snow_tick {
    snow_step step;
    std::uint32_t cling;
    std::array<snow_link, 2> links;  ///< straight, then diagonal

    snow_tick(shelter_grid grid, const snow_step& any, const snow_rules& rules) noexcept
        : step(any), cling(rules.cling), links{} {
        for (std::uint32_t* amount :
             {&step.deposit, &step.melt, &step.under_melt, &step.creep, &step.slide, &step.shed})
            *amount = (std::min)(*amount, 65536U);
        for (std::uint32_t k = 0; k < 2; ++k) {
            const std::uint32_t length =
                isqrt(std::uint64_t{k + 1} * grid.texel_width() * grid.texel_width());
            links[k] = {static_cast<std::int32_t>(length * rules.slide_end >> 8),
                        static_cast<std::int32_t>(length * rules.repose >> 3),
                        static_cast<std::int32_t>(3 + k)};
        }
    }
};

/// One texel after a tick that does not clear, given all of them before it. Spec: SNOW-19 to SNOW-22.
inline shelter_texel tick_snow_texel(shelter_grid grid, std::span<const shelter_texel> before, int i, int j,
                                     std::uint32_t stored_cap, const snow_tick& tick,
                                     snow_ledger& depths) noexcept {
    shelter_texel texel = before[texel_index(grid, i, j)];
    std::int32_t flow = 0;
    for (int dj = -1; dj <= 1; ++dj) {
        for (int di = -1; di <= 1; ++di) {
            const shelter_texel other = texel_at(grid, before, i + di, j + dj);
            const snow_link link = tick.links[di != 0 && dj != 0 ? 1 : 0];
            if (!heights_match(texel.height, other.height, static_cast<std::uint32_t>(link.reach))) continue;
            const int above = 32 * (texel.height - other.height) + texel.depth - other.depth;
            flow -= std::clamp<int>(above - link.rise, 0, texel.depth) >> link.shift;
            flow += std::clamp<int>(-above - link.rise, 0, other.depth) >> link.shift;
        }
    }
    auto depth = static_cast<std::uint32_t>(texel.depth + flow);
    std::uint32_t under = texel.under_depth;
    const auto take = [](std::uint32_t& from, std::uint32_t amount, std::uint64_t& entry) {
        entry += (std::min)(from, amount);
        from -= (std::min)(from, amount);
    };
    const auto over = [&depth](std::uint32_t level) { return depth > level ? depth - level : 0; };
    const auto share = [](std::uint32_t amount, std::uint32_t k) { return (amount * k + 65535) >> 16; };
    const snow_step& step = tick.step;
    const std::uint32_t cap = texel.height != 0 ? stored_cap : 0;

    take(depth, over(65535), depths.spilled);
    const std::uint32_t deposit = (std::min)(step.deposit, cap > depth ? cap - depth : 0);
    depth += deposit;
    depths.deposited += deposit;
    take(depth, step.melt, depths.melted);
    take(under, step.under_melt, depths.melted);
    take(depth, share(depth, step.shed), depths.shed);
    take(under, share(under, step.shed), depths.shed);
    // The cap of a moving surface flickers, so spilling all that is over it would leave only its minimum.
    const std::uint32_t sliding = share(over(cap + (std::min)(3 * cap, tick.cling)), step.slide);
    take(depth, (std::max)(sliding, (std::min)(over(cap), step.creep)), depths.spilled);

    texel.depth = static_cast<std::uint16_t>(depth);
    texel.under_depth = static_cast<std::uint16_t>(under);
    return texel;
}

/// `tick_snow_texel` for a whole field in place, a vector at a time.
class snow_row_ticker {
public:
    snow_row_ticker(const snow_field& field, const snow_tick& tick) noexcept : field_(field), tick_(tick) {}

    snow_ledger run() noexcept {
        read_row(0);
        for (std::size_t j = 0; j < field_.grid.size; ++j) {
            read_row(j + 1);
            for (std::uint32_t used = rows_[j % 3].used; used != 0; used &= used - 1) {
                const std::size_t first = block * static_cast<std::size_t>(std::countr_zero(used));
                for (std::size_t i = first; i < first + block; i += simd::width) tick_vector(i, j);
            }
            if (rows_[j % 3].used != 0) book();
        }
        return depths_;
    }

private:
    using ints = simd::i32xn;
    static constexpr std::size_t block = 8;

    /// A row as it was before the tick, with an empty texel at each end.
    struct row {
        std::array<std::int32_t, 258> height{}, depth{};
        std::uint32_t used = 0;  ///< a bit for each block that is not all zeros
    };

    void read_row(std::size_t j) noexcept {
        row& to = rows_[j % 3];
        if (to.used != 0) to = {};
        const std::size_t size = field_.grid.size;
        for (std::size_t first = 0; j < size && first < size; first += block) {
            const shelter_texel* const from = &field_.texels[j * size + first];
            if (all_zero<block>(from)) continue;
            to.used |= 1U << (first / block);
            for (std::size_t k = 0; k < block; ++k) {
                to.height[first + k + 1] = from[k].height;
                to.depth[first + k + 1] = from[k].depth;
            }
        }
    }

    static ints all(std::uint32_t x) noexcept { return simd::splat<ints>(static_cast<std::int32_t>(x)); }
    static ints positive(ints x) noexcept { return x & (x > ints{}); }
    static ints share(ints amount, std::uint32_t k) noexcept {
        return std::bit_cast<ints>((std::bit_cast<simd::u32xn>(amount) * k + 65535U) >> 16U);
    }
    static void take(ints& from, ints amount, ints& entry) noexcept {
        from = from - amount;
        entry = entry + amount;
    }

    RIGCOAT_DETAIL_INLINE static ints flow(ints height, ints depth, const row& line, std::size_t at,
                                           snow_link link) noexcept {
        using namespace simd;
        const ints other_height = load<ints>(&line.height[at]), other_depth = load<ints>(&line.depth[at]);
        const ints fall = height - other_height, above = fall * 32 + depth - other_depth;
        const ints linked = (other_height > 0) & (fall < link.reach + 1) & (fall > -link.reach - 1);
        // Most links of a lying field carry nothing.
        if (!any(linked & ((above > link.rise) | (above < -link.rise)))) return ints{};
        const ints in = lesser(positive(ints{} - above - link.rise), other_depth) >> link.shift;
        const ints out = lesser(positive(above - link.rise), depth) >> link.shift;
        return (in - out) & linked;
    }

    void tick_vector(std::size_t i, std::size_t j) noexcept {
        using namespace simd;
        const row &below = rows_[(j + 2) % 3], &own = rows_[j % 3], &above = rows_[(j + 1) % 3];
        const ints height = load<ints>(&own.height[i + 1]), before = load<ints>(&own.depth[i + 1]);
        const auto [straight, diagonal] = tick_.links;
        ints net = flow(height, before, own, i, straight) + flow(height, before, own, i + 2, straight);
        for (const row* line : {&below, &above}) {
            net = net + flow(height, before, *line, i, diagonal) +
                  flow(height, before, *line, i + 1, straight) + flow(height, before, *line, i + 2, diagonal);
        }

        const std::size_t first = j * field_.grid.size + i;
        auto cap = generate<ints>([&](std::size_t k) { return field_.support[first + k].cap; });
        auto under = generate<ints>([&](std::size_t k) { return field_.texels[first + k].under_depth; });
        cap = cap & (height > 0);
        ints depth = before + (net & (height > 0));
        const snow_step& step = tick_.step;
        take(depth, positive(depth - 65535), spilled_);
        const ints deposit = lesser(all(step.deposit), positive(cap - depth));
        depth = depth + deposit;
        deposited_ = deposited_ + deposit;
        take(depth, lesser(depth, all(step.melt)), melted_);
        take(under, lesser(under, all(step.under_melt)), melted_);
        take(depth, share(depth, step.shed), shed_);
        take(under, share(under, step.shed), shed_);
        const ints sliding = share(positive(depth - cap - lesser(cap * 3, all(tick_.cling))), step.slide);
        take(depth, greater(sliding, lesser(positive(depth - cap), all(step.creep))), spilled_);

        for (std::size_t k = 0; k < width; ++k) {
            field_.texels[first + k].depth = static_cast<std::uint16_t>(depth[k]);
            field_.texels[first + k].under_depth = static_cast<std::uint16_t>(under[k]);
        }
    }

    /// Moves a row's sums to the ledger, before they can overflow a lane.
    void book() noexcept {
        for (std::size_t k = 0; k < simd::width; ++k) {
            const auto lane = [k](ints sums) { return static_cast<std::uint64_t>(sums[k]); };
            depths_ += {lane(deposited_), lane(melted_), lane(shed_), lane(spilled_)};
        }
        deposited_ = melted_ = shed_ = spilled_ = ints{};
    }

    ints deposited_{}, melted_{}, shed_{}, spilled_{};
    snow_field field_;
    snow_tick tick_;
    std::array<row, 3> rows_{};
    snow_ledger depths_;
};

}  // namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET
