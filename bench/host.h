/* A scene as a game would play it, once through the runtime and once through the reference. */
#ifndef TASSEL_BENCH_HOST_H
#define TASSEL_BENCH_HOST_H

#include "bench.h"
#include "crowd_stage.h"
#include "reference.h"

enum { BENCH_SEED = 1 };

/* Each side plays the same frames in its own time. */
typedef struct bench_side {
    uint32_t frame;
    int32_t first; /* the members on stage start here, and wrap around */
    int64_t joint_steps;
} bench_side;

typedef struct bench_host {
    const tassel_bench_scene *scene;
    tassel_bench_options options;
    tassel_crowd *crowd;
    tassel_crowd_stage stage;
    tassel_reference **references;
    tassel_reference_world reference_world;
    tassel_transform **poses; /* each member's whole animated pose, in the scene that sends it */
    bench_side ours, reference;
    tassel_update_stats stats;
    size_t bytes; /* that the library holds */
    bool failed;  /* an instance could not be made in mid-run */
} bench_host;

/* Ends with both sides part-way between steps. `host` must stay where it is; close it even if this fails. */
bool tassel_bench_host_open(bench_host *host, const tassel_bench_scene *scene, const tassel_bench_options *options,
                            tassel_error *error);
void tassel_bench_host_close(bench_host *host);

/* Both play some frames and return the seconds that they took. */
double tassel_bench_play_ours(bench_host *host, int32_t frames, bool wall);
double tassel_bench_play_reference(bench_host *host, int32_t frames);

bool tassel_bench_fail(tassel_error *error, tassel_status status, const tassel_bench_scene *scene, const char *cause);

#endif
