/* Physics files on a skeleton that the host describes itself. */
#include "figure.h"

#include <math.h>
#include <string.h>

enum { TIP, ROOT, BASE, BONE_COUNT };

static const tassel_bone skeleton[BONE_COUNT] = {
    {"tip_springbone", BASE, {{0, -0.5f, 0}, {0, 0, 0, 1}, {1, 1, 1}}},
    {"Root", TASSEL_NO_BONE, {{0, 2, 0}, {0, 0, 0, 1}, {1, 1, 1}}},
    {"base_springbone", ROOT, {{0, -0.25f, 0}, {0, 0, 0, 1}, {1, 1, 1}}},
};

static tassel_physics *load(tassel_model *model, const char *text, tassel_error *error) {
    text = figure_text(text);
    return model ? tassel_physics_load(model, text, strlen(text), "f", error) : NULL;
}

static tassel_status describe_and_create(tassel_allocator allocator, void *context) {
    (void)context;
    tassel_error error = {0};
    tassel_model *model = tassel_model_from_bones(skeleton, BONE_COUNT, NULL, &allocator, &error);
    tassel_physics *physics =
        load(model, "{'settings': {'teleportSpeed': 7}, 'groups': [{'model': 'spring', 'root': 'base_springbone'}]}",
             &error);
    const tassel_rig_def *def = physics ? tassel_physics_rig_def(physics, &error) : NULL;
    def = def ? tassel_physics_rig_def(physics, &error) : NULL;
    tassel_rig *rig = def ? tassel_rig_create(def, &error) : NULL;
    if (rig) {
        int32_t count;
        assert_int_equal(tassel_rig_output_bones(rig, &count)[0], BASE);
        assert_near(tassel_rig_bone(rig, TIP).rest.translation.y, -0.5, 0);
        assert_near(def->settings.teleport_speed, 7, 0);
        assert_string_equal(tassel_physics_group_name(physics, 0), "base_springbone");
        assert_null(tassel_physics_group_name(physics, 1));
    }
    tassel_rig_destroy(rig);
    tassel_physics_destroy(physics);
    tassel_model_destroy(model);
    return error.status;
}

static void a_rig_file_keeps_the_hosts_bone_order(void **state) {
    (void)state;
    test_each_allocation_failing(describe_and_create, NULL);
}

static void metadata_for_one_model_needs_no_hash(void **state) {
    (void)state;
    tassel_model *model = tassel_model_from_bones(skeleton, BONE_COUNT, NULL, NULL, NULL);
    tassel_physics *physics = load(model, "{'models': {'bafkrei': {'base_springbone': {'drag': 0.125}}}}", NULL);
    assert_near(tassel_physics_group(physics, 0)->spring.drag, 0.125, 0);
    assert_int_equal(tassel_physics_warning_count(physics), 0);
    tassel_physics_destroy(physics);
    tassel_model_destroy(model);
}

static void a_broken_skeleton_is_refused(void **state) {
    (void)state;
    const tassel_transform sound = tassel_identity_transform(), spoiled = {{0, NAN, 0}, sound.rotation, sound.scale};
    const tassel_bone bones[] = {{"a", 0, sound}, {"a", 1, sound}, {"a", TASSEL_NO_BONE, spoiled}};
    const char *const causes[] = {"is its own ancestor", "does not exist", "for a number to hold"};
    tassel_error error;
    for (int i = 0; i < 3; i++) {
        assert_null(tassel_model_from_bones(&bones[i], 1, "hero", NULL, &error));
        assert_contains(error.message, "hero: ");
        assert_contains(error.message, causes[i]);
    }
    assert_null(tassel_model_from_bones(NULL, 1, NULL, NULL, NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_rig_file_keeps_the_hosts_bone_order),
                                       cmocka_unit_test(metadata_for_one_model_needs_no_hash),
                                       cmocka_unit_test(a_broken_skeleton_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
