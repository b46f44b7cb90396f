/* What triangles look like. A square seen from the front fills the middle 90 of 100 pixels. */
#include "stage.h"

static const tassel_vec3 origin = {0, 0, 0};
static tassel_model *model;
static canvas picture;

static int make_model(void **state) {
    (void)state;
    model = tassel_model_create(NULL, "squares.glb", NULL);
    return 0;
}

static int free_model(void **state) {
    (void)state;
    tassel_model_destroy(model);
    return 0;
}

static void draw_front(void) {
    tassel_renderer_def def = front_view(&model);
    draw(&def, NULL, 0, &picture);
}

static void a_square_covers_its_pixels_in_srgb(void **state) {
    (void)state;
    add_square(model, unlit(1, 0.2158605F, 0), origin, 1); /* sRGB's 128 */
    draw_front();
    for (int i = 0; i < SIDE * SIDE; i++) {
        bool inside = i % SIDE >= 5 && i % SIDE < 95 && i / SIDE >= 5 && i / SIDE < 95;
        assert_int_equal(color_at(&picture, i % SIDE, i / SIDE), inside ? 0xFF8000 : BLACK);
        assert_int_equal(picture.pixels[i / SIDE][i % SIDE][3], 255);
    }
}

static void slanted_edges_are_smooth_and_keep_the_area(void **state) {
    (void)state;
    int32_t node = add_square(model, unlit(1, 1, 1), origin, 3);
    model->nodes[node].rest.rotation = tassel_quat_axis_angle((tassel_vec3){0, 0, 1}, 0.3F);
    draw_front();
    double side = 90 / (cos(0.3) + sin(0.3));
    assert_near(covered_area(&picture, 0, 0), side * side, 3);
    int grey = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        grey += color_at(&picture, i % SIDE, i / SIDE) % WHITE != 0;
    }
    assert_in_range(grey, 2 * side, 6 * side);
}

/* Half clear, so that a crack shows darker and a sample drawn twice lighter. */
static void neighbours_share_an_edge_exactly(void **state) {
    (void)state;
    tassel_material glass = unlit(1, 1, 1);
    glass.color[3] = 0.5F;
    glass.alpha_mode = TASSEL_ALPHA_BLEND;
    add_square(model, glass, origin, 80); /* 1.125 pixels a cell puts edges right on the samples */
    draw_front();
    for (int i = 0; i < 90 * 90; i++) {
        assert_int_equal(color_at(&picture, 5 + i % 90, 5 + i / 90), 0x808080);
    }
}

static void crossing_squares_hide_each_other_by_depth(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++) {
        int32_t node = add_square(model, unlit((float)(1 - i), (float)i, 0), origin, 1);
        model->nodes[node].rest.rotation = tassel_quat_axis_angle((tassel_vec3){0, 1, 0}, i == 0 ? 0.5F : -0.5F);
    }
    draw_front();
    assert_int_equal(color_at(&picture, 49, 50), RED); /* turned to its left, so its -X half is the near one */
    assert_int_equal(color_at(&picture, 50, 50), GREEN);
}

static void clear_surfaces_blend_from_far_to_near(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++) {
        tassel_material glass = unlit((float)(1 - i), (float)i, 0);
        glass.color[3] = 0.5F;
        glass.alpha_mode = TASSEL_ALPHA_BLEND;
        add_square(model, glass, (tassel_vec3){0, 0, -0.1F * (float)i}, 1);
    }
    draw_front();
    assert_int_equal(color_at(&picture, 50, 50), 0x804000);
}

static void only_double_sided_backs_show_and_a_mirror_keeps_fronts(void **state) {
    (void)state;
    add_square(model, unlit(1, 1, 1), origin, 1);
    tassel_renderer_def def = front_view(&model);
    tassel_render_frame mirrored = tassel_default_render_frame();
    mirrored.root.scale.x = -1;
    draw(&def, &mirrored, 1, &picture);
    assert_int_equal(color_at(&picture, 50, 50), WHITE);
    def.yaw = 180;
    draw(&def, NULL, 0, &picture);
    assert_int_equal(color_at(&picture, 50, 50), BLACK);
    model->materials[0].double_sided = true;
    draw(&def, NULL, 0, &picture);
    assert_int_equal(color_at(&picture, 50, 50), WHITE);
}

