/* The scalar side of `verlet`: settings and rest geometry into a lane's rows. */
#include "../world.h"
#include "verlet_rows.h"

#define DEFAULT_MASS 0.01f
#define LEAST_MASS 1e-6f /* for a curve that falls to nothing */
#define MOST 1e6f

static float *node_value(const lane *l, int node, int row) {
    return joint_cell(l, node, row).at;
}

/* Tangents can carry a curve past its keys, so each sample is held to the setting's range. */
static float sample(const lane *l, const tassel_curve *curve, int node, float most) {
    return clamp_float(tassel_curve_evaluate(curve, l->joints[node].weight), 0, most);
}

/* A soft spring is integrated explicitly, which keeps its energy. As k h^2 nears the mass, `give` falls and
 * the step turns implicit, which is stable for any k; the node then answers every push as if it were heavier
 * by k h^2, and that keeps the resting shape exact. */
static void derive_coefficients(const lane *l) {
    float h = 1 / (*header_cell(l, VERLET_RATE).at * *header_cell(l, VERLET_SUBSTEPS).at);
    for (int node = 0; node < l->strand->joint_count; node++) {
        float mass = max_float(*extra_cell(l, node, NODE_MASS).at, LEAST_MASS);
        float spring = *extra_cell(l, node, NODE_ELASTICITY).at;
        float inverse_mass = 1 / (mass + spring * h * h), give = min_float(mass * inverse_mass, 1);
        float above = node > 0 ? *node_value(l, l->joints[node].parent, NODE_INVERSE_MASS) : 0;
        *node_value(l, node, NODE_INVERSE_MASS) = inverse_mass;
        *node_value(l, node, NODE_SHARE) = inverse_mass / (inverse_mass + above);
        *node_value(l, node, NODE_GIVE) = give;
        *node_value(l, node, NODE_PULL) = spring * h * inverse_mass;
        *node_value(l, node, NODE_KEEP) =
            (1 - (1 - give) * (1 - give)) * tassel_pow(1 - *extra_cell(l, node, NODE_DAMPING).at, 60 * h);
    }
}

static void set_limit(const lane *l, int node, float degrees) {
    tassel_sin_cos(degrees / 360.0, node_value(l, node, NODE_SIN_LIMIT), node_value(l, node, NODE_COS_LIMIT));
    if (degrees <= 0 || degrees >= 180)
        *node_value(l, node, NODE_COS_LIMIT) = -2;
}

static void tune(const lane *l, int row, const tassel_curve *curve) {
    for (int node = 0; curve && node < l->strand->joint_count; node++) {
        if (row == VERLET_MASS)
            *extra_cell(l, node, NODE_MASS).at = curve->scale > 0 ? sample(l, curve, node, MOST) : DEFAULT_MASS;
        else if (row == VERLET_DAMPING)
            *extra_cell(l, node, NODE_DAMPING).at = sample(l, curve, node, 1);
        else if (row == VERLET_ELASTICITY)
            *extra_cell(l, node, NODE_ELASTICITY).at = sample(l, curve, node, MOST);
        else if (row == VERLET_STIFFNESS)
            *node_value(l, node, NODE_SLACK) = 2 * (1 - sample(l, curve, node, 1));
        else if (row == VERLET_COLLISION)
            *node_value(l, node, NODE_RADIUS) = sample(l, curve, node, MOST);
        else if (row == VERLET_ANGLE)
            set_limit(l, node, sample(l, curve, node, 180));
    }
    if ((row >= VERLET_MASS && row <= VERLET_ELASTICITY) || row == VERLET_RATE || row == VERLET_SUBSTEPS)
        derive_coefficients(l);
}

/* The row first counts each node's children. Parents come first, so going backward reads counts only. */
static void mark_only_children(const lane *l) {
    int count = l->strand->joint_count;
    for (int node = 0; node < count; node++)
        *node_value(l, node, NODE_AIMED_AT) = 0;
    for (int node = 1; node < count; node++)
        *node_value(l, l->joints[node].parent, NODE_AIMED_AT) += 1;
    for (int node = count - 1; node > 0; node--)
        *node_value(l, node, NODE_AIMED_AT) = *node_value(l, l->joints[node].parent, NODE_AIMED_AT) == 1;
    *node_value(l, 0, NODE_AIMED_AT) = l->strand->aims_root;
}

static frame rest_frame(const lane *l, int node) {
    frame above = {
        {0, 0, 0}, *node_value(l, node, NODE_PARENT_SCALE), get_quat(joint_cell(l, node, NODE_PARENT_ROTATION))};
    tassel_transform local = instance_input(l->instance, l->joints[node].bone);
    frame own = frame_child(&above, &local);
    float size = clamp_float(fabsf(own.scale), MIN_SCALE, MAX_LENGTH);
    return (frame){get_vec3(joint_cell(l, node, NODE_OFFSET)), size * sign_float(own.scale), quat_unit(own.rotation)};
}

