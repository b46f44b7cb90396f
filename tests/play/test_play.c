#include "model.h"
#include "support.h"

#include <string.h>
#include <tassel/tools.h>

enum { HIPS, TAIL, TIP, HAIR, HAIR_END, CAPE, HEM, BONE_COUNT };

static const char rig_file[] =
    "{\"version\": 1, \"groups\": [{\"model\": \"whip\", \"bones\": [\"tail\", \"tip\"]},"
    "{\"model\": \"spring\", \"root\": \"hair\"}, {\"model\": \"verlet\", \"root\": \"cape\"}]}";

/* Its one clip carries the hips 1.5 m forward in a second. */
static tassel_model *create_walker(const tassel_allocator *allocator, tassel_error *error) {
    static const char *const names[] = {"hips", "tail", "tip", "hair", "hair end", "cape", "hem"};
    static const float times[] = {0, 1}, values[] = {0, 1, 0, 0, 1, 1.5F};
    static const tassel_channel stride = {
        .node = HIPS, .path = TASSEL_PATH_TRANSLATION, .width = 3, .key_count = 2, .times = times, .values = values};
    tassel_model *model = tassel_model_create(allocator, "walker", error);
    if (!model)
        return NULL;
    for (int32_t bone = 0; bone < BONE_COUNT; bone++)
        tassel_model_add_node(model, names[bone], bone % 2 ? HIPS : bone - 1,
                              (tassel_transform){{0, -0.1F, -0.1F}, {0, 0, 0, 1}, {1, 1, 1}});
    tassel_model_add_clip(model, &(tassel_clip){.name = "walk", .channels = &stride, .channel_count = 1});
    if (tassel_model_finish(model, error) == TASSEL_OK)
        return model;
    tassel_model_destroy(model);
    return NULL;
}

static tassel_play_options walking(void) {
    tassel_play_options options = tassel_default_play_options();
    options.clip = 0;
    return options;
}

static void travel_stays_exact_for_a_day(void **state) {
    (void)state;
    tassel_model *model = create_walker(NULL, NULL);
    tassel_play_options options = walking();
    tassel_player *player = tassel_player_create(model, &options, NULL);
    const double times[] = {86400.25, 0, 1, 1.001, 11, 11.5, 3600};
    for (size_t i = 0; i < sizeof times / sizeof *times; i++) {
        tassel_root root;
        tassel_transform pose[BONE_COUNT];
        tassel_player_sample(player, times[i], &root, pose);
        assert_near(root.position.z + pose[HIPS].translation.z, 1.5 * times[i], 2e-6);
    }
    assert_int_equal(tassel_player_bearer(player, TIP), HIPS);
    assert_int_equal(tassel_player_bearer(player, HIPS), TASSEL_NO_BONE);
    tassel_player_destroy(player);
    tassel_model_destroy(model);
}

static void motions_follow_the_way_the_model_faces(void **state) {
    (void)state;
    tassel_model *model = create_walker(NULL, NULL);
    model->front = (tassel_vec3){0, 0, -1};
    tassel_play_options options = tassel_default_play_options();
    for (int strafing = 0; strafing < 2; strafing++) {
        options.motion = strafing ? TASSEL_MOTION_STRAFE : TASSEL_MOTION_SPRINT;
        tassel_player *player = tassel_player_create(model, &options, NULL);
        tassel_root root;
        tassel_transform pose[BONE_COUNT];
        tassel_player_sample(player, 1, &root, pose);
        assert_true((strafing ? root.position.x : root.position.z) < -2);
        assert_int_equal(tassel_player_bearer(player, TIP), TASSEL_NO_BONE);
        tassel_player_destroy(player);
    }
    tassel_model_destroy(model);
}

static void bad_options_are_refused(void **state) {
    (void)state;
    tassel_model *model = create_walker(NULL, NULL);
    tassel_play_options bad[8];
    for (int i = 0; i < 8; i++)
        bad[i] = walking();
    bad[0].size = 0;
    bad[1].clip = 1;
    bad[2].motion = (tassel_motion)99;
    bad[3].origin.y = NAN;
    bad[4].seconds = INFINITY;
    bad[5].fps = 0;
    bad[6].wind.x = NAN;
    bad[7].frame_times = (const double[]){-1};
    bad[7].frame_time_count = 1;
    for (int i = 0; i < 8; i++) {
        assert_null(tassel_run_create(model, NULL, &bad[i], NULL));
        assert_int_equal(tassel_bake(model, NULL, &bad[i], NULL, NULL, NULL), TASSEL_ERROR_INVALID);
    }
    assert_int_equal(tassel_model_clip_count(model), 1);
    tassel_model_destroy(model);
}

