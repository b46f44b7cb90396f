/* Verlet trees: from a body's bones and colliders to the solver, and back to a pose. */
#include "reference.h"
#include "verlet_tree.h"

#include <stdlib.h>

typedef struct verlet {
    verlet_tree tree;
    ref_frame root;                         /* at the last step */
    ref_collider *before, *after;           /* the group's colliders and the ground, at the last two steps */
    ref_collider *near_before, *near_after; /* those within the tree's reach */
} verlet;

static bool create(const tassel_reference *body, ref_group *group) {
    size_t shapes = (size_t)group->collider_count + 1;
    verlet *state =
        calloc(1, sizeof *state + 4 * shapes * sizeof(ref_collider) + (size_t)group->bone_count * sizeof(verlet_node));
    if (!state)
        return false;
    state->before = (ref_collider *)(state + 1);
    state->after = state->before + shapes;
    state->near_before = state->after + shapes;
    state->near_after = state->near_before + shapes;
    verlet_node *nodes = (verlet_node *)(state->near_after + shapes);
    state->tree = (verlet_tree){
        .nodes = nodes, .count = group->bone_count, .planar = group->def->planar, .aim_root = group->def->aim_root};
    for (int32_t i = 1; i < group->bone_count; i++) {
        nodes[i].parent = group->parents[i];
        nodes[i].offset = ref_into_frame(&body->rest[group->anchor], body->rest[group->bones[i]].position);
        nodes[nodes[i].parent].child_count++;
    }
    group->state = state;
    group->rate = group->def->verlet.simulation_rate;
    group->joint_count = group->bone_count - 1;
    return true;
}

static ref_collider in_plane(ref_collider collider, float z) {
    collider.position.z = z;
    collider.vector.z = collider.shape == TASSEL_BOX ? 1e6f : 0;
    if (collider.shape == TASSEL_PLANE)
        collider.vector = ref_normalize_or(collider.vector, collider.vector);
    return collider;
}

static int gather(tassel_reference *body, const ref_group *group, float t, float z, ref_collider *shapes) {
    if (group->def->verlet.collision.scale <= 0)
        return 0;
    int count = group->collider_count;
    const ref_collider *all = count > 0 ? tassel_reference_colliders_at(body, t) : NULL;
    for (int i = 0; i < count; i++)
        shapes[i] = all[group->colliders[i]];
    count += tassel_reference_ground(body, group, &shapes[count]);
    for (int i = 0; i < count && group->def->planar; i++)
        shapes[i] = in_plane(shapes[i], z);
    return count;
}

static void reset(tassel_reference *body, ref_group *group) {
    verlet *state = group->state;
    state->root = body->frames[group->anchor];
    state->tree.instance_scale = body->scale;
    tassel_reference_verlet_tune(&state->tree, &group->def->verlet);
    tassel_reference_verlet_reset(&state->tree, state->root);
    gather(body, group, 1, state->root.position.z, state->after);
}

static void carry(ref_group *group, const ref_move *move) {
    verlet *state = group->state;
    verlet_tree *tree = &state->tree;
    state->root.position = ref_move_point(move, state->root.position);
    state->root.rotation = ref_multiply(move->rotation, state->root.rotation);
    tree->rotation = ref_multiply(move->rotation, tree->rotation);
    tree->previous_rotation = ref_multiply(move->rotation, tree->previous_rotation);
    for (verlet_node *node = tree->nodes; node < tree->nodes + tree->count; node++) {
        node->position = ref_rotate(move->rotation, node->position);
        node->previous = ref_rotate(move->rotation, node->previous);
        node->velocity = ref_rotate(move->rotation, node->velocity);
    }
    for (ref_collider *shape = state->after; shape < state->after + group->collider_count; shape++) {
        shape->position = ref_move_point(move, shape->position);
        shape->rotation = ref_multiply(move->rotation, shape->rotation);
        if (shape->shape != TASSEL_BOX)
            shape->vector = ref_rotate(move->rotation, shape->vector);
    }
}

/* How far from the root a node's surface can be. */
static float extent(const verlet_tree *tree) {
    float furthest = 0;
    for (int i = 1; i < tree->count; i++)
        furthest = greater(furthest, tree->nodes[i].reach + tree->nodes[i].radius);
    return furthest;
}

static void run_step(tassel_reference *body, ref_group *group, const ref_step *step) {
    verlet *state = group->state;
    verlet_tree *tree = &state->tree;
    ref_collider *older = state->before;
    state->before = state->after;
    state->after = older;
    int count = gather(body, group, step->t, step->anchor.position.z, state->after), near_count = 0;
    float reach = count > 0 ? extent(tree) + ref_length(ref_sub(step->anchor.position, state->root.position)) : 0;
    for (int i = 0; i < count; i++) {
        if (i == group->collider_count)
            state->before[i] = state->after[i]; /* the ground never moves */
        float travel = ref_length(ref_sub(state->after[i].position, state->before[i].position));
        if (!shape_is_near(&state->after[i], step->anchor.position, reach + travel))
            continue;
        state->near_before[near_count] = state->before[i];
        state->near_after[near_count++] = state->after[i];
    }
    tree->acceleration = flatten(ref_add(group->def->verlet.constant_acceleration, step->acceleration), tree->planar);
    tassel_reference_verlet_step(tree, state->root, step->anchor, state->near_before, state->near_after, near_count);
    state->root = step->anchor;
}

static void output(tassel_reference *body, ref_group *group, float blend) {
    verlet *state = group->state;
    verlet_tree *tree = &state->tree;
    ref_frame root = body->frames[group->anchor];
    int count = gather(body, group, 1, root.position.z, state->near_after), near_count = 0;
    float reach = count > 0 ? extent(tree) : 0;
    for (int i = 0; i < count; i++) {
        ref_collider shape = state->near_after[i];
        shape.position = ref_sub(shape.position, root.position);
        if (shape_is_near(&shape, (tassel_vec3){0, 0, 0}, reach))
            state->near_after[near_count++] = shape;
    }
    tassel_reference_verlet_show(tree, root, blend, state->near_after, near_count);

    const ref_frame *rest_root = &body->rest[group->anchor];
    tassel_quat from_rest = ref_multiply(root.rotation, ref_inverse(rest_root->rotation));
    for (int i = 0; i < tree->count; i++) {
        verlet_node *node = &tree->nodes[i], *parent = &tree->nodes[node->parent];
        tassel_transform *local = &body->output[group->bones[i]];
        node->rotation = ref_multiply(node->turn, ref_multiply(from_rest, body->rest[group->bones[i]].rotation));
        if (i == 0) {
            tassel_quat aim = ref_multiply(ref_inverse(root.rotation), node->rotation);
            if (tree->aim_root)
                local->rotation = ref_multiply(body->input[group->anchor].rotation, aim);
            continue;
        }
        float scale = body->rest[group->bones[node->parent]].scale * root.scale / rest_root->scale;
        local->translation = ref_scale(ref_unrotate(parent->rotation, ref_sub(node->shown, parent->shown)), 1 / scale);
        local->rotation = ref_multiply(ref_inverse(parent->rotation), node->rotation);
    }
}

const ref_model tassel_reference_verlet = {create, reset, carry, run_step, output};
