/* Bedrock geometry and Blockbench projects. */
#include "surface.h"

#include <stdlib.h>
#include <string.h>

#define CUBE(members) GEO("{'name': 'box', 'cubes': [{'origin': [0, 0, 0], 'size': [4, 6, 2], " members "}]}")
#define PROJECT(version, members)                                                                                      \
    "{'meta': {'format_version': '" version "', 'model_format': 'bedrock'}, "                                          \
    "'resolution': {'width': 64, 'height': 32}, " members "}"

/* A point, the way that the surface faces there, and its texel; all in Bedrock's terms. */
typedef struct probe {
    double point[3], normal[3], texel[2];
} probe;

static void check_probes(const char *geometry, const probe *probes, int count) {
    tassel_model *model = load_geometry(geometry);
    surface s = surface_of(model);
    for (const probe *p = probes; p < probes + count; p++) {
        tassel_vec2 uv;
        tassel_vec3 normal = tassel_vec3_normalize(pixels(p->normal[0], p->normal[1], p->normal[2]));
        if (!surface_uv_at(&s, pixels(p->point[0], p->point[1], p->point[2]), normal, &uv))
            fail_msg("probe %d hits nothing", (int)(p - probes));
        assert_vec3_near(TEXEL(uv), ((tassel_vec3){(float)p->texel[0], (float)p->texel[1], 0}), 1e-3);
    }
    surface_free(&s);
    tassel_model_destroy(model);
}

#define CHECK_PROBES(geometry, ...)                                                                                    \
    check_probes(geometry, (probe[]){__VA_ARGS__}, (int)(sizeof((probe[]){__VA_ARGS__}) / sizeof(probe)))

static void assert_same_model(tassel_model *a, tassel_model *b) {
    surface first = surface_of(a), second = surface_of(b);
    assert_true(first.count > 0);
    assert_same_surface(&first, &second);
    assert_int_equal(a->node_count, b->node_count);
    for (int32_t i = 0; i < a->node_count; i++) {
        const tassel_node *twin = &b->nodes[bone_named(b, a->nodes[i].name)];
        assert_vec3_near(a->nodes[i].rest.translation, twin->rest.translation, 1e-6);
        assert_quat_near(a->nodes[i].rest.rotation, twin->rest.rotation, 1e-4);
    }
    surface_free(&first);
    surface_free(&second);
    tassel_model_destroy(a);
    tassel_model_destroy(b);
}

static void box_uv_unfolds_the_six_sides(void **state) {
    (void)state;
    CHECK_PROBES(CUBE("'uv': [10, 20]"), {{0, 5, 1.5}, {-1, 0, 0}, {10.5, 23}}, {{1, 5, 0}, {0, 0, -1}, {13, 23}},
                 {{4, 5, 0.5}, {1, 0, 0}, {16.5, 23}}, {{3, 5, 2}, {0, 0, 1}, {19, 23}},
                 {{1, 6, 1.5}, {0, 1, 0}, {13, 20.5}}, {{1, 0, 0.5}, {0, -1, 0}, {17, 21.5}});
}

static void mirror_and_inflate_move_the_faces_and_keep_the_texels(void **state) {
    (void)state;
    CHECK_PROBES(CUBE("'uv': [10, 20], 'mirror': true"), {{4, 5, 1.5}, {1, 0, 0}, {10.5, 23}},
                 {{3, 5, 0}, {0, 0, -1}, {13, 23}}, {{3, 6, 1.5}, {0, 1, 0}, {13, 20.5}});
    CHECK_PROBES(CUBE("'uv': [10, 20], 'inflate': 1"), {{-1, 7, -1}, {0, 0, -1}, {12, 22}},
                 {{5, -1, -1}, {0, 0, -1}, {16, 28}});
    CHECK_PROBES(GEO("{'name': 'box', 'mirror': true, 'inflate': 1, 'cubes': [{'origin': [0, 0, 0], "
                     "'size': [4.5, 6, 2], 'uv': [0, 0], 'mirror': false, 'inflate': 0}]}"),
                 {{4.5, 6, 0}, {0, 0, -1}, {6, 2}});
}

