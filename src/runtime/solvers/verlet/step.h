/* One step of `verlet`: small-step position-based dynamics. Velocities are kept and corrected, because at
 * the smallest substep a difference of positions is mostly rounding. Later constraints win. */
#ifndef TASSEL_VERLET_STEP_H
#define TASSEL_VERLET_STEP_H

#include "collide.h"

#define NO_SPEED_LIMIT 1e6f
#define JAM_SLOWS 3.0f /* s */
#define JAM_STOPPED 9.0f
#define JAM_OVER 1.5f /* s without contact */

/* A node's motion, held in registers. */
typedef struct vpoint {
    vvec3 position, velocity;
} vpoint;

INLINE vpoint point_of(const vnode *node) {
    return (vpoint){node->position, node->velocity};
}

INLINE vpoint point_select(lane_set lanes, vpoint yes, vpoint no) {
    vmask m = lanes_mask(lanes);
    return (vpoint){v3_select(m, yes.position, no.position), v3_select(m, yes.velocity, no.velocity)};
}

INLINE void put_point(vnode *node, lane_set lanes, vpoint point) {
    point = point_select(lanes, point, point_of(node));
    node->position = point.position;
    node->velocity = point.velocity;
}

INLINE vpoint shifted(const vtree *t, vpoint point, vvec3 direction, vf distance) {
    return (vpoint){v3_add_scaled(point.position, direction, distance),
                    v3_add_scaled(point.velocity, direction, distance * t->rate)};
}

INLINE void shift_node(const vtree *t, vnode *node, lane_set lanes, vvec3 direction, vf distance) {
    push_node(t, node, lanes, direction, distance, distance);
}

/* In both, `away` is where a point is, seen from the middle of the ball. */
INLINE lane_set outside_ball(vvec3 away, vf radius) {
    return lanes_above(v3_dot(away, away), radius * radius);
}
INLINE vf back_to_ball(vvec3 away, vf radius) {
    return radius / v_sqrt(v3_dot(away, away)) - 1.0f;
}

/* Distant lanes take a half or a quarter, rounded up. */
BULKY vf substeps_of(const batch *b) {
    vf substeps = header_rows(b)[VERLET_SUBSTEPS];
    if (UNLIKELY(b->flags[LANES_HALVED])) {
        vf share = v_select(lanes_mask(b->flags[LANES_QUARTERED]), v_splat(0.25f), v_splat(0.5f));
        substeps = v_select(lanes_mask(b->flags[LANES_HALVED]), v_round(substeps * share + 0.375f), substeps);
    }
    return v_max(substeps, v_splat(1));
}

/* What drives every node in one substep. */
typedef struct vdrive {
    vmatrix root;
    vvec3 root_move;
    vvec3 kick; /* h * acceleration */
    vf max_speed;
    lane_set pushed;
} vdrive;

INLINE vpoint integrate(vtree *t, const batch *b, const vdrive *drive, int i) {
    vnode *node = &t->nodes[i];
    vwork *work = &t->work[i];
    vplaced *placed = &work->placed;
    lane_set lanes = t->lanes & t->node_lanes[i];
    vvec3 kick = drive->kick;
    if (UNLIKELY(drive->pushed)) {
        vvec3 push = in_plane(v3_load(extra_rows(b, i) + EXTRA_PUSH), t->depth);
        kick = v3_select(lanes_mask(drive->pushed), v3_add_scaled(kick, push, t->h), kick);
    }
    /* An explicit spring pulls toward where rest was, and an implicit one toward where it will be. */
    vvec3 rest = matrix_apply(&drive->root, t->rests[i].offset), position = v3_sub(node->position, drive->root_move);
    vvec3 anchor = v3_lerp(rest, v3_sub(placed->rest, drive->root_move), work->give);
    vvec3 velocity = v3_add_scaled(v3_scale(node->velocity, work->keep), kick, work->give);
    velocity = v3_add_scaled(velocity, v3_sub(anchor, position), work->pull);
    vf square = v3_dot(velocity, velocity);
    vmask fast = v_lt(drive->max_speed * drive->max_speed, square);
    if (UNLIKELY(mask_lanes(fast) & lanes))
        velocity = v3_select(fast, v3_scale(velocity, drive->max_speed / v_sqrt(square)), velocity);
    placed->rest = rest;
    vpoint point = {v3_add_scaled(position, velocity, t->h), velocity};
    vvec3 away = v3_sub(point.position, rest);
    vf radius = node->slack * placed->reach;
    lanes &= outside_ball(away, radius);
    if (lanes)
        point = point_select(lanes, shifted(t, point, away, back_to_ball(away, radius)), point);
    return point;
}

