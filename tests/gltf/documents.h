/* Small glTF files for tests. Their JSON is written with ' for ". */
#ifndef TASSEL_TESTS_GLTF_DOCUMENTS_H
#define TASSEL_TESTS_GLTF_DOCUMENTS_H

#include "model.h"
#include "support.h"

/* `members` follow the root's "asset". With `data`, buffer 0 holds it and view 0 spans it, unless `members` has views.
 */
tassel_buffer make_gltf(const char *members, const void *data, size_t size);
/* NULL on failure. */
tassel_model *try_gltf(const char *members, const void *data, size_t size, tassel_error *error);
tassel_model *load_gltf(const char *members, const void *data, size_t size);
void assert_refused(const char *members, const void *data, size_t size, const char *message);

/* A skinned, textured, animated triangle on the bones Root > Tip, built in memory. */
tassel_model *build_triangle(const tassel_allocator *allocator);
tassel_bytes write_glb(const tassel_model *model);
/* Frees the bytes. */
tassel_model *load_glb(tassel_bytes glb);

#endif
