/* `set`, from the bytes of a file to those of its new version. */
#include "edit/editor.h"
#include "physics_formats.h"
#include "text/text.h"
#include "townstead/physics_block.h"

#include <string.h>

tassel_physics_edit tassel_default_physics_edit(void) {
    return (tassel_physics_edit){.size = sizeof(tassel_physics_edit), .group = "all"};
}

static tassel_status list_assignments(tassel_physics_editor *editor) {
    const tassel_physics_edit *edit = editor->edit;
    for (int32_t i = 0; i < edit->assignment_count; i++) {
        const char *text = edit->assignments[i], *equals = text ? strchr(text, '=') : NULL;
        if (!equals || equals == text)
            return tassel_fail(editor->error, TASSEL_ERROR_INVALID,
                               "\"%.200s\" is not NAME=VALUE; write it as in stiffness=0.5, with no spaces", text);
        const char *name = tassel_arena_substring(editor->arena, text, (size_t)(equals - text));
        if (name && TASSEL_PUSH(editor->arena, editor->assignments, editor->assignment_count))
            editor->assignments[editor->assignment_count - 1] = (tassel_assignment){name, equals + 1, ~0u};
    }
    return editor->arena->failed ? tassel_out_of_memory(editor->error) : TASSEL_OK;
}

/* `own` is the model's physics, or NULL. */
static tassel_status choose_format(tassel_physics_editor *editor, const char *file_name, const tassel_physics *own) {
    const char *wanted = editor->edit->new_format;
    if (!wanted && (tassel_ends_with_nocase(file_name, ".tassel.json") || tassel_editor_assigned(editor, "model")))
        wanted = "rig";
    if (!wanted && own && strcmp(own->source, "names") == 0 && editor->model->json)
        wanted = "dcl";
    if (!wanted)
        wanted = tassel_model_is_from_blockbench(editor->model) ? "townstead" : "rig";
    for (editor->format = TASSEL_PHYSICS_RIG; editor->format <= TASSEL_PHYSICS_TOWNSTEAD; editor->format++)
        if (editor->format != TASSEL_PHYSICS_VRM && strcmp(wanted, tassel_physics_format_name(editor->format)) == 0)
            return TASSEL_OK;
    return tassel_fail(editor->error, TASSEL_ERROR_INVALID,
                       "a new physics file can be rig, dcl or townstead, not \"%.100s\"", wanted);
}

static tassel_status start_file(tassel_physics_editor *editor, const char *file_name) {
    static const char *const kinds[] = {[TASSEL_PHYSICS_RIG] = "a rig file",
                                        [TASSEL_PHYSICS_DCL] = "Decentraland's metadata",
                                        [TASSEL_PHYSICS_TOWNSTEAD] = "a Townstead block"};
    static const char *const blanks[] = {[TASSEL_PHYSICS_RIG] = "{\n  \"version\": 1,\n  \"groups\": []\n}\n",
                                         [TASSEL_PHYSICS_DCL] = "{\n  \"version\": 1,\n  \"models\": {}\n}\n",
                                         [TASSEL_PHYSICS_TOWNSTEAD] =
                                             "{\n  \"physics\": {\n    \"chains\": []\n  }\n}\n"};
    tassel_physics *own = tassel_physics_from_model(editor->model, editor->error);
    if (!own && editor->error->status != TASSEL_ERROR_NOT_FOUND)
        return editor->error->status;
    tassel_bytes copy = {0};
    tassel_status status = choose_format(editor, file_name, own);
    if (status == TASSEL_OK && own &&
        (editor->format == TASSEL_PHYSICS_RIG ||
         (editor->format == TASSEL_PHYSICS_TOWNSTEAD && editor->model->physics)))
        status = tassel_physics_convert(own, editor->format, &copy, NULL, editor->error);
    if (status == TASSEL_OK) {
        const char *text = copy.data ? (const char *)copy.data : blanks[editor->format];
        tassel_note(editor->notes, "started %s as %s%s", file_name, kinds[editor->format],
                    copy.data ? ", from the model's own physics" : "");
        status = tassel_json_parse(editor->arena, text, strlen(text), file_name, TASSEL_JSON_LENIENT,
                                   &editor->json.document, editor->error);
    }
    tassel_bytes_free(&copy);
    tassel_physics_destroy(own);
    return status;
}

/* A definition's model was built from the old text, segments and all, so its new chains can be read but not placed. */
static tassel_physics *read_chains_alone(tassel_physics_editor *editor) {
    tassel_physics *physics = tassel_physics_create(editor->model, "townstead", NULL, editor->error);
    tassel_named_chain *chains;
    int32_t count;
    if (physics &&
        tassel_townstead_read_chains(physics, &editor->json.document, &chains, &count, editor->error) == TASSEL_OK)
        return physics;
    tassel_physics_destroy(physics);
    return NULL;
}

