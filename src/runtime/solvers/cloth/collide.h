/* Contact within one step. Each node has a patch: the edge up to its parent, the edge across to the next column, and
 * the diagonal between their far ends. Capsules push those edges, so that a leg cannot pass between two chains. */
#ifndef TASSEL_CLOTH_COLLIDE_H
#define TASSEL_CLOTH_COLLIDE_H

#include "sheet.h"

typedef struct vpatch {
    vvec3 node, above, beside;
    vvec3 carried; /* how far the surface that it last touched moved in this step */
    vf thickness;
    vmask present, linked;
    float part; /* the step's share of the call */
} vpatch;

/* `lag` is the share of the call that is still to come. */
INLINE void move_capsules(const cloth_call *call, float lag) {
    for (cloth_collider *c = call->colliders; c < call->colliders + call->collider_count; c++) {
        c->point = vec3_sub(c->to.point, vec3_scale(vec3_sub(c->to.point, c->from.point), lag));
        c->axis = vec3_sub(c->to.extent, vec3_scale(vec3_sub(c->to.extent, c->from.extent), lag));
        c->axis_inverse = 1 / (vec3_dot(c->axis, c->axis) + TINY_SQUARE);
    }
}

INLINE vvec3 from_capsule(const cloth_collider *c, vvec3 point) {
    vvec3 offset = v3_sub(point, v3_splat(c->point)), axis = v3_splat(c->axis);
    return v3_sub(offset, v3_scale(axis, v_saturate(v3_dot(offset, axis) * c->axis_inverse)));
}

/* Pushes the edge's nearest point clear, and shares that between its ends. Nothing can move a fixed start, so the edge
 * need keep no clearer there than the start is. */
BULKY void push_edge(const cloth_collider *c, vpatch *patch, vmask lanes, vvec3 *start, vvec3 *end,
                     bool start_is_fixed) {
    vvec3 offset = v3_sub(*start, v3_splat(c->point)), axis = v3_splat(c->axis), edge = v3_sub(*end, *start);
    vf square = v3_dot(edge, edge) + TINY_SQUARE, both = v3_dot(edge, axis), on_edge = v3_dot(edge, offset);
    vf slant = both * c->axis_inverse, on_axis = v3_dot(axis, offset);
    vf along = v_saturate((slant * on_axis - on_edge) / v_max(square - both * slant, square * 1e-6f));
    vf across = v_saturate((on_axis + both * along) * c->axis_inverse);
    along = v_saturate((both * across - on_edge) / square);
    vvec3 away = v3_sub(v3_add_scaled(offset, edge, along), v3_scale(axis, across));
    vf clear = c->to.radius + c->taper * across + patch->thickness, apart = v3_dot(away, away);
    lanes &= v_lt(apart, clear * clear);
    if (!mask_lanes(lanes))
        return;
    vf distance = v_sqrt(apart + TINY_SQUARE), back = 1.0f - along;
    if (start_is_fixed) {
        clear = clear - back * v_max(clear - v3_length(from_capsule(c, *start)), v_splat(0));
        lanes &= v_lt(distance, clear);
    }
    vmask centred = lanes & v_lt(distance, clear * 1e-5f);
    if (UNLIKELY(mask_lanes(centred)))
        away = v3_select(centred, v3_scale(v3_perpendicular(edge), distance), away);
    /* The floor keeps a touch next to a fixed start from levering the end out of all proportion. */
    vf softness = along * along + back * back;
    if (start_is_fixed)
        softness = v_max(along * along, v_splat(0.1f));
    vvec3 push = v3_scale(away, v_min(clear - distance, v_splat(c->longest_push)) / (distance * softness));
    *end = v3_select(lanes, v3_add_scaled(*end, push, along), *end);
    if (!start_is_fixed)
        *start = v3_select(lanes, v3_add_scaled(*start, push, back), *start);
    vvec3 shift = v3_splat(vec3_scale(vec3_sub(c->to.point, c->from.point), patch->part));
    vvec3 stretch = v3_splat(vec3_scale(vec3_sub(c->to.extent, c->from.extent), patch->part));
    patch->carried = v3_select(lanes, v3_add_scaled(shift, stretch, across), patch->carried);
}

/* Skips each capsule that the way from it to the patch's middle parts from the patch in every lane. If it stops at a
 * capsule, `near` has the lanes that may touch that one. */
INLINE const cloth_collider *skip_far(const cloth_collider *c, const cloth_collider *end, const vpatch *patch,
                                      vmask *near) {
    vvec3 middle = v3_scale(v3_add(v3_add(patch->node, patch->above), patch->beside), v_splat(1.0f / 3));
    vvec3 to_node = v3_sub(patch->node, middle), to_above = v3_sub(patch->above, middle);
    for (; c < end && c->to.kind == KIND_ROUND; c++) {
        vvec3 away = from_capsule(c, middle);
        vf node = v3_dot(to_node, away), above = v3_dot(to_above, away), square = v3_dot(away, away);
        vf gap = v_max(v_min(square + v_min(node, above), square - (node + above)), v_splat(0));
        vf clear = (c->to.radius + max_float(c->taper, 0)) + patch->thickness;
        *near = patch->present & v_le(gap * gap, clear * clear * ROUNDING_MARGIN * square);
        if (mask_lanes(*near))
            break;
    }
    return c;
}

