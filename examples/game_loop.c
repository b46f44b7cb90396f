/* Tassel in a game: a line of runners, with colliders, wind, culling, a respawn and a rollback.
 * Usage: game_loop MODEL PHYSICS [MILLISECONDS_A_FRAME], on the two files that `tassel sample` writes. */
#include <tassel/io.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { RUNNERS = 12, FRAMES = 120 };

typedef struct game {
    tassel_model *model;
    tassel_rig *rig;
    tassel_world *world;
    tassel_instance runners[RUNNERS];
    tassel_collider ball;
    int32_t clip, bone_count;
    tassel_transform *animated; /* stands for the engine's animation output */
    tassel_transform *skinned;  /* ... and for what it skins the last runner with */
    double time;
    tassel_error error;
} game;

static void check(bool worked, const char *message) {
    if (!worked) {
        fprintf(stderr, "%s\n", message);
        exit(1);
    }
}

static void *read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    long length = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    void *bytes = length > 0 && fseek(file, 0, SEEK_SET) == 0 ? malloc((size_t)length) : NULL;
    if (!bytes) {
        perror(path);
        exit(1);
    }
    *size = fread(bytes, 1, (size_t)length, file);
    fclose(file);
    return bytes;
}

static void load(game *g, const char *model_path, const char *physics_path) {
    size_t model_size, physics_size;
    void *model_bytes = read_file(model_path, &model_size), *physics_bytes = read_file(physics_path, &physics_size);

    g->model = tassel_model_load(model_bytes, model_size, model_path, NULL, &g->error);
    check(g->model, g->error.message);
    tassel_physics *physics = tassel_physics_load(g->model, physics_bytes, physics_size, physics_path, &g->error);
    check(physics, g->error.message);
    for (int32_t i = 0; i < tassel_physics_warning_count(physics); i++)
        fprintf(stderr, "%s\n", tassel_physics_warning(physics, i));

    /* As if the file said so: the cape hits the scenery as well as the body. */
    check(tassel_physics_set(physics, "Cape", "collisionLayers", "body,scenery", &g->error) == TASSEL_OK,
          g->error.message);

    g->rig = tassel_physics_create_rig(physics, &g->error);
    check(g->rig, g->error.message);
    tassel_physics_destroy(physics);

    free(model_bytes);
    free(physics_bytes);
    g->clip = tassel_model_find_clip(g->model, "run", &g->error);
    check(g->clip >= 0, g->error.message);
    g->bone_count = tassel_rig_bone_count(g->rig);
    g->animated = calloc((size_t)g->bone_count, sizeof *g->animated);
    g->skinned = calloc((size_t)g->bone_count, sizeof *g->skinned);
    check(g->animated && g->skinned, "out of memory");
}

/* An engine hands these to its job system, and waits for them. */
static void parallel_for(void *jobs, int32_t count, tassel_task_fn *task, void *task_context) {
    (void)jobs;
    for (int32_t i = 0; i < count; i++)
        task(task_context, i);
}

/* An engine gives its own steady wall clock. */
static double milliseconds(void *context) {
    (void)context;
    return 1000.0 * (double)clock() / CLOCKS_PER_SEC;
}

static void create_world(game *g, float budget) {
    tassel_world_def def = tassel_default_world_def();
    def.parallel_for = parallel_for;
    def.clock = milliseconds;
    def.max_milliseconds_per_frame = budget;
    g->world = tassel_world_create(&def, &g->error);
    check(g->world, g->error.message);
    for (int i = 0; i < RUNNERS; i++)
        check(tassel_instance_create(g->world, g->rig, &g->runners[i], &g->error) == TASSEL_OK, g->error.message);
}

static void create_scenery(game *g) {
    uint32_t scenery = tassel_world_layer(g->world, "scenery");
    tassel_world_set_ground(g->world, 0, scenery);

    tassel_collider_def ball = tassel_default_collider_def(TASSEL_SPHERE);
    ball.radius = 0.3f;
    ball.layers = scenery;
    check(tassel_collider_create(g->world, &ball, (tassel_point){0, 0.3, -1}, &g->ball, &g->error) == TASSEL_OK,
          g->error.message);

    tassel_wind wind = tassel_default_wind();
    wind.acceleration = (tassel_vec3){2, 0, 0};
    wind.gust_strength = 0.5f;
    tassel_world_set_wind(g->world, &wind);
}

