/* One frame of a reference body: input, forward kinematics, the teleport guard and the clock. */
#include "reference.h"

#include <string.h>

#define ORIGIN_RANGE 2.0f   /* m */
#define STEP_TOLERANCE 1e-4 /* of a step, for a `dt` that was rounded */

void tassel_reference_set_root(tassel_reference *body, const tassel_root *root) {
    body->root = *root;
}

void tassel_reference_set_pose(tassel_reference *body, const tassel_transform *pose) {
    size_t size = (size_t)body->def.bone_count * sizeof *pose;
    memcpy(body->input, pose, size);
    memcpy(body->output, pose, size);
    body->chains_animated = true;
}

void tassel_reference_set_bones(tassel_reference *body, const int32_t *bones, const tassel_transform *transforms,
                                int32_t count) {
    for (int32_t i = 0; i < count; i++)
        body->input[bones[i]] = body->output[bones[i]] = transforms[i];
    for (int32_t i = 0; i < count && !body->chains_animated; i++)
        body->chains_animated = body->is_spring_bone[bones[i]];
}

const tassel_transform *tassel_reference_get_pose(const tassel_reference *body) {
    return body->output;
}

static tassel_vec3 root_offset(const tassel_reference *body) {
    tassel_point root = body->root.position, origin = body->origin;
    return (tassel_vec3){(float)(root.x - origin.x), (float)(root.y - origin.y), (float)(root.z - origin.z)};
}

static void follow_root_with_origin(tassel_reference *body) {
    tassel_vec3 offset = root_offset(body);
    if (ref_dot(offset, offset) < ORIGIN_RANGE * ORIGIN_RANGE)
        return;
    body->origin = body->root.position;
    if (!body->started)
        return;
    for (int32_t i = -1; i < body->driver_count; i++) {
        ref_frame *frame = &body->frames[i < 0 ? TASSEL_NO_BONE : body->drivers[i]];
        frame->position = ref_sub(frame->position, offset);
    }
    ref_move move = {.from = offset, .rotation = REF_NO_ROTATION};
    for (int32_t i = 0; i < body->def.group_count; i++)
        body->groups[i].model->carry(&body->groups[i], &move);
}

static void pose_drivers(tassel_reference *body) {
    ref_frame *frames = body->last_frames;
    body->last_frames = body->frames;
    body->frames = frames;
    frames[TASSEL_NO_BONE] = ref_make_frame(root_offset(body), body->root.rotation, body->root.scale);
    for (int32_t i = 0; i < body->driver_count; i++) {
        int32_t bone = body->drivers[i];
        frames[bone] = ref_child_frame(&frames[body->def.bones[bone].parent], &body->input[bone]);
    }
    body->scale = fabsf(frames[TASSEL_NO_BONE].scale);
    body->colliders_t = -1;
}

static void remember_input(tassel_reference *body) {
    if (body->chains_animated)
        memcpy(body->last_input, body->input, (size_t)body->def.bone_count * sizeof *body->input);
}

static void start(tassel_reference *body) {
    pose_drivers(body);
    remember_input(body);
    for (int32_t i = 0; i < body->def.group_count; i++)
        body->groups[i].model->reset(body, &body->groups[i]);
    body->started = true;
}

const ref_collider *tassel_reference_colliders_at(tassel_reference *body, float t) {
    if (t == body->colliders_t)
        return body->colliders;
    body->colliders_t = t;
    ref_frame frame = {0};
    for (int32_t i = 0; i < body->def.collider_count; i++) {
        const tassel_collider_def *def = &body->def.colliders[i];
        ref_collider *collider = &body->colliders[i];
        if (i == 0 || def->bone != def[-1].bone)
            frame = ref_frame_at(body, def->bone, t);
        collider->shape = def->shape;
        collider->inside = def->inside;
        collider->position = ref_from_frame(&frame, def->offset);
        collider->radius = def->shape == TASSEL_SPHERE || def->shape == TASSEL_CAPSULE ? def->radius * body->scale : 0;
        if (def->shape == TASSEL_CAPSULE) {
            collider->vector = ref_sub(ref_from_frame(&frame, def->tail), collider->position);
        } else if (def->shape == TASSEL_PLANE) {
            tassel_vec3 normal = ref_scale(ref_rotate(frame.rotation, def->normal), frame.scale);
            collider->vector = ref_normalize_or(normal, (tassel_vec3){0, 1, 0});
        } else if (def->shape == TASSEL_BOX) {
            collider->vector = ref_scale(def->half_extents, body->scale);
            collider->rotation = ref_multiply(frame.rotation, def->rotation);
        }
    }
    return body->colliders;
}

