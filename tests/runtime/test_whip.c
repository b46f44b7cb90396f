/* The `whip` model against its equations, written out in doubles, and against what a player should see. */
#include "reference_math.h"
#include "trial.h"

#define TICK (1.0 / 20)

enum { JOINTS = 5 };
enum { VERTICAL, FORWARD, LATERAL, TURN, CHANNELS };

/* The model faces +Z, so +X is its left. Each drive is a sum over the channels. */
static const struct way {
    tassel_vec3 along, pitch_toward, side_toward;
    double pitch[CHANNELS], side[CHANNELS], droop;
} ways[] = {
    {{0, 0, -1}, {0, 1, 0}, {-1, 0, 0}, {1, 1, 0, 0}, {0, 0, 1, 1}, -1},  /* back */
    {{0, 0, 1}, {0, 1, 0}, {-1, 0, 0}, {1, -1, 0, 0}, {0, 0, 1, -1}, -1}, /* forward */
    {{0, -1, 0}, {0, 0, -1}, {-1, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 1}, 0},  /* down */
    {{0, 1, 0}, {0, 0, -1}, {-1, 0, 0}, {-1, 1, 0, 0}, {0, 0, 1, 1}, 1},  /* up */
    {{1, 0, 0}, {0, 1, 0}, {0, 0, -1}, {1, 0, -1, 0}, {0, 1, 0, 1}, -1},  /* left */
    {{-1, 0, 0}, {0, 1, 0}, {0, 0, -1}, {1, 0, 1, 0}, {0, 1, 0, -1}, -1}, /* right */
};

static sketch chain_along(const struct way *way) {
    sketch rig = sketch_chain(TASSEL_WHIP, ref_scale(way->along, 0.1f));
    rig.groups[0].bearer = TASSEL_NO_BONE;
    rig.def.settings.prewarm = false;
    return rig;
}

/* ---- The equations ---- */

typedef struct bearer {
    tassel_point at;
    double yaw, lean; /* degrees: to the left, and forward */
} bearer;

typedef struct transcription {
    double angle[JOINTS][2], velocity[JOINTS][2]; /* pitch, then side */
    tassel_point v;
} transcription;

/* Hard enough to reach the clamps on drives and on angles, and turning through 180 degrees. */
static bearer bearer_at(double t) {
    return (bearer){{1.5 * sin(1.7 * t), 1.2 * fabs(sin(2.6 * t)), 4 * t + 2 * sin(2.1 * t)},
                    250 * sin(0.9 * t),
                    35 * sin(1.3 * t)};
}

static void follow_bearer(trial *run) {
    bearer now = bearer_at(run->time);
    run->root.position = now.at;
    run->root.rotation = ref_multiply(turn_about(Y_AXIS, now.yaw), turn_about(X_AXIS, now.lean));
}

static double clamp(double x, double low, double high) {
    return fmax(low, fmin(high, x));
}

static void find_drives(transcription *s, const tassel_whip_params *p, const struct way *way, int tick,
                        double drive[2]) {
    bearer now = bearer_at(tick * TICK), before = bearer_at((tick - 1) * TICK);
    tassel_point v = {now.at.x - before.at.x, now.at.y - before.at.y, now.at.z - before.at.z};
    tassel_point a = {v.x - s->v.x, v.y - s->v.y, v.z - s->v.z};
    s->v = v;
    double sine = sin(now.yaw * PI / 180), cosine = cos(now.yaw * PI / 180), snap = 40.0 * p->snap;
    double channels[CHANNELS] = {
        p->response_vertical * (-30 * v.y - snap * a.y),
        p->response_forward * (3 * (v.x * sine + v.z * cosine) + snap * (a.x * sine + a.z * cosine)),
        p->response_lateral * (5 * (v.x * cosine - v.z * sine) + snap * (a.x * cosine - a.z * sine)),
        p->response_turn * 0.6 * remainder(before.yaw - now.yaw, 360),
    };
    double pitch = 0, side = 0;
    for (int c = 0; c < CHANNELS; c++) {
        pitch += way->pitch[c] * channels[c];
        side += way->side[c] * channels[c];
    }
    drive[0] = clamp(pitch, -25, 25);
    drive[1] = clamp(side, -25, 25);
}

