#include "edit/setting.h"
#include "text/number.h"
#include "text/suggest.h"
#include "text/text.h"
#include "json/writer.h"

#include <math.h>
#include <string.h>

/* Takes `word` off the front of `*name`, along with any dots and underscores. */
static bool take_word(const char **name, const char *word) {
    const char *at = *name;
    for (;; at++, word++) {
        at += strspn(at, "._");
        word += strspn(word, "_");
        if (!*word)
            break;
        if (tassel_lower(*at) != tassel_lower(*word))
            return false;
    }
    *name = at;
    return true;
}

static bool offer(const char *name, tassel_setting candidate, tassel_setting *setting) {
    if (!take_word(&name, candidate.key) || !take_word(&name, candidate.member ? candidate.member : "") || *name)
        return false;
    *setting = candidate;
    return true;
}

static tassel_key_kind kind_of(const tassel_property *property) {
    tassel_param_type type = property->info.type;
    if (property->choices || type == TASSEL_PARAM_TEXT || type == TASSEL_PARAM_BONE)
        return TASSEL_KEY_TEXT;
    if (tassel_is_list(property) || type == TASSEL_PARAM_LAYERS)
        return TASSEL_KEY_TEXTS;
    if (type == TASSEL_PARAM_FLOAT || type == TASSEL_PARAM_INT)
        return TASSEL_KEY_NUMBER;
    if (tassel_number_count(property))
        return type == TASSEL_PARAM_CURVE ? TASSEL_KEY_CURVE : TASSEL_KEY_NUMBERS;
    return type == TASSEL_PARAM_FLAG ? TASSEL_KEY_BOOL : TASSEL_KEY_JSON;
}

static bool offer_property(const char *name, const tassel_property *property, tassel_setting *setting) {
    tassel_key key = tassel_key_of(property);
    bool is_param = property->traits & TASSEL_TRAIT_PARAMETER;
    tassel_setting whole = {key.name,
                            key.member,
                            kind_of(property),
                            is_param ? &property->info : NULL,
                            property->traits & TASSEL_TRAIT_STRUCTURAL,
                            1};
    if (offer(name, whole, setting))
        return true;
    if (property->info.type == TASSEL_PARAM_CURVE)
        return offer(name, (tassel_setting){key.name, "scale", TASSEL_KEY_NUMBER, NULL, false, 1}, setting) ||
               offer(name, (tassel_setting){key.name, "curve", TASSEL_KEY_JSON, NULL, false, 1}, setting);
    /* A limit may be given whole, and files call a spherical one's angle its pitch. */
    return key.member && !is_param &&
           (offer(name, (tassel_setting){key.name, NULL, TASSEL_KEY_JSON, NULL, false, 1}, setting) ||
            offer(name, (tassel_setting){key.name, "pitch", TASSEL_KEY_NUMBER, NULL, false, 1}, setting));
}

tassel_setting tassel_setting_of(const tassel_property *property) {
    return (tassel_setting){.key = property->info.name, .kind = kind_of(property), .since = property->since};
}

bool tassel_setting_find(tassel_solver solver, const char *name, tassel_setting *setting) {
    const tassel_property *property;
    for (int32_t i = 0; (property = tassel_property_at(TASSEL_PART_GROUP, (int32_t)solver, i)); i++)
        if (offer_property(name, property, setting)) {
            setting->since = property->since;
            return true;
        }
    return offer(name, (tassel_setting){"model", NULL, TASSEL_KEY_TEXT, NULL, true, 1}, setting);
}