static void per_face_uv_flips_turns_and_omits(void **state) {
    (void)state;
    const char *geometry = CUBE("'mirror': true, 'uv': {'north': {'uv': [8, 8], 'uv_size': [-8, 4]}, "
                                "'south': {'uv': [0, 0], 'uv_size': [8, 4], 'uv_rotation': 90}, 'up': {'uv': [1, 1]}}");
    /* Seen from behind, the south side's top right corner is at x = 0. */
    CHECK_PROBES(geometry, {{1, 6, 0}, {0, 0, -1}, {6, 8}}, {{0, 6, 2}, {0, 0, 1}, {0, 0}},
                 {{0, 0, 2}, {0, 0, 1}, {8, 0}}, {{4, 6, 0}, {0, 1, 0}, {5, 3}});
    tassel_model *model = load_geometry(geometry);
    surface s = surface_of(model);
    assert_near(surface_area(&s) * 256, 24 + 24 + 8, 1e-3);
    surface_free(&s);
    tassel_model_destroy(model);
}

static void rotations_turn_x_first_about_the_pivot(void **state) {
    (void)state;
    /* As in the game: +X dips the front, +Y turns it to the model's right, +Z leans the top to its left. */
    CHECK_PROBES(CUBE("'uv': [0, 0], 'pivot': [0, 0, 0], 'rotation': [90, 0, 0]"), {{1, 0, -5}, {0, -1, 0}, {3, 3}});
    CHECK_PROBES(CUBE("'uv': [0, 0], 'pivot': [0, 0, 0], 'rotation': [0, 90, 0]"), {{0, 5, -1}, {-1, 0, 0}, {3, 3}});
    CHECK_PROBES(CUBE("'uv': [0, 0], 'rotation': [0, 0, 90]"), {{4, 4, 0}, {0, 0, -1}, {3, 3}});
    CHECK_PROBES(CUBE("'uv': [0, 0], 'pivot': [0, 0, 0], 'rotation': [90, 90, 0]"), {{-5, 0, -1}, {0, -1, 0}, {3, 3}});

    tassel_model *by_cube = load_geometry(CUBE("'uv': [0, 0], 'pivot': [1, 2, 3], 'rotation': [20, 50, -70]"));
    tassel_model *by_bone = load_geometry(GEO(
        "{'name': 'box', 'parent': 'ROOT', 'pivot': [1, 2, 3], 'rotation': [20, 50, -70], "
        "'cubes': [{'origin': [0, 0, 0], 'size': [4, 6, 2], 'uv': [0, 0]}]}, {'name': 'root', 'pivot': [5, 5, 5]}"));
    surface a = surface_of(by_cube), b = surface_of(by_bone);
    assert_same_surface(&a, &b);
    assert_int_equal(by_bone->nodes[0].parent, 1);
    assert_vec3_near(by_bone->nodes[0].rest.translation, pixels(-4, -3, -2), 1e-7);
    surface_free(&a);
    surface_free(&b);
    tassel_model_destroy(by_cube);
    tassel_model_destroy(by_bone);
}

static void legacy_geometries_are_picked_by_name_and_inherit(void **state) {
    (void)state;
    const pack_file *pack =
        PACK({"mobs.json", "{'geometry.base': {'textureheight': 32, 'bones': [{'name': 'box', 'cubes': "
                           "[{'origin': [0, 0, 0], 'size': [4, 6, 2], 'uv': [3, 4]}]}]}, "
                           "'geometry.hatted:geometry.base': {'bones': [{'name': 'hat', 'parent': 'box'}]}}"},
             {"hatted.png", "64 32"});
    assert_same_model(pack_load(pack, NULL), load_geometry(CUBE("'uv': [3, 4]")));
    tassel_load_options options = tassel_default_load_options();
    tassel_error error;
    options.fragment = "hatted";
    tassel_model *model = pack_try_load(pack, &options, &error);
    assert_int_equal(model->node_count, 2);
    assert_int_equal(model->image_count, 1);
    tassel_model_destroy(model);
    options.fragment = "geometry.hated";
    assert_null(pack_try_load(pack, &options, &error));
    assert_contains(error.message, "did you mean \"geometry.hatted\"");
}

