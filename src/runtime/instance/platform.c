/* An instance's origin travels with its platform, and all that it remembers turns with it. So no kernel sees the
 * platform's move, and its speed costs no precision. */
#include "platform.h"
#include "../kinematics/frames.h"
#include "../stepping/carry.h"
#include "ties.h"

#define FASTEST 1e6f /* m/s: past this a platform has jumped, and its speed means nothing */

static bool has_turned(const platform_ride *ride) {
    quat a = ride->rotation, b = ride->last_rotation;
    return a.x != b.x || a.y != b.y || a.z != b.z || a.w != b.w;
}

static bool has_moved(const platform_ride *ride) {
    tassel_point a = ride->position, b = ride->last_position;
    return a.x != b.x || a.y != b.y || a.z != b.z || has_turned(ride);
}

tassel_status tassel_instance_set_platform(tassel_world *world, tassel_instance id, const tassel_root *platform,
                                           float inertia) {
    instance *inst = find_instance(world, id);
    if (!inst)
        return TASSEL_ERROR_STALE;
    if (platform && !(point_usable(platform->position) && quat_usable(platform->rotation) && within(inertia, 0, 1)))
        return TASSEL_ERROR_INVALID;
    if (!platform && !(inst->flags & RIDING))
        return TASSEL_OK;
    if (!tassel_ties_reserve(world, inst))
        return TASSEL_ERROR_MEMORY;
    platform_ride *ride = &inst->view.ties->ride;
    if (platform) {
        ride->position = platform->position;
        ride->rotation = quat_unit(platform->rotation);
        ride->inertia = inertia;
    }
    ride->stage = !platform ? RIDE_OFF : ride->stage == RIDE_OFF ? RIDE_PLACED : ride->stage;
    inst->flags |= RIDING | (platform && has_moved(ride) ? ROOT_MOVED : 0);
    return TASSEL_OK;
}

static void turn_frame(frame *f, quat turn) {
    f->position = quat_rotate(turn, f->position);
    f->rotation = quat_mul(turn, f->rotation);
}

static void turn_collider(placed_collider *c, quat turn) {
    c->point = quat_rotate(turn, c->point);
    if (c->kind == KIND_BOX)
        c->rotation = quat_mul(turn, c->rotation);
    else
        c->extent = quat_rotate(turn, c->extent);
}

static void turn_about_origin(instance *inst, quat turn) {
    for (int32_t i = 0; i < inst->slot_count; i++) {
        turn_frame(&inst->frames[i].before, turn);
        turn_frame(&inst->frames[i].now, turn);
    }
    for (int32_t i = 0; i < all_collider_count(inst); i++) {
        turn_collider(&inst->colliders[i].before, turn);
        turn_collider(&inst->colliders[i].now, turn);
    }
    for (int32_t i = 0; i < inst->view.ties->pin_count; i++) {
        lane_pin *pin = &inst->view.ties->pins[i];
        pin->before = quat_rotate(turn, pin->before);
        pin->now = quat_rotate(turn, pin->now);
    }
    const motion m = {{0, 0, 0}, {0, 0, 0}, turn, 1};
    for (int32_t i = 0; i < inst->strand_count; i++) {
        lane l = instance_lane(inst, i);
        solver_of(l.group->solver)->carry(&l, &m, &m, false);
        tassel_lane_carry_center(&l, &m);
    }
    inst->flags |= DISTURBED; /* gravity now pulls another way */
}

/* Getting on or off changes what velocities are relative to, but not how fast anything moves in the world. */
static void change_velocity(instance *inst, vec3 velocity) {
    vec3 change = vec3_sub(inst->view.ties->ride.velocity, velocity);
    for (int32_t i = 0; i < inst->strand_count; i++) {
        lane l = instance_lane(inst, i);
        if (!inst->strands[i].requests)
            tassel_lane_kick(&l, vec3_scale(change, felt_share(&l)));
    }
    inst->view.ties->ride.velocity = velocity;
}

/* Returns how far the origin went. */
static vec3 carry(instance *inst, platform_ride *ride) {
    tassel_point from = inst->view.origin, now = ride->position, last = ride->last_position;
    bool turns = has_turned(ride);
    quat turn = turns ? quat_unit(quat_mul(ride->rotation, quat_inverse(ride->last_rotation))) : QUAT_IDENTITY;
    vec3 arm = point_offset(last, from), swing = vec3_sub(quat_rotate(turn, arm), arm);
    tassel_point move = {now.x - last.x + swing.x, now.y - last.y + swing.y, now.z - last.z + swing.z};
    double share = 1 - ride->inertia;
    ride->felt = vec3_scale(point_offset((tassel_point){0, 0, 0}, move), ride->inertia);
    ride->carried_from = from;
    ride->carried_to = (tassel_point){from.x + move.x * share, from.y + move.y * share, from.z + move.z * share};
    ride->turn = quat_nlerp(turn, QUAT_IDENTITY, ride->inertia);
    tassel_instance_set_origin(inst, ride->carried_to);
    if (turns)
        turn_about_origin(inst, ride->turn);
    mark_strands(all_strands(inst), LANES_RIDING, has_moved(ride));
    return point_offset(from, ride->carried_to);
}

void tassel_instance_ride(instance *inst, float seconds) {
    platform_ride *ride = &inst->view.ties->ride;
    if (ride->stage <= RIDE_PLACED || inst->flags & UNSTARTED) {
        change_velocity(inst, (vec3){0, 0, 0});
        ride->felt = (vec3){0, 0, 0};
        if (ride->stage == RIDE_OFF)
            inst->flags &= ~(uint32_t)RIDING;
        else /* one that starts on its platform is at rest on it */
            ride->stage = inst->flags & UNSTARTED ? RIDE_ON : RIDE_BOARDING;
    } else {
        vec3 move = carry(inst, ride);
        if (seconds > 0) {
            vec3 velocity = vec3_scale(move, 1 / seconds);
            velocity = vec3_length(velocity) < FASTEST ? velocity : (vec3){0, 0, 0};
            if (ride->stage == RIDE_BOARDING)
                change_velocity(inst, velocity);
            ride->velocity = velocity;
            ride->stage = RIDE_ON;
        }
    }
    ride->last_position = ride->position;
    ride->last_rotation = ride->rotation;
}
