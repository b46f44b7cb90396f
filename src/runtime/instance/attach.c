/* An attachment is an instance of its own, with copies of its wearer's colliders after its own. They are worked out
 * from the wearer's input before any job starts, so the two may be in different clusters and the wearer never knows. */
#include "attach.h"
#include "../core/memory.h"
#include "../input/binding.h"
#include "../kinematics/frames.h"
#include "../update/hiding.h"
#include "../world/batches.h"
#include "../world/placement.h"
#include "retune.h"
#include "ties.h"

static bool is_hit(const rig_collider *collider, uint32_t layers) {
    return layers == TASSEL_ALL_LAYERS || collider->layers & layers;
}

static void copy_colliders(instance *inst, const instance *wearer) {
    const attachment *worn = &inst->view.ties->worn;
    const rig_collider *sources = instance_collider_sources(wearer);
    placed_collider *next = worn->next;
    for (int32_t i = 0; i < wearer->collider_count; i++) {
        if (!is_hit(&rig_colliders(wearer->view.rig)[i], worn->layers))
            continue;
        int32_t bone = sources[i].slot ? wearer->view.rig->slots[sources[i].slot].bone : TASSEL_NO_BONE;
        frame at = tassel_instance_bone_frame(wearer, bone, inst->root.position);
        placed_collider placed;
        place_collider(&placed, &sources[i].form, &at, sources[i].rest_size);
        if (!vec3_usable(placed.point) || !vec3_usable(placed.extent) || tassel_instance_hides(wearer, bone))
            placed = (placed_collider){.kind = KIND_OFF};
        const void *last = next, *now = &placed;
        inst->flags |= memcmp(last, now, sizeof placed) != 0 ? ROOT_MOVED : 0;
        *next++ = placed;
    }
}

static void follow(tassel_world *world, instance *inst) {
    const attachment *worn = &inst->view.ties->worn;
    instance *wearer = find_instance(world, worn->wearer);
    if (wearer->flags & BOUND)
        tassel_instance_read_binding(wearer);
    tassel_point origin = wearer->root.position;
    frame bone = tassel_instance_bone_frame(wearer, worn->bone, origin), at = frame_child(&bone, &worn->offset);
    tassel_root root = {{origin.x + at.position.x, origin.y + at.position.y, origin.z + at.position.z},
                        at.rotation,
                        {at.scale, at.scale, at.scale}};
    tassel_instance_set_root(world, inst->view.id, &root);
    copy_colliders(inst, wearer);

    bool jumps = wearer->flags & HAS_REQUESTS && !(wearer->flags & CULLED);
    for (int32_t i = 0; i < wearer->strand_count; i++)
        jumps &= (wearer->strands[i].requests & REQUEST_TELEPORT) != 0;
    if (jumps)
        request_strands(&(strand_range){inst, 0, inst->strand_count}, REQUEST_TELEPORT);
    const platform_ride *ride = wearer->flags & RIDING ? &wearer->view.ties->ride : NULL;
    if (!ride || ride->stage <= RIDE_PLACED)
        tassel_instance_set_platform(world, inst->view.id, NULL, 0);
    if (ride && ride->stage != RIDE_OFF)
        tassel_instance_set_platform(world, inst->view.id,
                                     &(tassel_root){.position = ride->position, .rotation = ride->rotation},
                                     ride->inertia);
}

void tassel_world_follow_wearers(tassel_world *world) {
    for (int32_t i = 0; i < world->entry_count; i++)
        if (world->entries[i].instance && world->entries[i].instance->flags & ATTACHED)
            follow(world, world->entries[i].instance);
}

void tassel_instance_place_worn_colliders(instance *inst, bool advance) {
    const attachment *worn = &inst->view.ties->worn;
    for (int32_t i = 0; i < worn->collider_count; i++) {
        collider_frames *c = &inst->colliders[inst->collider_count + i];
        if (advance)
            c->before = c->now;
        c->now = worn->next[i];
        c->now.point = vec3_add(c->now.point, inst->frames[0].now.position);
        if (c->before.kind == KIND_OFF)
            c->before = c->now;
    }
}

/* The next instance from `*entry` on that `wearer` wears; NULL if there is none. */
static instance *next_worn(const tassel_world *world, const instance *wearer, int32_t *entry) {
    while (world->attached_count && *entry < world->entry_count) {
        instance *inst = world->entries[(*entry)++].instance;
        if (inst && inst->flags & ATTACHED && inst->view.ties->worn.wearer.index == wearer->view.id.index)
            return inst;
    }
    return NULL;
}

static void list_colliders(const tassel_world *world, instance *inst) {
    for (int32_t i = 0; i < inst->strand_count; i++) {
        lane l = instance_lane(inst, i);
        tassel_lane_list_colliders(&l);
        tassel_lane_set_layers(world, &l, l.batch->owners[l.index].layers);
    }
    inst->flags |= RETUNED;
}

static void drop_colliders(tassel_world *world, instance *inst) {
    collider_frames *block = inst->colliders;
    inst->colliders = memcpy(inst->view.ties->worn.own_place, block, inst->collider_count * sizeof *block);
    tassel_block_free(&world->def.allocator, block);
    inst->flags &= ~(uint32_t)ATTACHED;
    world->attached_count--;
}

static void take_off(tassel_world *world, instance *inst) {
    if (!(inst->flags & ATTACHED))
        return;
    drop_colliders(world, inst);
    list_colliders(world, inst);
    tassel_instance_set_platform(world, inst->view.id, NULL, 0);
}