static bool stop_half_way(void *context, double done) {
    (void)context;
    return done < 0.5;
}

static void progress_can_stop_the_work(void **state) {
    (void)state;
    tassel_model *model = create_walker(NULL, NULL);
    tassel_play_options options = walking();
    options.seconds = 10;
    options.progress = stop_half_way;
    tassel_run *run = tassel_run_create(model, NULL, &options, NULL);
    int frames = 0;
    while (tassel_run_next(run))
        frames++;
    assert_in_range(frames, 300, 330);
    assert_int_equal(tassel_bake(model, NULL, &options, NULL, NULL, NULL), TASSEL_ERROR_CANCELLED);
    assert_int_equal(tassel_model_clip_count(model), 1);
    tassel_run_destroy(run);
    tassel_model_destroy(model);
}

static bool count_lines(void *lines, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        *(int *)lines += ((const char *)bytes)[i] == '\n';
    return true;
}

static tassel_status simulate_and_bake(tassel_allocator allocator, void *context) {
    (void)context;
    tassel_error error = {0};
    tassel_play_options options = walking();
    options.allocator = allocator;
    options.motion = TASSEL_MOTION_SPIN;
    options.warm = false;
    options.loop = true;
    int lines = 0;
    tassel_bake_result result = {0};
    tassel_model *model = create_walker(&allocator, &error);
    tassel_physics *physics = model ? tassel_physics_load(model, rig_file, strlen(rig_file), "rig", &error) : NULL;
    tassel_run *run = physics ? tassel_run_create(model, physics, &options, &error) : NULL;
    tassel_status status = run ? tassel_run_write_csv(run, false, count_lines, &lines, &error) : error.status;
    if (status == TASSEL_OK)
        status = tassel_bake(model, physics, &options, NULL, &result, &error);
    if (status == TASSEL_OK) {
        assert_int_equal(lines, 1 + 61 * 6);
        assert_int_equal(result.key_count, 61);
        assert_string_equal(tassel_model_clip_name(model, result.clip), "walk.baked");
    }
    tassel_run_destroy(run);
    tassel_physics_destroy(physics);
    tassel_model_destroy(model);
    return status;
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    test_each_allocation_failing(simulate_and_bake, NULL);
}

static void a_skeleton_60000_deep_plays_and_bakes(void **state) {
    (void)state;
    enum { DEPTH = 60000 };
    tassel_model *model = create_walker(NULL, NULL);
    int32_t last = HIPS;
    for (int i = 0; i < DEPTH; i++)
        last = tassel_model_add_node(model, "link", last, (tassel_transform){{1, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}});
    assert_int_equal(tassel_model_finish(model, NULL), TASSEL_OK);
    tassel_play_options options = walking();
    options.seconds = 2;
    options.fps = 1;
    tassel_run *run = tassel_run_create(model, NULL, &options, NULL);
    for (const tassel_frame *frame = tassel_run_next(run); frame; frame = tassel_run_next(run)) {
        tassel_point end = tassel_run_world_pose(run, frame->simulated)[last].position;
        assert_near(end.x, DEPTH, 1e-6);
        assert_near(end.z, 1.5 * frame->time, 1e-6);
    }
    assert_int_equal(tassel_bake(model, NULL, &options, NULL, NULL, NULL), TASSEL_OK);
    tassel_run_destroy(run);
    tassel_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(travel_stays_exact_for_a_day), cmocka_unit_test(motions_follow_the_way_the_model_faces),
        cmocka_unit_test(bad_options_are_refused),      cmocka_unit_test(progress_can_stop_the_work),
        cmocka_unit_test(any_allocation_may_fail),      cmocka_unit_test(a_skeleton_60000_deep_plays_and_bakes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
