/* A step tries a collider only against the bones that any lane of the batch may bring near it. So if it left out a
 * contact, a strand would move one way alone, and another beside neighbours that do come near. */
#include "random_tree.h"

#include <string.h>

enum { COPIES = 8, SOLIDS = 10, FRAMES = 40 };

typedef struct thicket {
    tassel_world *world;
    tassel_instance copies[COPIES];
    tassel_collider solids[SOLIDS];
} thicket;

static thicket plant(const tassel_rig *rig, tassel_isa isa, uint64_t seed) {
    tassel_world_def def = tassel_default_world_def();
    def.isa = isa;
    thicket t = {.world = tassel_world_create(&def, NULL)};
    for (int i = 0; i < COPIES; i++)
        assert_int_equal(tassel_instance_create(t.world, rig, &t.copies[i], NULL), TASSEL_OK);
    for (int i = 0; i < SOLIDS; i++) {
        tassel_collider_def solid = random_solid(&seed, crowd_near(&seed, (tassel_vec3){0, -0.1f, 0}, 0.2f));
        solid.radius *= i % 4 ? 1 : 3;
        assert_int_equal(tassel_collider_create(t.world, &solid, (tassel_point){0, 0, 0}, &t.solids[i], NULL),
                         TASSEL_OK);
    }
    return t;
}

/* Half of the solids stand still, so that the others drive the strands into them. */
static void shake(const thicket *t, uint64_t seed, int frame) {
    double time = frame / 50.0;
    for (int i = 0; i < COPIES; i++) {
        random_motion motion = random_motion_make(&seed, i % 2 ? 0.3f : 0.02f);
        tassel_root root = random_motion_at(&motion, time);
        assert_int_equal(tassel_instance_set_root(t->world, t->copies[i], &root), TASSEL_OK);
    }
    for (int i = 0; i < SOLIDS; i += 2) {
        random_motion motion = random_motion_make(&seed, 0.4f);
        tassel_root place = random_motion_at(&motion, time);
        assert_int_equal(tassel_collider_move(t->world, t->solids[i], place.position, place.rotation), TASSEL_OK);
    }
    assert_int_equal(tassel_world_update(t->world, 1 / 50.0, NULL), TASSEL_OK);
}

static void no_contact_is_left_out(void **state) {
    (void)state;
    for (uint64_t round = 0; round < (uint64_t)test_rounds(40); round++) {
        stage s;
        uint64_t seed = round;
        random_tree(&s, &seed);
        stage_collide(&s, 0.01f);
        tassel_rig_def def = stage_rig_def(&s);
        tassel_rig *rig = tassel_rig_create(&def, NULL);
        thicket alone = plant(rig, TASSEL_ISA_SCALAR, seed), together = plant(rig, TASSEL_ISA_BEST, seed);
        for (int frame = 0; frame < FRAMES; frame++) {
            shake(&alone, seed, frame);
            shake(&together, seed, frame);
            for (int i = 0; i < COPIES; i++)
                if (memcmp((const void *)tassel_instance_get_pose(alone.world, alone.copies[i]),
                           (const void *)tassel_instance_get_pose(together.world, together.copies[i]),
                           (size_t)s.count * sizeof(tassel_transform)) != 0)
                    fail_msg("round %d: copy %d differs in frame %d", (int)round, i, frame);
        }
        tassel_world_destroy(alone.world);
        tassel_world_destroy(together.world);
        tassel_rig_destroy(rig);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_contact_is_left_out)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
