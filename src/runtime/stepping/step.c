#include "step.h"
#include "../instance/forces.h"
#include "carry.h"

static pass begin_pass(const job *j) {
    return (pass){.around = &j->world->around,
                  .frame_seconds = (float)span_seconds(&j->world->clock.span),
                  .from = 1,
                  .to = 1,
                  .warming = j->warming,
                  .calm_speed = j->calm_speed,
                  .ahead = &j->cluster->ahead,
                  .closing = j->closes,
                  .scratch = j->cluster->scratch,
                  .collider_scratch = j->cluster->collider_scratch};
}

/* The output is for `time` if `between` steps, and otherwise for the newest step. */
static void time_output(pass *p, int64_t time, int32_t rate, bool between) {
    p->blend = between ? step_phase(time, rate) : 1;
    p->since_step = between ? p->blend / (float)rate : 0;
}

static void blend_bone(instance *inst, int32_t bone, float weight) {
    tassel_transform *pose = inst->pose;
    tassel_transform input = inst->view.sent[bone];
    if (weight > 0) {
        input.translation = vec3_lerp(input.translation, pose[bone].translation, weight);
        input.rotation = quat_nlerp(quat_unit(input.rotation), pose[bone].rotation, weight);
    }
    pose[bone] = input;
}

/* Few lanes are ever at part weight, so kernels know nothing of it. */
static void blend_weights(const batch *b, const pass *p) {
    EACH_LANE (i, p->output & b->flags[LANES_BLENDED]) {
        lane l = batch_lane(b, i);
        float weight = *header_cell(&l, ROW_WEIGHT).at * l.instance->weight * l.instance->fade;

        for (int k = 0; weight < 1 && k < l.strand->joint_count; k++)
            blend_bone(l.instance, l.joints[k].bone, weight);
        if (weight < 1 && l.strand->aims_root)
            blend_bone(l.instance, l.group->bones[0], weight);
    }
}

void tassel_batch_pass_muted(batch *b) {
    pass p = {.output = b->flags[LANES_MUTED] & b->flags[LANES_AWAKE] & ~b->flags[LANES_HELD]};
    blend_weights(b, &p);
    b->stepped |= p.output;
    b->calm |= p.output;
}

static void call_kernel(const job *j, batch *b, pass *p) {
    kernel_fn *kernel = j->world->kernels->run[b->solver];
    if (b->sheet)
        solver_of(b->solver)->drive(b, p, kernel);
    else
        kernel(b, p);
}

static void run_kernel(const job *j, batch *b, pass *p) {
    assert(!((p->step | p->output) & ~b->flags[LANES_USED]) && (b->linked || !p->probing));
    call_kernel(j, b, p);
    mark_pins_jumped(b, p->step, false);
    if (p->broken) {
        /* The last line of defence: settings at the very ends of their ranges can overflow together. */
        EACH_LANE (i, p->broken) {
            lane l = batch_lane(b, i);
            tassel_lane_reset(&l, (vec3){0, 0, 0});
            j->cluster->rescues++;
        }
        pass again = *p;
        again.step = 0;
        call_kernel(j, b, &again);
    }
    if (p->output & b->flags[LANES_BLENDED] && !p->probing)
        blend_weights(b, p);
}

static void count_step(const job *j, batch *b, lane_set lanes, int32_t count) {
    int64_t joints = lanes == b->flags[LANES_USED] ? b->joint_total : 0;
    for (int k = 0; lanes != b->flags[LANES_USED] && k < b->depth; k++)
        joints += count_lanes(lanes & b->joint_lanes[k]);
    j->cluster->stats.joint_steps += joints * count;
    b->stepped |= lanes;
}

pass tassel_job_plan_step(const job *j, int32_t rate, int64_t step, int32_t count, bool output) {
    pass p = begin_pass(j);
    p.step_count = count;
    p.h = 1.0f / (float)rate;
    if (!j->warming) {
        int64_t time = step_time(step, rate);
        p.to = span_fraction(&j->span, time);
        p.from = span_fraction(&j->span, step_time(step - count, rate));
        if (j->world->around.wind.gust_strength > 0)
            p.gust_phase = tassel_gust_phase(&j->world->around.wind, (double)j->world->clock.seconds +
                                                                         (double)time / (double)FLICKS_PER_SECOND);
    }
    if (output)
        time_output(&p, j->span.end, rate, j->world->def.interpolate);
    return p;
}

