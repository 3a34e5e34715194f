// Vertices side by side, one in each lane of a wide vector. It is included after vectors.ipp, in the same
// namespace.

/// Calls `body` with 0 to N - 1 as constants, since g++ unrolls no loop at -O2.
template <std::size_t N, class Body>
RIGCOAT_DETAIL_INLINE void unrolled(Body&& body) noexcept {
    [&]<std::size_t... I>(std::index_sequence<I...>) RIGCOAT_DETAIL_LAMBDA {
        (body(std::integral_constant<std::size_t, I>{}), ...);
    }(std::make_index_sequence<N>{});
}

/// The wide vector whose lane i is `lane(i)`.
template <class V, class Lane>
RIGCOAT_DETAIL_INLINE V generate(Lane&& lane) noexcept {
    return as<V>(join_quads(0, [&](std::size_t i) RIGCOAT_DETAIL_LAMBDA {
        return as<f32x4>(vec<typename V::lane, 4>(lane(i), lane(i + 1), lane(i + 2), lane(i + 3)));
    }));
}

/// `more` plus the dot product.
RIGCOAT_DETAIL_INLINE f32xn dot(const vec3xn& a, const vec3xn& b, f32xn more) noexcept {
    return multiply_add(a.z, b.z, multiply_add(a.y, b.y, multiply_add(a.x, b.x, more)));
}

RIGCOAT_DETAIL_INLINE f32xn dot(const vec3xn& a, const vec3xn& b) noexcept {
    return multiply_add(a.z, b.z, multiply_add(a.y, b.y, a.x * b.x));
}

RIGCOAT_DETAIL_INLINE vec3xn cross(const vec3xn& a, const vec3xn& b) noexcept {
    return {multiply_subtract(a.z, b.y, a.y * b.z), multiply_subtract(a.x, b.z, a.z * b.x),
            multiply_subtract(a.y, b.x, a.x * b.y)};
}

RIGCOAT_DETAIL_INLINE vec3xn operator*(const vec3xn& a, f32xn b) noexcept {
    return {a.x * b, a.y * b, a.z * b};
}

RIGCOAT_DETAIL_INLINE vec3xn operator+(const vec3xn& a, const vec3xn& b) noexcept {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}

RIGCOAT_DETAIL_INLINE vec3xn operator-(const vec3xn& a, const vec3xn& b) noexcept {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}

RIGCOAT_DETAIL_INLINE vec3xn select(i32xn mask, const vec3xn& a, const vec3xn& b) noexcept {
    return {select(mask, a.x, b.x), select(mask, a.y, b.y), select(mask, a.z, b.z)};
}

/// A 3 x 3 matrix, by rows.
struct mat3xn {
    vec3xn x, y, z;
};

RIGCOAT_DETAIL_INLINE vec3xn operator*(const mat3xn& m, const vec3xn& v) noexcept {
    return {dot(m.x, v), dot(m.y, v), dot(m.z, v)};
}

RIGCOAT_DETAIL_INLINE mat3xn cofactors(const mat3xn& m) noexcept {
    return {cross(m.y, m.z), cross(m.z, m.x), cross(m.x, m.y)};
}

/// The square of the Frobenius norm.
RIGCOAT_DETAIL_INLINE f32xn squared_norm(const mat3xn& m) noexcept {
    return dot(m.x, m.x) + dot(m.y, m.y) + dot(m.z, m.z);
}

/// The transposed 3 x 3 part of `matrix(i)` in each lane i: its rows are the matrices' columns.
template <class Matrix>
RIGCOAT_DETAIL_INLINE mat3xn load_columns(Matrix&& matrix) noexcept {
    const auto column = [&](glm::length_t c) RIGCOAT_DETAIL_LAMBDA {
        const auto v = gather_transposed([&](std::size_t i) RIGCOAT_DETAIL_LAMBDA { return &matrix(i)[c]; });
        return vec3xn{v[0], v[1], v[2]};
    };
    return {column(0), column(1), column(2)};
}

/// Where a magnitude is above the limit. On bits, so that NaN is above any under any compiler flags.
RIGCOAT_DETAIL_INLINE i32xn above(f32xn v, float limit) noexcept {
    return (as<i32xn>(v) & INT32_MAX) > std::bit_cast<std::int32_t>(limit);
}

