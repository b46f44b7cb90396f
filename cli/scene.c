#include "scene.h"

#include "frame_times.h"
#include "input.h"
#include "report.h"

#include <stdlib.h>
#include <string.h>

static const cli_option physics_options[] = {
    {"physics", CLI_PATH, "FILE",
     .help = "a rig file, Decentraland metadata or a Townstead definition; default: the model's VRM springs, else its "
             "springbone names"},
    {"stage", CLI_TEXT, "NAME", .help = "a Townstead life stage, such as baby or adult"},
    {0},
};

/* The choices of --motion and --isa are in the order of their enums. */
static const cli_option motion_options[] = {
    {"clip", CLI_PATH, "NAME|FILE[#NAME]",
     .help = "a clip of the model's, or from a glTF, .vrma or .animation.json file; a humanoid also has " CLI_MOVE_NAMES
             "; the model's first is played unless --motion is given"},
    {"motion", CLI_CHOICE, "NAME", "move the whole character, on top of any clip",
     .choices = "still|walk|sprint|stop|jump|strafe|spin|shake|teleport|circle"},
    {"seconds", CLI_NUMBER, "S", "how long; a shorter clip repeats; default: the clip's length, else 4", .max = 1e15},
    {"fps", CLI_NUMBER, "N", "frames a second; default 60", .min = 0.001, .max = 1e9},
    {"frame-times", CLI_PATH, "FILE",
     .help = "each frame's dt in seconds, one a line, in place of --seconds and --fps"},
    {"no-warm", .help = "start from the rest pose, not the settled one"},
    {"no-interpolation", .help = "give the newest step's state"},
    {"wind", CLI_VECTOR, "X,Y,Z", "a steady acceleration in m/s^2", .min = -1e6, .max = 1e6},
    {"origin", CLI_VECTOR, "X,Y,Z", "where the character stands, in metres", .min = -1e12, .max = 1e12},
    {"scale", CLI_FACTORS, "S|X,Y,Z", "the character's scale; a negative one mirrors", .min = -1e6, .max = 1e6},
    {"as", CLI_CHOICE, "CLIENT",
     "move as in Decentraland's desktop client, its Babylon web preview or Townstead 0.7.7; default: none, as their "
     "documents say",
     .choices = CLI_CLIENTS},
    {"pose", CLI_TEXT, "NAME", .help = "one of a Townstead definition's poses, such as sneaking"},
    {"set", CLI_TEXT, "GROUP.NAME=VALUE", "try a value without saving it; GROUP may be all; may be repeated",
     .repeats = true},
    {"isa", CLI_CHOICE, "NAME", "the instruction set; all give the same result",
     .choices = "best|scalar|sse2|avx2|avx512|neon|wasm"},
    {"threads", CLI_INTEGER, "N", "default 1", .min = 1, .max = CLI_MAX_THREADS},
    {0},
};

const cli_option_group tassel_cli_physics_options = {"Physics", physics_options};
const cli_option_group tassel_cli_motion_options = {"Motion", motion_options};
const cli_option_group tassel_cli_motion_options_but_clip = {"Motion", motion_options + 1};

tassel_client tassel_cli_client(const cli_args *args) {
    return (tassel_client)tassel_cli_integer(args, "as", TASSEL_CLIENT_NONE);
}

bool tassel_cli_choose_clip(const cli_args *args, tassel_model *model, const tassel_physics *physics, int32_t *clip) {
    const char *what = tassel_cli_text(args, "clip");
    if (what)
        *clip = tassel_cli_load_clip(model, physics, what);
    else
        *clip = tassel_cli_has(args, "motion") || tassel_model_clip_count(model) == 0 ? TASSEL_NO_CLIP : 0;
    return !what || *clip >= 0;
}

static bool show_progress(void *context, double done) {
    const cli_scene *scene = context;
    tassel_cli_progress(scene->activity, done);
    return true;
}

static void run_in_pool(void *context, int32_t count, tassel_task_fn *task, void *task_context) {
    const cli_scene *scene = context;
    tassel_cli_pool_for(scene->pool, count, task, task_context);
}

static tassel_vec3 vector_option(const cli_args *args, const char *name, tassel_vec3 otherwise) {
    double xyz[3];
    return tassel_cli_vector(args, name, xyz) ? (tassel_vec3){(float)xyz[0], (float)xyz[1], (float)xyz[2]} : otherwise;
}

