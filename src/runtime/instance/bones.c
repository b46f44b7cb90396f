/* Where simulated bones are in the world and how fast they move, for a host that wants more than the pose. */
#include "../kinematics/frames.h"
#include "../stepping/carry.h"
#include "../world/world.h"

#include <tassel/control.h>

/* Places here are relative to the instance's root. */
typedef struct reading {
    instance *instance;
    const frame *frames; /* of the output pose */
    float rate;          /* 1 / the last frame's length; 0 if its move was not motion */
} reading;

static reading begin_reading(const tassel_world *world, instance *inst) {
    float seconds = input_seconds(&world->clock);
    bool moved = seconds > 0 && !(inst->flags & (JUMPED | CULLED | UNSTARTED));
    return (reading){inst, tassel_instance_output_frames(inst, inst->root.position), moved ? 1 / seconds : 0};
}

/* Of a point that is fixed to a slot. */
static vec3 rigid_velocity(const reading *r, int32_t slot, vec3 place) {
    const slot_frames *frames = &r->instance->frames[slot];
    motion back = motion_between(&frames->now, &frames->before);
    place = vec3_add(place, r->instance->frames[0].now.position);
    return vec3_scale(vec3_sub(place, motion_point(&back, place)), r->instance->flags & FRAMES_DIFFER ? r->rate : 0);
}

static vec3 with_platform(const reading *r, vec3 velocity, vec3 place) {
    if ((r->instance->flags & (RIDING | CULLED)) != RIDING)
        return velocity;
    const platform_ride *ride = &r->instance->view.ties->ride;
    place = vec3_add(place, r->instance->frames[0].now.position);
    vec3 swing =
        ride->stage == RIDE_ON ? vec3_sub(place, quat_rotate(quat_inverse(ride->turn), place)) : (vec3){0, 0, 0};
    return vec3_add(velocity, vec3_add(ride->velocity, vec3_scale(swing, r->rate)));
}

static vec3 node_velocity(const reading *r, const lane *l, int joint, vec3 place) {
    const solver *s = solver_of(l->group->solver);
    bool awake = lane_is(l, LANES_AWAKE);
    vec3 velocity = !s->velocity ? rigid_velocity(r, l->strand->anchor, place)
                    : awake      ? s->velocity(l, joint)
                                 : (vec3){0, 0, 0};
    if (s->velocity && l->strand->center)
        velocity = vec3_add(velocity, vec3_scale(rigid_velocity(r, l->strand->center, place), 1 - felt_share(l)));
    for (int j = 0; s->spin && awake && j <= joint; j++) {
        const frame *pivot = &r->frames[l->joints[j].bone];
        vec3 spin = quat_rotate(pivot->rotation, s->spin(l, j));
        velocity = vec3_add(velocity, vec3_cross(spin, vec3_sub(place, pivot->position)));
    }
    return with_platform(r, velocity, place);
}

static tassel_verlet_node node_at(const reading *r, int32_t bone, vec3 velocity) {
    tassel_point root = r->instance->root.position;
    vec3 place = r->frames[bone].position;
    return (tassel_verlet_node){bone, {root.x + place.x, root.y + place.y, root.z + place.z}, velocity};
}

int32_t tassel_instance_get_nodes(tassel_world *world, tassel_instance id, int32_t group, tassel_verlet_node *nodes,
                                  int32_t capacity) {
    strand_range range;
    if (select_strands(world, id, group, &range, NULL))
        return 0;
    reading r = nodes && capacity > 0 ? begin_reading(world, range.instance) : (reading){0};
    int32_t count = 0;
    for (int32_t i = range.first; i < range.end; i++) {
        lane l = instance_lane(range.instance, i);
        for (int j = 0; l.group->solver == TASSEL_VERLET && j < l.strand->joint_count; j++, count++)
            if (r.frames && count < capacity)
                nodes[count] =
                    node_at(&r, l.joints[j].bone, node_velocity(&r, &l, j, r.frames[l.joints[j].bone].position));
    }
    return count;
}

/* Writes the group's first `count` bones. Those that no joint moves travel with the bone that the group hangs from. */
static void read_group(const reading *r, const rig_group *group, tassel_verlet_node *bones, int32_t count) {
    int32_t anchor = group->strand_count ? r->instance->view.rig->strands[group->first_strand].anchor : 0, at = 0;
    for (int32_t i = 0; i < count; i++) {
        vec3 place = r->frames[group->bones[i]].position;
        bones[i] = node_at(r, group->bones[i], with_platform(r, rigid_velocity(r, anchor, place), place));
    }
    for (int32_t i = 0; i < group->strand_count; i++) {
        lane l = instance_lane(r->instance, group->first_strand + i);
        for (int j = 0; j < l.strand->joint_count; j++) {
            int32_t bone = solver_of(group->solver)->has_masses ? l.joints[j].bone : l.joints[j].tail;
            /* Joints come in the order of the bones, so the search goes on from the last. */
            for (int32_t tried = 0; bone >= 0 && tried < group->bone_count && group->bones[at] != bone; tried++)
                at = (at + 1) % group->bone_count;
            if (at < count && group->bones[at] == bone)
                bones[at].velocity = node_velocity(r, &l, j, r->frames[bone].position);
        }
    }
}

int32_t tassel_instance_get_world_bones(tassel_world *world, tassel_instance id, int32_t group,
                                        tassel_verlet_node *bones, int32_t capacity) {
    strand_range range;
    if (select_strands(world, id, group, &range, NULL))
        return 0;
    const tassel_rig *rig = range.instance->view.rig;
    reading r = bones && capacity > 0 ? begin_reading(world, range.instance) : (reading){0};
    int32_t count = 0, end = group == TASSEL_ALL_GROUPS ? rig->group_count : group + 1;
    for (int32_t i = group == TASSEL_ALL_GROUPS ? 0 : group; i < end; count += rig->groups[i++].bone_count)
        if (r.frames && count < capacity)
            read_group(&r, &rig->groups[i], bones + count,
                       capacity - count < rig->groups[i].bone_count ? capacity - count : rig->groups[i].bone_count);
    return count;
}
