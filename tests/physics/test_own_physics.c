/* Physics that a model brings along: VRM extensions, debris included, and `springbone` names. */
#include "figure.h"

static tassel_model *model;
static tassel_physics *physics;

static const tassel_group_def *load(const char *extensions, const char *source, int32_t group_count) {
    tassel_error error;
    model = figure(extensions);
    physics = tassel_physics_from_model(model, &error);
    tassel_rig *rig = physics ? tassel_physics_create_rig(physics, &error) : NULL;
    if (!rig)
        fail_msg("%s", error.message);
    tassel_rig_destroy(rig);
    assert_string_equal(tassel_physics_source(physics), source);
    assert_int_equal(tassel_physics_group_count(physics), group_count);
    return tassel_physics_group(physics, 0);
}

static int unload(void **state) {
    (void)state;
    tassel_physics_destroy(physics);
    tassel_model_destroy(model);
    physics = NULL;
    model = NULL;
    return 0;
}

static void names_alone_give_decentralands_defaults(void **state) {
    (void)state;
    const tassel_group_def *hair = load(NULL, "names", 2);
    assert_true(hair->root == HAIR_1 && hair->ignored_count == 1 && hair->ignored[0] == RIBBON && hair->leaf_tail == 0);
    assert_true(hair->spring.stiffness == 2 && hair->spring.gravity_power == 0 && hair->spring.drag == 0.5f);
    assert_contains(figure_warnings(physics), "defaults");
    assert_int_equal(tassel_physics_set(physics, "all", "center", "Head", NULL), TASSEL_OK);
    tassel_physics_play_as_explorer(physics);
    assert_true(hair->center == TASSEL_NO_BONE && hair->min_bone_length == 0.01f);
}

static void vrm0_has_its_own_defaults_and_axes(void **state) {
    (void)state;
    const tassel_group_def *tail = load("{'VRM':{'secondaryAnimation':{"
                                        "'colliderGroups':[{'node':-1,'colliders':[{}]},{'node':1,'colliders':[{'"
                                        "offset':{'x':1,'y':2,'z':3},'radius':0.1}]}],"
                                        "'boneGroups':[{'bones':[]},{'bones':[9,8,8,99],'center':-1,'colliderGroups':["
                                        "0,1,7],'gravityDir':{'x':0,'y':0,'z':1}},"
                                        "{'bones':[11],'stiffiness':3,'center':12}]}}}",
                                        "vrm0", 2);
    assert_true(tail->root == TAIL_1 && tail->leaf_tail == 0.07f && tail->center == TASSEL_NO_BONE &&
                tail->collider_count == 1);
    assert_true(tail->spring.stiffness == 1 && tail->spring.drag == 0.4f && tail->spring.hit_radius == 0.02f);
    assert_true(tail->spring.gravity_dir.z == -1 && tassel_physics_collider(physics, 0)->offset.z == -3);
    assert_true(tassel_physics_group(physics, 1)->spring.stiffness == 3 &&
                tassel_physics_group(physics, 1)->center == TASSEL_NO_BONE);
    const char *warnings = figure_warnings(physics);
    assert_contains(warnings, "boneGroups[1].bones[3]: there is no node 99");
    assert_contains(warnings, "\"Tail_2\" swings in another spring already");
    assert_contains(warnings, "no collider group 7");
}

static void vrm1_has_joints_limits_and_extended_colliders(void **state) {
    (void)state;
    const tassel_group_def *tail = load(
        "{'VRMC_springBone':{'specVersion':'1.0','colliders':[{'node':99,'shape':{'sphere':{}}},"
        "{'node':0,'shape':{'sphere':{'radius':9}},'extensions':{'VRMC_springBone_extended_collider':{'shape':{'plane':"
        "{}}}}}],"
        "'colliderGroups':[{'colliders':[0,1,-1]}],'springs':[{'colliderGroups':[0],'center':0,'joints':[{'node':8},"
        "{'node':9,'stiffness':6,'extensions':{'VRMC_springBone_limit':{'limit':{'spherical':{'pitch':0.5,'yaw':3,'"
        "rotation':[0,0,0,2]}}}}},"
        "{'node':10}]}]}}",
        "vrm1", 1);
    const tassel_spring_params *joints = tail->joint_params;
    assert_true(joints[0].stiffness == 1 && joints[0].drag == 0.5f && joints[0].hit_radius == 0 &&
                joints[1].stiffness == 6);
    assert_near(joints[1].limit.angle, 28.6479, 1e-4);
    assert_true(joints[1].limit.yaw == 90 && joints[1].limit.rotation.w == 1 && tail->center == HIPS);
    const tassel_collider_def *plane = tassel_physics_collider(physics, tail->colliders[0]);
    assert_true(tail->collider_count == 1 && plane->shape == TASSEL_PLANE && plane->normal.z == 1);
    assert_contains(figure_warnings(physics), "not a unit quaternion");
}

static void vrm1_debris_is_skipped(void **state) {
    (void)state;
    const tassel_group_def *tail =
        load("{'VRMC_springBone':{'springs':[{},{'joints':[{'node':6}]},"
             "{'joints':[{'node':8},{'node':8},{'node':-1},{},{'node':10}]},{'joints':[{'node':9},{'node':10}]},"
             "{'joints':[{'node':12},{'node':13}]},{'joints':[{'node':11},{'node':12},{'node':2},{'node':3}]}]}}",
             "vrm1", 4);
    assert_true(tail->bone_count == 2 && tail->bones[0] == TAIL_1 && tail->bones[1] == TAIL_3);
    assert_true(tassel_physics_group(physics, 2)->bones[1] == CAPE_1 &&
                tassel_physics_group(physics, 3)->bones[0] == HAIR_1);
    assert_contains(figure_warnings(physics), "\"Ear.L_springbone\" has no joint after it");
    assert_contains(figure_warnings(physics), "springs[3].joints[0]: \"Tail_2\" is a joint already");
}

static void a_real_avatar_makes_a_rig_in_one_call(void **state) {
    (void)state;
    model = test_load_data("vrm/Godette_vrm_v4.vrm");
    tassel_rig *rig = tassel_model_create_rig(model, NULL);
    assert_int_equal(tassel_rig_group_count(rig), 8);
    tassel_rig_destroy(rig);
}

static void a_model_without_physics_is_told_how_to_get_some(void **state) {
    (void)state;
    static const char gltf[] = "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"name\":\"Lone_springbone\"}]}";
    tassel_error error;
    model = tassel_model_load(gltf, sizeof gltf - 1, "bare.gltf", NULL, NULL);
    assert_null(tassel_model_create_rig(model, &error));
    assert_int_equal(error.status, TASSEL_ERROR_NOT_FOUND);
    assert_contains(error.message, "tassel set bare.gltf --physics");
    assert_contains(error.message, "needs an end bone");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(names_alone_give_decentralands_defaults, unload),
        cmocka_unit_test_teardown(vrm0_has_its_own_defaults_and_axes, unload),
        cmocka_unit_test_teardown(vrm1_has_joints_limits_and_extended_colliders, unload),
        cmocka_unit_test_teardown(vrm1_debris_is_skipped, unload),
        cmocka_unit_test_teardown(a_real_avatar_makes_a_rig_in_one_call, unload),
        cmocka_unit_test_teardown(a_model_without_physics_is_told_how_to_get_some, unload)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
