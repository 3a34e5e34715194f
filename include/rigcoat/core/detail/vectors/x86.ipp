// The operations of vectors.ipp on RIGCOAT_DETAIL_LANES lanes, in the intrinsics of SSE2, AVX2 or AVX-512.
#if RIGCOAT_DETAIL_LANES == 4
#define RIGCOAT_DETAIL_MM(name) _mm_##name
#define RIGCOAT_DETAIL_SI(name) _mm_##name##_si128
#define RIGCOAT_DETAIL_TO_FLOATS _mm_castsi128_ps
#define RIGCOAT_DETAIL_FLOATS __m128
#define RIGCOAT_DETAIL_INTS __m128i
#define RIGCOAT_DETAIL_SPACE sse
#elif RIGCOAT_DETAIL_LANES == 8
#define RIGCOAT_DETAIL_MM(name) _mm256_##name
#define RIGCOAT_DETAIL_SI(name) _mm256_##name##_si256
#define RIGCOAT_DETAIL_TO_FLOATS _mm256_castsi256_ps
#define RIGCOAT_DETAIL_FLOATS __m256
#define RIGCOAT_DETAIL_INTS __m256i
#define RIGCOAT_DETAIL_SPACE wide
#else
#define RIGCOAT_DETAIL_MM(name) _mm512_##name
#define RIGCOAT_DETAIL_SI(name) _mm512_##name##_si512
#define RIGCOAT_DETAIL_TO_FLOATS _mm512_castsi512_ps
#define RIGCOAT_DETAIL_FLOATS __m512
#define RIGCOAT_DETAIL_INTS __m512i
#define RIGCOAT_DETAIL_SPACE wide
#endif

template <>
struct registers<float, RIGCOAT_DETAIL_LANES> {
    using type = RIGCOAT_DETAIL_FLOATS;
    RIGCOAT_DETAIL_INLINE static type all(float x) noexcept { return RIGCOAT_DETAIL_MM(set1_ps)(x); }
    RIGCOAT_DETAIL_INLINE static type load(const void* from) noexcept {
        return RIGCOAT_DETAIL_MM(loadu_ps)(static_cast<const float*>(from));
    }
    RIGCOAT_DETAIL_INLINE static void store(void* to, type v) noexcept {
        RIGCOAT_DETAIL_MM(storeu_ps)(static_cast<float*>(to), v);
    }
    RIGCOAT_DETAIL_INLINE static __m128 of(float a, float b, float c, float d) noexcept {
        return _mm_setr_ps(a, b, c, d);
    }
};

template <class T>
struct registers<T, RIGCOAT_DETAIL_LANES> {
    using type = RIGCOAT_DETAIL_INTS;
    RIGCOAT_DETAIL_INLINE static type all(T x) noexcept {
        return RIGCOAT_DETAIL_MM(set1_epi32)(static_cast<int>(x));
    }
    RIGCOAT_DETAIL_INLINE static type load(const void* from) noexcept {
        return RIGCOAT_DETAIL_SI(loadu)(static_cast<const type*>(from));
    }
    RIGCOAT_DETAIL_INLINE static void store(void* to, type v) noexcept {
        RIGCOAT_DETAIL_SI(storeu)(static_cast<type*>(to), v);
    }
    RIGCOAT_DETAIL_INLINE static __m128i of(T a, T b, T c, T d) noexcept {
        return _mm_setr_epi32(static_cast<int>(a), static_cast<int>(b), static_cast<int>(c),
                              static_cast<int>(d));
    }
};

