#include "by_humanoid.h"

#include "keying.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { KEYS_PER_SECOND = 60, MAX_KEYS_IN_A_GAP = 32, MAX_NODE_SAMPLES = 100 * TASSEL_MAX_RETARGETED_KEYS };

typedef struct transfer {
    const tassel_mannequin *from;
    int32_t *nodes; /* the parts and all above them, parents first */
    tassel_channel *channels;
    int32_t node_count, channel_count;
    tassel_transform *pose;
    tassel_mat4 *world;
    tassel_quat out_of_t_pose[PART_COUNT]; /* undoes each bone's world rotation in the T-pose */
    tassel_quat into_body;                 /* from the space in which the clip moves */
    tassel_vec3 standing;                  /* the pelvis, in body space */
    tassel_vec3 offset;                    /* added to the shift, after `ratio` */
    float ratio;
    bool is_vrm; /* on both sides */
} transfer;

static bool select_nodes(transfer *work, const tassel_clip *clip, tassel_arena *scratch) {
    const tassel_model *model = work->from->model;
    bool *needed = TASSEL_NEW(scratch, bool, model->node_count);
    uint8_t *keyed = TASSEL_NEW(scratch, uint8_t, model->node_count); /* a bit for each path */
    work->nodes = TASSEL_NEW(scratch, int32_t, model->node_count);
    work->channels = TASSEL_NEW(scratch, tassel_channel, clip->channel_count);
    work->pose = TASSEL_NEW(scratch, tassel_transform, model->node_count);
    work->world = TASSEL_NEW(scratch, tassel_mat4, model->node_count);
    if (scratch->failed)
        return false;
    tassel_model_rest_pose(model, work->pose);
    for (int32_t part = 0; part < PART_COUNT; part++)
        for (int32_t node = work->from->parts.nodes[part]; node >= 0 && !needed[node]; node = model->nodes[node].parent)
            needed[node] = true;
    for (int32_t i = 0; i < model->node_count; i++)
        if (needed[model->order[i]])
            work->nodes[work->node_count++] = model->order[i];
    /* Backwards, so that of two channels for one target the last counts, as it does when sampling. */
    for (int32_t i = clip->channel_count - 1; i >= 0; i--) {
        const tassel_channel *channel = &clip->channels[i];
        if (!needed[channel->node] || channel->path == TASSEL_PATH_WEIGHTS ||
            keyed[channel->node] & 1u << channel->path)
            continue;
        keyed[channel->node] |= (uint8_t)(1u << channel->path);
        work->channels[work->channel_count++] = *channel;
    }
    return true;
}

static void sample(transfer *work, float time) {
    for (int32_t i = 0; i < work->channel_count; i++) {
        const tassel_channel *channel = &work->channels[i];
        tassel_transform *local = &work->pose[channel->node];
        float v[4] = {0};
        tassel_channel_sample(channel, time, v);
        if (channel->path == TASSEL_PATH_ROTATION)
            local->rotation = (tassel_quat){v[0], v[1], v[2], v[3]};
        else
            *(channel->path == TASSEL_PATH_SCALE ? &local->scale : &local->translation) =
                (tassel_vec3){v[0], v[1], v[2]};
    }
    for (int32_t i = 0; i < work->node_count; i++) {
        int32_t node = work->nodes[i], parent = work->from->model->nodes[node].parent;
        tassel_mat4 local = tassel_mat4_from_transform(&work->pose[node]);
        work->world[node] = parent < 0 ? local : tassel_mat4_mul(&work->world[parent], &local);
    }
}

static void pose_at(void *context, float time, tassel_mannequin_pose *pose) {
    transfer *work = context;
    const tassel_mannequin *from = work->from;
    sample(work, time);
    for (int32_t part = 0; part < PART_COUNT; part++) {
        if (!tassel_mannequin_has(from, part))
            continue;
        tassel_quat turn = tassel_mat4_rotation(&work->world[from->parts.nodes[part]]);
        turn = tassel_quat_mul(work->into_body, tassel_quat_mul(turn, work->out_of_t_pose[part]));
        /* Keys that move a joint, or bend a bone between two joints, also change the way a limb points. */
        if (tassel_part_is_limb(part) && !work->is_vrm) {
            tassel_vec3 real = tassel_mannequin_direction(from, work->world, part, part + 1);
            tassel_vec3 turned = tassel_quat_rotate(turn, tassel_part_direction(part));
            turn = tassel_quat_mul(tassel_quat_between(turned, tassel_quat_rotate(work->into_body, real)), turn);
        }
        pose->turns[part] = turn;
    }
    tassel_vec3 pelvis = tassel_quat_rotate(work->into_body, tassel_mannequin_pelvis(from, work->world));
    pose->shift =
        tassel_vec3_add(tassel_vec3_scale(tassel_vec3_sub(pelvis, work->standing), work->ratio), work->offset);
}

