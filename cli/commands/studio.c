/* The studio's server is part of the npm package, so this command only reads its arguments and hands over. */
#include "command.h"
#include "os/os.h"
#include "report.h"

#include <stdlib.h>
#include <string.h>

#ifdef __wasi__

/* This is `npx tassel`, and its host starts the server once the program has returned. */
#define FROM_HOST(name) __attribute__((import_module("tassel"), import_name(name)))
FROM_HOST("studioFile") void tassel_host_studio_file(const char *role, const char *path);
FROM_HOST("studioStart") void tassel_host_studio_start(int port, bool open);

static int run(const cli_args *args) {
    if (args->operand_count)
        tassel_host_studio_file("model", args->operands[0]);
    for (int i = 0; i < args->given_count; i++)
        if (args->given[i].option->kind == CLI_PATH)
            tassel_host_studio_file(args->given[i].option->name, args->given[i].text);
    tassel_host_studio_start(tassel_cli_integer(args, "port", -1), !tassel_cli_has(args, "no-open"));
    return CLI_DONE;
}

#else

enum { PATH_BYTES = 4096, FLAG_BYTES = 32 };

static bool has_script(const char *folder, const char *package, char script[PATH_BYTES]) {
    os_file_info info;
    int length = snprintf(script, PATH_BYTES, "%s/%sjs/dist/cli/main.js", folder, package);
    return length < PATH_BYTES && tassel_os_stat(script, &info);
}

static bool find_script(char script[PATH_BYTES]) {
    const char *chosen = getenv("TASSEL_PACKAGE");
    if (chosen && *chosen)
        return has_script(chosen, "", script);

    /* From this program's folder: a build tree, an installed copy, and a global npm install beside it. */
    static const char *const places[] = {"../", "../share/tassel/", "../lib/node_modules/tassel/"};
    char *folder = tassel_os_executable();
    char *last = folder ? strrchr(folder, '/') : NULL;
    bool found = false;
    if (last) {
        *last = '\0';
        for (size_t i = 0; !found && i < sizeof places / sizeof *places; i++)
            found = has_script(folder, places[i], script);
    }
    free(folder);
    return found;
}

static int start(const char *script, const cli_args *args, const char **words, char (*flags)[FLAG_BYTES]) {
    int count = 0;
    words[count++] = "node";
    words[count++] = "--";
    words[count++] = script;
    words[count++] = "studio";
    for (int i = 0; i < args->given_count; i++) {
        snprintf(flags[i], FLAG_BYTES, "--%s", args->given[i].option->name);
        words[count++] = flags[i];
        if (args->given[i].option->kind != CLI_FLAG)
            words[count++] = args->given[i].text;
    }
    words[count++] = "--";
    words[count] = args->operand_count ? args->operands[0] : NULL;
    int status = tassel_os_run(words);
    if (status < 0)
        return tassel_cli_error("the studio needs Node.js 20 or later, and 'node' could not be started\n"
                                "Install it from https://nodejs.org or with your package manager.");
    return status;
}

static int run(const cli_args *args) {
    char script[PATH_BYTES];
    if (!find_script(script))
        return tassel_cli_error(
            "the studio is part of Tassel's npm package, which was not found\n"
            "Run 'make package' in Tassel's source folder, or set TASSEL_PACKAGE to the folder of the "
            "installed package, such as node_modules/tassel.");
    size_t given = (size_t)args->given_count;
    const char **words = (const char **)calloc(2 * given + 7, sizeof *words);
    char(*flags)[FLAG_BYTES] = calloc(given + 1, sizeof *flags);
    int status = words && flags ? start(script, args, words, flags) : tassel_cli_error("out of memory");
    free(flags);
    free((void *)words);
    return status;
}

#endif

static const cli_option options[] = {
    {.name = "physics", .kind = CLI_PATH, .value = "FILE", .help = "open this physics file with the model"},
    {.name = "body", .kind = CLI_PATH, .value = "FILE", .help = "show a wearable on this body"},
    {.name = "clip", .kind = CLI_PATH, .value = "FILE", .help = "offer the clips of this file", .repeats = true},
    {.name = "port",
     .kind = CLI_INTEGER,
     .value = "N",
     .help = "listen on this port; 0 takes any (default: 7357, or the next free one)",
     .max = 65535},
    {.name = "no-open", .kind = CLI_FLAG, .help = "print the address, and open no browser"},
    {0},
};

const cli_command tassel_cli_studio_command = {
    .name = "studio",
    .usage = "[MODEL]",
    .summary = "tune physics by eye, in the browser",
    .description = "Serves the studio to this machine only and opens it, on the sample if no model is given. When a "
                   "file is saved again, the page reloads it and keeps the tuning. It needs Node.js 20 or later.",
    .examples = {"tassel studio hair.glb --physics hair.tassel.json"},
    .max_operands = 1,
    .options = options,
    .run = run,
};
