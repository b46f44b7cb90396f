/* The files that a model refers to. */
#ifndef TASSEL_CLI_NEIGHBOURS_H
#define TASSEL_CLI_NEIGHBOURS_H

#include <tassel/io.h>

/* Reads ordinary files only, and follows no link out of the folder that a path starts in: a downloaded model
 * cannot pull a private file into a baked GLB. `model_path` must outlive the reader. */
tassel_file_reader tassel_cli_neighbours(const char *model_path);

#endif
