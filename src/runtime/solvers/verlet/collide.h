/* Contact within one substep. Nodes and bones are swept against each collider, in the collider's own frame. */
#ifndef TASSEL_VERLET_COLLIDE_H
#define TASSEL_VERLET_COLLIDE_H

#include "watch.h"

enum { SWEEP_ROUNDS = 4 };
#define LEAST_SET_DOWN 1e-5f /* m: less is rounding */

/* A node's substep as the obstacle sees it. */
typedef struct vpath {
    vvec3 end, move;
    vf radius;
} vpath;

/* `depth` is how far to push. Only `impact` of it was closed in this substep and so changes the speed:
 * a node that began inside is set down outside, not shot out. */
typedef struct vhit {
    vtouch touch;
    vf depth, impact;
} vhit;

BULKY vpath path_of(const vtree *t, const vmover *m, const vnode *node, vf radius) {
    const lane_collider *c = m->end.collider;
    vvec3 move = v3_sub(v3_scale(node->velocity, t->h), shift_of(t, c)), stretch = stretch_of(t, c);
    vvec3 start = v3_sub(v3_sub(node->position, move), m->shape.point);
    vvec3 carried = v3_scale(stretch, along_axis(&m->end, start));
    if (UNLIKELY(c->planes))
        carried = v3_select(lanes_mask(c->planes), v3_scale(m->shape.extent, -v3_dot(start, stretch)), carried);
    if (UNLIKELY(c->boxes))
        carried = v3_select(lanes_mask(c->boxes), v3_sub(q_rotate(m->turn, start), start), carried);
    return (vpath){node->position, v3_sub(move, carried), radius};
}

/* The plane that is found with a share `left` of the move still to come, held to the move's end. */
BULKY vhit hit_at(const vobstacle *o, lane_set lanes, const vpath *top, const vpath *tip, bool whole_bone, vf left) {
    vvec3 from = v3_sub(top->end, v3_scale(top->move, left)), to = v3_sub(tip->end, v3_scale(tip->move, left));
    vtouch touch =
        whole_bone ? touch_bone(o, lanes, from, to) : touch_solid(o, lanes, to, v3_sub(to, from), v_splat(1));
    vf radius = tip->radius;
    vvec3 move = tip->move;
    if (whole_bone) {
        radius = top->radius + (radius - top->radius) * touch.along;
        move = v3_lerp(top->move, move, touch.along);
    }
    vf closing = -v3_dot(touch.normal, move) * left;
    touch.clearance = touch.clearance - radius;
    return (vhit){touch, closing - touch.clearance, v_max(closing - v_max(touch.clearance, v_splat(0)), v_splat(0))};
}

/* A plane found from afar would also stop what only passes by. */
INLINE lane_set hit_from_afar(const vobstacle *o, const vhit *hit, vf radius) {
    return lanes_above(hit->depth, v_splat(0)) &
           lanes_above(hit->touch.clearance, (radius + o->collider->radius) * 0.05f);
}

RARE void advance_to_impact(const vobstacle *o, lane_set lanes, const vpath ends[2], bool whole_bone, vhit *hit) {
    vf left = v_splat(1);
    for (int round = 1; round < SWEEP_ROUNDS && lanes; round++) {
        vmask open = lanes_mask(lanes);
        left = v_select(open, left * hit->depth / (hit->depth + hit->touch.clearance), left);
        vhit nearer = hit_at(o, lanes, &ends[0], &ends[1], whole_bone, left);
        hit->touch.normal = v3_select(open, nearer.touch.normal, hit->touch.normal);
        hit->touch.clearance = v_select(open, nearer.touch.clearance, hit->touch.clearance);
        hit->touch.along = v_select(open, nearer.touch.along, hit->touch.along);
        hit->depth = v_select(open, nearer.depth, hit->depth);
        hit->impact = v_select(open, nearer.impact, hit->impact);
        lanes &= hit_from_afar(o, hit, ends[1].radius);
    }
}

