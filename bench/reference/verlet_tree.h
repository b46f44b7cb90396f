/* The `verlet` model as one would first write it: one node at a time, in plain floats. */
#ifndef TASSEL_REFERENCE_VERLET_TREE_H
#define TASSEL_REFERENCE_VERLET_TREE_H

#include "reference_contact.h"

/* Node 0 is the root. Positions are in world axes, relative to the root. */
typedef struct verlet_node {
    int parent, child_count;
    tassel_vec3 offset; /* from the root at rest, in the root's axes */

    float inverse_mass, share; /* `share`: its part of its bone's length correction */
    float keep, give, pull;    /* new velocity = keep * velocity + give * h * acceleration + pull * (rest - position) */
    float slack, radius, cos_limit, sin_limit;

    tassel_vec3 position, velocity, previous;
    tassel_vec3 rest;
    float length, reach;
    float bound;       /* a ball round the middle of its bone that holds the whole substep */
    tassel_quat carry; /* how the bones down to it have turned from rest */

    tassel_vec3 shown;    /* the output position */
    tassel_quat turn;     /* how the output has turned from rest, in world axes */
    tassel_quat rotation; /* the output rotation itself */
} verlet_node;

typedef struct verlet_tree {
    verlet_node *nodes;
    int count, substeps;
    float h, max_speed, instance_scale;
    tassel_vec3 acceleration;
    bool planar, aim_root, limited;
    tassel_quat previous_rotation, rotation; /* the root's, at the last two steps */
} verlet_tree;

/* The way out of a shape, for the point `along` a bone (0 its parent, 1 its node) that is nearest. */
typedef struct verlet_touch {
    tassel_vec3 normal;
    float distance, along;
} verlet_touch;

void tassel_reference_verlet_tune(verlet_tree *tree, const tassel_verlet_params *params);
void tassel_reference_verlet_reset(verlet_tree *tree, ref_frame root);
/* `before` and `after` are the shapes at the two ends of the step. */
void tassel_reference_verlet_step(verlet_tree *tree, ref_frame from, ref_frame to, const ref_collider *before,
                                  const ref_collider *after, int shape_count);
void tassel_reference_verlet_bound_bones(verlet_tree *tree);
bool tassel_reference_verlet_collide(verlet_tree *tree, const ref_collider *before, const ref_collider *after);
/* Sets each node's `shown` and `turn`, a share `alpha` of the way through the last step. */
void tassel_reference_verlet_show(verlet_tree *tree, ref_frame root, float alpha, const ref_collider *shapes,
                                  int shape_count);

verlet_touch tassel_reference_verlet_touch_point(const ref_collider *shape, tassel_vec3 point, tassel_vec3 bone,
                                                 bool planar);
verlet_touch tassel_reference_verlet_touch_bone(const ref_collider *shape, tassel_vec3 from, tassel_vec3 to,
                                                bool planar);

/* Keeps squares and their reciprocals finite; far below any real length. */
#define VERLET_TINY 1e-18f

static inline float lesser(float a, float b) {
    return a < b ? a : b;
}

static inline float greater(float a, float b) {
    return a > b ? a : b;
}

static inline tassel_vec3 flatten(tassel_vec3 v, bool planar) {
    return (tassel_vec3){v.x, v.y, planar ? 0 : v.z};
}

static inline tassel_vec3 rest_position(const verlet_tree *tree, ref_frame root, int node) {
    return flatten(ref_scale(ref_rotate(root.rotation, tree->nodes[node].offset), root.scale), tree->planar);
}

/* A unit vector at right angles to `v`, in the XY plane where that is possible. */
static inline tassel_vec3 sideways(tassel_vec3 v) {
    return ref_normalize_or((tassel_vec3){-v.y, v.x, 0}, (tassel_vec3){1, 0, 0});
}

/* The shortest turn between unit vectors; a half turn is about Z where it can be. */
static inline tassel_quat shortest_turn(tassel_vec3 from, tassel_vec3 to) {
    tassel_vec3 middle = ref_add(from, to);
    middle = ref_dot(middle, middle) > 1e-12f ? ref_scale(middle, 1 / ref_length(middle)) : sideways(from);
    tassel_vec3 axis = ref_cross(from, middle);
    return (tassel_quat){axis.x, axis.y, axis.z, ref_dot(from, middle)};
}

/* Whether a shape can touch anything within `reach` of `point`. */
static inline bool shape_is_near(const ref_collider *shape, tassel_vec3 point, float reach) {
    tassel_vec3 away = ref_sub(point, shape->position);
    if (shape->shape == TASSEL_PLANE)
        return ref_dot(away, shape->vector) < reach;
    if (shape->shape == TASSEL_CAPSULE) {
        float along = ref_dot(away, shape->vector) / (ref_dot(shape->vector, shape->vector) + VERLET_TINY);
        away = ref_add_scaled(away, shape->vector, -ref_clamp(along, 0, 1));
    }
    reach += shape->shape == TASSEL_BOX ? ref_length(shape->vector) : shape->radius;
    return shape->inside || ref_dot(away, away) < reach * reach;
}

#endif
