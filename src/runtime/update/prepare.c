#include "prepare.h"
#include "../input/pass_through.h"
#include "../instance/attach.h"
#include "../instance/forces.h"
#include "../instance/pins.h"
#include "../instance/platform.h"
#include "../instance/retune.h"
#include "../kinematics/frames.h"
#include "../stepping/sleep.h"
#include "../world/broad_phase.h"
#include "hiding.h"
#include "jumps.h"

/* Instance sizes from its origin at which the origin follows: floats are still good to a micrometre. */
#define ORIGIN_LEASH 4.0

static void sit_out(const tassel_world *world, instance *inst) {
    inst->cluster->stats.skipped_poses++;
    inst->flags &= ~(uint32_t)INPUT_REFUSED;
    /* The world tells of a change only once: the next update must wake it, and place it in the wind. */
    if (world->wind_changed || tassel_instance_near_change(world, inst))
        inst->flags |= RETUNED | ROOT_MOVED;
    mark_strands(all_strands(inst), LANES_HELD, true);
}

static void follow_joints(instance *inst) {
    mark_strands(all_strands(inst), LANES_ANIMATED, true);
    for (int32_t i = 0; i < inst->strand_count; i++) {
        if (!(inst->flags & JOINTS_RESHAPED) && !inst->strands[i].batch->sheet)
            continue;
        lane l = instance_lane(inst, i);
        const solver *s = solver_of(l.group->solver);
        if (s->reshape)
            s->reshape(&l);
        if (s->repose)
            s->repose(&l);
    }
}

static void follow_scale(instance *inst) {
    inst->scale = fabsf(inst->frames[0].now.scale);
    for (int32_t i = 0; i < inst->strand_count; i++) {
        lane l = instance_lane(inst, i);
        *header_cell(&l, ROW_SCALE).at = inst->scale;
    }
}

static bool strayed(const instance *inst) {
    double leash = ORIGIN_LEASH * inst->scale;
    return fabs(inst->root.position.x - inst->view.origin.x) > leash ||
           fabs(inst->root.position.y - inst->view.origin.y) > leash ||
           fabs(inst->root.position.z - inst->view.origin.z) > leash;
}

/* False if the pose, though finite, multiplies out of range. */
static bool move_frames(const tassel_world *world, instance *inst, const float *placed, vec3 *shift, float seconds) {
    tassel_point old_origin = inst->view.origin;
    if (!placed && (strayed(inst) || inst->flags & UNSTARTED)) {
        *shift = point_offset(inst->root.position, inst->view.origin);
        tassel_instance_set_origin(inst, inst->root.position);
    }
    bool advance = !(inst->flags & FRAMES_PENDING);
    float furthest = placed ? *placed : world->kernels->place(inst, *shift, advance);
    if (isnan(furthest)) {
        tassel_instance_set_origin(inst, old_origin);
        for (int32_t i = 0; i < inst->slot_count; i++)
            inst->frames[i].now = inst->frames[i].before;
        return false;
    }
    inst->flags |= FRAMES_DIFFER | FRAMES_PENDING;
    if (fabsf(inst->frames[0].now.scale) != inst->scale)
        follow_scale(inst);
    /* Half the limit, so that a center's speed is known by the time that it passes it. */
    float limit = 0.5f * min_float(guard_distance(inst, seconds), SMALLEST_OWN_JUMP);
    bool fast = !(inst->flags & UNSTARTED) && furthest > limit * limit;
    if (fast)
        tassel_instance_find_jumps(inst, *shift, seconds);
    if (seconds > 0)
        inst->flags = fast ? inst->flags | MOVED_FAST : inst->flags & ~(uint32_t)MOVED_FAST;
    if (inst->flags & HIDING)
        tassel_instance_follow_hiding(inst);
    if (inst->flags & ATTACHED)
        tassel_instance_place_worn_colliders(inst, advance);
    if (inst->guards_turns)
        tassel_instance_find_cuts(inst, seconds);
    return true;
}

