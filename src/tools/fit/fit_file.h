/* Fitting as one step of a larger tool. */
#ifndef TASSEL_FIT_FILE_H
#define TASSEL_FIT_FILE_H

#include <tassel/fit.h>

/* As tassel_fit. With `is_new`, an earlier step started the file, so a change of its version is no news. */
tassel_status tassel_fit_file(tassel_model *model, const void *bytes, size_t size, const char *file_name, bool is_new,
                              const tassel_fit_options *options, tassel_bytes *file, tassel_bytes *notes,
                              tassel_error *error);

#endif
