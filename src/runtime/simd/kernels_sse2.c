#include "targets.h"

#ifdef HAS_X86_KERNELS
#include <emmintrin.h>

#define SIMD_SSE2
#define KERNEL_SET tassel_sse2_kernels
#define KERNEL_ISA TASSEL_ISA_SSE2
#include "kernels.h"
#endif
