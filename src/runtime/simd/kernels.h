/* Every model's kernel, for the instruction set of the including file, as the kernel_set KERNEL_SET. */
#include "../models/spring_kernel.h"
#include "../models/verlet_kernel.h"
#include "../models/whip_kernel.h"

const kernel_set KERNEL_SET = {KERNEL_ISA, WIDTH, sizeof(lane_collider), {spring_kernel, whip_kernel, verlet_kernel}};
