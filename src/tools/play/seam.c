#include "play/seam.h"

float tassel_quat_degrees(tassel_quat turn) {
    return 2 * 57.29578F * atan2f(tassel_vec3_length((tassel_vec3){turn.x, turn.y, turn.z}), fabsf(turn.w));
}

static bool is_gap(tassel_vec3 gap, tassel_vec3 value) {
    return tassel_vec3_length(gap) > 1e-5F * (1 + tassel_vec3_length(value));
}

tassel_seam tassel_seam_between(int32_t node, const tassel_transform *end, const tassel_transform *next_start) {
    tassel_transform gap = {tassel_vec3_sub(next_start->translation, end->translation),
                            tassel_quat_mul(tassel_quat_conjugate(end->rotation), next_start->rotation),
                            tassel_vec3_sub(next_start->scale, end->scale)};
    unsigned paths = (is_gap(gap.translation, end->translation) ? 1U << TASSEL_PATH_TRANSLATION : 0) |
                     (tassel_quat_degrees(gap.rotation) > 1e-3F ? 1U << TASSEL_PATH_ROTATION : 0) |
                     (is_gap(gap.scale, end->scale) ? 1U << TASSEL_PATH_SCALE : 0);
    return (tassel_seam){node, paths, gap};
}

void tassel_seam_close(const tassel_seam *seam, float share, tassel_transform *pose) {
    tassel_transform *bone = &pose[seam->node];
    bone->translation = tassel_vec3_add(bone->translation, tassel_vec3_scale(seam->gap.translation, share));
    bone->rotation =
        tassel_quat_mul(bone->rotation, tassel_quat_slerp((tassel_quat){0, 0, 0, 1}, seam->gap.rotation, share));
    bone->scale = tassel_vec3_add(bone->scale, tassel_vec3_scale(seam->gap.scale, share));
}
