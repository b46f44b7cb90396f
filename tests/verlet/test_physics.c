/* Each setting against its formula. */
#include "stage.h"

static const tassel_vec3 NO_GRAVITY = {0, 0, 0};

static tassel_vec3 hanging_at(double length, double degrees) {
    return (tassel_vec3){(float)(length * sin(degrees * PI / 180)), (float)(-length * cos(degrees * PI / 180)), 0};
}

/* Gives the tip this speed along X over one step. */
static void flick(stage *s, float speed) {
    tassel_vec3 force = {speed * (float)s->group.verlet.simulation_rate, 0, 0};
    assert_int_equal(tassel_instance_add_force(s->world, s->instance, 0, force), TASSEL_OK);
    stage_step(s);
}

/* The mean time between the tip's passes through x = 0, and the widest swing. */
static double measure_period(stage *s, double seconds, double *widest) {
    double first = 0, last = 0, end = s->time + seconds;
    int passes = 0;
    for (*widest = 0; s->time < end;) {
        double was = s->at[1].position.x, then = s->time;
        stage_step(s);
        double is = s->at[1].position.x;
        *widest = fmax(*widest, fabs(is));
        if (was > 0 && is <= 0) {
            last = then + (s->time - then) * was / (was - is);
            first = passes++ ? first : last;
        }
    }
    assert_true(passes >= 3);
    return (last - first) / (passes - 1);
}

static void a_pendulum_has_its_period_whatever_its_mass(void **state) {
    (void)state;
    EACH_CLOCK(rate, substeps) {
        double h = 1.0 / (rate * substeps), length = fmax(0.3, GRAVITY * h * h / 0.01), widest;
        for (int heavy = 0; heavy < 2; heavy++) {
            stage s;
            stage_chain(&s, 1, hanging_at(length, 5));
            stage_slacken(&s);
            stage_set_clock(&s, rate, substeps);
            s.group.verlet.mass.scale = heavy ? 50 : 0;
            stage_start(&s);
            double period = 2 * PI * sqrt(length / GRAVITY);
            assert_near(measure_period(&s, 5 * period, &widest), period, 0.01 * period);
            assert_true(widest <= s.bones[1].rest.translation.x * 1.001);
            stage_stop(&s);
        }
    }
}

static void a_pendulum_never_gains_energy(void **state) {
    (void)state;
    EACH_CLOCK(rate, substeps) {
        stage s;
        stage_chain(&s, 1, hanging_at(0.5, 80));
        stage_slacken(&s);
        stage_set_clock(&s, rate, substeps);
        stage_start(&s);
        for (double released = s.at[1].position.y; s.time < 30;) {
            stage_step(&s);
            assert_true(s.at[1].position.y <= released + 1e-5);
        }
        stage_stop(&s);
    }
}

static void a_level_bone_sags_by_its_weight(void **state) {
    (void)state;
    static const struct {
        float length, mass, spring; /* m, kg, N/m */
    } cases[] = {{1, 0.01f, 1}, {0.1f, 0.01f, 1}, {0.3f, 0.2f, 500}};
    EACH_CLOCK(rate, substeps) {
        for (int i = 0; i < 3; i++) {
            stage s;
            stage_chain(&s, 1, (tassel_vec3){cases[i].length, 0, 0});
            stage_set_clock(&s, rate, substeps);
            s.group.verlet.mass.scale = cases[i].mass;
            s.group.verlet.elasticity.scale = cases[i].spring;
            s.group.verlet.damping.scale = 0.1f;
            stage_start(&s);
            stage_run(&s, 6);
            double sag = cases[i].length * sin(atan(cases[i].mass * GRAVITY / (cases[i].spring * cases[i].length)));
            assert_near(-s.at[1].position.y, sag, 0.01 * sag);
            stage_stop(&s);
        }
    }
}

