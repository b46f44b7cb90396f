/* Contact: every shape, along bones, at speed, by layer and from the host. */
#include "stage.h"

#define MILLIMETRE 1e-3

static tassel_collider_def capsule(tassel_vec3 from, tassel_vec3 to, float radius, bool inside) {
    tassel_collider_def def = tassel_default_collider_def(TASSEL_CAPSULE);
    def.offset = from;
    def.tail = to;
    def.radius = radius;
    def.inside = inside;
    return def;
}

static tassel_collider_def box(tassel_vec3 center, tassel_vec3 half_extents, double degrees) {
    tassel_collider_def def = tassel_default_collider_def(TASSEL_BOX);
    def.offset = center;
    def.half_extents = half_extents;
    def.rotation = turn_about((tassel_vec3){0, 0, 1}, degrees);
    return def;
}

static tassel_collider_def floor_at(float height) {
    tassel_collider_def def = tassel_default_collider_def(TASSEL_PLANE);
    def.offset.y = height;
    return def;
}

/* A limp, level chain that is about to fall. */
static void limp_chain(stage *s) {
    stage_chain(s, 8, (tassel_vec3){0.1f, 0, 0});
    stage_collide(s, 0.02f);
    s->group.verlet.elasticity.scale = 0;
    s->group.verlet.damping.scale = 0.08f;
}

static void a_chain_comes_to_rest_on_every_shape(void **state) {
    (void)state;
    const tassel_collider_def shapes[] = {
        sphere_at((tassel_vec3){0.25f, -0.25f, 0}, 0.15f),
        capsule((tassel_vec3){0.25f, -0.1f, -1}, (tassel_vec3){0.25f, -0.1f, 1}, 0.015f, false),
        capsule((tassel_vec3){0.25f, -0.25f, 0}, (tassel_vec3){0.25f, -0.25f, 0}, 0.15f, false),
        capsule((tassel_vec3){0, 0, 0}, (tassel_vec3){0.6f, 0, 0}, 0.3f, true),
        box((tassel_vec3){0.3f, -0.4f, 0}, (tassel_vec3){0.6f, 0.2f, 0.2f}, -10),
        floor_at(-0.35f),
    };
    EACH_CLOCK(rate, substeps) {
        for (size_t k = 0; k < sizeof shapes / sizeof *shapes; k++) {
            stage s;
            limp_chain(&s);
            stage_set_clock(&s, rate, substeps);
            s.colliders[s.collider_count++] = shapes[k];
            stage_start(&s);
            while (s.time < 12) {
                stage_frame(&s, 0.1);
                assert_true(stage_depth(&s, &shapes[k], &s.root) < MILLIMETRE);
            }
            stage_step(&s);
            assert_near(s.moved, 0, 0.01 * MILLIMETRE);
            assert_true(stage_depth(&s, &shapes[k], &s.root) > -0.03); /* it is lying there */
            stage_stop(&s);
        }
    }
}

static tassel_collider add_to_world(stage *s, const tassel_collider_def *def, tassel_point position) {
    tassel_collider id;
    assert_int_equal(tassel_collider_create(s->world, def, position, &id, NULL), TASSEL_OK);
    return id;
}

/* Throws a collider along X through a hanging chain, and gives the furthest that a node went. */
static double throw_at_chain(int rate, int substeps, const tassel_collider_def *def, tassel_point from, double speed) {
    stage s;
    stage_chain(&s, 5, (tassel_vec3){0, -0.1f, 0});
    stage_collide(&s, 0.002f);
    stage_set_clock(&s, rate, substeps);
    stage_start(&s);
    tassel_collider thrown = add_to_world(&s, def, from);
    double furthest = 0;
    for (double end = 0.3 - from.x / speed; s.time < end;) {
        from.x += speed / rate;
        assert_int_equal(tassel_collider_move(s.world, thrown, from, s.root.rotation), TASSEL_OK);
        stage_step(&s);
        for (int i = 1; i <= 5; i++)
            furthest = fmax(furthest, fabs(s.at[i].position.x));
    }
    stage_stop(&s);
    return furthest;
}

static void a_small_ball_cannot_slip_between_nodes(void **state) {
    (void)state;
    tassel_collider_def ball = sphere_at((tassel_vec3){0, 0, 0}, 0.015f);
    EACH_CLOCK(rate, substeps) {
        for (int k = 0; k < 10; k++)
            assert_true(throw_at_chain(rate, substeps, &ball, (tassel_point){-0.1, -0.2 - 0.01 * k, 0}, 0.5) > 0.03);
    }
}

static void fast_colliders_are_swept(void **state) {
    (void)state;
    const tassel_collider_def shapes[] = {
        sphere_at((tassel_vec3){0, 0, 0}, 0.025f),
        capsule((tassel_vec3){0, 0, -0.02f}, (tassel_vec3){0, 0, 0.02f}, 0.005f, false),
        box((tassel_vec3){0, 0, 0}, (tassel_vec3){0.005f, 0.02f, 0.025f}, 20),
    };
    EACH_CLOCK(rate, substeps) {
        for (int k = 0; k < 30; k++) {
            tassel_point from = {-2.1 - 0.0713 * k, -0.12 - 0.0117 * k, 0};
            assert_true(throw_at_chain(rate, substeps, &shapes[k % 3], from, 20) > 0.01);
            from.z = 0.05; /* a near miss */
            assert_near(throw_at_chain(rate, substeps, &shapes[k % 3], from, 20), 0, 1e-6);
        }
    }
}

