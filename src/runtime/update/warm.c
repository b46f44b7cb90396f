#include "warm.h"
#include "../input/binding.h"
#include "../stepping/linked.h"
#include "../stepping/run.h"
#include "../stepping/sleep.h"
#include "../stepping/step.h"
#include "../world/broad_phase.h"
#include "culling.h"
#include "easing.h"
#include "prepare.h"

#define PREWARM_SPEED 1e-3f /* m/s */
#define LONGEST_WARM 600.0f
enum { CHUNKS_PER_SECOND = 10 };

/* Returns whether every LANES_WARMING strand settled. `max_seconds` below 0 is each rig's own. */
static bool warm_lanes(const tassel_world *world, cluster *c, float max_seconds, float settle_speed) {
    const int64_t chunk = FLICKS_PER_SECOND / CHUNKS_PER_SECOND;
    job j = {world, c, {0, 0, 0}, true, settle_speed, false};
    bool settled = true;
    for (int32_t chunks = 0;; chunks++) {
        lane_set any = 0;
        for (int32_t i = 0; i < c->batch_count; i++) {
            batch *b = c->batches[i];
            EACH_LANE (k, b->flags[LANES_WARMING]) {
                float limit = max_seconds < 0 ? lane_instance(b, k)->view.rig->settings.prewarm_seconds : max_seconds;
                bool calm = b->calm >> k & 1;
                if (!calm && (float)chunks + 0.5f < limit * CHUNKS_PER_SECOND)
                    continue;
                lane l = batch_lane(b, k);
                settled &= calm;
                lane_mark(&l, LANES_WARMING, false);
                tassel_lane_set_awake(&l, true);
                b->calm &= ~(1u << k);
            }
            any |= b->flags[LANES_WARMING];
        }
        if (!any)
            return settled;
        j.span = (frame_span){chunks * chunk, (chunks + 1) * chunk, 0};
        tassel_job_run(&j);
    }
}

void tassel_cluster_prewarm(const tassel_world *world, cluster *c) {
    c->has_newborn = false;
    tassel_cluster_ease_in(world, c, -1);
    warm_lanes(world, c, -1, PREWARM_SPEED);
}

/* Between updates no job is running, so LANES_WARMING is free to pick the lanes to show. */
static void show(const tassel_world *world, instance *inst) {
    strand_range all = all_strands(inst);
    job j = {world, inst->cluster, world->clock.span, false, SLEEP_SPEED, false};
    mark_strands(all, LANES_WARMING, true);
    for (int32_t i = 0; i < j.cluster->batch_count; i++)
        if (!j.cluster->batches[i]->linked)
            tassel_job_output(&j, j.cluster->batches[i], j.cluster->batches[i]->flags[LANES_WARMING]);
    tassel_job_output_linked(&j, LANES_WARMING);
    mark_strands(all, LANES_WARMING, false);
}

/* Brings the instance to the input it was last sent, as a pause would. False if that input is bad. */
static bool catch_up(const tassel_world *world, instance *inst) {
    if (inst->flags & BOUND)
        tassel_instance_read_binding(inst);
    if (inst->flags & INPUT_REFUSED)
        return false;
    if (inst->flags & (ROOT_MOVED | POSE_MOVED | FRAMES_PENDING))
        request_strands(&(strand_range){inst, 0, inst->view.rig->strand_count}, REQUEST_TELEPORT);
    /* The world's force is for the next update to hand out. */
    if (!tassel_instance_prepare(world, inst, 0, NULL, NULL))
        return false;
    mark_strands(all_strands(inst), LANES_STILL, false);
    return true;
}

static bool warm_strands(const tassel_world *world, strand_range range, bool first_pose, float max_seconds,
                         float settle_speed) {
    instance *inst = range.instance;
    /* A first pose's own pre-warm is replaced for these strands, and still due for the others. */
    mark_strands(range, LANES_WARMING, false);
    if (inst->cluster->has_newborn)
        tassel_cluster_prewarm(world, inst->cluster);
    tassel_instance_wake(inst);
    mark_strands(range, LANES_WARMING, true);
    if (first_pose)
        tassel_cluster_ease_in(world, inst->cluster, max_seconds);
    bool calm = warm_lanes(world, inst->cluster, min_float(max_seconds, LONGEST_WARM), settle_speed);
    show(world, inst);
    return calm;
}

tassel_status tassel_instance_warm(tassel_world *world, tassel_instance id, int32_t group, float max_seconds,
                                   float settle_speed, bool *settled) {
    strand_range range;
    if (settled)
        *settled = false;
    tassel_status status = select_strands(world, id, group, &range, NULL);
    if (status)
        return status;
    instance *inst = range.instance;
    if (!(max_seconds >= 0) || !(settle_speed >= 0 && settle_speed <= 1e6f))
        return TASSEL_ERROR_INVALID;
    tassel_world_file_colliders(world);
    /* A pooled character is usually still culled when it is made ready. */
    bool culled = inst->flags & CULLED, first_pose = inst->flags & UNSTARTED;
    inst->flags &= ~(uint32_t)CULLED;
    bool usable = catch_up(world, inst);
    bool calm = usable && warm_strands(world, range, first_pose, max_seconds, settle_speed);
    if (culled)
        tassel_instance_stop(inst);
    if (settled)
        *settled = calm;
    return usable ? TASSEL_OK : TASSEL_ERROR_INVALID;
}
