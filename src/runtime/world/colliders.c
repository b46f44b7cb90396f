/* Making, moving and changing colliders. */
#include "../core/memory.h"
#include "../describe/defs.h"
#include "broad_phase.h"
#include "placement.h"

#include <string.h>

enum { GROUND = 0 };

static world_collider *find_collider(const tassel_world *world, tassel_collider id) {
    if (id.index == GROUND || id.index >= (uint32_t)world->around.collider_count)
        return NULL;
    world_collider *c = &world->around.colliders[id.index];
    return c->used && c->generation == id.generation ? c : NULL;
}

static bool make_room(tassel_world *world, int32_t count) {
    if (count <= world->around.collider_count)
        return true;
    if (!tassel_block_reserve(&world->def.allocator, &world->around.colliders, &world->collider_capacity, count,
                              sizeof *world->around.colliders) ||
        !tassel_world_reserve_bounds(world, count))
        return false;
    for (int32_t i = 0; i < world->cluster_count; i++)
        if (!tassel_cluster_reserve_colliders(world, world->clusters[i], world->collider_capacity))
            return false;
    world->around.collider_count = count;
    return true;
}

static void put(tassel_world *world, world_collider *c, tassel_point position, quat rotation, bool sweep) {
    frame turned = {{0, 0, 0}, 1, quat_unit(rotation)};
    place_collider(&c->frames.now, &c->form, &turned, 1);
    c->position = position;
    c->rotation = rotation;
    if (!sweep) {
        c->frames.before = c->frames.now;
        c->position_before = position;
        c->rotation_before = rotation;
    }
    tassel_world_stir_collider(world, c);
}

static void occupy(tassel_world *world, world_collider *c, const tassel_collider_def *def, tassel_point position) {
    world->around.used_collider_count += !c->used;
    c->used = true;
    tassel_described described = tassel_describe_collider(def);
    c->form = tassel_collider_form(&described);
    c->frames.layers = def->layers;
    put(world, c, position, QUAT_IDENTITY, false);
}

static void vacate(tassel_world *world, world_collider *c) {
    world->around.used_collider_count -= c->used;
    if (c->used)
        tassel_world_forget_collider(world, c);
    c->used = false;
    c->frames.layers = 0;
}

tassel_status tassel_collider_create(tassel_world *world, const tassel_collider_def *def, tassel_point position,
                                     tassel_collider *id, tassel_error *error) {
    if (id)
        *id = (tassel_collider){0, 0};
    culprit where = {"world collider", NULL, -1};
    tassel_status status = tassel_blame(where, tassel_check_collider_def(def, error), error);
    if (status)
        return status;
    tassel_described described = tassel_describe_collider(def);
    status = tassel_collider_check(&described, NULL, where, error);
    if (status)
        return status;
    if (!point_usable(position))
        return tassel_runtime_fail(error, TASSEL_ERROR_INVALID, "world collider: its position must be finite");
    int32_t index = world->first_gap > GROUND ? world->first_gap : GROUND + 1;
    while (index < world->around.collider_count && world->around.colliders[index].used)
        index++;
    world->first_gap = index;
    if (!make_room(world, index + 1))
        return tassel_runtime_out_of_memory(error);
    world_collider *c = &world->around.colliders[index];
    c->generation = c->generation == UINT32_MAX ? 1 : c->generation + 1;
    occupy(world, c, def, position);
    if (id)
        *id = (tassel_collider){(uint32_t)index, c->generation};
    return TASSEL_OK;
}

tassel_status tassel_collider_destroy(tassel_world *world, tassel_collider id) {
    world_collider *c = find_collider(world, id);
    if (!c)
        return TASSEL_ERROR_STALE;
    vacate(world, c);
    world->first_gap = (int32_t)id.index < world->first_gap ? (int32_t)id.index : world->first_gap;
    return TASSEL_OK;
}

