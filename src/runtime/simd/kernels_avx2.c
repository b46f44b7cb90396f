#include "targets.h"

#ifdef HAS_X86_KERNELS
#include <immintrin.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#else
#pragma GCC target("avx2")
#endif

#define SIMD_AVX2
#define KERNEL_SET tassel_avx2_kernels
#define KERNEL_ISA TASSEL_ISA_AVX2
#include "kernels.h"

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
