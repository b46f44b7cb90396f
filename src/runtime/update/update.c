/* One frame of a world: a job for each cluster. */
#include "../input/binding.h"
#include "../instance/attach.h"
#include "../kinematics/frames.h"
#include "../stepping/run.h"
#include "../stepping/sleep.h"
#include "../world/broad_phase.h"
#include "culling.h"
#include "prepare_cluster.h"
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
    tassel_cluster_prepare(world, j.cluster, input_seconds(&world->clock));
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
