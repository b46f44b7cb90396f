#include "model.h"

const model *tassel_model_of(int solver) {
    static const model *const models[] = {&tassel_spring_model, &tassel_whip_model, &tassel_verlet_model};
    return models[solver];
}
