/* Small-step position-based dynamics that keeps velocities: each correction also goes into them. */
#include "verlet_tree.h"

static float sample(const tassel_curve *curve, float weight, float most) {
    return ref_clamp(tassel_curve_evaluate(curve, weight), 0, most);
}

static void measure(verlet_tree *tree, ref_frame root) {
    for (int i = 1; i < tree->count; i++) {
        verlet_node *node = &tree->nodes[i], *parent = &tree->nodes[node->parent];
        node->rest = rest_position(tree, root, i);
        node->length = ref_length(ref_sub(node->rest, parent->rest));
        node->reach = parent->reach + node->length;
    }
}

void tassel_reference_verlet_tune(verlet_tree *tree, const tassel_verlet_params *params) {
    float h = 1.0f / (float)(params->simulation_rate * params->substeps), longest = VERLET_TINY;
    tree->h = h;
    tree->substeps = params->substeps;
    tree->max_speed = params->max_speed > 0 ? params->max_speed : 1e6f;
    tree->limited = params->angle.scale > 0;
    for (int i = 1; i < tree->count; i++) {
        verlet_node *node = &tree->nodes[i], *parent = &tree->nodes[node->parent];
        node->reach = parent->reach + ref_length(ref_sub(node->offset, parent->offset));
        longest = greater(longest, node->reach);
    }
    for (int i = 1; i < tree->count; i++) {
        verlet_node *node = &tree->nodes[i];
        float weight = node->reach / longest, spring = sample(&params->elasticity, weight, 1e6f);
        float mass = params->mass.scale > 0 ? greater(sample(&params->mass, weight, 1e6f), 1e-6f) : 0.01f;
        /* The spring is implicit, so a node answers every push as if it were heavier by k h^2. */
        node->inverse_mass = 1 / (mass + spring * h * h);
        node->share = node->inverse_mass / (node->inverse_mass + tree->nodes[node->parent].inverse_mass);
        node->give = mass * node->inverse_mass;
        node->pull = spring * h * node->inverse_mass;
        node->keep = node->give * (2 - node->give) * (float)pow(1.0 - sample(&params->damping, weight, 1), 60.0 * h);
        node->slack = 2 * (1 - sample(&params->stiffness, weight, 1));
        node->radius = sample(&params->collision, weight, 1e6f) * tree->instance_scale;
        float limit = sample(&params->angle, weight, 180) * 0.017453292f;
        node->cos_limit = limit > 0 ? cosf(limit) : -2;
        node->sin_limit = sinf(limit);
    }
}

void tassel_reference_verlet_reset(verlet_tree *tree, ref_frame root) {
    measure(tree, root);
    tree->previous_rotation = tree->rotation = root.rotation;
    for (int i = 0; i < tree->count; i++) {
        verlet_node *node = &tree->nodes[i];
        node->position = node->previous = node->rest;
        node->velocity = (tassel_vec3){0, 0, 0};
    }
}

static void shift(verlet_node *node, tassel_vec3 by, float rate) {
    node->position = ref_add(node->position, by);
    node->velocity = ref_add_scaled(node->velocity, by, rate);
}

static void keep_within(verlet_node *node, tassel_vec3 center, float radius, float rate) {
    tassel_vec3 away = ref_sub(node->position, center);
    float squared = ref_dot(away, away);
    if (squared > radius * radius)
        shift(node, ref_scale(away, radius / sqrtf(squared) - 1), rate);
}

static void integrate(verlet_tree *tree, ref_frame root, tassel_vec3 root_move) {
    for (int i = 1; i < tree->count; i++) {
        verlet_node *node = &tree->nodes[i];
        tassel_vec3 rest = rest_position(tree, root, i), position = ref_sub(node->position, root_move);
        tassel_vec3 anchor = ref_lerp(rest, ref_sub(node->rest, root_move), node->give);
        node->rest = rest;
        tassel_vec3 velocity =
            ref_add_scaled(ref_scale(node->velocity, node->keep), tree->acceleration, node->give * tree->h);
        velocity = ref_add_scaled(velocity, ref_sub(anchor, position), node->pull);
        float squared = ref_dot(velocity, velocity);
        if (squared > tree->max_speed * tree->max_speed)
            velocity = ref_scale(velocity, tree->max_speed / sqrtf(squared));
        node->velocity = velocity;
        node->position = ref_add_scaled(position, velocity, tree->h);
        keep_within(node, node->rest, node->slack * node->reach, 1 / tree->h);
    }
}

