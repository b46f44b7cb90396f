/* One `verlet` tree in a world of its own, and measurements of its pose in doubles. */
#ifndef TASSEL_TESTS_VERLET_STAGE_H
#define TASSEL_TESTS_VERLET_STAGE_H

#include "support.h"

#include <math.h>

#define PI 3.14159265358979323846
#define GRAVITY 9.81

enum { STAGE_BONES = 48, STAGE_COLLIDERS = 8 };

/* Fill it in, then call stage_start. Bone 0 is the root, and parents come first. */
typedef struct stage {
    tassel_bone bones[STAGE_BONES];
    int count;
    tassel_group_def group;
    tassel_collider_def colliders[STAGE_COLLIDERS]; /* the rig's */
    int collider_count;
    tassel_settings settings;
    tassel_world_def world_def;

    tassel_rig *rig;
    tassel_world *world;
    tassel_instance instance;
    tassel_root root;             /* sent with each frame */
    tassel_root at[STAGE_BONES];  /* each bone in the world, after the last frame */
    const tassel_transform *pose; /* ... and relative to its parent */
    double time;
    double moved; /* the furthest that any node went in the last frame */
} stage;

/* A straight chain with default settings, and no pre-warming, interpolation or sleep. */
void stage_chain(stage *s, int nodes, tassel_vec3 bone);
int stage_add_bone(stage *s, int parent, tassel_vec3 offset);
/* Turns off the spring, damping and stiffness. */
void stage_slacken(stage *s);
/* Gives the nodes a radius and puts them on layer 1. */
void stage_collide(stage *s, float radius);
tassel_rig_def stage_rig_def(const stage *s);
void stage_start(stage *s);
void stage_frame(stage *s, double dt);
/* These two run frames of one step each. */
void stage_step(stage *s);
void stage_run(stage *s, double seconds);
void stage_stop(stage *s);

/* Runs the statement after it at 10, 60 and 480 steps a second, with 1, 4 and 16 substeps. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names to declare */
#define EACH_CLOCK(rate, substeps)                                                                                     \
    for (int rate = 10; (rate) <= 480; (rate) = (rate) == 10 ? 60 : 8 * (rate))                                        \
        for (int substeps = 1; (substeps) <= 16; (substeps) *= 4)
/* NOLINTEND(bugprone-macro-parentheses) */

void stage_set_clock(stage *s, int rate, int substeps);

tassel_point point_of(tassel_vec3 v);
tassel_point point_add(tassel_point a, tassel_point b, double times);
tassel_point point_turn(tassel_quat q, tassel_point p);
double point_dot(tassel_point a, tassel_point b);
double point_distance(tassel_point a, tassel_point b);
double degrees_between(tassel_point a, tassel_point b);
tassel_quat turn_about(tassel_vec3 unit_axis, double degrees);

/* Where each bone of `pose` is under `root`. Scales must be even. */
void stage_place(const stage *s, const tassel_transform *pose, tassel_root *at);
/* The same for the rest pose. */
void stage_place_rest(const stage *s, tassel_root *at);
/* From a bone's parent to it. */
tassel_point stage_bone(const stage *s, const tassel_root *at, int bone);

/* From `point` to the surface of a collider that stands at `place`; negative on the wrong side. */
double collider_distance(const tassel_collider_def *collider, const tassel_root *place, tassel_point point);
/* How deep the tree is in it, probing each bone at many points. */
double stage_depth(const stage *s, const tassel_collider_def *collider, const tassel_root *place);

tassel_collider_def sphere_at(tassel_vec3 center, float radius);

#endif
