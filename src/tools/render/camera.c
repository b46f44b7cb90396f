/* Framing and following. The camera keeps one angle and one offset from a smooth path under the subject. */
#include "renderer.h"

#include <float.h>

#define DEGREE 0.0174532925F
#define HALF_VIEW_SLOPE 0.2F /* a long lens, 23 degrees across the shorter side */
#define FILL 0.9F            /* the share of the view that the subject may take */
#define FILL_CAPTIONED 0.82F
#define SMOOTHING_SECONDS 0.25 /* how far back and ahead the path looks */

static float fill(const tassel_renderer_def *def) {
    return def->compare || def->show_time ? FILL_CAPTIONED : FILL;
}

void tassel_render_aim_camera(render_camera *camera, const tassel_renderer_def *def) {
    tassel_vec3 front = def->models[0]->front;
    float yaw = atan2f(front.x, front.z) + fmodf(def->yaw, 360) * DEGREE;
    float pitch = def->pitch * DEGREE;
    tassel_vec3 level_back = {sinf(yaw), 0, cosf(yaw)};
    camera->right = (tassel_vec3){level_back.z, 0, -level_back.x};
    camera->back = tassel_vec3_add(tassel_vec3_scale(level_back, cosf(pitch)), (tassel_vec3){0, sinf(pitch), 0});
    camera->up = tassel_vec3_cross(camera->back, camera->right);
    camera->light = tassel_vec3_normalize(
        tassel_vec3_add(tassel_vec3_add(tassel_vec3_scale(camera->right, 0.45F), tassel_vec3_scale(level_back, 0.7F)),
                        (tassel_vec3){0, 0.6F, 0}));

    float shorter = (float)(def->width < def->height ? def->width : def->height);
    float focal = shorter / 2 / HALF_VIEW_SLOPE;
    camera->focal = focal * def->zoom;
    camera->slopes =
        (tassel_vec2){fill(def) * (float)def->width / 2 / focal, fill(def) * (float)def->height / 2 / focal};
    tassel_vec3 wide = tassel_vec3_scale(camera->back, camera->slopes.x);
    tassel_vec3 tall = tassel_vec3_scale(camera->back, camera->slopes.y);
    camera->directions[REACH_RIGHT] = tassel_vec3_add(wide, camera->right);
    camera->directions[REACH_LEFT] = tassel_vec3_sub(wide, camera->right);
    camera->directions[REACH_TOP] = tassel_vec3_add(tall, camera->up);
    camera->directions[REACH_BOTTOM] = tassel_vec3_sub(tall, camera->up);
    camera->directions[REACH_NEAR] = camera->back;
    camera->directions[REACH_UP] = (tassel_vec3){0, 1, 0};
    camera->directions[REACH_DOWN] = (tassel_vec3){0, -1, 0};
}

/* ---- The path --------------------------------------------------------------------------------- */

static double ground_distance(tassel_point a, tassel_point b) {
    return hypot(a.x - b.x, a.z - b.z);
}

static tassel_point along(tassel_point from, tassel_point to, double share) {
    return (tassel_point){from.x + (to.x - from.x) * share, 0, from.z + (to.z - from.z) * share};
}

/* A run of frames with no jump in it. Steady travel gets a straight path, so that a looping clip loops. */
static void follow_shot(render_frame *frames, int32_t count, float size) {
    const render_frame *first = &frames[0];
    const render_frame *last = &frames[count - 1];
    double seconds = last->input.time - first->input.time;
    bool travels = seconds > 0 && ground_distance(first->middle, last->middle) > 0.15 * size;
    double worst = 0;
    for (int32_t i = 0; i < count; i++) {
        double share = travels ? (frames[i].input.time - first->input.time) / seconds : 0;
        frames[i].follow = along(first->middle, last->middle, share);
        worst = fmax(worst, ground_distance(frames[i].follow, frames[i].middle));
    }
    if (worst <= 0.25 * size) {
        return;
    }
    /* Else a running mean. Its window narrows toward the ends, where it would otherwise lag. */
    tassel_point sum = {0};
    int32_t from = 0;
    int32_t to = 0;
    for (int32_t i = 0; i < count; i++) {
        double time = frames[i].input.time;
        double window = fmin(SMOOTHING_SECONDS, fmin(time - first->input.time, last->input.time - time)) + 1e-6;
        for (; to < count && (to <= i || frames[to].input.time <= time + window); to++) {
            sum = (tassel_point){sum.x + frames[to].middle.x, 0, sum.z + frames[to].middle.z};
        }
        for (; from < i && frames[from].input.time < time - window; from++) {
            sum = (tassel_point){sum.x - frames[from].middle.x, 0, sum.z - frames[from].middle.z};
        }
        frames[i].follow = (tassel_point){sum.x / (to - from), 0, sum.z / (to - from)};
    }
}

