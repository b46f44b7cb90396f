/* The step that most commands start with: a model, its physics, a clip and the motion options.
 * Failures and warnings are printed. */
#ifndef TASSEL_CLI_SCENE_H
#define TASSEL_CLI_SCENE_H

#include "command.h"
#include "load.h"
#include "pool.h"

#include <tassel/tools.h>

/* For a command's `shared`. */
extern const cli_option_group tassel_cli_physics_options; /* --physics, --stage */
extern const cli_option_group tassel_cli_motion_options;  /* the rest */

extern const cli_option_group tassel_cli_motion_options_but_clip; /* for a command that takes several clips */

/* The choices of --as, in the order of tassel_client. */
#define CLI_CLIENTS "none|explorer|babylon|townstead"
tassel_client tassel_cli_client(const cli_args *args);

/* Plays on `model` what --clip names, as a scene does; for a second model beside the scene's. `physics` may be NULL. */
bool tassel_cli_choose_clip(const cli_args *args, tassel_model *model, const tassel_physics *physics, int32_t *clip);

typedef struct cli_scene {
    tassel_model *model;
    int32_t own_clip_count;   /* those in the model's file */
    tassel_physics *physics;  /* with --set applied; NULL if the model has none */
    tassel_play_options play; /* with the thread pool and a progress line; it points back to the scene */
    const char *activity;     /* that line's label; default "playing" */
    cli_pool *pool;
    double *frame_times;
} cli_scene;

/* Loads the first operand with whichever options of the two groups the command has. A model with no physics
 * gets a message on how to add some: an error with `needs_physics`, else a warning, unless it plays a baked clip.
 * Release the scene either way. */
bool tassel_cli_load_scene(const cli_args *args, bool needs_physics, cli_scene *scene);
/* The same with no clip, and with the physics of `physics_path`, or with NULL the model's own. */
bool tassel_cli_load_clipless_scene(const cli_args *args, const char *physics_path, bool needs_physics,
                                    cli_scene *scene);
void tassel_cli_release_scene(cli_scene *scene);

#endif
