/* Triangles to pixels, with four samples in each. Edges are tested in integers, so neighbours leave no cracks. */
#include "shade.h"

#include <string.h>

/* A later surface wins within this share of the depth, so that faces in one plane do not flicker. */
#define DEPTH_TOLERANCE 2e-5F
/* Past this a vertex's subpixel position would overflow. */
#define FARTHEST_PIXEL 2e6F

/* A rotated grid, in subpixels from the pixel's corner. */
static const int32_t sample_x[RENDER_SAMPLES] = {96, 224, 32, 160};
static const int32_t sample_y[RENDER_SAMPLES] = {32, 96, 160, 224};

static int32_t least(int32_t a, int32_t b) {
    return a < b ? a : b;
}

static int32_t most(int32_t a, int32_t b) {
    return a > b ? a : b;
}

/* Positive where the three wind counter-clockwise, as the viewer sees them. */
static int64_t doubled_area(const render_vertex *a, const render_vertex *b, int32_t x, int32_t y) {
    return (int64_t)(b->y - a->y) * (x - a->x) - (int64_t)(b->x - a->x) * (y - a->y);
}

/* ---- One triangle ----------------------------------------------------------------------------- */

typedef struct band {
    tassel_renderer *renderer;
    const tassel_picture *view;
    int32_t top, bottom; /* both included */
} band;

/* Edge i lies opposite corner i, and is positive on the inside. */
typedef struct triangle_setup {
    render_surface surface;
    int64_t sample_offsets[3][RENDER_SAMPLES];
    float nearness[3]; /* each corner's, over the doubled area */
} triangle_setup;

static uint32_t pack(const render_gamma *gamma, const tassel_material *material, render_color color) {
    return render_srgb(gamma, color.r + material->emissive.x) |
           render_srgb(gamma, color.g + material->emissive.y) << 8U |
           render_srgb(gamma, color.b + material->emissive.z) << 16U;
}

/* In sRGB, as a browser's canvas does. */
static uint32_t blend_over(uint32_t below, uint32_t above, float alpha) {
    uint32_t share = (uint32_t)(render_clamp(alpha, 0, 1) * 256 + 0.5F);
    uint32_t outer = ((above & 0xFF00FFU) * share + (below & 0xFF00FFU) * (256 - share) + 0x800080U) >> 8U;
    uint32_t green = ((above & 0xFF00U) * share + (below & 0xFF00U) * (256 - share) + 0x8000U) >> 8U;
    return (outer & 0xFF00FFU) | (green & 0xFF00U);
}

static void write_sample(render_samples *pixel, int sample, const tassel_material *material, uint32_t color,
                         float alpha, float nearness) {
    if (material->alpha_mode == TASSEL_ALPHA_MASK && alpha < material->alpha_cutoff) {
        return;
    }
    if (material->alpha_mode == TASSEL_ALPHA_BLEND && alpha < 0.98F) {
        pixel->colors[sample] = blend_over(pixel->colors[sample], color, alpha);
        return;
    }
    pixel->colors[sample] = color;
    pixel->nearness[sample] = nearness;
}

static render_samples *open_pixel(const band *rows, int32_t x, int32_t y) {
    size_t index = (size_t)(y - rows->top) * (size_t)rows->view->width + (size_t)x;
    render_samples *pixel = &rows->renderer->samples[index];
    if (!rows->renderer->touched[index]) {
        const uint8_t *backdrop = render_pixel(rows->view, x, y);
        uint32_t color = backdrop[0] | (uint32_t)backdrop[1] << 8U | (uint32_t)backdrop[2] << 16U;
        *pixel = (render_samples){{0}, {color, color, color, color}};
        rows->renderer->touched[index] = true;
    }
    return pixel;
}

/* Light is worked out once, amid the samples that show. So is the texture, unless it has a hard edge here. */
static void draw_pixel(const tassel_renderer *renderer, const triangle_setup *setup, const int64_t edges[3],
                       unsigned covered, render_samples *pixel) {
    tassel_vec3 weights[RENDER_SAMPLES]; /* the second and third corners', and the sum: the nearness */
    tassel_vec3 sum = {0};
    for (int s = 0; s < RENDER_SAMPLES; s++) {
        float second = (float)(edges[1] + setup->sample_offsets[1][s]) * setup->nearness[1];
        float third = (float)(edges[2] + setup->sample_offsets[2][s]) * setup->nearness[2];
        float first = (float)(edges[0] + setup->sample_offsets[0][s]) * setup->nearness[0];
        weights[s] = (tassel_vec3){second, third, first + second + third};
        bool shows = (covered >> s & 1U) & (weights[s].z > pixel->nearness[s] * (1 - DEPTH_TOLERANCE));
        covered &= ~((unsigned)!shows << s);
        sum = tassel_vec3_add(sum, tassel_vec3_scale(weights[s], (float)shows));
    }
    if (!covered) {
        return;
    }
    const render_surface *surface = &setup->surface;
    const tassel_material *material = surface->material;
    render_shares middle = {sum.x / sum.z, sum.y / sum.z};
    render_color lit = render_lit_color(&renderer->camera, surface, middle);
    render_color color = lit;
    bool each = surface->texture && material->nearest;
    if (surface->texture && !each) {
        color = render_apply_texture(&renderer->gamma, surface, lit, middle);
        each = material->alpha_mode == TASSEL_ALPHA_MASK && color.a > 0.02F && color.a < 0.98F;
    }
    uint32_t packed = each ? 0 : pack(&renderer->gamma, material, color);
    for (int s = 0; s < RENDER_SAMPLES; s++) {
        if (!(covered >> s & 1U)) {
            continue;
        }
        if (each) {
            render_shares at = {weights[s].x / weights[s].z, weights[s].y / weights[s].z};
            color = render_apply_texture(&renderer->gamma, surface, lit, at);
            packed = pack(&renderer->gamma, material, color);
        }
        write_sample(pixel, s, material, packed, color.a, weights[s].z);
    }
}

