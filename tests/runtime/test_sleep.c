/* Sleep and culling: what costs nothing, and what ends that. */
#include "reference_math.h"
#include "trial.h"

static tassel_instance_state state_of(const trial *run) {
    return tassel_instance_get_state(run->world, run->instance);
}

static trial asleep(tassel_solver model) {
    trial run = trial_start(sketch_colliding_chain(model), sway_head);
    trial_play(&run, 0.5);
    run.motion = NULL;
    trial_play(&run, 10);
    assert_int_equal(state_of(&run), TASSEL_INSTANCE_ASLEEP);
    assert_true(run.stats.asleep == 1 && run.stats.awake == 0 && run.stats.joint_steps == 0);
    return run;
}

static void move_root(trial *run) {
    run->root.position.x += 0.01;
}
static void turn_root(trial *run) {
    run->root.rotation = turn_about(X_AXIS, 20);
}
static void move_head(trial *run) {
    run->pose[HEAD].translation.z += 0.01f;
}
static void push_world(trial *run) {
    tassel_world_add_force(run->world, (tassel_vec3){9, 0, 0});
}
static void push_group(trial *run) {
    tassel_instance_add_force(run->world, run->instance, 0, (tassel_vec3){9, 0, 0});
}
static void push_from_a_point(trial *run) {
    tassel_world_add_force_at(run->world, 20, (tassel_point){-0.4, 1.2, 0}, 1);
}

static void start_wind(trial *run) {
    tassel_wind wind = tassel_default_wind();
    wind.acceleration.z = 5;
    tassel_world_set_wind(run->world, &wind);
}

static void edit_parameter(trial *run) {
    static const char *const names[] = {"gravityDir", "sway", "constantAcceleration"};
    tassel_solver model = run->sketch.groups[0].solver;
    if (model == TASSEL_SPRING)
        assert_ok(trial_set(run, 0, "gravityPower", 1));
    assert_ok(tassel_instance_set_param(run->world, run->instance, 0, names[model], (const float[]){5, 0, 0},
                                        model == TASSEL_WHIP ? 1 : 3, NULL));
}

static void assert_wakes(tassel_solver model, motion_fn *change) {
    trial run = asleep(model);
    run.motion = change;
    assert_above(trial_widest_swing(&run, 0.5), 2 * MM);
    assert_int_equal(state_of(&run), TASSEL_INSTANCE_AWAKE);
    trial_end(&run);
}

static void any_change_wakes_it(void **state) {
    motion_fn *const changes[] = {move_root,  turn_root,         move_head,  push_world,
                                  push_group, push_from_a_point, start_wind, edit_parameter};
    for (int32_t i = 0; i < COUNT(changes); i++)
        assert_wakes(model_of(state), changes[i]);
}

static void a_collider_wakes_it(void **state) {
    enum { CREATED, MOVED, GROUND, WAYS };
    for (int way = 0; way < WAYS; way++) {
        trial run = asleep(model_of(state));
        tassel_collider_def def = tassel_default_collider_def(TASSEL_SPHERE);
        def.radius = 0.1f;
        tassel_collider ball;
        tassel_point touching = {0.05, 1.1, 0};
        assert_ok(tassel_collider_create(run.world, &def, way == CREATED ? touching : (tassel_point){3, 1.1, 0}, &ball,
                                         NULL));
        trial_play(&run, 3);
        if (way == MOVED)
            assert_ok(tassel_collider_teleport(run.world, ball, touching, REF_NO_ROTATION));
        if (way == GROUND) {
            assert_ok(tassel_world_set_ground(run.world, 1.05, 1));
            trial_frame(&run, FRAME);
            assert_int_equal(state_of(&run), TASSEL_INSTANCE_AWAKE);
        } else {
            trial_play(&run, 5);
            assert_above(trial_swing(&run), 30 * MM);
            assert_ok(tassel_collider_destroy(run.world, ball));
            trial_play(&run, 5);
            assert_below(trial_swing(&run), 1 * MM);
        }
        trial_end(&run);
    }
}

static void sleep_does_not_show(void **state) {
    tassel_world_def def = tassel_default_world_def();
    def.sleep = false;
    sketch rig = sketch_chain(model_of(state), SLANTED);
    rig.groups[0].verlet.damping.scale = 0.1f;
    trial sleeper = trial_start(rig, sway_head), watcher = trial_prepare(rig, sway_head, &def);
    trial_frame(&watcher, 0);
    for (int spell = 0; spell < 4; spell++) {
        sleeper.motion = watcher.motion = spell % 2 ? NULL : sway_head;
        assert_below(trial_compare(&sleeper, &watcher, spell % 2 ? 10 : 1), 0.5 * MM);
        assert_int_equal(state_of(&sleeper), spell % 2 ? TASSEL_INSTANCE_ASLEEP : TASSEL_INSTANCE_AWAKE);
        assert_int_equal(state_of(&watcher), TASSEL_INSTANCE_AWAKE);
    }
    trial_end(&sleeper);
    trial_end(&watcher);
}

