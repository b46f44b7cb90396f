/* Orders the skeleton, and finds each bone's children and size. */
#include "../core/fail.h"
#include "plan.h"

static int32_t parent_of(const rig_plan *plan, int32_t bone) {
    return plan->def->bones[bone].parent;
}

tassel_status tassel_plan_skeleton(rig_plan *plan) {
    int32_t count = plan->def->bone_count, ordered = 0;
    for (int32_t i = 0; i < count; i++) {
        plan->bones[i] = (plan_bone){.first_child = -1, .next_sibling = -1, .owner = -1, .ignored_by = -1};
        if (parent_of(plan, i) < 0)
            plan->order[ordered++] = (uint16_t)i;
    }
    for (int32_t i = count - 1; i >= 0; i--) {
        if (parent_of(plan, i) >= 0) {
            plan->bones[i].next_sibling = plan->bones[parent_of(plan, i)].first_child;
            plan->bones[parent_of(plan, i)].first_child = i;
        }
    }
    for (int32_t i = 0; i < ordered; i++) {
        int32_t bone = plan->order[i], parent = parent_of(plan, bone);
        vec3 scale = plan->def->bones[bone].rest.scale;
        float size = fabsf(frame_from((vec3){0, 0, 0}, QUAT_IDENTITY, scale).scale) *
                     (parent < 0 ? 1 : plan->bones[parent].size);
        frame above =
            parent < 0 ? FRAME_IDENTITY
                       : (frame){plan->bones[parent].position, plan->bones[parent].size, plan->bones[parent].rotation};
        plan->bones[bone].position = frame_point(&above, plan->def->bones[bone].rest.translation);
        plan->bones[bone].rotation = quat_mul(above.rotation, quat_unit(plan->def->bones[bone].rest.rotation));
        plan->bones[bone].size = clamp_float(size, MIN_SCALE, MAX_LENGTH);
        for (int32_t child = plan->bones[bone].first_child; child >= 0; child = plan->bones[child].next_sibling)
            plan->order[ordered++] = (uint16_t)child;
    }
    for (int32_t i = 0; ordered < count && i < count; i++)
        if (plan->bones[i].size == 0)
            return tassel_runtime_fail(plan->error, TASSEL_ERROR_INVALID,
                                       "bone %d (\"%s\"): its parents form a loop; a skeleton must be a tree", i,
                                       def_bone_name(plan->def, i));
    return TASSEL_OK;
}