static void interpolated_output_stays_clear(void **state) {
    (void)state;
    static const double frame_rates[] = {24, 60, 144};
    for (int k = 0; k < 3; k++) {
        stage s;
        stage_chain(&s, 6, (tassel_vec3){0, -0.1f, 0});
        stage_collide(&s, 0.02f);
        s.world_def.interpolate = true;
        stage_start(&s);
        tassel_collider_def ball = sphere_at((tassel_vec3){0, 0, 0}, 0.1f);
        tassel_root place = {{-0.3, -0.35, 0.01}, {0, 0, 0, 1}, {1, 1, 1}};
        tassel_collider id = add_to_world(&s, &ball, place.position);
        double deepest = -1;
        while (s.time < 4) {
            place.position.x = -0.3 * cos(2 * PI * s.time);
            assert_int_equal(tassel_collider_move(s.world, id, place.position, place.rotation), TASSEL_OK);
            stage_frame(&s, 1 / frame_rates[k]);
            deepest = fmax(deepest, stage_depth(&s, &ball, &place));
        }
        assert_near(deepest, 0, MILLIMETRE);
        stage_stop(&s);
    }
}

static void a_node_at_a_centre_is_set_down_outside(void **state) {
    (void)state;
    stage s;
    stage_chain(&s, 5, (tassel_vec3){0, -0.125f, 0});
    stage_collide(&s, 0.01f);
    s.colliders[s.collider_count++] = sphere_at((tassel_vec3){0, -0.375f, 0}, 0.06f);
    stage_start(&s);
    stage_run(&s, 0.1);
    while (s.time < 2) {
        stage_step(&s);
        assert_true(stage_depth(&s, &s.colliders[0], &s.root) < MILLIMETRE);
        assert_true(s.moved * 60 < 3); /* m/s; its depth over one substep would be 17 */
    }
    stage_stop(&s);
}

static void a_root_inside_a_collider_is_no_trouble(void **state) {
    (void)state;
    stage s;
    limp_chain(&s);
    s.colliders[s.collider_count++] = sphere_at((tassel_vec3){-0.04f, -0.05f, 0}, 0.1f);
    stage_start(&s);
    stage_run(&s, 10);
    assert_near(s.moved, 0, 0.01 * MILLIMETRE);
    for (int i = 1; i < s.count; i++)
        assert_true(collider_distance(&s.colliders[0], &s.root, s.at[i].position) > 0.02 - MILLIMETRE);
    assert_true(s.at[8].position.y < -0.65);
    stage_stop(&s);
}

static void contact_needs_a_radius_and_a_shared_layer(void **state) {
    (void)state;
    static const struct {
        float radius;
        uint32_t layers;
        double tip_height;
    } cases[] = {{0.02f, 6, -0.33}, {0, 6, -0.8}, {0.02f, 0, -0.8}, {0.02f, 3, -0.8}};
    for (int k = 0; k < 4; k++) {
        stage s;
        limp_chain(&s);
        s.group.verlet.collision.scale = cases[k].radius;
        s.group.collision_layers = cases[k].layers;
        stage_start(&s);
        assert_int_equal(tassel_world_set_ground(s.world, -0.35, 4), TASSEL_OK);
        stage_run(&s, 8);
        assert_near(s.at[8].position.y, cases[k].tip_height, 3 * MILLIMETRE);
        stage_stop(&s);
    }
}

/* A host whose scene is one ball, of which it reports the tangent plane when it is in range. */
static int32_t host_ball(void *context, const tassel_contact_query *query, tassel_contact_plane *planes) {
    const tassel_collider_def *ball = context;
    tassel_point center = point_of(ball->offset), away = point_add(query->position, center, -1);
    double distance = point_distance(query->position, center);
    assert_int_equal(query->layers, 1);
    assert_near(query->radius, 0.02, 1e-6);
    planes[0] = (tassel_contact_plane){point_add(center, away, ball->radius / distance),
                                       {(float)away.x, (float)away.y, (float)away.z}};
    return distance - ball->radius <= query->range;
}

static void the_hosts_planes_hold_nodes(void **state) {
    (void)state;
    tassel_collider_def ball = sphere_at((tassel_vec3){0.2f, -0.5f, 0}, 0.35f);
    for (int planar = 0; planar < 2; planar++) {
        stage s;
        limp_chain(&s);
        s.group.planar = planar;
        s.world_def.contacts = host_ball;
        s.world_def.context = &ball;
        s.world_def.interpolate = true;
        stage_start(&s);
        double nearest = 1;
        while (s.time < 10) {
            s.root.position.y = s.time < 2 ? 0.05 * sin(4 * PI * s.time) : 0;
            stage_frame(&s, 1.0 / 90);
            nearest = 1;
            tassel_root origin = tassel_identity_root();
            for (int i = 1; i < s.count; i++)
                nearest = fmin(nearest, collider_distance(&ball, &origin, s.at[i].position));
            assert_true(nearest > 0.02 - MILLIMETRE);
        }
        assert_near(nearest, 0.02, MILLIMETRE);
        assert_near(s.moved, 0, 0.01 * MILLIMETRE);
        stage_stop(&s);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chain_comes_to_rest_on_every_shape),
        cmocka_unit_test(a_small_ball_cannot_slip_between_nodes),
        cmocka_unit_test(fast_colliders_are_swept),
        cmocka_unit_test(interpolated_output_stays_clear),
        cmocka_unit_test(a_node_at_a_centre_is_set_down_outside),
        cmocka_unit_test(a_root_inside_a_collider_is_no_trouble),
        cmocka_unit_test(contact_needs_a_radius_and_a_shared_layer),
        cmocka_unit_test(the_hosts_planes_hold_nodes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
