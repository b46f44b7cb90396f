/* From step states to a pose: root to tip, each bone at its length, turned into its limits and clear of shapes. */
#include "verlet_tree.h"

enum { CLEARING_ROUNDS = 10, GENTLE_ROUNDS = 8 };
/* m. A bone that stands on a surface would swing far to undo a dent this small. */
#define ALLOWED_DEPTH 2.5e-4f

/* The unit vector nearest `direction` at the given angle from `axis`. */
static tassel_vec3 onto_cone(tassel_vec3 direction, tassel_vec3 axis, float cosine, float sine) {
    tassel_vec3 across = ref_cross(ref_cross(axis, direction), axis);
    return ref_add_scaled(ref_scale(axis, cosine),
                          ref_dot(across, across) > 1e-12f ? ref_scale(across, 1 / ref_length(across)) : sideways(axis),
                          sine);
}

static tassel_vec3 within_stiffness(tassel_vec3 direction, const verlet_node *node, tassel_vec3 from) {
    tassel_vec3 to_rest = ref_sub(node->rest, from), away = ref_sub(ref_scale(direction, node->length), to_rest);
    float allowed = node->slack * node->reach;
    if (ref_dot(away, away) <= allowed * allowed)
        return direction;
    float distance = ref_length(to_rest), short_by = distance - node->length;
    if (distance < 1e-6f)
        return direction;
    float versine = ref_clamp((allowed * allowed - short_by * short_by) / (2 * distance * node->length), 0, 2);
    return onto_cone(direction, ref_scale(to_rest, 1 / distance), 1 - versine, sqrtf(versine * (2 - versine)));
}

static bool turn_clear(tassel_vec3 *direction, verlet_touch touch, float depth, float bone_length) {
    if (depth <= 0)
        return false;
    float cosine = lesser(ref_dot(*direction, touch.normal) + depth / (bone_length * greater(touch.along, 0.05f)), 1);
    *direction = onto_cone(*direction, touch.normal, cosine, sqrtf(greater(1 - cosine * cosine, 0)));
    return depth > ALLOWED_DEPTH;
}

/* The plane that faces the bone's parent is always a way out. */
static bool clear_at_any_cost(const verlet_tree *tree, const verlet_node *node, const ref_collider *shape,
                              tassel_vec3 *direction) {
    tassel_vec3 from = tree->nodes[node->parent].shown, to = ref_add_scaled(from, *direction, node->length);
    verlet_touch top = tassel_reference_verlet_touch_point(shape, from, *direction, tree->planar);
    float wanted = lesser(node->radius, top.distance);
    return tassel_reference_verlet_touch_bone(shape, from, to, tree->planar).distance < wanted - 2 * ALLOWED_DEPTH &&
           turn_clear(direction, top, wanted - top.distance - ref_dot(top.normal, *direction) * node->length,
                      node->length);
}

static bool clear_of(const verlet_tree *tree, const verlet_node *node, const ref_collider *shape, int round,
                     tassel_vec3 *direction) {
    const verlet_node *parent = &tree->nodes[node->parent];
    tassel_vec3 from = parent->shown, to = ref_add_scaled(from, *direction, node->length);
    if (!shape_is_near(shape, to, node->length + greater(node->radius, parent->radius)))
        return false;
    if (round >= GENTLE_ROUNDS && !shape->inside && shape->shape != TASSEL_PLANE)
        return clear_at_any_cost(tree, node, shape, direction);
    verlet_touch touch = tassel_reference_verlet_touch_point(shape, to, *direction, tree->planar);
    float radius = shape->inside ? lesser(node->radius, shape->radius) : node->radius;
    bool moved = turn_clear(direction, touch, radius - touch.distance - ALLOWED_DEPTH, node->length);
    if (shape->inside || shape->shape == TASSEL_PLANE)
        return moved;
    touch =
        tassel_reference_verlet_touch_bone(shape, from, ref_add_scaled(from, *direction, node->length), tree->planar);
    float top_radius = parent->radius > 0 ? parent->radius : node->radius;
    float depth = top_radius + (node->radius - top_radius) * touch.along - touch.distance;
    if (touch.along <= 0 || touch.along >= 1 || depth <= ALLOWED_DEPTH)
        return moved;
    float top_depth = top_radius - tassel_reference_verlet_touch_point(shape, from, *direction, tree->planar).distance;
    return turn_clear(direction, touch, depth - greater(top_depth, ALLOWED_DEPTH), node->length) || moved;
}

void tassel_reference_verlet_show(verlet_tree *tree, ref_frame root, float alpha, const ref_collider *shapes,
                                  int shape_count) {
    tassel_quat from_previous = ref_multiply(root.rotation, ref_inverse(tree->previous_rotation));
    tassel_quat from_newest = ref_multiply(root.rotation, ref_inverse(tree->rotation));
    tree->nodes[0].turn = tree->nodes[0].carry = (tassel_quat){0, 0, 0, 1};
    for (int i = 1; i < tree->count; i++) {
        verlet_node *node = &tree->nodes[i], *parent = &tree->nodes[node->parent];
        node->rest = rest_position(tree, root, i);
        tassel_vec3 rest_bone = ref_sub(node->rest, parent->rest);
        node->length = ref_length(rest_bone);
        node->shown = parent->shown;
        node->carry = parent->carry;
        if (node->length > 1e-6f) {
            tassel_vec3 rest_direction = ref_scale(rest_bone, 1 / node->length);
            tassel_vec3 direction = ref_lerp(ref_rotate(from_previous, ref_sub(node->previous, parent->previous)),
                                             ref_rotate(from_newest, ref_sub(node->position, parent->position)), alpha);
            direction = ref_normalize_or(flatten(direction, tree->planar), rest_direction);
            direction = within_stiffness(direction, node, parent->shown);
            tassel_vec3 target = tree->limited ? ref_rotate(parent->carry, rest_direction) : direction;
            if (ref_dot(direction, target) < node->cos_limit)
                direction = onto_cone(direction, target, node->cos_limit, node->sin_limit);
            bool moved = node->radius > 0;
            for (int round = 0; moved && round < CLEARING_ROUNDS; round++) {
                moved = false;
                for (int k = 0; k < shape_count; k++)
                    moved |= clear_of(tree, node, &shapes[k], round, &direction);
            }
            node->shown = ref_add_scaled(parent->shown, direction, node->length);
            node->carry =
                ref_multiply(shortest_turn(ref_rotate(parent->turn, rest_direction), direction), parent->turn);
            if (parent->child_count == 1 && (node->parent > 0 || tree->aim_root))
                parent->turn = node->carry = ref_normalize_quat(node->carry);
        }
        node->turn = parent->turn;
    }
}
