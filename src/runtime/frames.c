/* Forward kinematics: from the input to the frames and colliders that kernels read. */
#include "world.h"

placed_collider tassel_collider_place(const tassel_collider_def *def, const frame *bone, float instance_scale) {
    placed_collider placed = {frame_point(bone, def->offset),
                              def->radius * instance_scale,
                              {0, 0, 0},
                              def->inside ? KIND_INSIDE : KIND_ROUND,
                              QUAT_IDENTITY};
    if (def->shape == TASSEL_CAPSULE) {
        placed.extent = quat_rotate(bone->rotation, vec3_scale(vec3_sub(def->tail, def->offset), bone->scale));
    } else if (def->shape == TASSEL_PLANE) {
        placed.kind = KIND_PLANE;
        placed.extent =
            quat_rotate(bone->rotation, vec3_scale(def->normal, sign_float(bone->scale) / vec3_length(def->normal)));
    } else if (def->shape == TASSEL_BOX) {
        placed.kind = KIND_BOX;
        placed.extent = vec3_scale(def->half_extents, instance_scale);
        placed.rotation = quat_mul(bone->rotation, quat_unit(def->rotation));
    }
    return placed;
}

/* Sets `now`. Returns the square of the furthest that any frame has moved from `before` + `shift`, or
 * NaN if one is out of range. */
float tassel_instance_place(instance *inst, vec3 shift) {
    const tassel_rig *rig = inst->rig;
    slot_frames *frames = inst->frames;
    frames[0].now = frame_from(point_offset(inst->origin, inst->root.position), inst->root.rotation, inst->root.scale);
    float furthest = 0;
    bool usable = true;
    for (int32_t i = 0; i < rig->slot_count; i++) {
        const rig_slot *slot = &rig->slots[i];
        if (i > 0) {
            tassel_transform local = slot->output == NONE16 ? inst->pose[slot->bone] : instance_input(inst, slot->bone);
            frames[i].now = frame_child(&frames[slot->parent].now, &local);
        }
        vec3 move = vec3_sub(frames[i].now.position, vec3_add(frames[i].before.position, shift));
        furthest = max_float(furthest, vec3_dot(move, move));
        float size = fabsf(frames[i].now.scale);
        usable = usable && size >= MIN_SCALE && size <= MAX_LENGTH && vec3_usable(frames[i].now.position);
    }
    for (int32_t i = 0; usable && i < rig->collider_count; i++)
        inst->colliders[i].now =
            tassel_collider_place(&rig->colliders[i], &frames[rig->colliders[i].bone].now, fabsf(frames[0].now.scale));
    return usable ? furthest : NAN;
}

void tassel_instance_hold_frames(instance *inst) {
    for (int32_t i = 0; i < inst->rig->slot_count; i++)
        inst->frames[i].before = inst->frames[i].now;
    for (int32_t i = 0; i < inst->rig->collider_count; i++)
        inst->colliders[i].before = inst->colliders[i].now;
    inst->flags &= ~(uint32_t)(FRAMES_DIFFER | FRAMES_PENDING);
}

void tassel_instance_shift_frames(instance *inst, vec3 shift) {
    for (int32_t i = 0; i < inst->rig->slot_count; i++)
        inst->frames[i].before.position = vec3_add(inst->frames[i].before.position, shift);
    for (int32_t i = 0; i < inst->rig->collider_count; i++)
        inst->colliders[i].before.point = vec3_add(inst->colliders[i].before.point, shift);
}

void tassel_instance_set_origin(instance *inst, tassel_point origin) {
    const double parts[3] = {origin.x, origin.y, origin.z};
    inst->origin = origin;
    for (int i = 0; i < 3; i++) {
        inst->origin_high[i] = (float)parts[i];
        inst->origin_low[i] = (float)(parts[i] - inst->origin_high[i]);
    }
}

const frame *tassel_instance_output_frames(const instance *inst, tassel_point origin) {
    const tassel_rig *rig = inst->rig;
    frame *frames = inst->cluster->scratch;
    frame root = frame_from(point_offset(origin, inst->root.position), inst->root.rotation, inst->root.scale);
    for (int32_t i = 0; i < rig->bone_count; i++) {
        int32_t bone = rig->order[i], parent = rig_parent(rig, bone);
        frames[bone] = frame_child(parent < 0 ? &root : &frames[parent], &inst->pose[bone]);
    }
    return frames;
}
