#include "command.h"
#include "output.h"

#include <tassel/tassel.h>

static void write_roff(cli_output *out, const char *text) {
    /* \& keeps a leading dot or quote from being read as a request. */
    tassel_cli_printf(out, "\\&");
    for (; *text; text++) {
        const char *escape = *text == '\\'   ? "\\e"
                             : *text == '-'  ? "\\-"
                             : *text == '\'' ? "\\(aq"
                             : *text == '\n' ? "\n.PP\n\\&"
                                             : NULL;
        tassel_cli_printf(out, "%.*s", escape ? 8 : 1, escape ? escape : text);
    }
}

static void write_line(cli_output *out, const char *before, const char *text) {
    tassel_cli_printf(out, "%s", before);
    write_roff(out, text);
    tassel_cli_printf(out, "\n");
}

static void write_options(cli_output *out, const cli_option *options) {
    for (const cli_option *option = options; option->name; option++) {
        tassel_cli_printf(out, ".TP\n\\fB");
        if (option->letter)
            tassel_cli_printf(out, "\\-%c, ", option->letter);
        tassel_cli_printf(out, "\\-\\-");
        write_roff(out, option->name);
        write_line(out, "\\fR ", option->value ? option->value : "");
        write_line(out, "", option->help);
        if (option->choices)
            write_line(out, ".br\n", option->choices);
    }
}

static void write_command(cli_output *out, const cli_command *command) {
    tassel_cli_printf(out, ".SS tassel %s", command->name);
    write_line(out, " ", command->usage);
    write_line(out, "", command->description ? command->description : command->summary);
    if (command->options)
        write_options(out, command->options);
    for (int i = 0; i < CLI_MAX_GROUPS && command->shared[i]; i++)
        tassel_cli_printf(out, "%s\\fI%s\\fR%s", i == 0 ? ".PP\nIt also takes the options under " : "",
                          command->shared[i]->title, i + 1 < CLI_MAX_GROUPS && command->shared[i + 1] ? ", " : ".\n");
    tassel_cli_printf(out, ".PP\n.RS\n.nf\n");
    for (int i = 0; i < CLI_MAX_EXAMPLES && command->examples[i]; i++)
        write_line(out, "", command->examples[i]);
    tassel_cli_printf(out, ".fi\n.RE\n");
}

static bool is_first_use(const cli_command *const *user, const cli_option *options) {
    cli_option_group group;
    for (const cli_command *const *command = tassel_cli_commands; command < user; command++)
        for (int i = 0; tassel_cli_group_at(*command, i, &group); i++)
            if (group.options == options)
                return false;
    return true;
}

static int run(const cli_args *args) {
    cli_output *out = tassel_cli_open(tassel_cli_text(args, "output"), NULL);
    if (!out)
        return CLI_BAD_INPUT;
    tassel_cli_printf(
        out,
        ".TH TASSEL 1 \"\" \"tassel %s\"\n.nh\n.ad l\n"
        ".SH NAME\ntassel \\- secondary motion for any skeleton\n"
        ".SH SYNOPSIS\n\\fBtassel\\fR \\fICOMMAND\\fR [options]\n"
        ".SH DESCRIPTION\nTassel makes hair, capes, tails and earrings swing. Results go to standard output, or "
        "with \\fB\\-o\\fR to a file that is written whole or not at all. Messages go to standard error.\n"
        ".SH COMMANDS\n",
        tassel_version());
    for (const cli_command *const *command = tassel_cli_commands; *command; command++)
        write_command(out, *command);
    tassel_cli_printf(out, ".SH SHARED OPTIONS\n");
    cli_option_group group;
    for (const cli_command *const *command = tassel_cli_commands; *command; command++) {
        for (int i = 0; tassel_cli_group_at(*command, i, &group); i++) {
            if (group.options != (*command)->options && is_first_use(command, group.options)) {
                write_line(out, ".SS ", group.title);
                write_options(out, group.options);
            }
        }
    }
    tassel_cli_printf(out, ".SH EXIT STATUS\n0 success, 1 an error from \\fBcheck\\fR, 2 bad usage or input.\n");
    return tassel_cli_close(out);
}

static const cli_option options[] = {
    {"output", CLI_PATH, "FILE", "where to write it; default: standard output", .letter = 'o'},
    {0},
};

const cli_command tassel_cli_manual_command = {
    .name = "manual",
    .usage = "",
    .summary = "write the manual page",
    .description = "Writes the manual page, in the format that man reads.",
    .examples = {"tassel manual -o tassel.1"},
    .options = options,
    .run = run,
};
