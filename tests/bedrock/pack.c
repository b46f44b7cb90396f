#include "pack.h"

#include <stdlib.h>
#include <string.h>

char *pack_json(const char *text) {
    char *json = malloc(strlen(text) + 1);
    assert_non_null(json);
    for (char *to = json; (*to = *text == '\'' ? '"' : *text == '`' ? '\'' : *text); to++)
        text++;
    return json;
}

/* Just the header, which is all that loading looks at. */
static void *png_header(const char *dimensions, size_t *size) {
    uint8_t header[24] = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR";
    char *rest;
    long width = strtol(dimensions, &rest, 10), height = strtol(rest, NULL, 10);
    header[18] = (uint8_t)(width >> 8);
    header[19] = (uint8_t)width;
    header[22] = (uint8_t)(height >> 8);
    header[23] = (uint8_t)height;
    *size = sizeof header;
    return memcpy(malloc(sizeof header), header, sizeof header);
}

static tassel_status read_file(void *context, const char *path, const void **bytes, size_t *size) {
    for (const pack_file *file = context; file->path; file++) {
        if (strcmp(file->path, path) != 0)
            continue;
        *size = strlen(file->text);
        *bytes = strstr(path, ".png") ? png_header(file->text, size) : pack_json(file->text);
        return TASSEL_OK;
    }
    return TASSEL_ERROR_NOT_FOUND;
}

static void release_file(void *context, const void *bytes, size_t size) {
    (void)context;
    (void)size;
    free((void *)bytes);
}

static tassel_status list_folder(void *context, const char *folder, void (*found)(void *search, const char *name),
                                 void *search) {
    size_t length = strlen(folder);
    char last[256] = "";
    for (const pack_file *file = context; file->path; file++) {
        if (strncmp(file->path, folder, length) != 0 || file->path[length] != '/')
            continue;
        const char *below = file->path + length + 1;
        char name[sizeof last];
        tassel_format(name, sizeof name, "%.*s", (int)strcspn(below, "/") + 1, below);
        if (strcmp(name, last) != 0)
            found(search, name);
        memcpy(last, name, sizeof last);
    }
    return last[0] ? TASSEL_OK : TASSEL_ERROR_NOT_FOUND;
}

tassel_model *pack_try_load(const pack_file *pack, const tassel_load_options *options, tassel_error *error) {
    tassel_load_options with_files = options ? *options : tassel_default_load_options();
    with_files.files = (tassel_file_reader){read_file, release_file, list_folder, (void *)pack};
    char *json = pack_json(pack->text);
    tassel_model *model = tassel_model_load(json, strlen(json), pack->path, &with_files, error);
    free(json);
    return model;
}

tassel_model *pack_load(const pack_file *pack, const char *stage) {
    tassel_load_options options = tassel_default_load_options();
    options.stage = stage;
    tassel_error error;
    tassel_model *model = pack_try_load(pack, &options, &error);
    if (!model)
        fail_msg("%s", error.message);
    return model;
}

tassel_model *load_geometry(const char *text) {
    return pack_load(PACK({"test.geo.json", text}, {"test.png", "64 32"}), NULL);
}

void pack_refuse(const pack_file *pack, const char *part) {
    tassel_error error;
    if (pack_try_load(pack, NULL, &error))
        fail_msg("this loads, but should fail with \"%s\": %s", part, pack->text);
    assert_contains(error.message, part);
}

tassel_status try_load_clip(tassel_model *model, const char *text, const char *name, tassel_clip_import *result,
                            tassel_error *error) {
    tassel_load_options options = tassel_default_load_options();
    options.fragment = name;
    char *json = pack_json(text);
    tassel_status status =
        tassel_model_load_clip(model, json, strlen(json), "test.animation.json", &options, NULL, 0, result, error);
    free(json);
    return status;
}

int count_warnings(const tassel_model *model, const char *part) {
    int count = 0;
    for (int32_t i = 0; i < tassel_model_warning_count(model); i++)
        count += strstr(tassel_model_warning(model, i), part) != NULL;
    return count;
}

int32_t bone_named(const tassel_model *model, const char *name) {
    tassel_error error;
    int32_t bone = tassel_model_find_bone(model, name, &error);
    if (bone < 0)
        fail_msg("%s", error.message);
    return bone;
}

tassel_mat4 bone_matrix(const tassel_model *model, const tassel_transform *pose, int32_t bone) {
    tassel_mat4 matrix = tassel_mat4_identity();
    for (; bone >= 0; bone = model->nodes[bone].parent) {
        tassel_mat4 local = tassel_mat4_from_transform(pose ? &pose[bone] : &model->nodes[bone].rest);
        matrix = tassel_mat4_mul(&local, &matrix);
    }
    return matrix;
}

tassel_vec3 pixels(double x, double y, double z) {
    return (tassel_vec3){(float)(x / 16), (float)(y / 16), (float)(-z / 16)};
}
