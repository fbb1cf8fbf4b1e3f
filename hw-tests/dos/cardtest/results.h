/* The file of results. docs/formats.md describes it. */
#ifndef RESULTS_H
#define RESULTS_H

#include <stdint.h>

#include "tests.h"

enum verdict { NOT_RUN, SAME, DIFFERS, SKIPPED, TIMED, HUNG, VERDICT_COUNT };

/* These gather the card's line, before `open_results`. */
void describe_card(const char *name, uint32_t value);
void describe_driver(const char *version);

/* Goes on with this card's unfinished file, or else takes the next free name. Returns the name. */
const char *open_results(void);
/* What that file already says of a test. */
enum verdict earlier_verdict(const struct test *test);

/* Each is on the disk when it returns. */
void record_start(const struct test *test);
/* The numbers are the test's values, its time, or none. */
void record_verdict(enum verdict verdict, const uint32_t *numbers, uint32_t count);
void record_end(void);

#endif