void tassel_job_take_step(const job *j, batch *b, pass *planned, lane_set lanes, bool output) {
    planned->step = lanes;
    planned->output = output ? lanes : 0;
    planned->calm = planned->broken = 0;
    if (!j->warming)
        count_step(j, b, lanes, planned->step_count);
    run_kernel(j, b, planned);
    b->calm = (b->calm & ~lanes) | planned->calm;
}

void tassel_job_output(const job *j, batch *b, lane_set lanes) {
    for (int32_t rate; lanes;) {
        pass p = begin_pass(j);
        p.output = take_same_rate(b, &lanes, &rate);
        time_output(&p, j->span.end, rate, j->world->def.interpolate);
        run_kernel(j, b, &p);
    }
}

void tassel_job_probe(const job *j, batch *b, lane_set lanes, int64_t time, bool as_shown) {
    for (int32_t rate; lanes;) {
        lane_set same = take_same_rate(b, &lanes, &rate), newest = 0;
        EACH_LANE (i, as_shown ? 0 : same)
            newest |= (lane_set)(b->owners[i].newest || j->warming) << i;
        pass p = begin_pass(j);
        p.probing = true;
        p.closing = false;
        p.to = j->warming ? 1 : span_fraction(&j->span, time);
        p.output = newest;
        p.blend = 1;
        if (p.output)
            run_kernel(j, b, &p);
        p.output = same & ~newest;
        time_output(&p, time, rate, !as_shown || j->world->def.interpolate);
        if (p.output)
            run_kernel(j, b, &p);
    }
}

/* Slowed time must not squeeze a whole frame's travel into its few steps. This runs on every frame that
 * is over budget, so it carries positions alone: a full carry costs more than the step it saves. */
static void drop_travel(batch *b, lane_set lanes, float share) {
    const solver *s = solver_of(b->solver);
    for (int point = 0; point < s->point_count; point++) {
        const slot_frames **slots = s->reference_points >> point & 1 ? b->references : b->anchors;
        float *rows = b->header + (size_t)(ROW_SOLVER + 3 * point) * b->width;
        EACH_LANE (i, lanes) {
            cell at = {rows + i, b->width};
            const slot_frames *frames = slots[i];
            if (b->level) /* the stepped frames have no `before` */
                frames = lane_instance(b, i)->frames + (frames - lane_instance(b, i)->stepped);
            set_vec3(
                at, vec3_add(get_vec3(at), vec3_scale(vec3_sub(frames->now.position, frames->before.position), share)));
        }
    }
    EACH_LANE (i, lanes & b->flags[LANES_REFERENCED]) {
        lane l = batch_lane(b, i);
        const slot_frames *frames = &l.instance->frames[l.strand->center];
        cell at = center_cell(&l, CENTER_POSITION);
        set_vec3(at,
                 vec3_add(get_vec3(at), vec3_scale(vec3_sub(frames->now.position, frames->before.position), share)));
    }
}

/* Carries each lane over the time that it will not simulate, and counts what it will. */
void tassel_job_skip(const job *j, batch *b) {
    tassel_update_stats *stats = &j->cluster->stats;
    lane_set lanes = j->warming ? 0 : running_lanes(j, b);
    for (int32_t rate; lanes;) {
        lane_set same = take_same_rate(b, &lanes, &rate);
        int64_t last = step_at(j->span.end, rate), steps = last - step_at(j->span.start, rate);
        if (steps <= b->fewest_max_steps) {
            if (j->span.lead > 0)
                drop_travel(b, same & ~b->flags[LANES_STILL], j->span.lead);
            stats->steps = steps > stats->steps ? (int32_t)steps : stats->steps;
            continue;
        }
        EACH_LANE (i, same) {
            int32_t run = steps < b->owners[i].max_steps ? (int32_t)steps : b->owners[i].max_steps;
            lane l = batch_lane(b, i);
            if (run < steps && !lane_is(&l, LANES_STILL))
                tassel_lane_carry(&l, 0, span_fraction(&j->span, step_time(last - run, rate)), false);
            else if (j->span.lead > 0)
                drop_travel(b, 1u << i & ~b->flags[LANES_STILL], j->span.lead);
            double dropped = (double)(steps - run) / rate;
            stats->steps = run > stats->steps ? run : stats->steps;
            stats->time_dropped = dropped > stats->time_dropped ? dropped : stats->time_dropped;
        }
    }
}