INLINE void collide_with_capsule(const cloth_collider *c, vpatch *patch, vmask near, bool top) {
    push_edge(c, patch, near & patch->linked, &patch->above, &patch->beside, top);
    push_edge(c, patch, near & patch->linked, &patch->node, &patch->beside, false);
    push_edge(c, patch, near, &patch->above, &patch->node, top);
}

/* Planes, boxes and the insides of shapes meet nodes alone. */
RARE void collide_with_other(const cloth_collider *c, vpatch *patch, float lag) {
    lane_collider kinds = {.radius = v_splat(c->to.radius), .taper = v_splat(c->taper), .lanes = ALL_LANES};
    sort_kinds(&kinds, v_splat(c->to.kind));
    kinds.tapered = c->taper != 0 ? ALL_LANES : 0;
    vshape to = {v3_splat(c->to.point), v3_splat(c->to.extent), q_splat(c->to.rotation)};
    vshape from = {v3_splat(c->from.point), v3_splat(c->from.extent), q_splat(c->from.rotation)};
    blend_shapes(&kinds, &to, &from, v_splat(lag), &kinds.at);
    vvec3 normal;
    vf thickness = patch->thickness;
    if (kinds.inside)
        thickness = v_min(thickness, kinds.radius);
    vf depth =
        thickness - collider_clearance(&kinds, &kinds.at, patch->node, v3_sub(patch->node, patch->above), &normal);
    vmask hit = patch->present & v_lt(v_splat(0), depth);
    patch->node = v3_select(hit, v3_add_scaled(patch->node, normal, depth), patch->node);
    patch->carried = v3_select(hit, v3_scale(v3_sub(to.point, from.point), v_splat(patch->part)), patch->carried);
}

RARE void collide_with_host_planes(const vsheet *s, int row, int chunk, vpatch *patch) {
    for (int k = 0; k < TASSEL_MAX_CONTACT_PLANES; k++) {
        vquat plane = get4(s, work_line(s, row, WORK_PLANES + 4 * k), chunk);
        vf depth = patch->thickness + plane.w - v3_dot(q_axis(plane), patch->node);
        vmask hit = patch->present & v_lt(v_splat(0), depth);
        patch->node = v3_select(hit, v3_add_scaled(patch->node, q_axis(plane), depth), patch->node);
    }
}

/* Takes back as much of the node's slide as the push that it got allows. */
INLINE vvec3 with_friction(vvec3 push, vvec3 slide, vf friction) {
    vf square = v3_dot(push, push) + TINY_SQUARE;
    slide = v3_sub(slide, v3_scale(push, v3_dot(slide, push) / square));
    vf held = v_min(friction * v_sqrt(square / (v3_dot(slide, slide) + TINY_SQUARE)), v_splat(1));
    return v3_sub(push, v3_scale(slide, held));
}

/* Two patches that push a node the same way have mostly found the same depth, so their pushes must not add up. */
INLINE vvec3 merge_pushes(vvec3 a, vvec3 b) {
    vf apart = v3_dot(a, a) + v3_dot(b, b) + TINY_SQUARE;
    return v3_scale(v3_add(a, b), apart / (apart + 2.0f * v_max(v3_dot(a, b), v_splat(0))));
}

INLINE void collide_row(const vsheet *s, int row, float lag, float part) {
    vf *nodes = state_line(s, row, LINE_POSITION), *above = state_line(s, row - 1, LINE_POSITION);
    vf *own = work_line(s, row, WORK_OWN), *handed = work_line(s, row, WORK_HANDED);
    for (int k = 0; k < s->chunks; k++) {
        vmask linked = has_link(s, row, k);
        vvec3 node = get3(s, nodes, k), beside = v3_select(linked, next3(s, nodes, k), node);
        vpatch patch = {node,
                        get3(s, above, k),
                        beside,
                        v3_zero(),
                        state_line(s, row, LINE_OF(CLOTH_THICKNESS))[k] * s->call->size,
                        has_node(s, row, k),
                        linked,
                        part};
        const cloth_collider *c = s->call->colliders, *end = c + s->call->collider_count;
        for (vmask near = patch.present; (c = skip_far(c, end, &patch, &near)) < end; c++) {
            if (UNLIKELY(c->to.kind != KIND_ROUND))
                collide_with_other(c, &patch, lag);
            else
                collide_with_capsule(c, &patch, near, row == 1);
        }
        if (UNLIKELY(s->call->has_planes))
            collide_with_host_planes(s, row, k, &patch);
        vvec3 push = v3_sub(patch.node, node);
        if (s->header[CLOTH_FRICTION] > 0)
            push = with_friction(push, v3_sub(v3_sub(node, get3(s, work_line(s, row, WORK_START), k)), patch.carried),
                                 state_line(s, row, LINE_OF(CLOTH_FRICTION))[k]);
        put3(s, above, k, patch.above);
        put3(s, own, k, push);
        put3(s, handed, k, v3_sub(patch.beside, beside));
    }
    for (int k = 0; k < s->chunks; k++)
        put3(s, nodes, k,
             v3_only(has_node(s, row, k),
                     v3_add(get3(s, nodes, k), merge_pushes(get3(s, own, k), previous3(s, handed, k)))));
}

#endif
