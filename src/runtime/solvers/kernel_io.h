/* What every kernel reads and writes: frames, forces, calm and the pose. */
#ifndef TASSEL_SOLVERS_KERNEL_IO_H
#define TASSEL_SOLVERS_KERNEL_IO_H

#include "../simd/vector_maths.h"
#include "kernel.h"
#include "ties.h"

typedef struct vframe {
    vvec3 position;
    vf scale; /* negative if mirrored */
    vquat rotation;
} vframe;

INLINE vf *header_rows(const batch *b) {
    return (vf *)(void *)b->header;
}
INLINE vf *joint_rows(const batch *b, int joint) {
    return (vf *)(void *)b->joints + (ptrdiff_t)joint * b->joint_rows;
}
INLINE vf *extra_rows(const batch *b, int joint) {
    return (vf *)(void *)b->extras + (ptrdiff_t)joint * b->extra_rows;
}

/* How far back from `now` toward `before` each lane's inputs are read, for a moment in the frame. */
INLINE vf lag_at(const batch *b, float fraction) {
    return v_select(lanes_mask(b->flags[LANES_STILL]), v_splat(0), v_splat(1 - fraction));
}

INLINE vframe gather_frames(const slot_frames *const *slots, size_t half) {
    vf place[4], turn[4];
    v_gather4(slots, half + offsetof(frame, position), place);
    v_gather4(slots, half + offsetof(frame, rotation), turn);
    return (vframe){v3_load(place), place[3], q_load(turn)};
}

/* `slots` is a batch's anchors or references. */
INLINE vframe frames_at(const slot_frames *const *slots, vf lag) {
    vframe now = gather_frames(slots, offsetof(slot_frames, now));
    vframe before = gather_frames(slots, offsetof(slot_frames, before));
    return (vframe){v3_add_scaled(now.position, v3_sub(before.position, now.position), lag),
                    now.scale + (before.scale - now.scale) * lag, q_nlerp(now.rotation, before.rotation, lag)};
}

/* A rigid move that is not felt as motion. It holds only for `lanes`. */
typedef struct vcarry {
    vvec3 from, to;
    vquat turn;
    lane_set lanes;
} vcarry;

INLINE vvec3 carry_vector(const vcarry *c, vvec3 v) {
    return v3_select(lanes_mask(c->lanes), q_rotate(c->turn, v), v);
}
INLINE vvec3 carry_point(const vcarry *c, vvec3 p) {
    return v3_select(lanes_mask(c->lanes), v3_add(c->to, q_rotate(c->turn, v3_sub(p, c->from))), p);
}
INLINE vquat carry_rotation(const vcarry *c, vquat q) {
    return q_select(lanes_mask(c->lanes), q_unit(q_mul(c->turn, q)), q);
}

/* A center's move, less the share that is felt. */
INLINE vcarry unfelt_move(const batch *b, lane_set lanes, const vframe *from, const vframe *to) {
    vcarry c = {from->position, to->position, q_mul(to->rotation, q_inverse(from->rotation)), lanes};
    vf inertia = header_rows(b)[ROW_INERTIA];
    vmask felt = v_lt(v_splat(0), inertia);
    if (mask_lanes(felt) & lanes) {
        c.to = v3_select(felt, v3_lerp(c.to, c.from, inertia), c.to);
        c.turn = q_select(felt, q_nlerp(c.turn, q_splat(QUAT_IDENTITY), inertia), c.turn);
    }
    return c;
}

INLINE lane_set centered_lanes(const batch *b, const pass *p) {
    return b->flags[LANES_REFERENCED] & p->step;
}

/* How to move the centered lanes' state at the start of a step: keeping it in the center's space comes to the same.
 * Call it once a step, and only if there are such lanes. */
BULKY vcarry follow_center(const batch *b, const pass *p) {
    vf *rows = (vf *)(void *)b->center_rows;
    vframe last = {v3_load(rows + CENTER_POSITION), v_splat(1), q_load(rows + CENTER_ROTATION)};
    vframe center = frames_at(b->centers, lag_at(b, p->to));
    v3_store_where(lanes_mask(centered_lanes(b, p)), rows + CENTER_POSITION, center.position);
    q_store_where(lanes_mask(centered_lanes(b, p)), rows + CENTER_ROTATION, center.rotation);
    return unfelt_move(b, centered_lanes(b, p), &last, &center);
}

/* How the lanes' platforms carried them in this frame. */
RARE void find_rides(const batch *b, lane_set lanes, vcarry *c) {
    *c = (vcarry){v3_zero(), v3_zero(), q_splat(QUAT_IDENTITY), lanes};
    EACH_LANE (i, lanes) {
        const instance_view *inst = b->owners[i].view;
        const platform_ride *ride = &inst->ties->ride;
        vec3 from = point_offset(inst->origin, ride->carried_from), to = point_offset(inst->origin, ride->carried_to);
        const float values[] = {from.x, from.y,       from.z,       to.x,         to.y,
                                to.z,   ride->turn.x, ride->turn.y, ride->turn.z, ride->turn.w};
        vf *rows[] = {&c->from.x, &c->from.y, &c->from.z, &c->to.x,   &c->to.y,
                      &c->to.z,   &c->turn.x, &c->turn.y, &c->turn.z, &c->turn.w};
        for (size_t k = 0; k < sizeof values / sizeof *values; k++)
            v_set_lane(rows[k], i, values[k]);
    }
}

