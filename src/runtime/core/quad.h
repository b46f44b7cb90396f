/* The per-bone work of every frame, four floats at a time. Each function has a plain twin in maths.h that
 * gives the same result, and is that twin where the compiler has no vector types. */
#ifndef TASSEL_CORE_QUAD_H
#define TASSEL_CORE_QUAD_H

#include "bytes.h"
#include "maths.h"

#include <string.h>

#ifdef __GNUC__

typedef float quad __attribute__((vector_size(16)));
typedef int32_t quad_bits __attribute__((vector_size(16)));

#ifdef __wasm_simd128__
/* Left to itself, the compiler merges these into shuffles for which engines have no single instruction. */
#include <wasm_simd128.h>
#define SWIZZLE(q, x, y, z, w) ((quad)wasm_i32x4_shuffle(q, q, x, y, z, w))
#else
#define SWIZZLE(q, x, y, z, w) ((quad){(q)[x], (q)[y], (q)[z], (q)[w]})
#endif

static inline quad quad_load(const void *base, size_t offset) {
    quad q;
    memcpy(&q, (const char *)base + offset, sizeof q);
    return q;
}

static inline quad quad_abs(quad q) {
    return (quad)((quad_bits)q & INT32_MAX);
}
static inline quad quad_negate_w(quad q) {
    return (quad)((quad_bits)q ^ (quad_bits){0, 0, 0, INT32_MIN});
}

static inline quad quad_sum(quad q) {
    q += SWIZZLE(q, 1, 0, 3, 2);
    return q + SWIZZLE(q, 2, 3, 0, 1);
}

static inline quad quad_cross(quad a, quad b) {
    quad c = a * SWIZZLE(b, 1, 2, 0, 3) - SWIZZLE(a, 1, 2, 0, 3) * b;
    return SWIZZLE(c, 1, 2, 0, 3);
}

/* The fourth float of `v` is ignored, and that of the result means nothing. */
static inline quad quad_rotate(quad q, quad v) {
    quad t = quad_cross(q, v + v);
    return v + t * SWIZZLE(q, 3, 3, 3, 3) + quad_cross(q, t);
}

static inline quad quad_xyz(quad q) {
    return (quad)((quad_bits)q & (quad_bits){-1, -1, -1, 0});
}

static inline quad quad_with_w(quad xyz, quad w) {
    return (quad){xyz[0], xyz[1], xyz[2], w[3]};
}

static inline bool quad_all(quad_bits mask) {
#ifdef __wasm_simd128__
    return wasm_i32x4_all_true((v128_t)mask);
#else
    uint64_t halves[2];
    memcpy(halves, &mask, sizeof halves);
    return (halves[0] & halves[1]) == UINT64_MAX;
#endif
}

static inline bool transforms_usable(const tassel_transform *t, int32_t count) {
    quad_bits usable = {-1, -1, -1, -1};
    for (int32_t i = 0; i < count; i++) {
        quad rotation = quad_load(t + i, offsetof(tassel_transform, rotation)), square = quad_sum(rotation * rotation);
        quad scale = quad_abs(quad_load(t + i, offsetof(tassel_transform, rotation.w)));
        usable &= (quad_abs(quad_load(t + i, 0)) <= MAX_LENGTH) & (scale <= MAX_LENGTH) &
                  (scale >= (quad){0, MIN_SCALE, MIN_SCALE, MIN_SCALE}) & (square >= 1e-12f) & (square <= 1e12f);
    }
    return quad_all(usable);
}

/* A frame in registers. Its scale is also kept apart, so that a child's offset need not wait for its position. */
typedef struct held_frame {
    quad spot, turn, size;
} held_frame;

static inline held_frame hold_frame(const frame *f) {
    quad spot = quad_load(f, 0);
    return (held_frame){spot, quad_load(f, offsetof(frame, rotation)), SWIZZLE(spot, 3, 3, 3, 3)};
}

static inline void store_frame(frame *out, held_frame f) {
    memcpy(out, &f.spot, sizeof f.spot);
    memcpy(&out->rotation, &f.turn, sizeof f.turn);
}

/* Its scale is even and its rotation unit, so frame_from would change nothing. */
static inline bool is_frame(const tassel_transform *t) {
    quad turn = quad_load(t, offsetof(tassel_transform, rotation));
    return same_bytes(&t->scale.x, &t->scale.y, 2 * sizeof(float)) && fabsf(quad_sum(turn * turn)[0] - 1) < 1e-6f;
}

