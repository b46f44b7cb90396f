/* Reports, and putting findings into them. */
#include "checker.h"

enum { NAMES_IN_A_MESSAGE = 6 };

tassel_report *tassel_report_create(const tassel_allocator *allocator, const char *file_name) {
    tassel_arena arena = tassel_arena_make(allocator);
    tassel_report *report = TASSEL_NEW(&arena, tassel_report, 1);
    if (!report)
        return NULL;
    report->arena = arena;
    report->file_name = tassel_arena_string(&report->arena, file_name ? file_name : "model");
    return report;
}

void tassel_report_destroy(tassel_report *report) {
    if (report)
        tassel_arena_free(&report->arena);
}

void tassel_report_add(tassel_report *report, const tassel_finding *finding) {
    tassel_arena *arena = &report->arena;
    const char **names = TASSEL_NEW(arena, const char *, finding->bone_count);
    tassel_finding *copy = TASSEL_PUSH(arena, report->findings, report->finding_count);
    if (!names || !copy)
        return;
    for (int32_t i = 0; i < finding->bone_count; i++)
        names[i] = tassel_arena_string(arena, finding->bones[i]);
    *copy = *finding;
    copy->rule = tassel_arena_string(arena, finding->rule);
    copy->bones = names;
    copy->bone_indices = tassel_arena_copy(arena, finding->bone_indices, (size_t)finding->bone_count, sizeof(int32_t));
    copy->message = tassel_arena_string(arena, finding->message);
    copy->fix = tassel_arena_string(arena, finding->fix);
    report->error_count += finding->severity == TASSEL_SEVERITY_ERROR;
}

bool tassel_report_finish(tassel_report *report) {
    tassel_finding *sorted = TASSEL_NEW(&report->arena, tassel_finding, report->finding_count);
    if (!sorted || report->arena.failed)
        return false;
    int32_t next_error = 0;
    int32_t next_warning = report->error_count;
    for (int32_t i = 0; i < report->finding_count; i++)
        sorted[report->findings[i].severity == TASSEL_SEVERITY_ERROR ? next_error++ : next_warning++] =
            report->findings[i];
    report->findings = sorted;
    return true;
}

tassel_report *tassel_report_from_error(const char *file_name, const tassel_error *cause,
                                        const tassel_allocator *allocator) {
    tassel_report *report = tassel_report_create(allocator, file_name);
    if (!report)
        return NULL;
    tassel_report_add(report, &(tassel_finding){.severity = TASSEL_SEVERITY_ERROR,
                                                .rule = "unreadable-file",
                                                .message = cause ? cause->message : "it cannot be read",
                                                .fix = "correct that file, then check again: no other rule has run"});
    if (tassel_report_finish(report))
        return report;
    tassel_report_destroy(report);
    return NULL;
}

tassel_profile tassel_report_profile(const tassel_report *report) {
    return report->profile;
}

int32_t tassel_report_finding_count(const tassel_report *report) {
    return report->finding_count;
}

int32_t tassel_report_error_count(const tassel_report *report) {
    return report->error_count;
}

const tassel_finding *tassel_report_finding(const tassel_report *report, int32_t index) {
    return index >= 0 && index < report->finding_count ? &report->findings[index] : NULL;
}

void tassel_check_collect(checker *check, check_bones *bones, int32_t bone) {
    int32_t *slot = TASSEL_PUSH(check->scratch, bones->items, bones->count);
    if (slot)
        *slot = bone;
}

const char *tassel_check_text(checker *check, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = tassel_arena_vprintf(check->scratch, format, arguments);
    va_end(arguments);
    return text ? text : "";
}

const char *tassel_check_names(checker *check, check_bones bones) {
    const char *text = "";
    int32_t shown = bones.count > NAMES_IN_A_MESSAGE ? NAMES_IN_A_MESSAGE - 1 : bones.count;
    for (int32_t i = 0; i < shown; i++) {
        const char *joint = i == bones.count - 1 ? " and " : ", ";
        text =
            tassel_check_text(check, "%s%s\"%.200s\"", text, i ? joint : "", check->model->nodes[bones.items[i]].name);
    }
    return shown < bones.count ? tassel_check_text(check, "%s and %d more", text, bones.count - shown) : text;
}

void tassel_check_found(checker *check, check_bones bones, const char *message, const char *fix) {
    const char **names = TASSEL_NEW(check->scratch, const char *, bones.count);
    if (!names)
        return;
    for (int32_t i = 0; i < bones.count; i++)
        names[i] = check->model->nodes[bones.items[i]].name;
    tassel_report_add(check->report, &(tassel_finding){check->severity, check->rule->id, names, bones.items,
                                                       bones.count, message, fix});
}
