/* One solver in every form: alone or in a crowd, as a tree or an entity, in 3D or 2D. */
#include "random_tree.h"

#include <string.h>

static void blow(tassel_world *world) {
    tassel_wind wind = tassel_default_wind();
    wind.acceleration = (tassel_vec3){3, 0, 1};
    wind.gust_strength = 0.7f;
    assert_int_equal(tassel_world_set_wind(world, &wind), TASSEL_OK);
    assert_int_equal(tassel_world_set_ground(world, -0.3, 1), TASSEL_OK);
}

enum { CROWD = 60 };

static void varied_tree(stage *s, uint64_t seed) {
    uint64_t kind = seed;
    random_tree(s, &seed);
    s->group.verlet.simulation_rate = kind % 5 ? 60 : 45;
    s->group.verlet.substeps = 4;
    s->group.verlet.angle.scale = kind % 3 ? 0 : 50;
    s->group.planar = kind % 4 == 0;
    stage_collide(s, kind % 7 ? 0.01f : 0);
    for (int k = crowd_pick(&seed, 0, 3); k > 0; k--)
        s->colliders[s->collider_count++] = random_solid(&seed, crowd_near(&seed, (tassel_vec3){0, -0.1f, 0}, 0.15f));
    s->colliders[s->collider_count] = sphere_at((tassel_vec3){0, 0, 0}, 0.35f);
    s->colliders[s->collider_count].inside = true;
    s->collider_count += kind % 6 == 0;
}

static void neighbours_and_width_change_no_bit(void **state) {
    (void)state;
    static stage alone[CROWD];
    for (tassel_isa isa = TASSEL_ISA_SCALAR; tassel_isa_name(isa); isa++) {
        if (!tassel_isa_available(isa))
            continue;
        tassel_world_def def = tassel_default_world_def();
        def.isa = isa;
        def.sleep = false;
        tassel_world *world = tassel_world_create(&def, NULL);
        tassel_instance ids[CROWD];
        random_motion motions[CROWD];
        for (uint64_t i = 0, seed = 7; i < CROWD; i++) {
            varied_tree(&alone[i], i);
            alone[i].world_def.isa = TASSEL_ISA_SCALAR;
            stage_start(&alone[i]);
            motions[i] = random_motion_make(&seed, 0.2f);
            assert_int_equal(tassel_instance_create(world, alone[i].rig, &ids[i], NULL), TASSEL_OK);
            float substeps = (float)(1 + i % 5); /* set late, so that lanes of one batch differ */
            tassel_instance_set_param(world, ids[i], 0, "substeps", &substeps, 1, NULL);
            tassel_instance_set_param(alone[i].world, alone[i].instance, 0, "substeps", &substeps, 1, NULL);
            blow(alone[i].world);
        }
        tassel_world_update(world, 0, NULL);
        blow(world);
        for (int frame = 1; frame <= 100; frame++) {
            for (int i = 0; i < CROWD; i++) {
                alone[i].root = random_motion_at(&motions[i], frame / 50.0);
                stage_frame(&alone[i], 1.0 / 50);
                tassel_instance_set_root(world, ids[i], &alone[i].root);
            }
            tassel_world_update(world, 1.0 / 50, NULL);
            for (int i = 0; i < CROWD; i++)
                if (memcmp((const void *)tassel_instance_get_pose(world, ids[i]), (const void *)alone[i].pose,
                           (size_t)alone[i].count * sizeof(tassel_transform)) != 0)
                    fail_msg("%s: tree %d differs in frame %d", tassel_isa_name(isa), i, frame);
        }
        tassel_world_destroy(world);
        for (int i = 0; i < CROWD; i++)
            stage_stop(&alone[i]);
    }
}

/* A host's own layout, with something else between the fields. */
typedef struct host_bone {
    tassel_quat rotation;
    uint32_t tag;
    tassel_vec3 translation;
} host_bone;

static void update_in_parts(tassel_world *world, double dt) {
    int32_t jobs = 0;
    assert_int_equal(tassel_world_begin(world, dt, &jobs), TASSEL_OK);
    for (int32_t job = jobs - 1; job >= 0; job--)
        tassel_world_solve(world, job);
    for (int32_t job = 0; job < jobs; job++)
        tassel_world_apply(world, job);
    tassel_world_end(world, NULL);
}

