/* The nearest points between a collider and a node or a bone. */
#ifndef TASSEL_COLLISION_OBSTACLE_H
#define TASSEL_COLLISION_OBSTACLE_H

#include "contact.h"

/* A collider at one moment, relative to whatever point its user chose. */
typedef struct vobstacle {
    const vshape *shape;
    vvec3 axis;      /* a capsule's; zero for the other kinds */
    vf axis_inverse; /* 1 / its squared length */
    vf outer_radius; /* about `axis`, of a solid one */
    vf depth;        /* as for in_plane */
    const lane_collider *collider;
    lane_set solid, hollow; /* A bone can cut through a solid one while both its ends are clear. */
} vobstacle;

/* The way out, for the point that is `along` a bone from its parent (0) to its node (1). */
typedef struct vtouch {
    vvec3 normal;
    vf clearance, along;
} vtouch;

INLINE vvec3 axis_of(const lane_collider *c, const vshape *shape) {
    vvec3 axis = shape->extent;
    return UNLIKELY(c->boxes) ? v3_select(lanes_mask(c->boxes), v3_zero(), axis) : axis;
}

BULKY vf axis_inverse_of(const lane_collider *c, const vshape *shape) {
    vvec3 axis = axis_of(c, shape);
    if (c->lanes == c->planes)
        return v_splat(0);
    return 1.0f / (v3_dot(axis, axis) + TINY_SQUARE);
}

BULKY void prepare_obstacle(vobstacle *o, const lane_collider *c, const vshape *shape, vf axis_inverse, lane_set lanes,
                            vf depth) {
    o->shape = shape;
    o->collider = c;
    o->depth = depth;
    o->hollow = lanes & (c->planes | c->inside);
    o->solid = lanes & c->lanes & ~o->hollow;
    v3_assign(&o->axis, axis_of(c, shape));
    o->axis_inverse = axis_inverse;
    o->outer_radius = widest_radius(c);
    if (UNLIKELY(c->boxes))
        o->outer_radius = v_select(lanes_mask(c->boxes), v3_length(shape->extent), o->outer_radius);
}

INLINE vf along_axis(const vobstacle *o, vvec3 offset) {
    return v_saturate(v3_dot(offset, o->axis) * o->axis_inverse);
}

INLINE vvec3 away_from_axis(const vobstacle *o, vvec3 point) {
    vvec3 offset = v3_sub(point, o->shape->point);
    return v3_sub(offset, v3_scale(o->axis, along_axis(o, offset)));
}

/* The lanes in which a bone may come within a reach of a solid obstacle's axis. From the bone's middle to an end, the
 * squared distance stays above a parabola, and is that parabola unless the bone runs lengthwise past a capsule's end.
 */
INLINE lane_set solid_near(const vobstacle *o, vvec3 middle, vvec3 half_bone, vf reach_square) {
    vf lengthwise = v3_dot(half_bone, o->axis);
    vf curve = v_max(v3_dot(half_bone, half_bone) - lengthwise * lengthwise * o->axis_inverse, v_splat(TINY_SQUARE));
    vvec3 away = away_from_axis(o, middle);
    vf slope = v_abs(v3_dot(away, half_bone)), lowest = v_min(slope * (1.0f / curve), v_splat(1));
    vf dip = lowest * ((slope + slope) - lowest * curve);
    return o->solid & mask_lanes(v_le(v3_dot(away, away) - reach_square * ROUNDING_MARGIN, dip));
}

BULKY vtouch touch_hollow(const vobstacle *o, vvec3 point) {
    const lane_collider *c = o->collider;
    vtouch touch = {o->shape->extent, v3_dot(v3_sub(point, o->shape->point), o->shape->extent), v_splat(1)};
    if (c->inside) {
        vvec3 away = away_from_axis(o, point);
        vf radius = c->radius;
        follow_taper(c, o->shape, point, &away, &radius);
        vf distance = v3_length(away);
        touch.normal = v3_select(lanes_mask(c->inside), v3_scale(away, -1.0f / distance), touch.normal);
        touch.clearance = v_select(lanes_mask(c->inside), radius - distance, touch.clearance);
    }
    return touch;
}

/* How deep a node is in a hollow obstacle's wall. One too big to fit is held at the middle. */
BULKY vf hollow_depth(const vobstacle *o, const vtouch *touch, vf radius) {
    if (o->collider->inside)
        radius = v_select(lanes_mask(o->collider->inside), v_min(radius, o->outer_radius), radius);
    return radius - touch->clearance;
}

/* On a capsule's very axis, the way out is at right angles to both it and the bone. */
RARE void leave_axis(const vobstacle *o, const vvec3 *bone, lane_set lanes, vtouch *touch) {
    vvec3 across = v3_unit_or(in_plane(v3_cross(*bone, o->axis), o->depth), v3_perpendicular(*bone));
    touch->normal = v3_select(lanes_mask(lanes), across, touch->normal);
}

RARE void touch_box(const vobstacle *o, const vvec3 *point, vtouch *touch) {
    vmask box = lanes_mask(o->collider->boxes);
    vvec3 normal;
    touch->clearance = v_select(box, box_clearance(o->shape, *point, &normal), touch->clearance);
    touch->normal = v3_select(box, in_plane(normal, o->depth), touch->normal);
}