tassel_status tassel_setting_unknown(unsigned solvers, const char *name, tassel_error *error) {
    if (tassel_equal_nocase(name, "solver"))
        return tassel_fail(error, TASSEL_ERROR_NOT_FOUND,
                           "files call a group's solver its \"model\"; write model=NAME");
    char models[40], params[600];
    tassel_buffer model_list = tassel_buffer_over(models, sizeof models),
                  param_list = tassel_buffer_over(params, sizeof params);
    tassel_suggestion nearest = tassel_suggest(name);
    const char *counterpart = NULL;
    for (int32_t i = 0; tassel_solver_name((tassel_solver)i); i++) {
        if (!(solvers & (1u << i)))
            continue;
        tassel_solver solver = (tassel_solver)i;
        tassel_buffer_printf(&model_list, "%s%s", model_list.size ? " or " : "", tassel_solver_name(solver));
        const tassel_property *property;
        for (int32_t k = 0; (property = tassel_property_at(TASSEL_PART_GROUP, i, k)); k++) {
            bool is_param = property->traits & TASSEL_TRAIT_PARAMETER;
            tassel_suggest_offer(&nearest, is_param ? property->info.name : tassel_key_of(property).name);
            if (is_param)
                tassel_buffer_printf(&param_list, "%s%s", param_list.size ? ", " : "; try ", property->info.name);
        }
        tassel_suggest_offer(&nearest, "model");
        const char *keys[TASSEL_MAX_KEYS];
        int32_t key_count = tassel_list_keys(TASSEL_PART_GROUP, i, TASSEL_TRAIT_PARAMETER, INT32_MAX, keys, 0);
        counterpart = counterpart ? counterpart : tassel_find_counterpart(name, keys, key_count);
    }
    const char *advice = nearest.best ? tassel_suggest_text(&nearest) : params;
    return tassel_fail(error, TASSEL_ERROR_NOT_FOUND, "a %s group has no parameter \"%.100s\"%s", models, name,
                       counterpart ? tassel_counterpart_text(&nearest, counterpart) : advice);
}

static bool write_number(tassel_json_writer *writer, const char *text, size_t length) {
    double number;
    if (!length || tassel_number_scan(text, length, &number) != length || !isfinite(number))
        return false;
    tassel_json_write_double(writer, NULL, number);
    return true;
}

static bool write_list(tassel_json_writer *writer, tassel_arena *arena, const char *value, bool of_numbers) {
    tassel_json_begin_array(writer, NULL);
    tassel_json_one_line(writer);
    for (const char *next = value; next;) {
        const char *item = next + strspn(next, " ");
        size_t length = strcspn(item, ",");
        next = item[length] ? item + length + 1 : NULL;
        while (length && item[length - 1] == ' ')
            length--;
        if (!of_numbers)
            tassel_json_write_string(writer, NULL, tassel_arena_substring(arena, item, length));
        else if (!write_number(writer, item, length))
            return false;
    }
    tassel_json_end_array(writer);
    return true;
}

/* NULL, or what it should have been. */
static const char *write_plain(tassel_json_writer *writer, tassel_arena *arena, tassel_key_kind kind,
                               const char *value) {
    bool is_true = tassel_equal_nocase(value, "true");
    if (kind == TASSEL_KEY_NUMBER || kind == TASSEL_KEY_CURVE) {
        if (!write_number(writer, value, strlen(value)))
            return strchr(value, ',') ? "a number with a decimal point, such as 0.5, and no comma" : "a number";
    } else if (kind == TASSEL_KEY_NUMBERS) {
        if (!write_list(writer, arena, value, true))
            return "numbers with commas between, such as 0,-1,0";
    } else if (kind == TASSEL_KEY_BOOL) {
        if (!is_true && !tassel_equal_nocase(value, "false"))
            return "true or false";
        tassel_json_write_bool(writer, NULL, is_true);
    } else if (!*value || tassel_equal_nocase(value, "none") || tassel_equal_nocase(value, "null")) {
        tassel_json_write_null(writer, NULL);
    } else if (kind == TASSEL_KEY_TEXTS) {
        write_list(writer, arena, value, false);
    } else if (kind == TASSEL_KEY_TEXT) {
        tassel_json_write_string(writer, NULL, value);
    } else {
        return "JSON, or none";
    }
    return NULL;
}

const char *tassel_setting_json(tassel_arena *arena, const tassel_setting *setting, const char *name, const char *value,
                                tassel_error *error) {
    tassel_buffer text = tassel_buffer_make(&arena->allocator);
    tassel_json_writer writer = tassel_json_writer_make(&text, 1);
    tassel_status status = TASSEL_OK;
    if (*value == '"' || (setting->kind != TASSEL_KEY_TEXT && (*value == '[' || *value == '{'))) {
        tassel_json_document document;
        status = tassel_json_parse(arena, value, strlen(value), name, TASSEL_JSON_LENIENT, &document, error);
        tassel_json_all_on_one_line(&writer);
        tassel_json_write_value(&writer, NULL, document.root);
    } else {
        bool is_choice = setting->member && setting->kind == TASSEL_KEY_TEXT;
        if (is_choice)
            tassel_json_write_string(&writer, NULL, value);
        const char *wanted = is_choice ? NULL : write_plain(&writer, arena, setting->kind, value);
        if (wanted)
            status = tassel_fail(error, TASSEL_ERROR_INVALID, "%s must be %s, not \"%.100s\"", name, wanted, value);
    }
    const char *json = tassel_arena_string(arena, tassel_buffer_text(&text));
    if (text.failed || arena->failed)
        status = tassel_out_of_memory(error);
    tassel_buffer_free(&text);
    return status == TASSEL_OK ? json : NULL;
}

