/* Bad rigs, bad arguments and stale ids: each is refused, says why, and changes nothing. */
#include "reference_math.h"
#include "trial.h"

#include <stdlib.h>

#define assert_refused(status) assert_int_not_equal(status, TASSEL_OK)
#define assert_invalid(status) assert_int_equal(status, TASSEL_ERROR_INVALID)
#define assert_stale(status) assert_int_equal(status, TASSEL_ERROR_STALE)

/* Makes one edit to a good rig, and expects an error that holds `word`. */
#define assert_bad_rig(edit, word)                                                                                     \
    do {                                                                                                               \
        sketch rig = sketch_all_models();                                                                              \
        edit;                                                                                                          \
        tassel_error why = {0};                                                                                        \
        assert_null(tassel_rig_create(sketch_def(&rig), &why));                                                        \
        assert_refused(why.status);                                                                                    \
        assert_contains(why.message, word);                                                                            \
        assert_null(tassel_rig_create(sketch_def(&rig), NULL));                                                        \
    } while (0)

enum { SPRING_GROUP, WHIP_GROUP, VERLET_GROUP };

static void list_bones(tassel_group_def *group, const int32_t bones[2]) {
    group->root = TASSEL_NO_BONE;
    group->bones = bones;
    group->bone_count = 2;
}

static void bad_skeletons(void **state) {
    (void)state;
    assert_null(tassel_rig_create(NULL, NULL));
    assert_bad_rig(rig.def.size = 0, "tassel_default_rig_def");
    assert_bad_rig(rig.def.bone_count = -1, "bone");
    assert_bad_rig(rig.bones[3].parent = 99, "b3");
    assert_bad_rig(rig.bones[3].parent = -2, "b3");
    assert_bad_rig(rig.bones[3].parent = 3, "b3");
    assert_bad_rig(rig.bones[HEAD].parent = 4, "head");
    assert_bad_rig(rig.bones[2].rest.translation.x = NAN, "b2");
    assert_bad_rig(rig.bones[2].rest.rotation.w = 0, "b2");
    assert_bad_rig(rig.def.front.z = 0, "front");
    assert_bad_rig(rig.def.settings.teleport_speed = NAN, "eleport");
}

static void bad_groups(void **state) {
    (void)state;
    static const int32_t backward[] = {3, 2}, outside[] = {1, 77}, gapped[] = {6, 8}, no_collider[] = {1};
    assert_bad_rig(rig.groups[0].size = 0, "tassel_default_group_def");
    assert_bad_rig(rig.groups[0].solver = (tassel_solver)9, "9");
    assert_bad_rig(rig.groups[0].root = 77, "77");
    assert_bad_rig(rig.groups[0].root = TASSEL_NO_BONE, "root");
    assert_bad_rig(list_bones(&rig.groups[SPRING_GROUP], backward), "b2");
    assert_bad_rig(list_bones(&rig.groups[SPRING_GROUP], outside), "77");
    assert_bad_rig(list_bones(&rig.groups[WHIP_GROUP], gapped), "b8");
    assert_bad_rig(rig.groups[SPRING_GROUP].center = 77, "center");
    assert_bad_rig(rig.groups[WHIP_GROUP].bearer = 77, "bearer");
    assert_bad_rig((rig.groups[0].colliders = no_collider, rig.groups[0].collider_count = 1), "collider");
    assert_bad_rig(rig.groups[0].weight = NAN, "weight");
    assert_bad_rig(rig.groups[SPRING_GROUP].spring.drag = NAN, "drag");
    assert_bad_rig(rig.groups[WHIP_GROUP].whip.max_angle = -1, "max_angle");
    assert_bad_rig(rig.groups[VERLET_GROUP].verlet.substeps = 17, "16");
    assert_bad_rig(rig.groups[VERLET_GROUP].verlet.simulation_rate = 9, "simulationRate");
}

static void bad_colliders(void **state) {
    (void)state;
    assert_bad_rig(rig.colliders[0].size = 0, "tassel_default_collider_def");
    assert_bad_rig(rig.colliders[0].bone = 77, "77");
    assert_bad_rig(rig.colliders[0].shape = (tassel_shape)9, "shape");
    assert_bad_rig(rig.colliders[0].radius = -1, "radius");
    assert_bad_rig(rig.colliders[0].offset.y = INFINITY, "collider");
    assert_bad_rig((rig.colliders[0].shape = TASSEL_PLANE, rig.colliders[0].normal.y = 0), "normal");
}

static void a_bone_in_two_groups_names_both(void **state) {
    (void)state;
    sketch rig = sketch_chain(TASSEL_SPRING, DOWN);
    rig.groups[0].name = "hair";
    tassel_group_def *second = sketch_group(&rig, TASSEL_WHIP, HEAD, DOWN);
    second->name = "ribbon";
    second->root = 3;
    tassel_error error;
    assert_null(tassel_rig_create(sketch_def(&rig), &error));
    assert_contains(error.message, "hair");
    assert_contains(error.message, "ribbon");
    assert_contains(error.message, "b3");
}

