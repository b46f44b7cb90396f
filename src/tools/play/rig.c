#include "make_rig.h"
#include "physics_values.h"
#include "play/player.h"

static tassel_status describe_skeleton(const tassel_model *model, tassel_arena *arena, tassel_rig_def *def,
                                       tassel_error *error) {
    tassel_bone *bones = TASSEL_NEW(arena, tassel_bone, model->node_count);
    if (!bones)
        return tassel_out_of_memory(error);
    for (int32_t i = 0; i < model->node_count; i++)
        bones[i] = tassel_model_bone(model, i);
    def->bones = bones;
    def->bone_count = model->node_count;
    def->front = model->front;
    return TASSEL_OK;
}

tassel_rig *tassel_player_create_rig(const tassel_player *player, const tassel_physics *physics, tassel_error *error) {
    if (physics && physics->model != player->model) {
        tassel_fail(error, TASSEL_ERROR_INVALID, "the physics was loaded for another model");
        return NULL;
    }
    tassel_arena arena = tassel_arena_make(&player->options.allocator);
    tassel_rig_draft draft = {.def = tassel_default_rig_def()};
    tassel_status status = physics ? tassel_physics_draft_rig(physics, &arena, &draft, error)
                                   : describe_skeleton(player->model, &arena, &draft.def, error);
    tassel_rig *rig = NULL;
    if (status == TASSEL_OK) {
        tassel_group_def *groups = draft.groups;
        for (int32_t i = 0; physics && i < draft.def.group_count; i++)
            if (groups[i].solver == TASSEL_WHIP && groups[i].bearer == TASSEL_NO_BONE &&
                tassel_group_center_bone(&physics->groups[i]) == TASSEL_NO_BONE)
                groups[i].bearer = tassel_player_bearer(player, tassel_group_root(&groups[i]));
        draft.def.settings.prewarm &= player->options.warm;
        draft.def.allocator = player->options.allocator;
        rig = tassel_draft_create_rig(&draft, &arena, error);
        if (!rig && error && error->status != TASSEL_ERROR_MEMORY)
            tassel_error_prefix(error, "%s: ", physics ? physics->file_name : player->model->file_name);
    }
    tassel_arena_free(&arena);
    return rig;
}
