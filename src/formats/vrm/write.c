/* Writes a model with VRMC_springBone, and with its extended colliders and limits where they are needed. */
#include "vrm/vrm.h"
#include "vrm/writer.h"
#include "json/edit.h"

#include <string.h>

#define RADIANS_PER_DEGREE 0.017453292519943295
#define SPRING_BONE "VRMC_springBone"
#define EXTENDED_COLLIDER "VRMC_springBone_extended_collider"
#define LIMIT "VRMC_springBone_limit"

/* VRM 1.0 has no implied tails, so a last bone that swings gets an end node. */
static int32_t add_end_node(vrm_writer *vrm, int32_t leaf, float length) {
    const tassel_node *node = &vrm->physics->model->nodes[leaf];
    tassel_arena *arena = vrm->base->arena;
    tassel_vec3 along =
        tassel_vec3_length(node->rest.translation) > 0 ? node->rest.translation : (tassel_vec3){0, 1, 0};
    tassel_vec3 tail = tassel_vec3_scale(tassel_vec3_normalize(along), length);
    const char *name = tassel_arena_printf(arena, "%s_end", node->name);
    tassel_vrm_edit(vrm, "/nodes/-",
                    tassel_arena_printf(arena, "{\"name\":%s,\"translation\":[%.9g,%.9g,%.9g]}",
                                        tassel_json_quoted(arena, name ? name : ""), (double)tail.x, (double)tail.y,
                                        (double)tail.z));
    bool has_children = node->first_child >= 0;
    tassel_vrm_edit(vrm, tassel_arena_printf(arena, "/nodes/%d/children%s", leaf, has_children ? "/-" : ""),
                    tassel_arena_printf(arena, has_children ? "%d" : "[%d]", vrm->node_count));
    return vrm->node_count++;
}

static void write_shape(tassel_json_writer *json, const tassel_collider_def *collider) {
    tassel_json_begin_object(json, "shape");
    tassel_json_begin_object(json, tassel_shape_name(collider->shape));
    tassel_write_vec3(json, "offset", collider->offset);
    if (collider->shape == TASSEL_PLANE)
        tassel_write_vec3(json, "normal", tassel_vec3_normalize(collider->normal));
    else
        tassel_json_write_float(json, "radius", collider->radius);
    if (collider->shape == TASSEL_CAPSULE)
        tassel_write_vec3(json, "tail", collider->tail);
    if (collider->inside)
        tassel_json_write_bool(json, "inside", true);
    tassel_json_end_object(json);
    tassel_json_end_object(json);
}

static void begin_extension(tassel_json_writer *json, const char *name, const char *version) {
    tassel_json_begin_object(json, "extensions");
    tassel_json_begin_object(json, name);
    tassel_json_write_string(json, "specVersion", version);
}

static void end_extension(tassel_json_writer *json) {
    tassel_json_end_object(json);
    tassel_json_end_object(json);
}

static void write_collider(vrm_writer *vrm, const tassel_collider_def *collider) {
    tassel_json_begin_object(vrm->json, NULL);
    tassel_json_write_int(vrm->json, "node",
                          collider->bone == TASSEL_NO_BONE ? tassel_vrm_origin_node(vrm) : collider->bone);
    if (collider->inside || collider->shape == TASSEL_PLANE) {
        /* Readers without the extension get a point that nothing reaches. */
        write_shape(vrm->json, &(tassel_collider_def){.shape = TASSEL_SPHERE, .offset = {0, -10000, 0}});
        begin_extension(vrm->json, EXTENDED_COLLIDER, "1.0");
        write_shape(vrm->json, collider);
        end_extension(vrm->json);
        vrm->uses_extended = true;
    } else {
        write_shape(vrm->json, collider);
    }
    tassel_json_end_object(vrm->json);
}

/* `kept` gets each collider's index in the file, or -1. */
static void write_colliders(vrm_writer *vrm, int32_t *kept) {
    int32_t count = 0, tapered = 0;
    for (int32_t i = 0; i < vrm->physics->collider_count; i++) {
        tassel_collider_def plain = vrm->physics->colliders[i];
        float tail_radius = tassel_physics_tail_radius(vrm->physics, i);
        if (tail_radius != plain.radius) {
            plain.radius = (plain.radius + tail_radius) / 2;
            tapered++;
        }
        kept[i] = plain.shape == TASSEL_BOX ? -1 : count++;
        if (kept[i] < 0)
            tassel_note(vrm->base->notes, "collider %d is left out: VRM has no box", i);
        if (kept[i] == 0)
            tassel_json_begin_array(vrm->json, "colliders");
        if (kept[i] >= 0)
            write_collider(vrm, &plain);
    }
    if (count)
        tassel_json_end_array(vrm->json);
    if (tapered)
        tassel_note(vrm->base->notes,
                    "%d tapered %s mean radius, as VRM has none; `tassel fit --for vrm` fits plain ones", tapered,
                    tapered == 1 ? "capsule gets its" : "capsules get their");
}

