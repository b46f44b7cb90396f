/* What the parts of the `verlet` kernel share. Every store is masked, so that skipping work that no lane
 * needs never changes a bit. */
#ifndef TASSEL_VERLET_TREE_H
#define TASSEL_VERLET_TREE_H

#include "../../collision/obstacle.h"
#include "pins.h"
#include "rows.h"

/* m. A shorter bone has no direction. */
#define SHORTEST_BONE 1e-6f

/* The rows of verlet_node_row, by name. */
typedef struct vnode {
    vvec3 position, velocity, earlier;
    vf twist;
    vvec3 translation;
    vquat rotation;
    vf parent_scale, flip, mass, elasticity, damping, slack, radius, limit;
} vnode;

_Static_assert(sizeof(vnode) == NODE_ROWS * sizeof(vf) && offsetof(vnode, flip) == NODE_FLIP * sizeof(vf),
               "vnode must follow verlet_node_row");

/* A node at rest, in the root's space. These open the scratch, and last for a whole call of the kernel. */
typedef struct vrest {
    vvec3 offset;
    vquat rotation;
} vrest;

/* A node as the root's present frame makes it. */
typedef struct vplaced {
    vvec3 rest;
    vf length, reach, radius;
} vplaced;

/* A node's working space during a step. */
typedef struct vwork {
    vplaced placed;
    vvec3 start; /* its position when the step began */
    vf inverse_mass;
    vf share;            /* its part of its bone's length correction */
    vf keep, give, pull; /* velocity = keep * velocity + give * h * acceleration + pull * (rest - position) */
    vf lever;            /* 1 / length, or 0 for a bone with no direction */
    lane_plane planes[TASSEL_MAX_CONTACT_PLANES];
} vwork;

_Static_assert(sizeof(vrest) + sizeof(vwork) <= VERLET_SCRATCH_ROWS * sizeof(vf), "too few scratch rows");

/* The strands of a batch during one step. Node 0 hangs from the root, which `root` and `root_work` stand for. */
typedef struct vtree {
    vnode root;
    vwork root_work;
    vf h, rate; /* the substep and its inverse */
    vf part;    /* its share of the step */
    vf depth;   /* VERLET_DEPTH */
    vf friction, shortest;
    vf fastest; /* the square of any node's speed in this substep, as the root sees it */
    vf leeway;  /* see watch.h */
    vnode *nodes;
    const vrest *rests;
    vwork *work;
    const uint16_t *parents, *node_lanes;
    int count;
    lane_set lanes;   /* those that take this substep */
    lane_set strayed; /* those that have used up their leeway */
    lane_set jammed;  /* those in which a node began one of this step's substeps inside something */
} vtree;

INLINE vnode *parent_node(vtree *t, int node) {
    return node > 0 ? &t->nodes[t->parents[node]] : &t->root;
}
INLINE vwork *parent_work(vtree *t, int node) {
    return node > 0 ? &t->work[t->parents[node]] : &t->root_work;
}

/* Columns. */
typedef struct vmatrix {
    vvec3 x, y, z;
} vmatrix;

/* A rotation and a scale, with Z dropped in the 2D form. `q` need not be unit. */
INLINE vmatrix matrix_from(vquat q, vf scale, vf depth) {
    vf twice = (scale + scale) / (q_dot(q, q) + TINY_SQUARE), x = q.x * twice, y = q.y * twice, z = q.z * twice;
    vf xx = q.x * x, yy = q.y * y, zz = q.z * z, xy = q.x * y, xz = q.x * z, yz = q.y * z;
    vf wx = q.w * x, wy = q.w * y, wz = q.w * z;
    return (vmatrix){{scale - (yy + zz), xy + wz, (xz - wy) * depth},
                     {xy - wz, scale - (xx + zz), (yz + wx) * depth},
                     {xz + wy, yz - wx, (scale - (xx + yy)) * depth}};
}

INLINE vvec3 matrix_apply(const vmatrix *m, vvec3 v) {
    return v3_add_scaled(v3_add_scaled(v3_scale(m->x, v.x), m->y, v.y), m->z, v.z);
}

BULKY void place_node(vplaced *placed, const vplaced *parent, vvec3 rest, vf radius) {
    placed->rest = rest;
    placed->length = v3_length(v3_sub(placed->rest, parent->rest));
    placed->reach = parent->reach + placed->length;
    placed->radius = radius;
}

