/* Every solver's kernel, for the instruction set of the including file, as the kernel_set KERNEL_SET. */
#include "../kinematics/place_kin.h"
#include "../solvers/cloth/kernel.h"
#include "../solvers/spring/kernel.h"
#include "../solvers/verlet/kernel.h"
#include "../solvers/whip/kernel.h"
#include "pose_check.h"

#define KERNEL_OF(name) name##_kernel,
const kernel_set KERNEL_SET = {KERNEL_ISA,  WIDTH,        sizeof(lane_collider), {EACH_SOLVER(KERNEL_OF)},
                               pose_usable, find_changes, place_instance,        PLACE_KIN};
