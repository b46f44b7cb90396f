#include "pins.h"
#include "../core/fail.h"
#include "../describe/properties.h"
#include "../solvers/solver.h"

/* A joint's own bone counts before another joint's tail. */
static bool find_joint(const tassel_rig *rig, int32_t bone, pin_place *place) {
    bool found = false;
    for (int32_t i = 0; i < rig->strand_count; i++) {
        const rig_strand *strand = &rig->strands[i];
        bool has_tails = !solver_of(rig->groups[strand->group].solver)->has_masses;
        for (uint16_t j = 0; j < strand->joint_count; j++) {
            const rig_joint *joint = &rig->joints[strand->first_joint + j];
            if (joint->bone != bone && !(has_tails && joint->tail == bone))
                continue;
            *place = (pin_place){(uint16_t)i, j, joint->bone != bone};
            found = true;
            /* A joint that turns is moved only by the one whose tail it is. */
            if (!place->at_tail && (!has_tails || joint->parent != NONE16))
                return true;
        }
    }
    return found && place->at_tail;
}

static bool swings_with(const tassel_rig *rig, const rig_group *group, int32_t bone) {
    for (int32_t above = bone; above >= 0; above = rig_parent(rig, above))
        for (int32_t i = 0; (above == bone || rig->roles[above] & BONE_OUTPUT) && i < group->bone_count; i++)
            if (group->bones[i] == above)
                return true;
    return false;
}

tassel_status tassel_rig_place_pin(const tassel_rig *rig, int32_t bone, int32_t to, pin_place *place,
                                   tassel_error *error) {
    if (bone < 0 || bone >= rig->bone_count || to < TASSEL_NO_BONE || to >= rig->bone_count)
        return tassel_runtime_fail(error, TASSEL_ERROR_NOT_FOUND,
                                   "a pin names bone %d, which does not exist; the rig has %d",
                                   bone < 0 || bone >= rig->bone_count ? bone : to, rig->bone_count);
    const char *name = rig_bone_name(rig, bone);
    if (!find_joint(rig, bone, place))
        return INVALID(error, "bone \"%s\" cannot be pinned, as no group moves it; pin a bone below a group's first",
                       name);
    const rig_group *group = &rig->groups[rig->strands[place->strand].group];
    if (!tassel_property_find(TASSEL_PART_GROUP, group->solver, tassel_group_pins.info.name))
        return INVALID(error,
                       "group \"%s\": bone \"%s\" cannot be pinned, as the %s solver takes no pins; make the group "
                       "verlet or cloth",
                       group->name, name, solver_of(group->solver)->name);
    if (swings_with(rig, group, to))
        return INVALID(error,
                       "group \"%s\": bone \"%s\" is pinned to \"%s\", which belongs to the same group; pin it to a "
                       "bone outside the group, such as the one that the group hangs from",
                       group->name, name, rig_bone_name(rig, to));
    return TASSEL_OK;
}

tassel_status tassel_rig_check_pins(const tassel_rig *rig, tassel_error *error) {
    for (const rig_pin *pin = rig->pins; pin < rig->pins + rig->pin_count; pin++) {
        pin_place place = {0};
        tassel_status status = tassel_rig_place_pin(rig, pin->bone, pin->to, &place, error);
        if (status)
            return status;
        int32_t group = rig->strands[place.strand].group;
        const char *name = rig_bone_name(rig, pin->bone);
        if (pin->group != TASSEL_NO_GROUP && pin->group != group)
            return INVALID(error,
                           "group %d pins bone \"%s\", which is in group %d (\"%s\"); move the pin to that group",
                           pin->group, name, group, rig->groups[group].name);
        for (const rig_pin *earlier = rig->pins; earlier < pin; earlier++)
            if (earlier->bone == pin->bone)
                return INVALID(error, "group \"%s\": bone \"%s\" has two pins; remove one", rig->groups[group].name,
                               name);
    }
    return TASSEL_OK;
}
