/* Townstead's motion-driven chains. Angles are degrees, and speeds are per tick. */
#include "reference.h"

#include <stdlib.h>

#define MAX_DRIVE 25.0f
#define TELEPORT_DISTANCE 4.0f

typedef struct swing {
    float angle, velocity;
} swing;

typedef struct joint {
    swing pitch, side;
    tassel_vec3 pitch_axis, side_axis; /* in the bone's frame */
    tassel_quat deflection, last_deflection;
} joint;

typedef struct whip {
    tassel_direction direction;
    tassel_vec3 forward, up;       /* in the bearer's frame */
    tassel_vec3 position, heading; /* the bearer's at the last tick */
    tassel_vec3 velocity;
    bool skip_snap; /* the tick after a teleport */
    joint joints[];
} whip;

/* In the model's own terms: x is left, y is up and z is forward. */
static const struct {
    tassel_vec3 along, pitch_toward, side_toward;
    float droop;
} directions[] = {
    [TASSEL_DIRECTION_BACK] = {{0, 0, -1}, {0, 1, 0}, {-1, 0, 0}, -1},
    [TASSEL_DIRECTION_FORWARD] = {{0, 0, 1}, {0, 1, 0}, {-1, 0, 0}, -1},
    [TASSEL_DIRECTION_DOWN] = {{0, -1, 0}, {0, 0, -1}, {-1, 0, 0}, 0},
    [TASSEL_DIRECTION_UP] = {{0, 1, 0}, {0, 0, -1}, {-1, 0, 0}, 1},
    [TASSEL_DIRECTION_LEFT] = {{1, 0, 0}, {0, 1, 0}, {0, 0, -1}, -1},
    [TASSEL_DIRECTION_RIGHT] = {{-1, 0, 0}, {0, 1, 0}, {0, 0, -1}, -1},
};

static tassel_direction nearest_direction(tassel_vec3 along) {
    tassel_direction best = TASSEL_DIRECTION_BACK;
    for (tassel_direction d = TASSEL_DIRECTION_FORWARD; d <= TASSEL_DIRECTION_RIGHT; d++)
        if (ref_dot(along, directions[d].along) > ref_dot(along, directions[best].along))
            best = d;
    return best;
}

static bool create(const tassel_reference *body, ref_group *group) {
    whip *state = calloc(1, sizeof *state + (size_t)group->bone_count * sizeof(joint));
    if (!state)
        return false;
    group->state = state;
    group->rate = 20;
    group->joint_count = group->bone_count;

    const tassel_vec3 up = {0, 1, 0};
    tassel_quat facing = ref_axis_angle(up, atan2f(body->def.front.x, body->def.front.z));
    tassel_quat authored = ref_multiply(group->def->placement, facing);
    const ref_frame *bearer = &body->rest[group->anchor];
    state->forward = ref_scale(ref_unrotate(bearer->rotation, body->def.front), copysignf(1, bearer->scale));
    state->up = ref_scale(ref_unrotate(bearer->rotation, up), copysignf(1, bearer->scale));
    state->direction = group->def->direction;
    if (state->direction == TASSEL_DIRECTION_AUTO) {
        tassel_vec3 next = body->rest[group->bones[group->bone_count > 1]].position;
        state->direction =
            nearest_direction(ref_unrotate(authored, ref_sub(next, body->rest[group->bones[0]].position)));
    }
    tassel_vec3 along = directions[state->direction].along;
    for (int32_t j = 0; j < group->bone_count; j++) {
        tassel_quat to_bone = ref_multiply(ref_inverse(body->rest[group->bones[j]].rotation), authored);
        state->joints[j].pitch_axis = ref_rotate(to_bone, ref_cross(along, directions[state->direction].pitch_toward));
        state->joints[j].side_axis = ref_rotate(to_bone, ref_cross(along, directions[state->direction].side_toward));
    }
    return true;
}

static tassel_vec3 heading_of(const whip *state, const ref_frame *bearer) {
    tassel_vec3 forward = ref_scale(ref_rotate(bearer->rotation, state->forward), bearer->scale);
    return ref_normalize_or((tassel_vec3){forward.x, 0, forward.z}, state->heading);
}

static void reset(tassel_reference *body, ref_group *group) {
    whip *state = group->state;
    state->position = body->frames[group->anchor].position;
    state->heading = body->def.front;
    state->heading = heading_of(state, &body->frames[group->anchor]);
    for (int32_t j = 0; j < group->bone_count; j++)
        state->joints[j].deflection = state->joints[j].last_deflection = REF_NO_ROTATION;
}

static void carry(ref_group *group, const ref_move *move) {
    whip *state = group->state;
    state->position = ref_move_point(move, state->position);
    state->heading = ref_rotate(move->rotation, state->heading);
    state->velocity = ref_rotate(move->rotation, state->velocity);
}

static bool too_far(tassel_vec3 move) {
    return fabsf(move.x) > TELEPORT_DISTANCE || fabsf(move.y) > TELEPORT_DISTANCE || fabsf(move.z) > TELEPORT_DISTANCE;
}

static tassel_quat deflection_of(const joint *bone) {
    return ref_multiply(ref_axis_angle(bone->side_axis, ref_radians(bone->side.angle)),
                        ref_axis_angle(bone->pitch_axis, ref_radians(bone->pitch.angle)));
}

