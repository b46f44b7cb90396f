#include "command.h"
#include "output.h"

#include <stdio.h>
#include <string.h>

enum { LINE_COLUMNS = 80, OPTION_COLUMNS = 26 };

/* Goes on from column `indent`, and wraps back to it. */
static void write_wrapped(cli_output *out, const char *text, int indent) {
    int column = indent;
    while (*text) {
        int size = (int)strcspn(text, " \n");
        if (column > indent && column + 1 + size > LINE_COLUMNS) {
            tassel_cli_printf(out, "\n%*s", indent, "");
            column = indent;
        }
        tassel_cli_printf(out, "%s%.*s", column > indent ? " " : "", size, text);
        column += size + (column > indent);
        text += size;
        if (*text == '\n') {
            tassel_cli_printf(out, "\n\n%*s", indent, "");
            column = indent;
        }
        text += *text != '\0';
    }
    tassel_cli_printf(out, "\n");
}

static void write_option(cli_output *out, const cli_option *option) {
    char letter[8] = "", label[128], help[2048];
    if (option->letter)
        snprintf(letter, sizeof letter, "-%c, ", option->letter);
    int size = snprintf(label, sizeof label, "  %s--%s%s%s", letter, option->name, option->value ? " " : "",
                        option->value ? option->value : "");
    if (size + 2 > OPTION_COLUMNS)
        tassel_cli_printf(out, "%s\n%*s", label, OPTION_COLUMNS, "");
    else
        tassel_cli_printf(out, "%-*s", OPTION_COLUMNS, label);
    snprintf(help, sizeof help, "%s", option->help);
    if (option->choices) {
        const char *before = " (";
        for (const char *choice = option->choices; *choice; choice += *choice == '|', before = ", ") {
            int length = (int)strcspn(choice, "|");
            snprintf(help + strlen(help), sizeof help - strlen(help), "%s%.*s%s", before, length, choice,
                     choice[length] ? "" : ")");
            choice += length;
        }
    }
    write_wrapped(out, help, OPTION_COLUMNS);
}

static void write_command(cli_output *out, const cli_command *command) {
    tassel_cli_printf(out, "Usage: tassel %s %s%s[options]\n\n", command->name, command->usage,
                      *command->usage ? " " : "");
    write_wrapped(out, command->description ? command->description : command->summary, 0);
    cli_option_group group;
    for (int i = 0; tassel_cli_group_at(command, i, &group); i++) {
        tassel_cli_printf(out, "\n%s:\n", group.title);
        for (const cli_option *option = group.options; option->name; option++)
            write_option(out, option);
    }
    tassel_cli_printf(out, "\nExample%s:\n", command->examples[1] ? "s" : "");
    for (int i = 0; i < CLI_MAX_EXAMPLES && command->examples[i]; i++)
        tassel_cli_printf(out, "  %s\n", command->examples[i]);
}

static void write_overview(cli_output *out) {
    tassel_cli_printf(out, "Tassel makes hair, capes, tails and earrings swing, on any skeleton.\n\n"
                           "Usage: tassel COMMAND [options]\n\nCommands:\n");
    for (const cli_command *const *command = tassel_cli_commands; *command; command++) {
        tassel_cli_printf(out, "  %-13s", (*command)->name);
        write_wrapped(out, (*command)->summary, 15);
    }
    tassel_cli_printf(out, "\nExample:\n"
                           "  tassel bake avatar.vrm --clip walk.vrma --loop -o walk.glb\n\n"
                           "'tassel COMMAND --help' explains a command; 'tassel --version' gives the version.\n"
                           "Exit status: 0 success, 1 an error from check, 2 bad usage or input.\n");
}

int tassel_cli_help(const cli_command *command) {
    cli_output *out = tassel_cli_open(NULL, NULL);
    if (!out)
        return CLI_BAD_INPUT;
    if (command)
        write_command(out, command);
    else
        write_overview(out);
    return tassel_cli_close(out);
}
