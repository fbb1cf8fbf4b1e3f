/* The header and the library agree, and neither has moved what a built host relies on. */
#include "host.h"

#define POINTER sizeof(void *)
#define AT(type, field, offset) _Static_assert(offsetof(type, field) == (offset), #field " moved")
#define SLOT(function, index) AT(sst1_api, function, 8 + (index) * POINTER)

AT(sst1_config, flags, 4);
AT(sst1_config, options, 8);
AT(sst1_config, defaults, 8 + POINTER);
AT(sst1_display, flags, 4);
AT(sst1_display, width, 8);
AT(sst1_display, height, 12);
AT(sst1_display, refresh_numerator, 16);
AT(sst1_display, refresh_denominator, 24);
AT(sst1_display, changes, 32);
AT(sst1_display, swaps, 40);
AT(sst1_display, picture_width, 48);
AT(sst1_display, picture_height, 52);
AT(sst1_display, scale, 56);
AT(sst1_display, guest_changes, 64);
AT(sst1_target, format, 4);
AT(sst1_target, first_line, 8);
AT(sst1_target, line_count, 12);
AT(sst1_target, pixels, 16);
AT(sst1_target, pitch, 16 + POINTER);
AT(sst1_target, capacity, 16 + 2 * POINTER);
AT(sst1_write, width, 4);
AT(sst1_write, value, 8);
_Static_assert(sizeof(sst1_write) == 12, "sst1_write grew");
AT(sst1_option, kind, 4);
AT(sst1_option, key, 8);
AT(sst1_option, help, 8 + POINTER);
AT(sst1_option, default_value, 8 + 2 * POINTER);
AT(sst1_option, values, 8 + 3 * POINTER);
AT(sst1_option, minimum, 8 + 4 * POINTER);
AT(sst1_option, maximum, 16 + 4 * POINTER);
AT(sst1_option, changeable, 24 + 4 * POINTER);
AT(sst1_api, abi_version, 4);
SLOT(library_version, 0);
SLOT(create, 1);
SLOT(destroy, 2);
SLOT(reset, 3);
SLOT(health, 4);
SLOT(next_message, 5);
SLOT(config_read, 6);
SLOT(config_write, 7);
SLOT(read, 8);
SLOT(write, 9);
SLOT(advance, 10);
SLOT(next_event, 11);
SLOT(display, 12);
SLOT(scan_out, 13);
SLOT(save_state, 14);
SLOT(load_state, 15);
SLOT(start_recording, 16);
SLOT(stop_recording, 17);
SLOT(is_recording, 18);
SLOT(write_run, 19);
SLOT(max_state_size, 20);
SLOT(option, 21);
SLOT(idle_time, 22);
SLOT(set_largest_picture, 23);
SLOT(set_scale, 24);
SLOT(memory_size, 25);
SLOT(read_memory, 26);
SLOT(write_memory, 27);
SLOT(recording_path, 28);
SLOT(set_options, 29);
SLOT(set_screen_size, 30);
SLOT(set_fixed_speed, 31);

/* The argument is the package's version. */
static void only_the_headers_version_is_offered(void) {
    CHECK(api->size == sizeof *api && api->abi_version == SST1_ABI_VERSION);
    CHECK(strcmp(api->library_version, argument) == 0);
    CHECK(!get_api(0) && !get_api(SST1_ABI_VERSION + 1) && !get_api(UINT32_MAX));
    const sst1_api first_release = {.size = 8 + 19 * POINTER};
    CHECK(SST1_API_HAS(&first_release, is_recording) && !SST1_API_HAS(&first_release, write_run));
    CHECK(SST1_API_HAS(api, option));
}

/* A copy of `whole` that claims `size` bytes and has no more, so a memory checker sees overruns.
 * What lies past the known fields is 0xA5. */
static void *resized(const void *whole, size_t whole_size, uint32_t size) {
    size_t room = size < sizeof size ? sizeof size : size;
    void *copy = memset(malloc(room), 0xA5, room);
    memcpy(copy, whole, room < whole_size ? room : whole_size);
    return memcpy(copy, &size, sizeof size);
}

static void check_verdict(sst1_card *card, sst1_status status, int fits, const char *name) {
    CHECK(status == (fits ? SST1_OK : SST1_BAD_ARGUMENT));
    if (!fits) CHECK_MESSAGE(card, name);
}

/* The limits are the first release's sizes. */
static void short_structs_are_refused_and_long_ones_accepted(void) {
    sst1_card *card = new_card("");
    uint16_t line[640];
    const sst1_config config = {.options = "threads=1"};
    const sst1_display display = {0};
    const sst1_target target = {0, SST1_FORMAT_RGB565, 0, 1, line, sizeof line, sizeof line};
    for (uint32_t size = 0; size < 80; size++) {
        char error[80];
        sst1_card *other;
        sst1_config *some_config = resized(&config, sizeof config, size);
        sst1_status status = api->create(some_config, &other, error, sizeof error);
        CHECK(size >= 8 + POINTER ? status == SST1_OK && other
                                  : status == SST1_BAD_ARGUMENT && strstr(error, "sst1_config"));
        api->destroy(other);
        free(some_config);

        sst1_target *some_target = resized(&target, sizeof target, size);
        status = api->scan_out(card, some_target);
        check_verdict(card, status, size >= 16 + 3 * POINTER, "sst1_target");
        free(some_target);

        sst1_display *out = resized(&display, sizeof display, size);
        check_verdict(card, api->display(card, out), size >= 48, "sst1_display");
        const uint8_t *bytes = (const uint8_t *)out;
        CHECK(memcmp(bytes, &size, sizeof size) == 0);
        if (size >= 48) CHECK(out->width == 640 && out->height == 480);
        if (size >= 64) CHECK(out->picture_width == 640 && out->scale == 1);
        for (size_t i = size < 48 ? sizeof size : 48; size < 64 && i < size; i++)
            CHECK(bytes[i] == 0);
        for (size_t i = 64; size < 72 && i < size; i++) CHECK(bytes[i] == 0);
        for (size_t i = sizeof display; i < size; i++) CHECK(bytes[i] == 0xA5);
        free(out);
    }
    api->destroy(card);
}

static void display_fields_mean_what_the_header_says(void) {
    sst1_card *card = new_card("vsync=off");
    sst1_display before = display_of(card);
    CHECK(before.flags == SST1_DISPLAY_BLANK && before.swaps == 0);
    CHECK(api->next_event(card) == SST1_NEVER);
    size_t next = 0;
    CHECK(play_frame(card, &next) && play_frame(card, &next));
    sst1_display after = display_of(card);
    CHECK(after.flags == SST1_DISPLAY_ACTIVE && after.width == 256 && after.height == 192);
    CHECK(100 * after.refresh_numerator / after.refresh_denominator == 5998);
    CHECK(after.swaps == 2 && after.changes != before.changes);
    CHECK(display_of(card).changes == after.changes);
    api->destroy(card);
}

const test layout_tests[] = {
    TEST(only_the_headers_version_is_offered),
    TEST(short_structs_are_refused_and_long_ones_accepted),
    TEST(display_fields_mean_what_the_header_says),
    {0},
};
