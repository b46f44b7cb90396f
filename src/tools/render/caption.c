/* Just enough of a font for the captions, drawn with lines and arcs. */
#include "renderer.h"

enum { UNITS = 28, GAP = 7, ARC_STEPS = 12 }; /* a digit is UNITS tall */

#define HALO 8.0F /* keeps a caption legible where a close view puts the model behind it */

/* A line from (x, y) to (a, b), or, with a sweep, an arc about (x, y) with radii a and b. Y is up. */
typedef struct pen_stroke {
    int16_t x, y, a, b;
    int16_t start, sweep; /* degrees, counter-clockwise from +X */
} pen_stroke;

typedef struct glyph {
    char letter;
    int16_t width, stroke_count;
    pen_stroke strokes[3];
} glyph;

static const glyph glyphs[] = {
    {' ', 5, 0, {{0}}},
    {'.', 1, 1, {{0, 0, 0, 1, 0, 0}}},
    {'0', 16, 1, {{8, 14, 8, 14, 0, 360}}},
    {'1', 16, 2, {{10, 0, 10, 28, 0, 0}, {10, 28, 3, 22, 0, 0}}},
    {'2', 16, 3, {{8, 20, 8, 8, -40, 200}, {14, 15, 0, 0, 0, 0}, {0, 0, 16, 0, 0, 0}}},
    {'3', 16, 2, {{8, 22, 7, 6, -90, 240}, {8, 8, 8, 8, -150, 240}}},
    {'4', 16, 3, {{13, 0, 13, 28, 0, 0}, {13, 28, 0, 8, 0, 0}, {0, 8, 17, 8, 0, 0}}},
    {'5', 16, 3, {{15, 28, 3, 28, 0, 0}, {3, 28, 2, 16, 0, 0}, {7, 9, 9, 9, -140, 265}}},
    {'6', 16, 2, {{8, 8, 8, 8, 0, 360}, {12, 9, 12, 19, 85, 95}}},
    {'7', 16, 2, {{0, 28, 16, 28, 0, 0}, {16, 28, 5, 0, 0, 0}}},
    {'8', 16, 2, {{8, 22, 7, 6, 0, 360}, {8, 8, 8, 8, 0, 360}}},
    {'9', 16, 2, {{8, 20, 8, 8, 0, 360}, {4, 19, 12, 19, -95, 95}}},
    {'c', 16, 1, {{9, 10, 9, 10, 45, 270}}},
    {'f', 11, 3, {{4, 0, 4, 24, 0, 0}, {10, 24, 6, 6, 70, 110}, {0, 19, 11, 19, 0, 0}}},
    {'h', 16, 3, {{0, 0, 0, 30, 0, 0}, {8, 12, 8, 8, 0, 180}, {16, 12, 16, 0, 0, 0}}},
    {'i', 1, 2, {{0, 0, 0, 20, 0, 0}, {0, 28, 0, 29, 0, 0}}},
    {'n', 16, 3, {{0, 0, 0, 20, 0, 0}, {8, 12, 8, 8, 0, 180}, {16, 12, 16, 0, 0, 0}}},
    {'o', 18, 1, {{9, 10, 9, 10, 0, 360}}},
    {'p', 17, 2, {{0, -9, 0, 20, 0, 0}, {9, 10, 9, 10, 0, 360}}},
    {'s', 13, 2, {{7, 15, 6, 5, 30, 240}, {6, 5, 7, 5, -150, 235}}},
    {'y', 15, 2, {{0, 20, 8, 1, 0, 0}, {16, 20, 4, -9, 0, 0}}},
};

/* A space stands in for what the font lacks. */
static const glyph *find_glyph(char letter) {
    for (int32_t i = 0; i < TASSEL_COUNT(glyphs); i++) {
        if (glyphs[i].letter == letter) {
            return &glyphs[i];
        }
    }
    return &glyphs[0];
}

static tassel_vec2 pen_position(const pen_stroke *stroke, float share, tassel_vec2 origin, float scale) {
    tassel_vec2 at = {stroke->x, stroke->y};
    if (stroke->sweep != 0) {
        float angle = ((float)stroke->start + (float)stroke->sweep * share) * 0.0174532925F;
        at = (tassel_vec2){at.x + (float)stroke->a * cosf(angle), at.y + (float)stroke->b * sinf(angle)};
    } else if (share > 0) {
        at = (tassel_vec2){stroke->a, stroke->b};
    }
    return (tassel_vec2){origin.x + at.x * scale, origin.y - at.y * scale};
}

static void draw_text(const tassel_picture *view, const char *text, tassel_vec2 at, float height, float halo,
                      uint32_t color) {
    float scale = height / UNITS;
    for (const char *c = text; *c; c++) {
        at.x -= (float)(find_glyph(*c)->width + (c[1] ? GAP : 0)) * scale / 2;
    }
    for (const char *c = text; *c; c++) {
        const glyph *shape = find_glyph(*c);
        for (const pen_stroke *stroke = shape->strokes; stroke < shape->strokes + shape->stroke_count; stroke++) {
            /* An arc's pieces overlap and darken each other's edges, so it is drawn a little thinner. */
            int steps = stroke->sweep != 0 ? ARC_STEPS : 1;
            float width = (3.4F + halo) * scale - (steps > 1 ? 0.3F : 0);
            for (int i = 0; i < steps; i++) {
                tassel_render_stroke(view, pen_position(stroke, (float)i / (float)steps, at, scale),
                                     pen_position(stroke, (float)(i + 1) / (float)steps, at, scale), width, color, 1);
            }
        }
        at.x += (float)(shape->width + GAP) * scale;
    }
}

void tassel_render_caption(const tassel_picture *view, const char *text, tassel_vec2 at, float height,
                           uint32_t background) {
    bool is_light = tassel_vec3_dot(render_unpack(background), (tassel_vec3){0.3F, 0.6F, 0.1F}) > 128;
    draw_text(view, text, at, height, HALO, background);
    draw_text(view, text, at, height, 0, is_light ? 0x3C4A5C : 0xE4EAF2);
}
