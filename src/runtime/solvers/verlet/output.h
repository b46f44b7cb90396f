/* From the last two steps to a pose. Root to tip, each bone takes its exact length, and its direction is
 * turned within its stiffness, then its angle limit, then clear of this frame's colliders. Nothing here
 * feeds back into the motion. */
#ifndef TASSEL_VERLET_OUTPUT_H
#define TASSEL_VERLET_OUTPUT_H

#include "twist.h"

enum { CLEARING_ROUNDS = 10, GENTLE_ROUNDS = 8 };
/* m. A bone that stands on a surface would have to swing far to undo a dent this small. */
#define ALLOWED_DEPTH 2.5e-4f

/* A node's working space. Turns are from the rest pose on the present root, in world axes. */
typedef struct vshown {
    vplaced placed;
    vvec3 position;
    vquat turn;     /* the node's, before it aims at a child */
    vquat carry;    /* its bone's */
    vquat rotation; /* local: the result */
} vshown;

_Static_assert(sizeof(vrest) + sizeof(vshown) <= VERLET_SCRATCH_ROWS * sizeof(vf), "too few scratch rows");

typedef struct vview {
    vframe root;
    vf depth, shortest;
    const batch *batch;
    const pass *pass;
    int collider_count;
    lane_set colliding, limited, planar;
} vview;

/* The unit vector nearest `direction` that is at a given angle from `axis`. */
BULKY vvec3 onto_cone(vvec3 direction, vvec3 axis, vf cosine, vf sine) {
    vvec3 across = v3_cross(v3_cross(axis, direction), axis);
    vmask aligned = v_lt(v3_dot(across, across), v_splat(1e-12f));
    if (UNLIKELY(mask_lanes(aligned)))
        across = v3_select(aligned, v3_perpendicular(axis), across);
    return v3_add_scaled(v3_scale(axis, cosine), across, sine / v3_length(across));
}

INLINE vvec3 within_stiffness(vvec3 direction, lane_set lanes, const vplaced *placed, vvec3 from, vf slack) {
    vvec3 to_rest = v3_sub(placed->rest, from), away = v3_sub(v3_scale(direction, placed->length), to_rest);
    vf allowed = slack * placed->reach;
    lanes &= lanes_above(v3_dot(away, away), allowed * allowed);
    if (!lanes)
        return direction;
    vf distance = v3_length(to_rest), short_by = distance - placed->length;
    vf versine = (allowed * allowed - short_by * short_by) / (2.0f * distance * placed->length);
    versine = v_clamp(versine, v_splat(0), v_splat(2));
    vvec3 held =
        onto_cone(direction, v3_scale(to_rest, 1.0f / distance), 1.0f - versine, v_sqrt(versine * (2.0f - versine)));
    return v3_select(lanes_mask(lanes) & v_lt(v_splat(SHORTEST_BONE), distance), held, direction);
}

/* A bone that is being turned about its parent. */
typedef struct vbone {
    vvec3 from, direction;
    vf length, radius, top_radius;
    lane_set moved; /* by enough to look again */
    int round;
} vbone;

INLINE vvec3 bone_tip(const vbone *bone) {
    return v3_add_scaled(bone->from, bone->direction, bone->length);
}

BULKY void turn_clear(vbone *bone, lane_set lanes, const vtouch *touch, vf depth) {
    lanes &= lanes_above(depth, v_splat(0));
    if (!lanes)
        return;
    vf lever = bone->length * v_max(touch->along, v_splat(0.05f));
    vf cosine = v_min(v3_dot(bone->direction, touch->normal) + depth / lever, v_splat(1));
    vvec3 clear = onto_cone(bone->direction, touch->normal, cosine, v_sqrt(v_max(1.0f - cosine * cosine, v_splat(0))));
    bone->direction = v3_select(lanes_mask(lanes), clear, bone->direction);
    bone->moved |= lanes & lanes_above(depth, v_splat(ALLOWED_DEPTH));
}

INLINE void clear_of_solid(vbone *bone, lane_set lanes, const vobstacle *o) {
    vtouch touch = touch_solid(o, lanes, bone_tip(bone), bone->direction, v_splat(1));
    turn_clear(bone, lanes, &touch, bone->radius - touch.clearance - ALLOWED_DEPTH);
    touch = touch_bone(o, lanes, bone->from, bone_tip(bone));
    vf depth = bone->top_radius + (bone->radius - bone->top_radius) * touch.along - touch.clearance;
    lanes &= between_ends(&touch) & lanes_above(depth, v_splat(ALLOWED_DEPTH));
    if (!lanes)
        return;
    /* No turn can get a bone clearer than its parent is. */
    vf top_depth = bone->top_radius - touch_solid(o, lanes, bone->from, bone->direction, v_splat(0)).clearance;
    turn_clear(bone, lanes, &touch, depth - v_max(top_depth, v_splat(ALLOWED_DEPTH)));
}

