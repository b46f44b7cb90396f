/* Editing changes what was asked for, and no other byte. */
#include "figure.h"
#include "text/encoding.h"

#include <string.h>

#define FULL "'stiffness': 1, 'gravityPower': 0, 'gravityDir': [0, -1, 0], 'drag': 0.5, 'isRoot': true"

static tassel_error last_error;
static char last_notes[4096];

static tassel_bytes edit_bytes(const void *bytes, size_t size, tassel_physics_edit edit) {
    tassel_model *model = figure(NULL);
    tassel_bytes file, notes;
    last_error.message[0] = 0;
    tassel_physics_edit_file(model, bytes, size, "f.json", &edit, &file, &notes, &last_error);
    tassel_format(last_notes, sizeof last_notes, "%s", (const char *)notes.data);
    tassel_bytes_free(&notes);
    tassel_model_destroy(model);
    return file;
}

static tassel_physics_edit setting(const char *group, const char *const *assignments) {
    tassel_physics_edit edit = tassel_default_physics_edit();
    edit.group = group;
    edit.assignments = assignments;
    while (assignments[edit.assignment_count])
        edit.assignment_count++;
    return edit;
}

#define SET(group, ...) setting(group, (const char *const[]){__VA_ARGS__, NULL})

/* With `after` NULL, it must be refused. */
static void assert_edit(const char *before, tassel_physics_edit edit, const char *after) {
    before = figure_text(before);
    tassel_bytes file = edit_bytes(before, strlen(before), edit);
    if (after) {
        assert_string_equal(last_error.message, "");
        assert_string_equal((const char *)file.data, figure_text(after));
    } else {
        assert_null(file.data);
    }
    tassel_bytes_free(&file);
}

static void comments_order_and_layout_stay(void **state) {
    (void)state;
    assert_edit("// top\r\n{'groups': [\r\n\t{\r\n\t\t'Drag': '0.1', // loose\r\n\t\t'model': 'spring',\r\n\t\t'root': "
                "'Tail_1' // last\r\n\t},\r\n]}",
                SET("Tail_1", "drag=0.25", "center=Hips"),
                "// top\r\n{'groups': [\r\n\t{\r\n\t\t'Drag': 0.25, // loose\r\n\t\t'model': 'spring',\r\n\t\t'root': "
                "'Tail_1', // last\r\n\t\t'center': 'Hips'\r\n\t},\r\n]}");
    assert_edit("{'chains':[{'bones':['Tail_1','Tail_2'],},{'bones':['Cape','Cape_1'],'response':{'turn':2}}]}",
                SET("all", "response_turn=-1"),
                "{'chains':[{'bones':['Tail_1','Tail_2'],'response':{'turn': "
                "-1},},{'bones':['Cape','Cape_1'],'response':{'turn':-1}}]}");
    assert_edit("{'groups': [{\n  'model': 'spring',\n  'root': 'Tail_1', /* a, b */\n  'center': 'Hips'\n}]}",
                SET("0", "center=none"), "{'groups': [{\n  'model': 'spring',\n  'root': 'Tail_1' /* a, b */\n}]}");
}

static void the_encoding_stays(void **state) {
    (void)state;
    for (tassel_encoding encoding = TASSEL_UTF8; encoding <= TASSEL_UTF16_BE; encoding++) {
        tassel_buffer files[2] = {tassel_buffer_make(NULL), tassel_buffer_make(NULL)};
        for (int i = 0; i < 2; i++) {
            char text[100];
            tassel_format(text, sizeof text,
                          figure_text("/*\xF0\x9F\x90\x88*/{'chains': [{'bones': ['Tail_1', 'Tail_2'], 'sway': %d}]}"),
                          i);
            tassel_encoding_encode(&files[i], encoding, text, strlen(text));
        }
        tassel_bytes file = edit_bytes(files[0].data, files[0].size, SET("0", "sway=1"));
        assert_int_equal(file.size, files[1].size);
        assert_memory_equal(file.data, files[1].data, file.size);
        tassel_bytes_free(&file);
        tassel_buffer_free(&files[0]);
        tassel_buffer_free(&files[1]);
    }
}

