/* Draws a recording into a file. Failures are printed. */
#ifndef TASSEL_CLI_PICTURES_H
#define TASSEL_CLI_PICTURES_H

#include "recording.h"

typedef struct cli_picture_format {
    int32_t width, height; /* of one frame */
    int32_t columns;       /* all frames on one sheet, so many across; 0: one after another */
    bool gif;              /* else PNG, which takes a sheet */
    int colors;
    uint32_t background;
} cli_picture_format;

/* Both give the exit status. The first refuses a sheet that would be too large. */
int tassel_cli_check_sheet(const cli_picture_format *format, int32_t frame_count);
int tassel_cli_save_pictures(const cli_recording *recording, const cli_picture_format *format, const char *path);

#endif
