/* Faults that other systems have shipped, to do with time and with where the character is. */
#include "reference_math.h"
#include "trial.h"

/* Each list of frames lasts a sixth of a second when played `repeats` times. */
static void frame_rate(void **state) {
    static const struct {
        double frames[6];
        int count, repeats;
    } rates[] = {
        {{1.0 / 30}, 1, 5},
        {{1.0 / 90}, 1, 15},
        {{1.0 / 144}, 1, 24},
        {{0.004, 0.031, 0.011, 0.002, 0.025, 1.0 / 12 - 0.073}, 6, 2},
    };
    for (int32_t rate = 0; rate < COUNT(rates); rate++) {
        sketch rig = sketch_chain(model_of(state), DOWN);
        trial steady = trial_start(rig, sway_head), other = trial_start(rig, sway_head);
        for (int sixth = 0; sixth < 24; sixth++) {
            trial_play(&steady, 1.0 / 6);
            for (int frame = 0; frame < rates[rate].count * rates[rate].repeats; frame++)
                trial_frame(&other, rates[rate].frames[frame % rates[rate].count]);
            assert_below(figure_gap(trial_figure(&steady), trial_figure(&other)), 2 * MM);
        }
        trial_end(&steady);
        trial_end(&other);
    }
}

/* After whole seconds the head is back where it was, so the chain should do as if the head had waited there. */
static void long_frame(void **state) {
    sketch rig = sketch_chain(model_of(state), DOWN);
    for (int seconds = 2; seconds <= 60; seconds += 58) {
        trial run = trial_start(rig, sway_head), waiting = trial_start(rig, sway_head);
        trial_compare(&run, &waiting, 3);
        trial_frame(&run, seconds);
        assert_in_range(run.stats.steps, 1, 120);
        waiting.motion = NULL;
        trial_play(&waiting, seconds - run.stats.time_dropped);
        waiting.motion = sway_head;
        assert_below(trial_compare(&run, &waiting, 2), 1 * MM);
        trial_end(&run);
        trial_end(&waiting);
    }
}

static void paused_clock(void **state) {
    sketch rig = sketch_chain(model_of(state), SLANTED);
    trial paused = trial_start(rig, wander), twin = trial_start(rig, wander);
    for (int frame = 0; frame < 90; frame++) {
        trial_frame(&paused, 0.013);
        trial_frame(&twin, 0.013);
        for (int wait = 0; frame % 20 == 7 && wait < 100; wait++) {
            trial_frame(&paused, 0);
            assert_int_equal(paused.stats.steps, 0);
        }
        assert_true(trial_same_bits(&paused, &twin));
    }
    trial_end(&paused);
    trial_end(&twin);
}

static void teleport(void **state) {
    enum { ROOT_JUMPS, HEAD_JUMPS, BY_CALL, WAYS };
    for (int way = 0; way < WAYS; way++) {
        sketch rig = sketch_chain(model_of(state), SLANTED);
        rig.groups[0].spring.gravity_power = 0.5f;
        trial run = trial_start(rig, NULL);
        trial_play(&run, 10);
        trial_frame(&run, 0.4 * FRAME);
        figure before = trial_figure(&run);
        if (way == HEAD_JUMPS) {
            run.pose[HEAD].translation.x = 100;
            run.pose[HEAD].rotation = turn_about(Y_AXIS, 180);
        } else {
            run.root.position.x = 100;
            run.root.rotation = turn_about(Y_AXIS, 180);
        }
        if (way == BY_CALL)
            assert_ok(tassel_instance_teleport_to(run.world, run.instance, run.root.position, run.root.rotation));
        for (int frame = 0; frame < 60; frame++) {
            trial_frame(&run, FRAME);
            tassel_transform pose[TIP + 1];
            memcpy(pose, trial_pose(&run), sizeof pose);
            pose[HEAD] = rig.bones[HEAD].rest;
            assert_below(figure_gap(figure_of(&rig, pose), before), 1 * MM);
        }
        trial_end(&run);
    }
}

static void walk_on(trial *run) {
    run->pose[HEAD].translation.z = (float)(1.4 * run->time);
}

/* The clip starts again each second, and the root takes over the ground it covered. */
static void walk_in_a_loop(trial *run) {
    run->pose[HEAD].translation.z = (float)(1.4 * fmod(run->time, 1));
    run->root.position.z = 1.4 * floor(run->time);
}

static void looping_clip(void **state) {
    sketch rig = sketch_chain(model_of(state), DOWN);
    trial looped = trial_start(rig, walk_in_a_loop), straight = trial_start(rig, walk_on);
    for (int frame = 0; frame < 200; frame++) {
        trial_frame(&looped, 0.019);
        trial_frame(&straight, 0.019);
        assert_below(test_distance(trial_tip_offset(&looped), trial_tip_offset(&straight)), 0.5 * MM);
    }
    trial_end(&looped);
    trial_end(&straight);
}

