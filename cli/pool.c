#include "pool.h"

#include "os/os.h"
#include "report.h"

#include <stdatomic.h>
#include <stdlib.h>

/* Waking a sleeper takes as long as a small frame, so a worker watches for the next one first. */
#define SPIN_SECONDS 0.002
enum { SPINS_BETWEEN_YIELDS = 256 };

/* Each thread starts on the same share of the indices in every batch, which keeps their data in its cache. */
typedef struct worker {
    atomic_int next;
    int32_t end;
    atomic_bool asleep;
    os_semaphore *alarm;
    os_thread *thread;
    cli_pool *pool;
    char apart_from_neighbours[128];
} worker;

struct cli_pool {
    worker workers[CLI_MAX_THREADS];
    int count;
    tassel_task_fn *task;
    void *task_context;
    atomic_uint batch; /* odd while one is open */
    atomic_int inside; /* workers that may be reading the batch */
    atomic_bool closing;
};

static void relax(unsigned spins) {
    if (spins % SPINS_BETWEEN_YIELDS == 0)
        tassel_os_thread_yield();
#if defined(__GNUC__) && (defined(__x86_64__) || defined(__i386__))
    __builtin_ia32_pause();
#endif
}

static void run_tasks(cli_pool *pool, int first) {
    for (int i = 0; i < pool->count; i++) {
        worker *share = &pool->workers[(first + i) % pool->count];
        for (int index; (index = atomic_fetch_add_explicit(&share->next, 1, memory_order_relaxed)) < share->end;)
            pool->task(pool->task_context, index);
    }
}

static void wake(worker *sleeper) {
    if (sleeper->asleep && atomic_exchange(&sleeper->asleep, false))
        tassel_os_semaphore_post(sleeper->alarm);
}

static void await_change(worker *self, unsigned seen) {
    cli_pool *pool = self->pool;
    double since = tassel_os_seconds();
    for (unsigned spins = 1; pool->batch == seen && !pool->closing; spins++) {
        relax(spins);
        if (spins % SPINS_BETWEEN_YIELDS != 0 || tassel_os_seconds() - since < SPIN_SECONDS)
            continue;
        self->asleep = true;
        if (pool->batch != seen || pool->closing)
            wake(self);
        tassel_os_semaphore_wait(self->alarm);
    }
}

static void work(void *context) {
    worker *self = context;
    cli_pool *pool = self->pool;
    for (unsigned seen = 0; !pool->closing;) {
        await_change(self, seen);
        seen = pool->batch;
        if (seen % 2 == 0)
            continue;
        pool->inside++;
        if (pool->batch == seen)
            run_tasks(pool, (int)(self - pool->workers));
        pool->inside--;
    }
}

static bool add_worker(cli_pool *pool) {
    worker *added = &pool->workers[pool->count];
    added->pool = pool;
    added->alarm = tassel_os_semaphore_create();
    if (!added->alarm)
        return false;
    added->thread = tassel_os_thread_start(work, added);
    if (!added->thread) {
        tassel_os_semaphore_destroy(added->alarm);
        return false;
    }
    pool->count++;
    return true;
}

cli_pool *tassel_cli_pool_create(int threads) {
    cli_pool *pool = threads > 1 ? calloc(1, sizeof *pool) : NULL;
    if (pool) {
        pool->count = 1;
        while (pool->count < threads && pool->count < CLI_MAX_THREADS && add_worker(pool)) {
        }
    }
    if (tassel_cli_pool_threads(pool) < threads)
        tassel_cli_warn("using %d of the %d threads asked for: no more can start here", tassel_cli_pool_threads(pool),
                        threads);
    return pool;
}

void tassel_cli_pool_destroy(cli_pool *pool) {
    if (!pool)
        return;
    pool->closing = true;
    for (int i = 1; i < pool->count; i++) {
        wake(&pool->workers[i]);
        tassel_os_thread_join(pool->workers[i].thread);
        tassel_os_semaphore_destroy(pool->workers[i].alarm);
    }
    free(pool);
}

int tassel_cli_pool_threads(const cli_pool *pool) {
    return pool ? pool->count : 1;
}

void tassel_cli_pool_for(void *context, int32_t count, tassel_task_fn *task, void *task_context) {
    cli_pool *pool = context;
    if (!pool || count < 2) {
        for (int32_t i = 0; i < count; i++)
            task(task_context, i);
        return;
    }
    pool->task = task;
    pool->task_context = task_context;
    for (int i = 0; i < pool->count; i++) {
        atomic_store_explicit(&pool->workers[i].next, (int)((int64_t)count * i / pool->count), memory_order_relaxed);
        pool->workers[i].end = (int32_t)((int64_t)count * (i + 1) / pool->count);
    }
    pool->batch++;
    for (int i = 1; i < pool->count; i++)
        wake(&pool->workers[i]);
    run_tasks(pool, 0);
    pool->batch++;
    for (unsigned spins = 1; pool->inside > 0; spins++)
        relax(spins);
}
