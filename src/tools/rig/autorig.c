/* `rig`, step by step: read the model, find parts, build them, and write both files. */
#include "dcl/avatar.h"
#include "mesh_limits.h"
#include "rig/rigger.h"

#include <string.h>

/* Metres on a person: islands this close are taken to touch. */
static const float touching = 0.008F;

tassel_autorig_options tassel_default_autorig_options(void) {
    return (tassel_autorig_options){.size = sizeof(tassel_autorig_options)};
}

bool tassel_rig_progress(const rigger *rig, double done) {
    if (!rig->options->progress || rig->options->progress(rig->options->context, done))
        return true;
    tassel_fail(rig->error, TASSEL_ERROR_CANCELLED, "rigging was cancelled");
    return false;
}

static tassel_status after_step(const rigger *rig, tassel_status status, double done) {
    if (status != TASSEL_OK)
        return status;
    if (rig->arena->failed)
        return tassel_out_of_memory(rig->error);
    return tassel_rig_progress(rig, done) ? TASSEL_OK : TASSEL_ERROR_CANCELLED;
}

static tassel_model *load_glb(const tassel_model *like, const tassel_bytes *glb, tassel_error *error) {
    tassel_load_options options = tassel_default_load_options();
    options.allocator = like->allocator;
    return tassel_model_load(glb->data, glb->size, like->file_name, &options, error);
}

static tassel_status copy_model(rigger *rig, const tassel_model *model) {
    if (tassel_model_is_from_blockbench(model))
        return tassel_fail(
            rig->error, TASSEL_ERROR_UNSUPPORTED,
            "%s is a Blockbench model, whose cubes have no weights; give a bone `segments` with `tassel set`",
            model->file_name);
    tassel_bytes glb = {0};
    tassel_status status = tassel_need_surfaces(model, rig->body.models, rig->body.model_count, rig->error);
    if (status == TASSEL_OK)
        status = tassel_model_write_glb(model, &glb, rig->error);
    if (status == TASSEL_OK && !(rig->model = load_glb(model, &glb, rig->error)))
        status = rig->error->status;
    tassel_bytes_free(&glb);
    return status;
}

static tassel_status read_bodies(rigger *rig) {
    rig->bodies = TASSEL_NEW(rig->arena, rig_support, rig->body.model_count);
    for (int32_t i = 0; rig->bodies && i < rig->body.model_count; i++) {
        rig_support *body = &rig->bodies[i];
        body->model = rig->body.models[i];
        tassel_status status = tassel_weld(rig->arena, body->model, &body->mesh, rig->error);
        if (status != TASSEL_OK)
            return status;
        if (!tassel_tree_build(&body->tree, rig->arena, body->mesh.points, body->mesh.faces, body->mesh.face_count))
            return tassel_out_of_memory(rig->error);
        if (tassel_need_untangled(&body->tree, body->model, rig->error) != TASSEL_OK)
            return TASSEL_ERROR_LIMIT;
    }
    return TASSEL_OK;
}

static tassel_status read_model(rigger *rig) {
    tassel_status status = tassel_weld(rig->arena, rig->model, &rig->mesh, rig->error);
    if (status == TASSEL_OK && !rig->model->skin_count && rig->body.model_count && rig->bodies[0].model->skin_count) {
        status = tassel_rig_adopt_skeleton(rig);
        status = status == TASSEL_OK ? tassel_weld(rig->arena, rig->model, &rig->mesh, rig->error) : status;
    }
    if (status != TASSEL_OK)
        return status;
    int32_t nodes = rig->first_new = rig->model->node_count, points = rig->mesh.point_count;
    tassel_anatomy_read(&rig->anatomy, rig->arena, rig->model, &rig->mesh, rig->body.models, rig->body.model_count);
    rig->chosen_pieces = TASSEL_NEW(rig->arena, bool, rig->mesh.piece_count);
    rig->chosen_bones = TASSEL_NEW(rig->arena, bool, nodes);
    rig->swinging = TASSEL_NEW(rig->arena, bool, nodes);
    rig->in_file = TASSEL_NEW(rig->arena, bool, nodes);
    rig->barred = TASSEL_NEW(rig->arena, bool, points);
    rig->owners = TASSEL_NEW(rig->arena, int32_t, points);
    rig->distances = TASSEL_NEW(rig->arena, float, points);
    rig->handovers = TASSEL_NEW(rig->arena, tassel_handover, points);
    if (rig->arena->failed)
        return tassel_out_of_memory(rig->error);
    for (int32_t i = 0; i < points; i++)
        rig->owners[i] = RIG_NO_PART;
    return tassel_rig_choose(rig);
}

