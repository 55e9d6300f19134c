/* Sixteen floats at a time, for the trainer's loops that are too short for a compiler to vectorise well. */
#ifndef DONJON_SIMD_FLOATS_H
#define DONJON_SIMD_FLOATS_H

#include "simd.h"

/* to[i] += scale * from[i] */
static inline void dj_add_sixteen(float *__restrict to, const float *__restrict from, float scale) {
#if defined(DONJON_AVX512BW)
    _mm512_storeu_ps(to, _mm512_fmadd_ps(_mm512_loadu_ps(from), _mm512_set1_ps(scale), _mm512_loadu_ps(to)));
#elif defined(DONJON_AVX2)
    for (int at = 0; at < 16; at += 8)
        _mm256_storeu_ps(to + at,
                         _mm256_fmadd_ps(_mm256_loadu_ps(from + at), _mm256_set1_ps(scale), _mm256_loadu_ps(to + at)));
#elif defined(DONJON_NEON)
    for (int at = 0; at < 16; at += 4) vst1q_f32(to + at, vfmaq_n_f32(vld1q_f32(to + at), vld1q_f32(from + at), scale));
#else
    for (int at = 0; at < 16; at++) to[at] += scale * from[at];
#endif
}

#endif
