#include "targets.h"

#ifdef HAS_X86_KERNELS
#include <immintrin.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx512f,avx512dq,avx512vl"))), apply_to = function)
#else
#pragma GCC target("avx512f,avx512dq,avx512vl")
#endif

#define SIMD_AVX512
#define KERNEL_SET tassel_avx512_kernels
#define KERNEL_ISA TASSEL_ISA_AVX512
#include "kernels.h"

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
