#include "frame_times.h"

#include "command.h"
#include "input.h"
#include "report.h"

#include <stdlib.h>
#include <string.h>
#include <tassel/io.h>

/* Drops a byte-order mark, and narrows the UTF-16 that PowerShell writes: only ASCII matters here. */
static char *plain_text(cli_bytes *file) {
    uint8_t *data = file->data;
    bool little = file->size >= 2 && data[0] == 0xFF && data[1] == 0xFE;
    bool big = file->size >= 2 && data[0] == 0xFE && data[1] == 0xFF;
    if (little || big) {
        file->size = file->size / 2 - 1;
        for (size_t i = 0; i < file->size; i++)
            data[i] = data[2 * i + 2 + little] ? '?' : data[2 * i + 2 + big];
        data[file->size] = 0;
    }
    for (size_t i = 0; i < file->size; i++)
        data[i] = data[i] ? data[i] : '?';
    return (char *)data + (strncmp((char *)data, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
}

/* #DIV/0!, #NAME? and #N/A start as a comment does, but stand for a frame. */
static bool is_spreadsheet_error(const char *line) {
    size_t size = strspn(line, "#/0ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    return *line == '#' && size > 1 && (line[size] == '!' || line[size] == '?' || strncmp(line, "#N/A", 4) == 0);
}

/* A column saved as CSV may have quotes, and separators after it. */
static bool parse_time(const char *text, const char *end, double *dt) {
    while (end > text && strchr(" \t,;", end[-1]))
        end--;
    bool quoted = end - text >= 2 && *text == '"' && end[-1] == '"';
    return tassel_cli_parse_number(text + quoted, end - quoted, dt) && *dt >= 0 && *dt <= 1e9;
}

static void warn_of_milliseconds(const char *path, const double *times, int32_t count) {
    int32_t slow = 0;
    for (int32_t i = 0; i < count; i++)
        slow += times[i] >= 2;
    if (count > 1 && slow == count)
        tassel_cli_warn("%s: every frame lasts 2 s or more; if these are milliseconds, divide them by 1000", path);
}

/* With `times` NULL it only counts. -1 on failure. */
static int32_t parse_lines(const char *path, const char *text, double *times) {
    int32_t count = 0;
    for (int line = 1; *text; line++) {
        text += strspn(text, " \t");
        int size = (int)strcspn(text, is_spreadsheet_error(text) ? "\r\n" : "#\r\n");
        double dt;
        if (size > 0 && !parse_time(text, text + size, &dt)) {
            tassel_cli_error("%s:%d: '%.*s' is not a frame time; write one number of seconds a line, 0 or more and "
                             "with a decimal point, as in 0.0167",
                             path, line, size < 40 ? size : 40, text);
            return -1;
        }
        if (size > 0 && count == TASSEL_MAX_FRAMES) {
            tassel_cli_error("%s:%d: this is over the limit of 10 million frames for a run", path, line);
            return -1;
        }
        if (size > 0 && times)
            times[count] = dt;
        count += size > 0;
        text += strcspn(text, "\r\n");
        text += text[0] == '\r' && text[1] == '\n' ? 2 : *text != '\0';
    }
    return count;
}

double *tassel_cli_read_frame_times(const char *path, int32_t *count) {
    cli_bytes file;
    if (!tassel_cli_read(path, &file, NULL))
        return NULL;
    const char *text = plain_text(&file);
    *count = parse_lines(path, text, NULL);
    double *times = *count > 0 ? calloc((size_t)*count, sizeof *times) : NULL;
    if (times)
        parse_lines(path, text, times);
    else if (*count >= 0)
        tassel_cli_error("%s: %s", path, *count ? "out of memory" : "it has no frame times; write one dt a line");
    if (times)
        warn_of_milliseconds(path, times, *count);
    free(file.data);
    return times;
}
