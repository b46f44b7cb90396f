/* The last step: colliders, from `fit`. */
#include "fit/fit_file.h"
#include "rig/rigger.h"

static const double progress_before = 0.7, progress_share = 0.29;

static bool pass_progress(void *context, double done) {
    return tassel_rig_progress(context, progress_before + progress_share * done);
}

tassel_status tassel_rig_fit(rigger *rig, tassel_model *rigged, tassel_bytes *file) {
    tassel_fit_options options = tassel_default_fit_options();
    options.body = &rig->body;
    options.target = rig->target == RIG_FOR_VRM ? "vrm" : "rig";
    options.progress = pass_progress;
    options.context = rig;
    tassel_bytes fitted, notes;
    bool is_new = rig->options->physics_size == 0;
    tassel_status status = tassel_fit_file(rigged, file->data, file->size, rig->physics_name, is_new, &options, &fitted,
                                           &notes, rig->error);
    if (status == TASSEL_ERROR_NOT_FOUND && !rig->body.model_count && !rig->body.bone_count) {
        tassel_note(rig->notes,
                    "warning: it has no colliders, as there is no body to fit them to; give one with --with");
        return TASSEL_OK;
    }
    if (status != TASSEL_OK)
        return status;
    tassel_bytes_free(file);
    *file = fitted;
    tassel_buffer_append(rig->notes, notes.data, notes.size);
    tassel_bytes_free(&notes);
    return TASSEL_OK;
}
