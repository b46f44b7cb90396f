#include "instances.h"
#include "../core/memory.h"
#include "../input/binding.h"
#include "../kinematics/frames.h"
#include "../world/placement.h"
#include "../world/regroup.h"
#include "attach.h"
#include "pins.h"
#include "retune.h"
#include "ties.h"

#include <string.h>

static void lay_out(carver *memory, const tassel_rig *rig, instance *inst) {
    carve(memory, 1, sizeof *inst, 1);
    CARVE(memory, rig_slot, rig->slot_count);
    CARVE(memory, uint32_t, block_words(rig->bone_count));
    inst->frames = carve(memory, (size_t)rig->slot_count, sizeof(slot_frames), sizeof(slot_frames));
    inst->colliders = CARVE(memory, collider_frames, rig->collider_count);
    inst->view.sent = CARVE(memory, tassel_transform, rig->bone_count);
    inst->pose = CARVE(memory, tassel_transform, rig->bone_count);
    inst->strands = CARVE(memory, instance_strand, rig->strand_count);
    inst->own_colliders = CARVE(memory, rig_collider, rig->collider_count);
    if (rig->level_count > 1) {
        inst->stepped = CARVE(memory, slot_frames, rig->slot_count);
        inst->swings = CARVE(memory, collider_swing, rig->collider_count);
        inst->link_pose = CARVE(memory, tassel_transform, rig->bone_count);
    }
}

static void copy_from_rig(instance *inst, const tassel_rig *rig) {
    inst->guards_turns = rig->teleport_turn_speed > 0;
    inst->teleport_speed = rig->settings.teleport_speed;
    inst->slot_count = rig->slot_count;
    inst->strand_count = (uint16_t)rig->strand_count;
    inst->collider_count = (uint16_t)rig->collider_count;
    inst->bone_count = (uint16_t)rig->bone_count;
    inst->direct = true;
    for (int32_t i = 0; i < rig->slot_count; i++) {
        instance_slots(inst)[i] = rig->slots[i];
        inst->direct &= i == 0 || !rig->roles[rig->slots[i].bone];
    }
}

static void take_rest_pose(const tassel_world *world, instance *inst) {
    const tassel_rig *rig = inst->view.rig;
    for (int32_t i = 0; i < rig->bone_count; i++) {
        inst->view.sent[i] = inst->pose[i] = rig_rest(rig, i);
        if (inst->link_pose)
            inst->link_pose[i] = inst->pose[i];
    }
    for (int32_t i = 0; i < rig->collider_count; i++) {
        inst->own_colliders[i] = rig_colliders(rig)[i];
        inst->colliders[i].layers = rig_colliders(rig)[i].layers;
    }
    world->kernels->place(inst, (vec3){0, 0, 0}, false);
    tassel_instance_hold_frames(inst);
    if (inst->stepped)
        memcpy(inst->stepped, inst->frames, (size_t)rig->slot_count * sizeof *inst->frames);
}

instance *tassel_instance_build(tassel_world *world, const tassel_rig *rig, tassel_instance id, tassel_error *error) {
    carver memory = {0};
    lay_out(&memory, rig, &(instance){0});
    instance *inst = tassel_block_allocate(&world->def.allocator, memory.used);
    if (inst) {
        *inst = (instance){.root = tassel_identity_root(),
                           .flags = UNSTARTED,
                           .scale = 1,
                           .fade = 1,
                           .weight = 1,
                           .view = {.rig = rig, .id = id}};
        lay_out(&(carver){(char *)inst, 0}, rig, inst);
        copy_from_rig(inst, rig);
    }
    if (!inst || !tassel_cluster_add(world, inst) || !tassel_instance_take_rig_pins(world, inst)) {
        tassel_instance_discard(world, inst);
        tassel_runtime_out_of_memory(error);
        return NULL;
    }
    take_rest_pose(world, inst);
    for (int32_t i = 0; i < rig->strand_count; i++) {
        lane l = instance_lane(inst, i);
        *header_cell(&l, ROW_WEIGHT).at = l.group->weight;
        *header_cell(&l, ROW_SCALE).at = 1;
        *header_cell(&l, ROW_INERTIA).at = l.group->inertia;
        *header_cell(&l, ROW_REST_SIZE).at = l.strand->rest_size;
        tassel_lane_set_layers(world, &l, l.group->collision_layers);
        const tuning *shared = shared_tuning(world, l.group);
        tassel_lane_tune(&l, &l.group->tuning, solver_of(l.group->solver)->param_count);
        if (shared)
            tassel_lane_tune(&l, shared, field_param_count(solver_of(l.group->solver)));
        solver_of(l.group->solver)->shape(&l, true);
    }
    tassel_instance_retime(inst);
    tassel_instance_refresh_weights(inst);
    return inst;
}

void tassel_instance_discard(tassel_world *world, instance *inst) {
    if (inst) {
        tassel_cluster_remove(world, inst);
        tassel_ties_free(world, inst);
    }
    tassel_block_free(&world->def.allocator, inst);
}

