/* Frozen. A game that uses the runtime alone: one tail for each model, on a character who sets off at a run. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tassel/tassel.h>

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define DO(call) EXPECT((call) == TASSEL_OK)

enum { BONES = 4, TAIL = 1, MIDDLE = 2 };

static tassel_error error;

static void expect(bool holds, const char *text, int line) {
    if (holds)
        return;
    fprintf(stderr, "runtime.c:%d: %s\n%s\n", line, text, error.message);
    exit(1);
}

static tassel_rig *make_rig(tassel_solver solver) {
    const tassel_bone bones[BONES] = {{"Hips", TASSEL_NO_BONE, {{0, 1, 0}, {0, 0, 0, 1}, {1, 1, 1}}},
                                      {"Tail", 0, {{0, 0, -0.1f}, {0, 0, 0, 1}, {1, 1, 1}}},
                                      {"Middle", 1, {{0, -0.2f, 0}, {0, 0, 0, 1}, {1, 1, 1}}},
                                      {"Tip", 2, {{0, -0.2f, 0}, {0, 0, 0, 1}, {1, 1, 1}}}};
    tassel_collider_def body = tassel_default_collider_def(TASSEL_SPHERE);
    body.bone = 0;
    body.radius = 0.05f;
    tassel_group_def group = tassel_default_group_def(solver);
    group.name = "tail";
    group.root = TAIL;
    group.collision_layers = 1;
    group.spring.drag = 0.4f;
    group.whip.max_angle = 45;
    group.verlet.damping.scale = 0.1f;
    group.aim_root = true;
    tassel_rig_def def = tassel_default_rig_def();
    def.bones = bones;
    def.bone_count = BONES;
    def.groups = &group;
    def.group_count = 1;
    def.colliders = &body;
    def.collider_count = 1;
    return tassel_rig_create(&def, &error);
}

/* Gives the most that the tail turned about X, as a quaternion's component. */
static float run(tassel_world *world, tassel_instance runner, int from, int to) {
    float most = 0;
    for (int frame = from; frame < to; frame++) {
        tassel_root root = tassel_identity_root();
        root.position.z = 0.05 * frame;
        DO(tassel_instance_set_root(world, runner, &root));
        DO(tassel_world_update(world, 1.0 / 60, NULL));
        float x = tassel_instance_get_pose(world, runner)[TAIL].rotation.x;
        most = x * x > most * most ? x : most;
    }
    return most;
}

static void expect_rollback(tassel_world *world, tassel_instance runner) {
    size_t size = tassel_world_snapshot_size(world);
    void *snapshot = malloc(size);
    tassel_transform first[BONES];
    DO(tassel_world_snapshot(world, snapshot, size, &error));
    run(world, runner, 30, 40);
    memcpy(first, tassel_instance_get_pose(world, runner), sizeof first);
    DO(tassel_world_restore(world, snapshot, size, &error));
    run(world, runner, 30, 40);
    EXPECT(memcmp(first, tassel_instance_get_pose(world, runner), sizeof first) == 0);
    free(snapshot);
}

static void play(tassel_solver solver) {
    tassel_rig *rig = make_rig(solver);
    tassel_world_def def = tassel_default_world_def();
    tassel_world *world = tassel_world_create(&def, &error);
    EXPECT(rig && world);
    EXPECT(tassel_rig_find_bone(rig, "Middle") == MIDDLE);
    tassel_instance runner;
    DO(tassel_instance_create(world, rig, &runner, &error));

    /* Running forward swings a hanging tail back, which is a positive turn about X. */
    float swing = run(world, runner, 0, 30);
    EXPECT(solver == TASSEL_WHIP ? swing * swing > 1e-4f : swing > 0.1f);
    expect_rollback(world, runner);

    float stiffness = 0.5f, values[3];
    DO(tassel_instance_set_param(world, runner, TASSEL_ALL_GROUPS, "stiffness", &stiffness, 1, &error));
    DO(tassel_instance_get_param(world, runner, tassel_rig_find_group(rig, "tail"), "stiffness", values, &error));
    EXPECT(values[0] == stiffness);

    tassel_wind wind = tassel_default_wind();
    wind.acceleration.x = 3;
    DO(tassel_world_set_wind(world, &wind));
    DO(tassel_instance_teleport(world, runner, TASSEL_ALL_GROUPS));
    DO(tassel_instance_set_weight(world, runner, 0));
    float at_rest = run(world, runner, 40, 42);
    EXPECT(at_rest * at_rest < 1e-10f);

    DO(tassel_instance_destroy(world, runner));
    EXPECT(tassel_instance_reset(world, runner, TASSEL_ALL_GROUPS) == TASSEL_ERROR_STALE);
    tassel_world_destroy(world);
    tassel_rig_destroy(rig);
    printf("%s swings\n", tassel_solver_name(solver));
}

int main(void) {
    play(TASSEL_SPRING);
    play(TASSEL_WHIP);
    play(TASSEL_VERLET);
    return 0;
}