BULKY vtouch touch_solid(const vobstacle *o, lane_set lanes, vvec3 point, vvec3 bone, vf along) {
    vvec3 away = away_from_axis(o, point);
    vf radius = o->collider->radius;
    follow_taper(o->collider, o->shape, point, &away, &radius);
    vf distance = v3_length(away);
    vtouch touch = {v3_scale(away, 1.0f / distance), distance - radius, along};
    lane_set centred = lanes & lanes_above(v_splat(1e-6f), distance);
    if (UNLIKELY(centred | (lanes & o->collider->boxes))) {
        vtouch rare = touch; /* copies, so that the usual path stays in registers */
        vvec3 given[2] = {point, bone};
        if (centred)
            leave_axis(o, &given[1], centred, &rare);
        if (lanes & o->collider->boxes)
            touch_box(o, &given[0], &rare);
        touch = rare;
    }
    return touch;
}

/* Half the slope of the squared distance to a box, going along `bone`. */
INLINE vf box_slope(vvec3 point, vvec3 bone, vvec3 half) {
    vvec3 nearest = {v_clamp(point.x, -half.x, half.x), v_clamp(point.y, -half.y, half.y),
                     v_clamp(point.z, -half.z, half.z)};
    return v3_dot(bone, v3_sub(point, nearest));
}

/* That slope rises, and is straight between the places where the bone crosses a face's plane, so six
 * probes bracket its zero exactly. A bone that passes through gives the middle of the part inside. */
RARE vf nearest_to_box(const vshape *box, const vvec3 *from, const vvec3 *to) {
    vvec3 start = q_unrotate(box->rotation, v3_sub(*from, box->point)), half = box->extent;
    vvec3 bone = q_unrotate(box->rotation, v3_sub(*to, *from));
    vf zero = v_splat(0), low = zero, high = v_splat(1), enter = low, leave = high;
    vf low_slope = box_slope(start, bone, half), high_slope = box_slope(v3_add(start, bone), bone, half);
    vmask at_start = v_le(zero, low_slope), at_end = v_le(high_slope, zero);
    const vf starts[3] = {start.x, start.y, start.z}, steps[3] = {bone.x, bone.y, bone.z};
    const vf halves[3] = {half.x, half.y, half.z};
    for (int axis = 0; axis < 3; axis++) {
        vf inverse = 1.0f / v_select(v_lt(v_abs(steps[axis]), v_splat(1e-12f)), v_splat(1e-12f), steps[axis]);
        vf crossings[2] = {(-halves[axis] - starts[axis]) * inverse, (halves[axis] - starts[axis]) * inverse};
        enter = v_max(enter, v_min(crossings[0], crossings[1]));
        leave = v_min(leave, v_max(crossings[0], crossings[1]));
        for (int side = 0; side < 2; side++) {
            vf along = v_clamp(crossings[side], low, high);
            vf slope = box_slope(v3_add_scaled(start, bone, along), bone, half);
            vmask falling = v_lt(slope, zero);
            low = v_select(falling, along, low);
            low_slope = v_select(falling, slope, low_slope);
            high = v_select(falling, high, along);
            high_slope = v_select(falling, high_slope, slope);
        }
    }
    vf between = v_saturate(low + (high - low) * low_slope / (low_slope - high_slope - TINY_SQUARE));
    between = v_select(v_lt(enter, leave), (enter + leave) * 0.5f, between);
    return v_select(at_start, zero, v_select(at_end, v_splat(1), between));
}

/* Seen along the bone, the bone is a point. */
RARE vf nearest_to_taper(const vobstacle *o, const vvec3 *from, const vvec3 *to) {
    vvec3 start = v3_sub(*from, o->shape->point), bone = v3_sub(*to, *from);
    vf inverse = 1.0f / (v3_dot(bone, bone) + TINY_SQUARE);
    vf start_along = v3_dot(start, bone) * inverse, axis_along = v3_dot(o->axis, bone) * inverse;
    vf across = along_taper(v3_sub(start, v3_scale(bone, start_along)), v3_sub(o->axis, v3_scale(bone, axis_along)),
                            o->collider->taper);
    return v_saturate(axis_along * across - start_along);
}

INLINE vf nearest_along_bone(const vobstacle *o, lane_set lanes, vvec3 from, vvec3 to) {
    vvec3 start = v3_sub(from, o->shape->point), bone = v3_sub(to, from);
    vf square = v3_dot(bone, bone) + TINY_SQUARE, both = v3_dot(bone, o->axis), on_bone = v3_dot(bone, start);
    vf slant = both * o->axis_inverse, on_axis = v3_dot(o->axis, start);
    vf skew = v_max(square - both * slant, square * 1e-6f); /* a parallel bone may answer with any point */
    vf along = v_saturate((slant * on_axis - on_bone) / skew);
    vf across = v_saturate((on_axis + both * along) * o->axis_inverse);
    along = v_saturate((both * across - on_bone) * (1.0f / square));
    if (UNLIKELY(lanes & (o->collider->boxes | o->collider->tapered))) {
        vvec3 ends[2] = {from, to};
        if (lanes & o->collider->boxes)
            along = v_select(lanes_mask(o->collider->boxes), nearest_to_box(o->shape, &ends[0], &ends[1]), along);
        if (lanes & o->collider->tapered)
            along = v_select(lanes_mask(o->collider->tapered), nearest_to_taper(o, &ends[0], &ends[1]), along);
    }
    return along;
}

BULKY vtouch touch_bone(const vobstacle *o, lane_set lanes, vvec3 from, vvec3 to) {
    vf along = nearest_along_bone(o, lanes, from, to);
    return touch_solid(o, lanes, v3_lerp(from, to, along), v3_sub(to, from), along);
}

INLINE lane_set between_ends(const vtouch *touch) {
    return lanes_above(touch->along, v_splat(0)) & lanes_above(v_splat(1), touch->along);
}

#endif
