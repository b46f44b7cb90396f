/* Everything that differs between instruction sets. The including file picks one with a SIMD_ macro.
 * `vf` is WIDTH floats and takes + - * /, also with a plain float; `vmask` takes & | ~. */
#ifndef TASSEL_SIMD_SIMD_H
#define TASSEL_SIMD_SIMD_H

#include "lanes.h"

#include <string.h>

#ifdef __GNUC__
#ifdef TASSEL_QUICK_BUILD /* for tests: forced inline, sanitized or unoptimised kernels take minutes to compile */
#define INLINE static inline __attribute__((unused))
#else
#define INLINE static inline __attribute__((always_inline, unused))
#endif
#define RARE static __attribute__((noinline, unused))
#define COLD static __attribute__((noinline, unused, cold))
#define UNLIKELY(x) __builtin_expect(!!(x), 0)
#else
#define INLINE static inline
#define RARE static
#define COLD static
#define UNLIKELY(x) (x)
#endif

#if defined(__GNUC__) && !defined(__wasm__) && !defined(TASSEL_QUICK_BUILD)
#define UNROLLED _Pragma("GCC unroll 20")
#else
#define UNROLLED
#endif

/* Long, and used in several places. A .wasm is downloaded, so there it is worth a call to hold one copy. */
#ifdef __wasm__
#define BULKY RARE
#else
#define BULKY INLINE
#endif

#if defined(SIMD_AVX512)
#define WIDTH 16
#define X86(name) _mm512_##name
#elif defined(SIMD_AVX2)
#define WIDTH 8
#define X86(name) _mm256_##name
#elif defined(SIMD_SSE2)
#define WIDTH 4
#define X86(name) _mm_##name
#elif defined(SIMD_NEON) || defined(SIMD_WASM)
#define WIDTH 4
#else
#define WIDTH 1
#endif

#define ALL_LANES ((lane_set)((1u << WIDTH) - 1))

#if WIDTH == 1

typedef float vf;
typedef int32_t vmask;
INLINE vf v_splat(float x) {
    return x;
}
INLINE vf v_sqrt(vf x) {
    return sqrtf(x);
}
INLINE vf v_abs(vf x) {
    return fabsf(x);
}
INLINE vmask v_lt(vf a, vf b) {
    return -(a < b);
}
INLINE vmask v_le(vf a, vf b) {
    return -(a <= b);
}
INLINE vmask v_eq(vf a, vf b) {
    return -(a == b);
}
INLINE vf v_select(vmask m, vf yes, vf no) {
    return m ? yes : no;
}
INLINE vf v_negate_if_negative(vf x, vf sign) {
    return signbit(sign) ? -x : x;
}
INLINE lane_set mask_lanes(vmask m) {
    return (lane_set)m & 1;
}
INLINE vmask lanes_mask(lane_set lanes) {
    return -(vmask)(lanes & 1);
}

#else

typedef float vf __attribute__((vector_size(4 * WIDTH), may_alias));
typedef int32_t vi __attribute__((vector_size(4 * WIDTH), may_alias));
/* Subtracting zero keeps the sign of -0, which adding it would not. */
INLINE vf v_splat(float x) {
    return x - (vf){0};
}
INLINE vf v_abs(vf x) {
    return (vf)((vi)x & INT32_MAX);
}
INLINE vf v_negate_if_negative(vf x, vf sign) {
    return (vf)((vi)x ^ ((vi)sign & INT32_MIN));
}

