#include "command.h"
#include "output.h"

#include <string.h>

typedef void option_writer(cli_output *out, const cli_command *command, const cli_option *option);

static void each_option(cli_output *out, const cli_command *command, option_writer *write) {
    cli_option_group group;
    for (int i = 0; tassel_cli_group_at(command, i, &group); i++)
        for (const cli_option *option = group.options; option->name; option++)
            write(out, command, option);
}

static void write_choices(cli_output *out, const char *choices) {
    for (; choices && *choices; choices++)
        tassel_cli_write(out, *choices == '|' ? " " : choices, 1);
}

/* Puts a backslash before each of `special`. */
static void write_escaped(cli_output *out, const char *text, const char *special) {
    for (; *text; text++)
        tassel_cli_printf(out, "%s%c", strchr(special, *text) ? "\\" : "", *text);
}

static void write_bash_words(cli_output *out, const char *command, const char *dashes, const char *after,
                             const char *choices) {
    tassel_cli_printf(out, "    %s:%s%s) words='", command, dashes, after);
    write_choices(out, choices);
    tassel_cli_printf(out, "' ;;\n");
}

static void write_bash_choice(cli_output *out, const cli_command *command, const cli_option *option) {
    if (option->choices)
        write_bash_words(out, command->name, "--", option->name, option->choices);
}

static void write_bash_name(cli_output *out, const cli_command *command, const cli_option *option) {
    (void)command;
    tassel_cli_printf(out, "--%s ", option->name);
}

static void write_bash(cli_output *out) {
    const cli_command *const *command;
    tassel_cli_printf(out, "_tassel() {\n  local word=${COMP_WORDS[COMP_CWORD]} words=\n"
                           "  case ${COMP_WORDS[1]}:${COMP_WORDS[COMP_CWORD-1]} in\n");
    for (command = tassel_cli_commands; *command; command++) {
        each_option(out, *command, write_bash_choice);
        if ((*command)->operand_choices)
            write_bash_words(out, (*command)->name, "", (*command)->name, (*command)->operand_choices);
    }
    tassel_cli_printf(out, "  esac\n  case ${COMP_WORDS[1]}:$word in\n");
    for (command = tassel_cli_commands; *command; command++) {
        tassel_cli_printf(out, "    %s:-*) words='", (*command)->name);
        each_option(out, *command, write_bash_name);
        tassel_cli_printf(out, "' ;;\n");
    }
    tassel_cli_printf(out, "  esac\n  [ \"$COMP_CWORD\" = 1 ] && words='");
    for (command = tassel_cli_commands; *command; command++)
        tassel_cli_printf(out, "%s ", (*command)->name);
    tassel_cli_printf(out, "--help --version'\n  COMPREPLY=($(compgen -W \"$words\" -- \"$word\"))\n}\n"
                           "complete -o default -F _tassel tassel\n");
}

static void write_zsh_option(cli_output *out, const cli_command *command, const cli_option *option) {
    (void)command;
    const char *equals = option->kind == CLI_FLAG ? "" : "=";
    if (option->letter)
        tassel_cli_printf(out, "    {-%c,--%s%s}\"[", option->letter, option->name, equals);
    else
        tassel_cli_printf(out, "    \"%s--%s%s[", option->repeats ? "*" : "", option->name, equals);
    write_escaped(out, option->help, "\"$`[]\\");
    tassel_cli_printf(out, "]%s", option->kind == CLI_FLAG ? "" : ":value:");
    if (option->choices) {
        tassel_cli_printf(out, "(");
        write_choices(out, option->choices);
        tassel_cli_printf(out, ")");
    }
    tassel_cli_printf(out, "%s\" \\\n", option->kind == CLI_PATH ? "_files" : "");
}

