/*
 * Usage: bench-guard TABLE...
 * Times each judgement of the tables' lines, for the current folder, and fails where the 99th
 * percentile is a millisecond or more. Time is the thread's own, so other jobs do not count.
 */
#include "guard/guard.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "../unit/guard-lines/lines.h"

enum {
    ROUNDS = 20,
    LIMIT_US = 1000,
};

static double thread_us(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv)
{
    AUTO_ERROR struct error err = {0};
    AUTO_STRV struct strv lines = {0}, rules = {0};
    for (int i = 1; i < argc && !err.message; i++)
        lines_read(argv[i], &lines, &rules, &err);
    AUTO(guard_close) struct guard *guard = guard_open(&(struct guard_options){"."}, &err);
    if (err.message || lines.len == 0) {
        fprintf(stderr, "bench-guard: %s\n", str_or(err.message, "give it a table of lines"));
        return 2;
    }

    size_t count = ROUNDS * lines.len;
    AUTO_FREE double *times = mem_alloc(count * sizeof *times);
    for (size_t i = 0; i < count; i++) {
        double start = thread_us();
        struct verdict verdict = guard_judge(guard, lines.items[i % lines.len]);
        verdict_free(&verdict);
        times[i] = thread_us() - start;
    }
    qsort(times, count, sizeof *times, compare);
    double p99 = times[count * 99 / 100];
    printf(
        "guard: %zu judgements of %zu lines: median %.0f us, 99th percentile %.0f us (limit %d), "
        "slowest %.0f us\n",
        count, lines.len, times[count / 2], p99, LIMIT_US, times[count - 1]);
    return p99 >= LIMIT_US;
}