/* Adds each parent's position to its children's (1), or takes it away (-1) to leave the bones. */
static void chain_positions(const lane *l, float sign) {
    int count = l->strand->joint_count;
    for (int k = 1; k < count; k++) {
        int node = sign > 0 ? k : count - k;
        for (int row = NODE_POSITION; row <= NODE_EARLIER; row += NODE_EARLIER - NODE_POSITION) {
            vec3 parent = get_vec3(joint_cell(l, l->joints[node].parent, row));
            set_vec3(joint_cell(l, node, row), vec3_add(get_vec3(joint_cell(l, node, row)), vec3_scale(parent, sign)));
        }
    }
}

static float rest_length(const lane *l, int node) {
    return vec3_length(get_vec3(joint_cell(l, node, NODE_REST_TRANSLATION))) *
           fabsf(*node_value(l, node, NODE_PARENT_SCALE));
}

/* A bone takes a new length in its present direction, or the solver would close the gap with a kick.
 * The positions must be unchained. */
static void resize_bone(const lane *l, int node, float old_length) {
    float growth = old_length > 1e-12f ? rest_length(l, node) / old_length : 1;
    for (int row = NODE_POSITION; row <= NODE_EARLIER; row += NODE_EARLIER - NODE_POSITION)
        set_vec3(joint_cell(l, node, row), vec3_scale(get_vec3(joint_cell(l, node, row)), growth));
}

static void adopt(const lane *l, const lane *old, const motion *anchor) {
    (void)anchor;
    chain_positions(l, -1);
    for (int node = 0; node < l->strand->joint_count; node++)
        resize_bone(l, node, rest_length(old, node));
    chain_positions(l, 1);
}

static void shape(const lane *l, bool first) {
    (void)first; /* a new lane is all zeros, which resizing leaves alone */
    chain_positions(l, -1);
    *header_cell(l, VERLET_DEPTH).at = l->group->planar ? 0 : 1;
    for (int node = 0; node < l->strand->joint_count; node++) {
        float old_length = rest_length(l, node);
        frame parent = node > 0 ? rest_frame(l, l->joints[node].parent) : FRAME_IDENTITY;
        tassel_transform local = instance_input(l->instance, l->joints[node].bone);
        set_vec3(joint_cell(l, node, NODE_OFFSET), frame_point(&parent, local.translation));
        set_vec3(joint_cell(l, node, NODE_REST_TRANSLATION), local.translation);
        set_quat(joint_cell(l, node, NODE_REST_ROTATION), quat_unit(local.rotation));
        set_quat(joint_cell(l, node, NODE_PARENT_ROTATION), parent.rotation);
        *node_value(l, node, NODE_PARENT_SCALE) = parent.scale;
        resize_bone(l, node, old_length);
    }
    chain_positions(l, 1);
    mark_only_children(l);
}

static void set_in_plane(const lane *l, int node, int row, vec3 v) {
    set_vec3(joint_cell(l, node, row), (vec3){v.x, v.y, l->group->planar ? 0 : v.z});
}

static void reset(const lane *l, const mount *at, vec3 velocity) {
    const frame *root = &at->anchor;
    set_vec3(header_cell(l, VERLET_ROOT_POSITION), root->position);
    set_quat(header_cell(l, VERLET_ROOT_ROTATION), root->rotation);
    set_quat(header_cell(l, VERLET_EARLIER_ROTATION), root->rotation);
    for (int node = 0; node < l->strand->joint_count; node++) {
        vec3 rest = quat_rotate(root->rotation, vec3_scale(get_vec3(joint_cell(l, node, NODE_OFFSET)), root->scale));
        set_in_plane(l, node, NODE_POSITION, rest);
        set_in_plane(l, node, NODE_EARLIER, rest);
        set_in_plane(l, node, NODE_VELOCITY, velocity);
        set_vec3(joint_cell(l, node, NODE_SWING_AXIS), (vec3){0, 0, 0});
        *node_value(l, node, NODE_SWING_MEMORY) = 0;
    }
}

static void carry(const lane *l, const motion *anchor, const motion *reference, bool teleport) {
    (void)reference;
    (void)teleport;
    cell position = header_cell(l, VERLET_ROOT_POSITION);
    set_vec3(position, motion_point(anchor, get_vec3(position)));
    for (int row = VERLET_ROOT_ROTATION; row <= VERLET_EARLIER_ROTATION; row += 4)
        set_quat(header_cell(l, row), quat_unit(quat_mul(anchor->turn, get_quat(header_cell(l, row)))));
    for (int node = 0; node < l->strand->joint_count; node++)
        for (int row = NODE_POSITION; row <= NODE_EARLIER; row += 3)
            set_in_plane(l, node, row, motion_vector(anchor, get_vec3(joint_cell(l, node, row))));
}

const model tassel_verlet_model = {
    .rate_row = VERLET_RATE,
    .max_steps_row = VERLET_MAX_STEPS,
    .header_rows = VERLET_HEADER_ROWS,
    .point_count = 1,
    .state_end = VERLET_ACCELERATION,
    .param_row = VERLET_ACCELERATION,
    .joint_rows = NODE_ROWS,
    .joint_state_rows = NODE_OFFSET,
    .extra_rows = {NODE_EXTRA_ROWS, NODE_EXTRA_ROWS},
    .scratch_rows = VERLET_SCRATCH_ROWS,
    .collides = true,
    .pushes_joints = true,
    .tune = tune,
    .shape = shape,
    .reset = reset,
    .carry = carry,
    .adopt = adopt,
};
