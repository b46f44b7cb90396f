#include "frames.h"
#include "../world/cluster.h"

bool tassel_instance_rescue_pose(instance *inst) {
    bool rescued = false;
    for (int32_t i = transforms_usable(inst->pose, inst->bone_count) ? inst->bone_count : 0; i < inst->bone_count;
         i++) {
        if (!transform_finite(&inst->pose[i])) {
            inst->pose[i] = rig_rest(inst->view.rig, i);
            rescued = true;
        }
    }
    return rescued;
}

void tassel_instance_hold_frames(instance *inst) {
    for (int32_t i = 0; i < inst->slot_count; i++)
        inst->frames[i].before = inst->frames[i].now;
    for (int32_t i = 0; i < all_collider_count(inst); i++)
        inst->colliders[i].before = inst->colliders[i].now;
    inst->flags &= ~(uint32_t)(FRAMES_DIFFER | FRAMES_PENDING);
}

void tassel_instance_shift_frames(instance *inst, vec3 shift) {
    for (int32_t i = 0; i < inst->slot_count; i++)
        inst->frames[i].before.position = vec3_add(inst->frames[i].before.position, shift);
    for (int32_t i = 0; i < all_collider_count(inst); i++)
        inst->colliders[i].before.point = vec3_add(inst->colliders[i].before.point, shift);
}

void tassel_instance_set_origin(instance *inst, tassel_point origin) {
    const double parts[3] = {origin.x, origin.y, origin.z};
    inst->view.origin = origin;
    for (int i = 0; i < 3; i++) {
        inst->view.origin_high[i] = (float)parts[i];
        inst->view.origin_low[i] = float_remainder(parts[i]);
    }
}

static frame frame_within(const frame *parent, const frame *child) {
    return (frame){frame_point(parent, child->position), parent->scale * child->scale,
                   quat_mul(parent->rotation, child->rotation)};
}

frame tassel_instance_bone_frame(const instance *inst, int32_t bone, tassel_point origin) {
    frame below = FRAME_IDENTITY;
    for (const tassel_rig *rig = inst->view.rig; bone >= 0; bone = rig_parent(rig, bone)) {
        tassel_transform local = instance_input(inst, bone);
        uint16_t role = inst->flags & UNSTARTED ? 0 : rig->roles[bone];
        local.rotation = role & BONE_OUTPUT ? inst->pose[bone].rotation : local.rotation;
        local.translation = role & BONE_MOVES ? inst->pose[bone].translation : local.translation;
        frame own = frame_from(local.translation, local.rotation, local.scale);
        below = frame_within(&own, &below);
    }
    frame root = frame_from(point_offset(origin, inst->root.position), inst->root.rotation, inst->root.scale);
    return frame_within(&root, &below);
}

const frame *tassel_instance_output_frames(const instance *inst, tassel_point origin) {
    const tassel_rig *rig = inst->view.rig;
    frame *frames = inst->cluster->scratch;
    frame root = frame_from(point_offset(origin, inst->root.position), inst->root.rotation, inst->root.scale);
    for (int32_t i = 0; i < rig->bone_count; i++) {
        int32_t bone = rig->order ? rig->order[i] : i, parent = rig_parent(rig, bone);
        frames[bone] = frame_child(parent < 0 ? &root : &frames[parent], &inst->pose[bone]);
    }
    return frames;
}
