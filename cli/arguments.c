#include "command.h"
#include "input.h"
#include "report.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const cli_option common_options[] = {
    {.name = "quiet", .letter = 'q', .help = "print only results, warnings and errors"},
    {.name = "help", .letter = 'h', .help = "show this help"},
    {0},
};

bool tassel_cli_group_at(const cli_command *command, int index, cli_option_group *group) {
    cli_option_group groups[CLI_MAX_GROUPS + 2];
    int count = 0;
    if (command->options)
        groups[count++] = (cli_option_group){"Options", command->options};
    for (int i = 0; i < CLI_MAX_GROUPS && command->shared[i]; i++)
        groups[count++] = *command->shared[i];
    groups[count++] = (cli_option_group){"General", common_options};
    if (index < count)
        *group = groups[index];
    return index < count;
}

static const cli_given *find_given(const cli_args *args, const char *name, int index) {
    for (int i = 0; i < args->given_count; i++)
        if (strcmp(args->given[i].option->name, name) == 0 && index-- == 0)
            return &args->given[i];
    return NULL;
}

bool tassel_cli_has(const cli_args *args, const char *name) {
    return find_given(args, name, 0) != NULL;
}

const char *tassel_cli_text(const cli_args *args, const char *name) {
    return tassel_cli_text_at(args, name, 0);
}

const char *tassel_cli_text_at(const cli_args *args, const char *name, int index) {
    const cli_given *given = find_given(args, name, index);
    return given ? given->text : NULL;
}

int tassel_cli_integer(const cli_args *args, const char *name, int otherwise) {
    return (int)tassel_cli_number(args, name, otherwise);
}

double tassel_cli_number(const cli_args *args, const char *name, double otherwise) {
    const cli_given *given = find_given(args, name, 0);
    return given ? given->numbers[0] : otherwise;
}

bool tassel_cli_vector(const cli_args *args, const char *name, double xyz[3]) {
    const cli_given *given = find_given(args, name, 0);
    if (given)
        memcpy(xyz, given->numbers, sizeof given->numbers);
    return given != NULL;
}

/* strtod is safe here: the program never leaves the C locale. */
bool tassel_cli_parse_number(const char *text, const char *end, double *number) {
    while (text < end && isspace((unsigned char)*text))
        text++;
    while (end > text && isspace((unsigned char)end[-1]))
        end--;
    if (text == end || text + strspn(text, "0123456789+-.eE") < end)
        return false;
    char *stop;
    *number = strtod(text, &stop);
    return stop == end && isfinite(*number);
}

/* How many there are between the commas; 0 unless each is a number and there are at most three. */
static int parse_list(const char *text, double numbers[3]) {
    for (int count = 0; count < 3; count++) {
        const char *end = text + strcspn(text, ",");
        if (!tassel_cli_parse_number(text, end, &numbers[count]))
            return 0;
        if (!*end)
            return count + 1;
        text = end + 1;
    }
    return 0;
}

static bool check_numbers(cli_given *given) {
    const cli_option *option = given->option;
    double *numbers = given->numbers;
    int count = parse_list(given->text, numbers);
    if (option->kind == CLI_FACTORS && count == 1) {
        numbers[1] = numbers[2] = numbers[0];
        count = 3;
    }
    const char *wanted = NULL;
    if (option->kind == CLI_INTEGER && (count != 1 || numbers[0] != floor(numbers[0])))
        wanted = "a whole number";
    else if (option->kind == CLI_NUMBER && count != 1)
        wanted = count == 2 ? "a number with a decimal point" : "a number";
    else if (option->kind == CLI_VECTOR && count != 3)
        wanted = "three numbers, as in 1.5,0,-2";
    else if (option->kind == CLI_FACTORS && count != 3)
        wanted = "one number or three, as in 2 or -1,1,1";
    if (wanted) {
        tassel_cli_error("--%s takes %s, not '%s'", option->name, wanted, given->text);
        return false;
    }
    for (int i = 0; i < count; i++) {
        if (numbers[i] < option->min || numbers[i] > option->max) {
            tassel_cli_error("--%s %s is out of range: use %.10g to %.10g", option->name, given->text, option->min,
                             option->max);
            return false;
        }
    }
    return true;
}

