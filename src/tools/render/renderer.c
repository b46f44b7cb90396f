/* The public calls of render.h. */
#include "renderer.h"

enum { BAND_PIXELS = 32768 };

tassel_renderer_def tassel_default_renderer_def(void) {
    return (tassel_renderer_def){.size = sizeof(tassel_renderer_def),
                                 .width = 512,
                                 .height = 512,
                                 .yaw = -55,
                                 .pitch = 12,
                                 .zoom = 1,
                                 .focus = TASSEL_NO_BONE,
                                 .background = 0xD5E2EC,
                                 .ground = true};
}

tassel_render_frame tassel_default_render_frame(void) {
    return (tassel_render_frame){.size = sizeof(tassel_render_frame), .root = tassel_identity_root()};
}

static bool side_fits(int32_t side) {
    return side >= TASSEL_MIN_RENDER_SIDE && side <= TASSEL_MAX_RENDER_SIDE;
}

static tassel_status check_def(const tassel_renderer_def *def, tassel_error *error) {
    if (!def || def->size != sizeof *def) {
        return tassel_fail(error, TASSEL_ERROR_INVALID, "start the def from tassel_default_renderer_def()");
    }
    if (!side_fits(def->width) || !side_fits(def->height)) {
        return tassel_fail(error, TASSEL_ERROR_LIMIT, "a view of %d x %d pixels: each side must be from %d to %d",
                           def->width, def->height, TASSEL_MIN_RENDER_SIDE, TASSEL_MAX_RENDER_SIDE);
    }
    if (!isfinite(def->yaw) || !(fabsf(def->pitch) <= 90) || !(def->zoom >= 0.1F && def->zoom <= 20)) {
        return tassel_fail(error, TASSEL_ERROR_INVALID,
                           "yaw %g, pitch %g, zoom %g: the yaw must be finite, the pitch from -90 to 90 and the zoom "
                           "from 0.1 to 20",
                           def->yaw, def->pitch, def->zoom);
    }
    if (!def->models || def->model_count < 1) {
        return tassel_fail(error, TASSEL_ERROR_INVALID, "a renderer needs at least one model");
    }
    for (int32_t i = 0; i < def->model_count; i++) {
        tassel_status status = def->models[i] ? tassel_model_need_meshes(def->models[i], error)
                                              : tassel_fail(error, TASSEL_ERROR_INVALID, "model %d is NULL", i);
        if (status != TASSEL_OK) {
            return status;
        }
    }
    if (def->focus < TASSEL_NO_BONE || def->focus >= def->models[0]->node_count) {
        return tassel_fail(error, TASSEL_ERROR_NOT_FOUND, "the focus is bone %d, but the first model has %d bones",
                           def->focus, def->models[0]->node_count);
    }
    return TASSEL_OK;
}

static tassel_status prepare(tassel_renderer *renderer, tassel_error *error) {
    tassel_arena *arena = &renderer->arena;
    tassel_renderer_def *def = &renderer->def;
    def->models = tassel_arena_copy(arena, (const void *)def->models, (size_t)def->model_count, sizeof(void *));
    if (!def->models) {
        return tassel_out_of_memory(error);
    }
    tassel_render_fill_gamma(&renderer->gamma);
    tassel_render_aim_camera(&renderer->camera, def);
    tassel_status status = tassel_render_gather(renderer, error);
    if (status != TASSEL_OK) {
        return status;
    }
    renderer->band_rows = BAND_PIXELS / def->width > 32 ? BAND_PIXELS / def->width : 32;
    renderer->samples = TASSEL_NEW(arena, render_samples, renderer->band_rows * def->width);
    renderer->touched = TASSEL_NEW(arena, bool, renderer->band_rows * def->width);
    renderer->visible = TASSEL_NEW(arena, render_triangle, renderer->triangle_count);
    renderer->sorted = TASSEL_NEW(arena, render_triangle, renderer->triangle_count);
    return arena->failed ? tassel_out_of_memory(error) : TASSEL_OK;
}

