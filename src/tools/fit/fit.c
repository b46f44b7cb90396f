#include "fit/fit_file.h"
#include "fit/fitter.h"
#include "mesh_limits.h"
#include "physics_values.h"
#include "text/text.h"

#include <string.h>

tassel_fit_options tassel_default_fit_options(void) {
    return (tassel_fit_options){.size = sizeof(tassel_fit_options)};
}

static tassel_status need_groups(const fitter *f) {
    for (int32_t i = 0; i < f->physics->group_count; i++)
        if (tassel_radius_property(f->physics->groups[i].def.solver))
            return TASSEL_OK;
    return tassel_fail(f->editor->error, TASSEL_ERROR_NOT_FOUND,
                       "%s has no group that can hit a collider; add one with `tassel rig` or `tassel set`",
                       f->editor->json.document.name);
}

static tassel_status fit_physics(fitter *f) {
    tassel_error *error = f->editor->error;
    if (need_groups(f) != TASSEL_OK || tassel_editor_prepare(f->editor) != TASSEL_OK ||
        tassel_dress(&f->dressed, f->arena, f->physics->model, f->physics, f->options->body, error) != TASSEL_OK)
        return error->status;
    if (!tassel_surfaces_make(&f->garment, &f->body, f->arena, &f->dressed.wearer, &f->dressed.choice) ||
        !tassel_tree_build(&f->tree, f->arena, f->body.points, f->body.faces, f->body.face_count))
        return tassel_out_of_memory(error);
    if (tassel_need_untangled(&f->tree, tassel_wearer_body_model(&f->dressed.wearer), error) != TASSEL_OK)
        return error->status;
    if (!tassel_fit_survey_groups(f))
        return tassel_out_of_memory(error);
    if (tassel_need_body(&f->dressed, &f->body, error) != TASSEL_OK || tassel_fit_wrap_body(f) != TASSEL_OK)
        return error->status;
    if (f->options->progress)
        f->options->progress(f->options->context, 1);
    return tassel_fit_choose_layers(f) ? tassel_fit_write(f) : tassel_out_of_memory(error);
}

static tassel_status fit_file(tassel_physics_editor *editor, const void *context) {
    const tassel_fit_options *options = context;
    const char *target = options->target;
    if (!target)
        target = tassel_starts_with(editor->model->format, "vrm") ? "vrm" : "rig";
    if (strcmp(target, "rig") != 0 && strcmp(target, "vrm") != 0)
        return tassel_fail(editor->error, TASSEL_ERROR_INVALID, "the target must be rig or vrm, not \"%.100s\"",
                           target);
    fitter f = {editor, editor->arena, options, .tapered = strcmp(target, "rig") == 0};
    if (tassel_editor_need_colliders(editor) != TASSEL_OK || tassel_fit_clear(&f) != TASSEL_OK)
        return editor->error->status;
    tassel_physics *physics = tassel_editor_load(editor);
    if (!physics)
        return editor->error->status;
    f.physics = physics;
    tassel_status status = fit_physics(&f);
    tassel_physics_destroy(physics);
    return status;
}

tassel_status tassel_fit_file(tassel_model *model, const void *bytes, size_t size, const char *file_name, bool is_new,
                              const tassel_fit_options *options, tassel_bytes *file, tassel_bytes *notes,
                              tassel_error *error) {
    tassel_fit_options usual = tassel_default_fit_options();
    options = options ? options : &usual;
    tassel_edit_job job = {model,
                           bytes,
                           size,
                           file_name,
                           .edit = {.new_format = size ? NULL : "rig"},
                           .change = options->size == sizeof *options ? fit_file : NULL,
                           .context = options,
                           .defaults = "tassel_default_fit_options",
                           .is_new = is_new};
    return tassel_editor_run(&job, file, notes, error);
}

tassel_status tassel_fit(tassel_model *model, const void *bytes, size_t size, const char *file_name,
                         const tassel_fit_options *options, tassel_bytes *file, tassel_bytes *notes,
                         tassel_error *error) {
    return tassel_fit_file(model, bytes, size, file_name, false, options, file, notes, error);
}