#if WIDTH == 16
typedef __mmask16 vmask;
INLINE vmask v_lt(vf a, vf b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}
INLINE vmask v_le(vf a, vf b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
}
INLINE vmask v_eq(vf a, vf b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ);
}
INLINE vf v_select(vmask m, vf yes, vf no) {
    return _mm512_mask_blend_ps(m, no, yes);
}
INLINE lane_set mask_lanes(vmask m) {
    return m;
}
INLINE vmask lanes_mask(lane_set lanes) {
    return (vmask)lanes;
}
#else
typedef vi vmask;
#if WIDTH == 8
#define LANE_BITS ((vi){1, 2, 4, 8, 16, 32, 64, 128})
INLINE vf v_select(vmask m, vf yes, vf no) {
    return _mm256_blendv_ps(no, yes, (vf)m);
}
#else
#define LANE_BITS ((vi){1, 2, 4, 8})
INLINE vf v_select(vmask m, vf yes, vf no) {
    return (vf)((m & (vi)yes) | (~m & (vi)no));
}
#endif
INLINE vmask v_lt(vf a, vf b) {
    return a < b;
}
INLINE vmask v_le(vf a, vf b) {
    return a <= b;
}
INLINE vmask v_eq(vf a, vf b) {
    return a == b;
}
INLINE vmask lanes_mask(lane_set lanes) {
    return (LANE_BITS & (int32_t)lanes) == LANE_BITS;
}
#if defined(X86)
INLINE lane_set mask_lanes(vmask m) {
    return (lane_set)X86(movemask_ps)((vf)m);
}
#elif defined(SIMD_NEON)
INLINE lane_set mask_lanes(vmask m) {
    return (lane_set)vaddvq_s32((int32x4_t)(m & LANE_BITS));
}
#else
INLINE lane_set mask_lanes(vmask m) {
    return (lane_set)wasm_i32x4_bitmask((v128_t)m);
}
#endif
#endif

INLINE bool v_any_bit(vi x) {
#if WIDTH == 16
    return _mm512_test_epi32_mask((__m512i)x, (__m512i)x) != 0;
#elif WIDTH == 8
    return !_mm256_testz_si256((__m256i)x, (__m256i)x);
#else
    return mask_lanes(x == 0) != ALL_LANES;
#endif
}

/* Transposes each 4 x 4 block of floats across the four vectors. */
#if defined(X86)
INLINE vf v_sqrt(vf x) {
    return X86(sqrt_ps)(x);
}
INLINE void v_transpose(vf v[4]) {
    vf a = X86(unpacklo_ps)(v[0], v[1]), b = X86(unpacklo_ps)(v[2], v[3]);
    vf c = X86(unpackhi_ps)(v[0], v[1]), d = X86(unpackhi_ps)(v[2], v[3]);
    v[0] = X86(shuffle_ps)(a, b, 0x44);
    v[1] = X86(shuffle_ps)(a, b, 0xEE);
    v[2] = X86(shuffle_ps)(c, d, 0x44);
    v[3] = X86(shuffle_ps)(c, d, 0xEE);
}
#elif defined(SIMD_WASM)
INLINE vf v_sqrt(vf x) {
    return (vf)wasm_f32x4_sqrt((v128_t)x);
}
/* Engines have one instruction for each of these shuffles, and ten for those that the compiler would pick. */
INLINE void v_transpose(vf v[4]) {
    v128_t a = wasm_i32x4_shuffle(v[0], v[1], 0, 4, 1, 5), b = wasm_i32x4_shuffle(v[2], v[3], 0, 4, 1, 5);
    v128_t c = wasm_i32x4_shuffle(v[0], v[1], 2, 6, 3, 7), d = wasm_i32x4_shuffle(v[2], v[3], 2, 6, 3, 7);
    v[0] = (vf)wasm_i64x2_shuffle(a, b, 0, 2);
    v[1] = (vf)wasm_i64x2_shuffle(a, b, 1, 3);
    v[2] = (vf)wasm_i64x2_shuffle(c, d, 0, 2);
    v[3] = (vf)wasm_i64x2_shuffle(c, d, 1, 3);
}
#else
INLINE vf v_sqrt(vf x) {
    return (vf)vsqrtq_f32((float32x4_t)x);
}
INLINE void v_transpose(vf v[4]) {
    vf a = {v[0][0], v[1][0], v[0][1], v[1][1]}, b = {v[2][0], v[3][0], v[2][1], v[3][1]};
    vf c = {v[0][2], v[1][2], v[0][3], v[1][3]}, d = {v[2][2], v[3][2], v[2][3], v[3][3]};
    v[0] = (vf){a[0], a[1], b[0], b[1]};
    v[1] = (vf){a[2], a[3], b[2], b[3]};
    v[2] = (vf){c[0], c[1], d[0], d[1]};
    v[3] = (vf){c[2], c[3], d[2], d[3]};
}
#endif

#endif