static void run_tick(transcription *s, const tassel_group_def *group, const struct way *way, int tick) {
    const tassel_whip_params *p = &group->whip;
    double drive[2];
    find_drives(s, p, way, tick, drive);
    double rest[2] = {way->droop * p->gravity * p->droop_angle * cos(bearer_at(tick * TICK).lean * PI / 180), 0};
    const transcription before = *s;
    for (int j = 0; j < JOINTS; j++) {
        double phase = 1.7 * group->anchor_index + 1.1 * group->chain_index + 0.8 * j;
        double sway[2] = {sin(0.07 * p->sway_speed * tick + phase), sin(0.05 * p->sway_speed * tick + phase + 1.3)};
        for (int k = 0; k < 2; k++) {
            double target =
                rest[k] + (j ? clamp(p->follow, 0, 1) * (before.angle[j - 1][k] - rest[k]) : 0) + p->sway * sway[k];
            double velocity = s->velocity[j][k] * clamp(p->damping, 0, 0.99) +
                              0.3 * fmax(0.02, p->stiffness) * (target - s->angle[j][k]) + drive[k] * (1 + 0.35 * j);
            double angle = s->angle[j][k] + velocity;
            s->angle[j][k] = clamp(angle, -p->max_angle, p->max_angle);
            s->velocity[j][k] = angle != s->angle[j][k] && velocity * angle > 0 ? 0 : velocity;
        }
    }
}

static double degrees_from_the_equations(sketch rig, const struct way *way) {
    tassel_world_def def = tassel_default_world_def();
    def.interpolate = false;
    trial run = trial_prepare(rig, follow_bearer, &def);
    trial_frame(&run, 0);
    transcription expected = {0};
    double worst = 0;
    for (int tick = 1; tick <= 200; tick++) {
        trial_frame(&run, TICK);
        run_tick(&expected, &rig.groups[0], way, tick);
        for (int j = 0; j < JOINTS; j++) {
            tassel_quat pitch = turn_about(ref_cross(way->along, way->pitch_toward), expected.angle[j][0]);
            tassel_quat side = turn_about(ref_cross(way->along, way->side_toward), expected.angle[j][1]);
            worst = worst_of(worst, test_degrees(trial_pose(&run)[FIRST + j].rotation, ref_multiply(side, pitch)));
        }
    }
    trial_end(&run);
    return worst;
}

static void follows_the_equations_in_six_directions(void **state) {
    (void)state;
    for (const struct way *way = ways; way < ways + COUNT(ways); way++) {
        sketch rig = chain_along(way);
        assert_below(degrees_from_the_equations(rig, way), 0.01);
        rig.groups[0].whip = (tassel_whip_params){0.7f, 0.7f, 0.8f, 45, 5, 0.35f, 30, 1.6f, 1.8f, 1.5f, -0.7f, 0.4f, 2};
        rig.groups[0].anchor_index = 1;
        rig.groups[0].chain_index = 2;
        assert_below(degrees_from_the_equations(rig, way), 0.01);
    }
}

static void clamps_stiffness_and_damping(void **state) {
    (void)state;
    sketch rig = chain_along(&ways[0]);
    rig.groups[0].whip.stiffness = 0;
    assert_below(degrees_from_the_equations(rig, &ways[0]), 0.01);
    rig.groups[0].whip.damping = 1;
    assert_below(degrees_from_the_equations(rig, &ways[0]), 0.01);
}

/* ---- One move for each channel ---- */

static void rise(trial *run) {
    run->root.position.y = 0.5 * run->time;
}
static void sprint(trial *run) {
    run->root.position.z = 5.6 * run->time;
}
static void strafe_left(trial *run) {
    run->root.position.x = 3 * run->time;
}
static void spin_right(trial *run) {
    run->root.rotation = turn_about(Y_AXIS, -30 * run->time);
}
static void jump(trial *run) {
    run->root.position.y = fmax(0, run->time * (5 - 9.81 * run->time));
}

static motion_fn *const moves[CHANNELS] = {rise, sprint, strafe_left, spin_right};
static const char *const responses[CHANNELS] = {"response_vertical", "response_forward", "response_lateral",
                                                "response_turn"};

static trial start_move(const struct way *way, motion_fn *move) {
    sketch rig = chain_along(way);
    rig.groups[0].whip.gravity = 0;
    return trial_start(rig, move);
}