/* The pitch drive in x and the side drive in y. */
static tassel_vec2 drives(const tassel_whip_params *params, tassel_direction direction, tassel_vec3 heading,
                          tassel_vec3 v, tassel_vec3 a, float turned_right, float mirror) {
    tassel_vec3 left = {heading.z * mirror, 0, -heading.x * mirror};
    float snap = 40 * params->snap;
    float vertical = params->response_vertical * (-30 * v.y - snap * a.y);
    float forward = params->response_forward * (3 * ref_dot(v, heading) + snap * ref_dot(a, heading));
    float lateral = params->response_lateral * (5 * ref_dot(v, left) + snap * ref_dot(a, left));
    float turn = params->response_turn * 0.6f * turned_right * mirror;
    switch (direction) {
    case TASSEL_DIRECTION_FORWARD:
        return (tassel_vec2){vertical - forward, lateral - turn};
    case TASSEL_DIRECTION_DOWN:
        return (tassel_vec2){forward, lateral + turn};
    case TASSEL_DIRECTION_UP:
        return (tassel_vec2){forward - vertical, lateral + turn};
    case TASSEL_DIRECTION_LEFT:
        return (tassel_vec2){vertical - lateral, forward + turn};
    case TASSEL_DIRECTION_RIGHT:
        return (tassel_vec2){vertical + lateral, forward - turn};
    default:
        return (tassel_vec2){vertical + forward, lateral + turn};
    }
}

static void advance(swing *s, const tassel_whip_params *params, float target, float drive) {
    float spring = 0.3f * ref_clamp(params->stiffness, 0.02f, INFINITY);
    s->velocity = s->velocity * ref_clamp(params->damping, 0, 0.99f) + spring * (target - s->angle) + drive;
    s->angle += s->velocity;
    if (fabsf(s->angle) > params->max_angle) {
        if (s->velocity * s->angle > 0)
            s->velocity = 0;
        s->angle = copysignf(params->max_angle, s->angle);
    }
}

static void run_tick(tassel_reference *body, ref_group *group, const ref_step *step) {
    whip *state = group->state;
    const tassel_whip_params *params = &group->def->whip;
    const ref_frame *bearer = &step->anchor;
    float upright = ref_rotate(bearer->rotation, state->up).y * copysignf(1, bearer->scale);
    float rest = directions[state->direction].droop * params->gravity * params->droop_angle * upright;

    tassel_vec3 heading = heading_of(state, bearer), v = ref_sub(bearer->position, state->position);
    float turned_right =
        atan2f(ref_cross(heading, state->heading).y, ref_dot(heading, state->heading)) * (180 / REF_PI);
    state->position = bearer->position;
    state->heading = heading;
    if (too_far(v)) {
        for (joint *bone = state->joints; bone < state->joints + group->bone_count; bone++) {
            bone->pitch = (swing){rest, 0};
            bone->side = (swing){0, 0};
            bone->deflection = bone->last_deflection = deflection_of(bone);
        }
        state->skip_snap = true;
        return;
    }
    tassel_vec3 a = state->skip_snap ? (tassel_vec3){0, 0, 0} : ref_sub(v, state->velocity);
    state->skip_snap = false;
    state->velocity = v;
    tassel_vec3 through_air = ref_add_scaled(v, step->acceleration, -step->h);
    tassel_vec2 drive = drives(params, state->direction, heading, through_air, a, turned_right,
                               copysignf(1, body->frames[TASSEL_NO_BONE].scale));
    drive = (tassel_vec2){ref_clamp(drive.x, -MAX_DRIVE, MAX_DRIVE), ref_clamp(drive.y, -MAX_DRIVE, MAX_DRIVE)};

    float follow = ref_clamp(params->follow, 0, 1), clock = params->sway_speed * (float)step->index;
    /* Tip first, so that each joint still sees its parent's angles from before this tick. */
    for (int32_t j = group->bone_count - 1; j >= 0; j--) {
        joint *bone = &state->joints[j];
        float pitch = j == 0 ? rest : rest + follow * (bone[-1].pitch.angle - rest);
        float side = j == 0 ? 0 : follow * bone[-1].side.angle;
        if (params->sway != 0) {
            float phase =
                1.7f * (float)group->def->anchor_index + 1.1f * (float)group->def->chain_index + 0.8f * (float)j;
            pitch += params->sway * sinf(0.07f * clock + phase);
            side += params->sway * sinf(0.05f * clock + phase + 1.3f);
        }
        float gain = 1 + 0.35f * (float)j;
        advance(&bone->pitch, params, pitch, drive.x * gain);
        advance(&bone->side, params, side, drive.y * gain);
        bone->last_deflection = bone->deflection;
        bone->deflection = deflection_of(bone);
    }
}

static void output(tassel_reference *body, ref_group *group, float blend) {
    const whip *state = group->state;
    for (int32_t j = 0; j < group->bone_count; j++) {
        tassel_quat deflection = ref_nlerp(state->joints[j].last_deflection, state->joints[j].deflection, blend);
        body->output[group->bones[j]].rotation = ref_multiply(body->input[group->bones[j]].rotation, deflection);
    }
}

const ref_model tassel_reference_whip = {create, reset, carry, run_tick, output};
