/* A command describes itself in tables. Parsing, checks, suggestions, --help, the manual page and the shell
 * completions all come from them. To add one: a file in commands/ and a row in commands/list.h. */
#ifndef TASSEL_CLI_COMMAND_H
#define TASSEL_CLI_COMMAND_H

#include <stdbool.h>

typedef enum cli_option_kind {
    CLI_FLAG,
    CLI_TEXT,
    CLI_PATH,
    CLI_CHOICE,  /* one of `choices` */
    CLI_INTEGER, /* these four lie within min..max */
    CLI_NUMBER,
    CLI_VECTOR, /* X,Y,Z */
    CLI_FACTORS /* S or X,Y,Z */
} cli_option_kind;

/* A table of options ends with {0}. */
typedef struct cli_option {
    const char *name; /* without dashes: "fps" */
    cli_option_kind kind;
    const char *value; /* its placeholder: "N" */
    const char *help;  /* lower case, no full stop; say the default */
    char letter;       /* 'o' for -o */
    bool required;
    bool repeats;
    double min, max;
    const char *choices; /* "dcl|vrm|townstead" */
} cli_option;

typedef struct cli_option_group {
    const char *title;
    const cli_option *options;
} cli_option_group;

enum { CLI_MAX_GROUPS = 4, CLI_MAX_EXAMPLES = 4, CLI_ANY_NUMBER = 1 << 30 };

typedef struct cli_args cli_args;

typedef struct cli_command {
    const char *name;
    const char *usage;       /* what follows the name: "MODEL -o OUT.glb" */
    const char *summary;     /* one short line, lower case */
    const char *description; /* sentences; '\n' starts a paragraph */
    const char *examples[CLI_MAX_EXAMPLES];
    int min_operands, max_operands;
    const char *operand_choices;                    /* for the completions, as an option's; NULL: files */
    const cli_option *options;                      /* its own; may be NULL */
    const cli_option_group *shared[CLI_MAX_GROUPS]; /* such as those of scene.h */
    int (*run)(const cli_args *args);               /* gives the exit status */
} cli_command;

typedef struct cli_given {
    const cli_option *option;
    const char *text;
    double numbers[3];
} cli_given;

struct cli_args {
    const cli_command *command;
    const char **operands;
    int operand_count;
    cli_given *given;
    int given_count;
};

/* Values have been checked by now. An option that was not given gives false, NULL or `otherwise`. */
bool tassel_cli_has(const cli_args *args, const char *name);
const char *tassel_cli_text(const cli_args *args, const char *name);
/* Each value of an option that repeats, then NULL. */
const char *tassel_cli_text_at(const cli_args *args, const char *name, int index);
/* For a choice, its place among `choices`, from 0. */
int tassel_cli_integer(const cli_args *args, const char *name, int otherwise);
double tassel_cli_number(const cli_args *args, const char *name, double otherwise);
/* Leaves `xyz` alone if it was not given. */
bool tassel_cli_vector(const cli_args *args, const char *name, double xyz[3]);

/* ---- For main.c and the pages made from the tables ---- */

/* Ends with NULL. */
extern const cli_command *const tassel_cli_commands[];

/* A command's own options, its shared ones, then those of every command. False past the last. */
bool tassel_cli_group_at(const cli_command *command, int index, cli_option_group *group);
/* `words` follow the command's name. Prints what is wrong. Release `args` either way. */
bool tassel_cli_parse(const cli_command *command, int count, char **words, cli_args *args);
void tassel_cli_release_args(cli_args *args);
/* One finite decimal number, from `text` up to `end`. */
bool tassel_cli_parse_number(const char *text, const char *end, double *number);
/* With NULL, the list of commands. */
int tassel_cli_help(const cli_command *command);

#endif