/* Cards of hair and links of a chain belong together. What merely lies against a body does not belong to it. */
static void link_islands(rigger *rig) {
    const tassel_welded *mesh = &rig->mesh;
    bool *apart = TASSEL_NEW(rig->arena, bool, mesh->point_count);
    for (int32_t i = 0; apart && i < mesh->point_count; i++)
        apart[mesh->islands[i]] |= rig->barred[i] || rig->owners[i] != RIG_NO_PART ||
                                   tassel_anatomy_region(&rig->anatomy, mesh->bones[i]) != RIG_TRUNK;
    if (apart)
        tassel_welded_link_islands(rig->arena, &rig->mesh, touching * rig->anatomy.unit, apart);
}

static tassel_status find_parts(rigger *rig) {
    if (!(rig->anatomy.unit > 1e-6F && isfinite(rig->anatomy.unit)))
        return TASSEL_OK;
    rig_search search = rig->options->point_count ? RIG_ANYTHING : RIG_CLEAR_CASES;
    size_t notes_before = rig->notes->size;
    tassel_rig_find_spare_bones(rig, search);
    tassel_rig_find_skirt(rig);
    link_islands(rig);
    tassel_status status = after_step(rig, TASSEL_OK, 0.3);
    if (status == TASSEL_OK)
        tassel_rig_find_hanging(rig, search);
    if (status == TASSEL_OK && !rig->part_count && rig->options->part_count) {
        tassel_buffer_truncate(rig->notes, notes_before);
        tassel_rig_find_spare_bones(rig, RIG_ANYTHING);
        tassel_rig_find_hanging(rig, RIG_ANYTHING);
    }
    return status == TASSEL_OK ? tassel_rig_keep_clicked(rig) : status;
}

/* The doubts that were noted go into the message, as a failure has no notes. */
static tassel_status need_a_part(const rigger *rig) {
    for (int32_t i = 0; i < rig->part_count; i++)
        if (!rig->parts[i].dropped)
            return TASSEL_OK;
    bool swings = false;
    for (int32_t i = 0; i < rig->first_new; i++)
        swings |= rig->swinging[i] || rig->in_file[i];
    const char *doubt = strstr(tassel_buffer_text(rig->notes), "warning: ");
    /* If parts were found, the last warning is the one that says why none was kept. */
    for (const char *next; rig->part_count && doubt && (next = strstr(doubt + 1, "warning: "));)
        doubt = next;
    const char *advice = rig->options->part_count ? "--at X,Y,Z picks a part by a point on it"
                                                  : "if something should, name its mesh, material or bone with --part";
    advice = doubt ? doubt + strlen("warning: ") : advice;
    const char *which = rig->part_count ? "within the target's limits " : swings ? "more " : "";
    return tassel_fail(rig->error, TASSEL_ERROR_NOT_FOUND, "found nothing %sin %s that could swing; %.*s", which,
                       rig->model->file_name, (int)strcspn(advice, "\n"), advice);
}

static void describe(rigger *rig, const rig_part *part) {
    static const char *const shapes[] = {"a chain", "a sheet", "a ring"};
    char chains[32] = "";
    if (part->shape != RIG_STRAND)
        tassel_format(chains, sizeof chains, " of %d chains", part->root_count);
    const char *solver = tassel_solver_name(tassel_rig_solver(rig, part));
    tassel_note(rig->notes, "%s: %s %s%s, %d bones and %.2g m long, on %s; its solver is %s", part->name,
                part->points ? "added" : "found", shapes[part->shape], chains, part->bone_count, (double)part->length,
                part->anchor < 0 ? "nothing" : rig->model->nodes[part->anchor].name, solver);
}

