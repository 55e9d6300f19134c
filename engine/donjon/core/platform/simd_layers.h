/* The vector instructions of the network's later layers, and a scalar twin that gives the same numbers.
 *
 * dj_store_products(to, a, b, top, shift) writes 64 bytes: clip(a[i]) * clip(b[i]) >> shift, which must be below 128.
 * dj_nonzero_quads(bytes) has a bit for each four of 32 bytes, set unless all four are zero. Bytes are below 128.
 * dj_block holds sixteen 32-bit sums, which wrap.
 * dj_dot_quads(block, quad, weights) adds to sum i the products of four bytes, each below 128, with weights[4i...].
 * dj_dot_pairs(block, pair, weights) adds to sum i the products of two 16-bit numbers with weights[2i...]. */
#ifndef DONJON_SIMD_LAYERS_H
#define DONJON_SIMD_LAYERS_H

#include <string.h>

#include "simd.h"

static inline int32_t dj_word(const void *from) {
    int32_t word;
    memcpy(&word, from, sizeof word);
    return word;
}

#define dj_product(a, b, top) dj_multiply(dj_clip(dj_load(a), top), dj_clip(dj_load(b), top))

#if defined(DONJON_AVX512BW) || defined(DONJON_AVX2)
static inline uint32_t dj_nonzero_quads(const uint8_t *bytes) {
    const __m256i quads = _mm256_loadu_si256((const __m256i *)bytes);
    return (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpgt_epi32(quads, _mm256_setzero_si256())));
}
#endif

#if defined(DONJON_AVX512BW)

typedef __m512i dj_block;
#define dj_load_block dj_load
#define dj_store_block dj_store
#define dj_empty_block _mm512_setzero_si512
#define dj_add_blocks _mm512_add_epi32
#define dj_dot_pairs(block, pair, weights) dj_dot(block, _mm512_set1_epi32(dj_word(pair)), dj_load(weights))
#define dj_nonzero_bytes(bytes) _mm512_test_epi8_mask(dj_load(bytes), dj_load(bytes))

static inline dj_block dj_dot_quads(dj_block block, const uint8_t *quad, const int8_t *weights) {
    const __m512i inputs = _mm512_set1_epi32(dj_word(quad));
#if defined(DONJON_AVX512)
    return _mm512_dpbusd_epi32(block, inputs, dj_load(weights));
#else
    return dj_dot(block, _mm512_maddubs_epi16(inputs, dj_load(weights)), _mm512_set1_epi16(1));
#endif
}

static inline void dj_store_products(uint8_t *to, const int16_t *a, const int16_t *b, int16_t top, int shift) {
    __m512i packed = _mm512_packus_epi16(_mm512_srli_epi16(dj_product(a, b, top), shift),
                                         _mm512_srli_epi16(dj_product(a + 32, b + 32, top), shift));
    dj_store(to, _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), packed));
}

#elif defined(DONJON_AVX2)

typedef struct { __m256i low, high; } dj_block;

static inline dj_block dj_block_of(__m256i low, __m256i high) {
    dj_block block = {low, high};
    return block;
}

#define dj_load_block(from) dj_block_of(dj_load(from), dj_load((from) + 8))
#define dj_empty_block() dj_block_of(_mm256_setzero_si256(), _mm256_setzero_si256())

static inline void dj_store_block(int32_t *to, dj_block block) {
    dj_store(to, block.low);
    dj_store(to + 8, block.high);
}

static inline dj_block dj_add_blocks(dj_block a, dj_block b) {
    return dj_block_of(dj_add_sums(a.low, b.low), dj_add_sums(a.high, b.high));
}

/* Left to itself, GCC reorders a long sum, and runs out of registers. */
static inline dj_block dj_summed(__m256i low, __m256i high) {
#if defined(__GNUC__)
    __asm__("" : "+x"(low), "+x"(high));
#endif
    return dj_block_of(low, high);
}

static inline dj_block dj_dot_quads(dj_block block, const uint8_t *quad, const int8_t *weights) {
    const __m256i inputs = _mm256_set1_epi32(dj_word(quad)), ones = _mm256_set1_epi16(1);
    return dj_summed(dj_dot(block.low, _mm256_maddubs_epi16(inputs, dj_load(weights)), ones),
                     dj_dot(block.high, _mm256_maddubs_epi16(inputs, dj_load(weights + 32)), ones));
}

static inline dj_block dj_dot_pairs(dj_block block, const int16_t *pair, const int16_t *weights) {
    const __m256i inputs = _mm256_set1_epi32(dj_word(pair));
    return dj_summed(dj_dot(block.low, inputs, dj_load(weights)), dj_dot(block.high, inputs, dj_load(weights + 16)));
}

static inline uint64_t dj_nonzero_bytes(const uint8_t *bytes) {
    const __m256i zero = _mm256_setzero_si256();
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpgt_epi8(dj_load(bytes), zero))
           | (uint64_t)(uint32_t)_mm256_movemask_epi8(_mm256_cmpgt_epi8(dj_load(bytes + 32), zero)) << 32;
}

