#include "broad_phase.h"
#include "../core/memory.h"

#include <string.h>

/* Above 0, which marks a changed collider in the tree. */
#define LEAST_SWEEP 1e-6f
/* A moving collider's box has room for so many more frames' moves. */
#define SLACK_FRAMES 24
/* The exact test lets a box that turns or changes size act from up to this many times its radius. */
#define TURNING_BOX_REACH 10

bool tassel_world_reserve_bounds(tassel_world *world, int32_t collider_count) {
    bounds_tree *tree = &world->around.tree;
    return tassel_block_reserve(&world->def.allocator, &tree->nodes, &world->node_capacity, 2 * collider_count + 1,
                                sizeof *tree->nodes) &&
           tassel_block_reserve(&world->def.allocator, &world->stirred, &world->stirred_capacity, collider_count,
                                sizeof *world->stirred);
}

static bool stands_still(const world_collider *c) {
    return same_bytes(&c->frames.before, &c->frames.now, sizeof c->frames.now) &&
           c->position.x == c->position_before.x && c->position.y == c->position_before.y &&
           c->position.z == c->position_before.z;
}

/* The margins cover rounding, so that the ball rules out only what the exact test would: the bits stay the same. */
static ball ball_about(const world_collider *c) {
    const placed_collider *shape = &c->frames.now;
    bool round = shape->kind < KIND_INSIDE;
    vec3 middle = vec3_add(shape->point, vec3_scale(shape->extent, round ? 0.5f : 0));
    vec3 center = vec3_add(point_offset((tassel_point){0, 0, 0}, c->position), middle);
    float radius = round ? vec3_length(shape->extent) / 2 + max_float(shape->radius, tail_radius_of(shape))
                         : vec3_length(shape->extent);
    float rounding = 1e-6f * (vec3_length(center) + vec3_length(middle));
    radius = max_float(1.01f * radius + rounding, LEAST_SWEEP);
    return (ball){center, round || shape->kind == KIND_BOX ? radius : shape->kind == KIND_OFF ? 0 : INFINITY};
}

static ball ball_about_both(ball a, ball b) {
    if (!(a.radius > 0 && b.radius > 0))
        return a.radius > 0 ? a : b;
    vec3 apart = vec3_sub(b.center, a.center);
    float distance = vec3_length(apart), radius = (distance + a.radius + b.radius) / 2;
    if (!(radius > a.radius && radius > b.radius))
        return a.radius > b.radius ? a : b;
    vec3 center = vec3_add(a.center, vec3_scale(apart, (radius - a.radius) / distance));
    return (ball){center, radius + 1e-6f * (radius + vec3_length(center))};
}

static void bound(world_collider *c) {
    c->bounds = ball_about(c);
    c->moving = !stands_still(c);
}

static void list(tassel_world *world, world_collider *c) {
    if (!c->listed)
        world->stirred[world->stirred_count++] = (int32_t)(c - world->around.colliders);
    c->listed = true;
}

void tassel_world_stir_collider(tassel_world *world, world_collider *c) {
    ball was = c->stirred.radius > 0 ? c->stirred : c->bounds;
    bound(c);
    c->stirred = ball_about_both(was, c->bounds);
    list(world, c);
    world->colliders_changed = true;
}

void tassel_world_forget_collider(tassel_world *world, world_collider *c) {
    world->vacated = ball_about_both(world->vacated, c->stirred.radius > 0 ? c->stirred : c->bounds);
    c->bounds = c->stirred = (ball){{0, 0, 0}, 0};
    tassel_tree_remove(&world->around.tree, (int32_t)(c - world->around.colliders));
    world->colliders_changed = true;
}

void tassel_world_restore_collider(tassel_world *world, world_collider *c) {
    bound(c);
    list(world, c);
}

static void file_collider(tassel_world *world, int32_t index) {
    const world_collider *c = &world->around.colliders[index];
    const placed_collider *now = &c->frames.now, *before = &c->frames.before;
    ball b = c->stirred.radius > 0 ? c->stirred : c->bounds;
    float sweep = 0;
    if (c->moving) {
        float resized = vec3_length(vec3_sub(now->extent, before->extent));
        vec3 move = vec3_add(point_offset(c->position_before, c->position), vec3_sub(now->point, before->point));
        sweep = 1.01f * vec3_length(move) + 3 * resized;
        if (now->kind == KIND_BOX && (resized > 0 || !same_bytes(&now->rotation, &before->rotation, sizeof(quat))))
            b.radius *= TURNING_BOX_REACH;
    }
    tassel_tree_put(&world->around.tree, index, b.center, b.radius, SLACK_FRAMES * sweep,
                    c->moving || c->stirred.radius > 0 ? max_float(sweep, LEAST_SWEEP) : 0);
}

