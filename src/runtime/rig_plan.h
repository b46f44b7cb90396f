/* A rig in the making: roomy working arrays, which tassel_rig_create packs tight once they are filled. */
#ifndef TASSEL_RIG_PLAN_H
#define TASSEL_RIG_PLAN_H

#include "rig.h"

typedef struct plan_bone {
    int32_t first_child, next_sibling;
    int32_t owner;      /* the strand that simulates it or runs through it, or -1 */
    int32_t driver;     /* the nearest owner at or above it, or -1 */
    int32_t ignored_by; /* the last group that left it out, or -1 */
    int32_t joint;      /* verlet: its place in its strand */
    int32_t slot;       /* 0 until it is known to need one */
    int32_t unaimed_slot;
    float size;  /* its scale at rest, in the model's space */
    float reach; /* verlet: from its tree's root */
} plan_bone;

typedef struct rig_plan {
    const tassel_rig_def *def;
    tassel_error *error;
    plan_bone *bones;
    bone_role *roles;
    uint16_t *order;
    int32_t *queue, *tally; /* working space */
    rig_group *groups;      /* their pointers lead into the plan, or are not yet set */
    rig_strand *strands;    /* `anchor` and `reference` hold bones until slots are dealt */
    int32_t *strand_order;
    rig_joint *joints;
    rig_slot *slots;
    int32_t *group_bones, *output_bones;
    int32_t strand_count, joint_count, slot_count, group_bone_count, output_count, level_count;
} rig_plan;

tassel_status tassel_rig_check(const tassel_rig_def *def, tassel_error *error);
tassel_status tassel_plan_skeleton(rig_plan *plan);
tassel_status tassel_plan_groups(rig_plan *plan);
tassel_status tassel_plan_links(rig_plan *plan);

static inline const char *def_bone_name(const tassel_rig_def *def, int32_t bone) {
    return bone >= 0 && bone < def->bone_count && def->bones[bone].name ? def->bones[bone].name : "";
}

static inline const char *def_group_name(const tassel_rig_def *def, const tassel_group_def *group) {
    return group->name ? group->name
                       : def_bone_name(def, group->bones && group->bone_count > 0 ? group->bones[0] : group->root);
}

#endif