/* Each hits a collider on the other, or on itself: an error or a finite answer will do, but no hang. */
static void groups_that_depend_on_each_other(void **state) {
    (void)state;
    sketch rig = sketch_all_models();
    sketch_collider(&rig, TASSEL_SPHERE, DOWN, 0.03f)->bone = 3;
    sketch_collider(&rig, TASSEL_SPHERE, DOWN, 0.03f)->bone = 13;
    tassel_error error = {0};
    tassel_rig *made = tassel_rig_create(sketch_def(&rig), &error);
    if (!made) {
        assert_invalid(error.status);
        return;
    }
    tassel_rig_destroy(made);
    trial run = trial_start(rig, wander);
    assert_below(trial_widest_swing(&run, 2), 0.81);
    trial_end(&run);
}

static tassel_status create_sized(int32_t bones, int32_t nodes, int32_t colliders, tassel_error *error) {
    tassel_bone *line = calloc((size_t)bones, sizeof *line);
    tassel_collider_def *balls = calloc((size_t)colliders + 1, sizeof *balls);
    for (int32_t i = 0; i < bones; i++)
        line[i] = (tassel_bone){NULL, i - 1, {DOWN, REF_NO_ROTATION, {1, 1, 1}}};
    for (int32_t i = 0; i < colliders; i++)
        balls[i] = tassel_default_collider_def(TASSEL_SPHERE);
    tassel_group_def group = tassel_default_group_def(TASSEL_WHIP);
    group.root = bones - nodes;
    test_memory memory = {0};
    tassel_rig_def def = tassel_default_rig_def();
    def.bones = line;
    def.bone_count = bones;
    def.groups = &group;
    def.group_count = 1;
    def.colliders = balls;
    def.collider_count = colliders;
    def.allocator = test_allocator(&memory);
    tassel_rig *rig = tassel_rig_create(&def, error);
    tassel_status status = rig ? TASSEL_OK : error->status;
    tassel_rig_destroy(rig);
    assert_int_equal(memory.live_bytes, 0);
    assert_below((double)memory.peak_bytes, 64e6);
    free(line);
    free(balls);
    return status;
}

static void each_limit_is_named(void **state) {
    (void)state;
    tassel_error error;
    assert_ok(create_sized(TASSEL_MAX_BONES, TASSEL_MAX_GROUP_NODES, TASSEL_MAX_COLLIDERS, &error));
    assert_int_equal(create_sized(TASSEL_MAX_BONES + 1, 2, 0, &error), TASSEL_ERROR_LIMIT);
    assert_contains(error.message, "535");
    assert_int_equal(create_sized(5000, TASSEL_MAX_GROUP_NODES + 1, 0, &error), TASSEL_ERROR_LIMIT);
    assert_contains(error.message, "096");
    assert_int_equal(create_sized(5, 2, TASSEL_MAX_COLLIDERS + 1, &error), TASSEL_ERROR_LIMIT);
    assert_contains(error.message, "024");
    assert_bad_rig(rig.def.layer_count = TASSEL_MAX_LAYERS + 1, "32");
}

static void assert_instance_is_stale(trial *run, tassel_instance id) {
    tassel_world *world = run->world;
    tassel_point origin = {0, 0, 0};
    float values[3] = {0.5f};
    assert_int_equal(tassel_instance_get_state(world, id), TASSEL_INSTANCE_STALE);
    assert_null(tassel_instance_get_pose(world, id));
    assert_stale(tassel_instance_destroy(world, id));
    assert_stale(tassel_instance_set_root(world, id, &run->root));
    assert_stale(tassel_instance_get_root(world, id, &(tassel_root){0}));
    assert_stale(tassel_instance_set_pose(world, id, run->pose, run->sketch.def.bone_count));
    assert_stale(tassel_instance_set_bones(world, id, (const int32_t[]){0}, run->pose, 1));
    assert_stale(tassel_instance_teleport(world, id, 0));
    assert_stale(tassel_instance_teleport_to(world, id, origin, REF_NO_ROTATION));
    assert_stale(tassel_instance_reset(world, id, 0));
    assert_stale(tassel_instance_warm(world, id, 0, 1, 0.01f, NULL));
    assert_stale(tassel_instance_reregister(world, id, NULL, NULL));
    assert_stale(tassel_instance_set_param(world, id, 0, "drag", values, 1, NULL));
    assert_stale(tassel_instance_get_param(world, id, 0, "drag", values, NULL));
    assert_stale(tassel_instance_set_curve(world, id, VERLET_GROUP, "mass", &(tassel_curve){.scale = 1}, NULL));
    assert_stale(tassel_instance_set_collision_layers(world, id, 0, 1));
    assert_stale(tassel_instance_set_weight(world, id, 0));
    assert_stale(tassel_instance_add_force(world, id, 0, X_AXIS));
    assert_stale(tassel_instance_add_force_at(world, id, 0, 1, origin, 1));
    assert_stale(tassel_instance_bind(world, id, NULL));
}