/* ---- When to sample ---- */

static int compare_times(const void *a, const void *b) {
    float first = *(const float *)a, second = *(const float *)b;
    return (first > second) - (first < second);
}

static int32_t sort_and_merge(float *times, int32_t count) {
    qsort(times, (size_t)count, sizeof *times, compare_times);
    int32_t kept = 0;
    for (int32_t i = 0; i < count; i++)
        if (kept == 0 || times[i] > times[kept - 1])
            times[kept++] = times[i];
    return kept;
}

/* Every key's time, and the instant before each jump. `times` has room for three times `limit`. Gives -1 past it. */
static int32_t list_key_times(const transfer *work, float *times, int32_t limit) {
    int32_t count = 0;
    for (int32_t i = 0; i < work->channel_count; i++) {
        const tassel_channel *channel = &work->channels[i];
        const tassel_channel *last = i > 0 ? channel - 1 : NULL;
        if (last && last->times == channel->times && last->interpolation == channel->interpolation)
            continue;
        for (int32_t key = 0; key < channel->key_count; key++) {
            float time = channel->times[key];
            if (count + 2 > 3 * limit && (count = sort_and_merge(times, count)) > limit)
                return -1;
            times[count++] = time;
            if (key > 0 && (channel->interpolation == TASSEL_INTERPOLATION_STEP || time == channel->times[key - 1]))
                times[count++] = nextafterf(time, channel->times[0]);
        }
    }
    count = sort_and_merge(times, count);
    return count > limit ? -1 : count;
}

/* Turns that are combined do not blend as their parts do, so sparse keys get more between them. `out` may be NULL. */
static int32_t fill_gaps(const float *times, int32_t count, float *out) {
    int32_t filled = 0;
    for (int32_t i = 0; i < count; i++) {
        double gap = i + 1 < count ? (double)times[i + 1] - times[i] : 0;
        int32_t pieces = (int32_t)fmin(fmax(ceil(gap * KEYS_PER_SECOND - 0.01), 1), MAX_KEYS_IN_A_GAP);
        for (int32_t piece = 0; out && piece < pieces; piece++)
            out[filled + piece] = (float)(times[i] + gap * piece / pieces);
        filled += pieces;
    }
    return filled;
}

static tassel_status choose_times(const transfer *work, const tassel_clip *clip, tassel_arena *scratch,
                                  tassel_mannequin_motion *motion, tassel_error *error) {
    int32_t limit = (int32_t)fmin(TASSEL_MAX_RETARGETED_KEYS, (double)MAX_NODE_SAMPLES / work->node_count + 1);
    double keys = 1;
    for (int32_t i = 0; i < work->channel_count; i++)
        keys += 2.0 * work->channels[i].key_count;
    int32_t room = (int32_t)fmin(keys, limit);
    float *times = TASSEL_NEW(scratch, float, 3 * room);
    if (!times)
        return tassel_out_of_memory(error);
    int32_t count = list_key_times(work, times, room);
    if (count < 0)
        return tassel_fail(error, TASSEL_ERROR_LIMIT,
                           "%s: clip \"%s\" has keys at more than %d times, too many to retarget; export a part of it",
                           work->from->model->file_name, clip->name, limit);
    motion->times = times;
    motion->time_count = count > 0 ? count : 1;
    int32_t filled = fill_gaps(times, count, NULL);
    float *more = filled > count && filled <= limit ? TASSEL_NEW(scratch, float, filled) : NULL;
    if (more) {
        motion->times = more;
        motion->time_count = fill_gaps(times, count, more);
    }
    return TASSEL_OK;
}

/* ---- Fitting one figure to the other ---- */

/* VRM plays a turn from one T-pose on the other as it is. That holds here too, but for a limb that would then point
 * more than this far from the clip's. */
static void trust_t_poses(tassel_mannequin *to, tassel_mannequin *from) {
    static const float least_cosine = 0.99945f; /* 1.9 degrees */
    for (int32_t part = 0; part < PART_COUNT; part++) {
        tassel_vec3 along = tassel_part_direction(part);
        tassel_vec3 ours = tassel_quat_rotate(tassel_quat_conjugate(to->straighten[part]), along);
        tassel_vec3 theirs = tassel_quat_rotate(tassel_quat_conjugate(from->straighten[part]), along);
        bool differs = tassel_part_is_limb(part) && tassel_vec3_dot(ours, theirs) < least_cosine;
        from->straighten[part] = (tassel_quat){0, 0, 0, 1};
        to->straighten[part] = differs ? tassel_quat_between(ours, theirs) : from->straighten[part];
    }
}

