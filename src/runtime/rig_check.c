/* Checks each value of a rig def on its own. How bones and groups fit together is checked in planning. */
#include "params.h"
#include "rig_plan.h"
#include "support.h"

#define INVALID(...) tassel_runtime_fail(error, TASSEL_ERROR_INVALID, __VA_ARGS__)

static tassel_status check_spring(const tassel_spring_params *params, place where, tassel_error *error) {
    const tassel_limit *limit = &params->limit;
    if (limit->type != TASSEL_LIMIT_NONE &&
        ((unsigned)limit->type > TASSEL_LIMIT_SPHERICAL || !within(limit->angle, 0, 1e6f) ||
         !within(limit->yaw, 0, 1e6f) || !quat_usable(limit->rotation)))
        return INVALID("group \"%s\": a limit needs a known type, an angle from 0 to 180, a yaw from 0 to 90 and a "
                       "rotation that is not zero",
                       where.name);
    return tassel_params_check(TASSEL_SPRING, params, where, error);
}

static tassel_status check_model(const tassel_group_def *group, place where, tassel_error *error) {
    if (group->solver == TASSEL_VERLET) {
        if (group->bone_count)
            return INVALID("group \"%s\": a verlet tree takes a root, not a list of bones", where.name);
        return tassel_params_check(TASSEL_VERLET, &group->verlet, where, error);
    }
    if (group->solver == TASSEL_WHIP) {
        if ((unsigned)group->direction > TASSEL_DIRECTION_RIGHT || !quat_usable(group->placement))
            return INVALID("group \"%s\": its direction is unknown or its placement is not a rotation", where.name);
        return tassel_params_check(TASSEL_WHIP, &group->whip, where, error);
    }
    if (!within(group->leaf_tail, 0, 1e6f) || !within(group->min_bone_length, 0, 1e6f))
        return INVALID("group \"%s\": its leaf tail and least bone length must be from 0 to a million", where.name);
    if (group->joint_params && !group->bone_count)
        return INVALID("group \"%s\": parameters for each joint need a list of bones, not a root", where.name);
    tassel_status status = check_spring(&group->spring, where, error);
    for (int32_t i = 0; group->joint_params && i < group->bone_count && status == TASSEL_OK; i++)
        status = check_spring(&group->joint_params[i], where, error);
    return status;
}

static tassel_status check_indices(const int32_t *indices, int32_t count, int32_t least, int32_t end, const char *what,
                                   place where, tassel_error *error) {
    if (count < 0 || (count && !indices))
        return INVALID("group \"%s\": its %s list is missing or has a negative count", where.name, what);
    for (int32_t i = 0; i < count; i++)
        if (indices[i] < least || indices[i] >= end)
            return INVALID("group \"%s\": %s %d does not exist; the rig has %d", where.name, what, indices[i], end);
    return TASSEL_OK;
}

static tassel_status check_group(const tassel_rig_def *def, int32_t index, tassel_error *error) {
    const tassel_group_def *group = &def->groups[index];
    if (group->size == sizeof *group && !tassel_solver_name(group->solver))
        return INVALID("group %d: its solver, %d, is not spring, whip or verlet", index, (int)group->solver);
    if (group->size != sizeof *group)
        return INVALID("group %d: start it from tassel_default_group_def", index);
    place where = {"group", def_group_name(def, group)};
    if ((group->root == TASSEL_NO_BONE) == (group->bone_count == 0))
        return INVALID("group %d (\"%s\"): give either a root or a list of bones", index, where.name);
    if (!within(group->weight, 0, 1))
        return INVALID("group \"%s\": weight is %g; give a number from 0 to 1", where.name, (double)group->weight);
    if (group->collider_count > TASSEL_MAX_COLLIDERS)
        return tassel_runtime_fail(error, TASSEL_ERROR_LIMIT, "group \"%s\" lists %d colliders; the limit is 1,024",
                                   where.name, group->collider_count);

    if (check_indices(&group->root, 1, TASSEL_NO_BONE, def->bone_count, "root bone", where, error) ||
        check_indices(&group->center, 1, TASSEL_NO_BONE, def->bone_count, "center bone", where, error) ||
        check_indices(&group->bearer, 1, TASSEL_NO_BONE, def->bone_count, "bearer bone", where, error) ||
        check_indices(group->bones, group->bone_count, 0, def->bone_count, "bone", where, error) ||
        check_indices(group->ignored, group->ignored_count, 0, def->bone_count, "ignored bone", where, error) ||
        check_indices(group->colliders, group->collider_count, 0, def->collider_count, "collider", where, error))
        return TASSEL_ERROR_INVALID;
    return check_model(group, where, error);
}