/* A bone deep in a box may be unable to reach the nearest face. The plane that faces its parent is always a way out. */
RARE void clear_at_any_cost(vbone *bone, lane_set lanes, const vobstacle *o) {
    vtouch top = touch_solid(o, lanes, bone->from, bone->direction, v_splat(1));
    vf wanted = v_min(bone->radius, top.clearance),
       nearest = touch_bone(o, lanes, bone->from, bone_tip(bone)).clearance;
    lanes &= lanes_above(v_min(wanted, bone->top_radius) - nearest, v_splat(2 * ALLOWED_DEPTH));
    turn_clear(bone, lanes, &top, wanted - top.clearance - v3_dot(top.normal, bone->direction) * bone->length);
}

INLINE void clear_of_collider(vbone *bone, lane_set lanes, const vview *view, const lane_collider *c) {
    vobstacle o;
    prepare_obstacle(&o, c, &c->at, c->axis_inverse, lanes, view->depth);
    if (o.hollow) {
        vtouch touch = touch_hollow(&o, bone_tip(bone));
        turn_clear(bone, o.hollow, &touch, hollow_depth(&o, &touch, bone->radius) - ALLOWED_DEPTH);
    }
    if (!o.solid)
        return;
    vvec3 half = v3_scale(bone->direction, bone->length * 0.5f);
    vf reach = v_max(bone->radius, bone->top_radius) + o.outer_radius;
    lanes = solid_near(&o, v3_add(bone->from, half), half, reach * reach);
    if (lanes && bone->round < GENTLE_ROUNDS)
        clear_of_solid(bone, lanes, &o);
    else if (lanes)
        clear_at_any_cost(bone, lanes, &o);
}

RARE void clear_of_everything(vbone *bone, lane_set lanes, const vview *view) {
    const lane_collider *colliders = view->pass->collider_scratch;
    lane_plane planes[TASSEL_MAX_CONTACT_PLANES];
    int plane_count = view->pass->around->contacts ? TASSEL_MAX_CONTACT_PLANES : 0;
    if (plane_count) {
        vvec3 tip = bone_tip(bone);
        vf range = bone->radius + bone->length;
        ask_host(view->batch, view->pass, lanes, &view->root.position, &tip, &bone->radius, &range, planes);
    }
    for (bone->round = 0; bone->round < CLEARING_ROUNDS && lanes; bone->round++) {
        bone->moved = 0;
        for (int k = 0; k < view->collider_count; k++)
            clear_of_collider(bone, lanes, view, &colliders[k]);
        for (int k = 0; k < plane_count; k++) {
            vtouch touch = {planes[k].normal, v3_dot(planes[k].normal, bone_tip(bone)) - planes[k].offset, v_splat(1)};
            turn_clear(bone, lanes & planes[k].lanes, &touch, bone->radius - touch.clearance - ALLOWED_DEPTH);
        }
        lanes &= bone->moved;
    }
}

/* `direction` comes from the steps and need not be unit. */
INLINE vvec3 constrain(const vview *view, lane_set lanes, const vnode *node, const vshown *shown, const vshown *parent,
                       vvec3 direction, vvec3 rest_direction) {
    direction =
        within_stiffness(v3_unit_or(direction, rest_direction), lanes, &shown->placed, parent->position, node->slack);
    if (lanes & view->limited) {
        vvec3 target = q_rotate(parent->carry, rest_direction);
        lane_set past = lanes & view->limited & lanes_above(limit_cosine(node), v3_dot(direction, target));
        if (past)
            direction = v3_select(lanes_mask(past), onto_cone(direction, target, limit_cosine(node), limit_sine(node)),
                                  direction);
    }
    vf radius = shown->placed.radius, top_radius = parent->placed.radius;
    lanes &= view->colliding & lanes_above(radius, v_splat(0));
    if (!lanes)
        return direction;
    vbone bone;
    v3_assign(&bone.from, parent->position);
    v3_assign(&bone.direction, direction);
    bone.length = shown->placed.length;
    bone.radius = radius;
    bone.top_radius = v_select(v_lt(v_splat(0), top_radius), top_radius, radius);
    clear_of_everything(&bone, lanes, view);
    return bone.direction;
}

