/* One frame of a world: a job for each cluster. */
#include "../instance/attach.h"
#include "../instance/input.h"
#include "../stepping/run.h"
#include "../stepping/sleep.h"
#include "../world/broad_phase.h"
#include "culling.h"
#include "detail.h"
#include "frames.h"
#include "prepare.h"
#include "warm.h"

static bool has_budget(const tassel_world *world) {
    return world->def.max_milliseconds_per_frame > 0;
}

tassel_status tassel_world_begin(tassel_world *world, double dt, int32_t *job_count) {
    *job_count = 0;
    if (!(dt >= 0) || isinf(dt))
        return TASSEL_ERROR_INVALID;
    double allowed = dt;
    if (has_budget(world)) {
        world->budget.started = world->def.clock(world->def.context);
        allowed = tassel_budget_allowance(&world->budget, world->def.max_milliseconds_per_frame, dt);
    }
    tassel_clock_advance(&world->clock, dt, allowed);
    if (world->culling.max_count > 0)
        tassel_world_rank_instances(world);
    if (world->attached_count)
        tassel_world_follow_wearers(world);
    tassel_world_file_colliders(world);
    *job_count = world->cluster_count;
    return TASSEL_OK;
}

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

static void prepare_instances(const tassel_world *world, cluster *c, float seconds) {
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
        if (tassel_instance_moves_plainly(inst))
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

static void finish_batch(batch *b, bool time_passed) {
    b->flags[LANES_FORCED] &= ~b->stepped;
    b->flags[LANES_PUSHED] &= ~b->stepped;
    b->flags[LANES_ANIMATED] &= time_passed ? b->flags[LANES_HELD] : ~0u;
    b->flags[LANES_FORCED_NOW] = b->flags[LANES_PUSHED_NOW] = b->flags[LANES_HELD] = b->flags[LANES_STILL] = 0;
    b->stepped = b->calm = b->flags[LANES_RIDING] = 0;
}

void tassel_world_solve(tassel_world *world, int32_t index) {
    if (index < 0 || index >= world->cluster_count)
        return;
    job j = {world,
             world->clusters[index],
             world->clock.span,
             false,
             SLEEP_SPEED,
             world->clock.span.end > world->clock.span.start};
    j.cluster->stats = (tassel_update_stats){0};
    prepare_instances(world, j.cluster, input_seconds(&world->clock));
    if (j.cluster->has_newborn)
        tassel_cluster_prewarm(world, j.cluster);
    tassel_job_run(&j);
    for (int32_t i = 0; world->restored && i < j.cluster->instance_count; i++)
        if (j.cluster->instances[i]->awake_count)
            j.cluster->rescues += tassel_instance_rescue_pose(j.cluster->instances[i]);
    for (int32_t i = 0; i < j.cluster->batch_count; i++)
        if (j.cluster->batches[i]->calm)
            tassel_batch_sleep(world, j.cluster->batches[i], j.cluster->batches[i]->calm);
    for (int32_t i = 0; i < j.cluster->batch_count; i++)
        finish_batch(j.cluster->batches[i], j.closes);
}

void tassel_world_apply(tassel_world *world, int32_t index) {
    if (index < 0 || index >= world->cluster_count)
        return;
    const cluster *c = world->clusters[index];
    for (int32_t i = 0; c->bound_count && i < c->instance_count; i++)
        if (c->instances[i]->flags & BOUND)
            tassel_instance_write_binding(c->instances[i]);
}

static tassel_update_stats sum_stats(const tassel_world *world) {
    tassel_update_stats sum = {0};
    for (int32_t i = 0; i < world->cluster_count; i++) {
        const tassel_update_stats *part = &world->clusters[i]->stats;
        sum.steps = part->steps > sum.steps ? part->steps : sum.steps;
        sum.time_dropped = part->time_dropped > sum.time_dropped ? part->time_dropped : sum.time_dropped;
        sum.joint_steps += part->joint_steps;
        sum.awake += part->awake;
        sum.asleep += part->asleep;
        sum.culled += part->culled;
        sum.skipped_poses += part->skipped_poses;
    }
    sum.time_dropped += world->clock.dt * world->clock.span.lead;
    return sum;
}

void tassel_world_end(tassel_world *world, tassel_update_stats *stats) {
    if (stats)
        *stats = sum_stats(world);
    double seconds = span_seconds(&world->clock.span);
    if (world->colliders_changed && seconds > 0)
        tassel_world_hold_colliders(world);
    world->force = (vec3){0, 0, 0};
    world->has_force = world->wind_changed = false;
    if (has_budget(world))
        tassel_budget_record(&world->budget, world->def.max_milliseconds_per_frame,
                             world->def.clock(world->def.context) - world->budget.started, seconds);
}

static void run_job(void *world, int32_t index) {
    tassel_world_solve(world, index);
    tassel_world_apply(world, index);
}

tassel_status tassel_world_update(tassel_world *world, double dt, tassel_update_stats *stats) {
    int32_t jobs;
    tassel_status status = tassel_world_begin(world, dt, &jobs);
    if (status)
        return status;
    if (world->def.parallel_for && jobs > 1)
        world->def.parallel_for(world->def.context, jobs, run_job, world);
    else
        for (int32_t i = 0; i < jobs; i++)
            run_job(world, i);
    tassel_world_end(world, stats);
    return TASSEL_OK;
}
