/* Roots and poses coming in by call. These touch nothing but the instance, so that threads can feed different
 * instances at once. */
#include "../world/world.h"
#include "take.h"

static bool accepts_each(instance *inst, const tassel_transform *transforms, int32_t count) {
    for (int32_t i = 0; i < count; i++)
        if (!bone_usable(inst, &transforms[i]))
            return false;
    return true;
}

static void take_changes(instance *inst, const tassel_transform *pose, const uint32_t *changed) {
    const uint8_t *roles = inst->view.rig->roles;
    tassel_transform *own = inst->view.sent;
    for (int32_t word = 0; word < block_words(inst->bone_count); word++) {
        uint32_t unshown = 0, flags = 0;
        EACH_LANE (block, changed[word]) {
            int32_t first = word * WORD_BONES + (int32_t)block * BLOCK_BONES;
            uint32_t changes = 0;
            if (is_plain_block(inst, first)) {
                memcpy(&own[first], &pose[first], BLOCK_BONES * sizeof *pose);
                changes = POSE_MOVED | BLOCKS_MOVED;
            } else {
                for (int32_t bone = first, end = block_end(inst, first); bone < end; bone++) {
                    changes |= bone_changes(&own[bone], &pose[bone], roles[bone]);
                    own[bone] = pose[bone];
                }
            }
            flags |= changes;
            unshown |= (uint32_t)((changes & BLOCKS_MOVED) != 0) << block;
        }
        instance_unshown(inst)[word] |= unshown;
        inst->flags |= flags;
    }
}

static void take_direct_inputs(instance *inst, const tassel_transform *transforms, int32_t count) {
    const rig_slot *slots = instance_slots(inst) + 1;
    tassel_transform *own = inst->view.sent;
    int32_t i = 0;
    while (i < count && same_bytes(&own[slots[i].bone], &transforms[i], sizeof *own))
        i++;
    inst->flags |= i < count ? POSE_MOVED | SLOTS_MOVED : 0;
    for (; i < count; i++)
        own[slots[i].bone] = transforms[i];
}

tassel_status tassel_instance_set_root(tassel_world *world, tassel_instance id, const tassel_root *root) {
    instance *inst = find_instance(world, id);
    if (!inst)
        return TASSEL_ERROR_STALE;
    prefetch(instance_after(world, id, FAR_AHEAD), 1);
    return take_root(inst, root);
}

tassel_status tassel_instance_set_pose(tassel_world *world, tassel_instance id, const tassel_transform *pose,
                                       int32_t bone_count) {
    instance *inst = find_instance(world, id);
    if (!inst)
        return TASSEL_ERROR_STALE;
    if (bone_count != inst->view.rig->bone_count || (bone_count && !pose))
        return TASSEL_ERROR_INVALID;
    prefetch(instance_after(world, id, FAR_AHEAD), 2 * CACHE_LINE);
    const instance *soon = instance_after(world, id, NEAR_AHEAD);
    if (soon) {
        prefetch(instance_unshown(soon), 1);
        prefetch_roles(soon);
    }
    uint32_t changed[TASSEL_MAX_BONES / WORD_BONES + 1];
    if (!world->kernels->find_changes(inst->view.sent, pose, bone_count, changed, (soon ? soon : inst)->view.sent) &&
        !accepts_each(inst, pose, bone_count))
        return refuse(inst);
    take_changes(inst, pose, changed);
    return TASSEL_OK;
}

/* A few bones are taken quickly, so these must be asked for earlier than a whole pose. */
static void fetch_inputs_ahead(const tassel_world *world, tassel_instance id) {
    const instance *later = instance_after(world, id, FAR_AHEAD + 2), *soon = instance_after(world, id, 3 * NEAR_AHEAD);
    if (later) {
        prefetch(later, offsetof(instance, view.sent) + sizeof(void *));
        prefetch(instance_slots(later), 2 * (size_t)CACHE_LINE);
    }
    if (soon)
        prefetch(soon->view.sent, BLOCK_BONES * sizeof *soon->view.sent);
}

tassel_status tassel_instance_set_bones(tassel_world *world, tassel_instance id, const int32_t *bones,
                                        const tassel_transform *transforms, int32_t count) {
    instance *inst = find_instance(world, id);
    if (!inst)
        return TASSEL_ERROR_STALE;
    if (count < 0 || (count && !transforms))
        return TASSEL_ERROR_INVALID;
    if (bones && count && count == inst->view.rig->input_count &&
        same_bytes(bones, inst->view.rig->input_bones, (size_t)count * sizeof *bones))
        bones = NULL;
    bool direct = !bones && inst->direct && count == inst->slot_count - 1;
    if (!direct && !bones && count != inst->view.rig->input_count)
        return TASSEL_ERROR_INVALID;
    for (int32_t i = 0; bones && i < count; i++)
        if (bones[i] < 0 || bones[i] >= inst->bone_count)
            return TASSEL_ERROR_NOT_FOUND;
    fetch_inputs_ahead(world, id);
    if (!world->kernels->pose_usable(transforms, count) && !accepts_each(inst, transforms, count))
        return refuse(inst);
    if (direct) {
        take_direct_inputs(inst, transforms, count);
        return TASSEL_OK;
    }
    bones = bones ? bones : inst->view.rig->input_bones;
    for (int32_t i = 0; i < count; i++)
        take_bone(inst, bones[i], &transforms[i]);
    return TASSEL_OK;
}