static void a_sleeper_still_shows_its_other_bones_and_its_weight(void **state) {
    sketch rig = sketch_chain(model_of(state), BACKWARD);
    rig.groups[0].spring.gravity_power = 1;
    rig.groups[0].verlet.damping.scale = 0.1f;
    int32_t hand = sketch_bone(&rig, HEAD, X_AXIS);
    trial run = trial_start(rig, NULL);
    trial_play(&run, 10);
    assert_int_equal(state_of(&run), TASSEL_INSTANCE_ASLEEP);
    run.pose[hand].rotation = turn_about(Z_AXIS, 40);
    assert_above(trial_widest_swing(&run, FRAME), 20 * MM);
    assert_memory_equal(&trial_pose(&run)[hand], &run.pose[hand], sizeof *run.pose);
    trial_play(&run, 3);
    assert_ok(tassel_instance_set_weight(run.world, run.instance, 0));
    assert_below(trial_widest_swing(&run, FRAME), 0.001 * MM);
    trial_end(&run);
}

static void sway_and_gusts_keep_it_awake(void **state) {
    (void)state;
    sketch rig = sketch_chain(TASSEL_WHIP, DOWN);
    rig.groups[0].whip.sway = 0.5f;
    rig.groups[0].whip.sway_speed = 0.1f;
    trial swaying = trial_start(rig, NULL), blown = trial_start(sketch_chain(TASSEL_SPRING, DOWN), NULL);
    tassel_wind wind = {.acceleration = {1, 0, 0}, .gust_strength = 0.5f, .gust_frequency = 0.05f};
    assert_ok(tassel_world_set_wind(blown.world, &wind));
    for (int frame = 0; frame < 3600; frame++) {
        trial_compare(&swaying, &blown, FRAME);
        assert_int_equal(swaying.stats.awake + blown.stats.awake, 2);
    }
    trial_end(&swaying);
    trial_end(&blown);
}

static void a_culled_instance_fades_to_its_animation(void **state) {
    sketch rig = sketch_chain(model_of(state), BACKWARD);
    rig.groups[0].spring.gravity_power = 1;
    trial run = trial_start(rig, NULL);
    trial_play(&run, 10);
    double sag = trial_swing(&run);
    tassel_culling view = {.viewer = {0, 0, 10.1}, .max_distance = 10, .fade_seconds = 1};
    assert_ok(tassel_world_set_culling(run.world, &view));
    trial_play(&run, 0.5);
    assert_near(trial_swing(&run) / sag, 0.5, 0.15);
    trial_play(&run, 0.6);
    run.motion = sway_head;
    trial_play(&run, 0.2);
    assert_true(run.stats.culled == 1 && run.stats.awake == 0 && run.stats.joint_steps == 0);
    assert_memory_equal(trial_pose(&run), run.pose, (TIP + 1) * sizeof *run.pose);
    run.motion = NULL;
    view.viewer.z = 5;
    assert_ok(tassel_world_set_culling(run.world, &view));
    assert_below(trial_largest_jump(&run, 10), 0.1 * sag);
    assert_near(trial_swing(&run), sag, 1 * MM);
    trial_end(&run);
}

static void only_the_nearest_are_simulated(void **state) {
    (void)state;
    enum { ROW = 101, NEAREST = 11 };
    trial run = trial_start(sketch_chain(TASSEL_SPRING, DOWN), NULL);
    assert_ok(tassel_instance_destroy(run.world, run.instance));
    tassel_instance row[ROW];
    for (int i = 0; i < ROW; i++) {
        int place = i * 37 % ROW;
        assert_ok(tassel_instance_create(run.world, run.rig, &row[place], NULL));
        assert_ok(tassel_instance_teleport_to(run.world, row[place], (tassel_point){place, 0, 0}, REF_NO_ROTATION));
    }
    for (int middle = 10; middle < ROW - 10; middle += 23) {
        tassel_culling view = tassel_default_culling();
        view.viewer.x = middle;
        view.max_count = NEAREST;
        assert_ok(tassel_world_set_culling(run.world, &view));
        for (int frame = 0; frame < 30; frame++)
            assert_ok(tassel_world_update(run.world, FRAME, &run.stats));
        assert_int_equal(run.stats.culled, ROW - NEAREST);
        assert_int_equal(run.stats.awake + run.stats.asleep, NEAREST);
        for (int place = 0; place < ROW; place++)
            assert_int_equal(tassel_instance_get_state(run.world, row[place]) == TASSEL_INSTANCE_CULLED,
                             place < middle - NEAREST / 2 || place > middle + NEAREST / 2);
    }
    trial_end(&run);
}

static void a_tie_does_not_let_more_in(void **state) {
    (void)state;
    trial run = trial_start(sketch_chain(TASSEL_SPRING, DOWN), NULL);
    for (int i = 0; i < 20; i++)
        assert_ok(tassel_instance_create(run.world, run.rig, &(tassel_instance){0}, NULL));
    assert_ok(tassel_world_set_culling(run.world, &(tassel_culling){.max_count = 5}));
    trial_play(&run, 1);
    assert_int_equal(run.stats.culled, 16);
    trial_end(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOR_ALL_MODELS(any_change_wakes_it),
        FOR_COLLIDING_MODELS(a_collider_wakes_it),
        FOR_ALL_MODELS(sleep_does_not_show),
        FOR_ALL_MODELS(a_sleeper_still_shows_its_other_bones_and_its_weight),
        cmocka_unit_test(sway_and_gusts_keep_it_awake),
        FOR_ALL_MODELS(a_culled_instance_fades_to_its_animation),
        cmocka_unit_test(only_the_nearest_are_simulated),
        cmocka_unit_test(a_tie_does_not_let_more_in),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
