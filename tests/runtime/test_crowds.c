/* The paths that only a crowd or a long skeleton takes give what the plain ones do. */
#include "crowd_math.h"
#include "trial.h"

enum { CLONES = 40, LONG_SKELETON = 301 };

static tassel_world *world_on(tassel_isa isa) {
    tassel_world_def def = tassel_default_world_def();
    def.isa = isa;
    return tassel_world_create(&def, NULL);
}

static void play_clone(tassel_world *world, tassel_instance clone, int32_t index, int32_t frame) {
    tassel_root root = tassel_identity_root();
    root.position.x = 0.3 * sin(0.2 * frame + index);
    root.rotation = turn_about(Z_AXIS, 40 * sin(0.13 * frame * (1 + index % 3)));
    tassel_instance_set_root(world, clone, &root);
    if (frame % 7 == index % 7)
        tassel_instance_add_force_at(world, clone, TASSEL_ALL_GROUPS, 30, (tassel_point){0, 1.2, 0.1}, 2);
}

/* A scalar world has one lane in a batch, and so never trades any. Clones arrive while the others are in full swing. */
static void clones_that_trade_lanes_do_not_notice(void **state) {
    (void)state;
    sketch body = sketch_colliding_chain(TASSEL_SPRING);
    sketch_collider(&body, TASSEL_SPHERE, (tassel_vec3){0.05f, -0.3f, 0}, 0.1f)->bone = HEAD;
    sketch_group(&body, TASSEL_SPRING, HEAD, SLANTED)->center = HEAD;
    for (int i = 0; i < 2; i++) {
        tassel_group_def *group = sketch_group(&body, TASSEL_VERLET, HEAD, i ? BACKWARD : DOWN);
        group->collision_layers = 1;
        group->verlet.collision.scale = 0.01f;
    }
    body.def.settings.prewarm = false;
    tassel_rig *rig = tassel_rig_create(sketch_def(&body), NULL);
    assert_non_null(rig);
    tassel_world *worlds[] = {world_on(TASSEL_ISA_SCALAR), world_on(TASSEL_ISA_BEST)};
    tassel_instance clones[2][CLONES] = {0};
    for (int32_t frame = 0; frame < CLONES + 10; frame++) {
        for (int side = 0; side < 2; side++) {
            if (frame < CLONES)
                assert_ok(tassel_instance_create(worlds[side], rig, &clones[side][frame], NULL));
            if (frame == 20)
                assert_ok(tassel_instance_destroy(worlds[side], clones[side][3]));
            for (int32_t i = 0; i < CLONES; i++)
                play_clone(worlds[side], clones[side][i], i, frame);
        }
        tassel_update_stats stats[2];
        for (int side = 0; side < 2; side++)
            assert_ok(tassel_world_update(worlds[side], 0.013, &stats[side]));
        assert_int_equal(stats[0].joint_steps, stats[1].joint_steps);
    }
    for (int32_t i = 0; i < CLONES; i++)
        if (i != 3)
            assert_memory_equal(tassel_instance_get_pose(worlds[0], clones[0][i]),
                                tassel_instance_get_pose(worlds[1], clones[1][i]),
                                (size_t)body.def.bone_count * sizeof(tassel_transform));
    tassel_world_destroy(worlds[0]);
    tassel_world_destroy(worlds[1]);
    tassel_rig_destroy(rig);
}

/* Bones 1 and 2 are a chain, and the rest pass through. */
static tassel_rig *long_rig(tassel_transform *pose, int32_t count) {
    static tassel_bone bones[LONG_SKELETON];
    for (int32_t i = 0; i < count; i++) {
        pose[i] = (tassel_transform){{0.01f * (float)i, -0.1f, 0}, {0, 1, 0, 0}, {1, 1, 1}};
        bones[i] = (tassel_bone){.parent = i < 3 ? i - 1 : 0, .rest = pose[i]};
    }
    tassel_group_def group = tassel_default_group_def(TASSEL_SPRING);
    group.root = 1;
    tassel_rig_def def = tassel_default_rig_def();
    def.bones = bones;
    def.bone_count = count;
    def.groups = &group;
    def.group_count = 1;
    return tassel_rig_create(&def, NULL);
}

