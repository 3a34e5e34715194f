// The commonest work, with no blends in memory: tightly packed positions and normals, from runs
// of up to four joints. It multiplies and adds in the stages' order, so it gives their bits.

/// Which matrix turns the normals: none, the transform's or the one that follows it.
enum class normals_by : std::uint8_t { nothing, transform, own_matrix };

/// Takes a run's groups in order, from the vertex `first`.
template <std::size_t Slots, normals_by Normals>
class direct_groups {
public:
    RIGCOAT_DETAIL_INLINE direct_groups(const skin_job& job, const shared_slots& slots, planes stored,
                                        std::size_t first, std::size_t groups) noexcept
        : positions_(job.in.positions.data()),
          normals_(job.in.normals.data()),
          posed_(job.out.positions.data()),
          stored_(stored),
          first_(first),
          last_group_(groups - 1) {
        simd::unrolled<Slots>([&](auto k) RIGCOAT_DETAIL_LAMBDA { entries_[k] = slots.entries[k]; });
        if constexpr (decodes_early) decode(0);
    }

    /// Where a group lies in each stream.
    [[nodiscard]] RIGCOAT_DETAIL_INLINE std::size_t bytes_to(std::size_t group) const noexcept {
        return 12 * (first_ + width * group);
    }

    /// Writes the next group's positions, and gives its normals at any length.
    RIGCOAT_DETAIL_INLINE vec3xn pose(std::size_t group) noexcept {
        if constexpr (!decodes_early) decode(group);
        f32xn weights[Slots];
        simd::unrolled<Slots>([&](auto k) RIGCOAT_DETAIL_LAMBDA { weights[k] = decoded_[k]; });
        if constexpr (decodes_early) decode(group < last_group_ ? group + 1 : group);
        const auto blend = [&](std::size_t c) RIGCOAT_DETAIL_LAMBDA {
            f32xn sum = Slots == 1 ? in_all_lanes(entries_[0][c]) : in_all_lanes(entries_[0][c]) * weights[0];
            simd::unrolled<Slots - 1>([&](auto k) RIGCOAT_DETAIL_LAMBDA {
                sum = simd::multiply_add(in_all_lanes(entries_[k + 1][c]), weights[k + 1], sum);
            });
            return sum;
        };
        const auto row = [&](std::size_t c)
                             RIGCOAT_DETAIL_LAMBDA { return vec3xn{blend(c), blend(c + 1), blend(c + 2)}; };
        const std::size_t at = bytes_to(group);
        const vec3xn p = simd::load_packed(positions_ + at);
        vec3xn n{};
        if constexpr (Normals == normals_by::transform) n = simd::load_packed(normals_ + at);
        f32xn moved[3], turned[3];
        simd::unrolled<3>([&](auto i) RIGCOAT_DETAIL_LAMBDA {
            const vec3xn a = row(3 * i);
            turned[i] = dot(a, n);
            moved[i] = dot(a, p, blend(translation_channel + i));
        });
        simd::store_packed(posed_ + at, {moved[0], moved[1], moved[2]});
        if constexpr (Normals == normals_by::own_matrix) {
            n = simd::load_packed(normals_ + at);
            simd::unrolled<3>(
                [&](auto i) RIGCOAT_DETAIL_LAMBDA { turned[i] = dot(row(transform_channels + 3 * i), n); });
        }
        return {turned[0], turned[1], turned[2]};
    }

private:
    /// All the blends wait for the weights, so those are decoded a group ahead. With AVX2 that gains nothing.
    static constexpr bool decodes_early = width != 8;

    RIGCOAT_DETAIL_INLINE void decode(std::size_t group) noexcept {
        weight_decoder decoder;
        simd::unrolled<Slots - 1>([&](auto k) RIGCOAT_DETAIL_LAMBDA {
            decoded_[k] = k == 0 ? decoder.first(stored_.at(k, group)) : decoder.next(stored_.at(k, group));
        });
        decoded_[Slots - 1] = decoder.last();
    }

    f32xn decoded_[Slots];
    const factor* entries_[Slots];
    const std::byte *positions_, *normals_;
    std::byte* posed_;
    planes stored_;
    std::size_t first_, last_group_;
};

/// Skins whole groups. A normal's square root and division would end a chain that is too long to overlap the
/// next group's. So four lanes leave them to a second loop, and wider vectors to the next group, which keeps
/// their stores evenly spread.
template <std::size_t Slots, normals_by Normals>
RIGCOAT_DETAIL_FLATTEN void skin_directly(const skin_job& job, const shared_slots& slots, planes stored,
                                          std::size_t first, std::size_t groups) noexcept {
    if (groups == 0) return;
    direct_groups<Slots, Normals> run(job, slots, stored, first, groups);
    [[maybe_unused]] std::byte* const normals = job.out.normals.data();
    if constexpr (Normals == normals_by::nothing) {
        for (std::size_t g = 0; g < groups; ++g) run.pose(g);
    } else if constexpr (width == 4) {
        constexpr std::size_t most = 32;
        vec3xn held[most];
        for (std::size_t start = 0; start < groups; start += most) {
            const std::size_t end = start + most < groups ? start + most : groups;
            for (std::size_t g = start; g < end; ++g) held[g - start] = run.pose(g);
            for (std::size_t g = start; g < end; ++g)
                simd::store_packed(normals + run.bytes_to(g), simd::unit(held[g - start]));
        }
    } else {
        vec3xn late{simd::splat<f32xn>(1.0F), {}, {}};  // a zero would take the slow way to unit length
        for (std::size_t g = 0, late_group = 0; g < groups; late_group = g++) {
            const f32xn scale = simd::unit_scale(late);
            const vec3xn turned = run.pose(g);
            simd::store_packed(normals + run.bytes_to(late_group), late * scale);
            late = turned;
        }
        simd::store_packed(normals + run.bytes_to(groups - 1), simd::unit(late));
    }
}

/// The loops for runs of one to four joints.
using direct_loops =
    std::array<void (*)(const skin_job&, const shared_slots&, planes, std::size_t, std::size_t), 4>;

template <normals_by Normals>
inline constexpr direct_loops direct_loops_for{skin_directly<1, Normals>, skin_directly<2, Normals>,
                                               skin_directly<3, Normals>, skin_directly<4, Normals>};
