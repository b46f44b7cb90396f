/* The scenes, and how they are timed. The two sides take turns, so that a slow spell of the machine hits both.
 * A turn is one sample to refill the caches and a few that count. Noise only ever adds time, so the result is
 * the lower quartile of the samples. */
#include "host.h"
#include "timer.h"

#include <stdlib.h>

enum { SAMPLES_IN_A_TURN = 3, FEWEST_TURNS = 4, MAX_SAMPLES = 3000, CHURN_FRAMES = 1200, SETTLING_FRAMES = 1800 };

static const tassel_bench_scene scenes[] = {
    {"one-avatar", TASSEL_CROWD_SPRING, 1, TASSEL_BENCH_WALK, 1},
    {"crowd-spring", TASSEL_CROWD_SPRING, 1000, TASSEL_BENCH_WALK, 1},
    {"crowd-spring-10k", TASSEL_CROWD_SPRING, 10000, TASSEL_BENCH_WALK, 1},
    {"crowd-spring-threads", TASSEL_CROWD_SPRING, 1000, TASSEL_BENCH_WALK, 2},
    {"crowd-full-pose", TASSEL_CROWD_SPRING, 1000, TASSEL_BENCH_FULL_POSE, 1},
    {"crowd-colliders", TASSEL_CROWD_COLLIDERS, 1000, TASSEL_BENCH_WALK, 1},
    {"crowd-whip", TASSEL_CROWD_WHIP, 1000, TASSEL_BENCH_WALK, 1},
    {"crowd-idle", TASSEL_CROWD_SPRING, 1000, TASSEL_BENCH_IDLE, 1},
    {"crowd-culled", TASSEL_CROWD_SPRING, 1000, TASSEL_BENCH_CULLED, 1},
    {"churn", TASSEL_CROWD_SPRING, 1000, TASSEL_BENCH_CHURN, 1},
    {"crowd-verlet", TASSEL_CROWD_VERLET, 1000, TASSEL_BENCH_WALK, 1},
    {"grass", TASSEL_CROWD_GRASS, 10000, TASSEL_BENCH_PLANTED, 1},
    {"crowd-mixed", TASSEL_CROWD_MIXED, 1000, TASSEL_BENCH_WALK, 1},
};

const tassel_bench_scene *tassel_bench_scene_at(int32_t index) {
    return (size_t)index < sizeof scenes / sizeof *scenes ? &scenes[index] : NULL;
}

