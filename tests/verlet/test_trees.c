/* What comes out for each kind of node, and the calls that steer a tree. */
#include "stage.h"

#include <string.h>

static const tassel_vec3 X_AXIS = {1, 0, 0}, Y_AXIS = {0, 1, 0}, Z_AXIS = {0, 0, 1};

static void sway(stage *s, double seconds) {
    for (double end = s->time + seconds; s->time < end;) {
        s->root.position = (tassel_point){0.2 * sin(2 * PI * s->time), 0, 0.1 * sin(3 * PI * s->time)};
        stage_step(s);
    }
}

static void assert_rest_rotation(const stage *s, int bone) {
    assert_quat_near(s->pose[bone].rotation, s->bones[bone].rest.rotation, 1e-3);
}

static void each_kind_of_node_moves_its_own_way(void **state) {
    (void)state;
    stage s;
    stage_chain(&s, 2, (tassel_vec3){0.1f, 0, 0});
    int left = stage_add_bone(&s, 2, (tassel_vec3){0.1f, 0, 0.05f}),
        right = stage_add_bone(&s, 2, (tassel_vec3){0.1f, 0, -0.05f});
    int32_t prop = stage_add_bone(&s, 1, (tassel_vec3){0, 0.1f, 0});
    int on_prop = stage_add_bone(&s, prop, (tassel_vec3){0, 0.1f, 0});
    for (int i = 1; i < s.count; i++)
        s.bones[i].rest.rotation = turn_about(X_AXIS, 20 * i);
    s.group.ignored = &prop;
    s.group.ignored_count = 1;
    stage_start(&s);
    sway(&s, 1.3);

    for (int i = 0; i < s.count; i++) {
        double slid = test_distance(s.pose[i].translation, s.bones[i].rest.translation);
        assert_true(i == 1 || i == left || i == right ? slid > 0.005 : slid == 0);
        if (i != 1)
            assert_rest_rotation(&s, i);
    }
    assert_true(on_prop > prop && test_degrees(s.pose[1].rotation, s.bones[1].rest.rotation) > 5);
    /* With no twist, the node turns by no more than its bone does. */
    tassel_point at_rest = point_turn(s.bones[1].rest.rotation, point_of(s.bones[2].rest.translation));
    assert_near(test_degrees(s.pose[1].rotation, s.bones[1].rest.rotation),
                degrees_between(at_rest, stage_bone(&s, s.at, 2)), 0.01);
    stage_stop(&s);
}

static void an_aimed_root_turns_instead_of_sliding_its_child(void **state) {
    (void)state;
    stage plain, aimed;
    stage_chain(&plain, 3, (tassel_vec3){0.1f, 0, 0});
    plain.bones[0].rest.rotation = turn_about(Y_AXIS, 70);
    aimed = plain;
    aimed.group.aim_root = true;
    stage_start(&plain);
    stage_start(&aimed);
    sway(&plain, 1.3);
    sway(&aimed, 1.3);
    for (int i = 1; i <= 3; i++)
        assert_near(point_distance(plain.at[i].position, aimed.at[i].position), 0, 1e-5);
    assert_vec3_near(aimed.pose[1].translation, aimed.bones[1].rest.translation, 0);
    assert_rest_rotation(&plain, 0);
    stage_stop(&plain);
    stage_stop(&aimed);
}