tassel_renderer *tassel_renderer_create(const tassel_renderer_def *def, tassel_error *error) {
    if (check_def(def, error) != TASSEL_OK) {
        return NULL;
    }
    tassel_arena arena = tassel_arena_make(&def->allocator);
    tassel_renderer *renderer = TASSEL_NEW(&arena, tassel_renderer, 1);
    if (!renderer) {
        tassel_out_of_memory(error);
        return NULL;
    }
    renderer->arena = arena;
    renderer->def = *def;
    if (prepare(renderer, error) != TASSEL_OK) {
        tassel_renderer_destroy(renderer);
        return NULL;
    }
    return renderer;
}

void tassel_renderer_destroy(tassel_renderer *renderer) {
    if (renderer) {
        tassel_arena_free(&renderer->arena);
    }
}

int32_t tassel_renderer_warning_count(const tassel_renderer *renderer) {
    return renderer->warnings.count;
}

const char *tassel_renderer_warning(const tassel_renderer *renderer, int32_t index) {
    return tassel_warning_at(&renderer->warnings, index);
}

int32_t tassel_renderer_triangle_count(const tassel_renderer *renderer) {
    return renderer->triangle_count;
}

int32_t tassel_renderer_frame_count(const tassel_renderer *renderer) {
    return renderer->frame_count;
}

/* ---- Recording -------------------------------------------------------------------------------- */

