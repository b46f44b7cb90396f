/* `cloth`: its properties, and how its chains become one sheet. */
#include "../../core/fail.h"
#include "../../core/memory.h"
#include "../../rig/cut.h"
#include "drive.h"
#include "neighbours.h"
#include "state.h"

/* clang-format off */
/* In the order of their rows. */
static const tassel_property params[] = {
    NEW_PARAMETER(2, "thickness", TASSEL_PARAM_CURVE, "m", "How far the surface keeps from colliders.",
                  {0.026f}, 0, 1, 0, 1000, 0, 0.1f),
    NEW_PARAMETER(2, "firmness", TASSEL_PARAM_CURVE, "Hz", "How fast it springs back to its modelled shape. 0 hangs limp.",
                  {1.7f}, 0, 20, 0, 1000, 0, 5),
    NEW_PARAMETER(2, "damping", TASSEL_PARAM_CURVE, "1/s", "How fast a swing dies away. It never drags behind a steady run.",
                  {10}, 0, 100, NOT_NEGATIVE, 0, 30),
    NEW_PARAMETER(2, "stretch", TASSEL_PARAM_CURVE, "", "How much further apart than modelled two chains may get. 0.5 is half as far again.",
                  {0.35f}, 0, 10, 0, 1000, 0, 1),
    NEW_PARAMETER(2, "bending", TASSEL_PARAM_CURVE, "", "How much a chain may shorten by bending at a joint. 0 is stiff, and 1 folds flat.",
                  {0.05f}, 0, 1, 0, 1, 0, 0.5f),
    NEW_PARAMETER(2, "friction", TASSEL_PARAM_CURVE, "", "The coefficient of friction against colliders.",
                  {0}, 0, 10, 0, 1000, 0, 1),
    NEW_PARAMETER(2, "air", TASSEL_PARAM_CURVE, "1/s", "How much air drags it and makes it flutter, in wind or at speed.",
                  {0.2f}, 0, 20, 0, 1000, 0, 5),
    NEW_PARAMETER(2, "gravity", TASSEL_PARAM_VEC3, "m/s²", "Gravity, or any steady pull, in world space.",
                  {0, -9.81f, 0}, ANY_NUMBER, ANY_NUMBER, -20, 20),
    NEW_PARAMETER(2, "maxSpeed", TASSEL_PARAM_FLOAT, "m/s", "The fastest it moves against its modelled shape. This keeps a hem down in a jump. 0 is no limit.",
                  {2.5f}, NOT_NEGATIVE, NOT_NEGATIVE, 0, 10),
    NEW_PARAMETER(2, "simulationRate", TASSEL_PARAM_INT, "Hz", "Steps a second, whatever the frame rate. Fewer cost less, and let fast legs through.",
                  {240}, 60, 480, 60, 480, 60, 480),
};

enum { BY_REST_POSE = -1 };
static const tassel_property closed = {.since = 2,
    RANGED("closed", FLAG, 0, "", BY_REST_POSE, BY_REST_POSE, 1, 1,
           "True joins the chains in a ring, and false leaves an open sheet. The default goes by the rest pose.")};
/* clang-format on */

static const tassel_property *const first_options[] = {
    &tassel_group_name, &tassel_group_roots, &tassel_group_ignored, &tassel_group_weight, &closed, NULL};
static const tassel_property *const last_options[] = {&tassel_group_pins,      &tassel_group_center,
                                                      &tassel_group_inertia,   &tassel_group_layers,
                                                      &tassel_group_colliders, NULL};

static tassel_status check(const tassel_described *group, tassel_error *error) {
    int32_t count = tassel_whole_of(group, &tassel_group_roots);
    if (count > CLOTH_MOST_COLUMNS)
        return tassel_runtime_fail(error, TASSEL_ERROR_LIMIT, "it has %d chains, and the limit is %d; split it", count,
                                   CLOTH_MOST_COLUMNS);
    if (count < 2)
        return INVALID(error,
                       "cloth joins two or more chains, and its roots give %d; add the first bone of each "
                       "neighbour, or use verlet for a lone chain",
                       count);
    if (count < 3 && tassel_whole_of(group, &closed) > 0)
        return INVALID(error, "a ring needs three or more chains; add roots, or remove closed");
    return TASSEL_OK;
}

static void list_chain(cutter *c, int32_t root) {
    const tassel_description *def = c->plan->def;
    if (!c->status && tassel_cut_first_child(c, root) < 0)
        c->status = INVALID(c->plan->error,
                            "group \"%s\": its root \"%s\" has no child to aim at; give the chain an "
                            "end bone, or leave it out of roots",
                            c->group->name, def_bone_name(def, root));
    for (int32_t bone = root, child; bone >= 0 && !c->status; bone = child) {
        tassel_cut_list_bone(c, bone);
        child = tassel_cut_first_child(c, bone);
        int32_t other = child < 0 ? -1 : tassel_cut_next_sibling(c, child);
        if (other >= 0 && !c->status)
            c->status = INVALID(
                c->plan->error,
                "group \"%s\": the chain from \"%s\" branches at \"%s\"; put \"%s\" or \"%s\" in its ignoreList",
                c->group->name, def_bone_name(def, root), def_bone_name(def, bone), def_bone_name(def, child),
                def_bone_name(def, other));
    }
}

static cloth_top top_of(const rig_plan *plan, int32_t first, int32_t second) {
    return (cloth_top){plan->bones[first].position, plan->bones[second].position, first};
}

