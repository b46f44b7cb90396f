/* Auto-segmentation. */
#include "segment/segment.h"
#include "surface.h"

#include <stdlib.h>
#include <string.h>

#define TAIL(members, size) "{'name': 'tail', " members " 'cubes': [{'origin': [0, 0, 0], 'size': " size "}]}"

static tassel_lone_bone cut(tassel_model *model, int32_t bone, int32_t segments, tassel_axis axis) {
    tassel_lone_bone lone = {.bone = bone, .segments = segments, .axis = axis, .label = "chain 0"};
    tassel_error error;
    if (tassel_segment_bones(model, &lone, 1, &error) != TASSEL_OK)
        fail_msg("%s", error.message);
    return lone;
}

static void extent(const surface *s, int32_t first, int axis, double *low, double *high) {
    *low = INFINITY;
    *high = -INFINITY;
    for (int32_t i = 3 * first; i < 3 * s->count; i++) {
        tassel_vec3 p = s->triangles[i / 3].corners[i % 3];
        double along = axis == 0 ? p.x : axis == 1 ? p.y : p.z;
        *low = fmin(*low, along);
        *high = fmax(*high, along);
    }
}

/* Destroys `model`, which starts as a twin of `whole`. */
static void check_cut(const tassel_model *whole, tassel_model *model, int32_t bone, int axis, int32_t segments) {
    tassel_lone_bone lone = cut(model, bone, segments, (tassel_axis)(TASSEL_AXIS_X + axis));
    assert_int_equal(model->node_count, whole->node_count + segments - 1);
    surface before = {0}, after = {0};
    tassel_mat4 frame = tassel_mat4_identity();
    surface_add(&before, whole, bone, &frame);
    double low, high;
    extent(&before, 0, axis, &low, &high);
    for (int32_t i = 0; i < segments; i++) {
        if (i > 0) {
            tassel_mat4 local = tassel_mat4_from_transform(&model->nodes[lone.bones[i]].rest);
            frame = tassel_mat4_mul(&frame, &local);
        }
        int32_t first = after.count;
        double piece_low, piece_high;
        surface_add(&after, model, lone.bones[i], &frame);
        extent(&after, first, axis, &piece_low, &piece_high);
        assert_true(piece_high - piece_low <= (high - low) / segments + 1e-5);
    }
    assert_same_surface(&before, &after);
    for (int32_t i = 0; i < whole->node_count; i++) {
        tassel_mat4 was = bone_matrix(whole, NULL, i), is = bone_matrix(model, NULL, i);
        for (int k = 0; k < 16; k++)
            assert_near(is.m[k], was.m[k], 1e-5);
    }
    surface_free(&before);
    surface_free(&after);
    tassel_model_destroy(model);
}

static void every_real_bone_looks_the_same_when_cut(void **state) {
    (void)state;
    static const char *const files[] = {
        "campghost.geo.json",        "gecko_armor.geo.json",     "gecko_habitat.geo.json", "gremlin.geo.json",
        "phoenix.geo.json",          "raccoon.geo.json",         "robot.geo.json",         "shapeshifter.geo.json",
        "light_post_light.geo.json", "shapeshifter.geo.bbmodel", "campghost.geo.json"};
    int cuts = 0;
    for (int i = 0; i < TASSEL_COUNT(files); i++) {
        char name[64];
        test_file file = test_read_data(tassel_format(name, sizeof name, "bedrock/%s", files[i]));
        tassel_load_options options = tassel_default_load_options();
        options.fragment = i == TASSEL_COUNT(files) - 1 ? "geometry.campghost.charged.v1.8" : NULL;
        tassel_model *whole = tassel_model_load(file.bytes, file.size, name, &options, NULL);
        assert_non_null(whole);
        for (int32_t bone = 0; bone < whole->node_count; bone++) {
            for (int n = 0; n < 21 && whole->nodes[bone].mesh >= 0; n++, cuts++)
                check_cut(whole, tassel_model_load(file.bytes, file.size, name, &options, NULL), bone, n % 3,
                          2 + n / 3);
        }
        tassel_model_destroy(whole);
        free(file.bytes);
    }
    print_message("%d cuts\n", cuts);
    assert_true(cuts > 1000);
}

static int pick(uint32_t *seed, int low, int high) {
    *seed = *seed * 1664525u + 1013904223u;
    return low + (int)((*seed >> 8) % (uint32_t)(high - low + 1));
}