static tassel_status build_parts(rigger *rig) {
    tassel_rig_plan(rig);
    tassel_status status = after_step(rig, rig->arena->failed ? TASSEL_OK : need_a_part(rig), 0.45);
    if (rig->target != RIG_FOR_ANY && rig->anatomy.unit > RIG_LARGEST_SPRING_UNIT)
        tassel_note(rig->notes,
                    "warning: it is %.0f times a person's size, so its springs will be limp; export it in metres",
                    (double)rig->anatomy.unit);
    status = status == TASSEL_OK ? tassel_rig_add_skins(rig) : status;
    for (int32_t i = 0; status == TASSEL_OK && i < rig->part_count; i++) {
        const rig_part *part = &rig->parts[i];
        if (part->dropped)
            continue;
        if (!part->points)
            tassel_rig_finish_spare_bones(rig, i);
        else if (part->shape == RIG_STRAND)
            tassel_rig_build_strand(rig, i);
        else
            tassel_rig_build_sheet(rig, i);
        describe(rig, part);
        status = after_step(rig, status, 0.45 + 0.15 * (i + 1) / rig->part_count);
    }
    status = status == TASSEL_OK ? tassel_model_finish(rig->model, rig->error) : status;
    return status == TASSEL_OK ? tassel_hand_over(rig->model, &rig->mesh, rig->handovers, rig->first_new, rig->error)
                               : status;
}

/* Makes sure that the physics runs, and puts it into a VRM. */
static tassel_status finish_files(rigger *rig, tassel_model *rigged, tassel_bytes *glb, const tassel_bytes *file) {
    tassel_physics *physics = tassel_physics_load(rigged, file->data, file->size, rig->physics_name, rig->error);
    tassel_rig *made = physics ? tassel_physics_create_rig(physics, rig->error) : NULL;
    tassel_status status = made ? TASSEL_OK : rig->error->status;
    if (!made && status != TASSEL_ERROR_MEMORY)
        tassel_error_prefix(rig->error, "nothing was written, because the result would not load: ");
    if (made && rig->target == RIG_FOR_VRM && rigged->humanoid_count) {
        tassel_bytes_free(glb);
        status = tassel_physics_convert(physics, TASSEL_PHYSICS_VRM, glb, NULL, rig->error);
        tassel_note(rig->notes, "the springs are also in the VRM itself");
    }
    tassel_rig_destroy(made);
    tassel_physics_destroy(physics);
    return status;
}

/* What Decentraland would still refuse, such as a skeleton that is not its avatar's. */
static tassel_status note_dcl_errors(rigger *rig, tassel_model *rigged, const tassel_bytes *file) {
    tassel_check_options options = tassel_default_check_options();
    options.profile = TASSEL_PROFILE_DCL;
    options.physics = file->data;
    options.physics_size = file->size;
    options.physics_name = rig->physics_name;
    tassel_report *report = tassel_check(rigged, &options, rig->error);
    if (!report)
        return rig->error->status;
    if (tassel_report_error_count(report))
        tassel_note(rig->notes,
                    "warning: Decentraland will not take it yet: %s; `tassel check` on the result says what to do",
                    tassel_report_finding(report, 0)->message);
    tassel_report_destroy(report);
    return TASSEL_OK;
}

static tassel_status write_files(rigger *rig, tassel_bytes *glb, tassel_bytes *file) {
    /* A skeleton that is not the avatar's cannot be put in order, which the check below then reports. */
    bool reordered = false;
    if (rig->target == RIG_FOR_DCL &&
        tassel_avatar_order_joints(rig->model, rig->arena, &reordered, rig->error) == TASSEL_ERROR_MEMORY)
        return TASSEL_ERROR_MEMORY;
    if (reordered)
        tassel_note(rig->notes, "put the avatar's own joints first in each skin, as Decentraland's client needs");
    tassel_status status = tassel_model_write_glb(rig->model, glb, rig->error);
    tassel_model *rigged = status == TASSEL_OK ? load_glb(rig->model, glb, rig->error) : NULL;
    if (!rigged)
        return rig->error->status;
    status = after_step(rig, tassel_rig_write_physics(rig, rigged, file), 0.7);
    if (status == TASSEL_OK)
        status = rig->target == RIG_FOR_DCL ? note_dcl_errors(rig, rigged, file) : tassel_rig_fit(rig, rigged, file);
    status = status == TASSEL_OK ? finish_files(rig, rigged, glb, file) : status;
    tassel_model_destroy(rigged);
    return status;
}

