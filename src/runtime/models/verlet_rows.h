/* The rows of a `verlet` lane. Node positions are in world axes, relative to the tree's root. */
#ifndef TASSEL_VERLET_ROWS_H
#define TASSEL_VERLET_ROWS_H

#include "model.h"

enum verlet_header_row {
    VERLET_ROOT_POSITION = ROW_MODEL, /* these two: the root at the last step */
    VERLET_ROOT_ROTATION = VERLET_ROOT_POSITION + 3,
    VERLET_EARLIER_ROTATION = VERLET_ROOT_ROTATION + 4, /* ... and at the step before */
    VERLET_ACCELERATION = VERLET_EARLIER_ROTATION + 4,  /* from here, the table of parameters */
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
    VERLET_DEPTH, /* multiplies every Z: 0 in the 2D form, else 1 */
    VERLET_HEADER_ROWS
};

/* A node's bone is the one from its parent to it. */
enum verlet_node_row {
    NODE_POSITION,
    NODE_VELOCITY = NODE_POSITION + 3, /* in the world, not relative to the root */
    NODE_EARLIER = NODE_VELOCITY + 3,  /* its position at the step before */
    NODE_SWING_AXIS = NODE_EARLIER + 3,
    NODE_SWING_MEMORY = NODE_SWING_AXIS + 3,
    NODE_OFFSET, /* at rest, in the root's space */
    NODE_INVERSE_MASS = NODE_OFFSET + 3,
    NODE_SHARE, /* its part of its bone's length correction */
    NODE_KEEP,  /* velocity = keep * velocity + give * h * acceleration + pull * (rest - position) */
    NODE_GIVE,
    NODE_PULL,
    NODE_SLACK, /* how far from rest it may go, over its reach */
    NODE_RADIUS,
    NODE_COS_LIMIT, /* below -1 if its bone is free */
    NODE_SIN_LIMIT,
    NODE_REST_TRANSLATION,
    NODE_REST_ROTATION = NODE_REST_TRANSLATION + 3,
    NODE_PARENT_ROTATION = NODE_REST_ROTATION + 4, /* these two: at rest, in the root's space */
    NODE_PARENT_SCALE = NODE_PARENT_ROTATION + 4,
    NODE_AIMED_AT, /* 1 if its parent turns to aim at it; 0 if it moves by translation */
    NODE_ROWS
};

/* The curves' values, from which the coefficients above are worked out again when the substep changes. */
enum verlet_extra_row { NODE_MASS = EXTRA_MODEL, NODE_DAMPING, NODE_ELASTICITY, NODE_EXTRA_ROWS };

enum { VERLET_SCRATCH_ROWS = 23 };

#endif
