/* Files cut short or scrambled, memory that runs out, and skeletons of the greatest size. */
#include "buffer.h"
#include "figure.h"

#include <stdlib.h>
#include <string.h>

typedef struct job {
    const char *extensions, *text; /* `text` NULL: the model's own physics */
    const char *group, *assignment;
    bool rekey;
    size_t size;
} job;

static tassel_status use_physics(tassel_physics *physics, tassel_error *error) {
    tassel_rig *rig = tassel_physics_create_rig(physics, error);
    tassel_status status = rig ? TASSEL_OK : error->status;
    tassel_rig_destroy(rig);
    if (status == TASSEL_OK)
        status = tassel_physics_override(physics, "all.stiffness=0.5", error);
    for (tassel_physics_format format = TASSEL_PHYSICS_RIG; status == TASSEL_OK && tassel_physics_format_name(format);
         format++) {
        tassel_bytes file, notes;
        status = tassel_physics_convert(physics, format, &file, &notes, error);
        status = status == TASSEL_ERROR_UNSUPPORTED ? TASSEL_OK : status;
        tassel_bytes_free(&file);
        tassel_bytes_free(&notes);
    }
    return status;
}

static tassel_status do_everything(tassel_allocator allocator, void *context) {
    const job *work = context;
    tassel_error error = {0};
    tassel_model *model = figure_try(work->extensions, allocator, &error);
    if (!model)
        return error.status;
    tassel_physics *physics = work->text ? tassel_physics_load(model, work->text, work->size, "f", &error)
                                         : tassel_physics_from_model(model, &error);
    tassel_status status = physics ? use_physics(physics, &error) : error.status;
    if (status != TASSEL_ERROR_MEMORY) {
        tassel_physics_edit edit = tassel_default_physics_edit();
        tassel_bytes file, notes;
        edit.group = work->group;
        edit.assignments = &work->assignment;
        edit.assignment_count = 1;
        edit.rekey = work->rekey;
        tassel_status edited =
            tassel_physics_edit_file(model, work->text, work->size, "f", &edit, &file, &notes, &error);
        status = status == TASSEL_OK ? edited : status;
        tassel_bytes_free(&file);
        tassel_bytes_free(&notes);
    }
    assert_true(status == TASSEL_OK || error.message[0]);
    tassel_physics_destroy(physics);
    tassel_model_destroy(model);
    return status;
}

static void for_each_job(void (*test)(job *work)) {
    test_file rig = figure_rig_file();
    job jobs[] = {
        {.text = (const char *)rig.bytes, .group = "Cape", .assignment = "model=whip"},
        {.text = figure_text("{'data': {'springBones': {'version': 1, 'models': {'old': {'Ear.L_springbone': {'drag': "
                             "0.1, 'center': 'Head'}}}}}}"),
         .group = "all",
         .assignment = "center=none",
         .rekey = true},
        {.text = figure_text(
             "{'physics': {'chains': [{'bones': ['Tail_1', 'Tail_2'], 'swya': 1, 'response': {'turn': 2}}]}}"),
         .group = "Cape",
         .assignment = "snap=2"},
        {.extensions = "{'VRM':{'secondaryAnimation':{'colliderGroups':[{'node':1,'colliders':[{}]}],'boneGroups':[{'"
                       "bones':[2,99],'colliderGroups':[0]}]}}}",
         .group = "0",
         .assignment = "drag=0"},
        {.extensions =
             "{'VRMC_springBone':{'colliders':[{'node':0,'shape':{'capsule':{}}}],'colliderGroups':[{'colliders':[0]}],"
             "'springs':[{'colliderGroups':[0],'joints':[{'node':8},{'node':9,'stiffness':2},{'node':10}]}]}}",
         .group = "0",
         .assignment = "drag=0"},
        {.group = "all", .assignment = "drag=0"}};
    for (int i = 0; i < TASSEL_COUNT(jobs); i++) {
        jobs[i].size = jobs[i].text ? strlen(jobs[i].text) : 0;
        test(&jobs[i]);
    }
    free(rig.bytes);
}

static void fail_each_allocation(job *work) {
    test_each_allocation_failing(do_everything, work);
}

static tassel_status run_without_leaks(job *work) {
    test_memory memory = {0};
    tassel_status status = do_everything(test_allocator(&memory), work);
    assert_int_equal(memory.live_blocks, 0);
    return status;
}

static void cut_at_every_byte(job *work) {
    for (size_t end = work->text ? (size_t)(strrchr(work->text, '}') - work->text) + 1 : 0; end--;) {
        work->size = end;
        assert_int_equal(run_without_leaks(work), TASSEL_ERROR_INVALID);
    }
}

/* Puts a value of each type in place of each scalar, and so keeps the syntax whole. */
static void swap_every_value(job *work) {
    static const char *const values[] = {"null", "-1", "1e30", "\"Hips\"", "[]", "[null]", "{}"};
    const char **target = work->text ? &work->text : &work->extensions, *text = *target;
    char changed[4096];
    size_t turn = 0;
    for (const char *colon = text; colon && (colon = strchr(colon + 1, ':'));) {
        const char *end = colon;
        for (int depth = 0; depth > 0 || (*end != ',' && *end != '}'); end++)
            depth += (*end == '[' || *end == '{') - (*end == ']' || *end == '}');
        for (int i = 0; i < 4; i++) {
            *target = tassel_format(changed, sizeof changed, "%.*s:%s%s", (int)(colon - text), text,
                                    values[turn++ % TASSEL_COUNT(values)], end);
            work->size = work->text ? strlen(changed) : 0;
            assert_int_not_equal(run_without_leaks(work), TASSEL_ERROR_MEMORY);
        }
    }
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    for_each_job(fail_each_allocation);
}

static void every_truncation_is_refused(void **state) {
    (void)state;
    for_each_job(cut_at_every_byte);
}

static void values_of_any_type_are_survived(void **state) {
    (void)state;
    for_each_job(swap_every_value);
}

static void a_skeleton_60000_deep_with_15000_chains_works(void **state) {
    (void)state;
    enum { DEPTH = 60000 };
    tassel_buffer gltf = tassel_buffer_make(NULL);
    tassel_buffer_string(&gltf, "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[");
    for (int i = 0; i < DEPTH; i++)
        tassel_buffer_printf(&gltf, "{\"name\":\"%s%d\",\"translation\":[0,0.01,0],\"children\":[%d]},",
                             i % 4 ? "springbone" : "plain", i, i + 1);
    tassel_buffer_string(&gltf, "{}]}");
    tassel_model *model = tassel_model_load(gltf.data, gltf.size, "deep.gltf", NULL, NULL);
    tassel_physics *physics = tassel_physics_from_model(model, NULL);
    tassel_error error;
    assert_int_equal(tassel_physics_group_count(physics), DEPTH / 4);
    if (use_physics(physics, &error) != TASSEL_OK)
        fail_msg("%s", error.message);
    tassel_physics_destroy(physics);
    tassel_model_destroy(model);
    tassel_buffer_free(&gltf);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_allocation_may_fail),
                                       cmocka_unit_test(every_truncation_is_refused),
                                       cmocka_unit_test(values_of_any_type_are_survived),
                                       cmocka_unit_test(a_skeleton_60000_deep_with_15000_chains_works)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
