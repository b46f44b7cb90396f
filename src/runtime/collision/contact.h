/* Colliders across lanes: finding those a strand can reach, and the distance to each. */
#ifndef TASSEL_COLLISION_CONTACT_H
#define TASSEL_COLLISION_CONTACT_H

#include "broad_phase.h"

/* On a squared reach, so that a quick test never rules out what the exact one would find. */
#define ROUNDING_MARGIN 1.001f

/* A placed_collider for each lane. */
typedef struct vshape {
    vvec3 point, extent;
    vquat rotation; /* set only if some lane has a box */
} vshape;

/* One collider for each lane in `lanes`; they need not be the same collider, nor of one kind. */
typedef struct lane_collider {
    vshape at;        /* at the later of the two moments asked for */
    vshape from;      /* at the earlier; set only by a swept search */
    vvec3 per_length; /* `at.extent` over its length squared */
    vf radius;        /* at a capsule's first end */
    vf taper;         /* how much wider its other end is; set only if some lane is `tapered` */
    union {           /* these three: for a solver to note */
        vf travel;
        vf axis_inverse;
    };
    uint16_t first_bone, end_bone;
    lane_set lanes, tapered;
    bool spheres;                   /* no lane's has any extent */
    lane_set inside, planes, boxes; /* within `lanes`; the rest are solid spheres and capsules */
} lane_collider;

typedef struct collider_search {
    lane_set lanes;
    lane_set planar; /* these see every collider flattened onto the XY plane through `center` */
    vvec3 center;    /* no node of the strand, radius included, gets further than `reach` from here */
    vf reach;
    float from, to; /* moments in the frame */
    bool swept;
} collider_search;

/* Of the balls along a tapered capsule's axis, 0 to 1, the one whose surface is nearest to a point at `offset` from its
 * first end. It lies toward the wider end, and is that end if one end's ball holds the other's. */
INLINE vf along_taper(vvec3 offset, vvec3 axis, vf taper) {
    vf square = v3_dot(axis, axis), along = v3_dot(offset, axis) / (square + TINY_SQUARE);
    vf aside = v3_length(v3_sub(offset, v3_scale(axis, along))), slant = square - taper * taper;
    vf lean = taper / v_sqrt(v_max(square * slant, v_splat(1e-36f)));
    return v_saturate(v_select(v_le(slant, v_splat(0)), v_sign(taper), along + aside * lean));
}

/* In the tapered lanes, replaces the way from the axis to `position`, and the radius there. */
RARE void apply_taper(const lane_collider *c, const vshape *s, const vvec3 *position, vvec3 *away, vf *radius) {
    vmask tapered = lanes_mask(c->tapered);
    vvec3 offset = v3_sub(*position, s->point);
    vf along = along_taper(offset, s->extent, c->taper);
    *away = v3_select(tapered, v3_sub(offset, v3_scale(s->extent, along)), *away);
    *radius = v_select(tapered, c->radius + c->taper * along, *radius);
}

/* The same, with copies, so that the usual path stays in registers. */
INLINE void follow_taper(const lane_collider *c, const vshape *s, vvec3 position, vvec3 *away, vf *radius) {
    if (UNLIKELY(c->tapered)) {
        vvec3 given[2] = {position, *away};
        vf there = *radius;
        apply_taper(c, s, &given[0], &given[1], &there);
        *away = given[1];
        *radius = there;
    }
}

INLINE vf widest_radius(const lane_collider *c) {
    if (UNLIKELY(c->tapered))
        return v_select(lanes_mask(c->tapered), c->radius + v_max(c->taper, v_splat(0)), c->radius);
    return c->radius;
}

/* From the nearest point of a capsule's axis to `position`. */
INLINE vvec3 offset_from_axis(const vshape *s, vvec3 position) {
    vvec3 offset = v3_sub(position, s->point);
    vf along = v3_dot(offset, s->extent) / (v3_dot(s->extent, s->extent) + TINY_SQUARE);
    return v3_sub(offset, v3_scale(s->extent, v_clamp(along, v_splat(0), v_splat(1))));
}