static void follow_camera(game *g, tassel_point camera) {
    tassel_culling culling = tassel_default_culling();
    culling.viewer = camera;
    culling.max_distance = 30;
    culling.max_count = 8;
    tassel_world_set_culling(g->world, &culling);
}

static tassel_update_stats run_frame(game *g, double dt) {
    g->time += dt;
    double clip_time = fmod(g->time, tassel_model_clip_duration(g->model, g->clip));
    tassel_model_sample_clip(g->model, g->clip, clip_time, g->animated, NULL);
    follow_camera(g, (tassel_point){2.0 * RUNNERS, 1.6, 3 * g->time});
    tassel_collider_move(g->world, g->ball, (tassel_point){2.0 * (RUNNERS - 1), 0.3, 3.3 * g->time - 1},
                         (tassel_quat){0, 0, 0, 1});

    for (int i = 0; i < RUNNERS; i++) {
        tassel_root root = tassel_identity_root();
        root.position = (tassel_point){2.0 * i, 0, 3 * g->time};
        tassel_instance_set_root(g->world, g->runners[i], &root);
        tassel_instance_set_pose(g->world, g->runners[i], g->animated, g->bone_count);
    }

    tassel_update_stats stats;
    tassel_world_update(g->world, dt, &stats);

    const tassel_transform *pose = tassel_instance_get_pose(g->world, g->runners[RUNNERS - 1]);
    memcpy(g->skinned, pose, (size_t)g->bone_count * sizeof *pose);
    return stats;
}

static void react(game *g) {
    tassel_instance hero = g->runners[RUNNERS - 1];
    int32_t ponytail = tassel_rig_find_group(g->rig, "Ponytail_1");
    const float wet = 0.8f;
    check(tassel_instance_set_param(g->world, hero, ponytail, "drag", &wet, 1, &g->error) == TASSEL_OK,
          g->error.message);

    tassel_point blast = {2.0 * RUNNERS - 1, 0.5, 3 * g->time};
    tassel_world_add_force_at(g->world, 400, blast, 3);
}

/* Sends everyone back to the start line, which should not yank their capes. */
static void respawn(game *g) {
    g->time = 0;
    for (int i = 0; i < RUNNERS; i++)
        tassel_instance_teleport(g->world, g->runners[i], TASSEL_ALL_GROUPS);
    tassel_collider_teleport(g->world, g->ball, (tassel_point){2.0 * (RUNNERS - 1), 0.3, -1},
                             (tassel_quat){0, 0, 0, 1});
}

/* Plays ten frames, goes back, and plays them again. True if both end in the same bits. */
static bool replays(game *g) {
    size_t pose_size = (size_t)g->bone_count * sizeof *g->skinned;
    void *first = malloc(pose_size);
    double time = g->time;

    size_t size = tassel_world_snapshot_size(g->world);
    void *saved = malloc(size);
    check(saved && first, "out of memory");
    check(tassel_world_snapshot(g->world, saved, size, &g->error) == TASSEL_OK, g->error.message);
    for (int frame = 0; frame < 10; frame++)
        run_frame(g, 1.0 / 60);
    memcpy(first, g->skinned, pose_size);
    check(tassel_world_restore(g->world, saved, size, &g->error) == TASSEL_OK, g->error.message);

    g->time = time;
    for (int frame = 0; frame < 10; frame++)
        run_frame(g, 1.0 / 60);
    bool same = memcmp(first, (const void *)g->skinned, pose_size) == 0;
    free(saved);
    free(first);
    return same;
}

int main(int argc, char **argv) {
    check(argc == 3 || argc == 4, "usage: game_loop MODEL PHYSICS [MILLISECONDS_A_FRAME]");
    game g = {0};
    load(&g, argv[1], argv[2]);
    create_world(&g, argc == 4 ? strtof(argv[3], NULL) : 0);
    create_scenery(&g);

    tassel_update_stats stats = {0};
    for (int frame = 0; frame < FRAMES; frame++) {
        if (frame == 40)
            react(&g);
        if (frame == 80)
            respawn(&g);
        stats = run_frame(&g, frame % 7 ? 1.0 / 60 : 1.0 / 24);
    }
    printf("%d awake, %d asleep, %d culled\n", (int)stats.awake, (int)stats.asleep, (int)stats.culled);
    printf("the replay %s\n", replays(&g) ? "matches" : "differs");

    tassel_world_destroy(g.world);
    tassel_rig_destroy(g.rig);
    tassel_model_destroy(g.model);
    free(g.animated);
    free(g.skinned);
    return 0;
}
