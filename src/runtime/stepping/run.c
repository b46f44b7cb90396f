#include "run.h"
#include "linked.h"
#include "sleep.h"
#include "step.h"

/* A sheet's shape moves in a straight line through one call, so a long frame takes several. */
enum { MOST_STEPS_A_CALL = 8 };

/* A batch that nothing depends on runs its whole frame at once, and outputs in its last step. */
static void run_free(const job *j, batch *b, lane_set lanes) {
    tassel_job_skip(j, b);
    for (int32_t rate; lanes;) {
        lane_set same = take_same_rate(b, &lanes, &rate);
        int64_t step = next_step(j, b, same, rate, j->span.start), last = step_at(j->span.end, rate);
        if (step > last && !j->warming)
            tassel_job_output(j, b, same);
        for (; step <= last; step++) {
            int32_t more =
                b->sheet ? (int32_t)(last - step < MOST_STEPS_A_CALL ? last - step : MOST_STEPS_A_CALL - 1) : 0;
            step += more;
            job_step(j, b, lanes_due(j, b, same, rate, step), rate, step, 1 + more, step == last && !j->warming);
        }
    }
}

/* Most frames have just one step, which is the same for every batch of a rate. */
typedef struct lone_step {
    int32_t rate;
    bool holds;
    pass planned;
} lone_step;

static bool takes_lone_step(const job *j, const batch *b, lone_step *lone) {
    if (b->sheet || !b->rate)
        return false;
    if (b->rate != lone->rate) {
        int64_t last = step_at(j->span.end, b->rate);
        lone->rate = b->rate;
        lone->holds = !j->warming && j->span.lead == 0 && last == step_at(j->span.start, b->rate) + 1;
        if (lone->holds) {
            lone->planned = tassel_job_plan_step(j, b->rate, last, 1, true);
            j->cluster->stats.steps += j->cluster->stats.steps == 0;
        }
    }
    return lone->holds;
}

void tassel_job_run(const job *j) {
    lone_step lone = {0};
    cluster *c = j->cluster;
    for (int32_t i = 0; i < c->batch_count; i++) {
        batch *b = c->batches[i];
        if (i + 2 < c->batch_count)
            prefetch(c->batches[i + 2], 2 * CACHE_LINE);
        if (i + 1 < c->batch_count && !c->batches[i + 1]->linked && running_lanes(j, c->batches[i + 1]))
            c->ahead = (read_ahead){(const char *)c->batches[i + 1], c->batches[i + 1]->hot_size};
        if (b->flags[LANES_JAMMED] && !j->warming)
            tassel_batch_free_jams(j->world, b);
        if (b->flags[LANES_MUTED] && !j->warming)
            tassel_batch_pass_muted(b);
        lane_set lanes = b->linked ? 0 : running_lanes(j, b);
        if (lanes && takes_lone_step(j, b, &lone))
            tassel_job_take_step(j, b, &lone.planned, lanes, true);
        else if (lanes)
            run_free(j, b, lanes);
        prefetch(c->ahead.next, c->ahead.left > 0 ? (size_t)c->ahead.left : 0);
        c->ahead.left = 0;
    }
    if (c->linked_count)
        tassel_job_run_linked(j);
}
