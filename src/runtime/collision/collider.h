/* A collider as the kernels read it, in its bone's space or placed in the world. */
#ifndef TASSEL_COLLISION_COLLIDER_H
#define TASSEL_COLLISION_COLLIDER_H

#include "../core/quad.h"
#include "../describe/validate.h"

/* Floats, because they are gathered into lanes with the geometry. */
#define KIND_ROUND 0.0f /* a capsule; a sphere is one of no length */
#define KIND_INSIDE 1.0f
#define KIND_PLANE 2.0f
#define KIND_BOX 3.0f
#define KIND_OFF 4.0f
#define KIND_TAPERED 0.5f /* added to either of the first two */

typedef struct placed_collider {
    vec3 point; /* the centre, the first end, or a point on the plane */
    float radius;
    vec3 extent; /* from the first end to the second, the unit normal, or the half extents */
    float kind;
    union {
        quat rotation;     /* a box's */
        float tail_radius; /* a tapered capsule's, which is the hull of the balls at its two ends */
    };
} placed_collider;

/* A collider in its own space, as the host may change it. */
typedef struct collider_form {
    placed_collider local; /* KIND_OFF while it is switched off */
    float kind;            /* what it is while it is on */
    tassel_shape shape;
} collider_form;

static inline bool kind_is_tapered(float kind) {
    return kind == KIND_ROUND + KIND_TAPERED || kind == KIND_INSIDE + KIND_TAPERED;
}

static inline float tail_radius_of(const placed_collider *c) {
    return kind_is_tapered(c->kind) ? c->tail_radius : c->radius;
}

/* A collider at the last frame and at this one. */
typedef struct collider_frames {
    placed_collider before, now;
    uint32_t layers;
} collider_frames;

/* `whole` is NULL for a world collider, which has no bone. */
tassel_status tassel_collider_check(const tassel_described *collider, const tassel_description *whole, culprit where,
                                    tassel_error *error);
/* In its bone's space. */
collider_form tassel_collider_form(const tassel_described *collider);
/* Sets one property of its shape, or "enabled". On failure nothing changes. */
tassel_status tassel_collider_reform(collider_form *form, const char *name, const float *values, int32_t count,
                                     culprit where, tassel_error *error);

/* Sizes are metres while the bone's scale is `rest_size`. */
static inline void place_collider(placed_collider *out, const collider_form *form, const frame *bone, float rest_size) {
    const placed_collider *local = &form->local;
    float size = fabsf(bone->scale) / rest_size;
    place_point(&out->point, bone, &local->point, true, local->radius * size);
    if (form->shape == TASSEL_SPHERE) {
        out->extent = local->extent;
        out->kind = local->kind;
        out->rotation = local->rotation;
        return;
    }
    if (local->kind < KIND_PLANE) {
        place_point(&out->extent, bone, &local->extent, false, local->kind);
        out->rotation = (quat){local->tail_radius * size, 0, 0, 1};
        return;
    }
    out->kind = local->kind;
    out->extent = local->kind == KIND_BOX
                      ? vec3_scale(local->extent, size)
                      : quat_rotate(bone->rotation, vec3_scale(local->extent, sign_float(bone->scale)));
    out->rotation = local->kind == KIND_BOX ? quat_mul(bone->rotation, local->rotation) : QUAT_IDENTITY;
}

#endif