/* Turns a bone back toward its limit and its parent bone the other way, moving all three points. */
INLINE void limit_angle(vtree *t, int i, lane_set lanes) {
    int above = i > 0 ? t->parents[i] : 0;
    vnode *node = &t->nodes[i], *parent = parent_node(t, i), *grandparent = parent_node(t, above);
    const vwork *work = &t->work[i], *upper_work = parent_work(t, i);
    vf zero = v_splat(0);
    vvec3 target = v3_scale(v3_sub(work->placed.rest, upper_work->placed.rest), work->lever);
    vvec3 upper_rest = v3_scale(v3_sub(upper_work->placed.rest, parent_work(t, above)->placed.rest), upper_work->lever);
    vvec3 upper = upper_rest;
    vmask carried = v_lt(zero, upper_work->lever);
    if (lanes & mask_lanes(carried)) {
        upper = v3_select(carried, v3_unit_or(v3_sub(parent->position, grandparent->position), upper), upper);
        vvec3 from = v3_select(carried, upper_rest, target);
        target = v3_select(carried, q_rotate(shortest_turn(from, upper), target), target);
    }
    vvec3 lower = v3_unit_or(v3_sub(node->position, parent->position), target);
    vf cosine = v3_dot(target, lower), cos_limit = limit_cosine(node);
    lanes &= lanes_above(cos_limit, cosine);
    if (!lanes)
        return;

    vvec3 axis = v3_cross(target, lower);
    vf sine = v3_length(axis), sin_limit = limit_sine(node);
    axis = v3_scale(axis, 1.0f / sine);
    vmask far_past = v_lt(cosine * cos_limit + sine * sin_limit, zero);
    vf excess = v_select(far_past, v_splat(1), sine * cos_limit - cosine * sin_limit);
    /* Swinging the parent bone also rolls it. Without that term a curled chain flutters for ever. */
    vf roll = v3_dot(axis, upper) / v_max(1.0f + v3_dot(upper_rest, upper), v_splat(0.01f));
    vvec3 at_top = v3_scale(v3_add_scaled(v3_cross(axis, upper), v3_cross(upper, upper_rest), roll), upper_work->lever);
    vvec3 at_tip = v3_scale(v3_cross(axis, lower), work->lever), at_bend = v3_add(at_tip, at_top);
    vf tip = work->inverse_mass, bend = upper_work->inverse_mass, top = parent_work(t, above)->inverse_mass;
    vf impulse = excess / (tip * v3_dot(at_tip, at_tip) + bend * v3_dot(at_bend, at_bend) +
                           top * v3_dot(at_top, at_top) + 1e-20f);
    shift_node(t, node, lanes, at_tip, -impulse * tip);
    if (i > 0)
        shift_node(t, parent, lanes, at_bend, impulse * bend);
    if (above > 0)
        shift_node(t, grandparent, lanes, at_top, -impulse * top);
}

RARE void limit_angles(vtree *t, lane_set limited) {
    for (int i = 0; i < t->count; i++) {
        lane_set lanes = limited & t->node_lanes[i] & lanes_above(t->work[i].lever, v_splat(0));
        if (lanes)
            limit_angle(t, i, lanes);
    }
}