/* A vector in world axes, as the parent of `node` sees it in the rest pose. */
BULKY vvec3 in_parent_axes(const vview *view, int node, vvec3 v) {
    const vrest *rests = view->pass->scratch;
    v = q_unrotate(view->root.rotation, v);
    return node > 0 ? q_unrotate(rests[view->batch->parents[node]].rotation, v) : v;
}

RARE void aim_roots(const vview *view, lane_set lanes, const vquat *swing) {
    vvec3 axis = q_unrotate(view->root.rotation, q_axis(*swing));
    EACH_LANE (i, lanes) {
        const instance_view *inst = view->batch->owners[i].view;
        int32_t root = rig_parent(inst->rig, view->batch->bones[i]);
        /* The root's frame holds the half turn that stands for a negative scale, and its rotation does not. */
        quat flip = frame_from((vec3){0, 0, 0}, QUAT_IDENTITY, inst->sent[root].scale).rotation;
        vec3 own = {v_lane(&axis.x, i), v_lane(&axis.y, i), v_lane(&axis.z, i)};
        if (flip.w != 1)
            own = quat_rotate(flip, own);
        tassel_transform *pose = view->pass->probing ? view->batch->link_poses[i] : view->batch->poses[i];
        pose[root].rotation =
            quat_mul(quat_unit(inst->sent[root].rotation), (quat){own.x, own.y, own.z, v_lane(&swing->w, i)});
    }
}

/* Places node `i`, writes its translation, and turns its parent if that aims at it. */
INLINE void show_node(const vview *view, int i, vshown *shown, vshown *parent, vvec3 direction) {
    const batch *b = view->batch;
    vnode *node = (vnode *)joint_rows(b, i);
    lane_set present = view->pass->output & b->joint_lanes[i], aimed = lanes_above(node->flip, v_splat(0));
    vf length = shown->placed.length;
    vmask long_enough = v_lt(view->shortest, length);
    lane_set lanes = present & mask_lanes(long_enough);
    vvec3 rest_direction = v3_scale(v3_sub(shown->placed.rest, parent->placed.rest), 1.0f / length);
    rest_direction = v3_select(v_lt(v_splat(SHORTEST_BONE), length), rest_direction, v3_splat((vec3){1, 0, 0}));
    direction = constrain(view, lanes, node, shown, parent, direction, rest_direction);
    if (UNLIKELY(present & ~lanes))
        direction = v3_select(long_enough, direction, q_rotate(parent->turn, rest_direction));
    shown->position = v3_add_scaled(parent->position, direction, length);

    vvec3 unturned = q_unrotate(parent->turn, direction);
    vquat swing = q_select(
        long_enough,
        swing_of(view->batch, view->pass, i, lanes & ~view->planar, &view->root.rotation, rest_direction, unturned),
        q_splat(QUAT_IDENTITY));
    vquat carry = q_tidy(q_mul(parent->turn, swing));
    shown->carry = q_select(long_enough, carry, parent->carry);
    shown->turn = q_select(lanes_mask(aimed), carry, parent->turn);
    q_assign(&shown->rotation, node->rotation);

    if (i > 0 && (present & aimed)) {
        const vnode *above = (vnode *)joint_rows(b, b->parents[i]);
        vquat aim = q_mul(q_make(in_parent_axes(view, b->parents[i], q_axis(swing)), swing.w), above->rotation);
        parent->rotation = q_select(lanes_mask(present & aimed), aim, parent->rotation);
    } else if (present & aimed) {
        vquat aim = swing;
        aim_roots(view, present & aimed, &aim);
    }
    vvec3 translation = node->translation;
    lane_set moving = present & (~aimed | view->planar);
    if (moving) {
        vvec3 bone = v3_select(lanes_mask(aimed), rest_direction, unturned);
        bone = v3_scale(in_parent_axes(view, i, bone), length / (node->parent_scale * view->root.scale));
        translation = v3_select(lanes_mask(moving), bone, translation);
    }
    write_translation(b, view->pass, i, translation);
}

