#ifndef TASSEL_TOOLS_RUN_H
#define TASSEL_TOOLS_RUN_H

#include "play/player.h"

/* The columns of a linear map, in doubles. */
typedef struct tassel_basis {
    tassel_point x, y, z;
} tassel_basis;

struct tassel_run {
    tassel_arena arena;
    tassel_player *player;
    tassel_rig *rig;
    tassel_world *world;
    tassel_instance instance;
    int32_t frame_count;
    bool ends_on_a_frame; /* `seconds` is a whole number of frames */
    bool stopped;
    tassel_frame frame; /* its index is -1 before the first */
    tassel_transform *animated;
    tassel_transform *unhidden; /* for a frame in which the clip hides a bone */
    tassel_root *world_pose;
    tassel_basis *bases;
};

/* The time of frame `index`, given that of the frame before. */
double tassel_run_frame_time(const tassel_run *run, int32_t index, double previous);
/* One update, outside the run's own frames. */
const tassel_frame *tassel_run_advance(tassel_run *run, double time, double dt);

#endif