static void write_collider_groups(vrm_writer *vrm, const int32_t *kept) {
    int32_t hit[TASSEL_MAX_COLLIDERS], last[TASSEL_MAX_COLLIDERS], last_count = 0, set_count = 0;
    for (int32_t i = 0; i < vrm->physics->group_count; i++) {
        int32_t count = tassel_vrm_list_hit(vrm->physics, &vrm->physics->groups[i].def, kept, hit);
        if (count && (count != last_count || memcmp(hit, last, sizeof *hit * (size_t)count) != 0)) {
            if (!set_count++)
                tassel_json_begin_array(vrm->json, "colliderGroups");
            tassel_json_begin_object(vrm->json, NULL);
            tassel_json_begin_array(vrm->json, "colliders");
            for (last_count = 0; last_count < count; last_count++)
                tassel_json_write_int(vrm->json, NULL, last[last_count] = hit[last_count]);
            tassel_json_end_array(vrm->json);
            tassel_json_end_object(vrm->json);
        }
        vrm->set_of[i] = count ? set_count - 1 : -1;
    }
    if (set_count)
        tassel_json_end_array(vrm->json);
}

static void write_limit(vrm_writer *vrm, const tassel_limit *limit) {
    bool spherical = limit->type == TASSEL_LIMIT_SPHERICAL;
    begin_extension(vrm->json, LIMIT, "1.0-draft");
    tassel_json_begin_object(vrm->json, "limit");
    tassel_json_begin_object(vrm->json, tassel_limit_name(limit->type));
    tassel_json_write_float(vrm->json, spherical ? "pitch" : "angle",
                            (float)((double)limit->angle * RADIANS_PER_DEGREE));
    if (spherical)
        tassel_json_write_float(vrm->json, "yaw", (float)((double)limit->yaw * RADIANS_PER_DEGREE));
    tassel_write_rotation(vrm->json, "rotation", limit->rotation);
    tassel_json_end_object(vrm->json);
    tassel_json_end_object(vrm->json);
    end_extension(vrm->json);
    vrm->uses_limits = true;
}

static void write_joint(vrm_writer *vrm, int32_t node, const tassel_spring_params *params) {
    tassel_json_writer *json = vrm->json;
    tassel_json_begin_object(json, NULL);
    tassel_json_write_int(json, "node", node);
    tassel_json_write_float(json, "hitRadius", params->hit_radius);
    tassel_json_write_float(json, "stiffness", params->stiffness);
    tassel_spring_params plain = tassel_vrm_plain_gravity(*params);
    tassel_json_write_float(json, "gravityPower", plain.gravity_power);
    tassel_write_vec3(json, "gravityDir", plain.gravity_dir);
    tassel_json_write_float(json, "dragForce", params->drag);
    if (params->limit.type != TASSEL_LIMIT_NONE)
        write_limit(vrm, &params->limit);
    tassel_json_end_object(json);
}

static void write_spring(vrm_writer *vrm, const tassel_physics_chain *chain, int32_t first, float tail) {
    const tassel_physics_group_entry *entry = &vrm->physics->groups[chain->group];
    const tassel_group_def *group = &entry->def;
    tassel_json_writer *json = vrm->json;
    tassel_spring_params params = tassel_vrm_group_params(group);
    tassel_json_begin_object(json, NULL);
    tassel_json_write_string(json, "name",
                             entry->label && *entry->label ? entry->label
                                                           : tassel_physics_group_name(vrm->physics, chain->group));
    tassel_json_begin_array(json, "joints");
    for (int32_t i = first; i < chain->bone_count; i++) {
        params = group->joint_params ? group->joint_params[i] : params;
        write_joint(vrm, chain->bones[i], &params);
    }
    if (tail > 0)
        write_joint(vrm, add_end_node(vrm, chain->bones[chain->bone_count - 1], tail), &params);
    tassel_json_end_array(json);
    if (vrm->set_of[chain->group] >= 0) {
        tassel_json_begin_array(json, "colliderGroups");
        tassel_json_write_int(json, NULL, vrm->set_of[chain->group]);
        tassel_json_end_array(json);
    }
    if (group->solver == TASSEL_SPRING && group->center != TASSEL_NO_BONE)
        tassel_json_write_int(json, "center", group->center);
    tassel_json_end_object(json);
}

