#include "report.h"

#include "os/os.h"

#include <ctype.h>
#include <stdarg.h>
#include <string.h>

enum { MESSAGE_BYTES = 8192, PROGRESS_COLUMNS = 40, NAME_BYTES = 64 };

static bool is_quiet;
static struct {
    double next_at; /* 0 before the work starts */
    bool shown;
} progress;

void tassel_cli_set_quiet(bool quiet) {
    is_quiet = quiet;
}

/* Bytes in the well-formed UTF-8 character at `text`; 0 if there is none. */
static int decode(const unsigned char *text, unsigned long *code) {
    static const unsigned long smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    int size = *text < 0x80 ? 1 : *text < 0xC0 ? 0 : *text < 0xE0 ? 2 : *text < 0xF0 ? 3 : *text < 0xF8 ? 4 : 0;
    *code = size == 1 ? *text : *text & (0x7Fu >> size);
    for (int i = 1; i < size; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        *code = *code << 6 | (text[i] & 0x3Fu);
    }
    return *code < smallest[size] || *code > 0x10FFFF || (*code >= 0xD800 && *code <= 0xDFFF) ? 0 : size;
}

const char *tassel_cli_next_visible(const char **text, char buffer[12]) {
    unsigned long code;
    int size = decode((const unsigned char *)*text, &code);
    bool reorders = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    if (size == 0 || code < 0x20 || code == 0x7F)
        snprintf(buffer, 12, "\\x%02x", (unsigned char)**text);
    else if ((code >= 0x80 && code < 0xA0) || reorders)
        snprintf(buffer, 12, "\\u%04lx", code);
    else
        snprintf(buffer, 12, "%.*s", size, *text);
    *text += size ? size : 1;
    return buffer;
}

static void clear_progress(void) {
    if (progress.shown)
        fprintf(stderr, "\r%*s\r", PROGRESS_COLUMNS, "");
    progress.shown = false;
}

static void report(const char *label, const char *format, va_list values) {
    char message[MESSAGE_BYTES], character[12];
    vsnprintf(message, sizeof message, format, values);
    clear_progress();
    fputs(label, stderr);
    for (const char *text = message; *text;) {
        /* Later lines are indented, so that a name cannot pass for a message of its own. */
        if (*text == '\n') {
            fputs("\n  ", stderr);
            text++;
        } else {
            fputs(tassel_cli_next_visible(&text, character), stderr);
        }
    }
    fputc('\n', stderr);
    fflush(stderr);
}

int tassel_cli_error(const char *format, ...) {
    va_list values;
    va_start(values, format);
    report("error: ", format, values);
    va_end(values);
    return CLI_BAD_INPUT;
}

void tassel_cli_warn(const char *format, ...) {
    va_list values;
    va_start(values, format);
    report("warning: ", format, values);
    va_end(values);
}

void tassel_cli_note(const char *format, ...) {
    if (is_quiet)
        return;
    va_list values;
    va_start(values, format);
    report("", format, values);
    va_end(values);
}

void tassel_cli_progress(const char *what, double done) {
    double now = tassel_os_seconds();
    if (done >= 1) {
        clear_progress();
        progress.next_at = 0;
    } else if (progress.next_at == 0) {
        progress.next_at = now + 1;
    } else if (now >= progress.next_at) {
        progress.next_at = now + 0.1;
        progress.shown = !is_quiet && tassel_os_is_terminal(stderr);
        if (progress.shown)
            fprintf(stderr, "\r%.30s %3d%%", what, (int)(done * 100));
    }
    fflush(stderr);
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Edits from one name to the other, ignoring case; swapping neighbours is one edit. */
static size_t edit_distance(const char *a, const char *b) {
    size_t rows = least(strlen(a), NAME_BYTES), columns = least(strlen(b), NAME_BYTES);
    size_t cost[NAME_BYTES + 1][NAME_BYTES + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            bool differs = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            cost[i][j] = least(least(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + differs);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[rows][columns];
}

void tassel_cli_nearest_offer(cli_nearest *nearest, const char *name) {
    size_t distance = edit_distance(nearest->typed, name);
    if (strlen(nearest->typed) >= 3 && strstr(name, nearest->typed))
        distance = least(distance, 1);
    if (2 * distance <= strlen(nearest->typed) && (!nearest->best || distance < nearest->distance)) {
        nearest->best = name;
        nearest->distance = distance;
    }
}

const char *tassel_cli_nearest_hint(cli_nearest *nearest, const char *prefix) {
    if (!nearest->best)
        return "";
    snprintf(nearest->hint, sizeof nearest->hint, "; did you mean '%s%s'?", prefix, nearest->best);
    return nearest->hint;
}
