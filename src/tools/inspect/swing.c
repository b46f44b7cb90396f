/* How far each group sags, how far it swings in a motion, and how long it takes to come to rest. */
#include "inspect/swing.h"
#include "physics_layout.h"
#include "play/player.h"

#include <string.h>

static const double still_degrees = 0.25; /* either side of where a bone last stopped */
static const double hold_step = 1.0 / 60;
static const double longest_hold = 20;
static const double calm_enough = 3;
static const double degrees_per_radian = 57.29577951308232;

/* A bone, and the one that it points at or -1. */
typedef struct probe {
    int32_t group, bone, tip;
    tassel_quat animated, now, stopped_at; /* as read_probe gives them */
    tassel_quat frame;                     /* the bone's animated rotation in the world */
    tassel_quat hanging;                   /* how it hangs at a standstill, in that frame */
} probe;

typedef struct watch {
    tassel_run *run;
    int32_t bone_count, group_count;
    probe *probes;
    int32_t probe_count;
    double *last_moved; /* for each group */
    double any_moved, input_changed;
    tassel_root last_root;
    tassel_transform *last_pose;
    tassel_swing_figures figures;
} watch;

static void add_probe(watch *w, tassel_arena *arena, probe added) {
    probe *slot = TASSEL_PUSH(arena, w->probes, w->probe_count);
    if (slot)
        *slot = added;
}

static void place_probes(watch *w, const tassel_physics *physics, tassel_arena *arena) {
    tassel_physics_layout layout;
    if (!tassel_physics_lay_out(physics, arena, &layout))
        return;
    for (int32_t i = 0; i < layout.first_chain[physics->group_count]; i++) {
        const tassel_physics_chain *chain = &layout.chains[i];
        const tassel_group_def *group = &physics->groups[chain->group].def;
        for (int32_t j = 0; j + 1 < chain->bone_count; j++)
            add_probe(w, arena, (probe){.group = chain->group, .bone = chain->bones[j], .tip = chain->bones[j + 1]});
        if (group->solver == TASSEL_WHIP || (group->solver == TASSEL_SPRING && group->leaf_tail > 0))
            add_probe(w, arena, (probe){.group = chain->group, .bone = chain->bones[chain->bone_count - 1], .tip = -1});
    }
}

/* Its direction, as a quaternion with no w; with no tip, its rotation. A bone that has no length, as while a clip
 * hides it, gives zero, which is at no angle to anything. */
static tassel_quat read_probe(const probe *at, const tassel_root *world) {
    if (at->tip < 0)
        return world[at->bone].rotation;
    tassel_point from = world[at->bone].position;
    tassel_point to = world[at->tip].position;
    tassel_vec3 way = {(float)(to.x - from.x), (float)(to.y - from.y), (float)(to.z - from.z)};
    way = tassel_vec3_length(way) > 1e-6f ? tassel_vec3_normalize(way) : (tassel_vec3){0, 0, 0};
    return (tassel_quat){way.x, way.y, way.z, 0};
}

static double degrees_between(const probe *at, tassel_quat a, tassel_quat b) {
    tassel_quat turn = tassel_quat_mul(a, tassel_quat_conjugate(b));
    double sine = tassel_vec3_length((tassel_vec3){turn.x, turn.y, turn.z});
    if (sine == 0 && turn.w == 0) /* atan2 makes half a turn of a negative zero */
        return 0;
    return degrees_per_radian * (at->tip < 0 ? 2 * atan2(sine, fabsf(turn.w)) : atan2(sine, turn.w));
}

