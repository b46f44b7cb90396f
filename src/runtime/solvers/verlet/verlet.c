/* `verlet`: its properties, and how a group becomes strands. */
#include "../../core/fail.h"
#include "../../rig/cut.h"
#include "../../world/shared_settings.h"
#include "state.h"

#define FIELD(field) offsetof(tassel_verlet_params, field)

/* clang-format off */
/* In the order of their rows. */
static const tassel_property params[] = {
    PARAMETER(0, "constantAcceleration", TASSEL_PARAM_VEC3, "m/s²", "Gravity, or any steady pull, in world space.",
              {0, -9.81f, 0}, ANY_NUMBER, ANY_NUMBER, -20, 20, FIELD(constant_acceleration)),
    PARAMETER(0, "mass", TASSEL_PARAM_CURVE, "kg", "Each node's mass. Heavy nodes sag more and answer later. 0 means 0.01.",
              {0.01f}, NOT_NEGATIVE, NOT_NEGATIVE, 0, 0.2f, FIELD(mass)),
    PARAMETER(0, "damping", TASSEL_PARAM_CURVE, "", "The share of a node's speed lost in 1/60 s.",
              {0.02f}, 0, 1, 0, 1, 0, 0.5f, FIELD(damping)),
    PARAMETER(0, "elasticity", TASSEL_PARAM_CURVE, "N/m", "The spring from a node to its rest position.",
              {1}, NOT_NEGATIVE, NOT_NEGATIVE, 0, 10, FIELD(elasticity)),
    PARAMETER(0, "stiffness", TASSEL_PARAM_CURVE, "", "How near its rest position a node must stay. 1 is rigid.",
              {0.01f}, 0, 1, 0, 1, 0, 1, FIELD(stiffness)),
    PARAMETER(0, "collision", TASSEL_PARAM_CURVE, "m", "Each node's radius against colliders. 0 hits nothing.",
              {0}, NOT_NEGATIVE, NOT_NEGATIVE, 0, 0.2f, FIELD(collision)),
    PARAMETER(0, "angle", TASSEL_PARAM_CURVE, "degrees", "The furthest a bone bends from its rest direction. 0 is free.",
              {0}, 0, 180, 0, 180, 0, 180, FIELD(angle)),
    PARAMETER(0, "maxSpeed", TASSEL_PARAM_FLOAT, "m/s", "A cap on each node's speed. 0 is none.",
              {100}, NOT_NEGATIVE, NOT_NEGATIVE, 0, 200, FIELD(max_speed)),
    PARAMETER(0, "simulationRate", TASSEL_PARAM_INT, "Hz", "Steps a second, whatever the frame rate.",
              {60}, 10, 480, 10, 480, 10, 480, FIELD(simulation_rate)),
    PARAMETER(0, "substeps", TASSEL_PARAM_INT, "", "Solver passes in each step. More are truer and cost more.",
              {4}, 1, 16, 1, 16, 1, 16, FIELD(substeps)),
    PARAMETER(0, "maxStepsPerFrame", TASSEL_PARAM_INT, "", "A longer frame skips its earliest steps. 0 takes the rig's setting.",
              {0}, 0, 100000, 0, 100000, 0, 480, FIELD(max_steps_per_frame)),
    NEW_PARAMETER(2, "friction", TASSEL_PARAM_FLOAT, "", "Grip on colliders: the tangent of the steepest slope that it holds on.",
              {0}, NOT_NEGATIVE, NOT_NEGATIVE, 0, 2),
};

static const char *const planes[] = {"none", "xy"};
static const tassel_property plane = {.since = 1, CHOICES(planes),
    PLAIN("plane", FLAG, GROUP_FIELD(planar), "xy is the 2D form, which stays in the world's XY plane.")};
static const tassel_property aim_root = {.since = 1,
    PLAIN("aimRoot", FLAG, GROUP_FIELD(aim_root), "A root with one child turns to aim at it.")};
/* clang-format on */

static const tassel_property *const first_options[] = {
    &tassel_group_name,   &tassel_group_root_bone,       &tassel_group_ignored,
    &tassel_group_weight, &tassel_group_shared_settings, NULL};
