/* Files that are cut short, damaged, too large or very deep, and memory that runs out. */
#include "documents.h"

#include <stdlib.h>
#include <string.h>

static tassel_bytes triangle_glb(void) {
    tassel_model *model = build_triangle(NULL);
    tassel_bytes glb = write_glb(model);
    tassel_model_destroy(model);
    return glb;
}

/* All that a caller does with a file. */
static tassel_status use(const void *bytes, size_t size, tassel_allocator allocator, tassel_error *error) {
    tassel_load_options options = tassel_default_load_options();
    options.allocator = allocator;
    tassel_model *model = tassel_model_load(bytes, size, "file", &options, error);
    if (!model)
        return error->status;
    tassel_status status = TASSEL_OK;
    if (model->clip_count > 0) {
        tassel_clip clip = {.name = model->clips[0].name,
                            .channels = model->clips[0].channels,
                            .channel_count = model->clips[0].channel_count};
        status = tassel_model_load_clip(model, bytes, size, "file", &options, NULL, 0, NULL, error);
        if (status == TASSEL_OK && tassel_model_put_clip(model, &clip) < 0)
            status = tassel_out_of_memory(error);
    }
    tassel_bytes glb = {0};
    if (status == TASSEL_OK)
        status = tassel_model_write_glb(model, &glb, error);
    tassel_bytes_free(&glb);
    tassel_model_destroy(model);
    return status;
}

static void assert_each_truncation_fails(const void *bytes, size_t size) {
    for (size_t length = 0; length < size; length++) {
        /* A copy of just this length, so that a sanitizer sees any read past it. */
        uint8_t *cut = malloc(length + !length);
        assert_non_null(cut);
        memcpy(cut, bytes, length);
        test_memory memory = {0};
        tassel_error error = {0};
        assert_int_equal(use(cut, length, test_allocator(&memory), &error), TASSEL_ERROR_INVALID);
        assert_contains(error.message, "file");
        assert_int_equal(memory.live_blocks, 0);
        free(cut);
    }
}

static void every_truncation_is_a_clean_error(void **state) {
    (void)state;
    tassel_bytes glb = triangle_glb();
    assert_each_truncation_fails(glb.data, glb.size);
    tassel_bytes_free(&glb);
    tassel_buffer text = make_gltf("'nodes':[{'name':'a'}]", "data", 4);
    assert_each_truncation_fails(text.data, text.size);
    tassel_buffer_free(&text);
}

static tassel_buffer small_vrma(void) {
    static const float keys[] = {1, 0, 0, 0, 1};
    return make_gltf("'nodes':[{'translation':[0,1,0]}],'extensions':{'VRMC_vrm_animation':{'humanoid':{'humanBones':"
                     "{'hips':{'node':0}}}}},'animations':[{'channels':[{'sampler':0,'target':{'node':0,'path':"
                     "'rotation'}},{'sampler':1,'target':{'node':0,'path':'translation'}}],'samplers':[{'input':0,"
                     "'output':1},{'input':0,'output':2}]}],'accessors':[{'bufferView':0,'componentType':5126,'type':"
                     "'SCALAR','count':1},{'bufferView':0,'byteOffset':4,'componentType':5126,'type':'VEC4','count':1},"
                     "{'bufferView':0,'componentType':5126,'type':'VEC3','count':1}]",
                     keys, sizeof keys);
}

static void every_truncation_of_a_clip_leaves_the_model_as_it_was(void **state) {
    (void)state;
    tassel_buffer text = small_vrma();
    test_memory memory = {0};
    tassel_load_options options = tassel_default_load_options();
    options.allocator = test_allocator(&memory);
    tassel_model *model = tassel_model_load(text.data, text.size, NULL, &options, NULL);
    tassel_bytes glb = write_glb(model);
    const test_file files[] = {{(uint8_t *)text.data, text.size}, {glb.data, glb.size}};
    for (int32_t i = 0; i < TASSEL_COUNT(files); i++)
        for (size_t size = 0; size <= files[i].size; size++) {
            assert_int_equal(tassel_model_clip_count(model), 1 + i);
            assert_int_equal(tassel_model_load_clip(model, files[i].bytes, size, NULL, NULL, NULL, 0, NULL, NULL),
                             size < files[i].size ? TASSEL_ERROR_INVALID : TASSEL_OK);
        }
    tassel_bytes_free(&glb);
    tassel_model_destroy(model);
    tassel_buffer_free(&text);
    assert_int_equal(memory.live_blocks, 0);
}