static void note_input(watch *w, const tassel_frame *frame) {
    size_t size = (size_t)w->bone_count * sizeof *w->last_pose;
    const tassel_root *root = &frame->root;
    const tassel_root *last = &w->last_root;
    bool same_root = root->position.x == last->position.x && root->position.y == last->position.y &&
                     root->position.z == last->position.z && root->rotation.x == last->rotation.x &&
                     root->rotation.y == last->rotation.y && root->rotation.z == last->rotation.z &&
                     root->rotation.w == last->rotation.w;
    if (frame->index > 0 && same_root && memcmp((const char *)w->last_pose, (const char *)frame->animated, size) == 0)
        return;
    w->input_changed = frame->time;
    w->last_root = *root;
    memcpy(w->last_pose, frame->animated, size);
    const tassel_root *world = tassel_run_world_pose(w->run, frame->animated);
    for (int32_t i = 0; i < w->probe_count; i++) {
        w->probes[i].animated = read_probe(&w->probes[i], world);
        w->probes[i].frame = world[w->probes[i].bone].rotation;
    }
}

static tassel_quat turn_reading(const probe *at, tassel_quat turn, tassel_quat reading) {
    tassel_quat turned = tassel_quat_mul(turn, reading);
    return at->tip < 0 ? turned : tassel_quat_mul(turned, tassel_quat_conjugate(turn));
}

static void note_peak(tassel_swing *peaks, const probe *at, tassel_quat from, double time) {
    double degrees = degrees_between(at, at->now, from);
    if (peaks && degrees > peaks[at->group].peak_degrees + 1e-3)
        peaks[at->group] = (tassel_swing){(float)degrees, (float)time, at->bone, 0};
}

static void note_output(watch *w, double time) {
    const tassel_transform *pose = tassel_instance_get_pose(tassel_run_world(w->run), tassel_run_instance(w->run));
    const tassel_root *world = tassel_run_world_pose(w->run, pose);
    for (probe *at = w->probes; at < w->probes + w->probe_count; at++) {
        at->now = read_probe(at, world);
        note_peak(w->figures.totals, at, at->animated, time);
        note_peak(w->figures.swings, at, turn_reading(at, at->frame, at->hanging), time);
        if (time == 0 || degrees_between(at, at->now, at->stopped_at) > still_degrees) {
            at->stopped_at = at->now;
            w->last_moved[at->group] = w->any_moved = time;
        }
    }
}

static void hold_until_still(watch *w, double time) {
    int32_t most_steps = (int32_t)((longest_hold + calm_enough) / hold_step);
    for (int32_t i = 0; i < most_steps && time < fmax(w->any_moved, w->input_changed) + calm_enough; i++) {
        tassel_world_update(tassel_run_world(w->run), hold_step, NULL);
        time += hold_step;
        note_output(w, time);
    }
}

static void note_settling(const watch *w, tassel_swing *peaks) {
    for (int32_t i = 0; peaks && i < w->group_count; i++) {
        double seconds = fmax(w->last_moved[i] - w->input_changed, 0);
        peaks[i].settle_seconds = seconds > longest_hold ? -1 : (float)seconds;
    }
}

double tassel_seconds_held(const tassel_swing *figures, int32_t group_count) {
    double longest = 0;
    for (int32_t i = 0; i < group_count; i++)
        longest = fmax(longest, figures[i].settle_seconds < 0 ? longest_hold : figures[i].settle_seconds);
    return longest + calm_enough;
}

static bool start(watch *w, const tassel_physics *physics, const tassel_play_options *options, tassel_error *error) {
    w->run = tassel_run_create(physics->model, physics, options, error);
    /* Idle sway never ends, and is no answer to the motion. A rig with no `whip` refuses this, which is as good. */
    if (w->run)
        tassel_instance_set_param(tassel_run_world(w->run), tassel_run_instance(w->run), TASSEL_ALL_GROUPS, "sway",
                                  &(float){0}, 1, NULL);
    return w->run != NULL;
}

