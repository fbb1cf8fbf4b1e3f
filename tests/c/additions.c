/* What the ABI has gained since its first release. */
#include "host.h"

enum { FBI_INIT0 = 0x210, FBI_INIT2 = 0x218, TEXTURE_MODE = 0x300, TEXTURE = 0x800000 };
enum { INIT_ENABLE = 0x40, WAIT_FOR_RETRACE = 1 };

static uint32_t noise(void) {
    static uint32_t state = 1;
    state ^= state << 13, state ^= state >> 17, state ^= state << 5;
    return state;
}

static int same_state(sst1_card *one, sst1_card *other) {
    const void *states[2];
    size_t sizes[2];
    CHECK(api->save_state(one, &states[0], &sizes[0]) == SST1_OK);
    CHECK(api->save_state(other, &states[1], &sizes[1]) == SST1_OK);
    return sizes[0] == sizes[1] && memcmp(states[0], states[1], sizes[0]) == 0;
}

/* It has every width, a bad one too, and twice enough behind a swap to stall the bus. */
static void a_run_of_writes_equals_its_writes(void) {
    enum { COUNT = 150000 };
    sst1_card *one = new_card(""), *other = new_card("");
    CHECK(play(one, SST1_FORMAT_RGB565) == play(other, SST1_FORMAT_RGB565));
    sst1_write *writes = malloc(COUNT * sizeof *writes);
    uint64_t stall = 0;
    for (size_t i = 0; i < COUNT; i++) {
        const uint32_t widths[] = {4, 4, 4, 4, 4, 4, 4, 4, 2, 2, 1, 1, 1, 1, 1, 3};
        const uint32_t width = widths[noise() % 16], place = noise() % 0x40000 / width * width;
        writes[i] = i % (COUNT / 2) ? (sst1_write){LFB + place, width, noise()}
                                    : (sst1_write){SWAPBUFFER_CMD, 4, WAIT_FOR_RETRACE};
        stall += api->write(one, writes[i].offset, writes[i].width, writes[i].value);
    }
    CHECK(api->write_run(other, NULL, 5) == 0 && api->write_run(other, writes, 0) == 0);
    CHECK(api->write_run(NULL, writes, COUNT) == 0);
    CHECK(stall > 0 && api->write_run(other, writes, COUNT) == stall && same_state(one, other));
    free(writes);
    api->destroy(one);
    api->destroy(other);
}

/* The argument is the board. Noise fills every memory and the FIFO. */
static void no_state_is_larger_than_the_bound(void) {
    sst1_card *card = new_card(argument);
    play(card, SST1_FORMAT_RGB565);
    api->advance(card, 1000000000);
    const size_t bound = api->max_state_size(card);

    api->write(card, FBI_INIT0 + 4, 4, 15 << 4);
    api->write(card, TEXTURE_MODE, 4, 10 << 8);
    api->write(card, 0x114, 4, 15);
    api->write(card, 0x110, 4, 0);
    for (uint32_t pages = 0; pages < 512; pages += 73) {
        api->write(card, FBI_INIT2, 4, pages << 11);
        for (uint32_t at = 0; at < 320 * 2048; at += 4) api->write(card, LFB + at, 4, noise());
    }
    for (uint32_t base = 0; base < 1 << 19; base += 1 << 14) {
        api->write(card, 0x30C, 4, base);
        for (uint32_t at = 0; at < 1 << 18; at += 4) {
            api->write(card, TEXTURE + (at >> 17 << 21) + at % (1 << 17), 4, noise());
        }
    }
    api->write(card, SWAPBUFFER_CMD, 4, WAIT_FOR_RETRACE);
    for (int i = 0; i < 65536; i++) {
        api->write(card, TEXTURE + noise() % TEXTURE / 4 * 4, 4, noise());
    }

    const void *state;
    size_t size;
    CHECK(api->save_state(card, &state, &size) == SST1_OK);
    CHECK(size <= bound && size > bound - (1 << 20));
    CHECK(api->max_state_size(card) == bound && api->max_state_size(NULL) >= bound);
    api->destroy(card);
}

static sst1_status create_with(const char *key, const char *value) {
    char text[256];
    snprintf(text, sizeof text, "%s=%s", key, value);
    sst1_config config = {.size = sizeof config, .options = text};
    sst1_card *card;
    const sst1_status status = api->create(&config, &card, NULL, 0);
    api->destroy(card);
    return status;
}

static sst1_status create_with_number(const char *key, double value) {
    char text[32];
    snprintf(text, sizeof text, "%g", value);
    return create_with(key, text);
}