/* `rig` is the tree's own, or its twin from plain arrays. */
static void assert_entity_matches(stage *tree, const tassel_rig *rig, uint64_t seed) {
    tassel_world *world = tassel_world_create(&tree->world_def, NULL);
    tassel_instance entity;
    assert_int_equal(tassel_instance_create(world, rig, &entity, NULL), TASSEL_OK);
    host_bone bones[STAGE_BONES];
    for (int i = 0; i < tree->count; i++)
        bones[i] = (host_bone){tree->bones[i].rest.rotation, 77, tree->bones[i].rest.translation};
    tassel_binding binding = {.root = &tree->root,
                              .output = {&bones->translation, sizeof *bones, &bones->rotation, sizeof *bones, NULL, 0}};
    assert_int_equal(tassel_instance_bind(world, entity, &binding), TASSEL_OK);
    update_in_parts(world, 0);
    blow(world);
    blow(tree->world);
    random_motion motion = random_motion_make(&seed, 0.2f);
    for (int frame = 1; frame <= 90; frame++) {
        tree->root = random_motion_at(&motion, frame / 72.0);
        stage_frame(tree, 1.0 / 72);
        update_in_parts(world, 1.0 / 72);
        for (int i = 0; i < tree->count; i++) {
            assert_memory_equal(&bones[i].rotation, &tree->pose[i].rotation, sizeof(tassel_quat));
            assert_memory_equal(&bones[i].translation, &tree->pose[i].translation, sizeof(tassel_vec3));
            assert_int_equal(bones[i].tag, 77);
        }
    }
    tassel_world_destroy(world);
}

static void any_rig_gives_the_same_bits_as_an_entity(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 20; seed++) {
        stage tree;
        varied_tree(&tree, seed);
        tree.settings.prewarm = true;
        stage_start(&tree);
        assert_entity_matches(&tree, tree.rig, seed);
        stage_stop(&tree);
    }
}

static void a_chain_from_arrays_gives_the_same_bits_as_its_skeleton(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 20; seed++) {
        stage tree;
        varied_tree(&tree, seed);
        tree.collider_count = 0;
        tree.settings.prewarm = true;
        tassel_vec3 points[STAGE_BONES] = {{0, 0, 0}};
        int32_t parents[STAGE_BONES];
        for (int i = 0; i < tree.count; i++) {
            tassel_vec3 *bone = &tree.bones[i].rest.translation, from = points[i > 0 ? tree.bones[i].parent : 0];
            parents[i] = tree.bones[i].parent;
            points[i] = (tassel_vec3){from.x + bone->x, from.y + bone->y, from.z + bone->z};
            *bone = (tassel_vec3){points[i].x - from.x, points[i].y - from.y, points[i].z - from.z};
            tree.bones[i].rest.rotation = tassel_identity_transform().rotation;
        }
        stage_start(&tree);
        tassel_chain_def def = tassel_default_chain_def();
        def.points = points;
        def.parents = parents;
        def.point_count = tree.count;
        def.params = tree.group.verlet;
        def.collision_layers = 1;
        def.planar = tree.group.planar;
        def.aim_root = tree.group.aim_root;
        tassel_rig *chain = tassel_rig_create_chain(&def, NULL);
        assert_non_null(chain);
        assert_entity_matches(&tree, chain, seed);
        tassel_rig_destroy(chain);
        stage_stop(&tree);
    }
}

static tassel_status make_chain(tassel_allocator allocator, void *context) {
    tassel_chain_def def = *(tassel_chain_def *)context;
    def.allocator = allocator;
    tassel_error error;
    tassel_rig *rig = tassel_rig_create_chain(&def, &error);
    tassel_status status = rig ? TASSEL_OK : error.status;
    tassel_rig_destroy(rig);
    return status;
}

static void assert_chain_refused(const tassel_chain_def *def, const char *why) {
    tassel_error error;
    assert_null(tassel_rig_create_chain(def, &error));
    assert_contains(error.message, why);
}

static void a_bad_chain_is_refused(void **state) {
    (void)state;
    tassel_vec3 points[] = {{0, 0, 0}, {0, 1, 0}, {0, 2, 0}};
    tassel_chain_def def = {0};
    assert_chain_refused(&def, "tassel_default_chain_def");
    def = tassel_default_chain_def();
    assert_chain_refused(&def, "0 points");
    def.points = points;
    def.point_count = 1000000;
    assert_chain_refused(&def, "4096");
    def.point_count = 3;
    test_each_allocation_failing(make_chain, &def);
    def.parents = (int32_t[]){-1, 0, 3};
    assert_chain_refused(&def, "parent of point 2");
    def.parents = (int32_t[]){-1, 2, 1};
    assert_null(tassel_rig_create_chain(&def, NULL));
    def.parents = NULL;
    def.params.damping.scale = 2;
    assert_chain_refused(&def, "damping");
    points[1].x = NAN;
    assert_chain_refused(&def, "point 1");
}

