/* The VRM spring-bone step, down a batch of chains. */
#ifndef TASSEL_SPRING_KERNEL_H
#define TASSEL_SPRING_KERNEL_H

#include "constraints.h"

/* A run of parameters as one step uses them. */
typedef struct spring_forces {
    vf keep, pull;
    vvec3 shove;
} spring_forces;

/* What one step of a batch knows before it starts down the chains. */
typedef struct spring_step {
    vframe anchor;
    vvec3 head, head_move;
    vvec3 outer_shove; /* forces and wind */
    vquat center_turn;
    vf sign, lag, radius_scale;
    lane_set colliding;
    int collider_count;
} spring_step;

INLINE spring_forces spring_read_forces(const vf *params, const spring_step *s, vf instance_scale, float h) {
    vf scaled_step = instance_scale * h;
    return (spring_forces){v_max(1.0f - params[SPRING_DRAG], v_splat(0)), params[SPRING_STIFFNESS] * scaled_step,
                           v3_add_scaled(s->outer_shove, v3_load(params + SPRING_GRAVITY_DIR),
                                         params[SPRING_GRAVITY_POWER] * scaled_step * s->sign)};
}

INLINE void spring_find_colliders(const batch *b, const pass *p, spring_step *s) {
    s->radius_scale = radius_scale(b, s->anchor.scale);
    vf length = v_splat(0), radius = header_rows(b)[SPRING_PARAMS + SPRING_HIT_RADIUS];
    for (int j = 0; j < b->depth; j++) {
        length = length + joint_rows(b, j)[SPRING_LENGTH];
        if (b->extended)
            radius = v_max(radius, extra_rows(b, j)[SPRING_JOINT_PARAMS + SPRING_HIT_RADIUS]);
    }
    vf reach = (length * v_abs(s->anchor.scale) + radius * s->radius_scale) * 1.001f;
    collider_search search; /* an initialiser would clear its padding too, and slowly */
    search.lanes = s->colliding;
    search.planar = 0;
    v3_assign(&search.center, s->head);
    search.reach = reach;
    search.from = search.to = p->to;
    search.swept = false;
    s->collider_count = find_colliders(b, p, &search);
}

INLINE void spring_begin_step(batch *b, const pass *p, spring_step *s, bool plain) {
    vf *header = header_rows(b);
    read_some_ahead(p->ahead, 16 * sizeof(vf));
    s->lag = lag_at(b, p->to);
    s->anchor = frames_at(b->anchors, s->lag);
    read_some_ahead(p->ahead, 16 * sizeof(vf));
    s->sign = v_sign(s->anchor.scale);
    s->head = v3_add(s->anchor.position,
                     q_rotate(s->anchor.rotation, v3_scale(v3_load(header + SPRING_ATTACHMENT), s->anchor.scale)));
    vvec3 last_head = v3_load(header + SPRING_HEAD);
    s->center_turn = q_splat(QUAT_IDENTITY);
    if (!plain && centered_lanes(b, p)) {
        vcarry carry = follow_center(b, p);
        last_head = carry_point(&carry, last_head);
        s->center_turn = carry.turn;
    }
    v3_store_where(lanes_mask(p->step), header + SPRING_HEAD, s->head);
    s->head_move = v3_scale(v3_sub(s->head, last_head), s->sign);
    s->outer_shove = v3_scale(step_acceleration(b, p), s->sign * (p->h * p->h));
    s->colliding = b->flags[LANES_COLLIDING] & p->step;
    s->collider_count = 0;
    s->radius_scale = v_splat(0);
    if (s->colliding)
        spring_find_colliders(b, p, s);
}

INLINE vquat spring_mirror(vquat q, const vf *extra) {
    const vf *mirror = extra + SPRING_MIRROR;
    return (vquat){q.x * mirror[0], q.y * mirror[1], q.z * mirror[2], q.w};
}

/* A joint's animated rotation now. Unless a clip is moving it, that is what the lane already holds. */
INLINE vquat spring_local_now(const batch *b, int joint, bool plain) {
    vquat held = q_load(joint_rows(b, joint) + SPRING_LOCAL);
    if (plain || !b->flags[LANES_ANIMATED])
        return held;
    vquat sent = q_unit(gather_input_rotations(b, joint));
    if (b->extended) {
        const vf *extra = extra_rows(b, joint);
        vquat unskip = q_load(extra + SPRING_UNSKIP);
        sent = q_mul((vquat){-unskip.x, -unskip.y, -unskip.z, unskip.w}, spring_mirror(sent, extra));
    }
    return q_select(lanes_mask(b->flags[LANES_ANIMATED]), sent, held);
}