static int compare_doubles(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static double quantile(double *samples, int32_t count, double share) {
    qsort(samples, (size_t)count, sizeof *samples, compare_doubles);
    return samples[(int32_t)(share * (count - 1) + 0.5)];
}

static bool rests(const tassel_bench_scene *scene) {
    return scene->host == TASSEL_BENCH_IDLE || scene->host == TASSEL_BENCH_CULLED;
}

static bool in_its_state(const bench_host *host) {
    tassel_bench_host kind = host->scene->host;
    const tassel_update_stats *stats = &host->stats;
    int32_t count = kind == TASSEL_BENCH_IDLE     ? stats->asleep
                    : kind == TASSEL_BENCH_CULLED ? stats->culled
                                                  : stats->awake;
    return count == host->scene->count && stats->skipped_poses == 0;
}

static void warm_up(bench_host *host) {
    tassel_bench_play_ours(host, 12, false);
    tassel_bench_play_reference(host, 12);
    for (int32_t frame = 0; rests(host->scene) && !in_its_state(host) && frame < SETTLING_FRAMES; frame++)
        tassel_bench_play_ours(host, 1, false);
    host->ours.joint_steps = host->reference.joint_steps = 0;
}

static void time_both(bench_host *host, const tassel_bench_options *options, tassel_bench_result *result) {
    /* A sample holds whole `whip` ticks, and lasts long enough for the clock's own cost to vanish. */
    int32_t frames = host->scene->count == 1 ? 5 * TASSEL_CROWD_FRAMES : 3;
    int32_t our_frames = rests(host->scene) ? 10 * frames : frames;
    double ours[MAX_SAMPLES], reference[MAX_SAMPLES];
    double deadline = tassel_bench_now(true) + options->seconds;
    int32_t count = 0, turns = 0;
    for (; count < MAX_SAMPLES && (turns < FEWEST_TURNS || tassel_bench_now(true) < deadline); turns++) {
        tassel_bench_play_ours(host, our_frames, false);
        for (int32_t i = 0; i < SAMPLES_IN_A_TURN; i++)
            ours[count + i] = tassel_bench_play_ours(host, our_frames, options->threads > 1) / our_frames;
        tassel_bench_play_reference(host, frames);
        for (int32_t i = 0; i < SAMPLES_IN_A_TURN; i++)
            reference[count++] = tassel_bench_play_reference(host, frames) / frames;
    }
    double steps_in_a_frame = (double)host->reference.joint_steps / ((double)turns * (SAMPLES_IN_A_TURN + 1) * frames);
    result->ms_per_frame = 1e3 * quantile(ours, count, 0.25);
    result->ns_per_joint_step = 1e6 * result->ms_per_frame / steps_in_a_frame;
    result->reference_ns_per_joint_step = 1e9 * quantile(reference, count, 0.25) / steps_in_a_frame;
}

static void time_each_frame(bench_host *host, const tassel_bench_options *options, tassel_bench_result *result) {
    double frames[CHURN_FRAMES];
    for (int32_t i = 0; i < CHURN_FRAMES; i++)
        frames[i] = 1e3 * tassel_bench_play_ours(host, 1, options->threads > 1);
    result->median_frame_ms = quantile(frames, CHURN_FRAMES, 0.5);
    result->p99_frame_ms = quantile(frames, CHURN_FRAMES, 0.99);
}

static int64_t count_joints(const bench_host *host) {
    int64_t joints = 0;
    for (int32_t i = 0; i < host->scene->count; i++) {
        const tassel_rig *rig = host->stage.rigs[host->crowd->members[i].rig];
        tassel_group_info info;
        for (int32_t group = 0; tassel_rig_group(rig, group, &info, NULL) == TASSEL_OK; group++)
            joints += info.joint_count;
    }
    return joints;
}

/* Shows that both sides did the same work. Gusts differ between them, and only ours pre-warms, sleeps and culls. */
static double degrees_from_reference(const bench_host *host) {
    if (rests(host->scene) || host->scene->host == TASSEL_BENCH_CHURN || host->crowd->wind.gust_strength > 0)
        return -1;
    double sum = 0, bones = 0;
    for (int32_t i = 0; i < host->scene->count; i++) {
        const tassel_transform *ours = tassel_instance_get_pose(host->stage.world, host->stage.actors[i].instance);
        const tassel_transform *theirs = tassel_reference_get_pose(host->references[i]);
        int32_t count;
        const int32_t *outputs = tassel_rig_output_bones(host->stage.rigs[host->crowd->members[i].rig], &count);
        for (int32_t j = 0; j < count; j++) {
            tassel_quat turn = ref_multiply(ref_inverse(ours[outputs[j]].rotation), theirs[outputs[j]].rotation);
            sum += 2 * atan2f(ref_length((tassel_vec3){turn.x, turn.y, turn.z}), fabsf(turn.w)) / ref_radians(1);
        }
        bones += count;
    }
    return sum / bones;
}

static bool measure(bench_host *host, const tassel_bench_options *options, tassel_bench_result *result,
                    tassel_error *error) {
    const tassel_bench_scene *scene = host->scene;
    *result = (tassel_bench_result){.scene = scene,
                                    .isa = tassel_world_isa(host->stage.world),
                                    .threads = options->threads,
                                    .joints = count_joints(host)};
    warm_up(host);
    bool ready = in_its_state(host);
    time_both(host, options, result);
    if (!ready || !in_its_state(host))
        return tassel_bench_fail(error, TASSEL_ERROR_INVALID, scene,
                                 rests(scene) ? "some instances are still awake" : "some instances are not awake");
    if (scene->host == TASSEL_BENCH_CHURN)
        time_each_frame(host, options, result);
    else if (!rests(scene) && host->ours.joint_steps != host->reference.joint_steps)
        return tassel_bench_fail(error, TASSEL_ERROR_INVALID, scene,
                                 "the runtime and the reference ran different steps");
    if (host->failed)
        return tassel_bench_fail(error, TASSEL_ERROR_MEMORY, scene, "out of memory");
    result->bytes_per_joint = (double)host->bytes / (double)result->joints;
    result->degrees_from_reference = degrees_from_reference(host);
    if (isnan(result->degrees_from_reference))
        return tassel_bench_fail(error, TASSEL_ERROR_INVALID, scene, "a pose is not finite");
    return true;
}

bool tassel_bench_run(const tassel_bench_scene *scene, const tassel_bench_options *options, tassel_bench_result *result,
                      tassel_error *error) {
    bench_host host;
    bool done = tassel_bench_host_open(&host, scene, options, error) && measure(&host, options, result, error);
    tassel_bench_host_close(&host);
    return done;
}