static tassel_vec3 resting_pelvis(const tassel_mannequin *figure) {
    return tassel_quat_rotate(tassel_quat_conjugate(figure->facing), tassel_mannequin_pelvis(figure, figure->rest));
}

/* Some exports rest on their backs, and only their keys stand them up. */
static bool is_stood_up_by_keys(transfer *work, float start) {
    static const tassel_vec3 up = {0, 1, 0};
    if (tassel_quat_rotate(work->from->facing, up).y > 0.5f)
        return false;
    sample(work, start);
    return tassel_mannequin_direction(work->from, work->world, PART_FOOT, PART_UPPER_LEG).y > 0.7f;
}

static void fit_travel(transfer *work, tassel_model *model, const tassel_mannequin *to, float start) {
    static const float height_over_leg = 1.095f; /* of the hip joints, with a usual ankle */
    const tassel_mannequin *from = work->from;
    float leg = from->thigh + from->shin;
    bool stood_up = is_stood_up_by_keys(work, start);
    work->into_body = stood_up ? (tassel_quat){0, 0, 0, 1} : tassel_quat_conjugate(from->facing);
    work->standing = from->posed || stood_up ? (tassel_vec3){0, height_over_leg * leg, 0} : resting_pelvis(from);
    if (!from->posed && !stood_up)
        work->standing.y += from->stoop;
    bool by_legs = leg > 0 && to->thigh > 0 && !work->is_vrm;
    work->ratio = by_legs ? (to->thigh + to->shin) / leg : resting_pelvis(to).y / work->standing.y;
    if (!(work->ratio > 1e-5f && work->ratio < 1e5f)) {
        if (tassel_mannequin_has(from, PART_HIPS) && tassel_mannequin_has(to, PART_HIPS))
            tassel_warn(
                &model->warnings, &model->arena,
                "%s: its hips or the model's do not rest above the ground, so their travel is not scaled to fit",
                from->model->file_name);
        work->ratio = 1;
    }
    /* VRM scales the place of the hips, not their way from rest. */
    if (work->is_vrm)
        work->offset = tassel_vec3_sub(tassel_vec3_scale(work->standing, work->ratio), resting_pelvis(to));
}

static bool moves_hips(const transfer *work) {
    for (int32_t i = 0; i < work->channel_count; i++)
        if (work->channels[i].path == TASSEL_PATH_TRANSLATION &&
            work->channels[i].node == work->from->parts.nodes[PART_HIPS])
            return true;
    return false;
}

tassel_status tassel_retarget_by_humanoid(tassel_model *model, tassel_mannequin to, tassel_mannequin from,
                                          const tassel_clip *clip, tassel_arena *scratch, tassel_clip *result,
                                          tassel_error *error) {
    transfer work = {.from = &from, .is_vrm = to.parts.is_vrm && strcmp(from.model->format, "vrma") == 0};
    tassel_mannequin_motion motion = {.pose_at = pose_at, .context = &work};
    if (!select_nodes(&work, clip, scratch))
        return tassel_out_of_memory(error);
    tassel_status status = choose_times(&work, clip, scratch, &motion, error);
    if (status != TASSEL_OK)
        return status;
    if (!tassel_mannequin_has(&from, PART_UPPER_LEG))
        to.stoop = 0;
    if (work.is_vrm) {
        trust_t_poses(&to, &from);
        to.pivots_on_hips = from.pivots_on_hips = true;
        to.stoop = from.stoop = 0;
    }
    assert(motion.times);
    fit_travel(&work, model, &to, motion.times[0]);
    if (!moves_hips(&work))
        work.offset = (tassel_vec3){0};
    for (int32_t part = 0; part < PART_COUNT; part++) {
        motion.moves[part] = tassel_mannequin_has(&from, part);
        if (!motion.moves[part])
            continue;
        tassel_quat rest = tassel_mat4_rotation(&from.rest[from.parts.nodes[part]]);
        rest = tassel_quat_mul(tassel_quat_conjugate(from.facing), rest);
        work.out_of_t_pose[part] = tassel_quat_conjugate(tassel_quat_mul(from.straighten[part], rest));
    }
    return tassel_mannequin_key(model, &to, &motion, scratch, result, error);
}
