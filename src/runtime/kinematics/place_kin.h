/* The work of place.h on several instances at once, one in each lane, with the same bits. */
#ifndef TASSEL_KINEMATICS_PLACE_KIN_H
#define TASSEL_KINEMATICS_PLACE_KIN_H

#include "../solvers/kernel_io.h"
#include "place.h"

/* A .wasm is downloaded, and this gains too little there for its size. */
#if WIDTH == 1 || defined(__wasm__)
#define PLACE_KIN NULL
#else
#define PLACE_KIN place_kin

COLD void frame_mirrored_lanes(vframe *own, lane_set lanes, const tassel_transform *const *sent, int32_t bone) {
    EACH_LANE (i, lanes) {
        frame f = frame_from(sent[i][bone].translation, sent[i][bone].rotation, sent[i][bone].scale);
        v_set_lane(&own->scale, i, f.scale);
        v_set_lane(&own->rotation.x, i, f.rotation.x);
        v_set_lane(&own->rotation.y, i, f.rotation.y);
        v_set_lane(&own->rotation.z, i, f.rotation.z);
        v_set_lane(&own->rotation.w, i, f.rotation.w);
    }
}

/* As frame_from. */
INLINE vframe gather_local_frames(const tassel_transform *const *sent, int32_t bone) {
    vf first[4], second[4], last[4];
    const size_t offset = (size_t)bone * sizeof(tassel_transform);
    v_gather4(sent, offset, first);
    v_gather4(sent, offset + offsetof(tassel_transform, rotation.y), second);
    v_gather4(sent, offset + offsetof(tassel_transform, rotation.w), last);
    const vvec3 scale = {second[3], last[2], last[3]};
    vframe own = {v3_load(first), scale.x, q_make((vvec3){first[3], second[0], second[1]}, second[2])};
    const vf square = q_dot(own.rotation, own.rotation);
    const vmask even = v_eq(scale.x, scale.y) & v_eq(scale.x, scale.z),
                unit = v_lt(v_abs(square - 1.0f), v_splat(1e-6f));
    if (mask_lanes(even & unit) == ALL_LANES)
        return own;
    own.rotation = q_select(unit, own.rotation, q_scale(own.rotation, 1.0f / v_sqrt(square)));
    own.scale = v_select(even, own.scale, (scale.x + scale.y + scale.z) / 3.0f);
    lane_set mirrored = mask_lanes(~even & v_lt(v_min(scale.x, v_min(scale.y, scale.z)), v_splat(0)));
    if (UNLIKELY(mirrored)) {
        vframe copy = own;
        frame_mirrored_lanes(&copy, mirrored, sent, bone);
        return copy;
    }
    return own;
}

INLINE void scatter_frames(slot_frames *const *frames, int count, int32_t slot, vframe f) {
    vf spots[4] = {f.position.x, f.position.y, f.position.z, f.scale};
    vf turns[4] = {f.rotation.x, f.rotation.y, f.rotation.z, f.rotation.w};
    v_to_quads(spots);
    v_to_quads(turns);
    UNROLLED
    for (lane_set i = 0; i < WIDTH; i++) {
        if ((int)i == count)
            break;
        slot_frames *own = &frames[i][slot];
        own->before = own->now;
        memcpy(&own->now, v_quad_of(spots, i), sizeof(float[4]));
        memcpy(&own->now.rotation, v_quad_of(turns, i), sizeof(float[4]));
    }
}

/* As frame_bounds. */
typedef struct vbounds {
    vvec3 moves;
    vf largest, least_scale, least_growth;
} vbounds;

INLINE void bounds_add(vbounds *b, vframe before, vframe now) {
    vvec3 move = v3_sub(now.position, before.position);
    vf size = v_abs(now.scale);
    b->moves = v3_add(b->moves, (vvec3){move.x * move.x, move.y * move.y, move.z * move.z});
    b->largest = v_max(v_max(v_max(v_abs(now.position.x), v_abs(now.position.y)), v_max(v_abs(now.position.z), size)),
                       b->largest);
    b->least_scale = v_min(size, b->least_scale);
    b->least_growth = v_min(v_negate_if_negative(now.scale, before.scale), b->least_growth);
}

/* `count` is at most WIDTH. All have one layout of slots, advance, keep their origins and hide nothing. */
static void place_kin(instance *const *kin, int count, float *furthest) {
    const rig_slot *slots = instance_slots(kin[0]);
    const int32_t slot_count = kin[0]->slot_count;
    const tassel_transform *sent[WIDTH];
    slot_frames *frames[WIDTH];
    const slot_frames *const *placed = (const slot_frames *const *)frames;
    for (int i = 0; i < WIDTH; i++) {
        const instance *inst = kin[i < count ? i : 0];
        sent[i] = inst->view.sent;
        frames[i] = inst->frames;
        if (i < count) {
            frames[i]->before = frames[i]->now;
            store_frame(&frames[i]->now, held_root(point_offset(inst->view.origin, inst->root.position), &inst->root));
        }
    }
    vframe last = gather_frames(placed, offsetof(slot_frames, now));
    vbounds bounds = {v3_zero(), v_splat(0), v_splat(1), v_splat(1)};
    bounds_add(&bounds, gather_frames(placed, offsetof(slot_frames, before)), last);
    for (int32_t i = 1; i < slot_count; i++) {
        if (slots[i].parent != i - 1)
            last = gather_frames(placed, (size_t)slots[i].parent * sizeof(slot_frames) + offsetof(slot_frames, now));
        vframe own = gather_local_frames(sent, slots[i].bone);
        last = (vframe){v3_add(last.position, q_rotate(last.rotation, v3_scale(own.position, last.scale))),
                        last.scale * own.scale, q_mul(last.rotation, own.rotation)};
        bounds_add(&bounds, gather_frames(placed, (size_t)i * sizeof(slot_frames) + offsetof(slot_frames, now)), last);
        scatter_frames(frames, count, i, last);
    }
    vf result = v_select(v_lt(bounds.least_growth, v_splat(0)), v_splat(INFINITY),
                         (bounds.moves.x + bounds.moves.y) + bounds.moves.z);
    result = v_select(v_le(bounds.largest, v_splat(MAX_LENGTH)) & v_le(v_splat(MIN_SCALE), bounds.least_scale), result,
                      v_splat(NAN));
    for (int i = 0; i < count; i++) {
        furthest[i] = v_lane(&result, (lane_set)i);
        if (!isnan(furthest[i]))
            place_colliders(kin[i], true);
    }
}

#endif

#endif