static tassel_status check_result(tassel_physics_editor *editor) {
    bool by_name = editor->format == TASSEL_PHYSICS_TOWNSTEAD && editor->model->has_anchors;
    tassel_physics *physics = by_name ? read_chains_alone(editor) : tassel_editor_load(editor);
    tassel_rig *rig = physics && !by_name ? tassel_physics_create_rig(physics, editor->error) : NULL;
    tassel_status status = physics && (rig || by_name) ? TASSEL_OK : editor->error->status;
    if (status != TASSEL_OK && status != TASSEL_ERROR_MEMORY)
        tassel_error_prefix(editor->error, "nothing was changed, because the result would not load: ");
    for (int32_t i = 0; physics && i < physics->warnings.count; i++)
        tassel_note(editor->notes, "warning: %s", physics->warnings.items[i]);
    for (int32_t i = 0; physics && i < physics->problem_count; i++)
        if (strcmp(physics->problems[i].rule, "metadata-schema") == 0)
            tassel_note(editor->notes, "warning: %s; %s", physics->problems[i].message, physics->problems[i].fix);
    tassel_rig_destroy(rig);
    tassel_physics_destroy(physics);
    return status;
}

static bool is_blank(const uint8_t *bytes, size_t size) {
    while (size && bytes[size - 1] && strchr(" \t\r\n{}", bytes[size - 1]))
        size--;
    return !size;
}

static tassel_status open_file(tassel_physics_editor *editor, const void *bytes, size_t size, const char *file_name) {
    tassel_status status = list_assignments(editor);
    bool is_empty = is_blank(bytes, size);
    editor->is_new |= is_empty;
    if (status == TASSEL_OK)
        status = is_empty ? start_file(editor, file_name)
                          : tassel_physics_parse(editor->arena, bytes, size, file_name, &editor->json.document,
                                                 &editor->format, editor->error);
    const char *wanted = editor->edit->new_format, *found = tassel_physics_format_name(editor->format);
    if (status == TASSEL_OK && wanted && strcmp(wanted, found) != 0)
        return tassel_fail(editor->error, TASSEL_ERROR_INVALID,
                           "%s exists, and its format is %s, not %.100s; `tassel convert` writes it in another",
                           file_name, found, wanted);
    return status;
}

tassel_status tassel_editor_run(const tassel_edit_job *job, tassel_bytes *file, tassel_bytes *notes,
                                tassel_error *error) {
    if (notes)
        *notes = (tassel_bytes){0};
    if (file)
        *file = (tassel_bytes){0};
    if (!job->model || !file || (!job->bytes && job->size) || !job->change)
        return tassel_fail(error, TASSEL_ERROR_INVALID,
                           "editing needs a model, a place for the file, and an edit that starts from %s",
                           job->defaults);
    tassel_physics_edit edit = job->edit;
    edit.group = edit.group ? edit.group : "all";
    tassel_error own_error = {0};
    tassel_arena arena = tassel_arena_make(&job->model->allocator);
    tassel_buffer text = tassel_buffer_make(&arena.allocator), lines = tassel_buffer_make(&arena.allocator);
    tassel_physics_editor editor = {.json.arena = &arena,
                                    .arena = &arena,
                                    .model = job->model,
                                    .edit = &edit,
                                    .is_new = job->is_new,
                                    .names = {.model = job->model, .arena = &arena},
                                    .notes = &lines,
                                    .error = &own_error};
    tassel_status status = open_file(&editor, job->bytes, job->size, job->file_name ? job->file_name : "physics");
    if (status == TASSEL_OK)
        status = job->change(&editor, job->context);
    if (status == TASSEL_OK)
        status = check_result(&editor);
    if (arena.failed)
        status = tassel_out_of_memory(&own_error);
    if (status == TASSEL_OK)
        tassel_encoding_encode(&text, editor.json.document.encoding, editor.json.document.text,
                               editor.json.document.size);
    else if (error)
        *error = own_error;
    tassel_arena_free(&arena);
    return tassel_physics_deliver(status, &text, &lines, file, notes, error);
}

static tassel_status assign_all(tassel_physics_editor *editor, const void *context) {
    (void)context;
    tassel_status status = tassel_editor_prepare(editor);
    if (status == TASSEL_OK && editor->edit->preset)
        status = tassel_editor_apply_preset(editor, editor->edit->preset);
    for (int32_t i = 0; status == TASSEL_OK && i < editor->assignment_count; i++)
        status = tassel_editor_assign(editor, &editor->assignments[i]);
    return status;
}

tassel_status tassel_physics_edit_file(tassel_model *model, const void *bytes, size_t size, const char *file_name,
                                       const tassel_physics_edit *edit, tassel_bytes *file, tassel_bytes *notes,
                                       tassel_error *error) {
    tassel_edit_job job = {model, bytes, size, file_name, .defaults = "tassel_default_physics_edit"};
    if (edit && edit->size >= sizeof *edit && (edit->assignment_count <= 0 || edit->assignments)) {
        job.edit = *edit;
        job.change = assign_all;
    }
    return tassel_editor_run(&job, file, notes, error);
}
