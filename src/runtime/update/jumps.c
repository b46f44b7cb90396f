#include "jumps.h"
#include "../kinematics/frames.h"
#include "../stepping/carry.h"
#include "../stepping/linked.h"
#include "../stepping/sleep.h"
#include "../stepping/step.h"

static vec3 move_of(const slot_frames *frames, vec3 shift) {
    return vec3_sub(frames->now.position, vec3_add(frames->before.position, shift));
}

/* There is no smooth way from a bone to its mirror image. */
static bool mirror_flipped(const slot_frames *frames) {
    return (frames->before.scale < 0) != (frames->now.scale < 0);
}

/* How a slot moved in its center's space. */
static vec3 move_within(const slot_frames *frames, const slot_frames *center) {
    quat turn = quat_mul(center->now.rotation, quat_inverse(center->before.rotation));
    vec3 carried = quat_rotate(turn, vec3_sub(frames->before.position, center->before.position));
    return vec3_sub(vec3_sub(frames->now.position, center->now.position), carried);
}

/* A center may travel at any speed. It has jumped if it is also too far from where its last speed would take it. */
static bool center_jumped(const lane *l, vec3 shift, float seconds, float limit) {
    vec3 move = move_of(&l->instance->frames[l->strand->center], shift);
    cell velocity = center_cell(l, CENTER_VELOCITY);
    vec3 expected = vec3_scale(get_vec3(velocity), l->instance->flags & MOVED_FAST ? seconds : 0);
    if (seconds > 0)
        set_vec3(velocity, vec3_scale(move, 1 / seconds));
    if (l->instance->flags & UNTIMED && seconds > 0 && felt_share(l) == 0)
        return false; /* it may have been made on a train */
    return vec3_length(move) > limit && vec3_length(vec3_sub(move, expected)) > limit;
}

void tassel_instance_find_jumps(instance *inst, vec3 shift, float seconds) {
    float limit = guard_distance(inst, seconds);
    if (inst->flags & RIDING)
        shift = vec3_add(shift, inst->view.ties->ride.felt);
    bool root_jumped = vec3_length(move_of(&inst->frames[0], shift)) > limit;
    for (int32_t i = 0; i < inst->view.rig->strand_count; i++) {
        lane l = instance_lane(inst, i);
        const solver *s = solver_of(l.group->solver);
        const slot_frames *driver = &inst->frames[s->has_bearer ? l.strand->reference : l.strand->anchor];
        vec3 move = l.strand->center ? move_within(driver, &inst->frames[l.strand->center]) : move_of(driver, shift);
        bool jumped = s->jumped ? s->jumped(move, seconds) : vec3_length(move) > limit;
        jumped |= l.strand->center ? center_jumped(&l, shift, seconds, limit) : root_jumped && !s->jumped;
        if (jumped || mirror_flipped(&inst->frames[l.strand->anchor]))
            request_strands(&(strand_range){inst, i, i + 1}, REQUEST_TELEPORT);
    }
}

static bool turned_past(const slot_frames *frames, float degrees) {
    quat turn = quat_mul(frames->now.rotation, quat_inverse(frames->before.rotation));
    return 2 * tassel_atan2_degrees(vec3_length((vec3){turn.x, turn.y, turn.z}), fabsf(turn.w)) > degrees;
}

void tassel_instance_find_cuts(instance *inst, float seconds) {
    const tassel_rig *rig = inst->view.rig;
    float limit = rig->teleport_turn_speed * guarded_seconds(seconds);
    bool root_turned = turned_past(&inst->frames[0], limit);
    for (int32_t i = 0; i < rig->strand_count; i++)
        if (root_turned || turned_past(&inst->frames[rig->strands[i].anchor], limit))
            request_strands(&(strand_range){inst, i, i + 1}, REQUEST_TELEPORT);
}

static void shift_points(const lane *l, vec3 shift) {
    for (int i = 0; i < solver_of(l->group->solver)->point_count; i++) {
        cell point = header_cell(l, ROW_SOLVER + 3 * i);
        set_vec3(point, vec3_add(get_vec3(point), shift));
    }
    if (l->strand->center)
        set_vec3(center_cell(l, CENTER_POSITION), vec3_add(get_vec3(center_cell(l, CENTER_POSITION)), shift));
}

