// One level's vector types. It is included inside a namespace `simd`, once RIGCOAT_DETAIL_WIDTH is 4, 8 or 16
// and RIGCOAT_DETAIL_FUSES says whether the level has FMA. No vector goes by value to a function outside the
// level, which would pass it differently.

/// Lanes in the widest vector, which is made of quads: groups of four lanes.
inline constexpr std::size_t width = RIGCOAT_DETAIL_WIDTH;

/// The register `type` for N lanes of T, and `all`, `load` and `store` for it. With four lanes, also `of`.
template <class T, std::size_t N>
struct registers;

/// Lanes of float, std::int32_t or std::uint32_t. Operators work lane by lane, between vectors or with a
/// number. A comparison gives a signed mask, with all bits set where it holds.
template <class T, std::size_t N>
struct vec {
    using lane = T;
    static constexpr std::size_t size = N;
    mutable typename registers<T, N>::type raw;  ///< g++ 12 leaves a wholly const aggregate in memory

    vec() = default;
    RIGCOAT_DETAIL_INLINE vec(typename registers<T, N>::type bits) noexcept : raw(bits) {}
    RIGCOAT_DETAIL_INLINE vec(T a, T b, T c, T d) noexcept : raw(registers<T, N>::of(a, b, c, d)) {}

    RIGCOAT_DETAIL_INLINE T operator[](std::size_t i) const noexcept {
        T all[N];
        registers<T, N>::store(all, raw);
        return all[i];
    }
};

using f32x4 = vec<float, 4>;
using i32x4 = vec<std::int32_t, 4>;
using u32x4 = vec<std::uint32_t, 4>;
using f32xn = vec<float, width>;
using i32xn = vec<std::int32_t, width>;
using u32xn = vec<std::uint32_t, width>;

/// The same value. Where flags allow g++ or clang to reorder sums, it stops them: they would choose
/// differently in different loops, and equal vertices would part.
template <class V>
RIGCOAT_DETAIL_INLINE V as_written(V v) noexcept {
#if defined(__GNUC__) && (defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__))
#if RIGCOAT_DETAIL_X86
    __asm__("" : "+v"(v.raw));
#elif RIGCOAT_DETAIL_NEON
    __asm__("" : "+w"(v.raw));
#else
    __asm__("" : "+m"(v.raw));
#endif
#endif
    return v;
}

// Each of these files gives the same operations:
//
//     + - * == < lesser greater     on any lanes
//     / <= sqrt multiply_add multiply_subtract select     on floats
//     & | ^ << >>                   on integers, shifting by one count
//     as<V>(v)                      the same bits
//     convert<V>(v)                 between signed integers and floats, as `static_cast` would
//     any(mask)
//     shuffle_quads<I, J, K, L>(a, b)     in each quad, two lanes of a (0 to 3) and then two of b (4 to 7)
//     permute_quads<I, J, K, L>(v)        in each quad, four lanes of v
//     load_halves(p, q), store_halves(p, q, v)     the two halves of a quad; the upper is stored first
//     greater_bytes(a, b)           on a quad's unsigned bytes
//     widen(values)                 a 16-bit value for each lane
//     small_product(a, b)           of integers from 0 to 2^15 - 1
//     look_up(table, i)             table[i & 7], for more than four lanes
//     prefetch(p)                   a hint that the cache line will soon be used
#if RIGCOAT_DETAIL_X86
#define RIGCOAT_DETAIL_LANES 4
#include "x86.ipp"
#if RIGCOAT_DETAIL_WIDTH != 4
#define RIGCOAT_DETAIL_LANES RIGCOAT_DETAIL_WIDTH
#include "x86.ipp"  // NOLINT(readability-duplicate-include)
#endif
#elif RIGCOAT_DETAIL_NEON
#include "neon.ipp"
#else
#include "portable.ipp"
#endif

template <class V>
RIGCOAT_DETAIL_INLINE V splat(typename V::lane x) noexcept {
    return registers<typename V::lane, V::size>::all(x);
}

/// A vector or a number, from bytes that need no alignment.
template <class V>
RIGCOAT_DETAIL_INLINE V load(const void* from) noexcept {
    if constexpr (std::is_class_v<V>) {
        return registers<typename V::lane, V::size>::load(from);
    } else {
        V number;
        std::memcpy(&number, from, sizeof number);
        return number;
    }
}

template <class T, std::size_t N>
RIGCOAT_DETAIL_INLINE void store(void* to, vec<T, N> v) noexcept {
    registers<T, N>::store(to, v.raw);
}

