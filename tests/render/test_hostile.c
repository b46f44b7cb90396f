/* Any numbers in a mesh, a material or a frame. The sanitizers' run of this is what finds most faults. */
#include "crowd_math.h"
#include "stage.h"

#include <float.h>
#include <string.h>

enum { ROUNDS = 1500, FRAMES = 3, VERTICES = 9, MARGIN = 3, MOST = 24, UNTOUCHED = 0xA5 };

static uint64_t dice;

static bool one_in(int32_t count) {
    return crowd_pick(&dice, 1, count) == 1;
}

/* Now and then, replaces some of these. */
static void spoil(void *floats, size_t size, bool finite) {
    static const float extremes[] = {0, 1, 1e-45F, 1e-20F, 1e-8F, 1e4F, 3e9F, 9e14F, 1e19F, FLT_MAX, INFINITY, NAN};
    int32_t rarity = one_in(5) ? crowd_pick(&dice, 1, 6) : 0;
    for (size_t at = 0; rarity > 0 && at < size; at += sizeof(float)) {
        float value = extremes[crowd_pick(&dice, 0, TASSEL_COUNT(extremes) - (finite ? 3 : 1))];
        value *= one_in(2) ? 1.0F : -1.0F;
        if (one_in(rarity))
            memcpy((char *)floats + at, &value, sizeof value);
    }
}

