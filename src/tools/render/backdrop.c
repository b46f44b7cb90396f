/* The background, and the ground with its grid and the models' shadow. */
#include "renderer.h"

#include <string.h>

enum { SIDE = RENDER_SHADOW_SIDE };

/* In sizes of the subject. */
#define SHADOW_SPAN 2.6F
#define GRID_RADIUS 1.3F

#define SEAM 1e-4F /* triangles overlap by this share, so that rounding leaves no hole between them */

/* Where the shadow map lies, relative to the frame's root. */
typedef struct shadow_frame {
    tassel_vec3 middle;
    float cells_per_metre;
} shadow_frame;

/* The cell under a point, and its height in sizes of the subject: the higher, the fainter its shadow. */
static tassel_vec3 cast(const render_camera *camera, const shadow_frame *map, tassel_vec3 position) {
    tassel_vec3 p = tassel_vec3_sub(position, map->middle);
    float slant = 0.3F * p.y; /* steeper than the light, to keep the shadow under the subject */
    return (tassel_vec3){
        render_clamp((p.x - slant * camera->light.x) * map->cells_per_metre + SIDE / 2.0F, -1e4F, 1e4F),
        render_clamp((p.z - slant * camera->light.z) * map->cells_per_metre + SIDE / 2.0F, -1e4F, 1e4F),
        p.y / camera->size};
}

static float side_of(tassel_vec3 a, tassel_vec3 b, float x, float y) {
    return (b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x);
}

/* Of the cells 0..SIDE-1, the first at or after the least of three positions, and the last at or before the greatest.
 */
static void span_of(float a, float b, float c, int32_t span[2]) {
    float low = a < b ? (a < c ? a : c) : (b < c ? b : c);
    float high = a > b ? (a > c ? a : c) : (b > c ? b : c);
    span[0] = SIDE - (int32_t)(SIDE - render_clamp(low, 0, SIDE));
    span[1] = (int32_t)(render_clamp(high, -1, SIDE - 1) + 1) - 1;
}

static void cast_triangle(float *shadow, tassel_vec3 a, tassel_vec3 b, tassel_vec3 c) {
    int32_t columns[2];
    int32_t rows[2];
    span_of(a.x, b.x, c.x, columns);
    span_of(a.y, b.y, c.y, rows);
    float area = side_of(a, b, c.x, c.y);
    for (int32_t y = rows[0]; area != 0 && y <= rows[1]; y++) {
        for (int32_t x = columns[0]; x <= columns[1]; x++) {
            float share_of_b = side_of(c, a, (float)x, (float)y) / area;
            float share_of_c = side_of(a, b, (float)x, (float)y) / area;
            if (share_of_b >= -SEAM && share_of_c >= -SEAM && share_of_b + share_of_c <= 1 + SEAM) {
                float height = a.z + (b.z - a.z) * share_of_b + (c.z - a.z) * share_of_c;
                float darkness = 0.4F + 0.6F / (1 + 9 * render_clamp(height, 0, 100));
                shadow[y * SIDE + x] = render_clamp(darkness, shadow[y * SIDE + x], 1);
            }
        }
    }
}

/* Along the rows, written out as columns: twice is a blur both ways. The border comes out clear. */
static void blur(const float *from, float *to) {
    static const float weights[] = {0.04F, 0.08F, 0.13F, 0.16F, 0.18F, 0.16F, 0.13F, 0.08F, 0.04F};
    enum { REACH = 4 };
    memset(to, 0, sizeof(float) * SIDE * SIDE);
    for (int32_t y = REACH; y < SIDE - REACH; y++) {
        for (int32_t x = REACH; x < SIDE - REACH; x++) {
            float sum = 0;
            for (int32_t i = 0; i < TASSEL_COUNT(weights); i++) {
                sum += weights[i] * from[y * SIDE + x + i - REACH];
            }
            to[x * SIDE + y] = sum;
        }
    }
}

static void cast_shadow(tassel_renderer *renderer, const shadow_frame *map) {
    const render_camera *camera = &renderer->camera;
    memset(renderer->shadow[0], 0, sizeof renderer->shadow[0]);
    for (int32_t i = 0; i < renderer->vertex_count; i++) {
        renderer->vertices[i].shadow = cast(camera, map, renderer->vertices[i].position);
    }
    for (int32_t p = 0; p < renderer->part_count; p++) {
        const render_vertex *vertices = renderer->parts[p].vertices;
        const tassel_primitive *primitive = renderer->parts[p].primitive;
        for (int32_t i = 0; i + 2 < primitive->index_count; i += 3) {
            const uint32_t *corners = primitive->indices + i;
            cast_triangle(renderer->shadow[0], vertices[corners[0]].shadow, vertices[corners[1]].shadow,
                          vertices[corners[2]].shadow);
        }
    }
    blur(renderer->shadow[0], renderer->shadow[1]);
    blur(renderer->shadow[1], renderer->shadow[0]);
}

