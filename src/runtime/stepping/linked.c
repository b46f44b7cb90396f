/* Strands that depend on other strands. They step in order of time and then of level, and after each
 * level the frames of the bones it moved are worked out for the next. */
#include "linked.h"
#include "../instance/pins.h"
#include "../update/hiding.h"
#include "step.h"

enum { BATCHES_IN_CACHE = 128 };

static int32_t first_slot_of(const tassel_rig *rig, int level) {
    int32_t low = 0, high = rig->slot_count;
    while (low < high) {
        int32_t middle = (low + high) / 2;
        if (rig->slots[middle].level < level)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static frame linked_frame(const instance *inst, const rig_slot *slot) {
    tassel_transform local = instance_input(inst, slot->bone);
    if (inst->view.rig->roles[slot->bone] & BONE_OUTPUT && !slot->unaimed) {
        local.rotation = inst->link_pose[slot->bone].rotation;
        if (inst->view.rig->roles[slot->bone] & BONE_MOVES)
            local.translation = inst->link_pose[slot->bone].translation;
    }
    return frame_child(&inst->stepped[slot->parent].now, &local);
}

void tassel_instance_resolve_links(instance *inst, int level, float fraction) {
    const tassel_rig *rig = inst->view.rig;
    for (int32_t i = first_slot_of(rig, level); i < rig->slot_count && rig->slots[i].level == level; i++) {
        const slot_frames *animated = &inst->frames[i];
        frame stepped = animated->now;
        if (level > 0)
            stepped = linked_frame(inst, &rig->slots[i]);
        else if (fraction != 1 && !(inst->flags & LINKS_STILL))
            stepped = frame_lerp(&animated->before, &animated->now, fraction);
        inst->stepped[i] = (slot_frames){stepped, stepped};
    }
    if (level > 0 && inst->flags & PINNED)
        tassel_instance_resolve_pins(inst, level);
    for (int32_t i = 0; level > 0 && i < rig->collider_count; i++) {
        const rig_collider *source = &instance_collider_sources(inst)[i];
        if (rig->slots[source->slot].level != level)
            continue;
        place_collider(&inst->colliders[i].now, &source->form, &inst->stepped[source->slot].now, source->rest_size);
        if (tassel_instance_hides(inst, rig->slots[source->slot].bone))
            inst->colliders[i].now.kind = KIND_OFF;
        inst->colliders[i].before = inst->colliders[i].now;
    }
}

/* Kernels read a collider between its `before` and `now`. Those of one on a simulated bone are laid along its
 * velocity, through where this step has it, so that it is swept like any other. */
static void set_colliders_moving(instance *inst, int level, const frame_span *span, int64_t time) {
    const rig_collider *sources = instance_collider_sources(inst);
    float fraction = span_fraction(span, time);
    int32_t tick = (int32_t)(time % FLICKS_PER_SECOND) + 1;
    for (int32_t i = 0; i < inst->collider_count; i++) {
        if (inst->view.rig->slots[sources[i].slot].level != level)
            continue;
        collider_frames *c = &inst->colliders[i];
        const slot_frames *animated = &inst->frames[sources[i].slot];
        vec3 travel = vec3_sub(animated->now.position, animated->before.position), stretch = {0, 0, 0};
        vec3 place = vec3_add(animated->before.position, vec3_scale(travel, fraction));
        collider_swing was = inst->swings[i], swing = {vec3_sub(c->now.point, place), c->now.extent, tick};
        inst->swings[i] = swing;
        int64_t since = ((int64_t)tick - was.tick + FLICKS_PER_SECOND) % FLICKS_PER_SECOND;
        if (was.tick && since > 0) {
            float steps = (float)(span->end - span->start) / (float)since;
            travel = vec3_add(travel, vec3_scale(vec3_sub(swing.point, was.point), steps));
            if (c->now.kind < KIND_PLANE)
                stretch = vec3_scale(vec3_sub(swing.extent, was.extent), steps);
        }
        c->before.point = vec3_sub(c->now.point, vec3_scale(travel, fraction));
        c->before.extent = vec3_sub(c->now.extent, vec3_scale(stretch, fraction));
        c->now.point = vec3_add(c->before.point, travel);
        c->now.extent = vec3_add(c->before.extent, stretch);
    }
}

static void resolve_ticking(const job *j, int level, int64_t time, bool stepping) {
    float fraction = j->warming ? 1 : span_fraction(&j->span, time);
    for (int32_t i = 0; i < j->cluster->instance_count; i++) {
        instance *inst = j->cluster->instances[i];
        if (!(inst->flags & TICKING) || level >= inst->view.rig->level_count)
            continue;
        tassel_instance_resolve_links(inst, level, fraction);
        if (j->warming || inst->flags & LINKS_STILL)
            memset(inst->swings, 0, inst->collider_count * sizeof *inst->swings);
        else if (stepping && level > 0)
            set_colliders_moving(inst, level, &j->span, time);
    }
}

static lane_set ticking_feeders(const batch *b) {
    lane_set feeders = 0;
    EACH_LANE (i, b->flags[LANES_USED]) {
        const instance *inst = lane_instance(b, i);
        feeders |= (lane_set)(inst->flags & TICKING && inst->view.rig->strands[b->owners[i].strand].feeds) << i;
    }
    return feeders;
}

static void mark_ticking(const batch *b, lane_set lanes) {
    EACH_LANE (i, lanes)
        lane_instance(b, i)->flags |= TICKING;
}

/* The batch's lanes that step at exactly `time`, which it steps if `run`. */
static lane_set step_at_time(const job *j, batch *b, int64_t time, bool run) {
    lane_set lanes = running_lanes(j, b), all = 0;
    for (int32_t rate; lanes;) {
        lane_set same = take_same_rate(b, &lanes, &rate);
        int64_t step = step_at(time, rate);
        lane_set due = step_time(step, rate) == time ? lanes_due(j, b, same, rate, step) : 0;
        if (due && run)
            job_step(j, b, due, rate, step, 1, false);
        all |= due;
    }
    return all;
}

/* One sweep up the levels of the TICKING instances: the steps due at `time`, or with `shown` the output
 * of the lanes that have that flag. */
static void sweep(const job *j, int64_t time, const enum lane_flag *shown) {
    const cluster *c = j->cluster;
    int level = -1;
    for (int32_t i = 0; i < c->batch_count; i++) {
        batch *b = c->batches[i];
        if (!b->linked)
            continue;
        if (i + 1 < c->batch_count && c->batch_count > BATCHES_IN_CACHE)
            prefetch(c->batches[i + 1], c->batches[i + 1]->hot_size);
        while (level < b->level)
            resolve_ticking(j, ++level, time, !shown);
        if (shown)
            tassel_job_output(j, b, b->flags[*shown] & ~b->flags[LANES_HELD]);
        else
            step_at_time(j, b, time, true);
        tassel_job_probe(j, b, ticking_feeders(b), time, shown != NULL);
    }
    resolve_ticking(j, level + 1, time, !shown);
    for (int32_t i = 0; i < c->instance_count; i++)
        c->instances[i]->flags &= ~(uint32_t)TICKING;
}

static int64_t next_time(const job *j, int64_t after) {
    int64_t earliest = INT64_MAX;
    for (int32_t i = 0; i < j->cluster->batch_count; i++) {
        const batch *b = j->cluster->batches[i];
        lane_set lanes = b->linked ? running_lanes(j, b) : 0;
        for (int32_t rate; lanes;) {
            lane_set same = take_same_rate(b, &lanes, &rate);
            int64_t time = step_time(next_step(j, b, same, rate, after), rate);
            earliest = time < earliest ? time : earliest;
        }
    }
    return earliest;
}

void tassel_job_output_linked(const job *j, enum lane_flag which) {
    lane_set any = 0;
    for (int32_t i = 0; i < j->cluster->batch_count; i++) {
        const batch *b = j->cluster->batches[i];
        lane_set lanes = b->linked ? b->flags[which] & ~b->flags[LANES_HELD] : 0;
        mark_ticking(b, lanes);
        any |= lanes;
    }
    if (any)
        sweep(j, j->span.end, &which);
}

void tassel_job_run_linked(const job *j) {
    const cluster *c = j->cluster;
    for (int32_t i = 0; i < c->batch_count; i++)
        if (c->batches[i]->linked)
            tassel_job_skip(j, c->batches[i]);
    for (int64_t time = next_time(j, j->span.start); time <= j->span.end; time = next_time(j, time)) {
        for (int32_t i = 0; i < c->batch_count; i++)
            if (c->batches[i]->linked)
                mark_ticking(c->batches[i], step_at_time(j, c->batches[i], time, false));
        sweep(j, time, NULL);
    }
    if (!j->warming)
        tassel_job_output_linked(j, LANES_AWAKE);
}
