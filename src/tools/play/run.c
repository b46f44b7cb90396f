#include "play/run.h"

#include <string.h>

#define HIDING_SCALE 1e-6F

enum { FRAMES_BETWEEN_REPORTS = 16 };

static tassel_status count_frames(tassel_run *run, tassel_error *error) {
    const tassel_play_options *options = &run->player->options;
    double updates = options->frame_time_count;
    if (!options->frame_times) {
        if (!(options->fps > 0 && isfinite(options->fps)))
            return tassel_fail(error, TASSEL_ERROR_INVALID, "fps must be above 0");
        double exact = options->seconds * options->fps;
        run->ends_on_a_frame = round(exact) >= 1 && fabs(exact - round(exact)) < 1e-3;
        updates = run->ends_on_a_frame ? round(exact) : ceil(exact);
    }
    if (updates > TASSEL_MAX_FRAMES)
        return tassel_fail(error, TASSEL_ERROR_LIMIT,
                           "%.0f frames are over the limit of 10 million for a run; use fewer seconds or a lower fps",
                           updates);
    run->frame_count = (int32_t)updates + 1;
    return TASSEL_OK;
}

static tassel_status create_world(tassel_run *run, tassel_error *error) {
    const tassel_play_options *options = &run->player->options;
    tassel_world_def def = tassel_default_world_def();
    def.isa = options->isa;
    def.interpolate = options->interpolate;
    def.parallel_for = options->parallel_for;
    def.context = options->context;
    def.allocator = options->allocator;
    run->world = tassel_world_create(&def, error);
    if (!run->world)
        return TASSEL_ERROR_INVALID;
    tassel_wind wind = tassel_default_wind();
    wind.acceleration = options->wind;
    if (tassel_world_set_wind(run->world, &wind) != TASSEL_OK)
        return tassel_fail(error, TASSEL_ERROR_INVALID, "the wind must be finite");
    return tassel_instance_create(run->world, run->rig, &run->instance, error);
}

static tassel_status allocate_poses(tassel_run *run, tassel_error *error) {
    int32_t count = run->player->model->node_count;
    run->animated = TASSEL_NEW(&run->arena, tassel_transform, count);
    run->unhidden = TASSEL_NEW(&run->arena, tassel_transform, count);
    run->world_pose = TASSEL_NEW(&run->arena, tassel_root, count);
    run->bases = TASSEL_NEW(&run->arena, tassel_basis, count);
    return run->arena.failed ? tassel_out_of_memory(error) : TASSEL_OK;
}

tassel_run *tassel_run_create(const tassel_model *model, const tassel_physics *physics,
                              const tassel_play_options *options, tassel_error *error) {
    tassel_player *player = tassel_player_create(model, options, error);
    if (!player)
        return NULL;
    tassel_arena arena = tassel_arena_make(&player->options.allocator);
    tassel_run *run = TASSEL_NEW(&arena, tassel_run, 1);
    if (!run) {
        tassel_player_destroy(player);
        tassel_out_of_memory(error);
        return NULL;
    }
    *run = (tassel_run){.arena = arena, .player = player, .frame = {.index = -1}};
    if (count_frames(run, error) == TASSEL_OK && allocate_poses(run, error) == TASSEL_OK)
        run->rig = tassel_player_create_rig(player, physics, error);
    if (run->rig && create_world(run, error) == TASSEL_OK)
        return run;
    tassel_run_destroy(run);
    return NULL;
}

void tassel_run_destroy(tassel_run *run) {
    if (!run)
        return;
    tassel_world_destroy(run->world);
    tassel_rig_destroy(run->rig);
    tassel_player_destroy(run->player);
    tassel_arena_free(&run->arena);
}

int32_t tassel_run_frame_count(const tassel_run *run) {
    return run->frame_count;
}

double tassel_run_frame_time(const tassel_run *run, int32_t index, double previous) {
    const tassel_play_options *options = &run->player->options;
    if (index == 0)
        return 0;
    if (options->frame_times)
        return previous + options->frame_times[index - 1];
    return index == run->frame_count - 1 ? options->seconds : index / options->fps;
}

static double frame_dt(const tassel_run *run, int32_t index) {
    const tassel_play_options *options = &run->player->options;
    if (index == 0)
        return 0;
    if (options->frame_times)
        return options->frame_times[index - 1];
    bool is_short = index == run->frame_count - 1 && !run->ends_on_a_frame;
    return is_short ? options->seconds - run->frame.time : 1 / options->fps;
}

static bool is_hidden(const tassel_transform *bone) {
    return fabsf(bone->scale.x) < HIDING_SCALE || fabsf(bone->scale.y) < HIDING_SCALE ||
           fabsf(bone->scale.z) < HIDING_SCALE;
}

