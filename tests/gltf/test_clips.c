/* Sampling against glTF's formulas, and clips from other files. */
#include "documents.h"

#include <stdlib.h>

static const float pi = 3.14159265f;

static tassel_vec3 vec3(float x, float y, float z) {
    return (tassel_vec3){x, y, z};
}

static tassel_quat about(float x, float y, float z, float degrees) {
    return tassel_quat_axis_angle(vec3(x, y, z), degrees * pi / 180);
}

static void rotations_turn_at_a_steady_rate_the_short_way(void **state) {
    (void)state;
    tassel_quat end = about(0, 1, 0, 160);
    const float values[] = {0, 0, 0, 1, -end.x, -end.y, -end.z, -end.w};
    tassel_channel channel = {
        .path = TASSEL_PATH_ROTATION, .width = 4, .key_count = 2, .times = (const float[]){1, 3}, .values = values};
    for (int i = 0; i <= 16; i++) {
        float q[4];
        tassel_channel_sample(&channel, i / 4.0, q);
        float degrees = 160 * fminf(fmaxf(((float)i / 4 - 1) / 2, 0), 1);
        assert_quat_near(((tassel_quat){q[0], q[1], q[2], q[3]}), about(0, 1, 0, degrees), 1e-4);
    }
}

static void a_cubic_spline_reproduces_a_cubic(void **state) {
    (void)state;
    /* t^3 and its slope, at t = 1 and t = 3. */
    const float values[] = {3, 1, 3, 27, 27, 27};
    tassel_channel channel = {.path = TASSEL_PATH_WEIGHTS,
                              .interpolation = TASSEL_INTERPOLATION_CUBIC,
                              .width = 1,
                              .key_count = 2,
                              .times = (const float[]){1, 3},
                              .values = values};
    for (int i = 10; i <= 30; i++) {
        float value;
        tassel_channel_sample(&channel, i / 10.0, &value);
        assert_near(value, pow(i / 10.0, 3), 1e-5);
    }
}

static void a_step_is_taken_on_its_own_frame(void **state) {
    (void)state;
    tassel_channel channel = {.path = TASSEL_PATH_WEIGHTS,
                              .interpolation = TASSEL_INTERPOLATION_STEP,
                              .width = 1,
                              .key_count = 2,
                              .times = (const float[]){0, 0.1f},
                              .values = (const float[]){5, 7}};
    float value;
    tassel_channel_sample(&channel, 5 / 60.0, &value);
    assert_near(value, 5, 0);
    tassel_channel_sample(&channel, 6 / 60.0, &value);
    assert_near(value, 7, 0);
}

/* One key at time 1: a quarter turn about X, and the translation (1, 2, 3). */
static const float keys[] = {1, 0.70710678f, 0, 0, 0.70710678f, 1, 2, 3};
#define CLIP_OF_NODE_1                                                                                                 \
    ",'animations':[{'name':'nod','channels':[{'sampler':0,'target':{'node':1,'path':'rotation'}},"                    \
    "{'sampler':1,'target':{'node':1,'path':'translation'}}],'samplers':[{'input':0,'output':1},"                      \
    "{'input':0,'output':2}]}],'accessors':[{'bufferView':0,'componentType':5126,'type':'SCALAR','count':1},"          \
    "{'bufferView':0,'byteOffset':4,'componentType':5126,'type':'VEC4','count':1},"                                    \
    "{'bufferView':0,'byteOffset':20,'componentType':5126,'type':'VEC3','count':1}]"

static tassel_status borrow(tassel_model *model, const char *members, const char *fragment, int32_t keep,
                            tassel_clip_import *result, tassel_error *error) {
    tassel_buffer text = make_gltf(members, keys, sizeof keys);
    tassel_load_options options = tassel_default_load_options();
    options.fragment = fragment;
    tassel_status status =
        tassel_model_load_clip(model, text.data, text.size, "clip.gltf", &options, &keep, keep >= 0, result, error);
    tassel_buffer_free(&text);
    return status;
}

static void bones_match_by_name_and_take_the_clip_files_pose(void **state) {
    (void)state;
    tassel_model *model = load_gltf("'nodes':[{'name':'Head'},{'name':'Arm'},{'name':'Hair'},{'name':'Hair.001'},"
                                    "{'name':'Tail'},{'name':'Own','scale':[2,2,2]}]",
                                    NULL, 0);
    const char *clip =
        "'nodes':[{'name':'Arm.002','translation':[7,0,0]},{'name':'rig:Head','scale':[3,3,3]},"
        "{'name':'Hair','translation':[8,0,0]},{'name':'Tail','translation':[9,0,0]},{'name':'Prop'}]" CLIP_OF_NODE_1;
    tassel_clip_import result;
    tassel_error error;
    assert_int_equal(borrow(model, clip, "nod", 4, &result, &error), TASSEL_OK);
    assert_int_equal(result.matched_bones, 4);
    assert_int_equal(result.source_bones, 5);
    tassel_transform pose[6];
    assert_int_equal(tassel_model_sample_clip(model, result.clip, 0, pose, NULL), TASSEL_OK);
    assert_quat_near(pose[0].rotation, about(1, 0, 0, 90), 1e-4);
    assert_near(pose[0].scale.x, 3, 0);
    const float expected_x[] = {1, 7, 8, 0, 0, 0};
    for (int i = 0; i < 6; i++)
        assert_near(pose[i].translation.x, expected_x[i], 0);
    assert_near(pose[5].scale.x, 2, 0);

    assert_int_equal(borrow(model, clip, "nodd", -1, &result, &error), TASSEL_ERROR_NOT_FOUND);
    assert_contains(error.message, "did you mean \"nod\"");
    assert_int_equal(
        borrow(model, "'nodes':[{'name':'Arm'},{'name':'Wing'}]" CLIP_OF_NODE_1, NULL, -1, &result, &error),
        TASSEL_ERROR_INVALID);
    assert_contains(error.message, "Wing");
    tassel_model *copy = load_glb(write_glb(model));
    assert_int_equal(model->clip_count, 1);
    assert_int_equal(copy->clip_count, 0);
    tassel_model_destroy(copy);
    tassel_model_destroy(model);
}

