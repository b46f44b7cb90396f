/* The thread pool behind --threads. */
#ifndef TASSEL_CLI_POOL_H
#define TASSEL_CLI_POOL_H

#include <tassel/tassel.h>

enum { CLI_MAX_THREADS = 64 };

typedef struct cli_pool cli_pool;

/* `threads` counts the caller. With fewer to be had, it warns and uses those. NULL, which is what 1 thread gives,
 * is a valid pool: it runs everything on the caller. */
cli_pool *tassel_cli_pool_create(int threads);
void tassel_cli_pool_destroy(cli_pool *pool);
int tassel_cli_pool_threads(const cli_pool *pool);
/* A tassel_parallel_for_fn whose context is the pool. */
void tassel_cli_pool_for(void *pool, int32_t count, tassel_task_fn *task, void *task_context);

#endif