/* A collider stays on the list for one update after its last change, so that one in motion keeps its box. */
void tassel_world_file_colliders(tassel_world *world) {
    int32_t kept = 0;
    for (int32_t i = 0; i < world->stirred_count; i++) {
        world_collider *c = &world->around.colliders[world->stirred[i]];
        if (c->used)
            file_collider(world, world->stirred[i]);
        c->listed = c->used && (c->moving || c->stirred.radius > 0);
        if (c->listed)
            world->stirred[kept++] = world->stirred[i];
    }
    world->stirred_count = kept;
}

void tassel_world_hold_colliders(tassel_world *world) {
    for (int32_t i = 0; i < world->stirred_count; i++) {
        world_collider *c = &world->around.colliders[world->stirred[i]];
        c->frames.before = c->frames.now;
        c->position_before = c->position;
        c->rotation_before = c->rotation;
        c->moving = false;
        c->stirred.radius = 0;
    }
    world->vacated.radius = 0;
    world->colliders_changed = false;
}

static float largest_part(vec3 v) {
    return max_float(fabsf(v.x), max_float(fabsf(v.y), fabsf(v.z)));
}

/* Its bones laid end to end, which for a tree or a sheet is more than any branch of it. */
static float length_of(const lane *l) {
    const solver *s = solver_of(l->group->solver);
    float length = 0, radius = 0, size = fabsf(l->instance->frames[l->strand->anchor].now.scale), scale = size;
    for (int k = 0; k < l->strand->joint_count; k++) {
        tassel_transform input = instance_input(l->instance, l->joints[k].bone);
        length += vec3_length(input.translation) * scale;
        scale *= max_float(largest_part(input.scale), 1);
        radius = max_float(radius, s->radius ? s->radius(l, k) : 0);
    }
    int32_t tail = s->has_masses ? TASSEL_NO_BONE : l->joints[l->strand->joint_count - 1].tail;
    float last = tail < 0 ? l->group->leaf_tail : vec3_length(instance_input(l->instance, tail).translation);
    float widening = max_float(l->instance->scale, size / *header_cell(l, ROW_REST_SIZE).at);
    return length + last * max_float(scale, widening) + radius * widening;
}

/* From its root. Negative if it has a planar group, which meets colliders at any Z. */
static float reach_of(instance *inst) {
    float furthest = 0, longest = 0;
    bool planar = false;
    for (int32_t i = 0; i < inst->strand_count; i++) {
        lane l = instance_lane(inst, i);
        vec3 anchor = vec3_sub(inst->frames[l.strand->anchor].now.position, inst->frames[0].now.position);
        furthest = max_float(furthest, vec3_length(anchor));
        longest = max_float(longest, length_of(&l));
        planar |= l.group->planar;
    }
    /* The margin is for stretch, and a strand that hangs from another may be carried by it. */
    float reach = furthest + 1.25f * longest * (float)(2 * inst->view.rig->level_count - 1) + LEAST_SWEEP;
    return planar ? -reach : reach;
}

static bool touches(ball a, ball b, float depth) {
    vec3 apart = vec3_sub(a.center, b.center);
    apart.z *= depth;
    return b.radius > 0 && vec3_dot(apart, apart) <= (a.radius + b.radius) * (a.radius + b.radius);
}

static bool misses(ball b, const bounds_node *node, float depth) {
    vec3 below = vec3_sub(node->low, b.center), above = vec3_sub(b.center, node->high);
    float gap = max_float(max_float(below.x, above.x), max_float(below.y, above.y));
    return max_float(gap, max_float(below.z, above.z) * depth) > 1.01f * b.radius;
}

bool tassel_instance_near_change(const tassel_world *world, instance *inst) {
    /* A pin can stretch a strand to any length. */
    if (!world->colliders_changed || inst->flags & PINNED)
        return world->colliders_changed;
    if (inst->reach == 0)
        inst->reach = reach_of(inst);
    vec3 root = point_offset((tassel_point){0, 0, 0}, inst->root.position);
    ball own = {root, fabsf(inst->reach) + 1e-6f * largest_part(root)};
    float depth = inst->reach > 0 ? 1.0f : 0.0f;
    const bounds_tree *tree = &world->around.tree;
    int32_t stack[TREE_STACK];
    memcpy(stack, tree->roots, sizeof tree->roots);
    for (int count = TREE_ROOTS; count;) {
        int32_t at = stack[--count];
        const bounds_node *node = &tree->nodes[at];
        if (!at || !(node->sweep > 0) || misses(own, node, depth))
            continue;
        if (node->height > 1) {
            stack[count++] = node->children[0];
            stack[count++] = node->children[1];
        } else if (touches(own, world->around.colliders[at / 2].stirred, depth)) {
            return true;
        }
    }
    return touches(own, world->vacated, depth);
}