bool tassel_reference_ground(const tassel_reference *body, const ref_group *group, ref_collider *ground) {
    if (!body->world->ground_layers || !(body->world->ground_layers & group->def->collision_layers))
        return false;
    float height = (float)(body->world->ground_height - body->origin.y);
    *ground = (ref_collider){.shape = TASSEL_PLANE, .position = {0, height, 0}, .vector = {0, 1, 0}};
    return true;
}

/* A smooth wave that rolls downwind. It uses a polynomial: a call to sinf for each blade would flatter us. */
static tassel_vec3 wind_at(const tassel_reference *body, double time) {
    const tassel_wind *wind = &body->world->wind;
    if (wind->gust_strength == 0)
        return wind->acceleration;
    tassel_vec3 downwind = ref_normalize_or(wind->acceleration, wind->acceleration);
    tassel_point at = body->root.position;
    double cycles = time * wind->gust_frequency;
    if (wind->gust_length > 0)
        cycles -= (at.x * downwind.x + at.y * downwind.y + at.z * downwind.z) / wind->gust_length;
    float ramp = fabsf(2 * fabsf((float)(cycles - (double)(int64_t)cycles)) - 1);
    float gust = 2 * ramp * ramp * (3 - 2 * ramp) - 1;
    return ref_scale(wind->acceleration, 1 + wind->gust_strength * gust);
}

static bool jumped(const tassel_reference *body, int32_t bone, float limit) {
    tassel_vec3 move = ref_sub(body->frames[bone].position, body->last_frames[bone].position);
    return ref_dot(move, move) > limit * limit;
}

/* Takes the group along with its anchor, from the last frame to `t`. */
static void carry_to(const tassel_reference *body, ref_group *group, float t) {
    ref_frame from = body->last_frames[group->anchor], to = ref_frame_at(body, group->anchor, t);
    ref_move move = {from.position, to.position, ref_multiply(to.rotation, ref_inverse(from.rotation))};
    group->model->carry(group, &move);
}

static int64_t update_group(tassel_reference *body, ref_group *group, double dt) {
    const tassel_settings *settings = &body->def.settings;
    float limit = settings->teleport_speed * body->scale * (float)(dt < 1.0 / 30 ? dt : 1.0 / 30);
    bool teleported = group->model != &tassel_reference_whip && settings->teleport_speed > 0 &&
                      (jumped(body, TASSEL_NO_BONE, limit) || jumped(body, group->anchor, limit));
    double span = dt * group->rate, end = body->time * group->rate;
    int64_t last = (int64_t)(end + STEP_TOLERANCE);
    bool skips = last - group->steps_run > settings->max_steps_per_frame;
    if (skips)
        group->steps_run = last - settings->max_steps_per_frame;
    if (teleported || skips)
        carry_to(body, group, teleported ? 1 : (float)(1 - (end - (double)group->steps_run) / span));

    int64_t count = last - group->steps_run;
    while (group->steps_run < last) {
        ref_step step = {.h = 1 / (float)group->rate, .index = ++group->steps_run};
        step.t = teleported ? 1 : ref_clamp((float)(1 - (end - (double)step.index) / span), 0, 1);
        step.anchor = ref_frame_at(body, group->anchor, step.t);
        step.acceleration = wind_at(body, (double)step.index * step.h);
        group->model->step(body, group, &step);
    }
    group->model->output(body, group, ref_clamp((float)(end - (double)last), 0, 1));
    return count * group->joint_count;
}

int64_t tassel_reference_update(tassel_reference *body, const tassel_reference_world *world, double dt) {
    static const tassel_reference_world still_air = {.ground_layers = 0};
    body->world = world ? world : &still_air;
    follow_root_with_origin(body);
    if (!body->started)
        start(body);
    pose_drivers(body);
    body->time += dt;
    int64_t joint_steps = 0;
    for (int32_t i = 0; i < body->def.group_count; i++)
        joint_steps += update_group(body, &body->groups[i], dt);
    remember_input(body);
    return joint_steps;
}
