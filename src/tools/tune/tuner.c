#include "tune/tuner.h"

#include <string.h>

enum { FEWEST_TRIALS = 60, MOST_TRIALS = 1200, TRIALS_BETWEEN_LEAPS = 4 };

static const double work_budget = 4e6;
static const double first_step = 0.12, last_step = 0.002;

typedef struct team {
    tassel_search search;
    const tune_knobs *knobs; /* its first group's */
    double miss;             /* of `search.best` */
} team;

typedef struct session {
    tuner *t;
    const tune_goal *goal;
    team *teams;
    tune_score *scores;
} session;

tassel_status tassel_tuner_load(tuner *t) {
    tassel_physics_destroy(t->physics);
    t->physics = NULL;
    if (tassel_editor_prepare(t->editor) != TASSEL_OK)
        return t->editor->error->status;
    t->physics = tassel_editor_load(t->editor);
    return t->physics ? TASSEL_OK : t->editor->error->status;
}

/* For one joint. Holding a strand to its pins costs several times as much as moving it. */
static double work_of_step(const tassel_physics *physics, int32_t group) {
    bool is_pinned = false;
    if (group < physics->group_count) {
        tassel_described values = tassel_group_values(&physics->groups[group]);
        is_pinned = tassel_value_of(&values, &tassel_group_pins).whole > 0;
    }
    return (is_pinned ? 0.6 : 0.1) + 0.02 * physics->collider_count;
}

double tassel_tuner_work(const tuner *t, const tassel_play_options *motion, double extra_seconds) {
    const tassel_model *model = t->physics->model;
    double clip = tassel_model_clip_duration(model, motion->clip), usual = clip > 0 ? clip : 4;
    double seconds = (motion->seconds < 0 ? usual : motion->seconds) + extra_seconds;
    double frames = motion->frame_times ? motion->frame_time_count : seconds * motion->fps;
    tassel_error error = {0};
    tassel_rig *rig = tassel_physics_create_rig(t->physics, &error);
    t->arena->failed |= error.status == TASSEL_ERROR_MEMORY;
    double work_a_second = 0;
    tassel_group_info group;
    for (int32_t i = 0; rig && tassel_rig_group(rig, i, &group, NULL) == TASSEL_OK; i++)
        work_a_second += (double)group.joint_count * group.rate * work_of_step(t->physics, i);
    tassel_rig_destroy(rig);
    return frames * (3 + (clip > 0 ? 0.15 : 0.08) * model->node_count) + seconds * work_a_second;
}

static int32_t find_handle(const tuner *t, int32_t group) {
    const tassel_physics_editor *editor = t->editor;
    const tassel_group_def *def = &t->physics->groups[group].def;
    if (editor->format != TASSEL_PHYSICS_DCL)
        return editor->format == TASSEL_PHYSICS_RIG ? group : def->chain_index;
    for (int32_t i = 0; i < editor->group_count; i++)
        if (strcmp(editor->handles[i].names[0], editor->model->nodes[tassel_group_root(def)].name) == 0)
            return i;
    return -1;
}

static bool form_teams(session *s) {
    tuner *t = s->t;
    const tassel_physics *physics = t->physics;
    t->groups = TASSEL_NEW(t->arena, tune_group, physics->group_count);
    s->teams = TASSEL_NEW(t->arena, team, physics->group_count);
    s->scores = TASSEL_NEW(t->arena, tune_score, physics->group_count);
    t->team_count = 0;
    for (int32_t i = 0; !t->arena->failed && i < physics->group_count; i++) {
        tune_group *group = &t->groups[i];
        *group = (tune_group){.team = -1, .handle = find_handle(t, i)};
        if (group->handle < 0 || group->handle >= t->editor->group_count ||
            !t->chosen[tassel_group_root(&physics->groups[i].def)])
            continue;
        tassel_knobs_make(&group->knobs, t->arena, &physics->groups[i], s->goal->knob_kinds);
        for (int32_t k = 0; k < i && group->team < 0; k++)
            if (s->goal->one_team_a_solver ? physics->groups[k].def.solver == physics->groups[i].def.solver
                                           : t->groups[k].handle == group->handle)
                group->team = t->groups[k].team;
        if (group->team < 0) {
            group->team = t->team_count++;
            s->teams[group->team].knobs = &group->knobs;
        }
    }
    return !t->arena->failed;
}

static void turn_knobs(const session *s, tassel_arena *arena) {
    tuner *t = s->t;
    for (int32_t i = 0; i < t->physics->group_count; i++)
        if (t->groups[i].team >= 0)
            tassel_knobs_turn(&t->groups[i].knobs, s->teams[t->groups[i].team].search.trial, arena,
                              &t->physics->groups[i]);
}

/* Plays each team's `trial`. Values that no rig takes only make a bad trial, unless they are the file's own. */
static tassel_status try_out(const session *s, bool is_first) {
    tassel_arena scratch = tassel_arena_make(&s->t->arena->allocator);
    turn_knobs(s, &scratch);
    memset(s->scores, 0, (size_t)s->t->team_count * sizeof *s->scores);
    tassel_status status = scratch.failed ? tassel_out_of_memory(s->t->editor->error)
                                          : s->goal->try_out(s->t, s->goal->context, s->scores);
    tassel_arena_free(&scratch);
    if (status != TASSEL_ERROR_INVALID || is_first)
        return status;
    for (int32_t i = 0; i < s->t->team_count; i++)
        s->scores[i].miss = INFINITY;
    return TASSEL_OK;
}

