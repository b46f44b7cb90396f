/* The three models in plain C, one joint at a time: the tests' oracle and the benchmark's baseline.
 *
 * It does a frame's work as the runtime does (root and bones in, forward kinematics, teleport guard, fixed
 * clock, inputs interpolated to each step, output interpolated into a pose) and shares no code with it.
 * It leaves out pre-warming, sleep, culling, weights, checks on input, groups that depend on other groups,
 * and the twist that the runtime carries past 160 degrees. Scales inside a group must be even and positive.
 */
#ifndef TASSEL_REFERENCE_H
#define TASSEL_REFERENCE_H

#include "reference_contact.h"

/* ---- For tests and benchmarks ----------------------------------------------------------------- */

/* One character. */
typedef struct tassel_reference tassel_reference;

/* What a world gives every character. All zero is still air and no ground. */
typedef struct tassel_reference_world {
    tassel_wind wind; /* its gusts cost what the runtime's do, but are not the same gusts */
    double ground_height;
    uint32_t ground_layers;
} tassel_reference_world;

/* `def` must be valid, and what it points to must outlive the result. NULL if memory ran out. */
tassel_reference *tassel_reference_create(const tassel_rig_def *def);
void tassel_reference_destroy(tassel_reference *body);

void tassel_reference_set_root(tassel_reference *body, const tassel_root *root);
void tassel_reference_set_pose(tassel_reference *body, const tassel_transform *pose);
void tassel_reference_set_bones(tassel_reference *body, const int32_t *bones, const tassel_transform *transforms,
                                int32_t count);
/* `world` may be NULL. Returns the steps run, summed over all joints. */
int64_t tassel_reference_update(tassel_reference *body, const tassel_reference_world *world, double dt);
const tassel_transform *tassel_reference_get_pose(const tassel_reference *body);

/* ---- For the models --------------------------------------------------------------------------- */

/* Positions are in world axes, relative to the body's `origin`. */

typedef struct ref_step {
    float h;                  /* s */
    float t;                  /* when the step ends: 0 is the last frame and 1 is this one */
    int64_t index;            /* the step ends at index * h */
    ref_frame anchor;         /* the group's anchor at `t` */
    tassel_vec3 acceleration; /* the wind there */
} ref_step;

/* A rigid move: p goes to `to` + rotation * (p - `from`). */
typedef struct ref_move {
    tassel_vec3 from, to;
    tassel_quat rotation;
} ref_move;

static inline tassel_vec3 ref_move_point(const ref_move *move, tassel_vec3 point) {
    return ref_add(move->to, ref_rotate(move->rotation, ref_sub(point, move->from)));
}

typedef struct ref_model ref_model;

typedef struct ref_group {
    const tassel_group_def *def;
    const ref_model *model;
    int32_t *bones;   /* parents first; root, skipped and end bones included */
    int32_t *parents; /* for each of `bones`, an index into `bones`; -1 for the first */
    int32_t bone_count;
    int32_t anchor;     /* `spring`: the first bone's parent; `whip`: the bearer; `verlet`: the root bone */
    int32_t *colliders; /* the rig's that it hits, in order; the ground is apart (tassel_reference_ground) */
    int32_t collider_count;
    int64_t steps_run;
    /* Set by the model's `create`: */
    int32_t rate;
    int32_t joint_count;
    void *state; /* one block from malloc, which the body frees */
} ref_group;

struct ref_model {
    bool (*create)(const tassel_reference *body, ref_group *group);
    /* To rest, with no velocity, on this frame's pose. Called before the first step. */
    void (*reset)(tassel_reference *body, ref_group *group);
    /* Moves the state without motion: a teleport, skipped steps, or a new `origin`. */
    void (*carry)(ref_group *group, const ref_move *move);
    void (*step)(tassel_reference *body, ref_group *group, const ref_step *step);
    /* Writes the group's bones of `body->output`; `blend` is 0 at the step before last and 1 at the last. */
    void (*output)(tassel_reference *body, ref_group *group, float blend);
};

extern const ref_model tassel_reference_spring, tassel_reference_whip, tassel_reference_verlet;

struct tassel_reference {
    tassel_rig_def def;
    ref_group *groups;
    const tassel_reference_world *world; /* during an update; never NULL */
    double time;
    bool started;

    tassel_root root;
    tassel_point origin; /* near the root, so that floats stay exact enough far from the world's */
    float scale;         /* the root's, without its sign */
    tassel_transform *input, *output;
    tassel_transform *last_input; /* the last frame's, kept only while `chains_animated` */
    bool chains_animated;         /* the host has sent a bone of a `spring` group */
    bool *is_spring_bone;

    /* Drivers are the bones that groups and colliders hang from, and their ancestors, parents first. */
    int32_t *drivers;
    int32_t driver_count;
    bool *is_driver;
    /* Indexed by bone, and index TASSEL_NO_BONE is the root. `rest` holds every bone in the instance's
     * space; `frames` and `last_frames` hold the drivers in this frame and the last. */
    ref_frame *rest, *frames, *last_frames;
    ref_frame *frame_memory;

    ref_collider *colliders; /* as of `colliders_t` */
    float colliders_t;
};

/* A driver's frame, between the last frame (0) and this one (1). */
static inline ref_frame ref_frame_at(const tassel_reference *body, int32_t bone, float t) {
    return ref_blend_frames(&body->last_frames[bone], &body->frames[bone], t);
}

/* All the rig's colliders at `t`, valid until the next call. Groups that step together share the work. */
const ref_collider *tassel_reference_colliders_at(tassel_reference *body, float t);
/* False if there is no ground on the group's layers. */
bool tassel_reference_ground(const tassel_reference *body, const ref_group *group, ref_collider *ground);

#endif
