// The operations of vectors.ipp in plain C++. Lanes are spelt out, since in a loop they would stay in memory.

template <class T>
struct registers<T, 4> {
    struct type {
        T a, b, c, d;
    };
    RIGCOAT_DETAIL_INLINE static type all(T x) noexcept { return {x, x, x, x}; }
    RIGCOAT_DETAIL_INLINE static type load(const void* from) noexcept {
        type v;
        std::memcpy(&v, from, sizeof v);
        return v;
    }
    RIGCOAT_DETAIL_INLINE static void store(void* to, type v) noexcept { std::memcpy(to, &v, sizeof v); }
    RIGCOAT_DETAIL_INLINE static type of(T a, T b, T c, T d) noexcept { return {a, b, c, d}; }
};

template <class V, class T>
RIGCOAT_DETAIL_INLINE V as(vec<T, 4> v) noexcept {
    return std::bit_cast<V>(v);
}

template <class V, class T>
RIGCOAT_DETAIL_INLINE V convert(vec<T, 4> v) noexcept {
    using lane = typename V::lane;
    return {static_cast<lane>(v.raw.a), static_cast<lane>(v.raw.b), static_cast<lane>(v.raw.c),
            static_cast<lane>(v.raw.d)};
}

/// A product that g++ cannot see. It would fuse it into a sum in some lanes and not in others, and equal
/// vertices would part.
template <class T>
RIGCOAT_DETAIL_INLINE T unfused(T product) noexcept {
#if defined(__GNUC__) && defined(__FP_FAST_FMAF)
    __asm__("" : "+m"(product));
#endif
    return product;
}

/// Integers wrap, as they do in registers.
template <class T>
using wrapping = std::conditional_t<std::is_same_v<T, float>, float, std::uint32_t>;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define RIGCOAT_DETAIL_BINARY(Out, name, In, expression)                                                     \
    template <class T>                                                                                       \
    RIGCOAT_DETAIL_INLINE vec<Out, 4> name(vec<T, 4> v, vec<T, 4> w) noexcept {                              \
        const auto one = [](T p, T q) RIGCOAT_DETAIL_LAMBDA {                                                \
            const auto x = static_cast<In>(p), y = static_cast<In>(q);                                       \
            return static_cast<Out>(expression);                                                             \
        };                                                                                                   \
        return {one(v.raw.a, w.raw.a), one(v.raw.b, w.raw.b), one(v.raw.c, w.raw.c), one(v.raw.d, w.raw.d)}; \
    }
// NOLINTEND(bugprone-macro-parentheses)
RIGCOAT_DETAIL_BINARY(T, operator+, wrapping<T>, x + y)
RIGCOAT_DETAIL_BINARY(T, operator-, wrapping<T>, x - y)
RIGCOAT_DETAIL_BINARY(T, operator*, wrapping<T>, unfused(x* y))
RIGCOAT_DETAIL_BINARY(T, small_product, T, (x * y))
RIGCOAT_DETAIL_BINARY(T, operator/, T, x / y)
RIGCOAT_DETAIL_BINARY(T, operator&, T, (x & y))
RIGCOAT_DETAIL_BINARY(T, operator|, T, x | y)
RIGCOAT_DETAIL_BINARY(T, operator^, T, x ^ y)
RIGCOAT_DETAIL_BINARY(T, shifted_left, T, x << y)
RIGCOAT_DETAIL_BINARY(T, shifted_right, T, x >> y)
RIGCOAT_DETAIL_BINARY(T, lesser, T, x < y ? x : y)
RIGCOAT_DETAIL_BINARY(T, greater, T, x > y ? x : y)
RIGCOAT_DETAIL_BINARY(std::int32_t, operator==, T, x == y ? -1 : 0)
RIGCOAT_DETAIL_BINARY(std::int32_t, operator<, T, x < y ? -1 : 0)
RIGCOAT_DETAIL_BINARY(std::int32_t, at_most, T, x <= y ? -1 : 0)
#undef RIGCOAT_DETAIL_BINARY