/* Radii are metres at rest, and follow the bone that the strand hangs from. */
INLINE vf radius_scale(const batch *b, vf anchor_scale) {
    return v_abs(anchor_scale) / v_max(header_rows(b)[ROW_REST_SIZE], v_splat(MIN_SCALE));
}

/* One joint's animated rotation in each lane, as the host sent it: not normalised. */
BULKY vquat gather_input_rotations(const batch *b, int joint) {
    static const quat identity = {0, 0, 0, 1};
    const uint16_t *bones = b->bones + (ptrdiff_t)joint * WIDTH;
    const lane_set lanes = b->joint_lanes[joint];
    const quat *sources[WIDTH];
    if (lanes == ALL_LANES)
        for (int i = 0; i < WIDTH; i++)
            sources[i] = &b->sent[i][bones[i]].rotation;
    else
        for (int i = 0; i < WIDTH; i++)
            sources[i] = lanes >> i & 1 ? &b->sent[i][bones[i]].rotation : &identity;
    vf rotations[4];
    v_gather4(sources, 0, rotations);
    return q_load(rotations);
}

/* Three waves whose periods share no short multiple, between -1 and 1. It repeats every 16 gusts. */
INLINE vf gust_at(vf phase, const float offsets[3]) {
    return 0.55f * v_sin(phase + offsets[0]) + 0.2f * v_sin(phase * (37.0f / 16) + offsets[1]) +
           0.25f * v_sin(phase * (7.0f / 16) + offsets[2]);
}

/* Wind and forces on each whole strand in this step, m/s^2. */
INLINE vvec3 step_acceleration(const batch *b, const pass *p) {
    const tassel_wind *wind = &p->around->wind;
    const vf *header = header_rows(b);
    vvec3 sum = v3_splat(wind->acceleration);
    if (p->warming)
        return sum;
    if (wind->gust_strength > 0) {
        vf gust = gust_at(p->gust_phase - header[ROW_GUST], p->around->gust_offsets);
        sum = v3_scale(sum, 1.0f + wind->gust_strength * gust);
    }
    if (b->flags[LANES_FORCED])
        sum = v3_select(lanes_mask(b->flags[LANES_FORCED]), v3_add(sum, v3_load(header + ROW_FORCE)), sum);
    return sum;
}

/* The lanes whose joints also feel EXTRA_PUSH in this step. */
INLINE lane_set pushed_lanes(const batch *b, const pass *p) {
    return p->warming ? 0 : b->flags[LANES_PUSHED] & p->step;
}

/* Ends a step. `speed_square` is at least the square of the fastest node's speed, m/s, and is not finite
 * if any of the lane's state is not: a sum over the nodes is both. */
INLINE void finish_step(batch *b, pass *p, vf speed_square) {
    vf *calm = header_rows(b) + ROW_CALM;
    vf slow_for = v_select(v_le(speed_square, v_splat(p->calm_speed * p->calm_speed)), *calm + p->h, v_splat(0));
    *calm = v_select(lanes_mask(p->step), slow_for, *calm);
    p->calm = p->step & mask_lanes(v_le(v_splat(CALM_SECONDS), slow_for));
    p->broken = p->step & ~mask_lanes(v_lt(speed_square, v_splat(1e37f)));
}

INLINE void write_quads(const batch *b, const pass *p, int joint, lane_set lanes, vf quads[4], size_t field,
                        size_t size) {
    tassel_transform *const *poses = p->probing ? b->link_poses : b->poses;
    const uint16_t *bones = b->bones + (ptrdiff_t)joint * WIDTH;
    v_to_quads(quads);
    if (lanes == ALL_LANES) {
#ifdef __GNUC__
#pragma GCC unroll 16
#endif
        for (lane_set i = 0; i < WIDTH; i++)
            memcpy((char *)(poses[i] + bones[i]) + field, v_quad_of(quads, i), size);
    } else {
        EACH_LANE (i, lanes)
            memcpy((char *)(poses[i] + bones[i]) + field, v_quad_of(quads, i), size);
    }
}

/* Both write a joint's local transform into the pose, for the output lanes that have that joint. */
INLINE void write_rotation(const batch *b, const pass *p, int joint, vquat q) {
    vf quads[4] = {q.x, q.y, q.z, q.w};
    write_quads(b, p, joint, p->output & b->joint_lanes[joint], quads, offsetof(tassel_transform, rotation),
                sizeof(quat));
}

INLINE void write_translation(const batch *b, const pass *p, int joint, vvec3 t) {
    vf quads[4] = {t.x, t.y, t.z, t.z};
    write_quads(b, p, joint, p->output & b->joint_lanes[joint], quads, offsetof(tassel_transform, translation),
                sizeof(vec3));
}

#endif