static void write_zsh(cli_output *out) {
    const cli_command *const *command;
    tassel_cli_printf(out, "#compdef tassel\nif (( CURRENT == 2 )); then\n  local -a names=(\n");
    for (command = tassel_cli_commands; *command; command++) {
        tassel_cli_printf(out, "    \"%s:", (*command)->name);
        write_escaped(out, (*command)->summary, "\"$`\\");
        tassel_cli_printf(out, "\"\n");
    }
    tassel_cli_printf(out, "    --help --version\n  )\n  _describe command names\n  return\nfi\n"
                           "shift words\n(( CURRENT-- ))\ncase $words[1] in\n");
    for (command = tassel_cli_commands; *command; command++) {
        tassel_cli_printf(out, "  %s) _arguments \\\n", (*command)->name);
        each_option(out, *command, write_zsh_option);
        tassel_cli_printf(out, (*command)->operand_choices ? "    '1:value:(" : "    '*:file:_files");
        write_choices(out, (*command)->operand_choices);
        tassel_cli_printf(out, "%s' ;;\n", (*command)->operand_choices ? ")" : "");
    }
    tassel_cli_printf(out, "esac\n");
}

static void write_fish_description(cli_output *out, const char *text) {
    tassel_cli_printf(out, " -d '");
    write_escaped(out, text, "'\\");
    tassel_cli_printf(out, "'\n");
}

static void write_fish_option(cli_output *out, const cli_command *command, const cli_option *option) {
    tassel_cli_printf(out, "complete -c tassel -n '__fish_seen_subcommand_from %s' -l %s", command->name, option->name);
    if (option->letter)
        tassel_cli_printf(out, " -s %c", option->letter);
    if (option->kind == CLI_PATH) {
        tassel_cli_printf(out, " -r");
    } else if (option->kind != CLI_FLAG) {
        tassel_cli_printf(out, " -x -a '");
        write_choices(out, option->choices);
        tassel_cli_printf(out, "'");
    }
    write_fish_description(out, option->help);
}

static void write_fish(cli_output *out) {
    for (const cli_command *const *command = tassel_cli_commands; *command; command++) {
        tassel_cli_printf(out, "complete -c tassel -n __fish_use_subcommand -f -a %s", (*command)->name);
        write_fish_description(out, (*command)->summary);
        each_option(out, *command, write_fish_option);
        if (!(*command)->operand_choices)
            continue;
        tassel_cli_printf(out, "complete -c tassel -n '__fish_seen_subcommand_from %s' -f -a '", (*command)->name);
        write_choices(out, (*command)->operand_choices);
        tassel_cli_printf(out, "'\n");
    }
    tassel_cli_printf(out, "complete -c tassel -n __fish_use_subcommand -l help -l version\n");
}

static int run(const cli_args *args) {
    static const struct {
        const char *name;
        void (*write)(cli_output *out);
    } shells[] = {{"bash", write_bash}, {"zsh", write_zsh}, {"fish", write_fish}};
    for (size_t i = 0; i < sizeof shells / sizeof *shells; i++) {
        if (strcmp(shells[i].name, args->operands[0]) != 0)
            continue;
        cli_output *out = tassel_cli_open(tassel_cli_text(args, "output"), NULL);
        if (!out)
            return CLI_BAD_INPUT;
        shells[i].write(out);
        return tassel_cli_close(out);
    }
    return tassel_cli_error("there are no completions for '%s'; use bash, zsh or fish", args->operands[0]);
}

static const cli_option options[] = {
    {"output", CLI_PATH, "FILE", "where to write the script; default: standard output", .letter = 'o'},
    {0},
};

const cli_command tassel_cli_completions_command = {
    .name = "completions",
    .usage = "bash|zsh|fish",
    .summary = "write a shell's completion script",
    .description = "Writes a script with which the Tab key completes commands, options and their choices.",
    .examples = {"tassel completions bash -o tassel.bash"},
    .min_operands = 1,
    .max_operands = 1,
    .operand_choices = "bash|zsh|fish",
    .options = options,
    .run = run,
};
