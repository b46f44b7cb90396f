/* `spring`: its properties, and how a group becomes strands. */
#include "../../core/fail.h"
#include "../../core/memory.h"
#include "../../rig/cut_chains.h"
#include "state.h"

#define FIELD(field) offsetof(tassel_spring_params, field)

/* clang-format off */
/* In the order of their rows. */
static const tassel_property params[] = {
    PARAMETER(TASSEL_TRAIT_PER_JOINT, "stiffness", TASSEL_PARAM_FLOAT, "", "How hard a bone is pulled back to its animated direction. 0 hangs limp.",
              {2}, 0, 4, NOT_NEGATIVE, 0, 4, FIELD(stiffness)),
    PARAMETER(TASSEL_TRAIT_PER_JOINT, "gravityPower", TASSEL_PARAM_FLOAT, "", "How hard it is pulled along gravityDir.",
              {0}, 0, 2, ANY_NUMBER, 0, 2, FIELD(gravity_power)),
    PARAMETER(TASSEL_TRAIT_PER_JOINT, "gravityDir", TASSEL_PARAM_VEC3, "", "The direction of that pull, in world space. Its length counts.",
              {0, -1, 0}, -10, 10, ANY_NUMBER, -1, 1, FIELD(gravity_dir)),
    PARAMETER(TASSEL_TRAIT_PER_JOINT, "drag", TASSEL_PARAM_FLOAT, "", "The share of its speed lost in each step. Low values swing for longer.",
              {0.5f}, 0, 1, NOT_NEGATIVE, 0, 1, FIELD(drag)),
    PARAMETER(TASSEL_TRAIT_PER_JOINT, "hitRadius", TASSEL_PARAM_FLOAT, "m", "How far each tail keeps from colliders.",
              {0}, NOT_NEGATIVE, NOT_NEGATIVE, 0, 0.2f, FIELD(hit_radius)),
};

static const char *const limit_types[] = {"none", "cone", "hinge", "spherical"};
static const tassel_property limit_type = {.since = 1, .traits = TASSEL_TRAIT_PER_JOINT, CHOICES(limit_types),
    PLAIN("limit.type", CHOICE, FIELD(limit.type), "The shape within which each bone stays.")};
static const tassel_property limit_angle = {.since = 1, .traits = TASSEL_TRAIT_PER_JOINT,
    RANGED("limit.angle", FLOAT, FIELD(limit.angle), "degrees", 0, 0, 180, 180,
           "A cone's or hinge's half-angle, or a spherical limit's pitch.")};
static const tassel_property limit_yaw = {.since = 1, .traits = TASSEL_TRAIT_PER_JOINT,
    RANGED("limit.yaw", FLOAT, FIELD(limit.yaw), "degrees", 0, 0, 90, 90, "A spherical limit's yaw.")};
static const tassel_property limit_rotation = {.since = 1, .traits = TASSEL_TRAIT_PER_JOINT,
    PLAIN("limit.rotation", ROTATION, FIELD(limit.rotation), "Turns the limit, whose +Y lies along the bone.")};
static const tassel_property center = {.since = 1,
    PLAIN("center", BONE, GROUP_FIELD(center), "A bone whose own motion causes no swing.")};
static const tassel_property leaf_tail = {.since = 1,
    RANGED("leafTail", FLOAT, GROUP_FIELD(leaf_tail), "m", 0, 0, TASSEL_HUGE, 0.2f,
           "Above 0, a last bone swings too, with a tail this long.")};
static const tassel_property min_bone_length = {.since = 1,
    RANGED("minBoneLength", FLOAT, GROUP_FIELD(min_bone_length), "m", 0, 0, TASSEL_HUGE, 0.05f,
           "A shorter bone never turns.")};
static const tassel_property joints = {.since = 1, .traits = TASSEL_TRAIT_STRUCTURAL | TASSEL_TRAIT_FILE_ONLY,
    PLAIN("joints", JOINTS, 0, "One chain from root to tip, with values of its own for each bone.")};
/* clang-format on */

static const tassel_property *const first_options[] = {&tassel_group_name,   &tassel_group_root_bone,
                                                       &tassel_group_bones,  &tassel_group_ignored,
                                                       &tassel_group_weight, NULL};
static const tassel_property *const last_options[] = {
    &limit_type, &limit_angle,     &limit_yaw,           &limit_rotation,         &center, &tassel_group_inertia,
    &leaf_tail,  &min_bone_length, &tassel_group_layers, &tassel_group_colliders, &joints, NULL};

static tassel_limit limit_of(const tassel_described *part) {
    return (tassel_limit){(tassel_limit_type)tassel_whole_of(part, &limit_type), tassel_float_of(part, &limit_angle),
                          tassel_float_of(part, &limit_yaw), tassel_rotation_of(part, &limit_rotation)};
}

