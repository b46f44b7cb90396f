/* Orders the skeleton and cuts each group into strands. */
#include "rig_plan.h"
#include "support.h"

static int32_t parent_of(const rig_plan *plan, int32_t bone) {
    return plan->def->bones[bone].parent;
}

tassel_status tassel_plan_skeleton(rig_plan *plan) {
    int32_t count = plan->def->bone_count, ordered = 0;
    for (int32_t i = 0; i < count; i++) {
        plan->bones[i] = (plan_bone){.first_child = -1, .next_sibling = -1, .owner = -1, .ignored_by = -1};
        plan->roles[i].index = NONE16;
        if (parent_of(plan, i) < 0)
            plan->order[ordered++] = (uint16_t)i;
    }
    for (int32_t i = count - 1; i >= 0; i--) {
        if (parent_of(plan, i) >= 0) {
            plan->bones[i].next_sibling = plan->bones[parent_of(plan, i)].first_child;
            plan->bones[parent_of(plan, i)].first_child = i;
        }
    }
    for (int32_t i = 0; i < ordered; i++) {
        int32_t bone = plan->order[i], parent = parent_of(plan, bone);
        vec3 scale = plan->def->bones[bone].rest.scale;
        float size =
            (fabsf(scale.x) + fabsf(scale.y) + fabsf(scale.z)) / 3 * (parent < 0 ? 1 : plan->bones[parent].size);
        plan->bones[bone].size = clamp_float(size, MIN_SCALE, MAX_LENGTH);
        for (int32_t child = plan->bones[bone].first_child; child >= 0; child = plan->bones[child].next_sibling)
            plan->order[ordered++] = (uint16_t)child;
    }
    for (int32_t i = 0; ordered < count && i < count; i++)
        if (plan->bones[i].size == 0)
            return tassel_runtime_fail(plan->error, TASSEL_ERROR_INVALID,
                                       "bone %d (\"%s\"): its parents form a loop; a skeleton must be a tree", i,
                                       def_bone_name(plan->def, i));
    return TASSEL_OK;
}

/* One group being cut. After a failure its functions do nothing, so that callers check once. */
typedef struct cutter {
    rig_plan *plan;
    int32_t index;
    const tassel_group_def *def;
    rig_group *group;
    rig_strand *strand;
    tassel_status status;
} cutter;

static int32_t kept_sibling(const cutter *c, int32_t bone) {
    while (bone >= 0 && c->plan->bones[bone].ignored_by == c->index)
        bone = c->plan->bones[bone].next_sibling;
    return bone;
}

static int32_t first_child(const cutter *c, int32_t bone) {
    return kept_sibling(c, c->plan->bones[bone].first_child);
}
static int32_t next_child(const cutter *c, int32_t child) {
    return kept_sibling(c, c->plan->bones[child].next_sibling);
}

static void list_bone(cutter *c, int32_t bone) {
    if (!c->status && c->group->bone_count == TASSEL_MAX_GROUP_NODES + (c->def->solver != TASSEL_WHIP))
        c->status =
            tassel_runtime_fail(c->plan->error, TASSEL_ERROR_LIMIT,
                                "group \"%s\" has more than 4,096 nodes, which is the limit; split it", c->group->name);
    if (c->status)
        return;
    c->plan->group_bones[c->plan->group_bone_count++] = bone;
    c->group->bone_count++;
}

static void begin_strand(cutter *c, int32_t anchor) {
    if (c->status)
        return;
    int32_t reference = c->def->solver == TASSEL_SPRING ? c->def->center
                        : c->def->solver == TASSEL_WHIP ? c->def->bearer
                                                        : -1;
    c->strand = &c->plan->strands[c->plan->strand_count++];
    *c->strand = (rig_strand){.group = (uint16_t)c->index,
                              .first_joint = (uint16_t)c->plan->joint_count,
                              .anchor = anchor,
                              .reference = reference};
    c->group->strand_count++;
}

static void claim(cutter *c, int32_t bone, bool output) {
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
        plan->roles[bone].index = (uint16_t)plan->output_count;
        plan->roles[bone].flags |= BONE_OUTPUT;
        plan->output_bones[plan->output_count++] = bone;
    }
}