// The aliases are for this file, and differ between its two inclusions.
inline namespace RIGCOAT_DETAIL_SPACE {

using reals = vec<float, RIGCOAT_DETAIL_LANES>;
template <class T>
using wholes = vec<T, RIGCOAT_DETAIL_LANES>;
using masks = wholes<std::int32_t>;

template <class V, class T>
RIGCOAT_DETAIL_INLINE V as(wholes<T> v) noexcept {
    if constexpr (std::is_same_v<T, float> == std::is_same_v<typename V::lane, float>) {
        return v.raw;
    } else if constexpr (std::is_same_v<T, float>) {
        return RIGCOAT_DETAIL_SI(castps)(v.raw);
    } else {
        return RIGCOAT_DETAIL_TO_FLOATS(v.raw);
    }
}

template <std::same_as<masks> V>
RIGCOAT_DETAIL_INLINE V convert(reals v) noexcept {
    return RIGCOAT_DETAIL_MM(cvttps_epi32)(v.raw);
}

template <std::same_as<reals> V>
RIGCOAT_DETAIL_INLINE V convert(masks v) noexcept {
    return RIGCOAT_DETAIL_MM(cvtepi32_ps)(v.raw);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define RIGCOAT_DETAIL_ON_REALS(name, intrinsic)                  \
    RIGCOAT_DETAIL_INLINE reals name(reals a, reals b) noexcept { \
        return RIGCOAT_DETAIL_MM(intrinsic)(a.raw, b.raw);        \
    }
#define RIGCOAT_DETAIL_ON_WHOLES(name, intrinsic)                             \
    template <std::integral T>                                                \
    RIGCOAT_DETAIL_INLINE wholes<T> name(wholes<T> a, wholes<T> b) noexcept { \
        return intrinsic(a.raw, b.raw);                                       \
    }
// NOLINTEND(bugprone-macro-parentheses)
RIGCOAT_DETAIL_ON_REALS(operator+, add_ps)
RIGCOAT_DETAIL_ON_REALS(operator-, sub_ps)
RIGCOAT_DETAIL_ON_REALS(operator*, mul_ps)
RIGCOAT_DETAIL_ON_REALS(operator/, div_ps)
RIGCOAT_DETAIL_ON_REALS(lesser, min_ps)  // not `min` and `max`, which <windows.h> defines as macros
RIGCOAT_DETAIL_ON_REALS(greater, max_ps)
RIGCOAT_DETAIL_ON_WHOLES(operator+, RIGCOAT_DETAIL_MM(add_epi32))
RIGCOAT_DETAIL_ON_WHOLES(operator-, RIGCOAT_DETAIL_MM(sub_epi32))
RIGCOAT_DETAIL_ON_WHOLES(small_product, RIGCOAT_DETAIL_MM(madd_epi16))
// In C++, `and`, `or` and `xor` are operators, which a macro cannot paste.
#if RIGCOAT_DETAIL_LANES == 4
RIGCOAT_DETAIL_ON_WHOLES(operator&, _mm_and_si128)
RIGCOAT_DETAIL_ON_WHOLES(operator|, _mm_or_si128)
RIGCOAT_DETAIL_ON_WHOLES(operator^, _mm_xor_si128)
RIGCOAT_DETAIL_ON_WHOLES(greater_bytes, _mm_max_epu8)
#elif RIGCOAT_DETAIL_LANES == 8
RIGCOAT_DETAIL_ON_WHOLES(operator&, _mm256_and_si256)
RIGCOAT_DETAIL_ON_WHOLES(operator|, _mm256_or_si256)
RIGCOAT_DETAIL_ON_WHOLES(operator^, _mm256_xor_si256)
#else
RIGCOAT_DETAIL_ON_WHOLES(operator&, _mm512_and_si512)
RIGCOAT_DETAIL_ON_WHOLES(operator|, _mm512_or_si512)
RIGCOAT_DETAIL_ON_WHOLES(operator^, _mm512_xor_si512)
#endif
#if RIGCOAT_DETAIL_WIDTH != 4
RIGCOAT_DETAIL_ON_WHOLES(operator*, RIGCOAT_DETAIL_MM(mullo_epi32))
RIGCOAT_DETAIL_INLINE masks lesser(masks a, masks b) noexcept {
    return RIGCOAT_DETAIL_MM(min_epi32)(a.raw, b.raw);
}
RIGCOAT_DETAIL_INLINE masks greater(masks a, masks b) noexcept {
    return RIGCOAT_DETAIL_MM(max_epi32)(a.raw, b.raw);
}
#else
template <std::integral T>
RIGCOAT_DETAIL_INLINE wholes<T> operator*(wholes<T> a, wholes<T> b) noexcept {
    const __m128i even = _mm_mul_epu32(a.raw, b.raw);
    const __m128i odd = _mm_mul_epu32(_mm_srli_epi64(a.raw, 32), _mm_srli_epi64(b.raw, 32));
    return _mm_unpacklo_epi32(_mm_shuffle_epi32(even, 8), _mm_shuffle_epi32(odd, 8));
}
#endif
#undef RIGCOAT_DETAIL_ON_WHOLES
#undef RIGCOAT_DETAIL_ON_REALS

template <std::integral T>
RIGCOAT_DETAIL_INLINE wholes<T> operator<<(wholes<T> a, std::integral auto count) noexcept {
    return RIGCOAT_DETAIL_MM(slli_epi32)(a.raw, static_cast<std::uint8_t>(count));
}

template <std::integral T>
RIGCOAT_DETAIL_INLINE wholes<T> operator>>(wholes<T> a, std::integral auto count) noexcept {
    if constexpr (std::is_signed_v<T>) {
        return RIGCOAT_DETAIL_MM(srai_epi32)(a.raw, static_cast<std::uint8_t>(count));
    } else {
        return RIGCOAT_DETAIL_MM(srli_epi32)(a.raw, static_cast<std::uint8_t>(count));
    }
}

RIGCOAT_DETAIL_INLINE reals sqrt(reals v) noexcept {
    return RIGCOAT_DETAIL_MM(sqrt_ps)(v.raw);
}

/// c + a b.
RIGCOAT_DETAIL_INLINE reals multiply_add(reals a, reals b, reals c) noexcept {
#if RIGCOAT_DETAIL_FUSES
    return as_written(reals(RIGCOAT_DETAIL_MM(fmadd_ps)(a.raw, b.raw, c.raw)));
#else
    return as_written(c + as_written(a * b));
#endif
}

/// c - a b.
RIGCOAT_DETAIL_INLINE reals multiply_subtract(reals a, reals b, reals c) noexcept {
#if RIGCOAT_DETAIL_FUSES
    return RIGCOAT_DETAIL_MM(fnmadd_ps)(a.raw, b.raw, c.raw);
#else
    return c - a * b;
#endif
}

template <int I, int J, int K, int L>
RIGCOAT_DETAIL_INLINE reals shuffle_quads(reals a, reals b) noexcept {
    static_assert(I < 4 && J < 4 && K >= 4 && L >= 4);
    return RIGCOAT_DETAIL_MM(shuffle_ps)(a.raw, b.raw, I | J << 2 | (K - 4) << 4 | (L - 4) << 6);
}

template <int I, int J, int K, int L, class T>
RIGCOAT_DETAIL_INLINE wholes<T> permute_quads(wholes<T> v) noexcept {
    constexpr int order = I | J << 2 | K << 4 | L << 6;
#if RIGCOAT_DETAIL_LANES == 16
    return as<wholes<T>>(reals(_mm512_permute_ps(as<reals>(v).raw, order)));
#else
    // As integers, since SSE2 shuffles those without first copying them.
    return as<wholes<T>>(masks(RIGCOAT_DETAIL_MM(shuffle_epi32)(as<masks>(v).raw, order)));
#endif
}

#if RIGCOAT_DETAIL_LANES == 16
#define RIGCOAT_DETAIL_COMPARE(sse, predicate) _mm512_movm_epi32(_mm512_cmp_ps_mask(a.raw, b.raw, predicate))
#define RIGCOAT_DETAIL_COMPARE_WHOLES(name, a, b) _mm512_movm_epi32(_mm512_##name##_epi32_mask(a, b))
#elif RIGCOAT_DETAIL_LANES == 8
#define RIGCOAT_DETAIL_COMPARE(sse, predicate) _mm256_castps_si256(_mm256_cmp_ps(a.raw, b.raw, predicate))
#define RIGCOAT_DETAIL_COMPARE_WHOLES(name, a, b) _mm256_##name##_epi32(a, b)
#else
#define RIGCOAT_DETAIL_COMPARE(sse, predicate) _mm_castps_si128(sse(a.raw, b.raw))
#define RIGCOAT_DETAIL_COMPARE_WHOLES(name, a, b) _mm_##name##_epi32(a, b)
#endif
RIGCOAT_DETAIL_INLINE masks operator==(reals a, reals b) noexcept {
    return RIGCOAT_DETAIL_COMPARE(_mm_cmpeq_ps, _CMP_EQ_OQ);
}
RIGCOAT_DETAIL_INLINE masks operator<(reals a, reals b) noexcept {
    return RIGCOAT_DETAIL_COMPARE(_mm_cmplt_ps, _CMP_LT_OQ);
}
RIGCOAT_DETAIL_INLINE masks operator<=(reals a, reals b) noexcept {
    return RIGCOAT_DETAIL_COMPARE(_mm_cmple_ps, _CMP_LE_OQ);
}

template <std::integral T>
RIGCOAT_DETAIL_INLINE masks operator==(wholes<T> a, wholes<T> b) noexcept {
    return RIGCOAT_DETAIL_COMPARE_WHOLES(cmpeq, a.raw, b.raw);
}

template <std::integral T>
RIGCOAT_DETAIL_INLINE masks operator<(wholes<T> a, wholes<T> b) noexcept {
    const masks bias = RIGCOAT_DETAIL_MM(set1_epi32)(std::is_signed_v<T> ? 0 : INT32_MIN);
    return RIGCOAT_DETAIL_COMPARE_WHOLES(cmpgt, (as<masks>(b) ^ bias).raw, (as<masks>(a) ^ bias).raw);
}
#undef RIGCOAT_DETAIL_COMPARE_WHOLES
#undef RIGCOAT_DETAIL_COMPARE

RIGCOAT_DETAIL_INLINE reals select(masks mask, reals a, reals b) noexcept {
#if RIGCOAT_DETAIL_LANES == 16
    return _mm512_mask_blend_ps(_mm512_movepi32_mask(mask.raw), b.raw, a.raw);
#elif RIGCOAT_DETAIL_WIDTH != 4
    return RIGCOAT_DETAIL_MM(blendv_ps)(b.raw, a.raw, as<reals>(mask).raw);
#else
    return _mm_or_ps(_mm_and_ps(as<reals>(mask).raw, a.raw), _mm_andnot_ps(as<reals>(mask).raw, b.raw));
#endif
}

template <std::integral T>
RIGCOAT_DETAIL_INLINE wholes<T> lesser(wholes<T> a, wholes<T> b) noexcept {
    return as<wholes<T>>(select(a < b, as<reals>(a), as<reals>(b)));
}

template <std::integral T>
RIGCOAT_DETAIL_INLINE wholes<T> greater(wholes<T> a, wholes<T> b) noexcept {
    return as<wholes<T>>(select(b < a, as<reals>(a), as<reals>(b)));
}

RIGCOAT_DETAIL_INLINE bool any(masks mask) noexcept {
#if RIGCOAT_DETAIL_LANES == 16
    return _mm512_movepi32_mask(mask.raw) != 0;
#else
    return RIGCOAT_DETAIL_MM(movemask_ps)(as<reals>(mask).raw) != 0;
#endif
}

#if RIGCOAT_DETAIL_LANES == RIGCOAT_DETAIL_WIDTH
RIGCOAT_DETAIL_INLINE masks widen(const void* values) noexcept {
#if RIGCOAT_DETAIL_LANES == 16
    return _mm512_cvtepu16_epi32(_mm256_loadu_si256(static_cast<const __m256i*>(values)));
#elif RIGCOAT_DETAIL_LANES == 8
    return _mm256_cvtepu16_epi32(_mm_loadu_si128(static_cast<const __m128i*>(values)));
#else
    return _mm_unpacklo_epi16(_mm_loadl_epi64(static_cast<const __m128i*>(values)), _mm_setzero_si128());
#endif
}

#if RIGCOAT_DETAIL_LANES == 16
RIGCOAT_DETAIL_INLINE reals look_up(const float* table, masks i) noexcept {
    return _mm512_permutexvar_ps(i.raw, _mm512_broadcast_f32x8(_mm256_loadu_ps(table)));
}
#elif RIGCOAT_DETAIL_LANES == 8
RIGCOAT_DETAIL_INLINE reals look_up(const float* table, masks i) noexcept {
    return _mm256_permutevar8x32_ps(_mm256_loadu_ps(table), i.raw);
}
#endif
#endif

#if RIGCOAT_DETAIL_LANES == 4
RIGCOAT_DETAIL_INLINE reals load_halves(const void* lower, const void* upper) noexcept {
    return _mm_loadh_pi(_mm_castsi128_ps(_mm_loadl_epi64(static_cast<const __m128i*>(lower))),
                        static_cast<const __m64*>(upper));
}

RIGCOAT_DETAIL_INLINE void store_halves(void* lower, void* upper, reals v) noexcept {
    _mm_storeh_pi(static_cast<__m64*>(upper), v.raw);
    _mm_storel_pi(static_cast<__m64*>(lower), v.raw);
}

RIGCOAT_DETAIL_INLINE void prefetch(const void* at) noexcept {
    _mm_prefetch(static_cast<const char*>(at), _MM_HINT_T0);
}
#endif

}  // namespace RIGCOAT_DETAIL_SPACE

#undef RIGCOAT_DETAIL_SPACE
#undef RIGCOAT_DETAIL_INTS
#undef RIGCOAT_DETAIL_FLOATS
#undef RIGCOAT_DETAIL_TO_FLOATS
#undef RIGCOAT_DETAIL_SI
#undef RIGCOAT_DETAIL_MM
#undef RIGCOAT_DETAIL_LANES
