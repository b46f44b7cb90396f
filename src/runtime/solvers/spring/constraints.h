/* What can overrule a spring's free swing: colliders, angle limits, and the turns that have no shortest arc. */
#ifndef TASSEL_SPRING_CONSTRAINTS_H
#define TASSEL_SPRING_CONSTRAINTS_H

#include "../../collision/contact.h"
#include "rows.h"

/* 1 + cos(160 degrees): past this, the shortest arc would spin the bone. */
#define SPRING_FLIP 0.0603074f
#define SPRING_TWISTED 1e-3f
#define SPRING_LEAST_TILT 3e-3f /* radians */

/* One joint meeting colliders. */
typedef struct spring_tail {
    vvec3 head;
    vvec3 aim; /* from the head toward the tail, of any length; unmirrored, like the state */
    vf aim_length;
    vf length; /* the bone's; negative if mirrored */
    vf radius;
} spring_tail;

INLINE vvec3 spring_tail_position(const spring_tail *t) {
    return v3_add_scaled(t->head, t->aim, t->length / t->aim_length);
}

/* A push straight back along a bone is undone when its length is restored, so such a bone is tipped a little. */
RARE void spring_tip_over(vmask head_on, const vvec3 *normal, const vf *length, vvec3 *pushed) {
    vvec3 aside = v3_sub(*pushed, v3_scale(*normal, v3_dot(*pushed, *normal)));
    vf missing = v_abs(*length) * SPRING_LEAST_TILT - v3_length(aside);
    vvec3 way = v3_unit_or(aside, v3_scale(v3_unit(v3_perpendicular(*normal)), v_sign(*length)));
    *pushed = v3_select(head_on & v_lt(v_splat(0), missing), v3_add_scaled(*pushed, way, missing), *pushed);
}

INLINE void spring_push(spring_tail *t, vvec3 *position, vmask hit, vvec3 normal, vf gap) {
    vvec3 pushed = v3_sub(v3_sub(*position, v3_scale(normal, gap)), t->head);
    vmask head_on = hit & v_lt(v3_dot(normal, t->aim) * v_sign(t->length), t->aim_length * -0.99999f);
    if (UNLIKELY(mask_lanes(head_on))) {
        vvec3 copies[2] = {normal, pushed};
        vf length = t->length;
        spring_tip_over(head_on, &copies[0], &length, &copies[1]);
        pushed = copies[1];
    }
    t->aim = v3_select(hit, v3_scale(pushed, v_sign(t->length)), t->aim);
    t->aim_length = v3_length(t->aim);
    *position = spring_tail_position(t);
}

/* The first collider that each lane's tail is in, among those after the last one it met. */
typedef struct spring_hit {
    vvec3 away; /* a solid sphere or plain capsule: from its axis to the tail. Otherwise the unit normal */
    vf radius;  /* the former's radius; for the others, minus the clearance */
    vf order;   /* which collider: its index, plus a quarter unless it is one of the former */
    lane_set lanes;
} spring_hit;

INLINE spring_hit spring_next_hit(const spring_tail *t, vvec3 position, const lane_collider *colliders, int count,
                                  lane_set lanes, vf after) {
    spring_hit hit = {v3_zero(), v_splat(0), v_splat(0), 0};
    for (int i = count - 1; i >= 0; i--) {
        const lane_collider *c = &colliders[i];
        if (!(c->lanes & lanes))
            continue;
        vf radius = c->radius, order = v_splat((float)i), clear = radius + t->radius;
        vvec3 away = v3_sub(position, c->at.point);
        if (!c->spheres)
            away = v3_sub(away, v3_scale(c->at.extent, v_clamp(v3_dot(away, c->per_length), v_splat(0), v_splat(1))));
        vmask in = v_lt(v3_dot(away, away), clear * clear);
        if (UNLIKELY(c->inside | c->planes | c->boxes | c->tapered)) {
            vmask other = lanes_mask(c->inside | c->planes | c->boxes | c->tapered);
            vvec3 normal;
            vf clearance = collider_clearance(c, &c->at, position, t->aim, &normal);
            in = (in & ~other) | (other & v_lt(clearance, t->radius));
            away = v3_select(other, normal, away);
            radius = v_select(other, -clearance, radius);
            order = v_select(other, order + 0.25f, order);
        }
        in &= v_lt(after, v_splat((float)i));
        lane_set hitting = mask_lanes(in) & c->lanes & lanes;
        if (!hitting)
            continue;
        in = lanes_mask(hitting);
        hit = (spring_hit){v3_select(in, away, hit.away), v_select(in, radius, hit.radius),
                           v_select(in, order, hit.order), hit.lanes | hitting};
    }
    return hit;
}