static void start(const tassel_world *world, instance *inst) {
    strand_range all = all_strands(inst);
    tassel_instance_hold_frames(inst);
    request_strands(&all, REQUEST_RESET);
    tassel_instance_serve_requests(world, inst, (vec3){0, 0, 0}, 0);
    if (inst->view.rig->settings.prewarm) {
        inst->cluster->has_newborn = true;
        for (int32_t i = 0; i < all.end; i++) /* one that is handed over starts as it is */
            mark_strands((strand_range){inst, i, i + 1}, LANES_WARMING,
                         !(inst->strands[i].requests & REQUEST_FROM_POSE));
    }
    inst->flags = (inst->flags & ~(uint32_t)UNSTARTED) | UNTIMED;
}

bool tassel_instance_moves_plainly(const instance *inst) {
    return inst->flags & (ROOT_MOVED | POSE_MOVED) &&
           !(inst->flags & (UNSTARTED | FRAMES_PENDING | INPUT_REFUSED | RIDING | HIDING)) && !strayed(inst);
}

bool tassel_instance_prepare(const tassel_world *world, instance *inst, float seconds, const vec3 *force,
                             const float *placed) {
    inst->flags &= ~(uint32_t)(DISTURBED | LINKS_STILL | JUMPED);
    uint32_t flags = inst->flags;
    if (world->around.collider_count && flags & (ROOT_MOVED | POSE_MOVED | RETUNED | UNSTARTED))
        inst->reach = 0;
    vec3 shift = {0, 0, 0};
    bool moved = flags & (ROOT_MOVED | POSE_MOVED | UNSTARTED | FRAMES_PENDING);
    if ((flags & (RIDING | INPUT_REFUSED)) == RIDING)
        tassel_instance_ride(inst, seconds);
    if (!moved || flags & INPUT_REFUSED || !move_frames(world, inst, placed, &shift, seconds)) {
        inst->flags &= ~(uint32_t)(seconds > 0 ? MOVED_FAST : 0);
        if ((flags & (FRAMES_DIFFER | FRAMES_PENDING)) == FRAMES_DIFFER)
            tassel_instance_hold_frames(inst);
        if (moved || flags & INPUT_REFUSED) {
            sit_out(world, inst);
            return false;
        }
    }
    if (flags & PINNED)
        tassel_instance_place_pins(inst, shift, seconds);
    if (flags & POSE_MOVED)
        tassel_instance_pass_through(inst);
    if (flags & (JOINTS_TURNED | JOINTS_RESHAPED))
        follow_joints(inst);
    if (flags & RETUNED)
        tassel_instance_refresh_weights(inst);
    bool gusts = wind_gusts(&world->around.wind);
    if (gusts && (world->wind_changed || flags & (ROOT_MOVED | UNSTARTED)))
        tassel_instance_place_in_wind(world, inst);

    if (flags & UNSTARTED)
        start(world, inst);
    else if (inst->flags & HAS_REQUESTS || shift.x != 0 || shift.y != 0 || shift.z != 0)
        tassel_instance_serve_requests(world, inst, shift, seconds);

    for (int32_t i = 0; force && i < inst->strand_count; i++) {
        lane l = instance_lane(inst, i);
        tassel_lane_add_force(&l, *force);
    }
    inst->flags &= ~(uint32_t)(ROOT_MOVED | POSE_MOVED | JOINTS_TURNED | JOINTS_RESHAPED | RETUNED |
                               (seconds > 0 ? FRAMES_PENDING | (flags & UNTIMED) : 0));
    if (flags & (JOINTS_TURNED | JOINTS_RESHAPED | RETUNED) || gusts || world->wind_changed)
        inst->flags |= DISTURBED;
    if (inst->awake_count < inst->strand_count)
        tassel_instance_wake_disturbed(world, inst);
    return true;
}
