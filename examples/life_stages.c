/* A running fox cub with one tail grows into an adult with three. The tail that both have keeps swinging. */
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <tassel/io.h>
#include <tassel/physics.h>

static const char DEFINITION[] = "{\"geometry\": \"tails\", \"bone\": \"body\", \"offset\": [0, 10, 2],"
                                 " \"stages\": {\"baby\": {\"geometry\": \"tail\", \"scale\": 0.6}},"
                                 " \"physics\": {\"chains\": [{\"bones\": [\"tail\"], \"segments\": 4},"
                                 "                          {\"bones\": [\"left\"], \"segments\": 4},"
                                 "                          {\"bones\": [\"right\"], \"segments\": 4}]}}";

#define TAIL(name, degrees)                                                                                            \
    "{\"name\": \"" name "\", \"rotation\": [0, " degrees ", 0],"                                                      \
    " \"cubes\": [{\"origin\": [-1, -1, 0], \"size\": [2, 2, 12]}]}"
#define GEOMETRY(bones) "{\"minecraft:geometry\": [{\"bones\": [" bones "]}]}"

/* The library opens no file: it asks for each one by its path from the definition's folder. */
static tassel_status read_pack_file(void *context, const char *path, const void **bytes, size_t *size) {
    static const char *const files[][2] = {
        {"geo/tail.geo.json", GEOMETRY(TAIL("tail", "0"))},
        {"geo/tails.geo.json", GEOMETRY(TAIL("tail", "0") "," TAIL("left", "30") "," TAIL("right", "-30"))}};
    (void)context;
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        if (strcmp(path, files[i][0]) == 0) {
            *bytes = files[i][1];
            *size = strlen(files[i][1]);
            return TASSEL_OK;
        }
    }
    return TASSEL_ERROR_NOT_FOUND;
}

static tassel_rig *load_stage(const char *stage, tassel_error *error) {
    tassel_load_options options = tassel_default_load_options();
    options.stage = stage;
    options.files.read = read_pack_file;
    tassel_model *model = tassel_model_load(DEFINITION, strlen(DEFINITION), "fox.json", &options, error);
    tassel_rig *rig = model ? tassel_model_create_rig(model, error) : NULL;
    tassel_model_destroy(model);
    return rig;
}

static void report(const tassel_world *world, tassel_instance fox, const tassel_rig *rig, const char *when) {
    tassel_quat tip = tassel_instance_get_pose(world, fox)[tassel_rig_find_bone(rig, "tail__seg4")].rotation;
    printf("%s: tails %d, middle tip bent %.1f degrees\n", when, tassel_rig_group_count(rig),
           2 * acos(fmin(fabs(tip.w), 1)) * 57.29578);
}

static void run(tassel_world *world, tassel_instance fox, tassel_root *root, int frames) {
    for (int frame = 0; frame < frames; frame++) {
        root->position.z += 5.6 / 60;
        tassel_instance_set_root(world, fox, root);
        tassel_world_update(world, 1.0 / 60, NULL);
    }
}

static tassel_status grow_up(tassel_world *world, const tassel_rig *baby, const tassel_rig *adult,
                             tassel_error *error) {
    tassel_instance fox;
    tassel_root root = tassel_identity_root();
    tassel_status status = tassel_instance_create(world, baby, &fox, error);
    if (status != TASSEL_OK)
        return status;
    run(world, fox, &root, 20);
    report(world, fox, baby, "baby");

    /* A chain of the same name and length goes on moving. New ones start their own. */
    status = tassel_instance_reregister(world, fox, adult, error);
    if (status != TASSEL_OK)
        return status;
    tassel_world_update(world, 0, NULL);
    report(world, fox, adult, "adult");

    /* Live adjustment: one chain by its name, then all of them. */
    const float floppy = 0.9f, muted = 0;
    status = tassel_instance_set_param(world, fox, tassel_rig_find_group(adult, "left"), "damping", &floppy, 1, error);
    if (status == TASSEL_OK)
        status = tassel_instance_set_param(world, fox, TASSEL_ALL_GROUPS, "response_forward", &muted, 1, error);
    run(world, fox, &root, 360);
    report(world, fox, adult, "forward drag muted");
    return status;
}

int main(void) {
    tassel_error error;
    tassel_rig *baby = load_stage("baby", &error);
    tassel_rig *adult = baby ? load_stage("adult", &error) : NULL;
    tassel_world *world = adult ? tassel_world_create(NULL, &error) : NULL;
    bool worked = world && grow_up(world, baby, adult, &error) == TASSEL_OK;
    if (!worked)
        fprintf(stderr, "%s\n", error.message);
    tassel_world_destroy(world);
    tassel_rig_destroy(adult);
    tassel_rig_destroy(baby);
    return worked ? 0 : 1;
}
