#include "clipping/measurement.h"

#include <assert.h>
#include <string.h>

/* On a person, so many faces are under a centimetre across, and a finer body changes no depth by a millimetre. */
enum { PATCH_COUNT = 6000, MOST_BODY_FACES = 60000 };

static const float cm2_per_m2 = 1e4F;

/* Of a group, or of all. */
typedef struct tally {
    double frame, total; /* cm^2; `total` and `bones` are summed over frames */
    double *bones;       /* for each of the wearer's; NULL until something is buried */
} tally;

static void add_patch(tassel_clipping *c, tally *tallies, int32_t index, const tassel_buried_patch *patch, float time) {
    tally *t = &tallies[index];
    tassel_buried_area *area = &c->areas[index];
    if (!t->bones)
        t->bones = TASSEL_NEW(&c->arena, double, c->dressed.wearer.bone_count);
    if (t->bones)
        t->bones[patch->bone] += patch->area * cm2_per_m2;
    t->frame += patch->area * cm2_per_m2;
    if (patch->depth > area->deepest) {
        area->deepest = patch->depth;
        area->deepest_time = time;
        area->deepest_point = patch->point;
    }
}

static void record_frame(tassel_clipping *c, float time, float area) {
    const tassel_burial *burial = &c->burial;
    tassel_vec3 *marks = TASSEL_NEW(&c->arena, tassel_vec3, burial->found_count);
    for (int32_t i = 0; marks && i < burial->found_count; i++)
        marks[i] = tassel_tree_nearest(&burial->tree, burial->found[i].point, -1, 1).point;
    c->frames[c->frame_count++] = (tassel_buried_frame){time, area, marks, burial->found_count};
}

static void add_frame(tassel_clipping *c, tally *tallies, const tassel_frame *frame) {
    tassel_wearer_pose(&c->dressed.wearer, frame->simulated, frame->root.scale);
    tassel_burial_find(&c->burial, &c->dressed.wearer);
    for (const tassel_buried_patch *at = c->burial.found; at < c->burial.found + c->burial.found_count; at++) {
        add_patch(c, tallies, at->group, at, (float)frame->time);
        add_patch(c, tallies, c->group_count, at, (float)frame->time);
    }
    if (c->frames)
        record_frame(c, (float)frame->time, (float)tallies[c->group_count].frame);
    if (frame->index == 0 || (float)tallies[c->group_count].frame > c->areas[c->group_count].worst_area)
        memcpy(c->worst_pose, frame->simulated,
               (size_t)c->dressed.wearer.models[0]->node_count * sizeof *c->worst_pose);
    for (int32_t i = 0; i <= c->group_count; i++) {
        if ((float)tallies[i].frame > c->areas[i].worst_area) {
            c->areas[i].worst_area = (float)tallies[i].frame;
            c->areas[i].worst_time = (float)frame->time;
        }
        tallies[i].total += tallies[i].frame;
        tallies[i].frame = 0;
    }
    c->seconds = frame->time;
}

/* Bones of one name, in different bodies, are one. */
static void rank_bones(tassel_clipping *c, const double *sums, int32_t frames, tassel_buried_area *area) {
    const tassel_wearer *wearer = &c->dressed.wearer;
    const char **names = TASSEL_NEW(&c->arena, const char *, wearer->bone_count);
    float *means = TASSEL_NEW(&c->arena, float, wearer->bone_count);
    for (int32_t bone = 0; names && means && bone < wearer->bone_count; bone++) {
        if (sums[bone] == 0)
            continue;
        int32_t at = 0;
        while (at < area->bone_count && strcmp(names[at], wearer->bones[bone].name) != 0)
            at++;
        area->bone_count += at == area->bone_count;
        float mean = means[at] + (float)(sums[bone] / frames);
        for (; at > 0 && means[at - 1] < mean; at--) {
            names[at] = names[at - 1];
            means[at] = means[at - 1];
        }
        names[at] = wearer->bones[bone].name;
        means[at] = mean;
    }
    area->bones = names;
    area->bone_areas = means;
}

