/* Comparing and checking many transforms, read as one row of floats. */
#ifndef TASSEL_SIMD_POSE_CHECK_H
#define TASSEL_SIMD_POSE_CHECK_H

#include "../core/bytes.h"
#include "../solvers/kernel.h"
#include "vector_maths.h"

enum { TRANSFORM_FLOATS = sizeof(tassel_transform) / sizeof(float) };

INLINE vf v_load_unaligned(const void *floats, int index) {
    vf v;
    memcpy(&v, (const char *)floats + (size_t)index * sizeof(float), sizeof v);
    return v;
}

/* The sum of some floats' sizes, which a NaN spoils, and the least by which one passes its lower limit. */
typedef struct size_tally {
    vf sum, margin;
} size_tally;

/* A rotation is far enough from zero if its w alone is. */
INLINE void tally_floats(size_tally *tally, const tassel_transform *t, int index) {
#define LEAST_SIZES 0, 0, 0, 0, 0, 0, 2e-6f, MIN_SCALE, MIN_SCALE, MIN_SCALE
    static const float least[] = {LEAST_SIZES, LEAST_SIZES, LEAST_SIZES};
    vf size = v_abs(v_load_unaligned(t, index));
    tally->sum = tally->sum + size;
    tally->margin = v_min(tally->margin, size - v_load_unaligned(least, index % TRANSFORM_FLOATS));
}

/* Below this, no rotation's square is too large either. */
INLINE bool tally_passes(size_tally tally) {
    return mask_lanes(v_le(tally.sum, v_splat(4e5f)) & v_le(v_splat(0), tally.margin)) == ALL_LANES;
}

enum { BLOCK_FLOATS = BLOCK_BONES * TRANSFORM_FLOATS };

/* A block is not always a whole number of vectors, so its last may overlap the one before. */
INLINE int within_block(int index) {
    return index < BLOCK_FLOATS - WIDTH ? index : BLOCK_FLOATS - WIDTH;
}

INLINE bool block_usable(const tassel_transform *t) {
    size_tally tally = {v_splat(0), v_splat(0)};
    UNROLLED
    for (int index = 0; index < BLOCK_FLOATS; index += WIDTH)
        tally_floats(&tally, t, within_block(index));
    return tally_passes(tally) || transforms_usable(t, BLOCK_BONES);
}

INLINE bool blocks_differ(const tassel_transform *a, const tassel_transform *b) {
#if WIDTH == 1
    return !same_bytes(a, b, BLOCK_BONES * sizeof *a);
#else
    vi differ = {0};
    UNROLLED
    for (int index = 0; index < BLOCK_FLOATS; index += WIDTH)
        differ |= (vi)v_load_unaligned(a, within_block(index)) ^ (vi)v_load_unaligned(b, within_block(index));
    return v_any_bit(differ);
#endif
}

/* The same answer as transforms_usable. */
static bool pose_usable(const tassel_transform *pose, int32_t count) {
    if (count < BLOCK_BONES)
        return transforms_usable(pose, count);
    for (int32_t first = 0; first < count; first += BLOCK_BONES)
        if (!block_usable(pose + (first < count - BLOCK_BONES ? first : count - BLOCK_BONES)))
            return false;
    return true;
}

/* At most WORD_BONES. A last block that is not whole is left to the caller. */
INLINE uint32_t changed_blocks(const tassel_transform *own, const tassel_transform *pose, int32_t count,
                               const char *next) {
    const size_t size = BLOCK_BONES * sizeof *own;
    uint32_t bits = 0;
    for (size_t block = 0; block < (size_t)count / BLOCK_BONES; block++) {
        prefetch(next + block * size, size);
        bits |= (uint32_t)blocks_differ(own + block * BLOCK_BONES, pose + block * BLOCK_BONES) << block;
    }
    return bits;
}

/* Gives a bit for each block in which `pose` differs from `own`, and returns whether those blocks are all usable. It
 * fetches as much of `next`, which is the `own` of a later call. */
static bool find_changes(const tassel_transform *own, const tassel_transform *pose, int32_t count, uint32_t *changed,
                         const void *next) {
    bool usable = true;
    for (int32_t first = 0; first < count; first += WORD_BONES) {
        uint32_t bits =
            changed_blocks(own + first, pose + first, count - first < WORD_BONES ? count - first : WORD_BONES,
                           (const char *)next + (size_t)first * sizeof *own);
        EACH_LANE (block, bits)
            usable &= block_usable(pose + first + (size_t)block * BLOCK_BONES);
        changed[first / WORD_BONES] = bits;
    }
    int32_t odd = count % BLOCK_BONES, last = count - odd;
    if (!odd || same_bytes(own + last, pose + last, (size_t)odd * sizeof *own))
        return usable;
    changed[last / WORD_BONES] |= 1u << last / BLOCK_BONES % 32;
    return usable && transforms_usable(pose + last, odd);
}

#endif
