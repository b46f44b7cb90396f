/* One character: its input, its output, and where its strands run. */
#ifndef TASSEL_INSTANCE_INSTANCE_H
#define TASSEL_INSTANCE_INSTANCE_H

#include "../core/prefetch.h"
#include "../solvers/kernel.h"
#include "../solvers/ties.h"

enum instance_flag {
    /* Set by the host's calls, for the next update. */
    ROOT_MOVED = 1 << 0,
    POSE_MOVED = 1 << 1,
    BLOCKS_MOVED = 1 << 2, /* see instance_unshown */
    JOINTS_TURNED = 1 << 3,
    JOINTS_RESHAPED = 1 << 4,
    INPUT_REFUSED = 1 << 5,
    HAS_REQUESTS = 1 << 6, /* some strand has a request */
    RETUNED = 1 << 7,      /* a parameter or a weight changed */
    /* Kept by updates. */
    UNSTARTED = 1 << 8,       /* no update has run it yet */
    FRAMES_DIFFER = 1 << 9,   /* `before` is not `now` */
    FRAMES_PENDING = 1 << 10, /* ... and no time has passed over that difference yet */
    DISTURBED = 1 << 11,      /* in this frame, by something that reaches every strand */
    LINKS_STILL = 1 << 12,    /* as LANES_STILL, for the frames in `stepped` */
    TICKING = 1 << 13,        /* one of its linked strands is about to run */
    FADED = 1 << 14,          /* `fade` is below 1 */
    CULLED = 1 << 15,
    BOUND = 1 << 16,
    SLOTS_MOVED = 1 << 17, /* set by the host's calls: the input bones of a `direct` instance */
    MOVED_FAST = 1 << 18,  /* in the last frame, so its lanes' CENTER_VELOCITY holds */
    UNTIMED = 1 << 19,     /* no time has passed since it started, so its speed is not known */
    RIDING = 1 << 20,      /* it is on a platform, or has just stepped off */
    PINNED = 1 << 21,
    HIDING = 1 << 22, /* some bone may have a zero scale */
    ATTACHED = 1 << 23,
    JUMPED = 1 << 24,        /* the last frame's move was not motion */
    WEIGHTLESS = 1 << 25,    /* its weight is 0 */
    OWN_COLLIDERS = 1 << 26, /* the host changed one, so `own_colliders` stands for the rig's */
    PAUSED = 1 << 27,        /* these two: its mode. Once stopped it is also CULLED. */
    HIDDEN = 1 << 28,
    HALVED = 1 << 29, /* see update/detail.h */
    EASING = 1 << 30, /* see update/easing.h */
    HELD_BACK = WEIGHTLESS | PAUSED | HIDDEN
};

#define QUARTERED 0x80000000u /* a flag too, and always with HALVED; an enum cannot hold it */

enum strand_request {
    REQUEST_TELEPORT = 1,
    REQUEST_RESET = 2,
    REQUEST_RESTART = 4,  /* a reset that starts at the anchor's speed */
    REQUEST_FROM_POSE = 8 /* with the last: it starts from `pose`, not at rest */
};

typedef struct instance_strand {
    batch *batch;
    uint8_t lane;
    uint8_t requests;
} instance_strand;

/* Where a simulated bone had carried a collider at the last step, from where the animation has that bone. */
typedef struct collider_swing {
    vec3 point, extent;
    int32_t tick; /* when: flicks into the second, plus 1; 0 if that was not a step */
} collider_swing;

/* A sleeping or culled instance is read no further than its first cache line, and a moving one than its
 * second: that is why a few of the rig's values are repeated here. */
typedef struct instance {
    tassel_root root;
    uint32_t flags;
    int32_t awake_count; /* strands */

    slot_frames *frames;
    tassel_transform *pose; /* the output, which only updates write */
    float scale;            /* as in its lanes' ROW_SCALE */
    float teleport_speed;
    int32_t slot_count;
    uint16_t strand_count, collider_count, bone_count;
    bool direct; /* each slot has an input bone to itself, and none of them is in a strand */
    bool guards_turns;
    bool regrouped;  /* see world/regroup.c */
    uint32_t layout; /* the same for those of its cluster whose slots are the same */
    instance_view view;

    instance_strand *strands;
    collider_frames *colliders;
    slot_frames *stepped;        /* with linked strands: frames with the steps' deflections; both halves alike */
    tassel_transform *link_pose; /* ... and the local pose they come from */
    struct cluster *cluster;
    float fade, weight;
    float reach; /* see world/broad_phase.c; 0 until that needs it */
    tassel_binding binding;
    rig_collider *own_colliders;
    collider_swing *swings; /* with linked strands: one for each collider */
} instance;

