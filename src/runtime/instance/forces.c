/* Forces, impulses and wind. A force waits in its lane for a step. The forces of one frame add up, and replace any
 * that an earlier frame left waiting: so one added every frame is the same at any frame rate. */
#include "forces.h"
#include "../kinematics/frames.h"
#include "../stepping/carry.h"
#include "../stepping/sleep.h"

#include <tassel/control.h>

/* The gust pattern repeats after so many gusts, which keeps its phase small enough for a float. */
#define GUST_PERIOD 16.0

static bool force_usable(vec3 a) {
    return fabsf(a.x) <= 1e6f && fabsf(a.y) <= 1e6f && fabsf(a.z) <= 1e6f;
}

void tassel_lane_add_force(const lane *l, vec3 acceleration) {
    if (l->instance->flags & CULLED)
        return;
    cell force = header_cell(l, ROW_FORCE);
    set_vec3(force, lane_is(l, LANES_FORCED_NOW) ? vec3_add(get_vec3(force), acceleration) : acceleration);
    lane_mark(l, LANES_FORCED, true);
    lane_mark(l, LANES_FORCED_NOW, true);
    tassel_lane_wake(l);
}

static void push_joint(const lane *l, int joint, vec3 acceleration) {
    for (int j = 0; !lane_is(l, LANES_PUSHED_NOW) && j < l->strand->joint_count; j++)
        set_vec3(extra_cell(l, j, EXTRA_PUSH), (vec3){0, 0, 0});
    cell push = extra_cell(l, joint, EXTRA_PUSH);
    set_vec3(push, vec3_add(get_vec3(push), acceleration));
    lane_mark(l, LANES_PUSHED, true);
    lane_mark(l, LANES_PUSHED_NOW, true);
    tassel_lane_wake(l);
}

/* The point that a joint moves: a mass itself, otherwise its tail. */
static int32_t node_bone(const lane *l, int joint) {
    const rig_joint *j = &l->joints[joint];
    return solver_of(l->group->solver)->has_masses || j->tail < 0 ? j->bone : j->tail;
}

/* A strand that is pushed as a whole is pushed where it is animated: its shown pose lags by a long tick, which
 * would make a push depend on the frame rate. `at` walks down the chain from the anchor. */
static vec3 animated_node(const lane *l, int joint, frame *at) {
    tassel_transform input = instance_input(l->instance, l->joints[joint].bone);
    *at = frame_child(at, &input);
    int32_t tail = l->joints[joint].tail;
    return tail < 0 ? at->position : frame_point(at, instance_input(l->instance, tail).translation);
}

/* A radial force, or with `instant` an impulse. */
typedef struct blast {
    float strength, radius;
    tassel_point center;
    bool instant;
} blast;

static void kick_joint(const lane *l, int joint, vec3 velocity) {
    const solver *s = solver_of(l->group->solver);
    if (s->kick)
        s->kick(l, joint, velocity);
    tassel_lane_wake(l);
}

static void push_strands(const strand_range *range, blast b) {
    tassel_point center = b.center;
    if (range->instance->flags & CULLED || range->first == range->end)
        return;
    const frame *frames = tassel_instance_output_frames(range->instance, center);
    for (int32_t i = range->first; i < range->end; i++) {
        lane l = instance_lane(range->instance, i);
        bool by_joint = solver_of(l.group->solver)->pushes_joints;
        int32_t anchor = rig_parent(range->instance->view.rig, l.joints[0].bone);
        const tassel_root *root = &range->instance->root;
        frame at = anchor >= 0 ? frames[anchor]
                               : frame_from(point_offset(center, root->position), root->rotation, root->scale);
        for (int j = 0; j < l.strand->joint_count; j++) {
            vec3 away = by_joint ? frames[node_bone(&l, j)].position : animated_node(&l, j, &at);
            away.z = l.group->planar ? 0 : away.z;
            float falloff = 1 - vec3_length(away) / (b.radius > 0 ? b.radius : 1);
            if (!(falloff > 0))
                continue;
            vec3 push = vec3_scale(vec3_unit_or(away, (vec3){0, 1, 0}), b.strength * falloff);
            if (b.instant)
                kick_joint(&l, j, vec3_scale(push, by_joint ? 1 : 1.0f / (float)l.strand->joint_count));
            else if (by_joint)
                push_joint(&l, j, push);
            else
                tassel_lane_add_force(&l, vec3_scale(push, 1.0f / (float)l.strand->joint_count));
        }
    }
}

static bool blast_usable(blast b) {
    return fabsf(b.strength) <= 1e6f && point_usable(b.center) && b.radius >= 0 && b.radius <= MAX_LENGTH;
}

static tassel_status blast_instance(tassel_world *world, tassel_instance id, int32_t group, blast b) {
    strand_range range;
    tassel_status status = select_strands(world, id, group, &range, NULL);
    if (status || !blast_usable(b))
        return status ? status : TASSEL_ERROR_INVALID;
    push_strands(&range, b);
    return TASSEL_OK;
}