/// `a` where the mask is set, else 0.
RIGCOAT_DETAIL_INLINE f32xn masked(i32xn mask, f32xn a) noexcept {
    return as<f32xn>(as<i32xn>(a) & mask);
}

RIGCOAT_DETAIL_INLINE f32xn negated_where(i32xn mask, f32xn a) noexcept {
    return as<f32xn>(as<i32xn>(a) ^ (mask & INT32_MIN));
}

/// `a`, negated where `b` has its sign bit.
RIGCOAT_DETAIL_INLINE f32xn with_sign(f32xn a, f32xn b) noexcept {
    return negated_where(as<i32xn>(b), a);
}

/// What takes a vector to unit length. Spec: SKIN-6.
RIGCOAT_DETAIL_INLINE f32xn unit_scale(const vec3xn& v) noexcept {
    const f32xn one = splat<f32xn>(1.0F);
    f32xn squared = dot(v, v), lift = one;
    if (const i32xn faint = ~(squared >= faint_squared_length); any(faint)) [[unlikely]] {
        lift = select(faint, splat<f32xn>(faint_lift), one);
        const vec3xn lifted = v * lift;
        squared = select(faint, dot(lifted, lifted), squared);
        const i32xn usable = squared >= faint_squared_length;
        lift = masked(usable, lift);
        squared = select(usable, squared, one);
    }
    return lift / sqrt(squared);
}

RIGCOAT_DETAIL_INLINE vec3xn unit(const vec3xn& v) noexcept {
    return v * unit_scale(v);
}

/// 2^-x for x from 0 to 50, to 8 parts in 100,000.
RIGCOAT_DETAIL_INLINE f32xn exp2_negated(f32xn x) noexcept {
    const auto whole = convert<i32xn>(x);
    const f32xn f = x - convert<f32xn>(whole);
    const f32xn power = 0.9999253F + f * (-0.6910211F + f * (0.2300708F + f * -0.0390123F));
    return as<f32xn>(as<i32xn>(power) - (whole << 23));
}

/// x^(-1/3) for a positive x: a guess from its bits, within 4%, and then Newton's method.
RIGCOAT_DETAIL_INLINE f32xn inverse_cube_root(f32xn x) noexcept {
    const auto third = convert<i32xn>(convert<f32xn>(as<i32xn>(x)) * (1.0F / 3));
    auto y = as<f32xn>(0x54A23000 - third);
    unrolled<3>([&](auto) RIGCOAT_DETAIL_LAMBDA { y += y * (1.0F - (x * y) * (y * y)) * (1.0F / 3); });
    return y;
}

/// The first 8 bytes of each lane's element, as two words.
RIGCOAT_DETAIL_INLINE std::array<f32xn, 2> load_pairs(const std::byte* first, std::size_t stride) noexcept {
    const auto two = [&](std::size_t i) RIGCOAT_DETAIL_LAMBDA {
        return load_halves(first + i * stride, first + (i + 1) * stride);
    };
    const f32xn low = join_quads(0, two), high = join_quads(2, two);
    return {shuffle_quads<0, 2, 4, 6>(low, high), shuffle_quads<1, 3, 5, 7>(low, high)};
}

RIGCOAT_DETAIL_INLINE vec3xn load_vec3(const std::byte* first, std::size_t stride) noexcept {
    if (stride == 12) [[likely]]
        return load_packed(first);
    const auto xyyz = [&](std::size_t i) RIGCOAT_DETAIL_LAMBDA { return load_xyz(first + i * stride); };
    f32xn x = join_quads(0, xyyz), y = join_quads(1, xyyz), y_again = join_quads(2, xyyz),
          z = join_quads(3, xyyz);
    transpose_quads(x, y, y_again, z);
    return {x, y, z};
}

RIGCOAT_DETAIL_INLINE void store_vec3(std::byte* first, std::size_t stride, const vec3xn& v) noexcept {
    if (stride == 12) [[likely]]
        return store_packed(first, v);
    scatter_transposed({v.x, v.y, v.y, v.z}, [&](std::size_t i, f32x4 xyyz) RIGCOAT_DETAIL_LAMBDA {
        store_xyz(first + i * stride, xyyz);
    });
}
