/* The colour of a triangle at a point. Inlined into the rasteriser's inner loop. */
#ifndef TASSEL_TOOLS_SHADE_H
#define TASSEL_TOOLS_SHADE_H

#include "renderer.h"

/* Each array has the three corners' values. */
typedef struct render_surface {
    const tassel_material *material;
    const tassel_picture *texture; /* the level that suits the triangle's size, or NULL */
    tassel_vec3 normals[3];        /* on the side that is seen */
    render_color colors[3];
    tassel_vec2 uvs[3];
} render_surface;

/* The shares of the second and third corners. */
typedef tassel_vec2 render_shares;

static inline float render_blend(float first, float second, float third, render_shares at) {
    return first + (second - first) * at.x + (third - first) * at.y;
}

/* The largest level with no more than about two texels across a pixel. */
static inline const tassel_picture *render_choose_level(const render_texture *texture, const tassel_vec2 uvs[3],
                                                        float doubled_pixels) {
    float doubled_area =
        fabsf((uvs[1].x - uvs[0].x) * (uvs[2].y - uvs[0].y) - (uvs[2].x - uvs[0].x) * (uvs[1].y - uvs[0].y));
    const tassel_picture *level = texture->levels;
    while (level < texture->levels + texture->level_count - 1 &&
           doubled_area * (float)level->width * (float)level->height > 5 * doubled_pixels) {
        level++;
    }
    return level;
}

/* `corners` wind counter-clockwise on the screen. */
static inline render_surface render_make_surface(const render_part *part, const uint32_t corners[3], bool back_face,
                                                 float doubled_pixels) {
    const tassel_primitive *primitive = part->primitive;
    const tassel_material *material = &part->material;
    render_surface surface = {.material = material};
    tassel_vec3 flat = {0};
    if (!primitive->normals) {
        tassel_vec3 first = part->vertices[corners[0]].position;
        flat = tassel_vec3_normalize(tassel_vec3_cross(tassel_vec3_sub(part->vertices[corners[1]].position, first),
                                                       tassel_vec3_sub(part->vertices[corners[2]].position, first)));
    }
    for (int i = 0; i < 3; i++) {
        static const float white[4] = {1, 1, 1, 1};
        const float *tint = primitive->colors ? primitive->colors + 4 * (size_t)corners[i] : white;
        const float *base = material->color;
        surface.colors[i] = (render_color){base[0] * tint[0], base[1] * tint[1], base[2] * tint[2], base[3] * tint[3]};
        surface.normals[i] =
            primitive->normals ? tassel_vec3_scale(part->vertices[corners[i]].normal, back_face ? -1.0F : 1.0F) : flat;
        if (part->texture) {
            tassel_vec2 uv = primitive->uvs[corners[i]];
            const float *m = material->uv_matrix;
            surface.uvs[i] = (tassel_vec2){m[0] * uv.x + m[1] * uv.y + m[2], m[3] * uv.x + m[4] * uv.y + m[5]};
        }
    }
    if (part->texture) {
        /* Pixel art stays sharp: its halvings would mix faces that lie side by side in the image. */
        surface.texture =
            material->nearest ? part->texture->levels : render_choose_level(part->texture, surface.uvs, doubled_pixels);
    }
    return surface;
}

/* A cool sky, a warm main light that wraps a little past the edge, and a rim that parts shapes of one colour. */
static inline tassel_vec3 render_light(const render_camera *camera, tassel_vec3 normal) {
    float inverse_length = 1 / sqrtf(tassel_vec3_dot(normal, normal) + 1e-12F);
    float sky = 0.5F + 0.5F * normal.y * inverse_length;
    float key = render_clamp(0.22F + 0.78F * tassel_vec3_dot(normal, camera->light) * inverse_length, 0, 1);
    float edge = 1 - render_clamp(tassel_vec3_dot(normal, camera->back) * inverse_length, 0, 1);
    float rim = 0.3F * edge * edge * edge * sky;
    return (tassel_vec3){0.42F + 0.04F * sky + 0.62F * key + rim, 0.33F + 0.14F * sky + 0.6F * key + rim,
                         0.33F + 0.2F * sky + 0.54F * key + rim};
}

/* All but the texture. */
static inline render_color render_lit_color(const render_camera *camera, const render_surface *surface,
                                            render_shares at) {
    const render_color *c = surface->colors;
    const tassel_vec3 *n = surface->normals;
    tassel_vec3 light = {1, 1, 1};
    if (!surface->material->unlit) {
        light = render_light(camera, (tassel_vec3){render_blend(n[0].x, n[1].x, n[2].x, at),
                                                   render_blend(n[0].y, n[1].y, n[2].y, at),
                                                   render_blend(n[0].z, n[1].z, n[2].z, at)});
    }
    return (render_color){light.x * render_blend(c[0].r, c[1].r, c[2].r, at),
                          light.y * render_blend(c[0].g, c[1].g, c[2].g, at),
                          light.z * render_blend(c[0].b, c[1].b, c[2].b, at), render_blend(c[0].a, c[1].a, c[2].a, at)};
}

static inline render_color render_apply_texture(const render_gamma *gamma, const render_surface *surface,
                                                render_color lit, render_shares at) {
    const tassel_vec2 *uvs = surface->uvs;
    tassel_vec2 uv = {render_blend(uvs[0].x, uvs[1].x, uvs[2].x, at), render_blend(uvs[0].y, uvs[1].y, uvs[2].y, at)};
    render_color texel = tassel_render_texel(gamma, surface->texture, surface->material, uv);
    return (render_color){lit.r * texel.r, lit.g * texel.g, lit.b * texel.b, lit.a * texel.a};
}

#endif