RIGCOAT_DETAIL_INLINE i32x4 operator<=(f32x4 a, f32x4 b) noexcept {
    return at_most(a, b);
}

template <std::integral T>
RIGCOAT_DETAIL_INLINE vec<T, 4> operator<<(vec<T, 4> v, std::integral auto count) noexcept {
    return shifted_left<T>(v, registers<T, 4>::all(static_cast<T>(count)));
}

template <std::integral T>
RIGCOAT_DETAIL_INLINE vec<T, 4> operator>>(vec<T, 4> v, std::integral auto count) noexcept {
    return shifted_right<T>(v, registers<T, 4>::all(static_cast<T>(count)));
}

RIGCOAT_DETAIL_INLINE u32x4 greater_bytes(u32x4 v, u32x4 w) noexcept {
    auto most = std::bit_cast<std::array<std::uint8_t, 16>>(v);
    const auto other = std::bit_cast<std::array<std::uint8_t, 16>>(w);
    for (std::size_t i = 0; i < 16; ++i) most[i] = most[i] > other[i] ? most[i] : other[i];
    return std::bit_cast<u32x4>(most);
}

RIGCOAT_DETAIL_INLINE f32x4 sqrt(f32x4 v) noexcept {
    return {std::sqrt(v.raw.a), std::sqrt(v.raw.b), std::sqrt(v.raw.c), std::sqrt(v.raw.d)};
}

RIGCOAT_DETAIL_INLINE f32x4 multiply_add(f32x4 a, f32x4 b, f32x4 c) noexcept {
    return as_written(c + as_written(a * b));
}

RIGCOAT_DETAIL_INLINE f32x4 multiply_subtract(f32x4 a, f32x4 b, f32x4 c) noexcept {
    return c - a * b;
}

template <int I, class T>
RIGCOAT_DETAIL_INLINE T lane_at(vec<T, 4> v) noexcept {
    return I == 0 ? v.raw.a : I == 1 ? v.raw.b : I == 2 ? v.raw.c : v.raw.d;
}

template <int I, int J, int K, int L>
RIGCOAT_DETAIL_INLINE f32x4 shuffle_quads(f32x4 a, f32x4 b) noexcept {
    return {lane_at<I>(a), lane_at<J>(a), lane_at<K - 4>(b), lane_at<L - 4>(b)};
}

template <int I, int J, int K, int L, class T>
RIGCOAT_DETAIL_INLINE vec<T, 4> permute_quads(vec<T, 4> v) noexcept {
    return {lane_at<I>(v), lane_at<J>(v), lane_at<K>(v), lane_at<L>(v)};
}

RIGCOAT_DETAIL_INLINE f32x4 select(i32x4 mask, f32x4 v, f32x4 w) noexcept {
    return as<f32x4>(as<i32x4>(w) ^ ((as<i32x4>(v) ^ as<i32x4>(w)) & mask));
}

RIGCOAT_DETAIL_INLINE bool any(i32x4 mask) noexcept {
    return (mask.raw.a | mask.raw.b | mask.raw.c | mask.raw.d) != 0;
}

RIGCOAT_DETAIL_INLINE i32x4 widen(const void* values) noexcept {
    std::uint16_t four[4];
    std::memcpy(four, values, sizeof four);
    return {four[0], four[1], four[2], four[3]};
}

RIGCOAT_DETAIL_INLINE f32x4 load_halves(const void* lower, const void* upper) noexcept {
    std::uint32_t four[4];
    std::memcpy(four, lower, 8);
    std::memcpy(four + 2, upper, 8);
    return registers<float, 4>::load(four);
}

RIGCOAT_DETAIL_INLINE void store_halves(void* lower, void* upper, f32x4 v) noexcept {
    const float four[]{v.raw.a, v.raw.b, v.raw.c, v.raw.d};
    std::memcpy(upper, four + 2, 8);
    std::memcpy(lower, four, 8);
}

RIGCOAT_DETAIL_INLINE void prefetch(const void* /*at*/) noexcept {}