static tassel_status check_count(const void *items, int32_t count, int32_t limit, const char *what,
                                 const char *limit_text, tassel_error *error) {
    if (count > limit)
        return tassel_runtime_fail(error, TASSEL_ERROR_LIMIT, "the rig has %d %s; the limit is %s", count, what,
                                   limit_text);
    if (count < 0 || (count && !items))
        return INVALID("the rig's %s are missing, or their count is negative", what);
    return TASSEL_OK;
}

static tassel_status check_settings(const tassel_settings *settings, tassel_error *error) {
    if (!within(settings->prewarm_seconds, 0, 600))
        return INVALID("prewarmSeconds is %g; give a number from 0 to 600", (double)settings->prewarm_seconds);
    if (settings->max_steps_per_frame < 1 || settings->max_steps_per_frame > 100000)
        return INVALID("maxStepsPerFrame is %d; give a whole number from 1 to 100000", settings->max_steps_per_frame);
    if (!within(settings->teleport_speed, 0, MAX_LENGTH))
        return INVALID("teleportSpeed is %g; give a speed above 0, or 0 for no guard",
                       (double)settings->teleport_speed);
    return TASSEL_OK;
}

static tassel_status check_bone(const tassel_rig_def *def, int32_t index, tassel_error *error) {
    const tassel_bone *bone = &def->bones[index];
    if (bone->parent < TASSEL_NO_BONE || bone->parent >= def->bone_count)
        return INVALID("bone %d (\"%s\"): its parent, %d, does not exist", index, def_bone_name(def, index),
                       bone->parent);
    /* A zero scale is let through: models hide parts that way. It matters only where something hangs. */
    if (!vec3_usable(bone->rest.translation) || !quat_usable(bone->rest.rotation) || !vec3_usable(bone->rest.scale))
        return INVALID("bone %d (\"%s\"): its rest transform must be finite, within a billion, with a rotation that "
                       "is not zero",
                       index, def_bone_name(def, index));
    return TASSEL_OK;
}

tassel_status tassel_rig_check(const tassel_rig_def *def, tassel_error *error) {
    if (!def || def->size != sizeof *def)
        return INVALID("start the rig's def from tassel_default_rig_def");
    tassel_status status = check_count(def->bones, def->bone_count, TASSEL_MAX_BONES, "bones", "65,535", error);
    if (!status)
        status = check_count(def->groups, def->group_count, TASSEL_MAX_BONES, "groups", "65,535", error);
    if (!status)
        status = check_count(def->colliders, def->collider_count, TASSEL_MAX_COLLIDERS, "colliders", "1,024", error);
    if (!status)
        status = check_count(def->layer_names, def->layer_count, TASSEL_MAX_LAYERS, "layers", "32", error);
    if (!status)
        status = check_settings(&def->settings, error);
    if (!status && !(vec3_usable(def->front) && fabsf(def->front.x) + fabsf(def->front.z) > 1e-6f))
        return INVALID("the rig's front must be finite, and not straight up or down");
    for (int32_t i = 0; !status && i < def->bone_count; i++)
        status = check_bone(def, i, error);
    for (int32_t i = 0; !status && i < def->collider_count; i++) {
        status = tassel_collider_check(&def->colliders[i], i, error);
        if (!status && (def->colliders[i].bone < TASSEL_NO_BONE || def->colliders[i].bone >= def->bone_count))
            return INVALID("collider %d: bone %d does not exist", i, def->colliders[i].bone);
    }
    for (int32_t i = 0; !status && i < def->group_count; i++)
        status = check_group(def, i, error);
    return status;
}
