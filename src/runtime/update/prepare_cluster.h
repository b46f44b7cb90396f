/* The first stage of a cluster's job: which of its instances take part, and in what order they are prepared. */
#ifndef TASSEL_UPDATE_PREPARE_CLUSTER_H
#define TASSEL_UPDATE_PREPARE_CLUSTER_H

#include "../world/world.h"

void tassel_cluster_prepare(const tassel_world *world, cluster *c, float seconds);

#endif
