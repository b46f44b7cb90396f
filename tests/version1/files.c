/* Frozen. A tool that loads a model and its physics, tunes it, bakes a sprint, and reads the result back.
 * Usage: files tail.gltf tail.tassel.json */
#include <stdio.h>
#include <stdlib.h>
#include <tassel/tools.h>

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define DO(call) EXPECT((call) == TASSEL_OK)

static tassel_error error;
static char text[4096];

static void expect(bool holds, const char *what, int line) {
    if (holds)
        return;
    fprintf(stderr, "files.c:%d: %s\n%s\n", line, what, error.message);
    exit(1);
}

static size_t read_text(const char *path) {
    FILE *file = fopen(path, "rb");
    EXPECT(file != NULL);
    size_t size = fread(text, 1, sizeof text, file);
    fclose(file);
    return size;
}

int main(int count, char **words) {
    EXPECT(count == 3);
    tassel_load_options load = tassel_default_load_options();
    tassel_model *model = tassel_model_load(text, read_text(words[1]), words[1], &load, &error);
    EXPECT(model && tassel_model_bone_count(model) == 4);
    tassel_physics *physics = tassel_physics_load(model, text, read_text(words[2]), words[2], &error);
    EXPECT(physics && tassel_physics_warning_count(physics) == 0);
    DO(tassel_physics_override(physics, "tail.drag=0.5", &error));

    tassel_bytes rig_file, glb;
    DO(tassel_physics_convert(physics, TASSEL_PHYSICS_RIG, &rig_file, NULL, &error));
    tassel_physics *tuned = tassel_physics_load(model, rig_file.data, rig_file.size, NULL, &error);
    EXPECT(tuned && tassel_physics_group(tuned, 0)->spring.drag == 0.5f);

    tassel_play_options play = tassel_default_play_options();
    play.motion = TASSEL_MOTION_SPRINT;
    play.seconds = 2;
    tassel_bake_result result;
    DO(tassel_bake(model, tuned, &play, "dash", &result, &error));
    DO(tassel_model_write_glb(model, &glb, &error));

    tassel_model *baked = tassel_model_load(glb.data, glb.size, "baked.glb", NULL, &error);
    EXPECT(baked && tassel_model_bone_count(baked) <= 8);
    tassel_transform pose[8];
    DO(tassel_model_sample_clip(baked, tassel_model_find_clip(baked, "dash", &error), 1.5, pose, &error));
    int32_t tail = tassel_model_find_bone(baked, "Tail", &error);
    /* Running forward swings a hanging tail back, which is a positive turn about X. */
    EXPECT(tail >= 0 && pose[tail].rotation.x * pose[tail].rotation.w > 0.1f);

    tassel_bytes_free(&glb);
    tassel_bytes_free(&rig_file);
    tassel_physics_destroy(tuned);
    tassel_physics_destroy(physics);
    tassel_model_destroy(baked);
    tassel_model_destroy(model);
    puts("baked");
    return 0;
}
