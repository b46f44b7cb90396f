#include "load.h"
#include "report.h"
#include "setup/body.h"
#include "setup/edit.h"

#include <tassel/fit.h>

static bool show_progress(void *context, double done) {
    (void)context;
    tassel_cli_progress("fitting", done);
    return true;
}

static int fit(const cli_args *args, tassel_model *model, cli_edit *file) {
    cli_body body;
    int status = CLI_BAD_INPUT;
    if (tassel_cli_load_body(args, &body)) {
        tassel_fit_options options = tassel_default_fit_options();
        options.body = &body.def;
        options.target = tassel_cli_text(args, "for");
        options.progress = show_progress;
        tassel_status fitted = tassel_fit(model, file->old.data, file->old.size, file->path, &options, &file->result,
                                          &file->notes, &file->error);
        status = tassel_cli_finish_edit(args, file, fitted);
    }
    tassel_cli_release_body(&body);
    return status;
}

static int run(const cli_args *args) {
    tassel_model *model = tassel_cli_load_model(args->operands[0], NULL, NULL);
    cli_edit file = {0};
    int status = model && tassel_cli_start_edit(args, &file) ? fit(args, model, &file) : CLI_BAD_INPUT;
    tassel_cli_release_edit(&file);
    tassel_model_destroy(model);
    return status;
}

static const cli_option options[] = {
    {"physics", CLI_PATH, "FILE", "the rig file to edit, or to start from the model's own physics", .required = true},
    {"for", CLI_CHOICE, "TARGET", "vrm has no tapered capsules; default: vrm for a VRM model", .choices = "rig|vrm"},
    CLI_EDIT_OUTPUT_OPTION,
    {0},
};

const cli_command tassel_cli_fit_command = {
    .name = "fit",
    .usage = "MODEL --physics FILE",
    .summary = "fit colliders to the body",
    .description =
        "Fits spheres and tapered capsules to the body's skin, bone by bone, and keeps those that some group can "
        "reach. It sets each group's layers and radius so that nothing starts inside.\n"
        "Its colliders have names that start with fit: and a later run replaces those. Yours are kept. The model is "
        "never written.\n"
        "A bone gets up to three shapes, which err on the side of covering its skin. Left and right limbs get the "
        "same shapes. A group does not hit a shape that it starts inside. With --body-bones, every bone that you "
        "name keeps its shapes, such as hands for a skirt.\n"
        "A chain's radius grows to its mesh's mean distance from it. Cloth keeps its thickness. A later run keeps "
        "either, "
        "unless the group would start inside a collider.",
    .examples = {"tassel fit sample.glb --physics sample.tassel.json",
                 "tassel fit hair.glb --physics hair.tassel.json --with body.glb"},
    .min_operands = 1,
    .max_operands = 1,
    .options = options,
    .shared = {&tassel_cli_body_options},
    .run = run,
};
