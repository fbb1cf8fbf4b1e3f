/* Every argument that a host can get wrong has the result that the header gives it. */
#include "host.h"

enum { WIDTH = 256, HEIGHT = 192, FRAME_NS = 16666667, WAIT_FOR_RETRACE = 1 };

/* A card that shows the game's last frame, and has nothing waiting. */
static sst1_card *card_in_use(const char *options) {
    sst1_card *card = new_card(options);
    for (size_t next = 0; play_frame(card, &next);) {}
    api->advance(card, 1000000000);
    return card;
}

static uint32_t pending_swaps(sst1_card *card) {
    return api->read(card, STATUS, 4, NULL) >> 28 & 7;
}

static void a_null_card_is_an_empty_slot(void) {
    uint64_t stall = 1;
    CHECK(api->read(NULL, STATUS, 4, &stall) == UINT32_MAX && stall == 0);
    CHECK(api->read(NULL, STATUS, 2, NULL) == 0xFFFF && api->config_read(NULL, 0) == 0xFF);
    CHECK(api->write(NULL, COLOR1, 4, 0) == 0 && api->next_event(NULL) == SST1_NEVER);
    CHECK(!api->next_message(NULL) && !api->is_recording(NULL));
    api->config_write(NULL, 4, 2);
    api->advance(NULL, 1);
    api->destroy(NULL);

    sst1_display display = {.size = sizeof display, .flags = SST1_DISPLAY_ACTIVE};
    CHECK(api->display(NULL, &display) == SST1_BAD_ARGUMENT && display.flags == 0);
    const void *state;
    size_t size;
    const sst1_status statuses[] = {
        api->reset(NULL),
        api->health(NULL),
        api->display(NULL, NULL),
        api->scan_out(NULL, NULL),
        api->save_state(NULL, &state, &size),
        api->load_state(NULL, "", 0),
        api->start_recording(NULL, "unwritten.bus"),
        api->stop_recording(NULL),
    };
    for (size_t i = 0; i < sizeof statuses / sizeof *statuses; i++) {
        CHECK(statuses[i] == SST1_BAD_ARGUMENT);
    }
}

#define CHECK_REFUSED(call, cause) CHECK((call) == SST1_BAD_ARGUMENT && has_message(card, cause))

static void null_pointers_are_refused_with_a_message(void) {
    sst1_card *card = new_card("");
    const void *state;
    size_t size;
    CHECK_REFUSED(api->display(card, NULL), "null");
    CHECK_REFUSED(api->scan_out(card, NULL), "null");
    CHECK_REFUSED(api->save_state(card, NULL, &size), "null");
    CHECK_REFUSED(api->save_state(card, &state, NULL), "null");
    CHECK_REFUSED(api->load_state(card, NULL, 100), "null");
    CHECK_REFUSED(api->start_recording(card, NULL), "null");
    CHECK_REFUSED(api->start_recording(card, "\xFF.bus"), "UTF-8");
    CHECK(api->health(card) == SST1_OK);
    api->destroy(card);
}

static int is_refused(uint32_t flags, const char *options, sst1_status status, const char *cause) {
    char error[256];
    sst1_config config = {.size = sizeof config, .flags = flags, .options = options};
    sst1_card *card = (sst1_card *)error;
    return api->create(&config, &card, error, sizeof error) == status && !card &&
           strstr(error, cause);
}

static void create_names_what_it_refuses(void) {
    CHECK(is_refused(2, NULL, SST1_BAD_ARGUMENT, "flags"));
    CHECK(is_refused(0, "\xC3", SST1_BAD_ARGUMENT, "UTF-8"));
    CHECK(is_refused(0, "treads=2", SST1_BAD_OPTION, "did you mean threads"));
    CHECK(is_refused(0, "threads=257", SST1_BAD_OPTION, "257"));
    CHECK(is_refused(0, "record=no/such/folder.bus", SST1_IO_ERROR, "no/such/folder.bus"));
    CHECK(api->create(NULL, NULL, NULL, 100) == SST1_BAD_ARGUMENT);

    sst1_card *card;
    sst1_config config = {.size = sizeof config};
    CHECK(api->create(NULL, &card, NULL, 0) == SST1_OK && api->config_read(card, 0) == 0x1A);
    api->destroy(card);
    CHECK(api->create(&config, &card, NULL, 0) == SST1_OK);
    api->destroy(card);
}

static void an_error_is_cut_to_its_buffer_between_characters(void) {
    sst1_card *card;
    sst1_config config = {.size = sizeof config, .options = "\xC3\xA9\xC3\xA9=1"};
    char whole[256], cut[256];
    CHECK(api->create(&config, &card, whole, sizeof whole) == SST1_BAD_OPTION);
    CHECK(strstr(whole, "\xC3\xA9"));
    for (size_t room = 0; room < 40; room++) {
        memset(cut, '#', sizeof cut);
        CHECK(api->create(&config, &card, cut, room) == SST1_BAD_OPTION && cut[room] == '#');
        if (room == 0) continue;
        size_t length = whole[room - 1] == '\xA9' ? room - 2 : room - 1;
        CHECK(cut[length] == 0 && memcmp(cut, whole, length) == 0);
    }
}