static void refuses_one_bad_number_anywhere(bool half_turned) {
    enum { BONES = 37, FLOATS = sizeof(tassel_transform) / sizeof(float) };
    const float bad[] = {NAN, -INFINITY, 2e9f};
    tassel_transform pose[BONES];
    tassel_rig *rig = long_rig(pose, BONES);
    for (int32_t bone = 0; !half_turned && bone < BONES; bone++)
        pose[bone].rotation = (tassel_quat){0, 0, 0, 1};
    for (tassel_isa isa = TASSEL_ISA_SCALAR; tassel_isa_name(isa); isa++) {
        if (!tassel_isa_available(isa))
            continue;
        tassel_world *world = world_on(isa);
        tassel_instance instance;
        assert_ok(tassel_instance_create(world, rig, &instance, NULL));
        for (int32_t bone = 0; bone < BONES; bone++) {
            const tassel_transform good = pose[bone];
            for (int32_t i = 0; i < FLOATS * COUNT(bad); i++) {
                memcpy((char *)&pose[bone] + (size_t)(i % FLOATS) * sizeof(float), &bad[i / FLOATS], sizeof(float));
                assert_int_equal(tassel_instance_set_pose(world, instance, pose, BONES), TASSEL_ERROR_INVALID);
                pose[bone] = good;
            }
            const float lengths[] = {0, 5e-7f, 2e6f, 2e-6f, 5e5f};
            for (int32_t i = 0; i < COUNT(lengths); i++) {
                *(half_turned ? &pose[bone].rotation.y : &pose[bone].rotation.w) = lengths[i];
                assert_int_equal(tassel_instance_set_pose(world, instance, pose, BONES),
                                 i < 3 ? TASSEL_ERROR_INVALID : TASSEL_OK);
            }
            pose[bone] = good;
        }
        tassel_world_destroy(world);
    }
    tassel_rig_destroy(rig);
}

/* The quick check looks at a rotation's w alone, which a half turn lacks. */
static void one_bad_number_anywhere_refuses_a_pose(void **state) {
    (void)state;
    refuses_one_bad_number_anywhere(false);
    refuses_one_bad_number_anywhere(true);
}

static void each_bone_of_a_long_skeleton_passes_through(void **state) {
    (void)state;
    tassel_transform pose[LONG_SKELETON];
    tassel_rig *rig = long_rig(pose, LONG_SKELETON);
    tassel_world *world = world_on(TASSEL_ISA_BEST);
    tassel_instance instance;
    assert_ok(tassel_instance_create(world, rig, &instance, NULL));
    const tassel_transform *shown = tassel_instance_get_pose(world, instance);
    for (int32_t bone = 0; bone < LONG_SKELETON; bone++) {
        pose[bone].scale.z = 1.5f;
        assert_ok(tassel_instance_set_pose(world, instance, pose, LONG_SKELETON));
        assert_ok(tassel_world_update(world, FRAME, NULL));
        assert_memory_equal(shown, pose, sizeof *pose);
        assert_memory_equal(shown + 2, pose + 2, (LONG_SKELETON - 2) * sizeof *pose);
    }
    tassel_world_destroy(world);
    tassel_rig_destroy(rig);
}

static void change_one_part(uint64_t *random, tassel_transform *t) {
    float x = crowd_between(random, 0.5f, 1.5f);
    int32_t part = crowd_pick(random, 0, 2);
    if (part == 0)
        t->translation.x = x;
    else if (part == 1)
        t->rotation = turn_about(X_AXIS, 20 * x);
    else
        t->scale.y = x;
}

