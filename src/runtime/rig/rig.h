/* A rig as the solvers want it: groups cut into strands, and the few bones whose frames they need. */
#ifndef TASSEL_RIG_RIG_H
#define TASSEL_RIG_RIG_H

#include "../collision/collider.h"

/* No bone, joint or output: TASSEL_MAX_BONES leaves this index free. */
enum { NONE16 = 0xFFFF };

enum bone_flag {
    BONE_TURNS = 1,  /* its animated rotation is kept in a lane */
    BONE_SHAPES = 2, /* its animated translation and scale are */
    BONE_OUTPUT = 8, /* its rotation is simulated */
    BONE_MOVES = 4,  /* its translation is simulated */
};

typedef struct rig_joint {
    uint16_t bone;
    uint16_t parent; /* a joint of the same strand, always an earlier one; NONE16 is the anchor */
    union {
        int32_t tail; /* a joint that turns: the bone it points at, or TASSEL_NO_BONE */
        float weight; /* a mass: where its group's curves are read */
    };
} rig_joint;

/* What one SIMD lane runs: an unbranched chain, or one child of a tree's root with all below it. */
typedef struct rig_strand {
    uint16_t group;
    uint16_t first_joint;
    int32_t anchor;    /* slot: the first joint's parent (of a tree: its root, as animated) */
    int32_t reference; /* slot: the center or bearer; 0 without one */
    int32_t center;    /* slot: `reference`, unless that is a bearer; 0 without one */
    float rest_size;   /* its anchor's scale at rest */
    uint16_t joint_count;
    uint16_t level; /* 0 reads only animated bones; otherwise one more than what it depends on */
    bool feeds;     /* something reads its simulated bones */
    bool extended;  /* it needs its solver's longer extra rows */
    bool aims_root; /* it also writes the rotation of the group's first bone */
} rig_strand;

typedef struct curve_keys {
    uint32_t offset; /* bytes from the start of the tuning's `curves` */
    int32_t count;
} curve_keys;

typedef struct tuning {
    const float *values;      /* the parameters in their table's order; a vector takes three, a curve gives its scale */
    const curve_keys *curves; /* one for each parameter that is a curve; NULL if none has keys */
} tuning;

typedef struct rig_group {
    const char *name;
    const char *shared_settings; /* may be NULL */
    tuning tuning;
    const void *setup; /* its solver's own */
    const int32_t *bones;
    const uint16_t *colliders; /* those it lists, which come before the rig's layered ones */
    uint32_t collision_layers;
    float weight, inertia;
    float leaf_tail; /* the length of a joint that has no tail bone */
    uint16_t first_strand, strand_count, bone_count, collider_count;
    uint8_t solver;
    bool planar;
} rig_group;

/* A bone whose frame is worked out each frame. Slot 0 is the instance's root; they are sorted by
 * level, and parents come first. */
typedef struct rig_slot {
    int32_t parent;
    uint16_t bone;
    uint16_t level; /* 0 unless a simulated bone is at or above it */
    bool unaimed;   /* a tree's root before its own aim */
} rig_slot;

typedef struct rest_pose {
    vec3 translation;
    quat rotation;
} rest_pose;

typedef struct rig_collider {
    collider_form form;
    float rest_size; /* its bone's scale at rest */
    int32_t slot;
    uint32_t layers;
} rig_collider;

typedef struct rig_pin {
    int32_t bone, to; /* `to` may be TASSEL_NO_BONE */
    vec3 offset;
    int32_t slot;  /* of `to` */
    int32_t group; /* that `bone` must be in, or TASSEL_NO_GROUP */
} rig_pin;

struct tassel_rig {
    int32_t bone_count, slot_count, input_count, collider_count;
    const uint8_t *roles; /* bone flags */
    const int32_t *input_bones;
    const rig_slot *slots;
    tassel_settings settings;

    int32_t group_count, strand_count, joint_count, output_count, layer_count, pin_count;
    int32_t level_count;       /* above 1 if any strand depends on another */
    bool centered;             /* some strand has a center */
    float teleport_turn_speed; /* degrees a second */
    vec3 front;
    const rig_group *groups;
    const rig_strand *strands;
    const int32_t *strand_order; /* by rising level; NULL if there is only one level */
    const rig_joint *joints;
    const int32_t *output_bones;
    const rig_pin *pins;

    const uint16_t *parents;
    const uint16_t *order; /* bones, parents first; NULL if that is how they came */
    const rest_pose *rest;
    const vec3 *rest_scales;      /* NULL if all are 1 */
    const uint32_t *name_offsets; /* into `text` */
    const uint32_t *layer_offsets;
    const char *text;
    tassel_allocator allocator;
};

/* They follow the rig itself, so that they can be fetched ahead without reading it. */
static inline const rig_collider *rig_colliders(const tassel_rig *rig) {
    return (const rig_collider *)(const void *)(rig + 1);
}

static inline int32_t rig_parent(const tassel_rig *rig, int32_t bone) {
    return rig->parents[bone] == NONE16 ? TASSEL_NO_BONE : rig->parents[bone];
}

static inline tassel_transform rig_rest(const tassel_rig *rig, int32_t bone) {
    return (tassel_transform){rig->rest[bone].translation, rig->rest[bone].rotation,
                              rig->rest_scales ? rig->rest_scales[bone] : (vec3){1, 1, 1}};
}

static inline const char *rig_bone_name(const tassel_rig *rig, int32_t bone) {
    return rig->text + rig->name_offsets[bone];
}

static inline bool strand_linked(const rig_strand *strand) {
    return strand->level > 0 || strand->feeds;
}

#endif