static unsigned coverage(const triangle_setup *setup, const int64_t edges[3]) {
    unsigned covered = 0;
    for (int s = 0; s < RENDER_SAMPLES; s++) {
        uint64_t signs = (uint64_t)(edges[0] + setup->sample_offsets[0][s]) |
                         (uint64_t)(edges[1] + setup->sample_offsets[1][s]) |
                         (uint64_t)(edges[2] + setup->sample_offsets[2][s]);
        covered |= (unsigned)(~signs >> 63U) << s;
    }
    return covered;
}

static void draw_triangle(const band *rows, const render_triangle *triangle) {
    const render_part *part = triangle->part;
    const render_vertex *all = part->vertices;
    const uint32_t *listed = triangle->indices;
    int64_t area = doubled_area(&all[listed[0]], &all[listed[1]], all[listed[2]].x, all[listed[2]].y);
    uint32_t corners[3] = {listed[0], listed[area > 0 ? 1 : 2], listed[area > 0 ? 2 : 1]};
    const render_vertex *v[3] = {&all[corners[0]], &all[corners[1]], &all[corners[2]]};
    int32_t left = most(least(v[0]->x, least(v[1]->x, v[2]->x)), 0) / RENDER_SUBPIXEL;
    int32_t right = least(most(v[0]->x, most(v[1]->x, v[2]->x)) / RENDER_SUBPIXEL, rows->view->width - 1);
    int32_t top = most(triangle->top, rows->top);

    triangle_setup setup;
    setup.surface = render_make_surface(part, corners, (area < 0) != v[0]->mirrored,
                                        fabsf((float)area) / (RENDER_SUBPIXEL * RENDER_SUBPIXEL));
    int64_t row[3];
    int64_t step_x[3];
    int64_t step_y[3];
    for (int i = 0; i < 3; i++) {
        const render_vertex *from = v[(i + 1) % 3];
        const render_vertex *to = v[(i + 2) % 3];
        step_x[i] = to->y - from->y;
        step_y[i] = from->x - to->x;
        /* A sample exactly on an edge belongs to one of the two triangles that share it. */
        bool owns_edge = step_x[i] > 0 || (step_x[i] == 0 && step_y[i] > 0);
        row[i] = doubled_area(from, to, left * RENDER_SUBPIXEL, top * RENDER_SUBPIXEL) - !owns_edge;
        /* Dividing by what the three edges sum to keeps the depth exact on the smallest triangles. */
        setup.nearness[i] = v[i]->nearness;
        for (int s = 0; s < RENDER_SAMPLES; s++) {
            setup.sample_offsets[i][s] = step_x[i] * sample_x[s] + step_y[i] * sample_y[s];
        }
    }
    float inverse_sum = 1 / (float)(row[0] + row[1] + row[2] > 0 ? row[0] + row[1] + row[2] : 1);
    for (int i = 0; i < 3; i++) {
        setup.nearness[i] *= inverse_sum;
    }
    for (int32_t y = top; y <= triangle->bottom && y <= rows->bottom; y++) {
        int64_t edges[3] = {row[0], row[1], row[2]};
        for (int32_t x = left; x <= right; x++) {
            unsigned covered = coverage(&setup, edges);
            if (covered) {
                draw_pixel(rows->renderer, &setup, edges, covered, open_pixel(rows, x, y));
            }
            for (int i = 0; i < 3; i++) {
                edges[i] += step_x[i] * RENDER_SUBPIXEL;
            }
        }
        for (int i = 0; i < 3; i++) {
            row[i] += step_y[i] * RENDER_SUBPIXEL;
        }
    }
}

/* ---- All of them ------------------------------------------------------------------------------ */