static void *spoiled_ones(tassel_model *model, size_t count) {
    float *values = tassel_model_alloc(model, count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = 1;
    spoil(values, count * sizeof *values, false);
    return values;
}

static tassel_material any_material(tassel_model *model) {
    tassel_material material = textured(model);
    material.nearest = one_in(2);
    material.unlit = one_in(2);
    material.double_sided = true;
    material.wrap_u = (tassel_wrap)crowd_pick(&dice, 0, TASSEL_WRAP_MIRROR);
    material.alpha_mode = (tassel_alpha_mode)crowd_pick(&dice, 0, TASSEL_ALPHA_BLEND);
    spoil(material.color, sizeof material.color, false);
    spoil(material.uv_matrix, sizeof material.uv_matrix, false);
    spoil(&material.emissive, sizeof material.emissive, false);
    return material;
}

static tassel_model *any_model(void) {
    static const int32_t skin_joints[] = {0};
    static const uint16_t joints[4 * VERTICES] = {0, 1, 0, UINT16_MAX};
    tassel_model *model = tassel_model_create(NULL, "hostile.glb", NULL);
    int32_t node = add_square(model, any_material(model), (tassel_vec3){0, 0, 0}, 2);
    tassel_primitive *square = model->meshes[0].primitives;
    spoil((void *)square->positions, VERTICES * sizeof *square->positions, false);
    spoil((void *)square->uvs, VERTICES * sizeof *square->uvs, false);
    square->normals = one_in(2) ? spoiled_ones(model, (size_t)3 * VERTICES) : NULL;
    square->colors = spoiled_ones(model, (size_t)4 * VERTICES);
    square->weights = spoiled_ones(model, (size_t)4 * VERTICES);
    square->joints = joints;
    square->influences = 4;
    tassel_mat4 bind = tassel_mat4_identity();
    spoil(&bind, sizeof bind, false);
    tassel_skin skin = {skin_joints, tassel_model_copy(model, &bind, 1, sizeof bind), .joint_count = 1};
    model->nodes[node].skin = one_in(2) ? tassel_model_add_skin(model, &skin) : -1;
    return model;
}

static void record_any_frame(tassel_renderer *renderer, double time) {
    static const double places[] = {0, 0, 0, 1, -1e12, 1e20, 1e300, -DBL_MAX, DBL_MAX};
    tassel_transform pose = tassel_identity_transform();
    const tassel_transform *poses[] = {&pose};
    tassel_line line = {.to = {1, 1, 0}, .kind = TASSEL_LINE_BONE};
    tassel_render_frame frame = tassel_default_render_frame();
    spoil(&pose, sizeof pose, true);
    spoil(&line.from, sizeof line.from, true);
    spoil(&line.to, sizeof line.to, true);
    spoil(&frame.root.scale, sizeof frame.root.scale, true);
    frame.root.position.x = places[crowd_pick(&dice, 0, TASSEL_COUNT(places) - 1)];
    frame.root.position.y = one_in(4) ? places[crowd_pick(&dice, 0, TASSEL_COUNT(places) - 1)] : 0;
    frame.time = time;
    frame.poses = poses;
    frame.lines = &line;
    frame.line_count = one_in(2);
    tassel_status status = tassel_renderer_record(renderer, &frame, NULL);
    assert_true(status == TASSEL_OK || status == TASSEL_ERROR_INVALID);
}

static void assert_fills_only_its_picture(tassel_renderer *renderer, const tassel_renderer_def *def, int32_t frame) {
    static uint8_t page[MOST + 2 * MARGIN][MOST + 2 * MARGIN][4];
    memset(page, UNTOUCHED, sizeof page);
    tassel_picture picture = {(uint8_t *)page + MARGIN * (sizeof page[0] + 4), def->width, def->height, sizeof page[0]};
    assert_int_equal(tassel_renderer_draw(renderer, frame, &picture, NULL), TASSEL_OK);
    int32_t wrong = 0;
    for (int32_t y = -MARGIN; y < MOST + MARGIN; y++)
        for (int32_t x = -MARGIN; x < MOST + MARGIN; x++) {
            const uint8_t *pixel = page[y + MARGIN][x + MARGIN];
            bool inside = x >= 0 && x < def->width && y >= 0 && y < def->height;
            wrong += inside ? pixel[3] != 255 : pixel[0] != UNTOUCHED;
        }
    assert_int_equal(wrong, 0);
}

static void any_numbers_draw_a_whole_picture(void **state) {
    (void)state;
    int32_t drawn = 0;
    for (int32_t round = 0; round < ROUNDS; round++) {
        tassel_model *model = any_model();
        tassel_renderer_def def = front_view(&model);
        def.width = crowd_pick(&dice, TASSEL_MIN_RENDER_SIDE, MOST);
        def.height = crowd_pick(&dice, TASSEL_MIN_RENDER_SIDE, MOST);
        def.yaw = 45.0F * (float)crowd_pick(&dice, 0, 7);
        def.pitch = 30.0F * (float)crowd_pick(&dice, -3, 3);
        def.zoom = one_in(2) ? 1 : crowd_between(&dice, 0.1F, 20);
        def.focus = crowd_pick(&dice, TASSEL_NO_BONE, 0);
        def.ground = one_in(2);
        def.show_time = one_in(8);
        tassel_renderer *renderer = tassel_renderer_create(&def, NULL);
        double step = one_in(2) ? 0.1 : (one_in(2) ? 0 : 1e300);
        for (int32_t i = crowd_pick(&dice, 0, FRAMES - 1); i < FRAMES; i++)
            record_any_frame(renderer, step * i);
        int32_t last = tassel_renderer_frame_count(renderer) - 1;
        if (last >= 0)
            assert_fills_only_its_picture(renderer, &def, last);
        drawn += last >= 0;
        tassel_renderer_destroy(renderer);
        tassel_model_destroy(model);
    }
    assert_true(drawn > ROUNDS / 2);
}

static void a_mesh_that_overflows_leaves_the_others_as_they_were(void **state) {
    (void)state;
    static canvas pictures[2];
    for (int with = 0; with < 2; with++) {
        tassel_model *model = tassel_model_create(NULL, "overflow.glb", NULL);
        add_square(model, unlit(1, 0, 0), (tassel_vec3){0, 1, 0}, 1);
        if (with) {
            int32_t node = add_square(model, unlit(0, 1, 0), (tassel_vec3){FLT_MAX, 0, 0}, 1);
            model->nodes[node].rest.scale = (tassel_vec3){FLT_MAX, FLT_MAX, 1};
        }
        tassel_renderer_def def = front_view(&model);
        draw(&def, NULL, 0, &pictures[with]);
        tassel_model_destroy(model);
    }
    assert_int_equal(color_at(&pictures[0], 50, 50), RED);
    assert_memory_equal(&pictures[0], &pictures[1], sizeof pictures[0]);
}

static tassel_status count_and_fail(void *context, const void *bytes, size_t size, tassel_picture *picture,
                                    tassel_error *error) {
    (void)bytes, (void)size, (void)picture, (void)error;
    ++*(int *)context;
    return TASSEL_ERROR_INVALID;
}

static void decoding_stops_at_its_limit(void **state) {
    (void)state;
    tassel_model *model = tassel_model_create(NULL, "images.glb", NULL);
    for (int i = 0; i < 1000; i++)
        add_square(model, textured(model), (tassel_vec3){0, 0, 0}, 1);
    int calls = 0;
    tassel_renderer_def def = front_view(&model);
    def.decoder = (tassel_image_decoder){.decode = count_and_fail, .context = &calls};
    tassel_error error;
    assert_null(tassel_renderer_create(&def, &error));
    assert_int_equal(error.status, TASSEL_ERROR_LIMIT);
    assert_int_equal(calls, 129);
    tassel_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_numbers_draw_a_whole_picture),
        cmocka_unit_test(a_mesh_that_overflows_leaves_the_others_as_they_were),
        cmocka_unit_test(decoding_stops_at_its_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