static void a_texture_lies_as_gltf_says(void **state) {
    (void)state;
    add_square(model, textured(model), origin, 1);
    draw_front();
    assert_int_equal(color_at(&picture, 49, 49), RED);
    assert_int_equal(color_at(&picture, 50, 49), GREEN);
    assert_int_equal(color_at(&picture, 49, 50), BLUE);
    assert_int_equal(color_at(&picture, 50, 50), WHITE); /* an opaque material ignores alpha */

    tassel_material *material = &model->materials[0];
    material->alpha_mode = TASSEL_ALPHA_MASK;
    draw_front();
    assert_int_equal(color_at(&picture, 50, 50), BLACK);

    /* With u doubled, these two pixels are at u = 1.25 and 1.75. */
    const uint32_t expected[][2] = {
        [TASSEL_WRAP_REPEAT] = {RED, GREEN}, [TASSEL_WRAP_CLAMP] = {GREEN, GREEN}, [TASSEL_WRAP_MIRROR] = {GREEN, RED}};
    material->uv_matrix[0] = 2;
    for (int wrap = 0; wrap < 3; wrap++) {
        material->wrap_u = (tassel_wrap)wrap;
        draw_front();
        assert_int_equal(color_at(&picture, 61, 25), expected[wrap][0]);
        assert_int_equal(color_at(&picture, 84, 25), expected[wrap][1]);
    }
}

static void texels_mix_in_linear_light(void **state) {
    (void)state;
    tassel_material material = textured(model);
    material.nearest = false;
    material.wrap_v = TASSEL_WRAP_CLAMP;
    add_square(model, material, origin, 1);
    draw_front();
    double green = (40.5 - 27.5) / 45; /* the texels' centres are at 27.5 and 72.5 */
    assert_near(picture.pixels[10][40][0], 255 * (1.055 * pow(1 - green, 1 / 2.4) - 0.055), 1);
    assert_near(picture.pixels[10][40][1], 255 * (1.055 * pow(green, 1 / 2.4) - 0.055), 1);
}

/* Two triangles mapped flat would bend the texture at their shared edge. */
static void a_texture_follows_the_perspective(void **state) {
    (void)state;
    static canvas fine;
    tassel_material material = textured(model);
    int32_t coarse = add_square(model, material, origin, 1);
    int32_t cut_up = add_square(model, material, origin, 40);
    tassel_renderer_def def = front_view(&model);
    def.yaw = 55;
    model->nodes[coarse].hidden = true;
    draw(&def, NULL, 0, &fine);
    model->nodes[coarse].hidden = false;
    model->nodes[cut_up].hidden = true;
    draw(&def, NULL, 0, &picture);
    for (int channel = 0; channel < 3; channel++) {
        assert_near(covered_area(&picture, channel, 0), covered_area(&fine, channel, 0), 3);
    }
}

static void a_surface_is_lighter_facing_up_than_down(void **state) {
    (void)state;
    int32_t node = add_square(model, tassel_default_material(), origin, 1);
    int last = 0;
    for (int step = 1; step >= -1; step--) {
        model->nodes[node].rest.rotation = tassel_quat_axis_angle((tassel_vec3){1, 0, 0}, 0.7F * (float)step);
        draw_front();
        assert_true(picture.pixels[50][50][1] > last + 5);
        last = picture.pixels[50][50][1];
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, make_model, free_model)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_square_covers_its_pixels_in_srgb),    TEST(slanted_edges_are_smooth_and_keep_the_area),
        TEST(neighbours_share_an_edge_exactly),      TEST(crossing_squares_hide_each_other_by_depth),
        TEST(clear_surfaces_blend_from_far_to_near), TEST(only_double_sided_backs_show_and_a_mirror_keeps_fronts),
        TEST(a_texture_lies_as_gltf_says),           TEST(texels_mix_in_linear_light),
        TEST(a_texture_follows_the_perspective),     TEST(a_surface_is_lighter_facing_up_than_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