/* `last` is the position of the node before, which is mostly the parent. Returns the node's own. */
INLINE vvec3 keep_length(vtree *t, int i, vpoint point, vvec3 last) {
    lane_set lanes = t->lanes & t->node_lanes[i];
    vnode *parent = parent_node(t, i);
    if (UNLIKELY(i > 0 && t->parents[i] != i - 1))
        last = parent->position;
    vvec3 bone = v3_sub(point.position, last);
    vf missing = t->work[i].placed.length / v3_length(bone) - 1.0f, share = t->work[i].share;
    point = shifted(t, point, bone, missing * share);
    put_point(&t->nodes[i], lanes, point);
    if (i > 0)
        shift_node(t, parent, lanes, bone, missing * (share - 1.0f));
    return point.position;
}

/* Each bone's length waits on its parent's, so the next node is integrated meanwhile, unless angles come between. */
INLINE void move_nodes(vtree *t, const batch *b, const vdrive *drive, lane_set limited) {
    vvec3 last = v3_zero();
    for (int i = 0; i < t->count; i++) {
        vpoint point = integrate(t, b, drive, i);
        if (limited)
            put_point(&t->nodes[i], t->lanes & t->node_lanes[i], point);
        else
            last = keep_length(t, i, point, last);
    }
    if (!limited)
        return;
    limit_angles(t, limited);
    for (int i = 0; i < t->count; i++)
        last = keep_length(t, i, point_of(&t->nodes[i]), last);
}

/* One pass over the bones cannot hold a long, heavy chain. No node can be further than its reach, though. */
BULKY void tether(vtree *t, lane_set lanes) {
    for (int i = 0; i < t->count; i++) {
        vvec3 position = t->nodes[i].position;
        vf reach = t->work[i].placed.reach;
        lane_set far = lanes & t->node_lanes[i] & outside_ball(position, reach);
        if (far)
            shift_node(t, &t->nodes[i], far, position, back_to_ball(position, reach));
    }
}

/* e^-x. It doubles the part that is lost, not the part that is kept, so that a small x keeps its digits. */
INLINE vf decay_over(vf x) {
    x = v_min(x, v_splat(24)) * (1.0f / 32);
    vf lost = x * (1.0f - x * (0.5f - x * (1.0f / 6 - x * (1.0f / 24))));
    for (int doubling = 0; doubling < 5; doubling++)
        lost = lost * (2.0f - lost);
    return 1.0f - lost;
}

/* A soft spring is integrated explicitly, which keeps its energy. As k h^2 nears the mass, `give` falls and
 * the step turns implicit, which is stable for any k; the node then answers every push as if it were heavier
 * by k h^2, and that keeps the resting shape exact. */
INLINE void weigh_node(vwork *work, const vwork *parent, const vnode *node, vf h) {
    vf spring = node->elasticity * h;
    work->inverse_mass = 1.0f / (node->mass + spring * h + TINY_SQUARE);
    work->share = work->inverse_mass / (work->inverse_mass + parent->inverse_mass);
    work->pull = spring * work->inverse_mass;
    work->give = node->mass * work->inverse_mass;
    work->keep = decay_over(node->damping * h) * (1.0f - (work->pull * h) * (work->pull * h));
}

/* Sizes the tree for this step, and returns how far from the root a node's surface can be. */
INLINE vf begin_nodes(vtree *t, const vmatrix *root, const vmatrix *turn, vf size, lane_set limited) {
    vf extent = v_splat(0);
    for (int i = 0; i < t->count; i++) {
        vnode *node = &t->nodes[i];
        vwork *work = &t->work[i];
        vmask present = lanes_mask(t->lanes & t->node_lanes[i]);
        place_node(&work->placed, &parent_work(t, i)->placed, matrix_apply(root, t->rests[i].offset),
                   node->radius * size);
        weigh_node(work, parent_work(t, i), node, t->h);
        if (limited)
            work->lever = v_select(v_lt(t->shortest, work->placed.length), 1.0f / work->placed.length, v_splat(0));
        v3_assign(&work->start, node->position);
        node->earlier = v3_select(present, matrix_apply(turn, node->position), node->earlier);
        extent = v_select(present, v_max(extent, work->placed.reach + work->placed.radius), extent);
    }
    return extent;
}