/* The same points in space, built from turned, scaled and mirrored bones, must move alike. */
static void bone_axes_and_scales_are_only_a_description(void **state) {
    (void)state;
    static const float scales[] = {0.01f, -2, 1, 30, -1};
    stage odd, plain;
    stage_chain(&odd, 0, X_AXIS);
    stage_chain(&plain, 0, X_AXIS);
    float scale = 1;
    for (int i = 0; i < 5; i++) {
        odd.bones[i].rest.rotation = turn_about(i % 2 ? Y_AXIS : Z_AXIS, 50 + 30 * i);
        odd.bones[i].rest.scale = (tassel_vec3){scales[i], scales[i], scales[i]};
        scale *= scales[i];
        stage_add_bone(&odd, i, (tassel_vec3){0.1f / scale, 0.03f / scale, 0});
    }
    stage_add_bone(&odd, 2, (tassel_vec3){0, 0, 5});
    tassel_root rest[STAGE_BONES];
    stage_place_rest(&odd, rest);
    for (int i = 1; i < odd.count; i++) {
        tassel_point bone = stage_bone(&odd, rest, i);
        stage_add_bone(&plain, odd.bones[i].parent, (tassel_vec3){(float)bone.x, (float)bone.y, (float)bone.z});
    }
    odd.group.aim_root = true;
    stage_start(&odd);
    stage_start(&plain);
    sway(&odd, 1);
    sway(&plain, 1);
    for (int i = 1; i < odd.count; i++)
        assert_near(point_distance(odd.at[i].position, plain.at[i].position), 0, 1e-4);
    stage_stop(&odd);
    stage_stop(&plain);
}

static void a_mirrored_bone_keeps_its_children_in_place(void **state) {
    (void)state;
    stage mirrored, plain;
    stage_chain(&plain, 3, (tassel_vec3){0.1f, 0, 0});
    stage_chain(&mirrored, 3, (tassel_vec3){-0.1f, 0, 0});
    mirrored.bones[1].rest.translation.x = 0.1f;
    mirrored.bones[1].rest.scale.x = -1;
    stage_start(&plain);
    stage_start(&mirrored);
    stage_run(&plain, 0.5);
    stage_run(&mirrored, 0.5);
    assert_quat_near(mirrored.pose[1].rotation, plain.pose[1].rotation, 0.01);
    assert_near(tassel_degrees_2d(mirrored.pose[2].rotation), -tassel_degrees_2d(plain.pose[2].rotation), 0.01);
    assert_true(fabsf(tassel_degrees_2d(plain.pose[2].rotation)) > 1);
    stage_stop(&mirrored);
    stage_stop(&plain);
}

static void a_rig_with_other_lengths_takes_over_without_a_kick(void **state) {
    (void)state;
    stage s, shorter;
    stage_chain(&s, 4, (tassel_vec3){0, -0.2f, 0});
    stage_chain(&shorter, 4, (tassel_vec3){0, -0.1f, 0});
    s.group.name = shorter.group.name = "tail";
    stage_start(&s);
    stage_start(&shorter);
    assert_int_equal(tassel_instance_reregister(s.world, s.instance, shorter.rig, NULL), TASSEL_OK);
    while (s.time < 0.5) {
        stage_step(&s);
        assert_near(s.at[4].position.y, -0.4, 1e-4);
    }
    stage_stop(&s);
    stage_stop(&shorter);
}

static void clips_on_nodes_are_ignored(void **state) {
    (void)state;
    stage plain, keyed;
    stage_chain(&plain, 3, (tassel_vec3){0.1f, 0, 0});
    keyed = plain;
    stage_start(&plain);
    stage_start(&keyed);
    tassel_transform key = tassel_transform_2d((tassel_vec2){0.3f, 0.2f}, 70);
    assert_int_equal(tassel_instance_set_bones(keyed.world, keyed.instance, (int32_t[]){2}, &key, 1), TASSEL_OK);
    sway(&plain, 0.5);
    sway(&keyed, 0.5);
    assert_memory_equal(plain.pose, keyed.pose, 4 * sizeof key);

    /* ... until the host asks for that pose to be the rest pose. */
    assert_int_equal(tassel_instance_reregister(keyed.world, keyed.instance, NULL, NULL), TASSEL_OK);
    assert_int_equal(tassel_instance_reset(keyed.world, keyed.instance, 0), TASSEL_OK);
    stage_frame(&keyed, 0);
    assert_vec3_near(keyed.pose[2].translation, key.translation, 1e-5);
    assert_quat_near(keyed.pose[2].rotation, key.rotation, 0.01);
    stage_stop(&plain);
    stage_stop(&keyed);
}

