#ifndef TASSEL_CLI_FRAME_TIMES_H
#define TASSEL_CLI_FRAME_TIMES_H

#include <stdint.h>

/* One dt in seconds a line; blank lines and what follows a '#' are skipped. To free(). It prints; NULL on failure. */
double *tassel_cli_read_frame_times(const char *path, int32_t *count);

#endif
