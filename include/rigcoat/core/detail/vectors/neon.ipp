// The operations of vectors.ipp in the intrinsics of 64-bit NEON. Integers of both signs lie in unsigned
// registers.

template <>
struct registers<float, 4> {
    using type = float32x4_t;
    RIGCOAT_DETAIL_INLINE static type all(float x) noexcept { return vdupq_n_f32(x); }
    RIGCOAT_DETAIL_INLINE static type load(const void* from) noexcept {
        return vreinterpretq_f32_u8(vld1q_u8(static_cast<const std::uint8_t*>(from)));
    }
    RIGCOAT_DETAIL_INLINE static void store(void* to, type v) noexcept {
        vst1q_u8(static_cast<std::uint8_t*>(to), vreinterpretq_u8_f32(v));
    }
    RIGCOAT_DETAIL_INLINE static type of(float a, float b, float c, float d) noexcept {
        const float four[]{a, b, c, d};
        return vld1q_f32(four);
    }
};

template <class T>
struct registers<T, 4> {
    using type = uint32x4_t;
    RIGCOAT_DETAIL_INLINE static type all(T x) noexcept { return vdupq_n_u32(static_cast<std::uint32_t>(x)); }
    RIGCOAT_DETAIL_INLINE static type load(const void* from) noexcept {
        return vreinterpretq_u32_u8(vld1q_u8(static_cast<const std::uint8_t*>(from)));
    }
    RIGCOAT_DETAIL_INLINE static void store(void* to, type v) noexcept {
        vst1q_u8(static_cast<std::uint8_t*>(to), vreinterpretq_u8_u32(v));
    }
    RIGCOAT_DETAIL_INLINE static type of(T a, T b, T c, T d) noexcept {
        const T four[]{a, b, c, d};
        return load(four);
    }
};

template <class V, class T>
RIGCOAT_DETAIL_INLINE V as(vec<T, 4> v) noexcept {
    if constexpr (std::is_same_v<T, float> == std::is_same_v<typename V::lane, float>) {
        return v.raw;
    } else if constexpr (std::is_same_v<T, float>) {
        return vreinterpretq_u32_f32(v.raw);
    } else {
        return vreinterpretq_f32_u32(v.raw);
    }
}

RIGCOAT_DETAIL_INLINE int32x4_t with_signs(i32x4 v) noexcept {
    return vreinterpretq_s32_u32(v.raw);
}

template <std::same_as<i32x4> V>
RIGCOAT_DETAIL_INLINE V convert(f32x4 v) noexcept {
    return vreinterpretq_u32_s32(vcvtq_s32_f32(v.raw));
}

