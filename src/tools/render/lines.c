/* Anti-aliased lines, and a frame's debug lines drawn with them. */
#include "renderer.h"

void tassel_render_stroke(const tassel_picture *view, tassel_vec2 from, tassel_vec2 to, float width, uint32_t color,
                          float opacity) {
    float reach = width / 2 + 0.5F;
    tassel_vec2 run = {to.x - from.x, to.y - from.y};
    float inverse_square = 1 / (run.x * run.x + run.y * run.y + 1e-9F);
    tassel_vec3 ink = render_unpack(color);
    int32_t top = (int32_t)render_clamp(fminf(from.y, to.y) - reach, 0, (float)view->height);
    int32_t bottom = (int32_t)render_clamp(fmaxf(from.y, to.y) + reach + 1, 0, (float)view->height);
    for (int32_t y = top; y < bottom; y++) {
        /* Only the stretch of the line that comes near this row. */
        float down = (float)y + 0.5F - from.y;
        bool level = fabsf(run.y) < 1e-3F;
        float enters = from.x + run.x * (level ? 0 : render_clamp((down - reach) / run.y, 0, 1));
        float leaves = from.x + run.x * (level ? 1 : render_clamp((down + reach) / run.y, 0, 1));
        int32_t left = (int32_t)render_clamp(fminf(enters, leaves) - reach, 0, (float)view->width);
        int32_t right = (int32_t)render_clamp(fmaxf(enters, leaves) + reach + 1, 0, (float)view->width);
        for (int32_t x = left; x < right; x++) {
            float across = (float)x + 0.5F - from.x;
            float t = render_clamp((across * run.x + down * run.y) * inverse_square, 0, 1);
            tassel_vec2 away = {across - run.x * t, down - run.y * t};
            float share = opacity * render_clamp(reach - sqrtf(away.x * away.x + away.y * away.y), 0, 1);
            uint8_t *pixel = render_pixel(view, x, y);
            tassel_vec3 mixed = tassel_vec3_lerp((tassel_vec3){pixel[0], pixel[1], pixel[2]}, ink, share);
            pixel[0] = (uint8_t)(mixed.x + 0.5F);
            pixel[1] = (uint8_t)(mixed.y + 0.5F);
            pixel[2] = (uint8_t)(mixed.z + 0.5F);
        }
    }
}

typedef struct line_style {
    tassel_line_kind kind;
    uint32_t color;
    float width; /* at 512 pixels */
    float opacity;
    bool joints; /* a dot at each end, and no line */
} line_style;

/* From the bottom layer up. */
static const line_style styles[] = {
    {TASSEL_LINE_COLLIDER, 0x1554E0, 1.1F, 0.6F, false}, {TASSEL_LINE_RADIUS, 0xFFFFFF, 0.9F, 0.4F, false},
    {TASSEL_LINE_BONE, 0x1C2230, 3.4F, 0.9F, false},     {TASSEL_LINE_BONE, 0x1C2230, 5.6F, 1, true},
    {TASSEL_LINE_BONE, 0xFFE14D, 1.6F, 1, false},        {TASSEL_LINE_BONE, 0xFFFFFF, 3.4F, 1, true},
    {TASSEL_LINE_CONTACT, 0xFF1F6B, 2, 1, false},
};

/* False if it is all behind the eye. */
static bool project_line(const render_camera *camera, const tassel_picture *view, const tassel_line *line,
                         tassel_vec2 ends[2]) {
    float nearest = camera->size / 20;
    tassel_vec3 points[2] = {render_to_view(camera, line->from), render_to_view(camera, line->to)};
    if (points[0].z < nearest && points[1].z < nearest) {
        return false;
    }
    for (int i = 0; i < 2; i++) {
        if (points[i].z < nearest) {
            points[i] =
                tassel_vec3_lerp(points[i], points[1 - i], (nearest - points[i].z) / (points[1 - i].z - points[i].z));
        }
        ends[i] = render_to_screen(camera, view, points[i]);
    }
    return true;
}

void tassel_render_lines(const render_camera *camera, const render_frame *frame, const tassel_picture *view) {
    float scale = fmaxf(0.5F, (float)(view->width < view->height ? view->width : view->height) / 512);
    for (const line_style *style = styles; style < styles + TASSEL_COUNT(styles); style++) {
        for (int32_t i = 0; i < frame->input.line_count; i++) {
            tassel_vec2 ends[2];
            if (frame->input.lines[i].kind != style->kind ||
                !project_line(camera, view, &frame->input.lines[i], ends)) {
                continue;
            }
            float width = style->width * scale;
            tassel_render_stroke(view, ends[0], ends[style->joints ? 0 : 1], width, style->color, style->opacity);
            if (style->joints) {
                tassel_render_stroke(view, ends[1], ends[1], width, style->color, style->opacity);
            }
        }
    }
}
