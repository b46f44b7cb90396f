/* The steps of one call: position-based dynamics, in steps small enough to need one pass each. */
#ifndef TASSEL_CLOTH_STEP_H
#define TASSEL_CLOTH_STEP_H

#include "collide.h"
#include "links.h"

/* Air drags along the surface by this share of what it does across it. */
#define SKIN_DRAG 0.25f
#define FLUTTER_STRENGTH 0.8f
#define WAVES_ALONG 1.2f
/* Moving only the lower end of a bone makes each node seem far heavier than the one below. Handing most of that move
 * back up as a change of velocity hides it (Mueller, Kim and Chentanez, 2012). */
#define HANDED_UP 0.8f
/* The share of a fold that one step undoes. All of it at once makes cloth that is bent over a thigh flutter. */
#define UNFOLDING 0.5f

RARE void turn_with_center(const vsheet *s) {
    for (int row = 0; row < s->rows; row++)
        for (int line = LINE_POSITION; line < LINE_OFFSET; line += 3)
            for (int k = 0; k < s->chunks; k++)
                put3(s, state_line(s, row, line), k,
                     q_rotate(q_splat(s->call->center_turn), get3(s, state_line(s, row, line), k)));
}

/* Moves every position to the new base, and finds where the shape is going. */
INLINE void aim_shape(const vsheet *s, const batch *b, float seconds) {
    const cloth_call *call = s->call;
    vvec3 travel = v3_splat(call->travel);
    for (int k = 0; k < s->chunks; k++) {
        vframe anchor = frames_at(call->anchors + (ptrdiff_t)k * WIDTH, v_splat(call->lag));
        vmask column = has_node(s, 0, k);
        anchor.position = v3_sub(anchor.position, v3_splat(call->base));
        put3(s, state_line(s, 0, LINE_ANCHOR_TURN), k, v3_only(column, q_axis(anchor.rotation)));
        state_line(s, 0, LINE_ANCHOR_TURN + 3)[k] = v_select(column, anchor.rotation.w, v_splat(0));
        state_line(s, 0, LINE_ANCHOR_SCALE)[k] = v_select(column, anchor.scale, v_splat(0));
        for (int row = 0; row < s->rows; row++) {
            vmask present = has_node(s, row, k);
            vvec3 offset = get3(s, state_line(s, row, LINE_OFFSET), k);
            if (b->flags[LANES_ANIMATED])
                offset = v3_lerp(offset, get3(s, state_line(s, row, LINE_EARLIER_OFFSET), k), v_splat(call->lag));
            vvec3 shape = v3_add(anchor.position, q_rotate(anchor.rotation, v3_scale(offset, anchor.scale)));
            vf *shapes = state_line(s, row, LINE_SHAPE), *velocities = state_line(s, row, LINE_SHAPE_VELOCITY);
            vf *drifts = state_line(s, row, LINE_DRIFT), *nodes = state_line(s, row, LINE_POSITION);
            vvec3 velocity = v3_scale(v3_add(v3_sub(shape, get3(s, shapes, k)), travel), v_splat(1 / seconds));
            vvec3 drift = v3_add(get3(s, drifts, k), v3_sub(get3(s, velocities, k), velocity));
            put3(s, drifts, k, v3_only(present, row ? drift : v3_zero()));
            put3(s, velocities, k, v3_only(present, velocity));
            put3(s, shapes, k, v3_only(present, shape));
            put3(s, nodes, k, v3_only(present, v3_sub(get3(s, nodes, k), travel)));
        }
    }
}

