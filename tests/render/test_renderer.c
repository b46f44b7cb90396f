/* The camera, the overlays, and what the renderer refuses. */
#include "stage.h"

static tassel_model *model;
static tassel_renderer_def def;
static canvas picture;
static canvas other;

static int make_square(void **state) {
    (void)state;
    model = tassel_model_create(NULL, "square.glb", NULL);
    add_square(model, textured(model), (tassel_vec3){0, 1, 0}, 1);
    def = front_view(&model);
    return 0;
}

static int free_square(void **state) {
    (void)state;
    tassel_model_destroy(model);
    return 0;
}

static tassel_render_frame frame_at(double time, double x, double y) {
    tassel_render_frame frame = tassel_default_render_frame();
    frame.time = time;
    frame.root.position = (tassel_point){x, y, 0};
    return frame;
}

static void the_camera_follows_travel_and_cuts_at_a_teleport(void **state) {
    (void)state;
    draw(&def, NULL, 0, &other);
    tassel_render_frame frames[40];
    for (int teleports = 0; teleports < 2; teleports++) {
        for (int i = 0; i < 40; i++) {
            frames[i] = frame_at(i / 25.0, 100000 + 0.25 * i + (i >= 30 ? 100 * teleports : 0), 0);
        }
        draw(&def, frames, 40, &picture);
        assert_memory_equal(&picture, &other, sizeof picture);
    }
}

static void a_jump_is_framed_whole(void **state) {
    (void)state;
    draw(&def, (tassel_render_frame[]){frame_at(0, 0, 0), frame_at(1, 0, 2)}, 2, &picture);
    assert_near(covered_area(&picture, 0, 0), 45 * 45 / 2.0, 1); /* half the size; half its texels have red */
    assert_int_equal(color_at(&picture, 40, 5), RED);
    assert_int_equal(color_at(&picture, 40, 4), BLACK);
}

static void the_ground_shows_travel_and_a_shadow(void **state) {
    (void)state;
    def.ground = true;
    def.background = WHITE;
    def.pitch = 90;
    def.zoom = 0.4F;
    model->nodes[0].rest.rotation = tassel_quat_axis_angle((tassel_vec3){1, 0, 0}, 1.5707963F); /* its back is up */
    draw(&def, NULL, 0, &other);
    assert_in_range(other.pixels[47][47][0], 100, 200);
    assert_int_equal(color_at(&other, 0, 0), WHITE);
    tassel_render_frame moved = frame_at(0, 0.2, 0);
    draw(&def, &moved, 1, &picture);
    assert_memory_not_equal(&picture, &other, sizeof picture);
}

static void compare_puts_the_animated_pose_on_the_left(void **state) {
    (void)state;
    tassel_transform turned = model->nodes[0].rest;
    turned.rotation = (tassel_quat){0, 0, 1, 0};
    tassel_render_frame frame = frame_at(0, 0, 0);
    frame.poses = (const tassel_transform *[]){&turned};
    def.compare = true;
    draw(&def, &frame, 1, &picture);
    assert_int_equal(color_at(&picture, 30, 40), RED);
    assert_int_equal(color_at(&picture, SIDE + 70, 60), RED);
}

static void lines_lie_over_the_model_where_they_point(void **state) {
    (void)state;
    draw(&def, NULL, 0, &other);
    const tassel_line lines[] = {{{-1e4F, 1.5F, 0}, {1e4F, 1.5F, 0}, TASSEL_LINE_CONTACT, 0},
                                 {{0, 0, 100}, {0, 1, 100}, TASSEL_LINE_COLLIDER, -1}}; /* behind the eye */
    tassel_render_frame frame = frame_at(0, 7, 0);
    frame.lines = lines;
    frame.line_count = 2;
    draw(&def, &frame, 1, &picture);
    for (int i = 0; i < SIDE * SIDE; i++) {
        int y = i / SIDE; /* the line is at 27.5 */
        if (y < 26 || y == 27 || y > 28) {
            assert_int_equal(color_at(&picture, i % SIDE, y) != color_at(&other, i % SIDE, y), y == 27);
        }
    }
}

static void a_skeleton_60000_deep_is_drawn(void **state) {
    (void)state;
    draw(&def, NULL, 0, &other);
    int32_t parent = -1;
    for (int i = 0; i < 60000; i++) {
        parent = tassel_model_add_node(model, "link", parent, tassel_identity_transform());
    }
    model->nodes[0].parent = parent;
    def = front_view(&model);
    draw(&def, NULL, 0, &picture);
    assert_memory_equal(&picture, &other, sizeof picture);
}