static bool check_choice(cli_given *given) {
    char choices[1024];
    snprintf(choices, sizeof choices, "%s", given->option->choices);
    cli_nearest nearest = {.typed = given->text};
    int index = 0;
    for (char *choice = strtok(choices, "|"); choice; choice = strtok(NULL, "|"), index++) {
        if (strcmp(choice, given->text) == 0) {
            given->numbers[0] = index;
            return true;
        }
        tassel_cli_nearest_offer(&nearest, choice);
    }
    tassel_cli_error("--%s has no '%s'%s\nIt takes %s.", given->option->name, given->text,
                     tassel_cli_nearest_hint(&nearest, ""), given->option->choices);
    return false;
}

static const cli_option *find_option(const cli_command *command, const char *word) {
    char name[128];
    const char *start = word + strspn(word, "-");
    snprintf(name, sizeof name, "%.*s", (int)strcspn(start, "="), start);
    bool is_long = start == word + 2;
    cli_nearest nearest = {.typed = name};
    cli_option_group group;
    for (int i = 0; tassel_cli_group_at(command, i, &group); i++) {
        for (const cli_option *option = group.options; option->name; option++) {
            if (is_long ? strcmp(option->name, name) == 0 : option->letter == word[1] && !word[2])
                return option;
            tassel_cli_nearest_offer(&nearest, option->name);
        }
    }
    tassel_cli_error("%s has no option '%s'%s\nSee 'tassel %s --help'.", command->name, word,
                     tassel_cli_nearest_hint(&nearest, "--"), command->name);
    return NULL;
}

/* Gives the number of words used; 0 on failure. */
static int take_option(cli_args *args, const char *word, const char *next) {
    const cli_option *option = find_option(args->command, word);
    if (!option)
        return 0;
    const char *equals = strchr(word, '=');
    cli_given given = {.option = option, .text = equals ? equals + 1 : next};
    if (option->kind == CLI_FLAG && equals) {
        tassel_cli_error("--%s takes no value", option->name);
        return 0;
    }
    if (option->kind == CLI_FLAG) {
        args->given[args->given_count++] = (cli_given){.option = option, .text = ""};
        return 1;
    }
    if (!given.text || !*given.text || (!equals && strncmp(given.text, "--", 2) == 0)) {
        tassel_cli_error("--%s needs a value: --%s %s", option->name, option->name,
                         option->choices ? option->choices : option->value);
        return 0;
    }
    if (!option->repeats && tassel_cli_has(args, option->name)) {
        tassel_cli_error("--%s is given twice; keep one", option->name);
        return 0;
    }
    if (option->kind == CLI_CHOICE ? !check_choice(&given) : option->kind >= CLI_INTEGER && !check_numbers(&given))
        return 0;
    args->given[args->given_count++] = given;
    return equals ? 1 : 2;
}

static bool check_complete(const cli_args *args) {
    const cli_command *command = args->command;
    char problem[256] = "";
    cli_option_group group;
    for (int i = 0; tassel_cli_group_at(command, i, &group); i++)
        for (const cli_option *option = group.options; option->name; option++)
            if (option->required && !tassel_cli_has(args, option->name))
                snprintf(problem, sizeof problem, "needs --%s %s", option->name, option->value);
    if (args->operand_count < command->min_operands)
        snprintf(problem, sizeof problem, "is missing an argument");
    if (args->operand_count > command->max_operands) {
        const char *extra = args->operands[command->max_operands];
        bool is_physics = command->max_operands == 1 && tassel_cli_has_extension(extra, ".json");
        snprintf(problem, sizeof problem, "does not expect '%.180s'%s", extra,
                 is_physics ? "; a physics file goes after --physics" : "");
    }
    if (*problem)
        tassel_cli_error("%s %s\nUsage:   tassel %s %s\nExample: %s", command->name, problem, command->name,
                         command->usage, command->examples[0]);
    return !*problem;
}

bool tassel_cli_parse(const cli_command *command, int count, char **words, cli_args *args) {
    *args = (cli_args){.command = command,
                       .operands = calloc((size_t)count + 1, sizeof *args->operands),
                       .given = calloc((size_t)count + 1, sizeof *args->given)};
    if (!args->operands || !args->given) {
        tassel_cli_error("out of memory");
        return false;
    }
    bool only_operands = false;
    for (int i = 0, used = 1; i < count; i += used) {
        used = 1;
        if (only_operands || words[i][0] != '-' || !words[i][1])
            args->operands[args->operand_count++] = words[i];
        else if (strcmp(words[i], "--") == 0)
            only_operands = true;
        else
            used = take_option(args, words[i], i + 1 < count ? words[i + 1] : NULL);
        if (used == 0)
            return false;
    }
    return check_complete(args);
}

void tassel_cli_release_args(cli_args *args) {
    free((void *)args->operands);
    free(args->given);
}
