/* What a model and its physics hold, as JSON. Names of settings are the rig file's. */
#include "common/physics_writer.h"
#include "group_layout.h"
#include "inspect/inspection.h"
#include "inspect/swing.h"
#include "text/text.h"

#include <string.h>
#include <tassel/tools.h>

typedef struct inspector {
    const tassel_model *model;
    const tassel_physics *physics; /* may be NULL */
    tassel_physics_layout layout;
    tassel_swing_figures figures; /* all NULL with no motion */
    const tassel_mat4 *world;
    tassel_json_writer json;
} inspector;

static void write_rounded(inspector *in, const char *key, double value, double steps_per_unit) {
    tassel_json_write_double(&in->json, key, round(value * steps_per_unit) / steps_per_unit + 0.0);
}

static void write_bone(inspector *in, const char *key, int32_t bone) {
    tassel_json_write_string(&in->json, key, bone >= 0 ? in->model->nodes[bone].name : NULL);
}

static void begin_line(inspector *in, const char *key, bool is_object) {
    (is_object ? tassel_json_begin_object : tassel_json_begin_array)(&in->json, key);
    tassel_json_one_line(&in->json);
}

static void write_summary(inspector *in) {
    const tassel_model *model = in->model;
    int64_t vertices = 0;
    int64_t triangles = 0;
    const char *compressed = NULL;
    for (int32_t i = 0; i < model->mesh_count; i++)
        for (int32_t j = 0; j < model->meshes[i].primitive_count; j++) {
            const tassel_primitive *primitive = &model->meshes[i].primitives[j];
            bool is_shared = j > 0 && primitive->positions == primitive[-1].positions;
            vertices += is_shared ? 0 : primitive->vertex_count;
            triangles += primitive->index_count / 3;
            compressed = primitive->compressed ? primitive->compressed : compressed;
        }
    tassel_json_write_string(&in->json, "file", model->file_name);
    tassel_json_write_string(&in->json, "format", model->format);
    tassel_json_write_string(&in->json, "hash", model->hash);
    tassel_json_write_string(&in->json, "physics", in->physics ? in->physics->source : NULL);
    tassel_json_write_int(&in->json, "meshCount", model->mesh_count);
    tassel_json_write_int(&in->json, "vertexCount", vertices);
    tassel_json_write_int(&in->json, "triangleCount", triangles);
    if (compressed)
        tassel_json_write_string(&in->json, "compressed", compressed);
}

static void write_bones(inspector *in) {
    tassel_json_begin_array(&in->json, "bones");
    for (int32_t i = 0; i < in->model->node_count; i++) {
        begin_line(in, NULL, true);
        write_bone(in, "name", i);
        tassel_json_write_int(&in->json, "parent", in->model->nodes[i].parent);
        tassel_json_begin_array(&in->json, "position");
        for (int axis = 0; axis < 3; axis++)
            write_rounded(in, NULL, in->world[i].m[12 + axis], 1e6);
        tassel_json_end_array(&in->json);
        tassel_json_write_int(&in->json, "group", in->physics ? in->layout.owner[i] : -1);
        tassel_json_end_object(&in->json);
    }
    tassel_json_end_array(&in->json);
}

static void write_layers(inspector *in, const char *key, uint32_t layers) {
    if (layers == 0)
        return;
    begin_line(in, key, false);
    for (int32_t i = 0; i < in->physics->layer_count; i++)
        if (layers >> i & 1)
            tassel_json_write_string(&in->json, NULL, in->physics->layer_names[i]);
    tassel_json_end_array(&in->json);
}

static void write_pins(inspector *in, const char *key, const tassel_file_pin *pins, int32_t count) {
    tassel_json_begin_array(&in->json, key);
    for (int32_t i = 0; i < count; i++) {
        tassel_json_begin_object(&in->json, NULL);
        write_bone(in, "bone", pins[i].bone);
        if (pins[i].to != TASSEL_NO_BONE)
            write_bone(in, "to", pins[i].to);
        tassel_write_vec3(&in->json, "offset", pins[i].offset);
        tassel_json_end_object(&in->json);
    }
    tassel_json_end_array(&in->json);
}

