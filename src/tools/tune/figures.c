/* The goals that `inspect` measures: settling time, swing and sag. */
#include "inspect/swing.h"
#include "tune/tuner.h"

enum { SETTLE, SWING, SAG, FIGURES };

static const double aimed_within = 0.03, reached_within = 0.1;
static const double never_settles = 30; /* s */
static const double usual_holds = 10;   /* s: measuring also holds the first pose, and the last, until all is still */
static const double drift_cost = 0.02;

/* Errors are shares of at least `least`, which the measure can still tell apart. */
static const struct {
    const char *words, *unit;
    double least;
} figures[FIGURES] = {{"settles in", " s", 0.1}, {"swings", "°", 0.5}, {"sags", "°", 0.5}};

typedef struct gauge {
    double wanted[FIGURES];
    tassel_swing *sags, *swings;
    double (*first)[FIGURES]; /* for each group, before tuning */
    bool has_first;
    double work_a_second;
} gauge;

static tassel_status measure(const tuner *t, const gauge *g) {
    return tassel_measure_sag_and_swing(t->physics->model, t->physics, t->motions, g->sags, g->swings,
                                        t->editor->error);
}

static double figure_of(const gauge *g, int32_t group, int figure) {
    const tassel_swing *swing = &g->swings[group];
    if (figure == SETTLE)
        return swing->settle_seconds < 0 ? never_settles : swing->settle_seconds;
    return figure == SWING ? swing->peak_degrees : g->sags[group].peak_degrees;
}

static double error_of(double value, double wanted, int figure) {
    return fabs(value - wanted) / fmax(wanted, figures[figure].least);
}

/* The figures that were not asked for should stay near what they were. */
static tassel_status try_out(tuner *t, void *context, tune_score *scores) {
    gauge *g = context;
    tassel_status status = measure(t, g);
    for (int32_t i = 0; status == TASSEL_OK && i < t->physics->group_count; i++) {
        for (int figure = 0; t->groups[i].team >= 0 && figure < FIGURES; figure++) {
            tune_score *score = &scores[t->groups[i].team];
            double value = figure_of(g, i, figure), wanted = g->wanted[figure];
            if (!g->has_first)
                g->first[i][figure] = value;
            double before = g->first[i][figure], slack = 10 * figures[figure].least;
            if (wanted >= 0)
                score->miss += 2 * log1p(fmax(error_of(value, wanted, figure) - aimed_within, 0));
            else
                score->drift += drift_cost * fabs(log((value + slack) / (before + slack)));
        }
    }
    int32_t count = t->physics->group_count;
    double held = tassel_seconds_held(g->sags, count) + tassel_seconds_held(g->swings, count);
    t->extra_work = fmax(held - usual_holds, 0) * g->work_a_second;
    g->has_first = true;
    return status;
}

static void report(const tuner *t, const gauge *g, int32_t group) {
    char reached[300], missed[200];
    tassel_buffer line = tassel_buffer_over(reached, sizeof reached),
                  misses = tassel_buffer_over(missed, sizeof missed);
    for (int i = 0; i < FIGURES; i++) {
        double value = figure_of(g, group, i), before = g->first[group][i];
        if (i == SETTLE && value == never_settles)
            tassel_buffer_string(&line, "never settles");
        else
            tassel_buffer_printf(&line, "%s%s %.*f%s", i ? ", " : "", figures[i].words, i ? 1 : 2, value,
                                 figures[i].unit);
        if (before != value && (i != SETTLE || before != never_settles))
            tassel_buffer_printf(&line, " (was %.*f)", i ? 1 : 2, before);
        if (g->wanted[i] >= 0 && error_of(value, g->wanted[i], i) > reached_within)
            tassel_buffer_printf(&misses, "%s%s %g%s", misses.size ? " and " : "", figures[i].words, g->wanted[i],
                                 figures[i].unit);
    }
    const char *name = tassel_physics_group_name(t->physics, group);
    tassel_note(t->editor->notes, "%s: %s", name, reached);
    if (misses.size == 0)
        return;
    t->result->reached = false;
    bool is_unmoved =
        figure_of(g, group, SWING) < figures[SWING].least && g->first[group][SWING] < figures[SWING].least;
    tassel_note(t->editor->notes, "warning: %s: no values were found with which it %s, so it has the nearest%s", name,
                missed, is_unmoved ? ". This motion hardly moves it: if it has a center, give a --clip" : "");
}

tassel_status tassel_tune_figures(tuner *t) {
    const tassel_tune_options *options = t->options;
    int32_t count = t->physics->group_count;
    gauge g = {{options->settle, options->swing, options->sag},
               TASSEL_NEW(t->arena, tassel_swing, count),
               TASSEL_NEW(t->arena, tassel_swing, count),
               tassel_arena_allocate(t->arena, (size_t)count, sizeof *g.first),
               false,
               0};
    if (t->arena->failed)
        return tassel_out_of_memory(t->editor->error);
    double work = tassel_tuner_work(t, t->motions, usual_holds);
    g.work_a_second = tassel_tuner_work(t, t->motions, usual_holds + 1) - work;
    tune_goal goal = {TUNE_FEEL | (options->sag >= 0 ? TUNE_PULL : 0), false, 0.03, work, try_out, &g};
    if (tassel_tuner_search(t, &goal) != TASSEL_OK || measure(t, &g) != TASSEL_OK)
        return t->editor->error->status;
    for (int32_t i = 0; i < count; i++)
        if (t->groups[i].team >= 0)
            report(t, &g, i);
    return TASSEL_OK;
}