/* Whole poses, single bones and input bones, in any order between updates, at every length of the last block. */
static void the_output_is_the_last_input_however_it_was_sent(void **state) {
    (void)state;
    uint64_t random = 1;
    for (int32_t count = 3; count < LONG_SKELETON; count += count < 14 || (count > 120 && count < 134) ? 1 : 53) {
        tassel_transform pose[LONG_SKELETON], last_shown[LONG_SKELETON];
        tassel_rig *rig = long_rig(pose, count);
        tassel_world *world = world_on(count % 5 ? TASSEL_ISA_BEST : TASSEL_ISA_SCALAR);
        tassel_instance instance;
        assert_ok(tassel_instance_create(world, rig, &instance, NULL));
        const tassel_transform *shown = tassel_instance_get_pose(world, instance);
        for (int32_t frame = 0; frame < 40; frame++) {
            memcpy(last_shown, shown, (size_t)count * sizeof *shown);
            for (int32_t calls = crowd_pick(&random, 0, 3); calls > 0; calls--) {
                int32_t way = crowd_pick(&random, 0, 2), bone = way ? crowd_pick(&random, 0, count - 1) : 0;
                change_one_part(&random, &pose[bone]);
                assert_ok(way == 2 ? tassel_instance_set_pose(world, instance, pose, count)
                                   : tassel_instance_set_bones(world, instance, way ? &bone : NULL, &pose[bone], 1));
            }
            assert_memory_equal(shown, last_shown, (size_t)count * sizeof *shown);
            assert_ok(tassel_world_update(world, FRAME, NULL));
            tassel_transform expected[LONG_SKELETON];
            memcpy(expected, pose, sizeof pose);
            expected[1].rotation = shown[1].rotation;
            assert_memory_equal(shown, expected, (size_t)count * sizeof *shown);
        }
        tassel_world_destroy(world);
        tassel_rig_destroy(rig);
    }
}

static void send_odd_pose(tassel_world *world, tassel_instance clone, const sketch *body, int32_t index,
                          int32_t frame) {
    const tassel_vec3 scales[] = {{1, 1, 1},      {1.1f, 0.9f, 1}, {-1, 1, 1},        {-1, -1, -1},
                                  {1, -1, -1.2f}, {0, 0, 0},       {1e8f, 1e8f, 1e8f}};
    tassel_transform pose[SKETCH_BONES];
    for (int32_t bone = 0; bone < body->def.bone_count; bone++) {
        pose[bone] = body->bones[bone].rest;
        if (bone >= FIRST && bone <= TIP)
            continue;
        pose[bone].rotation = turn_about(Z_AXIS, 30 * sin(0.2 * frame + index + bone));
        pose[bone].rotation.w *= (index + bone) % 3 ? 1 : 1.5f;
        pose[bone].scale = scales[(index + bone / 8 + frame / 10) % COUNT(scales)];
    }
    assert_ok(tassel_instance_set_pose(world, clone, pose, body->def.bone_count));
}

/* Uneven, mirrored, hidden and overflowing bones, on a skeleton that forks. A world of one has nothing to share. */
static void frames_placed_together_are_those_placed_alone(void **state) {
    (void)state;
    enum { KIN = 29 };
    sketch body = sketch_colliding_chain(TASSEL_SPRING);
    int32_t arm = sketch_bone(&body, HEAD, SLANTED), other_arm = sketch_bone(&body, HEAD, BACKWARD);
    int32_t hand = sketch_bone(&body, arm, DOWN);
    sketch_collider(&body, TASSEL_SPHERE, DOWN, 0.1f)->bone = hand;
    sketch_collider(&body, TASSEL_SPHERE, SLANTED, 0.1f)->bone = other_arm;
    body.def.settings.prewarm = false;
    tassel_rig *rig = tassel_rig_create(sketch_def(&body), NULL);
    tassel_world *crowd = world_on(TASSEL_ISA_BEST), *lone[KIN];
    tassel_instance together[KIN], alone[KIN];
    for (int32_t i = 0; i < KIN; i++) {
        lone[i] = world_on(TASSEL_ISA_BEST);
        assert_ok(tassel_instance_create(crowd, rig, &together[i], NULL));
        assert_ok(tassel_instance_create(lone[i], rig, &alone[i], NULL));
    }
    int32_t all_skipped = 0;
    for (int32_t frame = 0; frame < 70; frame++) {
        tassel_update_stats stats;
        int32_t skipped = 0;
        for (int32_t i = 0; i < KIN; i++) {
            send_odd_pose(crowd, together[i], &body, i, frame);
            send_odd_pose(lone[i], alone[i], &body, i, frame);
            assert_ok(tassel_world_update(lone[i], 0.013, &stats));
            skipped += stats.skipped_poses;
        }
        assert_ok(tassel_world_update(crowd, 0.013, &stats));
        assert_int_equal(stats.skipped_poses, skipped);
        all_skipped += skipped;
        for (int32_t i = 0; i < KIN; i++)
            assert_memory_equal(tassel_instance_get_pose(crowd, together[i]),
                                tassel_instance_get_pose(lone[i], alone[i]),
                                (size_t)body.def.bone_count * sizeof(tassel_transform));
    }
    assert_true(all_skipped > 0);
    for (int32_t i = 0; i < KIN; i++)
        tassel_world_destroy(lone[i]);
    tassel_world_destroy(crowd);
    tassel_rig_destroy(rig);
}

