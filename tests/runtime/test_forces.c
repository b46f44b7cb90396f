/* Forces and wind. */
#include "trial.h"

static const tassel_vec3 push = {5, 0, 0};

static trial hanging(tassel_solver model) {
    return trial_start(sketch_colliding_chain(model), NULL);
}

static void blow(trial *run, tassel_vec3 acceleration, float gusts, uint32_t seed) {
    tassel_wind wind = tassel_default_wind();
    wind.acceleration = acceleration;
    wind.gust_strength = gusts;
    wind.seed = seed;
    assert_ok(tassel_world_set_wind(run->world, &wind));
}

/* The pull of a h^2 across the bone balances the pull of h x stiffness along its rest direction. */
static void a_spring_leans_by_its_formula(void **state) {
    (void)state;
    trial run = hanging(TASSEL_SPRING);
    blow(&run, (tassel_vec3){30, 0, 0}, 0, 0);
    trial_play(&run, 3);
    assert_quat_near(trial_pose(&run)[FIRST].rotation, turn_about(Z_AXIS, atan(30 * FRAME / 2) * 180 / PI), 0.01);
    trial_end(&run);
}

static void world_instance_and_group_forces_and_wind_agree(void **state) {
    for (int way = 0; way < 4; way++) {
        trial run = hanging(model_of(state)), blown = hanging(model_of(state));
        blow(&blown, push, 0, 0);
        for (int frame = 0; frame < 90; frame++) {
            if (way == 0 || way == 3)
                assert_ok(tassel_world_add_force(run.world, (tassel_vec3){way ? 2 : 5, 0, 0}));
            if (way > 0)
                assert_ok(tassel_instance_add_force(run.world, run.instance, way == 1 ? TASSEL_ALL_GROUPS : 0,
                                                    (tassel_vec3){way == 3 ? 3 : 5, 0, 0}));
            assert_below(trial_compare(&run, &blown, FRAME), 0.01 * MM);
        }
        assert_above(trial_tip_offset(&run).x, 20 * MM);
        trial_play(&run, 6);
        assert_below(trial_swing(&run), 1 * MM);
        trial_end(&run);
        trial_end(&blown);
    }
}

static tassel_vec3 pushed_for_half_a_second(tassel_solver model, int fps, bool radial) {
    trial run = hanging(model);
    for (int frame = 0; frame < fps / 2; frame++) {
        if (radial)
            assert_ok(tassel_world_add_force_at(run.world, 10, (tassel_point){-1, 1.2, 0}, 2));
        else
            assert_ok(tassel_instance_add_force(run.world, run.instance, 0, push));
        trial_frame(&run, 1.0 / fps);
    }
    tassel_vec3 offset = trial_tip_offset(&run);
    trial_end(&run);
    return offset;
}

static void forces_act_alike_at_any_frame_rate(void **state) {
    static const int rates[] = {10, 30, 90, 144, 1000};
    for (int radial = 0; radial < 2; radial++) {
        tassel_vec3 expected = pushed_for_half_a_second(model_of(state), 60, radial);
        assert_above(expected.x, 20 * MM);
        for (int32_t i = 0; i < COUNT(rates); i++)
            assert_vec3_near(pushed_for_half_a_second(model_of(state), rates[i], radial), expected, 0.1 * MM);
    }
}

static void a_force_waits_for_the_next_step(void **state) {
    trial early = hanging(model_of(state)), late = hanging(model_of(state));
    double step = model_of(state) == TASSEL_WHIP ? 3 * FRAME : FRAME;
    for (int quarter = 0; quarter < 4; quarter++) {
        if (quarter == 0 || quarter == 3)
            assert_ok(tassel_world_add_force(quarter ? late.world : early.world, (tassel_vec3){50, 0, 0}));
        trial_frame(&early, step / 4);
        trial_frame(&late, step / 4);
    }
    assert_below(trial_compare(&early, &late, 0.1), 0.001 * MM);
    assert_above(trial_swing(&early), 1 * MM);
    trial_end(&early);
    trial_end(&late);
}

