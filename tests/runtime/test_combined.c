/* Features that meet in one frame. Each is compared with a twin that has only one of them. */
#include "trial.h"

/* Its rest pose is not where it settles. */
static sketch sagging_chain(tassel_solver model) {
    sketch rig = sketch_colliding_chain(model);
    for (int32_t bone = FIRST; bone <= TIP; bone++)
        rig.bones[bone].rest.translation = SLANTED;
    rig.groups[0].spring.gravity_power = 1;
    rig.groups[0].direction = TASSEL_DIRECTION_BACK;
    return rig;
}

static void cull(const trial *run, bool culled) {
    tassel_culling culling = {.viewer = {culled ? 1000 : 0, 0, 0}, .max_distance = 100};
    assert_ok(tassel_world_set_culling(run->world, &culling));
}

static void frame_with_a_bad_pose(trial *run) {
    tassel_root bad = run->root;
    bad.position.x = NAN;
    assert_int_equal(tassel_instance_set_root(run->world, run->instance, &bad), TASSEL_ERROR_INVALID);
    assert_ok(tassel_world_update(run->world, FRAME, &run->stats));
    assert_int_equal(run->stats.skipped_poses, 1);
}

static void forces_outlast_a_change_of_rig(void **state) {
    for (int radial = 0; radial < 2; radial++) {
        trial runs[] = {trial_start(sagging_chain(model_of(state)), NULL),
                        trial_start(sagging_chain(model_of(state)), NULL)};
        figure before = trial_figure(&runs[0]);
        for (trial *run = runs; run < runs + COUNT(runs); run++)
            assert_ok(radial ? tassel_world_add_force_at(run->world, 100, (tassel_point){-0.5, 1.3, 0}, 2)
                             : tassel_instance_add_force(run->world, run->instance, 0, (tassel_vec3){80, 0, 0}));
        assert_ok(tassel_instance_reregister(runs[0].world, runs[0].instance, runs[0].rig, NULL));
        assert_below(trial_compare(&runs[0], &runs[1], 0.1), 0.01 * MM);
        assert_above(figure_gap(trial_figure(&runs[0]), before), 5 * MM);
        trial_end(&runs[0]);
        trial_end(&runs[1]);
    }
}

static void the_output_stands_through_a_change_of_rig(void **state) {
    trial run = trial_start(sagging_chain(model_of(state)), wander), twin = trial_start(run.sketch, wander);
    trial_compare(&run, &twin, 1.3);
    assert_ok(tassel_instance_reregister(run.world, run.instance, run.rig, NULL));
    assert_true(trial_same_bits(&run, &twin));
    frame_with_a_bad_pose(&run);
    assert_true(trial_same_bits(&run, &twin));
    trial_end(&run);
    trial_end(&twin);
}

static void a_culled_instance_can_be_warmed(void **state) {
    trial runs[] = {trial_start(sagging_chain(model_of(state)), NULL),
                    trial_start(sagging_chain(model_of(state)), NULL)};
    trial *pooled = &runs[0];
    cull(pooled, true);
    trial_frame(pooled, FRAME);
    for (trial *run = runs; run < runs + COUNT(runs); run++) {
        bool settled = false;
        assert_ok(tassel_instance_reset(run->world, run->instance, TASSEL_ALL_GROUPS));
        assert_ok(tassel_instance_warm(run->world, run->instance, TASSEL_ALL_GROUPS, 20, 0.001f, &settled));
        assert_true(settled);
    }
    assert_int_equal(tassel_instance_get_state(pooled->world, pooled->instance), TASSEL_INSTANCE_CULLED);
    assert_true(trial_swing(pooled) == 0);
    trial_frame(pooled, FRAME);
    assert_true(pooled->stats.culled == 1 && pooled->stats.joint_steps == 0);
    cull(pooled, false);
    assert_below(trial_compare(pooled, &runs[1], 0.5), 1 * MM);
    assert_above(trial_swing(pooled), 10 * MM);
    trial_end(&runs[0]);
    trial_end(&runs[1]);
}

/* `change` is made to two sleeping instances, in a frame that one of them sits out. */
static void check_a_change_is_not_missed(tassel_solver model, void (*change)(tassel_world *)) {
    trial runs[] = {trial_start(sagging_chain(model), NULL), trial_start(sagging_chain(model), NULL)};
    for (trial *run = runs; run < runs + COUNT(runs); run++) {
        assert_ok(tassel_world_set_ground(run->world, 1.2, 1));
        run->root.position.x = 3;
        trial_play(run, 20);
        assert_int_equal(run->stats.asleep, 1);
        change(run->world);
    }
    figure before = trial_figure(&runs[0]);
    frame_with_a_bad_pose(&runs[0]);
    trial_frame(&runs[1], FRAME);
    trial_compare(&runs[0], &runs[1], 10);
    assert_below(trial_compare(&runs[0], &runs[1], 1), 1 * MM);
    assert_above(figure_gap(trial_figure(&runs[0]), before), 5 * MM);
    trial_end(&runs[0]);
    trial_end(&runs[1]);
}

static void start_steady_wind(tassel_world *world) {
    assert_ok(tassel_world_set_wind(world, &(tassel_wind){.acceleration = {6, 0, 0}}));
}

static void start_gusts(tassel_world *world) {
    tassel_wind wind = tassel_default_wind();
    wind.acceleration.x = 6;
    wind.gust_strength = 0.5f;
    assert_ok(tassel_world_set_wind(world, &wind));
}

static void remove_ground(tassel_world *world) {
    assert_ok(tassel_world_set_ground(world, 0, 0));
}

static void a_bad_pose_does_not_hide_a_change_of_wind(void **state) {
    check_a_change_is_not_missed(model_of(state), start_steady_wind);
    check_a_change_is_not_missed(model_of(state), start_gusts);
}

static void a_bad_pose_does_not_hide_a_change_of_colliders(void **state) {
    check_a_change_is_not_missed(model_of(state), remove_ground);
}

static int32_t collider_lines(const trial *run) {
    return tassel_instance_debug_lines(run->world, run->instance, TASSEL_LINE_COLLIDER | TASSEL_LINE_CONTACT,
                                       run->root.position, NULL, 0);
}

static void a_culled_instance_leaves_no_collider_lines_behind(void **state) {
    (void)state;
    trial run = trial_start(sketch_all_models(), wander);
    for (int culled = 1; culled >= 0; culled--) {
        cull(&run, culled);
        trial_play(&run, 0.5);
        assert_int_equal(collider_lines(&run) == 0, culled);
    }
    trial_end(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOR_ALL_MODELS(forces_outlast_a_change_of_rig),
        FOR_ALL_MODELS(the_output_stands_through_a_change_of_rig),
        FOR_ALL_MODELS(a_culled_instance_can_be_warmed),
        FOR_ALL_MODELS(a_bad_pose_does_not_hide_a_change_of_wind),
        FOR_COLLIDING_MODELS(a_bad_pose_does_not_hide_a_change_of_colliders),
        cmocka_unit_test(a_culled_instance_leaves_no_collider_lines_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
