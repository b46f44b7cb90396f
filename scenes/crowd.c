#include "crowd_math.h"
#include "crowd_rigs.h"

#include <stdlib.h>

enum { BLADE_KINDS = 16, ROW = 32 };

/* A lap of a circle, from a stroll (clip 0) to a jog, with a bounce in each stride and a head that looks about. */
static tassel_crowd_frame walk(int32_t clip, int32_t index) {
    double lap = (double)index / TASSEL_CROWD_FRAMES, stride = lap * (3 + clip), turn = clip % 2 ? lap : -lap;
    float radius = 0.7f + 0.35f * (float)clip, outward = clip % 2 ? -radius : radius;
    float lean = crowd_sine(stride), nod = crowd_sine(2 * stride + 0.1);
    tassel_crowd_frame frame = {
        .offset = {outward * crowd_sine(turn + 0.25), 0, -outward * crowd_sine(turn)},
        .heading = {0, crowd_sine(turn / 2), 0, crowd_sine(turn / 2 + 0.25)},
        .wag = crowd_tilt((tassel_vec3){0.02f * nod, 0, 0.04f * lean}),
    };
    for (int32_t bone = 0; bone < TASSEL_CROWD_BODY_BONES; bone++)
        frame.body[bone] = tassel_crowd_body_rest(bone);
    frame.body[0].translation.x += 0.02f * lean;
    frame.body[0].translation.y += 0.025f * nod;
    frame.body[0].rotation = crowd_tilt((tassel_vec3){0, 0.06f * lean, 0.02f * lean});
    frame.body[1].rotation = crowd_tilt((tassel_vec3){0.03f + 0.015f * nod, -0.08f * lean, 0});
    frame.body[2].rotation = crowd_tilt((tassel_vec3){-0.02f * nod, 0.1f * crowd_sine(2 * lap), 0});
    frame.body[3].rotation = crowd_tilt((tassel_vec3){0.06f * crowd_sine(3 * lap), 0.2f * crowd_sine(2 * lap), 0});
    return frame;
}

static tassel_crowd_member place(const tassel_crowd *crowd, int32_t index, uint64_t *random) {
    bool grass = crowd->kind == TASSEL_CROWD_GRASS;
    double spacing = grass ? 0.1 : 3;
    int32_t row = index / ROW;
    tassel_crowd_member member = {.home = {spacing * (index % ROW), 0, spacing * row}, .scale = 1};
    member.rig = grass ? crowd_pick(random, 0, BLADE_KINDS - 1) : index;
    member.clip = crowd_pick(random, 0, TASSEL_CROWD_CLIPS - 1);
    member.first_frame = crowd_pick(random, 0, TASSEL_CROWD_FRAMES - 1);
    if (crowd->kind == TASSEL_CROWD_MIXED)
        member.scale = crowd_between(random, 0.8f, 1.2f);
    return member;
}

static bool populate(tassel_crowd *crowd, uint32_t seed) {
    uint64_t for_rigs = seed, for_members = ~(uint64_t)seed;
    int32_t rig_count = crowd->kind == TASSEL_CROWD_GRASS ? BLADE_KINDS : crowd->count;
    crowd->members = calloc((size_t)crowd->count, sizeof *crowd->members);
    crowd->rigs = calloc((size_t)rig_count, sizeof *crowd->rigs);
    if (!crowd->members || !crowd->rigs)
        return false;
    while (crowd->rig_count < rig_count)
        if (!tassel_crowd_rig_make(crowd->kind, &for_rigs, &crowd->rigs[crowd->rig_count++]))
            return false;
    for (int32_t i = 0; i < crowd->count; i++)
        crowd->members[i] = place(crowd, i, &for_members);
    return true;
}

tassel_crowd *tassel_crowd_create(tassel_crowd_kind kind, int32_t count, uint32_t seed) {
    tassel_crowd *crowd = calloc(1, sizeof *crowd);
    if (!crowd)
        return NULL;
    crowd->kind = kind;
    crowd->count = count;
    crowd->wind = tassel_default_wind();
    if (kind == TASSEL_CROWD_GRASS || kind == TASSEL_CROWD_MIXED) {
        crowd->wind.acceleration = (tassel_vec3){4, 0, 2};
        crowd->wind.gust_strength = 0.8f;
        crowd->wind.seed = seed;
        crowd->ground_layers = 1;
    }
    for (int32_t clip = 0; clip < TASSEL_CROWD_CLIPS; clip++)
        for (int32_t frame = 0; frame < TASSEL_CROWD_FRAMES; frame++)
            crowd->clips[clip][frame] = walk(clip, frame);
    if (populate(crowd, seed))
        return crowd;
    tassel_crowd_destroy(crowd);
    return NULL;
}

void tassel_crowd_destroy(tassel_crowd *crowd) {
    if (!crowd)
        return;
    for (int32_t i = 0; i < crowd->rig_count; i++)
        tassel_crowd_rig_free(&crowd->rigs[i]);
    free(crowd->rigs);
    free(crowd->members);
    free(crowd);
}

void tassel_crowd_pose(const tassel_crowd *crowd, int32_t index, uint32_t frame, tassel_transform *pose) {
    const tassel_crowd_frame *now = tassel_crowd_frame_at(crowd, index, frame);
    const tassel_rig_def *rig = &crowd->rigs[crowd->members[index].rig];
    for (int32_t bone = 0; bone < TASSEL_CROWD_BODY_BONES; bone++)
        pose[bone] = now->body[bone];
    for (int32_t bone = TASSEL_CROWD_BODY_BONES; bone < rig->bone_count; bone++) {
        pose[bone] = rig->bones[bone].rest;
        pose[bone].rotation = crowd_multiply(pose[bone].rotation, now->wag);
    }
}