static void the_longest_chain_keeps_its_lengths(void **state) {
    (void)state;
    static tassel_vec3 points[TASSEL_MAX_GROUP_NODES + 1];
    for (int i = 0; i <= TASSEL_MAX_GROUP_NODES; i++)
        points[i] = (tassel_vec3){0.01f * (float)i, 0, sinf(0.01f * (float)i)};
    tassel_chain_def def = tassel_default_chain_def();
    def.points = points;
    def.point_count = TASSEL_MAX_GROUP_NODES + 1;
    def.params.angle.scale = 30;
    def.params.collision.scale = 0.01f;
    def.params.elasticity.scale = 0;
    def.collision_layers = 1;
    def.settings.prewarm = false;
    tassel_rig *rig = tassel_rig_create_chain(&def, NULL);
    tassel_world *world = tassel_world_create(NULL, NULL);
    tassel_instance rope;
    assert_int_equal(tassel_instance_create(world, rig, &rope, NULL), TASSEL_OK);
    blow(world);
    for (int frame = 0; frame < 30; frame++)
        tassel_world_update(world, 1.0 / 60, NULL);
    static tassel_line bones[TASSEL_MAX_GROUP_NODES];
    assert_int_equal(tassel_instance_debug_lines(world, rope, TASSEL_LINE_BONE, (tassel_point){0, 0, 0}, bones,
                                                 TASSEL_MAX_GROUP_NODES),
                     TASSEL_MAX_GROUP_NODES);
    for (int i = 0; i < TASSEL_MAX_GROUP_NODES; i++)
        assert_near(test_distance(bones[i].from, bones[i].to), test_distance(points[i], points[i + 1]), 1e-4);
    float tip = bones[TASSEL_MAX_GROUP_NODES - 1].to.y;
    assert_true(tip > -0.291f && tip < -0.25f); /* fallen, and above the ground */
    tassel_world_destroy(world);
    tassel_rig_destroy(rig);
}

/* To the last bit as the 2D calls make it, because a chain in contact magnifies any difference. */
static tassel_quat about_z(double degrees) {
    tassel_quat turn = tassel_transform_2d((tassel_vec2){0, 0}, (float)degrees).rotation;
    assert_quat_near(turn, turn_about((tassel_vec3){0, 0, 1}, degrees), 1e-4);
    return turn;
}

static void a_planar_3d_tree_moves_as_its_2d_twin(void **state) {
    (void)state;
    const tassel_collider_def shapes[] = {
        tassel_circle_2d((tassel_vec2){0.2f, -0.25f}, 0.1f),
        tassel_capsule_2d((tassel_vec2){0.05f, -0.2f}, (tassel_vec2){0.4f, -0.3f}, 0.04f),
        tassel_box_2d((tassel_vec2){0.2f, -0.3f}, (tassel_vec2){0.2f, 0.05f}, -15),
        tassel_half_plane_2d((tassel_vec2){0, -0.3f}, (tassel_vec2){0.2f, 1}),
    };
    for (int k = 0; k < 4; k++) {
        stage solid, flat;
        stage_chain(&solid, 5, (tassel_vec3){0.1f, 0, 0});
        stage_add_bone(&solid, 2, (tassel_vec3){0.05f, 0.08f, 0});
        stage_collide(&solid, 0.02f);
        solid.group.verlet.elasticity.scale = 0.2f;
        solid.group.verlet.damping.scale = 0.05f;
        solid.group.verlet.angle.scale = 70;
        flat = solid;
        flat.group.planar = true;
        flat.group.verlet.constant_acceleration.z = 5;
        stage_start(&solid);
        stage_start(&flat);

        /* The 2D tree must not care how far off its plane a shape is, or how deep. */
        tassel_collider in_3d, in_2d;
        tassel_collider_def deep = shapes[k];
        deep.half_extents.z = 1;
        assert_int_equal(tassel_collider_create(solid.world, &deep, (tassel_point){0, 0, 0}, &in_3d, NULL), TASSEL_OK);
        assert_int_equal(tassel_collider_create(flat.world, &shapes[k], (tassel_point){0, 0, 9}, &in_2d, NULL),
                         TASSEL_OK);
        double deepest = -1;
        for (int frame = 1; frame <= 120; frame++) {
            double wave = sin(frame * PI / 40);
            tassel_root place = {{0, 0.03 * wave, 0}, about_z(4 * wave), {1, 1, 1}};
            solid.root = (tassel_root){{0.1 * wave, 0, 0}, about_z(-20 * wave), {1, 1, 1}};
            tassel_collider_move(solid.world, in_3d, place.position, place.rotation);
            tassel_instance_add_force(solid.world, solid.instance, 0, (tassel_vec3){1, -2, 0});
            stage_step(&solid);
            deepest = fmax(deepest, stage_depth(&solid, &deep, &place));

            tassel_instance_set_root_2d(flat.world, flat.instance, 0.1 * wave, 0, (float)(-20 * wave));
            tassel_collider_move_2d(flat.world, in_2d, 0, 0.03 * wave, (float)(4 * wave));
            tassel_instance_add_force_2d(flat.world, flat.instance, 0, (tassel_vec2){1, -2});
            tassel_world_update(flat.world, 1.0 / 60, NULL);
            flat.root = solid.root;
            stage_place(&flat, tassel_instance_get_pose(flat.world, flat.instance), flat.at);
            for (int i = 0; i < flat.count; i++)
                assert_near(point_distance(flat.at[i].position, solid.at[i].position), 0, 1e-4);
        }
        assert_near(deepest, 0, 0.001);
        stage_stop(&solid);
        stage_stop(&flat);
    }
}