static void every_damaged_byte_is_read_or_refused(void **state) {
    (void)state;
    tassel_bytes glb = triangle_glb();
    for (size_t i = 0; i < glb.size; i++) {
        uint8_t original = glb.data[i];
        const uint8_t replacements[] = {(uint8_t)(original ^ 1), '9', 0xFF};
        for (size_t j = 0; j < sizeof replacements; j++) {
            glb.data[i] = replacements[j];
            test_memory memory = {0};
            tassel_error error = {0};
            assert_int_not_equal(use(glb.data, glb.size, test_allocator(&memory), &error), TASSEL_ERROR_MEMORY);
            assert_int_equal(memory.live_blocks, 0);
        }
        glb.data[i] = original;
    }
    tassel_bytes_free(&glb);
}

static tassel_status use_bytes(tassel_allocator allocator, void *context) {
    const test_file *file = context;
    tassel_error error;
    return use(file->bytes, file->size, allocator, &error);
}

static tassel_status build_and_write(tassel_allocator allocator, void *context) {
    (void)context;
    tassel_model *model = build_triangle(&allocator);
    tassel_bytes glb = {0};
    tassel_status status = model ? tassel_model_write_glb(model, &glb, NULL) : TASSEL_ERROR_MEMORY;
    tassel_bytes_free(&glb);
    tassel_model_destroy(model);
    return status;
}

static tassel_status segment_and_write(tassel_allocator allocator, void *context) {
    static const char chain[] = "{\"chains\": [{\"bones\": [\"Root\"], \"segments\": 3}]}";
    const tassel_bytes *source = context;
    tassel_load_options options = tassel_default_load_options();
    options.allocator = allocator;
    tassel_error error = {0};
    tassel_bytes glb = {0};
    tassel_model *model = tassel_model_load(source->data, source->size, NULL, &options, &error);
    tassel_physics *physics = model ? tassel_physics_load(model, chain, strlen(chain), NULL, &error) : NULL;
    if (physics && tassel_model_write_glb(model, &glb, &error) == TASSEL_OK)
        assert_int_equal(model->skins[0].joint_count, 4);
    tassel_bytes_free(&glb);
    tassel_physics_destroy(physics);
    tassel_model_destroy(model);
    return error.status;
}

static void every_allocation_may_fail(void **state) {
    (void)state;
    test_each_allocation_failing(build_and_write, NULL);
    tassel_buffer vrma = small_vrma();
    test_each_allocation_failing(use_bytes, &(test_file){(uint8_t *)vrma.data, vrma.size});
    tassel_buffer_free(&vrma);
    tassel_bytes glb = triangle_glb();
    test_each_allocation_failing(use_bytes, &(test_file){glb.data, glb.size});
    test_each_allocation_failing(segment_and_write, &glb);
    tassel_bytes_free(&glb);
}

static void every_allocation_may_fail_in_real_files(void **state) {
    (void)state;
    const char *names[] = {"vrm/Run.vrma", "gltf/RiggedSimple/glTF-Embedded/RiggedSimple.gltf",
                           "gltf/Fox/glTF-Binary/Fox.glb"};
    for (int32_t i = 0; i < TASSEL_COUNT(names); i++) {
        test_file file = test_read_data(names[i]);
        test_each_allocation_failing(use_bytes, &file);
        free(file.bytes);
    }
}

static void assert_refused_cheaply(tassel_buffer text, tassel_status status, const char *message) {
    test_memory memory = {0};
    tassel_error error;
    assert_int_equal(use(text.data, text.size, test_allocator(&memory), &error), status);
    assert_contains(error.message, message);
    assert_true(memory.peak_bytes < (size_t)2 * 1024 * 1024 + 100 * text.size);
    tassel_buffer_free(&text);
}