INLINE vf box_clearance(const vshape *s, vvec3 position, vvec3 *normal) {
    vvec3 local = q_unrotate(s->rotation, v3_sub(position, s->point));
    vvec3 past = v3_sub((vvec3){v_abs(local.x), v_abs(local.y), v_abs(local.z)}, s->extent);
    vf zero = v_splat(0), one = v_splat(1), deepest = v_max(past.x, v_max(past.y, past.z));
    vvec3 outside = {v_max(past.x, zero), v_max(past.y, zero), v_max(past.z, zero)};
    vf distance = v3_length(outside);
    /* From within, the way out is through the nearest face. */
    vmask within = v_le(deepest, v_splat(1e-12f)), by_x = v_eq(past.x, deepest), by_y = v_eq(past.y, deepest) & ~by_x;
    vvec3 face = {v_select(by_x, one, zero), v_select(by_y, one, zero), v_select(by_x | by_y, zero, one)};
    vvec3 out = v3_select(within, face, v3_scale(outside, 1.0f / distance));
    *normal = q_rotate(s->rotation, (vvec3){v_negate_if_negative(out.x, local.x), v_negate_if_negative(out.y, local.y),
                                            v_negate_if_negative(out.z, local.z)});
    return v_select(within, deepest, distance);
}

/* The distance from `position` to the surface, negative on the wrong side, and the unit way to the free
 * side. At a sphere's very centre that is at right angles to `bone`. */
BULKY vf collider_clearance(const lane_collider *c, const vshape *s, vvec3 position, vvec3 bone, vvec3 *normal) {
    vvec3 offset = offset_from_axis(s, position);
    vf radius = c->radius;
    follow_taper(c, s, position, &offset, &radius);
    vf distance = v3_length(offset), clearance = distance - radius;
    *normal = v3_scale(offset, 1.0f / distance);
    vmask centred = v_le(distance, radius * 1e-5f + 1e-12f);
    if (UNLIKELY(mask_lanes(centred) & c->lanes))
        *normal = v3_select(centred, v3_perpendicular(bone), *normal);
    if (c->inside) {
        vmask inside = lanes_mask(c->inside);
        clearance = v_select(inside, -clearance, clearance);
        *normal = v3_select(inside, v3_scale(*normal, v_splat(-1)), *normal);
    }
    if (c->planes) {
        vmask plane = lanes_mask(c->planes);
        clearance = v_select(plane, v3_dot(v3_sub(position, s->point), s->extent), clearance);
        *normal = v3_select(plane, s->extent, *normal);
    }
    if (c->boxes) {
        vmask box = lanes_mask(c->boxes);
        vvec3 box_normal;
        clearance = v_select(box, box_clearance(s, position, &box_normal), clearance);
        *normal = v3_select(box, box_normal, *normal);
    }
    return clearance;
}

/* `lag` 0 gives `now`, 1 gives `before`. */
BULKY void blend_shapes(const lane_collider *c, const vshape *now, const vshape *before, vf lag, vshape *out) {
    out->point = v3_add_scaled(now->point, v3_sub(before->point, now->point), lag);
    out->extent = v3_add_scaled(now->extent, v3_sub(before->extent, now->extent), lag);
    if (c->planes)
        out->extent = v3_select(lanes_mask(c->planes), v3_unit(out->extent), out->extent);
    if (c->boxes)
        out->rotation = q_nlerp(now->rotation, before->rotation, lag);
}

RARE void carry_shape(const vcarry *carry, const lane_collider *c, vshape *s) {
    s->point = carry_point(carry, s->point);
    s->extent = v3_select(lanes_mask(c->boxes), s->extent, carry_vector(carry, s->extent));
    if (c->boxes)
        s->rotation = carry_rotation(carry, s->rotation);
}

/* After a swept search: makes each collider's move in the step relative to the center, as the strand's is.
 * `followed` is what follow_center gave. */
RARE void center_colliders(const batch *b, const pass *p, const vcarry *followed, int count) {
    vcarry carry = *followed;
    if (!b->level) { /* a step that began in an earlier frame sees them extrapolated, so the center must be too */
        vframe from = frames_at(b->centers, lag_at(b, p->from)), to = frames_at(b->centers, lag_at(b, p->to));
        carry = unfelt_move(b, followed->lanes, &from, &to);
    }
    lane_collider *colliders = p->collider_scratch;
    for (int i = 0; i < count; i++)
        carry_shape(&carry, &colliders[i], &colliders[i].from);
}