static void write_triple(tassel_buffer *out, uint32_t *seed, const char *key, int low, int high, double unit) {
    tassel_buffer_printf(out, "'%s': [", key);
    for (int k = 0; k < 3; k++)
        tassel_buffer_printf(out, "%g, ", pick(seed, low, high) * unit);
    tassel_buffer_string(out, "], ");
}

static void write_cube(tassel_buffer *out, uint32_t *seed) {
    static const char *const sides[] = {"north", "south", "east", "west", "up", "down"};
    /* Whole pixels put faces right on the cuts. */
    double unit = pick(seed, 0, 1) ? 1 : 0.73;
    tassel_buffer_char(out, '{');
    write_triple(out, seed, "origin", -8, 8, unit);
    write_triple(out, seed, "size", 0, 12, unit);
    if (pick(seed, 0, 1))
        write_triple(out, seed, "rotation", -24, 24, 7.5);
    if (pick(seed, 0, 1))
        write_triple(out, seed, "pivot", -8, 8, unit);
    tassel_buffer_printf(out, "'inflate': %g, ", pick(seed, 0, 1) ? 0 : pick(seed, -1, 4) * 0.3);
    tassel_buffer_printf(out, "'mirror': %s, 'uv': ", pick(seed, 0, 1) ? "true" : "false");
    if (pick(seed, 0, 1)) {
        tassel_buffer_printf(out, "[%d, 3]}, ", pick(seed, 0, 20));
        return;
    }
    tassel_buffer_char(out, '{');
    for (int i = 0; i < 6; i++) {
        int width = pick(seed, -9, 9), height = pick(seed, -9, 9), turns = pick(seed, 0, 4);
        if (turns < 4)
            tassel_buffer_printf(out, "'%s': {'uv': [%d, 16], 'uv_size': [%d, %d], 'uv_rotation': %d}, ", sides[i],
                                 10 + 8 * i, width, height, 90 * turns);
    }
    tassel_buffer_string(out, "}}, ");
}

static void random_cubes_look_the_same_when_cut(void **state) {
    (void)state;
    uint32_t seed = 1;
    for (int trial = 0; trial < 1000; trial++) {
        tassel_buffer bones = tassel_buffer_make(NULL), text = tassel_buffer_make(NULL);
        write_triple(&bones, &seed, "pivot", -8, 8, 1);
        write_triple(&bones, &seed, "rotation", -180, 180, 1);
        tassel_buffer_string(&bones, "'cubes': [");
        for (int cubes = pick(&seed, 1, 3); cubes > 0; cubes--)
            write_cube(&bones, &seed);
        tassel_buffer_string(&bones, "]}, {'name': 'tip', 'parent': 'tail', ");
        write_triple(&bones, &seed, "pivot", -12, 12, 1);
        tassel_buffer_printf(&text, GEO("{'name': 'tail', %s}"), bones.data);
        tassel_model *whole = load_geometry(text.data);
        if (whole->nodes[0].mesh >= 0)
            check_cut(whole, load_geometry(text.data), 0, trial % 3, 2 + trial % 7);
        tassel_model_destroy(whole);
        tassel_buffer_free(&bones);
        tassel_buffer_free(&text);
    }
}

static tassel_vec3 rest_position(const tassel_model *model, const char *name) {
    tassel_mat4 matrix = bone_matrix(model, NULL, bone_named(model, name));
    return tassel_mat4_translation(&matrix);
}

static void segments_pivot_on_the_cuts_and_take_the_children(void **state) {
    (void)state;
    tassel_model *model = load_geometry(
        GEO(TAIL("'pivot': [1, 13, 2],", "[2, 12, 3]") ", {'name': 'bow', "
                                                       "'parent': 'tail', 'pivot': [0, 6, 0]}, {'name': 'tuft', "
                                                       "'parent': 'tail', 'pivot': [0, -2, 0]}"));
    const char *wiggle = "{'animations': {'a': {'bones': {'tuft': {'position': [0, 0, 4]}}}}}";
    assert_int_equal(try_load_clip(model, wiggle, NULL, NULL, NULL), TASSEL_OK);
    tassel_lone_bone lone = cut(model, 0, 3, TASSEL_AXIS_AUTO);
    assert_int_equal(try_load_clip(model, wiggle, NULL, NULL, NULL), TASSEL_OK);
    assert_vec3_near(rest_position(model, "tail"), pixels(1, 13, 2), 1e-7);
    assert_vec3_near(rest_position(model, "tail__seg2"), pixels(1, 8, 2), 1e-7);
    assert_vec3_near(rest_position(model, "tail__seg3"), pixels(1, 4, 2), 1e-7);
    assert_int_equal(model->nodes[1].parent, lone.bones[1]);
    assert_int_equal(model->nodes[2].parent, lone.bones[2]);
    for (int32_t clip = 0; clip < 2; clip++) {
        tassel_transform pose[5];
        tassel_model_sample_clip(model, clip, 0, pose, NULL);
        tassel_mat4 tuft = bone_matrix(model, pose, 2);
        assert_vec3_near(tassel_mat4_translation(&tuft), pixels(0, -2, 4), 1e-7);
    }
    tassel_lone_bone again = cut(model, 0, 3, TASSEL_AXIS_AUTO);
    assert_memory_equal(again.bones, lone.bones, sizeof lone.bones);
    assert_int_equal(again.direction, TASSEL_DIRECTION_DOWN);
    assert_int_equal(model->node_count, 5);
    tassel_model_destroy(model);
}