static void stale_ids_reach_nothing(void **state) {
    (void)state;
    trial run = trial_start(sketch_all_models(), wander), twin = trial_start(run.sketch, wander);
    tassel_instance old = run.instance;
    assert_ok(tassel_instance_destroy(run.world, old));
    assert_instance_is_stale(&run, old);
    assert_ok(tassel_instance_create(run.world, run.rig, &run.instance, NULL));
    trial_frame(&run, 0);
    assert_instance_is_stale(&run, old);
    assert_instance_is_stale(&run, (tassel_instance){0, 0});
    assert_instance_is_stale(&run, (tassel_instance){UINT32_MAX, 1});

    tassel_collider_def def = tassel_default_collider_def(TASSEL_SPHERE);
    tassel_point aside = {50, 0, 0};
    tassel_collider ids[] = {{0, 0}, {0, 0}, {UINT32_MAX, 1}}, successor;
    assert_ok(tassel_collider_create(run.world, &def, aside, &ids[0], NULL));
    assert_ok(tassel_collider_destroy(run.world, ids[0]));
    assert_ok(tassel_collider_create(run.world, &def, aside, &successor, NULL));
    for (int32_t i = 0; i < COUNT(ids); i++) {
        assert_stale(tassel_collider_move(run.world, ids[i], aside, REF_NO_ROTATION));
        assert_stale(tassel_collider_teleport(run.world, ids[i], aside, REF_NO_ROTATION));
        assert_stale(tassel_collider_destroy(run.world, ids[i]));
    }
    assert_below(trial_compare(&run, &twin, 1), 0.001 * MM);
    trial_end(&run);
    trial_end(&twin);
}

static void refuse_bad_instance_arguments(trial *run) {
    tassel_world *world = run->world;
    tassel_instance id = run->instance;
    tassel_point origin = {0, 0, 0}, nowhere = {NAN, 0, 0};
    assert_invalid(tassel_instance_set_pose(world, id, run->pose, 3));
    assert_refused(tassel_instance_set_bones(world, id, (const int32_t[]){99}, run->pose, 1));
    assert_refused(tassel_instance_set_bones(world, id, (const int32_t[]){-1}, run->pose, 1));
    assert_invalid(tassel_instance_set_bones(world, id, NULL, run->pose, 9));
    for (int32_t group = TASSEL_NO_GROUP; group <= 3; group += 4) {
        assert_refused(tassel_instance_teleport(world, id, group));
        assert_refused(tassel_instance_reset(world, id, group));
        assert_refused(tassel_instance_warm(world, id, group, 1, 0.01f, NULL));
        assert_refused(tassel_instance_add_force(world, id, group, X_AXIS));
        assert_refused(tassel_instance_set_collision_layers(world, id, group, 0));
        assert_refused(trial_set(run, group, "stiffness", 0.5f));
    }
    assert_invalid(tassel_instance_warm(world, id, 0, NAN, 0.01f, NULL));
    assert_invalid(tassel_instance_set_weight(world, id, NAN));
    assert_invalid(tassel_instance_add_force(world, id, 0, (tassel_vec3){NAN, 0, 0}));
    assert_invalid(tassel_instance_add_force_at(world, id, 0, 1, nowhere, 1));
    assert_invalid(tassel_instance_add_force_at(world, id, 0, INFINITY, origin, 1));
    assert_invalid(trial_set(run, SPRING_GROUP, "drag", NAN));
    assert_invalid(trial_set(run, SPRING_GROUP, "gravityDir", 1));
    assert_invalid(trial_set(run, VERLET_GROUP, "substeps", 0));
    /* Right for two of the groups and wrong for the third, so none may take it. */
    assert_invalid(trial_set(run, TASSEL_ALL_GROUPS, "stiffness", 3));
    assert_int_equal(trial_set(run, WHIP_GROUP, "drag", 0.5f), TASSEL_ERROR_NOT_FOUND);
    tassel_error error;
    assert_refused(tassel_instance_set_param(world, id, TASSEL_ALL_GROUPS, "stifness", (const float[]){1}, 1, &error));
    assert_contains(error.message, "stifness");
    assert_refused(tassel_rig_group(run->rig, 3, &(tassel_group_info){0}, &error));
    assert_contains(error.message, "3");
}

