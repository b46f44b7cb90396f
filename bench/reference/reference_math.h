/* Textbook vector maths for the reference, apart from the runtime's so that neither can hide the other's fault. */
#ifndef TASSEL_REFERENCE_MATH_H
#define TASSEL_REFERENCE_MATH_H

#include <math.h>
#include <tassel/tassel.h>

#define REF_PI 3.14159265358979323846f
#define REF_NO_ROTATION ((tassel_quat){0, 0, 0, 1})

/* A space: p stands at position + rotation * (scale * p). A mirror is a negative scale and half a turn. */
typedef struct ref_frame {
    tassel_vec3 position;
    tassel_quat rotation;
    float scale;
} ref_frame;

static inline float ref_radians(float degrees) {
    return degrees * (REF_PI / 180);
}
static inline float ref_clamp(float x, float low, float high) {
    return x < low ? low : x > high ? high : x;
}
static inline tassel_vec3 ref_add(tassel_vec3 a, tassel_vec3 b) {
    return (tassel_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}
static inline tassel_vec3 ref_sub(tassel_vec3 a, tassel_vec3 b) {
    return (tassel_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}
static inline tassel_vec3 ref_scale(tassel_vec3 a, float s) {
    return (tassel_vec3){a.x * s, a.y * s, a.z * s};
}
static inline tassel_vec3 ref_add_scaled(tassel_vec3 a, tassel_vec3 b, float s) {
    return ref_add(a, ref_scale(b, s));
}
static inline tassel_vec3 ref_lerp(tassel_vec3 a, tassel_vec3 b, float t) {
    return ref_add_scaled(a, ref_sub(b, a), t);
}
static inline float ref_dot(tassel_vec3 a, tassel_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline tassel_vec3 ref_cross(tassel_vec3 a, tassel_vec3 b) {
    return (tassel_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
static inline float ref_length(tassel_vec3 a) {
    return sqrtf(ref_dot(a, a));
}

static inline tassel_vec3 ref_normalize_or(tassel_vec3 a, tassel_vec3 fallback) {
    float squared = ref_dot(a, a);
    return squared > 1e-20f ? ref_scale(a, 1 / sqrtf(squared)) : fallback;
}

/* Any unit vector at right angles to a unit vector. */
static inline tassel_vec3 ref_perpendicular(tassel_vec3 a) {
    tassel_vec3 across = fabsf(a.x) > fabsf(a.z) ? (tassel_vec3){-a.y, a.x, 0} : (tassel_vec3){0, -a.z, a.y};
    return ref_normalize_or(across, (tassel_vec3){1, 0, 0});
}

static inline tassel_quat ref_multiply(tassel_quat a, tassel_quat b) {
    return (tassel_quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                         a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}
static inline tassel_quat ref_inverse(tassel_quat q) {
    return (tassel_quat){-q.x, -q.y, -q.z, q.w};
}

static inline tassel_vec3 ref_rotate(tassel_quat q, tassel_vec3 v) {
    tassel_vec3 axis = {q.x, q.y, q.z};
    tassel_vec3 twice = ref_scale(ref_cross(axis, v), 2);
    return ref_add(ref_add_scaled(v, twice, q.w), ref_cross(axis, twice));
}
static inline tassel_vec3 ref_unrotate(tassel_quat q, tassel_vec3 v) {
    return ref_rotate(ref_inverse(q), v);
}

static inline tassel_quat ref_normalize_quat(tassel_quat q) {
    float s = 1 / sqrtf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return (tassel_quat){q.x * s, q.y * s, q.z * s, q.w * s};
}

static inline tassel_quat ref_nlerp(tassel_quat a, tassel_quat b, float t) {
    float s = 1 - t;
    t = copysignf(t, a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w);
    return ref_normalize_quat(
        (tassel_quat){a.x * s + b.x * t, a.y * s + b.y * t, a.z * s + b.z * t, a.w * s + b.w * t});
}

static inline tassel_quat ref_axis_angle(tassel_vec3 axis, float radians) {
    float s = sinf(radians / 2);
    return (tassel_quat){axis.x * s, axis.y * s, axis.z * s, cosf(radians / 2)};
}

/* The shortest arc between two unit vectors. */
static inline tassel_quat ref_arc(tassel_vec3 from, tassel_vec3 to) {
    float w = 1 + ref_dot(from, to);
    if (w < 1e-6f) {
        tassel_vec3 axis = ref_perpendicular(from);
        return (tassel_quat){axis.x, axis.y, axis.z, 0};
    }
    tassel_vec3 axis = ref_cross(from, to);
    return ref_normalize_quat((tassel_quat){axis.x, axis.y, axis.z, w});
}

static inline tassel_vec3 ref_from_frame(const ref_frame *frame, tassel_vec3 local) {
    return ref_add_scaled(frame->position, ref_rotate(frame->rotation, local), frame->scale);
}
static inline tassel_vec3 ref_into_frame(const ref_frame *frame, tassel_vec3 point) {
    return ref_scale(ref_unrotate(frame->rotation, ref_sub(point, frame->position)), 1 / frame->scale);
}

/* An uneven scale counts as its mean. */
static inline ref_frame ref_make_frame(tassel_vec3 position, tassel_quat rotation, tassel_vec3 scale) {
    ref_frame frame = {position, rotation, (fabsf(scale.x) + fabsf(scale.y) + fabsf(scale.z)) * (1.0f / 3)};
    if (scale.x > 0 && scale.y > 0 && scale.z > 0)
        return frame;
    float sign = copysignf(1, scale.x * scale.y * scale.z);
    tassel_quat half_turn = {scale.x * sign > 0, scale.y * sign > 0, scale.z * sign > 0, 0};
    if (half_turn.x + half_turn.y + half_turn.z == 1)
        frame.rotation = ref_multiply(rotation, half_turn);
    frame.scale *= sign;
    return frame;
}

static inline ref_frame ref_child_frame(const ref_frame *parent, const tassel_transform *local) {
    ref_frame frame = ref_make_frame(ref_from_frame(parent, local->translation),
                                     ref_multiply(parent->rotation, local->rotation), local->scale);
    frame.scale *= parent->scale;
    return frame;
}

static inline ref_frame ref_blend_frames(const ref_frame *a, const ref_frame *b, float t) {
    return (ref_frame){ref_lerp(a->position, b->position, t), ref_nlerp(a->rotation, b->rotation, t), b->scale};
}

#endif
