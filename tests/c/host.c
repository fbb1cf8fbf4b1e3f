/* Usage: host LIBRARY TEST TRACE ARGUMENT. The trace is plain, and starts at power-on. */
#include "host.h"

#include <dlfcn.h>

enum { HEADER_BYTES = 16, HEADER_TMUS = 13, RECORD_BYTES = 8 };
enum { WRITE = 0x00, READ = 0x04, CONFIG_WRITE = 0x08, CONFIG_READ = 0x0C, TIME = 0x10 };

const sst1_api *api;
sst1_get_api_fn get_api;
const char *argument;

static const char *library_path;
static void *library;
static uint8_t *trace;
static size_t records;
static uint32_t crc_table[256];

void fail(const char *file, int line, const char *condition) {
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
    exit(1);
}

void open_library(void) {
    library = dlopen(library_path, RTLD_NOW | RTLD_LOCAL);
    if (!library) fail(__FILE__, __LINE__, dlerror());
    get_api = (sst1_get_api_fn)dlsym(library, "sst1_get_api");
    CHECK(get_api);
    api = get_api(SST1_ABI_VERSION);
    CHECK(api);
}

void close_library(void) {
    CHECK(dlclose(library) == 0);
}

sst1_card *new_card(const char *options) {
    char text[1024], error[256];
    snprintf(text, sizeof text, "board=%s %s", trace[HEADER_TMUS] == 2 ? "12mb" : "4mb", options);
    sst1_config config = {.size = sizeof config, .options = text};
    sst1_card *card;
    if (api->create(&config, &card, error, sizeof error) != SST1_OK) {
        fail(__FILE__, __LINE__, error);
    }
    return card;
}

int has_message(sst1_card *card, const char *part) {
    const char *message = api->next_message(card);
    if (message && strstr(message, part)) return !api->next_message(card);
    fprintf(stderr, "the message is: %s\n", message ? message : "missing");
    return 0;
}

static uint32_t word_at(const uint8_t *bytes) {
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

/* Whether the read must give the recorded value: the others depend on time. */
static int binds(uint32_t address) {
    uint32_t offset = address & 0x3FC;
    return address < LFB ? offset >= 0x104 && offset <= 0x15C : address < 2 * LFB;
}

int play_frame(sst1_card *card, size_t *next) {
    uint64_t swaps = display_of(card).swaps;
    while (*next < records) {
        const uint8_t *record = trace + HEADER_BYTES + RECORD_BYTES * (*next)++;
        uint32_t address = word_at(record) % SST1_WINDOW_SIZE, value = word_at(record + 4);
        uint32_t width = 4 >> record[3] % 4;
        switch (record[3] & ~3) {
        case WRITE:
            api->write(card, address, width, value);
            if ((address & 0xC003FC) == SWAPBUFFER_CMD && display_of(card).swaps != swaps) return 1;
            break;
        case READ:
            CHECK(api->read(card, address, width, NULL) == value || !binds(address));
            break;
        case CONFIG_WRITE:
            for (uint32_t i = 0; i < width; i++) {
                api->config_write(card, address + i, (uint8_t)(value >> 8 * i));
            }
            break;
        case CONFIG_READ:
            for (uint32_t i = 0; i < width; i++) api->config_read(card, address + i);
            break;
        default:
            CHECK(record[3] == TIME);
            api->advance(card, value);
        }
    }
    CHECK(api->health(card) == SST1_OK);
    return 0;
}

void play_frames(sst1_card *card, size_t *next, int count) {
    while (count--) CHECK(play_frame(card, next));
}

uint32_t play(sst1_card *card, uint32_t format) {
    uint32_t crc = 0;
    for (size_t next = 0; play_frame(card, &next);) crc = picture_crc(card, format, crc);
    return crc;
}

sst1_display display_of(sst1_card *card) {
    sst1_display display = {.size = sizeof display};
    CHECK(api->display(card, &display) == SST1_OK);
    return display;
}

uint32_t picture_crc(sst1_card *card, uint32_t format, uint32_t crc) {
    sst1_display display = display_of(card);
    sst1_target target = {.size = sizeof target, .format = format, .line_count = display.height};
    target.pitch = display.width * (format == SST1_FORMAT_RGB565 ? 2 : 4);
    target.capacity = target.pitch * display.height;
    uint8_t *pixels = target.pixels = malloc(target.capacity ? target.capacity : 1);
    CHECK(api->scan_out(card, &target) == SST1_OK);
    crc = ~crc;
    for (size_t i = 0; i < target.capacity; i++) {
        crc = crc_table[(crc ^ pixels[i]) & 255] ^ crc >> 8;
    }
    free(pixels);
    return ~crc;
}

static void fill_crc_table(void) {
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t crc = byte;
        for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320 : 0);
        crc_table[byte] = crc;
    }
}

static void read_trace(const char *path) {
    FILE *file = fopen(path, "rb");
    CHECK(file && fseek(file, 0, SEEK_END) == 0 && ftell(file) >= HEADER_BYTES);
    size_t size = (size_t)ftell(file);
    rewind(file);
    trace = malloc(size);
    CHECK(trace && fread(trace, 1, size, file) == size && fclose(file) == 0);
    CHECK(memcmp(trace, "SST1BUS\0\1\0\0\0", 12) == 0);
    records = (size - HEADER_BYTES) / RECORD_BYTES;
}

int main(int count, char **arguments) {
    CHECK(count == 5);
    library_path = arguments[1];
    argument = arguments[4];
    fill_crc_table();
    read_trace(arguments[3]);
    const test *lists[] = {addition_tests, argument_tests, frame_tests,
                           layout_tests,   manners_tests,  process_tests};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        for (const test *test = lists[i]; test->name; test++) {
            if (strcmp(test->name, arguments[2]) != 0) continue;
            open_library();
            test->run();
            close_library();
            free(trace);
            return 0;
        }
    }
    fail(__FILE__, __LINE__, "no such test");
}