static tassel_status read_options(rigger *rig) {
    const tassel_autorig_options *options = rig->options;
    if (options->size < sizeof *options || options->part_count < 0 || options->point_count < 0 ||
        (options->part_count && !options->parts) || (options->point_count && !options->points) ||
        (options->physics_size && !options->physics))
        return tassel_fail(
            rig->error, TASSEL_ERROR_INVALID,
            "rigging needs options that start from tassel_default_autorig_options, with an array for each count");
    rig->body = options->body ? *options->body : tassel_default_body();
    if (rig->body.size < sizeof rig->body || rig->body.model_count < 0 || (rig->body.model_count && !rig->body.models))
        return tassel_fail(rig->error, TASSEL_ERROR_INVALID,
                           "the body must start from tassel_default_body, with an array for each count");
    if (tassel_need_short_list(options->part_count, "parts", rig->error) != TASSEL_OK ||
        tassel_need_short_list(options->point_count, "points", rig->error) != TASSEL_OK)
        return TASSEL_ERROR_LIMIT;
    for (int32_t i = 0; i < options->part_count; i++)
        if (!options->parts[i])
            return tassel_fail(rig->error, TASSEL_ERROR_INVALID, "part %d is NULL", i);
    for (int32_t i = 0; i < options->point_count; i++)
        if (!isfinite(tassel_vec3_length(options->points[i])))
            return tassel_fail(rig->error, TASSEL_ERROR_INVALID, "point %d is not finite", i);
    rig->physics_name = options->physics_name ? options->physics_name : "the physics file";
    const char *target = options->target ? options->target : "rig";
    rig->target = strcmp(target, "dcl") == 0 ? RIG_FOR_DCL : strcmp(target, "vrm") == 0 ? RIG_FOR_VRM : RIG_FOR_ANY;
    if (rig->target == RIG_FOR_ANY && strcmp(target, "rig") != 0)
        return tassel_fail(rig->error, TASSEL_ERROR_INVALID, "the target can be rig, dcl or vrm, not \"%.100s\"",
                           target);
    return TASSEL_OK;
}

static tassel_status run(rigger *rig, const tassel_model *model, tassel_bytes *glb, tassel_bytes *physics) {
    tassel_status status = after_step(rig, read_options(rig), 0);
    status = status == TASSEL_OK ? copy_model(rig, model) : status;
    status = status == TASSEL_OK ? after_step(rig, read_bodies(rig), 0.1) : status;
    status = status == TASSEL_OK ? after_step(rig, read_model(rig), 0.2) : status;
    status = status == TASSEL_OK ? after_step(rig, find_parts(rig), 0.4) : status;
    status = status == TASSEL_OK ? after_step(rig, build_parts(rig), 0.65) : status;
    return status == TASSEL_OK ? after_step(rig, write_files(rig, glb, physics), 1) : status;
}

tassel_status tassel_autorig(const tassel_model *model, const tassel_autorig_options *options, tassel_bytes *glb,
                             tassel_bytes *physics, tassel_bytes *notes, tassel_error *error) {
    tassel_bytes *results[] = {glb, physics, notes};
    for (int i = 0; i < 3; i++)
        if (results[i])
            *results[i] = (tassel_bytes){0};
    if (!model || !glb || !physics)
        return tassel_fail(error, TASSEL_ERROR_INVALID, "rigging needs a model, and a place for each of the two files");
    tassel_autorig_options defaults = tassel_default_autorig_options();
    tassel_error own_error = {0};
    tassel_arena arena = tassel_arena_make(&model->allocator);
    tassel_buffer lines = tassel_buffer_make(&model->allocator);
    rigger rig = {&arena, options ? options : &defaults, .notes = &lines, .error = &own_error};
    tassel_status status = run(&rig, model, glb, physics);
    if (status == TASSEL_OK && notes)
        status = tassel_bytes_take(&lines, notes, &own_error);
    if (status != TASSEL_OK) {
        tassel_bytes_free(glb);
        tassel_bytes_free(physics);
        if (error)
            *error = own_error;
    }
    tassel_buffer_free(&lines);
    tassel_model_destroy(rig.model);
    tassel_arena_free(&arena);
    return status;
}