template <class T, std::size_t N>
RIGCOAT_DETAIL_INLINE auto operator>(vec<T, N> a, vec<T, N> b) noexcept {
    return b < a;
}

template <class T, std::size_t N>
RIGCOAT_DETAIL_INLINE vec<T, N> operator~(vec<T, N> a) noexcept {
    return a ^ splat<vec<T, N>>(static_cast<T>(-1));
}

template <std::integral T, std::size_t N>
RIGCOAT_DETAIL_INLINE auto operator<=(vec<T, N> a, vec<T, N> b) noexcept {
    return ~(b < a);
}

template <class T, std::size_t N>
RIGCOAT_DETAIL_INLINE auto operator>=(vec<T, N> a, vec<T, N> b) noexcept {
    return b <= a;
}

template <class T, std::size_t N>
RIGCOAT_DETAIL_INLINE auto operator!=(vec<T, N> a, vec<T, N> b) noexcept {
    return ~(a == b);
}

template <class T, std::size_t N>
RIGCOAT_DETAIL_INLINE vec<T, N> operator-(vec<T, N> a) noexcept {
    return splat<vec<T, N>>(-T{0}) - a;
}

// Operators cannot be template arguments, so a macro writes each one's forms with a number.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define RIGCOAT_DETAIL_WITH_NUMBERS(op)                                                       \
    template <class T, std::size_t N>                                                         \
    RIGCOAT_DETAIL_INLINE auto operator op(vec<T, N> a, std::type_identity_t<T> b) noexcept { \
        return a op vec<T, N>(registers<T, N>::all(b));                                       \
    }                                                                                         \
    template <class T, std::size_t N>                                                         \
    RIGCOAT_DETAIL_INLINE auto operator op(std::type_identity_t<T> a, vec<T, N> b) noexcept { \
        return vec<T, N>(registers<T, N>::all(a)) op b;                                       \
    }
#define RIGCOAT_DETAIL_ARITHMETIC(op)                                           \
    RIGCOAT_DETAIL_WITH_NUMBERS(op)                                             \
    template <class T, std::size_t N, class Other>                              \
    RIGCOAT_DETAIL_INLINE void operator op##=(vec<T, N>& a, Other b) noexcept { \
        a = a op b;                                                             \
    }
// NOLINTEND(bugprone-macro-parentheses)
RIGCOAT_DETAIL_ARITHMETIC(+)
RIGCOAT_DETAIL_ARITHMETIC(-)
RIGCOAT_DETAIL_ARITHMETIC(*)
RIGCOAT_DETAIL_ARITHMETIC(/)
RIGCOAT_DETAIL_ARITHMETIC(&)
RIGCOAT_DETAIL_ARITHMETIC(|)
RIGCOAT_DETAIL_ARITHMETIC(^)
RIGCOAT_DETAIL_WITH_NUMBERS(==)
RIGCOAT_DETAIL_WITH_NUMBERS(!=)
RIGCOAT_DETAIL_WITH_NUMBERS(<)
RIGCOAT_DETAIL_WITH_NUMBERS(<=)
RIGCOAT_DETAIL_WITH_NUMBERS(>)
RIGCOAT_DETAIL_WITH_NUMBERS(>=)
#undef RIGCOAT_DETAIL_ARITHMETIC
#undef RIGCOAT_DETAIL_WITH_NUMBERS

/// `a` where the mask is set, else `b`.
template <std::integral T, std::size_t N>
RIGCOAT_DETAIL_INLINE vec<T, N> select(vec<std::int32_t, N> mask, vec<T, N> a, vec<T, N> b) noexcept {
    return as<vec<T, N>>(select(mask, as<vec<float, N>>(a), as<vec<float, N>>(b)));
}

/// Three floats as (x, y, y, z), which takes no shuffle and suits `store_xyz`.
RIGCOAT_DETAIL_INLINE f32x4 load_xyz(const std::byte* from) noexcept {
    return load_halves(from, from + 4);
}

/// Writes (x, y, anything, z) as three floats. The two stores overlap, which takes no shuffle.
RIGCOAT_DETAIL_INLINE void store_xyz(std::byte* to, f32x4 v) noexcept {
    store_halves(to, to + 4, v);
}

/// One lane of each quad in all four.
template <int Lane, class V>
RIGCOAT_DETAIL_INLINE V spread(V v) noexcept {
    return permute_quads<Lane, Lane, Lane, Lane>(v);
}