static void cut_column(cutter *c, int32_t root) {
    for (int32_t bone = root, tail; !c->status && (tail = tassel_cut_first_child(c, bone)) >= 0; bone = tail) {
        tassel_cut_add_joint(c, bone, bone == root ? NONE16 : c->strand->joint_count - 1, tail);
        c->plan->roles[bone] |= BONE_TURNS | BONE_SHAPES;
        c->plan->roles[tail] |= BONE_SHAPES;
    }
}

static void cut(cutter *c) {
    tassel_value list = tassel_value_of(c->def, &tassel_group_roots);
    const int32_t *roots = list.items;
    cloth_top tops[CLOTH_MOST_COLUMNS];
    c->most_bones = TASSEL_MAX_GROUP_NODES;
    for (int32_t i = 0; i < list.whole && !c->status; i++) {
        for (int32_t k = 0; k < i && !c->status; k++)
            if (roots[k] == roots[i])
                c->status = INVALID(c->plan->error, "group \"%s\": \"%s\" is in its roots twice; list it once",
                                    c->group->name, def_bone_name(c->plan->def, roots[i]));
        list_chain(c, roots[i]);
        if (!c->status)
            tops[i] = top_of(c->plan, roots[i], tassel_cut_first_child(c, roots[i]));
    }
    if (c->status || list.whole < 1)
        return;
    tassel_cloth_order(tops, list.whole);
    tassel_cut_begin_strand(c, cut_parent(c, tops[0].bone), tassel_whole_of(c->def, &tassel_group_center));
    for (int32_t i = 0; i < list.whole; i++)
        cut_column(c, tops[i].bone);
}

/* Fills in all but its pointers, and gives the columns. */
static void measure(const rig_plan *plan, const rig_group *group, cloth_setup *setup, cloth_column *columns) {
    const rig_strand *strand = &plan->strands[group->first_strand];
    cloth_top tops[CLOTH_MOST_COLUMNS];
    cloth_column *column = columns;
    float length = 0;
    for (uint16_t i = 0; i < strand->joint_count; i++) {
        const rig_joint *joint = &plan->joints[strand->first_joint + i];
        if (joint->parent == NONE16) {
            int32_t anchor = plan->def->bones[joint->bone].parent;
            tops[setup->column_count] = top_of(plan, joint->bone, joint->tail);
            column = &columns[setup->column_count++];
            *column = (cloth_column){anchor < 0 ? 0 : plan->bones[anchor].slot, i, 1};
            length = 0;
        }
        length += vec3_length(vec3_sub(plan->bones[joint->tail].position, plan->bones[joint->bone].position));
        setup->length = max_float(length, setup->length);
        column->node_count++;
        setup->row_count = column->node_count > setup->row_count ? column->node_count : setup->row_count;
    }
    setup->line_size = (setup->column_count + MAX_WIDTH - 1) / MAX_WIDTH * MAX_WIDTH;
    setup->closed = tassel_cloth_is_ring(tops, setup->column_count);
}

static const void *pack_setup(carver *memory, const rig_plan *plan, const tassel_described *described,
                              const rig_group *group) {
    cloth_setup setup = {0};
    cloth_column columns[CLOTH_MOST_COLUMNS] = {{0}};
    measure(plan, group, &setup, columns);
    if (tassel_whole_of(described, &closed) != BY_REST_POSE)
        setup.closed = tassel_whole_of(described, &closed) > 0;
    float *counts = carve(memory, 2 * (size_t)setup.line_size, sizeof(float), MAX_WIDTH * sizeof(float));
    for (int32_t i = 0; counts && i < setup.column_count; i++) {
        counts[i] = columns[i].node_count;
        if (i > 0 || setup.closed)
            counts[setup.line_size + (i > 0 ? i : setup.column_count) - 1] = columns[i].node_count;
    }
    setup.node_counts = counts;
    setup.next_counts = counts ? counts + setup.line_size : NULL;
    setup.columns = PACK(memory, cloth_column, columns, setup.column_count);
    return PACK(memory, cloth_setup, &setup, 1);
}

static sheet_size size_of_sheet(const rig_group *group) {
    const cloth_setup *setup = group->setup;
    size_t row = (size_t)setup->row_count * (size_t)setup->line_size * sizeof(float);
    return (sheet_size){row * LINE_COUNT, CLOTH_CALL_SIZE + row * WORK_COUNT};
}

const solver tassel_cloth_solver = {
    .name = "cloth",
    .params = params,
    .param_count = sizeof params / sizeof *params,
    .first_options = first_options,
    .last_options = last_options,
    .check = check,
    .cut = cut,
    .pack = pack_setup,
    .rate_row = CLOTH_RATE,
    .header_rows = CLOTH_HEADER_ROWS,
    .point_count = 1,
    .state_end = CLOTH_THICKNESS,
    .param_row = CLOTH_THICKNESS,
    .extra_rows = {EXTRA_SOLVER, EXTRA_SOLVER},
    .collides = true,
    .pushes_joints = true,
    .sheet_size = size_of_sheet,
    .drive = tassel_cloth_drive,
    .tune = tassel_cloth_tune,
    .shape = tassel_cloth_shape,
    .repose = tassel_cloth_repose,
    .reset = tassel_cloth_reset,
    .carry = tassel_cloth_carry,
    .kick = tassel_cloth_kick,
    .velocity = tassel_cloth_velocity,
    .adopt = tassel_cloth_adopt,
    .radius = tassel_cloth_radius,
};
