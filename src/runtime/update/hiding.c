#include "hiding.h"

bool tassel_instance_hides(const instance *inst, int32_t bone) {
    for (; inst->flags & HIDING && bone >= 0 && bone != NONE16; bone = rig_parent(inst->view.rig, bone))
        if (!scale_usable(inst->view.sent[bone].scale))
            return true;
    return false;
}

void tassel_instance_follow_hiding(instance *inst) {
    const tassel_rig *rig = inst->view.rig;
    for (int32_t i = 0; i < inst->collider_count; i++)
        if (tassel_instance_hides(inst, rig->slots[rig_colliders(rig)[i].slot].bone))
            inst->colliders[i].now.kind = KIND_OFF;
    /* A bone that shrinks away, or grows back, passes between a tiny scale and its rest scale in one frame. */
    for (int32_t i = 0; i < inst->strand_count; i++) {
        const slot_frames *anchor = &inst->frames[rig->strands[i].anchor];
        if (!within(anchor->now.scale / anchor->before.scale, 0.5f, 2))
            request_strands(&(strand_range){inst, i, i + 1}, REQUEST_TELEPORT);
    }
    int32_t bone = 0;
    while (bone < inst->bone_count && scale_usable(inst->view.sent[bone].scale))
        bone++;
    if (bone == inst->bone_count)
        inst->flags &= ~(uint32_t)HIDING;
}