static void a_spring_rings_at_its_frequency(void **state) {
    (void)state;
    EACH_CLOCK(rate, substeps) {
        double frequency = fmin(0.1 * rate * substeps, 0.5 * rate), widest; /* radians a second */
        stage s;
        stage_chain(&s, 1, (tassel_vec3){0, -1, 0});
        stage_slacken(&s);
        stage_set_clock(&s, rate, substeps);
        s.group.verlet.constant_acceleration = NO_GRAVITY;
        s.group.verlet.mass.scale = 0.02f;
        s.group.verlet.elasticity.scale = (float)(0.02 * frequency * frequency);
        stage_start(&s);
        flick(&s, (float)(0.02 * frequency));
        double period = 2 * PI / frequency;
        assert_near(measure_period(&s, 8 * period, &widest), period, 0.01 * period);
        stage_stop(&s);
    }
}

/* The textbook equations of a double pendulum with equal arms. `y` is two angles and their rates. */
static void double_pendulum(double y[4], double lower_share, double length, double seconds) {
    enum { STEPS = 2000 };
    for (int i = 0; i < STEPS; i++) {
        double c = cos(y[0] - y[1]), s = sin(y[0] - y[1]), h = seconds / STEPS;
        double upper = -lower_share * y[3] * y[3] * s - GRAVITY / length * sin(y[0]);
        double lower = y[2] * y[2] * s - GRAVITY / length * sin(y[1]);
        y[2] += h * (upper - lower_share * c * lower) / (1 - lower_share * c * c);
        y[3] += h * (lower - c * upper) / (1 - lower_share * c * c);
        y[0] += h * y[2];
        y[1] += h * y[3];
    }
}

static void two_nodes_share_by_inverse_mass(void **state) {
    (void)state;
    static const float lower_masses[] = {0.1f, 1, 4};
    for (int i = 0; i < 3; i++) {
        tassel_curve_key keys[] = {{.weight = 0.5f, .value = 1}, {.weight = 1, .value = lower_masses[i]}};
        stage s;
        stage_chain(&s, 1, hanging_at(0.5, 12));
        stage_add_bone(&s, 1, hanging_at(0.5, -8));
        stage_slacken(&s);
        stage_set_clock(&s, 480, 16);
        s.group.verlet.mass = (tassel_curve){0.05f, keys, 2};
        stage_start(&s);
        double y[4] = {12 * PI / 180, -8 * PI / 180, 0, 0};
        for (int tenth = 0; tenth < 10; tenth++) {
            stage_run(&s, 0.1);
            double_pendulum(y, lower_masses[i] / (1 + lower_masses[i]), 0.5, 0.1);
            assert_near(s.at[1].position.x, 0.5 * sin(y[0]), 0.002);
            assert_near(s.at[2].position.x, 0.5 * (sin(y[0]) + sin(y[1])), 0.002);
        }
        stage_stop(&s);
    }
}

/* A node on a bone so long that it moves as if free. */
static void start_adrift(stage *s, int rate, int substeps, float damping, float max_speed) {
    stage_chain(s, 1, (tassel_vec3){0, -100, 0});
    stage_slacken(s);
    stage_set_clock(s, rate, substeps);
    s->group.verlet.constant_acceleration = NO_GRAVITY;
    s->group.verlet.damping.scale = damping;
    s->group.verlet.max_speed = max_speed;
    stage_start(s);
}

static void damping_takes_its_share_each_sixtieth(void **state) {
    (void)state;
    EACH_CLOCK(rate, substeps) {
        stage s;
        start_adrift(&s, rate, substeps, 0.05f, 0);
        flick(&s, 2);
        stage_step(&s);
        double early = s.moved;
        stage_run(&s, 0.5);
        assert_near(s.moved / early, pow(0.95, 30), 0.01 * pow(0.95, 30));
        stage_stop(&s);
    }
}