static void only_the_newest_messages_are_kept(void) {
    sst1_card *card = new_card("");
    char text[32];
    for (uint32_t format = 100; format < 140; format++) {
        sst1_target target = {.size = sizeof target, .format = format};
        CHECK(api->scan_out(card, &target) == SST1_BAD_ARGUMENT);
    }
    for (int format = 124; format < 140; format++) {
        snprintf(text, sizeof text, "format %d", format);
        const char *message = api->next_message(card);
        CHECK(message && strstr(message, text));
    }
    CHECK(!api->next_message(card));
    api->destroy(card);
}

static void odd_widths_and_offsets_are_harmless(void) {
    sst1_card *card = new_card("");
    api->write(card, 5 * SST1_WINDOW_SIZE + COLOR1, 4, 0x123456);
    const uint32_t widths[] = {0, 3, 5, 8, 32, UINT32_MAX};
    for (size_t i = 0; i < sizeof widths / sizeof *widths; i++) {
        uint64_t stall = 1;
        CHECK(api->write(card, COLOR1, widths[i], 0) == 0);
        CHECK(api->read(card, COLOR1, widths[i], &stall) == UINT32_MAX && stall == 0);
    }
    for (uint32_t offset = UINT32_MAX - 4; offset != 0; offset++) {
        api->write(card, offset, 4, 0);
        api->read(card, offset, 4, NULL);
        api->config_write(card, offset, 0xFF);
        CHECK(api->config_read(card, offset) == 0);
    }
    api->config_write(card, 256 + 4, 2);
    CHECK(api->config_read(card, 4) == 0 && api->config_read(card, 256) == 0);
    CHECK(api->read(card, COLOR1 - SST1_WINDOW_SIZE, 4, NULL) == 0x123456);
    CHECK(api->health(card) == SST1_OK);
    api->destroy(card);
}

static void a_target_that_does_not_fit_is_left_alone(void) {
    sst1_card *card = card_in_use("");
    static uint8_t pixels[4 * WIDTH * HEIGHT];
    memset(pixels, 0xA5, sizeof pixels);
    for (uint32_t format = 0; format < 2; format++) {
        size_t line = WIDTH * (format == SST1_FORMAT_RGB565 ? 2 : 4), all = line * HEIGHT;
        const struct {
            uint32_t first_line, line_count;
            void *pixels;
            size_t pitch, capacity;
            const char *cause;
        } cases[] = {
            {0, HEIGHT, NULL, line, all, "null"},
            {0, HEIGHT, pixels, line - 1, all, "pitch"},
            {0, HEIGHT, pixels, 0, all, "pitch"},
            {0, HEIGHT, pixels, line, all - 1, "buffer"},
            {0, HEIGHT, pixels, line, 0, "buffer"},
            {0, HEIGHT, pixels, line + 1, all, "buffer"},
            {0, 3, pixels, SIZE_MAX / 2 + 1, all, "buffer"},
            {0, 2, pixels, 0 - line, all, "buffer"},
            {0, 2, pixels, 0 - line, SIZE_MAX, "capacity"},
            {0, HEIGHT + 1, pixels, line, all, "lines"},
            {HEIGHT, 1, pixels, line, all, "lines"},
            {HEIGHT + 1, 0, pixels, line, all, "lines"},
            {UINT32_MAX, 2, pixels, line, all, "lines"},
            {2, UINT32_MAX, pixels, line, all, "lines"},
        };
        for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
            sst1_target target = {sizeof target,   format,         cases[i].first_line,
                                  cases[i].line_count, cases[i].pixels, cases[i].pitch,
                                  cases[i].capacity};
            CHECK_REFUSED(api->scan_out(card, &target), cases[i].cause);
        }
        sst1_target no_lines = {sizeof no_lines, format, HEIGHT, 0, pixels, line, 0};
        CHECK(api->scan_out(card, &no_lines) == SST1_OK);
    }
    for (size_t i = 0; i < sizeof pixels; i++) CHECK(pixels[i] == 0xA5);
    api->destroy(card);
}

/* The argument is the options. */
static void bands_at_any_alignment_equal_the_whole_picture(void) {
    enum { LINES = 7, PADDING = 3 };
    sst1_card *card = card_in_use(argument);
    static uint8_t whole[4 * WIDTH * HEIGHT];
    for (uint32_t format = 0; format < 2; format++) {
        size_t line = WIDTH * (format == SST1_FORMAT_RGB565 ? 2 : 4), pitch = line + PADDING;
        sst1_target target = {sizeof target, format, 0, HEIGHT, whole, line, line * HEIGHT};
        CHECK(api->scan_out(card, &target) == SST1_OK && memcmp(whole, whole + 90 * line, line));
        size_t capacity = pitch * LINES - PADDING;
        uint8_t *block = memset(malloc(1 + capacity), 0xA5, 1 + capacity), *band = block + 1;
        for (uint32_t first = 0; first + LINES <= HEIGHT; first += 5) {
            target = (sst1_target){sizeof target, format, first, LINES, band, pitch, capacity};
            CHECK(api->scan_out(card, &target) == SST1_OK && block[0] == 0xA5);
            for (size_t y = 0; y < LINES; y++) {
                CHECK(memcmp(band + y * pitch, whole + (first + y) * line, line) == 0);
                CHECK(y == 0 || memcmp(band + y * pitch - PADDING, "\xA5\xA5\xA5", PADDING) == 0);
            }
        }
        free(block);
    }
    api->destroy(card);
}

