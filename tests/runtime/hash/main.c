/* Prints the golden hash for each instruction set here, on one thread and on two. It needs only the runtime and the
 * crowds, so that it cross-compiles. With --threaded it runs the best set on two threads alone. */
#include "../two_threads.h"
#include "crowd_stage.h"

#include <stdio.h>
#include <string.h>

static bool print_hash(tassel_isa isa, int threads) {
    tassel_world_def def = tassel_default_world_def();
    def.isa = isa;
    def.parallel_for = threads > 1 ? on_two_threads : NULL;
    tassel_error error;
    uint64_t hash = tassel_crowd_golden_hash(&def, &error);
    if (hash)
        printf("%016llx %s, %s\n", (unsigned long long)hash, tassel_isa_name(isa),
               threads > 1 ? "2 threads" : "1 thread");
    else
        (void)fprintf(stderr, "%s\n", error.message);
    return hash != 0;
}

int main(int argc, char **argv) {
    bool threaded_only = argc > 1 && strcmp(argv[1], "--threaded") == 0;
    for (tassel_isa isa = TASSEL_ISA_SCALAR; !threaded_only && tassel_isa_name(isa); isa++)
        if (tassel_isa_available(isa) && !print_hash(isa, 1))
            return 1;
    return !print_hash(TASSEL_ISA_BEST, 2);
}