/* `drift` is how far the root and the acceleration alone could take a node in the step. */
RARE void find_all_host_planes(vtree *t, const batch *b, const pass *p, const vvec3 *origin, const vf *drift) {
    for (int i = 0; i < t->count; i++) {
        vwork *work = &t->work[i];
        vf range = work->placed.radius + work->placed.length + v3_length(t->nodes[i].velocity) * p->h + *drift;
        ask_host(b, p, colliding_lanes(b, t->lanes) & lanes_with_radius(t, i), origin, &t->nodes[i].position,
                 &work->placed.radius, &range, work->planes);
    }
}

/* A node that is set down is surely jammed. Other contact counts only as fast as the strand would settle anyway: slowly
 * if it has so little damping that it swings on, or so much that it creeps. */
INLINE vf jam_pace(const vtree *t) {
    vf pace = v_splat(0.5f);
    for (int i = 0; i < t->count; i++) {
        vf damping = t->nodes[i].damping, own = v_min(damping * 0.4f, 10.0f / (damping + 1.0f));
        pace = v_select(lanes_mask(t->node_lanes[i]), v_min(pace, own), pace);
    }
    return v_select(lanes_mask(t->jammed), v_splat(1), pace);
}

/* Constraints that cannot all be met may trade a node back and forth for ever. So once a jammed strand is left
 * alone, it takes less and less of each step's move, and in the end none. A disturbance clears LANES_JAMMED. */
RARE void calm_jams(vtree *t, batch *b, const pass *p, lane_set touched, lane_set root_still) {
    vf *header = header_rows(b), zero = v_splat(0);
    vf seconds = v_select(lanes_mask(b->flags[LANES_JAMMED]), header[VERLET_JAMMED_FOR], zero);
    vmask jammed = lanes_mask(touched) | v_le(v_splat(JAM_STOPPED), seconds);
    vf free_for = v_select(jammed, zero, header[VERLET_FREE_FOR] + p->h);
    lane_set lanes = root_still & (touched | b->flags[LANES_JAMMED]) & lanes_above(v_splat(JAM_OVER), free_for);
    seconds = v_min(seconds + jam_pace(t) * p->h, v_splat(JAM_STOPPED));
    header[VERLET_JAMMED_FOR] = v_select(lanes_mask(lanes), seconds, header[VERLET_JAMMED_FOR]);
    header[VERLET_FREE_FOR] = v_select(lanes_mask(lanes), free_for, header[VERLET_FREE_FOR]);
    b->flags[LANES_JAMMED] = (b->flags[LANES_JAMMED] & ~p->step) | lanes;
    lanes &= lanes_above(seconds, v_splat(JAM_SLOWS));
    vf late = (seconds - JAM_SLOWS) / (JAM_STOPPED - JAM_SLOWS), kept = 1.0f - late * late * late;
    for (int i = 0; lanes && i < t->count; i++) {
        vnode *node = &t->nodes[i];
        vmask slowed = lanes_mask(lanes & t->node_lanes[i]);
        node->position = v3_select(slowed, v3_lerp(t->work[i].start, node->position, kept), node->position);
        node->velocity = v3_select(slowed, v3_scale(node->velocity, kept), node->velocity);
    }
}

/* By what moved, since a resting node's velocity is not quite nothing. Not finite if the state is not. */
INLINE vf fastest_square(const vtree *t, const pass *p, vvec3 root_move) {
    vf fastest = v_splat(0), check = fastest;
    for (int i = 0; i < t->count; i++) {
        vvec3 move = v3_add(v3_sub(t->nodes[i].position, t->work[i].start), root_move);
        vf square = v_select(lanes_mask(p->step & t->node_lanes[i]), v3_dot(move, move), v_splat(0));
        fastest = v_max(fastest, square);
        check = check + square;
    }
    return (fastest + check * 0.0f) * (1 / (p->h * p->h));
}