/* Colliders act in order, but lanes meet different ones. So each round finds every lane's next hit, which
 * pipelines well, and resolves them all at once, which is the slow part. */
INLINE void spring_collide(spring_tail *t, const lane_collider *colliders, int count, lane_set lanes) {
    vvec3 position = spring_tail_position(t);
    for (vf after = v_splat(-1);;) {
        spring_hit hit = spring_next_hit(t, position, colliders, count, lanes, after);
        if (!hit.lanes)
            return;
        vmask round = v_eq(hit.order, v_round(hit.order));
        vf distance = v3_length(hit.away);
        vvec3 normal = v3_scale(hit.away, 1.0f / distance);
        vmask centred = round & v_le(distance, hit.radius * 1e-5f + 1e-12f);
        if (UNLIKELY(mask_lanes(centred) & hit.lanes))
            normal = v3_select(centred, v3_perpendicular(t->aim), normal);
        spring_push(t, &position, lanes_mask(hit.lanes), normal,
                    v_select(round, distance, v_splat(0)) - hit.radius - t->radius);
        after = hit.order;
        lanes = hit.lanes;
    }
}

RARE void spring_collide_host(const batch *b, const pass *p, spring_tail *t, lane_set lanes) {
    vvec3 position = spring_tail_position(t);
    vf range = t->radius + v_abs(t->length);
    lane_plane planes[TASSEL_MAX_CONTACT_PLANES];
    int count = find_host_planes(b, p, lanes, &position, &t->radius, &range, planes);
    for (const lane_plane *plane = planes; plane < planes + count; plane++) {
        vf gap = v3_dot(plane->normal, position) - plane->offset - t->radius;
        spring_push(t, &position, v_lt(gap, v_splat(0)) & lanes_mask(plane->lanes), plane->normal, gap);
    }
}

/* VRMC_springBone_limit, with no trigonometry. A hinge is a spherical limit with no yaw. */
RARE void spring_limit(const vf *extra, const vquat *unturned, vvec3 *aim) {
    vquat space = q_mul(*unturned, q_load(extra + SPRING_LIMIT_TURN));
    vvec3 free = q_unrotate(space, v3_unit(*aim));
    vf sine = extra[SPRING_LIMIT_SIN], cosine = extra[SPRING_LIMIT_COS], zero = v_splat(0), tiny = v_splat(1e-12f);

    vf around = free.x * free.x + free.z * free.z;
    vmask on_axis = v_lt(around, tiny);
    vf to_rim = sine / v_sqrt(v_max(around, tiny));
    vvec3 rim = {v_select(on_axis, zero, free.x * to_rim), cosine, v_select(on_axis, sine, free.z * to_rim)};
    vvec3 cone = v3_select(v_lt(free.y, cosine), rim, free);

    vf yaw = v_clamp(free.x, -extra[SPRING_LIMIT_YAW_SIN], extra[SPRING_LIMIT_YAW_SIN]);
    vf planar = free.y * free.y + free.z * free.z, to_unit = 1.0f / v_sqrt(v_max(planar, tiny));
    vf y = v_select(v_lt(planar, tiny), v_splat(1), free.y * to_unit), z = free.z * to_unit;
    vmask past = v_lt(y, cosine);
    vf rest = v_sqrt(v_max(1.0f - yaw * yaw, zero));
    vvec3 spherical = {yaw, v_select(past, cosine, y) * rest, v_select(past, v_negate_if_negative(sine, z), z) * rest};

    vf type = extra[SPRING_LIMIT_TYPE];
    vvec3 limited = q_rotate(space, v3_select(v_eq(type, v_splat(TASSEL_LIMIT_CONE)), cone, spherical));
    *aim = v3_select(v_eq(type, zero), *aim, limited);
}

/* On copies, so that the usual path stays in registers. */
INLINE vvec3 spring_limited(const vf *extra, vquat unturned, vvec3 aim) {
    spring_limit(extra, &unturned, &aim);
    return aim;
}

/* The deflection where the plain shortest arc will not do. Far from rest the bone turns on from where it
 * was, twist and all; nearer, that twist is eased out. Also flips `older` if the result changed sign. */
RARE void spring_turn_on(const vvec3 *axis, const vvec3 *direction, vquat *older, vquat *newer) {
    vquat carried = q_unit(q_mul(q_arc(v3_unit(q_rotate(*older, *axis)), *direction), *older));
    vquat shortest = q_arc(*axis, *direction);
    vf nearness = 1.0f + v3_dot(*axis, *direction) - SPRING_FLIP;
    vquat eased = q_nlerp(carried, shortest, v_clamp(nearness * 0.1f, v_splat(0), v_splat(0.05f)));
    vf sign = v_sign(eased.w);
    *newer = q_scale(eased, sign);
    *older = q_scale(*older, sign);
}

#endif
