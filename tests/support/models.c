#include "support.h"

#include <stdlib.h>

tassel_model *test_load_data(const char *name) {
    test_file file = test_read_data(name);
    test_folder folder;
    tassel_load_options options = test_data_options(&folder, name);
    tassel_error error;
    tassel_model *model = tassel_model_load(file.bytes, file.size, name, &options, &error);
    free(file.bytes);
    if (!model)
        fail_msg("%s", error.message);
    return model;
}
