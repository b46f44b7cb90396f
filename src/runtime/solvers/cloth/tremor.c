#include "tremor.h"

#define STILL_SPEED 0.03f /* m/s: breathing is slower */
#define CREEP 0.002f      /* m: a slower change counts once it adds up to this */
/* A swing's size falls by e every 2 / damping seconds. */
#define SWING_DECAYS 15.0f
#define SHORTEST_SWING 1.5f /* s, as is the next */
#define STOPPING_SECONDS 0.5f

static bool is_within(vec3 v, float most) {
    return vec3_dot(v, v) <= most * most;
}

static bool is_still(const batch *b, const cloth_call *call, float seconds) {
    const cloth_setup *setup = call->setup;
    float most = STILL_SPEED * call->size;
    bool still = is_within(call->wind, 0) && !call->has_pushes;
    for (int i = 0; still && i < setup->column_count; i++)
        still = is_within(
            get_vec3(cloth_cell(setup, b->sheet, setup->columns[i].node_count - 1, LINE_SHAPE_VELOCITY, i)), most);
    for (const cloth_collider *c = call->colliders; still && c < call->colliders + call->collider_count; c++)
        still = is_within(vec3_sub(c->to.point, c->from.point), most * seconds) &&
                is_within(vec3_sub(c->to.extent, c->from.extent), most * seconds);
    for (int32_t i = 0; still && i < call->pins.count; i++)
        still = is_within(vec3_sub(call->pins.items[i].now, call->pins.items[i].before), most * seconds);
    return still;
}

static float fold(float sum, quat turn, vec3 v) {
    return 0.9f * sum + vec3_dot(quat_rotate(turn, v), (vec3){0.83f, 1, 0.71f});
}

/* A number that changes, by about as many metres, when the cloth tilts or anything that holds it moves, comes or goes.
 * It is taken in the anchor's space, so that a teleport leaves it as it was. */
static float landmark_of(const cloth_call *call) {
    quat turn = quat_inverse(call->anchors[0]->now.rotation);
    float sum = fold(0, turn, (vec3){0, call->setup->length * call->size, 0});
    for (const cloth_collider *c = call->colliders; c < call->colliders + call->collider_count; c++) {
        float spin = c->to.kind == KIND_BOX ? fabsf(quat_mul(turn, c->to.rotation).w) : 0;
        sum += fold(fold(c->to.radius + c->taper + spin, turn, c->to.extent), turn, c->to.point);
    }
    for (int32_t i = 0; i < call->pins.count; i++)
        sum += fold(1, turn, vec3_sub(call->pins.items[i].now, call->base));
    return sum;
}

float tassel_cloth_freedom(const batch *b, const cloth_call *call, float seconds) {
    float *still = b->header + CLOTH_STILL, *landmark = b->header + CLOTH_LANDMARK, damping = b->header[CLOTH_DAMPING];
    /* The host's own scene may change at any time without a word. */
    bool held = (call->collider_count || call->pins.count) && !call->has_planes && damping > 0;
    float now = held && is_still(b, call, seconds) ? landmark_of(call) : NAN;
    if (!(fabsf(now - *landmark) <= CREEP * call->size)) {
        *landmark = isnan(now) ? 0 : now;
        *still = 0;
        return 1;
    }
    *still = min_float(*still + seconds, 1e4f);
    float late = clamp_float((*still - max_float(SWING_DECAYS / damping, SHORTEST_SWING)) / STOPPING_SECONDS, 0, 1);
    return 1 - late * late;
}