static void project(tassel_renderer *renderer, const tassel_picture *view) {
    for (int32_t i = 0; i < renderer->vertex_count; i++) {
        render_vertex *vertex = &renderer->vertices[i];
        tassel_vec3 point = render_to_view(&renderer->camera, vertex->position);
        tassel_vec2 screen = render_to_screen(&renderer->camera, view, point);
        bool usable = point.z > 0 && fabsf(screen.x) + fabsf(screen.y) < FARTHEST_PIXEL;
        vertex->x = usable ? (int32_t)(screen.x * RENDER_SUBPIXEL + 0.5F) : 0;
        vertex->y = usable ? (int32_t)(screen.y * RENDER_SUBPIXEL + 0.5F) : 0;
        vertex->nearness = usable ? 1 / point.z : 0;
    }
}

/* False if no part of it can show. */
static bool place_triangle(const render_camera *camera, const tassel_picture *view, render_triangle *triangle) {
    const render_part *part = triangle->part;
    const render_vertex *a = &part->vertices[triangle->indices[0]];
    const render_vertex *b = &part->vertices[triangle->indices[1]];
    const render_vertex *c = &part->vertices[triangle->indices[2]];
    int64_t area = doubled_area(a, b, c->x, c->y);
    if (area == 0 || ((area < 0) != a->mirrored && !part->material.double_sided) || a->nearness == 0 ||
        b->nearness == 0 || c->nearness == 0) {
        return false;
    }
    int32_t top = least(a->y, least(b->y, c->y));
    int32_t bottom = most(a->y, most(b->y, c->y));
    if (bottom < 0 || top >= view->height * RENDER_SUBPIXEL || most(a->x, most(b->x, c->x)) < 0 ||
        least(a->x, least(b->x, c->x)) >= view->width * RENDER_SUBPIXEL) {
        return false;
    }
    triangle->top = (int16_t)(most(top, 0) / RENDER_SUBPIXEL);
    triangle->bottom = (int16_t)least(bottom / RENDER_SUBPIXEL, view->height - 1);
    if (part->material.alpha_mode == TASSEL_ALPHA_BLEND) {
        float depth = 3 / (a->nearness + b->nearness + c->nearness);
        float ahead = (tassel_vec3_dot(camera->offset, camera->back) - depth) / camera->size;
        triangle->bucket =
            (uint16_t)render_clamp((0.5F + ahead / 3) * RENDER_DEPTH_BUCKETS, 1, RENDER_DEPTH_BUCKETS - 1);
    }
    return true;
}

/* Into `sorted`, by bucket and otherwise in the file's order. */
static int32_t list_visible(tassel_renderer *renderer, const tassel_picture *view) {
    int32_t *starts = renderer->bucket_starts;
    int32_t count = 0;
    memset(starts, 0, sizeof renderer->bucket_starts);
    for (int32_t p = 0; p < renderer->part_count; p++) {
        const render_part *part = &renderer->parts[p];
        for (int32_t i = 0; i + 2 < part->primitive->index_count; i += 3) {
            render_triangle triangle = {.part = part, .indices = part->primitive->indices + i};
            if (place_triangle(&renderer->camera, view, &triangle)) {
                renderer->visible[count++] = triangle;
                starts[triangle.bucket + 1]++;
            }
        }
    }
    for (int32_t i = 0; i < RENDER_DEPTH_BUCKETS; i++) {
        starts[i + 1] += starts[i];
    }
    for (int32_t i = 0; i < count; i++) {
        renderer->sorted[starts[renderer->visible[i].bucket]++] = renderer->visible[i];
    }
    return count;
}

static void resolve(const band *rows) {
    size_t index = 0;
    for (int32_t y = rows->top; y <= rows->bottom; y++) {
        for (int32_t x = 0; x < rows->view->width; x++, index++) {
            if (!rows->renderer->touched[index]) {
                continue;
            }
            uint32_t outer = 0x20002;
            uint32_t green = 0x200;
            for (int s = 0; s < RENDER_SAMPLES; s++) {
                outer += rows->renderer->samples[index].colors[s] & 0xFF00FFU;
                green += rows->renderer->samples[index].colors[s] & 0xFF00U;
            }
            uint8_t *pixel = render_pixel(rows->view, x, y);
            pixel[0] = (uint8_t)(outer >> 2U);
            pixel[1] = (uint8_t)(green >> 10U);
            pixel[2] = (uint8_t)(outer >> 18U);
            rows->renderer->touched[index] = false;
        }
    }
}

void tassel_render_triangles(tassel_renderer *renderer, const tassel_picture *view) {
    project(renderer, view);
    int32_t count = list_visible(renderer, view);
    for (int32_t top = 0; top < view->height; top += renderer->band_rows) {
        band rows = {renderer, view, top, least(top + renderer->band_rows, view->height) - 1};
        for (int32_t i = 0; i < count; i++) {
            const render_triangle *triangle = &renderer->sorted[i];
            if (triangle->top <= rows.bottom && triangle->bottom >= top) {
                draw_triangle(&rows, triangle);
            }
        }
        resolve(&rows);
    }
}