static tassel_status check(const tassel_described *group, tassel_error *error) {
    tassel_limit limit = limit_of(group);
    if (limit.type != TASSEL_LIMIT_NONE &&
        ((unsigned)limit.type > TASSEL_LIMIT_SPHERICAL || !within(limit.angle, 0, TASSEL_HUGE) ||
         !within(limit.yaw, 0, TASSEL_HUGE) || !quat_usable(limit.rotation)))
        return INVALID(error, "a limit needs a known type, an angle from 0 to 180, a yaw from 0 to 90 and a rotation "
                              "that is not zero");
    return TASSEL_OK;
}

static spring_joint joint_of(const tassel_described *group, int32_t index) {
    tassel_described part = tassel_joint_of(group, index);
    spring_joint joint = {.limit = limit_of(&part)};
    float *next = joint.params;
    for (const tassel_property *param = params; param < params + sizeof params / sizeof *params; param++) {
        tassel_value value = tassel_value_of(&part, param);
        for (int i = 0; i < rows_of(param); i++)
            *next++ = value.numbers[i];
    }
    return joint;
}

static bool joints_differ(const tassel_described *group) {
    if (!tassel_has_joint_values(group))
        return false;
    int32_t count = tassel_whole_of(group, &tassel_group_bones) - (tassel_float_of(group, &leaf_tail) > 0 ? 0 : 1);
    spring_joint first = joint_of(group, 0);
    bool differ = false;
    for (int32_t i = 1; i < count && !differ; i++) {
        spring_joint other = joint_of(group, i);
        differ = other.limit.type || first.limit.type;
        for (int row = 0; row < SPRING_PARAM_ROWS; row++)
            differ |= other.params[row] != first.params[row];
    }
    return differ;
}

static void joint_added(cutter *c, int32_t bone, int32_t tail) {
    vec3 scale = c->plan->def->bones[bone].rest.scale;
    c->plan->roles[bone] |= BONE_SHAPES;
    if (tail >= 0)
        c->plan->roles[tail] |= BONE_SHAPES;
    c->strand->extended |= scale.x < 0 || scale.y < 0 || scale.z < 0;
}

static void cut(cutter *c) {
    c->group->leaf_tail = tassel_float_of(c->def, &leaf_tail);
    tassel_cut_chains(c, &(chain_style){.reference = tassel_whole_of(c->def, &center),
                                        .last_bone_swings = c->group->leaf_tail > 0,
                                        .branches = true,
                                        .skips = true,
                                        .added = joint_added});
    bool extended = !c->status && (joints_differ(c->def) || joint_of(c->def, 0).limit.type != TASSEL_LIMIT_NONE);
    for (int32_t i = 0; i < c->group->strand_count; i++)
        c->plan->strands[c->group->first_strand + i].extended |= extended;
}

static const void *pack_setup(carver *memory, const rig_plan *plan, const tassel_described *described,
                              const rig_group *group) {
    spring_setup head = {tassel_float_of(described, &min_bone_length), joints_differ(described)};
    int32_t count = 0;
    for (int32_t i = 0; i < group->strand_count; i++)
        count |= plan->strands[group->first_strand + i].extended;
    count = head.per_joint ? group->bone_count : count;
    if (!count && head.min_bone_length == 0)
        return NULL;
    spring_setup *setup = PACK(memory, spring_setup, &head, 1);
    CARVE(memory, spring_joint, count);
    for (int32_t i = 0; setup && i < count; i++)
        setup->joints[i] = joint_of(described, i);
    return setup;
}

tassel_spring_params tassel_default_spring_params(void) {
    return tassel_default_group_def(TASSEL_SPRING).spring;
}

const solver tassel_spring_solver = {
    .name = "spring",
    .params = params,
    .param_count = sizeof params / sizeof *params,
    .first_options = first_options,
    .last_options = last_options,
    .params_field = GROUP_FIELD(spring),
    .check = check,
    .cut = cut,
    .pack = pack_setup,
    .rate = 60,
    .header_rows = SPRING_HEADER_ROWS,
    .point_count = 1,
    .state_end = SPRING_PARAMS,
    .param_row = SPRING_PARAMS,
    .joint_rows = SPRING_JOINT_ROWS,
    .joint_state_rows = SPRING_LOCAL,
    .extra_rows = {EXTRA_SOLVER, SPRING_EXTENDED_EXTRA_ROWS},
    .collides = true,
    .pushes_joints = true,
    .tune = tassel_spring_tune,
    .shape = tassel_spring_shape,
    .reshape = tassel_spring_reshape,
    .reset = tassel_spring_reset,
    .carry = tassel_spring_carry,
    .kick = tassel_spring_kick,
    .velocity = tassel_spring_velocity,
    .adopt = tassel_spring_adopt,
    .radius = tassel_spring_radius,
};