static inline void dj_store_products(uint8_t *to, const int16_t *a, const int16_t *b, int16_t top, int shift) {
    for (int at = 0; at < 64; at += 32) {
        __m256i packed = _mm256_packus_epi16(_mm256_srli_epi16(dj_product(a + at, b + at, top), shift),
                                             _mm256_srli_epi16(dj_product(a + at + 16, b + at + 16, top), shift));
        dj_store(to + at, _mm256_permute4x64_epi64(packed, 0xD8));
    }
}

#else

typedef struct { uint32_t sums[16]; } dj_block;

static inline dj_block dj_load_block(const int32_t *from) {
    dj_block block;
    memcpy(&block, from, sizeof block);
    return block;
}

static inline void dj_store_block(int32_t *to, dj_block block) { memcpy(to, &block, sizeof block); }

static inline dj_block dj_empty_block(void) {
    dj_block block = {{0}};
    return block;
}

static inline dj_block dj_add_blocks(dj_block a, dj_block b) {
    for (int at = 0; at < 16; at++) a.sums[at] += b.sums[at];
    return a;
}

static inline uint64_t dj_nonzero_bytes(const uint8_t *bytes) {
    uint64_t bits = 0;
    for (int at = 0; at < 64; at++) bits |= (uint64_t)(bytes[at] != 0) << at;
    return bits;
}

static inline void dj_store_products(uint8_t *__restrict to, const int16_t *a, const int16_t *b, int16_t top,
                                     int shift) {
    for (int at = 0; at < 64; at++) {
        int16_t left = a[at] < 0 ? 0 : a[at], right = b[at] < 0 ? 0 : b[at];
        to[at] = (uint8_t)((uint16_t)((left > top ? top : left) * (right > top ? top : right)) >> shift);
    }
}

#if defined(DONJON_NEON)

static inline dj_block dj_dot_quads(dj_block block, const uint8_t *quad, const int8_t *weights) {
    const int8x16_t inputs = vreinterpretq_s8_s32(vdupq_n_s32(dj_word(quad)));
    for (int at = 0; at < 16; at += 4) {
        int8x16_t part = vld1q_s8(weights + 4 * at);
        int32x4_t sums = vreinterpretq_s32_u32(vld1q_u32(block.sums + at));
#if defined(DONJON_DOTPROD)
        sums = vdotq_s32(sums, inputs, part);
#else
        int16x8_t pairs = vpaddq_s16(vmull_s8(vget_low_s8(inputs), vget_low_s8(part)), vmull_high_s8(inputs, part));
        sums = vpadalq_s16(sums, pairs);
#endif
        vst1q_u32(block.sums + at, vreinterpretq_u32_s32(sums));
    }
    return block;
}

static inline dj_block dj_dot_pairs(dj_block block, const int16_t *pair, const int16_t *weights) {
    for (int at = 0; at < 16; at += 4) {
        int16x4x2_t part = vld2_s16(weights + 2 * at);
        int32x4_t sums = vreinterpretq_s32_u32(vld1q_u32(block.sums + at));
        sums = vmlal_n_s16(vmlal_n_s16(sums, part.val[0], pair[0]), part.val[1], pair[1]);
        vst1q_u32(block.sums + at, vreinterpretq_u32_s32(sums));
    }
    return block;
}

static inline uint32_t dj_nonzero_quads(const uint8_t *bytes) {
    static const uint32_t places[8] = {1, 2, 4, 8, 16, 32, 64, 128};
    uint32x4_t bits = vdupq_n_u32(0);
    for (int at = 0; at < 8; at += 4) {
        uint32x4_t quads = vreinterpretq_u32_u8(vld1q_u8(bytes + 4 * at));
        bits = vorrq_u32(bits, vandq_u32(vtstq_u32(quads, quads), vld1q_u32(places + at)));
    }
    return vaddvq_u32(bits);
}

#else

static inline dj_block dj_dot_quads(dj_block block, const uint8_t *quad, const int8_t *weights) {
    for (int at = 0; at < 16; at++, weights += 4)
        block.sums[at] += (uint32_t)(quad[0] * weights[0] + quad[1] * weights[1] + quad[2] * weights[2]
                                     + quad[3] * weights[3]);
    return block;
}

static inline dj_block dj_dot_pairs(dj_block block, const int16_t *pair, const int16_t *weights) {
    for (int at = 0; at < 16; at++)
        block.sums[at] += (uint32_t)(pair[0] * weights[2 * at]) + (uint32_t)(pair[1] * weights[2 * at + 1]);
    return block;
}

static inline uint32_t dj_nonzero_quads(const uint8_t *bytes) {
    uint32_t bits = 0;
    for (int at = 0; at < 8; at++) bits |= (uint32_t)(dj_word(bytes + 4 * at) != 0) << at;
    return bits;
}

#endif
#endif

#endif