/// Transposes each quad of the four vectors as a 4 x 4 matrix.
template <class V>
RIGCOAT_DETAIL_INLINE void transpose_quads(V& a, V& b, V& c, V& d) noexcept {
    const V ab_even = shuffle_quads<0, 2, 4, 6>(a, b), ab_odd = shuffle_quads<1, 3, 5, 7>(a, b);
    const V cd_even = shuffle_quads<0, 2, 4, 6>(c, d), cd_odd = shuffle_quads<1, 3, 5, 7>(c, d);
    a = shuffle_quads<0, 2, 4, 6>(ab_even, cd_even);
    b = shuffle_quads<0, 2, 4, 6>(ab_odd, cd_odd);
    c = shuffle_quads<1, 3, 5, 7>(ab_even, cd_even);
    d = shuffle_quads<1, 3, 5, 7>(ab_odd, cd_odd);
}

/// The wide vector whose quads are `quad(i)`, `quad(i + 4)` and so on.
template <class Quad>
RIGCOAT_DETAIL_INLINE f32xn join_quads(std::size_t i, Quad&& quad) noexcept {
#if RIGCOAT_DETAIL_WIDTH == 4
    return quad(i);
#elif RIGCOAT_DETAIL_WIDTH == 8
    return _mm256_insertf128_ps(_mm256_castps128_ps256(quad(i).raw), quad(i + 4).raw, 1);
#else
    const __m512 half = _mm512_insertf32x4(_mm512_castps128_ps512(quad(i).raw), quad(i + 4).raw, 1);
    return _mm512_insertf32x4(_mm512_insertf32x4(half, quad(i + 8).raw, 2), quad(i + 12).raw, 3);
#endif
}

/// The reverse: calls `put(i, quad)`, `put(i + 4, quad)` and so on.
template <class Put>
RIGCOAT_DETAIL_INLINE void split_quads(std::size_t i, f32xn v, Put&& put) noexcept {
#if RIGCOAT_DETAIL_WIDTH == 4
    put(i, v);
#elif RIGCOAT_DETAIL_WIDTH == 8
    put(i, f32x4(_mm256_castps256_ps128(v.raw)));
    put(i + 4, f32x4(_mm256_extractf128_ps(v.raw, 1)));
#else
    put(i, f32x4(_mm512_castps512_ps128(v.raw)));
    put(i + 4, f32x4(_mm512_extractf32x4_ps(v.raw, 1)));
    put(i + 8, f32x4(_mm512_extractf32x4_ps(v.raw, 2)));
    put(i + 12, f32x4(_mm512_extractf32x4_ps(v.raw, 3)));
#endif
}

/// The four floats at `address(i)` for each lane i, as one wide vector for each of the four.
template <class Address>
RIGCOAT_DETAIL_INLINE std::array<f32xn, 4> gather_transposed(Address&& address) noexcept {
    const auto quad = [&](std::size_t i) RIGCOAT_DETAIL_LAMBDA { return load<f32x4>(address(i)); };
    f32xn a = join_quads(0, quad), b = join_quads(1, quad), c = join_quads(2, quad), d = join_quads(3, quad);
    transpose_quads(a, b, c, d);
    return {a, b, c, d};
}

/// The reverse: calls `put(i, quad)` with each lane's four floats.
template <class Put>
RIGCOAT_DETAIL_INLINE void scatter_transposed(const std::array<f32xn, 4>& v, Put&& put) noexcept {
    f32xn a = v[0], b = v[1], c = v[2], d = v[3];
    transpose_quads(a, b, c, d);
    split_quads(0, a, put);
    split_quads(1, b, put);
    split_quads(2, c, put);
    split_quads(3, d, put);
}

struct vec3xn {
    f32xn x, y, z;
};

// `load_packed` and `store_packed` move a vec3 for each lane, from and to floats that touch.
#if RIGCOAT_DETAIL_WIDTH == 16
/// Lane i of the result is float `place(i)` of the 48 in a, b and c.
template <class Place>
RIGCOAT_DETAIL_INLINE f32xn pick_of_three(f32xn a, f32xn b, f32xn c, Place /*place*/) noexcept {
    static constexpr auto steps = Place::steps();
    return _mm512_permutex2var_ps(_mm512_permutex2var_ps(a.raw, load<i32xn>(&steps[0]).raw, b.raw),
                                  load<i32xn>(&steps[16]).raw, c.raw);
}