static void add_joint(cutter *c, int32_t bone, int32_t parent_joint, int32_t tail) {
    claim(c, bone, true);
    if (c->status)
        return;
    c->plan->bones[bone].joint = c->strand->joint_count++;
    c->plan->joints[c->plan->joint_count++] =
        (rig_joint){.bone = (uint16_t)bone, .parent = (uint16_t)parent_joint, .tail = tail};
}

static bool mirrors(const rig_plan *plan, int32_t bone) {
    vec3 scale = plan->def->bones[bone].rest.scale;
    return scale.x < 0 || scale.y < 0 || scale.z < 0;
}

static void add_chain_joint(cutter *c, int32_t bone, int32_t tail) {
    if (c->status)
        return;
    add_joint(c, bone, c->strand->joint_count - 1, tail);
    c->plan->roles[bone].flags |= BONE_TURNS;
    if (c->def->solver != TASSEL_SPRING)
        return;
    c->plan->roles[bone].flags |= BONE_SHAPES;
    if (tail >= 0)
        c->plan->roles[tail].flags |= BONE_SHAPES;
    c->strand->extended |=
        mirrors(c->plan, bone) || c->group->has_joint_params ||
        (c->def->joint_params ? c->def->joint_params : &c->def->spring)->limit.type != TASSEL_LIMIT_NONE;
}

static void claim_skipped(cutter *c, int32_t bone, int32_t tail) {
    int32_t above = parent_of(c->plan, tail);
    while (above >= 0 && above != bone && c->def->solver == TASSEL_SPRING)
        above = parent_of(c->plan, above);
    if (!c->status && above != bone)
        c->status =
            tassel_runtime_fail(c->plan->error, TASSEL_ERROR_INVALID,
                                "group \"%s\": bone \"%s\" is not a child of \"%s\", which is listed before it; list "
                                "one chain from root to tip",
                                c->group->name, def_bone_name(c->plan->def, tail), def_bone_name(c->plan->def, bone));
    for (int32_t skipped = parent_of(c->plan, tail); !c->status && skipped != bone;
         skipped = parent_of(c->plan, skipped)) {
        claim(c, skipped, false);
        c->plan->roles[skipped].flags |= BONE_TURNS | BONE_SHAPES;
        c->strand->extended = true;
    }
}

static bool last_bone_swings(const cutter *c) {
    return c->def->solver == TASSEL_WHIP || c->def->leaf_tail > 0;
}

static void cut_list(cutter *c) {
    const int32_t *bones = c->def->bones, last = c->def->bone_count - 1;
    if (last > 0 || last_bone_swings(c))
        begin_strand(c, parent_of(c->plan, bones[0]));
    for (int32_t i = 0; i <= last && !c->status; i++) {
        list_bone(c, bones[i]);
        if (i < last) {
            claim_skipped(c, bones[i], bones[i + 1]);
            add_chain_joint(c, bones[i], bones[i + 1]);
        } else if (last_bone_swings(c)) {
            add_chain_joint(c, bones[i], c->def->solver == TASSEL_WHIP ? first_child(c, bones[i]) : TASSEL_NO_BONE);
        }
    }
}

/* Each run of first children is a strand. A spring's other children start strands of their own. */
static void cut_chains(cutter *c) {
    int32_t *starts = c->plan->queue, start_count = 0;
    starts[start_count++] = c->def->root;
    for (int32_t i = 0; i < start_count && !c->status; i++) {
        if (first_child(c, starts[i]) >= 0 || last_bone_swings(c))
            begin_strand(c, parent_of(c->plan, starts[i]));
        for (int32_t bone = starts[i], tail; bone >= 0 && !c->status; bone = tail) {
            tail = first_child(c, bone);
            list_bone(c, bone);
            if (tail >= 0 || last_bone_swings(c))
                add_chain_joint(c, bone, tail);
            if (tail >= 0 && c->def->solver == TASSEL_SPRING)
                for (int32_t other = next_child(c, tail); other >= 0; other = next_child(c, other))
                    starts[start_count++] = other;
        }
    }
}