/* A box stands on the face that is most nearly toward Z, and becomes too deep to leave that way. */
INLINE void flatten_box(vshape *s) {
    vf zero = v_splat(0), one = v_splat(1), deep = s->extent.x + s->extent.y + s->extent.z + 1e-3f;
    vvec3 z = {zero, zero, one}, seen = q_unrotate(s->rotation, z);
    vmask by_z = v_le(v_max(v_abs(seen.x), v_abs(seen.y)), v_abs(seen.z));
    vmask by_y = v_le(v_abs(seen.x), v_abs(seen.y)) & ~by_z, by_x = ~(by_y | by_z);
    vvec3 face = {v_select(by_x, v_sign(seen.x), zero), v_select(by_y, v_sign(seen.y), zero),
                  v_select(by_z, v_sign(seen.z), zero)};
    s->rotation = q_mul(s->rotation, q_arc(face, seen));
    s->extent = (vvec3){v_select(by_x, deep, s->extent.x), v_select(by_y, deep, s->extent.y),
                        v_select(by_z, deep, s->extent.z)};
}

/* A plane that lies along XY has no edge there, and is dropped. */
RARE void flatten_shape(lane_collider *c, const collider_search *search, vshape *s) {
    vmask planar = lanes_mask(search->planar), plane = lanes_mask(c->planes);
    vvec3 extent = {s->extent.x, s->extent.y, v_splat(0)};
    vf size = v3_length(extent);
    c->lanes &= ~mask_lanes(planar & plane & v_lt(size, v_splat(1e-3f)));
    extent = v3_select(plane, v3_scale(extent, 1.0f / size), extent);
    if (c->boxes) {
        vshape box = *s;
        flatten_box(&box);
        extent = v3_select(lanes_mask(c->boxes), box.extent, extent);
        s->rotation = q_select(planar, box.rotation, s->rotation);
    }
    s->extent = v3_select(planar, extent, s->extent);
    s->point.z = v_select(planar, search->center.z, s->point.z);
}

/* Fills in `c` between two shapes and drops the lanes that cannot reach it. False if none is left. */
BULKY bool keep_if_reachable(lane_collider *c, const collider_search *search, const vshape *now, const vshape *before,
                             vf lag_from, vf lag_to) {
    blend_shapes(c, now, before, lag_to, &c->at);
    if (UNLIKELY(search->planar & c->lanes))
        flatten_shape(c, search, &c->at);
    vf reach = search->reach;
    if (search->swept) {
        blend_shapes(c, now, before, lag_from, &c->from);
        if (UNLIKELY(search->planar & c->lanes))
            flatten_shape(c, search, &c->from);
        vf bend = v3_length(v3_sub(c->at.extent, c->from.extent));
        if (c->planes) /* a tilting plane sweeps more the further away it is held */
            bend =
                v_select(lanes_mask(c->planes), bend * (v3_length(v3_sub(search->center, c->at.point)) + reach), bend);
        if (c->boxes) {
            vf alike = q_dot(c->at.rotation, c->from.rotation);
            vf corner = 2.0f * v_sqrt(v_abs(1.0f - alike * alike)) * v3_length(c->at.extent);
            bend = v_select(lanes_mask(c->boxes), bend + corner, bend);
        }
        reach = reach + bend + v3_length(v3_sub(c->at.point, c->from.point));
    }
    if (c->inside | c->planes | c->boxes) {
        vvec3 normal;
        vf clearance = collider_clearance(c, &c->at, search->center, search->center, &normal);
        c->lanes &= ~(c->inside | c->planes | c->boxes) | mask_lanes(v_le(clearance, reach));
    }
    vvec3 offset = v3_sub(search->center, c->at.point);
    vf square = v3_dot(c->at.extent, c->at.extent);
    c->spheres = !(lanes_above(square, v_splat(0)) & c->lanes);
    c->per_length = v3_zero();
    if (!c->spheres) {
        c->per_length = v3_scale(c->at.extent, 1.0f / (square + TINY_SQUARE));
        offset = v3_sub(offset, v3_scale(c->at.extent, v_saturate(v3_dot(offset, c->per_length))));
    }
    reach = reach + widest_radius(c);
    c->lanes &= c->inside | c->planes | c->boxes | mask_lanes(v_le(v3_dot(offset, offset), reach * reach));
    if (!c->lanes)
        return false;
    c->inside &= c->lanes;
    c->planes &= c->lanes;
    c->boxes &= c->lanes;
    c->tapered &= c->lanes;
    return true;
}