static void a_groups_force_reaches_no_other(void **state) {
    sketch rig = sketch_chain(model_of(state), DOWN);
    sketch_group(&rig, model_of(state), HEAD, DOWN);
    trial run = trial_start(rig, NULL);
    for (int frame = 0; frame < 20; frame++) {
        assert_ok(tassel_instance_add_force(run.world, run.instance, 1, push));
        assert_ok(tassel_instance_add_force_at(run.world, run.instance, 1, 5, (tassel_point){-0.3, 1.2, 0}, 0));
        trial_frame(&run, FRAME);
    }
    assert_above(trial_swing(&run), 20 * MM);
    assert_near(trial_tip_offset(&run).x, 0, 0.001 * MM);
    trial_end(&run);
}

static double leaning_from(tassel_solver model, float acceleration, double metres, float radius) {
    trial run = hanging(model);
    run.root.position.z = 5000;
    for (int frame = 0; frame < 240; frame++) {
        assert_ok(tassel_world_add_force_at(run.world, acceleration, (tassel_point){-metres, 1.2, 5000}, radius));
        trial_frame(&run, FRAME);
    }
    double lean = trial_tip_offset(&run).x;
    trial_end(&run);
    return lean;
}

/* From far off, the push is the same on the whole chain. */
static void a_radial_push_fades_linearly(void **state) {
    tassel_solver model = model_of(state);
    double half = leaning_from(model, 4, 50, 100);
    assert_above(half, 10 * MM);
    assert_near(leaning_from(model, 8, 75, 100), half, 0.02 * half);
    assert_near(leaning_from(model, 4, -50, 100), -half, 0.02 * half);
    assert_near(leaning_from(model, 4, 101, 100), 0, 0.001 * MM);
    assert_near(leaning_from(model, 4, 1.05, 0), 0, 0.001 * MM);
    assert_above(leaning_from(model, 4, 0.5, 0), 5 * MM);
    assert_below(fabs(leaning_from(model, 4, 0, 1)), 0.5);
}

static double gap_between_gusts(tassel_solver model, uint32_t seed, double downwind, int fps) {
    trial a = hanging(model), b = trial_prepare(a.sketch, NULL, NULL);
    b.root.position.x = downwind;
    trial_frame(&b, 0);
    blow(&a, push, 1, 1);
    blow(&b, push, 1, seed);
    double gap = 0, least = INFINITY, most = 0;
    for (int half_second = 0; half_second < 40; half_second++) {
        trial_play(&a, 0.5);
        for (int frame = 0; frame < fps / 2; frame++)
            trial_frame(&b, 1.0 / fps);
        gap = worst_of(gap, figure_gap(trial_figure(&a), trial_figure(&b)));
        least = fmin(least, trial_tip_offset(&a).x);
        most = fmax(most, trial_tip_offset(&a).x);
    }
    assert_above(most, 1.5 * least);
    trial_end(&a);
    trial_end(&b);
    return gap;
}

static void gusts_follow_their_seed_and_roll_downwind(void **state) {
    assert_true(gap_between_gusts(model_of(state), 1, 0, 60) == 0);
    assert_above(gap_between_gusts(model_of(state), 2, 0, 60), 10 * MM);
    assert_above(gap_between_gusts(model_of(state), 1, 4, 60), 10 * MM);
}

static void gusts_are_alike_at_any_frame_rate(void **state) {
    assert_below(gap_between_gusts(model_of(state), 1, 0, 30), 2 * MM);
    assert_below(gap_between_gusts(model_of(state), 1, 0, 144), 2 * MM);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_spring_leans_by_its_formula),
        FOR_ALL_MODELS(world_instance_and_group_forces_and_wind_agree),
        FOR_ALL_MODELS(forces_act_alike_at_any_frame_rate),
        FOR_ALL_MODELS(a_force_waits_for_the_next_step),
        FOR_ALL_MODELS(a_groups_force_reaches_no_other),
        FOR_ALL_MODELS(a_radial_push_fades_linearly),
        FOR_ALL_MODELS(gusts_follow_their_seed_and_roll_downwind),
        FOR_ALL_MODELS(gusts_are_alike_at_any_frame_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