INLINE vhit sweep(const vobstacle *o, lane_set lanes, const vpath *top, const vpath *tip, bool whole_bone) {
    vhit hit = hit_at(o, lanes, top, tip, whole_bone, v_splat(1));
    lanes &= hit_from_afar(o, &hit, tip->radius);
    if (UNLIKELY(lanes)) {
        vhit nearer = hit;
        vpath ends[2] = {*top, *tip};
        advance_to_impact(o, lanes, ends, whole_bone, &nearer);
        hit = nearer;
    }
    return hit;
}

BULKY void push_node(const vtree *t, vnode *node, lane_set lanes, vvec3 normal, vf depth, vf impact) {
    vmask pushed = lanes_mask(lanes);
    node->position = v3_select(pushed, v3_add_scaled(node->position, normal, depth), node->position);
    node->velocity = v3_select(pushed, v3_add_scaled(node->velocity, normal, impact * t->rate), node->velocity);
}

/* One point's meeting with a surface. */
typedef struct vcontact {
    vvec3 normal, move; /* as in vpath */
    vf depth, impact;   /* as in vhit */
} vcontact;

/* Friction undoes sliding in proportion to the impact. Setting a node down adds no speed by itself, but the next
 * substep turns the strain that it leaves into some: taking as much from the sliding keeps contact from adding energy.
 */
INLINE void rub_node(vtree *t, vnode *node, lane_set lanes, const vcontact *c, vf share) {
    vvec3 slide = v3_sub(c->move, v3_scale(c->normal, v3_dot(c->normal, c->move)));
    vf per_metre = 1.0f / v3_length(slide), held = t->friction * c->impact;
    vf set_down = v_max(c->depth - c->impact - LEAST_SET_DOWN, v_splat(0));
    lanes &= lanes_above(v_max(t->friction, set_down), v_splat(0));
    push_node(t, node, lanes, slide, -v_min(held * per_metre, v_splat(1)) * share,
              -v_min((held + set_down) * per_metre, v_splat(1)) * share);
    t->jammed |= lanes & lanes_above(set_down, v_splat(0));
}

/* `share` is this node's part of the contact. */
BULKY void press_node(vtree *t, int i, lane_set lanes, vcontact c, vf share) {
    vnode *node = &t->nodes[i];
    push_node(t, node, lanes, c.normal, c.depth * share, c.impact * share);
    rub_node(t, node, lanes, &c, share);
    note_move(t, i, lanes);
}

INLINE lane_set lanes_with_radius(const vtree *t, int node) {
    return t->node_lanes[node] & lanes_above(t->work[node].placed.radius, v_splat(0));
}

/* Planes and the insides of shapes leave nothing to tunnel through or to cut, so nodes at the end are enough. */
INLINE lane_set collide_hollow(vtree *t, const vmover *m) {
    lane_set touched = 0;
    for (int i = 0; i < t->count; i++) {
        vnode *node = &t->nodes[i];
        vtouch touch = touch_hollow(&m->end, node->position);
        vf depth = hollow_depth(&m->end, &touch, t->work[i].placed.radius);
        lane_set lanes = m->end.hollow & lanes_with_radius(t, i) & lanes_above(depth, v_splat(0));
        if (!lanes)
            continue;
        vvec3 move = path_of(t, m, node, depth).move;
        vf impact = v_clamp(-v3_dot(touch.normal, move), v_splat(0), depth);
        press_node(t, i, lanes, (vcontact){touch.normal, move, depth, impact}, v_splat(1));
        touched |= lanes;
    }
    return touched;
}

