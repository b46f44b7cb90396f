#include "command.h"
#include "input.h"
#include "output.h"

#include <stdlib.h>
#include <tassel/io.h>

static int write_hashes(const cli_args *args, const char *hashes) {
    cli_output *output = tassel_cli_open(tassel_cli_text(args, "output"), NULL);
    if (!output)
        return CLI_BAD_INPUT;
    for (int i = 0; i < args->operand_count; i++, hashes += TASSEL_HASH_SIZE) {
        if (!*hashes)
            continue;
        tassel_cli_printf(output, "%s  ", hashes);
        tassel_cli_write_visible(output, args->operands[i]);
        tassel_cli_printf(output, "\n");
    }
    return tassel_cli_close(output);
}

static int run(const cli_args *args) {
    char *hashes = calloc((size_t)args->operand_count, TASSEL_HASH_SIZE);
    if (!hashes)
        return tassel_cli_error("out of memory");
    int status = CLI_DONE;
    for (int i = 0; i < args->operand_count; i++) {
        cli_bytes file;
        tassel_cli_progress("hashing", (double)i / args->operand_count);
        if (tassel_cli_read(args->operands[i], &file, NULL))
            tassel_content_hash(file.data, file.size, hashes + (size_t)i * TASSEL_HASH_SIZE);
        else
            status = CLI_BAD_INPUT;
        free(file.data);
    }
    tassel_cli_progress("hashing", 1);
    /* The terminal gets the hashes that there are; a file is whole or left alone. */
    if ((status == CLI_DONE || !tassel_cli_has(args, "output")) && write_hashes(args, hashes) != CLI_DONE)
        status = CLI_BAD_INPUT;
    free(hashes);
    return status;
}

static const cli_option options[] = {
    {"output", CLI_PATH, "FILE", "where to write the list; default: standard output", .letter = 'o'},
    {0},
};

const cli_command tassel_cli_hash_command = {
    .name = "hash",
    .usage = "FILE...",
    .summary = "print Decentraland's content hash of each file",
    .description = "Prints each file's content hash, then its name. Decentraland keys a wearable's spring-bone "
                   "metadata by this hash, and it changes with every export.",
    .examples = {"tassel hash hair_female.glb hair_male.glb"},
    .min_operands = 1,
    .max_operands = CLI_ANY_NUMBER,
    .options = options,
    .run = run,
};
