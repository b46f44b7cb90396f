#include "render.h"

#include "samples.h"
#include "timer.h"

#include <stdlib.h>
#include <tassel/tools.h>

enum { FPS = 25 }; /* a GIF's default */

static bool play_and_draw(tassel_run *run, tassel_renderer *renderer, const tassel_picture *picture,
                          tassel_error *error) {
    for (const tassel_frame *played; (played = tassel_run_next(run)) != NULL;) {
        tassel_render_frame frame = tassel_default_render_frame();
        frame.time = played->time;
        frame.root = played->root;
        frame.poses = &played->simulated;
        if (tassel_renderer_record(renderer, &frame, error) != TASSEL_OK)
            return false;
    }
    for (int32_t i = 0; i < tassel_renderer_frame_count(renderer); i++)
        if (tassel_renderer_draw(renderer, i, picture, error) != TASSEL_OK)
            return false;
    return true;
}

static bool time_tour(const tassel_model *model, const tassel_physics *physics, tassel_render_timing *timing,
                      tassel_error *error) {
    tassel_play_options options = tassel_default_play_options();
    options.clip = tassel_model_find_clip(model, "tour", NULL);
    options.fps = FPS;
    tassel_renderer_def def = tassel_default_renderer_def();
    def.models = &model;
    def.model_count = 1;
    size_t stride = (size_t)def.width * 4;
    tassel_picture picture = {malloc(stride * (size_t)def.height), def.width, def.height, stride};

    double start = tassel_bench_now(false);
    tassel_run *run = tassel_run_create(model, physics, &options, error);
    tassel_renderer *renderer = run ? tassel_renderer_create(&def, error) : NULL;
    bool done = renderer && play_and_draw(run, renderer, &picture, error);
    if (done) {
        int32_t frames = tassel_renderer_frame_count(renderer);
        *timing = (tassel_render_timing){def.width, def.height, tassel_renderer_triangle_count(renderer),
                                         frames,    FPS,        (tassel_bench_now(false) - start) * 1000 / frames};
    }
    tassel_renderer_destroy(renderer);
    tassel_run_destroy(run);
    free(picture.pixels);
    return done;
}

bool tassel_bench_render(tassel_render_timing *timing, tassel_error *error) {
    tassel_sample_files files = {0};
    const tassel_bytes *glb = &files.items[0].contents;
    const tassel_bytes *rig = &files.items[1].contents;
    bool made = tassel_sample_character(&files, error) == TASSEL_OK;
    tassel_model *model = made ? tassel_model_load(glb->data, glb->size, NULL, NULL, error) : NULL;
    tassel_physics *physics = model ? tassel_physics_load(model, rig->data, rig->size, NULL, error) : NULL;
    bool done = physics && time_tour(model, physics, timing, error);
    tassel_physics_destroy(physics);
    tassel_model_destroy(model);
    tassel_sample_files_free(&files);
    return done;
}
