/* What the reader keeps of a glTF for the writer, and the format's own numbers. */
#ifndef TASSEL_FORMATS_GLTF_SOURCE_H
#define TASSEL_FORMATS_GLTF_SOURCE_H

#include "model.h"

enum {
    GLB_MAGIC = 0x46546C67,
    GLB_JSON_CHUNK = 0x4E4F534A,
    GLB_BINARY_CHUNK = 0x004E4942,
    GLB_HEADER_BYTES = 12,
    GLB_CHUNK_HEADER_BYTES = 8,

    GLTF_BYTE = 5120,
    GLTF_UNSIGNED_BYTE = 5121,
    GLTF_SHORT = 5122,
    GLTF_UNSIGNED_SHORT = 5123,
    GLTF_UNSIGNED_INT = 5125,
    GLTF_FLOAT = 5126,

    GLTF_TRIANGLES = 4,
    GLTF_TRIANGLE_STRIP = 5,
    GLTF_TRIANGLE_FAN = 6,

    GLTF_NEAREST = 9728,
    GLTF_LINEAR = 9729,
    GLTF_CLAMP = 33071,
    GLTF_MIRROR = 33648,
    GLTF_REPEAT = 10497,
    GLTF_VERTEX_TARGET = 34962,
    GLTF_INDEX_TARGET = 34963
};

/* In the order of tassel_path, tassel_interpolation and tassel_alpha_mode. */
extern const char *const tassel_gltf_paths[4];
extern const char *const tassel_gltf_interpolations[3];
extern const char *const tassel_gltf_alpha_modes[3];

typedef struct tassel_gltf_span {
    const uint8_t *bytes; /* NULL for a buffer that exists only once meshopt is decoded */
    size_t size;
} tassel_gltf_span;

typedef struct tassel_gltf_view {
    int32_t buffer;
    size_t offset, size, stride;
    const char *compressed; /* the extension to decode it with, if there is no plain copy */
} tassel_gltf_view;

struct tassel_gltf_source {
    tassel_gltf_span *buffers;
    tassel_gltf_view *views;
    int32_t buffer_count, view_count;
    int32_t *parents;              /* of each node, as loaded */
    tassel_gltf_span extra_chunks; /* a GLB's chunks of other types, with their headers */
};

static inline uint32_t tassel_gltf_u32(const uint8_t *bytes) {
    return (uint32_t)bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static inline const tassel_json *tassel_gltf_extension(const tassel_json *owner, const char *name) {
    return tassel_json_get(tassel_json_get(owner, "extensions"), name);
}

/* A buffer's or a view's meshopt extension under either of its names, or NULL. */
static inline const tassel_json *tassel_gltf_meshopt(const tassel_json *owner) {
    const tassel_json *extension = tassel_gltf_extension(owner, "EXT_meshopt_compression");
    return extension ? extension : tassel_gltf_extension(owner, "KHR_meshopt_compression");
}

#endif