static void a_flipped_chain_hangs_without_spinning(void **state) {
    (void)state;
    stage s;
    stage_chain(&s, 5, (tassel_vec3){0, 0.1f, 0});
    stage_slacken(&s);
    s.group.verlet.damping.scale = 0.05f;
    stage_start(&s);
    double fastest = 0;
    while (s.time < 15) {
        tassel_root was[STAGE_BONES];
        memcpy(was, s.at, sizeof was);
        s.root.position = (tassel_point){0.001 * sin(2 * PI * s.time), 0, 0.001 * cos(2 * PI * s.time)};
        stage_step(&s);
        for (int i = 1; i <= 5 && s.time > 10; i++)
            fastest = fmax(fastest, 60 * test_degrees(was[i].rotation, s.at[i].rotation));
    }
    assert_near(s.at[5].position.y, -0.5, 0.001);
    assert_near(fastest, 0, 20); /* degrees a second; the shortest arc alone gives 720 */

    /* Pulled upright again along another side, it is left with no twist. */
    assert_int_equal(
        tassel_instance_set_param(s.world, s.instance, 0, "constantAcceleration", (float[]){0, 5, 3}, 3, NULL),
        TASSEL_OK);
    stage_run(&s, 10);
    for (int i = 1; i <= 5; i++)
        assert_quat_near(s.at[i].rotation, turn_about(X_AXIS, atan2(3, 5) * 180 / PI), 0.5);
    stage_stop(&s);
}

static void a_bone_of_no_length_passes_motion_on(void **state) {
    (void)state;
    for (int empty = 1; empty <= 5; empty++) {
        stage s;
        stage_chain(&s, 5, (tassel_vec3){0, -0.1f, 0});
        s.bones[empty].rest.translation.y = 0;
        s.group.verlet.angle.scale = 40;
        stage_collide(&s, 0.01f);
        s.colliders[s.collider_count++] = sphere_at((tassel_vec3){0, -0.25f, 0.03f}, 0.05f);
        stage_start(&s);
        double widest = 0;
        while (s.time < 2) {
            sway(&s, 0.01);
            widest = fmax(widest, fabs(s.at[5].position.x - s.root.position.x));
            assert_near(point_distance(s.at[empty].position, s.at[empty - 1].position), 0, 1e-6);
        }
        assert_true(widest > 0.05);
        stage_stop(&s);
    }
}

static void a_teleport_keeps_shape_and_speed(void **state) {
    (void)state;
    stage stays, jumps;
    stage_chain(&stays, 4, (tassel_vec3){0.1f, 0, 0});
    jumps = stays;
    stage_start(&stays);
    stage_start(&jumps);
    stage_run(&stays, 0.1);
    stage_run(&jumps, 0.1);
    jumps.root.position = (tassel_point){0.3, 0.1, 0}; /* too short for the guard */
    jumps.root.rotation = turn_about(Y_AXIS, 130);
    assert_int_equal(tassel_instance_teleport_to(jumps.world, jumps.instance, jumps.root.position, jumps.root.rotation),
                     TASSEL_OK);
    stage_run(&stays, 0.3);
    stage_run(&jumps, 0.3);
    for (int i = 1; i <= 4; i++)
        assert_quat_near(jumps.pose[i].rotation, stays.pose[i].rotation, 0.01);
    stage_stop(&stays);
    stage_stop(&jumps);
}

static void a_radial_push_fades_to_its_radius(void **state) {
    (void)state;
    for (int planar = 0; planar < 2; planar++) {
        stage s;
        stage_chain(&s, 0, X_AXIS);
        for (int i = 1; i <= 4; i++)
            stage_add_bone(&s, 0, (tassel_vec3){0.5f * (float)i, -100, 0});
        stage_slacken(&s);
        stage_set_clock(&s, 60, 1);
        s.group.planar = planar;
        s.bones[0].rest.translation.z = planar ? 7 : 0;
        s.group.verlet.constant_acceleration.y = 0;
        stage_start(&s);
        assert_int_equal(
            planar ? tassel_instance_add_force_at_2d(s.world, s.instance, 0, 360, 0, -100, 1.6f)
                   : tassel_instance_add_force_at(s.world, s.instance, 0, 360, (tassel_point){0, -100, 0}, 1.6f),
            TASSEL_OK);
        stage_step(&s);
        for (int i = 1; i <= 4; i++)
            assert_near(s.at[i].position.x - 0.5 * i, 0.1 * fmax(1 - 0.5 * i / 1.6, 0), 1e-4);
        stage_stop(&s);
    }
}