/* What stays the same for a row through all of the call's steps. */
INLINE void prepare_row(const vsheet *s, int row, float h) {
    const cloth_call *call = s->call;
    const vf *shapes = state_line(s, row, LINE_SHAPE), *nodes = state_line(s, row, LINE_POSITION);
    vec3 pull = vec3_add(get_vec3((cell){(float *)s->header + CLOTH_GRAVITY, 1}), call->wind);
    vf *normals = work_line(s, row, WORK_NORMAL);
    find_across(s, row, nodes, normals);
    for (int k = 0; k < s->chunks; k++) {
        vvec3 shape = get3(s, shapes, k);
        vf straight = 1.0f - state_line(s, row, LINE_OF(CLOTH_BENDING))[k];
        measure_links(s, row, k);
        work_line(s, row, WORK_SPAN)[k] =
            square_between(shape, get3(s, state_line(s, row > 1 ? row - 2 : row, LINE_SHAPE), k)) *
            (straight * straight);
        /* Both are implicit, and so stable at any setting. */
        vf spring = state_line(s, row, LINE_OF(CLOTH_FIRMNESS))[k] * (6.2831853f * h);
        work_line(s, row, WORK_PULL)[k] = spring * spring * (1 / h);
        work_line(s, row, WORK_KEEP)[k] =
            1.0f / (1.0f + state_line(s, row, LINE_OF(CLOTH_DAMPING))[k] * h + spring * spring);

        vvec3 down = v3_sub(get3(s, nodes, k), get3(s, state_line(s, row - 1, LINE_POSITION), k));
        vvec3 normal = v3_unit(v3_cross(down, get3(s, normals, k)));
        vf weight = state_line(s, row, LINE_WEIGHT)[k];
        vf flutter = state_line(s, row, LINE_OF(CLOTH_AIR))[k] * (call->flutter_speed * FLUTTER_STRENGTH) *
                     v_sin(call->flutter_phase - weight * WAVES_ALONG);
        flutter =
            v_negate_if_negative(flutter, state_line(s, 0, LINE_ANCHOR_SCALE)[k]); /* a mirror turns normals round */
        vvec3 push = v3_add_scaled(v3_splat(pull), normal, flutter);
        if (call->has_pushes)
            push = v3_add(push, v3_only(has_node(s, row, k), get3(s, work_line(s, row, WORK_PUSH), k)));
        put3(s, normals, k, normal);
        put3(s, work_line(s, row, WORK_PUSH), k, push);
    }
}

/* `left` is the time from the step's start to the call's end. */
INLINE vvec3 next_drift(const vsheet *s, int row, int k, vvec3 node, vvec3 velocity, float left, float h) {
    vvec3 drift = get3(s, state_line(s, row, LINE_DRIFT), k), normal = get3(s, work_line(s, row, WORK_NORMAL), k);
    vvec3 breeze = v3_sub(v3_splat(s->call->wind), v3_add(drift, velocity));
    vvec3 drag = v3_add_scaled(v3_scale(breeze, v_splat(SKIN_DRAG)), normal, v3_dot(breeze, normal));
    vvec3 shape = v3_sub(get3(s, state_line(s, row, LINE_SHAPE), k), v3_scale(velocity, v_splat(left)));
    drift = v3_add_scaled(drift, drag, v_min(state_line(s, row, LINE_OF(CLOTH_AIR))[k] * h, v_splat(0.5f)));
    drift = v3_add_scaled(drift, get3(s, work_line(s, row, WORK_PUSH), k), v_splat(h));
    drift = v3_add_scaled(drift, v3_sub(shape, node), work_line(s, row, WORK_PULL)[k]);
    drift = v3_scale(drift, work_line(s, row, WORK_KEEP)[k]);
    float most = s->header[CLOTH_MAX_SPEED] * s->call->size;
    vf square = v3_dot(drift, drift);
    vmask fast = v_lt(v_splat(most * most), square);
    if (most > 0 && mask_lanes(fast))
        drift = v3_select(fast, v3_scale(drift, most / v_sqrt(square)), drift);
    return drift;
}

/* Moves each node of a row, keeps its chain from folding, and gives its bone its length. */
INLINE void advance_row(const vsheet *s, int row, float left, float h) {
    for (int k = 0; k < s->chunks; k++) {
        vmask present = has_node(s, row, k);
        vvec3 start = get3(s, state_line(s, row, LINE_POSITION), k);
        vvec3 velocity = get3(s, state_line(s, row, LINE_SHAPE_VELOCITY), k);
        vvec3 free =
            v3_add_scaled(start, v3_add(velocity, next_drift(s, row, k, start, velocity, left, h)), v_splat(h));
        vvec3 higher = get3(s, state_line(s, row > 1 ? row - 2 : 0, LINE_POSITION), k), span = v3_sub(free, higher);
        vf least = work_line(s, row, WORK_SPAN)[k], square = v3_dot(span, span) + TINY_SQUARE;
        vmask folded = present & v_lt(square, least);
        if (mask_lanes(folded))
            free = v3_select(folded, v3_add_scaled(free, span, (v_sqrt(least / square) - 1.0f) * UNFOLDING), free);
        vvec3 node = at_bone_length(s, row, k, get3(s, state_line(s, row - 1, LINE_POSITION), k), free);
        put3(s, state_line(s, row, LINE_POSITION), k, node);
        put3(s, work_line(s, row, WORK_START), k, start);
        put3(s, state_line(s, row, LINE_DRIFT), k, v3_only(present, v3_sub(node, free))); /* until the step ends */
    }
}

