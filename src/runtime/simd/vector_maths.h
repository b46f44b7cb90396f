/* Vectors, quaternions and trigonometry across lanes. */
#ifndef TASSEL_SIMD_VECTOR_MATHS_H
#define TASSEL_SIMD_VECTOR_MATHS_H

#include "simd.h"

/* Added under a square root, so that a zero length divides to zero and not to NaN. */
#define TINY_SQUARE 1e-30f

typedef struct vvec3 {
    vf x, y, z;
} vvec3;

typedef struct vquat {
    vf x, y, z, w;
} vquat;

INLINE vf v_clamp(vf x, vf low, vf high) {
    return v_min(v_max(x, low), high);
}
INLINE vf v_sign(vf x) {
    return v_negate_if_negative(v_splat(1), x);
}
/* To the nearest whole number, for magnitudes below four million. */
INLINE vf v_round(vf x) {
    return (x + 12582912.0f) - 12582912.0f;
}

INLINE vvec3 v3_splat(vec3 a) {
    return (vvec3){v_splat(a.x), v_splat(a.y), v_splat(a.z)};
}
INLINE vvec3 v3_zero(void) {
    return v3_splat((vec3){0, 0, 0});
}
INLINE vvec3 v3_load(const vf *rows) {
    return (vvec3){rows[0], rows[1], rows[2]};
}
INLINE vvec3 v3_add(vvec3 a, vvec3 b) {
    return (vvec3){a.x + b.x, a.y + b.y, a.z + b.z};
}
INLINE vvec3 v3_sub(vvec3 a, vvec3 b) {
    return (vvec3){a.x - b.x, a.y - b.y, a.z - b.z};
}
INLINE vvec3 v3_scale(vvec3 a, vf s) {
    return (vvec3){a.x * s, a.y * s, a.z * s};
}
INLINE vvec3 v3_add_scaled(vvec3 a, vvec3 b, vf s) {
    return v3_add(a, v3_scale(b, s));
}
INLINE vf v3_dot(vvec3 a, vvec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
INLINE vf v3_length(vvec3 a) {
    return v_sqrt((a.x * a.x + a.y * a.y) + (a.z * a.z + TINY_SQUARE));
}
INLINE vvec3 v3_unit(vvec3 a) {
    return v3_scale(a, 1.0f / v3_length(a));
}

INLINE vvec3 v3_cross(vvec3 a, vvec3 b) {
    return (vvec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

INLINE vvec3 v3_select(vmask m, vvec3 yes, vvec3 no) {
    return (vvec3){v_select(m, yes.x, no.x), v_select(m, yes.y, no.y), v_select(m, yes.z, no.z)};
}

INLINE void v3_store(vf *rows, vvec3 a) {
    rows[0] = a.x;
    rows[1] = a.y;
    rows[2] = a.z;
}

/* GCC copies a struct in 16-byte pieces, and a wider load of those then stalls. */
INLINE void v3_assign(vvec3 *to, vvec3 a) {
    to->x = a.x;
    to->y = a.y;
    to->z = a.z;
}

INLINE void v3_store_where(vmask m, vf *rows, vvec3 a) {
    v3_store(rows, v3_select(m, a, v3_load(rows)));
}

/* A unit vector at right angles to `a`, in the XY plane unless `a` is along Z. */
BULKY vvec3 v3_perpendicular(vvec3 a) {
    vmask along_z = v_le(a.x * a.x + a.y * a.y, a.z * a.z * 1e-4f);
    return v3_unit(v3_select(along_z, (vvec3){v_splat(1), v_splat(0), v_splat(0)}, (vvec3){-a.y, a.x, v_splat(0)}));
}

INLINE vquat q_splat(quat q) {
    return (vquat){v_splat(q.x), v_splat(q.y), v_splat(q.z), v_splat(q.w)};
}
INLINE vquat q_load(const vf *rows) {
    return (vquat){rows[0], rows[1], rows[2], rows[3]};
}
INLINE vquat q_make(vvec3 axis, vf w) {
    return (vquat){axis.x, axis.y, axis.z, w};
}
INLINE vvec3 q_axis(vquat q) {
    return (vvec3){q.x, q.y, q.z};
}
INLINE vquat q_inverse(vquat q) {
    return (vquat){q.x, q.y, q.z, -q.w};
}
INLINE vquat q_scale(vquat q, vf s) {
    return (vquat){q.x * s, q.y * s, q.z * s, q.w * s};
}
INLINE vf q_dot(vquat a, vquat b) {
    return (a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w);
}
INLINE vquat q_unit(vquat q) {
    return q_scale(q, 1.0f / v_sqrt(q_dot(q, q) + TINY_SQUARE));
}

INLINE vquat q_select(vmask m, vquat yes, vquat no) {
    return q_make(v3_select(m, q_axis(yes), q_axis(no)), v_select(m, yes.w, no.w));
}

INLINE void q_store(vf *rows, vquat q) {
    v3_store(rows, q_axis(q));
    rows[3] = q.w;
}

INLINE void q_assign(vquat *to, vquat q) {
    to->x = q.x;
    to->y = q.y;
    to->z = q.z;
    to->w = q.w;
}

INLINE void q_store_where(vmask m, vf *rows, vquat q) {
    q_store(rows, q_select(m, q, q_load(rows)));
}

INLINE vquat q_mul(vquat a, vquat b) {
    return (vquat){(a.w * b.x + a.x * b.w) + (a.y * b.z - a.z * b.y), (a.w * b.y + a.y * b.w) + (a.z * b.x - a.x * b.z),
                   (a.w * b.z + a.z * b.w) + (a.x * b.y - a.y * b.x),
                   (a.w * b.w - a.x * b.x) - (a.y * b.y + a.z * b.z)};
}

INLINE vvec3 q_rotate(vquat q, vvec3 v) {
    vvec3 t = v3_cross(q_axis(q), v3_add(v, v));
    return v3_add(v3_add_scaled(v, t, q.w), v3_cross(q_axis(q), t));
}

INLINE vvec3 q_unrotate(vquat q, vvec3 v) {
    vvec3 t = v3_cross(v3_add(v, v), q_axis(q));
    return v3_add(v3_add_scaled(v, t, q.w), v3_cross(t, q_axis(q)));
}

/* Not normalised, and with no thought for the two signs of a rotation. */
INLINE vquat q_lerp(vquat a, vquat b, vf t) {
    return (vquat){a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t, a.z + (b.z - a.z) * t, a.w + (b.w - a.w) * t};
}

INLINE vquat q_nlerp(vquat a, vquat b, vf t) {
    return q_unit(q_lerp(a, q_scale(b, v_sign(q_dot(a, b))), t));
}

/* The shortest turn between two unit vectors; a half turn for opposite ones. */
BULKY vquat q_arc(vvec3 from, vvec3 to) {
    vquat arc = q_make(v3_cross(from, to), 1.0f + v3_dot(from, to));
    vmask opposite = v_lt(arc.w, v_splat(1e-6f));
    if (UNLIKELY(mask_lanes(opposite)))
        arc = q_select(opposite, q_make(v3_perpendicular(from), v_splat(0)), arc);
    return q_unit(arc);
}

INLINE lane_set lanes_above(vf a, vf b) {
    return mask_lanes(v_lt(b, a));
}

INLINE vf v_saturate(vf x) {
    return v_clamp(x, v_splat(0), v_splat(1));
}

INLINE vvec3 v3_lerp(vvec3 a, vvec3 b, vf t) {
    return v3_add_scaled(a, v3_sub(b, a), t);
}

/* `depth` multiplies Z: 0 for the 2D form, else 1. */
INLINE vvec3 in_plane(vvec3 v, vf depth) {
    return (vvec3){v.x, v.y, v.z * depth};
}

BULKY vvec3 v3_unit_or(vvec3 v, vvec3 fallback) {
    vf square = v3_dot(v, v);
    return v3_select(v_lt(v_splat(1e-20f), square), v3_scale(v, 1.0f / v_sqrt(square + TINY_SQUARE)), fallback);
}

/* One Newton step toward unit length, which keeps rounding from building up down a long chain. */
INLINE vquat q_tidy(vquat q) {
    return q_scale(q, 1.5f - 0.5f * q_dot(q, q));
}

INLINE vf one_where(vmask m) {
    return v_select(m, v_splat(1), v_splat(0));
}

/* Between unit vectors. Unlike q_arc, a half turn is about Z wherever it can be, as the 2D form needs. */
BULKY vquat shortest_turn(vvec3 from, vvec3 to) {
    vvec3 middle = v3_add(from, to);
    vmask opposite = v_lt(v3_dot(middle, middle), v_splat(1e-7f));
    if (UNLIKELY(mask_lanes(opposite)))
        middle = v3_select(opposite, v3_cross(from, v3_cross(from, v3_perpendicular(from))), middle);
    return q_unit(q_make(v3_cross(from, middle), v3_dot(from, middle)));
}

/* Both are for at most a quarter turn either way. Error below 2e-7. */
INLINE vf v_sin_near(vf turns) {
    vf square = turns * turns;
    return turns * (6.28318516f +
                    square * (-41.3416550f + square * (81.6010041f + square * (-76.5497823f + square * 39.5367061f))));
}

INLINE vf v_cos_near(vf turns) {
    vf square = turns * turns;
    return 1.0f +
           square * (-19.7392086f +
                     square * (64.9393529f + square * (-85.4537986f + square * (60.147637f + square * -25.0032623f))));
}

BULKY vf v_sin(vf turns) {
    vf t = turns - v_round(turns), size = v_abs(t);
    return v_sin_near(v_negate_if_negative(v_min(size, 0.5f - size), t));
}

INLINE vf v_atan2_degrees(vf y, vf x) {
    vf across = v_abs(x), up = v_abs(y), large = v_max(v_max(across, up), v_splat(TINY_SQUARE));
    vf t = v_min(across, up) / large;
    t = t / (1.0f + v_sqrt(1.0f + t * t)); /* half the angle, where a short series holds */
    vf square = t * t, sum = v_splat(1.0f / 15);
    for (int n = 13; n > 0; n -= 2)
        sum = 1.0f / (float)n - sum * square;
    vf degrees = sum * t * 114.591559f;
    degrees = v_select(v_lt(across, up), 90.0f - degrees, degrees);
    return v_negate_if_negative(v_select(v_lt(x, v_splat(0)), 180.0f - degrees, degrees), y);
}

#endif