#define VRMA(bone)                                                                                                     \
    "'nodes':[{'children':[1]},{'translation':[0,2,0]}],'extensions':{'VRMC_vrm_animation':{'humanoid':{"              \
    "'humanBones':{'" bone "':{'node':1}}}}}" CLIP_OF_NODE_1

static void a_vrma_turns_about_and_scales_for_vrm0(void **state) {
    (void)state;
    /* The hips rest 1 m up, under a parent that is turned and in centimetres. */
    tassel_model *model =
        load_gltf("'nodes':[{'children':[1],'rotation':[0,0.70710678,0,0.70710678],'scale':[0.01,0.01,0.01]},"
                  "{'translation':[0,100,0]},{}],'extensions':{'VRM':{'humanoid':{'humanBones':["
                  "{'bone':'hips','node':1},{'bone':'leftThumbProximal','node':2},{'bone':'jaw','node':-1}]}}}",
                  NULL, 0);
    assert_int_equal(tassel_model_humanoid_bone(model, "leftThumbMetacarpal"), 2);
    tassel_clip_import result;
    assert_int_equal(borrow(model, VRMA("hips"), NULL, -1, &result, NULL), TASSEL_OK);
    tassel_transform pose[3];
    tassel_mat4 world[3];
    tassel_model_sample_clip(model, result.clip, 1, pose, NULL);
    tassel_model_world_matrices(model, pose, world);
    assert_vec3_near(tassel_mat4_translation(&world[1]), vec3(-0.5f, 1, -1.5f), 1e-5);
    assert_quat_near(tassel_mat4_to_transform(&world[1]).rotation,
                     tassel_quat_mul(about(1, 0, 0, -90), about(0, 1, 0, 90)), 1e-3);

    assert_int_equal(borrow(model, VRMA("leftThumbMetacarpal"), NULL, -1, &result, NULL), TASSEL_OK);
    assert_int_equal(model->clips[result.clip].channel_count, 1);
    tassel_model_destroy(model);

    tassel_error error;
    model = build_triangle(NULL);
    assert_int_equal(borrow(model, VRMA("hips"), NULL, -1, &result, &error), TASSEL_ERROR_INVALID);
    assert_contains(error.message, "no VRM humanoid");
    tassel_model_destroy(model);
}

static void a_real_emote_poses_a_wearable_as_it_poses_its_own_skeleton(void **state) {
    (void)state;
    test_file file = test_read_data("dcl/emotes/run.glb");
    tassel_model *models[] = {test_load_data("dcl/emotes/run.glb"),
                              test_load_data("dcl/wearables/F_Hair_PonyTail.glb")};
    tassel_clip_import result;
    assert_int_equal(tassel_model_load_clip(models[1], file.bytes, file.size, "run", NULL, NULL, 0, &result, NULL), 0);
    assert_true(result.matched_bones >= 62);
    tassel_transform pose[256];
    tassel_mat4 world[2][256];
    for (int i = 0; i < 2; i++) {
        assert_true(models[i]->node_count <= 256);
        tassel_model_sample_clip(models[i], i ? result.clip : 0, 0.3, pose, NULL);
        tassel_model_world_matrices(models[i], pose, world[i]);
    }
    for (int32_t i = 0; i < models[1]->node_count; i++) {
        int32_t own = tassel_model_find_bone(models[0], models[1]->nodes[i].name, NULL);
        if (own >= 0 && models[1]->nodes[i].is_joint)
            assert_vec3_near(tassel_mat4_translation(&world[1][i]), tassel_mat4_translation(&world[0][own]), 1e-5);
    }
    tassel_model_destroy(models[0]);
    tassel_model_destroy(models[1]);
    free(file.bytes);
}

static void a_clip_with_no_name_takes_its_files(void **state) {
    (void)state;
    test_file file = test_read_data("vrm/Walk.vrma");
    tassel_model *model = test_load_data("vrm/Godette_vrm_v4.vrm");
    tassel_clip_import result;
    tassel_model_load_clip(model, file.bytes, file.size, "my.clips/Walk.vrma", NULL, NULL, 0, &result, NULL);
    assert_string_equal(tassel_model_clip_name(model, result.clip), "Walk");
    tassel_model_destroy(model);
    free(file.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rotations_turn_at_a_steady_rate_the_short_way),
        cmocka_unit_test(a_cubic_spline_reproduces_a_cubic),
        cmocka_unit_test(a_step_is_taken_on_its_own_frame),
        cmocka_unit_test(bones_match_by_name_and_take_the_clip_files_pose),
        cmocka_unit_test(a_vrma_turns_about_and_scales_for_vrm0),
        cmocka_unit_test(a_real_emote_poses_a_wearable_as_it_poses_its_own_skeleton),
        cmocka_unit_test(a_clip_with_no_name_takes_its_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