static void refuse_bad_world_arguments(tassel_world *world) {
    tassel_point origin = {0, 0, 0}, nowhere = {0, INFINITY, 0};
    assert_invalid(tassel_world_add_force(world, (tassel_vec3){0, INFINITY, 0}));
    assert_invalid(tassel_world_add_force_at(world, 1, nowhere, 1));
    assert_invalid(tassel_world_add_force_at(world, 1, origin, -1));
    assert_invalid(tassel_world_set_wind(world, &(tassel_wind){.acceleration = {NAN, 0, 0}}));
    assert_invalid(tassel_world_set_wind(world, &(tassel_wind){.acceleration = X_AXIS, .gust_frequency = NAN}));
    assert_invalid(tassel_world_set_culling(world, &(tassel_culling){.viewer = nowhere, .max_distance = 1}));
    assert_invalid(tassel_world_set_culling(world, &(tassel_culling){.max_count = -1}));
    assert_invalid(tassel_world_set_ground(world, NAN, 1));
    tassel_collider_def def = tassel_default_collider_def(TASSEL_SPHERE);
    tassel_collider ball;
    assert_invalid(tassel_collider_create(world, &def, nowhere, &ball, NULL));
    assert_invalid(tassel_instance_create(world, NULL, &(tassel_instance){0}, NULL));
    assert_ok(tassel_collider_create(world, &def, (tassel_point){50, 0, 0}, &ball, NULL));
    assert_invalid(tassel_collider_move(world, ball, nowhere, REF_NO_ROTATION));
    assert_invalid(tassel_collider_teleport(world, ball, origin, (tassel_quat){0, 0, 0, 0}));
    assert_ok(tassel_collider_destroy(world, ball));
}

static void bad_arguments_change_nothing(void **state) {
    (void)state;
    trial run = trial_start(sketch_all_models(), wander), twin = trial_start(run.sketch, wander);
    trial_compare(&run, &twin, 0.5);
    refuse_bad_instance_arguments(&run);
    refuse_bad_world_arguments(run.world);
    trial_compare(&run, &twin, 0.5);
    assert_true(trial_same_bits(&run, &twin));
    trial_end(&run);
    trial_end(&twin);
}

static void bad_worlds(void **state) {
    (void)state;
    tassel_error error;
    assert_null(tassel_world_create(&(tassel_world_def){0}, &error));
    assert_contains(error.message, "tassel_default_world_def");
    tassel_world_def def = tassel_default_world_def();
    def.isa = tassel_isa_available(TASSEL_ISA_NEON) ? TASSEL_ISA_AVX2 : TASSEL_ISA_NEON;
    assert_null(tassel_world_create(&def, &error));
    assert_int_equal(error.status, TASSEL_ERROR_UNSUPPORTED);
    assert_contains(error.message, tassel_isa_name(def.isa));
    tassel_world_destroy(NULL);
    tassel_rig_destroy(NULL);
}

/* Finite but absurd input must come out finite, and be forgotten after a reset. */
static void huge_values_do_not_stick(void **state) {
    for (int kind = 0; kind < 5; kind++) {
        sketch rig = sketch_colliding_chain(model_of(state));
        rig.def.settings.teleport_speed = 0;
        trial run = trial_start(rig, NULL);
        tassel_root root = run.root;
        tassel_transform head = run.pose[HEAD];
        root.position.x = kind == 0 ? 1e300 : 0;
        root.scale.x = root.scale.y = root.scale.z = kind == 1 ? 1e30f : kind == 2 ? 1e-30f : 1;
        head.translation.x = kind == 3 ? 3e38f : 0;
        tassel_instance_set_root(run.world, run.instance, &root);
        tassel_instance_set_bones(run.world, run.instance, (const int32_t[]){HEAD}, &head, 1);
        tassel_world_add_force(run.world, (tassel_vec3){kind == 4 ? 3e38f : 0, 0, 0});
        assert_ok(tassel_world_update(run.world, 0.1, NULL));
        for (int32_t bone = FIRST; bone <= TIP; bone++)
            assert_below(test_degrees(trial_pose(&run)[bone].rotation, REF_NO_ROTATION), 180.1);
        assert_below(trial_widest_swing(&run, 5), 0.81);
        assert_ok(tassel_instance_reset(run.world, run.instance, TASSEL_ALL_GROUPS));
        assert_below(trial_widest_swing(&run, 1), 1 * MM);
        trial_end(&run);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_skeletons),
        cmocka_unit_test(bad_groups),
        cmocka_unit_test(bad_colliders),
        cmocka_unit_test(a_bone_in_two_groups_names_both),
        cmocka_unit_test(groups_that_depend_on_each_other),
        cmocka_unit_test(each_limit_is_named),
        cmocka_unit_test(stale_ids_reach_nothing),
        cmocka_unit_test(bad_arguments_change_nothing),
        cmocka_unit_test(bad_worlds),
        FOR_ALL_MODELS(huge_values_do_not_stick),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