/* Holds the motion's first pose, in still air. */
static tassel_status hang(watch w, const tassel_physics *physics, tassel_play_options options, tassel_error *error) {
    tassel_swing *sags = w.figures.sags;
    w.figures = (tassel_swing_figures){0};
    options.wind = (tassel_vec3){0, 0, 0};
    options.warm = true;
    options.progress = NULL;
    if (!start(&w, physics, &options, error))
        return error->status;
    note_input(&w, tassel_run_next(w.run));
    note_output(&w, 0);
    hold_until_still(&w, 0);
    for (probe *at = w.probes; at < w.probes + w.probe_count; at++) {
        at->hanging = turn_reading(at, tassel_quat_conjugate(at->frame), at->now);
        note_peak(sags, at, at->animated, 0);
    }
    note_settling(&w, sags);
    tassel_run_destroy(w.run);
    return TASSEL_OK;
}

static tassel_status play(watch w, const tassel_physics *physics, const tassel_play_options *options,
                          tassel_error *error) {
    if (!start(&w, physics, options, error))
        return error->status;
    double time = 0;
    int32_t played = 0;
    for (const tassel_frame *frame = tassel_run_next(w.run); frame; frame = tassel_run_next(w.run), played++) {
        time = frame->time;
        note_input(&w, frame);
        note_output(&w, time);
    }
    bool finished = played == tassel_run_frame_count(w.run);
    if (finished) {
        hold_until_still(&w, time);
        note_settling(&w, w.figures.totals);
        note_settling(&w, w.figures.swings);
    }
    tassel_run_destroy(w.run);
    return finished ? TASSEL_OK : tassel_fail(error, TASSEL_ERROR_CANCELLED, "the motion was stopped before its end");
}

static void clear(tassel_swing *peaks, int32_t count) {
    for (int32_t i = 0; peaks && i < count; i++)
        peaks[i] = (tassel_swing){.peak_bone = TASSEL_NO_BONE};
}

tassel_status tassel_measure_swing_figures(const tassel_model *model, const tassel_physics *physics,
                                           const tassel_play_options *options, tassel_swing_figures figures,
                                           tassel_error *error) {
    if (!model || !physics || (!figures.totals && !figures.swings && physics->group_count > 0))
        return tassel_fail(error, TASSEL_ERROR_INVALID,
                           "measuring swings needs a model, its physics and room for the results");
    if (physics->model != model)
        return tassel_fail(error, TASSEL_ERROR_INVALID, "the physics was loaded for another model");
    tassel_error own;
    error = error ? error : &own;
    tassel_play_options chosen = tassel_default_play_options();
    if (tassel_take_play_options(&chosen, options, error) != TASSEL_OK)
        return error->status;
    watch w = {.bone_count = model->node_count, .group_count = physics->group_count, .figures = figures};
    tassel_arena arena = tassel_arena_make(&model->allocator);
    place_probes(&w, physics, &arena);
    w.last_moved = TASSEL_NEW(&arena, double, physics->group_count);
    w.last_pose = TASSEL_NEW(&arena, tassel_transform, model->node_count);
    clear(figures.totals, w.group_count);
    clear(figures.sags, w.group_count);
    clear(figures.swings, w.group_count);
    tassel_status status = arena.failed ? tassel_out_of_memory(error) : TASSEL_OK;
    if (status == TASSEL_OK && figures.swings)
        status = hang(w, physics, chosen, error);
    if (status == TASSEL_OK)
        status = play(w, physics, &chosen, error);
    tassel_arena_free(&arena);
    return status;
}

tassel_status tassel_measure_swings(const tassel_model *model, const tassel_physics *physics,
                                    const tassel_play_options *options, tassel_swing *swings, tassel_error *error) {
    return tassel_measure_swing_figures(model, physics, options, (tassel_swing_figures){.totals = swings}, error);
}

tassel_status tassel_measure_sag_and_swing(const tassel_model *model, const tassel_physics *physics,
                                           const tassel_play_options *options, tassel_swing *sags, tassel_swing *swings,
                                           tassel_error *error) {
    return tassel_measure_swing_figures(model, physics, options, (tassel_swing_figures){.sags = sags, .swings = swings},
                                        error);
}