static void sway_and_turn_head(trial *run) {
    sway_head(run);
    run->pose[HEAD].rotation = turn_about(Y_AXIS, 30 * sin(4 * run->time));
}

/* The head moves in the instance's space, so the pose that comes out must not depend on the root's scale. */
static double degrees_changed_by_scale(tassel_solver model, tassel_vec3 scale) {
    sketch rig = sketch_chain(model, SLANTED);
    rig.groups[0].spring.gravity_power = 0.5f;
    trial plain = trial_start(rig, sway_and_turn_head), scaled = trial_prepare(rig, sway_and_turn_head, NULL);
    scaled.root.scale = scale;
    trial_frame(&scaled, 0);
    double worst = 0;
    for (int frame = 0; frame < 240; frame++) {
        trial_compare(&plain, &scaled, FRAME);
        for (int32_t bone = FIRST; bone <= TIP; bone++)
            worst =
                worst_of(worst, test_degrees(trial_pose(&plain)[bone].rotation, trial_pose(&scaled)[bone].rotation));
    }
    trial_end(&plain);
    trial_end(&scaled);
    return worst;
}

static void scale(void **state) {
    static const float scales[] = {0.01f, 2, 100};
    for (int32_t i = 0; i < COUNT(scales); i++)
        assert_below(degrees_changed_by_scale(model_of(state), (tassel_vec3){scales[i], scales[i], scales[i]}), 0.1);
}

static void mirror(void **state) {
    assert_below(degrees_changed_by_scale(model_of(state), (tassel_vec3){-1, 1, 1}), 0.1);
    assert_below(degrees_changed_by_scale(model_of(state), (tassel_vec3){1, 1, -1}), 0.1);
}

static void wander_far_away(trial *run) {
    wander(run);
    run->root.position.x += 100000;
    run->root.position.z -= 100000;
}

static void far_away(void **state) {
    sketch rig = sketch_chain(model_of(state), SLANTED);
    trial home = trial_start(rig, wander), away = trial_start(rig, wander_far_away);
    trial_frame(&home, 0.4 * FRAME);
    trial_frame(&away, 0.4 * FRAME);
    assert_below(trial_compare(&home, &away, 4), 0.1 * MM);
    trial_end(&home);
    trial_end(&away);
}

static void first_frame(void **state) {
    for (int prewarm = 0; prewarm < 2; prewarm++) {
        sketch rig = sketch_chain(model_of(state), DOWN);
        rig.groups[0].center = HEAD;
        rig.def.settings.prewarm = prewarm;
        rig.def.settings.teleport_speed = 0;
        trial run = trial_prepare(rig, NULL, NULL);
        run.root.position = (tassel_point){30, 0, 40};
        run.root.rotation = turn_about(Y_AXIS, 130);
        run.pose[HEAD].translation.x = 0.5f;
        assert_below(trial_widest_swing(&run, 1), 0.1 * MM);
        trial_end(&run);
    }
}

static void walk_the_root(trial *run) {
    run->root.position.z = 1.4 * run->time;
    run->root.rotation = turn_about(Y_AXIS, 20);
}

/* Coming back may be no rougher than setting off from rest was. */
static void culling(void **state) {
    trial run = trial_start(sketch_chain(model_of(state), DOWN), walk_the_root);
    trial twin = trial_start(run.sketch, walk_the_root);
    double usual_jump = trial_largest_jump(&run, 2), usual_swing = trial_widest_swing(&twin, 2);
    tassel_culling view = tassel_default_culling();
    view.viewer.x = 1000;
    view.max_distance = 50;
    assert_ok(tassel_world_set_culling(run.world, &view));
    assert_below(trial_largest_jump(&run, 5), usual_jump);
    assert_int_equal(tassel_instance_get_state(run.world, run.instance), TASSEL_INSTANCE_CULLED);
    view.viewer.x = 0;
    assert_ok(tassel_world_set_culling(run.world, &view));
    for (int frame = 0; frame < 120; frame++) {
        assert_below(trial_largest_jump(&run, FRAME), 1.05 * usual_jump);
        assert_below(trial_swing(&run), 1.05 * usual_swing);
    }
    assert_int_equal(tassel_instance_get_state(run.world, run.instance), TASSEL_INSTANCE_AWAKE);
    trial_play(&run, 8);
    trial_play(&twin, 15);
    assert_below(trial_compare(&run, &twin, 1), 2 * MM);
    trial_end(&run);
    trial_end(&twin);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOR_ALL_MODELS(frame_rate), FOR_ALL_MODELS(long_frame),   FOR_ALL_MODELS(paused_clock),
        FOR_ALL_MODELS(teleport),   FOR_ALL_MODELS(looping_clip), FOR_MODEL(scale, SPRING),
        FOR_ALL_MODELS(mirror),     FOR_ALL_MODELS(far_away),     FOR_ALL_MODELS(first_frame),
        FOR_ALL_MODELS(culling),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
