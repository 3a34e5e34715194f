// From blends to vertices. Each loop writes whole groups, in order, so a group may run on over vertices that
// a later one writes again.

struct blended_group {
    const f32xn* blend;
    std::size_t first;  ///< vertex
};

RIGCOAT_DETAIL_INLINE mat3xn matrix_at(const f32xn* c) noexcept {
    return {{c[0], c[1], c[2]}, {c[3], c[4], c[5]}, {c[6], c[7], c[8]}};
}

/// Spec: SKIN-2.
RIGCOAT_DETAIL_INLINE vec3xn transformed(const f32xn* blend, const vec3xn& p) noexcept {
    const mat3xn a = matrix_at(blend);
    const f32xn* const t = blend + translation_channel;
    return {dot(a.x, p, t[0]), dot(a.y, p, t[1]), dot(a.z, p, t[2])};
}

RIGCOAT_DETAIL_FLATTEN inline void write_positions(const skin_job& job,
                                                   std::span<const blended_group> groups) noexcept {
    // Copies, so that no store can seem to change them.
    const auto in = job.in.positions;
    const auto out = job.out.positions;
    for (const auto [blend, first] : groups)
        simd::store_vec3(out.data(first), out.stride(),
                         transformed(blend, simd::load_vec3(in.data(first), in.stride())));
}

/// Turns normals by the matrix at `channel`, or by its inverse transpose. Spec: SKIN-3, SKIN-4, SKIN-6.
RIGCOAT_DETAIL_FLATTEN inline void write_normals(const skin_job& job, std::span<const blended_group> groups,
                                                 std::size_t channel, bool inverse_transpose) noexcept {
    const auto in = job.in.normals;
    const auto out = job.out.normals;
    // The second loop keeps the square root and the division off the end of the first one's chain.
    struct {
        vec3xn v;
        f32xn squared;
    } turned[stage_groups];
    for (std::size_t g = 0; g < groups.size(); ++g) {
        const mat3xn a = matrix_at(groups[g].blend + channel);
        const vec3xn n = simd::load_vec3(in.data(groups[g].first), in.stride());
        vec3xn v;
        if (inverse_transpose) {
            const mat3xn c = cofactors(a);
            const i32xn mirrored = dot(a.x, c.x) < 0.0F;
            v = c * vec3xn{simd::negated_where(mirrored, n.x), simd::negated_where(mirrored, n.y),
                           simd::negated_where(mirrored, n.z)};
        } else {
            v = a * n;
        }
        turned[g].v.x = v.x;
        turned[g].v.y = v.y;
        turned[g].v.z = v.z;
        turned[g].squared = simd::unit_scale(v);
    }
    for (std::size_t g = 0; g < groups.size(); ++g)
        simd::store_vec3(out.data(groups[g].first), out.stride(), turned[g].v * turned[g].squared);
}

/// Spec: SKIN-5, SKIN-6.
RIGCOAT_DETAIL_FLATTEN inline void write_tangents(const skin_job& job, std::span<const blended_group> groups,
                                                  std::size_t channel) noexcept {
    const auto in = job.in.tangents;
    const auto out = job.out.tangents;
    for (const blended_group group : groups) {
        const mat3xn a = matrix_at(group.blend + channel);
        const auto t = simd::gather_transposed(
            [&](std::size_t i) RIGCOAT_DETAIL_LAMBDA { return in.data(group.first + i); });
        const vec3xn v = simd::unit(a * vec3xn{t[0], t[1], t[2]});
        simd::scatter_transposed({v.x, v.y, v.z, simd::negated_where(dot(a.x, cross(a.y, a.z)) < 0.0F, t[3])},
                                 [&](std::size_t i, f32x4 tangent) RIGCOAT_DETAIL_LAMBDA {
                                     simd::store(out.data(group.first + i), tangent);
                                 });
    }
}

/// Tightly packed room for one group of a stream, for a group that may not run on past its vertices.
template <class T>
class group_copy {
public:
    /// The room is zeros, and then holds `count` elements from `first` if the stream is `used`.
    group_copy(strided<const T> all, std::size_t first, std::size_t count, bool used) noexcept
        : used_(used), bytes_() {
        for (std::size_t i = 0; used && i < count; ++i)
            std::memcpy(&bytes_[i * size], all.data(first + i), size);
    }

    [[nodiscard]] strided<T> view() noexcept { return {bytes_.data(), used_ ? width : 0, size}; }

    void copy_to(strided<T> all, std::size_t first, std::size_t count) const noexcept {
        for (std::size_t i = 0; used_ && i < count; ++i)
            std::memcpy(all.data(first + i), &bytes_[i * size], size);
    }

private:
    static constexpr std::size_t size = stored_size<T>;
    bool used_;
    std::array<std::byte, width * size> bytes_;
};
