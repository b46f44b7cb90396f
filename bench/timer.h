#ifndef TASSEL_BENCH_TIMER_H
#define TASSEL_BENCH_TIMER_H

#include <stdbool.h>

/* Seconds. Unless `wall`, only the time that this thread ran counts (where the system can tell), so that other
 * programs weigh less on the result. */
double tassel_bench_now(bool wall);

#endif
