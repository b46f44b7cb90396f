#include "report.h"
#include "scene.h"
#include "setup/body.h"
#include "setup/edit.h"

#include <stdlib.h>
#include <tassel/tune.h>

/* One for each --clip, or else the one that the other options give. */
static bool list_motions(const cli_args *args, cli_scene *scene, tassel_play_options *motions, int32_t *count) {
    const char *clip;
    for (*count = 0; (clip = tassel_cli_text_at(args, "clip", *count)) != NULL; ++*count) {
        motions[*count] = scene->play;
        motions[*count].clip = tassel_cli_load_clip(scene->model, scene->physics, clip);
        if (motions[*count].clip < 0)
            return false;
    }
    if (*count > 0)
        return true;
    motions[(*count)++] = scene->play;
    motions->clip = TASSEL_NO_CLIP;
    if (!tassel_cli_has(args, "motion"))
        motions->motion = TASSEL_MOTION_STOP;
    return true;
}

static int tune(const cli_args *args, cli_scene *scene, cli_edit *file, tassel_play_options *motions) {
    tassel_tune_options options = tassel_default_tune_options();
    cli_body body;
    int status = CLI_BAD_INPUT;
    if (tassel_cli_load_body(args, &body) && list_motions(args, scene, motions, &options.motion_count)) {
        options.group = args->operand_count > 1 ? args->operands[1] : "all";
        options.settle = (float)tassel_cli_number(args, "settle", -1);
        options.swing = (float)tassel_cli_number(args, "swing", -1);
        options.sag = (float)tassel_cli_number(args, "sag", -1);
        options.solver = tassel_cli_text(args, "to");
        options.least_clipping = tassel_cli_has(args, "least-clipping");
        options.body = &body.def;
        options.motions = motions;
        options.progress = scene->play.progress;
        options.context = scene;
        scene->activity = "tuning";
        tassel_status tuned = tassel_tune(scene->model, file->old.data, file->old.size, file->path, &options, NULL,
                                          &file->result, &file->notes, &file->error);
        status = tassel_cli_finish_edit(args, file, tuned);
    }
    tassel_cli_release_body(&body);
    return status;
}

static int run(const cli_args *args) {
    if (tassel_cli_has(args, "set") || tassel_cli_has(args, "as"))
        return tassel_cli_error("tune works on the file as it is, without --set or --as; change it with `tassel set`");
    tassel_play_options *motions = calloc((size_t)args->given_count + 1, sizeof *motions);
    if (!motions)
        return tassel_cli_error("out of memory");
    cli_edit file = {0};
    cli_scene scene = {0};
    bool ready = tassel_cli_start_edit(args, &file) &&
                 tassel_cli_load_clipless_scene(args, file.old.size ? file.path : NULL, true, &scene);
    int status = ready ? tune(args, &scene, &file, motions) : CLI_BAD_INPUT;
    tassel_cli_release_scene(&scene);
    tassel_cli_release_edit(&file);
    free(motions);
    return status;
}

static const cli_option options[] = {
    {"physics", CLI_PATH, "FILE", "the rig file, Decentraland metadata or Townstead definition to edit or create",
     .required = true},
    {"settle", CLI_NUMBER, "S", "seconds to come to rest once the motion ends", .max = 20},
    {"swing", CLI_NUMBER, "DEG", "the peak swing in the motion", .max = 180},
    {"sag", CLI_NUMBER, "DEG", "the droop, standing still", .max = 180},
    {"to", CLI_TEXT, "SOLVER", .help = "change to spring, whip, verlet or cloth, and keep the feel, contact and radii"},
    {"least-clipping", .help = "the smallest change that most lowers buried area over the clips"},
    {"clip", CLI_PATH, "NAME|FILE[#NAME]",
     "a clip to play; may be repeated for --to and --least-clipping; default: --motion stop", .repeats = true},
    {"stage", CLI_TEXT, "NAME", .help = "the life stage of a Townstead definition"},
    CLI_EDIT_OUTPUT_OPTION,
    {0},
};

const cli_command tassel_cli_tune_command = {
    .name = "tune",
    .usage = "MODEL --physics FILE GROUP|all",
    .summary = "find the parameters for a stated outcome",
    .description =
        "Searches each group's parameters, within the ranges of the file's format, and says what it reached. "
        "--settle, --swing and --sag are the figures that `inspect` gives for the same motion. An outcome that is "
        "out of reach gets the nearest, and a warning. The model is never written.\n"
        "A figure counts as reached within 10 %. --to also prints how far the tips are from their old paths, as a "
        "share of their swing, in two motions that the search did not use.\n"
        "The search is an evolution strategy of 60 to 1,200 trials. It prefers small changes, gives the same result "
        "each time, and leaves limits, masses, directions and the keys of curves alone.",
    .examples = {"tassel tune hair.glb --physics hair.json all --settle 0.5 --swing 40",
                 "tassel tune hair.glb --physics hair.tassel.json Ponytail --to verlet",
                 "tassel tune sample.glb --physics sample.tassel.json all --least-clipping --clip walk --clip run"},
    .min_operands = 1,
    .max_operands = 2,
    .options = options,
    .shared = {&tassel_cli_body_options, &tassel_cli_motion_options_but_clip},
    .run = run,
};
