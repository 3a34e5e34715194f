// The commonest work in one loop, with no blends in memory: tightly packed positions and normals, from runs
// of up to four joints. It multiplies and adds in the stages' order, so it gives their bits.

/// Which matrix turns the normals: none, the transform's or the one that follows it.
enum class normals_by : std::uint8_t { nothing, transform, own_matrix };

template <std::size_t Slots, normals_by Normals>
RIGCOAT_DETAIL_FLATTEN void skin_directly(const skin_job& job, const shared_slots& slots, planes stored,
                                          std::size_t first, std::size_t groups) noexcept {
    const std::byte *const positions = job.in.positions.data(), *const normals = job.in.normals.data();
    std::byte *const posed = job.out.positions.data(), *const posed_normals = job.out.normals.data();
    const factor* entries[Slots];
    simd::unrolled<Slots>([&](auto k) RIGCOAT_DETAIL_LAMBDA { entries[k] = slots.entries[k]; });
    // Normals are brought to unit length a group late, so that the square root and the division overlap other
    // work.
    vec3xn late{};
    std::size_t at = 12 * first, late_at = at;
    for (std::size_t g = 0; g < groups; ++g, late_at = at, at += 12 * width) {
        const f32xn scale = simd::unit_scale(dot(late, late));
        f32xn weights[Slots];
        weight_decoder decoder;
        simd::unrolled<Slots>([&](auto k) RIGCOAT_DETAIL_LAMBDA {
            weights[k] = k + 1 == Slots ? decoder.last()
                         : k == 0       ? decoder.first(stored.at(k, g))
                                        : decoder.next(stored.at(k, g));
        });
        const auto blend = [&](std::size_t c) RIGCOAT_DETAIL_LAMBDA {
            f32xn sum = Slots == 1 ? in_all_lanes(entries[0][c]) : in_all_lanes(entries[0][c]) * weights[0];
            simd::unrolled<Slots - 1>([&](auto k) RIGCOAT_DETAIL_LAMBDA {
                sum = simd::multiply_add(in_all_lanes(entries[k + 1][c]), weights[k + 1], sum);
            });
            return sum;
        };
        const auto row = [&](std::size_t c)
                             RIGCOAT_DETAIL_LAMBDA { return vec3xn{blend(c), blend(c + 1), blend(c + 2)}; };
        // Streams seldom stay in the nearest caches from one frame to the next.
        simd::unrolled<(12 * width + 63) / 64>([&](auto line) RIGCOAT_DETAIL_LAMBDA {
            const std::size_t ahead = at + 64 * line + 512;
            simd::prefetch(positions, ahead);
            simd::prefetch(posed, ahead);
            if constexpr (Normals != normals_by::nothing) {
                simd::prefetch(normals, ahead);
                simd::prefetch(posed_normals, ahead);
            }
        });
        const vec3xn p = simd::load_packed(positions + at);
        vec3xn n{};
        if constexpr (Normals == normals_by::transform) n = simd::load_packed(normals + at);
        f32xn moved[3], turned[3];
        simd::unrolled<3>([&](auto i) RIGCOAT_DETAIL_LAMBDA {
            const vec3xn a = row(3 * i);
            if constexpr (Normals == normals_by::transform) turned[i] = dot(a, n);
            moved[i] = dot(a, p, blend(translation_channel + i));
        });
        simd::store_packed(posed + at, {moved[0], moved[1], moved[2]});
        if constexpr (Normals == normals_by::own_matrix) {
            n = simd::load_packed(normals + at);
            simd::unrolled<3>(
                [&](auto i) RIGCOAT_DETAIL_LAMBDA { turned[i] = dot(row(transform_channels + 3 * i), n); });
        }
        if constexpr (Normals != normals_by::nothing) {
            simd::store_packed(posed_normals + late_at, late * scale);
            late = {turned[0], turned[1], turned[2]};
        }
    }
    if (Normals != normals_by::nothing && groups != 0)
        simd::store_packed(posed_normals + late_at, simd::unit(late));
}

/// The loops for runs of one to four joints.
using direct_loops =
    std::array<void (*)(const skin_job&, const shared_slots&, planes, std::size_t, std::size_t), 4>;

template <normals_by Normals>
inline constexpr direct_loops direct_loops_for{skin_directly<1, Normals>, skin_directly<2, Normals>,
                                               skin_directly<3, Normals>, skin_directly<4, Normals>};