static float shadow_at(const float *shadow, float x, float y) {
    if (!(x >= 0 && y >= 0 && x < SIDE - 1 && y < SIDE - 1)) {
        return 0;
    }
    const float *cell = shadow + (ptrdiff_t)y * SIDE + (ptrdiff_t)x;
    float across = x - (float)(int32_t)x;
    float near = cell[0] + (cell[1] - cell[0]) * across;
    float far = cell[SIDE] + (cell[SIDE + 1] - cell[SIDE]) * across;
    return near + (far - near) * (y - (float)(int32_t)y);
}

/* How much of a pixel a grid line covers. Both arguments are in cells; `position` is within a thousand of 0. */
static float line_at(float position, float pixel) {
    const float half_width = 0.012F;
    float distance = fabsf(position + 1024 - (float)(int32_t)(position + 1024.5F));
    return render_clamp((half_width - distance) / pixel + 0.5F, 0, render_clamp(2 * half_width / pixel, 0, 1));
}

static void fill_row(const tassel_picture *view, int32_t y, tassel_vec3 color) {
    uint8_t pixel[4] = {(uint8_t)color.x, (uint8_t)color.y, (uint8_t)color.z, 255};
    for (int32_t x = 0; x < view->width; x++) {
        memcpy(render_pixel(view, x, y), pixel, sizeof pixel);
    }
}

/* Where the ray through a point of the view meets the ground, from under the subject. False above the horizon. */
static bool hit_ground(const render_camera *camera, const tassel_picture *view, float x, float y, tassel_vec3 *hit) {
    tassel_vec3 ray = tassel_vec3_add(tassel_vec3_scale(camera->right, x - (float)view->width / 2),
                                      tassel_vec3_scale(camera->up, (float)view->height / 2 - y));
    ray = tassel_vec3_sub(ray, tassel_vec3_scale(camera->back, camera->focal));
    if (!(ray.y < 0 && camera->offset.y > 0)) {
        return false;
    }
    *hit = tassel_vec3_add(camera->offset, tassel_vec3_scale(ray, camera->offset.y / -ray.y));
    return true;
}

static void draw_ground_row(const tassel_renderer *renderer, const render_frame *frame, const tassel_picture *view,
                            int32_t y) {
    const render_camera *camera = &renderer->camera;
    float middle = (float)view->width / 2;
    tassel_vec3 start;
    tassel_vec3 next;
    tassel_vec3 above;
    tassel_vec3 below;
    if (!hit_ground(camera, view, middle, (float)y, &above) ||
        !hit_ground(camera, view, middle, (float)y + 1, &below) ||
        !hit_ground(camera, view, 0.5F, (float)y + 0.5F, &start) ||
        !hit_ground(camera, view, (float)view->width + 0.5F, (float)y + 0.5F, &next)) {
        return;
    }
    tassel_vec3 step = tassel_vec3_scale(tassel_vec3_sub(next, start), 1 / (float)view->width);
    float per_cell = (float)(1 / camera->cell);
    tassel_vec2 pixel = {(fabsf(step.x) + fabsf(above.x - below.x)) * per_cell,
                         (fabsf(step.z) + fabsf(above.z - below.z)) * per_cell};
    tassel_vec2 phase = {(float)fmod(frame->follow.x / camera->cell, 1),
                         (float)fmod(frame->follow.z / camera->cell, 1)};
    float per_radius = 1 / (GRID_RADIUS * camera->size);
    float per_shadow_cell = SIDE / (SHADOW_SPAN * camera->size);
    tassel_vec3 background = render_unpack(renderer->def.background);
    tassel_vec3 line = tassel_vec3_lerp(background, (tassel_vec3){110, 130, 155}, 0.42F);
    for (int32_t x = 0; x < view->width; x++) {
        tassel_vec2 p = {start.x + step.x * (float)x, start.z + step.z * (float)x};
        float outward = (p.x * p.x + p.y * p.y) * per_radius * per_radius;
        if (!(outward < 1)) {
            continue;
        }
        float across = line_at(p.x * per_cell + phase.x, pixel.x);
        float along = line_at(p.y * per_cell + phase.y, pixel.y);
        float grid = (across > along ? across : along) * (1 - outward) * (1 - outward);
        float shadow =
            shadow_at(renderer->shadow[0], p.x * per_shadow_cell + SIDE / 2.0F, p.y * per_shadow_cell + SIDE / 2.0F);
        tassel_vec3 color = tassel_vec3_lerp(background, line, grid);
        uint8_t *out = render_pixel(view, x, y);
        out[0] = (uint8_t)(color.x * (1 - 0.5F * shadow) + 0.5F);
        out[1] = (uint8_t)(color.y * (1 - 0.47F * shadow) + 0.5F);
        out[2] = (uint8_t)(color.z * (1 - 0.39F * shadow) + 0.5F);
    }
}

void tassel_render_backdrop(tassel_renderer *renderer, const render_frame *frame, const tassel_picture *view) {
    const render_camera *camera = &renderer->camera;
    if (renderer->def.ground) {
        shadow_frame map = {tassel_vec3_sub(camera->eye, camera->offset), SIDE / (SHADOW_SPAN * camera->size)};
        cast_shadow(renderer, &map);
    }
    for (int32_t y = 0; y < view->height; y++) {
        fill_row(view, y, render_unpack(renderer->def.background));
        if (renderer->def.ground) {
            draw_ground_row(renderer, frame, view, y);
        }
    }
}
