/* Chance, sorting and giving up. */
#include "temblor_libc.h"

static unsigned chance = 1;

TEMBLOR_WEAK void srand(unsigned seed) { chance = seed; }

TEMBLOR_WEAK int rand(void) {
    chance = chance * 747796405u + 2891336453u;
    return (int)(chance >> 17);
}

TEMBLOR_WEAK int abs(int value) { return value < 0 ? -value : value; }
TEMBLOR_WEAK void abort(void) { __builtin_trap(); }

TEMBLOR_WEAK void exit(int status) {
    (void)status;
    abort();
}

static void exchange(char *a, char *b, size_t size) {
    for (size_t at = 0; at < size; at++) {
        char kept = a[at];
        a[at] = b[at];
        b[at] = kept;
    }
}

/* Shell's sort, which needs no memory and stays inside the array whatever `compare` answers. */
TEMBLOR_WEAK void qsort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *)) {
    char *first = items;
    size_t gap = 1;
    while (gap < count / 9) gap = 3 * gap + 1;
    for (; gap > 0; gap /= 3)
        for (size_t next = gap; next < count; next++)
            for (size_t at = next; at >= gap && compare(first + (at - gap) * size, first + at * size) > 0; at -= gap)
                exchange(first + (at - gap) * size, first + at * size, size);
}
