/* A Decentraland hair: the avatar's bones from the hips to the head, and one chain of spring bones. */
#include "builder.h"
#include "samples.h"

enum { HAIR = 0x7A4FD0, HAIR_DEEP = 0x55359E, HAIR_TIP = 0xF080C0, RIBBON = 0xFFC53D, CHAIN_BONES = 5 };

/* In centimetres, as the avatar's armature is. Each bone points along its own +Y, as Blender's do. */
static const struct {
    const char *name;
    tassel_vec3 translation, degrees;
} bones[] = {
    {"Avatar_Hips", {0, 0, -100}, {-90, 180, 0}},     {"Avatar_Spine", {0, -7, 0}, {0, 0, 180}},
    {"Avatar_Spine1", {0, 14.0786F, 0}, {0, 0, 0}},   {"Avatar_Spine2", {0, 14.0786F, 0}, {0, 0, 0}},
    {"Avatar_Neck", {0, 14.0786F, 0}, {0, 0, 0}},     {"Avatar_Head", {0, 24.2357F, 0}, {0, 0, 0}},
    {"Hair_springBone_1", {0, 11, -14}, {-95, 0, 0}}, {"Hair_springBone_2", {0, 10, 0}, {-55, 0, 0}},
    {"Hair_springBone_3", {0, 12, 0}, {-28, 0, 0}},   {"Hair_springBone_4", {0, 13, 0}, {6, 0, 0}},
    {"Hair_springBone_end", {0, 13, 0}, {0, 0, 0}},
};

static tassel_vertex cap_vertex(const void *context, float u, float v) {
    float around = 360 * u - 180;
    float parting = 9 * (1 - tassel_ease(0, 30, fabsf(around - 14)));
    float hairline = 20 + parting - 38 * tassel_ease(35, 85, fabsf(around)) - 30 * tassel_ease(95, 150, fabsf(around));
    float up = (hairline + (90 - hairline) * v) * TASSEL_DEGREE;
    float lift = 0.02F * tassel_ease(0, 0.1F, v) + 0.003F * cosf(14 * around * TASSEL_DEGREE) * sinf(v * 3.14F);
    float ring = powf(fmaxf(cosf(up), 0), 0.8F);
    tassel_vec3 position = {(0.13F + lift) * ring * sinf(around * TASSEL_DEGREE), 1.765F + (0.145F + lift) * sinf(up),
                            0.022F + (0.147F + lift) * ring * cosf(around * TASSEL_DEGREE)};
    tassel_vertex vertex = tassel_rigid_vertex(position, HAIR_DEEP, *(const int32_t *)context);
    vertex.color = tassel_vec3_lerp(vertex.color, tassel_linear_color(HAIR), tassel_ease(0, 0.6F, v));
    return vertex;
}

static tassel_vertex lining_vertex(const void *context, float u, float v) {
    return cap_vertex(context, 1 - u, v);
}

static tassel_model *build_hair(tassel_error *error) {
    tassel_builder builder = tassel_builder_make("hair.glb");
    tassel_transform armature = {{0, 0, 0}, tassel_quat_from_degrees((tassel_vec3){90, 0, 0}), {0.01F, 0.01F, 0.01F}};
    int32_t last = tassel_builder_local_bone(&builder, "Armature", -1, armature);
    for (int32_t i = 0; i < TASSEL_COUNT(bones); i++) {
        tassel_transform rest = {bones[i].translation, tassel_quat_from_degrees(bones[i].degrees), {1, 1, 1}};
        last = tassel_builder_local_bone(&builder, bones[i].name, last, rest);
    }
    int32_t head = last - CHAIN_BONES;
    tassel_knot ponytail[CHAIN_BONES] = {{.radius = 0.03F, .color = HAIR_DEEP},
                                         {.radius = 0.052F, .color = HAIR},
                                         {.radius = 0.056F, .color = HAIR},
                                         {.radius = 0.04F, .color = HAIR},
                                         {.radius = 0.005F, .color = HAIR_TIP}};
    for (int32_t i = 0; i < CHAIN_BONES; i++) {
        tassel_mat4 matrix = tassel_builder_bone_matrix(&builder, head + 1 + i);
        ponytail[i].position = tassel_mat4_translation(&matrix);
        ponytail[i].bone = head + 1 + (i < CHAIN_BONES - 1 ? i : i - 1); /* the end bone must carry no weight */
    }
    tassel_builder_surface(&builder, 28, 10, cap_vertex, &head);
    tassel_builder_surface(&builder, 28, 10, lining_vertex, &head);
    tassel_builder_tube(&builder, (tassel_tube){ponytail, CHAIN_BONES, .sides = 10, .rings = 3});
    tassel_builder_ring(&builder, ponytail[0].position, (tassel_vec3){0.035F, 0.015F, 0.035F}, (tassel_vec3){-80, 0, 0},
                        RIBBON, head);
    return tassel_builder_finish(&builder, "Hair", error);
}

tassel_status tassel_sample_wearable(tassel_sample_files *files, tassel_error *error) {
    tassel_status status = tassel_sample_add_model(files, "hair.glb", build_hair(error), error);
    if (status != TASSEL_OK) {
        return status;
    }
    const tassel_bytes *glb = &files->items[files->count - 1].contents;
    char hash[TASSEL_HASH_SIZE];
    char key[TASSEL_HASH_SIZE + 16];
    tassel_content_hash(glb->data, glb->size, hash);
    const char *const metadata[] = {
        "{",
        "  'version': 1,",
        "  'models': {",
        tassel_format(key, sizeof key, "    '%s': {", hash),
        "      'Hair_springBone_1': {",
        "        'stiffness': 1.2,",
        "        'gravityPower': 0.3,",
        "        'gravityDir': [0, -1, 0],",
        "        'drag': 0.35,",
        "        'isRoot': true",
        "      }",
        "    }",
        "  }",
        "}",
        NULL,
    };
    return tassel_sample_add_json(files, "hair.json", metadata, error);
}