static void warming_settles_or_says_it_did_not(void **state) {
    (void)state;
    stage s;
    stage_chain(&s, 1, X_AXIS);
    s.settings.prewarm = true;
    s.group.verlet.damping.scale = 0.05f;
    stage_start(&s);
    double sag = sin(atan(0.01 * GRAVITY));
    assert_near(-s.at[1].position.y, sag, 0.01 * sag);

    bool settled = true;
    assert_int_equal(tassel_instance_reset(s.world, s.instance, TASSEL_ALL_GROUPS), TASSEL_OK);
    stage_frame(&s, 0);
    assert_near(s.at[1].position.y, 0, 1e-6);
    assert_int_equal(tassel_instance_warm(s.world, s.instance, 0, 0.6f, 0.001f, &settled), TASSEL_OK);
    assert_false(settled);
    assert_int_equal(tassel_instance_warm(s.world, s.instance, 0, 20, 0.001f, &settled), TASSEL_OK);
    assert_true(settled);
    stage_step(&s);
    assert_near(-s.at[1].position.y, sag, 0.01 * sag);
    stage_stop(&s);
}

static void an_edit_of_shared_settings_reaches_every_tree(void **state) {
    (void)state;
    stage s;
    stage_chain(&s, 1, X_AXIS);
    s.group.shared_settings = "reeds";
    s.world_def.sleep = true;
    stage_start(&s);
    tassel_instance other;
    assert_int_equal(tassel_instance_create(s.world, s.rig, &other, NULL), TASSEL_OK);
    tassel_verlet_params params = tassel_default_verlet_params();
    params.damping.scale = 0.1f;
    for (int edit = 1; edit <= 3; edit++) {
        params.elasticity.scale = (float)edit;
        params.simulation_rate = 45 * edit;
        params.substeps = 5 - edit;
        assert_int_equal(tassel_world_share_settings(s.world, "reeds", &params, NULL), TASSEL_OK);
        stage_run(&s, 6);
        double sag = sin(atan(0.01 * GRAVITY / edit));
        assert_near(-s.at[1].position.y, sag, 0.01 * sag);
        assert_near(-tassel_instance_get_pose(s.world, other)[1].translation.y, sag, 0.01 * sag);
    }
    stage_stop(&s);
}

static void mistakes_are_named(void **state) {
    (void)state;
    stage s;
    stage_chain(&s, 1, X_AXIS);
    stage_start(&s);
    tassel_error error;
    assert_int_equal(tassel_instance_set_param(s.world, s.instance, 0, "substeps", (float[]){17}, 1, &error),
                     TASSEL_ERROR_INVALID);
    assert_contains(error.message, "substeps is 17");
    assert_contains(error.message, "1 to 16");
    tassel_group_info info;
    assert_int_not_equal(tassel_rig_group(s.rig, 3, &info, &error), TASSEL_OK);
    assert_contains(error.message, "3");
    stage_stop(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_node_moves_its_own_way),
        cmocka_unit_test(an_aimed_root_turns_instead_of_sliding_its_child),
        cmocka_unit_test(bone_axes_and_scales_are_only_a_description),
        cmocka_unit_test(a_mirrored_bone_keeps_its_children_in_place),
        cmocka_unit_test(a_rig_with_other_lengths_takes_over_without_a_kick),
        cmocka_unit_test(clips_on_nodes_are_ignored),
        cmocka_unit_test(a_flipped_chain_hangs_without_spinning),
        cmocka_unit_test(a_bone_of_no_length_passes_motion_on),
        cmocka_unit_test(a_teleport_keeps_shape_and_speed),
        cmocka_unit_test(a_radial_push_fades_to_its_radius),
        cmocka_unit_test(warming_settles_or_says_it_did_not),
        cmocka_unit_test(an_edit_of_shared_settings_reaches_every_tree),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