static void write_property(inspector *in, const tassel_described *part, const tassel_property *property) {
    tassel_value value = tassel_value_of(part, property);
    const char *key = property->info.name;
    for (int i = 0; i < 4; i++)
        value.numbers[i] += 0.0f; /* no -0 */
    if (property->info.type == TASSEL_PARAM_BONE) {
        write_bone(in, key, value.whole);
    } else if (property->info.type == TASSEL_PARAM_LAYERS) {
        write_layers(in, key, (uint32_t)value.whole);
    } else if (property->info.type == TASSEL_PARAM_PINS) {
        write_pins(in, key, value.items, value.whole);
    } else if (property->info.type == TASSEL_PARAM_COLLIDERS) {
        tassel_json_begin_array(&in->json, key);
        for (int32_t i = 0; i < value.whole; i++)
            tassel_json_write_int(&in->json, NULL, ((const int32_t *)value.items)[i]);
        tassel_json_end_array(&in->json);
    } else if (strcmp(key, tassel_rig_max_steps.info.name) == 0 && !value.whole) {
        tassel_json_write_int(&in->json, key, in->physics->settings.max_steps_per_frame);
    } else {
        tassel_write_plain_value(&in->json, key, property, &value);
    }
}

static void write_parameters(inspector *in, const tassel_physics_group_entry *entry, int32_t joint) {
    tassel_described group = tassel_group_values(entry), part = tassel_joint_of(&group, joint);
    const tassel_property *property;
    for (int32_t i = 0; (property = tassel_property_at(TASSEL_PART_GROUP, part.kind, i)); i++)
        if (property->traits & TASSEL_TRAIT_PARAMETER)
            write_property(in, &part, property);
    const tassel_limit *limit =
        &(entry->def.joint_params ? &entry->def.joint_params[joint] : &entry->def.spring)->limit;
    if (limit->type == TASSEL_LIMIT_NONE)
        return;
    tassel_json_begin_object(&in->json, "limit");
    tassel_json_write_string(&in->json, "type", tassel_limit_name(limit->type));
    tassel_json_write_float(&in->json, "angle", limit->angle);
    if (limit->type == TASSEL_LIMIT_SPHERICAL)
        tassel_json_write_float(&in->json, "yaw", limit->yaw);
    tassel_json_end_object(&in->json);
}

/* The name and the bones have keys of their own, and where a file's anchors put a chain is no setting of its own. */
static bool is_worth_listing(const tassel_property *property) {
    static const char *const unlisted[] = {"name", "placement", "anchorIndex", "chainIndex"};
    for (int32_t i = 0; i < TASSEL_COUNT(unlisted); i++)
        if (strcmp(property->info.name, unlisted[i]) == 0)
            return false;
    return !(property->traits & (TASSEL_TRAIT_PARAMETER | TASSEL_TRAIT_PER_JOINT | TASSEL_TRAIT_STRUCTURAL));
}

static void write_group_settings(inspector *in, const tassel_physics_group_entry *entry) {
    tassel_described part = tassel_group_values(entry);
    const tassel_property *property;
    for (int32_t i = 0; (property = tassel_property_at(TASSEL_PART_GROUP, part.kind, i)); i++)
        if (is_worth_listing(property) && !tassel_is_default(&part, property))
            write_property(in, &part, property);
    tassel_write_segments(&in->json, entry);
}

static void write_joints_if_they_differ(inspector *in, const tassel_physics_group_entry *entry) {
    const tassel_group_def *group = &entry->def;
    int32_t count = group->joint_params ? group->bone_count - !(group->leaf_tail > 0) : 0;
    bool differ = false;
    for (int32_t i = 1; i < count; i++)
        differ = differ || !tassel_same_spring_params(&group->joint_params[0], &group->joint_params[i]);
    if (!differ)
        return;
    tassel_json_begin_array(&in->json, "joints");
    for (int32_t i = 0; i < count; i++) {
        begin_line(in, NULL, true);
        write_bone(in, "bone", group->bones[i]);
        write_parameters(in, entry, i);
        tassel_json_end_object(&in->json);
    }
    tassel_json_end_array(&in->json);
}

