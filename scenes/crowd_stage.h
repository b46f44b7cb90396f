/* A crowd in a world, and the host's side of a frame. */
#ifndef TASSEL_SCENES_CROWD_STAGE_H
#define TASSEL_SCENES_CROWD_STAGE_H

#include "crowd.h"

typedef struct tassel_crowd_actor {
    tassel_instance instance;
    int32_t input_count;
    const int32_t *input_bones;
    tassel_transform *inputs; /* NULL when the input bones are the body's, as a clip holds them */
} tassel_crowd_actor;

typedef struct tassel_crowd_stage {
    const tassel_crowd *crowd;
    tassel_world *world;
    tassel_rig **rigs;
    tassel_crowd_actor *actors; /* one for each member */
} tassel_crowd_stage;

/* Makes the world and every rig, from `def`'s allocator, and enters the first `count` members. Close it even
 * if this fails. */
bool tassel_crowd_stage_open(tassel_crowd_stage *stage, const tassel_crowd *crowd, const tassel_world_def *def,
                             int32_t count, bool prewarm, tassel_error *error);
void tassel_crowd_stage_close(tassel_crowd_stage *stage);

/* Gives a member an instance, standing where its clip starts. */
bool tassel_crowd_stage_enter(tassel_crowd_stage *stage, int32_t index, tassel_error *error);

/* One transform for each of a member's input bones. */
static inline const tassel_transform *tassel_crowd_actor_inputs(const tassel_crowd_actor *actor,
                                                                const tassel_crowd_frame *frame) {
    if (!actor->inputs)
        return frame->body;
    for (int32_t i = 0; i < actor->input_count; i++)
        if (actor->input_bones[i] < TASSEL_CROWD_BODY_BONES)
            actor->inputs[i] = frame->body[actor->input_bones[i]];
    return actor->inputs;
}

/* Sends an avatar's root and input bones. */
static inline void tassel_crowd_stage_send(const tassel_crowd_stage *stage, int32_t index, uint32_t frame) {
    const tassel_crowd_actor *actor = &stage->actors[index];
    const tassel_crowd_frame *now = tassel_crowd_frame_at(stage->crowd, index, frame);
    tassel_root root = tassel_crowd_root(stage->crowd, index, now);
    tassel_instance_set_root(stage->world, actor->instance, &root);
    tassel_instance_set_bones(stage->world, actor->instance, NULL, tassel_crowd_actor_inputs(actor, now),
                              actor->input_count);
}

/* Where a member starts; a blade of grass stays there. */
tassel_root tassel_crowd_first_root(const tassel_crowd *crowd, int32_t index);

/* Plays crowd-mixed in a world made from `def` (NULL for the defaults) and hashes its poses; 0 on failure.
 * Every build must give the value in tests/runtime/golden_hash.txt, which is printed as "%016llx". */
uint64_t tassel_crowd_golden_hash(const tassel_world_def *def, tassel_error *error);

#endif
