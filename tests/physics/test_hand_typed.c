/* Files as people type them: the clean file's result, or a message that says where and what. */
#define _POSIX_C_SOURCE 200809L
#include "figure.h"
#include "text/encoding.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SPRING(members) "{'groups': [{'model': 'spring', 'root': 'Tail_1', " members "}]}"
#define VERLET(members) "{'groups': [{'model': 'verlet', 'root': 'Cape', " members "}]}"
#define CHAIN(members) "{'physics': {'chains': [{" members "}]}}"
#define EAR_ENTRY "'Ear.L_springbone': {'stiffness': 1, 'drag': 0.25}"
#define ENTRIES EAR_ENTRY ", 'Hair_springBone_1': {}"

static void assert_same_physics(const char *clean, const char *typed) {
    assert_string_equal(figure_messages(typed), "");
    for (tassel_encoding encoding = TASSEL_UTF8; encoding <= TASSEL_UTF16_BE; encoding++) {
        tassel_buffer file = tassel_buffer_make(NULL);
        const char *text = figure_text(typed), *plain = figure_text(clean);
        tassel_encoding_encode(&file, encoding, text, strlen(text));
        assert_string_equal(figure_as_rig(file.data, file.size), figure_as_rig(plain, strlen(plain)));
        tassel_buffer_free(&file);
    }
}

static void habits_give_the_clean_files_result(void **state) {
    (void)state;
    assert_same_physics(SPRING("'drag': 0.25, 'gravityDir': [0.5, -1, 0]"),
                        "// hair\r\n{'Version': '1', 'GROUPS': [\r\n\t{'Model': 'Spring', 'root': 'Tail_1', /* loose "
                        "*/ 'Drag': '0.25', 'gravitydir': [.5, '-1', 0,],},\r\n],}");
    assert_same_physics(
        CHAIN("'bones': ['Tail_1', 'Tail_2'], 'damping': 0.5, 'response': {'turn': -1}"),
        "{'Chains': [{'BONES': ['Tail_1', 'Tail_2',], 'damping': ' 0.5', 'Response': {'Turn': '-1'}}]} // end");
    static const char *const wrapped[] = {
        "{'springBones': {'version': 1, 'models': {'@': {" ENTRIES "}}}}",
        "{'data': {'category': 'hair', 'SpringBones': {'version': '1', 'Models': {'@': {" ENTRIES ",}}}}}",
        "[{'id': 'x', 'metadata': {'data': {'springBones': {'version': 1, 'models': {'other': {}, '@': {" ENTRIES
        "}}}}}}]"};
    for (int i = 0; i < TASSEL_COUNT(wrapped); i++)
        assert_same_physics("{'version': 1, 'models': {'@': {" ENTRIES "}}}", wrapped[i]);
}

/* Where none is installed, glibc can compile one into the current folder. */
static bool enter_german_locale(void) {
    if (setlocale(LC_ALL, "de_DE.UTF-8"))
        return true;
#ifdef __GLIBC__
    if (system("localedef -i de_DE -f ISO-8859-1 ./german-locale") == 0 && setenv("LOCPATH", ".", 1) == 0)
        return setlocale(LC_NUMERIC, "german-locale") != NULL;
#endif
    return false;
}

static void a_german_locale_changes_nothing(void **state) {
    if (!enter_german_locale()) {
        print_message("there is no German locale here; on Debian, install `locales`\n");
        skip();
    }
    char half[8];
    (void)snprintf(half, sizeof half, "%.1f", 0.5);
    assert_string_equal(half, "0,5");
    habits_give_the_clean_files_result(state);
    const char *text = figure_text(SPRING("'drag': 0.25"));
    assert_contains(figure_as_rig(text, strlen(text)), "\"drag\": 0.25,");
    assert_contains(figure_messages(SPRING("'drag': 1.5")), "drag is 1.5,");
    (void)setlocale(LC_ALL, "C");
}

