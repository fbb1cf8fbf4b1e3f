/* The tests, as `sst1 cardtest --pack` writes them. */
#ifndef TESTS_H
#define TESTS_H

#include <stdbool.h>
#include <stdint.h>

enum need { TWO_TMUS = 1, TMU_REVISION_1 = 2, RESERVED = 4, THREE_BUFFERS = 8 };
enum part { OWN, COLOUR, AUX, COUNTERS, PART_COUNT };
enum kind {
    WRITE_32,
    WRITE_16,
    WRITE_8,
    READ_32,
    READ_16,
    READ_8,
    READ_STATUS,
    READ_CONFIG,
    PAUSE,
    WAIT,
};

struct step {
    uint32_t address : 24, kind : 4, part : 4;
    /* What is written, the bits of a read that count, or microseconds. */
    uint32_t value;
};

/* The values that sst1 gives its reads follow the steps, and then the next test. */
struct test {
    char name[28]; /* empty after the last test */
    uint32_t identity, needs;
    uint32_t repeats; /* of the last step, against the clock; 0 if the test is compared */
    uint32_t step_count, value_count;
    struct step steps[];
};

/* In tests.asm. */
extern const struct test first_test;

static inline bool is_read(const struct step *step) {
    return step->kind >= READ_32 && step->kind <= READ_CONFIG;
}

static inline const uint32_t *expected_values(const struct test *test) {
    return (const uint32_t *)&test->steps[test->step_count];
}

static inline const struct test *next_test(const struct test *test) {
    return (const struct test *)&expected_values(test)[test->value_count];
}

#endif