tassel_status tassel_setting_parse(tassel_arena *arena, const tassel_setting *setting, const char *json,
                                   const char *label, tassel_json_document *document, tassel_error *error) {
    const char *text = setting->member
                           ? tassel_arena_printf(arena, "{\"%s\":{\"%s\":%s}}", setting->key, setting->member, json)
                           : tassel_arena_printf(arena, "{\"%s\":%s}", setting->key, json);
    if (!text)
        return tassel_out_of_memory(error);
    tassel_status status = tassel_json_parse(arena, text, strlen(text), label, TASSEL_JSON_LENIENT, document, error);
    document->line_count = 0;
    return status;
}

static bool answers_to(const tassel_group_handle *handle, const char *text) {
    for (int32_t i = 0; i < TASSEL_COUNT(handle->names); i++)
        if (handle->names[i] && strcmp(handle->names[i], text) == 0)
            return true;
    return false;
}

static bool fits_pattern(const tassel_group_handle *handle, const char *pattern) {
    for (int32_t i = 0; i < TASSEL_COUNT(handle->names); i++)
        if (handle->names[i] && tassel_matches_wildcards(pattern, handle->names[i]))
            return true;
    return false;
}

static bool is_index(const char *text, double *index) {
    return !text[strspn(text, "0123456789")] && tassel_number_parse(text, index);
}

bool tassel_group_is_named_by_settings(const tassel_group_handle *handle, const char *text) {
    return handle->shared_settings && strcmp(handle->shared_settings, text) == 0 && !answers_to(handle, text);
}

int32_t tassel_groups_select(const tassel_group_handle *handles, int32_t count, const char *text, bool *selected) {
    int32_t found = 0;
    for (int32_t i = 0; i < count; i++)
        found += selected[i] = strcmp(text, "all") == 0 || answers_to(&handles[i], text);
    double index;
    if (!found && is_index(text, &index))
        for (int32_t i = 0; i < count; i++)
            found += selected[i] = handles[i].index == index;
    if (!found)
        for (int32_t i = 0; i < count; i++)
            found += selected[i] = tassel_group_is_named_by_settings(&handles[i], text);
    if (!found && strchr(text, '*'))
        for (int32_t i = 0; i < count; i++)
            found += selected[i] = fits_pattern(&handles[i], text);
    return found;
}

const char *tassel_group_choices(const tassel_group_handle *handles, int32_t count, char *text, size_t size) {
    tassel_buffer list = tassel_buffer_over(text, size);
    for (int32_t i = 0; i < count && i < 8; i++)
        tassel_buffer_printf(&list, "%s%d (%.50s)", i ? ", " : "all, or one of ", handles[i].index,
                             handles[i].names[0]);
    tassel_buffer_string(&list, count > 8 ? " ..." : "");
    return text;
}

tassel_status tassel_group_unknown(const tassel_group_handle *handles, int32_t count, const char *text,
                                   tassel_error *error) {
    tassel_suggestion nearest = tassel_suggest(text);
    double index;
    for (int32_t i = 0; i < count; i++) {
        for (int32_t k = 0; k < TASSEL_COUNT(handles->names) && !is_index(text, &index); k++)
            tassel_suggest_offer(&nearest, handles[i].names[k]);
        tassel_suggest_offer(&nearest, handles[i].shared_settings);
    }
    /* In a short word, a far likeness is chance: "hair" is not "Skirt". */
    if (tassel_suggest_is_close(&nearest) || count == 0)
        return tassel_fail(error, TASSEL_ERROR_NOT_FOUND, "there is no group \"%.100s\"%s", text,
                           tassel_suggest_text(&nearest));
    char choices[500];
    return tassel_fail(error, TASSEL_ERROR_NOT_FOUND, "there is no group \"%.100s\"; give %s", text,
                       tassel_group_choices(handles, count, choices, sizeof choices));
}
