/* Messages and progress, on standard error. Control characters in them are shown as text, never obeyed. */
#ifndef TASSEL_CLI_REPORT_H
#define TASSEL_CLI_REPORT_H

#include <stdbool.h>
#include <stddef.h>

#if defined(__MINGW32__) && !defined(__clang__)
#define CLI_PRINTF(at) __attribute__((format(gnu_printf, at, (at) + 1)))
#elif defined(__GNUC__)
#define CLI_PRINTF(at) __attribute__((format(printf, at, (at) + 1)))
#else
#define CLI_PRINTF(at)
#endif

/* Exit statuses. */
enum { CLI_DONE = 0, CLI_FOUND_ERRORS = 1, CLI_BAD_INPUT = 2 };

/* Prints "error: ..." and returns CLI_BAD_INPUT. None of the three needs a final newline. */
int tassel_cli_error(const char *format, ...) CLI_PRINTF(1);
void tassel_cli_warn(const char *format, ...) CLI_PRINTF(1);
void tassel_cli_note(const char *format, ...) CLI_PRINTF(1);
/* --quiet: drops notes and progress. */
void tassel_cli_set_quiet(bool quiet);

/* Call as often as you like: it shows only on a terminal, after a second of work. `done` is 0..1; 1 clears it. */
void tassel_cli_progress(const char *what, double done);

/* The first character of `*text` in a form that a terminal only shows; moves `*text` past it. */
const char *tassel_cli_next_visible(const char **text, char buffer[12]);

/* Finds the real name nearest to a mistyped one: set `typed`, offer each name, then read `best`.
 * It stays NULL if none is near. */
typedef struct cli_nearest {
    const char *typed;
    const char *best;
    size_t distance;
    char hint[128];
} cli_nearest;

void tassel_cli_nearest_offer(cli_nearest *nearest, const char *name);
/* "; did you mean 'PREFIXbest'?", or nothing. */
const char *tassel_cli_nearest_hint(cli_nearest *nearest, const char *prefix);

#endif
