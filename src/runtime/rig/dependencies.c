/* Works out which strands depend on which, and which bones need a frame. */
#include "../core/fail.h"
#include "plan.h"

#include <string.h>

/* Colliders and centers can depend on each other in a circle. So many rounds order any sane rig; what
 * is left unordered reads the step before. */
enum { ORDERING_ROUNDS = 8 };

static int32_t driver_of(const rig_plan *plan, int32_t bone) {
    return bone < 0 ? -1 : plan->bones[bone].driver;
}

static int32_t level_above(const rig_plan *plan, int32_t bone) {
    return driver_of(plan, bone) < 0 ? 0 : plan->strands[driver_of(plan, bone)].level + 1;
}

static bool driven_by_group(const rig_plan *plan, int32_t bone, int32_t group) {
    return driver_of(plan, bone) >= 0 && plan->strands[driver_of(plan, bone)].group == group;
}

static int32_t raise_for(const rig_plan *plan, int32_t level, int32_t bone, int32_t group) {
    return !driven_by_group(plan, bone, group) && level_above(plan, bone) > level ? level_above(plan, bone) : level;
}

/* The bone that a sheet's further chain hangs from, if this joint starts one; else -1. */
static int32_t further_anchor(const rig_plan *plan, const rig_strand *strand, int32_t joint) {
    const rig_joint *own = &plan->joints[strand->first_joint + joint];
    return joint > 0 && own->parent == NONE16 ? plan->def->bones[own->bone].parent : -1;
}

/* `queue` lists the colliders that sit on simulated bones. */
static int32_t strand_level(const rig_plan *plan, const rig_strand *strand, int32_t driven_colliders) {
    const tassel_description *def = plan->def;
    const rig_group *group = &plan->groups[strand->group];
    const int32_t *listed = tassel_value_of(def_group(def, strand->group), &tassel_group_colliders).items;
    int32_t level = level_above(plan, strand->aims_root ? def->bones[strand->anchor].parent : strand->anchor);
    level = raise_for(plan, level, strand->reference, strand->group);
    level = raise_for(plan, level, strand->center, strand->group);
    for (int32_t i = 0; i < strand->joint_count; i++)
        level = raise_for(plan, level, further_anchor(plan, strand, i), strand->group);
    for (const rig_pin *pin = plan->pins; pin < plan->pins + def_pin_count(def); pin++)
        if (driver_of(plan, pin->bone) == strand - plan->strands)
            level = raise_for(plan, level, pin->to, strand->group);
    for (int32_t i = 0; driven_colliders && i < group->collider_count; i++)
        level = raise_for(plan, level, plan->colliders[listed[i]].bone, strand->group);
    for (int32_t i = 0; group->collision_layers && i < driven_colliders; i++)
        if (plan->colliders[plan->queue[i]].layers & group->collision_layers)
            level = raise_for(plan, level, plan->colliders[plan->queue[i]].bone, strand->group);
    return level;
}

static tassel_status find_levels(rig_plan *plan) {
    const tassel_description *def = plan->def;
    int32_t driven_colliders = 0;
    for (int32_t i = 0; i < def_collider_count(def); i++)
        if (driver_of(plan, plan->colliders[i].bone) >= 0)
            plan->queue[driven_colliders++] = i;
    bool changed = true;
    for (int round = 0; changed && round < ORDERING_ROUNDS; round++) {
        changed = false;
        for (int32_t i = 0; i < def->bone_count; i++) {
            int32_t bone = plan->order[i], owner = plan->bones[bone].owner;
            if (owner < 0 || owner == driver_of(plan, def->bones[bone].parent))
                continue;
            int32_t level = strand_level(plan, &plan->strands[owner], driven_colliders);
            if (level >= NONE16)
                return tassel_runtime_fail(plan->error, TASSEL_ERROR_LIMIT,
                                           "groups depend on each other more than 65,535 deep, which is the limit");
            changed |= level != plan->strands[owner].level;
            plan->strands[owner].level = (uint16_t)level;
            plan->level_count = level >= plan->level_count ? level + 1 : plan->level_count;
        }
    }
    return TASSEL_OK;
}

static void need_slot(rig_plan *plan, int32_t bone) {
    for (; bone >= 0 && !plan->bones[bone].slot; bone = plan->def->bones[bone].parent) {
        plan->bones[bone].slot = -1;
        if (plan->bones[bone].driver >= 0)
            plan->strands[plan->bones[bone].driver].feeds = true;
        if (level_above(plan, bone) >= plan->level_count)
            plan->level_count = level_above(plan, bone) + 1;
    }
}

static int32_t slot_of(const rig_plan *plan, int32_t bone) {
    return bone < 0 ? 0 : plan->bones[bone].slot;
}

/* Turns a count for each level into the index at which each level starts. */
static int32_t tally_to_starts(int32_t *tally, int32_t level_count, int32_t first) {
    for (int32_t level = 0; level < level_count; level++) {
        int32_t count = tally[level];
        tally[level] = first;
        first += count;
    }
    return first;
}