static const tassel_property *const last_options[] = {&plane,
                                                      &aim_root,
                                                      &tassel_group_center,
                                                      &tassel_group_inertia,
                                                      &tassel_group_pins,
                                                      &tassel_group_layers,
                                                      &tassel_group_colliders,
                                                      NULL};

/* Depth first, so that a chain's parent array is the start of every longer chain's. Returns the longest reach. */
static float cut_subtree(cutter *c, int32_t top) {
    rig_plan *plan = c->plan;
    float longest = 0;
    for (int32_t bone = top; !c->status;) {
        const plan_bone *parent = &plan->bones[cut_parent(c, bone)];
        float length = vec3_length(plan->def->bones[bone].rest.translation) * parent->size;
        plan->bones[bone].reach = (bone == top ? 0 : parent->reach) + length;
        longest = max_float(longest, plan->bones[bone].reach);
        tassel_cut_list_bone(c, bone);
        tassel_cut_add_joint(c, bone, bone == top ? NONE16 : parent->joint, 0);
        plan->roles[bone] |= BONE_MOVES;
        int32_t next = tassel_cut_first_child(c, bone);
        for (; next < 0 && bone != top; bone = cut_parent(c, bone))
            next = tassel_cut_next_sibling(c, bone);
        if (next < 0)
            break;
        bone = next;
    }
    return longest;
}

static void cut(cutter *c) {
    rig_plan *plan = c->plan;
    int32_t root = tassel_whole_of(c->def, &tassel_group_root_bone), first_joint = plan->joint_count;
    float longest = 0;
    c->group->planar = tassel_whole_of(c->def, &plane);
    c->group->shared_settings = tassel_value_of(c->def, &tassel_group_shared_settings).items;
    tassel_cut_list_bone(c, root);
    for (int32_t child = tassel_cut_first_child(c, root); child >= 0 && !c->status;
         child = tassel_cut_next_sibling(c, child)) {
        tassel_cut_begin_strand(c, root, tassel_whole_of(c->def, &tassel_group_center));
        longest = max_float(longest, cut_subtree(c, child));
    }
    if (tassel_whole_of(c->def, &aim_root) && c->strand && c->group->strand_count == 1 && !c->status) {
        c->strand->aims_root = true;
        tassel_cut_claim(c, root, true);
    }
    for (rig_joint *joint = plan->joints + first_joint; joint < plan->joints + plan->joint_count; joint++)
        joint->weight = longest > 0 ? plan->bones[joint->bone].reach / longest : 1;
}

tassel_status tassel_world_share_settings(tassel_world *world, const char *name, const tassel_verlet_params *given,
                                          tassel_error *error) {
    if (!name || !given)
        return INVALID(error, "shared settings need a name and parameters");
    return tassel_share_tuning(world, name, &(tassel_described){.kind = TASSEL_VERLET, .params = given}, error);
}

tassel_verlet_params tassel_default_verlet_params(void) {
    return tassel_default_group_def(TASSEL_VERLET).verlet;
}

const solver tassel_verlet_solver = {
    .name = "verlet",
    .params = params,
    .param_count = sizeof params / sizeof *params,
    .first_options = first_options,
    .last_options = last_options,
    .params_field = GROUP_FIELD(verlet),
    .cut = cut,
    .rate_row = VERLET_RATE,
    .max_steps_row = VERLET_MAX_STEPS,
    .substeps_row = VERLET_SUBSTEPS,
    .costly_row = VERLET_ANGLE,
    .header_rows = VERLET_HEADER_ROWS,
    .point_count = 1,
    .state_end = VERLET_ACCELERATION,
    .param_row = VERLET_ACCELERATION,
    .joint_rows = NODE_ROWS,
    .joint_state_rows = NODE_TRANSLATION,
    .extra_rows = {EXTRA_SOLVER, EXTRA_SOLVER},
    .scratch_rows = VERLET_SCRATCH_ROWS,
    .collides = true,
    .pushes_joints = true,
    .has_masses = true,
    .tune = tassel_verlet_tune,
    .shape = tassel_verlet_shape,
    .reset = tassel_verlet_reset,
    .carry = tassel_verlet_carry,
    .kick = tassel_verlet_kick,
    .velocity = tassel_verlet_velocity,
    .adopt = tassel_verlet_adopt,
    .radius = tassel_verlet_radius,
};