/* Leaves the colliders in the pass's scratch, relative to the root. */
INLINE void find_shown_colliders(vview *view, vf extent, int known) {
    const pass *p = view->pass;
    collider_search search = {.lanes = view->colliding,
                              .planar = view->planar,
                              .center = view->root.position,
                              .reach = extent,
                              .from = 1,
                              .to = 1};
    view->collider_count = known >= 0 ? known : find_colliders(view->batch, p, &search);
    lane_collider *colliders = p->collider_scratch;
    for (lane_collider *c = colliders; c < colliders + view->collider_count; c++) {
        c->at.point = in_plane(v3_sub(c->at.point, view->root.position), view->depth);
        c->axis_inverse = axis_inverse_of(c, &c->at);
    }
    if (!view->collider_count && !p->around->contacts)
        view->colliding = 0;
}

INLINE vvec3 blended_position(const vnode *node, const pass *p) {
    return v3_lerp(node->position, node->earlier, v_splat(1 - p->blend));
}

INLINE vvec3 blended_bone(const batch *b, const pass *p, int i, const vmatrix *turn) {
    const vnode *nodes = (vnode *)joint_rows(b, 0);
    vvec3 bone = blended_position(&nodes[i], p);
    if (i > 0)
        bone = v3_sub(bone, blended_position(&nodes[b->parents[i]], p));
    return matrix_apply(turn, bone);
}

/* The steps lag behind the pins, as behind the root. Leaves each node's bone in its `position`. */
RARE void reach_pins(const vview *view, vshown *shown, int count, const vmatrix *turn) {
    const batch *b = view->batch;
    const pass *p = view->pass;
    for (int i = 0; i < count; i++)
        shown[i].position = blended_bone(b, p, i, turn);
    EACH_LANE (i, p->output & b->flags[LANES_PINNED]) {
        pinned_strand strand =
            pinned_lane(b, i, p->probing ? p->to : 1, &view->root.position, &shown->placed, sizeof *shown);
        strand.position = column_of(&shown->position, sizeof *shown, i);
        tassel_verlet_reach_pins(&strand);
    }
}

/* `known_colliders` is how many of this frame's are in the scratch already, or -1. */
RARE void verlet_output(batch *b, pass *p, int known_colliders) {
    const vf *header = header_rows(b);
    vf zero = v_splat(0), extent = zero;
    vview view = {.root = p->probing ? frames_at(b->anchors, lag_at(b, p->to))
                                     : gather_frames(b->anchors, offsetof(slot_frames, now)),
                  .depth = header[VERLET_DEPTH],
                  .batch = b,
                  .pass = p,
                  .colliding = p->probing ? 0 : colliding_lanes(b, p->output),
                  .limited = lanes_above(header[VERLET_ANGLE], zero),
                  .planar = planar_lanes(b)};
    view.shortest = shortest_bone(b, view.root.scale);
    const vnode *nodes = (vnode *)joint_rows(b, 0);
    vrest *rests = p->scratch;
    vshown *shown = (vshown *)(rests + b->depth);
    vshown root = {{v3_zero(), zero, zero, zero},
                   v3_zero(),
                   q_splat(QUAT_IDENTITY),
                   q_splat(QUAT_IDENTITY),
                   q_splat(QUAT_IDENTITY)};
    int count = nodes_in(b, p->output);
    vf size = radius_scale(b, view.root.scale);
    vmatrix rest = matrix_from(view.root.rotation, view.root.scale, view.depth);
    for (int i = 0; i < count; i++) {
        vplaced *placed = &shown[i].placed;
        place_node(placed, i > 0 ? &shown[b->parents[i]].placed : &root.placed, matrix_apply(&rest, rests[i].offset),
                   nodes[i].radius * size);
        extent = v_select(lanes_mask(b->joint_lanes[i]), v_max(extent, placed->reach + placed->radius), extent);
    }
    if (view.colliding)
        find_shown_colliders(&view, extent, known_colliders);

    vquat since_step = q_mul(view.root.rotation, q_inverse(q_load(header + VERLET_ROOT_ROTATION)));
    vmatrix turn = matrix_from(since_step, v_splat(1), view.depth);
    const bool pinned = p->output & b->flags[LANES_PINNED];
    if (UNLIKELY(pinned))
        reach_pins(&view, shown, count, &turn);
    for (int i = 0; i < count; i++)
        show_node(&view, i, &shown[i], i > 0 ? &shown[b->parents[i]] : &root,
                  pinned ? shown[i].position : blended_bone(b, p, i, &turn));
    for (int i = 0; i < count; i++)
        write_rotation(b, p, i, shown[i].rotation);
}

#endif
