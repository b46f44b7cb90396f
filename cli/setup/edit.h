/* What the commands that edit --physics share. Failures and notes are printed. */
#ifndef TASSEL_CLI_EDIT_H
#define TASSEL_CLI_EDIT_H

#include "command.h"
#include "input.h"

#include <tassel/io.h>

/* For a command's table of options. */
#define CLI_EDIT_OUTPUT_OPTION                                                                                         \
    {                                                                                                                  \
        "output", CLI_PATH, "FILE",                                                                                    \
            "write the result here, or with - to standard output, and leave the file as it is", .letter = 'o'          \
    }

/* Starts as all zero. The library fills the last three. */
typedef struct cli_edit {
    const char *path;
    bool locked;   /* other runs wait until it is released */
    cli_bytes old; /* empty if there is no such file yet */
    tassel_bytes result, notes;
    tassel_error error;
} cli_edit;

bool tassel_cli_start_edit(const cli_args *args, cli_edit *edit);
/* Saves the result over the file, or as --output. `status` is the library's; it gives the exit status. */
int tassel_cli_finish_edit(const cli_args *args, cli_edit *edit, tassel_status status);
void tassel_cli_release_edit(cli_edit *edit);

/* The library's notes, of which some are warnings. It cuts the text, which may be NULL, into lines. */
void tassel_cli_print_notes(char *line);

#endif