INLINE void begin_tree(vtree *t, const batch *b, const pass *p) {
    const vf *header = header_rows(b);
    t->nodes = (vnode *)joint_rows(b, 0);
    t->rests = p->scratch;
    t->work = (vwork *)((vrest *)p->scratch + b->depth);
    t->parents = b->parents;
    t->node_lanes = b->joint_lanes;
    t->lanes = p->step;
    t->count = nodes_in(b, p->step);
    t->rate = v_max(header[VERLET_RATE] * substeps_of(b), v_splat(1));
    t->h = 1.0f / t->rate;
    t->part = 1.0f / substeps_of(b);
    t->depth = header[VERLET_DEPTH];
    t->friction = header[VERLET_FRICTION];
    t->fastest = t->leeway = v_splat(0);
    t->jammed = t->strayed = 0;
    t->root.position = v3_zero();
    t->root_work.inverse_mass = t->root_work.lever = v_splat(0);
    t->root_work.placed = (vplaced){v3_zero(), v_splat(0), v_splat(0), v_splat(0)};
}

INLINE void remember_root(vf *header, lane_set lanes, const vframe *root) {
    vmask stepped = lanes_mask(lanes);

    q_store_where(stepped, header + VERLET_ROOT_ROTATION, root->rotation);
    v3_store_where(stepped, header + VERLET_ROOT_POSITION, root->position);
}

/* Substep 0 is the one before the first. */
RARE void hold_pins(const vtree *t, const batch *b, const pass *p, const vvec3 *root, int substep) {
    const vf substeps = substeps_of(b);
    EACH_LANE (i, t->lanes & b->flags[LANES_PINNED]) {
        pinned_strand strand = pinned_lane(b, i, p->to, root, &t->work->placed, sizeof(vwork));
        strand.position = column_of(&t->nodes->position, sizeof(vnode), i);
        strand.velocity = column_of(&t->nodes->velocity, sizeof(vnode), i);
        strand.earlier = column_of(&t->nodes->earlier, sizeof(vnode), i);
        strand.start = column_of(&t->work->start, sizeof(vwork), i);
        strand.inverse_mass = column_of(&t->work->inverse_mass, sizeof(vwork), i);
        if (substep)
            tassel_verlet_hold_pins(&strand, (float)substep / v_lane(&substeps, i), v_lane(&t->rate, i));
        else
            tassel_verlet_meet_pins(&strand);
    }
}

RARE void move_with_center(vtree *t, batch *b, const pass *p, vcarry *carry) {
    vf *header = header_rows(b);
    *carry = follow_center(b, p);
    v3_store(header + VERLET_ROOT_POSITION, carry_point(carry, v3_load(header + VERLET_ROOT_POSITION)));
    q_store(header + VERLET_ROOT_ROTATION, carry_rotation(carry, q_load(header + VERLET_ROOT_ROTATION)));
    for (int i = 0; i < t->count; i++) {
        vnode *node = &t->nodes[i];
        vmask moved = lanes_mask(carry->lanes & t->node_lanes[i]);
        node->position = v3_select(moved, in_plane(q_rotate(carry->turn, node->position), t->depth), node->position);
        node->velocity = v3_select(moved, in_plane(q_rotate(carry->turn, node->velocity), t->depth), node->velocity);
    }
}

