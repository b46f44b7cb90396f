/* The goal of `--least-clipping`. Trials are measured coarsely, and the result as `clipping` does. */
#include "clipping/body.h"
#include "solid/buried.h"
#include "tune/tuner.h"

enum { TRIAL_PATCHES = 800, TRIAL_BODY_FACES = 5000, FRAMES_A_MOTION = 19 };

static const double negligible = 1e-4; /* m^2 */

typedef struct gauge {
    tassel_dressed dressed;
    tassel_burial burial;
    double first; /* all groups' area before tuning; below 0 until the first trial */
} gauge;

static tassel_status play(const tuner *t, gauge *g, const tassel_play_options *motion, tune_score *scores) {
    tassel_run *run = tassel_run_create(t->physics->model, t->physics, motion, t->editor->error);
    if (!run)
        return t->editor->error->status;
    int32_t count = tassel_run_frame_count(run), sampled = 0;
    for (const tassel_frame *frame = tassel_run_next(run); frame; frame = tassel_run_next(run)) {
        int32_t due = (int32_t)((int64_t)(frame->index + 1) * FRAMES_A_MOTION / count);
        if (due == sampled)
            continue;
        double share = (double)(due - sampled) / FRAMES_A_MOTION / t->motion_count;
        sampled = due;
        tassel_wearer_pose(&g->dressed.wearer, frame->simulated, frame->root.scale);
        tassel_burial_find(&g->burial, &g->dressed.wearer);
        for (const tassel_buried_patch *at = g->burial.found; at < g->burial.found + g->burial.found_count; at++)
            if (t->groups[at->group].team >= 0)
                scores[t->groups[at->group].team].miss += share * at->area;
    }
    tassel_run_destroy(run);
    return TASSEL_OK;
}

static tassel_status try_out(tuner *t, void *context, tune_score *scores) {
    gauge *g = context;
    for (int32_t i = 0; i < t->motion_count; i++)
        if (play(t, g, &t->motions[i], scores) != TASSEL_OK)
            return t->editor->error->status;
    if (g->first < 0) {
        g->first = negligible;
        for (int32_t i = 0; i < t->team_count; i++)
            g->first += scores[i].miss;
    }
    for (int32_t i = 0; i < t->team_count; i++)
        scores[i].miss /= g->first;
    return TASSEL_OK;
}

static tassel_status measure(const tuner *t, float *area) {
    *area = 0;
    for (int32_t i = 0; i < t->motion_count; i++) {
        tassel_clipping *clipping =
            tassel_clipping_measure(t->physics->model, t->physics, t->options->body, &t->motions[i], t->editor->error);
        if (!clipping)
            return t->editor->error->status;
        *area += tassel_clipping_group(clipping, TASSEL_ALL_GROUPS)->mean_area / (float)t->motion_count;
        tassel_clipping_destroy(clipping);
    }
    return TASSEL_OK;
}

tassel_status tassel_tune_clipping(tuner *t) {
    tassel_physics_editor *editor = t->editor;
    tassel_tune_result *result = t->result;
    gauge g = {.first = -1};
    if (measure(t, &result->buried_before) != TASSEL_OK ||
        tassel_dress(&g.dressed, t->arena, editor->model, t->physics, t->options->body, editor->error) != TASSEL_OK)
        return editor->error->status;
    if (tassel_burial_make(&g.burial, t->arena, &g.dressed.wearer, &g.dressed.choice, TRIAL_PATCHES, TRIAL_BODY_FACES,
                           editor->error) != TASSEL_OK)
        return editor->error->status;
    tune_goal goal = {
        TUNE_FEEL | (editor->format == TASSEL_PHYSICS_RIG ? TUNE_CONTACT : 0), true, 0.15, 0, try_out, &g};
    double frame_work = 1.5 * TRIAL_PATCHES + 0.05 * g.burial.body.face_count;
    for (int32_t i = 0; i < t->motion_count; i++)
        goal.trial_work += tassel_tuner_work(t, &t->motions[i], 1) + FRAMES_A_MOTION * frame_work;
    tassel_json_document before = editor->json.document;
    size_t noted = editor->notes->size;
    if (tassel_tuner_search(t, &goal) != TASSEL_OK || measure(t, &result->buried_after) != TASSEL_OK)
        return editor->error->status;
    if (result->buried_after < result->buried_before) {
        tassel_note(editor->notes, "%.1f cm² is buried on average (was %.1f)", result->buried_after,
                    result->buried_before);
    } else {
        editor->json.document = before;
        tassel_buffer_truncate(editor->notes, noted);
        result->buried_after = result->buried_before;
        tassel_note(editor->notes, "%.1f cm² is buried on average, and no change was found that lowers it",
                    result->buried_after);
    }
    if (result->buried_after > 0 && t->physics->collider_count == 0 && editor->format == TASSEL_PHYSICS_RIG)
        tassel_note(editor->notes, "there are no colliders; `tassel fit` adds them");
    return TASSEL_OK;
}
