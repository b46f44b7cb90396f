/* Two 2D chains that fall from level. One swings into a circle. */
#include <stdio.h>
#include <tassel/tassel.h>

enum { POINTS = 7, SCENERY = 1 };

static int fail(const tassel_error *error) {
    fprintf(stderr, "%s\n", error->message);
    return 1;
}

int main(void) {
    tassel_vec3 points[POINTS];
    for (int i = 0; i < POINTS; i++)
        points[i] = (tassel_vec3){0.1f * (float)i, 0, 0};
    tassel_error error;

    tassel_chain_def chain = tassel_default_chain_def();
    chain.points = points;
    chain.point_count = POINTS;
    chain.planar = true;
    chain.aim_root = true;
    chain.params.elasticity.scale = 0;
    chain.params.collision.scale = 0.02f;
    chain.collision_layers = SCENERY;
    chain.settings.prewarm = false;
    tassel_rig *rig = tassel_rig_create_chain(&chain, &error);

    tassel_world *world = rig ? tassel_world_create(NULL, &error) : NULL;
    if (!world)
        return fail(&error);
    tassel_instance chains[2];
    for (int i = 0; i < 2; i++) {
        if (tassel_instance_create(world, rig, &chains[i], &error) != TASSEL_OK)
            return fail(&error);
        tassel_instance_set_root_2d(world, chains[i], 2.0 * i, 1, 0);
    }

    tassel_collider_def circle = tassel_circle_2d((tassel_vec2){0, 0}, 0.15f);
    circle.layers = SCENERY;
    tassel_collider obstacle;
    if (tassel_collider_create(world, &circle, (tassel_point){2.1, 0.7, 0}, &obstacle, &error) != TASSEL_OK)
        return fail(&error);

    printf("time   free  blocked  (the first bone's turn, degrees)\n");
    for (int frame = 1; frame <= 180; frame++) {
        tassel_world_update(world, 1.0 / 60, NULL);
        float free_turn = tassel_degrees_2d(tassel_instance_get_pose(world, chains[0])[0].rotation);
        float blocked_turn = tassel_degrees_2d(tassel_instance_get_pose(world, chains[1])[0].rotation);
        if (frame % 20 == 0)
            printf("%.2f %6.0f %8.0f\n", frame / 60.0, (double)free_turn, (double)blocked_turn);
    }
    tassel_world_destroy(world);
    tassel_rig_destroy(rig);
    return 0;
}
