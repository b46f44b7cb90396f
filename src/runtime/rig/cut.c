#include "cut.h"
#include "../core/fail.h"
#include "../solvers/solver.h"

static int32_t kept_sibling(const cutter *c, int32_t bone) {
    while (bone >= 0 && c->plan->bones[bone].ignored_by == c->index)
        bone = c->plan->bones[bone].next_sibling;
    return bone;
}

int32_t tassel_cut_first_child(const cutter *c, int32_t bone) {
    return kept_sibling(c, c->plan->bones[bone].first_child);
}
int32_t tassel_cut_next_sibling(const cutter *c, int32_t bone) {
    return kept_sibling(c, c->plan->bones[bone].next_sibling);
}

void tassel_cut_list_bone(cutter *c, int32_t bone) {
    if (!c->status && c->group->bone_count == c->most_bones)
        c->status =
            tassel_runtime_fail(c->plan->error, TASSEL_ERROR_LIMIT,
                                "group \"%s\" has more than 4,096 nodes, which is the limit; split it", c->group->name);
    if (c->status)
        return;
    c->plan->group_bones[c->plan->group_bone_count++] = bone;
    c->group->bone_count++;
}

void tassel_cut_begin_strand(cutter *c, int32_t anchor, int32_t reference) {
    if (c->status)
        return;
    c->strand = &c->plan->strands[c->plan->strand_count++];
    *c->strand = (rig_strand){.group = (uint16_t)c->index,
                              .first_joint = (uint16_t)c->plan->joint_count,
                              .anchor = anchor,
                              .reference = reference,
                              .center = reference};
    c->group->strand_count++;
}

void tassel_cut_claim(cutter *c, int32_t bone, bool output) {
    rig_plan *plan = c->plan;
    int32_t owner = plan->bones[bone].owner;
    if (!c->status && owner >= 0)
        c->status = tassel_runtime_fail(
            plan->error, TASSEL_ERROR_INVALID,
            "bone \"%s\" is in group %d (\"%s\") and in group %d (\"%s\"); a bone can be simulated only once",
            def_bone_name(plan->def, bone), plan->strands[owner].group, plan->groups[plan->strands[owner].group].name,
            c->index, c->group->name);
    if (c->status)
        return;
    plan->bones[bone].owner = plan->strand_count - 1;
    if (output) {
        plan->roles[bone] |= BONE_OUTPUT;
        plan->output_bones[plan->output_count++] = bone;
    }
}

void tassel_cut_add_joint(cutter *c, int32_t bone, int32_t parent_joint, int32_t tail) {
    tassel_cut_claim(c, bone, true);
    if (c->status)
        return;
    c->plan->bones[bone].joint = c->strand->joint_count++;
    c->plan->joints[c->plan->joint_count++] =
        (rig_joint){.bone = (uint16_t)bone, .parent = (uint16_t)parent_joint, .tail = tail};
}

tassel_status tassel_plan_groups(rig_plan *plan) {
    for (int32_t i = 0; i < def_group_count(plan->def); i++) {
        const tassel_described *def = def_group(plan->def, i);
        const solver *s = solver_of(def->kind);
        plan->groups[i] =
            (rig_group){.name = def_group_name(plan->def, def),
                        .bones = plan->group_bones + plan->group_bone_count,
                        .first_strand = (uint16_t)plan->strand_count,
                        .collider_count = (uint16_t)(s->collides ? tassel_whole_of(def, &tassel_group_colliders) : 0),
                        .collision_layers = s->collides ? (uint32_t)tassel_whole_of(def, &tassel_group_layers) : 0,
                        .weight = tassel_float_of(def, &tassel_group_weight),
                        .inertia = tassel_float_of(def, &tassel_group_inertia),
                        .solver = (uint8_t)def->kind};
        tassel_value ignored = tassel_value_of(def, &tassel_group_ignored);
        for (int32_t k = 0; k < ignored.whole; k++)
            plan->bones[((const int32_t *)ignored.items)[k]].ignored_by = i;
        /* A first or last bone that is not simulated does not count. */
        cutter c = {plan, i, def, &plan->groups[i], NULL, TASSEL_MAX_GROUP_NODES + 1, TASSEL_OK};
        s->cut(&c);
        if (c.status)
            return c.status;
    }
    return TASSEL_OK;
}