static void write_group_bones(inspector *in, int32_t index) {
    /* A sheet is as long as its longest chain. */
    bool is_sheet = tassel_solver_takes_roots(in->physics->groups[index].def.solver);
    double length = 0, longest = 0;
    begin_line(in, "bones", false);
    for (int32_t i = in->layout.first_chain[index]; i < in->layout.first_chain[index + 1]; i++) {
        const tassel_physics_chain *chain = &in->layout.chains[i];
        length = is_sheet ? 0 : length;
        for (int32_t j = 0; j < chain->bone_count; j++) {
            write_bone(in, NULL, chain->bones[j]);
            tassel_vec3 from = tassel_mat4_translation(&in->world[chain->bones[j ? j - 1 : 0]]);
            length += tassel_vec3_length(tassel_vec3_sub(tassel_mat4_translation(&in->world[chain->bones[j]]), from));
        }
        longest = fmax(longest, length);
    }
    tassel_json_end_array(&in->json);
    write_rounded(in, "length", longest, 1e4);
}

static void write_swing(inspector *in, int32_t group) {
    const tassel_swing *swing = &in->figures.swings[group], *total = &in->figures.totals[group];
    write_rounded(in, "sagDegrees", in->figures.sags[group].peak_degrees, 100);
    write_bone(in, "sagBone", in->figures.sags[group].peak_bone);
    write_rounded(in, "swingDegrees", swing->peak_degrees, 100);
    write_bone(in, "swingBone", swing->peak_bone);
    write_rounded(in, "swingTime", swing->peak_time, 1000);
    write_rounded(in, "peakDegrees", total->peak_degrees, 100);
    write_bone(in, "peakBone", total->peak_bone);
    write_rounded(in, "peakTime", total->peak_time, 1000);
    if (swing->settle_seconds < 0)
        tassel_json_write_null(&in->json, "settleSeconds");
    else
        write_rounded(in, "settleSeconds", swing->settle_seconds, 1000);
}

static void write_group(inspector *in, int32_t index) {
    const tassel_physics_group_entry *entry = &in->physics->groups[index];
    const tassel_group_def *group = &entry->def;
    tassel_json_begin_object(&in->json, NULL);
    tassel_json_write_string(&in->json, "name", tassel_physics_group_name(in->physics, index));
    tassel_json_write_string(&in->json, "model", tassel_solver_name(group->solver));
    write_bone(in, "root", tassel_group_root(group));
    write_group_bones(in, index);
    begin_line(in, "parameters", true);
    write_parameters(in, entry, 0);
    write_group_settings(in, entry);
    tassel_json_end_object(&in->json);
    write_joints_if_they_differ(in, entry);
    if (in->figures.swings)
        write_swing(in, index);
    tassel_json_end_object(&in->json);
}

/* A collider's offset and tail are in its bone's units, which need not be metres. */
static void write_collider_in_metres(inspector *in, const tassel_collider_def *collider) {
    tassel_mat4 space = collider->bone >= 0 ? in->world[collider->bone] : tassel_mat4_identity();
    tassel_vec3 start = tassel_mat4_point(&space, collider->offset);
    tassel_json_begin_array(&in->json, "positionMetres");
    write_rounded(in, NULL, start.x, 1e6);
    write_rounded(in, NULL, start.y, 1e6);
    write_rounded(in, NULL, start.z, 1e6);
    tassel_json_end_array(&in->json);
    tassel_vec3 axis = tassel_mat4_direction(&space, tassel_vec3_sub(collider->tail, collider->offset));
    if (collider->shape == TASSEL_CAPSULE)
        write_rounded(in, "lengthMetres", tassel_vec3_length(axis), 1e6);
}

static void write_collider(inspector *in, int32_t index) {
    const tassel_collider_def *collider = &in->physics->colliders[index];
    begin_line(in, NULL, true);
    tassel_json_write_string(&in->json, "shape", tassel_shape_name(collider->shape));
    write_bone(in, "bone", collider->bone);
    if (in->physics->collider_names && in->physics->collider_names[index])
        tassel_json_write_string(&in->json, "name", in->physics->collider_names[index]);
    tassel_described part = tassel_collider_values(in->physics, index);
    const tassel_property *property;
    for (int32_t i = 0; (property = tassel_property_at(TASSEL_PART_COLLIDER, part.kind, i)); i++)
        if (property != &tassel_collider_bone &&
            (!tassel_is_default(&part, property) || (property->since == 1 && property != &tassel_collider_inside)))
            write_property(in, &part, property);
    write_collider_in_metres(in, collider);
    tassel_json_end_object(&in->json);
}

