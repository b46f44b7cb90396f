#include "figure.h"
#include "buffer.h"

#include <string.h>

enum { TEXT_SIZE = 1 << 14, TEXT_COUNT = 8 };

static tassel_buffer next_text(void) {
    static char texts[TEXT_COUNT][TEXT_SIZE];
    static int next;
    return tassel_buffer_over(texts[next++ % TEXT_COUNT], TEXT_SIZE);
}

static void put_text(tassel_buffer *out, const char *text, const char *hash) {
    for (; *text; text++)
        tassel_buffer_string(out, *text == '@' ? hash : *text == '\'' ? "\"" : (char[]){*text, 0});
}

tassel_model *figure_try(const char *extensions, tassel_allocator allocator, tassel_error *error) {
    char text[TEXT_SIZE];
    tassel_buffer gltf = tassel_buffer_over(text, sizeof text);
    put_text(&gltf,
             "{'asset':{'version':'2.0'},'scenes':[{'nodes':[0]}],'nodes':["
             "{'name':'Hips','translation':[0,1,0],'children':[1,8,11]},"
             "{'name':'Head','translation':[0,0.6,0],'children':[2,6]},"
             "{'name':'Hair_springBone_1','translation':[0,0.1,-0.15],'children':[3]},"
             "{'name':'Hair_springBone_2','translation':[0,-0.1,-0.05],'children':[5,4]},"
             "{'name':'Hair_springBone_end','translation':[0,-0.1,0]},"
             "{'name':'Ribbon','translation':[0.1,0,0]},"
             "{'name':'Ear.L_springbone','translation':[0.1,0,0],'children':[7]},"
             "{'name':'Ear.L_springbone_end','translation':[0,-0.05,0]},"
             "{'name':'Tail_1','translation':[0,0,-0.1],'children':[9]},"
             "{'name':'Tail_2','translation':[0,0,-0.1],'children':[10]},"
             "{'name':'Tail_3','translation':[0,0,-0.1]},"
             "{'name':'Cape','translation':[0,0.5,-0.1],'children':[12]},"
             "{'name':'Cape_1','translation':[0,-0.2,0],'children':[13]},"
             "{'name':'Cape_2','translation':[0,-0.2,0]}],'extensions':",
             "");
    put_text(&gltf, extensions ? extensions : "{}", "");
    tassel_buffer_char(&gltf, '}');
    tassel_load_options options = tassel_default_load_options();
    options.allocator = allocator;
    return tassel_model_load(text, gltf.size, "figure.gltf", &options, error);
}

tassel_model *figure(const char *extensions) {
    tassel_error error;
    tassel_model *model = figure_try(extensions, (tassel_allocator){0}, &error);
    if (!model)
        fail_msg("%s", error.message);
    return model;
}

const char *figure_text(const char *text) {
    tassel_model *model = figure(NULL);
    tassel_buffer out = next_text();
    put_text(&out, text, tassel_model_hash(model));
    tassel_model_destroy(model);
    return out.data;
}

const char *figure_warnings(const tassel_physics *physics) {
    tassel_buffer out = next_text();
    for (int32_t i = 0; i < tassel_physics_warning_count(physics); i++)
        tassel_buffer_printf(&out, "%s\n", tassel_physics_warning(physics, i));
    return out.data;
}

const char *figure_messages(const char *text) {
    tassel_model *model = figure(NULL);
    tassel_error error;
    text = figure_text(text);
    tassel_physics *physics = tassel_physics_load(model, text, strlen(text), "f.json", &error);
    tassel_rig *rig = physics ? tassel_physics_create_rig(physics, &error) : NULL;
    const char *messages =
        rig ? figure_warnings(physics) : tassel_format(next_text().data, TEXT_SIZE, "error: %s", error.message);
    tassel_rig_destroy(rig);
    tassel_physics_destroy(physics);
    tassel_model_destroy(model);
    return messages;
}

const char *figure_as_rig(const void *bytes, size_t size) {
    tassel_model *model = figure(NULL);
    tassel_error error;
    tassel_bytes file = {0};
    tassel_physics *physics = tassel_physics_load(model, bytes, size, "f.json", &error);
    if (!physics || tassel_physics_convert(physics, TASSEL_PHYSICS_RIG, &file, NULL, &error) != TASSEL_OK)
        fail_msg("%s", error.message);
    tassel_buffer out = next_text();
    tassel_buffer_append(&out, file.data, file.size);
    tassel_bytes_free(&file);
    tassel_physics_destroy(physics);
    tassel_model_destroy(model);
    return out.data;
}

test_file figure_rig_file(void) {
    test_file file = test_read_file(TASSEL_SOURCE_DIR "/tests/physics/version1.tassel.json");
    assert_non_null(file.bytes);
    return file;
}