static void curves_joints_and_models_are_understood(void **state) {
    (void)state;
    assert_edit("{'groups': [{'model': 'verlet', 'root': 'Cape', 'mass': {'curve': [[0, 1]]}, 'angle': 9}]}",
                SET("all", "mass=2", "angle.curve=[[0,1],[1,2]]"),
                "{'groups': [{'model': 'verlet', 'root': 'Cape', 'mass': {'curve': [[0, 1]], 'scale': 2}, 'angle': "
                "{'scale': 9, 'curve': [[0, 1], [1, 2]]}}]}");
    assert_edit("{'groups': [{'model': 'spring', 'joints': [{'bone': 'Cape', 'drag': 1}, 'Cape_1']}]}",
                SET("Cape", "drag=0"),
                "{'groups': [{'model': 'spring', 'joints': [{'bone': 'Cape', 'drag': 0}, 'Cape_1'], 'drag': 0}]}");
    assert_edit("{'groups': [{'model': 'spring', 'weight': 0.5, 'bones': ['Cape', 'Cape_1'], 'stiffness': 3}]}",
                SET("Cape", "model=verlet"),
                "{'groups': [{'model': 'verlet', 'weight': 0.5, 'aimRoot': true, 'root': 'Cape'}]}");
    assert_edit("{'groups': [{'model': 'spring', 'root': 'Cape', 'drag': -1}]}", SET("0", "drag=1"),
                "{'groups': [{'model': 'spring', 'root': 'Cape', 'drag': 1}]}");
}

static void a_bone_outside_every_group_starts_one(void **state) {
    (void)state;
    assert_edit("{\n    'groups': []\n}\n", SET("Cape", "mass=0.5", "model=verlet"),
                "{\n    'groups': [\n        {\n            'model': 'verlet',\n            'root': 'Cape',\n          "
                "  'aimRoot': true,\n            'mass': 0.5\n        }\n    ]\n}\n");
    assert_edit("{'geometry': 'tail'}", SET("Tail_1", "sway=4"),
                "{'geometry': 'tail', 'physics': {'chains': [{'bones': ['Tail_1', 'Tail_2', 'Tail_3'], 'sway': 4}]}}");
}

static void rekeying_goes_by_bone_name(void **state) {
    (void)state;
    tassel_physics_edit rekey = tassel_default_physics_edit();
    rekey.rekey = true;
    assert_edit("{'version': 1, 'models': {'shoes': {'Lace_springbone': {}}, 'old': {'Gone_springbone': {'drag': 0.1}, "
                "'Ear.L_springbone': {" FULL "}}}}",
                rekey,
                "{'version': 1, 'models': {'shoes': {'Lace_springbone': {}}, '@': {'Ear.L_springbone': {" FULL
                "}, 'Hair_springBone_1': "
                "{'stiffness': 2, 'gravityPower': 0, 'gravityDir': [0, -1, 0], 'drag': 0.5, 'isRoot': true}}}}");
    assert_contains(last_notes, "Gone_springbone: gone from the model, and removed; it had {\"drag\":0.1}");
    assert_contains(last_notes, "Hair_springBone_1: new chain");

#define BOTH "{'Ear.L_springbone': {" FULL "}, 'Hair_springBone_1': {" FULL "}}"
    assert_edit("{'version': 1, 'models': {'male': " BOTH ", 'female': " BOTH "}}", rekey, NULL);
    assert_contains(last_error.message, "male, female; pick one with --from");
    rekey.rekey_from = "fem";
    assert_edit("{'version': 1, 'models': {'male': " BOTH ", 'female': " BOTH "}}", rekey,
                "{'version': 1, 'models': {'male': " BOTH ", '@': " BOTH "}}");
}