/* Depth first, so that a chain's parent array is the start of every longer chain's. Returns the longest reach. */
static float cut_subtree(cutter *c, int32_t top) {
    rig_plan *plan = c->plan;
    float longest = 0;
    for (int32_t bone = top; !c->status;) {
        const plan_bone *parent = &plan->bones[parent_of(plan, bone)];
        float length = vec3_length(plan->def->bones[bone].rest.translation) * parent->size;
        plan->bones[bone].reach = (bone == top ? 0 : parent->reach) + length;
        longest = max_float(longest, plan->bones[bone].reach);
        list_bone(c, bone);
        add_joint(c, bone, bone == top ? NONE16 : parent->joint, 0);
        plan->roles[bone].flags |= BONE_MOVES;
        int32_t next = first_child(c, bone);
        for (; next < 0 && bone != top; bone = parent_of(plan, bone))
            next = next_child(c, bone);
        if (next < 0)
            break;
        bone = next;
    }
    return longest;
}

static void cut_tree(cutter *c) {
    rig_plan *plan = c->plan;
    int32_t root = c->def->root, first_joint = plan->joint_count;
    float longest = 0;
    list_bone(c, root);
    for (int32_t child = first_child(c, root); child >= 0 && !c->status; child = next_child(c, child)) {
        begin_strand(c, root);
        longest = max_float(longest, cut_subtree(c, child));
    }
    if (c->def->aim_root && c->strand && c->group->strand_count == 1 && !c->status) {
        c->strand->aims_root = true;
        claim(c, root, true);
    }
    for (rig_joint *joint = plan->joints + first_joint; joint < plan->joints + plan->joint_count; joint++)
        joint->weight = longest > 0 ? plan->bones[joint->bone].reach / longest : 1;
}

static bool joint_params_differ(const tassel_group_def *def) {
    const tassel_spring_params *first = def->joint_params;
    int32_t joints = def->bone_count - (def->leaf_tail > 0 ? 0 : 1);
    for (int32_t i = 1; def->solver == TASSEL_SPRING && first && i < joints; i++) {
        const tassel_spring_params *other = &first[i];
        if (other->stiffness != first->stiffness || other->gravity_power != first->gravity_power ||
            other->gravity_dir.x != first->gravity_dir.x || other->gravity_dir.y != first->gravity_dir.y ||
            other->gravity_dir.z != first->gravity_dir.z || other->drag != first->drag ||
            other->hit_radius != first->hit_radius || other->limit.type || first->limit.type)
            return true;
    }
    return false;
}

tassel_status tassel_plan_groups(rig_plan *plan) {
    for (int32_t i = 0; i < plan->def->group_count; i++) {
        const tassel_group_def *def = &plan->def->groups[i];
        bool collides = def->solver != TASSEL_WHIP;
        plan->groups[i] = (rig_group){.name = def_group_name(plan->def, def),
                                      .bones = plan->group_bones + plan->group_bone_count,
                                      .first_strand = (uint16_t)plan->strand_count,
                                      .collider_count = (uint16_t)(collides ? def->collider_count : 0),
                                      .collision_layers = collides ? def->collision_layers : 0,
                                      .weight = def->weight,
                                      .leaf_tail = def->leaf_tail,
                                      .min_bone_length = def->min_bone_length,
                                      .solver = (uint8_t)def->solver,
                                      .has_joint_params = joint_params_differ(def),
                                      .planar = def->planar && def->solver == TASSEL_VERLET};
        for (int32_t k = 0; k < def->ignored_count; k++)
            plan->bones[def->ignored[k]].ignored_by = i;
        cutter c = {plan, i, def, &plan->groups[i], NULL, TASSEL_OK};
        if (def->solver == TASSEL_VERLET)
            cut_tree(&c);
        else if (def->bone_count)
            cut_list(&c);
        else
            cut_chains(&c);
        if (c.status)
            return c.status;
    }
    return TASSEL_OK;
}
