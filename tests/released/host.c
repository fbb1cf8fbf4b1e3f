/* A host written against the first release, with that release's header. Neither is ever changed.
 * It makes every call, and each struct ends where its memory does. */
#define _DEFAULT_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "sst1.h"

#define CHECK(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)))

static const sst1_api *api;
static sst1_card *card;

/* Zeros, but for the size, right before a page that cannot be touched. */
static void *new_struct(uint32_t size) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(pages != MAP_FAILED && mprotect(pages + page, page, PROT_NONE) == 0);
    return memcpy(pages + page - size, &size, sizeof size);
}

static void power_on(void) {
    api = sst1_get_api(SST1_ABI_VERSION);
    CHECK(api && api->size >= sizeof *api && api->abi_version == 1 && *api->library_version);
    char error[100];
    sst1_config *config = new_struct(sizeof *config);
    config->options = "board=5mb";
    CHECK(api->create(config, &card, error, sizeof error) == SST1_BAD_OPTION && !card && *error);
    config->flags = SST1_HOST_CANNOT_STALL;
    config->options = "board=12mb backend=auto threads=2 vsync=on gamma=off filter=no record=a.bus";
    CHECK(api->create(config, &card, error, sizeof error) == SST1_OK && api->is_recording(card));
    api->destroy(card);
    config->flags = 0;
    config->options = "gamma=off";
    CHECK(api->create(config, &card, error, sizeof error) == SST1_OK);
    CHECK(api->config_read(card, 0) == 0x1A && api->next_event(card) == SST1_NEVER);
}

/* Fills the back buffer with red, and swaps at the retrace. */
static void draw(void) {
    const uint32_t writes[][2] = {
        {0x210, 1},   {0x214, 10 << 4},  {0x218, 150 << 11}, {0x118, 640}, {0x11C, 480},
        {0x110, 0x4200}, {0x148, 0xFF0000}, {0x124, 0},      {0x128, 1},
    };
    api->config_write(card, 0x40, 1);
    api->config_write(card, 0xC0, 0);
    for (size_t i = 0; i < sizeof writes / sizeof *writes; i++) {
        CHECK(api->write(card, writes[i][0], 4, writes[i][1]) == 0);
    }
    CHECK((api->read(card, 0, 4, NULL) >> 28 & 7) == 1);
    const uint64_t wait = api->next_event(card);
    uint64_t stall;
    api->advance(card, 1000);
    CHECK(api->read(card, 0x400000, 2, &stall) == 0xF800 && stall == wait - 1000);
}

static void check_picture(void) {
    sst1_display *display = new_struct(sizeof *display);
    CHECK(api->display(card, display) == SST1_OK && display->size == sizeof *display);
    CHECK(display->flags == SST1_DISPLAY_ACTIVE && display->swaps == 1);
    CHECK(display->width == 640 && display->height == 480);
    CHECK(display->refresh_numerator == 60 * display->refresh_denominator);

    static uint32_t screen[2][SST1_MAX_PICTURE_SIDE];
    sst1_target *target = new_struct(sizeof *target);
    *target = (sst1_target){sizeof *target, SST1_FORMAT_XRGB8888, 478, 2,
                            screen,         sizeof *screen,       sizeof screen};
    CHECK(api->scan_out(card, target) == SST1_OK && screen[1][639] == 0xFF0000 && !screen[1][640]);
    target->format = SST1_FORMAT_RGB565;
    CHECK(api->scan_out(card, target) == SST1_OK && screen[1][0] == 0xF800F800);
    target->line_count = 3;
    CHECK(api->scan_out(card, target) == SST1_BAD_ARGUMENT && api->next_message(card));
}

int main(void) {
    power_on();
    CHECK(api->start_recording(card, "b.bus.zst") == SST1_OK);
    draw();
    CHECK(api->stop_recording(card) == SST1_OK && !api->is_recording(card));
    check_picture();

    const void *state;
    size_t size;
    CHECK(api->save_state(card, &state, &size) == SST1_OK && api->reset(card) == SST1_OK);
    CHECK(api->load_state(card, state, size - 1) == SST1_BAD_STATE && api->next_message(card));
    CHECK(api->load_state(card, state, size) == SST1_OK);
    check_picture();
    CHECK(api->health(card) == SST1_OK && !api->next_message(card));
    api->destroy(card);
    return 0;
}