/* A copy of its rig's follows the instance itself. */
static inline rig_slot *instance_slots(const instance *inst) {
    return (rig_slot *)(void *)(inst + 1);
}

/* A clip leaves most bones of a skeleton alone, so poses are compared and copied in blocks. This has a bit for each
 * block in which `pose` may lag behind what was sent. */
static inline uint32_t *instance_unshown(const instance *inst) {
    return (uint32_t *)(void *)(instance_slots(inst) + inst->slot_count);
}

/* Its rig's roles follow the colliders, so they can be fetched ahead without reading the rig. */
static inline void prefetch_roles(const instance *inst) {
    prefetch(inst->view.rig, 1);
    prefetch(rig_colliders(inst->view.rig) + inst->collider_count, 2 * (size_t)CACHE_LINE);
}

static inline const rig_collider *instance_collider_sources(const instance *inst) {
    return inst->flags & OWN_COLLIDERS ? inst->own_colliders : rig_colliders(inst->view.rig);
}

static inline int32_t instance_pin_count(const instance *inst) {
    return inst->view.ties ? inst->view.ties->pin_count : 0;
}

static inline instance *lane_instance(const batch *b, lane_set index) {
    return (instance *)(void *)((char *)b->owners[index].view - offsetof(instance, view));
}

static inline lane instance_lane(instance *inst, int32_t strand_index) {
    const tassel_rig *rig = inst->view.rig;
    const rig_strand *strand = &rig->strands[strand_index];
    const instance_strand *placed = &inst->strands[strand_index];
    return (lane){
        placed->batch, placed->lane, inst, strand, &rig->groups[strand->group], rig->joints + strand->first_joint};
}

static inline lane batch_lane(const batch *b, lane_set index) {
    return instance_lane(lane_instance(b, index), b->owners[index].strand);
}

/* A bone as the simulation reads it: one that is hidden by a zero scale goes on at its rest scale. */
static inline tassel_transform instance_input(const instance *inst, int32_t bone) {
    tassel_transform input = inst->view.sent[bone];
    if (inst->flags & HIDING && !scale_usable(input.scale))
        input.scale = rig_rest(inst->view.rig, bone).scale;
    return input;
}

/* Its own colliders, and after them its wearer's. */
static inline int32_t all_collider_count(const instance *inst) {
    return inst->collider_count + (inst->flags & ATTACHED ? inst->view.ties->worn.collider_count : 0);
}

/* The teleport guards measure a pause as a long frame. */
static inline float guarded_seconds(float seconds) {
    return seconds > 0 ? min_float(seconds, 1.0f / 30) : 1.0f / 30;
}

/* How far a bone may move in this frame before it counts as a teleport. */
static inline float guard_distance(const instance *inst, float seconds) {
    float speed = inst->teleport_speed;
    return speed > 0 ? speed * inst->scale * guarded_seconds(seconds) : INFINITY;
}

/* The strands of one group, or of all, as a range. */
typedef struct strand_range {
    instance *instance;
    int32_t first, end;
} strand_range;

static inline strand_range all_strands(instance *inst) {
    return (strand_range){inst, 0, inst->strand_count};
}

static inline void mark_strands(strand_range range, enum lane_flag flag, bool on) {
    for (int32_t i = range.first; i < range.end; i++) {
        const instance_strand *placed = &range.instance->strands[i];
        lane_mark(&(lane){.batch = placed->batch, .index = placed->lane}, flag, on);
    }
}

static inline void request_strands(const strand_range *range, enum strand_request request) {
    for (int32_t i = range->first; i < range->end; i++)
        range->instance->strands[i].requests |= (uint8_t)request;
    range->instance->flags |= HAS_REQUESTS;
}

#endif
