/* Flat squares to draw, whose pictures can be worked out by hand. */
#ifndef TASSEL_TESTS_RENDER_STAGE_H
#define TASSEL_TESTS_RENDER_STAGE_H

#include "model.h"
#include "support.h"

#include <tassel/render.h>

enum { SIDE = 100, BLACK = 0, RED = 0xFF0000, GREEN = 0x00FF00, BLUE = 0x0000FF, WHITE = 0xFFFFFF };

typedef struct canvas {
    uint8_t pixels[SIDE][2 * SIDE][4]; /* room for two views */
} canvas;

tassel_material unlit(float red, float green, float blue);
/* A new node with a square that faces +Z, 2 m across, cut into `cuts` x `cuts` cells. Its UVs start at the top left. */
int32_t add_square(tassel_model *model, tassel_material material, tassel_vec3 center, int32_t cuts);
/* Of a texture that reads red, green above blue, clear white. */
tassel_material textured(tassel_model *model);

/* Straight from the front, on black, with no ground. It finishes the model. */
tassel_renderer_def front_view(tassel_model *const *model);
/* Records the frames and draws the last. With none: one of the rest pose. */
void draw(const tassel_renderer_def *def, const tassel_render_frame *frames, int32_t count, canvas *out);

uint32_t color_at(const canvas *picture, int x, int y);
/* In pixels: the sum of one channel over one view. */
double covered_area(const canvas *picture, int channel, int view);

#endif
