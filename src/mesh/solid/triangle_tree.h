/* Nearest-point and inside queries on triangles that move. They need not be welded, closed or apart. */
#ifndef TASSEL_MESH_TRIANGLE_TREE_H
#define TASSEL_MESH_TRIANGLE_TREE_H

#include "arena.h"
#include "linear.h"

typedef struct tassel_face {
    int32_t corners[3]; /* anticlockwise, seen from outside */
    int32_t tag;        /* the caller's */
} tassel_face;

typedef struct tassel_triangle_tree {
    const tassel_vec3 *points;
    tassel_face *faces;
    int32_t face_count;
    struct tassel_tree_node *nodes;
    int32_t node_count;
} tassel_triangle_tree;

/* Keeps both arrays, and reorders `faces` so that neighbours in space are neighbours in the list. False when memory
 * ran out. */
bool tassel_tree_build(tassel_triangle_tree *tree, tassel_arena *arena, const tassel_vec3 *points, tassel_face *faces,
                       int32_t face_count);
/* Call it after moving the points. */
void tassel_tree_refit(tassel_triangle_tree *tree);

typedef struct tassel_nearest {
    int32_t face; /* -1 if there is none */
    float distance;
    tassel_vec3 point;
} tassel_nearest;

/* `hint` is a face that is probably near, which saves time, or -1. The result may be up to `slack` times as far as the
 * nearest point: 1 is exact, and more is much faster at a distance from a fine mesh. */
tassel_nearest tassel_tree_nearest(const tassel_triangle_tree *tree, tassel_vec3 point, int32_t hint, float slack);
/* How many times the surface wraps round the point: 0 outside, 1 inside, and more where parts overlap. It passes
 * smoothly through a half at a hole, and does not mind a surface that is inside out. */
float tassel_tree_winding(const tassel_triangle_tree *tree, tassel_vec3 point);
/* How many faces a query on the surface has to try one by one, on average. It is large where long faces cross. */
int32_t tassel_tree_crowding(const tassel_triangle_tree *tree);

/* Along its normal, and as long as its area. */
static inline tassel_vec3 tassel_face_area(const tassel_vec3 *points, const tassel_face *face) {
    tassel_vec3 first = points[face->corners[0]];
    return tassel_vec3_scale(tassel_vec3_cross(tassel_vec3_sub(points[face->corners[1]], first),
                                               tassel_vec3_sub(points[face->corners[2]], first)),
                             0.5F);
}

static inline tassel_vec3 tassel_face_middle(const tassel_vec3 *points, const tassel_face *face) {
    tassel_vec3 sum = tassel_vec3_add(points[face->corners[0]], points[face->corners[1]]);
    return tassel_vec3_scale(tassel_vec3_add(sum, points[face->corners[2]]), 1.0F / 3);
}

#endif
