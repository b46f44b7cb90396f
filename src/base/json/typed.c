#include "json/typed.h"
#include "text/number.h"
#include "text/suggest.h"
#include "text/text.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { LABEL_SIZE = 128 };

bool tassel_read_fail(tassel_json_reader *reader, const tassel_json *value, const char *format, ...) {
    if (reader->status != TASSEL_OK)
        return false;
    va_list arguments;
    va_start(arguments, format);
    reader->status = tassel_json_vfail(reader->document, value, reader->error, format, arguments);
    va_end(arguments);
    return false;
}

void tassel_read_warn(tassel_json_reader *reader, const tassel_json *value, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    tassel_json_vwarn(reader->document, value, reader->warnings, reader->arena, format, arguments);
    va_end(arguments);
    if (reader->arena->failed)
        tassel_read_out_of_memory(reader);
}

bool tassel_read_out_of_memory(tassel_json_reader *reader) {
    if (reader->status == TASSEL_OK)
        reader->status = tassel_out_of_memory(reader->error);
    return false;
}

static bool is_given(const tassel_json_reader *reader, const tassel_json *value) {
    return reader->status == TASSEL_OK && value && value->type != TASSEL_JSON_NULL;
}

/* What a message calls a value: its key, or for a list's item the way to it. */
static const char *label(const tassel_json_reader *reader, const tassel_json *value, char text[LABEL_SIZE]) {
    tassel_buffer out = tassel_buffer_over(text, LABEL_SIZE);
    if (value->key)
        tassel_buffer_string(&out, value->key);
    else
        tassel_json_path(reader->document, value, &out);
    return out.size ? text : "the file";
}

static bool wrong_value(tassel_json_reader *reader, const tassel_json *value, const char *wanted, const char *advice) {
    char name[LABEL_SIZE], given[64];
    tassel_buffer shown = tassel_buffer_over(given, sizeof given);
    if (value->type >= TASSEL_JSON_ARRAY)
        tassel_buffer_string(&shown, tassel_json_type_name(value->type));
    else
        tassel_buffer_append(&shown, value->source, value->source_length);
    return tassel_read_fail(reader, value, "%s must be %s, not %s%s%s", label(reader, value, name), wanted, given,
                            shown.failed ? "..." : "", advice);
}

bool tassel_read_is(tassel_json_reader *reader, const tassel_json *value, tassel_json_type type) {
    return is_given(reader, value) &&
           (value->type == type || wrong_value(reader, value, tassel_json_type_name(type), ""));
}

bool tassel_read_double(tassel_json_reader *reader, const tassel_json *value, double *result) {
    if (!is_given(reader, value))
        return false;
    if (value->type == TASSEL_JSON_NUMBER) {
        *result = value->number;
        return true;
    }
    const char *text = tassel_json_string(value, "");
    if (strlen(text) == value->string_length && tassel_number_parse(text, result))
        return true;
    bool comma = strchr(text, ',') && !text[strspn(text, "0123456789+-, ")];
    return wrong_value(reader, value, "a number",
                       comma ? "; write a point in place of the decimal comma, as in 0.5" : "");
}

bool tassel_read_float(tassel_json_reader *reader, const tassel_json *value, float *result) {
    double number = 0;
    if (!tassel_read_double(reader, value, &number))
        return false;
    if (fabs(number) > (double)FLT_MAX)
        return wrong_value(reader, value, "a number below 3.4e38", "");
    *result = (float)number;
    return true;
}

bool tassel_read_int(tassel_json_reader *reader, const tassel_json *value, int32_t *result) {
    double number = 0;
    if (!tassel_read_double(reader, value, &number))
        return false;
    if (number != floor(number))
        return wrong_value(reader, value, "a whole number", "");
    if (fabs(number) > INT32_MAX)
        return wrong_value(reader, value, "a whole number below 2147483648", "");
    *result = (int32_t)number;
    return true;
}

