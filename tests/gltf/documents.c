#include "documents.h"

#include <string.h>

tassel_buffer make_gltf(const char *members, const void *data, size_t size) {
    tassel_buffer text = tassel_buffer_make(NULL);
    tassel_buffer_printf(&text, "{'asset':{'version':'2.0'},%s", members);
    if (data) {
        tassel_buffer_printf(&text, ",'buffers':[{'byteLength':%zu,'uri':'data:application/octet-stream;base64,", size);
        test_base64_encode(&text, data, size);
        tassel_buffer_string(&text, "'}]");
        if (!strstr(members, "'bufferViews'"))
            tassel_buffer_printf(&text, ",'bufferViews':[{'buffer':0,'byteLength':%zu}]", size);
    }
    tassel_buffer_char(&text, '}');
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] == '\'')
            text.data[i] = '"';
    return text;
}

tassel_model *try_gltf(const char *members, const void *data, size_t size, tassel_error *error) {
    tassel_buffer text = make_gltf(members, data, size);
    tassel_model *model = tassel_model_load(text.data, text.size, "test.gltf", NULL, error);
    tassel_buffer_free(&text);
    return model;
}

tassel_model *load_gltf(const char *members, const void *data, size_t size) {
    tassel_error error;
    tassel_model *model = try_gltf(members, data, size, &error);
    if (!model)
        fail_msg("%s", error.message);
    return model;
}

void assert_refused(const char *members, const void *data, size_t size, const char *message) {
    tassel_error error;
    if (try_gltf(members, data, size, &error))
        fail_msg("it loaded: %s", members);
    assert_contains(error.message, "test.gltf");
    assert_contains(error.message, message);
}

tassel_model *build_triangle(const tassel_allocator *allocator) {
    static const tassel_vec3 positions[] = {{0, 0, 0}, {1, 0, 0}, {0, 2, 0}};
    static const tassel_vec2 uvs[] = {{0, 0}, {1, 0}, {0, 1}};
    static const uint16_t joints[] = {0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0};
    static const float weights[] = {1, 0, 0, 0, 1, 0, 0, 0, 0.75f, 0.25f, 0, 0};
    static const uint32_t indices[] = {0, 1, 2};
    static const int32_t bones[] = {0, 1};
    static const float times[] = {0, 1};
    static const float turns[] = {0, 0, 0, 1, 0, 0, 1, 0};
    static const tassel_channel channel = {
        .node = 1, .path = TASSEL_PATH_ROTATION, .width = 4, .key_count = 2, .times = times, .values = turns};
    tassel_model *model = tassel_model_create(allocator, "triangle", NULL);
    if (!model)
        return NULL;
    tassel_transform raised = tassel_identity_transform();
    raised.translation.y = 1;
    tassel_model_add_node(model, "Root", -1, tassel_identity_transform());
    tassel_model_add_node(model, "Tip", 0, raised);
    int32_t body = tassel_model_add_node(model, "Body", -1, tassel_identity_transform());
    tassel_material material = tassel_default_material();
    material.image =
        tassel_model_add_image(model, &(tassel_image){"skin", "image/png", (const uint8_t *)"\x89PNG!", 5});
    material.nearest = true;
    material.alpha_mode = TASSEL_ALPHA_MASK;
    tassel_primitive primitive = {.vertex_count = 3,
                                  .positions = positions,
                                  .uvs = uvs,
                                  .joints = joints,
                                  .weights = weights,
                                  .influences = 4,
                                  .indices = indices,
                                  .index_count = 3,
                                  .material = tassel_model_add_material(model, &material)};
    tassel_mesh mesh = {"Body", tassel_model_copy(model, &primitive, 1, sizeof primitive), 1};
    if (body >= 0) {
        model->nodes[body].mesh = tassel_model_add_mesh(model, &mesh);
        model->nodes[body].skin = tassel_model_add_skin(model, &(tassel_skin){.joints = bones, .joint_count = 2});
    }
    tassel_model_add_clip(model, &(tassel_clip){.name = "wave", .channels = &channel, .channel_count = 1});
    if (tassel_model_finish(model, NULL) == TASSEL_OK)
        return model;
    tassel_model_destroy(model);
    return NULL;
}

tassel_bytes write_glb(const tassel_model *model) {
    tassel_bytes glb;
    tassel_error error;
    if (tassel_model_write_glb(model, &glb, &error) != TASSEL_OK)
        fail_msg("%s", error.message);
    return glb;
}

tassel_model *load_glb(tassel_bytes glb) {
    tassel_error error;
    tassel_model *model = tassel_model_load(glb.data, glb.size, "written.glb", NULL, &error);
    tassel_bytes_free(&glb);
    if (!model)
        fail_msg("%s", error.message);
    return model;
}
