/* Carries out the tests' steps on the card. */
#ifndef BUS_H
#define BUS_H

#include <stdbool.h>

#include "tests.h"

/* Takes the address of the linear frame buffer. False unless a card answers there at 640x480. */
bool attach(volatile void *frame_buffer);
bool has_three_buffers(void);

/* Both give false if the card stays busy. `values` gets one for each read. */
bool run_test(const struct test *test, uint32_t *values);
/* The best of a few runs, in the clock's counts. */
bool time_test(const struct test *test, uint32_t *counts);

#endif