static void a_2d_tree_keeps_the_roots_z_and_turns_only_about_z(void **state) {
    (void)state;
    stage s;
    stage_chain(&s, 5, (tassel_vec3){0.001f, 0.1f, 0.02f}); /* upright, so that it flips */
    stage_slacken(&s);
    s.group.planar = true;
    s.root.position.z = 3;
    stage_start(&s);
    while (s.time < 4) {
        s.root.position.z = 3 + sin(s.time);
        tassel_instance_add_force(s.world, s.instance, 0, (tassel_vec3){0, 0, 20});
        stage_step(&s);
        for (int i = 1; i < s.count; i++) {
            assert_near(s.at[i].position.z, s.root.position.z, 1e-6);
            assert_near(fabsf(s.pose[i].rotation.x) + fabsf(s.pose[i].rotation.y), 0, 1e-6);
        }
    }
    assert_int_equal(tassel_instance_teleport_to_2d(s.world, s.instance, 5, 6, 30), TASSEL_OK);
    tassel_root root;
    tassel_instance_get_root(s.world, s.instance, &root);
    assert_near(point_distance(root.position, (tassel_point){5, 6, s.root.position.z}), 0, 0);
    assert_near(tassel_degrees_2d(root.rotation), 30, 1e-4);
    assert_int_equal(tassel_instance_set_root_2d(s.world, s.instance, 0, 0, NAN), TASSEL_ERROR_INVALID);
    stage_stop(&s);
}

static void a_sprite_that_turns_round_takes_its_chain_along(void **state) {
    (void)state;
    stage s;
    stage_chain(&s, 4, (tassel_vec3){0.1f, 0, 0});
    s.group.planar = s.settings.prewarm = true;
    stage_start(&s);
    stage_run(&s, 5);
    tassel_transform before[5];
    memcpy(before, s.pose, sizeof before);
    s.root.scale.x = -1;
    for (int frame = 0; frame < 10; frame++) {
        stage_frame(&s, 1.0 / 30);
        for (int i = 1; i <= 4; i++)
            assert_quat_near(s.pose[i].rotation, before[i].rotation, 0.1);
    }
    stage_stop(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(neighbours_and_width_change_no_bit),
        cmocka_unit_test(any_rig_gives_the_same_bits_as_an_entity),
        cmocka_unit_test(a_chain_from_arrays_gives_the_same_bits_as_its_skeleton),
        cmocka_unit_test(a_bad_chain_is_refused),
        cmocka_unit_test(the_longest_chain_keeps_its_lengths),
        cmocka_unit_test(a_planar_3d_tree_moves_as_its_2d_twin),
        cmocka_unit_test(a_2d_tree_keeps_the_roots_z_and_turns_only_about_z),
        cmocka_unit_test(a_sprite_that_turns_round_takes_its_chain_along),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
