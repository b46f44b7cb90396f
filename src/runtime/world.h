/* The world, its clusters and its instances, and the functions that the runtime's files share. */
#ifndef TASSEL_WORLD_H
#define TASSEL_WORLD_H

#include "clock.h"
#include "models/model.h"

enum instance_flag {
    /* Set by the host's calls, for the next update. */
    ROOT_MOVED = 1 << 0,
    POSE_MOVED = 1 << 1,
    OTHERS_MOVED = 1 << 2, /* perhaps a bone that is passed through and has no slot */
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
    BOUND = 1 << 16
};

enum strand_request {
    REQUEST_TELEPORT = 1,
    REQUEST_RESET = 2,
    REQUEST_RESTART = 4 /* a reset that starts at the anchor's speed */
};

typedef struct instance_strand {
    batch *batch;
    uint8_t lane;
    uint8_t requests;
} instance_strand;

/* A sleeping or culled instance is read no further than its first cache line, and a moving one than its
 * second: that is why a few of the rig's values are repeated here. */
typedef struct instance {
    tassel_root root;
    uint32_t flags;
    int32_t awake_count; /* strands */

    /* Floats are relative to this. It follows the root in jumps, so that they stay small. */
    tassel_point origin;
    slot_frames *frames;    /* the rig's slots lie just before them */
    tassel_transform *pose; /* the output */
    float scale;            /* as in its lanes' ROW_SCALE */
    float teleport_speed;
    int32_t slot_count;
    uint32_t size; /* of its block */
    uint16_t strand_count, collider_count, bone_count;
    bool direct; /* the input bones are the first passed bones, and no lane holds anything of theirs */

    const tassel_rig *rig;
    /* The output bones' input. Those translations that are not simulated, and scales, go straight into
     * `pose`: they seldom change, and a second copy would be a tenth of all memory. */
    quat *rotations;
    vec3 *translations; /* NULL unless the rig moves bones */
    instance_strand *strands;
    collider_frames *colliders;
    slot_frames *stepped;        /* with linked strands: frames with the steps' deflections; both halves alike */
    tassel_transform *link_pose; /* ... and the local pose they come from */
    struct cluster *cluster;
    float origin_high[3], fade, origin_low[3], weight; /* `origin` as a sum of floats, gathered four at a time */
    tassel_instance id;
    tassel_binding binding;
} instance;

/* The input of the bones that are not simulated follows the instance itself. */
static inline tassel_transform *instance_passed(const instance *inst) {
    return (tassel_transform *)(void *)(inst + 1);
}
static inline rig_slot *instance_slots(const instance *inst) {
    return (rig_slot *)(void *)inst->frames - inst->slot_count;
}

/* Some instances and the batches that hold their strands: one job, small enough to stay in cache. */
typedef struct cluster {
    instance **instances;
    batch **batches; /* by rising level */
    int32_t instance_count, instance_capacity, batch_count, batch_capacity;
    int32_t strand_count, linked_count, bound_count;
    bool has_newborn;       /* some instance awaits its pre-warm */
    int32_t collider_count; /* the most that a lane could meet in any one rig */
    void *scratch, *collider_scratch;
    size_t scratch_size, collider_scratch_size;
    read_ahead ahead; /* the next batch */
    tassel_update_stats stats;
} cluster;

typedef struct instance_entry {
    instance *instance; /* NULL if free */
    uint32_t generation;
    int32_t next_free;
} instance_entry;

typedef struct world_collider {
    collider_frames frames; /* `point` is relative to `position` */
    vec3 bound_center;      /* a ball around it in world space, to pass over it quickly */
    float bound_radius;     /* infinite while it moves, and for a shape with no outside */
    tassel_point position, position_before;
    quat rotation;
    tassel_collider_def def;
    uint32_t generation;
    bool used;
} world_collider;

typedef struct shared_settings {
    char *name;
    tassel_verlet_params *params; /* its curves' keys follow it */
} shared_settings;

struct tassel_world {
    instance_entry *entries;
    int32_t entry_count, entry_capacity, first_free, instance_count;
    const kernel_set *kernels;
    tassel_world_def def;

    cluster **clusters;
    int32_t cluster_count, cluster_capacity;

    world_collider *colliders; /* the first is the ground's */
    int32_t collider_count, collider_capacity;
    int32_t used_collider_count;
    char *layer_names[TASSEL_MAX_LAYERS]; /* by bit, taken from the top */
    shared_settings *shared;
    int32_t shared_count, shared_capacity;

    tassel_culling culling;
    uint64_t *nearest; /* a heap, with room for every instance */
    int32_t nearest_capacity;
    uint64_t furthest_kept;

    world_clock clock;
    frame_budget budget;
    tassel_wind wind;
    float gust_offsets[3];
    vec3 force;
    bool has_force, wind_changed, colliders_changed;
};

static inline instance *find_instance(const tassel_world *world, tassel_instance id) {
    if (id.index >= (uint32_t)world->entry_count || world->entries[id.index].generation != id.generation)
        return NULL;
    return world->entries[id.index].instance;
}

