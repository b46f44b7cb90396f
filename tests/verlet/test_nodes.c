/* The nodes that a host reads, against the pose and against a pendulum's energy. */
#include "stage.h"

static double speed_of(const tassel_verlet_node *node) {
    return point_distance(point_of(node->velocity), (tassel_point){0, 0, 0});
}

static void nodes_stand_where_the_pose_puts_them(void **state) {
    (void)state;
    stage s;
    stage_chain(&s, 3, (tassel_vec3){0.1f, 0, 0});
    stage_add_bone(&s, 0, (tassel_vec3){0, 0, 0.2f});
    s.world_def.interpolate = true;
    stage_start(&s);
    s.root = (tassel_root){{100000, 2, -3}, turn_about((tassel_vec3){0, 1, 0}, 70), {2, 2, 2}};
    for (int frame = 0; frame < 20; frame++) {
        stage_frame(&s, 0.013);
        tassel_verlet_node nodes[4];
        assert_int_equal(tassel_instance_get_nodes(s.world, s.instance, 0, nodes, 4), 4);
        for (int i = 0; i < 4; i++) {
            assert_int_equal(nodes[i].bone, i + 1);
            assert_near(point_distance(nodes[i].position, s.at[i + 1].position), 0, 1e-6);
        }
    }
    stage_stop(&s);
}

static void a_pendulum_turns_its_fall_into_speed(void **state) {
    (void)state;
    stage s;
    stage_chain(&s, 1, (tassel_vec3){0.5f, 0, 0});
    stage_slacken(&s);
    stage_set_clock(&s, 480, 16);
    stage_start(&s);
    for (stage_run(&s, 0.1); s.at[1].position.x > 0; stage_step(&s)) {
        tassel_verlet_node bob;
        tassel_instance_get_nodes(s.world, s.instance, TASSEL_ALL_GROUPS, &bob, 1);
        assert_near(speed_of(&bob), sqrt(2 * GRAVITY * -bob.position.y), 0.01);
        assert_true(bob.velocity.x < 0);
    }
    stage_stop(&s);
}

static void velocity_is_the_worlds_and_not_the_roots(void **state) {
    (void)state;
    stage s;
    stage_chain(&s, 1, (tassel_vec3){0, -0.1f, 0});
    stage_start(&s);
    while (s.time < 20) {
        s.root.position.z += 3.0 / 60;
        stage_step(&s);
    }
    tassel_verlet_node node;
    tassel_instance_get_nodes(s.world, s.instance, 0, &node, 1);
    assert_near(point_distance(point_of(node.velocity), (tassel_point){0, 0, 3}), 0, 0.1);
    stage_stop(&s);
}

static void a_small_buffer_is_filled_and_told_the_total(void **state) {
    (void)state;
    stage s;
    stage_chain(&s, 3, (tassel_vec3){0.1f, 0, 0});
    stage_start(&s);
    tassel_verlet_node nodes[2] = {{.bone = -7}, {.bone = -7}};
    assert_int_equal(tassel_instance_get_nodes(s.world, s.instance, 0, NULL, 0), 3);
    assert_int_equal(tassel_instance_get_nodes(s.world, s.instance, 1, nodes, 2), 0);
    assert_int_equal(tassel_instance_get_nodes(s.world, (tassel_instance){0, 0}, 0, nodes, 2), 0);
    assert_int_equal(tassel_instance_get_nodes(s.world, s.instance, 0, nodes, 1), 3);
    assert_int_equal(nodes[0].bone, 1);
    assert_int_equal(nodes[1].bone, -7);
    stage_stop(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nodes_stand_where_the_pose_puts_them),
        cmocka_unit_test(a_pendulum_turns_its_fall_into_speed),
        cmocka_unit_test(velocity_is_the_worlds_and_not_the_roots),
        cmocka_unit_test(a_small_buffer_is_filled_and_told_the_total),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