INLINE vquat spring_local_at(const batch *b, int joint, vquat now, vf lag, bool plain) {
    if (plain || !b->flags[LANES_ANIMATED])
        return now;
    return q_select(lanes_mask(b->flags[LANES_ANIMATED]),
                    q_nlerp(now, q_load(joint_rows(b, joint) + SPRING_LOCAL), lag), now);
}

INLINE void spring_write(const batch *b, const pass *p, int joint, vquat local, vquat older, vquat newer, bool plain) {
    if (!plain && p->probing)
        local = spring_local_at(b, joint, local, lag_at(b, p->to), false);
    if (!plain && p->closing && b->flags[LANES_ANIMATED])
        q_store_where(lanes_mask(p->output), joint_rows(b, joint) + SPRING_LOCAL, local);
    /* Normalised last, so that the product does not wait for the square root. */
    vquat bend = q_lerp(older, newer, v_splat(p->blend));
    vf to_unit = 1.0f / v_sqrt(q_dot(bend, bend) + TINY_SQUARE);
    vquat rotation = q_scale(q_mul(local, bend), to_unit);
    if (!plain && b->extended)
        rotation = spring_mirror(q_mul(q_load(extra_rows(b, joint) + SPRING_UNSKIP), rotation), extra_rows(b, joint));
    write_rotation(b, p, joint, rotation);
}

/* Passed by pointer to the rare cases, so that the usual one can stay in registers. */
typedef struct spring_swing {
    vquat unturned, turned; /* the joint in the world, without and with its own deflection */
    vquat older, newer;
    vvec3 axis, direction;
} spring_swing;

RARE void spring_swing_slowly(spring_swing *w, lane_set awkward, lane_set fixed) {
    vvec3 direction = q_unrotate(w->unturned, w->direction);
    vquat older = w->older, newer;
    spring_turn_on(&w->axis, &direction, &older, &newer);
    newer = q_select(lanes_mask(fixed), q_splat(QUAT_IDENTITY), newer);
    vmask mask = lanes_mask(awkward | fixed);
    w->older = q_select(mask, older, w->older);
    w->newer = q_select(mask, newer, w->newer);
    w->turned = q_select(mask, q_unit(q_mul(w->unturned, newer)), w->turned);
    w->direction = v3_select(lanes_mask(fixed), q_rotate(w->unturned, w->axis), w->direction);
}

/* `plain` promises no center, host contacts, pushes, animated joints or extended rows, and that every used
 * lane steps. It only removes work: the bits are the same without it. */
