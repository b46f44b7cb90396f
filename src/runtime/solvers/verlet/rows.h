/* The rows of a `verlet` lane. Node positions are in world axes, relative to the tree's root. */
#ifndef TASSEL_VERLET_ROWS_H
#define TASSEL_VERLET_ROWS_H

#include "../solver.h"

enum verlet_header_row {
    VERLET_ROOT_POSITION = ROW_SOLVER, /* these two: the root at the last step */
    VERLET_ROOT_ROTATION = VERLET_ROOT_POSITION + 3,
    VERLET_JAMMED_FOR = VERLET_ROOT_ROTATION + 4, /* seconds, in LANES_JAMMED */
    VERLET_FREE_FOR,                              /* ... and since it last touched anything */
    VERLET_ACCELERATION,                          /* from here, the table of parameters */
    VERLET_MASS = VERLET_ACCELERATION + 3,
    VERLET_DAMPING,
    VERLET_ELASTICITY,
    VERLET_STIFFNESS,
    VERLET_COLLISION,
    VERLET_ANGLE,
    VERLET_MAX_SPEED,
    VERLET_RATE,
    VERLET_SUBSTEPS,
    VERLET_MAX_STEPS,
    VERLET_FRICTION,
    VERLET_DEPTH,    /* multiplies every Z: 0 in the 2D form, else 1 */
    VERLET_SHORTEST, /* in the root's units: a bone up to this long has no direction of its own */
    VERLET_HEADER_ROWS
};

/* A node's bone is the one from its parent to it. A crowd waits on memory more than on arithmetic, so whatever
 * is cheap to work out again has no row. */
enum verlet_node_row {
    NODE_POSITION,
    NODE_VELOCITY = NODE_POSITION + 3, /* in the world or its center's space, not relative to the root */
    NODE_EARLIER = NODE_VELOCITY + 3,  /* its position a step before, turned as the root has turned since */
    NODE_TWIST = NODE_EARLIER + 3,     /* see twist.h */
    NODE_TRANSLATION,                  /* these two: at rest, from its parent */
    NODE_ROTATION = NODE_TRANSLATION + 3,
    NODE_PARENT_SCALE = NODE_ROTATION + 4, /* at rest, from the root; negative if mirrored */
    NODE_FLIP,                             /* see below */
    NODE_MASS,
    NODE_ELASTICITY,
    NODE_DAMPING, /* as a rate: speed falls by e to the power of this in a second */
    NODE_SLACK,   /* how far from rest it may go, over its reach */
    NODE_RADIUS,
    NODE_LIMIT, /* the sine of half its angle limit, or NO_LIMIT */
    NODE_ROWS
};

#define NO_LIMIT 2.0f

/* The size of NODE_FLIP says which half turn stands for the signs of the node's scale. It is positive if the
 * node's parent turns to aim at it, and negative if the node moves by translation. */
enum { FLIP_NONE = 1, FLIP_X, FLIP_Y, FLIP_Z };

enum { VERLET_SCRATCH_ROWS = 37 };

#endif
