#include "easing.h"
#include "../kinematics/frames.h"
#include "../stepping/run.h"
#include "jumps.h"

enum { POSES_A_SECOND = 60, POSE_COUNT = 45 };

static bool is_at_rest(const instance *inst) {
    const tassel_rig *rig = inst->view.rig;
    for (int32_t i = 1; i < rig->slot_count; i++) {
        tassel_transform poses[] = {instance_input(inst, rig->slots[i].bone), rig_rest(rig, rig->slots[i].bone)};
        if (!same_bytes(&poses[0], &poses[1], sizeof *poses))
            return false;
    }
    return true;
}

/* Scales stay as sent, since one may change its sign. */
static void place_part_way(instance *inst, float share) {
    const tassel_rig *rig = inst->view.rig;
    for (int32_t i = 1; i < rig->slot_count; i++) {
        tassel_transform local = instance_input(inst, rig->slots[i].bone), rest = rig_rest(rig, rig->slots[i].bone);
        local.translation = vec3_lerp(rest.translation, local.translation, share);
        local.rotation = quat_nlerp(quat_unit(rest.rotation), quat_unit(local.rotation), share);
        inst->frames[i].now = frame_child(&inst->frames[rig->slots[i].parent].now, &local);
    }
    place_colliders(inst, false);
    tassel_instance_hold_frames(inst);
}

/* The other warming strands wait, in LANES_WAITING. */
static bool begin(const tassel_world *world, instance *inst, float max_seconds) {
    float seconds = max_seconds < 0 ? inst->view.rig->settings.prewarm_seconds : max_seconds;
    bool eases = false;
    for (int32_t i = 0; inst->collider_count && seconds * POSES_A_SECOND >= POSE_COUNT && i < inst->strand_count; i++) {
        lane l = instance_lane(inst, i);
        eases |= lane_is(&l, LANES_WARMING) && lane_is(&l, LANES_COLLIDING);
    }
    eases = eases && !is_at_rest(inst);
    for (int32_t i = 0; i < inst->strand_count; i++) {
        lane l = instance_lane(inst, i);
        if (!lane_is(&l, LANES_WARMING))
            continue;
        if (eases && (lane_is(&l, LANES_COLLIDING) || strand_linked(l.strand))) {
            request_strands(&(strand_range){inst, i, i + 1}, REQUEST_RESET);
        } else {
            lane_mark(&l, LANES_WARMING, false);
            lane_mark(&l, LANES_WAITING, true);
        }
    }
    if (!eases)
        return false;
    place_part_way(inst, 0);
    tassel_instance_serve_requests(world, inst, (vec3){0, 0, 0}, 0);
    inst->flags |= EASING;
    return true;
}

static void place_all(const tassel_world *world, const cluster *c, int pose) {
    float t = (float)pose / POSE_COUNT;
    for (int32_t i = 0; i < c->instance_count; i++) {
        instance *inst = c->instances[i];
        if (inst->flags & EASING && pose < POSE_COUNT) {
            place_part_way(inst, t * t * (3 - 2 * t));
        } else if (inst->flags & EASING) {
            world->kernels->place(inst, (vec3){0, 0, 0}, false);
            tassel_instance_hold_frames(inst);
            inst->flags &= ~(uint32_t)EASING;
        }
    }
}

void tassel_cluster_ease_in(const tassel_world *world, cluster *c, float max_seconds) {
    const int64_t length = FLICKS_PER_SECOND / POSES_A_SECOND;
    bool any = false;
    for (int32_t i = 0; i < c->instance_count; i++)
        any |= begin(world, c->instances[i], max_seconds);
    for (int pose = 1; any && pose <= POSE_COUNT; pose++) {
        place_all(world, c, pose);
        tassel_job_run(
            &(job){.world = world, .cluster = c, .span = {(pose - 1) * length, pose * length, 0}, .warming = true});
    }
    for (int32_t i = 0; i < c->batch_count; i++) {
        batch *b = c->batches[i];
        b->calm &= ~b->flags[LANES_WARMING];
        b->flags[LANES_WARMING] |= b->flags[LANES_WAITING];
        b->flags[LANES_WAITING] = 0;
    }
}
