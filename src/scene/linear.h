/* Vectors, quaternions and matrices for the formats and tools. The runtime has its own. */
#ifndef TASSEL_SCENE_LINEAR_H
#define TASSEL_SCENE_LINEAR_H

#include <math.h>
#include <tassel/tassel.h>

/* Column-major, as in glTF: m[12], m[13] and m[14] are the translation. */
typedef struct tassel_mat4 {
    float m[16];
} tassel_mat4;

static inline tassel_vec3 tassel_vec3_add(tassel_vec3 a, tassel_vec3 b) {
    return (tassel_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline tassel_vec3 tassel_vec3_sub(tassel_vec3 a, tassel_vec3 b) {
    return (tassel_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline tassel_vec3 tassel_vec3_min(tassel_vec3 a, tassel_vec3 b) {
    return (tassel_vec3){fminf(a.x, b.x), fminf(a.y, b.y), fminf(a.z, b.z)};
}

static inline tassel_vec3 tassel_vec3_max(tassel_vec3 a, tassel_vec3 b) {
    return (tassel_vec3){fmaxf(a.x, b.x), fmaxf(a.y, b.y), fmaxf(a.z, b.z)};
}

static inline tassel_vec3 tassel_vec3_scale(tassel_vec3 a, float s) {
    return (tassel_vec3){a.x * s, a.y * s, a.z * s};
}

static inline float tassel_vec3_dot(tassel_vec3 a, tassel_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline tassel_vec3 tassel_vec3_cross(tassel_vec3 a, tassel_vec3 b) {
    return (tassel_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline float tassel_vec3_length(tassel_vec3 a) {
    return sqrtf(tassel_vec3_dot(a, a));
}

/* Zero stays zero. */
static inline tassel_vec3 tassel_vec3_normalize(tassel_vec3 a) {
    float length = tassel_vec3_length(a);
    return length > 0 ? (tassel_vec3){a.x / length, a.y / length, a.z / length} : a;
}

static inline tassel_vec3 tassel_vec3_lerp(tassel_vec3 a, tassel_vec3 b, float t) {
    return tassel_vec3_add(a, tassel_vec3_scale(tassel_vec3_sub(b, a), t));
}

/* `b` first, then `a`. */
static inline tassel_quat tassel_quat_mul(tassel_quat a, tassel_quat b) {
    return (tassel_quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                         a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

static inline tassel_quat tassel_quat_conjugate(tassel_quat q) {
    return (tassel_quat){-q.x, -q.y, -q.z, q.w};
}

static inline float tassel_quat_dot(tassel_quat a, tassel_quat b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

static inline tassel_vec3 tassel_quat_rotate(tassel_quat q, tassel_vec3 v) {
    tassel_vec3 axis = {q.x, q.y, q.z};
    tassel_vec3 t = tassel_vec3_scale(tassel_vec3_cross(axis, v), 2);
    return tassel_vec3_add(tassel_vec3_add(v, tassel_vec3_scale(t, q.w)), tassel_vec3_cross(axis, t));
}

/* Zero becomes the identity. */
tassel_quat tassel_quat_normalize(tassel_quat q);
/* About a unit axis. */
tassel_quat tassel_quat_axis_angle(tassel_vec3 axis, float radians);
/* The short way round. */
tassel_quat tassel_quat_slerp(tassel_quat a, tassel_quat b, float t);

static inline tassel_vec3 tassel_mat4_direction(const tassel_mat4 *a, tassel_vec3 v) {
    const float *m = a->m;
    return (tassel_vec3){m[0] * v.x + m[4] * v.y + m[8] * v.z, m[1] * v.x + m[5] * v.y + m[9] * v.z,
                         m[2] * v.x + m[6] * v.y + m[10] * v.z};
}

static inline tassel_vec3 tassel_mat4_translation(const tassel_mat4 *a) {
    return (tassel_vec3){a->m[12], a->m[13], a->m[14]};
}

static inline tassel_vec3 tassel_mat4_point(const tassel_mat4 *a, tassel_vec3 p) {
    return tassel_vec3_add(tassel_mat4_direction(a, p), tassel_mat4_translation(a));
}

tassel_mat4 tassel_mat4_identity(void);
tassel_mat4 tassel_mat4_from_transform(const tassel_transform *transform);
/* Shear is dropped, and a mirror becomes a negative X scale. */
tassel_transform tassel_mat4_to_transform(const tassel_mat4 *a);
/* Both take affine matrices. A matrix with no inverse gives the identity. */
tassel_mat4 tassel_mat4_mul(const tassel_mat4 *a, const tassel_mat4 *b);
tassel_mat4 tassel_mat4_inverse(const tassel_mat4 *a);

#endif