static tassel_status play(tassel_clipping *c, tassel_run *run, tassel_error *error) {
    tally *tallies = TASSEL_NEW(&c->arena, tally, c->group_count + 1);
    if (!tallies)
        return tassel_out_of_memory(error);
    int32_t frames = 0;
    tassel_vec3 scale = {1, 1, 1};
    for (const tassel_frame *frame = tassel_run_next(run); frame; frame = tassel_run_next(run), frames++) {
        add_frame(c, tallies, frame);
        scale = frame->root.scale;
    }
    if (frames < tassel_run_frame_count(run))
        return tassel_fail(error, TASSEL_ERROR_CANCELLED, "the motion was stopped before its end");
    for (int32_t i = 0; i <= c->group_count; i++) {
        c->areas[i].mean_area = (float)(tallies[i].total / frames);
        if (tallies[i].bones)
            rank_bones(c, tallies[i].bones, frames, &c->areas[i]);
    }
    tassel_wearer_pose(&c->dressed.wearer, c->worst_pose, scale);
    tassel_burial_find(&c->burial, &c->dressed.wearer);
    return c->arena.failed ? tassel_out_of_memory(error) : TASSEL_OK;
}

static tassel_status prepare(tassel_clipping *c, const tassel_model *model, const tassel_physics *physics,
                             const tassel_body *body, tassel_error *error) {
    tassel_status status = tassel_dress(&c->dressed, &c->arena, model, physics, body, error);
    if (status != TASSEL_OK)
        return status;
    assert(model && physics);
    c->group_count = physics->group_count;
    c->names = TASSEL_NEW(&c->arena, const char *, c->group_count);
    c->areas = TASSEL_NEW(&c->arena, tassel_buried_area, c->group_count + 1);
    c->worst_pose = TASSEL_NEW(&c->arena, tassel_transform, model->node_count);
    for (int32_t i = 0; c->names && i < c->group_count; i++)
        c->names[i] = tassel_arena_string(&c->arena, tassel_physics_group_name(physics, i));
    if (c->arena.failed)
        return tassel_out_of_memory(error);
    status = tassel_burial_make(&c->burial, &c->arena, &c->dressed.wearer, &c->dressed.choice, PATCH_COUNT,
                                MOST_BODY_FACES, error);
    if (status != TASSEL_OK)
        return status;
    if (c->burial.garment.face_count == 0)
        return tassel_fail(error, TASSEL_ERROR_NOT_FOUND,
                           "no triangle of %s is weighted to a bone that swings, so nothing can clip",
                           model->file_name);
    c->doubt = tassel_doubt_about_body(&c->dressed, &c->burial.body, &c->arena);
    return tassel_need_body(&c->dressed, &c->burial.body, error);
}

static tassel_clipping *measure(const tassel_model *model, const tassel_physics *physics, const tassel_body *body,
                                const tassel_play_options *options, bool records, tassel_error *error) {
    tassel_arena arena = tassel_arena_make(model ? &model->allocator : NULL);
    tassel_clipping *c = TASSEL_NEW(&arena, tassel_clipping, 1);
    if (!c) {
        tassel_out_of_memory(error);
        return NULL;
    }
    c->arena = arena;
    bool ready = prepare(c, model, physics, body, error) == TASSEL_OK;
    tassel_run *run = ready ? tassel_run_create(model, physics, options, error) : NULL;
    if (run && records)
        c->frames = TASSEL_NEW(&c->arena, tassel_buried_frame, tassel_run_frame_count(run));
    bool measured = run && play(c, run, error) == TASSEL_OK;
    tassel_run_destroy(run);
    if (measured)
        return c;
    tassel_clipping_destroy(c);
    return NULL;
}

tassel_clipping *tassel_clipping_measure(const tassel_model *model, const tassel_physics *physics,
                                         const tassel_body *body, const tassel_play_options *options,
                                         tassel_error *error) {
    return measure(model, physics, body, options, false, error);
}

tassel_clipping *tassel_clipping_record(const tassel_model *model, const tassel_physics *physics,
                                        const tassel_body *body, const tassel_play_options *options,
                                        tassel_error *error) {
    return measure(model, physics, body, options, true, error);
}

const tassel_buried_frame *tassel_clipping_frame(const tassel_clipping *clipping, int32_t index) {
    return clipping && index >= 0 && index < clipping->frame_count ? &clipping->frames[index] : NULL;
}

void tassel_clipping_destroy(tassel_clipping *clipping) {
    if (clipping)
        tassel_arena_free(&clipping->arena);
}

const tassel_buried_area *tassel_clipping_group(const tassel_clipping *clipping, int32_t group) {
    if (clipping && group == TASSEL_ALL_GROUPS)
        return &clipping->areas[clipping->group_count];
    return clipping && group >= 0 && group < clipping->group_count ? &clipping->areas[group] : NULL;
}