/* Clips hide a bone by scaling it to zero, which the runtime refuses if a group hangs there. It gets the rest scale. */
static const tassel_transform *pose_to_simulate(tassel_run *run) {
    const tassel_model *model = run->player->model;
    const tassel_transform *pose = run->animated;
    for (int32_t i = 0; i < model->node_count; i++) {
        if (!is_hidden(&run->animated[i]))
            continue;
        if (pose == run->animated)
            pose = memcpy(run->unhidden, run->animated, (size_t)model->node_count * sizeof *pose);
        run->unhidden[i].scale = model->nodes[i].rest.scale;
    }
    return pose;
}

static const tassel_transform *hide_again(tassel_run *run, const tassel_transform *simulated) {
    for (int32_t i = 0; i < run->player->model->node_count; i++)
        run->unhidden[i] = (tassel_transform){simulated[i].translation, simulated[i].rotation, run->animated[i].scale};
    return run->unhidden;
}

const tassel_frame *tassel_run_advance(tassel_run *run, double time, double dt) {
    tassel_frame *frame = &run->frame;
    frame->index++;
    frame->time = time;
    tassel_player_sample(run->player, time, &frame->root, run->animated);
    const tassel_transform *input = pose_to_simulate(run);
    /* A pose that is refused shows in the stats, and the last output repeats. */
    tassel_instance_set_root(run->world, run->instance, &frame->root);
    tassel_instance_set_pose(run->world, run->instance, input, run->player->model->node_count);
    tassel_world_update(run->world, dt, &frame->stats);
    frame->animated = run->animated;
    frame->simulated = tassel_instance_get_pose(run->world, run->instance);
    if (input != run->animated)
        frame->simulated = hide_again(run, frame->simulated);
    return frame;
}

const tassel_frame *tassel_run_next(tassel_run *run) {
    const tassel_play_options *options = &run->player->options;
    int32_t index = run->frame.index + 1;
    bool finished = index >= run->frame_count;
    if (options->progress && !run->stopped && (finished || index % FRAMES_BETWEEN_REPORTS == 0))
        run->stopped = !options->progress(options->context, (double)index / run->frame_count) && !finished;
    if (finished || run->stopped)
        return NULL;
    return tassel_run_advance(run, tassel_run_frame_time(run, index, run->frame.time), frame_dt(run, index));
}

static tassel_point apply(const tassel_basis *basis, tassel_point v) {
    return (tassel_point){basis->x.x * v.x + basis->y.x * v.y + basis->z.x * v.z,
                          basis->x.y * v.x + basis->y.y * v.y + basis->z.y * v.z,
                          basis->x.z * v.x + basis->y.z * v.y + basis->z.z * v.z};
}

static tassel_basis basis_of(tassel_quat q, tassel_vec3 scale) {
    double x = q.x, y = q.y, z = q.z, w = q.w, norm = x * x + y * y + z * z + w * w, s = norm > 0 ? 2 / norm : 0;
    return (tassel_basis){
        {scale.x * (1 - s * (y * y + z * z)), scale.x * s * (x * y + z * w), scale.x * s * (x * z - y * w)},
        {scale.y * s * (x * y - z * w), scale.y * (1 - s * (x * x + z * z)), scale.y * s * (y * z + x * w)},
        {scale.z * s * (x * z + y * w), scale.z * s * (y * z - x * w), scale.z * (1 - s * (x * x + y * y))}};
}

static float signed_length(tassel_point v, float sign) {
    return copysignf((float)sqrt(v.x * v.x + v.y * v.y + v.z * v.z), sign);
}

const tassel_root *tassel_run_world_pose(tassel_run *run, const tassel_transform *pose) {
    const tassel_model *model = run->player->model;
    tassel_basis root_basis = basis_of(run->frame.root.rotation, run->frame.root.scale);
    for (int32_t i = 0; i < model->node_count; i++) {
        int32_t node = model->order[i], parent = model->nodes[node].parent;
        const tassel_root *above = parent < 0 ? &run->frame.root : &run->world_pose[parent];
        const tassel_basis *outer = parent < 0 ? &root_basis : &run->bases[parent];
        const tassel_transform *local = &pose[node];
        tassel_basis inner = basis_of(local->rotation, local->scale);
        tassel_basis basis = {apply(outer, inner.x), apply(outer, inner.y), apply(outer, inner.z)};
        tassel_point offset =
            apply(outer, (tassel_point){local->translation.x, local->translation.y, local->translation.z});
        run->bases[node] = basis;
        run->world_pose[node] = (tassel_root){
            {above->position.x + offset.x, above->position.y + offset.y, above->position.z + offset.z},
            tassel_quat_normalize(tassel_quat_mul(above->rotation, tassel_quat_mirror(local->rotation, above->scale))),
            {signed_length(basis.x, above->scale.x * local->scale.x),
             signed_length(basis.y, above->scale.y * local->scale.y),
             signed_length(basis.z, above->scale.z * local->scale.z)}};
    }
    return run->world_pose;
}

const tassel_player *tassel_run_player(const tassel_run *run) {
    return run->player;
}

const tassel_rig *tassel_run_rig(const tassel_run *run) {
    return run->rig;
}

tassel_world *tassel_run_world(tassel_run *run) {
    return run->world;
}

tassel_instance tassel_run_instance(const tassel_run *run) {
    return run->instance;
}