INLINE vf shortest_bone(const batch *b, vf root_scale) {
    return v_max(header_rows(b)[VERLET_SHORTEST] * v_abs(root_scale), v_splat(SHORTEST_BONE));
}

/* The most nodes in any of these lanes. */
INLINE int nodes_in(const batch *b, lane_set lanes) {
    int count = b->depth;
    while (count > 0 && !(b->joint_lanes[count - 1] & lanes))
        count--;
    return count;
}

INLINE void find_rests(const batch *b, vrest *rests, int count) {
    const vnode *nodes = (vnode *)joint_rows(b, 0);
    for (int i = 0; i < count; i++) {
        vrest rest = {v3_scale(nodes[i].translation, nodes[i].parent_scale), nodes[i].rotation};
        vf flip = v_abs(nodes[i].flip);
        vmask flipped = v_lt(v_splat(FLIP_NONE), flip);
        if (UNLIKELY(mask_lanes(flipped))) {
            vquat half_turn = {one_where(v_eq(flip, v_splat(FLIP_X))), one_where(v_eq(flip, v_splat(FLIP_Y))),
                               one_where(v_eq(flip, v_splat(FLIP_Z))), v_splat(0)};
            rest.rotation = q_select(flipped, q_mul(rest.rotation, half_turn), rest.rotation);
        }
        if (i > 0) {
            const vrest *parent = &rests[b->parents[i]];
            rest = (vrest){v3_add(parent->offset, q_rotate(parent->rotation, rest.offset)),
                           q_tidy(q_mul(parent->rotation, rest.rotation))};
        }
        v3_assign(&rests[i].offset, rest.offset);
        q_assign(&rests[i].rotation, rest.rotation);
    }
}

/* One lane of a row that each of an array of structs has. */
INLINE node_column column_of(void *first_row, size_t struct_size, lane_set index) {
    return (node_column){(float *)first_row + index, struct_size / sizeof(float)};
}

INLINE pinned_strand pinned_lane(const batch *b, lane_set index, float moment, const vvec3 *root, vplaced *placed,
                                 size_t size) {
    return (pinned_strand){.batch = b,
                           .lane = index,
                           .moment = moment,
                           .root = {v_lane(&root->x, index), v_lane(&root->y, index), v_lane(&root->z, index)},
                           .depth = v_lane(header_rows(b) + VERLET_DEPTH, index),
                           .length = column_of(&placed->length, size, index),
                           .reach = column_of(&placed->reach, size, index),
                           .radius = column_of(&placed->radius, size, index)};
}

/* Below -1 for a free bone. */
INLINE vf limit_cosine(const vnode *node) {
    return 1.0f - 2.0f * node->limit * node->limit;
}
INLINE vf limit_sine(const vnode *node) {
    return 2.0f * node->limit * v_sqrt(v_abs(1.0f - node->limit * node->limit));
}

/* Lanes that can hit something. */
INLINE lane_set colliding_lanes(const batch *b, lane_set lanes) {
    return lanes & b->flags[LANES_COLLIDING] & lanes_above(header_rows(b)[VERLET_COLLISION], v_splat(0));
}

INLINE lane_set planar_lanes(const batch *b) {
    return mask_lanes(v_eq(header_rows(b)[VERLET_DEPTH], v_splat(0)));
}

/* The host's planes near a node, relative to the root at `origin`, and as lines in the 2D form. */
RARE void ask_host(const batch *b, const pass *p, lane_set lanes, const vvec3 *origin, const vvec3 *position,
                   const vf *radius, const vf *range, lane_plane planes[TASSEL_MAX_CONTACT_PLANES]) {
    vvec3 place = v3_add(*origin, *position);
    int count = find_host_planes(b, p, lanes, &place, radius, range, planes);
    for (lane_plane *plane = planes; plane < planes + count; plane++) {
        vvec3 normal = in_plane(plane->normal, header_rows(b)[VERLET_DEPTH]);
        vf size = v3_length(normal);
        plane->offset = (plane->offset - v3_dot(plane->normal, *origin)) / size;
        plane->normal = v3_scale(normal, 1.0f / size);
        plane->lanes &= lanes_above(size, v_splat(1e-3f));
    }
}

#endif
