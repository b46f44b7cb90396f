/* Refuses a clip whose keys are each finite, but too large to play. */
#include "play/player.h"

/* The runtime's bound on one bone's translation and scale. */
#define LARGEST_KEY 1e9
#define LARGEST_WORLD_SCALE 1e30

/* No component passes this at any time. A cubic's tangent moves it by at most 4/27 of the span. */
static double reach_of(const tassel_channel *channel) {
    bool cubic = channel->interpolation == TASSEL_INTERPOLATION_CUBIC;
    double value = 0, overshoot = 0;
    for (size_t key = 0; key < (size_t)channel->key_count; key++) {
        const float *at = channel->values + (cubic ? 9 * key + 3 : 3 * key);
        double span = cubic && key > 0 ? (double)channel->times[key] - channel->times[key - 1] : 0;
        for (int axis = 0; axis < 3; axis++) {
            value = fmax(value, fabsf(at[axis]));
            if (span > 0)
                overshoot = fmax(overshoot, span * 4 / 27 * ((double)fabsf(at[axis - 6]) + fabsf(at[axis - 3])));
        }
    }
    return value + overshoot;
}

/* The first bone that may go too far, or -1. */
static int32_t find_runaway(const tassel_model *model, const tassel_clip *clip, double *scales) {
    for (int32_t i = 0; i < model->node_count; i++) {
        tassel_vec3 rest = model->nodes[i].rest.scale;
        scales[i] = fmaxf(fabsf(rest.x), fmaxf(fabsf(rest.y), fabsf(rest.z)));
    }
    bool grows = false;
    for (int32_t i = 0; i < clip->channel_count; i++) {
        const tassel_channel *channel = &clip->channels[i];
        bool is_scale = channel->path == TASSEL_PATH_SCALE;
        double reach = is_scale || channel->path == TASSEL_PATH_TRANSLATION ? reach_of(channel) : 0;
        if (reach > LARGEST_KEY)
            return channel->node;
        if (is_scale && reach > scales[channel->node]) {
            scales[channel->node] = reach;
            grows = true;
        }
    }
    for (int32_t i = 0; grows && i < model->node_count; i++) {
        int32_t node = model->order[i], parent = model->nodes[node].parent;
        scales[node] *= parent < 0 ? 1 : scales[parent];
        if (scales[node] > LARGEST_WORLD_SCALE)
            return node;
    }
    return -1;
}

tassel_status tassel_check_clip_reach(const tassel_model *model, int32_t clip, const tassel_allocator *allocator,
                                      tassel_error *error) {
    size_t size = (size_t)model->node_count * sizeof(double);
    double *scales = tassel_allocate(allocator, size);
    if (!scales)
        return tassel_out_of_memory(error);
    int32_t bone = find_runaway(model, &model->clips[clip], scales);
    tassel_release(allocator, scales, size);
    if (bone < 0)
        return TASSEL_OK;
    return tassel_fail(error, TASSEL_ERROR_INVALID,
                       "%s: clip \"%s\" makes bone \"%s\" too large or too far out to play; check its keys, and the "
                       "scale keys of the bones above it",
                       model->file_name, model->clips[clip].name, model->nodes[bone].name);
}
