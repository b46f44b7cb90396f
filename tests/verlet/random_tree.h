/* Seeded trees, settings and motions. */
#ifndef TASSEL_TESTS_VERLET_RANDOM_TREE_H
#define TASSEL_TESTS_VERLET_RANDOM_TREE_H

#include "crowd_math.h"
#include "stage.h"

tassel_quat random_turn(uint64_t *seed);
/* Up to 14 nodes on bones of 3 to 15 cm, turned any way, with any clock and settings that a user might pick. */
void random_tree(stage *s, uint64_t *seed);
/* A small solid of any shape, about `center`. */
tassel_collider_def random_solid(uint64_t *seed, tassel_vec3 center);

typedef struct random_motion {
    tassel_vec3 reach, pace, tilt;
} random_motion;

/* It takes the root at most `reach` from the origin along each axis. */
random_motion random_motion_make(uint64_t *seed, float reach);
tassel_root random_motion_at(const random_motion *motion, double time);

#endif
