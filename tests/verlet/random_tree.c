#include "random_tree.h"

static const tassel_vec3 ZERO = {0, 0, 0};

tassel_quat random_turn(uint64_t *seed) {
    return crowd_tilt(crowd_near(seed, ZERO, 1.5f));
}

static float sometimes(uint64_t *seed, float low, float high) {
    return crowd_pick(seed, 0, 1) ? crowd_between(seed, low, high) : 0;
}

void random_tree(stage *s, uint64_t *seed) {
    static const tassel_curve_key taper[] = {{.weight = 0, .value = 1}, {.weight = 1, .value = 0.2f}};
    static const int rates[] = {10, 30, 60, 60, 60, 90, 480};
    stage_chain(s, 0, ZERO);
    s->bones[0].rest.rotation = random_turn(seed);
    for (int nodes = crowd_pick(seed, 1, 14); nodes > 0; nodes--) {
        int parent = crowd_pick(seed, 0, 3) ? s->count - 1 : crowd_pick(seed, 0, s->count - 1);
        tassel_point offset = point_turn(random_turn(seed), (tassel_point){0, 1, 0});
        double length = crowd_between(seed, 0.03f, 0.15f);
        int bone = stage_add_bone(
            s, parent,
            (tassel_vec3){(float)(offset.x * length), (float)(offset.y * length), (float)(offset.z * length)});
        s->bones[bone].rest.rotation = random_turn(seed);
    }
    tassel_verlet_params *params = &s->group.verlet;
    params->simulation_rate = rates[crowd_pick(seed, 0, 6)];
    params->substeps = crowd_pick(seed, 1, params->simulation_rate > 100 ? 2 : 16);
    params->constant_acceleration = crowd_near(seed, params->constant_acceleration, 5);
    params->mass = (tassel_curve){sometimes(seed, 0.001f, 0.2f), taper, 2};
    params->elasticity = (tassel_curve){sometimes(seed, 0.1f, 10), taper, 2};
    params->damping.scale = sometimes(seed, 0.01f, 0.3f);
    params->max_speed = sometimes(seed, 5, 100);
    s->group.aim_root = crowd_pick(seed, 0, 1);
    s->world_def.interpolate = true;
}

tassel_collider_def random_solid(uint64_t *seed, tassel_vec3 center) {
    static const tassel_shape shapes[] = {TASSEL_SPHERE, TASSEL_CAPSULE, TASSEL_BOX};
    tassel_collider_def def = tassel_default_collider_def(shapes[crowd_pick(seed, 0, 2)]);
    def.offset = center;
    def.tail = crowd_near(seed, center, 0.05f);
    def.radius = crowd_between(seed, 0.01f, 0.08f);
    def.half_extents = crowd_near(seed, (tassel_vec3){0.05f, 0.05f, 0.05f}, 0.04f);
    def.rotation = random_turn(seed);
    return def;
}

random_motion random_motion_make(uint64_t *seed, float reach) {
    random_motion motion;
    motion.reach = crowd_near(seed, ZERO, reach);
    motion.pace = crowd_near(seed, (tassel_vec3){1.5f, 1.5f, 1.5f}, 1.2f);
    motion.tilt = crowd_near(seed, ZERO, 0.6f);
    return motion;
}

tassel_root random_motion_at(const random_motion *motion, double time) {
    float x = crowd_sine(motion->pace.x * time), y = crowd_sine(motion->pace.y * time),
          z = crowd_sine(motion->pace.z * time);
    return (tassel_root){{motion->reach.x * x, motion->reach.y * y, motion->reach.z * z},
                         crowd_tilt((tassel_vec3){motion->tilt.x * y, motion->tilt.y * z, motion->tilt.z * x}),
                         {1, 1, 1}};
}