INLINE void sort_kinds(lane_collider *c, vf kind) {
    c->inside = c->planes = c->boxes = c->tapered = 0;
    if (!(c->lanes & lanes_above(kind, v_splat(KIND_ROUND))))
        return;
    c->lanes &= ~mask_lanes(v_eq(kind, v_splat(KIND_OFF)));
    vmask tapered_inside = v_eq(kind, v_splat(KIND_INSIDE + KIND_TAPERED));
    c->tapered = c->lanes & mask_lanes(v_eq(kind, v_splat(KIND_ROUND + KIND_TAPERED)) | tapered_inside);
    c->inside = c->lanes & mask_lanes(v_eq(kind, v_splat(KIND_INSIDE)) | tapered_inside);
    c->planes = c->lanes & mask_lanes(v_eq(kind, v_splat(KIND_PLANE)));
    c->boxes = c->lanes & mask_lanes(v_eq(kind, v_splat(KIND_BOX)));
}

BULKY void gather_collider(lane_collider *c, const collider_frames *const *sources, size_t skip, vshape *now,
                           vshape *before) {
    vf first[4], second[4];
    v_gather4(sources, skip + offsetof(collider_frames, before.point), first);
    v_gather4(sources, skip + offsetof(collider_frames, before.extent), second);
    *before = (vshape){v3_load(first), v3_load(second), q_splat(QUAT_IDENTITY)};
    v_gather4(sources, skip + offsetof(collider_frames, now.point), first);
    v_gather4(sources, skip + offsetof(collider_frames, now.extent), second);
    *now = (vshape){v3_load(first), v3_load(second), q_splat(QUAT_IDENTITY)};
    c->radius = first[3];
    sort_kinds(c, second[3]);
    if (c->boxes | c->tapered) {
        v_gather4(sources, skip + offsetof(collider_frames, before.rotation), first);
        v_gather4(sources, skip + offsetof(collider_frames, now.rotation), second);
        before->rotation = q_load(first);
        now->rotation = q_load(second);
        c->taper = second[0] - c->radius;
    }
}

RARE lane_collider *find_rig_colliders(const batch *b, const collider_search *search, lane_collider *found) {
    const collider_frames *sources[WIDTH];
    vf lag_from = lag_at(b, search->from), lag_to = lag_at(b, search->to);
    vshape now, before;
    const lane_colliders *first = &b->colliders[lowest_lane(search->lanes)];
    uint64_t unlike = 0;
    UNROLLED
    for (int i = 0; i < WIDTH; i++) {
        const lane_colliders *own = search->lanes >> i & 1 ? &b->colliders[i] : first;
        sources[i] = own->all;
        unlike |= (own->leading ^ first->leading) | own->resume;
    }
    /* Strands of one kind meet the same colliders, each of its own instance. */
    for (uint64_t left = unlike ? 0 : first->leading; left; left &= left - 1) {
        found->lanes = search->lanes;
        gather_collider(found, sources, (size_t)lowest_bit(left) * sizeof(collider_frames), &now, &before);
        found += keep_if_reachable(found, search, &now, &before, lag_from, lag_to);
    }
    if (!unlike)
        return found;
    uint64_t left[WIDTH];
    int32_t cursors[WIDTH];
    for (int i = 0; i < WIDTH; i++) {
        left[i] = b->colliders[i].leading;
        cursors[i] = b->colliders[i].resume - 1;
    }
    for (lane_set open = search->lanes;;) {
        UNROLLED
        for (int i = 0; i < WIDTH; i++) {
            const collider_frames *source = NULL;
            if (!(open >> i & 1))
                continue;
            if (left[i]) {
                sources[i] = b->colliders[i].all + lowest_bit(left[i]);
                left[i] &= left[i] - 1;
            } else if (UNLIKELY(cursors[i] >= 0) && (source = next_collider(&b->colliders[i], &cursors[i]))) {
                sources[i] = source;
            } else {
                open &= ~(1u << i);
            }
        }
        if (!open)
            return found;
        found->lanes = open;
        gather_collider(found, sources, 0, &now, &before);
        found += keep_if_reachable(found, search, &now, &before, lag_from, lag_to);
    }
}

