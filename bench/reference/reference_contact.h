/* A ball against each collider shape. */
#ifndef TASSEL_REFERENCE_CONTACT_H
#define TASSEL_REFERENCE_CONTACT_H

#include "reference_math.h"

typedef struct ref_collider {
    tassel_shape shape;
    bool inside;
    tassel_vec3 position; /* the centre, the capsule's first end, or a point on the plane */
    tassel_vec3 vector;   /* capsule: from there to its other end; plane: unit normal; box: half extents */
    tassel_quat rotation; /* box */
    float radius;
} ref_collider;

static inline bool ref_push_from_round(const ref_collider *collider, tassel_vec3 center, float radius, tassel_vec3 bone,
                                       tassel_vec3 *point) {
    tassel_vec3 away = ref_sub(*point, center);
    float squared = ref_dot(away, away);
    float reach = collider->inside ? ref_clamp(collider->radius - radius, 0, INFINITY) : collider->radius + radius;
    if (collider->inside ? squared <= reach * reach : squared >= reach * reach)
        return false;
    away = squared > 1e-16f ? ref_scale(away, 1 / sqrtf(squared)) : ref_perpendicular(bone);
    *point = ref_add_scaled(center, away, reach);
    return true;
}

static inline bool ref_push_from_box(const ref_collider *box, float radius, tassel_vec3 *point) {
    tassel_vec3 half = box->vector;
    tassel_vec3 local = ref_unrotate(box->rotation, ref_sub(*point, box->position));
    tassel_vec3 nearest = {ref_clamp(local.x, -half.x, half.x), ref_clamp(local.y, -half.y, half.y),
                           ref_clamp(local.z, -half.z, half.z)};
    tassel_vec3 away = ref_sub(local, nearest);
    float squared = ref_dot(away, away);
    if (squared > radius * radius)
        return false;
    tassel_vec3 depth = {half.x - fabsf(local.x), half.y - fabsf(local.y), half.z - fabsf(local.z)};
    if (squared > 0)
        local = ref_add_scaled(nearest, away, radius / sqrtf(squared));
    else if (depth.x <= depth.y && depth.x <= depth.z)
        local.x = copysignf(half.x + radius, local.x);
    else if (depth.y <= depth.z)
        local.y = copysignf(half.y + radius, local.y);
    else
        local.z = copysignf(half.z + radius, local.z);
    *point = ref_add(box->position, ref_rotate(box->rotation, local));
    return true;
}

/* Moves a ball clear of a collider, and says whether it had to. `bone` is the unit direction of the ball's
 * bone: from the collider's very centre it leaves at right angles to that. */
static inline bool ref_push_out(const ref_collider *collider, float radius, tassel_vec3 bone, tassel_vec3 *point) {
    if (collider->shape == TASSEL_BOX)
        return ref_push_from_box(collider, radius, point);
    tassel_vec3 center = collider->position;
    if (collider->shape != TASSEL_SPHERE) {
        float along = ref_dot(ref_sub(*point, center), collider->vector);
        if (collider->shape == TASSEL_PLANE) {
            if (along >= radius)
                return false;
            *point = ref_add_scaled(*point, collider->vector, radius - along);
            return true;
        }
        float squared = ref_dot(collider->vector, collider->vector);
        if (along > 0)
            center = ref_add_scaled(center, collider->vector, along < squared ? along / squared : 1);
    }
    return ref_push_from_round(collider, center, radius, bone, point);
}

#endif
