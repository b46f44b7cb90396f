#include "command.h"
#include "output.h"
#include "samples.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool save_file(const char *folder, const tassel_sample_file *file, cli_output *listing) {
    size_t size = strlen(folder) + strlen(file->path) + 2;
    char *path = malloc(size);
    if (!path) {
        tassel_cli_error("out of memory");
        return false;
    }
    (void)snprintf(path, size, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", file->path);
    char *separator = strrchr(path, '/');
    *separator = '\0';
    bool saved = separator == path || tassel_cli_make_folders(path);
    *separator = '/';
    saved = saved && tassel_cli_save(path, NULL, file->contents.data, file->contents.size) == CLI_DONE;
    if (saved) {
        tassel_cli_write_visible(listing, path);
        tassel_cli_printf(listing, "\n");
    }
    free(path);
    return saved;
}

static bool save_sample(const tassel_sample *sample, const char *folder, cli_output *listing) {
    tassel_sample_files files = {0};
    tassel_error error;
    bool saved = sample->make(&files, &error) == TASSEL_OK;
    if (!saved) {
        tassel_cli_error("%s", error.message);
    }
    for (int32_t i = 0; saved && i < files.count; i++) {
        saved = save_file(folder, &files.items[i], listing);
    }
    tassel_sample_files_free(&files);
    if (saved) {
        tassel_cli_flush(listing);
        tassel_cli_note("To see it, in that folder: tassel render %s -o %s.gif", sample->preview, sample->name);
    }
    return saved;
}

static bool save_named(const char *name, const char *folder, cli_output *listing) {
    cli_nearest nearest = {.typed = name};
    bool found = false;
    for (int32_t i = 0; tassel_sample_at(i); i++) {
        const tassel_sample *sample = tassel_sample_at(i);
        tassel_cli_nearest_offer(&nearest, sample->name);
        if (strcmp(name, "all") == 0 || strcmp(name, sample->name) == 0) {
            found = true;
            if (!save_sample(sample, folder, listing)) {
                return false;
            }
        }
    }
    if (!found) {
        tassel_cli_error("there is no sample '%s'%s\nSee 'tassel sample --list'.", name,
                         tassel_cli_nearest_hint(&nearest, ""));
    }
    return found;
}

static int run(const cli_args *args) {
    const char *folder = tassel_cli_text(args, "output");
    bool lists = tassel_cli_has(args, "list");
    if (!lists && (!folder || !folder[0] || strcmp(folder, "-") == 0)) {
        return tassel_cli_error("say which folder to write to, as in `tassel sample -o demo`");
    }
    cli_output *listing = tassel_cli_open(NULL, NULL);
    if (!listing) {
        return CLI_BAD_INPUT;
    }
    for (int32_t i = 0; lists && tassel_sample_at(i); i++) {
        tassel_cli_printf(listing, "%-12s%s\n", tassel_sample_at(i)->name, tassel_sample_at(i)->summary);
    }
    bool done =
        lists || save_named(args->operand_count > 0 ? args->operands[0] : tassel_sample_at(0)->name, folder, listing);
    int status = tassel_cli_close(listing);
    return done ? status : CLI_BAD_INPUT;
}

static const cli_option options[] = {
    {"output", CLI_PATH, "DIR", .help = "the folder to write to; it is made if need be", .letter = 'o'},
    {"list", CLI_FLAG, .help = "list the samples"},
    {0},
};

const cli_command tassel_cli_sample_command = {
    .name = "sample",
    .usage = "[NAME|all] -o DIR",
    .summary = "write a generated model and its physics, to try things on",
    .description = "Writes a sample's files, replacing any of the same name, and prints their paths. The default is a "
                   "character, sample.glb with sample.tassel.json, that uses all three models. Its clips are idle, "
                   "walk, run, jump, spin and tour.",
    .examples = {"tassel sample -o demo", "tassel sample --list", "tassel sample wearable -o demo"},
    .max_operands = 1,
    .options = options,
    .run = run,
};
