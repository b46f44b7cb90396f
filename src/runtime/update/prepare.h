/* Turns what the host sent since the last update into frames and lane flags. */
#ifndef TASSEL_UPDATE_PREPARE_H
#define TASSEL_UPDATE_PREPARE_H

#include "../world/world.h"

/* Whether the kernels' place_kin may place its frames. */
bool tassel_instance_moves_plainly(const instance *inst);
/* `force` goes to every strand, and `placed` is what place_kin gave for it; either may be NULL. False if the input is
 * bad and the instance sits out. */
bool tassel_instance_prepare(const tassel_world *world, instance *inst, float seconds, const vec3 *force,
                             const float *placed);

#endif