/* Returns how many colliders it leaves in the scratch. */
RARE int verlet_step(batch *b, pass *p) {
    vf *header = header_rows(b), zero = v_splat(0), substeps = substeps_of(b);
    vtree tree, *t = &tree;
    begin_tree(t, b, p);
    vcarry center;
    const lane_set centered = centered_lanes(b, p);
    if (UNLIKELY(centered))
        move_with_center(t, b, p, &center);

    vframe root = frames_at(b->anchors, lag_at(b, p->to));
    vvec3 start = v3_load(header + VERLET_ROOT_POSITION), travel = in_plane(v3_sub(root.position, start), t->depth);
    vquat start_rotation = q_load(header + VERLET_ROOT_ROTATION);
    start_rotation = q_scale(start_rotation, v_sign(q_dot(start_rotation, root.rotation)));
    vvec3 acceleration = in_plane(v3_add(v3_load(header + VERLET_ACCELERATION), step_acceleration(b, p)), t->depth);
    vf max_speed = header[VERLET_MAX_SPEED];
    vdrive drive = {matrix_from(start_rotation, root.scale, t->depth), v3_scale(travel, t->part),
                    v3_scale(acceleration, t->h), v_select(v_lt(zero, max_speed), max_speed, v_splat(NO_SPEED_LIMIT)),
                    pushed_lanes(b, p)};
    t->shortest = shortest_bone(b, root.scale);
    t->root.velocity = v3_scale(drive.root_move, t->rate);

    lane_set limited = p->step & lanes_above(header[VERLET_ANGLE], zero), colliding = colliding_lanes(b, p->step);
    vmatrix turn = matrix_from(q_mul(root.rotation, q_inverse(start_rotation)), v_splat(1), t->depth);
    vf extent = begin_nodes(t, &drive.root, &turn, radius_scale(b, root.scale), limited);
    const lane_set pinned = p->step & b->flags[LANES_PINNED];
    if (UNLIKELY(pinned))
        hold_pins(t, b, p, &root.position, 0);
    collider_search search = {.lanes = colliding,
                              .planar = planar_lanes(b),
                              .center = root.position,
                              .reach = extent + v3_length(travel),
                              .from = p->from,
                              .to = p->to,
                              .swept = true};
    int collider_count = find_colliders(b, p, &search);
    if (UNLIKELY(centered))
        center_colliders(b, p, &center, collider_count);
    vvec3 halfway = v3_add_scaled(root.position, travel, v_splat(-0.5f));
    bool meets_solids = collider_count && watch_bones(t, p->collider_scratch, collider_count, halfway, extent);
    bool asks_host = colliding && p->around->contacts;
    if (asks_host) {
        vf drift = v3_length(travel) + v3_length(acceleration) * (p->h * p->h);
        find_all_host_planes(t, b, p, &start, &drift);
    }

    lane_set ever_touched = 0;
    for (int substep = 1; t->lanes; substep++) {
        vf left = substeps - (float)substep, lag = left * t->part;
        drive.root = matrix_from(q_lerp(root.rotation, start_rotation, lag), root.scale, t->depth);
        read_some_ahead(p->ahead, 24 * sizeof(vf));
        move_nodes(t, b, &drive, limited & t->lanes);
        tether(t, t->lanes);
        if (UNLIKELY(pinned))
            hold_pins(t, b, p, &root.position, substep);
        read_some_ahead(p->ahead, 24 * sizeof(vf));
        lane_set touched = 0;
        if (meets_solids)
            note_moves(t);
        if (collider_count)
            touched =
                collide(t, p->collider_scratch, collider_count, v3_sub(root.position, v3_scale(travel, lag)), lag);
        if (asks_host) {
            vvec3 moved = v3_scale(travel, 1.0f - lag);
            touched |= collide_with_host(t, &moved);
        }
        if (touched) /* or a collider could drag a node any distance, and let it go like a catapult */
            tether(t, touched);
        ever_touched |= touched;
        t->lanes &= lanes_above(left, zero);
    }
    if (ever_touched | b->flags[LANES_JAMMED]) {
        lane_set root_still = p->step & lanes_above(v_splat(1e-12f), v3_dot(travel, travel));
        if (root_still | b->flags[LANES_JAMMED])
            calm_jams(t, b, p, ever_touched, root_still);
    }
    remember_root(header, p->step, &root);
    finish_step(b, p, fastest_square(t, p, travel));
    return collider_count;
}

#endif
