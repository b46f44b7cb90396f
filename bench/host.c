#include "host.h"
#include "timer.h"

#include <stdio.h>
#include <stdlib.h>

#define FRAME_SECONDS (1.0 / 60)
#define STEP_PHASE 0.37 /* of a frame: no step falls on a frame, so input and output both interpolate */

bool tassel_bench_fail(tassel_error *error, tassel_status status, const tassel_bench_scene *scene, const char *cause) {
    error->status = status;
    (void)snprintf(error->message, sizeof error->message, "scene %s: %s", scene->name, cause);
    return false;
}

static void *count_allocation(void *context, size_t size) {
    void *memory = malloc(size);
    if (memory)
        *(size_t *)context += size;
    return memory;
}

static void count_release(void *context, void *memory, size_t size) {
    if (memory)
        *(size_t *)context -= size;
    free(memory);
}

static int32_t member_at(const bench_host *host, const bench_side *side, int32_t place) {
    int32_t index = side->first + place;
    return index < host->crowd->count ? index : index - host->crowd->count;
}

/* How many members leave in this frame. */
static int32_t turnover(const bench_host *host, uint32_t frame) {
    int64_t each_ten_seconds = host->scene->host == TASSEL_BENCH_CHURN ? host->scene->count : 0;
    return (int32_t)(each_ten_seconds * (frame + 1) / 600 - each_ten_seconds * frame / 600);
}

static void replace_ours(bench_host *host) {
    for (int32_t left = turnover(host, host->ours.frame); left > 0; left--) {
        tassel_instance_destroy(host->stage.world, host->stage.actors[host->ours.first].instance);
        if (!tassel_crowd_stage_enter(&host->stage, member_at(host, &host->ours, host->scene->count), NULL))
            host->failed = true;
        host->ours.first = member_at(host, &host->ours, 1);
    }
}

static int32_t bone_count(const tassel_crowd *crowd, int32_t index) {
    return crowd->rigs[crowd->members[index].rig].bone_count;
}

static void send_roots(const bench_host *host, uint32_t frame) {
    const tassel_crowd *crowd = host->crowd;
    for (int32_t i = 0; i < crowd->count; i++) {
        tassel_instance instance = host->stage.actors[i].instance;
        tassel_root root = tassel_crowd_root(crowd, i, tassel_crowd_frame_at(crowd, i, frame));
        tassel_instance_set_root(host->stage.world, instance, &root);
        if (host->poses)
            tassel_instance_set_pose(host->stage.world, instance, host->poses[i], bone_count(crowd, i));
    }
}

/* A host with threads sends from them too. */
static void send_share(void *context, int32_t share) {
    const bench_host *host = context;
    int32_t count = host->scene->count, shares = host->options.threads;
    for (int32_t place = count * share / shares, end = count * (share + 1) / shares; place < end; place++)
        tassel_crowd_stage_send(&host->stage, member_at(host, &host->ours, place), host->ours.frame);
}

static void frame_of_ours(bench_host *host, double dt) {
    tassel_bench_host kind = host->scene->host;
    if (kind == TASSEL_BENCH_WALK || kind == TASSEL_BENCH_CHURN) {
        replace_ours(host);
        if (host->options.threads > 1)
            host->options.parallel_for(host->options.context, host->options.threads, send_share, host);
        else
            send_share(host, 0);
    } else if (kind != TASSEL_BENCH_PLANTED) {
        send_roots(host, kind == TASSEL_BENCH_IDLE ? 0 : host->ours.frame);
    }
    tassel_world_update(host->stage.world, dt, &host->stats);
    host->ours.joint_steps += host->stats.joint_steps;
    host->ours.frame++;
}

static void send_to_reference(const bench_host *host, int32_t index) {
    tassel_bench_host kind = host->scene->host;
    tassel_reference *body = host->references[index];
    const tassel_crowd_actor *actor = &host->stage.actors[index];
    const tassel_crowd_frame *now =
        tassel_crowd_frame_at(host->crowd, index, kind == TASSEL_BENCH_IDLE ? 0 : host->reference.frame);
    tassel_root root = tassel_crowd_root(host->crowd, index, now);
    tassel_reference_set_root(body, &root);
    if (host->poses)
        tassel_reference_set_pose(body, host->poses[index]);
    else if (kind == TASSEL_BENCH_WALK || kind == TASSEL_BENCH_CHURN)
        tassel_reference_set_bones(body, actor->input_bones, tassel_crowd_actor_inputs(actor, now), actor->input_count);
}