/* Both give `b` if either is NaN, as x86's own instructions do. */
#ifdef X86
INLINE vf v_min(vf a, vf b) {
    return X86(min_ps)(a, b);
}
INLINE vf v_max(vf a, vf b) {
    return X86(max_ps)(a, b);
}
#elif defined(SIMD_WASM)
INLINE vf v_min(vf a, vf b) {
    return (vf)wasm_f32x4_pmin((v128_t)b, (v128_t)a);
}
INLINE vf v_max(vf a, vf b) {
    return (vf)wasm_f32x4_pmax((v128_t)b, (v128_t)a);
}
#else
INLINE vf v_min(vf a, vf b) {
    return v_select(v_lt(a, b), a, b);
}
INLINE vf v_max(vf a, vf b) {
    return v_select(v_lt(b, a), a, b);
}
#endif

/* Two vectors as one row of lanes, moved along by one: `v_shift_down` starts at the second lane of `low`, and
 * `v_shift_up` at its last. */
INLINE vf v_shift_down(vf low, vf high) {
#if WIDTH == 16
    return (vf)_mm512_alignr_epi32((__m512i)high, (__m512i)low, 1);
#elif WIDTH == 8
    return _mm256_permutevar8x32_ps(_mm256_blend_ps(low, high, 0x01), _mm256_setr_epi32(1, 2, 3, 4, 5, 6, 7, 0));
#elif WIDTH == 4
    return (vf){low[1], low[2], low[3], high[0]};
#else
    (void)low;
    return high;
#endif
}

INLINE vf v_shift_up(vf low, vf high) {
#if WIDTH == 16
    return (vf)_mm512_alignr_epi32((__m512i)high, (__m512i)low, 15);
#elif WIDTH == 8
    return _mm256_permutevar8x32_ps(_mm256_blend_ps(high, low, 0x80), _mm256_setr_epi32(7, 0, 1, 2, 3, 4, 5, 6));
#elif WIDTH == 4
    return (vf){low[3], high[0], high[1], high[2]};
#else
    (void)high;
    return low;
#endif
}

/* Lane i of the array at `pointers`, which may be of any pointer type. */
INLINE const float *lane_source(const void *pointers, int i, size_t offset) {
    const char *source;
    memcpy(&source, (const char *)pointers + (size_t)i * sizeof source, sizeof source);
    return (const float *)(const void *)(source + offset);
}

#if WIDTH > 1
/* Four floats each from lanes i, i + 4, i + 8 and so on. */
INLINE vf v_load_quads(const void *pointers, int i, size_t offset) {
#if WIDTH == 16
    vf v = _mm512_castps128_ps512(_mm_loadu_ps(lane_source(pointers, i, offset)));
    v = _mm512_insertf32x4(v, _mm_loadu_ps(lane_source(pointers, i + 4, offset)), 1);
    v = _mm512_insertf32x4(v, _mm_loadu_ps(lane_source(pointers, i + 8, offset)), 2);
    return _mm512_insertf32x4(v, _mm_loadu_ps(lane_source(pointers, i + 12, offset)), 3);
#elif WIDTH == 8
    return _mm256_loadu2_m128(lane_source(pointers, i + 4, offset), lane_source(pointers, i, offset));
#else
    vf v;
    memcpy(&v, lane_source(pointers, i, offset), sizeof v);
    return v;
#endif
}
#endif

/* The four floats at `offset` bytes past each lane's pointer, as four vectors. */
INLINE void v_gather4(const void *pointers, size_t offset, vf out[4]) {
#if WIDTH == 1
    memcpy(out, lane_source(pointers, 0, offset), 4 * sizeof(float));
#else
    out[0] = v_load_quads(pointers, 0, offset);
    out[1] = v_load_quads(pointers, 1, offset);
    out[2] = v_load_quads(pointers, 2, offset);
    out[3] = v_load_quads(pointers, 3, offset);
    v_transpose(out);
#endif
}

/* Rearranges four vectors in place so that v_quad_of finds each lane's four floats together. */
INLINE void v_to_quads(vf v[4]) {
#if WIDTH > 1
    v_transpose(v);
#else
    (void)v;
#endif
}

INLINE const float *v_quad_of(const vf v[4], lane_set i) {
    return (const float *)v + (i & 3) * WIDTH + (i & ~3u);
}

INLINE float v_lane(const vf *v, lane_set i) {
    return ((const float *)v)[i];
}
INLINE void v_set_lane(vf *v, lane_set i, float x) {
    ((float *)v)[i] = x;
}

#endif