static void time_may_jump_by_any_amount(void) {
    sst1_card *card = card_in_use("status=plain");
    const uint64_t jumps[] = {UINT64_MAX, UINT64_MAX, 1ull << 63, 1ull << 40, 5000ull * FRAME_NS};
    for (size_t i = 0; i < sizeof jumps / sizeof *jumps; i++) {
        uint64_t swaps = display_of(card).swaps;
        for (int swap = 0; swap < 5; swap++) api->write(card, SWAPBUFFER_CMD, 4, 0x1FF);
        api->advance(card, 0);
        CHECK(pending_swaps(card) == 5);
        api->advance(card, jumps[i]);
        CHECK(pending_swaps(card) == 0 && display_of(card).swaps == swaps + 5);
        CHECK(api->next_event(card) >= 1 && api->next_event(card) <= FRAME_NS);
    }
    api->write(card, SWAPBUFFER_CMD, 4, WAIT_FOR_RETRACE);
    api->advance(card, api->next_event(card) - 1);
    CHECK(pending_swaps(card) == 1 && api->next_event(card) == 1);
    api->advance(card, 1);
    CHECK(pending_swaps(card) == 0);
    api->destroy(card);
}

static void a_stall_is_reported_unless_the_host_cannot_stall(void) {
    for (uint32_t flags = 0; flags <= SST1_HOST_CANNOT_STALL; flags++) {
        sst1_card *card;
        sst1_config config = {.size = sizeof config, .flags = flags};
        CHECK(api->create(&config, &card, NULL, 0) == SST1_OK);
        for (size_t next = 0; play_frame(card, &next);) {}
        api->advance(card, UINT64_MAX);
        api->write(card, SWAPBUFFER_CMD, 4, WAIT_FOR_RETRACE);
        uint64_t retrace = api->next_event(card), stall = 1;
        api->read(card, LFB, 4, &stall);
        CHECK(stall == (flags ? 0 : retrace) && pending_swaps(card) == 0);

        /* A full FIFO holds up a write in the same way. */
        api->write(card, SWAPBUFFER_CMD, 4, WAIT_FOR_RETRACE);
        retrace = api->next_event(card);
        stall = 0;
        for (uint32_t i = 0; i <= 65536; i++) stall += api->write(card, COLOR1, 4, i);
        CHECK(stall == (flags ? 0 : retrace) && pending_swaps(card) == 0);
        api->destroy(card);
    }
}

static void a_refused_state_leaves_the_card_as_it_was(void) {
    sst1_card *card = card_in_use("");
    uint32_t picture = picture_crc(card, SST1_FORMAT_RGB565, 0);
    const void *lent;
    size_t size;
    CHECK(api->save_state(card, &lent, &size) == SST1_OK);
    uint8_t *damaged = memcpy(malloc(size), lent, size);
    damaged[size / 2] ^= 1;
    CHECK(api->load_state(card, damaged, size) == SST1_BAD_STATE && has_message(card, "damaged"));
    CHECK(api->load_state(card, lent, size - 1) == SST1_BAD_STATE && has_message(card, "cut off"));
    CHECK(api->load_state(card, lent, 0) == SST1_BAD_STATE && has_message(card, "empty"));
    CHECK(api->load_state(card, lent, SIZE_MAX) == SST1_BAD_STATE && has_message(card, "16 MiB"));
    CHECK(picture_crc(card, SST1_FORMAT_RGB565, 0) == picture);

    /* What the card lent outlives its reset, and it can load it. */
    CHECK(api->reset(card) == SST1_OK && display_of(card).flags == SST1_DISPLAY_BLANK);
    CHECK(api->load_state(card, lent, size) == SST1_OK);
    CHECK(picture_crc(card, SST1_FORMAT_RGB565, 0) == picture);
    free(damaged);
    api->destroy(card);
}

const test argument_tests[] = {
    TEST(a_null_card_is_an_empty_slot),
    TEST(null_pointers_are_refused_with_a_message),
    TEST(create_names_what_it_refuses),
    TEST(an_error_is_cut_to_its_buffer_between_characters),
    TEST(only_the_newest_messages_are_kept),
    TEST(odd_widths_and_offsets_are_harmless),
    TEST(a_target_that_does_not_fit_is_left_alone),
    TEST(bands_at_any_alignment_equal_the_whole_picture),
    TEST(time_may_jump_by_any_amount),
    TEST(a_stall_is_reported_unless_the_host_cannot_stall),
    TEST(a_refused_state_leaves_the_card_as_it_was),
    {0},
};
