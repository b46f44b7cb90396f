/* A model's rigid meshes as loose triangles, to compare however they were divided. */
#ifndef TASSEL_TESTS_BEDROCK_SURFACE_H
#define TASSEL_TESTS_BEDROCK_SURFACE_H

#include "pack.h"

typedef struct surface_triangle {
    tassel_vec3 corners[3], normal;
    tassel_vec2 uvs[3];
} surface_triangle;

/* Starts as all zero. */
typedef struct surface {
    surface_triangle *triangles;
    int32_t count;
} surface;

void surface_add(surface *s, const tassel_model *model, int32_t bone, const tassel_mat4 *matrix);
/* Every bone, at rest. */
surface surface_of(const tassel_model *model);
void surface_free(surface *s);

double surface_area(const surface *s);
/* False if nothing there faces that way. */
bool surface_uv_at(const surface *s, tassel_vec3 point, tassel_vec3 normal, tassel_vec2 *uv);
/* The same area, and at points all over each of them the other faces the same way and shows the same texel. */
void assert_same_surface(const surface *a, const surface *b);

#endif