/* `local` must pass is_frame. */
static inline held_frame held_child(held_frame parent, const tassel_transform *local) {
    quad a = parent.turn, b = quad_load(local, offsetof(tassel_transform, rotation));
    quad offset = quad_rotate(a, quad_load(local, 0) * parent.size), size = parent.size * local->scale.x;
    quad turn = (SWIZZLE(a, 3, 3, 3, 3) * b + quad_negate_w(SWIZZLE(a, 0, 1, 2, 0) * SWIZZLE(b, 3, 3, 3, 0))) +
                (quad_negate_w(SWIZZLE(a, 1, 2, 0, 1) * SWIZZLE(b, 2, 0, 1, 1)) -
                 SWIZZLE(a, 2, 0, 1, 2) * SWIZZLE(b, 1, 2, 0, 2));
    return (held_frame){quad_with_w(parent.spot + offset, size), turn, size};
}

static inline held_frame held_root(vec3 position, const tassel_root *root) {
    frame own = frame_from(position, root->rotation, root->scale);
    quad spot = {position.x, position.y, position.z, own.scale};
    return (held_frame){
        spot, {own.rotation.x, own.rotation.y, own.rotation.z, own.rotation.w}, SWIZZLE(spot, 3, 3, 3, 3)};
}

/* Whether some frames are all in range, and at least the square of the furthest that any moved. */
typedef struct frame_bounds {
    quad shift, moves;
    quad_bits usable, flipped;
} frame_bounds;

static inline frame_bounds frame_bounds_start(vec3 shift) {
    return (frame_bounds){.shift = {shift.x, shift.y, shift.z, 0}, .usable = {-1, -1, -1, -1}};
}

static inline void frame_bounds_add(frame_bounds *b, const frame *before, held_frame now) {
    quad was = quad_load(before, 0), size = quad_abs(now.spot), move = now.spot - (was + b->shift);
    b->usable &= (size <= MAX_LENGTH) & (size >= (quad){0, 0, 0, MIN_SCALE});
    b->flipped |= (quad_bits)now.spot ^ (quad_bits)was;
    b->moves += move * move;
}

/* A change of mirror counts as a move without end. */
static inline float frame_bounds_furthest(const frame_bounds *b) {
    return !quad_all(b->usable) ? NAN : b->flipped[3] < 0 ? INFINITY : quad_sum(quad_xyz(b->moves))[0];
}

/* Writes parent x `local` and `w` as four floats. `local` must be followed by at least one more float. */
static inline void place_point(void *out, const frame *parent, const void *local, bool from_origin, float w) {
    quad spot = quad_load(parent, 0);
    quad point =
        quad_rotate(quad_load(parent, offsetof(frame, rotation)), quad_load(local, 0) * SWIZZLE(spot, 3, 3, 3, 3));
    point = from_origin ? point + spot : point;
    point = quad_with_w(point, (quad){w, w, w, w});
    memcpy(out, &point, sizeof point);
}

#else

static inline bool transforms_usable(const tassel_transform *t, int32_t count) {
    for (int32_t i = 0; i < count; i++)
        if (!transform_usable(&t[i]))
            return false;
    return true;
}

typedef frame held_frame;

static inline held_frame hold_frame(const frame *f) {
    return *f;
}

static inline void store_frame(frame *out, held_frame f) {
    *out = f;
}

static inline bool is_frame(const tassel_transform *t) {
    return t->scale.x == t->scale.y && t->scale.x == t->scale.z &&
           fabsf(quat_dot(t->rotation, t->rotation) - 1) < 1e-6f;
}

static inline held_frame held_child(held_frame parent, const tassel_transform *local) {
    return frame_child(&parent, local);
}

static inline held_frame held_root(vec3 position, const tassel_root *root) {
    return frame_from(position, root->rotation, root->scale);
}

typedef struct frame_bounds {
    vec3 shift;
    float moves;
} frame_bounds;

static inline frame_bounds frame_bounds_start(vec3 shift) {
    return (frame_bounds){shift, 0};
}

static inline void frame_bounds_add(frame_bounds *b, const frame *before, held_frame now) {
    vec3 move = vec3_sub(now.position, vec3_add(before->position, b->shift));
    b->moves += (before->scale < 0) != (now.scale < 0) ? INFINITY : vec3_dot(move, move);
    if (!vec3_usable(now.position) || !scale_usable((vec3){now.scale, 1, 1}))
        b->moves = NAN;
}

static inline float frame_bounds_furthest(const frame_bounds *b) {
    return b->moves;
}

static inline void place_point(void *out, const frame *parent, const void *local, bool from_origin, float w) {
    vec3 point = quat_rotate(parent->rotation, vec3_scale(*(const vec3 *)local, parent->scale));
    point = from_origin ? vec3_add(point, parent->position) : point;
    memcpy(out, (float[4]){point.x, point.y, point.z, w}, 4 * sizeof(float));
}

#endif

#endif