/* The camera cuts where the subject teleports: further than its own size, and much further than just before. */
static void follow(tassel_renderer *renderer) {
    render_frame *frames = renderer->frames;
    int32_t start = 0;
    double last_move = 0;
    for (int32_t i = 1; i <= renderer->frame_count; i++) {
        bool ends = i == renderer->frame_count;
        double move = ends ? 0 : ground_distance(frames[i - 1].middle, frames[i].middle);
        if (ends || move > renderer->camera.size + 3 * last_move) {
            follow_shot(frames + start, i - start, renderer->camera.size);
            start = i;
        }
        last_move = move;
    }
}

/* ---- Fitting ---------------------------------------------------------------------------------- */

/* Where the subject stands on the plane of its root, that is the ground. Else the ground goes a little below it. */
static void place_ground(tassel_renderer *renderer) {
    render_camera *camera = &renderer->camera;
    double lowest = DBL_MAX;
    double lowest_root = DBL_MAX;
    for (int32_t i = 0; i < renderer->frame_count; i++) {
        const render_frame *frame = &renderer->frames[i];
        lowest = fmin(lowest, frame->input.root.position.y - frame->reach[REACH_DOWN]);
        lowest_root = fmin(lowest_root, frame->input.root.position.y);
    }
    double gap = (lowest - lowest_root) / camera->size;
    camera->ground = gap > -0.06 && gap < 0.4 ? lowest_root : lowest - 0.06 * camera->size;
}

/* About a third of the subject, then adjusted so that a looping clip travels a whole number of cells. */
static void choose_grid(tassel_renderer *renderer) {
    render_camera *camera = &renderer->camera;
    const render_frame *frames = renderer->frames;
    int32_t last = renderer->frame_count - 1;
    camera->cell = exp2(round(log2(camera->size / 3)));
    if (last > 0) {
        tassel_point next = along(frames[last - 1].follow, frames[last].follow, 2);
        double travel = fmax(fabs(next.x - frames[0].follow.x), fabs(next.z - frames[0].follow.z));
        camera->cell = travel > camera->cell / 2 ? travel / round(travel / camera->cell) : camera->cell;
    }
}

static tassel_vec3 root_from_path(const render_camera *camera, const render_frame *frame) {
    tassel_point root = frame->input.root.position;
    return (tassel_vec3){(float)(root.x - frame->follow.x), (float)(root.y - camera->ground),
                         (float)(root.z - frame->follow.z)};
}

/* The nearest eye from which every frame lies inside the four sides of the view. */
static void fit(tassel_renderer *renderer) {
    render_camera *camera = &renderer->camera;
    float reach[REACH_COUNT];
    for (int k = 0; k < REACH_COUNT; k++) {
        reach[k] = renderer->def.ground ? 0 : -FLT_MAX; /* the middle of the shadow is in view too */
        for (int32_t i = 0; i < renderer->frame_count; i++) {
            const render_frame *frame = &renderer->frames[i];
            reach[k] = render_larger(
                reach[k], frame->reach[k] + tassel_vec3_dot(root_from_path(camera, frame), camera->directions[k]));
        }
    }
    float across = (reach[REACH_RIGHT] - reach[REACH_LEFT]) / 2;
    float up = (reach[REACH_TOP] - reach[REACH_BOTTOM]) / 2;
    float distance = render_larger(render_larger((reach[REACH_RIGHT] + reach[REACH_LEFT]) / 2 / camera->slopes.x,
                                                 (reach[REACH_TOP] + reach[REACH_BOTTOM]) / 2 / camera->slopes.y),
                                   reach[REACH_NEAR] + camera->size / 2);
    if (renderer->def.focus >= 0) {
        double height = 0;
        for (int32_t i = 0; i < renderer->frame_count; i++) {
            height += (renderer->frames[i].middle.y - camera->ground) / renderer->frame_count;
        }
        across = 0;
        up = (float)height * camera->up.y;
    }
    camera->offset =
        tassel_vec3_add(tassel_vec3_scale(camera->back, distance),
                        tassel_vec3_add(tassel_vec3_scale(camera->right, across), tassel_vec3_scale(camera->up, up)));
}

void tassel_render_move_camera(tassel_renderer *renderer, const render_frame *frame) {
    render_camera *camera = &renderer->camera;
    if (!camera->placed) {
        camera->size = 0;
        for (int32_t i = 0; i < renderer->frame_count; i++) {
            camera->size = render_larger(camera->size, renderer->frames[i].size);
        }
        camera->size = camera->size > 1e-9F ? camera->size : 1;
        follow(renderer);
        place_ground(renderer);
        choose_grid(renderer);
        fit(renderer);
        camera->placed = true;
    }
    camera->eye = tassel_vec3_sub(camera->offset, root_from_path(camera, frame));
}