static bool read_play_options(const cli_args *args, cli_scene *scene) {
    tassel_play_options *play = &scene->play;
    double origin[3] = {0, 0, 0};
    tassel_cli_vector(args, "origin", origin);
    play->origin = (tassel_point){origin[0], origin[1], origin[2]};
    play->scale = vector_option(args, "scale", play->scale);
    play->wind = vector_option(args, "wind", play->wind);
    play->motion = (tassel_motion)tassel_cli_integer(args, "motion", (int)play->motion);
    play->isa = (tassel_isa)tassel_cli_integer(args, "isa", (int)play->isa);
    play->seconds = tassel_cli_number(args, "seconds", play->seconds);
    play->fps = tassel_cli_number(args, "fps", play->fps);
    play->warm = !tassel_cli_has(args, "no-warm");
    play->interpolate = !tassel_cli_has(args, "no-interpolation");
    play->context = scene;
    play->progress = show_progress;
    scene->pool = tassel_cli_pool_create(tassel_cli_integer(args, "threads", 1));
    play->parallel_for = scene->pool ? run_in_pool : NULL;
    const char *times = tassel_cli_text(args, "frame-times");
    if (!times)
        return true;
    if (tassel_cli_has(args, "seconds") || tassel_cli_has(args, "fps"))
        tassel_cli_warn("--frame-times takes the place of --seconds and --fps, which are ignored");
    play->frame_times = scene->frame_times = tassel_cli_read_frame_times(times, &play->frame_time_count);
    return scene->frame_times != NULL;
}

static bool tune(const cli_args *args, tassel_physics *physics) {
    int32_t warnings = tassel_physics_warning_count(physics);
    const char *assignment;
    for (int i = 0; (assignment = tassel_cli_text_at(args, "set", i)) != NULL; i++) {
        tassel_error error;
        if (tassel_physics_override(physics, assignment, &error) != TASSEL_OK) {
            if (strncmp(error.message, assignment, strlen(assignment)) == 0)
                tassel_cli_error("--set %s", error.message);
            else
                tassel_cli_error("--set %s: %s", assignment, error.message);
            return false;
        }
    }
    tassel_cli_warn_of_physics(physics, warnings);
    return true;
}

/* Such a clip holds its swing, so the model needs no physics to show it. */
static bool plays_baked_clip(const cli_args *args, const tassel_model *model) {
    const char *clip = tassel_cli_text(args, "clip");
    if (!clip && !tassel_cli_has(args, "motion"))
        clip = tassel_model_clip_name(model, 0);
    return clip && tassel_cli_has_extension(clip, ".baked");
}

static bool load_physics(const cli_args *args, const char *path, bool needed, cli_scene *scene) {
    if (path || needed || tassel_cli_has(args, "set")) {
        scene->physics = tassel_cli_load_physics(scene->model, path, NULL);
        return scene->physics && tune(args, scene->physics);
    }
    tassel_error error;
    scene->physics = tassel_cli_load_physics(scene->model, NULL, &error);
    if (scene->physics) {
        tassel_cli_warn_of_physics(scene->physics, 0);
        return tune(args, scene->physics);
    }
    if (error.status != TASSEL_ERROR_NOT_FOUND)
        tassel_cli_error("%s", error.message);
    else if (!plays_baked_clip(args, scene->model))
        tassel_cli_warn("%s", error.message);
    return error.status == TASSEL_ERROR_NOT_FOUND;
}

bool tassel_cli_load_clipless_scene(const cli_args *args, const char *physics_path, bool needs_physics,
                                    cli_scene *scene) {
    *scene = (cli_scene){.play = tassel_default_play_options(), .activity = "playing"};
    if (!read_play_options(args, scene))
        return false;
    scene->model = tassel_cli_load_model_as(args->operands[0], tassel_cli_text(args, "stage"), tassel_cli_client(args),
                                            tassel_cli_text(args, "pose"), NULL);
    if (!scene->model || !load_physics(args, physics_path, needs_physics, scene))
        return false;
    scene->own_clip_count = tassel_model_clip_count(scene->model);
    return true;
}

bool tassel_cli_load_scene(const cli_args *args, bool needs_physics, cli_scene *scene) {
    return tassel_cli_load_clipless_scene(args, tassel_cli_text(args, "physics"), needs_physics, scene) &&
           tassel_cli_choose_clip(args, scene->model, scene->physics, &scene->play.clip);
}

void tassel_cli_release_scene(cli_scene *scene) {
    tassel_physics_destroy(scene->physics);
    tassel_model_destroy(scene->model);
    tassel_cli_pool_destroy(scene->pool);
    free(scene->frame_times);
    *scene = (cli_scene){0};
}
