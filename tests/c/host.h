/* What the C test programs share: a library opened at run time, and a trace to feed its cards. */
#ifndef HOST_H
#define HOST_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sst1.h"

#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))

enum { STATUS = 0x000, SWAPBUFFER_CMD = 0x128, COLOR1 = 0x148, LFB = 0x400000 };

/* The table of the library that is open. */
extern const sst1_api *api;
extern sst1_get_api_fn get_api;
/* The last argument on the command line, whose meaning is the test's. */
extern const char *argument;

_Noreturn void fail(const char *file, int line, const char *condition);

void open_library(void);
void close_library(void);

/* A card for the trace's board. */
sst1_card *new_card(const char *options);

/* Checks that the one waiting message contains `part`. */
#define CHECK_MESSAGE(card, part) CHECK(has_message(card, part))
int has_message(sst1_card *card, const char *part);

/* Feeds the card the trace, from record *next on, through the next swap. 0 at the trace's end. */
int play_frame(sst1_card *card, size_t *next);

/* Feeds the card `count` more frames of the trace. */
void play_frames(sst1_card *card, size_t *next, int count);

/* Feeds the card the whole trace, and gives a hash of all that it shows in `format`. */
uint32_t play(sst1_card *card, uint32_t format);

sst1_display display_of(sst1_card *card);

/* The CRC-32 of the displayed picture, continued from `crc`. */
uint32_t picture_crc(sst1_card *card, uint32_t format, uint32_t crc);

/* Each file of tests lists its own, and ends the list with a null name. */
typedef struct test {
    const char *name;
    void (*run)(void);
} test;
#define TEST(function) {#function, function}
extern const test addition_tests[], argument_tests[], frame_tests[], layout_tests[];
extern const test manners_tests[], process_tests[];

#endif