static void what_would_not_work_is_refused(void **state) {
    (void)state;
    static const char dcl[] = "{'version': 1, 'models': {}}",
                      rig[] = "{'groups': [{'model': 'verlet', 'root': 'Cape'}]}",
                      cloth[] =
                          "{'version': 2, 'groups': [{'model': 'cloth', 'name': 'hair', 'roots': ['Cape', 'Tail_1']}]}";
    static const char *const cases[][4] = {{dcl, "all", "stiffness=5", "give a number from 0 to 4"},
                                           {dcl, "all", "hitRadius=1", "a rig file does"},
                                           {dcl, "all", "center=Hair_springBone_2", "cannot be a spring bone"},
                                           {dcl, "Hair_springBone_2", "drag=1", "did you mean \"Hair_springBone_1\"?"},
                                           {rig, "Cape", "damping=2", "damping=2: damping is 2"},
                                           {rig, "Cape_1", "mass=1", "is part of the group \"Cape\""},
                                           {rig, "Tial_1", "drag=1", "did you mean \"Tail_1\"?"},
                                           {rig, "0", "elasticty=1", "did you mean \"elasticity\"?"},
                                           {rig, "0", "drag=1", "here \"damping\" does that job"},
                                           {cloth, "hair", "stiffness=1", "here \"firmness\" does that job"},
                                           {cloth, "hair", "hitRadius=1", "here \"thickness\" does that job"},
                                           {cloth, "Hair", "air=1", "did you mean \"hair\"?"},
                                           {cloth, "hairs", "air=1", "did you mean \"hair\"?"},
                                           {rig, "Cape_3", "mass=1", "did you mean \"Cape\"?"},
                                           {rig, "hat", "mass=1", "give all, or one of 0 (Cape)"},
                                           {rig, "0", "solver=whip", "write model=NAME"},
                                           {rig, "0", "mass", "not NAME=VALUE"},
                                           {rig, "Hips", "model=verlet", "would not load"},
                                           {"{'groups': 3}", "all", "drag=1", "groups must be a list"}};
    for (int i = 0; i < TASSEL_COUNT(cases); i++) {
        assert_edit(cases[i][0], SET(cases[i][1], cases[i][2]), NULL);
        assert_contains(last_error.message, cases[i][3]);
    }
}

#define CLOTH(shared, cape, tail)                                                                                      \
    "{'sharedSettings': {'cloth': {" shared "}}, 'groups': [{'model': 'verlet', 'root': 'Cape', 'sharedSettings': "    \
    "'cloth'" cape "}, {'model': 'verlet', 'root': 'Tail_1', 'sharedSettings': 'cloth'" tail "}, "                     \
    "{'model': 'verlet', 'root': 'Hair_springBone_1'}]}"

static void shared_settings_go_by_their_name(void **state) {
    (void)state;
    const char *before = CLOTH("'mass': 1", "", ", 'mass': 2");
    assert_edit(before, SET("cloth", "mass=3"), CLOTH("'mass': 3", "", ", 'mass': 3"));
    assert_edit(before, SET("Cape", "mass=3"), CLOTH("'mass': 1", ", 'mass': 3", ", 'mass': 2"));
    assert_edit(before, SET("cloth", "weight=0"), CLOTH("'mass': 1", ", 'weight': 0", ", 'mass': 2, 'weight': 0"));

    tassel_model *model = figure(NULL);
    before = figure_text(before);
    tassel_physics *physics = tassel_physics_load(model, before, strlen(before), NULL, NULL);
    assert_int_equal(tassel_physics_override(physics, "cloth.mass=3", NULL), TASSEL_OK);
    for (int32_t i = 0; i < 3; i++)
        assert_near(tassel_physics_group(physics, i)->verlet.mass.scale, i < 2 ? 3 : 0.01f, 0);
    tassel_physics_destroy(physics);
    tassel_model_destroy(model);
}

static void an_existing_file_keeps_its_format(void **state) {
    (void)state;
    tassel_physics_edit edit = SET("Cape", "drag=1");
    edit.new_format = "dcl";
    assert_edit("{'groups': []}", edit, NULL);
    assert_contains(last_error.message, "its format is rig, not dcl");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(shared_settings_go_by_their_name),
                                       cmocka_unit_test(an_existing_file_keeps_its_format),
                                       cmocka_unit_test(comments_order_and_layout_stay),
                                       cmocka_unit_test(the_encoding_stays),
                                       cmocka_unit_test(curves_joints_and_models_are_understood),
                                       cmocka_unit_test(a_bone_outside_every_group_starts_one),
                                       cmocka_unit_test(rekeying_goes_by_bone_name),
                                       cmocka_unit_test(what_would_not_work_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