static double cost_of(const session *s, int32_t index) {
    const tassel_search *search = &s->teams[index].search;
    double change = 0;
    for (int32_t i = 0; i < search->count; i++)
        change += fabs(search->trial[i]);
    return s->scores[index].miss + s->scores[index].drift + s->goal->change_cost * change;
}

/* The cost has many hollows, so now and then a trial sets some knobs anywhere at all. */
static void leap(team *each) {
    tassel_search *search = &each->search;
    int32_t surely = (int32_t)(tassel_search_random(search) * search->count);
    for (int32_t i = 0; i < search->count; i++) {
        bool moves = i == surely || tassel_search_random(search) < 0.5;
        search->trial[i] = moves ? tassel_search_random(search) - each->knobs->items[i].start : search->best[i];
    }
}

static tassel_status take_step(const session *s, bool may_leap) {
    for (team *each = s->teams; each < s->teams + s->t->team_count; each++) {
        if (may_leap && each->miss > 0)
            leap(each);
        else
            tassel_search_ask(&each->search);
    }
    tassel_status status = try_out(s, false);
    for (int32_t i = 0; status == TASSEL_OK && i < s->t->team_count; i++) {
        tassel_search *search = &s->teams[i].search;
        bool leapt = may_leap && s->teams[i].miss > 0;
        double cost = cost_of(s, i);
        if (cost < search->cost)
            s->teams[i].miss = s->scores[i].miss;
        if (!leapt)
            tassel_search_tell(search, cost);
        else if (cost < search->cost)
            tassel_search_start(search, search->trial, search->count, cost, first_step / 2);
        if (search->step < last_step)
            tassel_search_start(search, search->best, search->count, search->cost, first_step);
    }
    return status;
}

/* Puts back each knob whose turn does no good. */
static tassel_status undo_knob(const session *s, int32_t knob) {
    for (team *each = s->teams; each < s->teams + s->t->team_count; each++) {
        memcpy(each->search.trial, each->search.best, sizeof each->search.trial);
        each->search.trial[knob] = 0;
    }
    tassel_status status = try_out(s, false);
    for (int32_t i = 0; status == TASSEL_OK && i < s->t->team_count; i++) {
        tassel_search *search = &s->teams[i].search;
        double cost = cost_of(s, i);
        if (cost < search->cost + s->goal->change_cost / 10 && (s->teams[i].miss > 0 || s->scores[i].miss == 0))
            tassel_search_start(search, search->trial, search->count, cost, first_step);
    }
    return status;
}

static bool is_met(const session *s) {
    for (int32_t i = 0; i < s->t->team_count; i++)
        if (s->teams[i].miss > 0)
            return false;
    return true;
}

static tassel_status search_all(const session *s) {
    const tuner *t = s->t;
    tassel_status status = try_out(s, true);
    int32_t most_knobs = 0;
    for (int32_t i = 0; i < t->team_count; i++) {
        team *each = &s->teams[i];
        each->miss = s->scores[i].miss;
        tassel_search_start(&each->search, each->search.trial, each->knobs->count, cost_of(s, i), first_step);
        most_knobs = each->knobs->count > most_knobs ? each->knobs->count : most_knobs;
    }
    if (status != TASSEL_OK || is_met(s))
        return status;
    double spent = 0; /* of the budget, from 0 to 1 */
    for (int32_t i = 0; status == TASSEL_OK && (i < FEWEST_TRIALS || (spent < 1 && !is_met(s))); i++) {
        double done = t->progress_from + (t->progress_to - t->progress_from) * spent;
        if (t->options->progress && !t->options->progress(t->options->context, done))
            return tassel_fail(t->editor->error, TASSEL_ERROR_CANCELLED, "tuning was stopped before its end");
        status = take_step(s, i % TRIALS_BETWEEN_LEAPS == TRIALS_BETWEEN_LEAPS - 1 && spent < 0.75);
        spent +=
            fmin(fmax((s->goal->trial_work + t->extra_work) / work_budget, 1.0 / MOST_TRIALS), 1.0 / FEWEST_TRIALS);
    }
    for (int32_t knob = 0; status == TASSEL_OK && knob < most_knobs; knob++)
        status = undo_knob(s, knob);
    return status;
}

static tassel_status write_best(const session *s) {
    tuner *t = s->t;
    for (team *each = s->teams; each < s->teams + t->team_count; each++)
        memcpy(each->search.trial, each->search.best, sizeof each->search.trial);
    turn_knobs(s, t->arena);
    bool *written = TASSEL_NEW(t->arena, bool, t->editor->group_count);
    int32_t changes = 0;
    for (int32_t i = 0; written && i < t->physics->group_count; i++) {
        const tune_group *group = &t->groups[i];
        if (group->team < 0 || written[group->handle])
            continue;
        written[group->handle] = true;
        changes += tassel_knobs_write(&group->knobs, &t->physics->groups[i], t->editor, group->handle);
    }
    if (!changes)
        tassel_note(t->editor->notes, "no value was changed");
    return tassel_json_commit(&t->editor->json, t->editor->error);
}

tassel_status tassel_tuner_search(tuner *t, const tune_goal *goal) {
    session s = {t, goal, NULL, NULL};
    t->extra_work = 0;
    if (!form_teams(&s))
        return tassel_out_of_memory(t->editor->error);
    tassel_status status = search_all(&s);
    return status == TASSEL_OK ? write_best(&s) : status;
}
