/* A balanced tree of boxes about the world's colliders, so that a search looks at few of them. */
#ifndef TASSEL_COLLISION_BOUNDS_TREE_H
#define TASSEL_COLLISION_BOUNDS_TREE_H

#include "../core/maths.h"

/* Node 0 stands for none. Collider i's leaf is node 2i + 1, and the even nodes are branches. */
typedef struct bounds_node {
    vec3 low, high;
    float sweep; /* the most that any collider below moves in this frame; above 0 if any has changed at all */
    int32_t children[2];
    int32_t parent; /* of an unused branch: the next such */
    int32_t height; /* 1 for a leaf, and 0 while it is not in the tree */
} bounds_node;

enum {
    /* Planes and the like have a root of their own, or every search would follow them down. */
    TREE_ROOTS = 2,
    /* No tree of 2^31 nodes is this tall, given how far a branch may lean. */
    TREE_STACK = 128
};

typedef struct bounds_tree {
    bounds_node *nodes; /* room for two for each collider, and one more */
    int32_t roots[TREE_ROOTS];
    int32_t branch_count, first_unused;
} bounds_tree;

static inline int32_t leaf_of(int32_t collider) {
    return 2 * collider + 1;
}

/* Adds a collider's leaf, or makes it hold this ball. A new box is wider by `slack`, so that it lasts some frames. */
void tassel_tree_put(bounds_tree *tree, int32_t collider, vec3 center, float radius, float slack, float sweep);
void tassel_tree_remove(bounds_tree *tree, int32_t collider);

#endif
