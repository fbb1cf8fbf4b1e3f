/* Hosts that replay the trace. The argument is the options, unless a test says otherwise. */
#include "host.h"

#include <fenv.h>
#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

/* Prints the lines of the trace's .crc file. With vsync=off each swap is on the monitor at once. */
static void print_frames(sst1_card *card) {
    size_t next = 0;
    for (unsigned frame = 0; play_frame(card, &next); frame++) {
        sst1_display display = display_of(card);
        printf("%u %08" PRIx32 " %" PRIu32 "x%" PRIu32 "\n", frame,
               picture_crc(card, SST1_FORMAT_RGB565, 0), display.width, display.height);
    }
}

static void replay(void) {
    sst1_card *card = new_card(argument);
    print_frames(card);
    api->destroy(card);
}

static uint32_t play_new_card(void) {
    sst1_card *card = new_card(argument);
    uint32_t crc = play(card, SST1_FORMAT_XRGB8888);
    api->destroy(card);
    return crc;
}

/* Each card is made under the mode, so that its threads inherit it. */
static void the_rounding_mode_changes_no_pixel_and_is_kept(void) {
    uint32_t expected = play_new_card();
    const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    for (size_t i = 0; i < sizeof modes / sizeof *modes; i++) {
        CHECK(fesetround(modes[i]) == 0);
        CHECK(play_new_card() == expected && fegetround() == modes[i]);
#ifdef __SSE2__
        /* On x86, fegetround may look at the x87 unit alone. */
        CHECK(_MM_GET_ROUNDING_MODE() == (unsigned)modes[i] << 3);
#endif
    }
}

static void *play_on_thread(void *crc) {
    *(uint32_t *)crc = play_new_card();
    return NULL;
}

static void two_cards_run_at_once(void) {
    uint32_t expected = play_new_card(), crcs[2];
    pthread_t threads[2];
    for (int i = 0; i < 2; i++) CHECK(!pthread_create(&threads[i], NULL, play_on_thread, &crcs[i]));
    for (int i = 0; i < 2; i++) CHECK(!pthread_join(threads[i], NULL) && crcs[i] == expected);
}

typedef struct player {
    sst1_card *card;
    size_t next;
    uint32_t crc;
    int ended;
} player;

static void *step(void *pointer) {
    player *player = pointer;
    player->ended = !play_frame(player->card, &player->next);
    if (!player->ended) player->crc = picture_crc(player->card, SST1_FORMAT_XRGB8888, player->crc);
    return NULL;
}

/* One is a frame ahead of the other, and is called from a new thread for each frame. */
static void two_cards_take_turns_and_calls_come_from_any_thread(void) {
    player ahead = {.card = new_card(argument)}, behind = {.card = new_card(argument)};
    step(&ahead);
    while (!behind.ended) {
        pthread_t thread;
        CHECK(!pthread_create(&thread, NULL, step, &ahead) && !pthread_join(thread, NULL));
        step(&behind);
    }
    api->destroy(ahead.card);
    api->destroy(behind.card);
    CHECK(ahead.crc == play_new_card() && behind.crc == ahead.crc);
}

/* The argument is the recording's path. It starts after the second frame. */
static void record_the_middle(void) {
    sst1_card *card = new_card("vsync=off");
    size_t next = 0;
    CHECK(play_frame(card, &next) && play_frame(card, &next));
    CHECK(!api->is_recording(card) && api->stop_recording(card) == SST1_OK);
    CHECK(api->start_recording(card, "no/such/folder.bus") == SST1_IO_ERROR);
    CHECK_MESSAGE(card, "no/such/folder.bus");
    /* The trace that is being played stays. */
    CHECK(!api->recording_path(card) && api->start_recording(card, "input.bus") == SST1_OK);
    CHECK(api->is_recording(card) && strcmp(api->recording_path(card), "input-2.bus") == 0);
    CHECK_MESSAGE(card, "input.bus exists, so the recording goes to input-2.bus");
    CHECK(api->start_recording(card, argument) == SST1_OK && play_frame(card, &next));
    CHECK(api->start_recording(card, "no/such/folder.bus") == SST1_IO_ERROR);
    CHECK_MESSAGE(card, "no/such/folder.bus");
    CHECK(api->is_recording(card) && play_frame(card, &next));
    CHECK(api->stop_recording(card) == SST1_OK && !api->is_recording(card));
    CHECK(play_frame(card, &next) && !api->next_message(card));
    api->destroy(card);
}

/* Files stop growing at `bytes`, as they do on a full disk. */
static void limit_files(rlim_t bytes) {
    struct rlimit limit;
    CHECK(signal(SIGXFSZ, SIG_IGN) != SIG_ERR && getrlimit(RLIMIT_FSIZE, &limit) == 0);
    limit.rlim_cur = bytes;
    CHECK(setrlimit(RLIMIT_FSIZE, &limit) == 0);
}

/* The argument is the recording's path. The limit falls inside a record. */
static void fill_the_disk(void) {
    limit_files(400003);
    sst1_card *card = new_card("vsync=off");
    CHECK(api->start_recording(card, argument) == SST1_OK);
    print_frames(card);
    CHECK(!api->is_recording(card));
    CHECK_MESSAGE(card, argument);

    /* No room even for the state, and then none for the last records. */
    limit_files(100);
    CHECK(api->start_recording(card, "start.bus") == SST1_IO_ERROR && !api->is_recording(card));
    CHECK_MESSAGE(card, "start.bus");
    CHECK(api->reset(card) == SST1_OK && api->start_recording(card, "stop.bus") == SST1_OK);
    for (uint32_t i = 0; i < 20; i++) api->write(card, COLOR1, 4, i);
    CHECK(api->stop_recording(card) == SST1_IO_ERROR && api->health(card) == SST1_OK);
    CHECK_MESSAGE(card, "stop.bus");

    /* A recording that cannot be completed does not keep the next one from starting. */
    CHECK(api->reset(card) == SST1_OK && api->start_recording(card, "old.bus") == SST1_OK);
    for (uint32_t i = 0; i < 20; i++) api->read(card, COLOR1, 4, NULL);
    CHECK(api->start_recording(card, "new.bus") == SST1_OK && api->is_recording(card));
    CHECK_MESSAGE(card, "old.bus");
    api->destroy(card);
}

const test frame_tests[] = {
    TEST(replay),
    TEST(the_rounding_mode_changes_no_pixel_and_is_kept),
    TEST(two_cards_run_at_once),
    TEST(two_cards_take_turns_and_calls_come_from_any_thread),
    TEST(record_the_middle),
    TEST(fill_the_disk),
    {0},
};