static void write_group(vrm_writer *vrm, int32_t index) {
    const tassel_physics_layout *layout = &vrm->base->layout;
    const tassel_group_def *group = &vrm->physics->groups[index].def;
    bool written = false;
    for (int32_t i = layout->first_chain[index]; i < layout->first_chain[index + 1]; i++) {
        const tassel_physics_chain *chain = &layout->chains[i];
        /* A verlet root stays as it is animated, and a whip's last bone turns. */
        int32_t first = i == layout->first_chain[index] && group->solver == TASSEL_VERLET && !group->aim_root;
        float reach =
            tassel_vec3_length(vrm->physics->model->nodes[chain->bones[chain->bone_count - 1]].rest.translation);
        float tail = group->solver == TASSEL_SPRING                          ? group->leaf_tail
                     : group->solver == TASSEL_WHIP && chain->bone_count > 1 ? reach
                                                                             : 0;
        if (chain->bone_count - first + (tail > 0) < 2)
            continue;
        if (!written && !vrm->base->written++)
            tassel_json_begin_array(vrm->json, "springs");
        written = true;
        write_spring(vrm, chain, first, tail);
    }
    if (written)
        tassel_note_group_losses(vrm->base, index, TASSEL_HOLDS_SPRING | TASSEL_HOLDS_VRM_EXTRAS, NULL);
    else
        tassel_note(vrm->base->notes,
                    "group \"%s\" is left out: a VRM spring needs a bone that swings and one after it",
                    tassel_physics_group_name(vrm->physics, index));
}

static void finish_the_avatar(vrm_writer *vrm) {
    const tassel_json *extensions = tassel_json_get(vrm->physics->model->json, "extensions");
    if (tassel_json_get(extensions, "VRMC_vrm"))
        return;
    if (tassel_json_get(extensions, "VRM"))
        tassel_vrm0_write(vrm);
    else
        tassel_note(vrm->base->notes, "the model has no VRM humanoid or licence data, so the result is a GLB with VRM "
                                      "springs, not a whole avatar");
}

tassel_status tassel_vrm_write(tassel_physics_writer *writer, tassel_bytes *glb, tassel_error *error) {
    const tassel_physics *physics = writer->physics;
    vrm_writer vrm = {.base = writer,
                      .physics = physics,
                      .json = &writer->json,
                      .node_count = physics->model->node_count,
                      .origin_node = -1,
                      .set_of = TASSEL_NEW(writer->arena, int32_t, physics->group_count)};
    int32_t kept[TASSEL_MAX_COLLIDERS] = {0};
    if (!vrm.set_of)
        return tassel_out_of_memory(error);
    tassel_json_begin_object(vrm.json, NULL);
    tassel_json_write_string(vrm.json, "specVersion", "1.0");
    write_colliders(&vrm, kept);
    write_collider_groups(&vrm, kept);
    for (int32_t i = 0; i < physics->group_count; i++)
        write_group(&vrm, i);
    if (writer->written)
        tassel_json_end_array(vrm.json);
    tassel_json_end_object(vrm.json);
    tassel_note_rig_losses(writer, TASSEL_HOLDS_SPRING | TASSEL_HOLDS_VRM_EXTRAS);
    finish_the_avatar(&vrm);
    tassel_vrm_edit(&vrm, "/extensions/" SPRING_BONE, vrm.json->out->data);
    if (vrm.json->out->failed || writer->arena->failed)
        return tassel_out_of_memory(error);

    const char *used[3] = {SPRING_BONE}, *dropped[2];
    tassel_gltf_changes changes = {.edits = vrm.edits,
                                   .edit_count = vrm.edit_count,
                                   .used_extensions = used,
                                   .used_extension_count = 1,
                                   .dropped_extensions = dropped};
    *(vrm.uses_extended ? &used[changes.used_extension_count++] : &dropped[changes.dropped_extension_count++]) =
        EXTENDED_COLLIDER;
    *(vrm.uses_limits ? &used[changes.used_extension_count++] : &dropped[changes.dropped_extension_count++]) = LIMIT;
    return tassel_gltf_write(physics->model, &changes, glb, error);
}