static void textures_are_found_and_a_strip_shows_its_first_frame(void **state) {
    (void)state;
    const char *geometry = CUBE("'uv': [10, 20]");
    const char *sizes[] = {"128 64", "64 96"};
    for (int i = 0; i < 2; i++) {
        tassel_model *model =
            pack_load(PACK({"a.geo.json", geometry}, {"../../textures/entity/a.png", sizes[i]}), NULL);
        surface s = surface_of(model);
        tassel_vec2 uv;
        assert_true(surface_uv_at(&s, pixels(1, 5, 0), (tassel_vec3){0, 0, 1}, &uv));
        assert_near(uv.y, i == 0 ? 23.0 / 32 : 23.0 / 96, 1e-6);
        assert_true(model->materials[0].nearest && model->materials[0].alpha_mode == TASSEL_ALPHA_MASK);
        surface_free(&s);
        tassel_model_destroy(model);
    }
    tassel_model *plain = pack_load(PACK({"models/cat.geo.json", geometry}), NULL);
    assert_int_equal(count_warnings(plain, "\"cat.png\""), 1);
    tassel_model_destroy(plain);
    pack_refuse(PACK({"a.geo.json", geometry}, {"a.png", "8193 16"}), "the limit is 8192");
}

static void projects_of_both_layouts_match_their_export(void **state) {
    (void)state;
#define ELEMENTS                                                                                                       \
    "'elements': [{'uuid': 'e', 'from': [-4, 0, 0], 'to': [0, 6, 2], 'origin': [-1, 2, 3], 'inflate': 0.5, "           \
    "'rotation': [-10, -20, 30], 'faces': {'up': {'uv': [5, 6, 1, 2], 'texture': 0, 'rotation': 270}, "                \
    "'east': {'uv': [1, 2, 3, 8]}, 'west': {'uv': [0, 0, 1, 1], 'texture': null}}}, "                                  \
    "{'uuid': 'hidden', 'from': [0, 0, 0], 'to': [9, 9, 9], 'box_uv': true, 'export': false}], "
#define GROUP "'uuid': 'g', 'name': 'arm', 'origin': [-5, 6, 7], 'rotation': [-40, 50, 60]"
    const char *projects[] = {
        PROJECT("4.10", ELEMENTS "'outliner': [{" GROUP ", 'children': ['e', 'hidden']}]"),
        PROJECT("5.0", ELEMENTS "'groups': [{" GROUP "}], 'outliner': [{'uuid': 'g', 'children': ['e', 'hidden']}]")};
    for (int i = 0; i < 2; i++)
        assert_same_model(load_geometry(projects[i]),
                          load_geometry(GEO("{'name': 'arm', 'pivot': [5, 6, 7], 'rotation': [40, -50, 60], 'cubes': "
                                            "[{'origin': [0, 0, 0], 'size': [4, 6, 2], 'pivot': [1, 2, 3], "
                                            "'rotation': [10, 20, 30], 'inflate': 0.5, 'uv': {"
                                            "'up': {'uv': [1, 2], 'uv_size': [4, 4], 'uv_rotation': 270}, "
                                            "'east': {'uv': [1, 2], 'uv_size': [2, 6]}}}]}")));
}