static bool stands_at(const world_collider *c, tassel_point p, quat q) {
    return c->position.x == p.x && c->position.y == p.y && c->position.z == p.z && c->rotation.x == q.x &&
           c->rotation.y == q.y && c->rotation.z == q.z && c->rotation.w == q.w;
}

static tassel_status move(tassel_world *world, tassel_collider id, tassel_point position, quat rotation, bool sweep) {
    world_collider *c = find_collider(world, id);
    if (!c)
        return TASSEL_ERROR_STALE;
    if (!point_usable(position) || !quat_usable(rotation))
        return TASSEL_ERROR_INVALID;
    /* Hosts send every collider every frame; one that has not moved must wake nothing. */
    if (!sweep || !stands_at(c, position, rotation))
        put(world, c, position, rotation, sweep);
    return TASSEL_OK;
}

tassel_status tassel_collider_move(tassel_world *world, tassel_collider id, tassel_point position,
                                   tassel_quat rotation) {
    return move(world, id, position, rotation, true);
}

tassel_status tassel_collider_teleport(tassel_world *world, tassel_collider id, tassel_point position,
                                       tassel_quat rotation) {
    return move(world, id, position, rotation, false);
}

static bool same_form(const collider_form *a, const collider_form *b) {
    const void *x = a, *y = b;
    return memcmp(x, y, sizeof *a) == 0;
}

tassel_status tassel_collider_set(tassel_world *world, tassel_collider id, const char *name, const float *values,
                                  int32_t count, tassel_error *error) {
    world_collider *c = find_collider(world, id);
    if (!c)
        return tassel_runtime_fail(error, TASSEL_ERROR_STALE, "the collider was destroyed, or is of another world");
    collider_form was = c->form;
    tassel_status status =
        tassel_collider_reform(&c->form, name, values, count, (culprit){"world collider", NULL, -1}, error);
    if (status || same_form(&was, &c->form))
        return status;
    place_collider(&c->frames.before, &c->form, &(frame){{0, 0, 0}, 1, quat_unit(c->rotation_before)}, 1);
    put(world, c, c->position, c->rotation, true);
    return TASSEL_OK;
}

tassel_status tassel_instance_set_collider(tassel_world *world, tassel_instance id, int32_t collider, const char *name,
                                           const float *values, int32_t count, tassel_error *error) {
    strand_range range;
    tassel_status status = select_strands(world, id, TASSEL_ALL_GROUPS, &range, error);
    if (status)
        return status;
    instance *inst = range.instance;
    if (collider < 0 || collider >= inst->collider_count)
        return tassel_runtime_fail(error, TASSEL_ERROR_NOT_FOUND, "collider %d does not exist; the rig has %d",
                                   collider, inst->collider_count);
    rig_collider *own = &inst->own_colliders[collider];
    collider_form was = own->form;
    status = tassel_collider_reform(&own->form, name, values, count, (culprit){"collider", NULL, collider}, error);
    if (status || same_form(&was, &own->form))
        return status;
    /* Both frames take the new form, so that the change is not mistaken for a move. */
    const slot_frames *bone = &inst->frames[own->slot];
    place_collider(&inst->colliders[collider].before, &own->form, &bone->before, own->rest_size);
    place_collider(&inst->colliders[collider].now, &own->form, &bone->now, own->rest_size);
    inst->flags |= OWN_COLLIDERS | RETUNED;
    return TASSEL_OK;
}

tassel_status tassel_world_set_ground(tassel_world *world, double height, uint32_t layers) {
    tassel_point position = {0, height, 0};
    if (!point_usable(position))
        return TASSEL_ERROR_INVALID;
    if (!make_room(world, GROUND + 1))
        return TASSEL_ERROR_MEMORY;
    world_collider *ground = &world->around.colliders[GROUND];
    tassel_collider_def def = tassel_default_collider_def(TASSEL_PLANE);
    def.layers = layers;
    if (!layers)
        vacate(world, ground);
    else if (ground->frames.layers != layers || ground->position.y != height)
        occupy(world, ground, &def, position);
    return TASSEL_OK;
}