static void frame_of_reference(bench_host *host, double dt) {
    bench_side *side = &host->reference;
    side->first = member_at(host, side, turnover(host, side->frame));
    for (int32_t place = 0; place < host->scene->count; place++) {
        int32_t index = member_at(host, side, place);
        if (host->scene->host != TASSEL_BENCH_PLANTED)
            send_to_reference(host, index);
        side->joint_steps += tassel_reference_update(host->references[index], &host->reference_world, dt);
    }
    side->frame++;
}

/* Sampling a clip is the engine's work, so it is not timed. */
static void animate(const bench_host *host, uint32_t frame) {
    for (int32_t i = 0; host->poses && i < host->crowd->count; i++)
        tassel_crowd_pose(host->crowd, i, frame, host->poses[i]);
}

static double play(bench_host *host, void (*play_frame)(bench_host *, double), const bench_side *side, int32_t frames,
                   bool wall) {
    double seconds = 0;
    int32_t run = host->poses ? 1 : frames;
    for (int32_t done = 0; done < frames; done += run) {
        animate(host, side->frame);
        double start = tassel_bench_now(wall);
        for (int32_t i = 0; i < run; i++)
            play_frame(host, FRAME_SECONDS);
        seconds += tassel_bench_now(wall) - start;
    }
    return seconds;
}

double tassel_bench_play_ours(bench_host *host, int32_t frames, bool wall) {
    return play(host, frame_of_ours, &host->ours, frames, wall);
}

double tassel_bench_play_reference(bench_host *host, int32_t frames) {
    return play(host, frame_of_reference, &host->reference, frames, false);
}

static bool make_references(bench_host *host) {
    const tassel_crowd *crowd = host->crowd;
    host->reference_world = (tassel_reference_world){.wind = crowd->wind, .ground_layers = crowd->ground_layers};
    host->references = (tassel_reference **)calloc((size_t)crowd->count, sizeof(tassel_reference *));
    for (int32_t i = 0; host->references && i < crowd->count; i++) {
        host->references[i] = tassel_reference_create(&crowd->rigs[crowd->members[i].rig]);
        if (!host->references[i])
            return false;
        tassel_root root = tassel_crowd_first_root(crowd, i);
        tassel_reference_set_root(host->references[i], &root);
    }
    return host->references != NULL;
}

static bool make_poses(bench_host *host) {
    host->poses = (tassel_transform **)calloc((size_t)host->crowd->count, sizeof(tassel_transform *));
    for (int32_t i = 0; host->poses && i < host->crowd->count; i++) {
        host->poses[i] = calloc((size_t)bone_count(host->crowd, i), sizeof(tassel_transform));
        if (!host->poses[i])
            return false;
    }
    return host->poses != NULL;
}

bool tassel_bench_host_open(bench_host *host, const tassel_bench_scene *scene, const tassel_bench_options *options,
                            tassel_error *error) {
    bool churn = scene->host == TASSEL_BENCH_CHURN;
    *host = (bench_host){.scene = scene, .options = *options};
    /* Newcomers wait in the wings, with rigs of their own. */
    host->crowd = tassel_crowd_create(scene->kind, scene->count + (churn ? scene->count / 10 : 0), BENCH_SEED);
    if (!host->crowd || !make_references(host) || (scene->host == TASSEL_BENCH_FULL_POSE && !make_poses(host)))
        return tassel_bench_fail(error, TASSEL_ERROR_MEMORY, scene, "out of memory");

    tassel_world_def def = tassel_default_world_def();
    def.isa = options->isa;
    def.parallel_for = options->threads > 1 ? options->parallel_for : NULL;
    def.context = options->context;
    def.allocator = (tassel_allocator){count_allocation, count_release, &host->bytes};
    if (!tassel_crowd_stage_open(&host->stage, host->crowd, &def, scene->count, churn, error))
        return false;
    if (scene->host == TASSEL_BENCH_CULLED) {
        tassel_culling culling = tassel_default_culling();
        culling.viewer.x = -100;
        culling.max_distance = 50;
        tassel_world_set_culling(host->stage.world, &culling);
    }
    animate(host, 0);
    frame_of_ours(host, STEP_PHASE * FRAME_SECONDS);
    frame_of_reference(host, STEP_PHASE * FRAME_SECONDS);
    return true;
}

void tassel_bench_host_close(bench_host *host) {
    tassel_crowd_stage_close(&host->stage);
    for (int32_t i = 0; host->references && i < host->crowd->count; i++)
        tassel_reference_destroy(host->references[i]);
    for (int32_t i = 0; host->poses && i < host->crowd->count; i++)
        free(host->poses[i]);
    free((void *)host->references);
    free((void *)host->poses);
    tassel_crowd_destroy(host->crowd);
}