static void bad_files_say_where_and_what(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {GEO("{'name': 'a', 'parent': 'bdoy'}, {'name': 'body'}"), "did you mean \"body\""},
        {GEO("{'name': 'a', 'parent': 'b'}, {'name': 'b', 'parent': 'a'}"), "is its own ancestor"},
        {GEO("{'pivot': [0, 0, 0]}"), "needs a \"name\""},
        {GEO("\n{'name': 'a', 'pivot': [0, 1,5, 0]}"), "bad.json:2:15: \"pivot\" needs 3 numbers and has 4"},
        {GEO("{'name': 'a', 'pivot': [0, null, 0]}"), "needs a number here"},
        {GEO("{'name': 'a', 'pivot': [0, 1e300, 0]}"), "past the limit"},
        {GEO("null"), "expected an object"},
        {GEO(""), "has no \"bones\""},
        {CUBE("'uv': {'up': {'uv': [0, 0], 'uv_rotation': 45}}"), "0, 90, 180 or 270"},
        {"{'minecraft:geometry': []}", "holds no geometry"},
        {"{'geometry.a': {'texturewidth': 0, 'bones': [{'name': 'a'}]}}", "at least one pixel"},
        {"{'geometry.a:geometry.a': {'bones': [{'name': 'a'}]}}", "extends itself"},
        {"{'animations': {}}", "holds only animations"},
        {PROJECT("6.0", "'outliner': []"), "format 6 is newer"},
        {PROJECT("5.0", "'outliner': [{'uuid': 'g'}]"), "has no \"name\""},
        {PROJECT("5.0", "'elements': [{'uuid': 'e'}], 'outliner': ['e']"), "needs \"from\" and \"to\""},
        {PROJECT("5.0", "'textures': [{'source': 'data:image/png;base64,?'}], 'outliner': []"), "is damaged"}};
    for (int i = 0; i < TASSEL_COUNT(cases); i++)
        pack_refuse(PACK({"bad.json", cases[i][0]}), cases[i][1]);
}

static void what_is_not_understood_is_a_warning(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {GEO("{'name': 'a'}, {'name': 'b', 'parnet': 'a'}"), "did you mean \"parent\"?"},
        {CUBE("'rotaton': [1, 2, 3]"), "did you mean \"rotation\"?"},
        {CUBE("'inflate': null"), "\"inflate\" is null"},
        {PROJECT("5.0", "'outliner': [{'uuid': 'g', 'name': 'a'}], 'animations': [{'animators': {'g': {'keyframes': "
                        "[{'channel': 'sound'}, {'channel': 'rotation '}]}}}]"),
         "its channel is \"rotation \""}};
    for (int i = 0; i < TASSEL_COUNT(cases); i++) {
        tassel_model *model = pack_try_load(PACK({"odd.json", cases[i][0]}), NULL, NULL);
        assert_contains(tassel_model_warning(model, 0), cases[i][1]);
        tassel_model_destroy(model);
    }
}

static void real_project_matches_its_export(void **state) {
    (void)state;
    const char *exported = "bedrock/shapeshifter.geo.json";
    assert_same_model(test_load_data("bedrock/shapeshifter.geo.bbmodel"), test_load_data(exported));

    /* Blockbench also saves the rectangle it worked out for each face: a check on our own box layout and mirror. */
    test_file file = test_read_data("bedrock/shapeshifter.geo.bbmodel");
    for (char *key = (char *)file.bytes; (key = strstr(key, "\"box_uv\""));)
        key[1] = 'n';
    assert_same_model(tassel_model_load(file.bytes, file.size, NULL, NULL, NULL), test_load_data(exported));
    free(file.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(box_uv_unfolds_the_six_sides),
                                       cmocka_unit_test(mirror_and_inflate_move_the_faces_and_keep_the_texels),
                                       cmocka_unit_test(per_face_uv_flips_turns_and_omits),
                                       cmocka_unit_test(rotations_turn_x_first_about_the_pivot),
                                       cmocka_unit_test(legacy_geometries_are_picked_by_name_and_inherit),
                                       cmocka_unit_test(textures_are_found_and_a_strip_shows_its_first_frame),
                                       cmocka_unit_test(projects_of_both_layouts_match_their_export),
                                       cmocka_unit_test(bad_files_say_where_and_what),
                                       cmocka_unit_test(what_is_not_understood_is_a_warning),
                                       cmocka_unit_test(real_project_matches_its_export)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
