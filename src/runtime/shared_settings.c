/* Verlet settings that many trees share by name. */
#include "params.h"
#include "support.h"
#include "world.h"

#include <string.h>

/* With room for the longest curves, so that an edit never allocates. */
typedef struct settings_block {
    tassel_verlet_params params;
    tassel_curve_key keys[VERLET_CURVES][TASSEL_MAX_CURVE_KEYS];
    char name[];
} settings_block;

static const shared_settings *find_shared(const tassel_world *world, const char *name) {
    for (int32_t i = 0; name && i < world->shared_count; i++)
        if (strcmp(world->shared[i].name, name) == 0)
            return &world->shared[i];
    return NULL;
}

const void *tassel_group_params(const tassel_world *world, const rig_group *group, tassel_verlet_params *room) {
    if (group->solver != TASSEL_VERLET)
        return group->params;
    *room = tassel_verlet_unpack(group->params);
    const shared_settings *shared = find_shared(world, group->shared_settings);
    return shared ? shared->params : room;
}

static const shared_settings *add_shared(tassel_world *world, const char *name) {
    if (!tassel_block_reserve(&world->def.allocator, &world->shared, &world->shared_capacity, world->shared_count + 1,
                              sizeof *world->shared))
        return NULL;
    settings_block *block = tassel_block_allocate(&world->def.allocator, sizeof *block + strlen(name) + 1);
    if (!block)
        return NULL;
    memcpy(block->name, name, strlen(name) + 1);
    world->shared[world->shared_count] = (shared_settings){block->name, &block->params};
    return &world->shared[world->shared_count++];
}

static void store(settings_block *block, const tassel_verlet_params *params) {
    block->params = *params;
    for (int32_t i = 0, curves = 0; i < tassel_param_count(TASSEL_VERLET); i++) {
        const tassel_param_info *param = tassel_param_at(TASSEL_VERLET, i);
        if (param->type != TASSEL_PARAM_CURVE)
            continue;
        tassel_curve curve = *param_curve(param, params);
        for (int32_t k = 0; k < curve.key_count; k++)
            block->keys[curves][k] = curve.keys[k];
        curve.keys = block->keys[curves++];
        memcpy((char *)&block->params + param->offset, &curve, sizeof curve);
    }
}

static void retune(instance *inst, const shared_settings *shared) {
    bool any = false;
    for (int32_t i = 0; i < inst->rig->strand_count; i++) {
        lane l = instance_lane(inst, i);
        if (l.group->solver == TASSEL_VERLET && l.group->shared_settings &&
            strcmp(l.group->shared_settings, shared->name) == 0) {
            tassel_lane_tune_all(&l, shared->params);
            any = true;
        }
    }
    if (any) {
        tassel_instance_retime(inst);
        inst->flags |= RETUNED;
    }
}

tassel_status tassel_world_share_settings(tassel_world *world, const char *name, const tassel_verlet_params *params,
                                          tassel_error *error) {
    if (!name || !params)
        return tassel_runtime_fail(error, TASSEL_ERROR_INVALID, "shared settings need a name and parameters");
    tassel_status status = tassel_params_check(TASSEL_VERLET, params, (place){"shared settings", name}, error);
    if (status)
        return status;
    const shared_settings *shared = find_shared(world, name);
    shared = shared ? shared : add_shared(world, name);
    if (!shared)
        return tassel_runtime_out_of_memory(error);
    store((settings_block *)shared->params, params);
    for (int32_t i = 0; i < world->entry_count; i++)
        if (world->entries[i].instance)
            retune(world->entries[i].instance, shared);
    return TASSEL_OK;
}
