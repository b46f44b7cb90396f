/* Cut-off files, values of the wrong type, failed allocations and sheer size. */
#include "pack.h"

#include <stdlib.h>
#include <string.h>
#include <tassel/physics.h>

enum { DEFINITION, GEOMETRY, PROJECT, POINT, CLIP, TEXT_COUNT };

static const char *const TEXTS[TEXT_COUNT] = {
    "{'geometry': 'ear', 'texture': 'ear', 'target': {'tag': 'lop'}, 'scale': 2, 'rotation': [1, 2, 3], 'stages': "
    "{'baby': {'geometry': 'stub', 'offset': [0, 1, 0]}}, 'physics': {'chains': [{'bones': ['ear'], 'segments': 3}, "
    "{'bones': ['fluff']}]}}",
    GEO("{'name': 'ear', 'pivot': [0, 1, 0], 'cubes': [{'origin': [0, 0, 0], 'size': [2, 8, 1], 'uv': [0, 0]}, "
        "{'size': [1, 1, 1], 'inflate': 1, 'rotation': [1, 2, 3], 'uv': {'up': {'uv': [1, 1], 'uv_rotation': 90}}}]}, "
        "{'name': 'tip', 'parent': 'EAR', 'pivot': [0, 8, 0]}"),
    "{'meta': {'format_version': '5.0'}, 'resolution': {'width': 16}, 'textures': [{'uuid': 't', 'source': "
    "'data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAABAAAAAQ'}], 'elements': [{'uuid': 'e', 'from': [0, 0, 0], "
    "'to': [1, 4, 1], 'faces': {'north': {'uv': [0, 0, 1, 1], 'texture': 0}}}], 'groups': [{'uuid': 'g', "
    "'name': 'ear'}], 'outliner': [{'uuid': 'g', 'children': ['e', {'uuid': 'f', 'name': 'fluff'}]}], 'animations': "
    "[{'length': 1, 'animators': {'f': {'keyframes': [{'channel': 'position', 'time': 0.5, 'interpolation': 'bezier', "
    "'data_points': [{'x': 'q.anim_time + v.x'}, {'y': 1}]}, {'channel': 'position', 'time': 1}]}}}]}",
    "{'bone': 'head', 'offset': [3, -7, 0], 'tags': ['lop'], 'mirror': true}",
    "{'animations': {'a': {'animation_length': 2, 'bones': {'ear': {'rotation': {'0.5': {'pre': [1, 2, 3], 'post': "
    "'math.sin(q.anim_time) * this', 'lerp_mode': 'catmullrom'}, '1': {'vector': [1, 2, 3], 'easing': 'easeInBack', "
    "'easingArgs': [2]}}, 'scale': 2}}}}}"};

/* Destroys the model, which may be NULL. */
static bool use(tassel_model *model, const char *clip, tassel_error *error) {
    tassel_bytes glb = {0};
    tassel_rig *rig = NULL;
    bool worked = model && try_load_clip(model, clip, NULL, NULL, error) == TASSEL_OK &&
                  tassel_model_write_glb(model, &glb, error) == TASSEL_OK &&
                  (!model->physics || (rig = tassel_model_create_rig(model, error)));
    tassel_rig_destroy(rig);
    tassel_bytes_free(&glb);
    tassel_model_destroy(model);
    return worked;
}

/* Loads the pack at both stages, and then each geometry as a model of its own. */
static tassel_status use_all(const char *const *texts, tassel_allocator allocator) {
    const pack_file pack[] = {{"ear.json", texts[DEFINITION]},
                              {"geo/ear.geo.json", texts[GEOMETRY]},
                              {"bbmodel/stub.bbmodel", texts[PROJECT]},
                              {"textures/ear.png", "64 32"},
                              {"../attachment_point/a.json", texts[POINT]},
                              {"../attachment_point/b.json", TEXTS[POINT]},
                              {NULL, NULL}};
    const pack_file *const starts[] = {pack, pack, pack + GEOMETRY, pack + PROJECT};
    tassel_load_options options = tassel_default_load_options();
    options.allocator = allocator;
    for (int i = 0; i < TASSEL_COUNT(starts); i++) {
        tassel_error error = {TASSEL_OK, ""};
        options.stage = i == 1 ? "baby" : NULL;
        if (!use(pack_try_load(starts[i], &options, &error), texts[CLIP], &error)) {
            assert_true(error.status != TASSEL_OK && error.message[0]);
            return error.status;
        }
    }
    return TASSEL_OK;
}