static void max_speed_caps_a_node(void **state) {
    (void)state;
    EACH_CLOCK(rate, substeps) {
        for (int cap = 0; cap <= 3; cap += 3) {
            stage s;
            start_adrift(&s, rate, substeps, 0, (float)cap);
            flick(&s, 20);
            stage_step(&s);
            assert_near(s.moved * rate, cap ? cap : 20, 0.02);
            stage_stop(&s);
        }
    }
}

static void shake(stage *s) {
    s->root.position.x = 0.2 * (1 - cos(4 * PI * s->time));
    s->root.rotation = turn_about((tassel_vec3){0, 0.6f, 0.8f}, 50 * sin(2 * PI * s->time));
    stage_step(s);
}

static void stiffness_bounds_the_way_from_rest(void **state) {
    (void)state;
    static const float settings[] = {0.7f, 0.95f, 1};
    EACH_CLOCK(rate, substeps) {
        for (int k = 0; k < 3; k++) {
            stage s;
            stage_chain(&s, 5, (tassel_vec3){0.1f, 0, 0});
            stage_slacken(&s);
            stage_set_clock(&s, rate, substeps);
            s.group.verlet.stiffness.scale = settings[k];
            stage_start(&s);
            double nearest_to_bound = -1;
            while (s.time < 2) {
                shake(&s);
                tassel_root rest[STAGE_BONES];
                stage_place_rest(&s, rest);
                for (int i = 1; i <= 5; i++)
                    nearest_to_bound = fmax(nearest_to_bound, point_distance(s.at[i].position, rest[i].position) -
                                                                  2 * 0.1 * i * (1 - settings[k]));
            }
            assert_near(nearest_to_bound, 0, 2e-4);
            stage_stop(&s);
        }
    }
}

static void an_angle_limit_holds_and_settles(void **state) {
    (void)state;
    EACH_CLOCK(rate, substeps) {
        stage s;
        stage_chain(&s, 6, (tassel_vec3){0.1f, 0, 0});
        stage_set_clock(&s, rate, substeps);
        s.group.verlet.elasticity.scale = 0;
        s.group.verlet.damping.scale = 0.1f;
        s.group.verlet.angle.scale = 12;
        stage_start(&s);
        double widest = 0;
        while (s.time < 2) {
            shake(&s);
            tassel_point above = point_turn(s.root.rotation, (tassel_point){1, 0, 0});
            for (int i = 1; i <= 6; i++) {
                widest = fmax(widest, degrees_between(above, stage_bone(&s, s.at, i)));
                above = stage_bone(&s, s.at, i);
            }
        }
        assert_near(widest, 12, 0.01);
        stage_run(&s, 8);
        assert_near(s.moved, 0, 1e-5);
        stage_stop(&s);
    }
}

static void a_curled_chain_with_a_limit_settles(void **state) {
    (void)state;
    EACH_CLOCK(rate, substeps) {
        stage s;
        stage_chain(&s, 8, (tassel_vec3){0.05f, 0, 0});
        for (int i = 1; i < s.count; i++)
            s.bones[i].rest.rotation = turn_about((tassel_vec3){0.28f, 0.96f, 0}, 38);
        stage_set_clock(&s, rate, substeps);
        s.group.verlet.angle.scale = 5;
        stage_start(&s);
        stage_run(&s, 20);
        assert_near(s.moved, 0, 1e-5);
        stage_stop(&s);
    }
}

static void lengths_hold_for_32_nodes_under_5_g(void **state) {
    (void)state;
    EACH_CLOCK(rate, substeps) {
        stage s;
        stage_chain(&s, 32, (tassel_vec3){0.03f, 0, 0});
        stage_add_bone(&s, 8, (tassel_vec3){0, 0, 0.03f}); /* children of a branch move by translation */
        stage_set_clock(&s, rate, substeps);
        s.group.verlet.elasticity.scale = 0;
        s.group.verlet.damping.scale = 0.1f;
        s.group.verlet.constant_acceleration.y *= 5;
        stage_start(&s);
        while (s.time < 4) {
            if (s.time < 1)
                shake(&s);
            else
                stage_step(&s);
            for (int i = 1; i < s.count; i++)
                assert_near(point_distance(s.at[i].position, s.at[s.bones[i].parent].position), 0.03, 0.0003);
        }
        assert_true(s.at[32].position.y < -31 * 0.03);
        stage_stop(&s);
    }
}