static void every_listed_option_is_taken(void) {
    uint32_t count = 0, kinds = 0;
    for (const sst1_option *option; (option = api->option(count)); count++) {
        CHECK(option->size == sizeof *option && strlen(option->help) > 10);
        kinds |= 1u << option->kind;
        int has_default = !option->default_value;
        for (const char *const *value = option->values; *value; value++) {
            CHECK(create_with(option->key, *value) == SST1_OK);
            has_default |= option->default_value && strcmp(*value, option->default_value) == 0;
        }
        CHECK(has_default);
        const int is_path = option->kind == SST1_OPTION_PATH;
        CHECK(create_with(option->key, "other") == (is_path ? SST1_OK : SST1_BAD_OPTION));
        if (option->kind == SST1_OPTION_INTEGER || option->kind == SST1_OPTION_NUMBER) {
            CHECK(create_with_number(option->key, option->minimum) == SST1_OK);
            CHECK(create_with_number(option->key, option->maximum) == SST1_OK);
            CHECK(create_with_number(option->key, option->minimum / 2) == SST1_BAD_OPTION);
            CHECK(create_with_number(option->key, option->maximum + 1) == SST1_BAD_OPTION);
        }
    }
    CHECK(count >= 7 && kinds == 15 && !api->option(UINT32_MAX));
}

static void the_users_options_go_over_the_hosts_defaults(void) {
    const struct {
        const char *defaults, *options;
        int is_large;
    } cases[] = {
        {"board=12mb", NULL, 1}, {"board=12mb", "vsync=off", 1}, {"board=12mb", "board=4mb", 0},
        {NULL, "board=12mb", 1}, {"", "", 0},
    };
    sst1_card *card;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        sst1_config config = {sizeof config, 0, cases[i].options, cases[i].defaults};
        CHECK(api->create(&config, &card, NULL, 0) == SST1_OK);
        CHECK((api->max_state_size(card) > 12 << 20) == cases[i].is_large);
        api->destroy(card);
    }
    char error[200];
    sst1_config config = {.size = sizeof config, .defaults = "bord=12mb"};
    CHECK(api->create(&config, &card, error, sizeof error) == SST1_BAD_OPTION);
    CHECK(strstr(error, "host's defaults") && strstr(error, "did you mean board"));
}

static void a_locked_init_register_warns_once(void) {
    sst1_card *card = new_card("");
    api->config_write(card, INIT_ENABLE, 1);
    api->write(card, FBI_INIT2, 4, 0);
    CHECK(!api->next_message(card));
    for (int i = 0; i < 2; i++) {
        /* Each reset locks them, and loses no message. */
        CHECK(api->reset(card) == SST1_OK);
        api->write(card, FBI_INIT2, 4, 0);
        api->write(card, FBI_INIT0, 4, 0);
    }
    CHECK_MESSAGE(card, "fbiInit2 was dropped, since bit 0 of initEnable is clear");
    api->destroy(card);
}

static void a_wait_is_reported_and_never_stalls(void) {
    sst1_card *card = new_card("");
    play(card, SST1_FORMAT_RGB565);
    api->advance(card, api->next_event(card) + 1000000);
    api->write(card, SWAPBUFFER_CMD, 4, 0xFF);
    for (int i = 0; i < 1000; i++) {
        uint64_t stall = 1;
        CHECK(i > 0 || api->idle_time(card) == 0);
        api->read(card, STATUS, 4, &stall);
        CHECK(stall == 0);
    }
    CHECK(api->idle_time(card) == api->next_event(card) && api->idle_time(NULL) == 0);
    api->destroy(card);
}

/* The argument is a scale of 4, at which the trace's 256×192 would just reach 1024. */
static void only_a_host_that_asks_gets_a_larger_picture(void) {
    sst1_card *native = new_card(""), *card = new_card(argument);
    CHECK(play(card, SST1_FORMAT_RGB565) == play(native, SST1_FORMAT_RGB565));
    CHECK(display_of(card).picture_width == 256 && display_of(card).scale == SST1_MAX_SCALE);
    const uint32_t antialiased = picture_crc(card, SST1_FORMAT_XRGB8888, 0);
    CHECK(antialiased != picture_crc(native, SST1_FORMAT_XRGB8888, 0));

    api->set_largest_picture(card, 800, 600);
    const sst1_display display = display_of(card);
    CHECK(display.width == 256 && display.picture_width == 768 && display.picture_height == 576);
    uint32_t line[768];
    sst1_target target = {sizeof target, SST1_FORMAT_XRGB8888, 575, 1, line, sizeof line, sizeof line};
    CHECK(api->scan_out(card, &target) == SST1_OK);
    target.pitch = target.capacity = sizeof line - 1;
    CHECK(api->scan_out(card, &target) == SST1_BAD_ARGUMENT && api->next_message(card));

    CHECK(api->set_scale(card, 2) == SST1_OK && display_of(card).picture_width == 512);
    CHECK(api->set_scale(card, 5) == SST1_BAD_OPTION && display_of(card).scale == 2);
    CHECK_MESSAGE(card, "from 1 to 4");
    api->set_largest_picture(NULL, 1, 1);
    CHECK(api->set_scale(NULL, 1) == SST1_BAD_ARGUMENT && same_state(card, native));
    api->destroy(card);
    api->destroy(native);
}

