/* Each frame's forward kinematics, for the instruction set of the including file. */
#ifndef TASSEL_KINEMATICS_PLACE_H
#define TASSEL_KINEMATICS_PLACE_H

#include "../simd/simd.h"
#include "frames.h"

COLD void place_uneven_child(const instance *inst, int32_t slot) {
    const rig_slot *own = &instance_slots(inst)[slot];
    tassel_transform local = instance_input(inst, own->bone);
    inst->frames[slot].now = frame_child(&inst->frames[own->parent].now, &local);
}

/* Sets `now`, after copying it to `before` if `advance`. Returns at least the square of the furthest that any frame
 * has moved from `before` + `shift`, or NaN if one is out of range. */
static float place_instance(instance *inst, vec3 shift, bool advance) {
    const rig_slot *slots = instance_slots(inst);
    const tassel_transform *sent = inst->view.sent;
    slot_frames *frames = inst->frames;
    const bool hiding = inst->flags & HIDING;
    frame_bounds bounds = frame_bounds_start(shift);
    if (advance)
        frames[0].before = frames[0].now;
    held_frame last = held_root(point_offset(inst->view.origin, inst->root.position), &inst->root);
    store_frame(&frames[0].now, last);
    frame_bounds_add(&bounds, &frames[0].before, last);
    for (int32_t i = 1, count = inst->slot_count; i < count; i++) {
        const tassel_transform *local = &sent[slots[i].bone];
        if (advance)
            frames[i].before = frames[i].now;
        if (slots[i].parent != i - 1)
            last = hold_frame(&frames[slots[i].parent].now);
        if (UNLIKELY(hiding || !is_frame(local))) {
            place_uneven_child(inst, i);
            last = hold_frame(&frames[i].now);
        } else {
            last = held_child(last, local);
            store_frame(&frames[i].now, last);
        }
        frame_bounds_add(&bounds, &frames[i].before, last);
    }
    float furthest = frame_bounds_furthest(&bounds);
    if (!isnan(furthest))
        place_colliders(inst, advance);
    return furthest;
}

#endif