static void expect_refusal(tassel_renderer_def bad, tassel_status status, const char *message) {
    tassel_error error;
    assert_null(tassel_renderer_create(&bad, &error));
    assert_int_equal(error.status, status);
    assert_contains(error.message, message);
}

static tassel_status decode_badly(void *context, const void *bytes, size_t size, tassel_picture *image,
                                  tassel_error *error) {
    (void)bytes, (void)size, (void)error;
    image->width = image->height = *(int *)context;
    return TASSEL_OK;
}

static void bad_defs_and_images_are_named(void **state) {
    (void)state;
    expect_refusal((tassel_renderer_def){0}, TASSEL_ERROR_INVALID, "tassel_default_renderer_def");
    expect_refusal(tassel_default_renderer_def(), TASSEL_ERROR_INVALID, "at least one model");
    tassel_renderer_def bad = def;
    bad.width = 4097;
    expect_refusal(bad, TASSEL_ERROR_LIMIT, "16 to 4096");
    bad = def;
    bad.pitch = NAN;
    expect_refusal(bad, TASSEL_ERROR_INVALID, "pitch");
    bad = def;
    bad.focus = 1;
    expect_refusal(bad, TASSEL_ERROR_NOT_FOUND, "focus");

    int side = 8193;
    def.decoder = (tassel_image_decoder){decode_badly, NULL, &side};
    expect_refusal(def, TASSEL_ERROR_LIMIT, "square.glb: image \"quarters\": it is 8193 x 8193");
    side = 2;
    tassel_renderer *renderer = tassel_renderer_create(&def, NULL);
    assert_int_equal(tassel_renderer_warning_count(renderer), 1);
    assert_contains(tassel_renderer_warning(renderer, 0), "\"quarters\" is left out");
    tassel_renderer_destroy(renderer);
}

static void bad_frames_and_pictures_change_nothing(void **state) {
    (void)state;
    tassel_renderer *renderer = tassel_renderer_create(&def, NULL);
    tassel_picture target = {(uint8_t *)picture.pixels, SIDE, SIDE, sizeof picture.pixels[0]};
    assert_int_equal(tassel_renderer_draw(renderer, 0, &target, NULL), TASSEL_ERROR_NOT_FOUND);
    tassel_transform broken = {{0, NAN, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    tassel_render_frame frames[] = {frame_at(1, 0, 0), frame_at(0.5, 0, 0),   frame_at(2, INFINITY, 0),
                                    frame_at(2, 0, 0), frame_at(2, 1e300, 0), {0}};
    frames[3].poses = (const tassel_transform *[]){&broken};
    for (int i = 0; i < TASSEL_COUNT(frames); i++) {
        assert_int_equal(tassel_renderer_record(renderer, &frames[i], NULL), i == 0 ? TASSEL_OK : TASSEL_ERROR_INVALID);
    }
    assert_int_equal(tassel_renderer_frame_count(renderer), 1);
    target.width--;
    assert_int_equal(tassel_renderer_draw(renderer, 0, &target, NULL), TASSEL_ERROR_INVALID);
    tassel_renderer_destroy(renderer);
}

static tassel_status record_and_draw(tassel_allocator allocator, void *context) {
    (void)context;
    tassel_error error = {0};
    def.allocator = allocator;
    tassel_renderer *renderer = tassel_renderer_create(&def, &error);
    for (int i = 0; i < 500 && error.status == TASSEL_OK; i++) {
        tassel_render_frame frame = frame_at(i, i, 0);
        frame.poses = (const tassel_transform *[]){&model->nodes[0].rest};
        tassel_renderer_record(renderer, &frame, &error);
    }
    if (error.status == TASSEL_OK) {
        const test_memory *memory = allocator.context;
        size_t before = memory->allocations;
        tassel_renderer_draw(
            renderer, 9, &(tassel_picture){(uint8_t *)picture.pixels, SIDE, SIDE, sizeof picture.pixels[0]}, &error);
        assert_int_equal(memory->allocations, before);
    }
    tassel_renderer_destroy(renderer);
    return error.status;
}

static void any_allocation_may_fail_and_drawing_makes_none(void **state) {
    (void)state;
    test_each_allocation_failing(record_and_draw, NULL);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, make_square, free_square)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_camera_follows_travel_and_cuts_at_a_teleport),
        TEST(a_jump_is_framed_whole),
        TEST(the_ground_shows_travel_and_a_shadow),
        TEST(compare_puts_the_animated_pose_on_the_left),
        TEST(lines_lie_over_the_model_where_they_point),
        TEST(a_skeleton_60000_deep_is_drawn),
        TEST(bad_defs_and_images_are_named),
        TEST(bad_frames_and_pictures_change_nothing),
        TEST(any_allocation_may_fail_and_drawing_makes_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
