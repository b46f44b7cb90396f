#ifndef TASSEL_TOOLS_SWING_H
#define TASSEL_TOOLS_SWING_H

#include <tassel/tools.h>

/* Each is NULL, or has room for every group. */
typedef struct tassel_swing_figures {
    tassel_swing *totals; /* as tassel_measure_swings gives them */
    tassel_swing *sags;   /* these two as tassel_measure_sag_and_swing does */
    tassel_swing *swings;
} tassel_swing_figures;

/* All of them from one play. */
tassel_status tassel_measure_swing_figures(const tassel_model *model, const tassel_physics *physics,
                                           const tassel_play_options *options, tassel_swing_figures figures,
                                           tassel_error *error);
/* How long a pose had to be held still to measure these. */
double tassel_seconds_held(const tassel_swing *figures, int32_t group_count);

#endif
