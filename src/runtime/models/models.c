#include "model.h"

const model *tassel_model_of(int solver) {
#if __has_include("verlet_kernel.h")
    static const model *const models[] = {&tassel_spring_model, &tassel_whip_model, &tassel_verlet_model};
#else
    static const model *const models[] = {&tassel_spring_model, &tassel_whip_model, &tassel_spring_model};
#endif
    return models[solver];
}
