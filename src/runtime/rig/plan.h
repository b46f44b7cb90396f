/* A rig in the making: roomy working arrays, which compile.c packs tight once they are filled. */
#ifndef TASSEL_RIG_PLAN_H
#define TASSEL_RIG_PLAN_H

#include "../describe/properties.h"
#include "rig.h"

typedef struct plan_bone {
    int32_t first_child, next_sibling;
    int32_t owner;      /* the strand that simulates it or runs through it, or -1 */
    int32_t driver;     /* the nearest owner at or above it, or -1 */
    int32_t ignored_by; /* the last group that left it out, or -1 */
    int32_t joint;      /* its place in its strand */
    int32_t slot;       /* 0 until it is known to need one */
    int32_t unaimed_slot;
    vec3 position; /* at rest, in the model's space */
    quat rotation;
    float size;  /* its scale at rest, in the model's space */
    float reach; /* in a tree: from its root */
} plan_bone;

typedef struct plan_collider {
    int32_t bone;
    uint32_t layers;
} plan_collider;

typedef struct rig_plan {
    const tassel_description *def;
    tassel_error *error;
    plan_bone *bones;
    plan_collider *colliders;
    rig_pin *pins;
    uint8_t *roles;
    uint16_t *order;
    int32_t *queue, *tally; /* working space */
    rig_group *groups;      /* their pointers lead into the plan, or are not yet set */
    rig_strand *strands;    /* `anchor`, `reference` and `center` hold bones until slots are dealt */
    int32_t *strand_order;
    rig_joint *joints;
    rig_slot *slots;
    int32_t *group_bones, *output_bones;
    int32_t strand_count, joint_count, slot_count, group_bone_count, output_count, level_count;
} rig_plan;

static inline float plan_rest_size(const rig_plan *plan, int32_t bone) {
    return bone < 0 ? 1 : plan->bones[bone].size;
}

/* The stages, in order. */
tassel_status tassel_plan_check(const tassel_description *def, tassel_error *error);
tassel_status tassel_plan_skeleton(rig_plan *plan);
tassel_status tassel_plan_groups(rig_plan *plan);
tassel_status tassel_plan_dependencies(rig_plan *plan);

static inline int32_t def_group_count(const tassel_description *def) {
    return def->counts[TASSEL_PART_GROUP];
}
static inline int32_t def_collider_count(const tassel_description *def) {
    return def->counts[TASSEL_PART_COLLIDER];
}
static inline int32_t def_pin_count(const tassel_description *def) {
    return def->counts[TASSEL_PART_PIN];
}
static inline const tassel_described *def_group(const tassel_description *def, int32_t index) {
    return &def->parts[TASSEL_PART_GROUP][index];
}
static inline const tassel_described *def_collider(const tassel_description *def, int32_t index) {
    return &def->parts[TASSEL_PART_COLLIDER][index];
}

static inline const char *def_bone_name(const tassel_description *def, int32_t bone) {
    return bone >= 0 && bone < def->bone_count && def->bones[bone].name ? def->bones[bone].name : "";
}

static inline const char *def_group_name(const tassel_description *def, const tassel_described *group) {
    const char *name = tassel_value_of(group, &tassel_group_name).items;
    tassel_value list = tassel_value_of(group, &tassel_group_bones);
    if (!list.whole)
        list = tassel_value_of(group, &tassel_group_roots);
    bool listed = list.items && list.whole > 0;
    return name ? name
                : def_bone_name(def, listed ? *(const int32_t *)list.items
                                            : tassel_whole_of(group, &tassel_group_root_bone));
}

#endif