static void a_lone_bone_points_along_its_cubes_or_to_its_child(void **state) {
    (void)state;
    static const struct {
        const char *geometry;
        tassel_axis axis;
        tassel_direction direction;
    } cases[] = {{GEO(TAIL("", "[4, 4, 4]")), TASSEL_AXIS_AUTO, TASSEL_DIRECTION_BACK},
                 {GEO(TAIL("", "[4, 4, 3]")), TASSEL_AXIS_AUTO, TASSEL_DIRECTION_LEFT},
                 {GEO(TAIL("", "[4, 4, 3]")), TASSEL_AXIS_Y, TASSEL_DIRECTION_UP},
                 {GEO(TAIL("'pivot': [3, 0, 0],", "[4, 1, 1]")), TASSEL_AXIS_AUTO, TASSEL_DIRECTION_RIGHT},
                 {GEO(TAIL("'rotation': [80, 0, 0],", "[1, 9, 1]")), TASSEL_AXIS_AUTO, TASSEL_DIRECTION_FORWARD},
                 {GEO("{'name': 'a'}, {'name': 'b', 'parent': 'a', 'pivot': [1, -5, 0]}"), 0, TASSEL_DIRECTION_DOWN},
                 {GEO("{'name': 'a'}"), TASSEL_AXIS_AUTO, TASSEL_DIRECTION_BACK}};
    for (int i = 0; i < TASSEL_COUNT(cases); i++) {
        tassel_model *model = load_geometry(cases[i].geometry);
        assert_int_equal(cut(model, 0, 0, cases[i].axis).direction, cases[i].direction);
        if (model->mesh_count > 0)
            assert_int_equal(cut(model, 0, 4, cases[i].axis).direction, cases[i].direction);
        tassel_model_destroy(model);
    }
}

static void a_refusal_names_the_chain_and_bone_and_changes_nothing(void **state) {
    (void)state;
    static const struct {
        tassel_lone_bone second;
        const char *message;
    } cases[] = {{{.bone = 1, .segments = 2, .label = "chain 1"}, "chain 1: bone \"bare\" has no cubes"},
                 {{.bone = 0, .segments = 9, .label = "chain 1"}, "chain 1: \"segments\" is 9 for bone \"tail\""},
                 {{.bone = 0, .segments = 2, .label = "chain 1"}, "chain 1: bone \"tail\" is in another chain"},
                 {{.bone = 2, .segments = 2, .label = "chain 1"}, "\"ear__seg2\", which another bone has"}};
    tassel_model *model =
        load_geometry(GEO(TAIL("", "[1, 1, 8]") ", {'name': 'bare'}, {'name': 'ear'}, {'name': 'ear__seg2'}"));
    for (int i = 0; i < TASSEL_COUNT(cases); i++) {
        tassel_lone_bone both[] = {{.bone = 0, .segments = 4, .label = "chain 0"}, cases[i].second};
        tassel_error error;
        assert_int_equal(tassel_segment_bones(model, both, 2, &error), TASSEL_ERROR_INVALID);
        assert_contains(error.message, cases[i].message);
        assert_int_equal(model->node_count, 4);
    }
    tassel_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_real_bone_looks_the_same_when_cut),
                                       cmocka_unit_test(random_cubes_look_the_same_when_cut),
                                       cmocka_unit_test(segments_pivot_on_the_cuts_and_take_the_children),
                                       cmocka_unit_test(a_lone_bone_points_along_its_cubes_or_to_its_child),
                                       cmocka_unit_test(a_refusal_names_the_chain_and_bone_and_changes_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
