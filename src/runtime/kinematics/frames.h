/* Forward kinematics: from the input to the frames and colliders that kernels read. */
#ifndef TASSEL_KINEMATICS_FRAMES_H
#define TASSEL_KINEMATICS_FRAMES_H

#include "../instance/instance.h"

void tassel_instance_hold_frames(instance *inst);
void tassel_instance_shift_frames(instance *inst, vec3 shift);
void tassel_instance_set_origin(instance *inst, tassel_point origin);
/* Puts each bone of the output that is not finite at rest. True if there was one. */
bool tassel_instance_rescue_pose(instance *inst);
/* Any one bone under the present root and input, with what is simulated above it as it was last shown. TASSEL_NO_BONE
 * gives the root. It costs the bone's depth. */
frame tassel_instance_bone_frame(const instance *inst, int32_t bone, tassel_point origin);
/* Every bone of the output pose, relative to `origin`, in the cluster's scratch until the next call or update. */
const frame *tassel_instance_output_frames(const instance *inst, tassel_point origin);

/* Sets each collider's `now` from the frames, after copying it to `before` if `advance`. */
static inline void place_colliders(const instance *inst, bool advance) {
    const rig_collider *source = instance_collider_sources(inst);
    const slot_frames *frames = inst->frames;
    for (collider_frames *c = inst->colliders, *end = c + inst->collider_count; c < end; c++, source++) {
        if (advance)
            c->before = c->now;
        place_collider(&c->now, &source->form, &frames[source->slot].now, source->rest_size);
    }
}

#endif