static void limits_are_named(void **state) {
    (void)state;
    tassel_error error;
    assert_null(tassel_model_load("glTF", (size_t)TASSEL_MAX_FILE_BYTES + 1, "file", NULL, &error));
    assert_int_equal(error.status, TASSEL_ERROR_LIMIT);
    assert_contains(error.message, "1 GiB");

    tassel_buffer members = tassel_buffer_make(NULL);
    tassel_buffer_string(&members, "'extras':");
    tassel_buffer_repeat(&members, '[', 256);
    tassel_buffer_repeat(&members, ']', 256);
    assert_refused_cheaply(make_gltf(members.data, NULL, 0), TASSEL_ERROR_LIMIT, "256");
    tassel_buffer_free(&members);
}

static void counts_need_bytes_behind_them(void **state) {
    (void)state;
    assert_refused_cheaply(make_gltf("'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],'accessors':["
                                     "{'componentType':5126,'type':'VEC3','count':100000000}]",
                                     NULL, 0),
                           TASSEL_ERROR_INVALID, "more than the file's bytes can hold");

    static const uint8_t zeros[60000];
    tassel_buffer members = tassel_buffer_make(NULL);
    tassel_buffer_string(&members, "'meshes':[{'primitives':[{}");
    for (int i = 0; i < 1000; i++)
        tassel_buffer_printf(&members, ",{'attributes':{'POSITION':%d}}", i);
    tassel_buffer_string(&members, "]}],'accessors':[");
    for (int i = 0; i < 1000; i++)
        tassel_buffer_printf(&members, "{'bufferView':0,'componentType':5121,'type':'VEC3','count':20000}%c",
                             i < 999 ? ',' : ']');
    assert_refused_cheaply(make_gltf(members.data, zeros, sizeof zeros), TASSEL_ERROR_INVALID, "more than the file's");
    tassel_buffer_free(&members);
}

/* Returns the most memory in use. Children come before their parents, each 1 above it. */
static size_t use_chain(int32_t depth) {
    tassel_buffer members = tassel_buffer_make(NULL);
    tassel_buffer_string(&members, "'nodes':[{'translation':[0,1,0]}");
    for (int32_t i = 1; i < depth; i++)
        tassel_buffer_printf(&members, ",{'translation':[0,1,0],'children':[%d]}", i - 1);
    tassel_buffer_string(&members, "],'animations':[{'channels':[{'sampler':0,'target':{'node':0,'path':'scale'}}],"
                                   "'samplers':[{'input':0,'output':1}]}],'accessors':[{'componentType':5126,"
                                   "'type':'SCALAR','count':1},{'componentType':5126,'type':'VEC3','count':1}]");
    tassel_buffer text = make_gltf(members.data, NULL, 0);
    test_memory memory = {0};
    tassel_error error;
    assert_int_equal(use(text.data, text.size, test_allocator(&memory), &error), TASSEL_OK);

    tassel_model *model = load_gltf(members.data, NULL, 0);
    tassel_mat4 *world = tassel_model_alloc(model, (size_t)depth, sizeof *world);
    tassel_model_world_matrices(model, NULL, world);
    assert_near(world[0].m[13], depth, 0);
    tassel_model_destroy(model);
    tassel_buffer_free(&text);
    tassel_buffer_free(&members);
    return memory.peak_bytes;
}

static void a_skeleton_60000_deep_works_in_linear_memory(void **state) {
    (void)state;
    assert_true(use_chain(60000) <= 12 * use_chain(6000));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_truncation_is_a_clean_error),
        cmocka_unit_test(every_truncation_of_a_clip_leaves_the_model_as_it_was),
        cmocka_unit_test(every_damaged_byte_is_read_or_refused),
        cmocka_unit_test(every_allocation_may_fail),
        cmocka_unit_test(every_allocation_may_fail_in_real_files),
        cmocka_unit_test(limits_are_named),
        cmocka_unit_test(counts_need_bytes_behind_them),
        cmocka_unit_test(a_skeleton_60000_deep_works_in_linear_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