bool tassel_read_bool(tassel_json_reader *reader, const tassel_json *value, bool *result) {
    const char *text = tassel_json_string(value, "");
    bool quoted = tassel_equal_nocase(text, "true") || tassel_equal_nocase(text, "false");
    if (quoted ? !is_given(reader, value) : !tassel_read_is(reader, value, TASSEL_JSON_BOOL))
        return false;
    *result = quoted ? tassel_lower(*text) == 't' : value->number != 0;
    return true;
}

bool tassel_read_string(tassel_json_reader *reader, const tassel_json *value, const char **result) {
    if (!tassel_read_is(reader, value, TASSEL_JSON_STRING))
        return false;
    if (strlen(value->string) != value->string_length)
        return wrong_value(reader, value, "text without \\u0000", "");
    *result = value->string;
    return true;
}

bool tassel_read_floats(tassel_json_reader *reader, const tassel_json *value, float *result, int32_t count) {
    char text[LABEL_SIZE];
    if (!is_given(reader, value))
        return false;
    if (value->type != TASSEL_JSON_ARRAY)
        return wrong_value(reader, value, tassel_format(text, sizeof text, "a list of %d numbers", count), "");
    if (value->count != count)
        return tassel_read_fail(reader, value, "%s must have %d numbers, not %d%s", label(reader, value, text), count,
                                value->count,
                                value->count > count ? "; is there a decimal comma? Write 0.5, not 0,5" : "");
    for (int32_t i = 0; i < count; i++)
        if (!tassel_read_float(reader, &value->items[i], &result[i]))
            return wrong_value(reader, &value->items[i], "a number", "");
    return true;
}

bool tassel_read_choice(tassel_json_reader *reader, const tassel_json *value, const char *const *names, int32_t count,
                        int32_t *result) {
    if (!is_given(reader, value))
        return false;
    char text[400];
    tassel_buffer choices = tassel_buffer_over(text, sizeof text);
    const char *given = tassel_json_string(value, "");
    for (int32_t i = 0; i < count; i++) {
        if (tassel_equal_nocase(given, names[i])) {
            *result = i;
            return true;
        }
        tassel_buffer_printf(&choices, "%s\"%s\"", i == 0 ? "" : i + 1 < count ? ", " : " or ", names[i]);
    }
    tassel_suggestion nearest = tassel_suggest_among(given, names, count);
    return wrong_value(reader, value, text, tassel_suggest_text(&nearest));
}

void tassel_read_check_keys(tassel_json_reader *reader, const tassel_json *object, const char *const *known,
                            int32_t count) {
    tassel_read_check_keys_with(reader, object, known, count, NULL);
}

void tassel_read_check_keys_with(tassel_json_reader *reader, const tassel_json *object, const char *const *known,
                                 int32_t count, tassel_counterpart_finder *find_counterpart) {
    for (int32_t i = 0; tassel_json_is(object, TASSEL_JSON_OBJECT) && i < object->count && !reader->status; i++) {
        const tassel_json *member = &object->items[i];
        int32_t k = 0;
        while (k < count && !tassel_equal_nocase(member->key, known[k]))
            k++;
        if (k < count) {
            const tassel_json *used = tassel_json_find(object, known[k]);
            if (used != member)
                tassel_read_fail(reader, used > member ? used : member,
                                 "duplicate key: \"%s\" and \"%s\" are the same; keep one of the two", member->key,
                                 used->key);
        } else if (reader->warnings->count <= TASSEL_MAX_WARNINGS) {
            const char *counterpart = find_counterpart ? find_counterpart(member->key, known, count) : NULL;
            tassel_suggestion nearest = tassel_suggest_among(member->key, known, count);
            tassel_read_warn(reader, member, "unknown key \"%.100s\" is ignored%s", member->key,
                             counterpart ? tassel_counterpart_text(&nearest, counterpart)
                                         : tassel_suggest_text(&nearest));
        }
    }
}
