/* One search of `tune`. Each team of groups has a search of its own, and one simulation tries a step of all of them. */
#ifndef TASSEL_TOOLS_TUNE_TUNER_H
#define TASSEL_TOOLS_TUNE_TUNER_H

#include "tune/knobs.h"

#include <tassel/tune.h>

typedef struct tune_group {
    int32_t team;   /* -1 if it is not being tuned */
    int32_t handle; /* in the file */
    tune_knobs knobs;
} tune_group;

/* How well a team did in one simulation. */
typedef struct tune_score {
    double miss;  /* 0 when the goal is met */
    double drift; /* a cost that only chooses among trials that meet it */
} tune_score;

typedef struct tuner {
    tassel_physics_editor *editor;
    tassel_arena *arena;
    const tassel_tune_options *options;
    tassel_tune_result *result;
    const bool *chosen; /* for each bone: whether its group is to be tuned */
    const tassel_play_options *motions;
    int32_t motion_count;
    double progress_from, progress_to;

    tassel_physics *physics; /* the file's, with each trial's values */
    tune_group *groups;
    int32_t team_count;
    double extra_work; /* what the last trial took beyond its goal's `trial_work` */
} tuner;

typedef struct tune_goal {
    unsigned knob_kinds;
    bool one_team_a_solver; /* else one for each group of the file */
    double change_cost;     /* of turning a knob all the way */
    double trial_work;      /* about how many microseconds a trial takes, which sets how many there are */
    /* Plays `physics` as it stands, and adds to each team's score. */
    tassel_status (*try_out)(tuner *t, void *context, tune_score *scores);
    void *context;
} tune_goal;

/* Loads the file as it now stands into `physics`. */
tassel_status tassel_tuner_load(tuner *t);
/* Leaves the best values in `physics`, and writes them into the file. The first trial is of the values as they are. */
tassel_status tassel_tuner_search(tuner *t, const tune_goal *goal);
/* For `trial_work`: that of playing one motion. */
double tassel_tuner_work(const tuner *t, const tassel_play_options *motion, double extra_seconds);

tassel_status tassel_tune_figures(tuner *t);
tassel_status tassel_tune_solver(tuner *t);
tassel_status tassel_tune_clipping(tuner *t);

/* Rewrites the chosen groups of `physics` in the file, for another solver with its default feel. */
tassel_status tassel_change_solver(tuner *t, tassel_solver solver);

#endif