template <std::same_as<f32x4> V>
RIGCOAT_DETAIL_INLINE V convert(i32x4 v) noexcept {
    return vcvtq_f32_s32(with_signs(v));
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define RIGCOAT_DETAIL_BINARY(Out, name, In, intrinsic)   \
    RIGCOAT_DETAIL_INLINE Out name(In a, In b) noexcept { \
        return intrinsic(a.raw, b.raw);                   \
    }
#define RIGCOAT_DETAIL_ON_WHOLES(name, intrinsic) \
    RIGCOAT_DETAIL_BINARY(i32x4, name, i32x4, intrinsic) RIGCOAT_DETAIL_BINARY(u32x4, name, u32x4, intrinsic)
// NOLINTEND(bugprone-macro-parentheses)
RIGCOAT_DETAIL_BINARY(f32x4, operator+, f32x4, vaddq_f32)
RIGCOAT_DETAIL_BINARY(f32x4, operator-, f32x4, vsubq_f32)
RIGCOAT_DETAIL_BINARY(f32x4, operator*, f32x4, vmulq_f32)
RIGCOAT_DETAIL_BINARY(f32x4, operator/, f32x4, vdivq_f32)
RIGCOAT_DETAIL_BINARY(f32x4, lesser, f32x4, vminnmq_f32)
RIGCOAT_DETAIL_BINARY(f32x4, greater, f32x4, vmaxnmq_f32)
RIGCOAT_DETAIL_BINARY(i32x4, operator==, f32x4, vceqq_f32)
RIGCOAT_DETAIL_BINARY(i32x4, operator<, f32x4, vcltq_f32)
RIGCOAT_DETAIL_BINARY(i32x4, operator<=, f32x4, vcleq_f32)
RIGCOAT_DETAIL_BINARY(i32x4, operator==, i32x4, vceqq_u32)
RIGCOAT_DETAIL_BINARY(i32x4, operator==, u32x4, vceqq_u32)
RIGCOAT_DETAIL_BINARY(i32x4, operator<, u32x4, vcltq_u32)
RIGCOAT_DETAIL_BINARY(u32x4, lesser, u32x4, vminq_u32)
RIGCOAT_DETAIL_BINARY(u32x4, greater, u32x4, vmaxq_u32)
RIGCOAT_DETAIL_ON_WHOLES(operator+, vaddq_u32)
RIGCOAT_DETAIL_ON_WHOLES(operator-, vsubq_u32)
RIGCOAT_DETAIL_ON_WHOLES(operator*, vmulq_u32)
RIGCOAT_DETAIL_ON_WHOLES(small_product, vmulq_u32)
RIGCOAT_DETAIL_ON_WHOLES(operator&, vandq_u32)
RIGCOAT_DETAIL_ON_WHOLES(operator|, vorrq_u32)
RIGCOAT_DETAIL_ON_WHOLES(operator^, veorq_u32)
#undef RIGCOAT_DETAIL_ON_WHOLES
#undef RIGCOAT_DETAIL_BINARY

RIGCOAT_DETAIL_INLINE i32x4 operator<(i32x4 a, i32x4 b) noexcept {
    return vcltq_s32(with_signs(a), with_signs(b));
}

RIGCOAT_DETAIL_INLINE i32x4 lesser(i32x4 a, i32x4 b) noexcept {
    return vreinterpretq_u32_s32(vminq_s32(with_signs(a), with_signs(b)));
}

RIGCOAT_DETAIL_INLINE i32x4 greater(i32x4 a, i32x4 b) noexcept {
    return vreinterpretq_u32_s32(vmaxq_s32(with_signs(a), with_signs(b)));
}

RIGCOAT_DETAIL_INLINE u32x4 greater_bytes(u32x4 a, u32x4 b) noexcept {
    return vreinterpretq_u32_u8(vmaxq_u8(vreinterpretq_u8_u32(a.raw), vreinterpretq_u8_u32(b.raw)));
}

template <std::integral T>
RIGCOAT_DETAIL_INLINE vec<T, 4> operator<<(vec<T, 4> a, std::integral auto count) noexcept {
    return vshlq_u32(a.raw, vdupq_n_s32(static_cast<int>(count)));
}

RIGCOAT_DETAIL_INLINE u32x4 operator>>(u32x4 a, std::integral auto count) noexcept {
    return vshlq_u32(a.raw, vdupq_n_s32(-static_cast<int>(count)));
}

RIGCOAT_DETAIL_INLINE i32x4 operator>>(i32x4 a, std::integral auto count) noexcept {
    return vreinterpretq_u32_s32(vshlq_s32(with_signs(a), vdupq_n_s32(-static_cast<int>(count))));
}

RIGCOAT_DETAIL_INLINE f32x4 sqrt(f32x4 v) noexcept {
    return vsqrtq_f32(v.raw);
}

RIGCOAT_DETAIL_INLINE f32x4 multiply_add(f32x4 a, f32x4 b, f32x4 c) noexcept {
    return as_written(f32x4(vfmaq_f32(c.raw, a.raw, b.raw)));
}

RIGCOAT_DETAIL_INLINE f32x4 multiply_subtract(f32x4 a, f32x4 b, f32x4 c) noexcept {
    return vfmsq_f32(c.raw, a.raw, b.raw);
}

template <int I, int J, int K, int L>
RIGCOAT_DETAIL_INLINE f32x4 shuffle_quads(f32x4 a, f32x4 b) noexcept {
    if constexpr (I == 0 && J == 2 && K == 4 && L == 6) {
        return vuzp1q_f32(a.raw, b.raw);
    } else if constexpr (I == 1 && J == 3 && K == 5 && L == 7) {
        return vuzp2q_f32(a.raw, b.raw);
    } else {
        constexpr std::uint32_t first = 0x03020100, step = 0x04040404;
        const u32x4 bytes(first + I * step, first + J * step, first + K * step, first + L * step);
        const uint8x16x2_t both{{vreinterpretq_u8_f32(a.raw), vreinterpretq_u8_f32(b.raw)}};
        return vreinterpretq_f32_u8(vqtbl2q_u8(both, vreinterpretq_u8_u32(bytes.raw)));
    }
}

template <int I, int J, int K, int L, class T>
RIGCOAT_DETAIL_INLINE vec<T, 4> permute_quads(vec<T, 4> v) noexcept {
    const auto floats = as<f32x4>(v);
    if constexpr (I == J && J == K && K == L) {
        return as<vec<T, 4>>(f32x4(vdupq_laneq_f32(floats.raw, I)));
    } else {
        return as<vec<T, 4>>(shuffle_quads<I, J, K + 4, L + 4>(floats, floats));
    }
}

RIGCOAT_DETAIL_INLINE f32x4 select(i32x4 mask, f32x4 a, f32x4 b) noexcept {
    return vbslq_f32(mask.raw, a.raw, b.raw);
}

RIGCOAT_DETAIL_INLINE bool any(i32x4 mask) noexcept {
    return vmaxvq_u32(mask.raw) != 0;
}

RIGCOAT_DETAIL_INLINE i32x4 widen(const void* values) noexcept {
    return vmovl_u16(vreinterpret_u16_u8(vld1_u8(static_cast<const std::uint8_t*>(values))));
}

RIGCOAT_DETAIL_INLINE f32x4 load_halves(const void* lower, const void* upper) noexcept {
    return vreinterpretq_f32_u8(vcombine_u8(vld1_u8(static_cast<const std::uint8_t*>(lower)),
                                            vld1_u8(static_cast<const std::uint8_t*>(upper))));
}

RIGCOAT_DETAIL_INLINE void store_halves(void* lower, void* upper, f32x4 v) noexcept {
    vst1_u8(static_cast<std::uint8_t*>(upper), vget_high_u8(vreinterpretq_u8_f32(v.raw)));
    vst1_u8(static_cast<std::uint8_t*>(lower), vget_low_u8(vreinterpretq_u8_f32(v.raw)));
}

RIGCOAT_DETAIL_INLINE void prefetch([[maybe_unused]] const void* at) noexcept {
#ifdef __GNUC__
    __builtin_prefetch(at);  // NEON has no intrinsic for it
#endif
}
