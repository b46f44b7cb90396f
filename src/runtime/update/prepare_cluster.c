#include "prepare_cluster.h"
#include "../input/binding.h"
#include "../world/broad_phase.h"
#include "culling.h"
#include "detail.h"
#include "prepare.h"

enum { FAR = 14, NEAR = 5 }; /* instances ahead */

/* All that lies before `sent` is read in each frame. The body's bones usually come first in a pose. */
static void fetch_poses(const instance *inst) {
    const size_t block_size = BLOCK_BONES * sizeof *inst->pose + CACHE_LINE / 2;
    size_t size = (size_t)((const char *)inst->view.sent - (const char *)(inst + 1)) + block_size;
    prefetch(inst + 1, size < MOST_PREFETCHED ? size : MOST_PREFETCHED);
    prefetch(inst->pose, block_size);
    if (!(inst->flags & BLOCKS_MOVED))
        return;
    prefetch_roles(inst);
    EACH_LANE (block, *instance_unshown(inst)) {
        prefetch(inst->view.sent + (size_t)block * BLOCK_BONES, block_size);
        prefetch(inst->pose + (size_t)block * BLOCK_BONES, block_size);
    }
}

/* In two stages, since an instance's first lines say where the rest is. */
static void fetch_ahead(const cluster *c, int32_t i) {
    if (i + FAR < c->instance_count)
        prefetch(c->instances[i + FAR], sizeof(instance) + CACHE_LINE);
    const instance *inst = i + NEAR < c->instance_count ? c->instances[i + NEAR] : NULL;
    if (!CAN_PREFETCH || !inst || !inst->awake_count)
        return;
    if (inst->collider_count)
        prefetch(rig_colliders(inst->view.rig),
                 (size_t)(inst->collider_count < 32 ? inst->collider_count + 1 : 32) * sizeof(rig_collider));
    fetch_poses(inst);
}

static void count_awake(const tassel_world *world, instance *inst, bool held) {
    if ((world->detail_distance > 0 || inst->flags & HALVED) && inst->awake_count && !held)
        tassel_instance_choose_detail(world, inst);
    assert(inst->awake_count >= 0 && inst->awake_count <= inst->strand_count);
    inst->cluster->stats.awake += inst->awake_count > 0;
}

static void prepare(const tassel_world *world, instance *inst, float seconds, const float *placed) {
    count_awake(world, inst,
                !tassel_instance_prepare(world, inst, seconds, world->has_force ? &world->force : NULL, placed));
}

/* Instances of one layout wait for each other, and have their frames placed together. */
typedef struct kin_queue {
    int count;
    instance *waiting[MAX_WIDTH];
} kin_queue;

enum { KIN_QUEUES = 16 };

static void prepare_kin(const tassel_world *world, kin_queue *queue, float seconds) {
    float placed[MAX_WIDTH];
    bool together = 2 * queue->count > world->kernels->width;
    if (together)
        world->kernels->place_kin(queue->waiting, queue->count, placed);
    for (int i = 0; i < queue->count; i++)
        prepare(world, queue->waiting[i], seconds, together ? &placed[i] : NULL);
    queue->count = 0;
}

static void join_kin(const tassel_world *world, kin_queue *queues, instance *inst, float seconds) {
    kin_queue *queue = &queues[inst->layout % KIN_QUEUES];
    if (queue->count && queue->waiting[0]->layout != inst->layout)
        prepare_kin(world, queue, seconds);
    queue->waiting[queue->count++] = inst;
    if (queue->count == world->kernels->width)
        prepare_kin(world, queue, seconds);
}

void tassel_cluster_prepare(const tassel_world *world, cluster *c, float seconds) {
    bool culling = world->culling.max_count > 0 || world->culling.max_distance > 0;
    bool stirred = world->has_force || world->wind_changed || world->def.contacts || wind_gusts(&world->around.wind);
    kin_queue queues[KIN_QUEUES];
    for (int i = 0; i < KIN_QUEUES; i++)
        queues[i].count = 0;
    for (int32_t i = 0; i < c->instance_count; i++) {
        instance *inst = c->instances[i];
        if (inst->awake_count)
            fetch_ahead(c, i);
        else if (i + FAR < c->instance_count)
            prefetch(c->instances[i + FAR], 1);
        if (inst->flags & BOUND)
            tassel_instance_read_binding(inst);
        if ((culling || inst->flags & (CULLED | FADED | HELD_BACK)) && tassel_instance_cull(world, inst, seconds)) {
            c->stats.culled += !(inst->flags & PAUSED) || inst->flags & WEIGHTLESS || inst->fade == 0;
            continue;
        }
        if (world->kernels->place_kin && tassel_instance_moves_plainly(inst))
            join_kin(world, queues, inst, seconds);
        else if (stirred || inst->flags & ~(uint32_t)(BOUND | OWN_COLLIDERS | FADED | HALVED | QUARTERED) ||
                 (world->colliders_changed && tassel_instance_near_change(world, inst)))
            prepare(world, inst, seconds, NULL);
        else if (inst->awake_count)
            count_awake(world, inst, false);
    }
    for (int i = 0; i < KIN_QUEUES; i++)
        if (queues[i].count)
            prepare_kin(world, &queues[i], seconds);
    c->stats.asleep = c->instance_count - c->stats.awake - c->stats.culled;
}