/* Linked strands read each other, so they make a jump together or not at all. */
static void spread_teleports(instance *inst) {
    bool any = false;
    for (int32_t i = 0; i < inst->view.rig->strand_count; i++)
        any |= strand_linked(&inst->view.rig->strands[i]) && inst->strands[i].requests & REQUEST_TELEPORT;
    for (int32_t i = 0; any && i < inst->view.rig->strand_count; i++)
        if (strand_linked(&inst->view.rig->strands[i]))
            inst->strands[i].requests |= REQUEST_TELEPORT;
}

/* At rest, but already travelling with its anchor, and where it would have been at its last step. */
static void restart(const tassel_world *world, const lane *l, float seconds, bool from_pose) {
    const solver *s = solver_of(l->group->solver);
    const slot_frames *driver =
        &l->instance->frames[s->reference_points & 1 ? l->strand->reference : l->strand->anchor];
    tassel_lane_reset(l, vec3_scale(move_of(driver, (vec3){0, 0, 0}), 1 / seconds));
    const frame_span *span = &world->clock.span;
    int32_t rate = l->batch->owners[l->index].rate;
    float last_step = span_fraction(span, step_time(step_at(span->start, rate), rate));
    /* tassel_job_skip will carry it over the lead. */
    float moment = max_float(last_step - span->lead, -64);
    if (from_pose) /* its anchor may be a keyed bone that has just turned back to rest */
        shift_points(l, vec3_scale(move_of(driver, (vec3){0, 0, 0}), moment - 1));
    else
        tassel_lane_carry(l, 1, moment, false);
}

static void serve_reset(const tassel_world *world, const lane *l, uint8_t *requests, float seconds) {
    if ((*requests & ~REQUEST_FROM_POSE) == REQUEST_RESTART && seconds > 0) {
        restart(world, l, seconds, *requests & REQUEST_FROM_POSE);
        *requests = 0;
    } else if (*requests) {
        if (*requests & (REQUEST_RESET | REQUEST_RESTART))
            tassel_lane_reset(l, (vec3){0, 0, 0});
        lane_mark(l, LANES_STILL, true);
        l->instance->flags |= strand_linked(l->strand) ? LINKS_STILL : 0;
        l->instance->flags |= JUMPED;
        *requests &= REQUEST_RESTART | REQUEST_FROM_POSE;
    }
}

void tassel_instance_serve_requests(const tassel_world *world, instance *inst, vec3 shift, float seconds) {
    const tassel_rig *rig = inst->view.rig;
    if (inst->flags & HAS_REQUESTS && rig->level_count > 1)
        spread_teleports(inst);
    /* Carrying uses the frames before their shift: after a long jump, shifted floats are coarse. */
    for (int32_t i = 0; i < rig->strand_count; i++) {
        lane l = instance_lane(inst, i);
        if (inst->strands[i].requests == REQUEST_TELEPORT)
            tassel_lane_carry(&l, 0, 1, true);
        else
            shift_points(&l, shift);
    }
    tassel_instance_shift_frames(inst, shift);
    if (!(inst->flags & HAS_REQUESTS))
        return;

    inst->flags &= ~(uint32_t)HAS_REQUESTS;
    job j = {.world = world, .cluster = inst->cluster, .span = world->clock.span};
    for (int32_t k = 0, level = -1; k < rig->strand_count; k++) {
        int32_t i = rig->strand_order ? rig->strand_order[k] : k;
        lane l = instance_lane(inst, i);
        while (rig->strand_order && level < l.strand->level)
            tassel_instance_resolve_links(inst, ++level, 1);
        serve_reset(world, &l, &inst->strands[i].requests, seconds);
        inst->flags |= inst->strands[i].requests ? HAS_REQUESTS : 0;
        if (l.strand->feeds)
            tassel_job_probe(&j, l.batch, 1u << l.index, j.span.end, false);
    }
    tassel_instance_wake(inst);
    /* No step will cross this move, so the next frame must not see it as its own. */
    if (seconds <= 0)
        tassel_instance_hold_frames(inst);
}
