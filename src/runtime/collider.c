#include "collider.h"
#include "support.h"

static const char *collider_fault(const tassel_collider_def *def) {
    if (def->size != sizeof *def)
        return "start it from tassel_default_collider_def";
    if ((unsigned)def->shape > TASSEL_BOX)
        return "its shape is not a sphere, capsule, plane or box";
    if (!vec3_usable(def->offset) || !vec3_usable(def->tail))
        return "its offset and tail must be finite";
    if (!within(def->radius, 0, 1e6f))
        return "its radius must be from 0 to a million";
    if (def->shape == TASSEL_PLANE && !(vec3_usable(def->normal) && vec3_length(def->normal) > 1e-9f))
        return "its normal must be finite and not zero";
    vec3 half = def->half_extents;
    if (def->shape == TASSEL_BOX && !(within(half.x, 0, 1e6f) && within(half.y, 0, 1e6f) && within(half.z, 0, 1e6f)))
        return "its half extents must be from 0 to a million";
    if (def->shape == TASSEL_BOX && !quat_usable(def->rotation))
        return "its rotation must be a finite quaternion, not zero";
    if (def->inside && def->shape != TASSEL_SPHERE && def->shape != TASSEL_CAPSULE)
        return "only a sphere or a capsule can keep nodes inside";
    return NULL;
}

tassel_status tassel_collider_check(const tassel_collider_def *def, int32_t index, tassel_error *error) {
    const char *fault = collider_fault(def);
    if (!fault)
        return TASSEL_OK;
    return index < 0 ? tassel_runtime_fail(error, TASSEL_ERROR_INVALID, "world collider: %s", fault)
                     : tassel_runtime_fail(error, TASSEL_ERROR_INVALID, "collider %d: %s", index, fault);
}

placed_collider tassel_collider_from_def(const tassel_collider_def *def) {
    switch (def->shape) {
    case TASSEL_PLANE:
        return (placed_collider){def->offset, 0, vec3_unit_or(def->normal, (vec3){0, 1, 0}), KIND_PLANE, QUAT_IDENTITY};
    case TASSEL_BOX:
        return (placed_collider){def->offset, 0, def->half_extents, KIND_BOX, quat_unit(def->rotation)};
    default:
        return (placed_collider){def->offset, def->radius,
                                 def->shape == TASSEL_CAPSULE ? vec3_sub(def->tail, def->offset) : (vec3){0, 0, 0},
                                 def->inside ? KIND_INSIDE : KIND_ROUND, QUAT_IDENTITY};
    }
}