/* Turns a bone toward its limit and its parent bone the other way, moving all three points. */
static void limit_angles(verlet_tree *tree) {
    for (int i = 1; i < tree->count; i++) {
        verlet_node *node = &tree->nodes[i], *parent = &tree->nodes[node->parent];
        verlet_node *grandparent = &tree->nodes[parent->parent];
        if (node->length <= 1e-6f)
            continue;
        float lever = 1 / node->length, upper_lever = parent->length > 1e-6f ? 1 / parent->length : 0;
        tassel_vec3 target = ref_scale(ref_sub(node->rest, parent->rest), lever);
        tassel_vec3 upper_rest = ref_scale(ref_sub(parent->rest, grandparent->rest), upper_lever), upper = upper_rest;
        if (upper_lever > 0) {
            upper = ref_normalize_or(ref_sub(parent->position, grandparent->position), upper_rest);
            target = ref_rotate(shortest_turn(upper_rest, upper), target);
        }
        tassel_vec3 lower = ref_normalize_or(ref_sub(node->position, parent->position), target);
        float cosine = ref_dot(target, lower);
        if (cosine >= node->cos_limit)
            continue;
        tassel_vec3 axis = ref_cross(target, lower);
        float sine = ref_length(axis);
        axis = ref_scale(axis, 1 / (sine + VERLET_TINY));
        bool far_past = cosine * node->cos_limit + sine * node->sin_limit < 0;
        float excess = far_past ? 1 : sine * node->cos_limit - cosine * node->sin_limit;
        /* Swinging the parent bone also rolls it. Without that term a curled chain flutters for ever. */
        float roll = ref_dot(axis, upper) / greater(1 + ref_dot(upper_rest, upper), 0.01f);
        tassel_vec3 at_grandparent =
            ref_scale(ref_add_scaled(ref_cross(axis, upper), ref_cross(upper_rest, upper), -roll), upper_lever);
        tassel_vec3 at_node = ref_scale(ref_cross(axis, lower), lever), at_parent = ref_add(at_node, at_grandparent);
        float softness = node->inverse_mass * ref_dot(at_node, at_node) +
                         parent->inverse_mass * ref_dot(at_parent, at_parent) +
                         grandparent->inverse_mass * ref_dot(at_grandparent, at_grandparent);
        float impulse = excess / (softness + VERLET_TINY);
        shift(node, ref_scale(at_node, -impulse * node->inverse_mass), 1 / tree->h);
        shift(parent, ref_scale(at_parent, impulse * parent->inverse_mass), 1 / tree->h);
        shift(grandparent, ref_scale(at_grandparent, -impulse * grandparent->inverse_mass), 1 / tree->h);
    }
}

static void keep_lengths(verlet_tree *tree) {
    for (int i = 1; i < tree->count; i++) {
        verlet_node *node = &tree->nodes[i], *parent = &tree->nodes[node->parent];
        tassel_vec3 bone = ref_sub(node->position, parent->position);
        tassel_vec3 excess = ref_scale(bone, 1 - node->length / sqrtf(ref_dot(bone, bone) + VERLET_TINY));
        shift(node, ref_scale(excess, -node->share), 1 / tree->h);
        shift(parent, ref_scale(excess, 1 - node->share), 1 / tree->h);
    }
}

static void tether(verlet_tree *tree) {
    for (int i = 1; i < tree->count; i++)
        keep_within(&tree->nodes[i], (tassel_vec3){0, 0, 0}, tree->nodes[i].reach, 1 / tree->h);
}

static ref_collider shape_between(const ref_collider *before, const ref_collider *after, float time,
                                  tassel_vec3 origin) {
    ref_collider shape = *after;
    shape.position = ref_sub(ref_lerp(before->position, after->position, time), origin);
    shape.vector = ref_lerp(before->vector, after->vector, time);
    if (shape.shape == TASSEL_PLANE)
        shape.vector = ref_normalize_or(shape.vector, after->vector);
    if (shape.shape == TASSEL_BOX)
        shape.rotation = ref_nlerp(before->rotation, after->rotation, time);
    return shape;
}

void tassel_reference_verlet_step(verlet_tree *tree, ref_frame from, ref_frame to, const ref_collider *before,
                                  const ref_collider *after, int shape_count) {
    from.scale = to.scale;
    measure(tree, from);
    for (int i = 1; i < tree->count; i++)
        tree->nodes[i].previous = tree->nodes[i].position;
    tree->previous_rotation = from.rotation;
    tree->rotation = to.rotation;

    float part = 1 / (float)tree->substeps;
    tassel_vec3 root_move = flatten(ref_scale(ref_sub(to.position, from.position), part), tree->planar);
    tree->nodes[0].velocity = ref_scale(root_move, 1 / tree->h);
    for (int substep = 0; substep < tree->substeps; substep++) {
        float time = (float)(substep + 1) * part;
        ref_frame root = {ref_lerp(from.position, to.position, time), ref_nlerp(from.rotation, to.rotation, time),
                          to.scale};
        integrate(tree, root, root_move);
        if (tree->limited)
            limit_angles(tree);
        keep_lengths(tree);
        tether(tree);
        bool touched = false;
        if (shape_count > 0)
            tassel_reference_verlet_bound_bones(tree);
        for (int i = 0; i < shape_count; i++) {
            ref_collider start = shape_between(&before[i], &after[i], time - part, root.position);
            ref_collider end = shape_between(&before[i], &after[i], time, root.position);
            touched |= tassel_reference_verlet_collide(tree, &start, &end);
        }
        if (touched)
            tether(tree);
    }
}