/* A ball at `place` among many that are far away. The chain lists those of `list`, and then meets the layer. */
static tassel_quat rest_against(int32_t place, const int32_t *list, int32_t count, uint32_t layers) {
    enum { BALLS = 70 };
    sketch body = sketch_colliding_chain(TASSEL_SPRING);
    tassel_collider_def balls[BALLS];
    const tassel_collider_def ball = *sketch_collider(&body, TASSEL_SPHERE, (tassel_vec3){0.05f, -0.3f, 0}, 0.1f);
    for (int32_t i = 0; i < BALLS; i++) {
        balls[i] = ball;
        balls[i].bone = HEAD;
        balls[i].offset.z = i == place ? 0 : 9;
    }
    body.groups[0].colliders = list;
    body.groups[0].collider_count = count;
    body.groups[0].collision_layers = layers;
    tassel_rig_def def = *sketch_def(&body);
    def.colliders = balls;
    def.collider_count = BALLS;
    tassel_rig *rig = tassel_rig_create(&def, NULL);
    tassel_world *world = world_on(TASSEL_ISA_BEST);
    tassel_instance instance;
    assert_ok(tassel_instance_create(world, rig, &instance, NULL));
    for (int32_t frame = 0; frame < 30; frame++)
        assert_ok(tassel_world_update(world, FRAME, NULL));
    tassel_quat turn = tassel_instance_get_pose(world, instance)[FIRST + 1].rotation;
    tassel_world_destroy(world);
    tassel_rig_destroy(rig);
    return turn;
}

static void a_collider_is_met_wherever_it_is_listed(void **state) {
    (void)state;
    const int32_t first[] = {0}, falling[] = {9, 5, 2}, late[] = {3, 63, 64, 69};
    const tassel_quat pushed = rest_against(0, first, 1, 0);
    assert_above(fabsf(pushed.z), 0.05);
    const tassel_quat others[] = {rest_against(2, falling, 3, 0), rest_against(63, late, 4, 0),
                                  rest_against(64, late, 4, 0),   rest_against(69, NULL, 0, 1),
                                  rest_against(1, falling, 3, 1), rest_against(40, NULL, 0, 1)};
    for (int32_t i = 0; i < COUNT(others); i++)
        assert_memory_equal(&others[i], &pushed, sizeof pushed);
    assert_below(fabsf(rest_against(4, late, 4, 0).z), 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clones_that_trade_lanes_do_not_notice),
        cmocka_unit_test(one_bad_number_anywhere_refuses_a_pose),
        cmocka_unit_test(each_bone_of_a_long_skeleton_passes_through),
        cmocka_unit_test(the_output_is_the_last_input_however_it_was_sent),
        cmocka_unit_test(frames_placed_together_are_those_placed_alone),
        cmocka_unit_test(a_collider_is_met_wherever_it_is_listed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