static tassel_status blast_world(tassel_world *world, blast b) {
    if (!blast_usable(b))
        return TASSEL_ERROR_INVALID;
    for (int32_t i = 0; i < world->entry_count; i++) {
        instance *inst = world->entries[i].instance;
        if (inst)
            push_strands(&(strand_range){inst, 0, inst->strand_count}, b);
    }
    return TASSEL_OK;
}

static void kick_strands(strand_range range, vec3 velocity) {
    for (int32_t i = range.first; i < range.end && !(range.instance->flags & CULLED); i++) {
        lane l = instance_lane(range.instance, i);
        tassel_lane_kick(&l, velocity);
        tassel_lane_wake(&l);
    }
}

tassel_status tassel_instance_add_impulse(tassel_world *world, tassel_instance id, int32_t group,
                                          tassel_vec3 velocity) {
    strand_range range;
    tassel_status status = select_strands(world, id, group, &range, NULL);
    if (status || !force_usable(velocity))
        return status ? status : TASSEL_ERROR_INVALID;
    kick_strands(range, velocity);
    return TASSEL_OK;
}

tassel_status tassel_world_add_impulse(tassel_world *world, tassel_vec3 velocity) {
    if (!force_usable(velocity))
        return TASSEL_ERROR_INVALID;
    for (int32_t i = 0; i < world->entry_count; i++)
        if (world->entries[i].instance)
            kick_strands(all_strands(world->entries[i].instance), velocity);
    return TASSEL_OK;
}

tassel_status tassel_instance_add_impulse_at(tassel_world *world, tassel_instance id, int32_t group, float speed,
                                             tassel_point center, float radius) {
    return blast_instance(world, id, group, (blast){speed, radius, center, true});
}

tassel_status tassel_world_add_impulse_at(tassel_world *world, float speed, tassel_point center, float radius) {
    return blast_world(world, (blast){speed, radius, center, true});
}

tassel_status tassel_instance_add_force(tassel_world *world, tassel_instance id, int32_t group,
                                        tassel_vec3 acceleration) {
    strand_range range;
    tassel_status status = select_strands(world, id, group, &range, NULL);
    if (status || !force_usable(acceleration))
        return status ? status : TASSEL_ERROR_INVALID;
    for (int32_t i = range.first; i < range.end; i++) {
        lane l = instance_lane(range.instance, i);
        tassel_lane_add_force(&l, acceleration);
    }
    return TASSEL_OK;
}

tassel_status tassel_instance_add_force_at(tassel_world *world, tassel_instance id, int32_t group, float acceleration,
                                           tassel_point center, float radius) {
    return blast_instance(world, id, group, (blast){acceleration, radius, center, false});
}

tassel_status tassel_world_add_force(tassel_world *world, tassel_vec3 acceleration) {
    if (!force_usable(acceleration))
        return TASSEL_ERROR_INVALID;
    world->force = vec3_add(world->force, acceleration);
    world->has_force = true;
    return TASSEL_OK;
}

tassel_status tassel_world_add_force_at(tassel_world *world, float acceleration, tassel_point center, float radius) {
    return blast_world(world, (blast){acceleration, radius, center, false});
}

static bool same_wind(const tassel_wind *a, const tassel_wind *b) {
    return a->acceleration.x == b->acceleration.x && a->acceleration.y == b->acceleration.y &&
           a->acceleration.z == b->acceleration.z && a->gust_strength == b->gust_strength &&
           a->gust_frequency == b->gust_frequency && a->gust_length == b->gust_length && a->seed == b->seed;
}

tassel_status tassel_world_set_wind(tassel_world *world, const tassel_wind *wind) {
    vec3 gusts = {wind->gust_strength, wind->gust_frequency, wind->gust_length};
    if (!force_usable(wind->acceleration) || !force_usable(gusts) || gusts.x < 0 || gusts.y < 0 || gusts.z < 0)
        return TASSEL_ERROR_INVALID;
    world->wind_changed |= !same_wind(&world->around.wind, wind);
    world->around.wind = *wind;
    uint32_t random = wind->seed;
    for (int i = 0; i < 3; i++) {
        random = (random ^ random >> 15) * 0x2C1B3C6Du + 0x9E3779B9u;
        world->around.gust_offsets[i] = (float)(random >> 8) / 16777216.0f;
    }
    return TASSEL_OK;
}

static float wrap_gusts(double gusts) {
    return (float)(gusts - GUST_PERIOD * floor(gusts / GUST_PERIOD));
}

float tassel_gust_phase(const tassel_wind *wind, double seconds) {
    return wrap_gusts(seconds * wind->gust_frequency);
}

void tassel_instance_place_in_wind(const tassel_world *world, instance *inst) {
    vec3 along = vec3_unit_or(world->around.wind.acceleration, (vec3){0, 0, 0});
    tassel_point at = inst->root.position;
    double downwind = at.x * along.x + at.y * along.y + at.z * along.z;
    float phase = world->around.wind.gust_length > 1e-6f ? wrap_gusts(downwind / world->around.wind.gust_length) : 0;
    for (int32_t i = 0; i < inst->view.rig->strand_count; i++) {
        lane l = instance_lane(inst, i);
        *header_cell(&l, ROW_GUST).at = phase;
    }
}