/// The two permutations that give component `Part` of packed floats, or the packed floats from 16 * `Part`.
template <int Part, bool Packs>
struct three_way_place {
    static constexpr std::array<std::int32_t, 32> steps() noexcept {
        std::array<std::int32_t, 32> both{};
        for (std::size_t lane = 0; lane < 16; ++lane) {
            const int i = static_cast<int>(lane), packed = 16 * Part + i;
            const int place = Packs ? packed % 3 * 16 + packed / 3 : 3 * i + Part;
            both[lane] = place % 32;
            both[16 + lane] = place < 32 ? i : place - 16;
        }
        return both;
    }
};

RIGCOAT_DETAIL_INLINE vec3xn load_packed(const std::byte* first) noexcept {
    const f32xn a = load<f32xn>(first), b = load<f32xn>(first + 64), c = load<f32xn>(first + 128);
    return {pick_of_three(a, b, c, three_way_place<0, false>{}),
            pick_of_three(a, b, c, three_way_place<1, false>{}),
            pick_of_three(a, b, c, three_way_place<2, false>{})};
}

RIGCOAT_DETAIL_INLINE void store_packed(std::byte* first, const vec3xn& v) noexcept {
    store(first, pick_of_three(v.x, v.y, v.z, three_way_place<0, true>{}));
    store(first + 64, pick_of_three(v.x, v.y, v.z, three_way_place<1, true>{}));
    store(first + 128, pick_of_three(v.x, v.y, v.z, three_way_place<2, true>{}));
}
#elif RIGCOAT_DETAIL_NEON
RIGCOAT_DETAIL_INLINE vec3xn load_packed(const std::byte* first) noexcept {
    const float32x4x3_t v = vld3q_f32(reinterpret_cast<const float*>(first));
    return {v.val[0], v.val[1], v.val[2]};
}

RIGCOAT_DETAIL_INLINE void store_packed(std::byte* first, const vec3xn& v) noexcept {
    const float32x4x3_t three{{v.x.raw, v.y.raw, v.z.raw}};
    vst3q_f32(reinterpret_cast<float*>(first), three);
}
#else
// Four vertices are three quads: xyzx yzxy zxyz.
RIGCOAT_DETAIL_INLINE vec3xn load_packed(const std::byte* first) noexcept {
    const auto quads = [first](std::size_t offset) RIGCOAT_DETAIL_LAMBDA {
        return join_quads(
            0, [&](std::size_t i) RIGCOAT_DETAIL_LAMBDA { return load<f32x4>(first + 12 * i + offset); });
    };
    if constexpr (width == 4) {
        // A quad that starts at one vertex's component ends at the next one's.
        return {shuffle_quads<0, 3, 4, 7>(quads(0), quads(24)),
                shuffle_quads<0, 3, 4, 7>(quads(4), quads(28)),
                shuffle_quads<0, 3, 4, 7>(quads(8), quads(32))};
    } else {
        const f32xn a = quads(0), b = quads(16), c = quads(32);
        const f32xn yzyz = shuffle_quads<1, 2, 4, 5>(a, b), xyxy = shuffle_quads<2, 3, 5, 6>(b, c);
        return {shuffle_quads<0, 3, 4, 6>(a, xyxy), shuffle_quads<0, 2, 5, 7>(yzyz, xyxy),
                shuffle_quads<1, 3, 4, 7>(yzyz, c)};
    }
}

RIGCOAT_DETAIL_INLINE void store_packed(std::byte* first, const vec3xn& v) noexcept {
    const auto quads = [first](std::size_t offset, f32xn floats) RIGCOAT_DETAIL_LAMBDA {
        split_quads(0, floats, [&](std::size_t i, f32x4 quad) RIGCOAT_DETAIL_LAMBDA {
            store(first + 12 * i + offset, quad);
        });
    };
    const f32xn xxyy = shuffle_quads<0, 2, 4, 6>(v.x, v.y), yyzz = shuffle_quads<1, 3, 5, 7>(v.y, v.z);
    const f32xn zzxx = shuffle_quads<0, 2, 5, 7>(v.z, v.x);
    quads(0, shuffle_quads<0, 2, 4, 6>(xxyy, zzxx));
    quads(16, shuffle_quads<0, 2, 5, 7>(yyzz, xxyy));
    quads(32, shuffle_quads<1, 3, 5, 7>(zzxx, yyzz));
}
#endif

/// Ends a level's work. SSE code that follows is slow while the registers' upper halves are in use.
RIGCOAT_DETAIL_INLINE void leave_level() noexcept {
#if RIGCOAT_DETAIL_WIDTH != 4
    _mm256_zeroupper();
#endif
}

#undef RIGCOAT_DETAIL_FUSES
#undef RIGCOAT_DETAIL_WIDTH
