#include "culling.h"
#include "../input/pass_through.h"
#include "../stepping/sleep.h"

#include <string.h>

tassel_status tassel_world_set_culling(tassel_world *world, const tassel_culling *culling) {
    if (!point_usable(culling->viewer) || !(culling->max_distance >= 0) || culling->max_count < 0 ||
        !(culling->fade_seconds >= 0 && culling->fade_seconds <= 1e6f))
        return TASSEL_ERROR_INVALID;
    world->culling = *culling;
    return TASSEL_OK;
}

tassel_status tassel_world_set_viewers(tassel_world *world, const tassel_point *viewers, int32_t count) {
    if (count < 0 || (count && !viewers))
        return TASSEL_ERROR_INVALID;
    if (count > TASSEL_MAX_VIEWERS)
        return TASSEL_ERROR_LIMIT;
    for (int32_t i = 0; i < count; i++)
        if (!point_usable(viewers[i]))
            return TASSEL_ERROR_INVALID;
    for (int32_t i = 0; i < TASSEL_MAX_VIEWERS; i++)
        world->viewers[i] = i < count ? viewers[i] : (tassel_point){0, 0, 0};
    world->viewer_count = count;
    return TASSEL_OK;
}

tassel_status tassel_instance_set_mode(tassel_world *world, tassel_instance id, tassel_instance_mode mode) {
    instance *inst = find_instance(world, id);
    if (!inst || (uint32_t)mode > TASSEL_MODE_HIDDEN)
        return inst ? TASSEL_ERROR_INVALID : TASSEL_ERROR_STALE;
    inst->flags &= ~(uint32_t)(PAUSED | HIDDEN);
    inst->flags |= mode == TASSEL_MODE_PAUSED ? PAUSED : mode == TASSEL_MODE_HIDDEN ? HIDDEN : 0;
    return TASSEL_OK;
}

static float square_from(tassel_point viewer, const instance *inst) {
    vec3 offset = point_offset(viewer, inst->root.position);
    return vec3_dot(offset, offset);
}

float tassel_viewer_distance_square(const tassel_world *world, const instance *inst) {
    float nearest = square_from(world->viewer_count ? world->viewers[0] : world->culling.viewer, inst);
    for (int32_t i = 1; i < world->viewer_count; i++)
        nearest = min_float(nearest, square_from(world->viewers[i], inst));
    return nearest;
}

/* Positive floats order as their bits do; the index breaks ties. */
static uint64_t rank_of(float square, uint32_t index) {
    uint32_t bits;
    memcpy(&bits, &square, sizeof bits);
    return (uint64_t)bits << 32 | index;
}

static void replace_largest(uint64_t *heap, int32_t count, uint64_t rank) {
    int32_t at = 0;
    for (int32_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && heap[child + 1] > heap[child];
        if (heap[child] <= rank)
            break;
        heap[at] = heap[child];
    }
    heap[at] = rank;
}

void tassel_world_rank_instances(tassel_world *world) {
    int32_t kept = world->culling.max_count;
    world->furthest_kept = UINT64_MAX;
    if (kept >= world->instance_count)
        return;
    memset(world->nearest, 0xFF, (size_t)kept * sizeof *world->nearest);
    for (int32_t i = 0; i < world->entry_count; i++) {
        instance *inst = world->entries[i].instance;
        if (!inst || inst->flags & HELD_BACK)
            continue;
        if (inst->flags & BOUND && inst->binding.root)
            tassel_instance_set_root(world, inst->view.id, inst->binding.root);
        uint64_t rank = rank_of(tassel_viewer_distance_square(world, inst), (uint32_t)i);
        if (rank < world->nearest[0])
            replace_largest(world->nearest, kept, rank);
    }
    world->furthest_kept = world->nearest[0];
}

static bool wanted(const tassel_world *world, const instance *inst) {
    const tassel_culling *culling = &world->culling;
    float square = tassel_viewer_distance_square(world, inst);
    if (culling->max_distance > 0 && square > culling->max_distance * culling->max_distance)
        return false;
    /* The first test spares most of a crowd a look at its id, which is in another cache line. */
    return culling->max_count == 0 ||
           (rank_of(square, 0) <= world->furthest_kept && rank_of(square, inst->view.id.index) <= world->furthest_kept);
}

static void show_input(instance *inst) {
    bool frozen = (inst->flags & (PAUSED | WEIGHTLESS | UNSTARTED)) == PAUSED && inst->fade > 0;
    tassel_instance_pass_through(inst);
    for (int32_t i = 0; !frozen && i < inst->view.rig->output_count; i++)
        inst->pose[inst->view.rig->output_bones[i]] = inst->view.sent[inst->view.rig->output_bones[i]];
    inst->flags &= ~(uint32_t)POSE_MOVED;
}

void tassel_instance_stop(instance *inst) {
    for (int32_t i = 0; i < inst->view.rig->strand_count; i++) {
        lane l = instance_lane(inst, i);
        tassel_lane_set_awake(&l, false);
        lane_mark(&l, LANES_FORCED, false);
        lane_mark(&l, LANES_PUSHED, false);
    }
    /* It will come back as from a teleport, with the shape and speed that it has now. */
    request_strands(&(strand_range){inst, 0, inst->strand_count}, REQUEST_TELEPORT);
    inst->flags |= CULLED | ROOT_MOVED;
    show_input(inst);
}

/* True if the instance takes no further part in this frame. */
bool tassel_instance_cull(const tassel_world *world, instance *inst, float seconds) {
    bool at_once = inst->flags & (WEIGHTLESS | PAUSED), keep = !(inst->flags & HELD_BACK) && wanted(world, inst);
    if (inst->flags & CULLED && (at_once || (!keep && inst->fade == 0))) {
        /* RETUNED: a paused one may have lost its weight. */
        if (inst->flags & (POSE_MOVED | RETUNED) && !(inst->flags & INPUT_REFUSED))
            show_input(inst);
        inst->flags &= ~(uint32_t)(INPUT_REFUSED | RETUNED);
        return true;
    }
    if (at_once) {
        tassel_instance_stop(inst);
        return true;
    }
    if (keep && !(inst->flags & (FADED | CULLED)))
        return false;
    float change = world->culling.fade_seconds > 0 && !(inst->flags & UNSTARTED && inst->fade > 0)
                       ? seconds / world->culling.fade_seconds
                       : 1;
    /* An instance that comes back starts from its animated pose. */
    if (!(inst->flags & CULLED) || inst->fade > 0 || change >= 1)
        inst->fade = clamp_float(inst->fade + (keep ? change : -change), 0, 1);
    inst->flags = (inst->flags & ~(uint32_t)(CULLED | FADED)) | RETUNED | (inst->fade < 1 || !keep ? FADED : 0);
    if (keep || inst->fade > 0)
        return false;
    tassel_instance_stop(inst);
    return true;
}
