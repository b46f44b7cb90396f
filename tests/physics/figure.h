/* A small skeleton for physics files to talk about, and ways to load them onto it. */
#ifndef TASSEL_TESTS_FIGURE_H
#define TASSEL_TESTS_FIGURE_H

#include "support.h"

enum figure_bone {
    HIPS,
    HEAD,
    HAIR_1,
    HAIR_2,
    HAIR_END,
    RIBBON,
    EAR,
    EAR_END,
    TAIL_1,
    TAIL_2,
    TAIL_3,
    CAPE,
    CAPE_1,
    CAPE_2
};

/* `extensions` is the text of the glTF's member of that name, or NULL. */
tassel_model *figure_try(const char *extensions, tassel_allocator allocator, tassel_error *error);
tassel_model *figure(const char *extensions);

/* The texts below are written with ' for ", and with @ for the plain figure's content hash. Each result lasts until
 * eight more have been made. */
const char *figure_text(const char *text);

/* One line for each warning. */
const char *figure_warnings(const tassel_physics *physics);
/* What loading the text gives: its error, or else its warnings. */
const char *figure_messages(const char *text);
/* The same physics as a rig file, which says every value. */
const char *figure_as_rig(const void *bytes, size_t size);

/* The frozen version 1 rig file. */
test_file figure_rig_file(void);

#endif