INLINE void spring_run(batch *b, pass *p, bool plain) {
    spring_step s;
    spring_begin_step(b, p, &s, plain);
    const vf *header = header_rows(b), *params = header + SPRING_PARAMS;
    const vf size = v_abs(s.anchor.scale), min_length = header[SPRING_MIN_LENGTH] * header[ROW_SCALE];
    const lane_set centered = plain ? 0 : centered_lanes(b, p), pushed = plain ? 0 : pushed_lanes(b, p);
    spring_forces forces = spring_read_forces(params, &s, header[ROW_SCALE], p->h);
    vquat parent = s.anchor.rotation;
    vvec3 head = s.head, head_move = s.head_move;
    vf moves = v_splat(0);

    for (int j = 0; j < b->depth; j++) {
        vf *rows = joint_rows(b, j);
        const lane_set lanes = p->step & b->joint_lanes[j];
        if (!plain && b->extended) {
            params = extra_rows(b, j) + SPRING_JOINT_PARAMS;
            forces = spring_read_forces(params, &s, header[ROW_SCALE], p->h);
        }
        vvec3 offset = v3_load(rows + SPRING_OFFSET), move = v3_load(rows + SPRING_MOVE);
        if (centered) {
            offset = v3_select(lanes_mask(centered), q_rotate(s.center_turn, offset), offset);
            move = v3_select(lanes_mask(centered), q_rotate(s.center_turn, move), move);
        }
        const vquat local = spring_local_now(b, j, plain);
        const vquat unturned = q_mul(parent, spring_local_at(b, j, local, s.lag, plain));
        const vvec3 axis = v3_load(rows + SPRING_AXIS), rest = q_rotate(unturned, axis);
        const vf length = rows[SPRING_LENGTH] * size;
        read_some_ahead(p->ahead, 12 * sizeof(vf));

        vvec3 trailing = v3_sub(offset, head_move);
        vvec3 aim = v3_add_scaled(v3_add(trailing, v3_add_scaled(forces.shove, move, forces.keep)), rest, forces.pull);
        if (pushed)
            aim = v3_select(lanes_mask(pushed),
                            v3_add_scaled(aim, v3_load(extra_rows(b, j) + EXTRA_PUSH), s.sign * (p->h * p->h)), aim);
        vf aim_length = v3_length(aim);
        const bool limited = !plain && b->extended && lanes_above(extra_rows(b, j)[SPRING_LIMIT_TYPE], v_splat(0));
        if (s.colliding) {
            if (limited) {
                aim = v3_select(lanes_mask(s.colliding), spring_limited(extra_rows(b, j), unturned, aim), aim);
                aim_length = v3_length(aim);
            }
            spring_tail tail = {head, aim, aim_length, length * s.sign, params[SPRING_HIT_RADIUS] * s.radius_scale};
            if (s.collider_count)
                spring_collide(&tail, p->collider_scratch, s.collider_count, lanes);
            if (!plain && UNLIKELY(p->around->contacts)) {
                spring_tail copy = tail;
                spring_collide_host(b, p, &copy, lanes & s.colliding);
                tail = copy;
            }
            aim = tail.aim;
            aim_length = tail.aim_length;
        }
        if (limited) {
            aim = spring_limited(extra_rows(b, j), unturned, aim);
            aim_length = v3_length(aim);
        }

        /* The arc is taken to the unnormalised aim, so that the next joint waits on one division, not two. */
        vvec3 direction = v3_scale(aim, 1.0f / aim_length);
        vquat arc = q_make(v3_cross(rest, aim), aim_length + v3_dot(rest, aim));
        vf to_unit = 1.0f / v_sqrt(q_dot(arc, arc) + TINY_SQUARE);
        vquat older = q_load(rows + SPRING_NEWER);
        vquat newer = q_scale(q_make(q_unrotate(unturned, q_axis(arc)), arc.w), to_unit);
        if (j + 1 < b->depth)
            parent = q_scale(q_mul(arc, unturned), to_unit);

        vmask fixed = v_lt(length, min_length) | v_lt(aim_length, v_splat(1e-11f));
        vmask awkward =
            v_lt(arc.w, aim_length * SPRING_FLIP) | v_lt(v_splat(SPRING_TWISTED), v_abs(v3_dot(q_axis(older), axis)));
        if (UNLIKELY(mask_lanes(fixed | awkward) & lanes)) {
            spring_swing swing = {unturned, parent, older, newer, axis, direction};
            spring_swing_slowly(&swing, mask_lanes(awkward), mask_lanes(fixed));
            parent = swing.turned;
            older = swing.older;
            newer = swing.newer;
            direction = swing.direction;
        }

        read_some_ahead(p->ahead, 12 * sizeof(vf));
        offset = v3_scale(direction, length);
        head_move = v3_sub(offset, trailing);
        if (s.colliding)
            head = v3_add_scaled(head, offset, s.sign);
        moves = v_select(lanes_mask(lanes), moves + v3_dot(head_move, head_move), moves);
        if (plain || p->step == b->flags[LANES_USED]) {
            v3_store(rows + SPRING_OFFSET, offset);
            v3_store(rows + SPRING_MOVE, head_move);
        } else {
            vmask stepping = lanes_mask(lanes);
            v3_store_where(stepping, rows + SPRING_OFFSET, offset);
            v3_store_where(stepping, rows + SPRING_MOVE, head_move);
            older = q_select(stepping, older, q_load(rows + SPRING_OLDER));
            newer = q_select(stepping, newer, q_load(rows + SPRING_NEWER));
        }
        q_store(rows + SPRING_OLDER, older);
        q_store(rows + SPRING_NEWER, newer);
        if (p->output)
            spring_write(b, p, j, plain ? q_load(rows + SPRING_LOCAL) : local, older, newer, plain);
    }
    vf step_size = v_max(header[ROW_SCALE], v_splat(MIN_SCALE)) * p->h;
    finish_step(b, p, moves / (step_size * step_size));
}

static void spring_kernel(batch *b, pass *p) {
    const lane_set *flags = b->flags;
    if (!p->step) {
        for (int j = 0; j < b->depth; j++)
            spring_write(b, p, j, spring_local_now(b, j, false), q_load(joint_rows(b, j) + SPRING_OLDER),
                         q_load(joint_rows(b, j) + SPRING_NEWER), false);
    } else if (p->step == flags[LANES_USED] && !b->extended && !p->around->contacts &&
               !(flags[LANES_REFERENCED] | flags[LANES_PUSHED] | flags[LANES_ANIMATED])) {
        spring_run(b, p, true);
    } else {
        spring_run(b, p, false);
    }
}

#endif
