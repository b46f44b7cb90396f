/* What a host can ask a rig. */
#include "../core/fail.h"
#include "../solvers/solver.h"

#include <string.h>

int32_t tassel_rig_bone_count(const tassel_rig *rig) {
    return rig->bone_count;
}
int32_t tassel_rig_group_count(const tassel_rig *rig) {
    return rig->group_count;
}

tassel_bone tassel_rig_bone(const tassel_rig *rig, int32_t index) {
    if (index < 0 || index >= rig->bone_count)
        return (tassel_bone){NULL, TASSEL_NO_BONE, tassel_identity_transform()};
    return (tassel_bone){rig_bone_name(rig, index), rig_parent(rig, index), rig_rest(rig, index)};
}

int32_t tassel_rig_find_bone(const tassel_rig *rig, const char *name) {
    for (int32_t i = 0; name && i < rig->bone_count; i++)
        if (strcmp(rig_bone_name(rig, i), name) == 0)
            return i;
    return TASSEL_NO_BONE;
}

int32_t tassel_rig_find_group(const tassel_rig *rig, const char *name) {
    for (int32_t i = 0; name && i < rig->group_count; i++)
        if (strcmp(rig->groups[i].name, name) == 0)
            return i;
    return TASSEL_NO_GROUP;
}

uint32_t tassel_rig_layer(const tassel_rig *rig, const char *name) {
    for (int32_t i = 0; name && i < rig->layer_count; i++)
        if (strcmp(rig->text + rig->layer_offsets[i], name) == 0)
            return 1u << i;
    return 0;
}

const int32_t *tassel_rig_input_bones(const tassel_rig *rig, int32_t *count) {
    *count = rig->input_count;
    return rig->input_bones;
}

const int32_t *tassel_rig_output_bones(const tassel_rig *rig, int32_t *count) {
    *count = rig->output_count;
    return rig->output_bones;
}

bool tassel_rig_moves_bone(const tassel_rig *rig, int32_t bone) {
    return bone >= 0 && bone < rig->bone_count && rig->roles[bone] & BONE_MOVES;
}

tassel_status tassel_rig_group(const tassel_rig *rig, int32_t index, tassel_group_info *info, tassel_error *error) {
    if (index < 0 || index >= rig->group_count)
        return tassel_runtime_fail(error, TASSEL_ERROR_NOT_FOUND,
                                   "there is no group %d: the rig has %d, counted from 0", index, rig->group_count);
    const rig_group *group = &rig->groups[index];
    const solver *s = solver_of(group->solver);
    int32_t rate = s->rate ? s->rate : (int32_t)group->tuning.values[s->rate_row - s->param_row];
    *info = (tassel_group_info){group->name, (tassel_solver)group->solver, group->bones, group->bone_count, 0, rate};
    for (int32_t i = 0; i < group->strand_count; i++)
        info->joint_count += rig->strands[group->first_strand + i].joint_count;
    return TASSEL_OK;
}
