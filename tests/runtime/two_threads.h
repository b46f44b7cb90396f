#ifndef TASSEL_TESTS_RUNTIME_TWO_THREADS_H
#define TASSEL_TESTS_RUNTIME_TWO_THREADS_H

#include <tassel/tassel.h>

/* The caller takes the even tasks in order, and a new thread the odd ones backward, so that no order is promised. */
tassel_parallel_for_fn on_two_threads;

#endif
