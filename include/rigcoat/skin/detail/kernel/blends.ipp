// From weights to blends. A *group* is as many vertices as a wide vector has lanes. A joint's *entry* is a
// row of floats, its *channels*, and a group's *blend* is a vector for each channel: the entries' weighted
// sum.
//
// A group whose vertices share their joints is summed a channel at a time, and any other a vertex at a time.
// Both ways multiply and add in the order of the slots, so they give the same bits.

using simd::f32x4;
using simd::f32xn;
using simd::i32xn;
using simd::mat3xn;
using simd::u32xn;
using simd::vec3xn;
using simd::width;

/// Groups that go through each stage together. One group alone is a long chain of dependent steps.
inline constexpr std::size_t stage_groups = 8;

/// The channels that every entry starts with: a 3 x 3 matrix by rows, and a translation.
inline constexpr std::size_t translation_channel = 9, transform_channels = 12;

/// Rows of 16-bit values, one row for each slot and one value for each vertex.
struct planes {
    const std::byte* first;
    std::size_t step;  ///< in bytes

    [[nodiscard]] RIGCOAT_DETAIL_INLINE i32xn at(std::size_t slot, std::size_t group) const noexcept {
        return simd::widen(first + slot * step + 2 * width * group);
    }
};

/// Turns a group's stored integers into weights, slot by slot. Floats hold them exactly. Spec: WEIGHTS-2,
/// WEIGHTS-23.
struct weight_decoder {
    f32xn left;

    RIGCOAT_DETAIL_INLINE weight_decoder() noexcept : left(simd::splat<f32xn>(float{weight_total})) {}

    RIGCOAT_DETAIL_INLINE f32xn first(i32xn stored) noexcept { return take(simd::convert<f32xn>(stored)); }
    RIGCOAT_DETAIL_INLINE f32xn next(i32xn stored) noexcept {
        return take(simd::lesser(simd::convert<f32xn>(stored), left));
    }
    [[nodiscard]] RIGCOAT_DETAIL_INLINE f32xn last() const noexcept {
        return simd::as_written(left * weight_unit);
    }

private:
    RIGCOAT_DETAIL_INLINE f32xn take(f32xn units) noexcept {
        left = simd::as_written(left - units);
        return simd::as_written(units * weight_unit);
    }
};

/// A channel as a shared blend reads it. SSE2 cannot fill a vector as it loads, so that is done once for a
/// run.
using factor = std::conditional_t<width == 4, f32xn, float>;

RIGCOAT_DETAIL_INLINE f32xn in_all_lanes(float channel) noexcept {
    return simd::splat<f32xn>(channel);
}
RIGCOAT_DETAIL_INLINE f32xn in_all_lanes(f32xn channel) noexcept {
    return channel;
}

/// The joints of groups that share them.
struct shared_slots {
    std::size_t count;
    std::array<const factor*, max_influences> entries;
};

/// `Count` channels of a blend, summed in registers.
template <std::size_t Count>
class shared_sum {
public:
    RIGCOAT_DETAIL_INLINE shared_sum(const factor* channels, f32xn weight) noexcept {
        simd::unrolled<Count>([&](auto c)
                                  RIGCOAT_DETAIL_LAMBDA { sums_[c] = in_all_lanes(channels[c]) * weight; });
    }

    RIGCOAT_DETAIL_INLINE void add(const factor* channels, f32xn weight) noexcept {
        simd::unrolled<Count>([&](auto c) RIGCOAT_DETAIL_LAMBDA {
            sums_[c] = simd::multiply_add(in_all_lanes(channels[c]), weight, sums_[c]);
        });
    }

    RIGCOAT_DETAIL_INLINE void put(f32xn* out) const noexcept {
        simd::unrolled<Count>([&](auto c) RIGCOAT_DETAIL_LAMBDA { out[c] = sums_[c]; });
    }

private:
    f32xn sums_[Count];
};

/// Blends one group's transform, and leaves each slot's weight in `weights`.
RIGCOAT_DETAIL_INLINE void blend_shared_transform(f32xn* out, f32xn* weights, const shared_slots& slots,
                                                  std::size_t count, planes stored,
                                                  std::size_t group) noexcept {
    weight_decoder decoder;
    weights[0] = count == 1 ? decoder.last() : decoder.first(stored.at(0, group));
    shared_sum<transform_channels> sum(slots.entries[0], weights[0]);
    for (std::size_t k = 1; k < count; ++k) {
        const f32xn weight = k + 1 == count ? decoder.last() : decoder.next(stored.at(k, group));
        weights[k] = weight;
        sum.add(slots.entries[k], weight);
    }
    sum.put(out);
}

/// Blends `Count` more channels from `First`, where `weight(k)` is slot k's.
template <std::size_t First, std::size_t Count, class Weight>
RIGCOAT_DETAIL_INLINE void blend_shared_channels(f32xn* out, const shared_slots& slots, std::size_t count,
                                                 Weight weight) noexcept {
    shared_sum<Count> sum(slots.entries[0] + First, weight(0));
    for (std::size_t k = 1; k < count; ++k) sum.add(slots.entries[k] + First, weight(k));
    sum.put(out + First);
}

/// Where each lane's entry lies in the table, in bytes.
using lane_places = std::array<std::uint32_t, width>;

struct loose_slot {
    f32xn weight;
    lane_places places;
};

/// A group whose vertices have joints of their own.
struct loose_group {
    const loose_slot* slots;
    std::size_t count;
    lane_places leaders;  ///< of COR-21, if the kernel asks for them
};

/// Blends `Quads` times four channels from `First`, with a vertex in each quad until the end.
template <std::size_t First, std::size_t Quads>
RIGCOAT_DETAIL_INLINE void blend_loose_channels(f32xn* out, const std::byte* table,
                                                const loose_group& group) noexcept {
    f32xn sums[Quads][4];
    const auto take = [&](const loose_slot& slot, auto is_first) RIGCOAT_DETAIL_LAMBDA {
        simd::unrolled<4>([&](auto lane) RIGCOAT_DETAIL_LAMBDA {
            const f32xn weight = simd::spread<int{decltype(lane)::value}>(slot.weight);
            simd::unrolled<Quads>([&](auto quad) RIGCOAT_DETAIL_LAMBDA {
                const f32xn channels = simd::join_quads(lane, [&](std::size_t i) RIGCOAT_DETAIL_LAMBDA {
                    return simd::load<f32x4>(table + slot.places[i] + 4 * First + 16 * quad);
                });
                if constexpr (decltype(is_first)::value) {
                    sums[quad][lane] = channels * weight;
                } else {
                    sums[quad][lane] = simd::multiply_add(channels, weight, sums[quad][lane]);
                }
            });
        });
    };
    take(group.slots[0], std::true_type{});
    for (std::size_t k = 1; k < group.count; ++k) take(group.slots[k], std::false_type{});
    simd::unrolled<Quads>([&](auto quad) RIGCOAT_DETAIL_LAMBDA {
        simd::transpose_quads(sums[quad][0], sums[quad][1], sums[quad][2], sums[quad][3]);
        simd::unrolled<4>([&](auto c) RIGCOAT_DETAIL_LAMBDA { out[First + 4 * quad + c] = sums[quad][c]; });
    });
}

/// Blends the transforms of some groups, whose blends lie `step` vectors apart.
RIGCOAT_DETAIL_FLATTEN inline void blend_loose_twelve(f32xn* out, std::size_t step, const std::byte* table,
                                                      std::span<const loose_group> groups) noexcept {
    for (const loose_group& group : groups) {
        blend_loose_channels<0, 3>(out, table, group);
        out += step;
    }
}
