/* Hair, grass and hanging links in the entities form: chains from plain arrays, poses in the game's own
 * memory, one wind and one ground, and an update in parts that a job system could spread over threads. */
#include <stdio.h>
#include <stdlib.h>
#include <tassel/tassel.h>

enum { POINTS = 5, KINDS = 3, ENTITIES = 900, GROUND = 1 };

/* Whatever the game keeps for each bone and each entity. */
typedef struct game_bone {
    tassel_vec3 translation;
    tassel_quat rotation;
    float brightness;
} game_bone;

typedef struct entity {
    tassel_root root;
    game_bone bones[POINTS];
} entity;

static const struct {
    const char *name;
    tassel_vec3 bone;
    float height, mass, elasticity;
} kinds[KINDS] = {
    {"hair", {0, -0.06f, 0}, 1.6f, 0.005f, 0.3f},
    {"grass", {0, 0.08f, 0}, 0.01f, 0.004f, 1},
    {"links", {0, -0.15f, 0}, 0.5f, 0.05f, 0}, /* long enough to drag on the ground */
};

static void check(bool worked, const tassel_error *error) {
    if (!worked) {
        fprintf(stderr, "%s\n", error->message);
        exit(1);
    }
}

static tassel_rig *make_rig(int kind, tassel_error *error) {
    tassel_vec3 points[POINTS];
    for (int i = 0; i < POINTS; i++)
        points[i] = (tassel_vec3){0.001f * (float)i, kinds[kind].bone.y * (float)i, 0};

    tassel_chain_def chain = tassel_default_chain_def();
    chain.points = points;
    chain.point_count = POINTS;
    chain.params.mass.scale = kinds[kind].mass;
    chain.params.elasticity.scale = kinds[kind].elasticity;
    chain.params.collision.scale = 0.005f;
    chain.collision_layers = GROUND;
    chain.aim_root = true;
    return tassel_rig_create_chain(&chain, error);
}

static void spawn(tassel_world *world, const tassel_rig *rig, entity *thing) {
    tassel_error error;
    tassel_instance instance;
    check(tassel_instance_create(world, rig, &instance, &error) == TASSEL_OK, &error);

    tassel_binding binding = {.root = &thing->root};
    binding.output.translations = &thing->bones[0].translation;
    binding.output.rotations = &thing->bones[0].rotation;
    binding.output.translation_stride = binding.output.rotation_stride = sizeof(game_bone);
    tassel_instance_bind(world, instance, &binding);
}

static void update(tassel_world *world, double dt) {
    int32_t job_count = 0;
    tassel_world_begin(world, dt, &job_count);
    for (int32_t job = 0; job < job_count; job++) { /* on any threads */
        tassel_world_solve(world, job);
        tassel_world_apply(world, job);
    }
    tassel_world_end(world, NULL);
}

int main(void) {
    static entity entities[ENTITIES];
    tassel_error error;
    tassel_world *world = tassel_world_create(NULL, &error);
    check(world != NULL, &error);
    tassel_wind wind = tassel_default_wind();
    wind.acceleration = (tassel_vec3){5, 0, 0};
    wind.gust_strength = 0.8f;
    tassel_world_set_wind(world, &wind);
    tassel_world_set_ground(world, 0, GROUND);

    tassel_rig *rigs[KINDS];
    for (int kind = 0; kind < KINDS; kind++) {
        rigs[kind] = make_rig(kind, &error);
        check(rigs[kind] != NULL, &error);
    }
    for (int i = 0; i < ENTITIES; i++) {
        int row = i / 30;
        entities[i].root = tassel_identity_root();
        entities[i].root.position = (tassel_point){0.3 * (i % 30), kinds[i % KINDS].height, 0.3 * row};
        spawn(world, rigs[i % KINDS], &entities[i]);
    }

    for (int frame = 0; frame < 120; frame++)
        update(world, 1.0 / 60);
    for (int kind = 0; kind < KINDS; kind++)
        printf("%s: the wind turns its first bone by %.1f degrees\n", kinds[kind].name,
               (double)tassel_degrees_2d(entities[kind].bones[0].rotation));

    tassel_world_destroy(world);
    for (int kind = 0; kind < KINDS; kind++)
        tassel_rig_destroy(rigs[kind]);
    return 0;
}
