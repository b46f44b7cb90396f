/* A skinned character: plays the rabbit's clip, knocks its ears, and respawns it far away.
 * The two files are those of `tassel sample rabbit`, made here in memory. */
#include "samples.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void check(bool worked, const tassel_error *error) {
    if (!worked) {
        fprintf(stderr, "%s\n", error->message);
        exit(1);
    }
}

static void play(const tassel_model *model, tassel_world *world, tassel_instance rabbit, tassel_transform *animated) {
    tassel_error error;
    int32_t ear = tassel_model_find_bone(model, "Ear_L_2", &error);
    check(ear >= 0, &error);
    for (int frame = 0; frame < 240; frame++) {
        tassel_model_sample_clip(model, 0, fmod(frame / 60.0, tassel_model_clip_duration(model, 0)), animated, NULL);
        tassel_instance_set_pose(world, rabbit, animated, tassel_model_bone_count(model));
        if (frame == 100)
            tassel_instance_add_force_at(world, rabbit, TASSEL_ALL_GROUPS, 300, (tassel_point){0, 1, 0.3}, 1);
        if (frame == 180)
            tassel_instance_teleport_to(world, rabbit, (tassel_point){50, 0, 0}, (tassel_quat){0, 1, 0, 0});
        tassel_world_update(world, 1.0 / 60, NULL);

        const tassel_transform *pose = tassel_instance_get_pose(world, rabbit); /* skin the mesh with this */
        if (frame % 20 == 0)
            printf("frame %3d: the ear bends by %4.1f degrees\n", frame,
                   114.59 * acos(fmin(fabsf(pose[ear].rotation.w), 1)));
    }
}

int main(void) {
    tassel_error error;
    tassel_sample_files files = {0};
    check(tassel_sample_rabbit(&files, &error) == TASSEL_OK, &error);
    const tassel_bytes *glb = &files.items[0].contents, *json = &files.items[1].contents;

    tassel_model *model = tassel_model_load(glb->data, glb->size, "rabbit.glb", NULL, &error);
    tassel_physics *physics =
        model ? tassel_physics_load(model, json->data, json->size, "rabbit.tassel.json", &error) : NULL;
    tassel_rig *rig = physics ? tassel_physics_create_rig(physics, &error) : NULL;
    tassel_world *world = rig ? tassel_world_create(NULL, &error) : NULL;
    tassel_instance rabbit = {0};
    check(world && tassel_instance_create(world, rig, &rabbit, &error) == TASSEL_OK, &error);

    tassel_transform *animated = calloc((size_t)tassel_model_bone_count(model), sizeof *animated);
    check(animated != NULL, &(tassel_error){TASSEL_ERROR_MEMORY, "out of memory"});
    play(model, world, rabbit, animated);

    free(animated);
    tassel_world_destroy(world);
    tassel_rig_destroy(rig);
    tassel_physics_destroy(physics);
    tassel_model_destroy(model);
    tassel_sample_files_free(&files);
    return 0;
}
