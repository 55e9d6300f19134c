/* The vector instructions of each CPU target, and a scalar twin that gives the same numbers.
 *
 * dj_lanes holds DJ_LANES 16-bit integers and dj_sums holds 32-bit sums. All arithmetic wraps.
 * dj_widen loads lanes from signed bytes.
 * dj_scale(lanes, share) multiplies by share / 512 and rounds down. The share is from 0 to 255.
 * dj_dot(sums, a, b) adds the products of a's and b's lanes into sums, in whichever lanes it likes.
 * dj_largest(keys, count) may read up to 15 keys past the last, and count is at least 1. */
#ifndef DONJON_SIMD_H
#define DONJON_SIMD_H

#include <stdint.h>

#if defined(DONJON_DOTPROD)
#define DONJON_NEON 1
#elif defined(DONJON_AVX512)
#define DONJON_AVX512BW 1
#endif

#if defined(DONJON_AVX512BW)

#include <immintrin.h>
#define DJ_LANES 32
typedef __m512i dj_lanes;
typedef __m512i dj_sums;
#define dj_load(from) _mm512_loadu_si512((const void *)(from))
#define dj_store(to, lanes) _mm512_storeu_si512((void *)(to), lanes)
#define dj_widen(from) _mm512_cvtepi8_epi16(_mm256_loadu_si256((const __m256i *)(from)))
#define dj_add _mm512_add_epi16
#define dj_subtract _mm512_sub_epi16
#define dj_multiply _mm512_mullo_epi16
#define dj_clip(lanes, top) _mm512_min_epi16(_mm512_max_epi16(lanes, _mm512_setzero_si512()), _mm512_set1_epi16(top))
#define dj_scale(lanes, share) _mm512_mulhi_epi16(lanes, _mm512_set1_epi16((int16_t)((share) << 7)))
#define dj_no_sums _mm512_setzero_si512
#define dj_add_sums _mm512_add_epi32
#if defined(DONJON_AVX512)
#define dj_dot _mm512_dpwssd_epi32
#else
#define dj_dot(sums, a, b) _mm512_add_epi32(sums, _mm512_madd_epi16(a, b))
#endif

static inline int32_t dj_largest(const int32_t *keys, int count) {
    __m512i best = _mm512_set1_epi32(INT32_MIN);
    for (int at = 0; at < count; at += 16) {
        __mmask16 wanted = count - at >= 16 ? 0xFFFF : (__mmask16)((1u << (count - at)) - 1);
        best = _mm512_mask_max_epi32(best, wanted, best, dj_load(keys + at));
    }
    return _mm512_reduce_max_epi32(best);
}

#elif defined(DONJON_AVX2)

#include <immintrin.h>
#define DJ_LANES 16
typedef __m256i dj_lanes;
typedef __m256i dj_sums;
#define dj_load(from) _mm256_loadu_si256((const __m256i *)(from))
#define dj_store(to, lanes) _mm256_storeu_si256((__m256i *)(to), lanes)
#define dj_widen(from) _mm256_cvtepi8_epi16(_mm_loadu_si128((const __m128i *)(from)))
#define dj_add _mm256_add_epi16
#define dj_subtract _mm256_sub_epi16
#define dj_multiply _mm256_mullo_epi16
#define dj_clip(lanes, top) _mm256_min_epi16(_mm256_max_epi16(lanes, _mm256_setzero_si256()), _mm256_set1_epi16(top))
#define dj_scale(lanes, share) _mm256_mulhi_epi16(lanes, _mm256_set1_epi16((int16_t)((share) << 7)))
#define dj_no_sums _mm256_setzero_si256
#define dj_dot(sums, a, b) _mm256_add_epi32(sums, _mm256_madd_epi16(a, b))
#define dj_add_sums _mm256_add_epi32

static inline int32_t dj_largest(const int32_t *keys, int count) {
    const __m256i least = _mm256_set1_epi32(INT32_MIN), places = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
    int at = (count - 1) & ~7;
    __m256i wanted = _mm256_cmpgt_epi32(_mm256_set1_epi32(count - at), places);
    __m256i best = _mm256_blendv_epi8(least, dj_load(keys + at), wanted);
    while (at) best = _mm256_max_epi32(best, dj_load(keys + (at -= 8)));
    __m128i four = _mm_max_epi32(_mm256_castsi256_si128(best), _mm256_extracti128_si256(best, 1));
    __m128i two = _mm_max_epi32(four, _mm_shuffle_epi32(four, 0x4E));
    return _mm_cvtsi128_si32(_mm_max_epi32(two, _mm_shuffle_epi32(two, 0xB1)));
}

#elif defined(DONJON_NEON)

#include <arm_neon.h>
#define DJ_LANES 8
typedef int16x8_t dj_lanes;
typedef int32x4_t dj_sums;
#define dj_load vld1q_s16
#define dj_store vst1q_s16
#define dj_widen(from) vmovl_s8(vld1_s8(from))
#define dj_add vaddq_s16
#define dj_subtract vsubq_s16
#define dj_multiply vmulq_s16
#define dj_clip(lanes, top) vminq_s16(vmaxq_s16(lanes, vdupq_n_s16(0)), vdupq_n_s16(top))
#define dj_scale(lanes, share) vqdmulhq_n_s16(lanes, (int16_t)((share) << 6))
#define dj_no_sums() vdupq_n_s32(0)
#define dj_add_sums vaddq_s32
#define dj_total vaddvq_s32
static inline dj_sums dj_dot(dj_sums sums, dj_lanes a, dj_lanes b) {
    return vaddq_s32(sums, vmlal_high_s16(vmull_s16(vget_low_s16(a), vget_low_s16(b)), a, b));
}

#else

#define DJ_LANES 1
typedef int16_t dj_lanes;
typedef uint32_t dj_sums;
#define dj_load(from) (*(from))
#define dj_store(to, lanes) ((void)(*(to) = (lanes)))
#define dj_widen(from) ((int16_t)*(from))
#define dj_add(a, b) ((int16_t)((a) + (b)))
#define dj_subtract(a, b) ((int16_t)((a) - (b)))
#define dj_multiply(a, b) ((int16_t)((a) * (b)))
#define dj_scale(lanes, share) ((int16_t)((lanes) * (int16_t)((share) << 7) >> 16))
#define dj_no_sums() 0u
#define dj_dot(sums, a, b) ((sums) + (uint32_t)((a) * (b)))
#define dj_add_sums(a, b) ((a) + (b))
#define dj_total(sums) ((int32_t)(sums))
static inline int16_t dj_clip(int16_t value, int16_t top) {
    value = value < 0 ? 0 : value;
    return value > top ? top : value;
}

#endif

#if defined(DONJON_AVX512BW) || defined(DONJON_AVX2)
static inline int32_t dj_total(dj_sums sums) {
#if defined(DONJON_AVX512BW)
    __m256i eight = _mm256_add_epi32(_mm512_castsi512_si256(sums), _mm512_extracti64x4_epi64(sums, 1));
#else
    __m256i eight = sums;
#endif
    __m128i four = _mm_add_epi32(_mm256_castsi256_si128(eight), _mm256_extracti128_si256(eight, 1));
    __m128i two = _mm_add_epi32(four, _mm_shuffle_epi32(four, 0x4E));
    return _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32(two, 0xB1)));
}
#endif

#if !defined(DONJON_AVX512BW) && !defined(DONJON_AVX2)
static inline int32_t dj_largest(const int32_t *keys, int count) {
    int32_t best = keys[0];
    for (int at = 1; at < count; at++) best = keys[at] > best ? keys[at] : best;
    return best;
}
#endif

#endif