tassel_status tassel_instance_create(tassel_world *world, const tassel_rig *rig, tassel_instance *id,
                                     tassel_error *error) {
    const tassel_allocator *allocator = &world->def.allocator;
    *id = (tassel_instance){0, 0};
    if (!rig)
        return tassel_runtime_fail(error, TASSEL_ERROR_INVALID, "an instance needs a rig");
    if (!tassel_block_reserve(allocator, &world->entries, &world->entry_capacity, world->instance_count + 1,
                              sizeof *world->entries) ||
        !tassel_block_reserve(allocator, &world->nearest, &world->nearest_capacity, world->instance_count + 1,
                              sizeof *world->nearest))
        return tassel_runtime_out_of_memory(error);
    int32_t index = world->first_free >= 0 ? world->first_free : world->entry_count;
    instance_entry *entry = &world->entries[index];
    tassel_instance fresh = {(uint32_t)index, entry->generation == UINT32_MAX ? 1 : entry->generation + 1};
    entry->instance = tassel_instance_build(world, rig, fresh, error);
    if (!entry->instance)
        return TASSEL_ERROR_MEMORY;
    if (world->first_free >= 0)
        world->first_free = entry->next_free;
    else
        world->entry_count++;
    entry->generation = fresh.generation;
    world->instance_count++;
    tassel_cluster_regroup(world, entry->instance);
    *id = fresh;
    return TASSEL_OK;
}

tassel_status tassel_instance_destroy(tassel_world *world, tassel_instance id) {
    instance *inst = find_instance(world, id);
    if (!inst)
        return TASSEL_ERROR_STALE;
    tassel_instance_shed(world, inst);
    tassel_instance_discard(world, inst);
    world->entries[id.index].instance = NULL;
    world->entries[id.index].next_free = world->first_free;
    world->first_free = (int32_t)id.index;
    world->instance_count--;
    return TASSEL_OK;
}

tassel_instance_state tassel_instance_get_state(const tassel_world *world, tassel_instance id) {
    const instance *inst = find_instance(world, id);
    if (!inst)
        return TASSEL_INSTANCE_STALE;
    if (inst->flags & CULLED && (inst->fade == 0 || inst->flags & WEIGHTLESS))
        return TASSEL_INSTANCE_CULLED;
    return inst->awake_count > 0 || inst->flags & UNSTARTED ? TASSEL_INSTANCE_AWAKE : TASSEL_INSTANCE_ASLEEP;
}

const tassel_transform *tassel_instance_get_pose(const tassel_world *world, tassel_instance id) {
    const instance *inst = find_instance(world, id);
    prefetch(instance_after(world, id, FAR_AHEAD), 2 * CACHE_LINE);
    return inst ? inst->pose : NULL;
}

tassel_status tassel_instance_get_root(const tassel_world *world, tassel_instance id, tassel_root *root) {
    const instance *inst = find_instance(world, id);
    if (!inst)
        return TASSEL_ERROR_STALE;
    *root = inst->root;
    return TASSEL_OK;
}

static tassel_status request(tassel_world *world, tassel_instance id, int32_t group, enum strand_request what) {
    strand_range range;
    tassel_status status = select_strands(world, id, group, &range, NULL);
    for (int32_t i = range.first; what == REQUEST_RESET && i < range.end; i++)
        range.instance->strands[i].requests &= (uint8_t)~REQUEST_FROM_POSE;
    if (status == TASSEL_OK)
        request_strands(&range, what);
    return status;
}

tassel_status tassel_instance_teleport(tassel_world *world, tassel_instance id, int32_t group) {
    return request(world, id, group, REQUEST_TELEPORT);
}

tassel_status tassel_instance_reset(tassel_world *world, tassel_instance id, int32_t group) {
    return request(world, id, group, REQUEST_RESET);
}

tassel_status tassel_instance_hand_over(tassel_world *world, tassel_instance id, int32_t group) {
    strand_range range;
    tassel_status status = select_strands(world, id, group, &range, NULL);
    if (status)
        return status;
    instance *inst = range.instance;
    if (inst->flags & BOUND)
        tassel_instance_read_binding(inst);
    for (int32_t i = range.first; i < range.end; i++) {
        lane l = instance_lane(inst, i);
        for (int j = 0; j < l.strand->joint_count; j++)
            inst->pose[l.joints[j].bone] = inst->view.sent[l.joints[j].bone];
        if (l.strand->aims_root)
            inst->pose[l.group->bones[0]] = inst->view.sent[l.group->bones[0]];
    }
    request_strands(&range, REQUEST_RESTART);
    request_strands(&range, REQUEST_FROM_POSE);
    return TASSEL_OK;
}

tassel_status tassel_instance_teleport_to(tassel_world *world, tassel_instance id, tassel_point position,
                                          tassel_quat rotation) {
    tassel_root root = {.position = position, .rotation = rotation};
    const instance *inst = find_instance(world, id);
    if (!inst)
        return TASSEL_ERROR_STALE;
    root.scale = inst->root.scale;
    tassel_status status = tassel_instance_set_root(world, id, &root);
    return status ? status : tassel_instance_teleport(world, id, TASSEL_ALL_GROUPS);
}