/* Positions stay exact far from the origin as sums of two floats, whose large halves cancel. */
BULKY vshape world_shape(const placed_collider *placed, tassel_point position, vvec3 origin_high, vvec3 origin_low) {
    vec3 high = point_offset((tassel_point){0, 0, 0}, position);
    vec3 low = vec3_add((vec3){float_remainder(position.x), float_remainder(position.y), float_remainder(position.z)},
                        placed->point);
    return (vshape){v3_add(v3_sub(v3_splat(high), origin_high), v3_sub(v3_splat(low), origin_low)),
                    v3_splat(placed->extent), q_splat(placed->rotation)};
}

/* The colliders that lanes have found in the world. Each lane's lie one after another, whatever its neighbours found.
 */
typedef struct found_colliders {
    lane_collider *list;
    int count;
    uint16_t own_count[WIDTH];
} found_colliders;

RARE void merge_collider(lane_collider *into, const lane_collider *c, lane_set lanes) {
    vf *to = (vf *)(void *)into;
    const vf *from = (const vf *)(const void *)c;
    for (size_t i = 0; i < offsetof(lane_collider, first_bone) / sizeof(vf); i++)
        to[i] = v_select(lanes_mask(lanes), from[i], to[i]);
    into->lanes |= lanes;
    into->tapered |= c->tapered & lanes;
    into->inside |= c->inside & lanes;
    into->planes |= c->planes & lanes;
    into->boxes |= c->boxes & lanes;
    into->spheres &= c->spheres;
}

/* Takes the collider that has been put just after the last. */
INLINE void add_found(found_colliders *found) {
    lane_collider *c = &found->list[found->count];
    if (!found->count) {
        for (int i = 0; i < WIDTH; i++)
            found->own_count[i] = c->lanes >> i & 1;
        found->count = 1;
        return;
    }
    lane_set staying = 0;
    for (lane_set left = c->lanes, same; left; left &= ~same) {
        int place = found->own_count[lowest_lane(left)];
        same = 0;
        EACH_LANE (i, left) {
            same |= (lane_set)(found->own_count[i] == place) << i;
            found->own_count[i] += found->own_count[i] == place && place < TASSEL_MAX_COLLIDERS;
        }
        if (place < found->count)
            merge_collider(&found->list[place], c, same);
        else if (place < TASSEL_MAX_COLLIDERS)
            staying = same;
    }
    c->lanes = staying;
    c->tapered &= staying;
    c->inside &= staying;
    c->planes &= staying;
    c->boxes &= staying;
    found->count += staying != 0;
}