static inline lane instance_lane(instance *inst, int32_t strand_index) {
    const tassel_rig *rig = inst->rig;
    const rig_strand *strand = &rig->strands[strand_index];
    const instance_strand *placed = &inst->strands[strand_index];
    return (lane){
        placed->batch, placed->lane, inst, strand, &rig->groups[strand->group], rig->joints + strand->first_joint};
}

static inline lane batch_lane(const batch *b, lane_set index) {
    return instance_lane(b->owners[index].instance, b->owners[index].strand);
}

/* A bone as the host last sent it. */
static inline tassel_transform instance_input(const instance *inst, int32_t bone) {
    bone_role role = inst->rig->roles[bone];
    if (!(role.flags & BONE_OUTPUT))
        return instance_passed(inst)[role.index];
    return (tassel_transform){role.flags & BONE_MOVES ? inst->translations[role.index] : inst->pose[bone].translation,
                              inst->rotations[role.index], inst->pose[bone].scale};
}

static inline bool wind_gusts(const tassel_wind *wind) {
    return wind->gust_strength > 0 && vec3_dot(wind->acceleration, wind->acceleration) > 0;
}

/* How far a bone may move in this frame before it counts as a teleport. A pause is measured as a long frame. */
static inline float guard_distance(const instance *inst, float seconds) {
    float speed = inst->teleport_speed;
    return speed > 0 ? speed * inst->scale * (seconds > 0 ? min_float(seconds, 1.0f / 30) : 1.0f / 30) : INFINITY;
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

/* instance.c */
tassel_status tassel_select_strands(const tassel_world *world, tassel_instance id, int32_t group, strand_range *range,
                                    tassel_error *error);
instance *tassel_instance_build(tassel_world *world, const tassel_rig *rig, tassel_instance id, tassel_error *error);
void tassel_instance_discard(tassel_world *world, instance *inst);
void tassel_instance_request(const strand_range *range, enum strand_request request);

/* cluster.c */
bool tassel_cluster_add(tassel_world *world, instance *inst);
void tassel_cluster_remove(tassel_world *world, instance *inst);
void tassel_cluster_free(const tassel_world *world, cluster *c);
bool tassel_cluster_reserve_colliders(tassel_world *world, cluster *c, int32_t world_colliders);

/* batch.c */
batch *tassel_batch_create(const tassel_world *world, const tassel_rig *rig, const rig_strand *strand);
bool tassel_batch_fits(const batch *b, const tassel_rig *rig, const rig_strand *strand);
void tassel_batch_add(batch *b, instance *inst, int32_t strand_index);
void tassel_batch_remove(batch *b, int index);
void tassel_batch_summarise(batch *b);

/* tuning.c */
void tassel_lane_tune_all(const lane *l, const void *params);
void tassel_lane_set_layers(const tassel_world *world, const lane *l, uint32_t layers);
void tassel_instance_retime(instance *inst);
void tassel_instance_refresh_weights(instance *inst);

/* shared_settings.c: a group's parameters, shared or its own, which may be unpacked into `room`. */
const void *tassel_group_params(const tassel_world *world, const rig_group *group, tassel_verlet_params *room);

/* input.c */
void tassel_instance_read_binding(instance *inst);
void tassel_instance_write_binding(const instance *inst);
void tassel_instance_show_input(instance *inst, bool outputs_too);

/* frames.c */
float tassel_instance_place(instance *inst, vec3 shift, bool advance);
void tassel_instance_hold_frames(instance *inst);
void tassel_instance_shift_frames(instance *inst, vec3 shift);
void tassel_instance_set_origin(instance *inst, tassel_point origin);
void tassel_instance_place_colliders(instance *inst, bool advance);
/* Every bone of the output pose, relative to `origin`, in the cluster's scratch until the next call or update. */
const frame *tassel_instance_output_frames(const instance *inst, tassel_point origin);

/* prepare.c */
/* `force`, which may be NULL, goes to every strand. False if the input is bad and the instance sits out. */
bool tassel_instance_prepare(const tassel_world *world, instance *inst, float seconds, const vec3 *force);

/* jumps.c */
void tassel_instance_find_jumps(instance *inst, vec3 shift, float seconds);
void tassel_instance_serve_requests(const tassel_world *world, instance *inst, vec3 shift, float seconds);
void tassel_lane_carry(const lane *l, float from, float to, bool teleport);
void tassel_lane_reset(const lane *l, vec3 velocity);

/* culling.c */
void tassel_world_rank_instances(tassel_world *world);
bool tassel_instance_cull(const tassel_world *world, instance *inst, float seconds);
void tassel_instance_stop(instance *inst);

/* sleep.c */
void tassel_lane_set_awake(const lane *l, bool awake);
void tassel_instance_wake(instance *inst);
void tassel_instance_wake_disturbed(const tassel_world *world, instance *inst);
void tassel_batch_sleep(const tassel_world *world, batch *b, lane_set calm);

/* forces.c */
void tassel_lane_add_force(const lane *l, vec3 acceleration);
void tassel_instance_place_in_wind(const tassel_world *world, instance *inst);
float tassel_gust_phase(const tassel_wind *wind, double seconds);

/* warm.c */
void tassel_cluster_prewarm(const tassel_world *world, cluster *c);

/* world_colliders.c */
void tassel_world_bound_collider(world_collider *c);
void tassel_world_hold_colliders(tassel_world *world);

#endif