static void mistakes_are_errors_with_place_cause_and_fix(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {SPRING("\n'drag': 0,5"), "f.json:2:10: this looks like a decimal comma"},
        {SPRING("'drag': '0,5'"), "decimal comma"},
        {SPRING("'gravityDir': [0, -0,5, 0]"), "must have 3 numbers, not 4"},
        {SPRING("'drag': 1, 'Drag': 0"), "duplicate key"},
        {SPRING("'drag': null"), "drag is null"},
        {SPRING("'drag': true"), "drag must be a number, not true"},
        {SPRING("'drag': -0.5"), "group 0: drag is -0.5, which is out of range; give a number from 0 to 1"},
        {SPRING("'center': 'head'"), "no bone \"head\"; did you mean \"Head\"?"},
        {SPRING("'center': '\\u001b[2J'"), "no bone \"\\x1b[2J\""},
        {SPRING("'limit': {'type': 'cones'}"), "did you mean \"cone\"?"},
        {SPRING("'bones': ['Tail_1']"), "just one of root, bones and joints"},
        {SPRING("'colliders': [0]"), "no such collider"},
        {SPRING("'drag': 0}, {'model': 'verlet', 'root': 'Tail_1'"), "simulated only once"},
        {VERLET("'substeps': 17"), "substeps is 17, which is out of range; give a number from 1 to 16"},
        {VERLET("'damping': {'scale': 1, 'curve': [[0, 2]]}"), "damping at key 0"},
        {VERLET("'mass': {'curve': [[1, 1], [0, 1]]}"), "rising order"},
        {"{'groups': [{'root': 'Cape'}]}", "needs a \"model\""},
        {"{'colliders': [{'shape': 'sphere'}], 'groups': []}", "needs \"radius\""},
        {"{'version': 3, 'groups': 0}", "version 3 of the rig file"},
        {"{'version': 1, 'grups': []}", "did you mean \"groups\"?"},
        {"{'asset': {}}", "not a physics file"},
        {"{'version': 2, 'models': {}}", "version 2 of Decentraland's"},
        {"{'version': 1, 'models': {'@': {'ear.l_springbone': {}}}}", "did you mean \"Ear.L_springbone\"?"},
        {"{'version': 1, 'models': {'old': {" EAR_ENTRY "}, 'older': {}}}", "but the metadata is for old, older"},
        {"{'version': 1, 'models': {'old': {'Gone_springbone': {}}}}", "--rekey"},
        {CHAIN("'bones': ['Tail_1', 'Tail_9']"), "chain 0: figure.gltf has no bone \"Tail_9\""},
        {CHAIN("'bones': ['Tail_1', 'Tail_3']"), "chain 0: the parent of bone \"Tail_3\" is \"Tail_2\""},
        {CHAIN("'bones': ['Tail_1'], 'segments': 9"), "chain 0: bone \"Tail_1\" cannot be cut into 9"},
        {CHAIN("'bones': ['Tail_1', 'Tail_2'], 'segments': 2"), "chain 0: segments cuts a single bone"},
        {CHAIN("'bones': ['Tail_1'], 'frequency': 2, 'hinge': true"),
         "chain 0: \"frequency\", \"hinge\": unsupported"}};
    for (int i = 0; i < TASSEL_COUNT(cases); i++) {
        const char *message = figure_messages(cases[i][0]);
        assert_contains(message, cases[i][1]);
        assert_memory_equal(message, "error: f.json", 13);
    }
}

static void what_can_still_run_is_a_warning(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {SPRING("'stifness': 1"), "unknown key \"stifness\" is ignored; did you mean \"stiffness\"?"},
        {VERLET("'hitRadius': 0.1"), "\"hitRadius\" is ignored; here \"collision\" does that job"},
        {SPRING("'stiffness': 9"), "stiffness is 9, which is out of range; give a number from 0 to 4"},
        {"{'colliders': [{'shape': 'plane', 'layers': ['body']}], 'groups': [{'model': 'spring', 'root': 'Cape', "
         "'collisionLayers': ['Body']}]}",
         "did you mean \"body\"?"},
        {"{'colliders': [{'shape': 'plane', 'layers': ['body']}], 'groups': [{'model': 'spring', 'root': 'Cape', "
         "'collisionLayers': ['\\uff42\\uff4f\\uff44\\uff59\\u200b']}]}",
         "did you mean \"body\"?"},
        {"{'colliders': [{'shape': 'plane'}], 'groups': [{'model': 'spring', 'root': 'Cape'}]}",
         "no group hits this collider"},
        {"{'version': 1, 'models': {'old': {" ENTRIES "}}}", "but the metadata is for old"},
        {"{'version': 1, 'models': {'@': {" EAR_ENTRY "}}}", "\"Hair_springBone_1\": this chain has no entry"},
        {"{'version': 1, 'models': {'@': {" ENTRIES ", 'Hair_springBone_2': {'drag': 0.01}}}}",
         "does not start its chain"},
        {"{'colliders': [{'shape': 'plane', 'layers': ['body']}, {'shape': 'plane', 'layers': ['body ']}], "
         "'groups': [{'model': 'spring', 'root': 'Cape', 'collisionLayers': ['body']}]}",
         "no group hits layer \"body \""},
        {"{'data': {'category': 'hair'}}", "has no springBones"}};
    for (int i = 0; i < TASSEL_COUNT(cases); i++) {
        const char *message = figure_messages(cases[i][0]);
        assert_contains(message, cases[i][1]);
        assert_memory_equal(message, "f.json:1:", 9);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(habits_give_the_clean_files_result),
                                       cmocka_unit_test(a_german_locale_changes_nothing),
                                       cmocka_unit_test(mistakes_are_errors_with_place_cause_and_fix),
                                       cmocka_unit_test(what_can_still_run_is_a_warning)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