static void options_change_in_mid_game_or_not_at_all(void) {
    sst1_card *card = new_card("vsync=off"), *other = new_card("vsync=off color=24 gamma=1.3");
    CHECK(api->set_options(card, "color=next, gamma=1.3 vsync=off") == SST1_OK);
    CHECK(api->set_options(card, "gamma=2 threads=77") == SST1_BAD_OPTION);
    CHECK_MESSAGE(card, "threads cannot change in mid-game");
    CHECK(api->set_options(card, "gamma=\xFF") == SST1_BAD_ARGUMENT);
    CHECK_MESSAGE(card, "UTF-8");
    CHECK(api->set_options(card, NULL) == SST1_BAD_ARGUMENT);
    CHECK_MESSAGE(card, "null");
    CHECK(api->set_options(NULL, "") == SST1_BAD_ARGUMENT);
    CHECK(play(card, SST1_FORMAT_XRGB8888) == play(other, SST1_FORMAT_XRGB8888));

    const sst1_option *option;
    for (uint32_t index = 0; (option = api->option(index)); index++) {
        char text[40];
        snprintf(text, sizeof text, "%s=next", option->key);
        CHECK(api->set_options(card, text) == (option->changeable ? SST1_OK : SST1_BAD_OPTION));
    }
    CHECK(same_state(card, other));
    api->destroy(card);
    api->destroy(other);
}

static void an_automatic_scale_starts_at_what_the_screen_shows(void) {
    sst1_card *card = new_card("scale=auto");
    CHECK(display_of(card).scale == 1);
    api->set_largest_picture(card, 1920, 1440);
    CHECK(display_of(card).scale == 3 && display_of(card).picture_width == 1920);
    api->set_screen_size(card, 1920, 1080);
    api->set_fixed_speed(card, 1);
    CHECK(display_of(card).scale == 2 && display_of(card).picture_height == 960);
    CHECK(api->set_scale(card, UINT32_MAX) == SST1_BAD_OPTION);
    CHECK(api->set_scale(card, 3) == SST1_OK && display_of(card).picture_width == 1920);
    api->set_screen_size(NULL, 1, 1);
    api->set_fixed_speed(NULL, 1);
    api->destroy(card);
}

static void memories_are_read_and_loaded_past_the_registers(void) {
    enum { SIZE = 2 << 20, FRAME = SST1_MEMORY_FRAME_BUFFER, TMU0 = SST1_MEMORY_TMU0 };
    sst1_card *card = new_card(argument), *other = new_card(argument);
    CHECK(play(card, SST1_FORMAT_RGB565) == play(other, SST1_FORMAT_RGB565));
    uint8_t *kept = malloc(SIZE), *seen = malloc(SIZE), odd[3] = {1, 2, 3};
    for (uint32_t memory = FRAME; memory <= TMU0; memory++) {
        CHECK(api->memory_size(card, memory) == SIZE);
        CHECK(api->read_memory(card, memory, 0, kept, SIZE) == SST1_OK && same_state(card, other));
        CHECK(api->write_memory(card, memory, 77, odd, 3) == SST1_OK && !same_state(card, other));
        CHECK(api->read_memory(card, memory, 75, seen, 6) == SST1_OK);
        CHECK(!memcmp(seen, kept + 75, 2) && !memcmp(seen + 2, odd, 3) && seen[5] == kept[80]);
        CHECK(api->write_memory(card, memory, 0, kept, SIZE) == SST1_OK && same_state(card, other));

        CHECK(api->read_memory(card, memory, SIZE, seen, 0) == SST1_OK);
        CHECK(api->read_memory(card, memory, SIZE - 2, odd, 3) == SST1_BAD_ARGUMENT && odd[0] == 1);
        CHECK_MESSAGE(card, "which has 2097152");
        CHECK(api->write_memory(card, memory, 2, odd, SIZE_MAX) == SST1_BAD_ARGUMENT);
        CHECK_MESSAGE(card, "at offset 2");
        CHECK(api->write_memory(card, memory, 0, NULL, 1) == SST1_BAD_ARGUMENT);
        CHECK_MESSAGE(card, "null");
    }
    CHECK(api->memory_size(card, SST1_MEMORY_TMU1) == 0 && api->memory_size(NULL, FRAME) == 0);
    CHECK(api->read_memory(card, UINT32_MAX, 0, seen, 0) == SST1_BAD_ARGUMENT);
    CHECK(api->read_memory(NULL, FRAME, 0, seen, 1) == SST1_BAD_ARGUMENT && same_state(card, other));
    free(kept);
    free(seen);
    api->destroy(card);
    api->destroy(other);
}

const test addition_tests[] = {
    TEST(a_run_of_writes_equals_its_writes),
    TEST(no_state_is_larger_than_the_bound),
    TEST(every_listed_option_is_taken),
    TEST(the_users_options_go_over_the_hosts_defaults),
    TEST(a_locked_init_register_warns_once),
    TEST(a_wait_is_reported_and_never_stalls),
    TEST(only_a_host_that_asks_gets_a_larger_picture),
    TEST(options_change_in_mid_game_or_not_at_all),
    TEST(an_automatic_scale_starts_at_what_the_screen_shows),
    TEST(memories_are_read_and_loaded_past_the_registers),
    {0},
};
