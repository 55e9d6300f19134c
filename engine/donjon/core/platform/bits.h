/* Bit instructions that Cython cannot name. */
#ifndef DONJON_BITS_H
#define DONJON_BITS_H

#include <stdint.h>

#if defined(_MSC_VER)
#include <intrin.h>
#include <stdlib.h>
#elif defined(DONJON_AVX512BW) || defined(DONJON_AVX512)
#include <immintrin.h>
#endif

#if defined(_MSC_VER)
static __forceinline int dj_lowest(uint64_t bits) {
    unsigned long index;
    _BitScanForward64(&index, bits);
    return (int)index;
}
static __forceinline int dj_highest(uint64_t bits) {
    unsigned long index;
    _BitScanReverse64(&index, bits);
    return (int)index;
}
#define dj_highest_bit(bits) (1ULL << dj_highest(bits))
#define dj_multiply_high __umulh
#else
#define dj_lowest __builtin_ctzll
#define dj_highest(bits) (63 ^ __builtin_clzll(bits))
#define dj_highest_bit(bits) (1ULL << 63 >> __builtin_clzll(bits))
#define dj_multiply_high(a, b) ((uint64_t)(((unsigned __int128)(a) * (b)) >> 64))
#endif

#if defined(__POPCNT__) || (defined(__aarch64__) && !defined(_MSC_VER))
#define dj_count __builtin_popcountll
#elif defined(_MSC_VER) && defined(__AVX2__)
#define dj_count(bits) ((int)__popcnt64(bits))
#else
static inline int dj_count(uint64_t bits) {
    bits -= (bits >> 1) & 0x5555555555555555ULL;
    bits = (bits & 0x3333333333333333ULL) + ((bits >> 2) & 0x3333333333333333ULL);
    return (int)((((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0FULL) * 0x0101010101010101ULL) >> 56);
}
#endif

/* Every processor with AVX-512 has a fast PEXT. Some with AVX2 (AMD up to Zen 2) do not. */
#if defined(DONJON_AVX512BW) || defined(DONJON_AVX512)
#define dj_slider_index(occupied, mask, magic, shift) _pext_u64(occupied, mask)
#else
#define dj_slider_index(occupied, mask, magic, shift) ((((occupied) & (mask)) * (magic)) >> (shift))
#endif

/* A member of this type makes its struct start on a cache line. */
#if defined(_MSC_VER)
typedef struct { __declspec(align(64)) char unused; } dj_aligner;
#else
typedef struct { char unused __attribute__((aligned(64))); } dj_aligner;
#endif

#if defined(_MSC_VER) && defined(_M_X64)
#define dj_prefetch(address) _mm_prefetch((const char *)(address), _MM_HINT_T0)
#elif defined(_MSC_VER)
#define dj_prefetch __prefetch
#else
/* GCC drops every call to a function that only prefetches, as having no effect. The empty statement is one. */
static inline void dj_prefetch(const void *address) {
    __builtin_prefetch(address);
    __asm__ volatile("");
}
#endif

#endif
