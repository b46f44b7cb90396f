/* Calls the kernels: a batch's steps, and its output. */
#ifndef TASSEL_STEPPING_STEP_H
#define TASSEL_STEPPING_STEP_H

#include "job.h"

void tassel_job_skip(const job *j, batch *b);
/* The times of `count` steps, which is 1 but for a sheet, of which `step` is the last. */
pass tassel_job_plan_step(const job *j, int32_t rate, int64_t step, int32_t count, bool output);
void tassel_job_take_step(const job *j, batch *b, pass *planned, lane_set lanes, bool output);

static inline void job_step(const job *j, batch *b, lane_set lanes, int32_t rate, int64_t step, int32_t count,
                            bool output) {
    pass planned = tassel_job_plan_step(j, rate, step, count, output);
    tassel_job_take_step(j, b, &planned, lanes, output);
}

void tassel_job_output(const job *j, batch *b, lane_set lanes);
/* Writes lanes' local transforms as of `time` for their dependents: as shown, or else as stepped. */
void tassel_job_probe(const job *j, batch *b, lane_set lanes, int64_t time, bool as_shown);
/* Lanes at weight 0 take no steps: their output is their input. */
void tassel_batch_pass_muted(batch *b);

#endif
