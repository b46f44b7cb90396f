/* What a kernel is handed. It sees this and its batch, and nothing else of the world. */
#ifndef TASSEL_SOLVERS_KERNEL_H
#define TASSEL_SOLVERS_KERNEL_H

#include "../collision/bounds_tree.h"
#include "../collision/world_collider.h"
#include "../core/prefetch.h"
#include "solver.h"

/* What lies outside every instance. */
typedef struct surroundings {
    tassel_wind wind;
    float gust_offsets[3];
    world_collider *colliders; /* the first is the ground's */
    int32_t collider_count, used_collider_count;
    bounds_tree tree;
    tassel_contact_fn *contacts;
    void *context;
} surroundings;

/* One call of a kernel on one batch: a step, then output. Either set of lanes may be empty. */
typedef struct pass {
    const surroundings *around;
    float frame_seconds; /* the simulated time of the whole update */
    lane_set step;
    int32_t step_count; /* 1, but for a sheet; `from` is then the start of its first step */
    float h;            /* seconds in the step */
    float from, to;     /* its start and end within the frame: 0 is `before`, 1 is `now`; `from` may be below 0 */
    float gust_phase;   /* at its end */
    bool warming;       /* time stands still: no forces, gusts or idle motion */
    float calm_speed;   /* m/s */

    lane_set output;
    float blend;      /* 0 is the step before last, 1 the newest */
    float since_step; /* s from the newest step to the output; 0 if the newest is wanted */
    /* Output for dependents: into `link_poses`, with inputs as at `to`, and not pushed out of colliders.
     * Otherwise output is for the host: into `poses`, with inputs as they are now. */
    bool probing;
    bool closing; /* this output ends a frame in which time passed */

    void *scratch;          /* scratch_rows for each joint */
    void *collider_scratch; /* a lane_collider for each collider that a lane could meet */

    read_ahead *ahead; /* memory that is needed next: a kernel may fetch some of it as it goes */

    lane_set calm;   /* out: stepped lanes that have been slow for half a second */
    lane_set broken; /* out: stepped lanes whose state is no longer finite */
} pass;

#define CALM_SECONDS 0.4999f

enum { BLOCK_BONES = 4, WORD_BONES = 32 * BLOCK_BONES };

/* To hold a bit for each block of a pose. */
static inline int32_t block_words(int32_t bone_count) {
    return (bone_count + WORD_BONES - 1) / WORD_BONES;
}

typedef void kernel_fn(batch *b, pass *p);

typedef struct kernel_set {
    tassel_isa isa;
    int width;
    size_t collider_size; /* of a lane_collider */
    kernel_fn *run[SOLVER_COUNT];
    /* Work on one instance that gains from the instruction set too: see pose_check.h and kinematics/place*.h. */
    bool (*pose_usable)(const tassel_transform *pose, int32_t count);
    bool (*find_changes)(const tassel_transform *own, const tassel_transform *pose, int32_t count, uint32_t *changed,
                         const void *next);
    float (*place)(struct instance *inst, vec3 shift, bool advance);
    void (*place_kin)(struct instance *const *kin, int count, float *furthest); /* may be NULL */
} kernel_set;

/* NULL if this build or processor lacks the instruction set. */
const kernel_set *tassel_kernels(tassel_isa isa);

#endif