RARE lane_set collide_bone(vtree *t, const vmover *m, int i, lane_set lanes) {
    vnode *node = &t->nodes[i], *parent = parent_node(t, i);
    vf zero = v_splat(0), radius = t->work[i].placed.radius, top_radius = parent_work(t, i)->placed.radius;
    vmask unguarded = v_le(top_radius, zero);
    vpath top = path_of(t, m, parent, v_select(unguarded, radius, top_radius)), tip = path_of(t, m, node, radius);
    vhit hit = sweep(&m->end, lanes, &top, &tip, false);
    lane_set touched = lanes & lanes_above(hit.depth, zero);
    if (touched) {
        press_node(t, i, touched, (vcontact){hit.touch.normal, tip.move, hit.depth, hit.impact}, v_splat(1));
        tip.end = node->position;
        tip.move = v3_select(lanes_mask(touched), v3_add_scaled(tip.move, hit.touch.normal, hit.impact), tip.move);
    }

    hit = sweep(&m->end, lanes, &top, &tip, true);
    lanes &= lanes_above(hit.depth, zero) & between_ends(&hit.touch);
    /* Nothing keeps a root, or a node with no radius, outside. A bone that starts within is left alone. */
    if (lanes & mask_lanes(unguarded))
        lanes &= ~mask_lanes(unguarded & v_lt(touch_solid(&m->end, lanes, top.end, tip.end, zero).clearance, radius));
    if (!lanes)
        return touched;
    /* The floor keeps a touch next to the root from levering the node out of all proportion. */
    vf along = hit.touch.along, back = 1.0f - along;
    vf above = parent_work(t, i)->inverse_mass, below = t->work[i].inverse_mass;
    vf softness = back * back * above + v_max(along * along, v_splat(0.01f)) * below;
    vf impulse = 1.0f / softness, own = along * below * impulse;
    vcontact contact = {hit.touch.normal, v3_lerp(top.move, tip.move, along), hit.depth, hit.impact};
    press_node(t, i, lanes, contact, own);
    if (i > 0)
        press_node(t, t->parents[i], lanes, contact, back * above * impulse);
    return touched | lanes;
}

INLINE lane_set collide_solid(vtree *t, const vmover *m) {
    const lane_collider *c = m->end.collider;
    lane_set touched = 0;
    for (int i = t->strayed ? 0 : c->first_bone; i < (t->strayed ? t->count : c->end_bone); i++) {
        vf radius = v_max(t->work[i].placed.radius, parent_work(t, i)->placed.radius);
        vf reach_square = sweep_reach_square(m, radius, v_sqrt(t->fastest) * t->h);
        lane_set lanes = bone_near(t, &m->end, i, reach_square) & lanes_with_radius(t, i);
        if (lanes)
            touched |= collide_bone(t, m, i, lanes);
    }
    return touched;
}

/* Both return the lanes in which something was pushed. */
INLINE lane_set collide(vtree *t, const lane_collider *colliders, int count, vvec3 origin, vf lag) {
    lane_set touched = 0;
    for (const lane_collider *c = colliders; c < colliders + count; c++) {
        if (!(c->end_bone | t->strayed | c->planes | c->inside))
            continue;
        vmover mover;
        move_obstacle(&mover, t, c, origin, lag);
        if (mover.end.hollow)
            touched |= collide_hollow(t, &mover);
        if (mover.end.solid)
            touched |= collide_solid(t, &mover);
    }
    return touched;
}

/* `moved` is how far the root has come since the planes were found. */
RARE lane_set collide_with_host(vtree *t, const vvec3 *moved) {
    lane_set touched = 0;
    for (int i = 0; i < t->count; i++) {
        vnode *node = &t->nodes[i];
        for (int k = 0; k < TASSEL_MAX_CONTACT_PLANES; k++) {
            const lane_plane *plane = &t->work[i].planes[k];
            vf depth = t->work[i].placed.radius + plane->offset - v3_dot(plane->normal, v3_add(node->position, *moved));
            lane_set lanes = t->lanes & plane->lanes & lanes_above(depth, v_splat(0));
            if (!lanes)
                continue;
            vf impact = v_clamp(-v3_dot(plane->normal, node->velocity) * t->h, v_splat(0), depth);
            press_node(t, i, lanes, (vcontact){plane->normal, v3_scale(node->velocity, t->h), depth, impact},
                       v_splat(1));
            touched |= lanes;
        }
    }
    return touched;
}

#endif