static bool vector_is_finite(tassel_vec3 v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

static bool turn_is_finite(tassel_quat rotation, tassel_vec3 scale) {
    return isfinite(tassel_quat_dot(rotation, rotation)) && vector_is_finite(scale);
}

static bool poses_are_finite(const tassel_renderer_def *def, const tassel_transform *const *poses) {
    for (int32_t i = 0; poses && i < def->model_count; i++) {
        for (int32_t bone = 0; poses[i] && bone < def->models[i]->node_count; bone++) {
            const tassel_transform *local = &poses[i][bone];
            if (!vector_is_finite(local->translation) || !turn_is_finite(local->rotation, local->scale)) {
                return false;
            }
        }
    }
    return true;
}

static tassel_status check_frame(const tassel_renderer *renderer, const tassel_render_frame *frame,
                                 tassel_error *error) {
    int32_t index = renderer->frame_count;
    if (!frame || frame->size != sizeof *frame) {
        return tassel_fail(error, TASSEL_ERROR_INVALID, "start the frame from tassel_default_render_frame()");
    }
    if (index == TASSEL_MAX_FRAMES) {
        return tassel_fail(error, TASSEL_ERROR_LIMIT, "a recording holds at most %d frames", TASSEL_MAX_FRAMES);
    }
    if (frame->line_count < 0 || (frame->line_count > 0 && !frame->lines)) {
        return tassel_fail(error, TASSEL_ERROR_INVALID, "frame %d: `lines` does not hold %d lines", index,
                           frame->line_count);
    }
    const tassel_root *root = &frame->root;
    if (fabs(root->position.x) + fabs(root->position.y) + fabs(root->position.z) > RENDER_FARTHEST) {
        return tassel_fail(error, TASSEL_ERROR_INVALID, "frame %d: its root is more than %g m from the origin", index,
                           RENDER_FARTHEST);
    }
    bool finite = isfinite(root->position.x + root->position.y + root->position.z) && isfinite(frame->time) &&
                  turn_is_finite(root->rotation, root->scale) && poses_are_finite(&renderer->def, frame->poses) &&
                  poses_are_finite(&renderer->def, frame->animated_poses);
    for (int32_t i = 0; finite && i < frame->line_count; i++) {
        finite = vector_is_finite(frame->lines[i].from) && vector_is_finite(frame->lines[i].to);
    }
    if (!finite) {
        return tassel_fail(error, TASSEL_ERROR_INVALID,
                           "frame %d: its time, root, a pose or a line holds a number that is not finite", index);
    }
    if (index > 0 && frame->time < renderer->frames[index - 1].input.time) {
        return tassel_fail(error, TASSEL_ERROR_INVALID, "frame %d: its time, %g s, is before the last frame's", index,
                           frame->time);
    }
    return TASSEL_OK;
}

static const tassel_transform *const *copy_poses(tassel_renderer *renderer, const tassel_transform *const *poses) {
    const tassel_renderer_def *def = &renderer->def;
    const tassel_transform **copies = TASSEL_NEW(&renderer->arena, const tassel_transform *, def->model_count);
    for (int32_t i = 0; copies && poses && i < def->model_count; i++) {
        if (poses[i]) {
            copies[i] =
                tassel_arena_copy(&renderer->arena, poses[i], (size_t)def->models[i]->node_count, sizeof *poses[i]);
        }
    }
    return copies;
}

tassel_status tassel_renderer_record(tassel_renderer *renderer, const tassel_render_frame *frame, tassel_error *error) {
    tassel_status status = check_frame(renderer, frame, error);
    if (status != TASSEL_OK) {
        return status;
    }
    tassel_arena *arena = &renderer->arena;
    arena->failed = false;
    tassel_render_frame copy = *frame;
    copy.poses = copy_poses(renderer, frame->poses);
    copy.animated_poses = copy_poses(renderer, renderer->def.compare ? frame->animated_poses : NULL);
    if (frame->line_count > 0) {
        copy.lines = tassel_arena_copy(arena, frame->lines, (size_t)frame->line_count, sizeof *frame->lines);
    }
    render_frame *added = arena->failed ? NULL : TASSEL_PUSH(arena, renderer->frames, renderer->frame_count);
    if (!added) {
        return tassel_out_of_memory(error);
    }
    added->input = copy;
    tassel_render_measure(renderer, added);
    renderer->camera.placed = false;
    return TASSEL_OK;
}

/* ---- Drawing ---------------------------------------------------------------------------------- */

static void add_captions(const tassel_renderer_def *def, const tassel_picture *view, double time, bool simulated) {
    float height = fmaxf(9, (float)(view->width < view->height ? view->width : view->height) / 30);
    float middle = (float)view->width / 2;
    if (def->compare) {
        tassel_render_caption(view, simulated ? "physics on" : "physics off", (tassel_vec2){middle, 1.8F * height},
                              height, def->background);
    }
    if (def->show_time) {
        char text[32];
        tassel_render_caption(view, tassel_format(text, sizeof text, "%.2f s", time),
                              (tassel_vec2){middle, (float)view->height - 0.6F * height}, height, def->background);
    }
}

static void draw_view(tassel_renderer *renderer, const render_frame *frame, const tassel_picture *view,
                      bool simulated) {
    tassel_render_pose(renderer, &frame->input.root, simulated ? frame->input.poses : frame->input.animated_poses);
    tassel_render_backdrop(renderer, frame, view);
    tassel_render_triangles(renderer, view);
    if (simulated) {
        tassel_render_lines(&renderer->camera, frame, view);
    }
    add_captions(&renderer->def, view, frame->input.time, simulated);
}

tassel_status tassel_renderer_draw(tassel_renderer *renderer, int32_t frame, const tassel_picture *picture,
                                   tassel_error *error) {
    const tassel_renderer_def *def = &renderer->def;
    int32_t width = def->compare ? 2 * def->width : def->width;
    if (frame < 0 || frame >= renderer->frame_count) {
        return tassel_fail(error, TASSEL_ERROR_NOT_FOUND, "there is no frame %d: %d were recorded", frame,
                           renderer->frame_count);
    }
    if (!picture || !picture->pixels || picture->width != width || picture->height != def->height ||
        picture->stride < (size_t)width * 4) {
        return tassel_fail(error, TASSEL_ERROR_INVALID,
                           "the picture must be %d x %d pixels, with a stride of at least %d bytes", width, def->height,
                           width * 4);
    }
    tassel_render_move_camera(renderer, &renderer->frames[frame]);
    tassel_picture view = {picture->pixels, def->width, def->height, picture->stride};
    if (def->compare) {
        draw_view(renderer, &renderer->frames[frame], &view, false);
        view.pixels = render_pixel(picture, def->width, 0);
    }
    draw_view(renderer, &renderer->frames[frame], &view, true);
    return TASSEL_OK;
}