static void write_clip(inspector *in, const tassel_clip *clip) {
    begin_line(in, NULL, true);
    tassel_json_write_string(&in->json, "name", clip->name);
    tassel_json_write_float(&in->json, "duration", clip->duration);
    tassel_json_write_int(&in->json, "channelCount", clip->channel_count);
    if (clip->compressed)
        tassel_json_write_string(&in->json, "compressed", clip->compressed);
    tassel_json_end_object(&in->json);
}

static void write_document(inspector *in) {
    tassel_json_begin_object(&in->json, NULL);
    write_summary(in);
    write_bones(in);
    tassel_json_begin_array(&in->json, "groups");
    for (int32_t i = 0; in->physics && i < in->physics->group_count; i++)
        write_group(in, i);
    tassel_json_end_array(&in->json);
    tassel_json_begin_array(&in->json, "colliders");
    for (int32_t i = 0; in->physics && i < in->physics->collider_count; i++)
        write_collider(in, i);
    tassel_json_end_array(&in->json);
    tassel_json_begin_array(&in->json, "clips");
    for (int32_t i = 0; i < in->model->clip_count; i++)
        if (!in->model->clips[i].borrowed)
            write_clip(in, &in->model->clips[i]);
    tassel_json_end_array(&in->json);
    tassel_json_end_object(&in->json);
    tassel_buffer_char(in->json.out, '\n');
}

static tassel_status prepare(inspector *in, const tassel_play_options *motion, tassel_arena *scratch,
                             tassel_error *error) {
    tassel_mat4 *world = TASSEL_NEW(scratch, tassel_mat4, in->model->node_count);
    size_t groups = in->physics ? (size_t)in->physics->group_count : 0;
    tassel_swing *swings = TASSEL_NEW(scratch, tassel_swing, 3 * groups);
    if (!world || !swings || (in->physics && !tassel_lay_out_with_roots(in->physics, scratch, &in->layout)))
        return tassel_out_of_memory(error);
    tassel_model_world_matrices(in->model, NULL, world);
    in->world = world;
    if (!motion || !in->physics)
        return TASSEL_OK;
    in->figures = (tassel_swing_figures){swings, swings + groups, swings + 2 * groups};
    return tassel_measure_swing_figures(in->model, in->physics, motion, in->figures, error);
}

static tassel_status turn_into_text(const tassel_model *model, tassel_arena *scratch, tassel_buffer *out,
                                    tassel_error *error) {
    tassel_json_document document;
    tassel_status status =
        tassel_json_parse(scratch, out->data, out->size, model->file_name, TASSEL_JSON_STRICT, &document, error);
    if (status != TASSEL_OK)
        return status;
    tassel_buffer_truncate(out, 0);
    tassel_inspection_write_text(model, document.root, scratch, out);
    return scratch->failed ? tassel_out_of_memory(error) : TASSEL_OK;
}

tassel_status tassel_inspect(const tassel_model *model, const tassel_physics *physics,
                             const tassel_play_options *motion, tassel_text_format format, tassel_bytes *text,
                             tassel_error *error) {
    *text = (tassel_bytes){0};
    if (!model || (physics && physics->model != model))
        return tassel_fail(error, TASSEL_ERROR_INVALID, "inspecting needs a model, and physics that was loaded for it");
    tassel_arena scratch = tassel_arena_make(&model->allocator);
    tassel_buffer out = tassel_buffer_make(&model->allocator);
    inspector in = {.model = model, .physics = physics, .json = tassel_json_writer_make(&out, 2)};
    tassel_status status = prepare(&in, motion, &scratch, error);
    if (status == TASSEL_OK)
        write_document(&in);
    if (status == TASSEL_OK && format == TASSEL_FORMAT_TEXT && !out.failed)
        status = turn_into_text(model, &scratch, &out, error);
    if (status == TASSEL_OK)
        status = tassel_bytes_take(&out, text, error);
    tassel_buffer_free(&out);
    tassel_arena_free(&scratch);
    return status;
}
