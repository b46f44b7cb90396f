/* Files in memory, written with single quotes for double ones (and a backtick for a single one). */
#ifndef TASSEL_TESTS_BEDROCK_PACK_H
#define TASSEL_TESTS_BEDROCK_PACK_H

#include "model.h"
#include "support.h"

/* A pack is a list that ends in a NULL path. The first file is the one that is loaded, and the other paths are from its
 * folder. A .png's text is its width and height. */
typedef struct pack_file {
    const char *path, *text;
} pack_file;

#define PACK(...) ((const pack_file[]){__VA_ARGS__, {NULL, NULL}})
#define GEO(bones)                                                                                                     \
    "{'format_version': '1.12.0', 'minecraft:geometry': [{'description': {'identifier': 'geometry.test', "             \
    "'texture_width': 64, 'texture_height': 32}, 'bones': [" bones "]}]}"
#define TEXEL(uv) ((tassel_vec3){64 * (uv).x, 32 * (uv).y, 0})

/* Release with free. */
char *pack_json(const char *text);

/* `options` may be NULL; its `files` are filled in. */
tassel_model *pack_try_load(const pack_file *pack, const tassel_load_options *options, tassel_error *error);
/* Fails the test if the load does. */
tassel_model *pack_load(const pack_file *pack, const char *stage);
tassel_model *load_geometry(const char *text);
/* Fails the test unless the load fails with a message that holds `part`. */
void pack_refuse(const pack_file *pack, const char *part);

tassel_status try_load_clip(tassel_model *model, const char *text, const char *name, tassel_clip_import *result,
                            tassel_error *error);

/* How many of the model's warnings hold `part`. */
int count_warnings(const tassel_model *model, const char *part);
/* Fails the test if there is none. */
int32_t bone_named(const tassel_model *model, const char *name);
/* In the model's space. `pose` may be NULL for the rest pose. */
tassel_mat4 bone_matrix(const tassel_model *model, const tassel_transform *pose, int32_t bone);
/* A point in Bedrock's pixels, as glTF's metres. */
tassel_vec3 pixels(double x, double y, double z);

#endif
