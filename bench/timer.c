#ifdef _WIN32
#include <windows.h>
#else
#define _POSIX_C_SOURCE 200809L /* NOLINT: the name is POSIX's */
#include <time.h>
#ifndef CLOCK_THREAD_CPUTIME_ID /* newer WASI has no such clock */
#define CLOCK_THREAD_CPUTIME_ID CLOCK_MONOTONIC
#endif
#endif

#include "timer.h"

double tassel_bench_now(bool wall) {
#ifdef _WIN32
    (void)wall;
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return (double)ticks.QuadPart / (double)rate.QuadPart;
#else
    struct timespec now;
    clock_gettime(wall ? CLOCK_MONOTONIC : CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
#endif
}