static bool make_room(tassel_world *world, instance *inst, int32_t collider_count) {
    cluster *c = inst->cluster;
    for (int32_t i = 0; i < inst->strand_count; i++) {
        lane l = instance_lane(inst, i);
        if (solver_of(l.group->solver)->collides && !tassel_batch_reserve_colliders(world, l.batch))
            return false;
        if (l.group->collider_count + collider_count > c->collider_count)
            c->collider_count = l.group->collider_count + collider_count;
    }
    return tassel_ties_reserve(world, inst) && tassel_cluster_reserve_colliders(world, c, world->collider_capacity);
}

/* On failure nothing changes. */
static tassel_status put_on(tassel_world *world, instance *inst, attachment worn, tassel_error *error) {
    const instance *wearer = find_instance(world, worn.wearer);
    uint32_t taken = 0;
    for (int32_t i = 0; i < inst->collider_count; i++)
        taken |= inst->colliders[i].layers;
    worn.own_layer = 1u << (TASSEL_MAX_LAYERS - 1);
    while (worn.own_layer & taken)
        worn.own_layer >>= 1;
    worn.collider_count = 0;
    for (int32_t i = 0; i < wearer->collider_count; i++)
        worn.collider_count += is_hit(&rig_colliders(wearer->view.rig)[i], worn.layers);
    int32_t total = inst->collider_count + worn.collider_count;
    if (total > TASSEL_MAX_COLLIDERS || !worn.own_layer)
        return tassel_runtime_fail(error, TASSEL_ERROR_LIMIT,
                                   "an attachment must leave one layer free of its own colliders, and can hit 1,024 "
                                   "with its wearer's; this one has %d",
                                   total);
    size_t size = (size_t)total * sizeof(collider_frames) + (size_t)worn.collider_count * sizeof(placed_collider);
    collider_frames *block =
        make_room(world, inst, total) ? tassel_block_allocate(&world->def.allocator, size + 1) : NULL;
    if (!block)
        return tassel_runtime_out_of_memory(error);
    if (inst->flags & ATTACHED)
        drop_colliders(world, inst);
    worn.own_place = inst->colliders;
    worn.next = (placed_collider *)(void *)(block + total);
    inst->colliders = memcpy(block, inst->colliders, inst->collider_count * sizeof *block);
    for (int32_t i = inst->collider_count; i < total; i++)
        block[i] = (collider_frames){.before.kind = KIND_OFF, .now.kind = KIND_OFF, .layers = worn.own_layer};
    inst->view.ties->worn = worn;
    inst->flags |= ATTACHED | ROOT_MOVED;
    world->attached_count++;
    list_colliders(world, inst);
    /* Neither the move to the bone nor the arrival of the colliders is motion. */
    request_strands(&(strand_range){inst, 0, inst->strand_count}, REQUEST_TELEPORT);
    follow(world, inst);
    return TASSEL_OK;
}

tassel_status tassel_instance_attach(tassel_world *world, tassel_instance id, tassel_instance wearer_id, int32_t bone,
                                     const tassel_transform *offset, uint32_t layers, tassel_error *error) {
    instance *inst = find_instance(world, id), *wearer = find_instance(world, wearer_id);
    if (!inst || !wearer)
        return tassel_runtime_fail(error, TASSEL_ERROR_STALE, "the %s was destroyed, or never made",
                                   inst ? "wearer" : "instance");
    if (bone < TASSEL_NO_BONE || bone >= wearer->bone_count)
        return tassel_runtime_fail(error, TASSEL_ERROR_NOT_FOUND, "the wearer has no bone %d; it has %d", bone,
                                   wearer->bone_count);
    if (inst == wearer || wearer->flags & ATTACHED || next_worn(world, inst, &(int32_t){0}))
        return INVALID(error, "an attachment cannot wear itself or another; attach each to the character");
    if (offset && !transform_usable(offset))
        return INVALID(error, "an attachment's offset must be finite, with no zero scale");
    return put_on(world, inst,
                  (attachment){.wearer = wearer_id,
                               .bone = bone,
                               .offset = offset ? *offset : tassel_identity_transform(),
                               .layers = layers},
                  error);
}

tassel_status tassel_instance_detach(tassel_world *world, tassel_instance id) {
    instance *inst = find_instance(world, id);
    if (inst)
        take_off(world, inst);
    return inst ? TASSEL_OK : TASSEL_ERROR_STALE;
}

void tassel_instance_shed(tassel_world *world, instance *inst) {
    take_off(world, inst);
    int32_t entry = 0;
    for (instance *worn; (worn = next_worn(world, inst, &entry));)
        take_off(world, worn);
}

void tassel_instance_keep_attachments(tassel_world *world, instance *inst, instance *old, const int32_t *old_bones) {
    if (old->flags & ATTACHED) {
        world->attached_count--;
        put_on(world, inst, old->view.ties->worn, NULL);
    }
    int32_t entry = 0;
    for (instance *worn; (worn = next_worn(world, inst, &entry));) {
        attachment again = worn->view.ties->worn;
        int32_t bone = again.bone < 0 ? TASSEL_NO_BONE : 0;
        while (bone >= 0 && bone < inst->bone_count && old_bones[bone] != again.bone)
            bone++;
        again.bone = bone;
        if (bone == inst->bone_count || put_on(world, worn, again, NULL))
            take_off(world, worn);
    }
}
