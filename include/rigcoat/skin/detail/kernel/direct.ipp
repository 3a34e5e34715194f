// The commonest work, with no blends in memory: tightly packed positions and normals, from runs
// of up to four joints. It multiplies and adds in the stages' order, so it gives their bits.

/// Which matrix turns the normals: none, the transform's or the one that follows it.
enum class normals_by : std::uint8_t { nothing, transform, own_matrix };

struct posed_group {
    f32xn position[3], normal[3];
};

/// Poses one of the groups that start at `positions` and `normals`, and leaves its normals at any length.
template <std::size_t Slots, normals_by Normals>
RIGCOAT_DETAIL_INLINE void pose_group(posed_group& out, const std::byte* positions, const std::byte* normals,
                                      const factor* const* entries, planes stored,
                                      std::size_t group) noexcept {
    f32xn weights[Slots];
    weight_decoder decoder;
    simd::unrolled<Slots - 1>([&](auto k) RIGCOAT_DETAIL_LAMBDA {
        weights[k] = k == 0 ? decoder.first(stored.at(k, group)) : decoder.next(stored.at(k, group));
    });
    weights[Slots - 1] = decoder.last();
    const auto blend = [&](std::size_t c) RIGCOAT_DETAIL_LAMBDA {
        f32xn sum = Slots == 1 ? in_all_lanes(entries[0][c]) : in_all_lanes(entries[0][c]) * weights[0];
        simd::unrolled<Slots - 1>([&](auto k) RIGCOAT_DETAIL_LAMBDA {
            sum = simd::multiply_add(in_all_lanes(entries[k + 1][c]), weights[k + 1], sum);
        });
        return sum;
    };
    const auto row = [&](std::size_t c)
                         RIGCOAT_DETAIL_LAMBDA { return vec3xn{blend(c), blend(c + 1), blend(c + 2)}; };
    const vec3xn p = simd::load_packed(positions + 12 * width * group);
    vec3xn n{};
    if constexpr (Normals == normals_by::transform) n = simd::load_packed(normals + 12 * width * group);
    simd::unrolled<3>([&](auto i) RIGCOAT_DETAIL_LAMBDA {
        const vec3xn a = row(3 * i);
        if constexpr (Normals == normals_by::transform) out.normal[i] = dot(a, n);
        out.position[i] = dot(a, p, blend(translation_channel + i));
    });
    if constexpr (Normals == normals_by::own_matrix) {
        n = simd::load_packed(normals + 12 * width * group);
        simd::unrolled<3>(
            [&](auto i) RIGCOAT_DETAIL_LAMBDA { out.normal[i] = dot(row(transform_channels + 3 * i), n); });
    }
}

/// Skins whole groups from the vertex `first`.
template <std::size_t Slots, normals_by Normals>
RIGCOAT_DETAIL_FLATTEN void skin_directly(const skin_job& job, const shared_slots& slots, planes stored,
                                          std::size_t first, std::size_t groups) noexcept {
    constexpr bool has_normals = Normals != normals_by::nothing;
    const std::byte *const positions = job.in.positions.data() + 12 * first, *const normals =
                                                                                 has_normals
                                                                                     ? job.in.normals.data() +
                                                                                           12 * first
                                                                                     : nullptr;
    std::byte *const posed = job.out.positions.data() + 12 * first, *const posed_normals =
                                                                        has_normals ? job.out.normals.data() +
                                                                                          12 * first
                                                                                    : nullptr;
    const factor* entries[Slots];
    simd::unrolled<Slots>([&](auto k) RIGCOAT_DETAIL_LAMBDA { entries[k] = slots.entries[k]; });
    const auto write = [&](const posed_group& from, std::size_t g) RIGCOAT_DETAIL_LAMBDA {
        simd::store_packed(posed + 12 * width * g, {from.position[0], from.position[1], from.position[2]});
        if constexpr (has_normals)
            simd::store_packed(posed_normals + 12 * width * g,
                               simd::unit({from.normal[0], from.normal[1], from.normal[2]}));
    };
    if constexpr (has_normals) {
        // In one loop, the square root and the division would end a chain too long to overlap the next
        // group's.
        constexpr std::size_t most = 128 / width;
        posed_group held[most];
        for (std::size_t start = 0; start < groups; start += most) {
            const std::size_t end = start + most < groups ? start + most : groups;
            for (std::size_t g = start; g < end; ++g)
                pose_group<Slots, Normals>(held[g - start], positions, normals, entries, stored, g);
            for (std::size_t g = start; g < end; ++g) write(held[g - start], g);
        }
    } else {
        for (std::size_t g = 0; g < groups; ++g) {
            posed_group only;
            pose_group<Slots, Normals>(only, positions, normals, entries, stored, g);
            write(only, g);
        }
    }
}

/// The loops for runs of one to four joints.
using direct_loops =
    std::array<void (*)(const skin_job&, const shared_slots&, planes, std::size_t, std::size_t), 4>;

template <normals_by Normals>
inline constexpr direct_loops direct_loops_for{skin_directly<1, Normals>, skin_directly<2, Normals>,
                                               skin_directly<3, Normals>, skin_directly<4, Normals>};
