/* One random rig of a crowd. */
#ifndef TASSEL_SCENES_CROWD_RIGS_H
#define TASSEL_SCENES_CROWD_RIGS_H

#include "crowd.h"

/* False if memory ran out; free `def` either way. */
bool tassel_crowd_rig_make(tassel_crowd_kind kind, uint64_t *random, tassel_rig_def *def);
void tassel_crowd_rig_free(tassel_rig_def *def);

tassel_transform tassel_crowd_body_rest(int32_t bone);

#endif
