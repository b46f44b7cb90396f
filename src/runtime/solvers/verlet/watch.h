/* Which bones each collider could hit. Most are far from most, so a step begins by listing those to watch. The lists
 * hold while every node stays within the tree's leeway of where it began; after that, all bones are tried. They only
 * save work: no result depends on them. */
#ifndef TASSEL_VERLET_WATCH_H
#define TASSEL_VERLET_WATCH_H

#include "tree.h"

/* The leeway is as far as the fastest node would go in the step, and this share of the tree's extent. */
#define LEAST_LEEWAY 0.02f

/* An obstacle where the substep leaves it, and how it got there. */
typedef struct vmover {
    vshape shape;
    vobstacle end;
    vquat turn; /* set only if some lane has a box */
    vf travel;  /* the furthest that any part of a solid one moved, as the root saw it */
} vmover;

/* How a collider's point and its extent change in one substep. */
INLINE vvec3 shift_of(const vtree *t, const lane_collider *c) {
    return in_plane(v3_scale(v3_sub(c->at.point, c->from.point), t->part), t->depth);
}
INLINE vvec3 stretch_of(const vtree *t, const lane_collider *c) {
    return v3_scale(v3_sub(c->at.extent, c->from.extent), t->part);
}

/* `lag` is the share of the step that is still to come. */
BULKY void move_obstacle(vmover *m, const vtree *t, const lane_collider *c, vvec3 origin, vf lag) {
    vshape *shape = &m->shape;
    blend_shapes(c, &c->at, &c->from, lag, shape);
    shape->point = in_plane(v3_sub(shape->point, origin), t->depth);
    prepare_obstacle(&m->end, c, shape, axis_inverse_of(c, shape), t->lanes, t->depth);
    m->travel = c->travel;
    if (UNLIKELY(c->boxes)) {
        m->turn = q_mul(shape->rotation, q_inverse(q_nlerp(c->at.rotation, c->from.rotation, lag + t->part)));
        vf corner = 2.0f * v3_length(q_axis(m->turn)) * m->end.outer_radius;
        m->travel = v_select(lanes_mask(c->boxes), m->travel + corner, m->travel);
    }
}

/* A move of length m that is heading into a ball of radius r ends within sqrt(r^2 + m^2) of its centre, even if it
 * passes right through. A box may be met at a corner by a move that is heading out. */
INLINE vf sweep_reach_square(const vmover *m, vf radius, vf move) {
    radius = radius + m->end.outer_radius;
    move = move + m->travel;
    if (UNLIKELY(m->end.collider->boxes))
        radius = v_select(lanes_mask(m->end.collider->boxes), radius + move, radius);
    return radius * radius + move * move;
}

BULKY lane_set bone_near(vtree *t, const vobstacle *o, int i, vf reach_square) {
    vvec3 tip = t->nodes[i].position, half = v3_scale(v3_sub(parent_node(t, i)->position, tip), v_splat(0.5f));
    return solid_near(o, v3_add(tip, half), half, reach_square) & t->node_lanes[i];
}

/* As the root sees it, because colliders on the same body mostly share the root's motion. */
INLINE vf speed_square(const vtree *t, int i) {
    vvec3 velocity = v3_sub(t->nodes[i].velocity, t->root.velocity);
    return v3_dot(velocity, velocity);
}

/* Call it whenever contact pushes a node. */
BULKY void note_move(vtree *t, int i, lane_set lanes) {
    vvec3 move = v3_sub(t->nodes[i].position, t->work[i].start);
    vf speed = speed_square(t, i);
    t->fastest = v_select(lanes_mask(lanes), v_max(t->fastest, speed), t->fastest);
    t->strayed |= lanes & lanes_above(v_max(v3_dot(move, move), speed * (t->h * t->h)), t->leeway * t->leeway);
}

/* Call it before a substep's contact. */
INLINE void note_moves(vtree *t) {
    t->fastest = v_splat(0);
    for (int i = 0; i < t->count; i++)
        note_move(t, i, t->lanes & t->node_lanes[i]);
}

INLINE lane_set solid_lanes(const lane_collider *c) {
    return c->lanes & ~(c->planes | c->inside);
}

/* `halfway` is where the root is in the middle of the step. */
INLINE void watch_collider(vtree *t, lane_collider *c, vvec3 halfway, vf thickest) {
    vmover m;
    move_obstacle(&m, t, c, halfway, v_splat(0.5f));
    vf reach = v_sqrt(sweep_reach_square(&m, thickest, t->leeway)) + t->leeway + c->travel * (0.5f / t->part);
    int first = t->count, end = 0;
    for (int i = 0; i < t->count; i++) {
        /* A box's turn is not in its travel. */
        bool near = bone_near(t, &m.end, i, reach * reach * ROUNDING_MARGIN) | c->boxes;
        first = near && !end ? i : first;
        end = near ? i + 1 : end;
    }
    c->first_bone = (uint16_t)first;
    c->end_bone = (uint16_t)end;
}

/* Returns whether any of the colliders is solid. */
INLINE bool watch_bones(vtree *t, lane_collider *colliders, int count, vvec3 halfway, vf extent) {
    lane_set solid = 0;
    for (lane_collider *c = colliders; c < colliders + count; c++) {
        solid |= solid_lanes(c);
        c->travel = v_splat(0);
        if (solid_lanes(c))
            c->travel =
                v3_length(v3_sub(shift_of(t, c), v3_scale(t->root.velocity, t->h))) + v3_length(stretch_of(t, c));
        c->first_bone = c->end_bone = 0;
    }
    if (!solid)
        return false;
    vf fastest = v_splat(0), thickest = fastest;
    for (int i = 0; i < t->count; i++) {
        fastest = v_select(lanes_mask(t->node_lanes[i]), v_max(fastest, speed_square(t, i)), fastest);
        thickest = v_max(thickest, t->work[i].placed.radius);
    }
    t->leeway = v_sqrt(fastest) * t->h / t->part + extent * LEAST_LEEWAY;
    for (lane_collider *c = colliders; c < colliders + count; c++)
        if (solid_lanes(c))
            watch_collider(t, c, halfway, thickest);
    return true;
}

#endif