static tassel_status use_with(int index, const char *text) {
    const char *texts[TEXT_COUNT];
    memcpy((void *)texts, (const void *)TEXTS, sizeof texts);
    texts[index] = text;
    test_memory memory = {0};
    tassel_status status = use_all(texts, test_allocator(&memory));
    assert_int_equal(memory.live_blocks, 0);
    return status;
}

static void every_truncation_is_refused(void **state) {
    (void)state;
    for (int i = 0; i < TEXT_COUNT; i++) {
        char text[1024];
        for (int length = 0; TEXTS[i][length]; length++)
            assert_int_not_equal(use_with(i, tassel_format(text, sizeof text, "%.*s", length, TEXTS[i])), TASSEL_OK);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void replace_each_value(int index, const tassel_json_document *document, const tassel_json *value) {
    static const char *const strangers[] = {"null", "true", "-1", "1e300", "''", "'x'", "[]", "[{}]", "{}", "{'a': 1}"};
    int start = (int)(value->source - document->text);
    for (int i = 0; i < TASSEL_COUNT(strangers); i++) {
        char text[1024];
        use_with(index, tassel_format(text, sizeof text, "%.*s%s%s", start, TEXTS[index], strangers[i],
                                      TEXTS[index] + start + value->source_length));
    }
    for (int32_t i = 0; i < value->count; i++)
        replace_each_value(index, document, &value->items[i]);
}

static void a_stranger_in_any_place_loads_or_is_refused(void **state) {
    (void)state;
    for (int i = 0; i < TEXT_COUNT; i++) {
        tassel_arena arena = tassel_arena_make(NULL);
        tassel_json_document document;
        char *json = pack_json(TEXTS[i]);
        assert_int_equal(tassel_json_parse(&arena, json, strlen(json), "", TASSEL_JSON_STRICT, &document, NULL), 0);
        replace_each_value(i, &document, document.root);
        free(json);
        tassel_arena_free(&arena);
    }
}

static tassel_status use_sound_files(tassel_allocator allocator, void *context) {
    (void)context;
    return use_all(TEXTS, allocator);
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    test_each_allocation_failing(use_sound_files, NULL);
}

static tassel_model *load_deep(int depth, tassel_error *error) {
    tassel_buffer text = tassel_buffer_make(NULL);
    tassel_buffer_string(&text, "{'geometry.deep': {'bones': [{'name': 'b0'}");
    for (int i = 1; i < depth; i++)
        tassel_buffer_printf(&text, ", {'name': 'b%d', 'parent': 'B%d'}", i, i - 1);
    tassel_buffer_string(&text, "]}}");
    tassel_model *model = pack_try_load(PACK({"deep.geo.json", text.data}), NULL, error);
    tassel_buffer_free(&text);
    return model;
}

static void a_deep_skeleton_loads_up_to_the_limit(void **state) {
    (void)state;
    tassel_error error;
    tassel_model *model = load_deep(60000, &error);
    assert_int_equal(model->nodes[59999].parent, 59998);
    tassel_model_destroy(model);
    assert_null(load_deep(TASSEL_MAX_BONES + 1, &error));
    assert_int_equal(error.status, TASSEL_ERROR_LIMIT);
}

static void a_small_animation_cannot_ask_for_endless_work(void **state) {
    (void)state;
    tassel_buffer text = tassel_buffer_make(NULL);
    tassel_buffer_string(&text, "{'animations': {'a': {'animation_length': 3600, 'bones': {'ear': {'scale': '0");
    for (int i = 0; i < 1000; i++)
        tassel_buffer_string(&text, "+q.anim_time");
    tassel_buffer_string(&text, "'}}}}}");
    assert_int_equal(use_with(CLIP, text.data), TASSEL_ERROR_LIMIT);
    tassel_buffer_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_truncation_is_refused), cmocka_unit_test(a_stranger_in_any_place_loads_or_is_refused),
        cmocka_unit_test(each_allocation_may_fail), cmocka_unit_test(a_deep_skeleton_loads_up_to_the_limit),
        cmocka_unit_test(a_small_animation_cannot_ask_for_endless_work)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