static void deal_slots(rig_plan *plan) {
    const tassel_description *def = plan->def;
    for (int32_t bone = 0; bone < def->bone_count; bone++) {
        plan->tally[level_above(plan, bone)] += plan->bones[bone].slot != 0;
        plan->tally[level_above(plan, def->bones[bone].parent)] += plan->bones[bone].unaimed_slot != 0;
    }
    plan->slot_count = tally_to_starts(plan->tally, plan->level_count, 1);
    plan->slots[0] = (rig_slot){.bone = NONE16};
    for (int32_t i = 0; i < def->bone_count; i++) {
        uint16_t bone = plan->order[i];
        int32_t parent = def->bones[bone].parent;
        rig_slot slot = {slot_of(plan, parent), bone, (uint16_t)level_above(plan, bone), false};
        if (plan->bones[bone].slot)
            plan->slots[plan->bones[bone].slot = plan->tally[slot.level]++] = slot;
        slot.level = (uint16_t)level_above(plan, parent);
        slot.unaimed = true;
        if (plan->bones[bone].unaimed_slot)
            plan->slots[plan->bones[bone].unaimed_slot = plan->tally[slot.level]++] = slot;
    }
}

static void order_strands(rig_plan *plan) {
    memset(plan->tally, 0, (size_t)plan->level_count * sizeof *plan->tally);
    for (int32_t i = 0; i < plan->strand_count; i++)
        plan->tally[plan->strands[i].level]++;
    tally_to_starts(plan->tally, plan->level_count, 0);
    for (int32_t i = 0; i < plan->strand_count; i++)
        plan->strand_order[plan->tally[plan->strands[i].level]++] = i;
}

static tassel_status check_scales(const rig_plan *plan) {
    for (int32_t bone = 0; bone < plan->def->bone_count; bone++) {
        const plan_bone *planned = &plan->bones[bone];
        bool in_range = planned->size > MIN_SCALE && planned->size < MAX_LENGTH;
        if ((planned->slot || planned->owner >= 0) && !(scale_usable(plan->def->bones[bone].rest.scale) && in_range))
            return tassel_runtime_fail(plan->error, TASSEL_ERROR_INVALID,
                                       "bone \"%s\" has a scale of zero, or one past a billion, and a group or "
                                       "collider hangs from it; give it a real scale",
                                       def_bone_name(plan->def, bone));
    }
    return TASSEL_OK;
}

static rig_pin pin_of(const tassel_described *pin) {
    return (rig_pin){tassel_whole_of(pin, &tassel_pin_bone), tassel_whole_of(pin, &tassel_pin_to),
                     tassel_vector_of(pin, &tassel_pin_offset), 0, tassel_whole_of(pin, &tassel_pin_group)};
}

tassel_status tassel_plan_dependencies(rig_plan *plan) {
    const tassel_description *def = plan->def;
    rig_strand *end = plan->strands + plan->strand_count;
    for (int32_t i = 0; i < def_collider_count(def); i++)
        plan->colliders[i] = (plan_collider){tassel_whole_of(def_collider(def, i), &tassel_collider_bone),
                                             (uint32_t)tassel_whole_of(def_collider(def, i), &tassel_collider_layers)};
    for (int32_t i = 0; i < def->bone_count; i++) {
        plan_bone *bone = &plan->bones[plan->order[i]];
        bone->driver = bone->owner >= 0 ? bone->owner : driver_of(plan, def->bones[plan->order[i]].parent);
    }
    /* A group cannot be measured against its own swing, so the bone that it hangs from stands in. */
    for (rig_strand *strand = plan->strands; strand < end; strand++) {
        int32_t hanger = def->bones[plan->groups[strand->group].bones[0]].parent;
        strand->reference = driven_by_group(plan, strand->reference, strand->group) ? hanger : strand->reference;
        strand->center = driven_by_group(plan, strand->center, strand->group) ? hanger : strand->center;
    }
    for (int32_t i = 0; i < def_pin_count(def); i++)
        plan->pins[i] = pin_of(&def->parts[TASSEL_PART_PIN][i]);
    plan->level_count = 1;
    tassel_status status = find_levels(plan);
    if (status)
        return status;

    for (rig_strand *strand = plan->strands; strand < end; strand++) {
        if (strand->aims_root)
            plan->bones[strand->anchor].unaimed_slot = -1;
        need_slot(plan, strand->aims_root ? def->bones[strand->anchor].parent : strand->anchor);
        need_slot(plan, strand->reference);
        need_slot(plan, strand->center);
        for (int32_t i = 0; i < strand->joint_count; i++)
            need_slot(plan, further_anchor(plan, strand, i));
    }
    for (int32_t i = 0; i < def_collider_count(def); i++)
        need_slot(plan, plan->colliders[i].bone);
    for (int32_t i = 0; i < def_pin_count(def); i++)
        need_slot(plan, plan->pins[i].to);
    deal_slots(plan);
    for (int32_t i = 0; i < def_pin_count(def); i++)
        plan->pins[i].slot = slot_of(plan, plan->pins[i].to);
    for (rig_strand *strand = plan->strands; strand < end; strand++) {
        strand->rest_size = plan_rest_size(plan, strand->anchor);
        strand->anchor = strand->aims_root ? plan->bones[strand->anchor].unaimed_slot : slot_of(plan, strand->anchor);
        strand->reference = slot_of(plan, strand->reference);
        strand->center = slot_of(plan, strand->center);
    }
    order_strands(plan);
    return check_scales(plan);
}