static void assert_only_channel(const struct way *way, motion_fn *move, int channel) {
    trial all = start_move(way, move), alone = start_move(way, move), muted = start_move(way, move);
    for (int other = 0; other < CHANNELS; other++)
        assert_ok(trial_set(other == channel ? &muted : &alone, 0, responses[other], 0));
    assert_below(trial_compare(&all, &alone, 1), 0.01 * MM);
    assert_below(trial_widest_swing(&muted, 1), 0.01 * MM);
    if (way->pitch[channel] != 0 || way->side[channel] != 0)
        assert_above(trial_swing(&all), 10 * MM);
    trial_end(&all);
    trial_end(&alone);
    trial_end(&muted);
}

static void each_move_drives_one_channel_and_zero_mutes_it(void **state) {
    (void)state;
    for (const struct way *way = ways; way < ways + COUNT(ways); way++) {
        for (int channel = 0; channel < CHANNELS; channel++)
            assert_only_channel(way, moves[channel], channel);
        assert_only_channel(way, jump, VERTICAL);
    }
}

static double lead_of_tip(const struct way *way, int channel, float response, tassel_vec3 travel) {
    trial run = start_move(way, moves[channel]);
    assert_ok(trial_set(&run, 0, responses[channel], response));
    trial_play(&run, 3);
    double lead = ref_dot(trial_tip_offset(&run), travel);
    trial_end(&run);
    return lead;
}

static void the_tip_trails_and_minus_one_flips_it(void **state) {
    (void)state;
    int crossings = 0;
    for (const struct way *way = ways; way < ways + COUNT(ways); way++) {
        const tassel_vec3 travel[CHANNELS] = {Y_AXIS, Z_AXIS, X_AXIS, ref_cross(way->along, Y_AXIS)};
        for (int channel = 0; channel < CHANNELS; channel++) {
            if (ref_length(ref_cross(travel[channel], way->along)) < 0.5f)
                continue;
            double lead = lead_of_tip(way, channel, 1, travel[channel]);
            assert_below(lead, -20 * MM);
            assert_near(lead_of_tip(way, channel, -1, travel[channel]), -lead, 0.01 * MM);
            crossings++;
        }
    }
    assert_int_equal(crossings, 16);
}

static void level_chains_droop_by_their_share(void **state) {
    (void)state;
    trial run = trial_start(sketch_chain(TASSEL_WHIP, BACKWARD), NULL);
    trial_play(&run, 5);
    assert_near(test_degrees(trial_pose(&run)[FIRST].rotation, turn_about(X_AXIS, -0.3 * 40)), 0, 0.1);
    trial_end(&run);
}

static void wind_is_the_drag_of_moving_the_other_way(void **state) {
    (void)state;
    trial moving = start_move(&ways[2], strafe_left), blown = start_move(&ways[2], NULL);
    tassel_wind wind = tassel_default_wind();
    wind.acceleration.x = -3;
    assert_ok(tassel_world_set_wind(blown.world, &wind));
    trial_compare(&moving, &blown, 10);
    assert_below(trial_compare(&moving, &blown, 1), 0.5 * MM);
    trial_end(&moving);
    trial_end(&blown);
}

/* The jump falls in each of the three frames of a tick. */
static void a_jump_of_over_four_metres_resets_without_a_snap(void **state) {
    (void)state;
    for (int frames = 0; frames < 3; frames++) {
        trial run = start_move(&ways[2], NULL);
        assert_ok(tassel_instance_add_force(run.world, run.instance, 0, (tassel_vec3){40, 0, 0}));
        trial_play(&run, 0.2 + frames * FRAME);
        assert_above(trial_swing(&run), 20 * MM);
        run.root.position.z = 4.1;
        trial_play(&run, TICK);
        assert_below(trial_widest_swing(&run, 1), 0.1 * MM);
        run.root.position.z += 3.9;
        assert_above(trial_widest_swing(&run, 1), 100 * MM);
        trial_end(&run);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(follows_the_equations_in_six_directions),
        cmocka_unit_test(clamps_stiffness_and_damping),
        cmocka_unit_test(each_move_drives_one_channel_and_zero_mutes_it),
        cmocka_unit_test(the_tip_trails_and_minus_one_flips_it),
        cmocka_unit_test(level_chains_droop_by_their_share),
        cmocka_unit_test(wind_is_the_drag_of_moving_the_other_way),
        cmocka_unit_test(a_jump_of_over_four_metres_resets_without_a_snap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
