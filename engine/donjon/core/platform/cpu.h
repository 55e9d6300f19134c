/* Which instruction sets the processor has and the operating system saves. */
#ifndef DONJON_CPU_H
#define DONJON_CPU_H

#include <stdint.h>

#if defined(__x86_64__) || defined(_M_X64)

#if defined(_MSC_VER)
#include <intrin.h>
#define dj_cpuid(leaf, registers) __cpuidex((int *)(registers), leaf, 0)
#define dj_saved_state() ((uint32_t)_xgetbv(0))
#else
#include <cpuid.h>
#define dj_cpuid(leaf, r) __cpuid_count(leaf, 0, (r)[0], (r)[1], (r)[2], (r)[3])
static inline uint32_t dj_saved_state(void) {
    uint32_t low, high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
}
#endif

#define DJ_ALL(word, bits) (((word) & (bits)) == (bits))

/* 0: baseline. 1: AVX2, FMA, BMI1, BMI2, LZCNT and POPCNT. 2: also AVX-512 F, DQ, BW and VL. 3: also VNNI. */
static inline int dj_x86_target(void) {
    uint32_t top[4], basic[4], extended[4], further[4];
    dj_cpuid(0, top);
    if (top[0] < 7) return 0;
    dj_cpuid(1, basic);
    dj_cpuid(7, extended);
    dj_cpuid(0x80000001, further);
    if (!DJ_ALL(basic[2], 1u << 12 | 1u << 23 | 1u << 27 | 1u << 28) || !DJ_ALL(further[2], 1u << 5)) return 0;
    if (!DJ_ALL(dj_saved_state(), 0x06u) || !DJ_ALL(extended[1], 1u << 3 | 1u << 5 | 1u << 8)) return 0;
    if (!DJ_ALL(dj_saved_state(), 0xE6u) || !DJ_ALL(extended[1], 1u << 16 | 1u << 17 | 1u << 30 | 1u << 31)) return 1;
    return DJ_ALL(extended[2], 1u << 11) ? 3 : 2;
}

#else
#define dj_x86_target() 0
#endif

/* 0: not aarch64. 1: NEON. 2: also the dot products of Armv8.2. */
#if !defined(__aarch64__) && !defined(_M_ARM64)
#define dj_arm_target() 0
#elif defined(__ARM_FEATURE_DOTPROD) /* as on every Mac */
#define dj_arm_target() 2
#elif defined(__linux__)
#include <sys/auxv.h>
#define dj_arm_target() (getauxval(AT_HWCAP) & 1ul << 20 /* HWCAP_ASIMDDP */ ? 2 : 1)
#elif defined(_WIN32)
#define WIN32_LEAN_AND_MEAN
#define NOMINMAX
#include <windows.h>
#define dj_arm_target() (IsProcessorFeaturePresent(43 /* PF_ARM_V82_DP_INSTRUCTIONS_AVAILABLE */) ? 2 : 1)
#else
#define dj_arm_target() 1
#endif

#endif
