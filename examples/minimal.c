#include <stdio.h>
#include <tassel/io.h>

int main(void) {
    static char file[1 << 26]; /* from standard input: a .vrm, or a .glb with "springbone" names */
    tassel_error error;
    tassel_model *model = tassel_model_load(file, fread(file, 1, sizeof file, stdin), "stdin", NULL, &error);
    tassel_rig *rig = model ? tassel_model_create_rig(model, &error) : NULL;
    tassel_world *world = rig ? tassel_world_create(NULL, &error) : NULL;
    tassel_instance avatar;
    if (!world || tassel_instance_create(world, rig, &avatar, &error) != TASSEL_OK)
        return fprintf(stderr, "%s\n", error.message), 1;
    int32_t count;
    const int32_t *swinging = tassel_rig_output_bones(rig, &count);
    for (int frame = 0; frame < 60 && count > 0; frame++) { /* run forward at 3 m/s */
        tassel_instance_set_root(world, avatar, &(tassel_root){{0, 0, 0.05 * frame}, {0, 0, 0, 1}, {1, 1, 1}});
        tassel_world_update(world, 1.0 / 60, NULL);
        printf("%f\n", tassel_instance_get_pose(world, avatar)[swinging[0]].rotation.x);
    }
}
