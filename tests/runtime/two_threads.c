#include "two_threads.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct work {
    int32_t count;
    tassel_task_fn *task;
    void *context;
} work;

static void *run_odd_tasks(void *argument) {
    const work *all = argument;
    for (int32_t i = all->count - 1 - all->count % 2; i > 0; i -= 2)
        all->task(all->context, i);
    return NULL;
}

void on_two_threads(void *context, int32_t count, tassel_task_fn *task, void *task_context) {
    (void)context;
    work all = {count, task, task_context};
    pthread_t helper;
    if (pthread_create(&helper, NULL, run_odd_tasks, &all) != 0)
        abort();
    for (int32_t i = 0; i < count; i += 2)
        task(task_context, i);
    pthread_join(helper, NULL);
}