enum { TRACE_FRAMES = 60 };

static void trace_tip(tassel_vec3 bone, int rate, int substeps, tassel_point *tips) {
    stage s;
    stage_chain(&s, 5, bone);
    stage_set_clock(&s, rate, substeps);
    stage_start(&s);
    for (int frame = 0; frame < TRACE_FRAMES; frame++) {
        s.root.position.x = 0.1 * (1 - cos(2 * PI * (frame + 1) / 60));
        stage_frame(&s, 1.0 / 60);
        tips[frame] = s.at[5].position;
    }
    stage_stop(&s);
}

static void each_doubling_of_substeps_cuts_the_error(void **state) {
    (void)state;
    static const tassel_vec3 bones[] = {{0, -0.1f, 0}, {0.1f, 0, 0}};
    for (int k = 0; k < 2; k++) {
        tassel_point finest[TRACE_FRAMES], tips[TRACE_FRAMES];
        trace_tip(bones[k], 480, 16, finest);
        double coarser = INFINITY;
        for (int substeps = 1; substeps <= 16; substeps *= 2) {
            trace_tip(bones[k], 60, substeps, tips);
            double error = 0;
            for (int frame = 0; frame < TRACE_FRAMES; frame++)
                error = fmax(error, point_distance(tips[frame], finest[frame]));
            assert_true(error <= 0.7 * coarser);
            coarser = error;
        }
    }
}

/* With no stiffness to couple them, a row of separate level bones each sags by its own curve value. */
static void curves_are_read_by_reach(void **state) {
    (void)state;
    static const tassel_curve_key line[] = {{.weight = 0.5f, .value = 1}, {.weight = 1, .value = 3}};
    static const tassel_curve_key ease[] = {{0, 1, 0, 0, true}, {1, 3, 0, 0, true}};
    for (int hermite = 0; hermite < 2; hermite++) {
        stage s;
        stage_chain(&s, 0, NO_GRAVITY);
        for (int i = 1; i <= 4; i++)
            stage_add_bone(&s, 0, (tassel_vec3){0.5f * (float)i, 0, 0});
        s.group.verlet.elasticity = (tassel_curve){2, hermite ? ease : line, 2};
        s.group.verlet.damping.scale = 0.1f;
        stage_start(&s);
        stage_run(&s, 6);
        for (int i = 1; i <= 4; i++) {
            double w = i / 4.0, spring = 2 * (hermite ? 1 + 2 * w * w * (3 - 2 * w) : fmax(1, 4 * w - 1));
            double sag = 0.5 * i * sin(atan(0.01 * GRAVITY / (spring * 0.5 * i)));
            assert_near(-s.at[i].position.y, sag, 0.01 * sag);
        }
        stage_stop(&s);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pendulum_has_its_period_whatever_its_mass),
        cmocka_unit_test(a_pendulum_never_gains_energy),
        cmocka_unit_test(a_level_bone_sags_by_its_weight),
        cmocka_unit_test(a_spring_rings_at_its_frequency),
        cmocka_unit_test(two_nodes_share_by_inverse_mass),
        cmocka_unit_test(damping_takes_its_share_each_sixtieth),
        cmocka_unit_test(max_speed_caps_a_node),
        cmocka_unit_test(stiffness_bounds_the_way_from_rest),
        cmocka_unit_test(an_angle_limit_holds_and_settles),
        cmocka_unit_test(a_curled_chain_with_a_limit_settles),
        cmocka_unit_test(lengths_hold_for_32_nodes_under_5_g),
        cmocka_unit_test(each_doubling_of_substeps_cuts_the_error),
        cmocka_unit_test(curves_are_read_by_reach),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