INLINE void move_top(const vsheet *s, float left) {
    for (int k = 0; k < s->chunks; k++)
        put3(s, state_line(s, 0, LINE_POSITION), k,
             v3_sub(get3(s, state_line(s, 0, LINE_SHAPE), k),
                    v3_scale(get3(s, state_line(s, 0, LINE_SHAPE_VELOCITY), k), v_splat(left))));
}

/* Takes back part of the step, but for the shape's own move. */
RARE void restrain(const vsheet *s, float h) {
    for (int row = 1; row < s->rows; row++) {
        for (int k = 0; k < s->chunks; k++) {
            vf *nodes = state_line(s, row, LINE_POSITION), *corrections = state_line(s, row, LINE_DRIFT);
            vvec3 carried = v3_add_scaled(get3(s, work_line(s, row, WORK_START), k),
                                          get3(s, state_line(s, row, LINE_SHAPE_VELOCITY), k), v_splat(h));
            put3(s, nodes, k, v3_lerp(carried, get3(s, nodes, k), v_splat(s->call->freedom)));
            put3(s, corrections, k, v3_scale(get3(s, corrections, k), v_splat(s->call->freedom)));
        }
    }
}

/* Turns the step's moves into drifts. Returns the square of the longest, which is not finite if any is not. */
INLINE vf finish_columns(const vsheet *s, int k, float h) {
    vvec3 below = v3_zero();
    vf longest = v_splat(0), check = longest;
    for (int row = s->rows - 1; row > 0; row--) {
        vmask present = has_node(s, row, k);
        vf *drifts = state_line(s, row, LINE_DRIFT);
        vvec3 move = v3_sub(get3(s, state_line(s, row, LINE_POSITION), k), get3(s, work_line(s, row, WORK_START), k));
        vvec3 velocity = v3_scale(v3_sub(move, v3_scale(below, v_splat(HANDED_UP))), v_splat(1 / h));
        below = get3(s, drifts, k);
        put3(s, drifts, k, v3_only(present, v3_sub(velocity, get3(s, state_line(s, row, LINE_SHAPE_VELOCITY), k))));
        longest = v_max(longest, v3_dot(move, move));
        check = check + v3_dot(move, move);
    }
    return longest + check * 0.0f;
}

RARE void cloth_step(batch *b, pass *p) {
    const vsheet sheet = sheet_of(b, p), *s = &sheet;
    cloth_call *call = p->scratch;
    float h = p->h, count = (float)p->step_count, longest = 0;
    if (call->centered)
        turn_with_center(s);
    aim_shape(s, b, h * count);
    if (call->pins.count)
        tassel_cloth_hold_pins(b, call, p->from, true);
    for (int row = 1; row < s->rows; row++)
        prepare_row(s, row, h);
    for (int left = p->step_count; left > 0; left--) {
        read_some_ahead(p->ahead, 64 * CACHE_LINE);
        move_top(s, h * (float)(left - 1));
        move_capsules(call, (float)(left - 1) / count);
        for (int row = 1; row < s->rows; row++) {
            advance_row(s, row, h * (float)left, h);
            if (limit_widths(s, state_line(s, row, LINE_POSITION), row, 0))
                limit_widths(s, state_line(s, row, LINE_POSITION), row, 1);
            if (call->collider_count || call->has_planes) /* last, so that it wins */
                collide_row(s, row, (float)(left - 1) / count, 1 / count);
        }
        if (call->pins.count)
            tassel_cloth_hold_pins(b, call, p->to - (p->to - p->from) * (float)(left - 1) / count, false);
        if (call->freedom < 1)
            restrain(s, h);
        for (int k = 0; k < s->chunks; k++) {
            vf squares = finish_columns(s, k, h);
            for (lane_set i = 0; left == 1 && i < WIDTH; i++)
                longest = v_lane(&squares, i) <= longest || isnan(longest) ? longest : v_lane(&squares, i);
        }
    }
    call->fastest_square = longest / (h * h);
}

#endif
