/* What the runtime needs from a model: scalar set-up (a `model`) and a kernel for each instruction set.
 * To add one, write both, and give it a row in models.c, simd/kernels.h and params.c. */
#ifndef TASSEL_MODELS_MODEL_H
#define TASSEL_MODELS_MODEL_H

#include "../lanes.h"
#include "../prefetch.h"

/* A strand's anchor and reference at one moment. */
typedef struct mount {
    frame anchor, reference;
} mount;

typedef struct model {
    int32_t rate; /* steps a second; 0 takes it from the rows below */
    int rate_row; /* header rows of simulationRate and maxStepsPerFrame, if `rate` is 0 */
    int max_steps_row;
    int header_rows;      /* all of them, the common ones included */
    int point_count;      /* so many positions start at ROW_MODEL; they shift with the instance's origin */
    int reference_points; /* a bit for each of them that rides on the reference, not the anchor */
    int state_end;        /* header rows from ROW_MODEL to here are motion, kept across a change of rig */
    int param_row;        /* the table's parameters start here, in order; a vector takes three rows */
    int joint_rows;       /* for each joint */
    int joint_state_rows; /* the first so many are motion */
    int extra_rows[2];    /* rarely read rows for each joint: plain, and for an extended strand */
    int scratch_rows;     /* working space for each joint, during one kernel call */
    bool collides;
    bool pushes_joints; /* false: a radial push counts as one force on the whole strand */

    /* Header row `row` (a parameter's first) was just set, with `curve` if it is one. May be NULL.
     * On a new lane every parameter's row is set, then this is called for each, then `shape`. */
    void (*tune)(const lane *l, int row, const tassel_curve *curve);
    /* Reads the rest geometry from the instance's input. With `first` the instance is at rest under an
     * identity root; without, the host asked for the current pose as the rest pose. */
    void (*shape)(const lane *l, bool first);
    /* The input of a BONE_SHAPES bone changed. May be NULL. */
    void (*reshape)(const lane *l);
    /* Puts the strand at rest on `at`, moving along at `velocity` (m/s), as if a step had just ended. */
    void (*reset)(const lane *l, const mount *at, vec3 velocity);
    /* Moves the strand's state with its mount, in a teleport or over skipped time. */
    void (*carry)(const lane *l, const motion *anchor, const motion *reference, bool teleport);
    /* After a change of rig, once `old`'s motion has been copied and carried: makes it fit the new rest
     * geometry without a kick. May be NULL. */
    void (*adopt)(const lane *l, const lane *old, const motion *anchor);
    /* Its own teleport guard, given the reference's move in a frame. NULL uses the rig's teleport speed. */
    bool (*jumped)(vec3 move, float seconds);
} model;

/* No model's own guard trips on a shorter move than this. */
#define SMALLEST_OWN_JUMP 4.0f

extern const model tassel_spring_model, tassel_whip_model, tassel_verlet_model;
const model *tassel_model_of(int solver);

/* One call of a kernel on one batch: a step, then output. Either set of lanes may be empty. */
typedef struct pass {
    const struct tassel_world *world;
    lane_set step;
    float h;          /* seconds in the step */
    float from, to;   /* its start and end within the frame: 0 is `before`, 1 is `now`; `from` may be below 0 */
    float gust_phase; /* at its end */
    bool warming;     /* time stands still: no forces, gusts or idle motion */
    float calm_speed; /* m/s */

    lane_set output;
    float blend; /* 0 is the step before last, 1 the newest */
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

typedef void kernel_fn(batch *b, pass *p);

typedef struct kernel_set {
    tassel_isa isa;
    int width;
    size_t collider_size; /* of a lane_collider */
    kernel_fn *run[3];
} kernel_set;

/* NULL if this build or processor lacks the instruction set. */
const kernel_set *tassel_kernels(tassel_isa isa);

#endif
