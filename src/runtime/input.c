/* Roots and poses coming in, by call or from the host's bound arrays. These touch nothing but the
 * instance, so that threads can feed different instances at once. */
#include "world.h"

#include <string.h>

static bool same_bytes(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

static tassel_status refuse(instance *inst) {
    inst->flags |= INPUT_REFUSED;
    return TASSEL_ERROR_INVALID;
}

static inline tassel_status take_root(instance *inst, const tassel_root *root) {
    if (same_bytes(&inst->root, root, offsetof(tassel_root, scale) + sizeof root->scale))
        return TASSEL_OK;
    if (!point_usable(root->position) || !quat_usable(root->rotation) || !scale_usable(root->scale))
        return refuse(inst);
    inst->root = *root;
    inst->flags |= ROOT_MOVED;
    return TASSEL_OK;
}

/* A bone that is hidden at rest may stay so: nothing can hang from it. */
static inline bool bone_usable(const instance *inst, int32_t bone, const tassel_transform *t) {
    return transform_usable(t) || (!scale_usable(inst->rig->rest[bone].scale) && vec3_usable(t->scale) &&
                                   vec3_usable(t->translation) && quat_usable(t->rotation));
}

static uint32_t take_group_bone(instance *inst, int32_t bone, const tassel_transform *t) {
    bone_role role = inst->rig->roles[bone];
    tassel_transform old = instance_input(inst, bone), *shown = &inst->pose[bone];
    bool turned = !same_bytes(&old.rotation, &t->rotation, sizeof old.rotation);
    bool reshaped = !same_bytes(&old.translation, &t->translation, sizeof old.translation) ||
                    !same_bytes(&old.scale, &t->scale, sizeof old.scale);
    if (!turned && !reshaped)
        return 0;
    if (role.output == NONE16) {
        *shown = *t;
        return POSE_MOVED | (reshaped || role.flags & BONE_TURNS ? JOINTS_RESHAPED : 0);
    }
    inst->rotations[role.output] = t->rotation;
    if (inst->translations)
        inst->translations[role.output] = t->translation;
    shown->scale = t->scale;
    if (!(role.flags & BONE_MOVES) || inst->flags & (CULLED | NEWBORN))
        shown->translation = t->translation;
    if (inst->flags & (CULLED | NEWBORN))
        shown->rotation = t->rotation;
    return POSE_MOVED | JOINTS_TURNED | (reshaped && role.flags & BONE_SHAPES ? JOINTS_RESHAPED : 0);
}

/* Returns the instance flags that the change calls for. */
static inline uint32_t take_bone(instance *inst, int32_t bone, const tassel_transform *t) {
    bone_role role = inst->rig->roles[bone];
    if (role.output != NONE16 || role.flags)
        return take_group_bone(inst, bone, t);
    if (same_bytes(&inst->pose[bone], t, sizeof *t))
        return 0;
    inst->pose[bone] = *t;
    return POSE_MOVED;
}

/* With `bones` NULL, transform i is bone i's. Nothing is taken unless all can be. */
static inline tassel_status take_bones(instance *inst, const int32_t *bones, const tassel_transform *transforms,
                                       int32_t count) {
    for (int32_t i = 0; i < count; i++)
        if (!bone_usable(inst, bones ? bones[i] : i, &transforms[i]))
            return refuse(inst);
    uint32_t changes = 0;
    for (int32_t i = 0; i < count; i++)
        changes |= take_bone(inst, bones ? bones[i] : i, &transforms[i]);
    inst->flags |= changes;
    return TASSEL_OK;
}

tassel_status tassel_instance_set_root(tassel_world *world, tassel_instance id, const tassel_root *root) {
    instance *inst = find_instance(world, id);
    return inst ? take_root(inst, root) : TASSEL_ERROR_STALE;
}

tassel_status tassel_instance_set_pose(tassel_world *world, tassel_instance id, const tassel_transform *pose,
                                       int32_t bone_count) {
    instance *inst = find_instance(world, id);
    if (!inst)
        return TASSEL_ERROR_STALE;
    if (bone_count != inst->rig->bone_count || (bone_count && !pose))
        return TASSEL_ERROR_INVALID;
    return take_bones(inst, NULL, pose, bone_count);
}

tassel_status tassel_instance_set_bones(tassel_world *world, tassel_instance id, const int32_t *bones,
                                        const tassel_transform *transforms, int32_t count) {
    instance *inst = find_instance(world, id);
    if (!inst)
        return TASSEL_ERROR_STALE;
    if (count < 0 || (count && !transforms) || (!bones && count != inst->rig->input_count))
        return TASSEL_ERROR_INVALID;
    for (int32_t i = 0; bones && i < count; i++)
        if (bones[i] < 0 || bones[i] >= inst->rig->bone_count)
            return TASSEL_ERROR_NOT_FOUND;
    return take_bones(inst, bones ? bones : inst->rig->input_bones, transforms, count);
}

void tassel_instance_show_input(instance *inst) {
    for (int32_t i = 0; i < inst->rig->output_count; i++)
        inst->pose[inst->rig->output_bones[i]] = instance_input(inst, inst->rig->output_bones[i]);
}

static bool strides_fit(const tassel_pose_arrays *arrays) {
    return (!arrays->translations || arrays->translation_stride >= sizeof(vec3)) &&
           (!arrays->rotations || arrays->rotation_stride >= sizeof(quat)) &&
           (!arrays->scales || arrays->scale_stride >= sizeof(vec3));
}

tassel_status tassel_instance_bind(tassel_world *world, tassel_instance id, const tassel_binding *binding) {
    instance *inst = find_instance(world, id);
    if (!inst)
        return TASSEL_ERROR_STALE;
    if (binding && !(strides_fit(&binding->input) && strides_fit(&binding->output)))
        return TASSEL_ERROR_INVALID;
    inst->cluster->bound_count += (binding != NULL) - ((inst->flags & BOUND) != 0);
    inst->flags = binding ? inst->flags | BOUND : inst->flags & ~(uint32_t)BOUND;
    inst->binding = binding ? *binding : (tassel_binding){0};
    return TASSEL_OK;
}

static tassel_transform bound_input(const instance *inst, int32_t bone) {
    const tassel_pose_arrays *in = &inst->binding.input;
    tassel_transform t = instance_input(inst, bone);
    if (in->translations)
        memcpy(&t.translation, (const char *)in->translations + (size_t)bone * in->translation_stride, sizeof(vec3));
    if (in->rotations)
        memcpy(&t.rotation, (const char *)in->rotations + (size_t)bone * in->rotation_stride, sizeof(quat));
    if (in->scales)
        memcpy(&t.scale, (const char *)in->scales + (size_t)bone * in->scale_stride, sizeof(vec3));
    return t;
}

void tassel_instance_read_binding(instance *inst) {
    const tassel_pose_arrays *in = &inst->binding.input;
    if (inst->binding.root && take_root(inst, inst->binding.root))
        return;
    if (!in->translations && !in->rotations && !in->scales)
        return;
    for (int32_t bone = 0; bone < inst->rig->bone_count; bone++) {
        tassel_transform t = bound_input(inst, bone);
        if (!bone_usable(inst, bone, &t)) {
            refuse(inst);
            return;
        }
    }
    for (int32_t bone = 0; bone < inst->rig->bone_count; bone++) {
        tassel_transform t = bound_input(inst, bone);
        inst->flags |= take_bone(inst, bone, &t);
    }
}

void tassel_instance_write_binding(const instance *inst) {
    const tassel_pose_arrays *out = &inst->binding.output;
    for (int32_t i = 0; i < inst->rig->output_count; i++) {
        size_t bone = (size_t)inst->rig->output_bones[i];
        if (out->translations)
            memcpy((char *)out->translations + bone * out->translation_stride, &inst->pose[bone].translation,
                   sizeof(vec3));
        if (out->rotations)
            memcpy((char *)out->rotations + bone * out->rotation_stride, &inst->pose[bone].rotation, sizeof(quat));
    }
}