RARE lane_collider *find_world_colliders(const batch *b, const surroundings *around, const collider_search *search,
                                         lane_collider *list) {
    const instance_view *instances[WIDTH];
    uint32_t any_layers = 0, all_layers = ~0u;
    for (int i = 0; i < WIDTH; i++) {
        const lane_owner *owner = &b->owners[search->lanes >> i & 1 ? i : lowest_lane(search->lanes)];
        instances[i] = owner->view;
        any_layers |= owner->world_layers;
        all_layers &= owner->world_layers;
    }
    vf high[4], low[4];
    v_gather4(instances, offsetof(instance_view, origin_high), high);
    v_gather4(instances, offsetof(instance_view, origin_low), low);
    const vvec3 center = v3_add(v3_load(high), v3_add(v3_load(low), search->center));
    const vf reach = 1.01f * search->reach + 1e-6f * v3_length(search->center);
    const vf depth = v_select(lanes_mask(search->planar), v_splat(0), v_splat(1));
    const lane_set riding = b->flags[LANES_RIDING] & search->lanes;
    vcarry rides;
    if (UNLIKELY(riding))
        find_rides(b, riding, &rides);
    /* A step that began in an earlier frame sees a collider's move drawn out, and a rider sees it move as well. */
    float sweeps = fabsf(1 - search->to) + (search->swept ? fabsf(search->to - search->from) : 0);
    const broad_search broad = {search->lanes, center, reach, depth,
                                v_select(lanes_mask(riding), v_splat(1e20f), v_splat(1.01f * sweeps))};
    found_colliders found = {list, 0, {0}};
    int32_t candidates[MOST_CANDIDATES];
    for (int count = MOST_CANDIDATES, first = 0; count == MOST_CANDIDATES;) {
        count = find_candidates(around, &broad, first, candidates);
        for (int k = 0; k < count; first = candidates[k++] + 1) {
            const world_collider *c = &around->colliders[candidates[k]];
            if (!(c->frames.layers & any_layers))
                continue;
            vvec3 apart = v3_sub(center, v3_splat(c->bounds.center));
            apart.z = apart.z * depth;
            vf range = reach + c->bounds.radius;
            lane_set lanes = search->lanes & ~(c->moving ? 0 : mask_lanes(v_lt(range * range, v3_dot(apart, apart))));
            if (!lanes)
                continue;
            if (!(c->frames.layers & all_layers))
                EACH_LANE (i, search->lanes)
                    lanes &= ~((lane_set) !(c->frames.layers & b->owners[i].world_layers) << i);
            lane_collider *next = &list[found.count];
            next->lanes = lanes;
            next->radius = v_splat(c->frames.now.radius);
            next->taper = v_splat(c->frames.now.tail_radius - c->frames.now.radius);
            sort_kinds(next, v_splat(c->frames.now.kind));
            vshape now = world_shape(&c->frames.now, c->position, v3_load(high), v3_load(low));
            vshape before = world_shape(&c->frames.before, c->position_before, v3_load(high), v3_load(low));
            if (UNLIKELY(riding))
                carry_shape(&rides, next, &before);
            if (keep_if_reachable(next, search, &now, &before, v_splat(1 - search->from), v_splat(1 - search->to)))
                add_found(&found);
        }
    }
    return list + found.count;
}

/* Fills the pass's collider scratch, in each lane's own order, and returns how many there are. */
INLINE int find_colliders(const batch *b, const pass *p, const collider_search *search) {
    if (!search->lanes)
        return 0;
    lane_collider *first = p->collider_scratch, *end = b->collides ? find_rig_colliders(b, search, first) : first;
    if (p->around->used_collider_count)
        end = find_world_colliders(b, p->around, search, end);
    return (int)(end - first);
}

/* The free side is where dot(normal, position) >= offset. */
typedef struct lane_plane {
    vvec3 normal;
    vf offset;
    lane_set lanes;
} lane_plane;

/* Asks the host for planes near one node of each lane, and returns how many of `planes` are in use. */
RARE int find_host_planes(const batch *b, const pass *p, lane_set lanes, const vvec3 *position, const vf *radius,
                          const vf *range, lane_plane planes[TASSEL_MAX_CONTACT_PLANES]) {
    int most = 0;
    memset(planes, 0, TASSEL_MAX_CONTACT_PLANES * sizeof *planes);
    EACH_LANE (i, lanes) {
        const instance_view *inst = b->owners[i].view;
        if (!b->owners[i].layers)
            continue;
        tassel_contact_query query = {inst->id,
                                      inst->rig->strands[b->owners[i].strand].group,
                                      {inst->origin.x + v_lane(&position->x, i),
                                       inst->origin.y + v_lane(&position->y, i),
                                       inst->origin.z + v_lane(&position->z, i)},
                                      v_lane(radius, i),
                                      v_lane(range, i),
                                      b->owners[i].world_layers};
        tassel_contact_plane given[TASSEL_MAX_CONTACT_PLANES];
        int32_t count = p->around->contacts(p->around->context, &query, given);
        int kept = 0;
        for (int k = 0; k < count && k < TASSEL_MAX_CONTACT_PLANES; k++) {
            vec3 point = point_offset(inst->origin, given[k].point);
            if (!vec3_usable(point) || !vec3_usable(given[k].normal) || !(vec3_length(given[k].normal) > 1e-9f))
                continue;
            vec3 normal = vec3_unit_or(given[k].normal, (vec3){0, 1, 0});
            lane_plane *plane = &planes[kept++];
            v_set_lane(&plane->normal.x, i, normal.x);
            v_set_lane(&plane->normal.y, i, normal.y);
            v_set_lane(&plane->normal.z, i, normal.z);
            v_set_lane(&plane->offset, i, vec3_dot(normal, point));
            plane->lanes |= 1u << i;
        }
        most = kept > most ? kept : most;
    }
    return most;
}

#endif
